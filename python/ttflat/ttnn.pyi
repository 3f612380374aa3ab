# Written by `cargo xtask generate` from rust/flat/catalog. Do not edit.
# mypy: disable-error-code="override"
# `| Any` marks what may be None, without forcing a test at each step of `op.type.out.desc`.
from typing import Any, ClassVar, Final, NamedTuple

from ttflat import _core, _types
from ttflat._tables import classes as _classes
from ttflat import common as _common

__all__ = [
    "AdamWOp",
    "AdamWOpBuilder",
    "AggregateTensorOp",
    "AggregateTensorOpBuilder",
    "AllGatherOp",
    "AllGatherOpBuilder",
    "AllGatherTensor",
    "AllGatherTensorBuilder",
    "AllReduceAsyncOp",
    "AllReduceAsyncOpBuilder",
    "AllReduceOp",
    "AllReduceOpBuilder",
    "AllToAllCombineOp",
    "AllToAllCombineOpBuilder",
    "AllToAllDispatchMetadataOp",
    "AllToAllDispatchMetadataOpBuilder",
    "AllToAllDispatchOp",
    "AllToAllDispatchOpBuilder",
    "AllocateMoeComputeSemaphoreOp",
    "AllocateMoeComputeSemaphoreOpBuilder",
    "AnnotateOp",
    "AnnotateOpBuilder",
    "ArangeOp",
    "ArangeOpBuilder",
    "ArgRef",
    "AssignOp",
    "AssignOpBuilder",
    "AvgPool2dExtraParams",
    "AvgPool2dExtraParamsBuilder",
    "BatchNormInferenceOp",
    "BatchNormInferenceOpBuilder",
    "BatchNormOp",
    "BatchNormOpBuilder",
    "BatchNormTrainingOp",
    "BatchNormTrainingOpBuilder",
    "BeginTraceCaptureOp",
    "BeginTraceCaptureOpBuilder",
    "BitcastConvertOp",
    "BitcastConvertOpBuilder",
    "BreakpointOp",
    "BreakpointOpBuilder",
    "CaptureOrExecuteTraceOp",
    "CaptureOrExecuteTraceOpBuilder",
    "ChunkedScaledDotProductAttentionOp",
    "ChunkedScaledDotProductAttentionOpBuilder",
    "ClampOpParams",
    "ClampOpParamsBuilder",
    "ClampScalarOpParams",
    "ClampScalarOpParamsBuilder",
    "ClampTensorOpParams",
    "ClampTensorOpParamsBuilder",
    "CloseDeviceOp",
    "CloseDeviceOpBuilder",
    "CollectivePermuteOp",
    "CollectivePermuteOpBuilder",
    "ComputeKernelConfig",
    "ComputeKernelConfigBuilder",
    "ConcatOp",
    "ConcatOpBuilder",
    "ConcatenateHeadsOp",
    "ConcatenateHeadsOpBuilder",
    "ConstantOp",
    "ConstantOpBuilder",
    "ConstructTensorOp",
    "ConstructTensorOpBuilder",
    "Conv1dOp",
    "Conv1dOpBuilder",
    "Conv2dConfig",
    "Conv2dConfigBuilder",
    "Conv2dOp",
    "Conv2dOpBuilder",
    "Conv2dSliceConfig",
    "Conv2dSliceConfigBuilder",
    "Conv2dSliceType",
    "Conv3dConfig",
    "Conv3dConfigBuilder",
    "Conv3dOp",
    "Conv3dOpBuilder",
    "ConvTranspose2dOp",
    "ConvTranspose2dOpBuilder",
    "CopyOp",
    "CopyOpBuilder",
    "CoreCoord",
    "CoreRange",
    "CoreRangeSet",
    "CoreRangeSetBuilder",
    "CoreRuntimeArgs",
    "CoreRuntimeArgsBuilder",
    "CoreType",
    "CpuOp",
    "CpuOpBuilder",
    "CreateGlobalSemaphoreOp",
    "CreateGlobalSemaphoreOpBuilder",
    "CumProdOp",
    "CumProdOpBuilder",
    "CumSumOp",
    "CumSumOpBuilder",
    "DataMovementKernelConfig",
    "DataMovementKernelConfigBuilder",
    "DataMovementType",
    "DeallocOp",
    "DeallocOpBuilder",
    "DeallocateOp",
    "DeallocateOpBuilder",
    "DeviceComputeKernelConfig",
    "DeviceComputeKernelConfigBuilder",
    "DistributeTensorOp",
    "DistributeTensorOpBuilder",
    "DistributedRMSNormOp",
    "DistributedRMSNormOpBuilder",
    "DistributedTensorConfig",
    "DistributionStrategy",
    "DistributionStrategyBuilder",
    "DitRMSNormUnaryFusedOp",
    "DitRMSNormUnaryFusedOpBuilder",
    "DropoutOp",
    "DropoutOpBuilder",
    "DumpTensorOp",
    "DumpTensorOpBuilder",
    "EltwiseBinaryCompositeOp",
    "EltwiseBinaryCompositeOpBuilder",
    "EltwiseBinaryCompositeOpType",
    "EltwiseBinaryCompositeScalarOp",
    "EltwiseBinaryCompositeScalarOpBuilder",
    "EltwiseBinaryCompositeScalarOpType",
    "EltwiseBinaryOp",
    "EltwiseBinaryOpBuilder",
    "EltwiseBinaryOpType",
    "EltwiseOp",
    "EltwiseOpBuilder",
    "EltwiseOpParams",
    "EltwiseOpType",
    "EltwiseOpWithFloatParams",
    "EltwiseOpWithFloatParamsBuilder",
    "EltwiseQuantizationOp",
    "EltwiseQuantizationOpBuilder",
    "EltwiseQuantizationOpParams",
    "EltwiseQuantizationOpType",
    "EltwiseTernaryWhereOp",
    "EltwiseTernaryWhereOpBuilder",
    "EltwiseUnaryCompositeOp",
    "EltwiseUnaryCompositeOpBuilder",
    "EltwiseUnaryCompositeOpParams",
    "EltwiseUnaryCompositeOpType",
    "EltwiseUnaryOp",
    "EltwiseUnaryOpBuilder",
    "EltwiseUnaryOpParams",
    "EltwiseUnaryOpType",
    "EmbeddingBackwardOp",
    "EmbeddingBackwardOpBuilder",
    "EmbeddingOp",
    "EmbeddingOpBuilder",
    "EmptyOp",
    "EmptyOpBuilder",
    "EndTraceCaptureOp",
    "EndTraceCaptureOpBuilder",
    "ExecuteTraceOp",
    "ExecuteTraceOpBuilder",
    "ExperimentalEltwiseBinaryBackwardOp",
    "ExperimentalEltwiseBinaryBackwardOpBuilder",
    "ExperimentalEltwiseBinaryBackwardOpType",
    "FillCacheOp",
    "FillCacheOpBuilder",
    "FillValueType",
    "FlashMlaPrefillOp",
    "FlashMlaPrefillOpBuilder",
    "FloatingPointType",
    "FloatingPointTypeBuilder",
    "FromDeviceOp",
    "FromDeviceOpBuilder",
    "FullOp",
    "FullOpBuilder",
    "FuncCallOp",
    "FuncCallOpBuilder",
    "GatherOp",
    "GatherOpBuilder",
    "GenericOp",
    "GenericOpBuilder",
    "GetDeviceOp",
    "GetDeviceOpBuilder",
    "GlobalAvgPool2dOp",
    "GlobalAvgPool2dOpBuilder",
    "GlobalSemaphoreRef",
    "GlobalSemaphoreRefBuilder",
    "GroupNormOp",
    "GroupNormOpBuilder",
    "IndexerScoreDsaOp",
    "IndexerScoreDsaOpBuilder",
    "IntegralType",
    "IntegralTypeBuilder",
    "KernelArg",
    "KernelArgBuilder",
    "KernelArgBufferAddress",
    "KernelArgBufferAddressBuilder",
    "KernelArgBufferAddressOfTensor",
    "KernelArgBufferAddressOfTensorBuilder",
    "KernelArgCBBufferIndex",
    "KernelArgCBBufferIndexBuilder",
    "KernelArgGlobalSemaphore",
    "KernelArgGlobalSemaphoreBuilder",
    "KernelArgNamedArgument",
    "KernelArgNamedArgumentBuilder",
    "KernelArgScalar",
    "KernelArgScalarBuilder",
    "KernelArgSemaphoreAt",
    "KernelArgSemaphoreAtBuilder",
    "KernelArgTensorAccessorArgs",
    "KernelArgTensorAccessorArgsBuilder",
    "KernelArgType",
    "KernelCBDescriptor",
    "KernelCBDescriptorBuilder",
    "KernelCBFormat",
    "KernelCBFormatBuilder",
    "KernelConfig",
    "KernelCoreArgs",
    "KernelCoreArgsBuilder",
    "KernelCoreRTArgs",
    "KernelCoreRTArgsBuilder",
    "KernelDescriptor",
    "KernelDescriptorBuilder",
    "KernelGlobalCBIndexOfTensor",
    "KernelGlobalCBIndexOfTensorBuilder",
    "LayerNormOp",
    "LayerNormOpBuilder",
    "LayerNormPostAllGatherOp",
    "LayerNormPostAllGatherOpBuilder",
    "LayerNormPreAllGatherOp",
    "LayerNormPreAllGatherOpBuilder",
    "LayerNormShardedMultiCoreProgramConfig",
    "LayerNormShardedMultiCoreProgramConfigBuilder",
    "LayoutDesc",
    "LayoutDescBuilder",
    "LinearOp",
    "LinearOpBuilder",
    "LoadCachedOp",
    "LoadCachedOpBuilder",
    "LoadTensorOp",
    "LoadTensorOpBuilder",
    "MatmulMultiCoreReuseMultiCast1DProgramConfig",
    "MatmulMultiCoreReuseMultiCast1DProgramConfigBuilder",
    "MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig",
    "MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigBuilder",
    "MatmulMultiCoreReuseMultiCastProgramConfig",
    "MatmulMultiCoreReuseMultiCastProgramConfigBuilder",
    "MatmulMultiCoreReuseProgramConfig",
    "MatmulMultiCoreReuseProgramConfigBuilder",
    "MatmulOp",
    "MatmulOpBuilder",
    "MatmulProgramConfig",
    "MaxPool2dExtraParams",
    "MaxPool2dExtraParamsBuilder",
    "MaxPool2dOp",
    "MaxPool2dOpBuilder",
    "MaxPool2dWithIndicesOp",
    "MaxPool2dWithIndicesOpBuilder",
    "MemoryConfig",
    "MemoryConfigBuilder",
    "MemoryDesc",
    "MemoryDescBuilder",
    "MemorySnapshotOp",
    "MemorySnapshotOpBuilder",
    "MeshComposerConfig",
    "MeshComposerConfigBuilder",
    "MeshCoord",
    "MeshCoordBuilder",
    "MeshCoordRange",
    "MeshCoordRangeBuilder",
    "MeshMapperConfig",
    "MeshMapperConfigBuilder",
    "MeshPartitionOp",
    "MeshPartitionOpBuilder",
    "MeshProgram",
    "MeshProgramBuilder",
    "MeshProgramDescriptor",
    "MeshProgramDescriptorBuilder",
    "MeshShardDirection",
    "MeshShardOp",
    "MeshShardOpBuilder",
    "MeshShardType",
    "MoeComputeOp",
    "MoeComputeOpBuilder",
    "MoeExpertTokenRemapOp",
    "MoeExpertTokenRemapOpBuilder",
    "MoeGptOp",
    "MoeGptOpBuilder",
    "MorehCumSumOp",
    "MorehCumSumOpBuilder",
    "NDShardSpec",
    "NDShardSpecBuilder",
    "NLPConcatHeadsDecodeOp",
    "NLPConcatHeadsDecodeOpBuilder",
    "NLPConcatHeadsOp",
    "NLPConcatHeadsOpBuilder",
    "NLPCreateQKVHeadsDecodeOp",
    "NLPCreateQKVHeadsDecodeOpBuilder",
    "NamedFullOp",
    "NamedFullOpBuilder",
    "NamedFullOpType",
    "Noc",
    "NocMode",
    "NonUniformScale2D",
    "NonUniformScale2DBuilder",
    "NumberType",
    "OnesOp",
    "OnesOpBuilder",
    "OpType",
    "OpenDeviceOp",
    "OpenDeviceOpBuilder",
    "Operation",
    "OperationBuilder",
    "PadOp",
    "PadOpBuilder",
    "PagedFillCacheOp",
    "PagedFillCacheOpBuilder",
    "PagedFlashMultiLatentAttentionDecodeOp",
    "PagedFlashMultiLatentAttentionDecodeOpBuilder",
    "PagedScaledDotProductAttentionDecodeOp",
    "PagedScaledDotProductAttentionDecodeOpBuilder",
    "PagedUpdateCacheOp",
    "PagedUpdateCacheOpBuilder",
    "PerAxisScale",
    "PerAxisScaleBuilder",
    "PerAxisZeroPoint",
    "PerAxisZeroPointBuilder",
    "PerTensorScale",
    "PerTensorScaleBuilder",
    "PerTensorZeroPoint",
    "PerTensorZeroPointBuilder",
    "PermuteOp",
    "PermuteOpBuilder",
    "Placement",
    "PlacementType",
    "PointToPointOp",
    "PointToPointOpBuilder",
    "Pool2dExtraParams",
    "Pool2dOp",
    "Pool2dOpBuilder",
    "Pool2dOpType",
    "PrepareConv2dBiasOp",
    "PrepareConv2dBiasOpBuilder",
    "PrepareConv2dWeightsOp",
    "PrepareConv2dWeightsOpBuilder",
    "PrepareConv3dWeightsOp",
    "PrepareConv3dWeightsOpBuilder",
    "PrepareConvTranspose2dBiasOp",
    "PrepareConvTranspose2dBiasOpBuilder",
    "PrepareConvTranspose2dWeightsOp",
    "PrepareConvTranspose2dWeightsOpBuilder",
    "PrepareMoEComputeW0W1WeightsOp",
    "PrepareMoEComputeW0W1WeightsOpBuilder",
    "PrepareMoEComputeW2WeightsOp",
    "PrepareMoEComputeW2WeightsOpBuilder",
    "PrintOp",
    "PrintOpBuilder",
    "Program",
    "ProgramBuilder",
    "ProgramDescriptor",
    "ProgramDescriptorBuilder",
    "ProgramType",
    "QuantizationOpParams",
    "QuantizationOpParamsBuilder",
    "QuantizationScale",
    "QuantizationZeroPoint",
    "QuantizeDequantizeOpParams",
    "QuantizeDequantizeOpParamsBuilder",
    "RMSNormOp",
    "RMSNormOpBuilder",
    "RMSNormPreAllGatherOp",
    "RMSNormPreAllGatherOpBuilder",
    "RandOp",
    "RandOpBuilder",
    "ReaderKernelConfig",
    "ReaderKernelConfigBuilder",
    "ReduceScatterOp",
    "ReduceScatterOpBuilder",
    "ReductionArgMaxOp",
    "ReductionArgMaxOpBuilder",
    "ReductionOp",
    "ReductionOpBuilder",
    "ReductionOpType",
    "ReductionProdOp",
    "ReductionProdOpBuilder",
    "RegionEndOp",
    "RegionEndOpBuilder",
    "RegionStartOp",
    "RegionStartOpBuilder",
    "RepeatInterleaveOp",
    "RepeatInterleaveOpBuilder",
    "RepeatOp",
    "RepeatOpBuilder",
    "ReplicateTensor",
    "ReplicateTensorBuilder",
    "RequantizeOpParams",
    "RequantizeOpParamsBuilder",
    "ResetGlobalSemaphoreOp",
    "ResetGlobalSemaphoreOpBuilder",
    "ReshapeOp",
    "ReshapeOpBuilder",
    "RhsParams",
    "RotaryEmbeddingLlamaOp",
    "RotaryEmbeddingLlamaOpBuilder",
    "RotaryEmbeddingOp",
    "RotaryEmbeddingOpBuilder",
    "RuntimeTensorShardingDesc",
    "RuntimeTensorShardingDescBuilder",
    "SDPABackwardOp",
    "SDPABackwardOpBuilder",
    "SDPAConfig",
    "SDPAConfigBuilder",
    "SDPAForwardOp",
    "SDPAForwardOpBuilder",
    "SamplingOp",
    "SamplingOpBuilder",
    "Scale2D",
    "ScaledDotProductAttentionDecodeOp",
    "ScaledDotProductAttentionDecodeOpBuilder",
    "ScaledDotProductAttentionOp",
    "ScaledDotProductAttentionOpBuilder",
    "ScatterOp",
    "ScatterOpBuilder",
    "ScatterReduceType",
    "SelectiveReduceCombineOp",
    "SelectiveReduceCombineOpBuilder",
    "SemaphoreDescriptor",
    "SemaphoreDescriptorBuilder",
    "ShardDistributionStrategy",
    "ShardMode",
    "ShardOrientation",
    "ShardSpec",
    "ShardSpecBuilder",
    "ShardStatus",
    "ShardTensor",
    "ShardTensorBuilder",
    "ShardTensor2D",
    "ShardTensor2DBuilder",
    "SliceDynamicOpParams",
    "SliceDynamicOpParamsBuilder",
    "SliceOp",
    "SliceOpBuilder",
    "SliceOpParams",
    "SliceOpType",
    "SliceStaticOpParams",
    "SliceStaticOpParamsBuilder",
    "SoftmaxOp",
    "SoftmaxOpBuilder",
    "SortOp",
    "SortOpBuilder",
    "SourceType",
    "SparseMatmulOp",
    "SparseMatmulOpBuilder",
    "SplitQueryKeyValueAndSplitHeadsOp",
    "SplitQueryKeyValueAndSplitHeadsOpBuilder",
    "StorageType",
    "TTNNBinary",
    "TTNNBinaryBuilder",
    "TensorDesc",
    "TensorDescBuilder",
    "TensorMemoryLayout",
    "TensorRef",
    "TensorRefBuilder",
    "ToDTypeOp",
    "ToDTypeOpBuilder",
    "ToDeviceOp",
    "ToDeviceOpBuilder",
    "ToLayoutOp",
    "ToLayoutOpBuilder",
    "ToMemoryConfigOp",
    "ToMemoryConfigOpBuilder",
    "TopKOp",
    "TopKOpBuilder",
    "TopKRouterGptOp",
    "TopKRouterGptOpBuilder",
    "TraceOp",
    "TraceOpBuilder",
    "TransposeOp",
    "TransposeOpBuilder",
    "TypecastOp",
    "TypecastOpBuilder",
    "UIntegralType",
    "UIntegralTypeBuilder",
    "UnaryOpType",
    "UnaryWithParam",
    "UnaryWithParamBuilder",
    "UniformScale2D",
    "UniformScale2DBuilder",
    "UpdateCacheOp",
    "UpdateCacheOpBuilder",
    "UpsampleOp",
    "UpsampleOpBuilder",
    "WriteTensorOp",
    "WriteTensorOpBuilder",
    "WriterKernelConfig",
    "WriterKernelConfigBuilder",
    "ZerosOp",
    "ZerosOpBuilder",
]

class AdamWOp(_core.Table):
    __slots__ = ()
    param: Final[TensorRef | Any]
    grad: Final[TensorRef | Any]
    exp_avg: Final[TensorRef | Any]
    exp_avg_sq: Final[TensorRef | Any]
    max_exp_avg_sq: Final[TensorRef | Any]
    lr: Final[float]
    beta1: Final[float]
    beta2: Final[float]
    beta1_pow: Final[float]
    beta2_pow: Final[float]
    epsilon: Final[float]
    weight_decay: Final[float]
    stochastic_rounding: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, param: Any = ..., grad: Any = ..., exp_avg: Any = ..., exp_avg_sq: Any = ..., max_exp_avg_sq: Any = ..., lr: Any = ..., beta1: Any = ..., beta2: Any = ..., beta1_pow: Any = ..., beta2_pow: Any = ..., epsilon: Any = ..., weight_decay: Any = ..., stochastic_rounding: Any = ..., **others: Any) -> _core.Offset: ...

class AdamWOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AdamWOp]]
    def add_param(self, value: Any) -> None: ...
    def add_grad(self, value: Any) -> None: ...
    def add_exp_avg(self, value: Any) -> None: ...
    def add_exp_avg_sq(self, value: Any) -> None: ...
    def add_max_exp_avg_sq(self, value: Any) -> None: ...
    def add_lr(self, value: Any) -> None: ...
    def add_beta1(self, value: Any) -> None: ...
    def add_beta2(self, value: Any) -> None: ...
    def add_beta1_pow(self, value: Any) -> None: ...
    def add_beta2_pow(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_weight_decay(self, value: Any) -> None: ...
    def add_stochastic_rounding(self, value: Any) -> None: ...

class AggregateTensorOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    composer_config: Final[MeshComposerConfig | Any]
    device: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., composer_config: Any = ..., device: Any = ..., **others: Any) -> _core.Offset: ...

class AggregateTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AggregateTensorOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_composer_config(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...

class AllGatherOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    all_gather_dim: Final[int]
    cluster_axis: Final[int]
    sub_device_id: Final[int]
    memory_config: Final[MemoryConfig | Any]
    num_links: Final[int]
    topology: Final[_common.Topology]
    device: Final[_common.DeviceRef | Any]
    dim: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., all_gather_dim: Any = ..., cluster_axis: Any = ..., sub_device_id: Any = ..., memory_config: Any = ..., num_links: Any = ..., topology: Any = ..., device: Any = ..., dim: Any = ..., **others: Any) -> _core.Offset: ...

class AllGatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllGatherOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_all_gather_dim(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_sub_device_id(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_num_links(self, value: Any) -> None: ...
    def add_topology(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...

class AllGatherTensor(_core.Table):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /, **others: Any) -> _core.Offset: ...

class AllGatherTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllGatherTensor]]

class AllReduceAsyncOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    reduce_type: Final[int]
    cluster_axis: Final[int]
    sub_device_id: Final[int]
    memory_config: Final[MemoryConfig | Any]
    num_links: Final[int]
    topology: Final[_common.Topology]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., reduce_type: Any = ..., cluster_axis: Any = ..., sub_device_id: Any = ..., memory_config: Any = ..., num_links: Any = ..., topology: Any = ..., **others: Any) -> _core.Offset: ...

class AllReduceAsyncOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllReduceAsyncOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_reduce_type(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_sub_device_id(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_num_links(self, value: Any) -> None: ...
    def add_topology(self, value: Any) -> None: ...

class AllReduceOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    reduce_type: Final[int]
    cluster_axis: Final[int]
    sub_device_id: Final[int]
    memory_config: Final[MemoryConfig | Any]
    num_links: Final[int]
    topology: Final[_common.Topology]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., reduce_type: Any = ..., cluster_axis: Any = ..., sub_device_id: Any = ..., memory_config: Any = ..., num_links: Any = ..., topology: Any = ..., **others: Any) -> _core.Offset: ...

class AllReduceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllReduceOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_reduce_type(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_sub_device_id(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_num_links(self, value: Any) -> None: ...
    def add_topology(self, value: Any) -> None: ...

class AllToAllCombineOp(_core.Table):
    __slots__ = ()
    input_tensor: Final[TensorRef | Any]
    expert_metadata: Final[TensorRef | Any]
    expert_mapping: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    num_devices: Final[int]
    cluster_axis: Final[int]
    num_experts_per_tok: Final[int]
    output_shard_dim: Final[int]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input_tensor: Any = ..., expert_metadata: Any = ..., expert_mapping: Any = ..., out: Any = ..., num_devices: Any = ..., cluster_axis: Any = ..., num_experts_per_tok: Any = ..., output_shard_dim: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class AllToAllCombineOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllToAllCombineOp]]
    def add_input_tensor(self, value: Any) -> None: ...
    def add_expert_metadata(self, value: Any) -> None: ...
    def add_expert_mapping(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_num_devices(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_num_experts_per_tok(self, value: Any) -> None: ...
    def add_output_shard_dim(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class AllToAllDispatchMetadataOp(_core.Table):
    __slots__ = ()
    input_tensor: Final[TensorRef | Any]
    expert_indices: Final[TensorRef | Any]
    expert_scores: Final[TensorRef | Any]
    expert_mapping: Final[TensorRef | Any]
    dispatched: Final[TensorRef | Any]
    indices: Final[TensorRef | Any]
    scores: Final[TensorRef | Any]
    num_devices: Final[int]
    cluster_axis: Final[int]
    memory_config: Final[MemoryConfig | Any]
    dispatched_buffer: Final[TensorRef | Any]
    indices_buffer: Final[TensorRef | Any]
    scores_buffer: Final[TensorRef | Any]
    cross_device_semaphore: Final[GlobalSemaphoreRef | Any]
    drain_core: Final[CoreCoord | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input_tensor: Any = ..., expert_indices: Any = ..., expert_scores: Any = ..., expert_mapping: Any = ..., dispatched: Any = ..., indices: Any = ..., scores: Any = ..., num_devices: Any = ..., cluster_axis: Any = ..., memory_config: Any = ..., dispatched_buffer: Any = ..., indices_buffer: Any = ..., scores_buffer: Any = ..., cross_device_semaphore: Any = ..., drain_core: Any = ..., **others: Any) -> _core.Offset: ...

class AllToAllDispatchMetadataOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllToAllDispatchMetadataOp]]
    def add_input_tensor(self, value: Any) -> None: ...
    def add_expert_indices(self, value: Any) -> None: ...
    def add_expert_scores(self, value: Any) -> None: ...
    def add_expert_mapping(self, value: Any) -> None: ...
    def add_dispatched(self, value: Any) -> None: ...
    def add_indices(self, value: Any) -> None: ...
    def add_scores(self, value: Any) -> None: ...
    def add_num_devices(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_dispatched_buffer(self, value: Any) -> None: ...
    def add_indices_buffer(self, value: Any) -> None: ...
    def add_scores_buffer(self, value: Any) -> None: ...
    def add_cross_device_semaphore(self, value: Any) -> None: ...
    def add_drain_core(self, value: Any) -> None: ...

class AllToAllDispatchOp(_core.Table):
    __slots__ = ()
    input_tensor: Final[TensorRef | Any]
    expert_indices: Final[TensorRef | Any]
    expert_mapping: Final[TensorRef | Any]
    dispatched: Final[TensorRef | Any]
    metadata: Final[TensorRef | Any]
    num_devices: Final[int]
    cluster_axis: Final[int]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input_tensor: Any = ..., expert_indices: Any = ..., expert_mapping: Any = ..., dispatched: Any = ..., metadata: Any = ..., num_devices: Any = ..., cluster_axis: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class AllToAllDispatchOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllToAllDispatchOp]]
    def add_input_tensor(self, value: Any) -> None: ...
    def add_expert_indices(self, value: Any) -> None: ...
    def add_expert_mapping(self, value: Any) -> None: ...
    def add_dispatched(self, value: Any) -> None: ...
    def add_metadata(self, value: Any) -> None: ...
    def add_num_devices(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class AllocateMoeComputeSemaphoreOp(_core.Table):
    __slots__ = ()
    core_range_set: Final[CoreRangeSet | Any]
    output_height_shard_dim: Final[int]
    hidden_size: Final[int]
    initial_value: Final[int]
    out: Final[GlobalSemaphoreRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: Any = ..., output_height_shard_dim: Any = ..., hidden_size: Any = ..., initial_value: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class AllocateMoeComputeSemaphoreOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllocateMoeComputeSemaphoreOp]]
    def add_core_range_set(self, value: Any) -> None: ...
    def add_output_height_shard_dim(self, value: Any) -> None: ...
    def add_hidden_size(self, value: Any) -> None: ...
    def add_initial_value(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class AnnotateOp(_core.Table):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    annotation: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: Any = ..., result: Any = ..., annotation: Any = ..., **others: Any) -> _core.Offset: ...

class AnnotateOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AnnotateOp]]
    def add_operand(self, value: Any) -> None: ...
    def add_result(self, value: Any) -> None: ...
    def add_annotation(self, value: Any) -> None: ...

class ArangeOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    start: Final[float]
    end: Final[float]
    step: Final[float]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., start: Any = ..., end: Any = ..., step: Any = ..., dtype: Any = ..., layout: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class ArangeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ArangeOp]]
    def add_device(self, value: Any) -> None: ...
    def add_start(self, value: Any) -> None: ...
    def add_end(self, value: Any) -> None: ...
    def add_step(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class ArgRef(_classes.Member):
    GlobalSemaphoreRef = "GlobalSemaphoreRef"
    TensorRef = "TensorRef"

class AssignOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    output: Final[TensorRef | Any]
    output_memory_config: Final[MemoryConfig | Any]
    output_dtype: Final[_common.DataType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., output: Any = ..., output_memory_config: Any = ..., output_dtype: Any = ..., **others: Any) -> _core.Offset: ...

class AssignOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AssignOp]]
    def add_input(self, value: Any) -> None: ...
    def add_output(self, value: Any) -> None: ...
    def add_output_memory_config(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...

class AvgPool2dExtraParams(_core.Table):
    __slots__ = ()
    count_include_pad: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, count_include_pad: Any = ..., **others: Any) -> _core.Offset: ...

class AvgPool2dExtraParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AvgPool2dExtraParams]]
    def add_count_include_pad(self, value: Any) -> None: ...

class BatchNormInferenceOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    running_mean: Final[TensorRef | Any]
    running_var: Final[TensorRef | Any]
    epsilon: Final[float]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., running_mean: Any = ..., running_var: Any = ..., epsilon: Any = ..., weight: Any = ..., bias: Any = ..., memory_config: Any = ..., out: Any = ..., compute_config: Any = ..., **others: Any) -> _core.Offset: ...

class BatchNormInferenceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BatchNormInferenceOp]]
    def add_input(self, value: Any) -> None: ...
    def add_running_mean(self, value: Any) -> None: ...
    def add_running_var(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...

class BatchNormOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    running_mean: Final[TensorRef | Any]
    running_var: Final[TensorRef | Any]
    training: Final[bool]
    epsilon: Final[float]
    momentum: Final[float]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., running_mean: Any = ..., running_var: Any = ..., training: Any = ..., epsilon: Any = ..., momentum: Any = ..., weight: Any = ..., bias: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class BatchNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BatchNormOp]]
    def add_input(self, value: Any) -> None: ...
    def add_running_mean(self, value: Any) -> None: ...
    def add_running_var(self, value: Any) -> None: ...
    def add_training(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_momentum(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class BatchNormTrainingOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    running_mean: Final[TensorRef | Any]
    running_var: Final[TensorRef | Any]
    epsilon: Final[float]
    momentum: Final[float]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., running_mean: Any = ..., running_var: Any = ..., epsilon: Any = ..., momentum: Any = ..., weight: Any = ..., bias: Any = ..., memory_config: Any = ..., out: Any = ..., compute_config: Any = ..., **others: Any) -> _core.Offset: ...

class BatchNormTrainingOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BatchNormTrainingOp]]
    def add_input(self, value: Any) -> None: ...
    def add_running_mean(self, value: Any) -> None: ...
    def add_running_var(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_momentum(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...

class BeginTraceCaptureOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    trace_id: Final[TensorRef | Any]
    cq_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., trace_id: Any = ..., cq_id: Any = ..., **others: Any) -> _core.Offset: ...

class BeginTraceCaptureOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BeginTraceCaptureOp]]
    def add_device(self, value: Any) -> None: ...
    def add_trace_id(self, value: Any) -> None: ...
    def add_cq_id(self, value: Any) -> None: ...

class BitcastConvertOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., dtype: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class BitcastConvertOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BitcastConvertOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class BreakpointOp(_core.Table):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: Any = ..., result: Any = ..., **others: Any) -> _core.Offset: ...

class BreakpointOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BreakpointOp]]
    def add_operand(self, value: Any) -> None: ...
    def add_result(self, value: Any) -> None: ...

class CaptureOrExecuteTraceOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    capture_program_id: Final[int]
    execute_program_id: Final[int]
    allocate_slots_program_id: Final[int]
    inputs: Final[_core.Vector[TensorRef] | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    semaphore_inputs: Final[_core.Vector[GlobalSemaphoreRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., capture_program_id: Any = ..., execute_program_id: Any = ..., allocate_slots_program_id: Any = ..., inputs: Any = ..., outputs: Any = ..., semaphore_inputs: Any = ..., **others: Any) -> _core.Offset: ...

class CaptureOrExecuteTraceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CaptureOrExecuteTraceOp]]
    def add_device(self, value: Any) -> None: ...
    def add_capture_program_id(self, value: Any) -> None: ...
    def add_execute_program_id(self, value: Any) -> None: ...
    def add_allocate_slots_program_id(self, value: Any) -> None: ...
    def add_inputs(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...
    def add_semaphore_inputs(self, value: Any) -> None: ...

class ChunkedScaledDotProductAttentionOp(_core.Table):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    value: Final[TensorRef | Any]
    page_table: Final[TensorRef | Any]
    chunk_start_idx: Final[TensorRef | Any]
    scale: Final[float]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    program_config: Final[SDPAConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: Any = ..., key: Any = ..., value: Any = ..., page_table: Any = ..., chunk_start_idx: Any = ..., scale: Any = ..., out: Any = ..., memcfg: Any = ..., program_config: Any = ..., **others: Any) -> _core.Offset: ...

class ChunkedScaledDotProductAttentionOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ChunkedScaledDotProductAttentionOp]]
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_page_table(self, value: Any) -> None: ...
    def add_chunk_start_idx(self, value: Any) -> None: ...
    def add_scale(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_program_config(self, value: Any) -> None: ...

class ClampOpParams(_core.Table):
    __slots__ = ()
    min: Final[float]
    max: Final[float]
    @staticmethod
    def create(fbb: _core.Builder, /, *, min: Any = ..., max: Any = ..., **others: Any) -> _core.Offset: ...

class ClampOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ClampOpParams]]
    def add_min(self, value: Any) -> None: ...
    def add_max(self, value: Any) -> None: ...

class ClampScalarOpParams(_core.Table):
    __slots__ = ()
    min_type: Final[NumberType | Any]
    min: Final[FloatingPointType | IntegralType | float | Any]
    max_type: Final[NumberType | Any]
    max: Final[FloatingPointType | IntegralType | float | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, min_type: Any = ..., min: Any = ..., max_type: Any = ..., max: Any = ..., **others: Any) -> _core.Offset: ...

class ClampScalarOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ClampScalarOpParams]]
    def add_min_type(self, value: Any) -> None: ...
    def add_min(self, value: Any) -> None: ...
    def add_max_type(self, value: Any) -> None: ...
    def add_max(self, value: Any) -> None: ...

class ClampTensorOpParams(_core.Table):
    __slots__ = ()
    min: Final[TensorRef | Any]
    max: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, min: Any = ..., max: Any = ..., **others: Any) -> _core.Offset: ...

class ClampTensorOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ClampTensorOpParams]]
    def add_min(self, value: Any) -> None: ...
    def add_max(self, value: Any) -> None: ...

class CloseDeviceOp(_core.Table):
    __slots__ = ()
    in0: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in0: Any = ..., **others: Any) -> _core.Offset: ...

class CloseDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CloseDeviceOp]]
    def add_in0(self, value: Any) -> None: ...

class CollectivePermuteOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    source_target_pairs: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., device: Any = ..., source_target_pairs: Any = ..., **others: Any) -> _core.Offset: ...

class CollectivePermuteOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CollectivePermuteOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_source_target_pairs(self, value: Any) -> None: ...

class ComputeKernelConfig(_core.Table):
    __slots__ = ()
    math_fidelity: Final[_common.MathFidelity]
    fp32_dest_acc_en: Final[bool]
    dst_full_sync_en: Final[bool]
    unpack_to_dest_modes: Final[_core.Vector[_common.UnpackToDestMode] | Any]
    bfp8_pack_precise: Final[bool]
    math_approx_mode: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, math_fidelity: Any = ..., fp32_dest_acc_en: Any = ..., dst_full_sync_en: Any = ..., unpack_to_dest_modes: Any = ..., bfp8_pack_precise: Any = ..., math_approx_mode: Any = ..., **others: Any) -> _core.Offset: ...

class ComputeKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ComputeKernelConfig]]
    def add_math_fidelity(self, value: Any) -> None: ...
    def add_fp32_dest_acc_en(self, value: Any) -> None: ...
    def add_dst_full_sync_en(self, value: Any) -> None: ...
    def add_unpack_to_dest_modes(self, value: Any) -> None: ...
    def add_bfp8_pack_precise(self, value: Any) -> None: ...
    def add_math_approx_mode(self, value: Any) -> None: ...

class ConcatOp(_core.Table):
    __slots__ = ()
    inputs: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim: Final[int]
    memory_config: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, inputs: Any = ..., out: Any = ..., dim: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class ConcatOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConcatOp]]
    def add_inputs(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class ConcatenateHeadsOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class ConcatenateHeadsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConcatenateHeadsOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class ConstantOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    input: Final[_types.Array | Any]
    input_dtype: Final[_common.DataType]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    data: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., input: Any = ..., input_dtype: Any = ..., dtype: Any = ..., layout: Any = ..., memcfg: Any = ..., out: Any = ..., data: Any = ..., **others: Any) -> _core.Offset: ...

class ConstantOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstantOp]]
    def add_device(self, value: Any) -> None: ...
    def add_input(self, value: Any) -> None: ...
    def add_input_dtype(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_data(self, value: Any) -> None: ...

class ConstructTensorOp(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: Any = ..., dtype: Any = ..., layout: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class ConstructTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstructTensorOp]]
    def add_shape(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class Conv1dOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    in_channels: Final[int]
    out_channels: Final[int]
    batch_size: Final[int]
    input_length: Final[int]
    kernel_size: Final[int]
    stride: Final[int]
    padding: Final[_core.Vector[int] | Any]
    dilation: Final[int]
    groups: Final[int]
    output_dtype: Final[_common.DataType]
    conv2d_config: Final[Conv2dConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    conv2d_slice_config: Final[Conv2dSliceConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., bias: Any = ..., out: Any = ..., device: Any = ..., in_channels: Any = ..., out_channels: Any = ..., batch_size: Any = ..., input_length: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., dilation: Any = ..., groups: Any = ..., output_dtype: Any = ..., conv2d_config: Any = ..., compute_config: Any = ..., conv2d_slice_config: Any = ..., **others: Any) -> _core.Offset: ...

class Conv1dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv1dOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_in_channels(self, value: Any) -> None: ...
    def add_out_channels(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_length(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_conv2d_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_conv2d_slice_config(self, value: Any) -> None: ...

class Conv2dConfig(_core.Table):
    __slots__ = ()
    weights_dtype: Final[_common.DataType]
    activation: Final[UnaryWithParam | str | Any]
    deallocate_activation: Final[bool]
    reallocate_halo_output: Final[bool]
    act_block_h_override: Final[int]
    act_block_w_div: Final[int]
    reshard_if_not_optimal: Final[bool]
    override_sharding_config: Final[bool]
    shard_layout: Final[TensorMemoryLayout]
    core_grid: Final[CoreRangeSet | bool | Any]
    transpose_shards: Final[bool]
    output_layout: Final[_common.TensorLayout]
    enable_act_double_buffer: Final[bool]
    enable_weights_double_buffer: Final[bool]
    enable_kernel_stride_folding: Final[bool]
    config_tensors_in_dram: Final[bool]
    in_place: Final[bool]
    enable_split_reader: Final[bool]
    enable_subblock_padding: Final[bool]
    dtype: Final[_common.DataType]
    preprocess_weights_on_device: Final[bool]
    always_preprocess_weights: Final[bool]
    input_channels_alignment: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, weights_dtype: Any = ..., activation: Any = ..., deallocate_activation: Any = ..., reallocate_halo_output: Any = ..., act_block_h_override: Any = ..., act_block_w_div: Any = ..., reshard_if_not_optimal: Any = ..., override_sharding_config: Any = ..., shard_layout: Any = ..., core_grid: Any = ..., transpose_shards: Any = ..., output_layout: Any = ..., enable_act_double_buffer: Any = ..., enable_weights_double_buffer: Any = ..., enable_kernel_stride_folding: Any = ..., config_tensors_in_dram: Any = ..., in_place: Any = ..., enable_split_reader: Any = ..., enable_subblock_padding: Any = ..., dtype: Any = ..., preprocess_weights_on_device: Any = ..., always_preprocess_weights: Any = ..., input_channels_alignment: Any = ..., **others: Any) -> _core.Offset: ...

class Conv2dConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv2dConfig]]
    def add_weights_dtype(self, value: Any) -> None: ...
    def add_activation(self, value: Any) -> None: ...
    def add_deallocate_activation(self, value: Any) -> None: ...
    def add_reallocate_halo_output(self, value: Any) -> None: ...
    def add_act_block_h_override(self, value: Any) -> None: ...
    def add_act_block_w_div(self, value: Any) -> None: ...
    def add_reshard_if_not_optimal(self, value: Any) -> None: ...
    def add_override_sharding_config(self, value: Any) -> None: ...
    def add_shard_layout(self, value: Any) -> None: ...
    def add_core_grid(self, value: Any) -> None: ...
    def add_transpose_shards(self, value: Any) -> None: ...
    def add_output_layout(self, value: Any) -> None: ...
    def add_enable_act_double_buffer(self, value: Any) -> None: ...
    def add_enable_weights_double_buffer(self, value: Any) -> None: ...
    def add_enable_kernel_stride_folding(self, value: Any) -> None: ...
    def add_config_tensors_in_dram(self, value: Any) -> None: ...
    def add_in_place(self, value: Any) -> None: ...
    def add_enable_split_reader(self, value: Any) -> None: ...
    def add_enable_subblock_padding(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_preprocess_weights_on_device(self, value: Any) -> None: ...
    def add_always_preprocess_weights(self, value: Any) -> None: ...
    def add_input_channels_alignment(self, value: Any) -> None: ...

class Conv2dOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | _common.TensorRef | Any]
    weight: Final[TensorRef | _common.TensorRef | Any]
    bias: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    in_channels: Final[int]
    out_channels: Final[int]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    groups: Final[int]
    output_dtype: Final[_common.DataType]
    conv2d_config: Final[Conv2dConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    conv2d_slice_config: Final[Conv2dSliceConfig | Any]
    kernel_height: Final[int]
    kernel_width: Final[int]
    stride_height: Final[int]
    stride_width: Final[int]
    padding_height: Final[int]
    padding_width: Final[int]
    dilation_height: Final[int]
    dilation_width: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., bias: Any = ..., out: Any = ..., device: Any = ..., in_channels: Any = ..., out_channels: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., dilation: Any = ..., groups: Any = ..., output_dtype: Any = ..., conv2d_config: Any = ..., compute_config: Any = ..., conv2d_slice_config: Any = ..., kernel_height: Any = ..., kernel_width: Any = ..., stride_height: Any = ..., stride_width: Any = ..., padding_height: Any = ..., padding_width: Any = ..., dilation_height: Any = ..., dilation_width: Any = ..., **others: Any) -> _core.Offset: ...

class Conv2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv2dOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_in_channels(self, value: Any) -> None: ...
    def add_out_channels(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_conv2d_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_conv2d_slice_config(self, value: Any) -> None: ...
    def add_kernel_height(self, value: Any) -> None: ...
    def add_kernel_width(self, value: Any) -> None: ...
    def add_stride_height(self, value: Any) -> None: ...
    def add_stride_width(self, value: Any) -> None: ...
    def add_padding_height(self, value: Any) -> None: ...
    def add_padding_width(self, value: Any) -> None: ...
    def add_dilation_height(self, value: Any) -> None: ...
    def add_dilation_width(self, value: Any) -> None: ...

class Conv2dSliceConfig(_core.Table):
    __slots__ = ()
    slice_type: Final[Conv2dSliceType]
    num_slices: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, slice_type: Any = ..., num_slices: Any = ..., **others: Any) -> _core.Offset: ...

class Conv2dSliceConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv2dSliceConfig]]
    def add_slice_type(self, value: Any) -> None: ...
    def add_num_slices(self, value: Any) -> None: ...

class Conv2dSliceType(_classes.Member):
    DramHeight = "DramHeight"
    DramWidth = "DramWidth"
    L1Full = "L1Full"

class Conv3dConfig(_core.Table):
    __slots__ = ()
    weights_dtype: Final[_common.DataType]
    t_out_block: Final[int]
    w_out_block: Final[int]
    h_out_block: Final[int]
    c_out_block: Final[int]
    c_in_block: Final[int]
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, weights_dtype: Any = ..., t_out_block: Any = ..., w_out_block: Any = ..., h_out_block: Any = ..., c_out_block: Any = ..., c_in_block: Any = ..., compute_with_storage_grid_size: Any = ..., **others: Any) -> _core.Offset: ...

