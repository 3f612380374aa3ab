//! Finds the goldens that still hold for a slice.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use ttflat_flat::read::Table;
use ttflat_support::Result;

use super::piece::Piece;
use crate::model::{Dataflow, Operation, Role, Use};

/// A golden's key in the slice, and its `GoldenKV` table in the source.
pub(super) type KeptGolden<'a> = (String, Table<'a>);

/// The tensors of which an operation's golden may describe the first.
fn written<'o, 'a>(operation: &'o Operation<'a>) -> impl Iterator<Item = &'o Use<'a>> {
    operation.results().chain(operation.operands().filter(|used| used.role == Role::Updates))
}

/// Lists the goldens of the slice's operations, of the programs that it calls, and of its inputs
/// and outputs, each with its key in the new file. `flows` must be all the programs of the source.
pub(super) fn kept_goldens<'a>(
    piece: &Piece<'_, 'a>,
    flows: &[Dataflow<'a>],
) -> Result<Vec<KeptGolden<'a>>> {
    let Piece { flow, writes, .. } = piece;
    let Some(info) = flow.program.table.child(&["debug_info", "golden_info"])? else {
        return Ok(Vec::new());
    };
    let mut by_key = HashMap::default();
    for entry in info.tables("golden_map")? {
        by_key.insert(entry.text("key")?.unwrap_or(""), entry);
    }

    // A golden is stored under a location. If several operations that write a tensor have that
    // location, the golden belongs to the last of them.
    let mut owners = HashMap::default();
    for (position, operation) in flow.operations.iter().enumerate() {
        if written(operation).next().is_some() {
            owners.insert(operation.step.location()?, position);
        }
    }
    // A tensor can be written several times, so each value is identified by the tensor's id and the
    // position of the operation that last wrote its buffer. An input's first value has no position.
    let mut by_value = HashMap::default();
    for (&location, &position) in &owners {
        let first = written(&flow.operations[position]).next().map(|used| used.tensor.id);
        by_value.extend(first.map(|id| (id, Some(position))).zip(by_key.get(location).copied()));
    }
    let values_before = |end: usize, tensors: &[&Use<'_>]| -> Vec<_> {
        let (mut makers, mut writers) = (HashMap::default(), HashMap::default());
        for (position, operation) in flow.operations[..end].iter().enumerate() {
            makers.extend(operation.results().map(|used| (used.tensor.id, position)));
            writers.extend(writes.operands(position).map(|used| (writes.buffer(used), position)));
        }
        let value = |used: &&Use<'_>| {
            let latest = makers.get(&used.tensor.id).max(writers.get(&writes.buffer(used)));
            (used.tensor.id, latest.copied())
        };
        tensors.iter().map(value).collect()
    };
    if !flow.program.is_private()? {
        let sides = [("input", 0, &flow.inputs), ("output", flow.operations.len(), &flow.outputs)];
        for (side, end, tensors) in sides {
            for (number, value) in
                values_before(end, &Vec::from_iter(tensors)).into_iter().enumerate()
            {
                let entry = by_key.get(format!("{side}_{number}").as_str());
                by_value.extend(entry.map(|entry| (value, *entry)));
            }
        }
    }
    let inputs = values_before(piece.range.start, &piece.inputs);
    let outputs = values_before(piece.range.end, &piece.outputs);

    // `ttrt run` needs a golden for every input. The output goldens are valid only for those input
    // values. So if any input lacks a golden, no `input_N` or `output_N` key is written, and the
    // goldens of the other inputs keep their locations.
    let mut entries = Vec::new();
    let mut positions = BTreeSet::from_iter(piece.positions.iter().copied());
    if inputs.iter().all(|value| by_value.contains_key(value)) {
        for (side, values) in [("input", inputs), ("output", outputs)] {
            let goldens = values.iter().map_while(|value| by_value.get(value)).enumerate();
            entries.extend(goldens.map(|(number, entry)| (format!("{side}_{number}"), *entry)));
        }
    } else {
        let writers = inputs.iter().filter(|value| by_value.contains_key(value));
        positions.extend(writers.filter_map(|value| value.1));
    }
    let called = piece.callees.iter().flat_map(|&callee| &flows[callee].operations);
    let mut kept = HashSet::default();
    for operation in positions.iter().map(|&position| &flow.operations[position]).chain(called) {
        let location = operation.step.location()?;
        let has_owner = owners.get(location).is_none_or(|owner| positions.contains(owner));
        if let Some(entry) = by_key.get(location).filter(|_| has_owner && kept.insert(location)) {
            entries.push((location.to_owned(), *entry));
        }
    }
    Ok(entries)
}
