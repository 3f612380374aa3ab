//! Chooses programs and operations by name or number.

use ttflat_flat::Binary;
use ttflat_support::{Result, error, quoted};
use wildcard::{Wildcard, WildcardBuilder};

use crate::model::{Operation, Program, programs};

/// An error for an unknown name lists so many of the names that there are.
const SHOWN_NAMES: usize = 5;

/// Which programs are meant.
#[derive(Clone, Copy, Debug)]
pub enum Selector<'a> {
    /// Those whose name fits a pattern with `*` and `?`, or else the one whose number it spells.
    Pattern(&'a str),
    /// The one with this number, whatever the names are.
    Number(i64),
}

/// A name with the wildcards `*` and `?`, in any letter case.
pub(super) struct Pattern<'p>(Wildcard<'p>);

impl<'p> Pattern<'p> {
    pub fn new(text: &'p str) -> Result<Self> {
        let builder = WildcardBuilder::new(text.trim().as_bytes()).without_escape();
        match builder.case_insensitive(true).build() {
            Ok(wildcard) => Ok(Self(wildcard)),
            Err(cause) => Err(error!(Value, "{} is not a pattern: {cause}", quoted(text))),
        }
    }

    fn matches(&self, name: &str) -> bool {
        self.0.is_match(name.as_bytes())
    }

    /// Whether it fits an operation's name, with or without its dialect, or that of its table.
    pub fn matches_operation(&self, operation: &Operation<'_>) -> bool {
        let without_dialect = operation.name.and_then(|name| Some(name.split_once('.')?.1));
        let table = operation.table().map(|table| table.def().short_name());
        [operation.name, without_dialect, table].into_iter().flatten().any(|n| self.matches(n))
    }
}

/// The programs that are meant, or all of them.
pub fn select_programs<'a>(
    binary: &'a Binary,
    which: Option<Selector>,
) -> Result<Vec<Program<'a>>> {
    select(&programs(binary)?, which)
}

/// [`select_programs`], among `all` the programs of a file.
pub(super) fn select<'a>(all: &[Program<'a>], which: Option<Selector>) -> Result<Vec<Program<'a>>> {
    match which {
        None => Ok(all.to_vec()),
        Some(Selector::Pattern(pattern)) => select_by_pattern(all, pattern),
        Some(Selector::Number(number)) => {
            match usize::try_from(number).ok().and_then(|index| all.get(index)) {
                Some(program) => Ok(vec![*program]),
                None => Err(error!(
                    Value,
                    "no program has the number {number}; there are {}",
                    all.len()
                )),
            }
        }
    }
}

/// The first of the programs that are meant that is public, or else the first.
pub(super) fn select_one<'a>(all: &[Program<'a>], which: Option<Selector>) -> Result<Program<'a>> {
    let chosen = select(all, which)?;
    for program in &chosen {
        if !program.is_private()? {
            return Ok(*program);
        }
    }
    chosen.first().copied().ok_or_else(|| error!(Value, "this file has no program to draw"))
}

/// An exact name goes before a pattern, and a pattern before a number.
fn select_by_pattern<'a>(all: &[Program<'a>], text: &str) -> Result<Vec<Program<'a>>> {
    let pattern = Pattern::new(text)?;
    let tests: [&dyn Fn(&Program<'_>) -> bool; 3] =
        [&|program| program.name == text, &|program| pattern.matches(program.name), &|program| {
            text.trim().parse() == Ok(program.index)
        }];
    for test in tests {
        let chosen: Vec<_> = all.iter().copied().filter(|program| test(program)).collect();
        if !chosen.is_empty() {
            return Ok(chosen);
        }
    }
    let names: Vec<_> = all.iter().take(SHOWN_NAMES).map(|program| quoted(program.name)).collect();
    let more = if all.len() > SHOWN_NAMES { ", ..." } else { "" };
    Err(error!(
        Value,
        "no program is called {}; there are: {}{more}",
        quoted(text),
        names.join(", ")
    ))
}