class Conv3dConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv3dConfig]]
    def add_weights_dtype(self, value: Any) -> None: ...
    def add_t_out_block(self, value: Any) -> None: ...
    def add_w_out_block(self, value: Any) -> None: ...
    def add_h_out_block(self, value: Any) -> None: ...
    def add_c_out_block(self, value: Any) -> None: ...
    def add_c_in_block(self, value: Any) -> None: ...
    def add_compute_with_storage_grid_size(self, value: Any) -> None: ...

class Conv3dOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    in_channels: Final[int]
    out_channels: Final[int]
    batch_size: Final[int]
    input_depth: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    padding_mode: Final[str | Any]
    groups: Final[int]
    output_dtype: Final[_common.DataType]
    conv3d_config: Final[Conv3dConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., bias: Any = ..., out: Any = ..., device: Any = ..., in_channels: Any = ..., out_channels: Any = ..., batch_size: Any = ..., input_depth: Any = ..., input_height: Any = ..., input_width: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., padding_mode: Any = ..., groups: Any = ..., output_dtype: Any = ..., conv3d_config: Any = ..., compute_config: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class Conv3dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv3dOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_in_channels(self, value: Any) -> None: ...
    def add_out_channels(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_depth(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_padding_mode(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_conv3d_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class ConvTranspose2dOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | _common.TensorRef | Any]
    weight: Final[TensorRef | _common.TensorRef | Any]
    bias: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    in_channels: Final[int]
    out_channels: Final[int]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    output_padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    groups: Final[int]
    output_dtype: Final[_common.DataType]
    conv2d_config: Final[Conv2dConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    memory_config: Final[MemoryConfig | Any]
    conv2d_slice_config: Final[Conv2dSliceConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., bias: Any = ..., out: Any = ..., device: Any = ..., in_channels: Any = ..., out_channels: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., output_padding: Any = ..., dilation: Any = ..., groups: Any = ..., output_dtype: Any = ..., conv2d_config: Any = ..., compute_config: Any = ..., memory_config: Any = ..., conv2d_slice_config: Any = ..., **others: Any) -> _core.Offset: ...

class ConvTranspose2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConvTranspose2dOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_in_channels(self, value: Any) -> None: ...
    def add_out_channels(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_output_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_conv2d_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_conv2d_slice_config(self, value: Any) -> None: ...

class CopyOp(_core.Table):
    __slots__ = ()
    src: Final[TensorRef | Any]
    dst: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: Any = ..., dst: Any = ..., **others: Any) -> _core.Offset: ...

class CopyOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CopyOp]]
    def add_src(self, value: Any) -> None: ...
    def add_dst(self, value: Any) -> None: ...

class CoreCoord(NamedTuple):
    x: int
    y: int

class CoreRange(NamedTuple):
    start_coord: CoreCoord
    end_coord: CoreCoord

class CoreRangeSet(_core.Table):
    __slots__ = ()
    core_ranges: Final[_core.Vector[CoreRange] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_ranges: Any = ..., **others: Any) -> _core.Offset: ...

class CoreRangeSetBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CoreRangeSet]]
    def add_core_ranges(self, value: Any) -> None: ...

class CoreRuntimeArgs(_core.Table):
    __slots__ = ()
    core_coord: Final[CoreCoord | Any]
    args: Final[KernelCoreArgs | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_coord: Any = ..., args: Any = ..., **others: Any) -> _core.Offset: ...

class CoreRuntimeArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CoreRuntimeArgs]]
    def add_core_coord(self, value: Any) -> None: ...
    def add_args(self, value: Any) -> None: ...

class CoreType(_classes.Member):
    ETH = "ETH"
    WORKER = "WORKER"

class CpuOp(_core.Table):
    __slots__ = ()
    ins: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    outs: Final[_core.Vector[TensorRef] | Any]
    func_name: Final[str | Any]
    dylib_id: Final[int]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ins: Any = ..., outs: Any = ..., func_name: Any = ..., dylib_id: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class CpuOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CpuOp]]
    def add_ins(self, value: Any) -> None: ...
    def add_outs(self, value: Any) -> None: ...
    def add_func_name(self, value: Any) -> None: ...
    def add_dylib_id(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class CreateGlobalSemaphoreOp(_core.Table):
    __slots__ = ()
    core_range_set: Final[CoreRangeSet | Any]
    initial_value: Final[int]
    out: Final[GlobalSemaphoreRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: Any = ..., initial_value: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class CreateGlobalSemaphoreOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateGlobalSemaphoreOp]]
    def add_core_range_set(self, value: Any) -> None: ...
    def add_initial_value(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class CumProdOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    dim: Final[int]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., dim: Any = ..., dtype: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class CumProdOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CumProdOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class CumSumOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    dim: Final[int]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., dim: Any = ..., dtype: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class CumSumOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CumSumOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class DataMovementKernelConfig(_core.Table):
    __slots__ = ()
    processor: Final[DataMovementType]
    noc: Final[_common.NocIndex | Noc]
    noc_mode: Final[NocMode]
    @staticmethod
    def create(fbb: _core.Builder, /, *, processor: Any = ..., noc: Any = ..., noc_mode: Any = ..., **others: Any) -> _core.Offset: ...

class DataMovementKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DataMovementKernelConfig]]
    def add_processor(self, value: Any) -> None: ...
    def add_noc(self, value: Any) -> None: ...
    def add_noc_mode(self, value: Any) -> None: ...

class DataMovementType(_classes.Member):
    RISCV_0 = "RISCV_0"
    RISCV_1 = "RISCV_1"

class DeallocOp(_core.Table):
    __slots__ = ()
    in_: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., **others: Any) -> _core.Offset: ...

class DeallocOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeallocOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...

class DeallocateOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    force: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., force: Any = ..., **others: Any) -> _core.Offset: ...

class DeallocateOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeallocateOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_force(self, value: Any) -> None: ...

class DeviceComputeKernelConfig(_core.Table):
    __slots__ = ()
    math_fidelity: Final[_common.MathFidelity]
    math_approx_mode: Final[bool]
    fp32_dest_acc_en: Final[bool]
    packer_l1_acc: Final[bool]
    dst_full_sync_en: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, math_fidelity: Any = ..., math_approx_mode: Any = ..., fp32_dest_acc_en: Any = ..., packer_l1_acc: Any = ..., dst_full_sync_en: Any = ..., **others: Any) -> _core.Offset: ...

class DeviceComputeKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeviceComputeKernelConfig]]
    def add_math_fidelity(self, value: Any) -> None: ...
    def add_math_approx_mode(self, value: Any) -> None: ...
    def add_fp32_dest_acc_en(self, value: Any) -> None: ...
    def add_packer_l1_acc(self, value: Any) -> None: ...
    def add_dst_full_sync_en(self, value: Any) -> None: ...

class DistributeTensorOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    mapper_config: Final[MeshMapperConfig | Any]
    device: Final[_common.DeviceRef | Any]
    cq_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., mapper_config: Any = ..., device: Any = ..., cq_id: Any = ..., **others: Any) -> _core.Offset: ...

class DistributeTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DistributeTensorOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_mapper_config(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_cq_id(self, value: Any) -> None: ...

class DistributedRMSNormOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    residual: Final[TensorRef | Any]
    cluster_axis: Final[int]
    epsilon: Final[float]
    sub_device_id: Final[int]
    memory_config: Final[MemoryConfig | Any]
    num_links: Final[int]
    topology: Final[_common.Topology]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    stats: Final[TensorRef | Any]
    program_config: Final[LayerNormShardedMultiCoreProgramConfig | Any]
    out: Final[TensorRef | Any]
    semaphore: Final[GlobalSemaphoreRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., residual: Any = ..., cluster_axis: Any = ..., epsilon: Any = ..., sub_device_id: Any = ..., memory_config: Any = ..., num_links: Any = ..., topology: Any = ..., compute_config: Any = ..., stats: Any = ..., program_config: Any = ..., out: Any = ..., semaphore: Any = ..., **others: Any) -> _core.Offset: ...

class DistributedRMSNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DistributedRMSNormOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_residual(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_sub_device_id(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_num_links(self, value: Any) -> None: ...
    def add_topology(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_stats(self, value: Any) -> None: ...
    def add_program_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_semaphore(self, value: Any) -> None: ...

class DistributedTensorConfig(_classes.Member):
    AllGatherTensor = "AllGatherTensor"
    ReplicateTensor = "ReplicateTensor"
    ShardTensor = "ShardTensor"
    ShardTensor2D = "ShardTensor2D"

class DistributionStrategy(_core.Table):
    __slots__ = ()
    strategy_type: Final[DistributedTensorConfig | Any]
    strategy: Final[ReplicateTensor | ShardTensor | ShardTensor2D | AllGatherTensor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, strategy_type: Any = ..., strategy: Any = ..., **others: Any) -> _core.Offset: ...

class DistributionStrategyBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DistributionStrategy]]
    def add_strategy_type(self, value: Any) -> None: ...
    def add_strategy(self, value: Any) -> None: ...

class DitRMSNormUnaryFusedOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    residual_input: Final[TensorRef | Any]
    epsilon: Final[float]
    activation: Final[str | Any]
    memory_config: Final[MemoryConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., bias: Any = ..., residual_input: Any = ..., epsilon: Any = ..., activation: Any = ..., memory_config: Any = ..., compute_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class DitRMSNormUnaryFusedOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DitRMSNormUnaryFusedOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_residual_input(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_activation(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class DropoutOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    prob: Final[float]
    scale: Final[float]
    seed: Final[int]
    use_per_device_seed: Final[bool]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., prob: Any = ..., scale: Any = ..., seed: Any = ..., use_per_device_seed: Any = ..., output_dtype: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class DropoutOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DropoutOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_prob(self, value: Any) -> None: ...
    def add_scale(self, value: Any) -> None: ...
    def add_seed(self, value: Any) -> None: ...
    def add_use_per_device_seed(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class DumpTensorOp(_core.Table):
    __slots__ = ()
    file_path: Final[str | Any]
    in_: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, file_path: Any = ..., in_: Any = ..., **others: Any) -> _core.Offset: ...

class DumpTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DumpTensorOp]]
    def add_file_path(self, value: Any) -> None: ...
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...

class EltwiseBinaryCompositeOp(_core.Table):
    __slots__ = ()
    type: Final[EltwiseBinaryCompositeOpType]
    lhs: Final[TensorRef | Any]
    rhs: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., lhs: Any = ..., rhs: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseBinaryCompositeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseBinaryCompositeOp]]
    def add_type(self, value: Any) -> None: ...
    def add_lhs(self, value: Any) -> None: ...
    def add_rhs(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class EltwiseBinaryCompositeOpType(_classes.Member):
    Atan2 = "Atan2"
    BitwiseAnd = "BitwiseAnd"
    BitwiseOr = "BitwiseOr"
    BitwiseXor = "BitwiseXor"
    LogicalLeftShift = "LogicalLeftShift"
    Maximum = "Maximum"
    Minimum = "Minimum"
    Pow = "Pow"
    Remainder = "Remainder"
    Scatter = "Scatter"

class EltwiseBinaryCompositeScalarOp(_core.Table):
    __slots__ = ()
    type: Final[EltwiseBinaryCompositeScalarOpType]
    lhs: Final[TensorRef | Any]
    rhs_type: Final[NumberType | RhsParams | Any]
    rhs: Final[FloatingPointType | IntegralType | UIntegralType | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., lhs: Any = ..., rhs_type: Any = ..., rhs: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseBinaryCompositeScalarOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseBinaryCompositeScalarOp]]
    def add_type(self, value: Any) -> None: ...
    def add_lhs(self, value: Any) -> None: ...
    def add_rhs_type(self, value: Any) -> None: ...
    def add_rhs(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class EltwiseBinaryCompositeScalarOpType(_classes.Member):
    PowScalar = "PowScalar"

class EltwiseBinaryOp(_core.Table):
    __slots__ = ()
    type: Final[EltwiseBinaryOpType]
    lhs: Final[TensorRef | Any]
    rhs: Final[TensorRef | Any]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., lhs: Any = ..., rhs: Any = ..., output_dtype: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseBinaryOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseBinaryOp]]
    def add_type(self, value: Any) -> None: ...
    def add_lhs(self, value: Any) -> None: ...
    def add_rhs(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class EltwiseBinaryOpType(_classes.Member):
    Add = "Add"
    Divide = "Divide"
    Equal = "Equal"
    GreaterEqual = "GreaterEqual"
    GreaterThan = "GreaterThan"
    LessEqual = "LessEqual"
    LessThan = "LessThan"
    LogicalAnd = "LogicalAnd"
    LogicalOr = "LogicalOr"
    LogicalRightShift = "LogicalRightShift"
    LogicalXor = "LogicalXor"
    Multiply = "Multiply"
    NotEqual = "NotEqual"
    Subtract = "Subtract"

class EltwiseOp(_core.Table):
    __slots__ = ()
    type: Final[EltwiseOpType]
    ins: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    params_type: Final[EltwiseOpParams | Any]
    params: Final[ClampScalarOpParams | ClampTensorOpParams | EltwiseOpWithFloatParams | QuantizationOpParams | RequantizeOpParams | ClampOpParams | _core.Table | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., ins: Any = ..., out: Any = ..., params_type: Any = ..., params: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseOp]]
    def add_type(self, value: Any) -> None: ...
    def add_ins(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_params_type(self, value: Any) -> None: ...
    def add_params(self, value: Any) -> None: ...

class EltwiseOpParams(_classes.Member):
    ClampOpParams = "ClampOpParams"
    ClampScalarOpParams = "ClampScalarOpParams"
    ClampTensorOpParams = "ClampTensorOpParams"
    EltwiseOpWithFloatParams = "EltwiseOpWithFloatParams"
    QuantizationOpParams = "QuantizationOpParams"
    RequantizeOpParams = "RequantizeOpParams"

class EltwiseOpType(_classes.Member):
    Abs = "Abs"
    Add = "Add"
    Atan = "Atan"
    Atan2 = "Atan2"
    BitwiseAnd = "BitwiseAnd"
    BitwiseNot = "BitwiseNot"
    BitwiseOr = "BitwiseOr"
    BitwiseXor = "BitwiseXor"
    Cbrt = "Cbrt"
    Ceil = "Ceil"
    Clamp = "Clamp"
    ClampScalar = "ClampScalar"
    ClampTensor = "ClampTensor"
    Cos = "Cos"
    Dequantize = "Dequantize"
    Div = "Div"
    Divide = "Divide"
    Equal = "Equal"
    Exp = "Exp"
    Expm1 = "Expm1"
    Floor = "Floor"
    Gelu = "Gelu"
    GreaterEqual = "GreaterEqual"
    GreaterThan = "GreaterThan"
    IsFinite = "IsFinite"
    LeakyRelu = "LeakyRelu"
    LessEqual = "LessEqual"
    LessThan = "LessThan"
    Log = "Log"
    Log1p = "Log1p"
    LogicalAnd = "LogicalAnd"
    LogicalNot = "LogicalNot"
    LogicalOr = "LogicalOr"
    LogicalXor = "LogicalXor"
    Maximum = "Maximum"
    Minimum = "Minimum"
    Multiply = "Multiply"
    Neg = "Neg"
    NotEqual = "NotEqual"
    Pow = "Pow"
    Power = "Power"
    Quantize = "Quantize"
    Reciprocal = "Reciprocal"
    Relu = "Relu"
    Remainder = "Remainder"
    Requantize = "Requantize"
    Rsqrt = "Rsqrt"
    Scatter = "Scatter"
    Sigmoid = "Sigmoid"
    Sign = "Sign"
    Sin = "Sin"
    Sqrt = "Sqrt"
    Subtract = "Subtract"
    Tan = "Tan"
    Tanh = "Tanh"
    Typecast = "Typecast"
    Where = "Where"

class EltwiseOpWithFloatParams(_core.Table):
    __slots__ = ()
    parameter: Final[float]
    @staticmethod
    def create(fbb: _core.Builder, /, *, parameter: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseOpWithFloatParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseOpWithFloatParams]]
    def add_parameter(self, value: Any) -> None: ...

class EltwiseQuantizationOp(_core.Table):
    __slots__ = ()
    type: Final[EltwiseQuantizationOpType]
    in_: Final[TensorRef | Any]
    axis: Final[int]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    params_type: Final[EltwiseQuantizationOpParams | Any]
    params: Final[QuantizeDequantizeOpParams | RequantizeOpParams | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., in_: Any = ..., axis: Any = ..., output_dtype: Any = ..., memory_config: Any = ..., out: Any = ..., params_type: Any = ..., params: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseQuantizationOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseQuantizationOp]]
    def add_type(self, value: Any) -> None: ...
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_axis(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_params_type(self, value: Any) -> None: ...
    def add_params(self, value: Any) -> None: ...

class EltwiseQuantizationOpParams(_classes.Member):
    QuantizeDequantizeOpParams = "QuantizeDequantizeOpParams"
    RequantizeOpParams = "RequantizeOpParams"

class EltwiseQuantizationOpType(_classes.Member):
    Dequantize = "Dequantize"
    Quantize = "Quantize"
    Requantize = "Requantize"

class EltwiseTernaryWhereOp(_core.Table):
    __slots__ = ()
    first: Final[TensorRef | Any]
    second: Final[TensorRef | Any]
    third: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, first: Any = ..., second: Any = ..., third: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseTernaryWhereOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseTernaryWhereOp]]
    def add_first(self, value: Any) -> None: ...
    def add_second(self, value: Any) -> None: ...
    def add_third(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class EltwiseUnaryCompositeOp(_core.Table):
    __slots__ = ()
    type: Final[EltwiseUnaryCompositeOpType]
    in_: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    params_type: Final[EltwiseUnaryCompositeOpParams | Any]
    params: Final[ClampScalarOpParams | ClampTensorOpParams | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., in_: Any = ..., memory_config: Any = ..., out: Any = ..., params_type: Any = ..., params: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseUnaryCompositeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseUnaryCompositeOp]]
    def add_type(self, value: Any) -> None: ...
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_params_type(self, value: Any) -> None: ...
    def add_params(self, value: Any) -> None: ...

class EltwiseUnaryCompositeOpParams(_classes.Member):
    ClampScalarOpParams = "ClampScalarOpParams"
    ClampTensorOpParams = "ClampTensorOpParams"

class EltwiseUnaryCompositeOpType(_classes.Member):
    Cbrt = "Cbrt"
    ClampScalar = "ClampScalar"
    ClampTensor = "ClampTensor"
    Log1p = "Log1p"

class EltwiseUnaryOp(_core.Table):
    __slots__ = ()
    type: Final[EltwiseUnaryOpType]
    in_: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    params_type: Final[EltwiseUnaryOpParams | Any]
    params: Final[EltwiseOpWithFloatParams | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., in_: Any = ..., memory_config: Any = ..., out: Any = ..., params_type: Any = ..., params: Any = ..., **others: Any) -> _core.Offset: ...

class EltwiseUnaryOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseUnaryOp]]
    def add_type(self, value: Any) -> None: ...
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_params_type(self, value: Any) -> None: ...
    def add_params(self, value: Any) -> None: ...

class EltwiseUnaryOpParams(_classes.Member):
    EltwiseOpWithFloatParams = "EltwiseOpWithFloatParams"

class EltwiseUnaryOpType(_classes.Member):
    Abs = "Abs"
    Acos = "Acos"
    Asin = "Asin"
    Asinh = "Asinh"
    Atan = "Atan"
    BitwiseNot = "BitwiseNot"
    Ceil = "Ceil"
    Cos = "Cos"
    Erf = "Erf"
    Erfc = "Erfc"
    Exp = "Exp"
    Expm1 = "Expm1"
    Floor = "Floor"
    Gelu = "Gelu"
    Hardsigmoid = "Hardsigmoid"
    IsFinite = "IsFinite"
    LeakyRelu = "LeakyRelu"
    Log = "Log"
    LogicalNot = "LogicalNot"
    Mish = "Mish"
    Neg = "Neg"
    Reciprocal = "Reciprocal"
    Relu = "Relu"
    Relu6 = "Relu6"
    Rsqrt = "Rsqrt"
    Sigmoid = "Sigmoid"
    Sign = "Sign"
    Silu = "Silu"
    Sin = "Sin"
    Sqrt = "Sqrt"
    Tan = "Tan"
    Tanh = "Tanh"

class EmbeddingBackwardOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | _common.TensorRef | Any]
    weight: Final[TensorRef | _common.TensorRef | Any]
    in_grad: Final[TensorRef | _common.TensorRef | Any]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., in_grad: Any = ..., dtype: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class EmbeddingBackwardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EmbeddingBackwardOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_in_grad(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class EmbeddingOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | _common.TensorRef | Any]
    weight: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    output: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., out: Any = ..., output: Any = ..., **others: Any) -> _core.Offset: ...

class EmbeddingOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EmbeddingOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_output(self, value: Any) -> None: ...

class EmptyOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    num_shards: Final[int]
    strategy: Final[DistributionStrategy | _common.DistributionStrategy | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., shape: Any = ..., dtype: Any = ..., layout: Any = ..., memcfg: Any = ..., out: Any = ..., num_shards: Any = ..., strategy: Any = ..., **others: Any) -> _core.Offset: ...

class EmptyOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EmptyOp]]
    def add_device(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_num_shards(self, value: Any) -> None: ...
    def add_strategy(self, value: Any) -> None: ...

class EndTraceCaptureOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    trace_id: Final[TensorRef | Any]
    cq_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., trace_id: Any = ..., cq_id: Any = ..., **others: Any) -> _core.Offset: ...

class EndTraceCaptureOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EndTraceCaptureOp]]
    def add_device(self, value: Any) -> None: ...
    def add_trace_id(self, value: Any) -> None: ...
    def add_cq_id(self, value: Any) -> None: ...

class ExecuteTraceOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    trace_id: Final[TensorRef | Any]
    cq_id: Final[int]
    blocking: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., trace_id: Any = ..., cq_id: Any = ..., blocking: Any = ..., **others: Any) -> _core.Offset: ...

class ExecuteTraceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ExecuteTraceOp]]
    def add_device(self, value: Any) -> None: ...
    def add_trace_id(self, value: Any) -> None: ...
    def add_cq_id(self, value: Any) -> None: ...
    def add_blocking(self, value: Any) -> None: ...

