//! How much memory the live buffers of a program take together, at each operation.

use std::ops::{Index, IndexMut};

use foldhash::HashSet;

use super::footprint::Footprint;
use super::lifetimes::{Lifetime, Purpose};
use crate::model::calls::callees_first;
use crate::model::dataflow::Dataflow;

/// The memory in use at one time. Index it with a [`Purpose`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Breakdown([Footprint; 3]);

impl Breakdown {
    /// The memory for all purposes together.
    pub fn total(&self) -> Footprint {
        self.0.into_iter().fold(Footprint::default(), Footprint::plus)
    }

    fn add(&mut self, purpose: Purpose, size: Footprint) {
        self[purpose] = self[purpose].plus(size);
    }
}

impl Index<Purpose> for Breakdown {
    type Output = Footprint;

    fn index(&self, purpose: Purpose) -> &Footprint {
        &self.0[purpose as usize]
    }
}

impl IndexMut<Purpose> for Breakdown {
    fn index_mut(&mut self, purpose: Purpose) -> &mut Footprint {
        &mut self.0[purpose as usize]
    }
}

/// How much DRAM or L1 a program uses over time, in its first run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Usage {
    /// The memory at the start of the program, which is that of its inputs.
    pub start: Breakdown,
    /// The memory during each operation, including that of any program that the operation calls.
    pub operations: Vec<Breakdown>,
}

impl Usage {
    /// The peak usage, and the index of the first operation that reaches it. `figure` selects the
    /// number to compare, such as `bytes` or `per_bank`. The index is `None` if the inputs alone
    /// reach the peak.
    pub fn peak(&self, figure: impl Fn(&Footprint) -> u64) -> (u64, Option<usize>) {
        let mut peak = (figure(&self.start.total()), None);
        for (index, breakdown) in self.operations.iter().enumerate() {
            let value = figure(&breakdown.total());
            if value > peak.0 {
                peak = (value, Some(index));
            }
        }
        peak
    }

    /// The memory during `operation` or, given `None`, at the start.
    pub fn at(&self, operation: Option<usize>) -> &Breakdown {
        operation.map_or(&self.start, |index| &self.operations[index])
    }
}

/// What a call of a program costs its caller, which already counts the program's inputs.
#[derive(Clone, Default)]
struct CallCost {
    /// The new buffers that the program returns.
    returned: Footprint,
    /// For each number of operations, from 0, the peak during that many. It leaves out the inputs.
    peaks: Vec<Footprint>,
    /// The cached results that the program does not return, with those of its own calls.
    cached: Footprint,
    /// The program's own cached results, each with its [`Lifetime::cache_entry`].
    entries: Vec<(usize, Footprint)>,
    /// The slots of the program's own traces, apart from those among `entries`.
    slots: Footprint,
    /// The programs that it calls and that leave cached results.
    callees: Vec<usize>,
}

impl CallCost {
    fn leaves_cached_results(&self) -> bool {
        !self.entries.is_empty() || self.slots.bytes > 0 || !self.callees.is_empty()
    }

    /// The peak of a call, with the operands that it frees and without `cached`. `freed` gives the
    /// [`Lifetime::end_in_call`] and the size of each of those, in order.
    fn peak(&self, freed: &[(usize, Footprint)]) -> Footprint {
        let before = |end| self.peaks.get(end).or(self.peaks.last()).copied().unwrap_or_default();
        let (mut peak, mut operands) = (before(usize::MAX), Footprint::default());
        for &(end, size) in freed.iter().rev() {
            operands = operands.plus(size);
            peak = peak.larger(before(end).plus(operands));
        }
        peak.minus(self.cached)
    }
}

/// The cached results that a run has made so far.
#[derive(Default)]
struct Cache {
    entries: HashSet<usize>,
    programs: HashSet<usize>,
}

impl Cache {
    /// Records a call of `program`, and returns the size of the cached results that are new.
    fn add_call(&mut self, program: usize, costs: &[CallCost]) -> Footprint {
        let mut added = Footprint::default();
        let mut pending = vec![program];
        while let Some(program) = pending.pop() {
            if self.programs.insert(program) {
                let cost = &costs[program];
                let new = cost.entries.iter().filter(|entry| self.entries.insert(entry.0));
                added = new.fold(added.plus(cost.slots), |sum, entry| sum.plus(entry.1));
                pending.extend(&cost.callees);
            }
        }
        added
    }
}

