//! Finds the tensors that a program's operations write in place, also through views and calls.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::model::memory::buffer_histories;
use crate::model::{Dataflow, Operation, Role, Use, callees_first};

/// The writes in place of one program.
#[derive(Default)]
pub(super) struct Writes<'f, 'a> {
    /// For each view, the first tensor in its buffer.
    bases: HashMap<u32, u32>,
    /// For each buffer that is freed, the first operation during which it is free.
    ends: HashMap<u32, usize>,
    /// For each operation, the operands that it may write.
    operands: Vec<SmallVec<[&'f Use<'a>; 1]>>,
}

impl<'f, 'a> Writes<'f, 'a> {
    /// The writes of `flows[program]`. `flows` must be all the programs of a file.
    pub fn new(flows: &'f [Dataflow<'a>], program: usize) -> Self {
        let mut histories = buffer_histories(flows, false);
        let mut written_inputs = vec![WrittenInputs::default(); flows.len()];
        let mut wanted = Self::default();
        for index in callees_first(flows) {
            let flow = &flows[index];
            let operands = flow.operations.iter().map(|own| written_by(own, &written_inputs));
            let history = std::mem::take(&mut histories[index]);
            let ends =
                history.lifetimes.iter().filter_map(|own| Some((own.id, own.end?))).collect();
            let writes = Self { bases: history.bases, ends, operands: operands.collect() };
            let buffers = writes.buffers(0..flow.operations.len());
            let inputs = flow.inputs.iter().enumerate();
            written_inputs[index] =
                inputs.filter(|(_, input)| buffers.contains(&input.tensor.id)).collect();
            if index == program {
                wanted = writes;
            }
        }
        wanted
    }

    /// Identifies the buffer of `used`, by the id of the first tensor in it.
    pub fn buffer(&self, used: &Use<'_>) -> u32 {
        self.bases.get(&used.tensor.id).copied().unwrap_or(used.tensor.id)
    }

    /// Whether an operation before `position` frees the buffer of `used`.
    pub fn is_freed_before(&self, used: &Use<'_>, position: usize) -> bool {
        self.ends.get(&self.buffer(used)).is_some_and(|&end| end < position)
    }

    /// The operands that the operation at `position` may write.
    pub fn operands(&self, position: usize) -> impl Iterator<Item = &'f Use<'a>> {
        self.operands[position].iter().copied()
    }

    /// The buffers that the operations at `positions` may write.
    pub fn buffers(&self, positions: impl Iterator<Item = usize>) -> HashSet<u32> {
        positions.flat_map(|at| self.operands(at)).map(|used| self.buffer(used)).collect()
    }
}

/// The inputs that a program may write, by their positions.
type WrittenInputs<'f, 'a> = HashMap<usize, &'f Use<'a>>;

fn written_by<'f, 'a>(
    operation: &'f Operation<'a>,
    written_inputs: &[WrittenInputs<'_, '_>],
) -> SmallVec<[&'f Use<'a>; 1]> {
    let is_written = |&(position, used): &(usize, &Use<'_>)| {
        let mut callees = operation.callees.iter().filter_map(|&at| written_inputs.get(at));
        matches!(used.role, Role::Updates | Role::Unknown)
            || callees.any(|inputs| match operation.spec.is_plain_call {
                true => inputs.contains_key(&position),
                // A trace or a branch passes its operands in another order, so any operand with the
                // descriptor of a written input may be that input.
                false => inputs.values().any(|input| input.tensor.desc == used.tensor.desc),
            })
    };
    operation.operands().enumerate().filter(is_written).map(|(_, used)| used).collect()
}
