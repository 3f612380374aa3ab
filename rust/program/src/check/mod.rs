//! Finds problems that the FlatBuffers verifier cannot see: a file may have a valid structure, yet
//! be inconsistent or unable to run.
//!
//! The rules are in `crate::rules`, and this module decides where each applies. Lifetimes, shapes
//! and memory are checked in any file, outlines included. The current runtime's rules apply only if
//! the file's revision is known and is recent enough to have a schema hash, because earlier
//! runtimes had other requirements.

mod batch;
mod program;
mod tables;

use ttflat_catalog::{Binary, Kind};
use ttflat_support::{Finding, Result, Severity, quoted};

pub use self::batch::batch_findings;
use self::program::{ProgramChecker, located};
use self::tables::TableChecker;
use crate::model::memory::capacity_problems;
use crate::model::{Dataflow, DataflowReader, lifetime_problems, programs};
use crate::payloads::goldens;
use crate::rules::tables::wrong_length;
use crate::rules::{Rule, Violation};

/// Checks a binary and returns the problems found. The contents of constants and goldens are not
/// read. A problem in a shared table is reported once, at the table's first use.
pub fn findings(binary: &Binary) -> Result<Vec<Finding>> {
    let root = binary.root()?;
    let programs = programs(binary)?;
    let mut reader = DataflowReader::new(binary, &programs)?;
    let mut flows = Vec::new();
    for program in &programs {
        flows.push(reader.read_despite_damage(program)?);
    }
    let mut findings = Vec::from_iter(outline_finding(binary, &flows));
    let mut tables = TableChecker::new(binary)?;
    for (flow, problems) in flows.iter().zip(lifetime_problems(&flows)?) {
        findings.extend(ProgramChecker::new(&root, &flows, flow, &mut tables).run(&problems)?);
    }
    for problem in capacity_problems(binary, &flows)? {
        let violation = Violation::new(Rule::Memory, problem.message);
        let mut finding = located(violation, &flows[problem.program], problem.operation);
        finding.severity = problem.severity;
        findings.push(finding);
    }
    for golden in goldens(binary)? {
        if let Some(violation) = wrong_length(&golden.payload) {
            let mut finding = Finding::from(violation);
            let key = quoted(golden.key);
            finding.message =
                format!("the golden {key} of device {}: {}", golden.index, finding.message);
            finding.program = Some(golden.program.to_owned());
            findings.push(finding);
        }
    }
    let rest =
        tables.rest_of_file(&root).map_err(|error| error.in_table(root.def().short_name()))?;
    findings.extend(rest.into_iter().map(Finding::from));
    Ok(findings)
}

/// The finding that says what was not checked in an outline. The finding is an error if some
/// operation could not be read at all, and otherwise a warning.
fn outline_finding(binary: &Binary, flows: &[Dataflow<'_>]) -> Option<Finding> {
    let warning = (!binary.is_exact()).then_some(ttflat_catalog::OUTLINE_WARNING)?;
    let unknown: usize = flows.iter().map(Dataflow::unknown_operations).sum();
    let extent = match (binary.kind(), unknown) {
        (Kind::Ttsys, _) => String::new(),
        (_, 0) => {
            "the tables of its operations were not checked, only their MLIR text: ".to_owned()
        }
        _ => format!("{unknown} of its operations were not checked, the rest by their MLIR text: "),
    };
    let severity = if unknown > 0 { Severity::Error } else { Severity::Warning };
    Some(Finding::new(severity, Rule::Outline.name(), format_args!("{extent}{warning}")))
}
