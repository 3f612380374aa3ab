//! Chooses programs by name or number, and operations by name, position or location.

use std::fmt;
use std::ops::Range;

use regex_lite::Regex;
use ttflat_catalog::Binary;
use ttflat_support::{Error, Result, cancel, error, quoted};
use wildcard::{Wildcard, WildcardBuilder};

use super::labels::short_location;
use crate::model::mlir::{Location, LocationPart};
use crate::model::{Dataflow, DataflowReader, Operation, Program, programs};

/// The error for an unknown program name lists at most this many of the existing names.
const SHOWN_NAMES: usize = 5;

/// Chooses programs of a file by name or by number.
#[derive(Clone, Copy, Debug)]
pub enum Selector<'a> {
    /// The programs whose name matches this pattern, in which `*` and `?` are wildcards. If none
    /// matches and the pattern is a number, it selects the program at that position.
    Pattern(&'a str),
    /// The program at this position, even if another program's name is this number.
    Number(i64),
}

/// A pattern for names, with the wildcards `*` and `?`. It ignores letter case.
struct Pattern<'p>(Wildcard<'p>);

impl<'p> Pattern<'p> {
    fn new(text: &'p str) -> Result<Self> {
        let builder = WildcardBuilder::new(text.trim().as_bytes()).without_escape();
        match builder.case_insensitive(true).build() {
            Ok(wildcard) => Ok(Self(wildcard)),
            Err(cause) => Err(error!(Value, "{} is not a pattern: {cause}", quoted(text))),
        }
    }

    fn matches(&self, name: &str) -> bool {
        self.0.is_match(name.as_bytes())
    }

    /// Whether the pattern matches the operation's name, with or without its dialect, or the name
    /// of the operation's table.
    fn matches_operation(&self, operation: &Operation<'_>) -> bool {
        let without_dialect = operation.name.and_then(|name| Some(name.split_once('.')?.1));
        let table = operation.table().map(|table| table.def().short_name());
        [operation.name, without_dialect, table].into_iter().flatten().any(|n| self.matches(n))
    }
}

/// Returns the programs that `which` chooses, or all programs if it is `None`.
pub fn select_programs<'a>(
    binary: &'a Binary,
    which: Option<Selector>,
) -> Result<Vec<Program<'a>>> {
    select(&programs(binary)?, which)
}

/// Whether `which` chooses any program of the file.
pub fn has_program(binary: &Binary, which: Selector) -> Result<bool> {
    Ok(!matching(&programs(binary)?, which)?.is_empty())
}

/// Does the work of [`select_programs`], given the list of `all` programs in the file.
fn select<'a>(all: &[Program<'a>], which: Option<Selector>) -> Result<Vec<Program<'a>>> {
    let Some(which) = which else { return Ok(all.to_vec()) };
    let chosen = matching(all, which)?;
    if chosen.is_empty() { Err(no_such_program(all, which)) } else { Ok(chosen) }
}

/// Returns the first public program that `which` chooses, or the first chosen one if all are
/// private.
pub(crate) fn select_one<'a>(all: &[Program<'a>], which: Option<Selector>) -> Result<Program<'a>> {
    let chosen = select(all, which)?;
    for program in &chosen {
        if !program.is_private()? {
            return Ok(*program);
        }
    }
    chosen.first().copied().ok_or_else(|| error!(Value, "this file has no program"))
}

/// Returns the programs that `which` chooses, if any. A text is tried as an exact name first, then
/// as a pattern, and last as a number.
fn matching<'a>(all: &[Program<'a>], which: Selector) -> Result<Vec<Program<'a>>> {
    let text = match which {
        Selector::Pattern(text) => text,
        Selector::Number(number) => {
            let program = usize::try_from(number).ok().and_then(|index| all.get(index));
            return Ok(program.copied().into_iter().collect());
        }
    };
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
    Ok(Vec::new())
}

