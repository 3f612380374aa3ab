//! Whether the programs and libraries that an operation calls exist, and fit the call.

use foldhash::HashSet;
use ttflat_flat::read::Table;
use ttflat_support::Result;

use crate::model::{Dataflow, Operation};
use crate::rules::Violation;

/// The ids of the libraries in `holders`: a program's table and the root.
pub(super) fn library_ids(holders: [&Table<'_>; 2]) -> Result<HashSet<i64>> {
    let mut ids = HashSet::default();
    for holder in holders {
        for library in holder.tables("dylibs")? {
            ids.extend(library.int("dylib_id")?);
        }
    }
    Ok(ids)
}

pub(super) fn missing_library(
    operation: &Operation<'_>,
    libraries: &HashSet<i64>,
) -> Result<Option<Violation>> {
    let Some(table) = operation.table() else { return Ok(None) };
    let missing = table.int("dylib_id")?.filter(|id| !libraries.contains(id));
    Ok(missing
        .map(|id| Violation::new("missing-library", format!("no library has the dylib_id {id}"))))
}

pub(super) fn wrong_call(operation: &Operation<'_>, flows: &[Dataflow<'_>]) -> Option<Violation> {
    let count = flows.len();
    if let Some(missing) = operation.callees.iter().find(|&&callee| callee >= count) {
        let message = format!("it calls program {missing}, but the file has {count} programs");
        return Some(Violation::new("missing-program", message));
    }
    let is_plain_call = operation.is("FuncCallOp", "func.call")
        || operation.is("LoadCachedOp", "ttcore.load_cached");
    let callee = &flows[*operation.callees.first().filter(|_| is_plain_call)?];
    let sides = [
        ("inputs", operation.operands().count(), callee.inputs.len()),
        ("outputs", operation.results().count(), callee.outputs.len()),
    ];
    let (side, given, wanted) = sides.into_iter().find(|(_, given, wanted)| given != wanted)?;
    let message = format!("it has {given} {side}, but {} has {wanted}", callee.program.name);
    Some(Violation::new("signature", message))
}
