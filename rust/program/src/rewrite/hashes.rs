//! Computes the `program_hash` under which the runtime caches the results of a function.
//!
//! The runtime's cache lasts as long as the process and is shared by every binary, so two different
//! functions must never have the same hash.

use foldhash::{HashMap, HashSet};
use serde_json::json;
use ttflat_catalog::Binary;
use ttflat_flat::read::{Digests, Table};
use ttflat_support::{Result, cancel};
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use super::copy::Edit;
use crate::model::{Program, is_callee_field, is_operation, programs};

/// Returns a hasher for operations that ignores their debug text and locations, since those do not
/// affect what is computed.
pub(super) fn operation_digests() -> Digests {
    Digests::ignoring(|def, field| {
        matches!(field.name, "debug_info" | "loc_info" | "loc") && is_operation(def)
    })
}

/// The programs of one file, and its cached calls: the operations that call a program and let the
/// runtime cache the results.
struct Functions<'a> {
    programs: Vec<Program<'a>>,
    cached_calls: Vec<Table<'a>>,
    /// For each program, the programs that it calls.
    callees: Vec<Vec<usize>>,
    digests: Digests,
    own_digests: HashMap<usize, u128>,
    hashes: HashMap<usize, String>,
}

impl<'a> Functions<'a> {
    fn of(binary: &'a Binary) -> Result<Self> {
        let programs = programs(binary)?;
        let mut cached_calls = Vec::new();
        let mut all_callees = Vec::new();
        for program in &programs {
            let mut own_callees = Vec::new();
            for step in program.steps()? {
                cancel::tick()?;
                let Some(body) = step.body()? else { continue };
                for field in body.def().fields().iter().filter(|f| is_callee_field(f.name)) {
                    own_callees.extend(body.get(field)?.int().map(|number| number as usize));
                }
                if body.def().field("program_hash").is_some() {
                    cached_calls.push(body);
                }
            }
            all_callees.push(own_callees);
        }
        Ok(Self {
            programs,
            cached_calls,
            callees: all_callees,
            digests: operation_digests(),
            own_digests: HashMap::default(),
            hashes: HashMap::default(),
        })
    }

    /// A digest of one program's contents, not including the programs that it calls.
    fn own_digest(&mut self, index: usize) -> Result<u128> {
        if let Some(&digest) = self.own_digests.get(&index) {
            return Ok(digest);
        }
        let mut parts = Vec::new();
        for list in ["inputs", "outputs", "operations", "dylibs"] {
            for table in self.programs[index].table.tables(list)? {
                parts.extend(self.digests.of(&table)?.to_le_bytes());
            }
            parts.extend(list.as_bytes());
        }
        Ok(*self.own_digests.entry(index).or_insert(xxh3_128(&parts)))
    }

    /// The `program_hash` for `call`: 64 hex digits that depend on the called function and on every
    /// function that it calls in turn.
    fn hash_for(&mut self, call: &Table<'_>) -> Result<String> {
        let function = call.int("program_idx")?.unwrap_or(0) as usize;
        if let Some(hash) = self.hashes.get(&function) {
            return Ok(hash.clone());
        }
        let mut parts = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![function];
        while let Some(index) = pending.pop() {
            if index < self.programs.len() && seen.insert(index) {
                parts.extend(self.own_digest(index)?.to_le_bytes());
                pending.extend(&self.callees[index]);
            }
        }
        let [high, low] = [0, 1].map(|seed| xxh3_128_with_seed(&parts, seed));
        Ok(self.hashes.entry(function).or_insert(format!("{high:032x}{low:032x}")).clone())
    }
}

/// Returns edits that give a `program_hash` to each cached call that has none.
pub(super) fn missing_hashes(binary: &Binary) -> Result<Vec<Edit<'_>>> {
    let mut functions = Functions::of(binary)?;
    let mut edits = Vec::new();
    for call in std::mem::take(&mut functions.cached_calls) {
        if call.text("program_hash")?.is_none() {
            edits.push((call, json!({"program_hash": functions.hash_for(&call)?})));
        }
    }
    Ok(edits)
}

/// Finds the cached calls in `edited` whose function has changed but whose `program_hash` is still
/// the one from `original`. Returns edits that give those calls a new hash. A hash that `original`
/// does not contain was set by the user, and is kept.
pub(super) fn stale_hashes<'a>(original: &Binary, edited: &'a Binary) -> Result<Vec<Edit<'a>>> {
    let mut before = Functions::of(original)?;
    let mut functions_by_hash = HashMap::<&str, HashSet<String>>::default();
    for call in std::mem::take(&mut before.cached_calls) {
        if let Some(stored) = call.text("program_hash")? {
            functions_by_hash.entry(stored).or_default().insert(before.hash_for(&call)?);
        }
    }
    let mut after = Functions::of(edited)?;
    let mut edits = Vec::new();
    for call in std::mem::take(&mut after.cached_calls) {
        let Some(original_functions) =
            call.text("program_hash")?.and_then(|stored| functions_by_hash.get(stored))
        else {
            continue;
        };
        let hash = after.hash_for(&call)?;
        if !original_functions.contains(&hash) {
            edits.push((call, json!({"program_hash": hash})));
        }
    }
    Ok(edits)
}
