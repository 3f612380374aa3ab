//! The rules that a program can break, and `Violation`, which reports a broken rule.

use std::fmt::Display;

use ttflat_support::{Error, Finding, Severity, error};

/// A rule that a program can break. Users see it by its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    /// A TTMetal buffer has an address that the runtime refuses.
    Address,
    /// An attribute has a value that the operation cannot take.
    Attribute,
    /// An axis is out of range for the tensor's rank, or is listed twice.
    Axis,
    /// Two references describe one tensor differently.
    ConflictingDescriptor,
    /// An operation's `type` union is empty.
    EmptyOperation,
    /// A table cannot be read.
    Format,
    /// An argument of a TTMetal kernel refers to an operand that the command lacks, or is in the
    /// wrong argument list.
    KernelArgument,
    /// A tensor has a layout that the runtime or the operation does not take.
    Layout,
    /// The live tensors do not fit in DRAM or L1.
    Memory,
    /// The runtime or the operation refuses a memory config.
    MemoryConfig,
    /// A field that the runtime requires is absent.
    MissingField,
    /// An operation calls a library that the file lacks.
    MissingLibrary,
    /// A tensor on the device has no memory config.
    MissingMemoryConfig,
    /// An operation calls a program that the file lacks.
    MissingProgram,
    /// The file's revision is unknown, so its operations' tables were not checked.
    Outline,
    /// The length of a constant or golden disagrees with its shape and type.
    PayloadLength,
    /// A tensor is on the host but must be on the device, or the other way round.
    Placement,
    /// A scale, zero point or axis does not fit its quantization operation.
    Quantization,
    /// A TTMetal program does not have exactly one command queue.
    Queue,
    /// The result of a repeat does not follow from its operand and attributes.
    Repeat,
    /// The shapes of operands or results do not fit together.
    Shape,
    /// A shard is on a core or DRAM bank that the chip lacks.
    ShardGrid,
    /// The shards do not fit their tensor.
    ShardSpec,
    /// A call has the wrong number of inputs or outputs, or an input is listed twice.
    Signature,
    /// A tensor has a type that the runtime or the operation does not take.
    Type,
    /// A tensor is used before anything defines it.
    UndefinedTensor,
    /// A tensor is used after its deallocation.
    UseAfterFree,
}

impl Rule {
    /// The rule's name in a `Finding` and in the documentation.
    pub fn name(self) -> &'static str {
        match self {
            Self::Address => "address",
            Self::Attribute => "attribute",
            Self::Axis => "axis",
            Self::ConflictingDescriptor => "conflicting-descriptor",
            Self::EmptyOperation => "empty-operation",
            Self::Format => "format",
            Self::KernelArgument => "kernel-argument",
            Self::Layout => "layout",
            Self::Memory => "memory",
            Self::MemoryConfig => "memory-config",
            Self::MissingField => "missing-field",
            Self::MissingLibrary => "missing-library",
            Self::MissingMemoryConfig => "missing-memory-config",
            Self::MissingProgram => "missing-program",
            Self::Outline => "outline",
            Self::PayloadLength => "payload-length",
            Self::Placement => "placement",
            Self::Quantization => "quantization",
            Self::Queue => "queue",
            Self::Repeat => "repeat",
            Self::Shape => "shape",
            Self::ShardGrid => "shard-grid",
            Self::ShardSpec => "shard-spec",
            Self::Signature => "signature",
            Self::Type => "type",
            Self::UndefinedTensor => "undefined-tensor",
            Self::UseAfterFree => "use-after-free",
        }
    }
}

/// A broken rule, with a message that says how it is broken.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Violation {
    pub rule: Rule,
    pub message: String,
}

/// The outcome of a check: a value, or the violation that prevented it.
pub(crate) type Checked<T = ()> = Result<T, Violation>;

impl Violation {
    #[cold]
    pub fn new(rule: Rule, message: impl Display) -> Self {
        Self { rule, message: message.to_string() }
    }

    /// Returns this violation with its rule replaced by the more specific `rule`.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }
}

/// Makes a [`Violation`] from a variant of [`Rule`] and a format string.
macro_rules! violation {
    ($rule:ident, $($format:tt)*) => {
        $crate::rules::violation::Violation::new($crate::rules::Rule::$rule, format_args!($($format)*))
    };
}
pub(crate) use violation;

impl From<Violation> for Error {
    fn from(violation: Violation) -> Self {
        error!(Value, "{}", violation.message)
    }
}

impl From<Violation> for Finding {
    fn from(violation: Violation) -> Self {
        Self::new(Severity::Error, violation.rule.name(), violation.message)
    }
}
