//! Findings that borrow their names from the file.

use std::collections::HashSet;

use serde::Serialize;
use ttflat_flat::Binary;
use ttflat_program::check::findings;
use ttflat_program::model::programs;
use ttflat_support::Result;

#[derive(Clone, Debug, Serialize)]
pub struct Finding<'a> {
    pub severity: &'static str,
    pub rule: &'static str,
    pub message: String,
    pub program: Option<&'a str>,
    pub operation: Option<usize>,
    pub name: Option<&'a str>,
    pub location: Option<&'a str>,
}

pub fn check(binary: &Binary) -> Result<Vec<Finding<'_>>> {
    let found = findings(binary)?;
    let mut texts = HashSet::new();
    if found.iter().any(|finding| finding.program.is_some()) {
        for program in programs(binary)? {
            texts.insert(program.name);
            for step in program.steps()? {
                texts.extend(step.name().ok().flatten());
                texts.extend(step.location().ok());
            }
        }
    }
    let borrow = |text: Option<String>| texts.get(text?.as_str()).copied();
    let borrowed = found.into_iter().map(|finding| Finding {
        severity: finding.severity.name(),
        rule: finding.rule,
        message: finding.message,
        program: borrow(finding.program),
        operation: finding.operation,
        name: borrow(finding.name),
        location: borrow(finding.location),
    });
    Ok(borrowed.collect())
}
