//! Replaces some fields of a file, and then updates the texts and hashes that described the old
//! values.

use std::fmt::Write;

use foldhash::HashSet;
use serde_json::json;
use ttflat_catalog::Binary;
use ttflat_flat::read::Table;
use ttflat_flat::write::Input;
use ttflat_support::Result;

use super::copy::{Edit, FieldReplacer, copy_with, set_fields};
use super::hashes::{operation_digests, stale_hashes};
use crate::model::ops::mlir_name_of;
use crate::model::{DataflowReader, Operation, programs, push_call, schema_name};

/// Returns a copy of `binary` with `edits` applied. Each edit is a table of `binary` and a map of
/// new values for some of that table's fields.
///
/// An operation that has changed gets new MLIR text, unless the edits set that text. The
/// operation's name is read from the text, so it is updated too. In the same way, a cached function
/// that has changed gets a new `program_hash`.
///
/// The new values may include views of `binary` itself. `source` is the id that identifies `binary`
/// in such an [`Item::View`](ttflat_flat::write::Item::View).
pub fn replace<I: Input>(binary: &Binary, source: u64, edits: &[(Table, I)]) -> Result<Binary> {
    let edited = copy_with(binary, source, &FieldReplacer::new(source, edits))?;
    let mut follow_ups = stale_texts(binary, &edited)?;
    follow_ups.extend(stale_hashes(binary, &edited)?);
    set_fields(&edited, &follow_ups)
}

/// Finds the operations in `edited` that have changed but still have their MLIR text from
/// `original`. Returns edits that regenerate those texts.
fn stale_texts<'a>(original: &Binary, edited: &'a Binary) -> Result<Vec<Edit<'a>>> {
    let mut texts = HashSet::default();
    let mut described = HashSet::default();
    let mut digests = operation_digests();
    for program in programs(original)? {
        for step in program.steps()? {
            if let Some(text) = step.table.text("debug_info")?.filter(|text| !text.is_empty()) {
                texts.insert(text);
                described.insert((text, digests.of(&step.table)?));
            }
        }
    }

    let mut edits = Vec::new();
    let mut digests = operation_digests();
    let programs = programs(edited)?;
    let mut reader = DataflowReader::new(edited, &programs)?;
    for program in &programs {
        for operation in &reader.read_despite_damage(program)?.operations {
            let table = operation.step.table;
            if let Some(text) = table.text("debug_info")?.filter(|text| texts.contains(text))
                && !described.contains(&(text, digests.of(&table)?))
            {
                edits.push((table, json!({"debug_info": text_of(operation)?})));
            }
        }
    }
    Ok(edits)
}

/// Formats an operation as MLIR-like text. Values are named by their tensor ids, and attributes by
/// the fields of the operation's table.
fn text_of(operation: &Operation<'_>) -> Result<String> {
    let mut text = String::new();
    let Some(body) = operation.table() else { return Ok(text) };
    let operands: Vec<_> = operation.operands().map(|used| used.tensor.id).collect();
    let results: Vec<_> = operation.results().map(|used| used.tensor.id).collect();
    push_call(&mut text, &mlir_name_of(schema_name(&body)?), &operands, &results);
    let mut attributes = Vec::new();
    for (name, value) in operation.attributes()? {
        if !matches!(name, "type" | "memory_config" | "memcfg" | "program_hash") {
            attributes.push(format!("{name} = {value}"));
        }
    }
    if !attributes.is_empty() {
        let _infallible = write!(text, " <{{{}}}>", attributes.join(", "));
    }
    Ok(text)
}
