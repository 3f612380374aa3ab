//! Finds the operations that make the constants of a slice.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use ttflat_support::{Result, cancel};

use crate::model::ops::ResultRule;
use crate::model::{Dataflow, Operation, Role, Use};

/// Whether the operation's results are constants if its operands are.
fn keeps_constants(operation: &Operation<'_>) -> bool {
    use ResultRule::{Arange, Creation, Move};
    let spec = operation.spec;
    matches!(spec.result_rule, Some(Arange | Creation | Move)) || spec.is_cached() && !spec.is_trace
}

/// The positions of the operations before `range` that make the constants which the range uses, or
/// that free what those were made from.
///
/// A constant is a tensor that the file defines with no input of the program: the result of a
/// creation, or of conversions and cached calls of other constants. It stops being one when an
/// operation may write it.
pub(super) fn constant_operations(
    flow: &Dataflow<'_>,
    range: &Range<usize>,
) -> Result<BTreeSet<usize>> {
    let before = &flow.operations[..range.start];
    let mut constants = Constants::default();
    for (position, operation) in before.iter().enumerate() {
        cancel::tick()?;
        constants.record(position, operation);
    }
    let uses = flow.operations[range.clone()].iter().flat_map(|operation| &operation.uses);
    let mut pending: Vec<_> = uses.filter_map(|used| constants.maker(used)).collect();
    let mut needed = BTreeSet::new();
    while let Some(position) = pending.pop() {
        if needed.insert(position) {
            pending.extend(&constants.sources[&position]);
        }
    }
    let made: HashSet<_> =
        needed.iter().flat_map(|&at| before[at].results()).map(|used| used.tensor.id).collect();
    let frees_made =
        |own: &Operation<'_>| own.only_frees() && made.contains(&own.uses[0].tensor.id);
    needed.extend((0..before.len()).filter(|&position| frees_made(&before[position])));
    Ok(needed)
}

/// The constants of a program, up to some operation.
#[derive(Default)]
struct Constants {
    /// The position of the operation that makes each constant.
    makers: HashMap<u32, usize>,
    /// For each of those operations, the makers of the constants that it uses.
    sources: HashMap<usize, Vec<usize>>,
    /// For each view, the first tensor in its buffer.
    bases: HashMap<u32, u32>,
    /// The first tensor of each buffer that may have been written since it was made.
    written: HashSet<u32>,
}

impl Constants {
    fn base(&self, id: u32) -> u32 {
        self.bases.get(&id).copied().unwrap_or(id)
    }

    fn maker(&self, used: &Use<'_>) -> Option<usize> {
        let id = used.tensor.id;
        self.makers.get(&id).copied().filter(|_| !self.written.contains(&self.base(id)))
    }

    fn record(&mut self, position: usize, operation: &Operation<'_>) {
        if operation.is_unknown() {
            self.makers.clear();
        }
        for result in operation.results() {
            let base = result.view_of.map(|base| (result.tensor.id, self.base(base)));
            self.bases.extend(base);
        }
        let keeps_constants = keeps_constants(operation);
        if keeps_constants && operation.operands().all(|used| self.maker(used).is_some()) {
            // A result has a maker too if an early compiler allocated it with `empty`.
            let sources = operation.uses.iter().filter_map(|used| self.maker(used)).collect();
            self.sources.insert(position, sources);
            self.makers.extend(operation.results().map(|result| (result.tensor.id, position)));
            return;
        }
        // A called program may write any of its inputs.
        let is_call = !operation.callees.is_empty() && !keeps_constants;
        for used in &operation.uses {
            if used.is_result {
                self.makers.remove(&used.tensor.id);
            } else if is_call || !matches!(used.role, Role::Reads | Role::Frees) {
                self.written.insert(self.base(used.tensor.id));
            }
        }
    }
}
