//! What ttflat knows about each operation beyond what the schema says, kept in one list with a row
//! for each operation.
//!
//! The schema gives only the fields of an operation. An [`OpSpec`] adds the operation's name in
//! MLIR, its effect on tensors and memory, the operand types and layouts that the device accepts,
//! and the rule that its result follows. To teach ttflat about an operation, add a row to [`rows`].
//! The fields that the runtime requires are listed in `rules/required_fields.txt`.

use foldhash::HashMap;
use once_cell::race::OnceBox;
use ttflat_flat::schema::TableDef;
use ttflat_tensor::model::DataType::{
    self, BFloat4B, BFloat8B, BFloat16, Float32, Int32, UInt8, UInt16, UInt32,
};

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
/// the MLIR text.
#[derive(Clone, Copy, Debug)]
struct OperandName {
    field: &'static str,
    position: usize,
}

/// How to decide the role of each tensor that an operation uses.
#[derive(Clone, Copy, Debug)]
enum Roles {
    /// The names of the fields give the roles: `out` is a result, `dst` is updated, and so on.
    ByFieldName,
    /// Like `ByFieldName`, but the listed fields also hold results, and no role is left unknown.
    /// Use an empty list for an operation with no result, so that its tensors count as operands.
    ExtraResults(&'static [&'static str]),
    /// Every tensor has this role.
    All(Role),
    /// This operand is written in place, and the others are read.
    UpdatesOnly(OperandName),
    /// This operand is read, and the others are written in place.
    ReadsOnly(OperandName),
}

/// Whether the result of an operation takes device memory of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultMemory {
    /// The result is a new allocation, which a deallocation frees.
    Allocated,
    /// The runtime keeps the result in a cache, so deallocating the result frees nothing.
    Cached,
    /// The result may be a view of the operand if the row length and the padded size are unchanged.
    ViewIfSameRows,
    /// The result may be a view of the operand if the two have the same descriptor.
    ViewIfSameDescriptor,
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

impl OperandConstraints {
    const fn tiled(self) -> Self {
        Self { needs_tiles: true, ..self }
    }

    const fn mixed(self) -> Self {
        Self { mixes_floats: true, ..self }
    }
}

const fn constraints(domain: Domain, types: Types) -> OperandConstraints {
    OperandConstraints { domain, types, mixes_floats: false, needs_tiles: false }
}

type Types = &'static [DataType];

/// The data types that the TTNN runtime supports.
pub(crate) const RUNTIME_TYPES: Types =
    &[BFloat16, Float32, BFloat8B, BFloat4B, Int32, UInt32, UInt16, UInt8];
const ALL_BUT_UINT8: Types = &[BFloat16, Float32, BFloat8B, BFloat4B, Int32, UInt32, UInt16];
const FLOATS: Types = &[BFloat16, Float32, BFloat8B, BFloat4B];
const FLOATS_AND_INT32: Types = &[BFloat16, Float32, BFloat8B, BFloat4B, Int32];
const FLOATS_AND_32_BITS: Types = &[BFloat16, Float32, BFloat8B, BFloat4B, Int32, UInt32];
const WIDE_FLOATS: Types = &[BFloat16, Float32, BFloat8B];
const WIDE_FLOATS_AND_INT32: Types = &[BFloat16, Float32, BFloat8B, Int32];
const WIDE_INTEGERS: Types = &[Int32, UInt32, UInt16];

/// What ttflat knows about one kind of operation, beyond its fields in the schema.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OpSpec {
    /// The short name of the operation's table, such as `MatmulOp`, or a member of that table's
    /// `type` enum, such as `Relu`. Such an enum lets one table serve several operations. This is
    /// `None` for an operation that occurs only in MLIR text.
    schema_name: Option<&'static str>,
    /// The operation's name in MLIR, such as `ttnn.matmul`.
    pub mlir_name: &'static str,
    roles: Roles,
    pub memory: ResultMemory,
    /// How the result follows from the operands. `None` means that the result is not checked.
    pub result_rule: Option<ResultRule>,
    /// The constraints that apply to every operand. If this is `None`, only the operation's own
    /// checks in `rules/runtime.rs` apply.
    pub constraints: Option<OperandConstraints>,
    /// Whether this is a call whose operands and results match the called program's inputs and
    /// outputs one to one.
    pub is_plain_call: bool,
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