class ExperimentalEltwiseBinaryBackwardOp(_core.Table):
    __slots__ = ()
    type: Final[ExperimentalEltwiseBinaryBackwardOpType]
    grad: Final[TensorRef | Any]
    input: Final[TensorRef | Any]
    approximate: Final[str | Any]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., grad: Any = ..., input: Any = ..., approximate: Any = ..., output_dtype: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class ExperimentalEltwiseBinaryBackwardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ExperimentalEltwiseBinaryBackwardOp]]
    def add_type(self, value: Any) -> None: ...
    def add_grad(self, value: Any) -> None: ...
    def add_input(self, value: Any) -> None: ...
    def add_approximate(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class ExperimentalEltwiseBinaryBackwardOpType(_classes.Member):
    GeluBW = "GeluBW"

class FillCacheOp(_core.Table):
    __slots__ = ()
    cache: Final[TensorRef | _common.TensorRef | Any]
    input: Final[TensorRef | _common.TensorRef | Any]
    batch_offset: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cache: Any = ..., input: Any = ..., batch_offset: Any = ..., **others: Any) -> _core.Offset: ...

class FillCacheOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FillCacheOp]]
    def add_cache(self, value: Any) -> None: ...
    def add_input(self, value: Any) -> None: ...
    def add_batch_offset(self, value: Any) -> None: ...

class FillValueType(_classes.Member):
    FP = "FP"
    I32 = "I32"

class FlashMlaPrefillOp(_core.Table):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    value: Final[TensorRef | Any]
    attention_mask: Final[TensorRef | Any]
    head_dim_v: Final[int]
    is_causal: Final[bool]
    scale: Final[float]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: Any = ..., key: Any = ..., value: Any = ..., attention_mask: Any = ..., head_dim_v: Any = ..., is_causal: Any = ..., scale: Any = ..., out: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class FlashMlaPrefillOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FlashMlaPrefillOp]]
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_attention_mask(self, value: Any) -> None: ...
    def add_head_dim_v(self, value: Any) -> None: ...
    def add_is_causal(self, value: Any) -> None: ...
    def add_scale(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class FloatingPointType(_core.Table):
    __slots__ = ()
    value: Final[float]
    @staticmethod
    def create(fbb: _core.Builder, /, *, value: Any = ..., **others: Any) -> _core.Offset: ...

class FloatingPointTypeBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FloatingPointType]]
    def add_value(self, value: Any) -> None: ...

class FromDeviceOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class FromDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FromDeviceOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class FullOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    shape: Final[_core.Vector[int] | Any]
    fill_value_type: Final[NumberType | FillValueType | Any]
    fill_value: Final[FloatingPointType | IntegralType | float | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    num_shards: Final[int]
    strategy: Final[DistributionStrategy | _common.DistributionStrategy | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., shape: Any = ..., fill_value_type: Any = ..., fill_value: Any = ..., dtype: Any = ..., layout: Any = ..., memcfg: Any = ..., out: Any = ..., num_shards: Any = ..., strategy: Any = ..., **others: Any) -> _core.Offset: ...

class FullOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FullOp]]
    def add_device(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...
    def add_fill_value_type(self, value: Any) -> None: ...
    def add_fill_value(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_num_shards(self, value: Any) -> None: ...
    def add_strategy(self, value: Any) -> None: ...

class FuncCallOp(_core.Table):
    __slots__ = ()
    program_id: Final[int]
    inputs: Final[_core.Vector[TensorRef] | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    semaphore_inputs: Final[_core.Vector[GlobalSemaphoreRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, program_id: Any = ..., inputs: Any = ..., outputs: Any = ..., semaphore_inputs: Any = ..., **others: Any) -> _core.Offset: ...

class FuncCallOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FuncCallOp]]
    def add_program_id(self, value: Any) -> None: ...
    def add_inputs(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...
    def add_semaphore_inputs(self, value: Any) -> None: ...

class GatherOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    index: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    dim: Final[int]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., index: Any = ..., out: Any = ..., dim: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class GatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GatherOp]]
    def add_input(self, value: Any) -> None: ...
    def add_index(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class GenericOp(_core.Table):
    __slots__ = ()
    io_tensors: Final[_core.Vector[TensorRef] | Any]
    additional_args_type: Final[_core.Vector[ArgRef] | Any]
    additional_args: Final[_core.Vector[TensorRef | GlobalSemaphoreRef] | Any]
    program_type: Final[ProgramType | Any]
    program: Final[ProgramDescriptor | MeshProgramDescriptor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, io_tensors: Any = ..., additional_args_type: Any = ..., additional_args: Any = ..., program_type: Any = ..., program: Any = ..., **others: Any) -> _core.Offset: ...

class GenericOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GenericOp]]
    def add_io_tensors(self, value: Any) -> None: ...
    def add_additional_args_type(self, value: Any) -> None: ...
    def add_additional_args(self, value: Any) -> None: ...
    def add_program_type(self, value: Any) -> None: ...
    def add_program(self, value: Any) -> None: ...

class GetDeviceOp(_core.Table):
    __slots__ = ()
    mesh: Final[_common.Dim2d | Any]
    offset: Final[_common.Dim2d | Any]
    chip_ids: Final[_core.Vector[int] | Any]
    out: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, mesh: Any = ..., offset: Any = ..., chip_ids: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class GetDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GetDeviceOp]]
    def add_mesh(self, value: Any) -> None: ...
    def add_offset(self, value: Any) -> None: ...
    def add_chip_ids(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class GlobalAvgPool2dOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    dtype: Final[_common.DataType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., memory_config: Any = ..., dtype: Any = ..., **others: Any) -> _core.Offset: ...

class GlobalAvgPool2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GlobalAvgPool2dOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...

class GlobalSemaphoreRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., **others: Any) -> _core.Offset: ...

class GlobalSemaphoreRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GlobalSemaphoreRef]]
    def add_global_id(self, value: Any) -> None: ...

class GroupNormOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    input_mask: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    num_groups: Final[int]
    epsilon: Final[float]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    core_grid: Final[CoreCoord | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., input_mask: Any = ..., weight: Any = ..., bias: Any = ..., num_groups: Any = ..., epsilon: Any = ..., memory_config: Any = ..., out: Any = ..., core_grid: Any = ..., **others: Any) -> _core.Offset: ...

class GroupNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GroupNormOp]]
    def add_input(self, value: Any) -> None: ...
    def add_input_mask(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_num_groups(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_core_grid(self, value: Any) -> None: ...

class IndexerScoreDsaOp(_core.Table):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    weights: Final[TensorRef | Any]
    chunk_start_idx: Final[int]
    out: Final[TensorRef | Any]
    cluster_axis: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: Any = ..., key: Any = ..., weights: Any = ..., chunk_start_idx: Any = ..., out: Any = ..., cluster_axis: Any = ..., **others: Any) -> _core.Offset: ...

class IndexerScoreDsaOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[IndexerScoreDsaOp]]
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_weights(self, value: Any) -> None: ...
    def add_chunk_start_idx(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...

class IntegralType(_core.Table):
    __slots__ = ()
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, value: Any = ..., **others: Any) -> _core.Offset: ...

class IntegralTypeBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[IntegralType]]
    def add_value(self, value: Any) -> None: ...

class KernelArg(_core.Table):
    __slots__ = ()
    arg_type: Final[KernelArgType | Any]
    arg: Final[KernelArgCBBufferIndex | KernelArgBufferAddress | KernelArgBufferAddressOfTensor | KernelArgSemaphoreAt | KernelArgNamedArgument | KernelArgGlobalSemaphore | KernelArgScalar | KernelArgTensorAccessorArgs | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, arg_type: Any = ..., arg: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArg]]
    def add_arg_type(self, value: Any) -> None: ...
    def add_arg(self, value: Any) -> None: ...

class KernelArgBufferAddress(_core.Table):
    __slots__ = ()
    address: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, address: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgBufferAddressBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgBufferAddress]]
    def add_address(self, value: Any) -> None: ...

class KernelArgBufferAddressOfTensor(_core.Table):
    __slots__ = ()
    operand_index: Final[int]
    tensor_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_index: Any = ..., tensor_index: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgBufferAddressOfTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgBufferAddressOfTensor]]
    def add_operand_index(self, value: Any) -> None: ...
    def add_tensor_index(self, value: Any) -> None: ...

class KernelArgCBBufferIndex(_core.Table):
    __slots__ = ()
    buffer_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, buffer_index: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgCBBufferIndexBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgCBBufferIndex]]
    def add_buffer_index(self, value: Any) -> None: ...

class KernelArgGlobalSemaphore(_core.Table):
    __slots__ = ()
    operand_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_index: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgGlobalSemaphoreBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgGlobalSemaphore]]
    def add_operand_index(self, value: Any) -> None: ...

class KernelArgNamedArgument(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: Any = ..., value: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgNamedArgumentBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgNamedArgument]]
    def add_name(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...

class KernelArgScalar(_core.Table):
    __slots__ = ()
    operand_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_index: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgScalarBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgScalar]]
    def add_operand_index(self, value: Any) -> None: ...

class KernelArgSemaphoreAt(_core.Table):
    __slots__ = ()
    semaphore_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, semaphore_index: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgSemaphoreAtBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgSemaphoreAt]]
    def add_semaphore_index(self, value: Any) -> None: ...

class KernelArgTensorAccessorArgs(_core.Table):
    __slots__ = ()
    operand_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_index: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgTensorAccessorArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgTensorAccessorArgs]]
    def add_operand_index(self, value: Any) -> None: ...

class KernelArgType(_classes.Member):
    KernelArgBufferAddress = "KernelArgBufferAddress"
    KernelArgBufferAddressOfTensor = "KernelArgBufferAddressOfTensor"
    KernelArgCBBufferIndex = "KernelArgCBBufferIndex"
    KernelArgGlobalSemaphore = "KernelArgGlobalSemaphore"
    KernelArgNamedArgument = "KernelArgNamedArgument"
    KernelArgScalar = "KernelArgScalar"
    KernelArgSemaphoreAt = "KernelArgSemaphoreAt"
    KernelArgTensorAccessorArgs = "KernelArgTensorAccessorArgs"

class KernelCBDescriptor(_core.Table):
    __slots__ = ()
    total_size: Final[int]
    core_range: Final[CoreRangeSet | Any]
    formats: Final[_core.Vector[KernelCBFormat] | Any]
    buffer: Final[KernelGlobalCBIndexOfTensor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, total_size: Any = ..., core_range: Any = ..., formats: Any = ..., buffer: Any = ..., **others: Any) -> _core.Offset: ...

class KernelCBDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelCBDescriptor]]
    def add_total_size(self, value: Any) -> None: ...
    def add_core_range(self, value: Any) -> None: ...
    def add_formats(self, value: Any) -> None: ...
    def add_buffer(self, value: Any) -> None: ...

class KernelCBFormat(_core.Table):
    __slots__ = ()
    buffer_index: Final[int]
    dtype: Final[_common.DataType]
    page_size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, buffer_index: Any = ..., dtype: Any = ..., page_size: Any = ..., **others: Any) -> _core.Offset: ...

class KernelCBFormatBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelCBFormat]]
    def add_buffer_index(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_page_size(self, value: Any) -> None: ...

class KernelConfig(_classes.Member):
    ComputeKernelConfig = "ComputeKernelConfig"
    DataMovementKernelConfig = "DataMovementKernelConfig"
    ReaderKernelConfig = "ReaderKernelConfig"
    WriterKernelConfig = "WriterKernelConfig"

class KernelCoreArgs(_core.Table):
    __slots__ = ()
    args: Final[_core.Vector[KernelArg] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, args: Any = ..., **others: Any) -> _core.Offset: ...

class KernelCoreArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelCoreArgs]]
    def add_args(self, value: Any) -> None: ...

class KernelCoreRTArgs(_core.Table):
    __slots__ = ()
    args: Final[_core.Vector[KernelCoreArgs] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, args: Any = ..., **others: Any) -> _core.Offset: ...

class KernelCoreRTArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelCoreRTArgs]]
    def add_args(self, value: Any) -> None: ...

class KernelDescriptor(_core.Table):
    __slots__ = ()
    source: Final[str | Any]
    source_type: Final[SourceType]
    config_type: Final[KernelConfig | Any]
    config: Final[ComputeKernelConfig | DataMovementKernelConfig | ReaderKernelConfig | WriterKernelConfig | Any]
    core_ranges: Final[CoreRangeSet | Any]
    ct_args: Final[KernelCoreArgs | Any]
    rt_args: Final[_core.Vector[CoreRuntimeArgs] | _core.Vector[KernelCoreRTArgs] | Any]
    common_rt_args: Final[KernelCoreArgs | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, source: Any = ..., source_type: Any = ..., config_type: Any = ..., config: Any = ..., core_ranges: Any = ..., ct_args: Any = ..., rt_args: Any = ..., common_rt_args: Any = ..., **others: Any) -> _core.Offset: ...

class KernelDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelDescriptor]]
    def add_source(self, value: Any) -> None: ...
    def add_source_type(self, value: Any) -> None: ...
    def add_config_type(self, value: Any) -> None: ...
    def add_config(self, value: Any) -> None: ...
    def add_core_ranges(self, value: Any) -> None: ...
    def add_ct_args(self, value: Any) -> None: ...
    def add_rt_args(self, value: Any) -> None: ...
    def add_common_rt_args(self, value: Any) -> None: ...

class KernelGlobalCBIndexOfTensor(_core.Table):
    __slots__ = ()
    tensor_operand_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tensor_operand_index: Any = ..., **others: Any) -> _core.Offset: ...

class KernelGlobalCBIndexOfTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelGlobalCBIndexOfTensor]]
    def add_tensor_operand_index(self, value: Any) -> None: ...

class LayerNormOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    epsilon: Final[float]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., bias: Any = ..., epsilon: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class LayerNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayerNormOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class LayerNormPostAllGatherOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    stats: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    epsilon: Final[float]
    dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    program_config: Final[LayerNormShardedMultiCoreProgramConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., stats: Any = ..., weight: Any = ..., bias: Any = ..., epsilon: Any = ..., dtype: Any = ..., memory_config: Any = ..., compute_config: Any = ..., program_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class LayerNormPostAllGatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayerNormPostAllGatherOp]]
    def add_input(self, value: Any) -> None: ...
    def add_stats(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_program_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class LayerNormPreAllGatherOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    residual_input: Final[TensorRef | Any]
    recip: Final[TensorRef | Any]
    dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    program_config: Final[LayerNormShardedMultiCoreProgramConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., residual_input: Any = ..., recip: Any = ..., dtype: Any = ..., memory_config: Any = ..., compute_config: Any = ..., program_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class LayerNormPreAllGatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayerNormPreAllGatherOp]]
    def add_input(self, value: Any) -> None: ...
    def add_residual_input(self, value: Any) -> None: ...
    def add_recip(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_program_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class LayerNormShardedMultiCoreProgramConfig(_core.Table):
    __slots__ = ()
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    subblock_w: Final[int]
    block_h: Final[int]
    block_w: Final[int]
    inplace: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: Any = ..., subblock_w: Any = ..., block_h: Any = ..., block_w: Any = ..., inplace: Any = ..., **others: Any) -> _core.Offset: ...

class LayerNormShardedMultiCoreProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayerNormShardedMultiCoreProgramConfig]]
    def add_compute_with_storage_grid_size(self, value: Any) -> None: ...
    def add_subblock_w(self, value: Any) -> None: ...
    def add_block_h(self, value: Any) -> None: ...
    def add_block_w(self, value: Any) -> None: ...
    def add_inplace(self, value: Any) -> None: ...

class LayoutDesc(_core.Table):
    __slots__ = ()
    oob_val: Final[_common.OOBVal]
    memory_desc: Final[MemoryDesc | Any]
    strategy: Final[DistributionStrategy | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, oob_val: Any = ..., memory_desc: Any = ..., strategy: Any = ..., **others: Any) -> _core.Offset: ...

class LayoutDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayoutDesc]]
    def add_oob_val(self, value: Any) -> None: ...
    def add_memory_desc(self, value: Any) -> None: ...
    def add_strategy(self, value: Any) -> None: ...

class LinearOp(_core.Table):
    __slots__ = ()
    a: Final[TensorRef | Any]
    b: Final[TensorRef | Any]
    bias: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    transpose_a: Final[bool]
    transpose_b: Final[bool]
    matmul_program_config_type: Final[MatmulProgramConfig | Any]
    matmul_program_config: Final[MatmulMultiCoreReuseProgramConfig | MatmulMultiCoreReuseMultiCastProgramConfig | MatmulMultiCoreReuseMultiCast1DProgramConfig | MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig | Any]
    activation: Final[str | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    in0: Final[TensorRef | _common.TensorRef | Any]
    in1: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, a: Any = ..., b: Any = ..., bias: Any = ..., out: Any = ..., transpose_a: Any = ..., transpose_b: Any = ..., matmul_program_config_type: Any = ..., matmul_program_config: Any = ..., activation: Any = ..., compute_config: Any = ..., in0: Any = ..., in1: Any = ..., **others: Any) -> _core.Offset: ...

class LinearOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LinearOp]]
    def add_a(self, value: Any) -> None: ...
    def add_b(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_transpose_a(self, value: Any) -> None: ...
    def add_transpose_b(self, value: Any) -> None: ...
    def add_matmul_program_config_type(self, value: Any) -> None: ...
    def add_matmul_program_config(self, value: Any) -> None: ...
    def add_activation(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_in0(self, value: Any) -> None: ...
    def add_in1(self, value: Any) -> None: ...

class LoadCachedOp(_core.Table):
    __slots__ = ()
    inputs: Final[_core.Vector[TensorRef] | Any]
    callee_name: Final[str | Any]
    program_idx: Final[int]
    outputs: Final[_core.Vector[TensorRef] | Any]
    program_hash: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, inputs: Any = ..., callee_name: Any = ..., program_idx: Any = ..., outputs: Any = ..., program_hash: Any = ..., **others: Any) -> _core.Offset: ...

class LoadCachedOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LoadCachedOp]]
    def add_inputs(self, value: Any) -> None: ...
    def add_callee_name(self, value: Any) -> None: ...
    def add_program_idx(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...
    def add_program_hash(self, value: Any) -> None: ...

class LoadTensorOp(_core.Table):
    __slots__ = ()
    file_path: Final[str | Any]
    device: Final[_common.DeviceRef | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, file_path: Any = ..., device: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class LoadTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LoadTensorOp]]
    def add_file_path(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class MatmulMultiCoreReuseMultiCast1DProgramConfig(_core.Table):
    __slots__ = ()
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    in0_block_w: Final[int]
    out_subblock_h: Final[int]
    out_subblock_w: Final[int]
    out_block_h: Final[int]
    out_block_w: Final[int]
    per_core_m: Final[int]
    per_core_n: Final[int]
    fuse_batch: Final[bool]
    fused_activation: Final[UnaryWithParam | Any]
    mcast_in0: Final[bool]
    gather_in0: Final[bool]
    hop_cores: Final[CoreRangeSet | Any]
    num_global_cb_receivers: Final[int]
    untilize_out: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: Any = ..., in0_block_w: Any = ..., out_subblock_h: Any = ..., out_subblock_w: Any = ..., out_block_h: Any = ..., out_block_w: Any = ..., per_core_m: Any = ..., per_core_n: Any = ..., fuse_batch: Any = ..., fused_activation: Any = ..., mcast_in0: Any = ..., gather_in0: Any = ..., hop_cores: Any = ..., num_global_cb_receivers: Any = ..., untilize_out: Any = ..., **others: Any) -> _core.Offset: ...

class MatmulMultiCoreReuseMultiCast1DProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulMultiCoreReuseMultiCast1DProgramConfig]]
    def add_compute_with_storage_grid_size(self, value: Any) -> None: ...
    def add_in0_block_w(self, value: Any) -> None: ...
    def add_out_subblock_h(self, value: Any) -> None: ...
    def add_out_subblock_w(self, value: Any) -> None: ...
    def add_out_block_h(self, value: Any) -> None: ...
    def add_out_block_w(self, value: Any) -> None: ...
    def add_per_core_m(self, value: Any) -> None: ...
    def add_per_core_n(self, value: Any) -> None: ...
    def add_fuse_batch(self, value: Any) -> None: ...
    def add_fused_activation(self, value: Any) -> None: ...
    def add_mcast_in0(self, value: Any) -> None: ...
    def add_gather_in0(self, value: Any) -> None: ...
    def add_hop_cores(self, value: Any) -> None: ...
    def add_num_global_cb_receivers(self, value: Any) -> None: ...
    def add_untilize_out(self, value: Any) -> None: ...

class MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig(_core.Table):
    __slots__ = ()
    in0_block_w: Final[int]
    per_core_m: Final[int]
    per_core_n: Final[int]
    fused_activation: Final[UnaryWithParam | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in0_block_w: Any = ..., per_core_m: Any = ..., per_core_n: Any = ..., fused_activation: Any = ..., **others: Any) -> _core.Offset: ...

class MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig]]
    def add_in0_block_w(self, value: Any) -> None: ...
    def add_per_core_m(self, value: Any) -> None: ...
    def add_per_core_n(self, value: Any) -> None: ...
    def add_fused_activation(self, value: Any) -> None: ...

class MatmulMultiCoreReuseMultiCastProgramConfig(_core.Table):
    __slots__ = ()
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    in0_block_w: Final[int]
    out_subblock_h: Final[int]
    out_subblock_w: Final[int]
    out_block_h: Final[int]
    out_block_w: Final[int]
    per_core_m: Final[int]
    per_core_n: Final[int]
    transpose_mcast: Final[bool]
    fused_activation: Final[UnaryWithParam | Any]
    fuse_batch: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: Any = ..., in0_block_w: Any = ..., out_subblock_h: Any = ..., out_subblock_w: Any = ..., out_block_h: Any = ..., out_block_w: Any = ..., per_core_m: Any = ..., per_core_n: Any = ..., transpose_mcast: Any = ..., fused_activation: Any = ..., fuse_batch: Any = ..., **others: Any) -> _core.Offset: ...

class MatmulMultiCoreReuseMultiCastProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulMultiCoreReuseMultiCastProgramConfig]]
    def add_compute_with_storage_grid_size(self, value: Any) -> None: ...
    def add_in0_block_w(self, value: Any) -> None: ...
    def add_out_subblock_h(self, value: Any) -> None: ...
    def add_out_subblock_w(self, value: Any) -> None: ...
    def add_out_block_h(self, value: Any) -> None: ...
    def add_out_block_w(self, value: Any) -> None: ...
    def add_per_core_m(self, value: Any) -> None: ...
    def add_per_core_n(self, value: Any) -> None: ...
    def add_transpose_mcast(self, value: Any) -> None: ...
    def add_fused_activation(self, value: Any) -> None: ...
    def add_fuse_batch(self, value: Any) -> None: ...

