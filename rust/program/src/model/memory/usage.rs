//! Which tensors are live at each operation of a program, and how much memory they take together.

use foldhash::HashSet;
use ttflat_tensor::model::TensorDesc;

use super::footprint::Footprint;
use crate::model::dataflow::{Dataflow, Tensor};
use crate::model::id_map::IdMap;
use crate::model::ops::{OpSpec, ResultMemory, Role};

/// How a tensor gets its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocation {
    /// The tensor is an input, so the program's caller allocates it.
    Input,
    /// The tensor is a result with memory of its own.
    Result,
    /// The tensor is a result, but its operation need not move any data, so the runtime may return
    /// a view of the operand.
    PossibleView,
}

impl Allocation {
    /// Decides whether `result` needs memory of its own or may be a view of `operand`, which is the
    /// operation's first operand.
    pub(crate) fn of_result(
        spec: &OpSpec,
        operand: Option<&TensorDesc>,
        result: &TensorDesc,
    ) -> Self {
        let may_be_view = operand.is_some_and(|operand| match spec.memory {
            ResultMemory::ViewIfSameRows => {
                operand.shape.last() == result.shape.last()
                    && operand.padded_bytes() == result.padded_bytes()
            }
            ResultMemory::ViewIfSameDescriptor => operand == result,
            ResultMemory::Allocated | ResultMemory::Cached => false,
        });
        if may_be_view { Self::PossibleView } else { Self::Result }
    }
}

/// The span of operations during which a tensor occupies memory.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime<'f, 'a> {
    /// The tensor that occupies the memory.
    pub tensor: &'f Tensor<'a>,
    /// The index of the operation that defines the tensor, or `None` for an input.
    pub defined_by: Option<usize>,
    /// The index of the operation that frees the tensor, or `None` if the tensor is never freed.
    pub freed_by: Option<usize>,
    /// How the tensor gets its memory.
    pub allocation: Allocation,
}

impl Lifetime<'_, '_> {
    /// Whether the tensor is live during `operation` or, given `None`, at the start of the program.
    pub fn is_live_at(&self, operation: Option<usize>) -> bool {
        self.defined_by <= operation && (self.freed_by.is_none() || operation < self.freed_by)
    }
}

/// The lifetimes of a program's tensors, in the order in which they begin.
pub fn lifetimes<'f, 'a>(flow: &'f Dataflow<'a>) -> Vec<Lifetime<'f, 'a>> {
    let mut lifetimes: Vec<Lifetime<'f, 'a>> = Vec::new();
    // For each live tensor: its index in `lifetimes`, and whether it can be freed. The runtime
    // never frees a cached result.
    let mut live = IdMap::default();
    for input in &flow.inputs {
        let tensor = &*input.tensor;
        if live.get(tensor.id).is_none() {
            live.insert(tensor.id, (lifetimes.len(), true));
            lifetimes.push(Lifetime {
                tensor,
                defined_by: None,
                freed_by: None,
                allocation: Allocation::Input,
            });
        }
    }
    for (index, operation) in flow.operations.iter().enumerate() {
        for used in &operation.uses {
            let tensor = &*used.tensor;
            match (live.get(tensor.id), used.role) {
                (Some(&(place, true)), Role::Frees) => {
                    lifetimes[place].freed_by = Some(index);
                    live.remove(tensor.id);
                }
                (Some(_), _) | (None, Role::Frees) => {}
                // A TTMetal buffer needs no defining command, so its lifetime starts at its first
                // use.
                (None, _) if used.is_result || !flow.program.is_ttnn() => {
                    let is_cached = operation.spec.memory == ResultMemory::Cached;
                    live.insert(tensor.id, (lifetimes.len(), !is_cached));
                    let operand = operation.operands().next().map(|used| &*used.tensor.desc);
                    lifetimes.push(Lifetime {
                        tensor,
                        defined_by: Some(index),
                        freed_by: None,
                        allocation: Allocation::of_result(operation.spec, operand, &tensor.desc),
                    });
                }
                (None, _) => {}
            }
        }
    }
    lifetimes
}