fn no_such_program(all: &[Program<'_>], which: Selector) -> Error {
    let text = match which {
        Selector::Pattern(text) => quoted(text),
        Selector::Number(number) => {
            return error!(Value, "no program has the number {number}; there are {}", all.len());
        }
    };
    let names: Vec<_> = all.iter().take(SHOWN_NAMES).map(|program| quoted(program.name)).collect();
    let more = if all.len() > SHOWN_NAMES { ", ..." } else { "" };
    error!(Value, "no program is called {text}; there are: {}{more}", names.join(", "))
}

/// The positions of some operations in a program, as in a Python slice: `stop` is left out, a
/// negative position counts from the end, and `None` means the start or the end of the program.
#[derive(Clone, Copy, Debug, Default)]
pub struct OperationRange {
    /// The position of the first operation.
    pub start: Option<i64>,
    /// The position after the last operation.
    pub stop: Option<i64>,
}

impl OperationRange {
    /// The start and the stop in a program of `count` operations. They may lie outside it.
    pub(crate) fn ends(self, count: usize) -> [i64; 2] {
        let count = count as i64;
        [self.start.unwrap_or(0), self.stop.unwrap_or(count)]
            .map(|at| if at < 0 { at.saturating_add(count) } else { at })
    }

    fn within(self, count: usize) -> Range<usize> {
        let [start, stop] = self.ends(count).map(|at| at.clamp(0, count as i64) as usize);
        start..stop
    }
}

impl fmt::Display for OperationRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [start, stop] =
            [self.start, self.stop].map(|at| at.map(|at| at.to_string()).unwrap_or_default());
        write!(f, "{start}:{stop}")
    }
}

/// Chooses operations. Each must pass all the tests that are given. Patterns may have the wildcards
/// `*` and `?`, and ignore letter case.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter<'a> {
    /// The programs. The default is all of them, or the first public one if there is a `range`.
    pub program: Option<Selector<'a>>,
    /// A pattern for the operation's name, with or without the dialect, or for that of its table.
    pub name: Option<&'a str>,
    /// The positions in each program.
    pub range: Option<OperationRange>,
    /// A pattern for a part of any name or `file:line` in the operation's location. A number at its
    /// end must end there too, so `model.py:7` does not find line 70, nor `layers.1` layer 10.
    pub location: Option<&'a str>,
}

impl Filter<'_> {
    /// The positions of the chosen operations in `flow`.
    pub(super) fn positions(&self, flow: &Dataflow<'_>) -> Result<Vec<usize>> {
        let name = self.name.map(Pattern::new).transpose()?;
        let location = self.location.map(LocationPattern::new).transpose()?;
        let mut positions = Vec::new();
        for position in self.range.unwrap_or_default().within(flow.operations.len()) {
            cancel::tick()?;
            let operation = &flow.operations[position];
            let is_chosen = name.as_ref().is_none_or(|name| name.matches_operation(operation))
                && match &location {
                    Some(pattern) => pattern.matches(operation.step.location()?),
                    None => true,
                };
            positions.extend(is_chosen.then_some(position));
        }
        Ok(positions)
    }
}

/// A compiled [`Filter::location`].
struct LocationPattern<'p> {
    text: &'p str,
    regex: Regex,
}

impl<'p> LocationPattern<'p> {
    fn new(text: &'p str) -> Result<Self> {
        let text = text.trim();
        let translated = |character: char| match character {
            '*' => ".*".to_owned(),
            '?' => ".".to_owned(),
            other => regex_lite::escape(&other.to_string()),
        };
        let body: String = text.chars().map(translated).collect();
        let end = if text.ends_with(|last: char| last.is_ascii_digit()) { r"(\D|$)" } else { "" };
        match Regex::new(&format!("(?is){body}{end}")) {
            Ok(regex) => Ok(Self { text, regex }),
            Err(cause) => Err(error!(Value, "{} is not a pattern: {cause}", quoted(text))),
        }
    }

    /// A whole location matches too, in either of the forms in which `ops` prints it.
    fn matches(&self, location: &str) -> bool {
        let in_part = |part: LocationPart<'_>| match part.line {
            Some(line) => self.regex.is_match(&format!("{}:{line}", part.text)),
            None => self.regex.is_match(&part.text),
        };
        location == self.text
            || Location(location).parts().any(in_part)
            || self.regex.is_match(&short_location(location))
    }
}

/// Calls `visit` for each operation that `filter` chooses, in order, with its program and its
/// position in that program.
pub fn operations<'a, E: From<Error>>(
    binary: &'a Binary,
    filter: &Filter<'_>,
    mut visit: impl FnMut(&Program<'a>, usize, &Operation<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let all = programs(binary)?;
    let mut reader = DataflowReader::new(binary, &all)?;
    let chosen = match (filter.program, filter.range) {
        (None, Some(_)) if !all.is_empty() => vec![select_one(&all, None)?],
        _ => select(&all, filter.program)?,
    };
    for program in chosen {
        let flow = reader.read(&program)?;
        for position in filter.positions(&flow)? {
            cancel::tick()?;
            visit(&program, position, &flow.operations[position])?;
        }
    }
    Ok(())
}
