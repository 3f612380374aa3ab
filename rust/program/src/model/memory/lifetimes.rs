//! When each buffer of a program is allocated and freed.

use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;
use ttflat_tensor::model::TensorDesc;

use crate::model::buffers::Buffers;
use crate::model::dataflow::{Dataflow, Operation, Use};
use crate::model::ops::Role;

/// Why a tensor is in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// The program's caller allocated the tensor.
    Input,
    /// The runtime keeps the tensor between runs, as a result of `load_cached` or a trace's slot.
    Cached,
    /// The tensor is any other result.
    Activation,
}

impl Purpose {
    /// Every purpose, in the order in which reports show them.
    pub const ALL: [Self; 3] = [Self::Input, Self::Cached, Self::Activation];
}

/// The span of operations during which a buffer occupies memory. Views have none of their own.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime<'f> {
    /// The id of the first tensor in the buffer.
    pub id: u32,
    /// The descriptor that gives the buffer's size.
    pub desc: &'f Arc<TensorDesc>,
    /// Why the buffer is in memory.
    pub purpose: Purpose,
    /// The index of the operation that allocates the buffer, or `None` for an input.
    pub defined_by: Option<usize>,
    /// The index of the first operation during which the buffer is free, if there is one.
    pub end: Option<usize>,
    /// Whether the program returns the buffer.
    pub is_returned: bool,
}

impl Lifetime<'_> {
    /// Whether the buffer is live during `operation` or, given `None`, at the start of the program.
    pub fn is_live_at(&self, operation: Option<usize>) -> bool {
        self.defined_by <= operation && (self.end.is_none() || operation < self.end)
    }
}

/// Where the buffer of a program's output comes from.
#[derive(Clone, Copy)]
enum Returned {
    /// The output is, or is a view of, the input at this position.
    Input(usize),
    /// The output shares the buffer of the earlier output at this position.
    Output(usize),
    New(Purpose),
}