/// Computes the memory usage of each program. `flows` must be all the programs of a file, and
/// `lifetimes[i]` must be the lifetimes of `flows[i]`. `footprint` gives the size of a buffer.
///
/// An operation that calls several programs, as a branch or a trace does, needs the room of the
/// largest. A recursive program is counted only once.
pub fn usage(
    flows: &[Dataflow<'_>],
    lifetimes: &[Vec<Lifetime<'_>>],
    footprint: impl Fn(&Lifetime<'_>) -> Footprint,
) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); flows.len()];
    let mut costs = vec![CallCost::default(); flows.len()];
    for program in callees_first(flows) {
        let (usage, cost) = measure(&flows[program], &lifetimes[program], &costs, &footprint);
        (usages[program], costs[program]) = (usage, cost);
    }
    usages
}

fn measure(
    flow: &Dataflow<'_>,
    lifetimes: &[Lifetime<'_>],
    costs: &[CallCost],
    footprint: &impl Fn(&Lifetime<'_>) -> Footprint,
) -> (Usage, CallCost) {
    let mut starts = lifetimes.iter().peekable();
    let mut ends: Vec<_> = lifetimes.iter().filter(|own| own.end.is_some()).collect();
    ends.sort_by_key(|own| (own.end, own.end_in_call));
    let mut ends = ends.into_iter().peekable();

    let mut live = Breakdown::default();
    while let Some(input) = starts.next_if(|own| own.defined_by.is_none()) {
        live.add(Purpose::Input, footprint(input));
    }
    let mut usage = Usage { start: live, operations: Vec::with_capacity(flow.operations.len()) };
    let mut cost = CallCost { peaks: vec![Footprint::default()], ..CallCost::default() };
    let mut cache = Cache::default();
    for (index, operation) in flow.operations.iter().enumerate() {
        let (mut results, mut is_cache_hit) = (Footprint::default(), false);
        while let Some(result) = starts.next_if(|own| own.defined_by == Some(index)) {
            let size = footprint(result);
            results = results.plus(size);
            cost.entries.extend(result.cache_entry.map(|entry| (entry, size)));
            if result.cache_entry.is_none_or(|entry| cache.entries.insert(entry)) {
                live.add(result.purpose, size);
            } else {
                is_cache_hit = operation.spec.is_cached();
            }
        }
        let mut freed_in_call = Vec::new();
        while let Some(freed) = ends.next_if(|own| own.end == Some(index)) {
            let size = footprint(freed);
            live[freed.purpose] = live[freed.purpose].minus(size);
            freed_in_call.extend(freed.end_in_call.map(|end| (end, size)));
        }
        let (mut temporary, mut returned) = (Footprint::default(), Footprint::default());
        for &callee in operation.callees.iter().filter(|_| !is_cache_hit) {
            let Some(call) = costs.get(callee) else { continue };
            // The peak includes what the program returns, which is live already.
            let counted = if operation.spec.is_trace { call.returned } else { results };
            temporary = temporary.larger(call.peak(&freed_in_call).minus(counted));
            returned = returned.plus(call.returned);
            if call.leaves_cached_results() {
                cost.callees.push(callee);
                live.add(Purpose::Cached, cache.add_call(callee, costs));
            }
        }
        if operation.spec.is_trace {
            // The results are the trace's output slots. Its other slots stay too.
            cost.slots = cost.slots.plus(returned.minus(results));
            live.add(Purpose::Cached, returned.minus(results));
        }
        let mut during = live;
        during.add(Purpose::Activation, temporary);
        let own = during[Purpose::Cached].plus(during[Purpose::Activation]);
        cost.peaks.push(own.larger(cost.peaks[index]));
        usage.operations.push(during);
    }

    let mut returned = Breakdown::default();
    for lifetime in lifetimes.iter().filter(|own| own.is_returned && own.defined_by.is_some()) {
        returned.add(lifetime.purpose, footprint(lifetime));
    }
    let cached = live[Purpose::Cached].minus(returned[Purpose::Cached]);
    (usage, CallCost { returned: returned.total(), cached, ..cost })
}
