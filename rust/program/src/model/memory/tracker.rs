//! Follows each program's buffers through its operations and calls, to find their lifetimes.

use foldhash::HashMap;

use super::cache::CacheEntries;
use super::lifetimes::{Lifetime, Purpose};
use crate::model::buffers::Buffers;
use crate::model::calls::{called_programs, callees_first};
use crate::model::dataflow::{Dataflow, Use};
use crate::model::ops::Role;

/// Where the buffer of a program's output comes from.
#[derive(Clone, Copy)]
enum Returned {
    /// The output is, or is a view of, the input at this position.
    Input(usize),
    /// The output shares the buffer of the earlier output at this position.
    Output(usize),
    /// The output has a new buffer, with this [`Lifetime::cache_entry`].
    New(Option<usize>),
}

/// What a program does to the buffers of its caller.
#[derive(Default)]
struct CallEffects {
    /// Where each output comes from.
    returned: Vec<Returned>,
    /// What happens to each input if nobody retains it, and if somebody does.
    inputs: [Vec<InputEffect>; 2],
}

/// What a program does to one of its inputs.
#[derive(Clone, Copy)]
struct InputEffect {
    /// Whether the program deallocates the tensor itself.
    is_deallocated: bool,
    /// Whether it frees the buffer, whichever other tensors share that.
    frees_buffer: bool,
    /// The first operation during which the program no longer holds the buffer.
    end: usize,
}

/// A read of a tensor that was not deallocated itself, but whose buffer is free.
pub(crate) struct FreedRead {
    /// The index of the operation that reads, or `None` for an output of the program.
    pub operation: Option<usize>,
    pub field: &'static str,
    pub id: u32,
    /// The index of the operation that freed the buffer.
    pub freed_by: usize,
    /// The id of the tensor through which that operation freed it.
    pub freed: u32,
}

/// What happens to the buffers of one program.
#[derive(Default)]
pub(crate) struct BufferHistory<'f> {
    /// The lifetime of each buffer, in the order in which they begin.
    pub lifetimes: Vec<Lifetime<'f>>,
    /// For each view, the first tensor in its buffer.
    pub bases: HashMap<u32, u32>,
    pub freed_reads: Vec<FreedRead>,
}

/// The lifetimes of each program's buffers, in the order in which they begin. `flows` must be all
/// the programs of a file.
///
/// The runtime ignores the deallocation of an input that its caller retains. With `free_inputs`,
/// callers retain none.
pub fn lifetimes<'f>(flows: &'f [Dataflow<'_>], free_inputs: bool) -> Vec<Vec<Lifetime<'f>>> {
    buffer_histories(flows, free_inputs).into_iter().map(|history| history.lifetimes).collect()
}

/// Like [`lifetimes`], with all else that is found on the way.
pub(crate) fn buffer_histories<'f>(
    flows: &'f [Dataflow<'_>],
    free_inputs: bool,
) -> Vec<BufferHistory<'f>> {
    let called = called_programs(flows);
    let mut histories: Vec<_> = flows.iter().map(|_| BufferHistory::default()).collect();
    let mut calls: Vec<_> = flows.iter().map(|_| CallEffects::default()).collect();
    let mut cache = CacheEntries::default();
    for program in callees_first(flows) {
        let flow = &flows[program];
        let mut tracker = Tracker::run(flow, free_inputs, &calls, &mut cache);
        let returned = tracker.outputs();
        if called.contains(&program) {
            let own = tracker.input_effects(free_inputs);
            let other = Tracker::run(flow, !free_inputs, &calls, &mut cache);
            let other = other.input_effects(!free_inputs);
            let inputs = if free_inputs { [own, other] } else { [other, own] };
            calls[program] = CallEffects { returned, inputs };
        }
        histories[program] = tracker.history;
    }
    histories
}

struct Tracker<'f, 'a> {
    flow: &'f Dataflow<'a>,
    buffers: Buffers,
    history: BufferHistory<'f>,
    /// For each buffer that was freed by force, [`FreedRead::freed_by`] and [`FreedRead::freed`].
    forced: HashMap<usize, (usize, u32)>,
    /// For each tensor that a called program freed, the index of the call.
    freed_in_calls: HashMap<u32, usize>,
}

impl<'f, 'a> Tracker<'f, 'a> {
    fn run(
        flow: &'f Dataflow<'a>,
        free_inputs: bool,
        calls: &[CallEffects],
        cache: &mut CacheEntries,
    ) -> Self {
        let mut tracker = Self {
            flow,
            buffers: Buffers::default(),
            history: BufferHistory::default(),
            forced: HashMap::default(),
            freed_in_calls: HashMap::default(),
        };
        for input in &flow.inputs {
            if tracker.buffers.of(input.tensor.id).is_none() {
                tracker.allocate(input, None, None, flow.program.is_ttnn() && !free_inputs);
            }
        }
        let no_call = CallEffects::default();
        for (index, operation) in flow.operations.iter().enumerate() {
            let callee = operation.callees.first().filter(|_| operation.spec.is_plain_call);
            let call = callee.and_then(|&callee| calls.get(callee)).unwrap_or(&no_call);
            tracker.read(operation.operands(), Some(index));
            tracker.define(index, &call.returned, cache.first_entry(flow, operation));
            tracker.release(index);
            tracker.release_in_call(index, call);
        }
        tracker.read(flow.outputs.iter(), None);
        tracker
    }