/// How much DRAM or L1 a program uses over time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Usage {
    /// The footprint of the inputs, at the start of the program.
    pub start: Footprint,
    /// The footprint of the live tensors during each operation, including the tensors of any
    /// program that the operation calls.
    pub operations: Vec<Footprint>,
}

impl Usage {
    /// The peak usage, and the index of the first operation that reaches it. `figure` selects the
    /// number to compare, such as `bytes` or `per_bank`. The index is `None` if the inputs alone
    /// reach the peak.
    pub fn peak(&self, figure: impl Fn(&Footprint) -> u64) -> (u64, Option<usize>) {
        let mut peak = (figure(&self.start), None);
        for (index, footprint) in self.operations.iter().enumerate() {
            if figure(footprint) > peak.0 {
                peak = (figure(footprint), Some(index));
            }
        }
        peak
    }
}

/// Computes the memory usage of each program. `flows` must be all the programs of a file, and
/// `lifetimes[i]` must be the lifetimes of `flows[i]`.
///
/// `footprint` gives the size of a tensor. During a call, the called program's peak is added to the
/// caller's usage. That peak excludes the called program's inputs, which the caller already counts.
/// A recursive program is counted only once.
pub fn usage(
    flows: &[Dataflow<'_>],
    lifetimes: &[Vec<Lifetime<'_, '_>>],
    footprint: impl Fn(&Lifetime<'_, '_>) -> Footprint,
) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); flows.len()];
    let mut own_peaks = vec![Footprint::default(); flows.len()];
    for program in callees_first(flows) {
        let operations = &flows[program].operations;
        let mut changes = vec![FootprintChange::default(); operations.len()];
        let mut inputs = Footprint::default();
        for lifetime in &lifetimes[program] {
            let size = footprint(lifetime);
            match lifetime.defined_by {
                Some(index) => changes[index].defined = changes[index].defined.plus(size),
                None => inputs = inputs.plus(size),
            }
            if let Some(change) = lifetime.freed_by.map(|index| &mut changes[index]) {
                let is_input = lifetime.defined_by.is_none();
                let freed = if is_input { &mut change.inputs_freed } else { &mut change.freed };
                *freed = freed.plus(size);
            }
        }

        let usage = &mut usages[program];
        usage.start = inputs;
        let mut own = Footprint::default();
        let mut own_peak = Footprint::default();
        for (operation, change) in operations.iter().zip(changes) {
            // A called program's peak already includes the call's results, so take the larger of
            // the two rather than their sum.
            let mut added = change.defined;
            for peak in operation.callees.iter().filter_map(|&callee| own_peaks.get(callee)) {
                added = added.larger(*peak);
            }
            inputs = inputs.minus(change.inputs_freed);
            let own_now = own.plus(added).minus(change.freed);
            usage.operations.push(own_now.plus(inputs));
            own_peak = own_peak.larger(own_now);
            own = own.plus(change.defined).minus(change.freed);
        }
        own_peaks[program] = own_peak;
    }
    usages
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

/// The footprints of the tensors that one operation defines and frees.
#[derive(Clone, Copy, Default)]
struct FootprintChange {
    defined: Footprint,
    freed: Footprint,
    inputs_freed: Footprint,
}

/// The indices of all programs, with each program after the programs that it calls. An explicit
/// stack replaces recursion, because a chain of calls may be long enough to overflow the call
/// stack.
fn callees_first(flows: &[Dataflow<'_>]) -> Vec<usize> {
    let callees = |program: usize| flows[program].operations.iter().flat_map(|op| &op.callees);
    let mut order = Vec::with_capacity(flows.len());
    let mut is_visited = vec![false; flows.len()];
    let mut stack = Vec::new();
    for first in 0..flows.len() {
        if !std::mem::replace(&mut is_visited[first], true) {
            stack.push((first, callees(first)));
        }
        while let Some((program, remaining)) = stack.last_mut() {
            match remaining.find(|&&callee| is_visited.get(callee) == Some(&false)) {
                Some(&callee) => {
                    is_visited[callee] = true;
                    stack.push((callee, callees(callee)));
                }
                None => {
                    order.push(*program);
                    stack.pop();
                }
            }
        }
    }
    order
}