/// The specs of all known operations, one row each. An operation needs a row only if its spec
/// differs from [`OpSpec::UNKNOWN`]. The MLIR name is the schema name in snake case, unless the row
/// sets another with `named`.
#[rustfmt::skip]
fn rows() -> Vec<OpSpec> {
    use Domain::{Floats, Integers, Numbers};
    use ResultMemory::{Cached, ViewIfSameDescriptor, ViewIfSameRows};
    use ResultRule::*;
    use Role::{Defines, Frees, Reads, Updates};

    let anything = constraints(Numbers, RUNTIME_TYPES);
    let floats = constraints(Floats, FLOATS);
    let wide_float_tiles = constraints(Floats, WIDE_FLOATS).tiled();
    let arithmetic = constraints(Numbers, ALL_BUT_UINT8).tiled();
    let bitwise = constraints(Integers, WIDE_INTEGERS).tiled();
    let shift = constraints(Integers, &[Int32, UInt32]).tiled();
    let reduction = constraints(Numbers, WIDE_FLOATS_AND_INT32);
    vec![
        // Elementwise operations of one tensor.
        op("EltwiseUnaryOp").like_input(),
        op("EltwiseUnaryCompositeOp").like_input(),
        op("EltwiseBinaryCompositeScalarOp").like_input(),
        op("Acos").rule(Unary).takes(floats),
        op("Asin").rule(Unary).takes(floats),
        op("Asinh").rule(Unary).takes(floats),
        op("Atan").rule(Unary).takes(floats),
        op("Cbrt").rule(Unary).takes(floats),
        op("Ceil").rule(Unary).takes(floats),
        op("Cos").rule(Unary).takes(floats),
        op("Erf").rule(Unary).takes(floats),
        op("Erfc").rule(Unary).takes(floats),
        op("Exp").rule(Unary).takes(floats),
        op("Expm1").rule(Unary).takes(floats),
        op("Floor").rule(Unary).takes(floats),
        op("Gelu").rule(Unary).takes(floats),
        op("Hardsigmoid").rule(Unary).takes(floats),
        op("LeakyRelu").rule(Unary).takes(floats),
        op("Log").rule(Unary).takes(floats),
        op("Log1p").rule(Unary).takes(floats),
        op("Mish").rule(Unary).takes(floats),
        op("Reciprocal").rule(Unary).takes(floats),
        op("Rsqrt").rule(Unary).takes(floats),
        op("Sigmoid").rule(Unary).takes(floats),
        op("Silu").rule(Unary).takes(floats),
        op("Sin").rule(Unary).takes(floats),
        op("Sqrt").rule(Unary).takes(floats),
        op("Tan").rule(Unary).takes(floats),
        op("Tanh").rule(Unary).takes(floats),
        op("IsFinite").named("ttnn.isfinite").rule(Unary).takes(floats),
        op("Abs").rule(Unary).takes(anything),
        op("Relu").rule(Unary).takes(anything),
        op("Relu6").rule(Unary).takes(anything),
        op("PowScalar").rule(Unary).takes(anything),
        op("DropoutOp").rule(Unary).takes(anything).like_input(),
        op("Neg").rule(Unary).takes(constraints(Numbers, FLOATS_AND_INT32)),
        op("Sign").rule(Unary).takes(constraints(Numbers, FLOATS)),
        op("LogicalNot").rule(Unary).takes(constraints(Numbers, ALL_BUT_UINT8)),
        op("BitwiseNot").rule(Unary).takes(bitwise),
        op("ClampScalar").rule(Unary).takes(constraints(Numbers, FLOATS_AND_32_BITS)),

        // Elementwise operations of two or three tensors.
        op("Add").rule(Binary).takes(arithmetic.mixed()),
        op("Subtract").rule(Binary).takes(arithmetic.mixed()),
        op("Multiply").rule(Binary).takes(arithmetic.mixed()),
        op("Equal").named("ttnn.eq").rule(Binary).takes(arithmetic.mixed()),
        op("NotEqual").named("ttnn.ne").rule(Binary).takes(arithmetic.mixed()),
        op("GreaterEqual").named("ttnn.ge").rule(Binary).takes(arithmetic.mixed()),
        op("GreaterThan").named("ttnn.gt").rule(Binary).takes(arithmetic.mixed()),
        op("LessEqual").named("ttnn.le").rule(Binary).takes(arithmetic.mixed()),
        op("LessThan").named("ttnn.lt").rule(Binary).takes(arithmetic.mixed()),
        op("LogicalAnd").rule(Binary).takes(arithmetic.mixed()),
        op("LogicalOr").rule(Binary).takes(arithmetic.mixed()),
        op("LogicalXor").rule(Binary).takes(arithmetic.mixed()),
        op("Maximum").rule(Binary).takes(arithmetic),
        op("Minimum").rule(Binary).takes(arithmetic),
        op("Remainder").rule(Binary).takes(arithmetic),
        op("Divide").rule(Binary).takes(constraints(Numbers, FLOATS).tiled().mixed()),
        op("Pow").named("ttnn.pow_tensor").rule(Binary).takes(constraints(Numbers, FLOATS).tiled()),
        op("Atan2").rule(Binary).takes(floats.tiled()),
        op("BitwiseAnd").rule(Binary).takes(bitwise),
        op("BitwiseOr").rule(Binary).takes(bitwise),
        op("BitwiseXor").rule(Binary).takes(bitwise),
        op("LogicalLeftShift").rule(Binary).takes(shift),
        op("LogicalRightShift").rule(Binary).takes(shift),
        op("EltwiseTernaryWhereOp").named("ttnn.where").rule(Ternary)
            .takes(constraints(Numbers, FLOATS_AND_32_BITS).tiled()),

        // Products, norms and operations along an axis.
        op("MatmulOp").rule(Matmul).takes(floats.tiled().mixed()),
        op("LinearOp").rule(Matmul).takes(floats.tiled().mixed()),
        op("EmbeddingOp").rule(Embedding),
        op("EmbeddingBackwardOp").named("ttnn.embedding_bw"),
        op("SoftmaxOp").rule(AlongAxis("dimension")).takes(wide_float_tiles).like_input()
            .fills(&["numeric_stable"]),
        op("LayerNormOp").rule(Norm).takes(wide_float_tiles.mixed()).like_input().fills(&["epsilon"]),
        op("RMSNormOp").rule(Norm).takes(wide_float_tiles.mixed()).like_input().fills(&["epsilon"]),
        op("BatchNormInferenceOp").like_input(),
        op("GroupNormOp").like_input(),
        op("RotaryEmbeddingLlamaOp").like_input(),
        op("Sum").rule(Reduction).takes(reduction),
        op("Max").rule(Reduction).takes(reduction),
        op("Min").rule(Reduction).takes(reduction),
        op("Mean").rule(Reduction).takes(constraints(Floats, WIDE_FLOATS)),
        op("ReductionProdOp").named("ttnn.prod"),
        op("CumSumOp").named("ttnn.cumsum").rule(AlongAxis("dim")).takes(anything.tiled()).like_input(),
        op("CumProdOp").named("ttnn.cumprod").rule(AlongAxis("dim")).takes(anything.tiled()).like_input(),
        op("ReductionArgMaxOp").named("ttnn.argmax").rule(HasAxis),
        op("GatherOp").rule(HasAxis),
        op("ScatterOp").rule(HasAxis).like_input(),
        op("SortOp").rule(HasAxis),
        op("TopKOp").named("ttnn.topk").rule(HasAxis),
        op("Quantize").rule(Quantization),
        op("Dequantize").rule(Quantization),
        op("Requantize").rule(Quantization),

        // Operations that rearrange, convert or move a tensor.
        op("ConcatOp").rule(Concat).takes(anything),
        op("PadOp").rule(Pad),
        op("PermuteOp").rule(Permute).takes(anything),
        op("RepeatOp").rule(Repeat).takes(anything),
        op("RepeatInterleaveOp").rule(RepeatInterleave).takes(anything),
        op("ReshapeOp").rule(Reshape).takes(constraints(Numbers, ALL_BUT_UINT8)).memory(ViewIfSameRows),
        op("SliceStaticOp").rule(Slice).takes(anything),
        op("TransposeOp").rule(Transpose).takes(anything),
        op("FromDeviceOp").rule(Move),
        op("ToDeviceOp").rule(Move).memory(ViewIfSameDescriptor),
        op("ToMemoryConfigOp").rule(Move).memory(ViewIfSameDescriptor),
        op("ToLayoutOp").rule(Move).memory(ViewIfSameDescriptor).fills(&["layout"]),
        op("TypecastOp").rule(Move).memory(ViewIfSameDescriptor).fills(&["dtype"]),

        // Operations that make or free a tensor.
        op("ArangeOp").rule(Creation).host_by_default().fills(&["dtype", "layout"]),
        op("ConstantOp").rule(Creation).host_by_default(),
        op("EmptyOp").rule(Creation).host_by_default().destination().fills(&["dtype", "layout"]),
        op("FullOp").rule(Creation).host_by_default().destination(),
        op("NamedFullOp").fills(&["dtype", "layout"]),
        op("Ones").rule(Creation).host_by_default(),
        op("Zeros").rule(Creation).host_by_default(),
        op("RandOp").rule(Creation).fills(&["dtype", "layout"]),
        op("LoadTensorOp").host_by_default(),
        op("DeallocateOp").all(Frees),
        op("DeallocOp").all(Frees),

        // Operations that write in place.
        op("AdamWOp").named("ttnn.adamw").updates_all_but("grad", 1),
        op("CopyOp").updates("dst", 1),
        op("WriteTensorOp").updates("device_tensor", 1),
        op("FillCacheOp").updates("cache", 0),
        op("UpdateCacheOp").updates("cache", 0),
        op("PagedFillCacheOp").updates("cache", 0),
        op("PagedUpdateCacheOp").updates("cache", 0),

        // Attention and mixtures of experts.
        op("SDPAForwardOp").named("ttnn.sdpa_fw").results(&["intermediates"]),
        op("SDPABackwardOp").named("ttnn.sdpa_bw").results(&["grad_query", "grad_key", "grad_value"]),
        op("AllToAllDispatchOp").results(&["dispatched", "metadata"]),
        op("AllToAllDispatchMetadataOp").results(&["dispatched", "indices", "scores"]),
        op("MoeComputeOp").results(&[
            "per_expert_total_tokens", "expert_activation", "expert_to_token", "tilize_output",
            "matmul_output", "combine_output",
        ]),
        op("MoeExpertTokenRemapOp").results(&["mapping", "reduced"]),
        op("MoeGptOp").results(&["token_counts", "activation_records", "token_indices", "tilize_out_rm"]),
        op("PrepareMoEComputeW0W1WeightsOp").named("ttnn.prepare_moe_compute_w0_w1_weights"),
        op("PrepareMoEComputeW2WeightsOp").named("ttnn.prepare_moe_compute_w2_weights"),
        op("TopKRouterGptOp").named("ttnn.topk_router_gpt").results(&["expert_indices", "expert_weights"]),

        // Calls and traces. Three rows have the MLIR name `func.call`. A lookup by that name finds
        // the first.
        op("FuncCallOp").named("func.call").plain_call(),
        op("CpuOp").named("func.call"),
        op("CpuCommand").named("func.call"),
        op("LoadCachedOp").named("ttcore.load_cached").plain_call().memory(Cached),
        text_only("tt.load_cached").memory(Cached),
        op("BeginTraceCaptureOp").results(&["trace_id"]),
        op("EndTraceCaptureOp").results(&[]),
        op("ExecuteTraceOp").results(&[]),

        // Debugging.
        op("AnnotateOp").named("debug.annotate"),
        op("BreakpointOp").named("debug.breakpoint").results(&[]),
        op("DumpTensorOp").results(&[]),
        op("MemorySnapshotOp").named("debug.memory_snapshot").results(&[]),
        op("PrintOp").named("debug.print").results(&[]),
        op("RegionStartOp").named("debug.region_start"),
        op("RegionEndOp").named("debug.region_end"),

        // TTMetal commands.
        op("CreateBufferCommand").all(Defines),
        op("HostAllocCommand").named("memref.alloc").all(Defines),
        text_only("ttmetal.alloc").destination(),
        op("DeallocateBufferCommand").all(Frees),
        op("HostDeallocCommand").all(Frees),
        text_only("ttmetal.dealloc").all(Frees),
        text_only("memref.dealloc").all(Frees),
        op("DispatchCommand").all(Updates),
        op("EnqueueProgramCommand").all(Updates),
        op("EnqueueReadBufferCommand").updates("dst", 1),
        op("EnqueueWriteBufferCommand").updates("dst", 1),
        op("MemrefCopyCommand").named("memref.copy").updates("dst", 1),
        op("ReturnCommand").named("func.return").all(Reads),
    ]
}