    fn allocate(
        &mut self,
        used: &'f Use<'_>,
        defined_by: Option<usize>,
        cache_entry: Option<usize>,
        is_retained: bool,
    ) {
        let purpose = match (defined_by, cache_entry) {
            (None, _) => Purpose::Input,
            (_, Some(_)) => Purpose::Cached,
            _ => Purpose::Activation,
        };
        self.buffers.allocate(used.tensor.id, is_retained);
        self.history.lifetimes.push(Lifetime {
            id: used.tensor.id,
            desc: &used.tensor.desc,
            purpose,
            defined_by,
            end: None,
            is_returned: false,
            cache_entry,
            end_in_call: None,
        });
    }

    /// Records each of `uses` that reads a freed buffer. Deallocating such a tensor is harmless.
    fn read(&mut self, uses: impl Iterator<Item = &'f Use<'a>>, operation: Option<usize>) {
        if self.forced.is_empty() && self.freed_in_calls.is_empty() {
            return;
        }
        for used in uses.filter(|used| used.role != Role::Frees) {
            let (id, field) = (used.tensor.id, used.field);
            let cause = match self.buffers.of(id) {
                Some(buffer) => self.forced.get(&buffer).copied(),
                None => self.freed_in_calls.get(&id).map(|&call| (call, id)),
            };
            let read =
                cause.map(|(freed_by, freed)| FreedRead { operation, field, id, freed_by, freed });
            self.history.freed_reads.extend(read);
        }
    }

    /// Gives each result of the operation at `index` a buffer. For a call, `origins` describes the
    /// outputs of the called program. If the results are cached, the first has `first_entry`.
    fn define(&mut self, index: usize, origins: &[Returned], first_entry: Option<usize>) {
        let operation = &self.flow.operations[index];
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
            let (base, entry) = match origins.get(position) {
                Some(&Returned::Input(at)) => (operands.get(at).copied(), None),
                Some(&Returned::Output(at)) => (Some(results[at]), None),
                Some(&Returned::New(entry)) => (None, entry),
                None => (result.view_of, None),
            };
            let entry = entry.or(first_entry.map(|first| first + position));
            let Some(buffer) = base.and_then(|base| self.buffers.share(id, base, entry.is_some()))
            else {
                self.allocate(result, Some(index), entry, entry.is_some());
                continue;
            };
            let (shared, desc) = (&mut self.history.lifetimes[buffer], &result.tensor.desc);
            self.history.bases.insert(id, shared.id);
            if operation.spec.may_view_one_shard()
                && desc.padded_bytes() < shared.desc.padded_bytes()
            {
                shared.desc = desc;
            }
        }
    }

    fn release(&mut self, index: usize) {
        let is_ttnn = self.flow.program.is_ttnn();
        for used in self.flow.operations[index].operands() {
            let (id, only_frees) = (used.tensor.id, used.role == Role::Frees);
            // A TTMetal buffer needs no defining command, so its lifetime starts at its first use.
            if !is_ttnn && !only_frees && self.buffers.of(id).is_none() {
                self.allocate(used, Some(index), None, false);
            }
            if only_frees {
                self.freed_in_calls.remove(&id);
            }
            if let Some(buffer) = self.buffers.release(id, used.role, used.frees_buffer) {
                let end = if only_frees { index } else { index + 1 };
                self.history.lifetimes[buffer].end = Some(end);
                self.forced.extend(used.frees_buffer.then_some((buffer, (index, id))));
            }
        }
    }

    /// Frees the operands that the called program frees. The runtime hands it the caller's own
    /// tensors.
    fn release_in_call(&mut self, index: usize, call: &CallEffects) {
        let operands = self.flow.operations[index].operands().take(call.inputs[0].len());
        for (position, id) in operands.map(|used| used.tensor.id).enumerate() {
            let effect = call.inputs[usize::from(self.buffers.is_retained(id))][position];
            let role = if effect.is_deallocated { Role::Frees } else { Role::Reads };
            if let Some(buffer) = self.buffers.release(id, role, effect.frees_buffer) {
                let lifetime = &mut self.history.lifetimes[buffer];
                (lifetime.end, lifetime.end_in_call) = (Some(index), Some(effect.end));
                self.freed_in_calls.insert(id, index);
                self.forced.extend(effect.frees_buffer.then_some((buffer, (index, id))));
            }
        }
    }

    fn input_effects(&self, free_inputs: bool) -> Vec<InputEffect> {
        let inputs = self.history.lifetimes.iter().take_while(|own| own.defined_by.is_none());
        let effect = |(buffer, input): (usize, &Lifetime<'_>)| {
            let effect = InputEffect {
                is_deallocated: free_inputs && self.buffers.of(input.id).is_none(),
                frees_buffer: self.forced.contains_key(&buffer),
                end: input.end.unwrap_or(self.flow.operations.len()),
            };
            (input.id, effect)
        };
        let effects: HashMap<_, _> = inputs.enumerate().map(effect).collect();
        self.flow.inputs.iter().map(|input| effects[&input.tensor.id]).collect()
    }

    /// Marks the buffers that the program returns, and says where each comes from.
    fn outputs(&mut self) -> Vec<Returned> {
        let flow = self.flow;
        let inputs: HashMap<_, _> =
            flow.inputs.iter().enumerate().map(|(at, input)| (input.tensor.id, at)).collect();
        let mut first_outputs = HashMap::default();
        let origin = |(position, output): (usize, &Use<'_>)| {
            let Some(buffer) = self.buffers.of(output.tensor.id) else {
                return Returned::New(None);
            };
            let lifetime = &mut self.history.lifetimes[buffer];
            lifetime.is_returned = true;
            match *first_outputs.entry(buffer).or_insert(position) {
                _ if lifetime.purpose == Purpose::Input => Returned::Input(inputs[&lifetime.id]),
                first if first < position => Returned::Output(first),
                _ => Returned::New(lifetime.cache_entry),
            }
        };
        flow.outputs.iter().enumerate().map(origin).collect()
    }
}