/// The lifetimes of each program's buffers, in the order in which they begin. `flows` must be all
/// the programs of a file.
///
/// The runtime ignores the deallocation of an input that its caller retains. With `free_inputs`,
/// callers retain none. A called program never frees a tensor of its caller.
pub fn lifetimes<'f>(flows: &'f [Dataflow<'_>], free_inputs: bool) -> Vec<Vec<Lifetime<'f>>> {
    track(flows, free_inputs).into_iter().map(|tracker| tracker.lifetimes).collect()
}

/// For each program, maps the id of each view to that of the first tensor in its buffer.
pub(crate) fn view_bases(flows: &[Dataflow<'_>]) -> Vec<HashMap<u32, u32>> {
    track(flows, false).into_iter().map(|tracker| tracker.bases).collect()
}

fn track<'f>(flows: &'f [Dataflow<'_>], free_inputs: bool) -> Vec<Tracker<'f>> {
    let mut all: Vec<_> = flows.iter().map(|_| Tracker::default()).collect();
    let mut returned = vec![Vec::new(); flows.len()];
    for program in callees_first(flows) {
        let (flow, tracker) = (&flows[program], &mut all[program]);
        for input in &flow.inputs {
            let is_retained = flow.program.is_ttnn() && !free_inputs;
            if tracker.buffers.of(input.tensor.id).is_none() {
                tracker.allocate(input, Purpose::Input, None, is_retained);
            }
        }
        for (index, operation) in flow.operations.iter().enumerate() {
            let callee = operation.callees.first().filter(|_| operation.spec.is_plain_call);
            let origins = callee.and_then(|&callee| returned.get(callee));
            tracker.define(operation, index, origins.map_or(&[], Vec::as_slice));
            tracker.release(operation, index, flow.program.is_ttnn());
        }
        returned[program] = tracker.outputs(flow);
    }
    all
}

#[derive(Default)]
struct Tracker<'f> {
    buffers: Buffers,
    /// The lifetime of each of `buffers`.
    lifetimes: Vec<Lifetime<'f>>,
    /// For each view, the first tensor in its buffer.
    bases: HashMap<u32, u32>,
}

impl<'f> Tracker<'f> {
    fn allocate(
        &mut self,
        used: &'f Use<'_>,
        purpose: Purpose,
        defined_by: Option<usize>,
        is_retained: bool,
    ) {
        let (id, desc) = (used.tensor.id, &used.tensor.desc);
        self.buffers.allocate(id, is_retained);
        self.lifetimes.push(Lifetime {
            id,
            desc,
            purpose,
            defined_by,
            end: None,
            is_returned: false,
        });
    }

    /// Gives each result of `operation` a buffer. For a call, `origins` describes the outputs of
    /// the called program.
    fn define(&mut self, operation: &'f Operation<'_>, index: usize, origins: &[Returned]) {
        let ids = |is_result| -> Vec<u32> {
            let uses = operation.uses.iter().filter(|used| used.is_result == is_result);
            if origins.is_empty() { Vec::new() } else { uses.map(|used| used.tensor.id).collect() }
        };
        let (operands, results) = (ids(false), ids(true));
        for (position, result) in operation.results().enumerate() {
            let id = result.tensor.id;
            // Early compilers wrote a result into a tensor that an earlier operation allocated.
            if self.buffers.of(id).is_some() {
                continue;
            }
            let (base, purpose) = match origins.get(position) {
                Some(&Returned::Input(at)) => (operands.get(at).copied(), Purpose::Activation),
                Some(&Returned::Output(at)) => (Some(results[at]), Purpose::Activation),
                Some(&Returned::New(purpose)) => (None, purpose),
                None => (result.view_of, Purpose::Activation),
            };
            let purpose = if operation.spec.is_cached() { Purpose::Cached } else { purpose };
            let is_retained = purpose == Purpose::Cached;
            let Some(buffer) = base.and_then(|base| self.buffers.share(id, base, is_retained))
            else {
                self.allocate(result, purpose, Some(index), is_retained);
                continue;
            };
            let (shared, desc) = (&mut self.lifetimes[buffer], &result.tensor.desc);
            self.bases.insert(id, shared.id);
            if operation.spec.may_view_one_shard()
                && desc.padded_bytes() < shared.desc.padded_bytes()
            {
                shared.desc = desc;
            }
        }
    }

    fn release(&mut self, operation: &'f Operation<'_>, index: usize, is_ttnn: bool) {
        for used in operation.operands() {
            let (id, only_frees) = (used.tensor.id, used.role == Role::Frees);
            // A TTMetal buffer needs no defining command, so its lifetime starts at its first use.
            if !is_ttnn && !only_frees && self.buffers.of(id).is_none() {
                self.allocate(used, Purpose::Activation, Some(index), false);
            }
            if let Some(buffer) = self.buffers.release(id, used.role, used.frees_buffer) {
                self.lifetimes[buffer].end = Some(if only_frees { index } else { index + 1 });
            }
        }
    }

    /// Marks the buffers that the program returns, and says where each comes from.
    fn outputs(&mut self, flow: &Dataflow<'_>) -> Vec<Returned> {
        let inputs: HashMap<_, _> =
            flow.inputs.iter().enumerate().map(|(at, input)| (input.tensor.id, at)).collect();
        let mut first_outputs = HashMap::default();
        let origin = |(position, output): (usize, &Use<'_>)| {
            let Some(buffer) = self.buffers.of(output.tensor.id) else {
                return Returned::New(Purpose::Activation);
            };
            let lifetime = &mut self.lifetimes[buffer];
            lifetime.is_returned = true;
            match *first_outputs.entry(buffer).or_insert(position) {
                _ if lifetime.purpose == Purpose::Input => Returned::Input(inputs[&lifetime.id]),
                first if first < position => Returned::Output(first),
                _ => Returned::New(lifetime.purpose),
            }
        };
        flow.outputs.iter().enumerate().map(origin).collect()
    }
}

/// The indices of all programs, with each program after the programs that it calls. An explicit
/// stack replaces recursion, because a chain of calls may be long enough to overflow the call
/// stack.
pub(crate) fn callees_first(flows: &[Dataflow<'_>]) -> Vec<usize> {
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
