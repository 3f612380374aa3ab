//! Finds the operations that make the constants of a slice.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use ttflat_support::{Result, cancel};

use super::writes::Writes;
use crate::model::ops::ResultRule;
use crate::model::{Dataflow, Operation, Use};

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
/// creation, or of conversions and cached calls of other constants. A tensor that is written before
/// the range is none, and nor is a copy of it, whose operations would define that tensor anew.
pub(super) fn constant_operations(
    flow: &Dataflow<'_>,
    writes: &Writes<'_, '_>,
    range: &Range<usize>,
) -> Result<BTreeSet<usize>> {
    let before = &flow.operations[..range.start];
    let written = writes.buffers(0..range.start);
    let mut constants = Constants::default();
    for (position, operation) in before.iter().enumerate() {
        cancel::tick()?;
        let is_unwritten = operation.results().all(|used| !written.contains(&writes.buffer(used)));
        constants.record(position, operation, is_unwritten);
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
}

impl Constants {
    fn maker(&self, used: &Use<'_>) -> Option<usize> {
        self.makers.get(&used.tensor.id).copied()
    }

    fn record(&mut self, position: usize, operation: &Operation<'_>, is_unwritten: bool) {
        if operation.is_unknown() {
            self.makers.clear();
        }
        let has_constant_operands = operation.operands().all(|used| self.maker(used).is_some());
        if is_unwritten && has_constant_operands && keeps_constants(operation) {
            // A result has a maker too if an early compiler allocated it with `empty`.
            let sources = operation.uses.iter().filter_map(|used| self.maker(used)).collect();
            self.sources.insert(position, sources);
            self.makers.extend(operation.results().map(|result| (result.tensor.id, position)));
        } else {
            for result in operation.results() {
                self.makers.remove(&result.tensor.id);
            }
        }
    }
}
