//! Lists operations as lines of text.

use ttflat_catalog::Binary;
use ttflat_support::Result;
use ttflat_support::warnings::warn;

use super::labels::{conversion, shard_text, short_location};
use super::selection::{Filter, operations};
use crate::model::memory::{Footprint, byte_size};
use crate::model::{Attribute, Operation, Program, TensorType, Use};
use ttflat_tensor::model::TensorDesc;

/// Options for [`listing`] and [`operation_lines`].
#[derive(Clone, Copy, Debug, Default)]
pub struct LineStyle {
    /// Add a line for each tensor, with its layout, memory and size, and a line for each attribute.
    pub long: bool,
    /// Shorten the location to its scope and `file:line`.
    pub short_location: bool,
    /// Say what each conversion of type, layout or memory changes.
    pub conversions: bool,
    /// In a [`listing`], leave out the operations that only free a tensor, and end with their
    /// number.
    pub hide_deallocations: bool,
}

/// Returns the lines that `ttflat ops` prints for the [`operations`] that `filter` chooses. Warns
/// if the MLIR text of some of those operations could not be parsed.
pub fn listing(binary: &Binary, filter: &Filter<'_>, style: LineStyle) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let (mut unparsed, mut hidden) = (0, 0);
    operations(binary, filter, |program, index, operation| {
        unparsed += usize::from(operation.is_unknown());
        if style.hide_deallocations && operation.only_frees() {
            hidden += 1;
            return Ok(());
        }
        operation_lines(program, index, operation, style, &mut lines)
    })?;
    if hidden > 0 {
        let noun = if hidden == 1 { "deallocation" } else { "deallocations" };
        lines.push(format!("({hidden} {noun} not shown)"));
    }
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
    if let Some(changes) = style.conversions.then(|| conversion(operation, "->")).flatten() {
        line = line + "  (" + &changes.join(", ") + ")";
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
