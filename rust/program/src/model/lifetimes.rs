//! Follows each tensor and buffer from where it is defined to where it is freed.

use std::fmt;

use ttflat_flat::read::Digests;
use ttflat_support::{Result, cancel};

use super::dataflow::{Dataflow, Operation, Tensor, Use};
use super::descriptor::TensorType;
use super::id_map::IdMap;
use super::memory::{FreedRead, buffer_histories};
use super::ops::Role;

/// Whether a tensor has been defined yet, and whether it has been freed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TensorState {
    /// The tensor has an id, but no operation has defined it yet.
    #[default]
    Declared,
    /// The tensor holds a value.
    Live,
    /// The tensor was deallocated.
    Freed,
}

/// A use that the state of a tensor does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misuse {
    /// The tensor is used before it is defined.
    Undefined,
    /// The tensor is used after it was freed.
    UsedAfterFree,
    /// The tensor is defined a second time. Authoring refuses this, but a compiled file does it to
    /// write into a destination tensor.
    Redefined,
}

impl TensorState {
    /// The tensor's state after an operation uses it in `role`, or the reason why that use is not
    /// allowed.
    #[inline]
    pub fn after(self, role: Role) -> Result<Self, Misuse> {
        match (self, role) {
            (Self::Declared, Role::Defines | Role::Unknown) => Ok(Self::Live),
            (Self::Declared, _) => Err(Misuse::Undefined),
            (_, Role::Defines) => Err(Misuse::Redefined),
            (Self::Freed, _) => Err(Misuse::UsedAfterFree),
            (Self::Live, Role::Frees) => Ok(Self::Freed),
            (Self::Live, _) => Ok(Self::Live),
        }
    }
}

/// What is wrong with one use of a tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LifetimeFault {
    /// Nothing has defined the tensor.
    Undefined,
    /// The tensor was already freed, by the operation with this index.
    FreedBy(usize),
    /// The tensor shares the buffer of the tensor `freed`, which `operation` freed by force.
    SharesFreed {
        /// The index of the operation.
        operation: usize,
        /// The id of the tensor that the operation names.
        freed: u32,
    },
    /// This use gives the tensor a different descriptor than its first use did. `first` and `now`
    /// are equal if the descriptors differ only in a detail that `TensorType` omits, such as the
    /// shard spec.
    Conflict {
        /// The type at the tensor's first use.
        first: Box<TensorType>,
        /// The type at this use.
        now: Box<TensorType>,
    },
}

/// A use of a tensor that conflicts with what came before, such as a use after a free. `Display`
/// gives the message.
#[derive(Clone, Debug)]
pub struct LifetimeProblem {
    /// The position of the operation, or `None` for an input or output of the program.
    pub operation: Option<usize>,
    /// The field that refers to the tensor.
    pub field: &'static str,
    /// The tensor's id.
    pub id: u32,
    /// What is wrong.
    pub fault: LifetimeFault,
    /// The word that the message uses: `tensor` for TTNN, or `buffer` for TTMetal.
    noun: &'static str,
}

impl fmt::Display for LifetimeProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { field, id, noun, .. } = self;
        match &self.fault {
            LifetimeFault::Undefined => write!(f, "{field} uses {noun} %{id} before it is defined"),
            LifetimeFault::FreedBy(operation) => {
                write!(f, "{field} uses {noun} %{id}, which operation {operation} freed")
            }
            LifetimeFault::SharesFreed { operation, freed } => write!(
                f,
                "{field} uses {noun} %{id}, whose memory operation {operation} freed with %{freed}"
            ),
            LifetimeFault::Conflict { first, now } if first == now => {
                write!(f, "{field} gives {noun} %{id} another descriptor than before")
            }
            LifetimeFault::Conflict { first, now } => {
                write!(f, "{field} gives {noun} %{id} the type {now}, but it was {first}")
            }
        }
    }
}

/// Where an operation runs: its index in the program, and the index of its command queue.
#[derive(Clone, Copy, Default)]
struct QueuePosition {
    operation: usize,
    queue: usize,
}

struct History<'f, 'a> {
    first: &'f Tensor<'a>,
    state: TensorState,
    /// The operation that freed the tensor. This is meaningful only in the state `Freed`.
    freed_at: QueuePosition,
}

struct Tracker<'f, 'a> {
    histories: IdMap<History<'f, 'a>>,
    problems: Vec<LifetimeProblem>,
    noun: &'static str,
    /// Whether to report the use of a tensor that was never defined. This is false for TTMetal,
    /// whose buffers need no defining command. It also becomes false after an unreadable operation,
    /// which may have defined any tensor.
    knows_definitions: bool,
}

