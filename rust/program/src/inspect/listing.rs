//! Operations one by one, and as lines of text.

use std::fmt;

use ttflat_flat::Binary;
use ttflat_support::{Error, Result, cancel};
use ttflat_tensor::model::{CoreRange, TensorDesc};

use super::select::{Pattern, Selector, select};
use crate::model::memory::{Footprint, byte_size};
use crate::model::{Attribute, DataflowReader, Operation, Program, TensorType, Use, programs};

/// A shortened location has at most so many characters.
const SHORT_LOCATION: usize = 40;

/// What the first line for an operation shows.
struct Row<'a> {
    /// The name of its program.
    program: &'a str,
    /// Its place in that program.
    index: usize,
    /// Its name in MLIR; without one, the name of its table.
    name: Option<&'a str>,
    /// The short name of its table. An outline has none.
    table: Option<&'static str>,
    /// The id and type of each tensor that it uses; none if it could not be read.
    inputs: Vec<(u32, TensorType)>,
    /// The same for each that it defines.
    outputs: Vec<(u32, TensorType)>,
    /// Where in the source it came from.
    location: &'a str,
}

impl<'a> Row<'a> {
    fn new(program: &Program<'a>, index: usize, operation: &Operation<'a>) -> Result<Self> {
        let typed = |used: &Use<'_>| (used.tensor.id, TensorType::from(&*used.tensor.desc));
        Ok(Self {
            program: program.name,
            index,
            name: operation.name,
            table: operation.table().map(|table| table.def().short_name()),
            inputs: operation.operands().map(typed).collect(),
            outputs: operation.results().map(typed).collect(),
            location: operation.step.location()?,
        })
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |tensors: &[(u32, TensorType)]| {
            let each = tensors.iter().map(|(id, ty)| format!("%{id}: {}", ty.brief()));
            each.collect::<Vec<_>>().join(", ")
        };
        write!(f, "{}[{}] {}", self.program, self.index, self.name.unwrap_or("?"))?;
        if self.table.is_some() || !self.inputs.is_empty() || !self.outputs.is_empty() {
            write!(f, "({})", listed(&self.inputs))?;
        }
        if !self.outputs.is_empty() {
            write!(f, " -> {}", listed(&self.outputs))?;
        }
        if self.location.is_empty() { Ok(()) } else { write!(f, "  {}", self.location) }
    }
}

/// Visits the operations in order, each with its program and its place there.
///
/// `name` is a pattern for their name, with or without its dialect, or for that of their table.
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

/// How [`operation_lines`] prints.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineStyle {
    /// Add a line for the layout, memory and size of each tensor, and one for each attribute.
    pub long: bool,
    /// Shorten the location, for a terminal.
    pub short_location: bool,
}

/// Adds the lines that `ttflat ops` prints for an operation.
pub fn operation_lines<'a>(
    program: &Program<'a>,
    index: usize,
    operation: &Operation<'a>,
    style: LineStyle,
    lines: &mut Vec<String>,
) -> Result<()> {
    let mut row = Row::new(program, index, operation)?;
    let short = style.short_location.then(|| short_location(row.location));
    row.location = short.as_deref().unwrap_or(row.location);
    let remark = if operation.is_unknown() { "  (not parsed)" } else { "" };
    lines.push(format!("{row}{remark}"));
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

/// The size of a tensor in whole tiles and shards, if its descriptor says enough.
pub fn tensor_bytes(desc: &TensorDesc) -> Option<u64> {
    Some(Footprint::of(desc, None)?.bytes)
}

/// How a tensor is sharded, such as `height_sharded 32x64 on (0,0)-(7,0)`; `None` if it is not.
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

/// The first name in a location, with its line if it has one. A long one keeps its end.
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
