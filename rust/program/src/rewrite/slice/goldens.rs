//! The goldens that still apply to a slice, under the keys that they have in it.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use ttflat_flat::read::Table;
use ttflat_support::Result;

use super::boundary::Boundary;
use crate::model::{Dataflow, Use};

/// A `GoldenKV` of the source, and its key in the slice.
pub(super) type Entry<'a> = (String, Table<'a>);

pub(super) fn entries<'a>(
    flow: &Dataflow<'a>,
    range: &Range<usize>,
    boundary: &Boundary<'a>,
) -> Result<Vec<Entry<'a>>> {
    let Some(info) = flow.program.table.child(&["debug_info", "golden_info"])? else {
        return Ok(Vec::new());
    };
    let mut by_key = HashMap::default();
    for entry in info.tables("golden_map")? {
        by_key.insert(entry.text("key")?.unwrap_or(""), entry);
    }

    // Several operations may have one location, and its golden is then that of the last.
    let mut writers = HashMap::default();
    for operation in &flow.operations {
        if let Some(result) = operation.results().next() {
            writers.insert(operation.step.location()?, result.tensor.id);
        }
    }
    let mut by_tensor = HashMap::default();
    for (location, id) in writers {
        by_tensor.extend(by_key.get(location).map(|entry| (id, *entry)));
    }
    if flow.program.table.int("private")? != Some(1) {
        for (side, tensors) in [("input", &flow.inputs), ("output", &flow.outputs)] {
            for (number, used) in tensors.iter().enumerate() {
                let entry = by_key.get(format!("{side}_{number}").as_str());
                by_tensor.extend(entry.map(|entry| (used.tensor.id, *entry)));
            }
        }
    }

    let mut entries = Vec::new();
    let mut kept = HashSet::default();
    for operation in &flow.operations[range.clone()] {
        let location = operation.step.location()?;
        if let Some(entry) = by_key.get(location).filter(|_| kept.insert(location)) {
            entries.push((location.to_owned(), *entry));
        }
    }
    // `ttrt run` needs goldens for all inputs, and those of the outputs mean nothing without them.
    let golden_of = |used: &Use<'a>| by_tensor.get(&used.tensor.id).copied();
    if boundary.inputs.iter().all(|used| golden_of(used).is_some()) {
        for (side, tensors) in [("input", &boundary.inputs), ("output", &boundary.outputs)] {
            let goldens = tensors.iter().map_while(golden_of).enumerate();
            entries.extend(goldens.map(|(number, entry)| (format!("{side}_{number}"), entry)));
        }
    }
    Ok(entries)
}