/// Finds tensors that are used before their definition, after a free, or with conflicting
/// descriptors. `flows` must be all the programs of a file. The result has the problems of each, in
/// program order.
pub fn lifetime_problems(flows: &[Dataflow<'_>]) -> Result<Vec<Vec<LifetimeProblem>>> {
    // Only a call or a forced release frees a tensor that is not deallocated itself.
    let may_free_others = |operation: &Operation<'_>| {
        operation.spec.is_plain_call || operation.uses.iter().any(|used| used.frees_buffer)
    };
    let is_needed = flows.iter().flat_map(|flow| &flow.operations).any(may_free_others);
    let mut histories = is_needed.then(|| buffer_histories(flows, false)).into_iter().flatten();
    let problems = |flow| {
        let freed_reads = histories.next().into_iter().flat_map(|history| history.freed_reads);
        problems_of(flow, freed_reads.map(LifetimeProblem::from))
    };
    flows.iter().map(problems).collect()
}

fn problems_of(
    flow: &Dataflow<'_>,
    freed_reads: impl Iterator<Item = LifetimeProblem>,
) -> Result<Vec<LifetimeProblem>> {
    let is_ttnn = flow.program.is_ttnn();
    let mut tracker = Tracker {
        histories: IdMap::default(),
        problems: Vec::new(),
        noun: if is_ttnn { "tensor" } else { "buffer" },
        knows_definitions: is_ttnn,
    };
    for input in &flow.inputs {
        tracker.record(input, None)?;
    }
    for (index, operation) in flow.operations.iter().enumerate() {
        cancel::tick()?;
        tracker.knows_definitions &= !operation.is_unknown();
        let place = Some(QueuePosition { operation: index, queue: operation.step.queue });
        // Operands come first, because an operation cannot read its own result.
        for used in operation.operands().chain(operation.results()) {
            tracker.record(used, place)?;
        }
    }
    for output in &flow.outputs {
        tracker.record(output, None)?;
    }
    tracker.problems.extend(freed_reads);
    tracker.problems.sort_by_key(|problem| problem.operation);
    Ok(tracker.problems)
}

impl From<FreedRead> for LifetimeProblem {
    fn from(FreedRead { operation, field, id, freed_by, freed }: FreedRead) -> Self {
        let fault = match freed == id {
            true => LifetimeFault::FreedBy(freed_by),
            false => LifetimeFault::SharesFreed { operation: freed_by, freed },
        };
        Self { operation, field, id, fault, noun: "tensor" }
    }
}

impl<'f, 'a> Tracker<'f, 'a> {
    fn record(&mut self, used: &'f Use<'a>, place: Option<QueuePosition>) -> Result<()> {
        let tensor = &*used.tensor;
        let history = self.histories.get_or_insert(
            tensor.id,
            History {
                first: tensor,
                state: TensorState::Declared,
                freed_at: QueuePosition::default(),
            },
        );
        let mut report = |fault| {
            let operation = place.map(|place| place.operation);
            let (field, id) = (used.field, tensor.id);
            self.problems.push(LifetimeProblem { operation, field, id, fault, noun: self.noun });
        };
        match history.state.after(used.role) {
            Err(Misuse::UsedAfterFree) if used.role != Role::Unknown => {
                // Queues run concurrently, so a use after a free is certain only within one queue.
                if place.is_none_or(|place| place.queue == history.freed_at.queue) {
                    report(LifetimeFault::FreedBy(history.freed_at.operation));
                }
            }
            outcome => {
                if outcome == Err(Misuse::Undefined) && self.knows_definitions {
                    report(LifetimeFault::Undefined);
                }
                // Continue as if the use had been allowed, so that each mistake is reported once.
                history.state = TensorState::Live.after(used.role).unwrap_or(TensorState::Live);
                history.freed_at = place.unwrap_or_default();
            }
        }
        if !std::ptr::eq(history.first, tensor) && !is_described_alike(history.first, tensor)? {
            let first = Box::new(TensorType::from(&*history.first.desc));
            let now = Box::new(TensorType::from(&*tensor.desc));
            report(LifetimeFault::Conflict { first, now });
        }
        Ok(())
    }
}

fn is_described_alike(first: &Tensor<'_>, now: &Tensor<'_>) -> Result<bool> {
    let (Some(a), Some(b)) = (&first.reference, &now.reference) else {
        return Ok(first.desc == now.desc);
    };
    let mut digests = Digests::default();
    Ok(digests.of(a)? == digests.of(b)?)
}

#[cfg(test)]
mod tests {
    use super::TensorState::{Declared, Freed, Live};
    use super::*;

    #[test]
    fn a_tensor_is_defined_once_and_used_only_while_live() {
        assert_eq!(Declared.after(Role::Defines), Ok(Live));
        assert_eq!(Live.after(Role::Updates), Ok(Live));
        assert_eq!(Live.after(Role::Frees), Ok(Freed));
        assert_eq!(Declared.after(Role::Reads), Err(Misuse::Undefined));
        assert_eq!(Live.after(Role::Defines), Err(Misuse::Redefined));
        assert_eq!(Freed.after(Role::Frees), Err(Misuse::UsedAfterFree));
    }
}
