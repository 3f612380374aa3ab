//! Chooses programs and operations by name or number, and lists the operations as lines of text.

use ttflat_catalog::Binary;
use ttflat_support::warnings::warn;
use ttflat_support::{Error, Result, cancel, error, quoted};
use ttflat_tensor::model::{CoreRange, TensorDesc};
use wildcard::{Wildcard, WildcardBuilder};

use crate::model::memory::{Footprint, byte_size};
use crate::model::{Attribute, DataflowReader, Operation, Program, TensorType, Use, programs};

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
pub(super) fn select_one<'a>(all: &[Program<'a>], which: Option<Selector>) -> Result<Program<'a>> {
    let chosen = select(all, which)?;
    for program in &chosen {
        if !program.is_private()? {
            return Ok(*program);
        }
    }
    chosen.first().copied().ok_or_else(|| error!(Value, "this file has no program to draw"))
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

/// The most characters in a shortened location.
const SHORT_LOCATION: usize = 40;

/// Calls `visit` for each operation in order, with its program and its position in that program.
///
/// If `name` is given, only the operations that match this pattern are visited. It is matched
/// against the operation's name, with or without the dialect, and against the name of the
/// operation's table.
pub fn operations<'a, E: From<Error>>(
    binary: &'a Binary,
    program: Option<Selector>,
    name: Option<&str>,
    mut visit: impl FnMut(&Program<'a>, usize, &Operation<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let pattern = name.map(Pattern::new).transpose()?;
    let all = programs(binary)?;
    let mut reader = DataflowReader::new(binary, &all)?;
    for program in select(&all, program)? {
        for (index, operation) in reader.read(&program)?.operations.iter().enumerate() {
            cancel::tick()?;
            if pattern.as_ref().is_none_or(|pattern| pattern.matches_operation(operation)) {
                visit(&program, index, operation)?;
            }
        }
    }
    Ok(())
}

/// Options for [`listing`] and [`operation_lines`].
#[derive(Clone, Copy, Debug, Default)]
pub struct LineStyle {
    /// Add a line for each tensor, with its layout, memory and size, and a line for each attribute.
    pub long: bool,
    /// Shorten the location, for a terminal.
    pub short_location: bool,
}

/// Returns the lines that `ttflat ops` prints for the [`operations`] that `program` and `name`
/// choose. Warns if the MLIR text of some of those operations could not be parsed.
pub fn listing(
    binary: &Binary,
    program: Option<Selector>,
    name: Option<&str>,
    style: LineStyle,
) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let mut unparsed = 0;
    operations(binary, program, name, |program, index, operation| {
        unparsed += usize::from(operation.is_unknown());
        operation_lines(program, index, operation, style, &mut lines)
    })?;
    if unparsed > 0 {
        let noun = if unparsed == 1 { "operation" } else { "operations" };
        warn(format_args!("the MLIR text of {unparsed} {noun} could not be parsed"))?;
    }
    Ok(lines)
}

/// Appends to `lines` what `ttflat ops` prints for one operation.
pub fn operation_lines<'a>(
    program: &Program<'a>,
    index: usize,
    operation: &Operation<'a>,
    style: LineStyle,
    lines: &mut Vec<String>,
) -> Result<()> {
    lines.push(first_line(program, index, operation, style)?);
    if !style.long {
        return Ok(());
    }
    for used in operation.operands().chain(operation.results()) {
        let desc = &*used.tensor.desc;
        let mut line = format!("    %{}: {}", used.tensor.id, TensorType::from(desc));
        let size = tensor_bytes(desc).map(byte_size);
        for detail in [shard_text(desc), size].into_iter().flatten() {
            line = line + ", " + &detail;
        }
        lines.push(line);
    }
    for (name, value) in operation.attributes()? {
        if value != Attribute::List(Vec::new()) {
            lines.push(format!("    {name} = {value}"));
        }
    }
    Ok(())
}

