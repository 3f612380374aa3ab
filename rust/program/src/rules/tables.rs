//! The rules that need only one table.

use ttflat_flat::read::{Budget, Table, Visitor};
use ttflat_support::Result;

use super::fields::RequiredFields;
use super::tensors;
use super::violation::Violation;
use crate::inspect::{Payload, element_of};
use crate::model::{is_reference, read_memory_config};

/// How the length of a constant or golden disagrees with its shape and type, if it does.
pub(crate) fn wrong_length(payload: &Payload<'_>) -> Option<Violation> {
    element_of(payload.dtype)?;
    Some(Violation::new("payload-length", payload.as_array().err()?.message()))
}

/// What is wrong with `table` itself under any runtime.
pub(crate) fn inconsistency(table: &Table<'_>) -> Result<Option<Violation>> {
    Ok(match table.def().short_name() {
        "ConstantOp" | "HostAllocCommand" => Payload::of(table)?.as_ref().and_then(wrong_length),
        "EmptyOp" if table.def().field("memcfg").is_some() => {
            let lacks_it =
                table.child(&["device"])?.is_some() && table.child(&["memcfg"])?.is_none();
            lacks_it
                .then(|| Violation::new("missing-memory-config", "it has a device, but no memcfg"))
        }
        _ => None,
    })
}

/// Why today's runtime cannot read `table` itself.
pub(crate) fn refusal(table: &Table<'_>, required: &RequiredFields) -> Result<Option<Violation>> {
    if let Some(missing) = required.missing(table)? {
        return Ok(Some(missing));
    }
    if table.def().name == "tt.target.ttnn.MemoryConfig"
        && let Some(config) = read_memory_config(table)?
    {
        return Ok(tensors::supported_config(&config).err());
    }
    Ok(None)
}

/// The first rule that an operation's table breaks, or one below it that is no tensor.
pub(crate) fn body_violation(table: &Table<'_>) -> Result<Option<Violation>> {
    let mut found = None;
    find_violation(&mut Budget::unlimited(), table, &mut found).map(|()| found)
}

fn find_violation(
    walk: &mut Budget,
    table: &Table<'_>,
    found: &mut Option<Violation>,
) -> Result<()> {
    *found = inconsistency(table)?.or(refusal(table, &RequiredFields::of(table.def()))?);
    walk.children(table, |walk, child| match found.is_none() && !is_reference(child.def()) {
        true => find_violation(walk, child, found),
        false => Ok(()),
    })
}
