//! Numbers the results that the runtime caches, so that each is counted once.

use foldhash::HashMap;

use crate::model::dataflow::{Dataflow, Operation};

/// What the runtime looks a call's results up by.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    hash: Option<String>,
    /// The called programs stand in for a hash that the file's text leaves out.
    callees: Vec<usize>,
    /// Each operand, as its program's index and its id.
    operands: Vec<(usize, u32)>,
    results: usize,
}

/// The cached results of a file.
#[derive(Default)]
pub(super) struct CacheEntries {
    first_entries: HashMap<Key, usize>,
    count: usize,
}

impl CacheEntries {
    /// The number of the operation's first result, if its results are cached. The others follow.
    pub fn first_entry(&mut self, flow: &Dataflow<'_>, operation: &Operation<'_>) -> Option<usize> {
        if !operation.spec.is_cached() {
            return None;
        }
        let hash = operation.attribute("program_hash").ok().flatten();
        let hash = hash.and_then(|hash| Some(hash.text()?.to_owned()));
        let callees = if hash.is_some() { Vec::new() } else { operation.callees.clone() };
        let operands = operation.operands().map(|used| (flow.program.index, used.tensor.id));
        let results = operation.results().count();
        let key = Key { hash, callees, operands: operands.collect(), results };
        let first = *self.first_entries.entry(key).or_insert(self.count);
        self.count = self.count.max(first + results);
        Some(first)
    }
}