/// Formats an operation as one line: its program and index, name, tensors and source location.
fn first_line(
    program: &Program<'_>,
    index: usize,
    operation: &Operation<'_>,
    style: LineStyle,
) -> Result<String> {
    let typed = |used: &Use<'_>| {
        format!("%{}: {}", used.tensor.id, TensorType::from(&*used.tensor.desc).brief())
    };
    let mut line = format!("{}[{index}] {}", program.name, operation.name.unwrap_or("?"));
    if operation.table().is_some() || !operation.uses.is_empty() {
        let operands: Vec<_> = operation.operands().map(typed).collect();
        line = line + "(" + &operands.join(", ") + ")";
    }
    let results: Vec<_> = operation.results().map(typed).collect();
    if !results.is_empty() {
        line = line + " -> " + &results.join(", ");
    }
    let location = operation.step.location()?;
    let short = style.short_location.then(|| short_location(location));
    let location = short.as_deref().unwrap_or(location);
    if !location.is_empty() {
        line = line + "  " + location;
    }
    Ok(if operation.is_unknown() { line + "  (not parsed)" } else { line })
}

/// The size of a tensor in bytes, rounded up to whole tiles and shards. `None` if the descriptor
/// lacks what is needed to compute that.
pub fn tensor_bytes(desc: &TensorDesc) -> Option<u64> {
    Some(Footprint::of(desc, None)?.bytes)
}

/// Describes a tensor's sharding, such as `height_sharded 32x64 on (0,0)-(7,0)`. `None` if the
/// tensor is not sharded.
pub fn shard_text(desc: &TensorDesc) -> Option<String> {
    let config = desc.memory.config()?;
    let (shape, grid, orientation) = match (&config.shard_spec, &config.nd_shard_spec) {
        (Some(spec), _) if config.is_sharded() => (&spec.shape[..], &spec.grid, spec.orientation),
        (_, Some(spec)) => (&spec.shape[..], &spec.grid, spec.orientation),
        _ => return config.is_sharded().then(|| config.memory_layout.to_string()),
    };
    let lengths: Vec<_> = shape.iter().map(usize::to_string).collect();
    let mut text = format!("{} {}", config.memory_layout, lengths.join("x"));
    if !grid.is_empty() {
        let corners = |[x0, y0, x1, y1]: &CoreRange| format!("({x0},{y0})-({x1},{y1})");
        text = text + " on " + &grid.iter().map(corners).collect::<Vec<_>>().join(" ");
    }
    if orientation != Default::default() {
        text = text + " " + orientation.name();
    }
    Some(text)
}

/// Shortens an MLIR location to its first quoted name, followed by the line and column if it has
/// them. If the result is still too long, its start is cut off.
pub fn short_location(location: &str) -> String {
    let mut parts = location.split('"');
    let short = match (parts.next(), parts.next(), parts.next()) {
        (_, Some(name), Some(after)) => {
            let is_position = |character: &char| *character == ':' || character.is_ascii_digit();
            name.chars().chain(after.chars().take_while(is_position)).collect()
        }
        _ if location == "loc(unknown)" => String::new(),
        _ => location.to_owned(),
    };
    let length = short.chars().count();
    if length <= SHORT_LOCATION {
        return short;
    }
    "...".chars().chain(short.chars().skip(length + 3 - SHORT_LOCATION)).collect()
}

#[cfg(test)]
mod tests {
    use super::short_location;

    #[test]
    fn a_short_location_is_the_first_name_or_its_end() {
        assert_eq!(short_location(r#"loc(callsite("ge" at "jit(f)/tril"))"#), "ge");
        assert_eq!(short_location("loc(unknown)"), "");
        let long = format!(r#"loc("{}model.py":7:10)"#, "folder/".repeat(20));
        assert_eq!(short_location(&long), "...er/folder/folder/folder/model.py:7:10");
    }
}
