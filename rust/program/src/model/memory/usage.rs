//! When each tensor is live, and what the live ones take at each operation.

use foldhash::HashSet;

use super::capacity::Footprint;
use crate::model::dataflow::{Dataflow, Operation, Tensor};
use crate::model::id_map::IdMap;
use crate::model::operands::Role;

/// The operations during which one tensor takes memory.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime<'f, 'a> {
    /// The tensor.
    pub tensor: &'f Tensor<'a>,
    /// The operation that defines it, or `None` for an input.
    pub defined_by: Option<usize>,
    /// The operation that frees it, if any does.
    pub freed_by: Option<usize>,
    /// Whether the runtime may let it share the memory of its operation's operand.
    pub may_be_view: bool,
}

impl Lifetime<'_, '_> {
    /// Whether it is live at an operation or, given `None`, at the start.
    pub fn is_live_at(&self, operation: Option<usize>) -> bool {
        self.defined_by <= operation && (self.freed_by.is_none() || operation < self.freed_by)
    }
}

/// The lifetimes of a program's tensors, in the order in which they begin.
pub fn lifetimes<'f, 'a>(flow: &'f Dataflow<'a>) -> Vec<Lifetime<'f, 'a>> {
    let mut lifetimes: Vec<Lifetime<'f, 'a>> = Vec::new();
    // For each live tensor, its place in `lifetimes` and whether it can be freed.
    let mut live = IdMap::default();
    for input in &flow.inputs {
        let tensor = &*input.tensor;
        if live.get(tensor.id).is_none() {
            live.insert(tensor.id, (lifetimes.len(), true));
            lifetimes.push(Lifetime {
                tensor,
                defined_by: None,
                freed_by: None,
                may_be_view: false,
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
                // A TTMetal buffer needs no command to define it.
                (None, _) if used.is_result || !flow.program.is_ttnn() => {
                    // The runtime keeps what it has cached, and ignores a deallocation of it.
                    let is_cached = operation.is("LoadCachedOp", "ttcore.load_cached")
                        || operation.is("LoadCachedOp", "tt.load_cached");
                    live.insert(tensor.id, (lifetimes.len(), !is_cached));
                    lifetimes.push(Lifetime {
                        tensor,
                        defined_by: Some(index),
                        freed_by: None,
                        may_be_view: may_give_view(operation, tensor),
                    });
                }
                (None, _) => {}
            }
        }
    }
    lifetimes
}

/// Whether an operation has no bytes to move, so that its result may be a view of its operand.
fn may_give_view(operation: &Operation<'_>, result: &Tensor<'_>) -> bool {
    let Some(operand) = operation.operands().next() else { return false };
    let (from, to) = (&*operand.tensor.desc, &*result.desc);
    if operation.is("ReshapeOp", "ttnn.reshape") {
        return from.shape.last() == to.shape.last() && from.padded_bytes() == to.padded_bytes();
    }
    let converts = operation.is("ToLayoutOp", "ttnn.to_layout")
        || operation.is("ToMemoryConfigOp", "ttnn.to_memory_config")
        || operation.is("ToDeviceOp", "ttnn.to_device")
        || operation.is("TypecastOp", "ttnn.typecast");
    converts && from == to
}

/// What one program takes of one memory.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Usage {
    /// What its inputs take at the start.
    pub start: Footprint,
    /// What is live during each operation, in called programs too.
    pub operations: Vec<Footprint>,
}

impl Usage {
    /// The largest `figure`, and the first operation that reaches it; `None` for the start.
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

/// The usage of each of `flows`, which are all the programs of a file, with their `lifetimes`.
///
/// `footprint` says what a tensor counts for. A called program adds the peak of its own tensors;
/// its inputs are the caller's. A program that calls itself, directly or not, counts once.
pub fn usage(
    flows: &[Dataflow<'_>],
    lifetimes: &[Vec<Lifetime<'_, '_>>],
    footprint: impl Fn(&Lifetime<'_, '_>) -> Footprint,
) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); flows.len()];
    let mut own_peaks = vec![Footprint::default(); flows.len()];
    for program in callees_first(flows) {
        let operations = &flows[program].operations;
        let mut changes = vec![Change::default(); operations.len()];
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
            // The results of a call are among the tensors of the called program.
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

/// The numbers of the programs that another program calls, and so counts in its own usage.
pub fn called_programs(flows: &[Dataflow<'_>]) -> HashSet<usize> {
    let mut called = HashSet::default();
    for flow in flows {
        let callees = flow.operations.iter().flat_map(|operation| &operation.callees);
        called.extend(callees.copied().filter(|&callee| callee != flow.program.index));
    }
    called
}

/// What one operation defines and frees.
#[derive(Clone, Copy, Default)]
struct Change {
    defined: Footprint,
    freed: Footprint,
    inputs_freed: Footprint,
}

/// The numbers of the programs, each after those that it calls. This needs no recursion, because a
/// chain of calls may be as long as the file allows.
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