class MatmulMultiCoreReuseProgramConfig(_core.Table):
    __slots__ = ()
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    in0_block_w: Final[int]
    out_subblock_h: Final[int]
    out_subblock_w: Final[int]
    per_core_m: Final[int]
    per_core_n: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: Any = ..., in0_block_w: Any = ..., out_subblock_h: Any = ..., out_subblock_w: Any = ..., per_core_m: Any = ..., per_core_n: Any = ..., **others: Any) -> _core.Offset: ...

class MatmulMultiCoreReuseProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulMultiCoreReuseProgramConfig]]
    def add_compute_with_storage_grid_size(self, value: Any) -> None: ...
    def add_in0_block_w(self, value: Any) -> None: ...
    def add_out_subblock_h(self, value: Any) -> None: ...
    def add_out_subblock_w(self, value: Any) -> None: ...
    def add_per_core_m(self, value: Any) -> None: ...
    def add_per_core_n(self, value: Any) -> None: ...

class MatmulOp(_core.Table):
    __slots__ = ()
    a: Final[TensorRef | Any]
    b: Final[TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    transpose_a: Final[bool]
    transpose_b: Final[bool]
    matmul_program_config_type: Final[MatmulProgramConfig | Any]
    matmul_program_config: Final[MatmulMultiCoreReuseProgramConfig | MatmulMultiCoreReuseMultiCastProgramConfig | MatmulMultiCoreReuseMultiCast1DProgramConfig | MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig | Any]
    activation: Final[str | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    in0: Final[TensorRef | _common.TensorRef | Any]
    in1: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, a: Any = ..., b: Any = ..., out: Any = ..., transpose_a: Any = ..., transpose_b: Any = ..., matmul_program_config_type: Any = ..., matmul_program_config: Any = ..., activation: Any = ..., compute_config: Any = ..., in0: Any = ..., in1: Any = ..., **others: Any) -> _core.Offset: ...

class MatmulOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulOp]]
    def add_a(self, value: Any) -> None: ...
    def add_b(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_transpose_a(self, value: Any) -> None: ...
    def add_transpose_b(self, value: Any) -> None: ...
    def add_matmul_program_config_type(self, value: Any) -> None: ...
    def add_matmul_program_config(self, value: Any) -> None: ...
    def add_activation(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_in0(self, value: Any) -> None: ...
    def add_in1(self, value: Any) -> None: ...

class MatmulProgramConfig(_classes.Member):
    MatmulMultiCoreReuseMultiCast1DProgramConfig = "MatmulMultiCoreReuseMultiCast1DProgramConfig"
    MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig = "MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig"
    MatmulMultiCoreReuseMultiCastProgramConfig = "MatmulMultiCoreReuseMultiCastProgramConfig"
    MatmulMultiCoreReuseProgramConfig = "MatmulMultiCoreReuseProgramConfig"

class MaxPool2dExtraParams(_core.Table):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /, **others: Any) -> _core.Offset: ...

class MaxPool2dExtraParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MaxPool2dExtraParams]]

class MaxPool2dOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    channels: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    ceil_mode: Final[bool]
    device: Final[_common.DeviceRef | Any]
    kernel_height: Final[int]
    kernel_width: Final[int]
    stride_height: Final[int]
    stride_width: Final[int]
    dilation_height: Final[int]
    dilation_width: Final[int]
    padding_height: Final[int]
    padding_width: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., channels: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., dilation: Any = ..., ceil_mode: Any = ..., device: Any = ..., kernel_height: Any = ..., kernel_width: Any = ..., stride_height: Any = ..., stride_width: Any = ..., dilation_height: Any = ..., dilation_width: Any = ..., padding_height: Any = ..., padding_width: Any = ..., **others: Any) -> _core.Offset: ...

class MaxPool2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MaxPool2dOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_channels(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_ceil_mode(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_kernel_height(self, value: Any) -> None: ...
    def add_kernel_width(self, value: Any) -> None: ...
    def add_stride_height(self, value: Any) -> None: ...
    def add_stride_width(self, value: Any) -> None: ...
    def add_dilation_height(self, value: Any) -> None: ...
    def add_dilation_width(self, value: Any) -> None: ...
    def add_padding_height(self, value: Any) -> None: ...
    def add_padding_width(self, value: Any) -> None: ...

class MaxPool2dWithIndicesOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    result_indices: Final[TensorRef | Any]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    channels: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    memory_config: Final[MemoryConfig | Any]
    applied_shard_scheme: Final[TensorMemoryLayout]
    ceil_mode: Final[bool]
    reallocate_halo_output: Final[bool]
    config_tensors_in_dram: Final[bool]
    in_place_halo: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., result: Any = ..., result_indices: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., channels: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., dilation: Any = ..., memory_config: Any = ..., applied_shard_scheme: Any = ..., ceil_mode: Any = ..., reallocate_halo_output: Any = ..., config_tensors_in_dram: Any = ..., in_place_halo: Any = ..., **others: Any) -> _core.Offset: ...

class MaxPool2dWithIndicesOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MaxPool2dWithIndicesOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_result(self, value: Any) -> None: ...
    def add_result_indices(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_channels(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_applied_shard_scheme(self, value: Any) -> None: ...
    def add_ceil_mode(self, value: Any) -> None: ...
    def add_reallocate_halo_output(self, value: Any) -> None: ...
    def add_config_tensors_in_dram(self, value: Any) -> None: ...
    def add_in_place_halo(self, value: Any) -> None: ...

class MemoryConfig(_core.Table):
    __slots__ = ()
    tensor_memory_layout: Final[TensorMemoryLayout]
    buffer_type: Final[_common.BufferType]
    shard_spec: Final[ShardSpec | Any]
    nd_shard_spec: Final[NDShardSpec | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tensor_memory_layout: Any = ..., buffer_type: Any = ..., shard_spec: Any = ..., nd_shard_spec: Any = ..., **others: Any) -> _core.Offset: ...

class MemoryConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryConfig]]
    def add_tensor_memory_layout(self, value: Any) -> None: ...
    def add_buffer_type(self, value: Any) -> None: ...
    def add_shard_spec(self, value: Any) -> None: ...
    def add_nd_shard_spec(self, value: Any) -> None: ...

class MemoryDesc(_core.Table):
    __slots__ = ()
    storage_type: Final[StorageType]
    tile_shape: Final[_common.Dim2d | Any]
    data_type: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, storage_type: Any = ..., tile_shape: Any = ..., data_type: Any = ..., memory_config: Any = ..., size: Any = ..., **others: Any) -> _core.Offset: ...

class MemoryDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryDesc]]
    def add_storage_type(self, value: Any) -> None: ...
    def add_tile_shape(self, value: Any) -> None: ...
    def add_data_type(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_size(self, value: Any) -> None: ...

class MemorySnapshotOp(_core.Table):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    file_path: Final[str | Any]
    result: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: Any = ..., file_path: Any = ..., result: Any = ..., **others: Any) -> _core.Offset: ...

class MemorySnapshotOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemorySnapshotOp]]
    def add_operand(self, value: Any) -> None: ...
    def add_file_path(self, value: Any) -> None: ...
    def add_result(self, value: Any) -> None: ...

class MeshComposerConfig(_core.Table):
    __slots__ = ()
    dims: Final[_core.Vector[int] | Any]
    mesh_shape_override: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dims: Any = ..., mesh_shape_override: Any = ..., **others: Any) -> _core.Offset: ...

class MeshComposerConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshComposerConfig]]
    def add_dims(self, value: Any) -> None: ...
    def add_mesh_shape_override(self, value: Any) -> None: ...

class MeshCoord(_core.Table):
    __slots__ = ()
    coords: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, coords: Any = ..., **others: Any) -> _core.Offset: ...

class MeshCoordBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshCoord]]
    def add_coords(self, value: Any) -> None: ...

class MeshCoordRange(_core.Table):
    __slots__ = ()
    start: Final[MeshCoord | Any]
    end: Final[MeshCoord | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, start: Any = ..., end: Any = ..., **others: Any) -> _core.Offset: ...

class MeshCoordRangeBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshCoordRange]]
    def add_start(self, value: Any) -> None: ...
    def add_end(self, value: Any) -> None: ...

class MeshMapperConfig(_core.Table):
    __slots__ = ()
    placements: Final[_core.Vector[Placement] | Any]
    mesh_shape_override: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, placements: Any = ..., mesh_shape_override: Any = ..., **others: Any) -> _core.Offset: ...

class MeshMapperConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshMapperConfig]]
    def add_placements(self, value: Any) -> None: ...
    def add_mesh_shape_override(self, value: Any) -> None: ...

class MeshPartitionOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    dim: Final[int]
    cluster_axis: Final[int]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., dim: Any = ..., cluster_axis: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class MeshPartitionOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshPartitionOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class MeshProgram(_core.Table):
    __slots__ = ()
    device_range: Final[MeshCoordRange | Any]
    program: Final[ProgramDescriptor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device_range: Any = ..., program: Any = ..., **others: Any) -> _core.Offset: ...

class MeshProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshProgram]]
    def add_device_range(self, value: Any) -> None: ...
    def add_program(self, value: Any) -> None: ...

class MeshProgramDescriptor(_core.Table):
    __slots__ = ()
    mesh_programs: Final[_core.Vector[MeshProgram] | Any]
    fabric_connection_config: Final[_common.FabricConnectionConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, mesh_programs: Any = ..., fabric_connection_config: Any = ..., **others: Any) -> _core.Offset: ...

class MeshProgramDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshProgramDescriptor]]
    def add_mesh_programs(self, value: Any) -> None: ...
    def add_fabric_connection_config(self, value: Any) -> None: ...

class MeshShardDirection(_classes.Member):
    FullToShardShape = "FullToShardShape"
    ShardToFullShape = "ShardToFullShape"

class MeshShardOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    shard_direction: Final[_common.MeshShardDirection | MeshShardDirection | int]
    shard_type: Final[_common.MeshShardType | MeshShardType | int]
    shard_shape: Final[_core.Vector[int] | Any]
    shard_dims: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., device: Any = ..., shard_direction: Any = ..., shard_type: Any = ..., shard_shape: Any = ..., shard_dims: Any = ..., **others: Any) -> _core.Offset: ...

class MeshShardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshShardOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_shard_direction(self, value: Any) -> None: ...
    def add_shard_type(self, value: Any) -> None: ...
    def add_shard_shape(self, value: Any) -> None: ...
    def add_shard_dims(self, value: Any) -> None: ...

class MeshShardType(_classes.Member):
    Devices = "Devices"
    Identity = "Identity"
    Manual = "Manual"
    Maximal = "Maximal"
    Replicate = "Replicate"

class MoeComputeOp(_core.Table):
    __slots__ = ()
    tilize_input_tensor: Final[TensorRef | Any]
    tilize_expert_indices_tensor: Final[TensorRef | Any]
    tilize_expert_scores_tensor: Final[TensorRef | Any]
    tilize_expert_mapping_tensor: Final[TensorRef | Any]
    matmul_w0_w1_tensor: Final[TensorRef | Any]
    matmul_w2_tensor: Final[TensorRef | Any]
    optional_output_tensor: Final[TensorRef | Any]
    cross_device_semaphore: Final[GlobalSemaphoreRef | Any]
    device: Final[_common.DeviceRef | Any]
    layer_id: Final[int]
    output_height_shard_dim: Final[int]
    intermediate_size: Final[int]
    has_bias: Final[bool]
    cluster_axis: Final[int]
    activation_function: Final[_common.MoEActivationFunction]
    num_links: Final[int]
    topology: Final[_common.Topology]
    mux_core_range_set: Final[CoreRangeSet | Any]
    combine_output: Final[TensorRef | Any]
    compute_only: Final[bool]
    per_expert_total_tokens: Final[TensorRef | Any]
    expert_activation: Final[TensorRef | Any]
    expert_to_token: Final[TensorRef | Any]
    tilize_output: Final[TensorRef | Any]
    matmul_output: Final[TensorRef | Any]
    bh_ring_size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tilize_input_tensor: Any = ..., tilize_expert_indices_tensor: Any = ..., tilize_expert_scores_tensor: Any = ..., tilize_expert_mapping_tensor: Any = ..., matmul_w0_w1_tensor: Any = ..., matmul_w2_tensor: Any = ..., optional_output_tensor: Any = ..., cross_device_semaphore: Any = ..., device: Any = ..., layer_id: Any = ..., output_height_shard_dim: Any = ..., intermediate_size: Any = ..., has_bias: Any = ..., cluster_axis: Any = ..., activation_function: Any = ..., num_links: Any = ..., topology: Any = ..., mux_core_range_set: Any = ..., combine_output: Any = ..., compute_only: Any = ..., per_expert_total_tokens: Any = ..., expert_activation: Any = ..., expert_to_token: Any = ..., tilize_output: Any = ..., matmul_output: Any = ..., bh_ring_size: Any = ..., **others: Any) -> _core.Offset: ...

class MoeComputeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MoeComputeOp]]
    def add_tilize_input_tensor(self, value: Any) -> None: ...
    def add_tilize_expert_indices_tensor(self, value: Any) -> None: ...
    def add_tilize_expert_scores_tensor(self, value: Any) -> None: ...
    def add_tilize_expert_mapping_tensor(self, value: Any) -> None: ...
    def add_matmul_w0_w1_tensor(self, value: Any) -> None: ...
    def add_matmul_w2_tensor(self, value: Any) -> None: ...
    def add_optional_output_tensor(self, value: Any) -> None: ...
    def add_cross_device_semaphore(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_layer_id(self, value: Any) -> None: ...
    def add_output_height_shard_dim(self, value: Any) -> None: ...
    def add_intermediate_size(self, value: Any) -> None: ...
    def add_has_bias(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_activation_function(self, value: Any) -> None: ...
    def add_num_links(self, value: Any) -> None: ...
    def add_topology(self, value: Any) -> None: ...
    def add_mux_core_range_set(self, value: Any) -> None: ...
    def add_combine_output(self, value: Any) -> None: ...
    def add_compute_only(self, value: Any) -> None: ...
    def add_per_expert_total_tokens(self, value: Any) -> None: ...
    def add_expert_activation(self, value: Any) -> None: ...
    def add_expert_to_token(self, value: Any) -> None: ...
    def add_tilize_output(self, value: Any) -> None: ...
    def add_matmul_output(self, value: Any) -> None: ...
    def add_bh_ring_size(self, value: Any) -> None: ...

class MoeExpertTokenRemapOp(_core.Table):
    __slots__ = ()
    topk_tensor: Final[TensorRef | Any]
    expert_mapping: Final[TensorRef | Any]
    expert_metadata: Final[TensorRef | Any]
    mapping: Final[TensorRef | Any]
    reduced: Final[TensorRef | Any]
    reduction_size: Final[int]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, topk_tensor: Any = ..., expert_mapping: Any = ..., expert_metadata: Any = ..., mapping: Any = ..., reduced: Any = ..., reduction_size: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class MoeExpertTokenRemapOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MoeExpertTokenRemapOp]]
    def add_topk_tensor(self, value: Any) -> None: ...
    def add_expert_mapping(self, value: Any) -> None: ...
    def add_expert_metadata(self, value: Any) -> None: ...
    def add_mapping(self, value: Any) -> None: ...
    def add_reduced(self, value: Any) -> None: ...
    def add_reduction_size(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class MoeGptOp(_core.Table):
    __slots__ = ()
    input_tensor: Final[TensorRef | Any]
    expert_indices: Final[TensorRef | Any]
    expert_scores: Final[TensorRef | Any]
    expert_mapping: Final[TensorRef | Any]
    w0_w1_tensor: Final[TensorRef | Any]
    w2_tensor: Final[TensorRef | Any]
    output_height_shard_dim: Final[int]
    output_width_shard_dim: Final[int]
    hidden_size: Final[int]
    cluster_axis: Final[int]
    token_counts: Final[TensorRef | Any]
    activation_records: Final[TensorRef | Any]
    token_indices: Final[TensorRef | Any]
    tilize_out: Final[TensorRef | Any]
    tilize_out_rm: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input_tensor: Any = ..., expert_indices: Any = ..., expert_scores: Any = ..., expert_mapping: Any = ..., w0_w1_tensor: Any = ..., w2_tensor: Any = ..., output_height_shard_dim: Any = ..., output_width_shard_dim: Any = ..., hidden_size: Any = ..., cluster_axis: Any = ..., token_counts: Any = ..., activation_records: Any = ..., token_indices: Any = ..., tilize_out: Any = ..., tilize_out_rm: Any = ..., **others: Any) -> _core.Offset: ...

class MoeGptOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MoeGptOp]]
    def add_input_tensor(self, value: Any) -> None: ...
    def add_expert_indices(self, value: Any) -> None: ...
    def add_expert_scores(self, value: Any) -> None: ...
    def add_expert_mapping(self, value: Any) -> None: ...
    def add_w0_w1_tensor(self, value: Any) -> None: ...
    def add_w2_tensor(self, value: Any) -> None: ...
    def add_output_height_shard_dim(self, value: Any) -> None: ...
    def add_output_width_shard_dim(self, value: Any) -> None: ...
    def add_hidden_size(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_token_counts(self, value: Any) -> None: ...
    def add_activation_records(self, value: Any) -> None: ...
    def add_token_indices(self, value: Any) -> None: ...
    def add_tilize_out(self, value: Any) -> None: ...
    def add_tilize_out_rm(self, value: Any) -> None: ...

class MorehCumSumOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim: Final[int]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., dim: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class MorehCumSumOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MorehCumSumOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class NDShardSpec(_core.Table):
    __slots__ = ()
    core_range_set: Final[CoreRangeSet | Any]
    shape: Final[_core.Vector[int] | Any]
    orientation: Final[ShardOrientation]
    distribution_strategy: Final[ShardDistributionStrategy]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: Any = ..., shape: Any = ..., orientation: Any = ..., distribution_strategy: Any = ..., **others: Any) -> _core.Offset: ...

class NDShardSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NDShardSpec]]
    def add_core_range_set(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...
    def add_orientation(self, value: Any) -> None: ...
    def add_distribution_strategy(self, value: Any) -> None: ...

class NLPConcatHeadsDecodeOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    num_heads: Final[int]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., num_heads: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class NLPConcatHeadsDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NLPConcatHeadsDecodeOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_num_heads(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class NLPConcatHeadsOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class NLPConcatHeadsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NLPConcatHeadsOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class NLPCreateQKVHeadsDecodeOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    q_out: Final[TensorRef | Any]
    k_out: Final[TensorRef | Any]
    v_out: Final[TensorRef | Any]
    num_heads: Final[int]
    num_kv_heads: Final[int]
    overlap_qk_coregrid: Final[bool]
    batch_offset: Final[TensorRef | Any]
    slice_size: Final[int]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., q_out: Any = ..., k_out: Any = ..., v_out: Any = ..., num_heads: Any = ..., num_kv_heads: Any = ..., overlap_qk_coregrid: Any = ..., batch_offset: Any = ..., slice_size: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class NLPCreateQKVHeadsDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NLPCreateQKVHeadsDecodeOp]]
    def add_input(self, value: Any) -> None: ...
    def add_q_out(self, value: Any) -> None: ...
    def add_k_out(self, value: Any) -> None: ...
    def add_v_out(self, value: Any) -> None: ...
    def add_num_heads(self, value: Any) -> None: ...
    def add_num_kv_heads(self, value: Any) -> None: ...
    def add_overlap_qk_coregrid(self, value: Any) -> None: ...
    def add_batch_offset(self, value: Any) -> None: ...
    def add_slice_size(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class NamedFullOp(_core.Table):
    __slots__ = ()
    type: Final[NamedFullOpType]
    device: Final[_common.DeviceRef | Any]
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., device: Any = ..., shape: Any = ..., dtype: Any = ..., layout: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class NamedFullOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NamedFullOp]]
    def add_type(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class NamedFullOpType(_classes.Member):
    Ones = "Ones"
    Zeros = "Zeros"

class Noc(_classes.Member):
    Noc0 = "Noc0"
    Noc1 = "Noc1"

class NocMode(_classes.Member):
    DM_DEDICATED_NOC = "DM_DEDICATED_NOC"
    DM_DYNAMIC_NOC = "DM_DYNAMIC_NOC"

class NonUniformScale2D(_core.Table):
    __slots__ = ()
    scale: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: Any = ..., **others: Any) -> _core.Offset: ...

class NonUniformScale2DBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NonUniformScale2D]]
    def add_scale(self, value: Any) -> None: ...

class NumberType(_classes.Member):
    FP = "FP"
    I32 = "I32"

