//! The one table of operations, with a row for each.
//!
//! What frees, shares or writes an operand was read in the source of tt-mlir's runtime and of ttnn.

use ttflat_tensor::model::DataType::{
    BFloat4B, BFloat8B, BFloat16, Float32, Int32, UInt8, UInt16, UInt32,
};

use super::spec::{
    Domain, Flag, OpSpec, OperandConstraints, OperandName, ResultMemory, ResultRule, Role, Roles,
    Types,
};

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

/// The specs of all known operations, one row each. An operation needs a row only if its spec
/// differs from [`OpSpec::UNKNOWN`]. The MLIR name is the schema name in snake case, unless the row
/// sets another with `named`.
#[rustfmt::skip]
pub(super) fn rows() -> Vec<OpSpec> {
    use Domain::{Floats, Integers, Numbers};
    use ResultMemory::*;
    use ResultRule::*;
    use Role::{Defines, Frees, Reads, Updates};

    let anything = constraints(Numbers, RUNTIME_TYPES);
    let floats = constraints(Floats, FLOATS);
    let wide_float_tiles = constraints(Floats, WIDE_FLOATS).tiled();
    let arithmetic = constraints(Numbers, ALL_BUT_UINT8).tiled();
    let bitwise = constraints(Integers, WIDE_INTEGERS).tiled();
    let shift = constraints(Integers, &[Int32, UInt32]).tiled();
    let summed = constraints(Numbers, WIDE_FLOATS_AND_INT32);
    // Earlier compilers padded the result of a reduction to whole tiles, or ignored `keep_dim`.
    let reduction = |name| op(name).rule(Reduction).since("2025-02-04");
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

        // Products, convolutions, norms and operations along an axis.
        op("MatmulOp").rule(Matmul).takes(floats.tiled().mixed()),
        op("LinearOp").rule(Matmul).takes(floats.tiled().mixed()),
        op("EmbeddingOp").rule(Embedding),
        op("EmbeddingBackwardOp").named("ttnn.embedding_bw"),
        op("SoftmaxOp").rule(AlongAxis("dimension")).takes(wide_float_tiles).like_input()
            .fills(&["numeric_stable"]),
        op("LayerNormOp").rule(Norm).takes(wide_float_tiles.mixed()).like_input().fills(&["epsilon"]),
        op("RMSNormOp").rule(Norm).takes(wide_float_tiles.mixed()).like_input().fills(&["epsilon"]),
        op("Conv1dOp").flag(Flag::DeallocateActivation),
        op("Conv2dOp").flag(Flag::DeallocateActivation),
        op("ConvTranspose2dOp").flag(Flag::DeallocateActivation),
        op("BatchNormInferenceOp").like_input(),
        op("GroupNormOp").like_input(),
        op("RotaryEmbeddingLlamaOp").like_input(),
        reduction("Sum").takes(summed),
        reduction("Max").takes(summed),
        reduction("Min").takes(summed),
        reduction("Mean").takes(constraints(Floats, WIDE_FLOATS)),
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
        op("ConcatOp").rule(Concat).takes(anything).memory(ViewIfSameDescriptor),
        op("PadOp").rule(Pad).memory(ViewIfSameTiles),
        op("PermuteOp").rule(Permute).takes(anything).memory(ViewIfSameOrder),
        op("RepeatOp").rule(Repeat).takes(anything).memory(ViewIfSameDescriptor),
        op("RepeatInterleaveOp").rule(RepeatInterleave).takes(anything).memory(ViewIfSameDescriptor),
        op("ReshapeOp").rule(Reshape).takes(constraints(Numbers, ALL_BUT_UINT8)).memory(ViewIfSameRows),
        op("SliceStaticOp").rule(Slice).takes(anything).memory(ViewIfSameDescriptor),
        op("TransposeOp").rule(Transpose).takes(anything).memory(ViewIfSameOrder),
        op("FromDeviceOp").rule(Move),
        op("ToDeviceOp").rule(Move).memory(ViewIfSameDescriptor),
        op("ToMemoryConfigOp").rule(Move).memory(ViewIfSameDescriptor),
        op("ToLayoutOp").rule(Move).memory(ViewIfSameLayout).fills(&["layout"]),
        op("TypecastOp").rule(Move).fills(&["dtype"]),
        op("MeshPartitionOp").memory(ViewIfSameDescriptor),
        op("MeshShardOp").memory(ShardIfIdentity),

        // Operations that make or free a tensor.
        op("ArangeOp").rule(Arange).host_by_default().fills(&["dtype", "layout"]),
        op("ConstantOp").rule(Creation).host_by_default(),
        op("EmptyOp").rule(Creation).host_by_default().destination().fills(&["dtype", "layout"]),
        op("FullOp").rule(Creation).host_by_default().destination(),
        op("NamedFullOp").fills(&["dtype", "layout"]),
        op("Ones").rule(Creation).host_by_default(),
        op("Zeros").rule(Creation).host_by_default(),
        op("RandOp").rule(Creation).fills(&["dtype", "layout"]),
        op("LoadTensorOp").rule(Creation).host_by_default(),
        op("DeallocateOp").all(Frees),
        op("DeallocOp").all(Frees),

        // Operations that write in place.
        op("AdamWOp").named("ttnn.adamw")
            .updates(&[("param", 0), ("exp_avg", 2), ("exp_avg_sq", 3), ("max_exp_avg_sq", 4)]),
        op("CopyOp").updates(&[("dst", 1)]),
        op("WriteTensorOp").updates(&[("device_tensor", 1)]),
        op("FillCacheOp").updates(&[("cache", 0)]),
        op("UpdateCacheOp").updates(&[("cache", 0)]),
        op("PagedFillCacheOp").updates(&[("cache", 0)]),
        op("PagedUpdateCacheOp").updates(&[("cache", 0)]),
        op("BatchNormTrainingOp").updates(&[("running_mean", 1), ("running_var", 2)]),
        op("DistributedRMSNormOp").updates(&[("residual", 2), ("stats", 3)]).flag(Flag::InPlace),
        op("LayerNormPostAllGatherOp").flag(Flag::InPlace),
        op("PointToPointOp").updates(&[("optional_output_tensor", 1)]).memory(InUpdatedOperands),
        op("GenericOp").updates_last_of(("io_tensors", 0)),

        // Attention and mixtures of experts.
        op("SDPAForwardOp").named("ttnn.sdpa_fw").results(&["intermediates"]),
        op("SDPABackwardOp").named("ttnn.sdpa_bw").results(&["grad_query", "grad_key", "grad_value"]),
        op("AllToAllDispatchOp").results(&["dispatched", "metadata"]),
        op("AllToAllDispatchMetadataOp").results(&["dispatched", "indices", "scores"])
            .updates(&[("dispatched_buffer", 4), ("indices_buffer", 5), ("scores_buffer", 6)])
            .memory(InUpdatedOperands),
        op("MoeComputeOp").results(&[
            "per_expert_total_tokens", "expert_activation", "expert_to_token", "tilize_output",
            "matmul_output", "combine_output",
        ]).updates(&[("optional_output_tensor", 6)]).memory(InUpdatedOperands),
        op("MoeExpertTokenRemapOp").results(&["mapping", "reduced"]),
        op("MoeGptOp").results(&["token_counts", "activation_records", "token_indices", "tilize_out_rm"])
            .memory(LastTwoShared),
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
        op("CaptureOrExecuteTraceOp").trace().memory(Cached),
        op("BeginTraceCaptureOp").results(&["trace_id"]),
        op("EndTraceCaptureOp").results(&[]),
        op("ExecuteTraceOp").results(&[]),

        // Debugging.
        op("AnnotateOp").named("debug.annotate").memory(View),
        op("BreakpointOp").named("debug.breakpoint").results(&[]),
        op("DumpTensorOp").results(&[]),
        op("MemorySnapshotOp").named("debug.memory_snapshot").results(&[]),
        op("PrintOp").named("debug.print").results(&[]),
        op("RegionStartOp").named("debug.region_start").memory(View),
        op("RegionEndOp").named("debug.region_end").memory(View),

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
        op("EnqueueReadBufferCommand").updates(&[("dst", 1)]),
        op("EnqueueWriteBufferCommand").updates(&[("dst", 1)]),
        op("MemrefCopyCommand").named("memref.copy").updates(&[("dst", 1)]),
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

    fn since(self, date: &'static str) -> Self {
        Self { rule_since: date, ..self }
    }

    fn flag(self, flag: Flag) -> Self {
        Self { flag: Some(flag), ..self }
    }

    /// An empty list says that the operation has no result, so that its tensors count as operands.
    fn results(self, results: &'static [&'static str]) -> Self {
        Self { roles: Roles::Listed { results, updated: &[] }, ..self }
    }

    fn updates(self, updated: &'static [OperandName]) -> Self {
        let results = if let Roles::Listed { results, .. } = self.roles { results } else { &[] };
        Self { roles: Roles::Listed { results, updated }, ..self }
    }

    fn updates_last_of(self, list: OperandName) -> Self {
        Self { roles: Roles::UpdatesLastOf(list), ..self }
    }

    fn trace(self) -> Self {
        Self { is_trace: true, ..self }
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
