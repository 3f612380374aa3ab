//! Follows each tensor and buffer from where it is defined to where it is freed.

use std::fmt;

use ttflat_flat::read::Digests;
use ttflat_support::{Result, cancel};

use super::dataflow::{Dataflow, Tensor, Use};
use super::descriptor::TensorType;
use super::id_map::IdMap;
use super::operands::Role;

/// Where a tensor is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TensorState {
    /// It has an id, but no operation has defined it yet.
    #[default]
    Declared,
    /// It holds a value.
    Live,
    /// It was deallocated.
    Freed,
}

/// A use that the state of a tensor does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misuse {
    /// It is used before it is defined.
    Undefined,
    /// It is used after it was freed.
    UsedAfterFree,
    /// It is defined a second time. Files may do that, to write into a destination.
    Redefined,
}

impl TensorState {
    /// The state after a use in `role`.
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
    /// The operation at this position has freed it.
    FreedBy(usize),
    /// It was first described otherwise. The two types are equal if only details differ.
    Conflict {
        /// How it was first described.
        first: Box<TensorType>,
        /// How this use describes it.
        now: Box<TensorType>,
    },
}

/// A use of a tensor that its earlier uses rule out. It prints as a message.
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
    /// `tensor` or `buffer`.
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
            LifetimeFault::Conflict { first, now } if first == now => {
                write!(f, "{field} gives {noun} %{id} another descriptor than before")
            }
            LifetimeFault::Conflict { first, now } => {
                write!(f, "{field} gives {noun} %{id} the type {now}, but it was {first}")
            }
        }
    }
}

/// An operation's position and queue.
#[derive(Clone, Copy, Default)]
struct Place {
    operation: usize,
    queue: usize,
}

struct History<'f, 'a> {
    first: &'f Tensor<'a>,
    state: TensorState,
    /// Where it was freed, if that is its state.
    freed_at: Place,
}

struct Tracker<'f, 'a> {
    histories: IdMap<History<'f, 'a>>,
    problems: Vec<LifetimeProblem>,
    noun: &'static str,
    /// Whether every definition so far is known. A TTMetal buffer needs none, and an operation
    /// that could not be read may have defined anything.
    knows_definitions: bool,
}

/// The problems of a program's tensors, in the order of its inputs, operations and outputs.
pub fn lifetime_problems(flow: &Dataflow<'_>) -> Result<Vec<LifetimeProblem>> {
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
        let place = Some(Place { operation: index, queue: operation.step.queue });
        // Operands come first, because an operation cannot read its own result.
        for used in operation.operands().chain(operation.results()) {
            tracker.record(used, place)?;
        }
    }
    for output in &flow.outputs {
        tracker.record(output, None)?;
    }
    Ok(tracker.problems)
}

impl<'f, 'a> Tracker<'f, 'a> {
    fn record(&mut self, used: &'f Use<'a>, place: Option<Place>) -> Result<()> {
        let tensor = &*used.tensor;
        let history = self.histories.get_or_insert(
            tensor.id,
            History { first: tensor, state: TensorState::Declared, freed_at: Place::default() },
        );
        let mut report = |fault| {
            let operation = place.map(|place| place.operation);
            let (field, id) = (used.field, tensor.id);
            self.problems.push(LifetimeProblem { operation, field, id, fault, noun: self.noun });
        };
        match history.state.after(used.role) {
            Err(Misuse::UsedAfterFree) if used.role != Role::Unknown => {
                // Queues run side by side, so only the order within one is known.
                if place.is_none_or(|place| place.queue == history.freed_at.queue) {
                    report(LifetimeFault::FreedBy(history.freed_at.operation));
                }
            }
            outcome => {
                if outcome == Err(Misuse::Undefined) && self.knows_definitions {
                    report(LifetimeFault::Undefined);
                }
                // Going on as if the use had been allowed reports each mistake once.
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