class OnesOp(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    device: Final[_common.DeviceRef | Any]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: Any = ..., dtype: Any = ..., layout: Any = ..., device: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class OnesOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[OnesOp]]
    def add_shape(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class OpType(_classes.Member):
    AdamWOp = "AdamWOp"
    AggregateTensorOp = "AggregateTensorOp"
    AllGatherOp = "AllGatherOp"
    AllReduceAsyncOp = "AllReduceAsyncOp"
    AllReduceOp = "AllReduceOp"
    AllToAllCombineOp = "AllToAllCombineOp"
    AllToAllDispatchMetadataOp = "AllToAllDispatchMetadataOp"
    AllToAllDispatchOp = "AllToAllDispatchOp"
    AllocateMoeComputeSemaphoreOp = "AllocateMoeComputeSemaphoreOp"
    AnnotateOp = "AnnotateOp"
    ArangeOp = "ArangeOp"
    AssignOp = "AssignOp"
    BatchNormInferenceOp = "BatchNormInferenceOp"
    BatchNormOp = "BatchNormOp"
    BatchNormTrainingOp = "BatchNormTrainingOp"
    BeginTraceCaptureOp = "BeginTraceCaptureOp"
    BitcastConvertOp = "BitcastConvertOp"
    BreakpointOp = "BreakpointOp"
    CaptureOrExecuteTraceOp = "CaptureOrExecuteTraceOp"
    ChunkedScaledDotProductAttentionOp = "ChunkedScaledDotProductAttentionOp"
    CloseDeviceOp = "CloseDeviceOp"
    CollectivePermuteOp = "CollectivePermuteOp"
    ConcatOp = "ConcatOp"
    ConcatenateHeadsOp = "ConcatenateHeadsOp"
    ConstantOp = "ConstantOp"
    ConstructTensorOp = "ConstructTensorOp"
    Conv1dOp = "Conv1dOp"
    Conv2dOp = "Conv2dOp"
    Conv3dOp = "Conv3dOp"
    ConvTranspose2dOp = "ConvTranspose2dOp"
    CopyOp = "CopyOp"
    CpuOp = "CpuOp"
    CreateGlobalSemaphoreOp = "CreateGlobalSemaphoreOp"
    CumProdOp = "CumProdOp"
    CumSumOp = "CumSumOp"
    DeallocOp = "DeallocOp"
    DeallocateOp = "DeallocateOp"
    DistributeTensorOp = "DistributeTensorOp"
    DistributedRMSNormOp = "DistributedRMSNormOp"
    DitRMSNormUnaryFusedOp = "DitRMSNormUnaryFusedOp"
    DropoutOp = "DropoutOp"
    DumpTensorOp = "DumpTensorOp"
    EltwiseBinaryCompositeOp = "EltwiseBinaryCompositeOp"
    EltwiseBinaryCompositeScalarOp = "EltwiseBinaryCompositeScalarOp"
    EltwiseBinaryOp = "EltwiseBinaryOp"
    EltwiseOp = "EltwiseOp"
    EltwiseQuantizationOp = "EltwiseQuantizationOp"
    EltwiseTernaryWhereOp = "EltwiseTernaryWhereOp"
    EltwiseUnaryCompositeOp = "EltwiseUnaryCompositeOp"
    EltwiseUnaryOp = "EltwiseUnaryOp"
    EmbeddingBackwardOp = "EmbeddingBackwardOp"
    EmbeddingOp = "EmbeddingOp"
    EmptyOp = "EmptyOp"
    EndTraceCaptureOp = "EndTraceCaptureOp"
    ExecuteTraceOp = "ExecuteTraceOp"
    ExperimentalEltwiseBinaryBackwardOp = "ExperimentalEltwiseBinaryBackwardOp"
    FillCacheOp = "FillCacheOp"
    FlashMlaPrefillOp = "FlashMlaPrefillOp"
    FromDeviceOp = "FromDeviceOp"
    FullOp = "FullOp"
    FuncCallOp = "FuncCallOp"
    GatherOp = "GatherOp"
    GenericOp = "GenericOp"
    GetDeviceOp = "GetDeviceOp"
    GlobalAvgPool2dOp = "GlobalAvgPool2dOp"
    GroupNormOp = "GroupNormOp"
    IndexerScoreDsaOp = "IndexerScoreDsaOp"
    LayerNormOp = "LayerNormOp"
    LayerNormPostAllGatherOp = "LayerNormPostAllGatherOp"
    LayerNormPreAllGatherOp = "LayerNormPreAllGatherOp"
    LinearOp = "LinearOp"
    LoadCachedOp = "LoadCachedOp"
    LoadTensorOp = "LoadTensorOp"
    MatmulOp = "MatmulOp"
    MaxPool2dOp = "MaxPool2dOp"
    MaxPool2dWithIndicesOp = "MaxPool2dWithIndicesOp"
    MemorySnapshotOp = "MemorySnapshotOp"
    MeshPartitionOp = "MeshPartitionOp"
    MeshShardOp = "MeshShardOp"
    MoeComputeOp = "MoeComputeOp"
    MoeExpertTokenRemapOp = "MoeExpertTokenRemapOp"
    MoeGptOp = "MoeGptOp"
    MorehCumSumOp = "MorehCumSumOp"
    NLPConcatHeadsDecodeOp = "NLPConcatHeadsDecodeOp"
    NLPConcatHeadsOp = "NLPConcatHeadsOp"
    NLPCreateQKVHeadsDecodeOp = "NLPCreateQKVHeadsDecodeOp"
    NamedFullOp = "NamedFullOp"
    OnesOp = "OnesOp"
    OpenDeviceOp = "OpenDeviceOp"
    PadOp = "PadOp"
    PagedFillCacheOp = "PagedFillCacheOp"
    PagedFlashMultiLatentAttentionDecodeOp = "PagedFlashMultiLatentAttentionDecodeOp"
    PagedScaledDotProductAttentionDecodeOp = "PagedScaledDotProductAttentionDecodeOp"
    PagedUpdateCacheOp = "PagedUpdateCacheOp"
    PermuteOp = "PermuteOp"
    PointToPointOp = "PointToPointOp"
    Pool2dOp = "Pool2dOp"
    PrepareConv2dBiasOp = "PrepareConv2dBiasOp"
    PrepareConv2dWeightsOp = "PrepareConv2dWeightsOp"
    PrepareConv3dWeightsOp = "PrepareConv3dWeightsOp"
    PrepareConvTranspose2dBiasOp = "PrepareConvTranspose2dBiasOp"
    PrepareConvTranspose2dWeightsOp = "PrepareConvTranspose2dWeightsOp"
    PrepareMoEComputeW0W1WeightsOp = "PrepareMoEComputeW0W1WeightsOp"
    PrepareMoEComputeW2WeightsOp = "PrepareMoEComputeW2WeightsOp"
    PrintOp = "PrintOp"
    RMSNormOp = "RMSNormOp"
    RMSNormPreAllGatherOp = "RMSNormPreAllGatherOp"
    RandOp = "RandOp"
    ReduceScatterOp = "ReduceScatterOp"
    ReductionArgMaxOp = "ReductionArgMaxOp"
    ReductionOp = "ReductionOp"
    ReductionProdOp = "ReductionProdOp"
    RegionEndOp = "RegionEndOp"
    RegionStartOp = "RegionStartOp"
    RepeatInterleaveOp = "RepeatInterleaveOp"
    RepeatOp = "RepeatOp"
    ResetGlobalSemaphoreOp = "ResetGlobalSemaphoreOp"
    ReshapeOp = "ReshapeOp"
    RotaryEmbeddingLlamaOp = "RotaryEmbeddingLlamaOp"
    RotaryEmbeddingOp = "RotaryEmbeddingOp"
    SDPABackwardOp = "SDPABackwardOp"
    SDPAForwardOp = "SDPAForwardOp"
    SamplingOp = "SamplingOp"
    ScaledDotProductAttentionDecodeOp = "ScaledDotProductAttentionDecodeOp"
    ScaledDotProductAttentionOp = "ScaledDotProductAttentionOp"
    ScatterOp = "ScatterOp"
    SelectiveReduceCombineOp = "SelectiveReduceCombineOp"
    SliceOp = "SliceOp"
    SoftmaxOp = "SoftmaxOp"
    SortOp = "SortOp"
    SparseMatmulOp = "SparseMatmulOp"
    SplitQueryKeyValueAndSplitHeadsOp = "SplitQueryKeyValueAndSplitHeadsOp"
    ToDTypeOp = "ToDTypeOp"
    ToDeviceOp = "ToDeviceOp"
    ToLayoutOp = "ToLayoutOp"
    ToMemoryConfigOp = "ToMemoryConfigOp"
    TopKOp = "TopKOp"
    TopKRouterGptOp = "TopKRouterGptOp"
    TraceOp = "TraceOp"
    TransposeOp = "TransposeOp"
    TypecastOp = "TypecastOp"
    UpdateCacheOp = "UpdateCacheOp"
    UpsampleOp = "UpsampleOp"
    WriteTensorOp = "WriteTensorOp"
    ZerosOp = "ZerosOp"

class OpenDeviceOp(_core.Table):
    __slots__ = ()
    mesh: Final[_common.Dim2d | Any]
    chip_ids: Final[_core.Vector[int] | Any]
    out: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, mesh: Any = ..., chip_ids: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class OpenDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[OpenDeviceOp]]
    def add_mesh(self, value: Any) -> None: ...
    def add_chip_ids(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class Operation(_core.Table):
    __slots__ = ()
    @property
    def name(self) -> str | None: ...
    type_type: Final[OpType | Any]
    type: Final[_core.Table | OpenDeviceOp | CloseDeviceOp | ToMemoryConfigOp | FullOp | EltwiseOp | MatmulOp | ReductionOp | SoftmaxOp | Any]
    debug_info: Final[str | Any]
    loc_info: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type_type: Any = ..., type: Any = ..., debug_info: Any = ..., loc_info: Any = ..., **others: Any) -> _core.Offset: ...

class OperationBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Operation]]
    def add_type_type(self, value: Any) -> None: ...
    def add_type(self, value: Any) -> None: ...
    def add_debug_info(self, value: Any) -> None: ...
    def add_loc_info(self, value: Any) -> None: ...

class PadOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    padding: Final[_core.Vector[int] | Any]
    value: Final[float]
    use_multicore: Final[bool]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., padding: Any = ..., value: Any = ..., use_multicore: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class PadOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PadOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_use_multicore(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class PagedFillCacheOp(_core.Table):
    __slots__ = ()
    cache: Final[TensorRef | Any]
    input: Final[TensorRef | Any]
    page_table: Final[TensorRef | Any]
    batch_idx_tensor: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cache: Any = ..., input: Any = ..., page_table: Any = ..., batch_idx_tensor: Any = ..., **others: Any) -> _core.Offset: ...

class PagedFillCacheOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PagedFillCacheOp]]
    def add_cache(self, value: Any) -> None: ...
    def add_input(self, value: Any) -> None: ...
    def add_page_table(self, value: Any) -> None: ...
    def add_batch_idx_tensor(self, value: Any) -> None: ...

class PagedFlashMultiLatentAttentionDecodeOp(_core.Table):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    value: Final[TensorRef | Any]
    head_dim_v: Final[int]
    page_table: Final[TensorRef | Any]
    is_causal: Final[bool]
    attention_mask: Final[TensorRef | Any]
    cur_pos_tensor: Final[TensorRef | Any]
    attention_sink: Final[TensorRef | Any]
    scale: Final[float]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: Any = ..., key: Any = ..., value: Any = ..., head_dim_v: Any = ..., page_table: Any = ..., is_causal: Any = ..., attention_mask: Any = ..., cur_pos_tensor: Any = ..., attention_sink: Any = ..., scale: Any = ..., out: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class PagedFlashMultiLatentAttentionDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PagedFlashMultiLatentAttentionDecodeOp]]
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_head_dim_v(self, value: Any) -> None: ...
    def add_page_table(self, value: Any) -> None: ...
    def add_is_causal(self, value: Any) -> None: ...
    def add_attention_mask(self, value: Any) -> None: ...
    def add_cur_pos_tensor(self, value: Any) -> None: ...
    def add_attention_sink(self, value: Any) -> None: ...
    def add_scale(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class PagedScaledDotProductAttentionDecodeOp(_core.Table):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    value: Final[TensorRef | Any]
    page_table: Final[TensorRef | Any]
    is_causal: Final[bool]
    attention_mask: Final[TensorRef | Any]
    cur_pos_tensor: Final[TensorRef | Any]
    attention_sink: Final[TensorRef | Any]
    scale: Final[float]
    sliding_window_size: Final[int]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    program_config: Final[SDPAConfig | Any]
    core_grid: Final[CoreCoord | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: Any = ..., key: Any = ..., value: Any = ..., page_table: Any = ..., is_causal: Any = ..., attention_mask: Any = ..., cur_pos_tensor: Any = ..., attention_sink: Any = ..., scale: Any = ..., sliding_window_size: Any = ..., out: Any = ..., memcfg: Any = ..., program_config: Any = ..., core_grid: Any = ..., **others: Any) -> _core.Offset: ...

class PagedScaledDotProductAttentionDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PagedScaledDotProductAttentionDecodeOp]]
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_page_table(self, value: Any) -> None: ...
    def add_is_causal(self, value: Any) -> None: ...
    def add_attention_mask(self, value: Any) -> None: ...
    def add_cur_pos_tensor(self, value: Any) -> None: ...
    def add_attention_sink(self, value: Any) -> None: ...
    def add_scale(self, value: Any) -> None: ...
    def add_sliding_window_size(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_program_config(self, value: Any) -> None: ...
    def add_core_grid(self, value: Any) -> None: ...

class PagedUpdateCacheOp(_core.Table):
    __slots__ = ()
    cache: Final[TensorRef | Any]
    input: Final[TensorRef | Any]
    update_index: Final[TensorRef | Any]
    share_cache: Final[bool]
    page_table: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cache: Any = ..., input: Any = ..., update_index: Any = ..., share_cache: Any = ..., page_table: Any = ..., **others: Any) -> _core.Offset: ...

class PagedUpdateCacheOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PagedUpdateCacheOp]]
    def add_cache(self, value: Any) -> None: ...
    def add_input(self, value: Any) -> None: ...
    def add_update_index(self, value: Any) -> None: ...
    def add_share_cache(self, value: Any) -> None: ...
    def add_page_table(self, value: Any) -> None: ...

class PerAxisScale(_core.Table):
    __slots__ = ()
    scale: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: Any = ..., **others: Any) -> _core.Offset: ...

class PerAxisScaleBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PerAxisScale]]
    def add_scale(self, value: Any) -> None: ...

class PerAxisZeroPoint(_core.Table):
    __slots__ = ()
    zero_point: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, zero_point: Any = ..., **others: Any) -> _core.Offset: ...

class PerAxisZeroPointBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PerAxisZeroPoint]]
    def add_zero_point(self, value: Any) -> None: ...

class PerTensorScale(_core.Table):
    __slots__ = ()
    scale: Final[float]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: Any = ..., **others: Any) -> _core.Offset: ...

class PerTensorScaleBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PerTensorScale]]
    def add_scale(self, value: Any) -> None: ...

class PerTensorZeroPoint(_core.Table):
    __slots__ = ()
    zero_point: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, zero_point: Any = ..., **others: Any) -> _core.Offset: ...

class PerTensorZeroPointBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PerTensorZeroPoint]]
    def add_zero_point(self, value: Any) -> None: ...

class PermuteOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    permutation: Final[_core.Vector[int] | Any]
    memory_config: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    pad_value: Final[float]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., permutation: Any = ..., memory_config: Any = ..., pad_value: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class PermuteOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PermuteOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_permutation(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_pad_value(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class Placement(NamedTuple):
    type: PlacementType
    dim: int

class PlacementType(_classes.Member):
    Replicate = "Replicate"
    Shard = "Shard"

class PointToPointOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    sender_coord: Final[_core.Vector[int] | Any]
    receiver_coord: Final[_core.Vector[int] | Any]
    optional_output_tensor: Final[TensorRef | Any]
    send_coord: Final[_core.Vector[int] | Any]
    receive_coord: Final[_core.Vector[int] | Any]
    accum_tensor: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., sender_coord: Any = ..., receiver_coord: Any = ..., optional_output_tensor: Any = ..., send_coord: Any = ..., receive_coord: Any = ..., accum_tensor: Any = ..., **others: Any) -> _core.Offset: ...

class PointToPointOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PointToPointOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_sender_coord(self, value: Any) -> None: ...
    def add_receiver_coord(self, value: Any) -> None: ...
    def add_optional_output_tensor(self, value: Any) -> None: ...
    def add_send_coord(self, value: Any) -> None: ...
    def add_receive_coord(self, value: Any) -> None: ...
    def add_accum_tensor(self, value: Any) -> None: ...

class Pool2dExtraParams(_classes.Member):
    AvgPool2dExtraParams = "AvgPool2dExtraParams"
    MaxPool2dExtraParams = "MaxPool2dExtraParams"

class Pool2dOp(_core.Table):
    __slots__ = ()
    type: Final[Pool2dOpType]
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    channels: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    extra_params_type: Final[Pool2dExtraParams | Any]
    extra_params: Final[AvgPool2dExtraParams | MaxPool2dExtraParams | Any]
    memory_config: Final[MemoryConfig | Any]
    applied_shard_scheme: Final[TensorMemoryLayout]
    ceil_mode: Final[bool]
    reallocate_halo_output: Final[bool]
    config_tensors_in_dram: Final[bool]
    in_place_halo: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., in_: Any = ..., out: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., channels: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., dilation: Any = ..., extra_params_type: Any = ..., extra_params: Any = ..., memory_config: Any = ..., applied_shard_scheme: Any = ..., ceil_mode: Any = ..., reallocate_halo_output: Any = ..., config_tensors_in_dram: Any = ..., in_place_halo: Any = ..., **others: Any) -> _core.Offset: ...

