//! The type of a row in the table of operations, and the roles that a row gives to tensors.

use smallvec::{SmallVec, smallvec};
use ttflat_flat::schema::TableDef;
use ttflat_tensor::model::DataType;

/// What an operation does with a tensor or buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The tensor is an input.
    Reads,
    /// The tensor exists already, and the operation may write it in place.
    Updates,
    /// The tensor is a result.
    Defines,
    /// The operation deallocates the tensor.
    Frees,
    /// The tensor may be an input or a result: nothing says which.
    Unknown,
}

/// Identifies an operand in two ways: by its field in the operation's table, and by its position in
/// the MLIR text. In text with `operandSegmentSizes`, the position is that of the operand's
/// segment.
pub(crate) type OperandName = (&'static str, usize);

/// How to decide the role of each tensor that an operation uses.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Roles {
    /// The names of the fields give the roles: `out` is a result, `dst` is updated, and so on.
    ByFieldName,
    /// Like `ByFieldName`, but no role is left unknown.
    Listed {
        /// The fields that hold results, beyond those that are named like one.
        results: &'static [&'static str],
        /// The operands that are written in place.
        updated: &'static [OperandName],
    },
    /// Every tensor has this role.
    All(Role),
    /// The last tensor of this list of operands is written in place, and all others are read.
    UpdatesLastOf(OperandName),
}

/// Whether the results of an operation take device memory of their own. A view shares the buffer of
/// the first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultMemory {
    /// Each result is a new allocation, which a deallocation frees.
    Allocated,
    /// The runtime keeps the results in a cache, so deallocating them frees nothing.
    Cached,
    /// The result is always a view.
    View,
    /// The result is a view if it has the operand's descriptor.
    ViewIfSameDescriptor,
    /// The result is a view if it has the operand's type and layout, whatever device memory it
    /// declares.
    ViewIfSameLayout,
    /// The result is a view if only axes of length 1 move, outside the rows or tiles.
    ViewIfSameOrder,
    /// The result is a view if each row, and each tile, keeps its elements.
    ViewIfSameRows,
    /// The result is a view if the new elements lie in the padding of the operand's tiles.
    ViewIfSameTiles,
    /// With the `shard_type` identity, the result is a view that has the shape of one chip's share
    /// where the operand has the shape of the whole, or the other way round.
    ShardIfIdentity,
    /// The last results are the operands that the operation updates, in order.
    InUpdatedOperands,
    /// The last result is a view of the result before it.
    LastTwoShared,
}

/// An option in an operation's config that changes what happens to the first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flag {
    /// An operand in L1 is freed once it has been read, even if the caller retains it.
    DeallocateActivation,
    /// A sharded operand is overwritten with the result.
    InPlace,
}

impl Flag {
    /// The names of the config and of the option in it. Tables and MLIR text use the same names.
    pub fn path(self) -> (&'static str, &'static str) {
        match self {
            Self::DeallocateActivation => ("conv2d_config", "deallocate_activation"),
            Self::InPlace => ("program_config", "inplace"),
        }
    }
}

/// How the result of an operation follows from its operands and attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultRule {
    /// One operand, and a result of the same shape.
    Unary,
    /// Two operands that broadcast.
    Binary,
    /// Three operands that broadcast.
    Ternary,
    /// Like `Unary`, but the named attribute must also be a valid axis of the operand.
    AlongAxis(&'static str),
    /// The result is not checked, but the attribute `dim` must be an axis of the first operand.
    HasAxis,
    /// There is no operand, and `start`, `end` and `step` give the length of the result.
    Arange,
    Concat,
    /// There is no operand, and the attributes describe the result.
    Creation,
    Embedding,
    Matmul,
    /// The result has the operand's values in another type, layout or memory.
    Move,
    Norm,
    Pad,
    Permute,
    Quantization,
    Reduction,
    Repeat,
    RepeatInterleave,
    Reshape,
    Slice,
    Transpose,
}

/// The kind of number for which an operation is mathematically defined. The device may support only
/// some data types of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Floats,
    Integers,
    Numbers,
}

/// The types and layouts that the device takes as the operands of an operation.
///
/// `check` reports an operand that breaks a constraint. Authoring instead converts the operand to
/// fit, if possible.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OperandConstraints {
    pub domain: Domain,
    /// The types in which the device computes the operation.
    pub types: Types,
    /// Whether the operands may be floats of different types. Integer types never mix.
    pub mixes_floats: bool,
    /// Whether the operands must have the tile layout.
    pub needs_tiles: bool,
}

pub(crate) type Types = &'static [DataType];

