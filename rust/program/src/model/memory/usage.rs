//! How much memory the live buffers of a program take together, at each operation.

use std::ops::{Index, IndexMut};

use foldhash::HashSet;

use super::footprint::Footprint;
use super::lifetimes::{Lifetime, Purpose, callees_first};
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
#[derive(Clone, Copy, Default)]
struct CallCost {
    /// The new buffers that the program returns.
    returned: Footprint,
    /// The cached results that the program does not return. They stay after its first call.
    cached: Footprint,
    /// The program's peak, without its inputs and without `cached`.
    peak: Footprint,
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
    ends.sort_by_key(|own| own.end);
    let mut ends = ends.into_iter().peekable();

    let mut live = Breakdown::default();
    while let Some(input) = starts.next_if(|own| own.defined_by.is_none()) {
        live.add(Purpose::Input, footprint(input));
    }
    let mut usage = Usage { start: live, operations: Vec::with_capacity(flow.operations.len()) };
    let mut own_peak = Footprint::default();
    let mut called = HashSet::default();
    for (index, operation) in flow.operations.iter().enumerate() {
        let mut results = Footprint::default();
        while let Some(result) = starts.next_if(|own| own.defined_by == Some(index)) {
            let size = footprint(result);
            results = results.plus(size);
            live.add(result.purpose, size);
        }
        while let Some(freed) = ends.next_if(|own| own.end == Some(index)) {
            live[freed.purpose] = live[freed.purpose].minus(footprint(freed));
        }
        let (mut temporary, mut returned) = (Footprint::default(), Footprint::default());
        for &callee in &operation.callees {
            let Some(cost) = costs.get(callee) else { continue };
            // The peak includes what the program returns, which is live already.
            let counted = if operation.spec.is_trace { cost.returned } else { results };
            temporary = temporary.larger(cost.peak.minus(counted));
            returned = returned.plus(cost.returned);
            if called.insert(callee) {
                live.add(Purpose::Cached, cost.cached);
            }
        }
        if operation.spec.is_trace {
            // The results are the trace's output slots. Its other slots stay too.
            live.add(Purpose::Cached, returned.minus(results));
        }
        let mut during = live;
        during.add(Purpose::Activation, temporary);
        own_peak = own_peak.larger(during[Purpose::Cached].plus(during[Purpose::Activation]));
        usage.operations.push(during);
    }

    let mut returned = Breakdown::default();
    for lifetime in lifetimes.iter().filter(|own| own.is_returned && own.defined_by.is_some()) {
        returned.add(lifetime.purpose, footprint(lifetime));
    }
    let cached = live[Purpose::Cached].minus(returned[Purpose::Cached]);
    let returned = returned.total();
    (usage, CallCost { returned, cached, peak: own_peak.minus(cached) })
}

/// The indices of the programs that another program calls. Their tensors are counted in the
/// caller's usage.
pub fn called_programs(flows: &[Dataflow<'_>]) -> HashSet<usize> {
    let mut called = HashSet::default();
    for flow in flows {
        let callees = flow.operations.iter().flat_map(|operation| &operation.callees);
        called.extend(callees.copied().filter(|&callee| callee != flow.program.index));
    }
    called
}