/// Starts the row of the table or enum member `schema_name`.
fn op(schema_name: &'static str) -> OpSpec {
    OpSpec { schema_name: Some(schema_name), ..OpSpec::UNKNOWN }
}

/// Starts the row of an operation that occurs only in MLIR text, and has no table.
fn text_only(mlir_name: &'static str) -> OpSpec {
    OpSpec::UNKNOWN.named(mlir_name)
}

/// Builder methods for the specs in [`rows`]. Each sets one field.
impl OpSpec {
    fn named(self, mlir_name: &'static str) -> Self {
        Self { mlir_name, ..self }
    }

    fn rule(self, rule: ResultRule) -> Self {
        Self { result_rule: Some(rule), ..self }
    }

    fn takes(self, constraints: OperandConstraints) -> Self {
        Self { constraints: Some(constraints), ..self }
    }

    fn memory(self, memory: ResultMemory) -> Self {
        Self { memory, ..self }
    }

    fn all(self, role: Role) -> Self {
        Self { roles: Roles::All(role), ..self }
    }

    fn results(self, fields: &'static [&'static str]) -> Self {
        Self { roles: Roles::ExtraResults(fields), ..self }
    }

    fn updates(self, field: &'static str, position: usize) -> Self {
        Self { roles: Roles::UpdatesOnly(OperandName { field, position }), ..self }
    }

    fn updates_all_but(self, field: &'static str, position: usize) -> Self {
        Self { roles: Roles::ReadsOnly(OperandName { field, position }), ..self }
    }

    fn plain_call(self) -> Self {
        Self { is_plain_call: true, ..self }
    }

    fn host_by_default(self) -> Self {
        Self { defaults_to_host: true, ..self }
    }

    fn destination(self) -> Self {
        Self { makes_destination: true, ..self }
    }

    fn like_input(self) -> Self {
        Self { result_is_like_input: true, ..self }
    }

    fn fills(self, filled_fields: &'static [&'static str]) -> Self {
        Self { filled_fields, ..self }
    }
}