/// What ttflat knows about one kind of operation, beyond its fields in the schema.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OpSpec {
    /// The short name of the operation's table, such as `MatmulOp`, or a member of that table's
    /// `type` enum, such as `Relu`. Such an enum lets one table serve several operations. This is
    /// `None` for an operation that occurs only in MLIR text.
    pub schema_name: Option<&'static str>,
    /// The operation's name in MLIR, such as `ttnn.matmul`.
    pub mlir_name: &'static str,
    pub roles: Roles,
    pub memory: ResultMemory,
    /// An option with which the operation frees or overwrites its first operand.
    pub flag: Option<Flag>,
    /// How the result follows from the operands. `None` means that the result is not checked.
    pub result_rule: Option<ResultRule>,
    /// The date of the first revision whose compiler always followed `result_rule`.
    pub rule_since: &'static str,
    /// The constraints that apply to every operand. If this is `None`, only the operation's own
    /// checks in `rules/runtime.rs` apply.
    pub constraints: Option<OperandConstraints>,
    /// Whether this is a call whose operands and results match the called program's inputs and
    /// outputs one to one.
    pub is_plain_call: bool,
    /// Whether the runtime keeps whatever the called programs return, as the slots of a trace.
    pub is_trace: bool,
    /// Whether the operation makes its result on the host if its `device` field is absent.
    pub defaults_to_host: bool,
    /// Whether early compilers used this operation to allocate a destination: a tensor into which a
    /// later operation writes its result.
    pub makes_destination: bool,
    /// Whether the result has the same descriptor as the first operand. If so, a user of the
    /// authoring method `op()` can leave out the `out` field.
    pub result_is_like_input: bool,
    /// The scalar fields that the authoring method `op()` fills in if the user leaves them out,
    /// because the schema's defaults would be wrong.
    pub filled_fields: &'static [&'static str],
}

impl OpSpec {
    /// The spec of every operation that has no row.
    pub const UNKNOWN: Self = Self {
        schema_name: None,
        mlir_name: "",
        roles: Roles::ByFieldName,
        memory: ResultMemory::Allocated,
        flag: None,
        result_rule: None,
        rule_since: "",
        constraints: None,
        is_plain_call: false,
        is_trace: false,
        defaults_to_host: false,
        makes_destination: false,
        result_is_like_input: false,
        filled_fields: &[],
    };

    /// The role of the tensors in `field` of the table `def`. `self` must be the spec of `def`.
    pub fn role_of_field(&self, def: &TableDef, field: &str) -> Role {
        match self.roles {
            Roles::All(role) => role,
            Roles::Listed { results, .. } if results.contains(&field) => Role::Defines,
            Roles::Listed { updated, .. } if updated.iter().any(|name| name.0 == field) => {
                Role::Updates
            }
            _ if field == "params" => Role::Reads,
            _ if matches!(field, "dst" | "cache" | "device_tensor") => Role::Updates,
            _ if is_result_field(field) => Role::Defines,
            // If no field is named like a result, any of the tensors could be the result.
            Roles::ByFieldName
                if !def.name.ends_with("Command")
                    && !def.fields().iter().any(|other| is_result_field(other.name)) =>
            {
                Role::Unknown
            }
            _ => Role::Reads,
        }
    }

    /// The role of each of the `count` operands in the operation's MLIR text. `segments` gives the
    /// text's `operandSegmentSizes`, if it has them.
    pub fn roles_of_operands(
        &self,
        count: usize,
        segments: impl FnOnce() -> Option<Vec<i64>>,
    ) -> SmallVec<[Role; 4]> {
        let mut roles = smallvec![Role::Reads; count];
        let (updated, is_list) = match &self.roles {
            // MLIR text lists results apart from operands, so an operand never has the role
            // `Defines`.
            &Roles::All(role) if role != Role::Defines => return smallvec![role; count],
            Roles::Listed { updated, .. } if !updated.is_empty() => (*updated, false),
            Roles::UpdatesLastOf(list) => (std::slice::from_ref(list), true),
            _ => return roles,
        };
        let segments =
            segments().unwrap_or_else(|| if is_list { vec![count as i64] } else { vec![1; count] });
        let mut end = 0_usize;
        for (segment, size) in segments.into_iter().enumerate().filter(|(_, size)| *size > 0) {
            end = end.saturating_add(size as usize);
            if end <= count && updated.iter().any(|name| name.1 == segment) {
                roles[end - 1] = Role::Updates;
            }
        }
        roles
    }
}

/// Whether `field` is one of the names that the schema usually gives to a result.
fn is_result_field(field: &str) -> bool {
    matches!(field, "out" | "outputs" | "outs" | "output")
        || field.starts_with("result")
        || field.ends_with("_out")
}