class Pool2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Pool2dOp]]
    def add_type(self, value: Any) -> None: ...
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_channels(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_extra_params_type(self, value: Any) -> None: ...
    def add_extra_params(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_applied_shard_scheme(self, value: Any) -> None: ...
    def add_ceil_mode(self, value: Any) -> None: ...
    def add_reallocate_halo_output(self, value: Any) -> None: ...
    def add_config_tensors_in_dram(self, value: Any) -> None: ...
    def add_in_place_halo(self, value: Any) -> None: ...

class Pool2dOpType(_classes.Member):
    AvgPool2d = "AvgPool2d"
    MaxPool2d = "MaxPool2d"

class PrepareConv2dBiasOp(_core.Table):
    __slots__ = ()
    bias_tensor: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    input_memory_config: Final[MemoryConfig | Any]
    input_tensor_layout: Final[_common.TensorLayout]
    in_channels: Final[int]
    out_channels: Final[int]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    groups: Final[int]
    device: Final[_common.DeviceRef | Any]
    input_dtype: Final[_common.DataType]
    output_dtype: Final[_common.DataType]
    conv2d_config: Final[Conv2dConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    conv2d_slice_config: Final[Conv2dSliceConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, bias_tensor: Any = ..., out: Any = ..., input_memory_config: Any = ..., input_tensor_layout: Any = ..., in_channels: Any = ..., out_channels: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., dilation: Any = ..., groups: Any = ..., device: Any = ..., input_dtype: Any = ..., output_dtype: Any = ..., conv2d_config: Any = ..., compute_config: Any = ..., conv2d_slice_config: Any = ..., **others: Any) -> _core.Offset: ...

class PrepareConv2dBiasOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConv2dBiasOp]]
    def add_bias_tensor(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_input_memory_config(self, value: Any) -> None: ...
    def add_input_tensor_layout(self, value: Any) -> None: ...
    def add_in_channels(self, value: Any) -> None: ...
    def add_out_channels(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_input_dtype(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_conv2d_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_conv2d_slice_config(self, value: Any) -> None: ...

class PrepareConv2dWeightsOp(_core.Table):
    __slots__ = ()
    weight_tensor: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    input_memory_config: Final[MemoryConfig | Any]
    input_tensor_layout: Final[_common.TensorLayout]
    weights_format: Final[str | Any]
    in_channels: Final[int]
    out_channels: Final[int]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    has_bias: Final[bool]
    groups: Final[int]
    device: Final[_common.DeviceRef | Any]
    input_dtype: Final[_common.DataType]
    output_dtype: Final[_common.DataType]
    conv2d_config: Final[Conv2dConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    conv2d_slice_config: Final[Conv2dSliceConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, weight_tensor: Any = ..., out: Any = ..., input_memory_config: Any = ..., input_tensor_layout: Any = ..., weights_format: Any = ..., in_channels: Any = ..., out_channels: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., dilation: Any = ..., has_bias: Any = ..., groups: Any = ..., device: Any = ..., input_dtype: Any = ..., output_dtype: Any = ..., conv2d_config: Any = ..., compute_config: Any = ..., conv2d_slice_config: Any = ..., **others: Any) -> _core.Offset: ...

class PrepareConv2dWeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConv2dWeightsOp]]
    def add_weight_tensor(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_input_memory_config(self, value: Any) -> None: ...
    def add_input_tensor_layout(self, value: Any) -> None: ...
    def add_weights_format(self, value: Any) -> None: ...
    def add_in_channels(self, value: Any) -> None: ...
    def add_out_channels(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_has_bias(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_input_dtype(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_conv2d_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_conv2d_slice_config(self, value: Any) -> None: ...

class PrepareConv3dWeightsOp(_core.Table):
    __slots__ = ()
    weight_tensor: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    groups: Final[int]
    c_in_block: Final[int]
    alignment: Final[int]
    device: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, weight_tensor: Any = ..., out: Any = ..., groups: Any = ..., c_in_block: Any = ..., alignment: Any = ..., device: Any = ..., **others: Any) -> _core.Offset: ...

class PrepareConv3dWeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConv3dWeightsOp]]
    def add_weight_tensor(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_c_in_block(self, value: Any) -> None: ...
    def add_alignment(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...

class PrepareConvTranspose2dBiasOp(_core.Table):
    __slots__ = ()
    bias_tensor: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    input_memory_config: Final[MemoryConfig | Any]
    input_tensor_layout: Final[_common.TensorLayout]
    in_channels: Final[int]
    out_channels: Final[int]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    groups: Final[int]
    device: Final[_common.DeviceRef | Any]
    input_dtype: Final[_common.DataType]
    output_dtype: Final[_common.DataType]
    conv2d_config: Final[Conv2dConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    conv2d_slice_config: Final[Conv2dSliceConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, bias_tensor: Any = ..., out: Any = ..., input_memory_config: Any = ..., input_tensor_layout: Any = ..., in_channels: Any = ..., out_channels: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., dilation: Any = ..., groups: Any = ..., device: Any = ..., input_dtype: Any = ..., output_dtype: Any = ..., conv2d_config: Any = ..., compute_config: Any = ..., conv2d_slice_config: Any = ..., **others: Any) -> _core.Offset: ...

class PrepareConvTranspose2dBiasOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConvTranspose2dBiasOp]]
    def add_bias_tensor(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_input_memory_config(self, value: Any) -> None: ...
    def add_input_tensor_layout(self, value: Any) -> None: ...
    def add_in_channels(self, value: Any) -> None: ...
    def add_out_channels(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_input_dtype(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_conv2d_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_conv2d_slice_config(self, value: Any) -> None: ...

class PrepareConvTranspose2dWeightsOp(_core.Table):
    __slots__ = ()
    weight_tensor: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    input_memory_config: Final[MemoryConfig | Any]
    input_tensor_layout: Final[_common.TensorLayout]
    weights_format: Final[str | Any]
    in_channels: Final[int]
    out_channels: Final[int]
    batch_size: Final[int]
    input_height: Final[int]
    input_width: Final[int]
    kernel_size: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    padding: Final[_core.Vector[int] | Any]
    output_padding: Final[_core.Vector[int] | Any]
    dilation: Final[_core.Vector[int] | Any]
    has_bias: Final[bool]
    groups: Final[int]
    device: Final[_common.DeviceRef | Any]
    input_dtype: Final[_common.DataType]
    output_dtype: Final[_common.DataType]
    conv2d_config: Final[Conv2dConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    conv2d_slice_config: Final[Conv2dSliceConfig | Any]
    mirror_kernel: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, weight_tensor: Any = ..., out: Any = ..., input_memory_config: Any = ..., input_tensor_layout: Any = ..., weights_format: Any = ..., in_channels: Any = ..., out_channels: Any = ..., batch_size: Any = ..., input_height: Any = ..., input_width: Any = ..., kernel_size: Any = ..., stride: Any = ..., padding: Any = ..., output_padding: Any = ..., dilation: Any = ..., has_bias: Any = ..., groups: Any = ..., device: Any = ..., input_dtype: Any = ..., output_dtype: Any = ..., conv2d_config: Any = ..., compute_config: Any = ..., conv2d_slice_config: Any = ..., mirror_kernel: Any = ..., **others: Any) -> _core.Offset: ...

class PrepareConvTranspose2dWeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConvTranspose2dWeightsOp]]
    def add_weight_tensor(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_input_memory_config(self, value: Any) -> None: ...
    def add_input_tensor_layout(self, value: Any) -> None: ...
    def add_weights_format(self, value: Any) -> None: ...
    def add_in_channels(self, value: Any) -> None: ...
    def add_out_channels(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_input_height(self, value: Any) -> None: ...
    def add_input_width(self, value: Any) -> None: ...
    def add_kernel_size(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_padding(self, value: Any) -> None: ...
    def add_output_padding(self, value: Any) -> None: ...
    def add_dilation(self, value: Any) -> None: ...
    def add_has_bias(self, value: Any) -> None: ...
    def add_groups(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_input_dtype(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_conv2d_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_conv2d_slice_config(self, value: Any) -> None: ...
    def add_mirror_kernel(self, value: Any) -> None: ...

class PrepareMoEComputeW0W1WeightsOp(_core.Table):
    __slots__ = ()
    w0: Final[TensorRef | Any]
    w1: Final[TensorRef | Any]
    bias_0: Final[TensorRef | Any]
    bias_1: Final[TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    hidden_size: Final[int]
    intermediate_size: Final[int]
    out: Final[TensorRef | Any]
    bh_ring_size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, w0: Any = ..., w1: Any = ..., bias_0: Any = ..., bias_1: Any = ..., device: Any = ..., hidden_size: Any = ..., intermediate_size: Any = ..., out: Any = ..., bh_ring_size: Any = ..., **others: Any) -> _core.Offset: ...

class PrepareMoEComputeW0W1WeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareMoEComputeW0W1WeightsOp]]
    def add_w0(self, value: Any) -> None: ...
    def add_w1(self, value: Any) -> None: ...
    def add_bias_0(self, value: Any) -> None: ...
    def add_bias_1(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_hidden_size(self, value: Any) -> None: ...
    def add_intermediate_size(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_bh_ring_size(self, value: Any) -> None: ...

class PrepareMoEComputeW2WeightsOp(_core.Table):
    __slots__ = ()
    w2: Final[TensorRef | Any]
    bias_2: Final[TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    hidden_size: Final[int]
    intermediate_size: Final[int]
    out: Final[TensorRef | Any]
    bh_ring_size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, w2: Any = ..., bias_2: Any = ..., device: Any = ..., hidden_size: Any = ..., intermediate_size: Any = ..., out: Any = ..., bh_ring_size: Any = ..., **others: Any) -> _core.Offset: ...

class PrepareMoEComputeW2WeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareMoEComputeW2WeightsOp]]
    def add_w2(self, value: Any) -> None: ...
    def add_bias_2(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_hidden_size(self, value: Any) -> None: ...
    def add_intermediate_size(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_bh_ring_size(self, value: Any) -> None: ...

class PrintOp(_core.Table):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    message: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: Any = ..., message: Any = ..., **others: Any) -> _core.Offset: ...

class PrintOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrintOp]]
    def add_operand(self, value: Any) -> None: ...
    def add_message(self, value: Any) -> None: ...

class Program(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    inputs: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    outputs: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    operations: Final[_core.Vector[Operation] | Any]
    dylibs: Final[_core.Vector[_common.DynamicLib] | Any]
    debug_info: Final[_common.DebugInfo | Any]
    private: Final[bool]
    mesh_shape: Final[_common.Dim2d | Any]
    semaphore_inputs: Final[_core.Vector[GlobalSemaphoreRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: Any = ..., inputs: Any = ..., outputs: Any = ..., operations: Any = ..., dylibs: Any = ..., debug_info: Any = ..., private: Any = ..., mesh_shape: Any = ..., semaphore_inputs: Any = ..., **others: Any) -> _core.Offset: ...

class ProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Program]]
    def add_name(self, value: Any) -> None: ...
    def add_inputs(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...
    def add_operations(self, value: Any) -> None: ...
    def add_dylibs(self, value: Any) -> None: ...
    def add_debug_info(self, value: Any) -> None: ...
    def add_private(self, value: Any) -> None: ...
    def add_mesh_shape(self, value: Any) -> None: ...
    def add_semaphore_inputs(self, value: Any) -> None: ...

class ProgramDescriptor(_core.Table):
    __slots__ = ()
    kernels: Final[_core.Vector[KernelDescriptor] | Any]
    semaphores: Final[_core.Vector[SemaphoreDescriptor] | Any]
    cbs: Final[_core.Vector[KernelCBDescriptor] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernels: Any = ..., semaphores: Any = ..., cbs: Any = ..., **others: Any) -> _core.Offset: ...

class ProgramDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ProgramDescriptor]]
    def add_kernels(self, value: Any) -> None: ...
    def add_semaphores(self, value: Any) -> None: ...
    def add_cbs(self, value: Any) -> None: ...

class ProgramType(_classes.Member):
    MeshProgramDescriptor = "MeshProgramDescriptor"
    ProgramDescriptor = "ProgramDescriptor"

class QuantizationOpParams(_core.Table):
    __slots__ = ()
    scale: Final[float]
    zero_point: Final[int]
    axis: Final[int]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: Any = ..., zero_point: Any = ..., axis: Any = ..., output_dtype: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class QuantizationOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[QuantizationOpParams]]
    def add_scale(self, value: Any) -> None: ...
    def add_zero_point(self, value: Any) -> None: ...
    def add_axis(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class QuantizationScale(_classes.Member):
    PerAxisScale = "PerAxisScale"
    PerTensorScale = "PerTensorScale"

class QuantizationZeroPoint(_classes.Member):
    PerAxisZeroPoint = "PerAxisZeroPoint"
    PerTensorZeroPoint = "PerTensorZeroPoint"

class QuantizeDequantizeOpParams(_core.Table):
    __slots__ = ()
    scale_type: Final[QuantizationScale | Any]
    scale: Final[PerTensorScale | PerAxisScale | float | Any]
    zero_point_type: Final[QuantizationZeroPoint | Any]
    zero_point: Final[PerTensorZeroPoint | PerAxisZeroPoint | int | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale_type: Any = ..., scale: Any = ..., zero_point_type: Any = ..., zero_point: Any = ..., **others: Any) -> _core.Offset: ...

class QuantizeDequantizeOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[QuantizeDequantizeOpParams]]
    def add_scale_type(self, value: Any) -> None: ...
    def add_scale(self, value: Any) -> None: ...
    def add_zero_point_type(self, value: Any) -> None: ...
    def add_zero_point(self, value: Any) -> None: ...

class RMSNormOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    epsilon: Final[float]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., bias: Any = ..., epsilon: Any = ..., memory_config: Any = ..., out: Any = ..., compute_config: Any = ..., **others: Any) -> _core.Offset: ...

class RMSNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RMSNormOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_epsilon(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...

class RMSNormPreAllGatherOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    dtype: Final[_common.DataType]
    residual: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    program_config: Final[LayerNormShardedMultiCoreProgramConfig | Any]
    use_2d_core_grid: Final[bool]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., dtype: Any = ..., residual: Any = ..., memory_config: Any = ..., compute_config: Any = ..., program_config: Any = ..., use_2d_core_grid: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class RMSNormPreAllGatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RMSNormPreAllGatherOp]]
    def add_input(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_residual(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_program_config(self, value: Any) -> None: ...
    def add_use_2d_core_grid(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class RandOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    size: Final[_core.Vector[int] | Any]
    low: Final[float]
    high: Final[float]
    seed: Final[int]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., size: Any = ..., low: Any = ..., high: Any = ..., seed: Any = ..., dtype: Any = ..., layout: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class RandOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RandOp]]
    def add_device(self, value: Any) -> None: ...
    def add_size(self, value: Any) -> None: ...
    def add_low(self, value: Any) -> None: ...
    def add_high(self, value: Any) -> None: ...
    def add_seed(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class ReaderKernelConfig(_core.Table):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /, **others: Any) -> _core.Offset: ...

class ReaderKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReaderKernelConfig]]

class ReduceScatterOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    scatter_dim: Final[int]
    reduce_type: Final[int]
    cluster_axis: Final[int]
    sub_device_id: Final[int]
    memory_config: Final[MemoryConfig | Any]
    num_links: Final[int]
    topology: Final[_common.Topology]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    device: Final[_common.DeviceRef | Any]
    scatter_split_dim: Final[int]
    math_op: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., scatter_dim: Any = ..., reduce_type: Any = ..., cluster_axis: Any = ..., sub_device_id: Any = ..., memory_config: Any = ..., num_links: Any = ..., topology: Any = ..., compute_config: Any = ..., device: Any = ..., scatter_split_dim: Any = ..., math_op: Any = ..., **others: Any) -> _core.Offset: ...

class ReduceScatterOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReduceScatterOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_scatter_dim(self, value: Any) -> None: ...
    def add_reduce_type(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_sub_device_id(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_num_links(self, value: Any) -> None: ...
    def add_topology(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_scatter_split_dim(self, value: Any) -> None: ...
    def add_math_op(self, value: Any) -> None: ...

class ReductionArgMaxOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim: Final[int]
    keep_dim: Final[bool]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    use_multicore: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., dim: Any = ..., keep_dim: Any = ..., memcfg: Any = ..., use_multicore: Any = ..., **others: Any) -> _core.Offset: ...

class ReductionArgMaxOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReductionArgMaxOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_keep_dim(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_use_multicore(self, value: Any) -> None: ...

class ReductionOp(_core.Table):
    __slots__ = ()
    type: Final[ReductionOpType]
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim_arg: Final[_core.Vector[int] | Any]
    keep_dim: Final[bool]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., in_: Any = ..., out: Any = ..., dim_arg: Any = ..., keep_dim: Any = ..., compute_config: Any = ..., **others: Any) -> _core.Offset: ...

class ReductionOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReductionOp]]
    def add_type(self, value: Any) -> None: ...
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim_arg(self, value: Any) -> None: ...
    def add_keep_dim(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...

class ReductionOpType(_classes.Member):
    Avg = "Avg"
    Max = "Max"
    Mean = "Mean"
    Min = "Min"
    Sum = "Sum"

class ReductionProdOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim_arg: Final[int]
    keep_dim: Final[bool]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    all_dimensions: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., dim_arg: Any = ..., keep_dim: Any = ..., memcfg: Any = ..., all_dimensions: Any = ..., **others: Any) -> _core.Offset: ...

class ReductionProdOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReductionProdOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim_arg(self, value: Any) -> None: ...
    def add_keep_dim(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_all_dimensions(self, value: Any) -> None: ...

class RegionEndOp(_core.Table):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    region_id: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: Any = ..., result: Any = ..., region_id: Any = ..., **others: Any) -> _core.Offset: ...

class RegionEndOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RegionEndOp]]
    def add_operand(self, value: Any) -> None: ...
    def add_result(self, value: Any) -> None: ...
    def add_region_id(self, value: Any) -> None: ...

class RegionStartOp(_core.Table):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    region_id: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: Any = ..., result: Any = ..., region_id: Any = ..., **others: Any) -> _core.Offset: ...

class RegionStartOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RegionStartOp]]
    def add_operand(self, value: Any) -> None: ...
    def add_result(self, value: Any) -> None: ...
    def add_region_id(self, value: Any) -> None: ...

class RepeatInterleaveOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    repeats: Final[int]
    dim: Final[int]
    memory_config: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., out: Any = ..., repeats: Any = ..., dim: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class RepeatInterleaveOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RepeatInterleaveOp]]
    def add_input(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_repeats(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class RepeatOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    repeat_dims: Final[_core.Vector[int] | Any]
    memcfg: Final[MemoryConfig | Any]
    shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., repeat_dims: Any = ..., memcfg: Any = ..., shape: Any = ..., **others: Any) -> _core.Offset: ...

class RepeatOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RepeatOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_repeat_dims(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...

class ReplicateTensor(_core.Table):
    __slots__ = ()
    replication_factor: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, replication_factor: Any = ..., **others: Any) -> _core.Offset: ...

class ReplicateTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReplicateTensor]]
    def add_replication_factor(self, value: Any) -> None: ...

class RequantizeOpParams(_core.Table):
    __slots__ = ()
    in_scale_type: Final[QuantizationScale | Any]
    in_scale: Final[PerTensorScale | PerAxisScale | float | Any]
    in_zero_point_type: Final[QuantizationZeroPoint | Any]
    in_zero_point: Final[PerTensorZeroPoint | PerAxisZeroPoint | int | Any]
    out_scale_type: Final[QuantizationScale | Any]
    out_scale: Final[PerTensorScale | PerAxisScale | float | Any]
    out_zero_point_type: Final[QuantizationZeroPoint | Any]
    out_zero_point: Final[PerTensorZeroPoint | PerAxisZeroPoint | int | Any]
    axis: Final[int]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_scale_type: Any = ..., in_scale: Any = ..., in_zero_point_type: Any = ..., in_zero_point: Any = ..., out_scale_type: Any = ..., out_scale: Any = ..., out_zero_point_type: Any = ..., out_zero_point: Any = ..., axis: Any = ..., output_dtype: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class RequantizeOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RequantizeOpParams]]
    def add_in_scale_type(self, value: Any) -> None: ...
    def add_in_scale(self, value: Any) -> None: ...
    def add_in_zero_point_type(self, value: Any) -> None: ...
    def add_in_zero_point(self, value: Any) -> None: ...
    def add_out_scale_type(self, value: Any) -> None: ...
    def add_out_scale(self, value: Any) -> None: ...
    def add_out_zero_point_type(self, value: Any) -> None: ...
    def add_out_zero_point(self, value: Any) -> None: ...
    def add_axis(self, value: Any) -> None: ...
    def add_output_dtype(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class ResetGlobalSemaphoreOp(_core.Table):
    __slots__ = ()
    semaphore: Final[GlobalSemaphoreRef | Any]
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, semaphore: Any = ..., value: Any = ..., **others: Any) -> _core.Offset: ...

class ResetGlobalSemaphoreOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ResetGlobalSemaphoreOp]]
    def add_semaphore(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...

class ReshapeOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    shape: Final[_core.Vector[int] | Any]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., shape: Any = ..., memory_config: Any = ..., **others: Any) -> _core.Offset: ...

class ReshapeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReshapeOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...

class RhsParams(_classes.Member):
    FP = "FP"
    I32 = "I32"
    UI32 = "UI32"

class RotaryEmbeddingLlamaOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    cos_cache: Final[TensorRef | Any]
    sin_cache: Final[TensorRef | Any]
    trans_mat: Final[TensorRef | Any]
    is_decode_mode: Final[bool]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., cos_cache: Any = ..., sin_cache: Any = ..., trans_mat: Any = ..., is_decode_mode: Any = ..., out: Any = ..., memcfg: Any = ..., compute_config: Any = ..., **others: Any) -> _core.Offset: ...

class RotaryEmbeddingLlamaOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RotaryEmbeddingLlamaOp]]
    def add_input(self, value: Any) -> None: ...
    def add_cos_cache(self, value: Any) -> None: ...
    def add_sin_cache(self, value: Any) -> None: ...
    def add_trans_mat(self, value: Any) -> None: ...
    def add_is_decode_mode(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...

class RotaryEmbeddingOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    cos_cache: Final[TensorRef | Any]
    sin_cache: Final[TensorRef | Any]
    token_index: Final[int]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., cos_cache: Any = ..., sin_cache: Any = ..., token_index: Any = ..., out: Any = ..., memcfg: Any = ..., compute_config: Any = ..., **others: Any) -> _core.Offset: ...

class RotaryEmbeddingOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RotaryEmbeddingOp]]
    def add_input(self, value: Any) -> None: ...
    def add_cos_cache(self, value: Any) -> None: ...
    def add_sin_cache(self, value: Any) -> None: ...
    def add_token_index(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...

class RuntimeTensorShardingDesc(_core.Table):
    __slots__ = ()
    shard_status: Final[ShardStatus]
    local_shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_status: Any = ..., local_shape: Any = ..., **others: Any) -> _core.Offset: ...

class RuntimeTensorShardingDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RuntimeTensorShardingDesc]]
    def add_shard_status(self, value: Any) -> None: ...
    def add_local_shape(self, value: Any) -> None: ...

class SDPABackwardOp(_core.Table):
    __slots__ = ()
    grad_output: Final[TensorRef | Any]
    attn_output: Final[TensorRef | Any]
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    value: Final[TensorRef | Any]
    intermediates: Final[TensorRef | Any]
    attention_mask: Final[TensorRef | Any]
    mask_type: Final[int]
    dropout_probability: Final[float]
    grad_query: Final[TensorRef | Any]
    grad_key: Final[TensorRef | Any]
    grad_value: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, grad_output: Any = ..., attn_output: Any = ..., query: Any = ..., key: Any = ..., value: Any = ..., intermediates: Any = ..., attention_mask: Any = ..., mask_type: Any = ..., dropout_probability: Any = ..., grad_query: Any = ..., grad_key: Any = ..., grad_value: Any = ..., **others: Any) -> _core.Offset: ...

class SDPABackwardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SDPABackwardOp]]
    def add_grad_output(self, value: Any) -> None: ...
    def add_attn_output(self, value: Any) -> None: ...
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_intermediates(self, value: Any) -> None: ...
    def add_attention_mask(self, value: Any) -> None: ...
    def add_mask_type(self, value: Any) -> None: ...
    def add_dropout_probability(self, value: Any) -> None: ...
    def add_grad_query(self, value: Any) -> None: ...
    def add_grad_key(self, value: Any) -> None: ...
    def add_grad_value(self, value: Any) -> None: ...

class SDPAConfig(_core.Table):
    __slots__ = ()
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    sub_core_grids: Final[CoreRangeSet | Any]
    q_chunk_size: Final[int]
    k_chunk_size: Final[int]
    exp_approx_mode: Final[bool]
    max_cores_per_head_batch: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: Any = ..., sub_core_grids: Any = ..., q_chunk_size: Any = ..., k_chunk_size: Any = ..., exp_approx_mode: Any = ..., max_cores_per_head_batch: Any = ..., **others: Any) -> _core.Offset: ...

class SDPAConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SDPAConfig]]
    def add_compute_with_storage_grid_size(self, value: Any) -> None: ...
    def add_sub_core_grids(self, value: Any) -> None: ...
    def add_q_chunk_size(self, value: Any) -> None: ...
    def add_k_chunk_size(self, value: Any) -> None: ...
    def add_exp_approx_mode(self, value: Any) -> None: ...
    def add_max_cores_per_head_batch(self, value: Any) -> None: ...

class SDPAForwardOp(_core.Table):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    value: Final[TensorRef | Any]
    attention_mask: Final[TensorRef | Any]
    mask_type: Final[int]
    dropout_probability: Final[float]
    return_intermediates: Final[bool]
    out: Final[TensorRef | Any]
    intermediates: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: Any = ..., key: Any = ..., value: Any = ..., attention_mask: Any = ..., mask_type: Any = ..., dropout_probability: Any = ..., return_intermediates: Any = ..., out: Any = ..., intermediates: Any = ..., **others: Any) -> _core.Offset: ...

class SDPAForwardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SDPAForwardOp]]
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_attention_mask(self, value: Any) -> None: ...
    def add_mask_type(self, value: Any) -> None: ...
    def add_dropout_probability(self, value: Any) -> None: ...
    def add_return_intermediates(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_intermediates(self, value: Any) -> None: ...

class SamplingOp(_core.Table):
    __slots__ = ()
    input_values: Final[TensorRef | Any]
    input_indices: Final[TensorRef | Any]
    k: Final[TensorRef | Any]
    p: Final[TensorRef | Any]
    temp: Final[TensorRef | Any]
    seed: Final[int]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input_values: Any = ..., input_indices: Any = ..., k: Any = ..., p: Any = ..., temp: Any = ..., seed: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class SamplingOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SamplingOp]]
    def add_input_values(self, value: Any) -> None: ...
    def add_input_indices(self, value: Any) -> None: ...
    def add_k(self, value: Any) -> None: ...
    def add_p(self, value: Any) -> None: ...
    def add_temp(self, value: Any) -> None: ...
    def add_seed(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class Scale2D(_classes.Member):
    NonUniformScale2D = "NonUniformScale2D"
    UniformScale2D = "UniformScale2D"

class ScaledDotProductAttentionDecodeOp(_core.Table):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    value: Final[TensorRef | Any]
    is_causal: Final[bool]
    attention_mask: Final[TensorRef | Any]
    cur_pos_tensor: Final[TensorRef | Any]
    attention_sink: Final[TensorRef | Any]
    scale: Final[float]
    sliding_window_size: Final[int]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    program_config: Final[SDPAConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: Any = ..., key: Any = ..., value: Any = ..., is_causal: Any = ..., attention_mask: Any = ..., cur_pos_tensor: Any = ..., attention_sink: Any = ..., scale: Any = ..., sliding_window_size: Any = ..., out: Any = ..., memcfg: Any = ..., program_config: Any = ..., **others: Any) -> _core.Offset: ...

class ScaledDotProductAttentionDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ScaledDotProductAttentionDecodeOp]]
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_is_causal(self, value: Any) -> None: ...
    def add_attention_mask(self, value: Any) -> None: ...
    def add_cur_pos_tensor(self, value: Any) -> None: ...
    def add_attention_sink(self, value: Any) -> None: ...
    def add_scale(self, value: Any) -> None: ...
    def add_sliding_window_size(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_program_config(self, value: Any) -> None: ...

class ScaledDotProductAttentionOp(_core.Table):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    value: Final[TensorRef | Any]
    is_causal: Final[bool]
    attention_mask: Final[TensorRef | Any]
    scale: Final[float]
    sliding_window_size: Final[int]
    attention_sink: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: Any = ..., key: Any = ..., value: Any = ..., is_causal: Any = ..., attention_mask: Any = ..., scale: Any = ..., sliding_window_size: Any = ..., attention_sink: Any = ..., out: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class ScaledDotProductAttentionOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ScaledDotProductAttentionOp]]
    def add_query(self, value: Any) -> None: ...
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...
    def add_is_causal(self, value: Any) -> None: ...
    def add_attention_mask(self, value: Any) -> None: ...
    def add_scale(self, value: Any) -> None: ...
    def add_sliding_window_size(self, value: Any) -> None: ...
    def add_attention_sink(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class ScatterOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    index: Final[TensorRef | Any]
    source: Final[TensorRef | Any]
    dim: Final[int]
    memory_config: Final[MemoryConfig | Any]
    scatter_reduce_type: Final[ScatterReduceType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., out: Any = ..., index: Any = ..., source: Any = ..., dim: Any = ..., memory_config: Any = ..., scatter_reduce_type: Any = ..., **others: Any) -> _core.Offset: ...

class ScatterOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ScatterOp]]
    def add_input(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_index(self, value: Any) -> None: ...
    def add_source(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_scatter_reduce_type(self, value: Any) -> None: ...

class ScatterReduceType(_classes.Member):
    Invalid = "Invalid"
    Max = "Max"
    Min = "Min"
    Prod = "Prod"
    Sum = "Sum"

class SelectiveReduceCombineOp(_core.Table):
    __slots__ = ()
    dense_input_tensor: Final[TensorRef | Any]
    dense_activations_tensor: Final[TensorRef | Any]
    dense_token_maps_tensor: Final[TensorRef | Any]
    dense_token_counts_tensor: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    hidden_size: Final[int]
    batch_size: Final[int]
    seq_size: Final[int]
    select_experts_k: Final[int]
    experts: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dense_input_tensor: Any = ..., dense_activations_tensor: Any = ..., dense_token_maps_tensor: Any = ..., dense_token_counts_tensor: Any = ..., out: Any = ..., hidden_size: Any = ..., batch_size: Any = ..., seq_size: Any = ..., select_experts_k: Any = ..., experts: Any = ..., **others: Any) -> _core.Offset: ...

class SelectiveReduceCombineOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SelectiveReduceCombineOp]]
    def add_dense_input_tensor(self, value: Any) -> None: ...
    def add_dense_activations_tensor(self, value: Any) -> None: ...
    def add_dense_token_maps_tensor(self, value: Any) -> None: ...
    def add_dense_token_counts_tensor(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_hidden_size(self, value: Any) -> None: ...
    def add_batch_size(self, value: Any) -> None: ...
    def add_seq_size(self, value: Any) -> None: ...
    def add_select_experts_k(self, value: Any) -> None: ...
    def add_experts(self, value: Any) -> None: ...

class SemaphoreDescriptor(_core.Table):
    __slots__ = ()
    id: Final[int]
    core_type: Final[CoreType]
    core_ranges: Final[CoreRangeSet | Any]
    initial_value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, id: Any = ..., core_type: Any = ..., core_ranges: Any = ..., initial_value: Any = ..., **others: Any) -> _core.Offset: ...

class SemaphoreDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SemaphoreDescriptor]]
    def add_id(self, value: Any) -> None: ...
    def add_core_type(self, value: Any) -> None: ...
    def add_core_ranges(self, value: Any) -> None: ...
    def add_initial_value(self, value: Any) -> None: ...

class ShardDistributionStrategy(_classes.Member):
    Grid2D = "Grid2D"
    RoundRobin1D = "RoundRobin1D"

class ShardMode(_classes.Member):
    Logical = "Logical"
    Physical = "Physical"

class ShardOrientation(_classes.Member):
    ColMajor = "ColMajor"
    RowMajor = "RowMajor"

class ShardSpec(_core.Table):
    __slots__ = ()
    core_range_set: Final[CoreRangeSet | Any]
    shape: Final[_core.Vector[int] | Any]
    orientation: Final[ShardOrientation]
    mode: Final[ShardMode]
    physical_shard_shape: Final[_core.Vector[int] | Any]
    grid: Final[_core.Vector[_common.Dim2dRange] | Any]
    shard_shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: Any = ..., shape: Any = ..., orientation: Any = ..., mode: Any = ..., physical_shard_shape: Any = ..., grid: Any = ..., shard_shape: Any = ..., **others: Any) -> _core.Offset: ...

class ShardSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardSpec]]
    def add_core_range_set(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...
    def add_orientation(self, value: Any) -> None: ...
    def add_mode(self, value: Any) -> None: ...
    def add_physical_shard_shape(self, value: Any) -> None: ...
    def add_grid(self, value: Any) -> None: ...
    def add_shard_shape(self, value: Any) -> None: ...

class ShardStatus(_classes.Member):
    Presharded = "Presharded"
    Unsharded = "Unsharded"

class ShardTensor(_core.Table):
    __slots__ = ()
    shard_dim: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_dim: Any = ..., **others: Any) -> _core.Offset: ...

class ShardTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardTensor]]
    def add_shard_dim(self, value: Any) -> None: ...

class ShardTensor2D(_core.Table):
    __slots__ = ()
    shard_mesh: Final[_common.Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_mesh: Any = ..., **others: Any) -> _core.Offset: ...

class ShardTensor2DBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardTensor2D]]
    def add_shard_mesh(self, value: Any) -> None: ...

class SliceDynamicOpParams(_core.Table):
    __slots__ = ()
    begins: Final[TensorRef | Any]
    ends: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, begins: Any = ..., ends: Any = ..., **others: Any) -> _core.Offset: ...

class SliceDynamicOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SliceDynamicOpParams]]
    def add_begins(self, value: Any) -> None: ...
    def add_ends(self, value: Any) -> None: ...

class SliceOp(_core.Table):
    __slots__ = ()
    type: Final[SliceOpType]
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    step: Final[_core.Vector[int] | Any]
    params_type: Final[SliceOpParams | Any]
    params: Final[SliceStaticOpParams | SliceDynamicOpParams | Any]
    begins: Final[_core.Vector[int] | Any]
    ends: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: Any = ..., in_: Any = ..., out: Any = ..., step: Any = ..., params_type: Any = ..., params: Any = ..., begins: Any = ..., ends: Any = ..., **others: Any) -> _core.Offset: ...

class SliceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SliceOp]]
    def add_type(self, value: Any) -> None: ...
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_step(self, value: Any) -> None: ...
    def add_params_type(self, value: Any) -> None: ...
    def add_params(self, value: Any) -> None: ...
    def add_begins(self, value: Any) -> None: ...
    def add_ends(self, value: Any) -> None: ...

class SliceOpParams(_classes.Member):
    SliceDynamicOpParams = "SliceDynamicOpParams"
    SliceStaticOpParams = "SliceStaticOpParams"

class SliceOpType(_classes.Member):
    SliceDynamicOp = "SliceDynamicOp"
    SliceStaticOp = "SliceStaticOp"

class SliceStaticOpParams(_core.Table):
    __slots__ = ()
    begins: Final[_core.Vector[int] | Any]
    ends: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, begins: Any = ..., ends: Any = ..., **others: Any) -> _core.Offset: ...

class SliceStaticOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SliceStaticOpParams]]
    def add_begins(self, value: Any) -> None: ...
    def add_ends(self, value: Any) -> None: ...

class SoftmaxOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dimension: Final[int]
    numeric_stable: Final[bool]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., dimension: Any = ..., numeric_stable: Any = ..., compute_config: Any = ..., **others: Any) -> _core.Offset: ...

class SoftmaxOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SoftmaxOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dimension(self, value: Any) -> None: ...
    def add_numeric_stable(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...

class SortOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    dim: Final[int]
    descending: Final[bool]
    stable: Final[bool]
    memcfg: Final[MemoryConfig | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., dim: Any = ..., descending: Any = ..., stable: Any = ..., memcfg: Any = ..., outputs: Any = ..., **others: Any) -> _core.Offset: ...

class SortOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SortOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_descending(self, value: Any) -> None: ...
    def add_stable(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...

class SourceType(_classes.Member):
    FILE_PATH = "FILE_PATH"
    SOURCE_CODE = "SOURCE_CODE"

class SparseMatmulOp(_core.Table):
    __slots__ = ()
    a: Final[TensorRef | Any]
    b: Final[TensorRef | Any]
    sparsity: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    is_input_a_sparse: Final[bool]
    is_input_b_sparse: Final[bool]
    nnz: Final[int]
    program_config: Final[MatmulMultiCoreReuseMultiCast1DProgramConfig | Any]
    memory_config: Final[MemoryConfig | Any]
    dtype: Final[_common.DataType]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, a: Any = ..., b: Any = ..., sparsity: Any = ..., out: Any = ..., is_input_a_sparse: Any = ..., is_input_b_sparse: Any = ..., nnz: Any = ..., program_config: Any = ..., memory_config: Any = ..., dtype: Any = ..., compute_config: Any = ..., **others: Any) -> _core.Offset: ...

class SparseMatmulOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SparseMatmulOp]]
    def add_a(self, value: Any) -> None: ...
    def add_b(self, value: Any) -> None: ...
    def add_sparsity(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_is_input_a_sparse(self, value: Any) -> None: ...
    def add_is_input_b_sparse(self, value: Any) -> None: ...
    def add_nnz(self, value: Any) -> None: ...
    def add_program_config(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_compute_config(self, value: Any) -> None: ...

class SplitQueryKeyValueAndSplitHeadsOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    kv_input: Final[TensorRef | Any]
    q_out: Final[TensorRef | Any]
    k_out: Final[TensorRef | Any]
    v_out: Final[TensorRef | Any]
    num_heads: Final[int]
    num_kv_heads: Final[int]
    transpose_key: Final[bool]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., kv_input: Any = ..., q_out: Any = ..., k_out: Any = ..., v_out: Any = ..., num_heads: Any = ..., num_kv_heads: Any = ..., transpose_key: Any = ..., memcfg: Any = ..., **others: Any) -> _core.Offset: ...

class SplitQueryKeyValueAndSplitHeadsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SplitQueryKeyValueAndSplitHeadsOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_kv_input(self, value: Any) -> None: ...
    def add_q_out(self, value: Any) -> None: ...
    def add_k_out(self, value: Any) -> None: ...
    def add_v_out(self, value: Any) -> None: ...
    def add_num_heads(self, value: Any) -> None: ...
    def add_num_kv_heads(self, value: Any) -> None: ...
    def add_transpose_key(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...

class StorageType(_classes.Member):
    Borrowed = "Borrowed"
    Device = "Device"
    Host = "Host"
    MultiDevice = "MultiDevice"
    MultiDeviceHost = "MultiDeviceHost"
    Owned = "Owned"

class TTNNBinary(_core.Table):
    __slots__ = ()
    version: Final[_common.Version | Any]
    schema_hash: Final[str | Any]
    ttmlir_git_hash: Final[str | Any]
    system_desc: Final[_common.SystemDesc | Any]
    mlir: Final[_common.MLIR | Any]
    programs: Final[_core.Vector[Program] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, version: Any = ..., schema_hash: Any = ..., ttmlir_git_hash: Any = ..., system_desc: Any = ..., mlir: Any = ..., programs: Any = ..., **others: Any) -> _core.Offset: ...

class TTNNBinaryBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TTNNBinary]]
    def add_version(self, value: Any) -> None: ...
    def add_schema_hash(self, value: Any) -> None: ...
    def add_ttmlir_git_hash(self, value: Any) -> None: ...
    def add_system_desc(self, value: Any) -> None: ...
    def add_mlir(self, value: Any) -> None: ...
    def add_programs(self, value: Any) -> None: ...

class TensorDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    mesh_shape: Final[_core.Vector[int] | Any]
    layout: Final[LayoutDesc | Any]
    shard_status: Final[ShardStatus]
    local_shape: Final[_core.Vector[int] | Any]
    runtime_tensor_sharding: Final[RuntimeTensorShardingDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: Any = ..., mesh_shape: Any = ..., layout: Any = ..., shard_status: Any = ..., local_shape: Any = ..., runtime_tensor_sharding: Any = ..., **others: Any) -> _core.Offset: ...

class TensorDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorDesc]]
    def add_shape(self, value: Any) -> None: ...
    def add_mesh_shape(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_shard_status(self, value: Any) -> None: ...
    def add_local_shape(self, value: Any) -> None: ...
    def add_runtime_tensor_sharding(self, value: Any) -> None: ...

class TensorMemoryLayout(_classes.Member):
    BlockSharded = "BlockSharded"
    HeightSharded = "HeightSharded"
    Interleaved = "Interleaved"
    NDSharded = "NDSharded"
    SingleBank = "SingleBank"
    WidthSharded = "WidthSharded"

class TensorRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    desc: Final[TensorDesc | Any]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., desc: Any = ..., size: Any = ..., **others: Any) -> _core.Offset: ...

class TensorRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorRef]]
    def add_global_id(self, value: Any) -> None: ...
    def add_desc(self, value: Any) -> None: ...
    def add_size(self, value: Any) -> None: ...

class ToDTypeOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    dtype: Final[_common.DataType]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., dtype: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class ToDTypeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ToDTypeOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class ToDeviceOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., device: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class ToDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ToDeviceOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class ToLayoutOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    layout: Final[_common.TensorLayout]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., layout: Any = ..., dtype: Any = ..., memcfg: Any = ..., out: Any = ..., device: Any = ..., **others: Any) -> _core.Offset: ...

class ToLayoutOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ToLayoutOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...

class ToMemoryConfigOp(_core.Table):
    __slots__ = ()
    in0: Final[TensorRef | _common.TensorRef | Any]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in0: Any = ..., memcfg: Any = ..., out: Any = ..., device: Any = ..., **others: Any) -> _core.Offset: ...

class ToMemoryConfigOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ToMemoryConfigOp]]
    def add_in0(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...

class TopKOp(_core.Table):
    __slots__ = ()
    input_tensor: Final[TensorRef | Any]
    k: Final[int]
    dim: Final[int]
    largest: Final[bool]
    sorted: Final[bool]
    memcfg: Final[MemoryConfig | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input_tensor: Any = ..., k: Any = ..., dim: Any = ..., largest: Any = ..., sorted: Any = ..., memcfg: Any = ..., outputs: Any = ..., **others: Any) -> _core.Offset: ...

class TopKOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TopKOp]]
    def add_input_tensor(self, value: Any) -> None: ...
    def add_k(self, value: Any) -> None: ...
    def add_dim(self, value: Any) -> None: ...
    def add_largest(self, value: Any) -> None: ...
    def add_sorted(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...

class TopKRouterGptOp(_core.Table):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    k: Final[int]
    num_experts: Final[int]
    expert_indices: Final[TensorRef | Any]
    expert_weights: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: Any = ..., weight: Any = ..., bias: Any = ..., k: Any = ..., num_experts: Any = ..., expert_indices: Any = ..., expert_weights: Any = ..., **others: Any) -> _core.Offset: ...

class TopKRouterGptOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TopKRouterGptOp]]
    def add_input(self, value: Any) -> None: ...
    def add_weight(self, value: Any) -> None: ...
    def add_bias(self, value: Any) -> None: ...
    def add_k(self, value: Any) -> None: ...
    def add_num_experts(self, value: Any) -> None: ...
    def add_expert_indices(self, value: Any) -> None: ...
    def add_expert_weights(self, value: Any) -> None: ...

class TraceOp(_core.Table):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    cq_id: Final[int]
    blocking: Final[bool]
    callee_name: Final[str | Any]
    callee_program_idx: Final[int]
    inputs: Final[_core.Vector[TensorRef] | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., cq_id: Any = ..., blocking: Any = ..., callee_name: Any = ..., callee_program_idx: Any = ..., inputs: Any = ..., outputs: Any = ..., **others: Any) -> _core.Offset: ...

class TraceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TraceOp]]
    def add_device(self, value: Any) -> None: ...
    def add_cq_id(self, value: Any) -> None: ...
    def add_blocking(self, value: Any) -> None: ...
    def add_callee_name(self, value: Any) -> None: ...
    def add_callee_program_idx(self, value: Any) -> None: ...
    def add_inputs(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...

class TransposeOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim0: Final[int]
    dim1: Final[int]
    dimension1: Final[int]
    dimension2: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., out: Any = ..., dim0: Any = ..., dim1: Any = ..., dimension1: Any = ..., dimension2: Any = ..., **others: Any) -> _core.Offset: ...

class TransposeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TransposeOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
    def add_dim0(self, value: Any) -> None: ...
    def add_dim1(self, value: Any) -> None: ...
    def add_dimension1(self, value: Any) -> None: ...
    def add_dimension2(self, value: Any) -> None: ...

class TypecastOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., dtype: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class TypecastOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TypecastOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class UIntegralType(_core.Table):
    __slots__ = ()
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, value: Any = ..., **others: Any) -> _core.Offset: ...

class UIntegralTypeBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UIntegralType]]
    def add_value(self, value: Any) -> None: ...

class UnaryOpType(_classes.Member):
    Abs = "Abs"
    AbsInt32 = "AbsInt32"
    Acos = "Acos"
    AddUnarySfpu = "AddUnarySfpu"
    Asin = "Asin"
    Atan = "Atan"
    BitwiseAnd = "BitwiseAnd"
    BitwiseNot = "BitwiseNot"
    BitwiseOr = "BitwiseOr"
    BitwiseXor = "BitwiseXor"
    Ceil = "Ceil"
    CeilFloat32 = "CeilFloat32"
    Cos = "Cos"
    DivUnarySfpu = "DivUnarySfpu"
    Dropout = "Dropout"
    Elu = "Elu"
    Eqz = "Eqz"
    Erf = "Erf"
    Erfc = "Erfc"
    Erfinv = "Erfinv"
    Exp = "Exp"
    Exp2 = "Exp2"
    Expm1 = "Expm1"
    Fill = "Fill"
    Floor = "Floor"
    FloorFloat32 = "FloorFloat32"
    Fmod = "Fmod"
    Gelu = "Gelu"
    Gez = "Gez"
    Gtz = "Gtz"
    Hardsigmoid = "Hardsigmoid"
    Heaviside = "Heaviside"
    I0 = "I0"
    I1 = "I1"
    Identity = "Identity"
    IdentityUint32 = "IdentityUint32"
    Isfinite = "Isfinite"
    Isinf = "Isinf"
    Isnan = "Isnan"
    Isneginf = "Isneginf"
    Isposinf = "Isposinf"
    LeakyRelu = "LeakyRelu"
    LeftShift = "LeftShift"
    Lez = "Lez"
    Log = "Log"
    Log10 = "Log10"
    Log2 = "Log2"
    LogicalNotUnary = "LogicalNotUnary"
    Ltz = "Ltz"
    MulUnarySfpu = "MulUnarySfpu"
    Neg = "Neg"
    Nez = "Nez"
    Power = "Power"
    PreluSfpu = "PreluSfpu"
    Rdiv = "Rdiv"
    Recip = "Recip"
    Relu = "Relu"
    Relu6 = "Relu6"
    ReluMax = "ReluMax"
    ReluMin = "ReluMin"
    Remainder = "Remainder"
    RightShift = "RightShift"
    Round = "Round"
    Rsqrt = "Rsqrt"
    Rsub = "Rsub"
    Sigmoid = "Sigmoid"
    Sign = "Sign"
    Signbit = "Signbit"
    Silu = "Silu"
    Sin = "Sin"
    Softplus = "Softplus"
    Sqrt = "Sqrt"
    Square = "Square"
    SubUnarySfpu = "SubUnarySfpu"
    Tan = "Tan"
    Tanh = "Tanh"
    TiledProd = "TiledProd"
    Typecast = "Typecast"
    UnaryGt = "UnaryGt"
    UnaryLt = "UnaryLt"
    UnaryNe = "UnaryNe"
    ZeroPoint = "ZeroPoint"

class UnaryWithParam(_core.Table):
    __slots__ = ()
    op_type: Final[UnaryOpType]
    params: Final[_core.Vector[float] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, op_type: Any = ..., params: Any = ..., **others: Any) -> _core.Offset: ...

class UnaryWithParamBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UnaryWithParam]]
    def add_op_type(self, value: Any) -> None: ...
    def add_params(self, value: Any) -> None: ...

class UniformScale2D(_core.Table):
    __slots__ = ()
    scale: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: Any = ..., **others: Any) -> _core.Offset: ...

class UniformScale2DBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UniformScale2D]]
    def add_scale(self, value: Any) -> None: ...

class UpdateCacheOp(_core.Table):
    __slots__ = ()
    cache: Final[TensorRef | _common.TensorRef | Any]
    input: Final[TensorRef | _common.TensorRef | Any]
    update_index: Final[TensorRef | _common.TensorRef | Any]
    batch_offset: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cache: Any = ..., input: Any = ..., update_index: Any = ..., batch_offset: Any = ..., **others: Any) -> _core.Offset: ...

class UpdateCacheOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UpdateCacheOp]]
    def add_cache(self, value: Any) -> None: ...
    def add_input(self, value: Any) -> None: ...
    def add_update_index(self, value: Any) -> None: ...
    def add_batch_offset(self, value: Any) -> None: ...

class UpsampleOp(_core.Table):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    scale_factor_type: Final[Scale2D | Any]
    scale_factor: Final[UniformScale2D | NonUniformScale2D | Any]
    mode: Final[str | Any]
    memory_config: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: Any = ..., scale_factor_type: Any = ..., scale_factor: Any = ..., mode: Any = ..., memory_config: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class UpsampleOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UpsampleOp]]
    def add_in(self, value: Any) -> None: ...
    def add_in_(self, value: Any) -> None: ...
    def add_scale_factor_type(self, value: Any) -> None: ...
    def add_scale_factor(self, value: Any) -> None: ...
    def add_mode(self, value: Any) -> None: ...
    def add_memory_config(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class WriteTensorOp(_core.Table):
    __slots__ = ()
    host_tensor: Final[TensorRef | Any]
    device_tensor: Final[TensorRef | Any]
    blocking: Final[bool]
    cq_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, host_tensor: Any = ..., device_tensor: Any = ..., blocking: Any = ..., cq_id: Any = ..., **others: Any) -> _core.Offset: ...

class WriteTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[WriteTensorOp]]
    def add_host_tensor(self, value: Any) -> None: ...
    def add_device_tensor(self, value: Any) -> None: ...
    def add_blocking(self, value: Any) -> None: ...
    def add_cq_id(self, value: Any) -> None: ...

class WriterKernelConfig(_core.Table):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /, **others: Any) -> _core.Offset: ...

class WriterKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[WriterKernelConfig]]

class ZerosOp(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    device: Final[_common.DeviceRef | Any]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: Any = ..., dtype: Any = ..., layout: Any = ..., device: Any = ..., memcfg: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class ZerosOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ZerosOp]]
    def add_shape(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_device(self, value: Any) -> None: ...
    def add_memcfg(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...