/// The specs from `rows`, indexed by schema name and by MLIR name.
#[derive(Default)]
struct Index {
    by_schema_name: HashMap<&'static str, OpSpec>,
    by_mlir_name: HashMap<&'static str, OpSpec>,
}

fn index() -> &'static Index {
    static INDEX: OnceBox<Index> = OnceBox::new();
    INDEX.get_or_init(|| {
        let mut index = Index::default();
        for mut spec in rows() {
            if let Some(schema_name) = spec.schema_name {
                if spec.mlir_name.is_empty() {
                    spec.mlir_name = regular_mlir_name(schema_name).leak();
                }
                index.by_schema_name.insert(schema_name, spec);
            }
            index.by_mlir_name.entry(spec.mlir_name).or_insert(spec);
        }
        Box::new(index)
    })
}

impl OpSpec {
    /// The spec of every operation that has no row.
    pub const UNKNOWN: Self = Self {
        schema_name: None,
        mlir_name: "",
        roles: Roles::ByFieldName,
        memory: ResultMemory::Allocated,
        result_rule: None,
        constraints: None,
        is_plain_call: false,
        defaults_to_host: false,
        makes_destination: false,
        result_is_like_input: false,
        filled_fields: &[],
    };

    /// The spec of the operation with this name in MLIR, such as `ttnn.add`.
    pub fn of_mlir_name(name: &str) -> &'static Self {
        index().by_mlir_name.get(name).unwrap_or(&Self::UNKNOWN)
    }

    /// The spec of the table type `def`, rather than of a member of its `type` enum. Use this spec
    /// for facts about fields, such as their roles.
    pub fn of_table(def: &TableDef) -> &'static Self {
        index().by_schema_name.get(def.short_name()).unwrap_or(&Self::UNKNOWN)
    }

    /// Looks up a spec by the short name of a table, or by the name of a member of a `type` enum.
    ///
    /// If no row has that schema name, the lookup tries the corresponding MLIR name. This finds
    /// operations that earlier revisions stored differently. For example, the table `ZerosOp`
    /// became the enum member `Zeros`, and both are `ttnn.zeros`.
    pub fn of_schema_name(name: &str) -> &'static Self {
        let row = index().by_schema_name.get(name);
        row.unwrap_or_else(|| Self::of_mlir_name(&regular_mlir_name(name)))
    }

    /// The role of the tensors in `field` of the table `def`. `self` must be the spec of `def`.
    pub(super) fn role_of_field(&self, def: &TableDef, field: &str) -> Role {
        match self.roles {
            Roles::All(role) => role,
            Roles::UpdatesOnly(operand) if operand.field == field => Role::Updates,
            Roles::ReadsOnly(operand) if operand.field != field => Role::Updates,
            Roles::UpdatesOnly(_) | Roles::ReadsOnly(_) => Role::Reads,
            Roles::ExtraResults(results) if results.contains(&field) => Role::Defines,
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

    /// The role of the operand at `position` in the operation's MLIR text.
    pub(super) fn role_of_operand(&self, position: usize) -> Role {
        match self.roles {
            // MLIR text lists results apart from operands, so an operand never has the role
            // `Defines`.
            Roles::All(role) if role != Role::Defines => role,
            Roles::UpdatesOnly(operand) if operand.position == position => Role::Updates,
            Roles::ReadsOnly(operand) if operand.position != position => Role::Updates,
            _ => Role::Reads,
        }
    }
}

/// Whether `field` is one of the names that the schema usually gives to a result.
fn is_result_field(field: &str) -> bool {
    matches!(field, "out" | "outputs" | "outs" | "output")
        || field.starts_with("result")
        || field.ends_with("_out")
}

/// The MLIR name of an operation. `schema_name` is the short name of a table, or a member of a
/// table's `type` enum.
pub(crate) fn mlir_name_of(schema_name: &str) -> String {
    match index().by_schema_name.get(schema_name) {
        Some(spec) => spec.mlir_name.to_owned(),
        None => regular_mlir_name(schema_name),
    }
}

/// Derives an MLIR name by the convention that most operations follow: `RMSNormOp` becomes
/// `ttnn.rms_norm`, and `EnqueueProgramCommand` becomes `ttmetal.enqueue_program`.
fn regular_mlir_name(schema_name: &str) -> String {
    let (dialect, stem) = match schema_name.strip_suffix("Command") {
        Some(stem) => ("ttmetal.", stem),
        None => ("ttnn.", schema_name.strip_suffix("Op").unwrap_or(schema_name)),
    };
    let mut name = dialect.to_owned();
    let letters = stem.as_bytes();
    for (index, letter) in stem.char_indices() {
        if index > 0 && letter.is_ascii_uppercase() {
            let ends_acronym = letters.get(index + 1).is_some_and(u8::is_ascii_lowercase);
            if !letters[index - 1].is_ascii_uppercase() || ends_acronym {
                name.push('_');
            }
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

#[cfg(test)]
mod tests {
    use ttflat_catalog::Revision;
    use ttflat_flat::schema::Type;

    use super::*;

    /// The schema name and table type of every operation in `revision`.
    fn operations_of(revision: Revision) -> Vec<(&'static str, &'static TableDef)> {
        let mut operations = Vec::new();
        for holder in ["tt.target.ttnn.Operation", "tt.target.metal.Command"] {
            let Ok(holder) = revision.table(holder) else { continue };
            let Type::Union(bodies) = holder.field("type").unwrap().ty else { panic!() };
            for (_, body) in bodies.tables() {
                operations.push((body.short_name(), body));
                if let Some(Type::Enum(def)) = body.field("type").map(|field| field.ty) {
                    operations.extend(def.members.iter().map(|member| (member.0, body)));
                }
            }
        }
        operations
    }

    /// The names of all table fields that `spec` refers to.
    fn named_fields(spec: &OpSpec) -> Vec<&'static str> {
        let mut fields = spec.filled_fields.to_vec();
        match spec.roles {
            Roles::ExtraResults(results) => fields.extend(results),
            Roles::UpdatesOnly(operand) | Roles::ReadsOnly(operand) => fields.push(operand.field),
            Roles::ByFieldName | Roles::All(_) => {}
        }
        if let Some(ResultRule::AlongAxis(field)) = spec.result_rule {
            fields.push(field);
        }
        fields.extend(spec.defaults_to_host.then_some("device"));
        fields.extend(spec.result_is_like_input.then_some("out"));
        fields
    }

    #[test]
    fn every_row_is_for_an_operation_of_the_newest_revision_or_a_retired_one() {
        let newest = operations_of(Revision::newest());
        let mut absent: Vec<_> = rows().iter().filter_map(|spec| spec.schema_name).collect();
        assert_eq!(absent.len(), index().by_schema_name.len(), "an operation has two rows");
        absent.retain(|name| !newest.iter().any(|operation| operation.0 == *name));
        assert_eq!(absent, ["DeallocOp", "HostDeallocCommand", "DispatchCommand"]);
    }

    #[test]
    fn every_field_that_a_row_names_is_in_the_table_of_its_operation() {
        let operations: Vec<_> = Revision::all().flat_map(operations_of).collect();
        for (name, spec) in &index().by_schema_name {
            let tables: Vec<_> = operations.iter().filter(|found| found.0 == *name).collect();
            assert!(!tables.is_empty(), "no revision has {name}");
            for field in named_fields(spec) {
                assert!(
                    tables.iter().any(|found| found.1.field(field).is_some()),
                    "{name}.{field}"
                );
            }
        }
    }

    #[test]
    fn an_operation_of_an_earlier_revision_finds_its_row_by_its_mlir_name() {
        assert_eq!(OpSpec::of_schema_name("ZerosOp").result_rule, Some(ResultRule::Creation));
        assert_eq!(OpSpec::of_schema_name("Conv2dOp").result_rule, None);
    }

    #[test]
    fn mlir_names_are_in_snake_case_unless_a_row_says_otherwise() {
        for (name, expected) in [
            ("RMSNormOp", "ttnn.rms_norm"),
            ("NLPCreateQKVHeadsDecodeOp", "ttnn.nlp_create_qkv_heads_decode"),
            ("MaxPool2dWithIndicesOp", "ttnn.max_pool2d_with_indices"),
            ("SliceStaticOp", "ttnn.slice_static"),
            ("GeluBW", "ttnn.gelu_bw"),
            ("Log1p", "ttnn.log1p"),
            ("EnqueueProgramCommand", "ttmetal.enqueue_program"),
            ("NotEqual", "ttnn.ne"),
        ] {
            assert_eq!(mlir_name_of(name), expected);
        }
    }
}
