# Written by `cargo xtask generate` from rust/catalog/data. Do not edit.
# mypy: disable-error-code="override"
# `| Any` marks what may be None, without forcing a test at each step of `op.type.out.desc`.
from collections.abc import Sequence
from typing import Any, ClassVar, Final, Literal, NamedTuple, TypeAlias, TypedDict

from ttflat import _core, _types
from ttflat._stubs import inputs as _in
from ttflat._tables import classes as _classes
from ttflat import common as _common
from ttflat import metal as _metal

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

class _ArgRefMember(_core.Table):
    __slots__ = ()

_ArgRefMemberInput: TypeAlias = _core.Offset[_ArgRefMember] | GlobalSemaphoreRefDict | _core.Handle | TensorRefDict | _core.Table | _in.UntypedDict

class _DistributedTensorConfigMember(_core.Table):
    __slots__ = ()

_DistributedTensorConfigMemberInput: TypeAlias = _core.Offset[_DistributedTensorConfigMember] | AllGatherTensorDict | ReplicateTensorDict | ShardTensorDict | ShardTensor2DDict | _core.Table | _in.UntypedDict

class _EltwiseOpParamsMember(_core.Table):
    __slots__ = ()

_EltwiseOpParamsMemberInput: TypeAlias = _core.Offset[_EltwiseOpParamsMember] | _core.Offset[_EltwiseUnaryCompositeOpParamsMember] | ClampOpParamsDict | ClampScalarOpParamsDict | ClampTensorOpParamsDict | EltwiseOpWithFloatParamsDict | QuantizationOpParamsDict | RequantizeOpParamsDict | _core.Table | _in.UntypedDict

class _EltwiseQuantizationOpParamsMember(_core.Table):
    __slots__ = ()

_EltwiseQuantizationOpParamsMemberInput: TypeAlias = _core.Offset[_EltwiseQuantizationOpParamsMember] | QuantizeDequantizeOpParamsDict | RequantizeOpParamsDict | _core.Table | _in.UntypedDict

class _EltwiseUnaryCompositeOpParamsMember(_core.Table):
    __slots__ = ()

_EltwiseUnaryCompositeOpParamsMemberInput: TypeAlias = _core.Offset[_EltwiseOpParamsMember] | _core.Offset[_EltwiseUnaryCompositeOpParamsMember] | ClampScalarOpParamsDict | ClampTensorOpParamsDict | _core.Table | _in.UntypedDict

class _EltwiseUnaryOpParamsMember(_core.Table):
    __slots__ = ()

_EltwiseUnaryOpParamsMemberInput: TypeAlias = _core.Offset[_EltwiseUnaryOpParamsMember] | EltwiseOpWithFloatParamsDict | _core.Table | _in.UntypedDict

class _FillValueTypeMember(_core.Table):
    __slots__ = ()

_FillValueTypeMemberInput: TypeAlias = _core.Offset[_FillValueTypeMember] | _core.Offset[_NumberTypeMember] | _core.Offset[_RhsParamsMember] | FloatingPointTypeDict | IntegralTypeDict | _core.Table | _in.UntypedDict

class _KernelArgTypeMember(_core.Table):
    __slots__ = ()

_KernelArgTypeMemberInput: TypeAlias = _core.Offset[_KernelArgTypeMember] | KernelArgBufferAddressDict | KernelArgBufferAddressOfTensorDict | KernelArgCBBufferIndexDict | KernelArgGlobalSemaphoreDict | KernelArgNamedArgumentDict | KernelArgScalarDict | KernelArgSemaphoreAtDict | KernelArgTensorAccessorArgsDict | _core.Table | _in.UntypedDict

class _KernelConfigMember(_core.Table):
    __slots__ = ()

_KernelConfigMemberInput: TypeAlias = _core.Offset[_KernelConfigMember] | ComputeKernelConfigDict | DataMovementKernelConfigDict | ReaderKernelConfigDict | WriterKernelConfigDict | _core.Table | _in.UntypedDict

class _MatmulProgramConfigMember(_core.Table):
    __slots__ = ()

_MatmulProgramConfigMemberInput: TypeAlias = _core.Offset[_MatmulProgramConfigMember] | MatmulMultiCoreReuseMultiCast1DProgramConfigDict | MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigDict | MatmulMultiCoreReuseMultiCastProgramConfigDict | MatmulMultiCoreReuseProgramConfigDict | _core.Table | _in.UntypedDict

class _NumberTypeMember(_core.Table):
    __slots__ = ()

_NumberTypeMemberInput: TypeAlias = _core.Offset[_FillValueTypeMember] | _core.Offset[_NumberTypeMember] | _core.Offset[_RhsParamsMember] | FloatingPointTypeDict | IntegralTypeDict | _core.Table | _in.UntypedDict

class _OpTypeMember(_core.Table):
    __slots__ = ()

_OpTypeMemberInput: TypeAlias = _core.Offset[_OpTypeMember] | AdamWOpDict | AggregateTensorOpDict | AllGatherOpDict | AllReduceAsyncOpDict | AllReduceOpDict | AllToAllCombineOpDict | AllToAllDispatchMetadataOpDict | AllToAllDispatchOpDict | AllocateMoeComputeSemaphoreOpDict | AnnotateOpDict | ArangeOpDict | AssignOpDict | BatchNormInferenceOpDict | BatchNormOpDict | BatchNormTrainingOpDict | BeginTraceCaptureOpDict | BitcastConvertOpDict | BreakpointOpDict | CaptureOrExecuteTraceOpDict | ChunkedScaledDotProductAttentionOpDict | CloseDeviceOpDict | CollectivePermuteOpDict | ConcatOpDict | ConcatenateHeadsOpDict | ConstantOpDict | ConstructTensorOpDict | Conv1dOpDict | Conv2dOpDict | Conv3dOpDict | ConvTranspose2dOpDict | CopyOpDict | CpuOpDict | CreateGlobalSemaphoreOpDict | CumProdOpDict | CumSumOpDict | DeallocOpDict | DeallocateOpDict | DistributeTensorOpDict | DistributedRMSNormOpDict | DitRMSNormUnaryFusedOpDict | DropoutOpDict | DumpTensorOpDict | EltwiseBinaryCompositeOpDict | EltwiseBinaryCompositeScalarOpDict | EltwiseBinaryOpDict | EltwiseOpDict | EltwiseQuantizationOpDict | EltwiseTernaryWhereOpDict | EltwiseUnaryCompositeOpDict | EltwiseUnaryOpDict | EmbeddingBackwardOpDict | EmbeddingOpDict | EmptyOpDict | EndTraceCaptureOpDict | ExecuteTraceOpDict | ExperimentalEltwiseBinaryBackwardOpDict | FillCacheOpDict | FlashMlaPrefillOpDict | FromDeviceOpDict | FullOpDict | FuncCallOpDict | GatherOpDict | GenericOpDict | GetDeviceOpDict | GlobalAvgPool2dOpDict | GroupNormOpDict | IndexerScoreDsaOpDict | LayerNormOpDict | LayerNormPostAllGatherOpDict | LayerNormPreAllGatherOpDict | LinearOpDict | LoadCachedOpDict | LoadTensorOpDict | MatmulOpDict | MaxPool2dOpDict | MaxPool2dWithIndicesOpDict | MemorySnapshotOpDict | MeshPartitionOpDict | MeshShardOpDict | MoeComputeOpDict | MoeExpertTokenRemapOpDict | MoeGptOpDict | MorehCumSumOpDict | NLPConcatHeadsDecodeOpDict | NLPConcatHeadsOpDict | NLPCreateQKVHeadsDecodeOpDict | NamedFullOpDict | OnesOpDict | OpenDeviceOpDict | PadOpDict | PagedFillCacheOpDict | PagedFlashMultiLatentAttentionDecodeOpDict | PagedScaledDotProductAttentionDecodeOpDict | PagedUpdateCacheOpDict | PermuteOpDict | PointToPointOpDict | Pool2dOpDict | PrepareConv2dBiasOpDict | PrepareConv2dWeightsOpDict | PrepareConv3dWeightsOpDict | PrepareConvTranspose2dBiasOpDict | PrepareConvTranspose2dWeightsOpDict | PrepareMoEComputeW0W1WeightsOpDict | PrepareMoEComputeW2WeightsOpDict | PrintOpDict | RMSNormOpDict | RMSNormPreAllGatherOpDict | RandOpDict | ReduceScatterOpDict | ReductionArgMaxOpDict | ReductionOpDict | ReductionProdOpDict | RegionEndOpDict | RegionStartOpDict | RepeatInterleaveOpDict | RepeatOpDict | ResetGlobalSemaphoreOpDict | ReshapeOpDict | RotaryEmbeddingLlamaOpDict | RotaryEmbeddingOpDict | SDPABackwardOpDict | SDPAForwardOpDict | SamplingOpDict | ScaledDotProductAttentionDecodeOpDict | ScaledDotProductAttentionOpDict | ScatterOpDict | SelectiveReduceCombineOpDict | SliceOpDict | SoftmaxOpDict | SortOpDict | SparseMatmulOpDict | SplitQueryKeyValueAndSplitHeadsOpDict | ToDTypeOpDict | ToDeviceOpDict | ToLayoutOpDict | ToMemoryConfigOpDict | TopKOpDict | TopKRouterGptOpDict | TraceOpDict | TransposeOpDict | TypecastOpDict | UpdateCacheOpDict | UpsampleOpDict | WriteTensorOpDict | ZerosOpDict | _core.Table | _in.UntypedDict

class _Pool2dExtraParamsMember(_core.Table):
    __slots__ = ()

_Pool2dExtraParamsMemberInput: TypeAlias = _core.Offset[_Pool2dExtraParamsMember] | AvgPool2dExtraParamsDict | MaxPool2dExtraParamsDict | _core.Table | _in.UntypedDict

class _ProgramTypeMember(_core.Table):
    __slots__ = ()

_ProgramTypeMemberInput: TypeAlias = _core.Offset[_ProgramTypeMember] | MeshProgramDescriptorDict | ProgramDescriptorDict | _core.Table | _in.UntypedDict

class _QuantizationScaleMember(_core.Table):
    __slots__ = ()

_QuantizationScaleMemberInput: TypeAlias = _core.Offset[_QuantizationScaleMember] | PerAxisScaleDict | PerTensorScaleDict | _core.Table | _in.UntypedDict

class _QuantizationZeroPointMember(_core.Table):
    __slots__ = ()

_QuantizationZeroPointMemberInput: TypeAlias = _core.Offset[_QuantizationZeroPointMember] | PerAxisZeroPointDict | PerTensorZeroPointDict | _core.Table | _in.UntypedDict

class _RhsParamsMember(_core.Table):
    __slots__ = ()

_RhsParamsMemberInput: TypeAlias = _core.Offset[_FillValueTypeMember] | _core.Offset[_NumberTypeMember] | _core.Offset[_RhsParamsMember] | FloatingPointTypeDict | IntegralTypeDict | UIntegralTypeDict | _core.Table | _in.UntypedDict

class _Scale2DMember(_core.Table):
    __slots__ = ()

_Scale2DMemberInput: TypeAlias = _core.Offset[_Scale2DMember] | NonUniformScale2DDict | UniformScale2DDict | _core.Table | _in.UntypedDict

class _SliceOpParamsMember(_core.Table):
    __slots__ = ()

_SliceOpParamsMemberInput: TypeAlias = _core.Offset[_SliceOpParamsMember] | SliceDynamicOpParamsDict | SliceStaticOpParamsDict | _core.Table | _in.UntypedDict

class AdamWOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, param: _TensorRefInput | None = None, grad: _TensorRefInput | None = None, exp_avg: _TensorRefInput | None = None, exp_avg_sq: _TensorRefInput | None = None, max_exp_avg_sq: _TensorRefInput | None = None, lr: _in.Float | None = None, beta1: _in.Float | None = None, beta2: _in.Float | None = None, beta1_pow: _in.Float | None = None, beta2_pow: _in.Float | None = None, epsilon: _in.Float | None = None, weight_decay: _in.Float | None = None, stochastic_rounding: _in.Bool | None = None) -> _core.Offset[AdamWOp]: ...
    @staticmethod
    def dumps(tree: AdamWOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AdamWOp: ...

class AdamWOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AdamWOp]]
    def add_param(self, value: _TensorRefInput | None) -> None: ...
    def add_grad(self, value: _TensorRefInput | None) -> None: ...
    def add_exp_avg(self, value: _TensorRefInput | None) -> None: ...
    def add_exp_avg_sq(self, value: _TensorRefInput | None) -> None: ...
    def add_max_exp_avg_sq(self, value: _TensorRefInput | None) -> None: ...
    def add_lr(self, value: _in.Float | None) -> None: ...
    def add_beta1(self, value: _in.Float | None) -> None: ...
    def add_beta2(self, value: _in.Float | None) -> None: ...
    def add_beta1_pow(self, value: _in.Float | None) -> None: ...
    def add_beta2_pow(self, value: _in.Float | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_weight_decay(self, value: _in.Float | None) -> None: ...
    def add_stochastic_rounding(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[AdamWOp]: ...

AdamWOpDict = TypedDict("AdamWOpDict", {
    "param": _TensorRefInput | None,
    "grad": _TensorRefInput | None,
    "exp_avg": _TensorRefInput | None,
    "exp_avg_sq": _TensorRefInput | None,
    "max_exp_avg_sq": _TensorRefInput | None,
    "lr": _in.Float | None,
    "beta1": _in.Float | None,
    "beta2": _in.Float | None,
    "beta1_pow": _in.Float | None,
    "beta2_pow": _in.Float | None,
    "epsilon": _in.Float | None,
    "weight_decay": _in.Float | None,
    "stochastic_rounding": _in.Bool | None,
}, total=False)

_AdamWOpInput: TypeAlias = _core.Offset[AdamWOp] | AdamWOpDict | AdamWOp | _in.UntypedDict

class AggregateTensorOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    composer_config: Final[MeshComposerConfig | Any]
    device: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, composer_config: _MeshComposerConfigInput | None = None, device: _common._DeviceRefInput | None = None) -> _core.Offset[AggregateTensorOp]: ...
    @staticmethod
    def dumps(tree: AggregateTensorOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AggregateTensorOp: ...

class AggregateTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AggregateTensorOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_composer_config(self, value: _MeshComposerConfigInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[AggregateTensorOp]: ...

AggregateTensorOpDict = TypedDict("AggregateTensorOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "composer_config": _MeshComposerConfigInput | None,
    "device": _common._DeviceRefInput | None,
}, total=False)

_AggregateTensorOpInput: TypeAlias = _core.Offset[AggregateTensorOp] | AggregateTensorOpDict | AggregateTensorOp | _in.UntypedDict

class AllGatherOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, all_gather_dim: _in.Int | None = None, cluster_axis: _in.Int | None = None, sub_device_id: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None, num_links: _in.Int | None = None, topology: _common._TopologyInput | None = None, device: _common._DeviceRefInput | None = None, dim: _in.Int | None = None) -> _core.Offset[AllGatherOp]: ...
    @staticmethod
    def dumps(tree: AllGatherOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AllGatherOp: ...

class AllGatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllGatherOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_all_gather_dim(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_sub_device_id(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_num_links(self, value: _in.Int | None) -> None: ...
    def add_topology(self, value: _common._TopologyInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[AllGatherOp]: ...

AllGatherOpDict = TypedDict("AllGatherOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "all_gather_dim": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "sub_device_id": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
    "num_links": _in.Int | None,
    "topology": _common._TopologyInput | None,
    "device": _common._DeviceRefInput | None,
    "dim": _in.Int | None,
}, total=False)

_AllGatherOpInput: TypeAlias = _core.Offset[AllGatherOp] | AllGatherOpDict | AllGatherOp | _in.UntypedDict

class AllGatherTensor(_DistributedTensorConfigMember):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /) -> _core.Offset[AllGatherTensor]: ...
    @staticmethod
    def dumps(tree: AllGatherTensorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AllGatherTensor: ...

class AllGatherTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllGatherTensor]]
    def finish(self) -> _core.Offset[AllGatherTensor]: ...

AllGatherTensorDict = TypedDict("AllGatherTensorDict", {
}, total=False)

_AllGatherTensorInput: TypeAlias = _core.Offset[AllGatherTensor] | AllGatherTensorDict | _common.AllGatherTensor | AllGatherTensor | _in.UntypedDict

class AllReduceAsyncOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, reduce_type: _in.Int | None = None, cluster_axis: _in.Int | None = None, sub_device_id: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None, num_links: _in.Int | None = None, topology: _common._TopologyInput | None = None) -> _core.Offset[AllReduceAsyncOp]: ...
    @staticmethod
    def dumps(tree: AllReduceAsyncOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AllReduceAsyncOp: ...

class AllReduceAsyncOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllReduceAsyncOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_reduce_type(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_sub_device_id(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_num_links(self, value: _in.Int | None) -> None: ...
    def add_topology(self, value: _common._TopologyInput | None) -> None: ...
    def finish(self) -> _core.Offset[AllReduceAsyncOp]: ...

AllReduceAsyncOpDict = TypedDict("AllReduceAsyncOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "reduce_type": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "sub_device_id": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
    "num_links": _in.Int | None,
    "topology": _common._TopologyInput | None,
}, total=False)

_AllReduceAsyncOpInput: TypeAlias = _core.Offset[AllReduceAsyncOp] | AllReduceAsyncOpDict | AllReduceAsyncOp | _in.UntypedDict

class AllReduceOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, reduce_type: _in.Int | None = None, cluster_axis: _in.Int | None = None, sub_device_id: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None, num_links: _in.Int | None = None, topology: _common._TopologyInput | None = None) -> _core.Offset[AllReduceOp]: ...
    @staticmethod
    def dumps(tree: AllReduceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AllReduceOp: ...

class AllReduceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllReduceOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_reduce_type(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_sub_device_id(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_num_links(self, value: _in.Int | None) -> None: ...
    def add_topology(self, value: _common._TopologyInput | None) -> None: ...
    def finish(self) -> _core.Offset[AllReduceOp]: ...

AllReduceOpDict = TypedDict("AllReduceOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "reduce_type": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "sub_device_id": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
    "num_links": _in.Int | None,
    "topology": _common._TopologyInput | None,
}, total=False)

_AllReduceOpInput: TypeAlias = _core.Offset[AllReduceOp] | AllReduceOpDict | AllReduceOp | _in.UntypedDict

class AllToAllCombineOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input_tensor: _TensorRefInput | None = None, expert_metadata: _TensorRefInput | None = None, expert_mapping: _TensorRefInput | None = None, out: _TensorRefInput | None = None, num_devices: _in.Int | None = None, cluster_axis: _in.Int | None = None, num_experts_per_tok: _in.Int | None = None, output_shard_dim: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[AllToAllCombineOp]: ...
    @staticmethod
    def dumps(tree: AllToAllCombineOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AllToAllCombineOp: ...

class AllToAllCombineOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllToAllCombineOp]]
    def add_input_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_metadata(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_mapping(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_num_devices(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_num_experts_per_tok(self, value: _in.Int | None) -> None: ...
    def add_output_shard_dim(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[AllToAllCombineOp]: ...

AllToAllCombineOpDict = TypedDict("AllToAllCombineOpDict", {
    "input_tensor": _TensorRefInput | None,
    "expert_metadata": _TensorRefInput | None,
    "expert_mapping": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "num_devices": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "num_experts_per_tok": _in.Int | None,
    "output_shard_dim": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_AllToAllCombineOpInput: TypeAlias = _core.Offset[AllToAllCombineOp] | AllToAllCombineOpDict | AllToAllCombineOp | _in.UntypedDict

class AllToAllDispatchMetadataOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input_tensor: _TensorRefInput | None = None, expert_indices: _TensorRefInput | None = None, expert_scores: _TensorRefInput | None = None, expert_mapping: _TensorRefInput | None = None, dispatched: _TensorRefInput | None = None, indices: _TensorRefInput | None = None, scores: _TensorRefInput | None = None, num_devices: _in.Int | None = None, cluster_axis: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None, dispatched_buffer: _TensorRefInput | None = None, indices_buffer: _TensorRefInput | None = None, scores_buffer: _TensorRefInput | None = None, cross_device_semaphore: _GlobalSemaphoreRefInput | None = None, drain_core: _CoreCoordInput | None = None) -> _core.Offset[AllToAllDispatchMetadataOp]: ...
    @staticmethod
    def dumps(tree: AllToAllDispatchMetadataOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AllToAllDispatchMetadataOp: ...

class AllToAllDispatchMetadataOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllToAllDispatchMetadataOp]]
    def add_input_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_indices(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_scores(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_mapping(self, value: _TensorRefInput | None) -> None: ...
    def add_dispatched(self, value: _TensorRefInput | None) -> None: ...
    def add_indices(self, value: _TensorRefInput | None) -> None: ...
    def add_scores(self, value: _TensorRefInput | None) -> None: ...
    def add_num_devices(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_dispatched_buffer(self, value: _TensorRefInput | None) -> None: ...
    def add_indices_buffer(self, value: _TensorRefInput | None) -> None: ...
    def add_scores_buffer(self, value: _TensorRefInput | None) -> None: ...
    def add_cross_device_semaphore(self, value: _GlobalSemaphoreRefInput | None) -> None: ...
    def add_drain_core(self, value: _CoreCoordInput | None) -> None: ...
    def finish(self) -> _core.Offset[AllToAllDispatchMetadataOp]: ...

AllToAllDispatchMetadataOpDict = TypedDict("AllToAllDispatchMetadataOpDict", {
    "input_tensor": _TensorRefInput | None,
    "expert_indices": _TensorRefInput | None,
    "expert_scores": _TensorRefInput | None,
    "expert_mapping": _TensorRefInput | None,
    "dispatched": _TensorRefInput | None,
    "indices": _TensorRefInput | None,
    "scores": _TensorRefInput | None,
    "num_devices": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
    "dispatched_buffer": _TensorRefInput | None,
    "indices_buffer": _TensorRefInput | None,
    "scores_buffer": _TensorRefInput | None,
    "cross_device_semaphore": _GlobalSemaphoreRefInput | None,
    "drain_core": _CoreCoordInput | None,
}, total=False)

_AllToAllDispatchMetadataOpInput: TypeAlias = _core.Offset[AllToAllDispatchMetadataOp] | AllToAllDispatchMetadataOpDict | AllToAllDispatchMetadataOp | _in.UntypedDict

class AllToAllDispatchOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input_tensor: _TensorRefInput | None = None, expert_indices: _TensorRefInput | None = None, expert_mapping: _TensorRefInput | None = None, dispatched: _TensorRefInput | None = None, metadata: _TensorRefInput | None = None, num_devices: _in.Int | None = None, cluster_axis: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[AllToAllDispatchOp]: ...
    @staticmethod
    def dumps(tree: AllToAllDispatchOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AllToAllDispatchOp: ...

class AllToAllDispatchOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllToAllDispatchOp]]
    def add_input_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_indices(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_mapping(self, value: _TensorRefInput | None) -> None: ...
    def add_dispatched(self, value: _TensorRefInput | None) -> None: ...
    def add_metadata(self, value: _TensorRefInput | None) -> None: ...
    def add_num_devices(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[AllToAllDispatchOp]: ...

AllToAllDispatchOpDict = TypedDict("AllToAllDispatchOpDict", {
    "input_tensor": _TensorRefInput | None,
    "expert_indices": _TensorRefInput | None,
    "expert_mapping": _TensorRefInput | None,
    "dispatched": _TensorRefInput | None,
    "metadata": _TensorRefInput | None,
    "num_devices": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_AllToAllDispatchOpInput: TypeAlias = _core.Offset[AllToAllDispatchOp] | AllToAllDispatchOpDict | AllToAllDispatchOp | _in.UntypedDict

class AllocateMoeComputeSemaphoreOp(_OpTypeMember):
    __slots__ = ()
    core_range_set: Final[CoreRangeSet | Any]
    output_height_shard_dim: Final[int]
    hidden_size: Final[int]
    initial_value: Final[int]
    out: Final[GlobalSemaphoreRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: _CoreRangeSetInput | None = None, output_height_shard_dim: _in.Int | None = None, hidden_size: _in.Int | None = None, initial_value: _in.Int | None = None, out: _GlobalSemaphoreRefInput | None = None) -> _core.Offset[AllocateMoeComputeSemaphoreOp]: ...
    @staticmethod
    def dumps(tree: AllocateMoeComputeSemaphoreOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AllocateMoeComputeSemaphoreOp: ...

class AllocateMoeComputeSemaphoreOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllocateMoeComputeSemaphoreOp]]
    def add_core_range_set(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_output_height_shard_dim(self, value: _in.Int | None) -> None: ...
    def add_hidden_size(self, value: _in.Int | None) -> None: ...
    def add_initial_value(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _GlobalSemaphoreRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[AllocateMoeComputeSemaphoreOp]: ...

AllocateMoeComputeSemaphoreOpDict = TypedDict("AllocateMoeComputeSemaphoreOpDict", {
    "core_range_set": _CoreRangeSetInput | None,
    "output_height_shard_dim": _in.Int | None,
    "hidden_size": _in.Int | None,
    "initial_value": _in.Int | None,
    "out": _GlobalSemaphoreRefInput | None,
}, total=False)

_AllocateMoeComputeSemaphoreOpInput: TypeAlias = _core.Offset[AllocateMoeComputeSemaphoreOp] | AllocateMoeComputeSemaphoreOpDict | AllocateMoeComputeSemaphoreOp | _in.UntypedDict

class AnnotateOp(_OpTypeMember):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    annotation: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: _TensorRefInput | None = None, result: _TensorRefInput | None = None, annotation: _in.Text | None = None) -> _core.Offset[AnnotateOp]: ...
    @staticmethod
    def dumps(tree: AnnotateOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AnnotateOp: ...

class AnnotateOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AnnotateOp]]
    def add_operand(self, value: _TensorRefInput | None) -> None: ...
    def add_result(self, value: _TensorRefInput | None) -> None: ...
    def add_annotation(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[AnnotateOp]: ...

AnnotateOpDict = TypedDict("AnnotateOpDict", {
    "operand": _TensorRefInput | None,
    "result": _TensorRefInput | None,
    "annotation": _in.Text | None,
}, total=False)

_AnnotateOpInput: TypeAlias = _core.Offset[AnnotateOp] | AnnotateOpDict | AnnotateOp | _in.UntypedDict

class ArangeOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, start: _in.Float | None = None, end: _in.Float | None = None, step: _in.Float | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[ArangeOp]: ...
    @staticmethod
    def dumps(tree: ArangeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ArangeOp: ...

class ArangeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ArangeOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_start(self, value: _in.Float | None) -> None: ...
    def add_end(self, value: _in.Float | None) -> None: ...
    def add_step(self, value: _in.Float | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ArangeOp]: ...

ArangeOpDict = TypedDict("ArangeOpDict", {
    "device": _common._DeviceRefInput | None,
    "start": _in.Float | None,
    "end": _in.Float | None,
    "step": _in.Float | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_ArangeOpInput: TypeAlias = _core.Offset[ArangeOp] | ArangeOpDict | ArangeOp | _in.UntypedDict

class ArgRef(_classes.Member):
    GlobalSemaphoreRef = "GlobalSemaphoreRef"
    TensorRef = "TensorRef"

_ArgRefInput: TypeAlias = Literal["GlobalSemaphoreRef", "TensorRef", "NONE"] | ArgRef | _metal.ArgRef | _in.Int

class AssignOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | Any]
    output: Final[TensorRef | Any]
    output_memory_config: Final[MemoryConfig | Any]
    output_dtype: Final[_common.DataType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, output: _TensorRefInput | None = None, output_memory_config: _MemoryConfigInput | None = None, output_dtype: _common._DataTypeInput | None = None) -> _core.Offset[AssignOp]: ...
    @staticmethod
    def dumps(tree: AssignOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AssignOp: ...

class AssignOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AssignOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_output(self, value: _TensorRefInput | None) -> None: ...
    def add_output_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def finish(self) -> _core.Offset[AssignOp]: ...

AssignOpDict = TypedDict("AssignOpDict", {
    "input": _TensorRefInput | None,
    "output": _TensorRefInput | None,
    "output_memory_config": _MemoryConfigInput | None,
    "output_dtype": _common._DataTypeInput | None,
}, total=False)

_AssignOpInput: TypeAlias = _core.Offset[AssignOp] | AssignOpDict | AssignOp | _in.UntypedDict

class AvgPool2dExtraParams(_Pool2dExtraParamsMember):
    __slots__ = ()
    count_include_pad: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, count_include_pad: _in.Bool | None = None) -> _core.Offset[AvgPool2dExtraParams]: ...
    @staticmethod
    def dumps(tree: AvgPool2dExtraParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> AvgPool2dExtraParams: ...

class AvgPool2dExtraParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AvgPool2dExtraParams]]
    def add_count_include_pad(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[AvgPool2dExtraParams]: ...

AvgPool2dExtraParamsDict = TypedDict("AvgPool2dExtraParamsDict", {
    "count_include_pad": _in.Bool | None,
}, total=False)

_AvgPool2dExtraParamsInput: TypeAlias = _core.Offset[AvgPool2dExtraParams] | AvgPool2dExtraParamsDict | AvgPool2dExtraParams | _in.UntypedDict

class BatchNormInferenceOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, running_mean: _TensorRefInput | None = None, running_var: _TensorRefInput | None = None, epsilon: _in.Float | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None) -> _core.Offset[BatchNormInferenceOp]: ...
    @staticmethod
    def dumps(tree: BatchNormInferenceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BatchNormInferenceOp: ...

class BatchNormInferenceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BatchNormInferenceOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_running_mean(self, value: _TensorRefInput | None) -> None: ...
    def add_running_var(self, value: _TensorRefInput | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[BatchNormInferenceOp]: ...

BatchNormInferenceOpDict = TypedDict("BatchNormInferenceOpDict", {
    "input": _TensorRefInput | None,
    "running_mean": _TensorRefInput | None,
    "running_var": _TensorRefInput | None,
    "epsilon": _in.Float | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
}, total=False)

_BatchNormInferenceOpInput: TypeAlias = _core.Offset[BatchNormInferenceOp] | BatchNormInferenceOpDict | BatchNormInferenceOp | _in.UntypedDict

class BatchNormOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, running_mean: _TensorRefInput | None = None, running_var: _TensorRefInput | None = None, training: _in.Bool | None = None, epsilon: _in.Float | None = None, momentum: _in.Float | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[BatchNormOp]: ...
    @staticmethod
    def dumps(tree: BatchNormOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BatchNormOp: ...

class BatchNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BatchNormOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_running_mean(self, value: _TensorRefInput | None) -> None: ...
    def add_running_var(self, value: _TensorRefInput | None) -> None: ...
    def add_training(self, value: _in.Bool | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_momentum(self, value: _in.Float | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[BatchNormOp]: ...

BatchNormOpDict = TypedDict("BatchNormOpDict", {
    "input": _TensorRefInput | None,
    "running_mean": _TensorRefInput | None,
    "running_var": _TensorRefInput | None,
    "training": _in.Bool | None,
    "epsilon": _in.Float | None,
    "momentum": _in.Float | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_BatchNormOpInput: TypeAlias = _core.Offset[BatchNormOp] | BatchNormOpDict | BatchNormOp | _in.UntypedDict

class BatchNormTrainingOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, running_mean: _TensorRefInput | None = None, running_var: _TensorRefInput | None = None, epsilon: _in.Float | None = None, momentum: _in.Float | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None) -> _core.Offset[BatchNormTrainingOp]: ...
    @staticmethod
    def dumps(tree: BatchNormTrainingOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BatchNormTrainingOp: ...

class BatchNormTrainingOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BatchNormTrainingOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_running_mean(self, value: _TensorRefInput | None) -> None: ...
    def add_running_var(self, value: _TensorRefInput | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_momentum(self, value: _in.Float | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[BatchNormTrainingOp]: ...

BatchNormTrainingOpDict = TypedDict("BatchNormTrainingOpDict", {
    "input": _TensorRefInput | None,
    "running_mean": _TensorRefInput | None,
    "running_var": _TensorRefInput | None,
    "epsilon": _in.Float | None,
    "momentum": _in.Float | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
}, total=False)

_BatchNormTrainingOpInput: TypeAlias = _core.Offset[BatchNormTrainingOp] | BatchNormTrainingOpDict | BatchNormTrainingOp | _in.UntypedDict

class BeginTraceCaptureOp(_OpTypeMember):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    trace_id: Final[TensorRef | Any]
    cq_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, trace_id: _TensorRefInput | None = None, cq_id: _in.Int | None = None) -> _core.Offset[BeginTraceCaptureOp]: ...
    @staticmethod
    def dumps(tree: BeginTraceCaptureOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BeginTraceCaptureOp: ...

class BeginTraceCaptureOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BeginTraceCaptureOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_trace_id(self, value: _TensorRefInput | None) -> None: ...
    def add_cq_id(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[BeginTraceCaptureOp]: ...

BeginTraceCaptureOpDict = TypedDict("BeginTraceCaptureOpDict", {
    "device": _common._DeviceRefInput | None,
    "trace_id": _TensorRefInput | None,
    "cq_id": _in.Int | None,
}, total=False)

_BeginTraceCaptureOpInput: TypeAlias = _core.Offset[BeginTraceCaptureOp] | BeginTraceCaptureOpDict | BeginTraceCaptureOp | _in.UntypedDict

class BitcastConvertOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, dtype: _common._DataTypeInput | None = None, memcfg: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[BitcastConvertOp]: ...
    @staticmethod
    def dumps(tree: BitcastConvertOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BitcastConvertOp: ...

class BitcastConvertOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BitcastConvertOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[BitcastConvertOp]: ...

BitcastConvertOpDict = TypedDict("BitcastConvertOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "dtype": _common._DataTypeInput | None,
    "memcfg": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_BitcastConvertOpInput: TypeAlias = _core.Offset[BitcastConvertOp] | BitcastConvertOpDict | BitcastConvertOp | _in.UntypedDict

class BreakpointOp(_OpTypeMember):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: _TensorRefInput | None = None, result: _TensorRefInput | None = None) -> _core.Offset[BreakpointOp]: ...
    @staticmethod
    def dumps(tree: BreakpointOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BreakpointOp: ...

class BreakpointOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BreakpointOp]]
    def add_operand(self, value: _TensorRefInput | None) -> None: ...
    def add_result(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[BreakpointOp]: ...

BreakpointOpDict = TypedDict("BreakpointOpDict", {
    "operand": _TensorRefInput | None,
    "result": _TensorRefInput | None,
}, total=False)

_BreakpointOpInput: TypeAlias = _core.Offset[BreakpointOp] | BreakpointOpDict | BreakpointOp | _in.UntypedDict

class CaptureOrExecuteTraceOp(_OpTypeMember):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    capture_program_id: Final[int]
    execute_program_id: Final[int]
    allocate_slots_program_id: Final[int]
    inputs: Final[_core.Vector[TensorRef] | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    semaphore_inputs: Final[_core.Vector[GlobalSemaphoreRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, capture_program_id: _in.Int | None = None, execute_program_id: _in.Int | None = None, allocate_slots_program_id: _in.Int | None = None, inputs: _in.Vector[_TensorRefInput] | None = None, outputs: _in.Vector[_TensorRefInput] | None = None, semaphore_inputs: _in.Vector[_GlobalSemaphoreRefInput] | None = None) -> _core.Offset[CaptureOrExecuteTraceOp]: ...
    @staticmethod
    def dumps(tree: CaptureOrExecuteTraceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CaptureOrExecuteTraceOp: ...

class CaptureOrExecuteTraceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CaptureOrExecuteTraceOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_capture_program_id(self, value: _in.Int | None) -> None: ...
    def add_execute_program_id(self, value: _in.Int | None) -> None: ...
    def add_allocate_slots_program_id(self, value: _in.Int | None) -> None: ...
    def add_inputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_semaphore_inputs(self, value: _in.Vector[_GlobalSemaphoreRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[CaptureOrExecuteTraceOp]: ...

CaptureOrExecuteTraceOpDict = TypedDict("CaptureOrExecuteTraceOpDict", {
    "device": _common._DeviceRefInput | None,
    "capture_program_id": _in.Int | None,
    "execute_program_id": _in.Int | None,
    "allocate_slots_program_id": _in.Int | None,
    "inputs": _in.Vector[_TensorRefInput] | None,
    "outputs": _in.Vector[_TensorRefInput] | None,
    "semaphore_inputs": _in.Vector[_GlobalSemaphoreRefInput] | None,
}, total=False)

_CaptureOrExecuteTraceOpInput: TypeAlias = _core.Offset[CaptureOrExecuteTraceOp] | CaptureOrExecuteTraceOpDict | CaptureOrExecuteTraceOp | _in.UntypedDict

class ChunkedScaledDotProductAttentionOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, value: _TensorRefInput | None = None, page_table: _TensorRefInput | None = None, chunk_start_idx: _TensorRefInput | None = None, scale: _in.Float | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None, program_config: _SDPAConfigInput | None = None) -> _core.Offset[ChunkedScaledDotProductAttentionOp]: ...
    @staticmethod
    def dumps(tree: ChunkedScaledDotProductAttentionOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ChunkedScaledDotProductAttentionOp: ...

class ChunkedScaledDotProductAttentionOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ChunkedScaledDotProductAttentionOp]]
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_value(self, value: _TensorRefInput | None) -> None: ...
    def add_page_table(self, value: _TensorRefInput | None) -> None: ...
    def add_chunk_start_idx(self, value: _TensorRefInput | None) -> None: ...
    def add_scale(self, value: _in.Float | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_program_config(self, value: _SDPAConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[ChunkedScaledDotProductAttentionOp]: ...

ChunkedScaledDotProductAttentionOpDict = TypedDict("ChunkedScaledDotProductAttentionOpDict", {
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "value": _TensorRefInput | None,
    "page_table": _TensorRefInput | None,
    "chunk_start_idx": _TensorRefInput | None,
    "scale": _in.Float | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
    "program_config": _SDPAConfigInput | None,
}, total=False)

_ChunkedScaledDotProductAttentionOpInput: TypeAlias = _core.Offset[ChunkedScaledDotProductAttentionOp] | ChunkedScaledDotProductAttentionOpDict | ChunkedScaledDotProductAttentionOp | _in.UntypedDict

class ClampOpParams(_EltwiseOpParamsMember):
    __slots__ = ()
    min: Final[float]
    max: Final[float]
    @staticmethod
    def create(fbb: _core.Builder, /, *, min: _in.Float | None = None, max: _in.Float | None = None) -> _core.Offset[ClampOpParams]: ...
    @staticmethod
    def dumps(tree: ClampOpParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ClampOpParams: ...

class ClampOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ClampOpParams]]
    def add_min(self, value: _in.Float | None) -> None: ...
    def add_max(self, value: _in.Float | None) -> None: ...
    def finish(self) -> _core.Offset[ClampOpParams]: ...

ClampOpParamsDict = TypedDict("ClampOpParamsDict", {
    "min": _in.Float | None,
    "max": _in.Float | None,
}, total=False)

_ClampOpParamsInput: TypeAlias = _core.Offset[ClampOpParams] | ClampOpParamsDict | ClampOpParams | _in.UntypedDict

class ClampScalarOpParams(_EltwiseOpParamsMember, _EltwiseUnaryCompositeOpParamsMember):
    __slots__ = ()
    min_type: Final[NumberType | Any]
    min: Final[FloatingPointType | IntegralType | float | Any]
    max_type: Final[NumberType | Any]
    max: Final[FloatingPointType | IntegralType | float | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, min_type: _NumberTypeInput | None = None, min: _NumberTypeMemberInput | _in.Float | None = None, max_type: _NumberTypeInput | None = None, max: _NumberTypeMemberInput | _in.Float | None = None) -> _core.Offset[ClampScalarOpParams]: ...
    @staticmethod
    def dumps(tree: ClampScalarOpParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ClampScalarOpParams: ...

class ClampScalarOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ClampScalarOpParams]]
    def add_min_type(self, value: _NumberTypeInput | None) -> None: ...
    def add_min(self, value: _NumberTypeMemberInput | _in.Float | None) -> None: ...
    def add_max_type(self, value: _NumberTypeInput | None) -> None: ...
    def add_max(self, value: _NumberTypeMemberInput | _in.Float | None) -> None: ...
    def finish(self) -> _core.Offset[ClampScalarOpParams]: ...

ClampScalarOpParamsDict = TypedDict("ClampScalarOpParamsDict", {
    "min_type": _NumberTypeInput | None,
    "min": _NumberTypeMemberInput | _in.Float | None,
    "max_type": _NumberTypeInput | None,
    "max": _NumberTypeMemberInput | _in.Float | None,
}, total=False)

_ClampScalarOpParamsInput: TypeAlias = _core.Offset[ClampScalarOpParams] | ClampScalarOpParamsDict | ClampScalarOpParams | _in.UntypedDict

class ClampTensorOpParams(_EltwiseOpParamsMember, _EltwiseUnaryCompositeOpParamsMember):
    __slots__ = ()
    min: Final[TensorRef | Any]
    max: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, min: _TensorRefInput | None = None, max: _TensorRefInput | None = None) -> _core.Offset[ClampTensorOpParams]: ...
    @staticmethod
    def dumps(tree: ClampTensorOpParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ClampTensorOpParams: ...

class ClampTensorOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ClampTensorOpParams]]
    def add_min(self, value: _TensorRefInput | None) -> None: ...
    def add_max(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ClampTensorOpParams]: ...

ClampTensorOpParamsDict = TypedDict("ClampTensorOpParamsDict", {
    "min": _TensorRefInput | None,
    "max": _TensorRefInput | None,
}, total=False)

_ClampTensorOpParamsInput: TypeAlias = _core.Offset[ClampTensorOpParams] | ClampTensorOpParamsDict | ClampTensorOpParams | _in.UntypedDict

class CloseDeviceOp(_OpTypeMember):
    __slots__ = ()
    in0: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in0: _common._DeviceRefInput | None = None) -> _core.Offset[CloseDeviceOp]: ...
    @staticmethod
    def dumps(tree: CloseDeviceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CloseDeviceOp: ...

class CloseDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CloseDeviceOp]]
    def add_in0(self, value: _common._DeviceRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[CloseDeviceOp]: ...

CloseDeviceOpDict = TypedDict("CloseDeviceOpDict", {
    "in0": _common._DeviceRefInput | None,
}, total=False)

_CloseDeviceOpInput: TypeAlias = _core.Offset[CloseDeviceOp] | CloseDeviceOpDict | CloseDeviceOp | _in.UntypedDict

class CollectivePermuteOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    source_target_pairs: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, source_target_pairs: _in.Vector[_in.Int] | None = None) -> _core.Offset[CollectivePermuteOp]: ...
    @staticmethod
    def dumps(tree: CollectivePermuteOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CollectivePermuteOp: ...

class CollectivePermuteOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CollectivePermuteOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_source_target_pairs(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[CollectivePermuteOp]: ...

CollectivePermuteOpDict = TypedDict("CollectivePermuteOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "source_target_pairs": _in.Vector[_in.Int] | None,
}, total=False)

_CollectivePermuteOpInput: TypeAlias = _core.Offset[CollectivePermuteOp] | CollectivePermuteOpDict | CollectivePermuteOp | _in.UntypedDict

class ComputeKernelConfig(_KernelConfigMember):
    __slots__ = ()
    math_fidelity: Final[_common.MathFidelity]
    fp32_dest_acc_en: Final[bool]
    dst_full_sync_en: Final[bool]
    unpack_to_dest_modes: Final[_core.Vector[_common.UnpackToDestMode] | Any]
    bfp8_pack_precise: Final[bool]
    math_approx_mode: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, math_fidelity: _common._MathFidelityInput | None = None, fp32_dest_acc_en: _in.Bool | None = None, dst_full_sync_en: _in.Bool | None = None, unpack_to_dest_modes: _in.Vector[_common._UnpackToDestModeInput] | None = None, bfp8_pack_precise: _in.Bool | None = None, math_approx_mode: _in.Bool | None = None) -> _core.Offset[ComputeKernelConfig]: ...
    @staticmethod
    def dumps(tree: ComputeKernelConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ComputeKernelConfig: ...

class ComputeKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ComputeKernelConfig]]
    def add_math_fidelity(self, value: _common._MathFidelityInput | None) -> None: ...
    def add_fp32_dest_acc_en(self, value: _in.Bool | None) -> None: ...
    def add_dst_full_sync_en(self, value: _in.Bool | None) -> None: ...
    def add_unpack_to_dest_modes(self, value: _in.Vector[_common._UnpackToDestModeInput] | None) -> None: ...
    def add_bfp8_pack_precise(self, value: _in.Bool | None) -> None: ...
    def add_math_approx_mode(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[ComputeKernelConfig]: ...

ComputeKernelConfigDict = TypedDict("ComputeKernelConfigDict", {
    "math_fidelity": _common._MathFidelityInput | None,
    "fp32_dest_acc_en": _in.Bool | None,
    "dst_full_sync_en": _in.Bool | None,
    "unpack_to_dest_modes": _in.Vector[_common._UnpackToDestModeInput] | None,
    "bfp8_pack_precise": _in.Bool | None,
    "math_approx_mode": _in.Bool | None,
}, total=False)

_ComputeKernelConfigInput: TypeAlias = _core.Offset[ComputeKernelConfig] | ComputeKernelConfigDict | ComputeKernelConfig | _in.UntypedDict

class ConcatOp(_OpTypeMember):
    __slots__ = ()
    inputs: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim: Final[int]
    memory_config: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, inputs: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, dim: _in.Int | None = None, memory_config: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None) -> _core.Offset[ConcatOp]: ...
    @staticmethod
    def dumps(tree: ConcatOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ConcatOp: ...

class ConcatOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConcatOp]]
    def add_inputs(self, value: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[ConcatOp]: ...

ConcatOpDict = TypedDict("ConcatOpDict", {
    "inputs": _in.Vector[_TensorRefInput | _common._TensorRefInput] | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "dim": _in.Int | None,
    "memory_config": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
}, total=False)

_ConcatOpInput: TypeAlias = _core.Offset[ConcatOp] | ConcatOpDict | ConcatOp | _in.UntypedDict

class ConcatenateHeadsOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[ConcatenateHeadsOp]: ...
    @staticmethod
    def dumps(tree: ConcatenateHeadsOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ConcatenateHeadsOp: ...

class ConcatenateHeadsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConcatenateHeadsOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[ConcatenateHeadsOp]: ...

ConcatenateHeadsOpDict = TypedDict("ConcatenateHeadsOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_ConcatenateHeadsOpInput: TypeAlias = _core.Offset[ConcatenateHeadsOp] | ConcatenateHeadsOpDict | ConcatenateHeadsOp | _in.UntypedDict

class ConstantOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, input: _in.Bytes | None = None, input_dtype: _common._DataTypeInput | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, memcfg: _MemoryConfigInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, data: _in.Bytes | None = None) -> _core.Offset[ConstantOp]: ...
    @staticmethod
    def dumps(tree: ConstantOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ConstantOp: ...

class ConstantOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstantOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_input(self, value: _in.Bytes | None) -> None: ...
    def add_input_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_data(self, value: _in.Bytes | None) -> None: ...
    def finish(self) -> _core.Offset[ConstantOp]: ...

ConstantOpDict = TypedDict("ConstantOpDict", {
    "device": _common._DeviceRefInput | None,
    "input": _in.Bytes | None,
    "input_dtype": _common._DataTypeInput | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "memcfg": _MemoryConfigInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "data": _in.Bytes | None,
}, total=False)

_ConstantOpInput: TypeAlias = _core.Offset[ConstantOp] | ConstantOpDict | ConstantOp | _in.UntypedDict

class ConstructTensorOp(_OpTypeMember):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: _in.Vector[_in.Int] | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[ConstructTensorOp]: ...
    @staticmethod
    def dumps(tree: ConstructTensorOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ConstructTensorOp: ...

class ConstructTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstructTensorOp]]
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ConstructTensorOp]: ...

ConstructTensorOpDict = TypedDict("ConstructTensorOpDict", {
    "shape": _in.Vector[_in.Int] | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_ConstructTensorOpInput: TypeAlias = _core.Offset[ConstructTensorOp] | ConstructTensorOpDict | ConstructTensorOp | _in.UntypedDict

class Conv1dOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, out: _TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, in_channels: _in.Int | None = None, out_channels: _in.Int | None = None, batch_size: _in.Int | None = None, input_length: _in.Int | None = None, kernel_size: _in.Int | None = None, stride: _in.Int | None = None, padding: _in.Vector[_in.Int] | None = None, dilation: _in.Int | None = None, groups: _in.Int | None = None, output_dtype: _common._DataTypeInput | None = None, conv2d_config: _Conv2dConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, conv2d_slice_config: _Conv2dSliceConfigInput | None = None) -> _core.Offset[Conv1dOp]: ...
    @staticmethod
    def dumps(tree: Conv1dOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Conv1dOp: ...

class Conv1dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv1dOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_in_channels(self, value: _in.Int | None) -> None: ...
    def add_out_channels(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_length(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Int | None) -> None: ...
    def add_stride(self, value: _in.Int | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Int | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_conv2d_config(self, value: _Conv2dConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_conv2d_slice_config(self, value: _Conv2dSliceConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[Conv1dOp]: ...

Conv1dOpDict = TypedDict("Conv1dOpDict", {
    "input": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "in_channels": _in.Int | None,
    "out_channels": _in.Int | None,
    "batch_size": _in.Int | None,
    "input_length": _in.Int | None,
    "kernel_size": _in.Int | None,
    "stride": _in.Int | None,
    "padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Int | None,
    "groups": _in.Int | None,
    "output_dtype": _common._DataTypeInput | None,
    "conv2d_config": _Conv2dConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "conv2d_slice_config": _Conv2dSliceConfigInput | None,
}, total=False)

_Conv1dOpInput: TypeAlias = _core.Offset[Conv1dOp] | Conv1dOpDict | Conv1dOp | _in.UntypedDict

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
    def create(fbb: _core.Builder, /, *, weights_dtype: _common._DataTypeInput | None = None, activation: _UnaryWithParamInput | _in.Text | None = None, deallocate_activation: _in.Bool | None = None, reallocate_halo_output: _in.Bool | None = None, act_block_h_override: _in.Int | None = None, act_block_w_div: _in.Int | None = None, reshard_if_not_optimal: _in.Bool | None = None, override_sharding_config: _in.Bool | None = None, shard_layout: _TensorMemoryLayoutInput | None = None, core_grid: _CoreRangeSetInput | _in.Bool | None = None, transpose_shards: _in.Bool | None = None, output_layout: _common._TensorLayoutInput | None = None, enable_act_double_buffer: _in.Bool | None = None, enable_weights_double_buffer: _in.Bool | None = None, enable_kernel_stride_folding: _in.Bool | None = None, config_tensors_in_dram: _in.Bool | None = None, in_place: _in.Bool | None = None, enable_split_reader: _in.Bool | None = None, enable_subblock_padding: _in.Bool | None = None, dtype: _common._DataTypeInput | None = None, preprocess_weights_on_device: _in.Bool | None = None, always_preprocess_weights: _in.Bool | None = None, input_channels_alignment: _in.Int | None = None) -> _core.Offset[Conv2dConfig]: ...
    @staticmethod
    def dumps(tree: Conv2dConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Conv2dConfig: ...

class Conv2dConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv2dConfig]]
    def add_weights_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_activation(self, value: _UnaryWithParamInput | _in.Text | None) -> None: ...
    def add_deallocate_activation(self, value: _in.Bool | None) -> None: ...
    def add_reallocate_halo_output(self, value: _in.Bool | None) -> None: ...
    def add_act_block_h_override(self, value: _in.Int | None) -> None: ...
    def add_act_block_w_div(self, value: _in.Int | None) -> None: ...
    def add_reshard_if_not_optimal(self, value: _in.Bool | None) -> None: ...
    def add_override_sharding_config(self, value: _in.Bool | None) -> None: ...
    def add_shard_layout(self, value: _TensorMemoryLayoutInput | None) -> None: ...
    def add_core_grid(self, value: _CoreRangeSetInput | _in.Bool | None) -> None: ...
    def add_transpose_shards(self, value: _in.Bool | None) -> None: ...
    def add_output_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_enable_act_double_buffer(self, value: _in.Bool | None) -> None: ...
    def add_enable_weights_double_buffer(self, value: _in.Bool | None) -> None: ...
    def add_enable_kernel_stride_folding(self, value: _in.Bool | None) -> None: ...
    def add_config_tensors_in_dram(self, value: _in.Bool | None) -> None: ...
    def add_in_place(self, value: _in.Bool | None) -> None: ...
    def add_enable_split_reader(self, value: _in.Bool | None) -> None: ...
    def add_enable_subblock_padding(self, value: _in.Bool | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_preprocess_weights_on_device(self, value: _in.Bool | None) -> None: ...
    def add_always_preprocess_weights(self, value: _in.Bool | None) -> None: ...
    def add_input_channels_alignment(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[Conv2dConfig]: ...

Conv2dConfigDict = TypedDict("Conv2dConfigDict", {
    "weights_dtype": _common._DataTypeInput | None,
    "activation": _UnaryWithParamInput | _in.Text | None,
    "deallocate_activation": _in.Bool | None,
    "reallocate_halo_output": _in.Bool | None,
    "act_block_h_override": _in.Int | None,
    "act_block_w_div": _in.Int | None,
    "reshard_if_not_optimal": _in.Bool | None,
    "override_sharding_config": _in.Bool | None,
    "shard_layout": _TensorMemoryLayoutInput | None,
    "core_grid": _CoreRangeSetInput | _in.Bool | None,
    "transpose_shards": _in.Bool | None,
    "output_layout": _common._TensorLayoutInput | None,
    "enable_act_double_buffer": _in.Bool | None,
    "enable_weights_double_buffer": _in.Bool | None,
    "enable_kernel_stride_folding": _in.Bool | None,
    "config_tensors_in_dram": _in.Bool | None,
    "in_place": _in.Bool | None,
    "enable_split_reader": _in.Bool | None,
    "enable_subblock_padding": _in.Bool | None,
    "dtype": _common._DataTypeInput | None,
    "preprocess_weights_on_device": _in.Bool | None,
    "always_preprocess_weights": _in.Bool | None,
    "input_channels_alignment": _in.Int | None,
}, total=False)

_Conv2dConfigInput: TypeAlias = _core.Offset[Conv2dConfig] | Conv2dConfigDict | Conv2dConfig | _in.UntypedDict

class Conv2dOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | _common._TensorRefInput | None = None, weight: _TensorRefInput | _common._TensorRefInput | None = None, bias: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, in_channels: _in.Int | None = None, out_channels: _in.Int | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, groups: _in.Int | None = None, output_dtype: _common._DataTypeInput | None = None, conv2d_config: _Conv2dConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, conv2d_slice_config: _Conv2dSliceConfigInput | None = None, kernel_height: _in.Int | None = None, kernel_width: _in.Int | None = None, stride_height: _in.Int | None = None, stride_width: _in.Int | None = None, padding_height: _in.Int | None = None, padding_width: _in.Int | None = None, dilation_height: _in.Int | None = None, dilation_width: _in.Int | None = None) -> _core.Offset[Conv2dOp]: ...
    @staticmethod
    def dumps(tree: Conv2dOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Conv2dOp: ...

class Conv2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv2dOp]]
    def add_input(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_in_channels(self, value: _in.Int | None) -> None: ...
    def add_out_channels(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_conv2d_config(self, value: _Conv2dConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_conv2d_slice_config(self, value: _Conv2dSliceConfigInput | None) -> None: ...
    def add_kernel_height(self, value: _in.Int | None) -> None: ...
    def add_kernel_width(self, value: _in.Int | None) -> None: ...
    def add_stride_height(self, value: _in.Int | None) -> None: ...
    def add_stride_width(self, value: _in.Int | None) -> None: ...
    def add_padding_height(self, value: _in.Int | None) -> None: ...
    def add_padding_width(self, value: _in.Int | None) -> None: ...
    def add_dilation_height(self, value: _in.Int | None) -> None: ...
    def add_dilation_width(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[Conv2dOp]: ...

Conv2dOpDict = TypedDict("Conv2dOpDict", {
    "input": _TensorRefInput | _common._TensorRefInput | None,
    "weight": _TensorRefInput | _common._TensorRefInput | None,
    "bias": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "in_channels": _in.Int | None,
    "out_channels": _in.Int | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "groups": _in.Int | None,
    "output_dtype": _common._DataTypeInput | None,
    "conv2d_config": _Conv2dConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "conv2d_slice_config": _Conv2dSliceConfigInput | None,
    "kernel_height": _in.Int | None,
    "kernel_width": _in.Int | None,
    "stride_height": _in.Int | None,
    "stride_width": _in.Int | None,
    "padding_height": _in.Int | None,
    "padding_width": _in.Int | None,
    "dilation_height": _in.Int | None,
    "dilation_width": _in.Int | None,
}, total=False)

_Conv2dOpInput: TypeAlias = _core.Offset[Conv2dOp] | Conv2dOpDict | Conv2dOp | _in.UntypedDict

class Conv2dSliceConfig(_core.Table):
    __slots__ = ()
    slice_type: Final[Conv2dSliceType]
    num_slices: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, slice_type: _Conv2dSliceTypeInput | None = None, num_slices: _in.Int | None = None) -> _core.Offset[Conv2dSliceConfig]: ...
    @staticmethod
    def dumps(tree: Conv2dSliceConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Conv2dSliceConfig: ...

class Conv2dSliceConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv2dSliceConfig]]
    def add_slice_type(self, value: _Conv2dSliceTypeInput | None) -> None: ...
    def add_num_slices(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[Conv2dSliceConfig]: ...

Conv2dSliceConfigDict = TypedDict("Conv2dSliceConfigDict", {
    "slice_type": _Conv2dSliceTypeInput | None,
    "num_slices": _in.Int | None,
}, total=False)

_Conv2dSliceConfigInput: TypeAlias = _core.Offset[Conv2dSliceConfig] | Conv2dSliceConfigDict | Conv2dSliceConfig | _in.UntypedDict

class Conv2dSliceType(_classes.Member):
    DramHeight = "DramHeight"
    DramWidth = "DramWidth"
    L1Full = "L1Full"

_Conv2dSliceTypeInput: TypeAlias = Literal["DramHeight", "DramWidth", "L1Full"] | Conv2dSliceType | _in.Int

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
    def create(fbb: _core.Builder, /, *, weights_dtype: _common._DataTypeInput | None = None, t_out_block: _in.Int | None = None, w_out_block: _in.Int | None = None, h_out_block: _in.Int | None = None, c_out_block: _in.Int | None = None, c_in_block: _in.Int | None = None, compute_with_storage_grid_size: _CoreCoordInput | None = None) -> _core.Offset[Conv3dConfig]: ...
    @staticmethod
    def dumps(tree: Conv3dConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Conv3dConfig: ...

class Conv3dConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv3dConfig]]
    def add_weights_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_t_out_block(self, value: _in.Int | None) -> None: ...
    def add_w_out_block(self, value: _in.Int | None) -> None: ...
    def add_h_out_block(self, value: _in.Int | None) -> None: ...
    def add_c_out_block(self, value: _in.Int | None) -> None: ...
    def add_c_in_block(self, value: _in.Int | None) -> None: ...
    def add_compute_with_storage_grid_size(self, value: _CoreCoordInput | None) -> None: ...
    def finish(self) -> _core.Offset[Conv3dConfig]: ...

Conv3dConfigDict = TypedDict("Conv3dConfigDict", {
    "weights_dtype": _common._DataTypeInput | None,
    "t_out_block": _in.Int | None,
    "w_out_block": _in.Int | None,
    "h_out_block": _in.Int | None,
    "c_out_block": _in.Int | None,
    "c_in_block": _in.Int | None,
    "compute_with_storage_grid_size": _CoreCoordInput | None,
}, total=False)

_Conv3dConfigInput: TypeAlias = _core.Offset[Conv3dConfig] | Conv3dConfigDict | Conv3dConfig | _in.UntypedDict

class Conv3dOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, out: _TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, in_channels: _in.Int | None = None, out_channels: _in.Int | None = None, batch_size: _in.Int | None = None, input_depth: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, padding_mode: _in.Text | None = None, groups: _in.Int | None = None, output_dtype: _common._DataTypeInput | None = None, conv3d_config: _Conv3dConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[Conv3dOp]: ...
    @staticmethod
    def dumps(tree: Conv3dOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Conv3dOp: ...

class Conv3dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Conv3dOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_in_channels(self, value: _in.Int | None) -> None: ...
    def add_out_channels(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_depth(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding_mode(self, value: _in.Text | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_conv3d_config(self, value: _Conv3dConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[Conv3dOp]: ...

Conv3dOpDict = TypedDict("Conv3dOpDict", {
    "input": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "in_channels": _in.Int | None,
    "out_channels": _in.Int | None,
    "batch_size": _in.Int | None,
    "input_depth": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "padding_mode": _in.Text | None,
    "groups": _in.Int | None,
    "output_dtype": _common._DataTypeInput | None,
    "conv3d_config": _Conv3dConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_Conv3dOpInput: TypeAlias = _core.Offset[Conv3dOp] | Conv3dOpDict | Conv3dOp | _in.UntypedDict

class ConvTranspose2dOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | _common._TensorRefInput | None = None, weight: _TensorRefInput | _common._TensorRefInput | None = None, bias: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, in_channels: _in.Int | None = None, out_channels: _in.Int | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, output_padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, groups: _in.Int | None = None, output_dtype: _common._DataTypeInput | None = None, conv2d_config: _Conv2dConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, memory_config: _MemoryConfigInput | None = None, conv2d_slice_config: _Conv2dSliceConfigInput | None = None) -> _core.Offset[ConvTranspose2dOp]: ...
    @staticmethod
    def dumps(tree: ConvTranspose2dOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ConvTranspose2dOp: ...

class ConvTranspose2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConvTranspose2dOp]]
    def add_input(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_in_channels(self, value: _in.Int | None) -> None: ...
    def add_out_channels(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_output_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_conv2d_config(self, value: _Conv2dConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_conv2d_slice_config(self, value: _Conv2dSliceConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[ConvTranspose2dOp]: ...

ConvTranspose2dOpDict = TypedDict("ConvTranspose2dOpDict", {
    "input": _TensorRefInput | _common._TensorRefInput | None,
    "weight": _TensorRefInput | _common._TensorRefInput | None,
    "bias": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "in_channels": _in.Int | None,
    "out_channels": _in.Int | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "output_padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "groups": _in.Int | None,
    "output_dtype": _common._DataTypeInput | None,
    "conv2d_config": _Conv2dConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "memory_config": _MemoryConfigInput | None,
    "conv2d_slice_config": _Conv2dSliceConfigInput | None,
}, total=False)

_ConvTranspose2dOpInput: TypeAlias = _core.Offset[ConvTranspose2dOp] | ConvTranspose2dOpDict | ConvTranspose2dOp | _in.UntypedDict

class CopyOp(_OpTypeMember):
    __slots__ = ()
    src: Final[TensorRef | Any]
    dst: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: _TensorRefInput | None = None, dst: _TensorRefInput | None = None) -> _core.Offset[CopyOp]: ...
    @staticmethod
    def dumps(tree: CopyOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CopyOp: ...

class CopyOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CopyOp]]
    def add_src(self, value: _TensorRefInput | None) -> None: ...
    def add_dst(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[CopyOp]: ...

CopyOpDict = TypedDict("CopyOpDict", {
    "src": _TensorRefInput | None,
    "dst": _TensorRefInput | None,
}, total=False)

_CopyOpInput: TypeAlias = _core.Offset[CopyOp] | CopyOpDict | CopyOp | _in.UntypedDict

class CoreCoord(NamedTuple):
    x: int
    y: int

_CoreCoordDict = TypedDict("_CoreCoordDict", {
    "x": _in.Int,
    "y": _in.Int,
}, total=False)

_CoreCoordInput: TypeAlias = Sequence[_in.Int] | _types.Array | _CoreCoordDict | _in.UntypedDict

class CoreRange(NamedTuple):
    start_coord: CoreCoord
    end_coord: CoreCoord

_CoreRangeDict = TypedDict("_CoreRangeDict", {
    "start_coord": _CoreCoordInput,
    "end_coord": _CoreCoordInput,
}, total=False)

_CoreRangeInput: TypeAlias = Sequence[_CoreCoordInput] | _types.Array | _CoreRangeDict | _in.UntypedDict

class CoreRangeSet(_core.Table):
    __slots__ = ()
    core_ranges: Final[_core.Vector[CoreRange] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_ranges: _in.Vector[_CoreRangeInput] | None = None) -> _core.Offset[CoreRangeSet]: ...
    @staticmethod
    def dumps(tree: CoreRangeSetDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CoreRangeSet: ...

class CoreRangeSetBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CoreRangeSet]]
    def add_core_ranges(self, value: _in.Vector[_CoreRangeInput] | None) -> None: ...
    def finish(self) -> _core.Offset[CoreRangeSet]: ...

CoreRangeSetDict = TypedDict("CoreRangeSetDict", {
    "core_ranges": _in.Vector[_CoreRangeInput] | None,
}, total=False)

_CoreRangeSetInput: TypeAlias = _core.Offset[CoreRangeSet] | CoreRangeSetDict | CoreRangeSet | _in.UntypedDict

class CoreRuntimeArgs(_core.Table):
    __slots__ = ()
    core_coord: Final[CoreCoord | Any]
    args: Final[KernelCoreArgs | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_coord: _CoreCoordInput | None = None, args: _KernelCoreArgsInput | None = None) -> _core.Offset[CoreRuntimeArgs]: ...
    @staticmethod
    def dumps(tree: CoreRuntimeArgsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CoreRuntimeArgs: ...

class CoreRuntimeArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CoreRuntimeArgs]]
    def add_core_coord(self, value: _CoreCoordInput | None) -> None: ...
    def add_args(self, value: _KernelCoreArgsInput | None) -> None: ...
    def finish(self) -> _core.Offset[CoreRuntimeArgs]: ...

CoreRuntimeArgsDict = TypedDict("CoreRuntimeArgsDict", {
    "core_coord": _CoreCoordInput | None,
    "args": _KernelCoreArgsInput | None,
}, total=False)

_CoreRuntimeArgsInput: TypeAlias = _core.Offset[CoreRuntimeArgs] | CoreRuntimeArgsDict | CoreRuntimeArgs | _in.UntypedDict

class CoreType(_classes.Member):
    ETH = "ETH"
    WORKER = "WORKER"

_CoreTypeInput: TypeAlias = Literal["ETH", "WORKER"] | CoreType | _metal.CoreType | _in.Int

class CpuOp(_OpTypeMember):
    __slots__ = ()
    ins: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    outs: Final[_core.Vector[TensorRef] | Any]
    func_name: Final[str | Any]
    dylib_id: Final[int]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ins: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None = None, outs: _in.Vector[_TensorRefInput] | None = None, func_name: _in.Text | None = None, dylib_id: _in.Int | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[CpuOp]: ...
    @staticmethod
    def dumps(tree: CpuOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CpuOp: ...

class CpuOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CpuOp]]
    def add_ins(self, value: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None) -> None: ...
    def add_outs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_func_name(self, value: _in.Text | None) -> None: ...
    def add_dylib_id(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[CpuOp]: ...

CpuOpDict = TypedDict("CpuOpDict", {
    "ins": _in.Vector[_TensorRefInput | _common._TensorRefInput] | None,
    "outs": _in.Vector[_TensorRefInput] | None,
    "func_name": _in.Text | None,
    "dylib_id": _in.Int | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_CpuOpInput: TypeAlias = _core.Offset[CpuOp] | CpuOpDict | CpuOp | _in.UntypedDict

class CreateGlobalSemaphoreOp(_OpTypeMember):
    __slots__ = ()
    core_range_set: Final[CoreRangeSet | Any]
    initial_value: Final[int]
    out: Final[GlobalSemaphoreRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: _CoreRangeSetInput | None = None, initial_value: _in.Int | None = None, out: _GlobalSemaphoreRefInput | None = None) -> _core.Offset[CreateGlobalSemaphoreOp]: ...
    @staticmethod
    def dumps(tree: CreateGlobalSemaphoreOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CreateGlobalSemaphoreOp: ...

class CreateGlobalSemaphoreOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateGlobalSemaphoreOp]]
    def add_core_range_set(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_initial_value(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _GlobalSemaphoreRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[CreateGlobalSemaphoreOp]: ...

CreateGlobalSemaphoreOpDict = TypedDict("CreateGlobalSemaphoreOpDict", {
    "core_range_set": _CoreRangeSetInput | None,
    "initial_value": _in.Int | None,
    "out": _GlobalSemaphoreRefInput | None,
}, total=False)

_CreateGlobalSemaphoreOpInput: TypeAlias = _core.Offset[CreateGlobalSemaphoreOp] | CreateGlobalSemaphoreOpDict | CreateGlobalSemaphoreOp | _in.UntypedDict

class CumProdOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    dim: Final[int]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, dim: _in.Int | None = None, dtype: _common._DataTypeInput | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[CumProdOp]: ...
    @staticmethod
    def dumps(tree: CumProdOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CumProdOp: ...

class CumProdOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CumProdOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[CumProdOp]: ...

CumProdOpDict = TypedDict("CumProdOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "dim": _in.Int | None,
    "dtype": _common._DataTypeInput | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_CumProdOpInput: TypeAlias = _core.Offset[CumProdOp] | CumProdOpDict | CumProdOp | _in.UntypedDict

class CumSumOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    dim: Final[int]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, dim: _in.Int | None = None, dtype: _common._DataTypeInput | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[CumSumOp]: ...
    @staticmethod
    def dumps(tree: CumSumOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CumSumOp: ...

class CumSumOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CumSumOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[CumSumOp]: ...

CumSumOpDict = TypedDict("CumSumOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "dim": _in.Int | None,
    "dtype": _common._DataTypeInput | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_CumSumOpInput: TypeAlias = _core.Offset[CumSumOp] | CumSumOpDict | CumSumOp | _in.UntypedDict

class DataMovementKernelConfig(_KernelConfigMember):
    __slots__ = ()
    processor: Final[DataMovementType]
    noc: Final[_common.NocIndex | Noc]
    noc_mode: Final[NocMode]
    @staticmethod
    def create(fbb: _core.Builder, /, *, processor: _DataMovementTypeInput | None = None, noc: _common._NocIndexInput | _NocInput | None = None, noc_mode: _NocModeInput | None = None) -> _core.Offset[DataMovementKernelConfig]: ...
    @staticmethod
    def dumps(tree: DataMovementKernelConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DataMovementKernelConfig: ...

class DataMovementKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DataMovementKernelConfig]]
    def add_processor(self, value: _DataMovementTypeInput | None) -> None: ...
    def add_noc(self, value: _common._NocIndexInput | _NocInput | None) -> None: ...
    def add_noc_mode(self, value: _NocModeInput | None) -> None: ...
    def finish(self) -> _core.Offset[DataMovementKernelConfig]: ...

DataMovementKernelConfigDict = TypedDict("DataMovementKernelConfigDict", {
    "processor": _DataMovementTypeInput | None,
    "noc": _common._NocIndexInput | _NocInput | None,
    "noc_mode": _NocModeInput | None,
}, total=False)

_DataMovementKernelConfigInput: TypeAlias = _core.Offset[DataMovementKernelConfig] | DataMovementKernelConfigDict | DataMovementKernelConfig | _in.UntypedDict

class DataMovementType(_classes.Member):
    RISCV_0 = "RISCV_0"
    RISCV_1 = "RISCV_1"

_DataMovementTypeInput: TypeAlias = Literal["RISCV_0", "RISCV_1"] | DataMovementType | _in.Int

class DeallocOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _common._TensorRefInput | None = None) -> _core.Offset[DeallocOp]: ...
    @staticmethod
    def dumps(tree: DeallocOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DeallocOp: ...

class DeallocOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeallocOp]]
    def add_in(self, value: _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[DeallocOp]: ...

DeallocOpDict = TypedDict("DeallocOpDict", {
    "in": _common._TensorRefInput | None,
    "in_": _common._TensorRefInput | None,
}, total=False)

_DeallocOpInput: TypeAlias = _core.Offset[DeallocOp] | DeallocOpDict | DeallocOp | _in.UntypedDict

class DeallocateOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    force: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, force: _in.Bool | None = None) -> _core.Offset[DeallocateOp]: ...
    @staticmethod
    def dumps(tree: DeallocateOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DeallocateOp: ...

class DeallocateOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeallocateOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_force(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[DeallocateOp]: ...

DeallocateOpDict = TypedDict("DeallocateOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "force": _in.Bool | None,
}, total=False)

_DeallocateOpInput: TypeAlias = _core.Offset[DeallocateOp] | DeallocateOpDict | DeallocateOp | _in.UntypedDict

class DeviceComputeKernelConfig(_core.Table):
    __slots__ = ()
    math_fidelity: Final[_common.MathFidelity]
    math_approx_mode: Final[bool]
    fp32_dest_acc_en: Final[bool]
    packer_l1_acc: Final[bool]
    dst_full_sync_en: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, math_fidelity: _common._MathFidelityInput | None = None, math_approx_mode: _in.Bool | None = None, fp32_dest_acc_en: _in.Bool | None = None, packer_l1_acc: _in.Bool | None = None, dst_full_sync_en: _in.Bool | None = None) -> _core.Offset[DeviceComputeKernelConfig]: ...
    @staticmethod
    def dumps(tree: DeviceComputeKernelConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DeviceComputeKernelConfig: ...

class DeviceComputeKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeviceComputeKernelConfig]]
    def add_math_fidelity(self, value: _common._MathFidelityInput | None) -> None: ...
    def add_math_approx_mode(self, value: _in.Bool | None) -> None: ...
    def add_fp32_dest_acc_en(self, value: _in.Bool | None) -> None: ...
    def add_packer_l1_acc(self, value: _in.Bool | None) -> None: ...
    def add_dst_full_sync_en(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[DeviceComputeKernelConfig]: ...

DeviceComputeKernelConfigDict = TypedDict("DeviceComputeKernelConfigDict", {
    "math_fidelity": _common._MathFidelityInput | None,
    "math_approx_mode": _in.Bool | None,
    "fp32_dest_acc_en": _in.Bool | None,
    "packer_l1_acc": _in.Bool | None,
    "dst_full_sync_en": _in.Bool | None,
}, total=False)

_DeviceComputeKernelConfigInput: TypeAlias = _core.Offset[DeviceComputeKernelConfig] | DeviceComputeKernelConfigDict | DeviceComputeKernelConfig | _in.UntypedDict

class DistributeTensorOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    mapper_config: Final[MeshMapperConfig | Any]
    device: Final[_common.DeviceRef | Any]
    cq_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, mapper_config: _MeshMapperConfigInput | None = None, device: _common._DeviceRefInput | None = None, cq_id: _in.Int | None = None) -> _core.Offset[DistributeTensorOp]: ...
    @staticmethod
    def dumps(tree: DistributeTensorOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DistributeTensorOp: ...

class DistributeTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DistributeTensorOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_mapper_config(self, value: _MeshMapperConfigInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_cq_id(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[DistributeTensorOp]: ...

DistributeTensorOpDict = TypedDict("DistributeTensorOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "mapper_config": _MeshMapperConfigInput | None,
    "device": _common._DeviceRefInput | None,
    "cq_id": _in.Int | None,
}, total=False)

_DistributeTensorOpInput: TypeAlias = _core.Offset[DistributeTensorOp] | DistributeTensorOpDict | DistributeTensorOp | _in.UntypedDict

class DistributedRMSNormOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, residual: _TensorRefInput | None = None, cluster_axis: _in.Int | None = None, epsilon: _in.Float | None = None, sub_device_id: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None, num_links: _in.Int | None = None, topology: _common._TopologyInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, stats: _TensorRefInput | None = None, program_config: _LayerNormShardedMultiCoreProgramConfigInput | None = None, out: _TensorRefInput | None = None, semaphore: _GlobalSemaphoreRefInput | None = None) -> _core.Offset[DistributedRMSNormOp]: ...
    @staticmethod
    def dumps(tree: DistributedRMSNormOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DistributedRMSNormOp: ...

class DistributedRMSNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DistributedRMSNormOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_residual(self, value: _TensorRefInput | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_sub_device_id(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_num_links(self, value: _in.Int | None) -> None: ...
    def add_topology(self, value: _common._TopologyInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_stats(self, value: _TensorRefInput | None) -> None: ...
    def add_program_config(self, value: _LayerNormShardedMultiCoreProgramConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_semaphore(self, value: _GlobalSemaphoreRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[DistributedRMSNormOp]: ...

DistributedRMSNormOpDict = TypedDict("DistributedRMSNormOpDict", {
    "input": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "residual": _TensorRefInput | None,
    "cluster_axis": _in.Int | None,
    "epsilon": _in.Float | None,
    "sub_device_id": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
    "num_links": _in.Int | None,
    "topology": _common._TopologyInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "stats": _TensorRefInput | None,
    "program_config": _LayerNormShardedMultiCoreProgramConfigInput | None,
    "out": _TensorRefInput | None,
    "semaphore": _GlobalSemaphoreRefInput | None,
}, total=False)

_DistributedRMSNormOpInput: TypeAlias = _core.Offset[DistributedRMSNormOp] | DistributedRMSNormOpDict | DistributedRMSNormOp | _in.UntypedDict

class DistributedTensorConfig(_classes.Member):
    AllGatherTensor = "AllGatherTensor"
    ReplicateTensor = "ReplicateTensor"
    ShardTensor = "ShardTensor"
    ShardTensor2D = "ShardTensor2D"

_DistributedTensorConfigInput: TypeAlias = Literal["AllGatherTensor", "ReplicateTensor", "ShardTensor", "ShardTensor2D", "NONE"] | _common.DistributedTensorConfig | DistributedTensorConfig | _in.Int

class DistributionStrategy(_core.Table):
    __slots__ = ()
    strategy_type: Final[DistributedTensorConfig | Any]
    strategy: Final[AllGatherTensor | ReplicateTensor | ShardTensor | ShardTensor2D | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, strategy_type: _DistributedTensorConfigInput | None = None, strategy: _DistributedTensorConfigMemberInput | None = None) -> _core.Offset[DistributionStrategy]: ...
    @staticmethod
    def dumps(tree: DistributionStrategyDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DistributionStrategy: ...

class DistributionStrategyBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DistributionStrategy]]
    def add_strategy_type(self, value: _DistributedTensorConfigInput | None) -> None: ...
    def add_strategy(self, value: _DistributedTensorConfigMemberInput | None) -> None: ...
    def finish(self) -> _core.Offset[DistributionStrategy]: ...

DistributionStrategyDict = TypedDict("DistributionStrategyDict", {
    "strategy_type": _DistributedTensorConfigInput | None,
    "strategy": _DistributedTensorConfigMemberInput | None,
}, total=False)

_DistributionStrategyInput: TypeAlias = _core.Offset[DistributionStrategy] | DistributionStrategyDict | _common.DistributionStrategy | DistributionStrategy | _in.UntypedDict

class DitRMSNormUnaryFusedOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, residual_input: _TensorRefInput | None = None, epsilon: _in.Float | None = None, activation: _in.Text | None = None, memory_config: _MemoryConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[DitRMSNormUnaryFusedOp]: ...
    @staticmethod
    def dumps(tree: DitRMSNormUnaryFusedOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DitRMSNormUnaryFusedOp: ...

class DitRMSNormUnaryFusedOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DitRMSNormUnaryFusedOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_residual_input(self, value: _TensorRefInput | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_activation(self, value: _in.Text | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[DitRMSNormUnaryFusedOp]: ...

DitRMSNormUnaryFusedOpDict = TypedDict("DitRMSNormUnaryFusedOpDict", {
    "input": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "residual_input": _TensorRefInput | None,
    "epsilon": _in.Float | None,
    "activation": _in.Text | None,
    "memory_config": _MemoryConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_DitRMSNormUnaryFusedOpInput: TypeAlias = _core.Offset[DitRMSNormUnaryFusedOp] | DitRMSNormUnaryFusedOpDict | DitRMSNormUnaryFusedOp | _in.UntypedDict

class DropoutOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, prob: _in.Float | None = None, scale: _in.Float | None = None, seed: _in.Int | None = None, use_per_device_seed: _in.Bool | None = None, output_dtype: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[DropoutOp]: ...
    @staticmethod
    def dumps(tree: DropoutOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DropoutOp: ...

class DropoutOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DropoutOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_prob(self, value: _in.Float | None) -> None: ...
    def add_scale(self, value: _in.Float | None) -> None: ...
    def add_seed(self, value: _in.Int | None) -> None: ...
    def add_use_per_device_seed(self, value: _in.Bool | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[DropoutOp]: ...

DropoutOpDict = TypedDict("DropoutOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "prob": _in.Float | None,
    "scale": _in.Float | None,
    "seed": _in.Int | None,
    "use_per_device_seed": _in.Bool | None,
    "output_dtype": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_DropoutOpInput: TypeAlias = _core.Offset[DropoutOp] | DropoutOpDict | DropoutOp | _in.UntypedDict

class DumpTensorOp(_OpTypeMember):
    __slots__ = ()
    file_path: Final[str | Any]
    in_: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, file_path: _in.Text | None = None, in_: _TensorRefInput | None = None) -> _core.Offset[DumpTensorOp]: ...
    @staticmethod
    def dumps(tree: DumpTensorOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DumpTensorOp: ...

class DumpTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DumpTensorOp]]
    def add_file_path(self, value: _in.Text | None) -> None: ...
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[DumpTensorOp]: ...

DumpTensorOpDict = TypedDict("DumpTensorOpDict", {
    "file_path": _in.Text | None,
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
}, total=False)

_DumpTensorOpInput: TypeAlias = _core.Offset[DumpTensorOp] | DumpTensorOpDict | DumpTensorOp | _in.UntypedDict

class EltwiseBinaryCompositeOp(_OpTypeMember):
    __slots__ = ()
    type: Final[EltwiseBinaryCompositeOpType]
    lhs: Final[TensorRef | Any]
    rhs: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _EltwiseBinaryCompositeOpTypeInput | None = None, lhs: _TensorRefInput | None = None, rhs: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[EltwiseBinaryCompositeOp]: ...
    @staticmethod
    def dumps(tree: EltwiseBinaryCompositeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseBinaryCompositeOp: ...

class EltwiseBinaryCompositeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseBinaryCompositeOp]]
    def add_type(self, value: _EltwiseBinaryCompositeOpTypeInput | None) -> None: ...
    def add_lhs(self, value: _TensorRefInput | None) -> None: ...
    def add_rhs(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseBinaryCompositeOp]: ...

EltwiseBinaryCompositeOpDict = TypedDict("EltwiseBinaryCompositeOpDict", {
    "type": _EltwiseBinaryCompositeOpTypeInput | None,
    "lhs": _TensorRefInput | None,
    "rhs": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_EltwiseBinaryCompositeOpInput: TypeAlias = _core.Offset[EltwiseBinaryCompositeOp] | EltwiseBinaryCompositeOpDict | EltwiseBinaryCompositeOp | _in.UntypedDict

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

_EltwiseBinaryCompositeOpTypeInput: TypeAlias = Literal["Atan2", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "LogicalLeftShift", "Maximum", "Minimum", "Pow", "Remainder", "Scatter"] | EltwiseBinaryCompositeOpType | _in.Int

class EltwiseBinaryCompositeScalarOp(_OpTypeMember):
    __slots__ = ()
    type: Final[EltwiseBinaryCompositeScalarOpType]
    lhs: Final[TensorRef | Any]
    rhs_type: Final[NumberType | RhsParams | Any]
    rhs: Final[FloatingPointType | IntegralType | UIntegralType | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _EltwiseBinaryCompositeScalarOpTypeInput | None = None, lhs: _TensorRefInput | None = None, rhs_type: _NumberTypeInput | _RhsParamsInput | None = None, rhs: _NumberTypeMemberInput | _RhsParamsMemberInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[EltwiseBinaryCompositeScalarOp]: ...
    @staticmethod
    def dumps(tree: EltwiseBinaryCompositeScalarOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseBinaryCompositeScalarOp: ...

class EltwiseBinaryCompositeScalarOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseBinaryCompositeScalarOp]]
    def add_type(self, value: _EltwiseBinaryCompositeScalarOpTypeInput | None) -> None: ...
    def add_lhs(self, value: _TensorRefInput | None) -> None: ...
    def add_rhs_type(self, value: _NumberTypeInput | _RhsParamsInput | None) -> None: ...
    def add_rhs(self, value: _NumberTypeMemberInput | _RhsParamsMemberInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseBinaryCompositeScalarOp]: ...

EltwiseBinaryCompositeScalarOpDict = TypedDict("EltwiseBinaryCompositeScalarOpDict", {
    "type": _EltwiseBinaryCompositeScalarOpTypeInput | None,
    "lhs": _TensorRefInput | None,
    "rhs_type": _NumberTypeInput | _RhsParamsInput | None,
    "rhs": _NumberTypeMemberInput | _RhsParamsMemberInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_EltwiseBinaryCompositeScalarOpInput: TypeAlias = _core.Offset[EltwiseBinaryCompositeScalarOp] | EltwiseBinaryCompositeScalarOpDict | EltwiseBinaryCompositeScalarOp | _in.UntypedDict

class EltwiseBinaryCompositeScalarOpType(_classes.Member):
    PowScalar = "PowScalar"

_EltwiseBinaryCompositeScalarOpTypeInput: TypeAlias = Literal["PowScalar"] | EltwiseBinaryCompositeScalarOpType | _in.Int

class EltwiseBinaryOp(_OpTypeMember):
    __slots__ = ()
    type: Final[EltwiseBinaryOpType]
    lhs: Final[TensorRef | Any]
    rhs: Final[TensorRef | Any]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _EltwiseBinaryOpTypeInput | None = None, lhs: _TensorRefInput | None = None, rhs: _TensorRefInput | None = None, output_dtype: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[EltwiseBinaryOp]: ...
    @staticmethod
    def dumps(tree: EltwiseBinaryOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseBinaryOp: ...

class EltwiseBinaryOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseBinaryOp]]
    def add_type(self, value: _EltwiseBinaryOpTypeInput | None) -> None: ...
    def add_lhs(self, value: _TensorRefInput | None) -> None: ...
    def add_rhs(self, value: _TensorRefInput | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseBinaryOp]: ...

EltwiseBinaryOpDict = TypedDict("EltwiseBinaryOpDict", {
    "type": _EltwiseBinaryOpTypeInput | None,
    "lhs": _TensorRefInput | None,
    "rhs": _TensorRefInput | None,
    "output_dtype": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_EltwiseBinaryOpInput: TypeAlias = _core.Offset[EltwiseBinaryOp] | EltwiseBinaryOpDict | EltwiseBinaryOp | _in.UntypedDict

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

_EltwiseBinaryOpTypeInput: TypeAlias = Literal["Add", "Divide", "Equal", "GreaterEqual", "GreaterThan", "LessEqual", "LessThan", "LogicalAnd", "LogicalOr", "LogicalRightShift", "LogicalXor", "Multiply", "NotEqual", "Subtract"] | EltwiseBinaryOpType | _in.Int

class EltwiseOp(_OpTypeMember):
    __slots__ = ()
    type: Final[EltwiseOpType]
    ins: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    params_type: Final[EltwiseOpParams | Any]
    params: Final[ClampOpParams | ClampScalarOpParams | ClampTensorOpParams | EltwiseOpWithFloatParams | QuantizationOpParams | RequantizeOpParams | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _EltwiseOpTypeInput | None = None, ins: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, params_type: _EltwiseOpParamsInput | None = None, params: _EltwiseOpParamsMemberInput | None = None) -> _core.Offset[EltwiseOp]: ...
    @staticmethod
    def dumps(tree: EltwiseOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseOp: ...

class EltwiseOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseOp]]
    def add_type(self, value: _EltwiseOpTypeInput | None) -> None: ...
    def add_ins(self, value: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_params_type(self, value: _EltwiseOpParamsInput | None) -> None: ...
    def add_params(self, value: _EltwiseOpParamsMemberInput | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseOp]: ...

EltwiseOpDict = TypedDict("EltwiseOpDict", {
    "type": _EltwiseOpTypeInput | None,
    "ins": _in.Vector[_TensorRefInput | _common._TensorRefInput] | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "params_type": _EltwiseOpParamsInput | None,
    "params": _EltwiseOpParamsMemberInput | None,
}, total=False)

_EltwiseOpInput: TypeAlias = _core.Offset[EltwiseOp] | EltwiseOpDict | EltwiseOp | _in.UntypedDict

class EltwiseOpParams(_classes.Member):
    ClampOpParams = "ClampOpParams"
    ClampScalarOpParams = "ClampScalarOpParams"
    ClampTensorOpParams = "ClampTensorOpParams"
    EltwiseOpWithFloatParams = "EltwiseOpWithFloatParams"
    QuantizationOpParams = "QuantizationOpParams"
    RequantizeOpParams = "RequantizeOpParams"

_EltwiseOpParamsInput: TypeAlias = Literal["ClampOpParams", "ClampScalarOpParams", "ClampTensorOpParams", "EltwiseOpWithFloatParams", "QuantizationOpParams", "RequantizeOpParams", "NONE"] | EltwiseOpParams | _in.Int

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

_EltwiseOpTypeInput: TypeAlias = Literal["Abs", "Add", "Atan", "Atan2", "BitwiseAnd", "BitwiseNot", "BitwiseOr", "BitwiseXor", "Cbrt", "Ceil", "Clamp", "ClampScalar", "ClampTensor", "Cos", "Dequantize", "Div", "Divide", "Equal", "Exp", "Expm1", "Floor", "Gelu", "GreaterEqual", "GreaterThan", "IsFinite", "LeakyRelu", "LessEqual", "LessThan", "Log", "Log1p", "LogicalAnd", "LogicalNot", "LogicalOr", "LogicalXor", "Maximum", "Minimum", "Multiply", "Neg", "NotEqual", "Pow", "Power", "Quantize", "Reciprocal", "Relu", "Remainder", "Requantize", "Rsqrt", "Scatter", "Sigmoid", "Sign", "Sin", "Sqrt", "Subtract", "Tan", "Tanh", "Typecast", "Where"] | EltwiseOpType | _in.Int

class EltwiseOpWithFloatParams(_EltwiseOpParamsMember, _EltwiseUnaryOpParamsMember):
    __slots__ = ()
    parameter: Final[float]
    @staticmethod
    def create(fbb: _core.Builder, /, *, parameter: _in.Float | None = None) -> _core.Offset[EltwiseOpWithFloatParams]: ...
    @staticmethod
    def dumps(tree: EltwiseOpWithFloatParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseOpWithFloatParams: ...

class EltwiseOpWithFloatParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseOpWithFloatParams]]
    def add_parameter(self, value: _in.Float | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseOpWithFloatParams]: ...

EltwiseOpWithFloatParamsDict = TypedDict("EltwiseOpWithFloatParamsDict", {
    "parameter": _in.Float | None,
}, total=False)

_EltwiseOpWithFloatParamsInput: TypeAlias = _core.Offset[EltwiseOpWithFloatParams] | EltwiseOpWithFloatParamsDict | EltwiseOpWithFloatParams | _in.UntypedDict

class EltwiseQuantizationOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, type: _EltwiseQuantizationOpTypeInput | None = None, in_: _TensorRefInput | None = None, axis: _in.Int | None = None, output_dtype: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None, params_type: _EltwiseQuantizationOpParamsInput | None = None, params: _EltwiseQuantizationOpParamsMemberInput | None = None) -> _core.Offset[EltwiseQuantizationOp]: ...
    @staticmethod
    def dumps(tree: EltwiseQuantizationOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseQuantizationOp: ...

class EltwiseQuantizationOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseQuantizationOp]]
    def add_type(self, value: _EltwiseQuantizationOpTypeInput | None) -> None: ...
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_axis(self, value: _in.Int | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_params_type(self, value: _EltwiseQuantizationOpParamsInput | None) -> None: ...
    def add_params(self, value: _EltwiseQuantizationOpParamsMemberInput | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseQuantizationOp]: ...

EltwiseQuantizationOpDict = TypedDict("EltwiseQuantizationOpDict", {
    "type": _EltwiseQuantizationOpTypeInput | None,
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "axis": _in.Int | None,
    "output_dtype": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
    "params_type": _EltwiseQuantizationOpParamsInput | None,
    "params": _EltwiseQuantizationOpParamsMemberInput | None,
}, total=False)

_EltwiseQuantizationOpInput: TypeAlias = _core.Offset[EltwiseQuantizationOp] | EltwiseQuantizationOpDict | EltwiseQuantizationOp | _in.UntypedDict

class EltwiseQuantizationOpParams(_classes.Member):
    QuantizeDequantizeOpParams = "QuantizeDequantizeOpParams"
    RequantizeOpParams = "RequantizeOpParams"

_EltwiseQuantizationOpParamsInput: TypeAlias = Literal["QuantizeDequantizeOpParams", "RequantizeOpParams", "NONE"] | EltwiseQuantizationOpParams | _in.Int

class EltwiseQuantizationOpType(_classes.Member):
    Dequantize = "Dequantize"
    Quantize = "Quantize"
    Requantize = "Requantize"

_EltwiseQuantizationOpTypeInput: TypeAlias = Literal["Dequantize", "Quantize", "Requantize"] | EltwiseQuantizationOpType | _in.Int

class EltwiseTernaryWhereOp(_OpTypeMember):
    __slots__ = ()
    first: Final[TensorRef | Any]
    second: Final[TensorRef | Any]
    third: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, first: _TensorRefInput | None = None, second: _TensorRefInput | None = None, third: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[EltwiseTernaryWhereOp]: ...
    @staticmethod
    def dumps(tree: EltwiseTernaryWhereOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseTernaryWhereOp: ...

class EltwiseTernaryWhereOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseTernaryWhereOp]]
    def add_first(self, value: _TensorRefInput | None) -> None: ...
    def add_second(self, value: _TensorRefInput | None) -> None: ...
    def add_third(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseTernaryWhereOp]: ...

EltwiseTernaryWhereOpDict = TypedDict("EltwiseTernaryWhereOpDict", {
    "first": _TensorRefInput | None,
    "second": _TensorRefInput | None,
    "third": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_EltwiseTernaryWhereOpInput: TypeAlias = _core.Offset[EltwiseTernaryWhereOp] | EltwiseTernaryWhereOpDict | EltwiseTernaryWhereOp | _in.UntypedDict

class EltwiseUnaryCompositeOp(_OpTypeMember):
    __slots__ = ()
    type: Final[EltwiseUnaryCompositeOpType]
    in_: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    params_type: Final[EltwiseUnaryCompositeOpParams | Any]
    params: Final[ClampScalarOpParams | ClampTensorOpParams | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _EltwiseUnaryCompositeOpTypeInput | None = None, in_: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None, params_type: _EltwiseUnaryCompositeOpParamsInput | None = None, params: _EltwiseUnaryCompositeOpParamsMemberInput | None = None) -> _core.Offset[EltwiseUnaryCompositeOp]: ...
    @staticmethod
    def dumps(tree: EltwiseUnaryCompositeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseUnaryCompositeOp: ...

class EltwiseUnaryCompositeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseUnaryCompositeOp]]
    def add_type(self, value: _EltwiseUnaryCompositeOpTypeInput | None) -> None: ...
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_params_type(self, value: _EltwiseUnaryCompositeOpParamsInput | None) -> None: ...
    def add_params(self, value: _EltwiseUnaryCompositeOpParamsMemberInput | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseUnaryCompositeOp]: ...

EltwiseUnaryCompositeOpDict = TypedDict("EltwiseUnaryCompositeOpDict", {
    "type": _EltwiseUnaryCompositeOpTypeInput | None,
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
    "params_type": _EltwiseUnaryCompositeOpParamsInput | None,
    "params": _EltwiseUnaryCompositeOpParamsMemberInput | None,
}, total=False)

_EltwiseUnaryCompositeOpInput: TypeAlias = _core.Offset[EltwiseUnaryCompositeOp] | EltwiseUnaryCompositeOpDict | EltwiseUnaryCompositeOp | _in.UntypedDict

class EltwiseUnaryCompositeOpParams(_classes.Member):
    ClampScalarOpParams = "ClampScalarOpParams"
    ClampTensorOpParams = "ClampTensorOpParams"

_EltwiseUnaryCompositeOpParamsInput: TypeAlias = Literal["ClampScalarOpParams", "ClampTensorOpParams", "NONE"] | EltwiseUnaryCompositeOpParams | _in.Int

class EltwiseUnaryCompositeOpType(_classes.Member):
    Cbrt = "Cbrt"
    ClampScalar = "ClampScalar"
    ClampTensor = "ClampTensor"
    Log1p = "Log1p"

_EltwiseUnaryCompositeOpTypeInput: TypeAlias = Literal["Cbrt", "ClampScalar", "ClampTensor", "Log1p"] | EltwiseUnaryCompositeOpType | _in.Int

class EltwiseUnaryOp(_OpTypeMember):
    __slots__ = ()
    type: Final[EltwiseUnaryOpType]
    in_: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    params_type: Final[EltwiseUnaryOpParams | Any]
    params: Final[EltwiseOpWithFloatParams | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _EltwiseUnaryOpTypeInput | None = None, in_: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None, params_type: _EltwiseUnaryOpParamsInput | None = None, params: _EltwiseUnaryOpParamsMemberInput | None = None) -> _core.Offset[EltwiseUnaryOp]: ...
    @staticmethod
    def dumps(tree: EltwiseUnaryOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EltwiseUnaryOp: ...

class EltwiseUnaryOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EltwiseUnaryOp]]
    def add_type(self, value: _EltwiseUnaryOpTypeInput | None) -> None: ...
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_params_type(self, value: _EltwiseUnaryOpParamsInput | None) -> None: ...
    def add_params(self, value: _EltwiseUnaryOpParamsMemberInput | None) -> None: ...
    def finish(self) -> _core.Offset[EltwiseUnaryOp]: ...

EltwiseUnaryOpDict = TypedDict("EltwiseUnaryOpDict", {
    "type": _EltwiseUnaryOpTypeInput | None,
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
    "params_type": _EltwiseUnaryOpParamsInput | None,
    "params": _EltwiseUnaryOpParamsMemberInput | None,
}, total=False)

_EltwiseUnaryOpInput: TypeAlias = _core.Offset[EltwiseUnaryOp] | EltwiseUnaryOpDict | EltwiseUnaryOp | _in.UntypedDict

class EltwiseUnaryOpParams(_classes.Member):
    EltwiseOpWithFloatParams = "EltwiseOpWithFloatParams"

_EltwiseUnaryOpParamsInput: TypeAlias = Literal["EltwiseOpWithFloatParams", "NONE"] | EltwiseUnaryOpParams | _in.Int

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

_EltwiseUnaryOpTypeInput: TypeAlias = Literal["Abs", "Acos", "Asin", "Asinh", "Atan", "BitwiseNot", "Ceil", "Cos", "Erf", "Erfc", "Exp", "Expm1", "Floor", "Gelu", "Hardsigmoid", "IsFinite", "LeakyRelu", "Log", "LogicalNot", "Mish", "Neg", "Reciprocal", "Relu", "Relu6", "Rsqrt", "Sigmoid", "Sign", "Silu", "Sin", "Sqrt", "Tan", "Tanh"] | EltwiseUnaryOpType | _in.Int

class EmbeddingBackwardOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | _common.TensorRef | Any]
    weight: Final[TensorRef | _common.TensorRef | Any]
    in_grad: Final[TensorRef | _common.TensorRef | Any]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | _common._TensorRefInput | None = None, weight: _TensorRefInput | _common._TensorRefInput | None = None, in_grad: _TensorRefInput | _common._TensorRefInput | None = None, dtype: _common._DataTypeInput | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[EmbeddingBackwardOp]: ...
    @staticmethod
    def dumps(tree: EmbeddingBackwardOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EmbeddingBackwardOp: ...

class EmbeddingBackwardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EmbeddingBackwardOp]]
    def add_input(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_grad(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EmbeddingBackwardOp]: ...

EmbeddingBackwardOpDict = TypedDict("EmbeddingBackwardOpDict", {
    "input": _TensorRefInput | _common._TensorRefInput | None,
    "weight": _TensorRefInput | _common._TensorRefInput | None,
    "in_grad": _TensorRefInput | _common._TensorRefInput | None,
    "dtype": _common._DataTypeInput | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_EmbeddingBackwardOpInput: TypeAlias = _core.Offset[EmbeddingBackwardOp] | EmbeddingBackwardOpDict | EmbeddingBackwardOp | _in.UntypedDict

class EmbeddingOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | _common.TensorRef | Any]
    weight: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    output: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | _common._TensorRefInput | None = None, weight: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, output: _common._TensorRefInput | None = None) -> _core.Offset[EmbeddingOp]: ...
    @staticmethod
    def dumps(tree: EmbeddingOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EmbeddingOp: ...

class EmbeddingOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EmbeddingOp]]
    def add_input(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_output(self, value: _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EmbeddingOp]: ...

EmbeddingOpDict = TypedDict("EmbeddingOpDict", {
    "input": _TensorRefInput | _common._TensorRefInput | None,
    "weight": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "output": _common._TensorRefInput | None,
}, total=False)

_EmbeddingOpInput: TypeAlias = _core.Offset[EmbeddingOp] | EmbeddingOpDict | EmbeddingOp | _in.UntypedDict

class EmptyOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, shape: _in.Vector[_in.Int] | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, num_shards: _in.Int | None = None, strategy: _DistributionStrategyInput | _common._DistributionStrategyInput | None = None) -> _core.Offset[EmptyOp]: ...
    @staticmethod
    def dumps(tree: EmptyOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EmptyOp: ...

class EmptyOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EmptyOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_num_shards(self, value: _in.Int | None) -> None: ...
    def add_strategy(self, value: _DistributionStrategyInput | _common._DistributionStrategyInput | None) -> None: ...
    def finish(self) -> _core.Offset[EmptyOp]: ...

EmptyOpDict = TypedDict("EmptyOpDict", {
    "device": _common._DeviceRefInput | None,
    "shape": _in.Vector[_in.Int] | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "num_shards": _in.Int | None,
    "strategy": _DistributionStrategyInput | _common._DistributionStrategyInput | None,
}, total=False)

_EmptyOpInput: TypeAlias = _core.Offset[EmptyOp] | EmptyOpDict | EmptyOp | _in.UntypedDict

class EndTraceCaptureOp(_OpTypeMember):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    trace_id: Final[TensorRef | Any]
    cq_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, trace_id: _TensorRefInput | None = None, cq_id: _in.Int | None = None) -> _core.Offset[EndTraceCaptureOp]: ...
    @staticmethod
    def dumps(tree: EndTraceCaptureOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EndTraceCaptureOp: ...

class EndTraceCaptureOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EndTraceCaptureOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_trace_id(self, value: _TensorRefInput | None) -> None: ...
    def add_cq_id(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[EndTraceCaptureOp]: ...

EndTraceCaptureOpDict = TypedDict("EndTraceCaptureOpDict", {
    "device": _common._DeviceRefInput | None,
    "trace_id": _TensorRefInput | None,
    "cq_id": _in.Int | None,
}, total=False)

_EndTraceCaptureOpInput: TypeAlias = _core.Offset[EndTraceCaptureOp] | EndTraceCaptureOpDict | EndTraceCaptureOp | _in.UntypedDict

class ExecuteTraceOp(_OpTypeMember):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    trace_id: Final[TensorRef | Any]
    cq_id: Final[int]
    blocking: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, trace_id: _TensorRefInput | None = None, cq_id: _in.Int | None = None, blocking: _in.Bool | None = None) -> _core.Offset[ExecuteTraceOp]: ...
    @staticmethod
    def dumps(tree: ExecuteTraceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ExecuteTraceOp: ...

class ExecuteTraceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ExecuteTraceOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_trace_id(self, value: _TensorRefInput | None) -> None: ...
    def add_cq_id(self, value: _in.Int | None) -> None: ...
    def add_blocking(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[ExecuteTraceOp]: ...

ExecuteTraceOpDict = TypedDict("ExecuteTraceOpDict", {
    "device": _common._DeviceRefInput | None,
    "trace_id": _TensorRefInput | None,
    "cq_id": _in.Int | None,
    "blocking": _in.Bool | None,
}, total=False)

_ExecuteTraceOpInput: TypeAlias = _core.Offset[ExecuteTraceOp] | ExecuteTraceOpDict | ExecuteTraceOp | _in.UntypedDict

class ExperimentalEltwiseBinaryBackwardOp(_OpTypeMember):
    __slots__ = ()
    type: Final[ExperimentalEltwiseBinaryBackwardOpType]
    grad: Final[TensorRef | Any]
    input: Final[TensorRef | Any]
    approximate: Final[str | Any]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _ExperimentalEltwiseBinaryBackwardOpTypeInput | None = None, grad: _TensorRefInput | None = None, input: _TensorRefInput | None = None, approximate: _in.Text | None = None, output_dtype: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[ExperimentalEltwiseBinaryBackwardOp]: ...
    @staticmethod
    def dumps(tree: ExperimentalEltwiseBinaryBackwardOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ExperimentalEltwiseBinaryBackwardOp: ...

class ExperimentalEltwiseBinaryBackwardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ExperimentalEltwiseBinaryBackwardOp]]
    def add_type(self, value: _ExperimentalEltwiseBinaryBackwardOpTypeInput | None) -> None: ...
    def add_grad(self, value: _TensorRefInput | None) -> None: ...
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_approximate(self, value: _in.Text | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ExperimentalEltwiseBinaryBackwardOp]: ...

ExperimentalEltwiseBinaryBackwardOpDict = TypedDict("ExperimentalEltwiseBinaryBackwardOpDict", {
    "type": _ExperimentalEltwiseBinaryBackwardOpTypeInput | None,
    "grad": _TensorRefInput | None,
    "input": _TensorRefInput | None,
    "approximate": _in.Text | None,
    "output_dtype": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_ExperimentalEltwiseBinaryBackwardOpInput: TypeAlias = _core.Offset[ExperimentalEltwiseBinaryBackwardOp] | ExperimentalEltwiseBinaryBackwardOpDict | ExperimentalEltwiseBinaryBackwardOp | _in.UntypedDict

class ExperimentalEltwiseBinaryBackwardOpType(_classes.Member):
    GeluBW = "GeluBW"

_ExperimentalEltwiseBinaryBackwardOpTypeInput: TypeAlias = Literal["GeluBW"] | ExperimentalEltwiseBinaryBackwardOpType | _in.Int

class FillCacheOp(_OpTypeMember):
    __slots__ = ()
    cache: Final[TensorRef | _common.TensorRef | Any]
    input: Final[TensorRef | _common.TensorRef | Any]
    batch_offset: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cache: _TensorRefInput | _common._TensorRefInput | None = None, input: _TensorRefInput | _common._TensorRefInput | None = None, batch_offset: _in.Int | None = None) -> _core.Offset[FillCacheOp]: ...
    @staticmethod
    def dumps(tree: FillCacheOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FillCacheOp: ...

class FillCacheOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FillCacheOp]]
    def add_cache(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_input(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_batch_offset(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[FillCacheOp]: ...

FillCacheOpDict = TypedDict("FillCacheOpDict", {
    "cache": _TensorRefInput | _common._TensorRefInput | None,
    "input": _TensorRefInput | _common._TensorRefInput | None,
    "batch_offset": _in.Int | None,
}, total=False)

_FillCacheOpInput: TypeAlias = _core.Offset[FillCacheOp] | FillCacheOpDict | FillCacheOp | _in.UntypedDict

class FillValueType(_classes.Member):
    FP = "FP"
    I32 = "I32"

_FillValueTypeInput: TypeAlias = Literal["FP", "I32", "NONE"] | FillValueType | _in.Int

class FlashMlaPrefillOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, value: _TensorRefInput | None = None, attention_mask: _TensorRefInput | None = None, head_dim_v: _in.Int | None = None, is_causal: _in.Bool | None = None, scale: _in.Float | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[FlashMlaPrefillOp]: ...
    @staticmethod
    def dumps(tree: FlashMlaPrefillOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FlashMlaPrefillOp: ...

class FlashMlaPrefillOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FlashMlaPrefillOp]]
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_value(self, value: _TensorRefInput | None) -> None: ...
    def add_attention_mask(self, value: _TensorRefInput | None) -> None: ...
    def add_head_dim_v(self, value: _in.Int | None) -> None: ...
    def add_is_causal(self, value: _in.Bool | None) -> None: ...
    def add_scale(self, value: _in.Float | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[FlashMlaPrefillOp]: ...

FlashMlaPrefillOpDict = TypedDict("FlashMlaPrefillOpDict", {
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "value": _TensorRefInput | None,
    "attention_mask": _TensorRefInput | None,
    "head_dim_v": _in.Int | None,
    "is_causal": _in.Bool | None,
    "scale": _in.Float | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_FlashMlaPrefillOpInput: TypeAlias = _core.Offset[FlashMlaPrefillOp] | FlashMlaPrefillOpDict | FlashMlaPrefillOp | _in.UntypedDict

class FloatingPointType(_FillValueTypeMember, _NumberTypeMember, _RhsParamsMember):
    __slots__ = ()
    value: Final[float]
    @staticmethod
    def create(fbb: _core.Builder, /, *, value: _in.Float | None = None) -> _core.Offset[FloatingPointType]: ...
    @staticmethod
    def dumps(tree: FloatingPointTypeDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FloatingPointType: ...

class FloatingPointTypeBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FloatingPointType]]
    def add_value(self, value: _in.Float | None) -> None: ...
    def finish(self) -> _core.Offset[FloatingPointType]: ...

FloatingPointTypeDict = TypedDict("FloatingPointTypeDict", {
    "value": _in.Float | None,
}, total=False)

_FloatingPointTypeInput: TypeAlias = _core.Offset[FloatingPointType] | FloatingPointTypeDict | FloatingPointType | _in.UntypedDict

class FromDeviceOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[FromDeviceOp]: ...
    @staticmethod
    def dumps(tree: FromDeviceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FromDeviceOp: ...

class FromDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FromDeviceOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[FromDeviceOp]: ...

FromDeviceOpDict = TypedDict("FromDeviceOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_FromDeviceOpInput: TypeAlias = _core.Offset[FromDeviceOp] | FromDeviceOpDict | FromDeviceOp | _in.UntypedDict

class FullOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, shape: _in.Vector[_in.Int] | None = None, fill_value_type: _NumberTypeInput | _FillValueTypeInput | None = None, fill_value: _NumberTypeMemberInput | _FillValueTypeMemberInput | _in.Float | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, memcfg: _MemoryConfigInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, num_shards: _in.Int | None = None, strategy: _DistributionStrategyInput | _common._DistributionStrategyInput | None = None) -> _core.Offset[FullOp]: ...
    @staticmethod
    def dumps(tree: FullOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FullOp: ...

class FullOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FullOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_fill_value_type(self, value: _NumberTypeInput | _FillValueTypeInput | None) -> None: ...
    def add_fill_value(self, value: _NumberTypeMemberInput | _FillValueTypeMemberInput | _in.Float | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_num_shards(self, value: _in.Int | None) -> None: ...
    def add_strategy(self, value: _DistributionStrategyInput | _common._DistributionStrategyInput | None) -> None: ...
    def finish(self) -> _core.Offset[FullOp]: ...

FullOpDict = TypedDict("FullOpDict", {
    "device": _common._DeviceRefInput | None,
    "shape": _in.Vector[_in.Int] | None,
    "fill_value_type": _NumberTypeInput | _FillValueTypeInput | None,
    "fill_value": _NumberTypeMemberInput | _FillValueTypeMemberInput | _in.Float | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "memcfg": _MemoryConfigInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "num_shards": _in.Int | None,
    "strategy": _DistributionStrategyInput | _common._DistributionStrategyInput | None,
}, total=False)

_FullOpInput: TypeAlias = _core.Offset[FullOp] | FullOpDict | FullOp | _in.UntypedDict

class FuncCallOp(_OpTypeMember):
    __slots__ = ()
    program_id: Final[int]
    inputs: Final[_core.Vector[TensorRef] | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    semaphore_inputs: Final[_core.Vector[GlobalSemaphoreRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, program_id: _in.Int | None = None, inputs: _in.Vector[_TensorRefInput] | None = None, outputs: _in.Vector[_TensorRefInput] | None = None, semaphore_inputs: _in.Vector[_GlobalSemaphoreRefInput] | None = None) -> _core.Offset[FuncCallOp]: ...
    @staticmethod
    def dumps(tree: FuncCallOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FuncCallOp: ...

class FuncCallOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FuncCallOp]]
    def add_program_id(self, value: _in.Int | None) -> None: ...
    def add_inputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_semaphore_inputs(self, value: _in.Vector[_GlobalSemaphoreRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[FuncCallOp]: ...

FuncCallOpDict = TypedDict("FuncCallOpDict", {
    "program_id": _in.Int | None,
    "inputs": _in.Vector[_TensorRefInput] | None,
    "outputs": _in.Vector[_TensorRefInput] | None,
    "semaphore_inputs": _in.Vector[_GlobalSemaphoreRefInput] | None,
}, total=False)

_FuncCallOpInput: TypeAlias = _core.Offset[FuncCallOp] | FuncCallOpDict | FuncCallOp | _in.UntypedDict

class GatherOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | Any]
    index: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    dim: Final[int]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, index: _TensorRefInput | None = None, out: _TensorRefInput | None = None, dim: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[GatherOp]: ...
    @staticmethod
    def dumps(tree: GatherOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GatherOp: ...

class GatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GatherOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_index(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[GatherOp]: ...

GatherOpDict = TypedDict("GatherOpDict", {
    "input": _TensorRefInput | None,
    "index": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "dim": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_GatherOpInput: TypeAlias = _core.Offset[GatherOp] | GatherOpDict | GatherOp | _in.UntypedDict

class GenericOp(_OpTypeMember):
    __slots__ = ()
    io_tensors: Final[_core.Vector[TensorRef] | Any]
    additional_args_type: Final[_core.Vector[ArgRef] | Any]
    additional_args: Final[_core.Vector[GlobalSemaphoreRef | TensorRef] | Any]
    program_type: Final[ProgramType | Any]
    program: Final[MeshProgramDescriptor | ProgramDescriptor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, io_tensors: _in.Vector[_TensorRefInput] | None = None, additional_args_type: _in.Vector[_ArgRefInput] | None = None, additional_args: _in.Vector[_ArgRefMemberInput] | None = None, program_type: _ProgramTypeInput | None = None, program: _ProgramTypeMemberInput | _ProgramDescriptorInput | None = None) -> _core.Offset[GenericOp]: ...
    @staticmethod
    def dumps(tree: GenericOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GenericOp: ...

class GenericOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GenericOp]]
    def add_io_tensors(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_additional_args_type(self, value: _in.Vector[_ArgRefInput] | None) -> None: ...
    def add_additional_args(self, value: _in.Vector[_ArgRefMemberInput] | None) -> None: ...
    def add_program_type(self, value: _ProgramTypeInput | None) -> None: ...
    def add_program(self, value: _ProgramTypeMemberInput | _ProgramDescriptorInput | None) -> None: ...
    def finish(self) -> _core.Offset[GenericOp]: ...

GenericOpDict = TypedDict("GenericOpDict", {
    "io_tensors": _in.Vector[_TensorRefInput] | None,
    "additional_args_type": _in.Vector[_ArgRefInput] | None,
    "additional_args": _in.Vector[_ArgRefMemberInput] | None,
    "program_type": _ProgramTypeInput | None,
    "program": _ProgramTypeMemberInput | _ProgramDescriptorInput | None,
}, total=False)

_GenericOpInput: TypeAlias = _core.Offset[GenericOp] | GenericOpDict | GenericOp | _in.UntypedDict

class GetDeviceOp(_OpTypeMember):
    __slots__ = ()
    mesh: Final[_common.Dim2d | Any]
    offset: Final[_common.Dim2d | Any]
    chip_ids: Final[_core.Vector[int] | Any]
    out: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, mesh: _common._Dim2dInput | None = None, offset: _common._Dim2dInput | None = None, chip_ids: _in.Vector[_in.Int] | None = None, out: _common._DeviceRefInput | None = None) -> _core.Offset[GetDeviceOp]: ...
    @staticmethod
    def dumps(tree: GetDeviceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GetDeviceOp: ...

class GetDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GetDeviceOp]]
    def add_mesh(self, value: _common._Dim2dInput | None) -> None: ...
    def add_offset(self, value: _common._Dim2dInput | None) -> None: ...
    def add_chip_ids(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_out(self, value: _common._DeviceRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[GetDeviceOp]: ...

GetDeviceOpDict = TypedDict("GetDeviceOpDict", {
    "mesh": _common._Dim2dInput | None,
    "offset": _common._Dim2dInput | None,
    "chip_ids": _in.Vector[_in.Int] | None,
    "out": _common._DeviceRefInput | None,
}, total=False)

_GetDeviceOpInput: TypeAlias = _core.Offset[GetDeviceOp] | GetDeviceOpDict | GetDeviceOp | _in.UntypedDict

class GlobalAvgPool2dOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    memory_config: Final[MemoryConfig | Any]
    dtype: Final[_common.DataType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, dtype: _common._DataTypeInput | None = None) -> _core.Offset[GlobalAvgPool2dOp]: ...
    @staticmethod
    def dumps(tree: GlobalAvgPool2dOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GlobalAvgPool2dOp: ...

class GlobalAvgPool2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GlobalAvgPool2dOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def finish(self) -> _core.Offset[GlobalAvgPool2dOp]: ...

GlobalAvgPool2dOpDict = TypedDict("GlobalAvgPool2dOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "dtype": _common._DataTypeInput | None,
}, total=False)

_GlobalAvgPool2dOpInput: TypeAlias = _core.Offset[GlobalAvgPool2dOp] | GlobalAvgPool2dOpDict | GlobalAvgPool2dOp | _in.UntypedDict

class GlobalSemaphoreRef(_ArgRefMember):
    __slots__ = ()
    global_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None) -> _core.Offset[GlobalSemaphoreRef]: ...
    @staticmethod
    def dumps(tree: GlobalSemaphoreRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GlobalSemaphoreRef: ...

class GlobalSemaphoreRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GlobalSemaphoreRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[GlobalSemaphoreRef]: ...

GlobalSemaphoreRefDict = TypedDict("GlobalSemaphoreRefDict", {
    "global_id": _in.Int | None,
}, total=False)

_GlobalSemaphoreRefInput: TypeAlias = _core.Offset[GlobalSemaphoreRef] | GlobalSemaphoreRefDict | GlobalSemaphoreRef | _metal.GlobalSemaphoreRef | _core.Handle | _in.UntypedDict

class GroupNormOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, input_mask: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, num_groups: _in.Int | None = None, epsilon: _in.Float | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None, core_grid: _CoreCoordInput | None = None) -> _core.Offset[GroupNormOp]: ...
    @staticmethod
    def dumps(tree: GroupNormOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GroupNormOp: ...

class GroupNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GroupNormOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_input_mask(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_num_groups(self, value: _in.Int | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_core_grid(self, value: _CoreCoordInput | None) -> None: ...
    def finish(self) -> _core.Offset[GroupNormOp]: ...

GroupNormOpDict = TypedDict("GroupNormOpDict", {
    "input": _TensorRefInput | None,
    "input_mask": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "num_groups": _in.Int | None,
    "epsilon": _in.Float | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
    "core_grid": _CoreCoordInput | None,
}, total=False)

_GroupNormOpInput: TypeAlias = _core.Offset[GroupNormOp] | GroupNormOpDict | GroupNormOp | _in.UntypedDict

class IndexerScoreDsaOp(_OpTypeMember):
    __slots__ = ()
    query: Final[TensorRef | Any]
    key: Final[TensorRef | Any]
    weights: Final[TensorRef | Any]
    chunk_start_idx: Final[int]
    out: Final[TensorRef | Any]
    cluster_axis: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, weights: _TensorRefInput | None = None, chunk_start_idx: _in.Int | None = None, out: _TensorRefInput | None = None, cluster_axis: _in.Int | None = None) -> _core.Offset[IndexerScoreDsaOp]: ...
    @staticmethod
    def dumps(tree: IndexerScoreDsaOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> IndexerScoreDsaOp: ...

class IndexerScoreDsaOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[IndexerScoreDsaOp]]
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_weights(self, value: _TensorRefInput | None) -> None: ...
    def add_chunk_start_idx(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[IndexerScoreDsaOp]: ...

IndexerScoreDsaOpDict = TypedDict("IndexerScoreDsaOpDict", {
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "weights": _TensorRefInput | None,
    "chunk_start_idx": _in.Int | None,
    "out": _TensorRefInput | None,
    "cluster_axis": _in.Int | None,
}, total=False)

_IndexerScoreDsaOpInput: TypeAlias = _core.Offset[IndexerScoreDsaOp] | IndexerScoreDsaOpDict | IndexerScoreDsaOp | _in.UntypedDict

class IntegralType(_FillValueTypeMember, _NumberTypeMember, _RhsParamsMember):
    __slots__ = ()
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, value: _in.Int | None = None) -> _core.Offset[IntegralType]: ...
    @staticmethod
    def dumps(tree: IntegralTypeDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> IntegralType: ...

class IntegralTypeBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[IntegralType]]
    def add_value(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[IntegralType]: ...

IntegralTypeDict = TypedDict("IntegralTypeDict", {
    "value": _in.Int | None,
}, total=False)

_IntegralTypeInput: TypeAlias = _core.Offset[IntegralType] | IntegralTypeDict | IntegralType | _in.UntypedDict

class KernelArg(_core.Table):
    __slots__ = ()
    arg_type: Final[KernelArgType | Any]
    arg: Final[KernelArgBufferAddress | KernelArgBufferAddressOfTensor | KernelArgCBBufferIndex | KernelArgGlobalSemaphore | KernelArgNamedArgument | KernelArgScalar | KernelArgSemaphoreAt | KernelArgTensorAccessorArgs | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, arg_type: _KernelArgTypeInput | None = None, arg: _KernelArgTypeMemberInput | None = None) -> _core.Offset[KernelArg]: ...
    @staticmethod
    def dumps(tree: KernelArgDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArg: ...

class KernelArgBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArg]]
    def add_arg_type(self, value: _KernelArgTypeInput | None) -> None: ...
    def add_arg(self, value: _KernelArgTypeMemberInput | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArg]: ...

KernelArgDict = TypedDict("KernelArgDict", {
    "arg_type": _KernelArgTypeInput | None,
    "arg": _KernelArgTypeMemberInput | None,
}, total=False)

_KernelArgInput: TypeAlias = _core.Offset[KernelArg] | KernelArgDict | KernelArg | _metal.KernelArg | _in.UntypedDict

class KernelArgBufferAddress(_KernelArgTypeMember):
    __slots__ = ()
    address: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, address: _in.Int | None = None) -> _core.Offset[KernelArgBufferAddress]: ...
    @staticmethod
    def dumps(tree: KernelArgBufferAddressDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgBufferAddress: ...

class KernelArgBufferAddressBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgBufferAddress]]
    def add_address(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgBufferAddress]: ...

KernelArgBufferAddressDict = TypedDict("KernelArgBufferAddressDict", {
    "address": _in.Int | None,
}, total=False)

_KernelArgBufferAddressInput: TypeAlias = _core.Offset[KernelArgBufferAddress] | KernelArgBufferAddressDict | KernelArgBufferAddress | _metal.KernelArgBufferAddress | _in.UntypedDict

class KernelArgBufferAddressOfTensor(_KernelArgTypeMember):
    __slots__ = ()
    operand_index: Final[int]
    tensor_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_index: _in.Int | None = None, tensor_index: _in.Int | None = None) -> _core.Offset[KernelArgBufferAddressOfTensor]: ...
    @staticmethod
    def dumps(tree: KernelArgBufferAddressOfTensorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgBufferAddressOfTensor: ...

class KernelArgBufferAddressOfTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgBufferAddressOfTensor]]
    def add_operand_index(self, value: _in.Int | None) -> None: ...
    def add_tensor_index(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgBufferAddressOfTensor]: ...

KernelArgBufferAddressOfTensorDict = TypedDict("KernelArgBufferAddressOfTensorDict", {
    "operand_index": _in.Int | None,
    "tensor_index": _in.Int | None,
}, total=False)

_KernelArgBufferAddressOfTensorInput: TypeAlias = _core.Offset[KernelArgBufferAddressOfTensor] | KernelArgBufferAddressOfTensorDict | KernelArgBufferAddressOfTensor | _in.UntypedDict

class KernelArgCBBufferIndex(_KernelArgTypeMember):
    __slots__ = ()
    buffer_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, buffer_index: _in.Int | None = None) -> _core.Offset[KernelArgCBBufferIndex]: ...
    @staticmethod
    def dumps(tree: KernelArgCBBufferIndexDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgCBBufferIndex: ...

class KernelArgCBBufferIndexBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgCBBufferIndex]]
    def add_buffer_index(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgCBBufferIndex]: ...

KernelArgCBBufferIndexDict = TypedDict("KernelArgCBBufferIndexDict", {
    "buffer_index": _in.Int | None,
}, total=False)

_KernelArgCBBufferIndexInput: TypeAlias = _core.Offset[KernelArgCBBufferIndex] | KernelArgCBBufferIndexDict | KernelArgCBBufferIndex | _in.UntypedDict

class KernelArgGlobalSemaphore(_KernelArgTypeMember):
    __slots__ = ()
    operand_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_index: _in.Int | None = None) -> _core.Offset[KernelArgGlobalSemaphore]: ...
    @staticmethod
    def dumps(tree: KernelArgGlobalSemaphoreDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgGlobalSemaphore: ...

class KernelArgGlobalSemaphoreBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgGlobalSemaphore]]
    def add_operand_index(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgGlobalSemaphore]: ...

KernelArgGlobalSemaphoreDict = TypedDict("KernelArgGlobalSemaphoreDict", {
    "operand_index": _in.Int | None,
}, total=False)

_KernelArgGlobalSemaphoreInput: TypeAlias = _core.Offset[KernelArgGlobalSemaphore] | KernelArgGlobalSemaphoreDict | KernelArgGlobalSemaphore | _metal.KernelArgGlobalSemaphore | _in.UntypedDict

class KernelArgNamedArgument(_KernelArgTypeMember):
    __slots__ = ()
    name: Final[str | Any]
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: _in.Text | None = None, value: _in.Int | None = None) -> _core.Offset[KernelArgNamedArgument]: ...
    @staticmethod
    def dumps(tree: KernelArgNamedArgumentDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgNamedArgument: ...

class KernelArgNamedArgumentBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgNamedArgument]]
    def add_name(self, value: _in.Text | None) -> None: ...
    def add_value(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgNamedArgument]: ...

KernelArgNamedArgumentDict = TypedDict("KernelArgNamedArgumentDict", {
    "name": _in.Text | None,
    "value": _in.Int | None,
}, total=False)

_KernelArgNamedArgumentInput: TypeAlias = _core.Offset[KernelArgNamedArgument] | KernelArgNamedArgumentDict | KernelArgNamedArgument | _metal.KernelArgNamedArgument | _in.UntypedDict

class KernelArgScalar(_KernelArgTypeMember):
    __slots__ = ()
    operand_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_index: _in.Int | None = None) -> _core.Offset[KernelArgScalar]: ...
    @staticmethod
    def dumps(tree: KernelArgScalarDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgScalar: ...

class KernelArgScalarBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgScalar]]
    def add_operand_index(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgScalar]: ...

KernelArgScalarDict = TypedDict("KernelArgScalarDict", {
    "operand_index": _in.Int | None,
}, total=False)

_KernelArgScalarInput: TypeAlias = _core.Offset[KernelArgScalar] | KernelArgScalarDict | KernelArgScalar | _metal.KernelArgScalar | _in.UntypedDict

class KernelArgSemaphoreAt(_KernelArgTypeMember):
    __slots__ = ()
    semaphore_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, semaphore_index: _in.Int | None = None) -> _core.Offset[KernelArgSemaphoreAt]: ...
    @staticmethod
    def dumps(tree: KernelArgSemaphoreAtDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgSemaphoreAt: ...

class KernelArgSemaphoreAtBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgSemaphoreAt]]
    def add_semaphore_index(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgSemaphoreAt]: ...

KernelArgSemaphoreAtDict = TypedDict("KernelArgSemaphoreAtDict", {
    "semaphore_index": _in.Int | None,
}, total=False)

_KernelArgSemaphoreAtInput: TypeAlias = _core.Offset[KernelArgSemaphoreAt] | KernelArgSemaphoreAtDict | KernelArgSemaphoreAt | _in.UntypedDict

class KernelArgTensorAccessorArgs(_KernelArgTypeMember):
    __slots__ = ()
    operand_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_index: _in.Int | None = None) -> _core.Offset[KernelArgTensorAccessorArgs]: ...
    @staticmethod
    def dumps(tree: KernelArgTensorAccessorArgsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgTensorAccessorArgs: ...

class KernelArgTensorAccessorArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgTensorAccessorArgs]]
    def add_operand_index(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgTensorAccessorArgs]: ...

KernelArgTensorAccessorArgsDict = TypedDict("KernelArgTensorAccessorArgsDict", {
    "operand_index": _in.Int | None,
}, total=False)

_KernelArgTensorAccessorArgsInput: TypeAlias = _core.Offset[KernelArgTensorAccessorArgs] | KernelArgTensorAccessorArgsDict | KernelArgTensorAccessorArgs | _metal.KernelArgTensorAccessorArgs | _in.UntypedDict

class KernelArgType(_classes.Member):
    KernelArgBufferAddress = "KernelArgBufferAddress"
    KernelArgBufferAddressOfTensor = "KernelArgBufferAddressOfTensor"
    KernelArgCBBufferIndex = "KernelArgCBBufferIndex"
    KernelArgGlobalSemaphore = "KernelArgGlobalSemaphore"
    KernelArgNamedArgument = "KernelArgNamedArgument"
    KernelArgScalar = "KernelArgScalar"
    KernelArgSemaphoreAt = "KernelArgSemaphoreAt"
    KernelArgTensorAccessorArgs = "KernelArgTensorAccessorArgs"

_KernelArgTypeInput: TypeAlias = Literal["KernelArgBufferAddress", "KernelArgBufferAddressOfTensor", "KernelArgCBBufferIndex", "KernelArgGlobalSemaphore", "KernelArgNamedArgument", "KernelArgScalar", "KernelArgSemaphoreAt", "KernelArgTensorAccessorArgs", "NONE"] | KernelArgType | _metal.KernelArgType | _in.Int

class KernelCBDescriptor(_core.Table):
    __slots__ = ()
    total_size: Final[int]
    core_range: Final[CoreRangeSet | Any]
    formats: Final[_core.Vector[KernelCBFormat] | Any]
    buffer: Final[KernelGlobalCBIndexOfTensor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, total_size: _in.Int | None = None, core_range: _CoreRangeSetInput | None = None, formats: _in.Vector[_KernelCBFormatInput] | None = None, buffer: _KernelGlobalCBIndexOfTensorInput | None = None) -> _core.Offset[KernelCBDescriptor]: ...
    @staticmethod
    def dumps(tree: KernelCBDescriptorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelCBDescriptor: ...

class KernelCBDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelCBDescriptor]]
    def add_total_size(self, value: _in.Int | None) -> None: ...
    def add_core_range(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_formats(self, value: _in.Vector[_KernelCBFormatInput] | None) -> None: ...
    def add_buffer(self, value: _KernelGlobalCBIndexOfTensorInput | None) -> None: ...
    def finish(self) -> _core.Offset[KernelCBDescriptor]: ...

KernelCBDescriptorDict = TypedDict("KernelCBDescriptorDict", {
    "total_size": _in.Int | None,
    "core_range": _CoreRangeSetInput | None,
    "formats": _in.Vector[_KernelCBFormatInput] | None,
    "buffer": _KernelGlobalCBIndexOfTensorInput | None,
}, total=False)

_KernelCBDescriptorInput: TypeAlias = _core.Offset[KernelCBDescriptor] | KernelCBDescriptorDict | KernelCBDescriptor | _in.UntypedDict

class KernelCBFormat(_core.Table):
    __slots__ = ()
    buffer_index: Final[int]
    dtype: Final[_common.DataType]
    page_size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, buffer_index: _in.Int | None = None, dtype: _common._DataTypeInput | None = None, page_size: _in.Int | None = None) -> _core.Offset[KernelCBFormat]: ...
    @staticmethod
    def dumps(tree: KernelCBFormatDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelCBFormat: ...

class KernelCBFormatBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelCBFormat]]
    def add_buffer_index(self, value: _in.Int | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_page_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelCBFormat]: ...

KernelCBFormatDict = TypedDict("KernelCBFormatDict", {
    "buffer_index": _in.Int | None,
    "dtype": _common._DataTypeInput | None,
    "page_size": _in.Int | None,
}, total=False)

_KernelCBFormatInput: TypeAlias = _core.Offset[KernelCBFormat] | KernelCBFormatDict | KernelCBFormat | _in.UntypedDict

class KernelConfig(_classes.Member):
    ComputeKernelConfig = "ComputeKernelConfig"
    DataMovementKernelConfig = "DataMovementKernelConfig"
    ReaderKernelConfig = "ReaderKernelConfig"
    WriterKernelConfig = "WriterKernelConfig"

_KernelConfigInput: TypeAlias = Literal["ComputeKernelConfig", "DataMovementKernelConfig", "ReaderKernelConfig", "WriterKernelConfig", "NONE"] | KernelConfig | _in.Int

class KernelCoreArgs(_core.Table):
    __slots__ = ()
    args: Final[_core.Vector[KernelArg] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, args: _in.Vector[_KernelArgInput] | None = None) -> _core.Offset[KernelCoreArgs]: ...
    @staticmethod
    def dumps(tree: KernelCoreArgsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelCoreArgs: ...

class KernelCoreArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelCoreArgs]]
    def add_args(self, value: _in.Vector[_KernelArgInput] | None) -> None: ...
    def finish(self) -> _core.Offset[KernelCoreArgs]: ...

KernelCoreArgsDict = TypedDict("KernelCoreArgsDict", {
    "args": _in.Vector[_KernelArgInput] | None,
}, total=False)

_KernelCoreArgsInput: TypeAlias = _core.Offset[KernelCoreArgs] | KernelCoreArgsDict | KernelCoreArgs | _in.UntypedDict

class KernelCoreRTArgs(_core.Table):
    __slots__ = ()
    args: Final[_core.Vector[KernelCoreArgs] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, args: _in.Vector[_KernelCoreArgsInput] | None = None) -> _core.Offset[KernelCoreRTArgs]: ...
    @staticmethod
    def dumps(tree: KernelCoreRTArgsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelCoreRTArgs: ...

class KernelCoreRTArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelCoreRTArgs]]
    def add_args(self, value: _in.Vector[_KernelCoreArgsInput] | None) -> None: ...
    def finish(self) -> _core.Offset[KernelCoreRTArgs]: ...

KernelCoreRTArgsDict = TypedDict("KernelCoreRTArgsDict", {
    "args": _in.Vector[_KernelCoreArgsInput] | None,
}, total=False)

_KernelCoreRTArgsInput: TypeAlias = _core.Offset[KernelCoreRTArgs] | KernelCoreRTArgsDict | KernelCoreRTArgs | _in.UntypedDict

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
    def create(fbb: _core.Builder, /, *, source: _in.Text | None = None, source_type: _SourceTypeInput | None = None, config_type: _KernelConfigInput | None = None, config: _KernelConfigMemberInput | None = None, core_ranges: _CoreRangeSetInput | None = None, ct_args: _KernelCoreArgsInput | None = None, rt_args: _in.Vector[_CoreRuntimeArgsInput | _KernelCoreRTArgsInput] | None = None, common_rt_args: _KernelCoreArgsInput | None = None) -> _core.Offset[KernelDescriptor]: ...
    @staticmethod
    def dumps(tree: KernelDescriptorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelDescriptor: ...

class KernelDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelDescriptor]]
    def add_source(self, value: _in.Text | None) -> None: ...
    def add_source_type(self, value: _SourceTypeInput | None) -> None: ...
    def add_config_type(self, value: _KernelConfigInput | None) -> None: ...
    def add_config(self, value: _KernelConfigMemberInput | None) -> None: ...
    def add_core_ranges(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_ct_args(self, value: _KernelCoreArgsInput | None) -> None: ...
    def add_rt_args(self, value: _in.Vector[_CoreRuntimeArgsInput | _KernelCoreRTArgsInput] | None) -> None: ...
    def add_common_rt_args(self, value: _KernelCoreArgsInput | None) -> None: ...
    def finish(self) -> _core.Offset[KernelDescriptor]: ...

KernelDescriptorDict = TypedDict("KernelDescriptorDict", {
    "source": _in.Text | None,
    "source_type": _SourceTypeInput | None,
    "config_type": _KernelConfigInput | None,
    "config": _KernelConfigMemberInput | None,
    "core_ranges": _CoreRangeSetInput | None,
    "ct_args": _KernelCoreArgsInput | None,
    "rt_args": _in.Vector[_CoreRuntimeArgsInput | _KernelCoreRTArgsInput] | None,
    "common_rt_args": _KernelCoreArgsInput | None,
}, total=False)

_KernelDescriptorInput: TypeAlias = _core.Offset[KernelDescriptor] | KernelDescriptorDict | KernelDescriptor | _in.UntypedDict

class KernelGlobalCBIndexOfTensor(_core.Table):
    __slots__ = ()
    tensor_operand_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tensor_operand_index: _in.Int | None = None) -> _core.Offset[KernelGlobalCBIndexOfTensor]: ...
    @staticmethod
    def dumps(tree: KernelGlobalCBIndexOfTensorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelGlobalCBIndexOfTensor: ...

class KernelGlobalCBIndexOfTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelGlobalCBIndexOfTensor]]
    def add_tensor_operand_index(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelGlobalCBIndexOfTensor]: ...

KernelGlobalCBIndexOfTensorDict = TypedDict("KernelGlobalCBIndexOfTensorDict", {
    "tensor_operand_index": _in.Int | None,
}, total=False)

_KernelGlobalCBIndexOfTensorInput: TypeAlias = _core.Offset[KernelGlobalCBIndexOfTensor] | KernelGlobalCBIndexOfTensorDict | KernelGlobalCBIndexOfTensor | _in.UntypedDict

class LayerNormOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    epsilon: Final[float]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, epsilon: _in.Float | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[LayerNormOp]: ...
    @staticmethod
    def dumps(tree: LayerNormOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LayerNormOp: ...

class LayerNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayerNormOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[LayerNormOp]: ...

LayerNormOpDict = TypedDict("LayerNormOpDict", {
    "input": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "epsilon": _in.Float | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_LayerNormOpInput: TypeAlias = _core.Offset[LayerNormOp] | LayerNormOpDict | LayerNormOp | _in.UntypedDict

class LayerNormPostAllGatherOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, stats: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, epsilon: _in.Float | None = None, dtype: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, program_config: _LayerNormShardedMultiCoreProgramConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[LayerNormPostAllGatherOp]: ...
    @staticmethod
    def dumps(tree: LayerNormPostAllGatherOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LayerNormPostAllGatherOp: ...

class LayerNormPostAllGatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayerNormPostAllGatherOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_stats(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_program_config(self, value: _LayerNormShardedMultiCoreProgramConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[LayerNormPostAllGatherOp]: ...

LayerNormPostAllGatherOpDict = TypedDict("LayerNormPostAllGatherOpDict", {
    "input": _TensorRefInput | None,
    "stats": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "epsilon": _in.Float | None,
    "dtype": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "program_config": _LayerNormShardedMultiCoreProgramConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_LayerNormPostAllGatherOpInput: TypeAlias = _core.Offset[LayerNormPostAllGatherOp] | LayerNormPostAllGatherOpDict | LayerNormPostAllGatherOp | _in.UntypedDict

class LayerNormPreAllGatherOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, residual_input: _TensorRefInput | None = None, recip: _TensorRefInput | None = None, dtype: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, program_config: _LayerNormShardedMultiCoreProgramConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[LayerNormPreAllGatherOp]: ...
    @staticmethod
    def dumps(tree: LayerNormPreAllGatherOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LayerNormPreAllGatherOp: ...

class LayerNormPreAllGatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayerNormPreAllGatherOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_residual_input(self, value: _TensorRefInput | None) -> None: ...
    def add_recip(self, value: _TensorRefInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_program_config(self, value: _LayerNormShardedMultiCoreProgramConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[LayerNormPreAllGatherOp]: ...

LayerNormPreAllGatherOpDict = TypedDict("LayerNormPreAllGatherOpDict", {
    "input": _TensorRefInput | None,
    "residual_input": _TensorRefInput | None,
    "recip": _TensorRefInput | None,
    "dtype": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "program_config": _LayerNormShardedMultiCoreProgramConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_LayerNormPreAllGatherOpInput: TypeAlias = _core.Offset[LayerNormPreAllGatherOp] | LayerNormPreAllGatherOpDict | LayerNormPreAllGatherOp | _in.UntypedDict

class LayerNormShardedMultiCoreProgramConfig(_core.Table):
    __slots__ = ()
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    subblock_w: Final[int]
    block_h: Final[int]
    block_w: Final[int]
    inplace: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: _CoreCoordInput | None = None, subblock_w: _in.Int | None = None, block_h: _in.Int | None = None, block_w: _in.Int | None = None, inplace: _in.Bool | None = None) -> _core.Offset[LayerNormShardedMultiCoreProgramConfig]: ...
    @staticmethod
    def dumps(tree: LayerNormShardedMultiCoreProgramConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LayerNormShardedMultiCoreProgramConfig: ...

class LayerNormShardedMultiCoreProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayerNormShardedMultiCoreProgramConfig]]
    def add_compute_with_storage_grid_size(self, value: _CoreCoordInput | None) -> None: ...
    def add_subblock_w(self, value: _in.Int | None) -> None: ...
    def add_block_h(self, value: _in.Int | None) -> None: ...
    def add_block_w(self, value: _in.Int | None) -> None: ...
    def add_inplace(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[LayerNormShardedMultiCoreProgramConfig]: ...

LayerNormShardedMultiCoreProgramConfigDict = TypedDict("LayerNormShardedMultiCoreProgramConfigDict", {
    "compute_with_storage_grid_size": _CoreCoordInput | None,
    "subblock_w": _in.Int | None,
    "block_h": _in.Int | None,
    "block_w": _in.Int | None,
    "inplace": _in.Bool | None,
}, total=False)

_LayerNormShardedMultiCoreProgramConfigInput: TypeAlias = _core.Offset[LayerNormShardedMultiCoreProgramConfig] | LayerNormShardedMultiCoreProgramConfigDict | LayerNormShardedMultiCoreProgramConfig | _in.UntypedDict

class LayoutDesc(_core.Table):
    __slots__ = ()
    oob_val: Final[_common.OOBVal]
    memory_desc: Final[MemoryDesc | Any]
    strategy: Final[DistributionStrategy | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, oob_val: _common._OOBValInput | None = None, memory_desc: _MemoryDescInput | None = None, strategy: _DistributionStrategyInput | None = None) -> _core.Offset[LayoutDesc]: ...
    @staticmethod
    def dumps(tree: LayoutDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LayoutDesc: ...

class LayoutDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayoutDesc]]
    def add_oob_val(self, value: _common._OOBValInput | None) -> None: ...
    def add_memory_desc(self, value: _MemoryDescInput | None) -> None: ...
    def add_strategy(self, value: _DistributionStrategyInput | None) -> None: ...
    def finish(self) -> _core.Offset[LayoutDesc]: ...

LayoutDescDict = TypedDict("LayoutDescDict", {
    "oob_val": _common._OOBValInput | None,
    "memory_desc": _MemoryDescInput | None,
    "strategy": _DistributionStrategyInput | None,
}, total=False)

_LayoutDescInput: TypeAlias = _core.Offset[LayoutDesc] | LayoutDescDict | _common.LayoutDesc | LayoutDesc | _metal.LayoutDesc | _in.UntypedDict

class LinearOp(_OpTypeMember):
    __slots__ = ()
    a: Final[TensorRef | Any]
    b: Final[TensorRef | Any]
    bias: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    transpose_a: Final[bool]
    transpose_b: Final[bool]
    matmul_program_config_type: Final[MatmulProgramConfig | Any]
    matmul_program_config: Final[MatmulMultiCoreReuseMultiCast1DProgramConfig | MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig | MatmulMultiCoreReuseMultiCastProgramConfig | MatmulMultiCoreReuseProgramConfig | Any]
    activation: Final[str | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    in0: Final[TensorRef | _common.TensorRef | Any]
    in1: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, a: _TensorRefInput | None = None, b: _TensorRefInput | None = None, bias: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, transpose_a: _in.Bool | None = None, transpose_b: _in.Bool | None = None, matmul_program_config_type: _MatmulProgramConfigInput | None = None, matmul_program_config: _MatmulProgramConfigMemberInput | None = None, activation: _in.Text | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, in0: _TensorRefInput | _common._TensorRefInput | None = None, in1: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[LinearOp]: ...
    @staticmethod
    def dumps(tree: LinearOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LinearOp: ...

class LinearOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LinearOp]]
    def add_a(self, value: _TensorRefInput | None) -> None: ...
    def add_b(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_transpose_a(self, value: _in.Bool | None) -> None: ...
    def add_transpose_b(self, value: _in.Bool | None) -> None: ...
    def add_matmul_program_config_type(self, value: _MatmulProgramConfigInput | None) -> None: ...
    def add_matmul_program_config(self, value: _MatmulProgramConfigMemberInput | None) -> None: ...
    def add_activation(self, value: _in.Text | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_in0(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in1(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[LinearOp]: ...

LinearOpDict = TypedDict("LinearOpDict", {
    "a": _TensorRefInput | None,
    "b": _TensorRefInput | None,
    "bias": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "transpose_a": _in.Bool | None,
    "transpose_b": _in.Bool | None,
    "matmul_program_config_type": _MatmulProgramConfigInput | None,
    "matmul_program_config": _MatmulProgramConfigMemberInput | None,
    "activation": _in.Text | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "in0": _TensorRefInput | _common._TensorRefInput | None,
    "in1": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_LinearOpInput: TypeAlias = _core.Offset[LinearOp] | LinearOpDict | LinearOp | _in.UntypedDict

class LoadCachedOp(_OpTypeMember):
    __slots__ = ()
    inputs: Final[_core.Vector[TensorRef] | Any]
    callee_name: Final[str | Any]
    program_idx: Final[int]
    outputs: Final[_core.Vector[TensorRef] | Any]
    program_hash: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, inputs: _in.Vector[_TensorRefInput] | None = None, callee_name: _in.Text | None = None, program_idx: _in.Int | None = None, outputs: _in.Vector[_TensorRefInput] | None = None, program_hash: _in.Text | None = None) -> _core.Offset[LoadCachedOp]: ...
    @staticmethod
    def dumps(tree: LoadCachedOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LoadCachedOp: ...

class LoadCachedOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LoadCachedOp]]
    def add_inputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_callee_name(self, value: _in.Text | None) -> None: ...
    def add_program_idx(self, value: _in.Int | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_program_hash(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[LoadCachedOp]: ...

LoadCachedOpDict = TypedDict("LoadCachedOpDict", {
    "inputs": _in.Vector[_TensorRefInput] | None,
    "callee_name": _in.Text | None,
    "program_idx": _in.Int | None,
    "outputs": _in.Vector[_TensorRefInput] | None,
    "program_hash": _in.Text | None,
}, total=False)

_LoadCachedOpInput: TypeAlias = _core.Offset[LoadCachedOp] | LoadCachedOpDict | LoadCachedOp | _in.UntypedDict

class LoadTensorOp(_OpTypeMember):
    __slots__ = ()
    file_path: Final[str | Any]
    device: Final[_common.DeviceRef | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, file_path: _in.Text | None = None, device: _common._DeviceRefInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[LoadTensorOp]: ...
    @staticmethod
    def dumps(tree: LoadTensorOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LoadTensorOp: ...

class LoadTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LoadTensorOp]]
    def add_file_path(self, value: _in.Text | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[LoadTensorOp]: ...

LoadTensorOpDict = TypedDict("LoadTensorOpDict", {
    "file_path": _in.Text | None,
    "device": _common._DeviceRefInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_LoadTensorOpInput: TypeAlias = _core.Offset[LoadTensorOp] | LoadTensorOpDict | LoadTensorOp | _in.UntypedDict

class MatmulMultiCoreReuseMultiCast1DProgramConfig(_MatmulProgramConfigMember):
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
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: _CoreCoordInput | None = None, in0_block_w: _in.Int | None = None, out_subblock_h: _in.Int | None = None, out_subblock_w: _in.Int | None = None, out_block_h: _in.Int | None = None, out_block_w: _in.Int | None = None, per_core_m: _in.Int | None = None, per_core_n: _in.Int | None = None, fuse_batch: _in.Bool | None = None, fused_activation: _UnaryWithParamInput | None = None, mcast_in0: _in.Bool | None = None, gather_in0: _in.Bool | None = None, hop_cores: _CoreRangeSetInput | None = None, num_global_cb_receivers: _in.Int | None = None, untilize_out: _in.Bool | None = None) -> _core.Offset[MatmulMultiCoreReuseMultiCast1DProgramConfig]: ...
    @staticmethod
    def dumps(tree: MatmulMultiCoreReuseMultiCast1DProgramConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MatmulMultiCoreReuseMultiCast1DProgramConfig: ...

class MatmulMultiCoreReuseMultiCast1DProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulMultiCoreReuseMultiCast1DProgramConfig]]
    def add_compute_with_storage_grid_size(self, value: _CoreCoordInput | None) -> None: ...
    def add_in0_block_w(self, value: _in.Int | None) -> None: ...
    def add_out_subblock_h(self, value: _in.Int | None) -> None: ...
    def add_out_subblock_w(self, value: _in.Int | None) -> None: ...
    def add_out_block_h(self, value: _in.Int | None) -> None: ...
    def add_out_block_w(self, value: _in.Int | None) -> None: ...
    def add_per_core_m(self, value: _in.Int | None) -> None: ...
    def add_per_core_n(self, value: _in.Int | None) -> None: ...
    def add_fuse_batch(self, value: _in.Bool | None) -> None: ...
    def add_fused_activation(self, value: _UnaryWithParamInput | None) -> None: ...
    def add_mcast_in0(self, value: _in.Bool | None) -> None: ...
    def add_gather_in0(self, value: _in.Bool | None) -> None: ...
    def add_hop_cores(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_num_global_cb_receivers(self, value: _in.Int | None) -> None: ...
    def add_untilize_out(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[MatmulMultiCoreReuseMultiCast1DProgramConfig]: ...

MatmulMultiCoreReuseMultiCast1DProgramConfigDict = TypedDict("MatmulMultiCoreReuseMultiCast1DProgramConfigDict", {
    "compute_with_storage_grid_size": _CoreCoordInput | None,
    "in0_block_w": _in.Int | None,
    "out_subblock_h": _in.Int | None,
    "out_subblock_w": _in.Int | None,
    "out_block_h": _in.Int | None,
    "out_block_w": _in.Int | None,
    "per_core_m": _in.Int | None,
    "per_core_n": _in.Int | None,
    "fuse_batch": _in.Bool | None,
    "fused_activation": _UnaryWithParamInput | None,
    "mcast_in0": _in.Bool | None,
    "gather_in0": _in.Bool | None,
    "hop_cores": _CoreRangeSetInput | None,
    "num_global_cb_receivers": _in.Int | None,
    "untilize_out": _in.Bool | None,
}, total=False)

_MatmulMultiCoreReuseMultiCast1DProgramConfigInput: TypeAlias = _core.Offset[MatmulMultiCoreReuseMultiCast1DProgramConfig] | MatmulMultiCoreReuseMultiCast1DProgramConfigDict | MatmulMultiCoreReuseMultiCast1DProgramConfig | _in.UntypedDict

class MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig(_MatmulProgramConfigMember):
    __slots__ = ()
    in0_block_w: Final[int]
    per_core_m: Final[int]
    per_core_n: Final[int]
    fused_activation: Final[UnaryWithParam | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in0_block_w: _in.Int | None = None, per_core_m: _in.Int | None = None, per_core_n: _in.Int | None = None, fused_activation: _UnaryWithParamInput | None = None) -> _core.Offset[MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig]: ...
    @staticmethod
    def dumps(tree: MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig: ...

class MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig]]
    def add_in0_block_w(self, value: _in.Int | None) -> None: ...
    def add_per_core_m(self, value: _in.Int | None) -> None: ...
    def add_per_core_n(self, value: _in.Int | None) -> None: ...
    def add_fused_activation(self, value: _UnaryWithParamInput | None) -> None: ...
    def finish(self) -> _core.Offset[MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig]: ...

MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigDict = TypedDict("MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigDict", {
    "in0_block_w": _in.Int | None,
    "per_core_m": _in.Int | None,
    "per_core_n": _in.Int | None,
    "fused_activation": _UnaryWithParamInput | None,
}, total=False)

_MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigInput: TypeAlias = _core.Offset[MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig] | MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfigDict | MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig | _in.UntypedDict

class MatmulMultiCoreReuseMultiCastProgramConfig(_MatmulProgramConfigMember):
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
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: _CoreCoordInput | None = None, in0_block_w: _in.Int | None = None, out_subblock_h: _in.Int | None = None, out_subblock_w: _in.Int | None = None, out_block_h: _in.Int | None = None, out_block_w: _in.Int | None = None, per_core_m: _in.Int | None = None, per_core_n: _in.Int | None = None, transpose_mcast: _in.Bool | None = None, fused_activation: _UnaryWithParamInput | None = None, fuse_batch: _in.Bool | None = None) -> _core.Offset[MatmulMultiCoreReuseMultiCastProgramConfig]: ...
    @staticmethod
    def dumps(tree: MatmulMultiCoreReuseMultiCastProgramConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MatmulMultiCoreReuseMultiCastProgramConfig: ...

class MatmulMultiCoreReuseMultiCastProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulMultiCoreReuseMultiCastProgramConfig]]
    def add_compute_with_storage_grid_size(self, value: _CoreCoordInput | None) -> None: ...
    def add_in0_block_w(self, value: _in.Int | None) -> None: ...
    def add_out_subblock_h(self, value: _in.Int | None) -> None: ...
    def add_out_subblock_w(self, value: _in.Int | None) -> None: ...
    def add_out_block_h(self, value: _in.Int | None) -> None: ...
    def add_out_block_w(self, value: _in.Int | None) -> None: ...
    def add_per_core_m(self, value: _in.Int | None) -> None: ...
    def add_per_core_n(self, value: _in.Int | None) -> None: ...
    def add_transpose_mcast(self, value: _in.Bool | None) -> None: ...
    def add_fused_activation(self, value: _UnaryWithParamInput | None) -> None: ...
    def add_fuse_batch(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[MatmulMultiCoreReuseMultiCastProgramConfig]: ...

MatmulMultiCoreReuseMultiCastProgramConfigDict = TypedDict("MatmulMultiCoreReuseMultiCastProgramConfigDict", {
    "compute_with_storage_grid_size": _CoreCoordInput | None,
    "in0_block_w": _in.Int | None,
    "out_subblock_h": _in.Int | None,
    "out_subblock_w": _in.Int | None,
    "out_block_h": _in.Int | None,
    "out_block_w": _in.Int | None,
    "per_core_m": _in.Int | None,
    "per_core_n": _in.Int | None,
    "transpose_mcast": _in.Bool | None,
    "fused_activation": _UnaryWithParamInput | None,
    "fuse_batch": _in.Bool | None,
}, total=False)

_MatmulMultiCoreReuseMultiCastProgramConfigInput: TypeAlias = _core.Offset[MatmulMultiCoreReuseMultiCastProgramConfig] | MatmulMultiCoreReuseMultiCastProgramConfigDict | MatmulMultiCoreReuseMultiCastProgramConfig | _in.UntypedDict

class MatmulMultiCoreReuseProgramConfig(_MatmulProgramConfigMember):
    __slots__ = ()
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    in0_block_w: Final[int]
    out_subblock_h: Final[int]
    out_subblock_w: Final[int]
    per_core_m: Final[int]
    per_core_n: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: _CoreCoordInput | None = None, in0_block_w: _in.Int | None = None, out_subblock_h: _in.Int | None = None, out_subblock_w: _in.Int | None = None, per_core_m: _in.Int | None = None, per_core_n: _in.Int | None = None) -> _core.Offset[MatmulMultiCoreReuseProgramConfig]: ...
    @staticmethod
    def dumps(tree: MatmulMultiCoreReuseProgramConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MatmulMultiCoreReuseProgramConfig: ...

class MatmulMultiCoreReuseProgramConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulMultiCoreReuseProgramConfig]]
    def add_compute_with_storage_grid_size(self, value: _CoreCoordInput | None) -> None: ...
    def add_in0_block_w(self, value: _in.Int | None) -> None: ...
    def add_out_subblock_h(self, value: _in.Int | None) -> None: ...
    def add_out_subblock_w(self, value: _in.Int | None) -> None: ...
    def add_per_core_m(self, value: _in.Int | None) -> None: ...
    def add_per_core_n(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[MatmulMultiCoreReuseProgramConfig]: ...

MatmulMultiCoreReuseProgramConfigDict = TypedDict("MatmulMultiCoreReuseProgramConfigDict", {
    "compute_with_storage_grid_size": _CoreCoordInput | None,
    "in0_block_w": _in.Int | None,
    "out_subblock_h": _in.Int | None,
    "out_subblock_w": _in.Int | None,
    "per_core_m": _in.Int | None,
    "per_core_n": _in.Int | None,
}, total=False)

_MatmulMultiCoreReuseProgramConfigInput: TypeAlias = _core.Offset[MatmulMultiCoreReuseProgramConfig] | MatmulMultiCoreReuseProgramConfigDict | MatmulMultiCoreReuseProgramConfig | _in.UntypedDict

class MatmulOp(_OpTypeMember):
    __slots__ = ()
    a: Final[TensorRef | Any]
    b: Final[TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    transpose_a: Final[bool]
    transpose_b: Final[bool]
    matmul_program_config_type: Final[MatmulProgramConfig | Any]
    matmul_program_config: Final[MatmulMultiCoreReuseMultiCast1DProgramConfig | MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig | MatmulMultiCoreReuseMultiCastProgramConfig | MatmulMultiCoreReuseProgramConfig | Any]
    activation: Final[str | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    in0: Final[TensorRef | _common.TensorRef | Any]
    in1: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, a: _TensorRefInput | None = None, b: _TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, transpose_a: _in.Bool | None = None, transpose_b: _in.Bool | None = None, matmul_program_config_type: _MatmulProgramConfigInput | None = None, matmul_program_config: _MatmulProgramConfigMemberInput | None = None, activation: _in.Text | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, in0: _TensorRefInput | _common._TensorRefInput | None = None, in1: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[MatmulOp]: ...
    @staticmethod
    def dumps(tree: MatmulOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MatmulOp: ...

class MatmulOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MatmulOp]]
    def add_a(self, value: _TensorRefInput | None) -> None: ...
    def add_b(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_transpose_a(self, value: _in.Bool | None) -> None: ...
    def add_transpose_b(self, value: _in.Bool | None) -> None: ...
    def add_matmul_program_config_type(self, value: _MatmulProgramConfigInput | None) -> None: ...
    def add_matmul_program_config(self, value: _MatmulProgramConfigMemberInput | None) -> None: ...
    def add_activation(self, value: _in.Text | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_in0(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in1(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[MatmulOp]: ...

MatmulOpDict = TypedDict("MatmulOpDict", {
    "a": _TensorRefInput | None,
    "b": _TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "transpose_a": _in.Bool | None,
    "transpose_b": _in.Bool | None,
    "matmul_program_config_type": _MatmulProgramConfigInput | None,
    "matmul_program_config": _MatmulProgramConfigMemberInput | None,
    "activation": _in.Text | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "in0": _TensorRefInput | _common._TensorRefInput | None,
    "in1": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_MatmulOpInput: TypeAlias = _core.Offset[MatmulOp] | MatmulOpDict | MatmulOp | _in.UntypedDict

class MatmulProgramConfig(_classes.Member):
    MatmulMultiCoreReuseMultiCast1DProgramConfig = "MatmulMultiCoreReuseMultiCast1DProgramConfig"
    MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig = "MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig"
    MatmulMultiCoreReuseMultiCastProgramConfig = "MatmulMultiCoreReuseMultiCastProgramConfig"
    MatmulMultiCoreReuseProgramConfig = "MatmulMultiCoreReuseProgramConfig"

_MatmulProgramConfigInput: TypeAlias = Literal["MatmulMultiCoreReuseMultiCast1DProgramConfig", "MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig", "MatmulMultiCoreReuseMultiCastProgramConfig", "MatmulMultiCoreReuseProgramConfig", "NONE"] | MatmulProgramConfig | _in.Int

class MaxPool2dExtraParams(_Pool2dExtraParamsMember):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /) -> _core.Offset[MaxPool2dExtraParams]: ...
    @staticmethod
    def dumps(tree: MaxPool2dExtraParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MaxPool2dExtraParams: ...

class MaxPool2dExtraParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MaxPool2dExtraParams]]
    def finish(self) -> _core.Offset[MaxPool2dExtraParams]: ...

MaxPool2dExtraParamsDict = TypedDict("MaxPool2dExtraParamsDict", {
}, total=False)

_MaxPool2dExtraParamsInput: TypeAlias = _core.Offset[MaxPool2dExtraParams] | MaxPool2dExtraParamsDict | MaxPool2dExtraParams | _in.UntypedDict

class MaxPool2dOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, channels: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, ceil_mode: _in.Bool | None = None, device: _common._DeviceRefInput | None = None, kernel_height: _in.Int | None = None, kernel_width: _in.Int | None = None, stride_height: _in.Int | None = None, stride_width: _in.Int | None = None, dilation_height: _in.Int | None = None, dilation_width: _in.Int | None = None, padding_height: _in.Int | None = None, padding_width: _in.Int | None = None) -> _core.Offset[MaxPool2dOp]: ...
    @staticmethod
    def dumps(tree: MaxPool2dOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MaxPool2dOp: ...

class MaxPool2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MaxPool2dOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_channels(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_ceil_mode(self, value: _in.Bool | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_kernel_height(self, value: _in.Int | None) -> None: ...
    def add_kernel_width(self, value: _in.Int | None) -> None: ...
    def add_stride_height(self, value: _in.Int | None) -> None: ...
    def add_stride_width(self, value: _in.Int | None) -> None: ...
    def add_dilation_height(self, value: _in.Int | None) -> None: ...
    def add_dilation_width(self, value: _in.Int | None) -> None: ...
    def add_padding_height(self, value: _in.Int | None) -> None: ...
    def add_padding_width(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[MaxPool2dOp]: ...

MaxPool2dOpDict = TypedDict("MaxPool2dOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "channels": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "ceil_mode": _in.Bool | None,
    "device": _common._DeviceRefInput | None,
    "kernel_height": _in.Int | None,
    "kernel_width": _in.Int | None,
    "stride_height": _in.Int | None,
    "stride_width": _in.Int | None,
    "dilation_height": _in.Int | None,
    "dilation_width": _in.Int | None,
    "padding_height": _in.Int | None,
    "padding_width": _in.Int | None,
}, total=False)

_MaxPool2dOpInput: TypeAlias = _core.Offset[MaxPool2dOp] | MaxPool2dOpDict | MaxPool2dOp | _in.UntypedDict

class MaxPool2dWithIndicesOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, result: _TensorRefInput | None = None, result_indices: _TensorRefInput | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, channels: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, memory_config: _MemoryConfigInput | None = None, applied_shard_scheme: _TensorMemoryLayoutInput | None = None, ceil_mode: _in.Bool | None = None, reallocate_halo_output: _in.Bool | None = None, config_tensors_in_dram: _in.Bool | None = None, in_place_halo: _in.Bool | None = None) -> _core.Offset[MaxPool2dWithIndicesOp]: ...
    @staticmethod
    def dumps(tree: MaxPool2dWithIndicesOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MaxPool2dWithIndicesOp: ...

class MaxPool2dWithIndicesOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MaxPool2dWithIndicesOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_result(self, value: _TensorRefInput | None) -> None: ...
    def add_result_indices(self, value: _TensorRefInput | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_channels(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_applied_shard_scheme(self, value: _TensorMemoryLayoutInput | None) -> None: ...
    def add_ceil_mode(self, value: _in.Bool | None) -> None: ...
    def add_reallocate_halo_output(self, value: _in.Bool | None) -> None: ...
    def add_config_tensors_in_dram(self, value: _in.Bool | None) -> None: ...
    def add_in_place_halo(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[MaxPool2dWithIndicesOp]: ...

MaxPool2dWithIndicesOpDict = TypedDict("MaxPool2dWithIndicesOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "result": _TensorRefInput | None,
    "result_indices": _TensorRefInput | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "channels": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "memory_config": _MemoryConfigInput | None,
    "applied_shard_scheme": _TensorMemoryLayoutInput | None,
    "ceil_mode": _in.Bool | None,
    "reallocate_halo_output": _in.Bool | None,
    "config_tensors_in_dram": _in.Bool | None,
    "in_place_halo": _in.Bool | None,
}, total=False)

_MaxPool2dWithIndicesOpInput: TypeAlias = _core.Offset[MaxPool2dWithIndicesOp] | MaxPool2dWithIndicesOpDict | MaxPool2dWithIndicesOp | _in.UntypedDict

class MemoryConfig(_core.Table):
    __slots__ = ()
    tensor_memory_layout: Final[TensorMemoryLayout]
    buffer_type: Final[_common.BufferType]
    shard_spec: Final[ShardSpec | Any]
    nd_shard_spec: Final[NDShardSpec | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tensor_memory_layout: _TensorMemoryLayoutInput | None = None, buffer_type: _common._BufferTypeInput | None = None, shard_spec: _ShardSpecInput | None = None, nd_shard_spec: _NDShardSpecInput | None = None) -> _core.Offset[MemoryConfig]: ...
    @staticmethod
    def dumps(tree: MemoryConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MemoryConfig: ...

class MemoryConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryConfig]]
    def add_tensor_memory_layout(self, value: _TensorMemoryLayoutInput | None) -> None: ...
    def add_buffer_type(self, value: _common._BufferTypeInput | None) -> None: ...
    def add_shard_spec(self, value: _ShardSpecInput | None) -> None: ...
    def add_nd_shard_spec(self, value: _NDShardSpecInput | None) -> None: ...
    def finish(self) -> _core.Offset[MemoryConfig]: ...

MemoryConfigDict = TypedDict("MemoryConfigDict", {
    "tensor_memory_layout": _TensorMemoryLayoutInput | None,
    "buffer_type": _common._BufferTypeInput | None,
    "shard_spec": _ShardSpecInput | None,
    "nd_shard_spec": _NDShardSpecInput | None,
}, total=False)

_MemoryConfigInput: TypeAlias = _core.Offset[MemoryConfig] | MemoryConfigDict | MemoryConfig | _in.MemoryConfig | _in.UntypedDict

class MemoryDesc(_core.Table):
    __slots__ = ()
    storage_type: Final[StorageType]
    tile_shape: Final[_common.Dim2d | Any]
    data_type: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, storage_type: _StorageTypeInput | None = None, tile_shape: _common._Dim2dInput | None = None, data_type: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None, size: _in.Int | None = None) -> _core.Offset[MemoryDesc]: ...
    @staticmethod
    def dumps(tree: MemoryDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MemoryDesc: ...

class MemoryDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryDesc]]
    def add_storage_type(self, value: _StorageTypeInput | None) -> None: ...
    def add_tile_shape(self, value: _common._Dim2dInput | None) -> None: ...
    def add_data_type(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[MemoryDesc]: ...

MemoryDescDict = TypedDict("MemoryDescDict", {
    "storage_type": _StorageTypeInput | None,
    "tile_shape": _common._Dim2dInput | None,
    "data_type": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
    "size": _in.Int | None,
}, total=False)

_MemoryDescInput: TypeAlias = _core.Offset[MemoryDesc] | MemoryDescDict | _common.MemoryDesc | MemoryDesc | _metal.MemoryDesc | _in.UntypedDict

class MemorySnapshotOp(_OpTypeMember):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    file_path: Final[str | Any]
    result: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: _TensorRefInput | None = None, file_path: _in.Text | None = None, result: _TensorRefInput | None = None) -> _core.Offset[MemorySnapshotOp]: ...
    @staticmethod
    def dumps(tree: MemorySnapshotOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MemorySnapshotOp: ...

class MemorySnapshotOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemorySnapshotOp]]
    def add_operand(self, value: _TensorRefInput | None) -> None: ...
    def add_file_path(self, value: _in.Text | None) -> None: ...
    def add_result(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[MemorySnapshotOp]: ...

MemorySnapshotOpDict = TypedDict("MemorySnapshotOpDict", {
    "operand": _TensorRefInput | None,
    "file_path": _in.Text | None,
    "result": _TensorRefInput | None,
}, total=False)

_MemorySnapshotOpInput: TypeAlias = _core.Offset[MemorySnapshotOp] | MemorySnapshotOpDict | MemorySnapshotOp | _in.UntypedDict

class MeshComposerConfig(_core.Table):
    __slots__ = ()
    dims: Final[_core.Vector[int] | Any]
    mesh_shape_override: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dims: _in.Vector[_in.Int] | None = None, mesh_shape_override: _in.Vector[_in.Int] | None = None) -> _core.Offset[MeshComposerConfig]: ...
    @staticmethod
    def dumps(tree: MeshComposerConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshComposerConfig: ...

class MeshComposerConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshComposerConfig]]
    def add_dims(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_mesh_shape_override(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[MeshComposerConfig]: ...

MeshComposerConfigDict = TypedDict("MeshComposerConfigDict", {
    "dims": _in.Vector[_in.Int] | None,
    "mesh_shape_override": _in.Vector[_in.Int] | None,
}, total=False)

_MeshComposerConfigInput: TypeAlias = _core.Offset[MeshComposerConfig] | MeshComposerConfigDict | MeshComposerConfig | _in.UntypedDict

class MeshCoord(_core.Table):
    __slots__ = ()
    coords: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, coords: _in.Vector[_in.Int] | None = None) -> _core.Offset[MeshCoord]: ...
    @staticmethod
    def dumps(tree: MeshCoordDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshCoord: ...

class MeshCoordBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshCoord]]
    def add_coords(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[MeshCoord]: ...

MeshCoordDict = TypedDict("MeshCoordDict", {
    "coords": _in.Vector[_in.Int] | None,
}, total=False)

_MeshCoordInput: TypeAlias = _core.Offset[MeshCoord] | MeshCoordDict | MeshCoord | _in.UntypedDict

class MeshCoordRange(_core.Table):
    __slots__ = ()
    start: Final[MeshCoord | Any]
    end: Final[MeshCoord | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, start: _MeshCoordInput | None = None, end: _MeshCoordInput | None = None) -> _core.Offset[MeshCoordRange]: ...
    @staticmethod
    def dumps(tree: MeshCoordRangeDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshCoordRange: ...

class MeshCoordRangeBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshCoordRange]]
    def add_start(self, value: _MeshCoordInput | None) -> None: ...
    def add_end(self, value: _MeshCoordInput | None) -> None: ...
    def finish(self) -> _core.Offset[MeshCoordRange]: ...

MeshCoordRangeDict = TypedDict("MeshCoordRangeDict", {
    "start": _MeshCoordInput | None,
    "end": _MeshCoordInput | None,
}, total=False)

_MeshCoordRangeInput: TypeAlias = _core.Offset[MeshCoordRange] | MeshCoordRangeDict | MeshCoordRange | _in.UntypedDict

class MeshMapperConfig(_core.Table):
    __slots__ = ()
    placements: Final[_core.Vector[Placement] | Any]
    mesh_shape_override: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, placements: _in.Vector[_PlacementInput] | None = None, mesh_shape_override: _in.Vector[_in.Int] | None = None) -> _core.Offset[MeshMapperConfig]: ...
    @staticmethod
    def dumps(tree: MeshMapperConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshMapperConfig: ...

class MeshMapperConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshMapperConfig]]
    def add_placements(self, value: _in.Vector[_PlacementInput] | None) -> None: ...
    def add_mesh_shape_override(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[MeshMapperConfig]: ...

MeshMapperConfigDict = TypedDict("MeshMapperConfigDict", {
    "placements": _in.Vector[_PlacementInput] | None,
    "mesh_shape_override": _in.Vector[_in.Int] | None,
}, total=False)

_MeshMapperConfigInput: TypeAlias = _core.Offset[MeshMapperConfig] | MeshMapperConfigDict | MeshMapperConfig | _in.UntypedDict

class MeshPartitionOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    dim: Final[int]
    cluster_axis: Final[int]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, dim: _in.Int | None = None, cluster_axis: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[MeshPartitionOp]: ...
    @staticmethod
    def dumps(tree: MeshPartitionOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshPartitionOp: ...

class MeshPartitionOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshPartitionOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[MeshPartitionOp]: ...

MeshPartitionOpDict = TypedDict("MeshPartitionOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "dim": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_MeshPartitionOpInput: TypeAlias = _core.Offset[MeshPartitionOp] | MeshPartitionOpDict | MeshPartitionOp | _in.UntypedDict

class MeshProgram(_core.Table):
    __slots__ = ()
    device_range: Final[MeshCoordRange | Any]
    program: Final[ProgramDescriptor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device_range: _MeshCoordRangeInput | None = None, program: _ProgramDescriptorInput | None = None) -> _core.Offset[MeshProgram]: ...
    @staticmethod
    def dumps(tree: MeshProgramDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshProgram: ...

class MeshProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshProgram]]
    def add_device_range(self, value: _MeshCoordRangeInput | None) -> None: ...
    def add_program(self, value: _ProgramDescriptorInput | None) -> None: ...
    def finish(self) -> _core.Offset[MeshProgram]: ...

MeshProgramDict = TypedDict("MeshProgramDict", {
    "device_range": _MeshCoordRangeInput | None,
    "program": _ProgramDescriptorInput | None,
}, total=False)

_MeshProgramInput: TypeAlias = _core.Offset[MeshProgram] | MeshProgramDict | MeshProgram | _in.UntypedDict

class MeshProgramDescriptor(_ProgramTypeMember):
    __slots__ = ()
    mesh_programs: Final[_core.Vector[MeshProgram] | Any]
    fabric_connection_config: Final[_common.FabricConnectionConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, mesh_programs: _in.Vector[_MeshProgramInput] | None = None, fabric_connection_config: _common._FabricConnectionConfigInput | None = None) -> _core.Offset[MeshProgramDescriptor]: ...
    @staticmethod
    def dumps(tree: MeshProgramDescriptorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshProgramDescriptor: ...

class MeshProgramDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshProgramDescriptor]]
    def add_mesh_programs(self, value: _in.Vector[_MeshProgramInput] | None) -> None: ...
    def add_fabric_connection_config(self, value: _common._FabricConnectionConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[MeshProgramDescriptor]: ...

MeshProgramDescriptorDict = TypedDict("MeshProgramDescriptorDict", {
    "mesh_programs": _in.Vector[_MeshProgramInput] | None,
    "fabric_connection_config": _common._FabricConnectionConfigInput | None,
}, total=False)

_MeshProgramDescriptorInput: TypeAlias = _core.Offset[MeshProgramDescriptor] | MeshProgramDescriptorDict | MeshProgramDescriptor | _in.UntypedDict

class MeshShardDirection(_classes.Member):
    FullToShardShape = "FullToShardShape"
    ShardToFullShape = "ShardToFullShape"

_MeshShardDirectionInput: TypeAlias = Literal["FullToShardShape", "ShardToFullShape"] | _common.MeshShardDirection | MeshShardDirection | _in.Int

class MeshShardOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    shard_direction: Final[_common.MeshShardDirection | MeshShardDirection | int]
    shard_type: Final[_common.MeshShardType | MeshShardType | int]
    shard_shape: Final[_core.Vector[int] | Any]
    shard_dims: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, shard_direction: _common._MeshShardDirectionInput | _MeshShardDirectionInput | _in.Int | None = None, shard_type: _common._MeshShardTypeInput | _MeshShardTypeInput | _in.Int | None = None, shard_shape: _in.Vector[_in.Int] | None = None, shard_dims: _in.Vector[_in.Int] | None = None) -> _core.Offset[MeshShardOp]: ...
    @staticmethod
    def dumps(tree: MeshShardOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshShardOp: ...

class MeshShardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshShardOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_shard_direction(self, value: _common._MeshShardDirectionInput | _MeshShardDirectionInput | _in.Int | None) -> None: ...
    def add_shard_type(self, value: _common._MeshShardTypeInput | _MeshShardTypeInput | _in.Int | None) -> None: ...
    def add_shard_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_shard_dims(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[MeshShardOp]: ...

MeshShardOpDict = TypedDict("MeshShardOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "shard_direction": _common._MeshShardDirectionInput | _MeshShardDirectionInput | _in.Int | None,
    "shard_type": _common._MeshShardTypeInput | _MeshShardTypeInput | _in.Int | None,
    "shard_shape": _in.Vector[_in.Int] | None,
    "shard_dims": _in.Vector[_in.Int] | None,
}, total=False)

_MeshShardOpInput: TypeAlias = _core.Offset[MeshShardOp] | MeshShardOpDict | MeshShardOp | _in.UntypedDict

class MeshShardType(_classes.Member):
    Devices = "Devices"
    Identity = "Identity"
    Manual = "Manual"
    Maximal = "Maximal"
    Replicate = "Replicate"

_MeshShardTypeInput: TypeAlias = Literal["Devices", "Identity", "Manual", "Maximal", "Replicate"] | _common.MeshShardType | MeshShardType | _in.Int

class MoeComputeOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, tilize_input_tensor: _TensorRefInput | None = None, tilize_expert_indices_tensor: _TensorRefInput | None = None, tilize_expert_scores_tensor: _TensorRefInput | None = None, tilize_expert_mapping_tensor: _TensorRefInput | None = None, matmul_w0_w1_tensor: _TensorRefInput | None = None, matmul_w2_tensor: _TensorRefInput | None = None, optional_output_tensor: _TensorRefInput | None = None, cross_device_semaphore: _GlobalSemaphoreRefInput | None = None, device: _common._DeviceRefInput | None = None, layer_id: _in.Int | None = None, output_height_shard_dim: _in.Int | None = None, intermediate_size: _in.Int | None = None, has_bias: _in.Bool | None = None, cluster_axis: _in.Int | None = None, activation_function: _common._MoEActivationFunctionInput | None = None, num_links: _in.Int | None = None, topology: _common._TopologyInput | None = None, mux_core_range_set: _CoreRangeSetInput | None = None, combine_output: _TensorRefInput | None = None, compute_only: _in.Bool | None = None, per_expert_total_tokens: _TensorRefInput | None = None, expert_activation: _TensorRefInput | None = None, expert_to_token: _TensorRefInput | None = None, tilize_output: _TensorRefInput | None = None, matmul_output: _TensorRefInput | None = None, bh_ring_size: _in.Int | None = None) -> _core.Offset[MoeComputeOp]: ...
    @staticmethod
    def dumps(tree: MoeComputeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MoeComputeOp: ...

class MoeComputeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MoeComputeOp]]
    def add_tilize_input_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_tilize_expert_indices_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_tilize_expert_scores_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_tilize_expert_mapping_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_matmul_w0_w1_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_matmul_w2_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_optional_output_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_cross_device_semaphore(self, value: _GlobalSemaphoreRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_layer_id(self, value: _in.Int | None) -> None: ...
    def add_output_height_shard_dim(self, value: _in.Int | None) -> None: ...
    def add_intermediate_size(self, value: _in.Int | None) -> None: ...
    def add_has_bias(self, value: _in.Bool | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_activation_function(self, value: _common._MoEActivationFunctionInput | None) -> None: ...
    def add_num_links(self, value: _in.Int | None) -> None: ...
    def add_topology(self, value: _common._TopologyInput | None) -> None: ...
    def add_mux_core_range_set(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_combine_output(self, value: _TensorRefInput | None) -> None: ...
    def add_compute_only(self, value: _in.Bool | None) -> None: ...
    def add_per_expert_total_tokens(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_activation(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_to_token(self, value: _TensorRefInput | None) -> None: ...
    def add_tilize_output(self, value: _TensorRefInput | None) -> None: ...
    def add_matmul_output(self, value: _TensorRefInput | None) -> None: ...
    def add_bh_ring_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[MoeComputeOp]: ...

MoeComputeOpDict = TypedDict("MoeComputeOpDict", {
    "tilize_input_tensor": _TensorRefInput | None,
    "tilize_expert_indices_tensor": _TensorRefInput | None,
    "tilize_expert_scores_tensor": _TensorRefInput | None,
    "tilize_expert_mapping_tensor": _TensorRefInput | None,
    "matmul_w0_w1_tensor": _TensorRefInput | None,
    "matmul_w2_tensor": _TensorRefInput | None,
    "optional_output_tensor": _TensorRefInput | None,
    "cross_device_semaphore": _GlobalSemaphoreRefInput | None,
    "device": _common._DeviceRefInput | None,
    "layer_id": _in.Int | None,
    "output_height_shard_dim": _in.Int | None,
    "intermediate_size": _in.Int | None,
    "has_bias": _in.Bool | None,
    "cluster_axis": _in.Int | None,
    "activation_function": _common._MoEActivationFunctionInput | None,
    "num_links": _in.Int | None,
    "topology": _common._TopologyInput | None,
    "mux_core_range_set": _CoreRangeSetInput | None,
    "combine_output": _TensorRefInput | None,
    "compute_only": _in.Bool | None,
    "per_expert_total_tokens": _TensorRefInput | None,
    "expert_activation": _TensorRefInput | None,
    "expert_to_token": _TensorRefInput | None,
    "tilize_output": _TensorRefInput | None,
    "matmul_output": _TensorRefInput | None,
    "bh_ring_size": _in.Int | None,
}, total=False)

_MoeComputeOpInput: TypeAlias = _core.Offset[MoeComputeOp] | MoeComputeOpDict | MoeComputeOp | _in.UntypedDict

class MoeExpertTokenRemapOp(_OpTypeMember):
    __slots__ = ()
    topk_tensor: Final[TensorRef | Any]
    expert_mapping: Final[TensorRef | Any]
    expert_metadata: Final[TensorRef | Any]
    mapping: Final[TensorRef | Any]
    reduced: Final[TensorRef | Any]
    reduction_size: Final[int]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, topk_tensor: _TensorRefInput | None = None, expert_mapping: _TensorRefInput | None = None, expert_metadata: _TensorRefInput | None = None, mapping: _TensorRefInput | None = None, reduced: _TensorRefInput | None = None, reduction_size: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[MoeExpertTokenRemapOp]: ...
    @staticmethod
    def dumps(tree: MoeExpertTokenRemapOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MoeExpertTokenRemapOp: ...

class MoeExpertTokenRemapOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MoeExpertTokenRemapOp]]
    def add_topk_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_mapping(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_metadata(self, value: _TensorRefInput | None) -> None: ...
    def add_mapping(self, value: _TensorRefInput | None) -> None: ...
    def add_reduced(self, value: _TensorRefInput | None) -> None: ...
    def add_reduction_size(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[MoeExpertTokenRemapOp]: ...

MoeExpertTokenRemapOpDict = TypedDict("MoeExpertTokenRemapOpDict", {
    "topk_tensor": _TensorRefInput | None,
    "expert_mapping": _TensorRefInput | None,
    "expert_metadata": _TensorRefInput | None,
    "mapping": _TensorRefInput | None,
    "reduced": _TensorRefInput | None,
    "reduction_size": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_MoeExpertTokenRemapOpInput: TypeAlias = _core.Offset[MoeExpertTokenRemapOp] | MoeExpertTokenRemapOpDict | MoeExpertTokenRemapOp | _in.UntypedDict

class MoeGptOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input_tensor: _TensorRefInput | None = None, expert_indices: _TensorRefInput | None = None, expert_scores: _TensorRefInput | None = None, expert_mapping: _TensorRefInput | None = None, w0_w1_tensor: _TensorRefInput | None = None, w2_tensor: _TensorRefInput | None = None, output_height_shard_dim: _in.Int | None = None, output_width_shard_dim: _in.Int | None = None, hidden_size: _in.Int | None = None, cluster_axis: _in.Int | None = None, token_counts: _TensorRefInput | None = None, activation_records: _TensorRefInput | None = None, token_indices: _TensorRefInput | None = None, tilize_out: _TensorRefInput | None = None, tilize_out_rm: _TensorRefInput | None = None) -> _core.Offset[MoeGptOp]: ...
    @staticmethod
    def dumps(tree: MoeGptOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MoeGptOp: ...

class MoeGptOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MoeGptOp]]
    def add_input_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_indices(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_scores(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_mapping(self, value: _TensorRefInput | None) -> None: ...
    def add_w0_w1_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_w2_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_output_height_shard_dim(self, value: _in.Int | None) -> None: ...
    def add_output_width_shard_dim(self, value: _in.Int | None) -> None: ...
    def add_hidden_size(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_token_counts(self, value: _TensorRefInput | None) -> None: ...
    def add_activation_records(self, value: _TensorRefInput | None) -> None: ...
    def add_token_indices(self, value: _TensorRefInput | None) -> None: ...
    def add_tilize_out(self, value: _TensorRefInput | None) -> None: ...
    def add_tilize_out_rm(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[MoeGptOp]: ...

MoeGptOpDict = TypedDict("MoeGptOpDict", {
    "input_tensor": _TensorRefInput | None,
    "expert_indices": _TensorRefInput | None,
    "expert_scores": _TensorRefInput | None,
    "expert_mapping": _TensorRefInput | None,
    "w0_w1_tensor": _TensorRefInput | None,
    "w2_tensor": _TensorRefInput | None,
    "output_height_shard_dim": _in.Int | None,
    "output_width_shard_dim": _in.Int | None,
    "hidden_size": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "token_counts": _TensorRefInput | None,
    "activation_records": _TensorRefInput | None,
    "token_indices": _TensorRefInput | None,
    "tilize_out": _TensorRefInput | None,
    "tilize_out_rm": _TensorRefInput | None,
}, total=False)

_MoeGptOpInput: TypeAlias = _core.Offset[MoeGptOp] | MoeGptOpDict | MoeGptOp | _in.UntypedDict

class MorehCumSumOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim: Final[int]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, dim: _in.Int | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None) -> _core.Offset[MorehCumSumOp]: ...
    @staticmethod
    def dumps(tree: MorehCumSumOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MorehCumSumOp: ...

class MorehCumSumOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MorehCumSumOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[MorehCumSumOp]: ...

MorehCumSumOpDict = TypedDict("MorehCumSumOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "dim": _in.Int | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
}, total=False)

_MorehCumSumOpInput: TypeAlias = _core.Offset[MorehCumSumOp] | MorehCumSumOpDict | MorehCumSumOp | _in.UntypedDict

class NDShardSpec(_core.Table):
    __slots__ = ()
    core_range_set: Final[CoreRangeSet | Any]
    shape: Final[_core.Vector[int] | Any]
    orientation: Final[ShardOrientation]
    distribution_strategy: Final[ShardDistributionStrategy]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: _CoreRangeSetInput | None = None, shape: _in.Vector[_in.Int] | None = None, orientation: _ShardOrientationInput | None = None, distribution_strategy: _ShardDistributionStrategyInput | None = None) -> _core.Offset[NDShardSpec]: ...
    @staticmethod
    def dumps(tree: NDShardSpecDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> NDShardSpec: ...

class NDShardSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NDShardSpec]]
    def add_core_range_set(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_orientation(self, value: _ShardOrientationInput | None) -> None: ...
    def add_distribution_strategy(self, value: _ShardDistributionStrategyInput | None) -> None: ...
    def finish(self) -> _core.Offset[NDShardSpec]: ...

NDShardSpecDict = TypedDict("NDShardSpecDict", {
    "core_range_set": _CoreRangeSetInput | None,
    "shape": _in.Vector[_in.Int] | None,
    "orientation": _ShardOrientationInput | None,
    "distribution_strategy": _ShardDistributionStrategyInput | None,
}, total=False)

_NDShardSpecInput: TypeAlias = _core.Offset[NDShardSpec] | NDShardSpecDict | NDShardSpec | _in.UntypedDict

class NLPConcatHeadsDecodeOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    num_heads: Final[int]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, num_heads: _in.Int | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[NLPConcatHeadsDecodeOp]: ...
    @staticmethod
    def dumps(tree: NLPConcatHeadsDecodeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> NLPConcatHeadsDecodeOp: ...

class NLPConcatHeadsDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NLPConcatHeadsDecodeOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_num_heads(self, value: _in.Int | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[NLPConcatHeadsDecodeOp]: ...

NLPConcatHeadsDecodeOpDict = TypedDict("NLPConcatHeadsDecodeOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "num_heads": _in.Int | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_NLPConcatHeadsDecodeOpInput: TypeAlias = _core.Offset[NLPConcatHeadsDecodeOp] | NLPConcatHeadsDecodeOpDict | NLPConcatHeadsDecodeOp | _in.UntypedDict

class NLPConcatHeadsOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[NLPConcatHeadsOp]: ...
    @staticmethod
    def dumps(tree: NLPConcatHeadsOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> NLPConcatHeadsOp: ...

class NLPConcatHeadsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NLPConcatHeadsOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[NLPConcatHeadsOp]: ...

NLPConcatHeadsOpDict = TypedDict("NLPConcatHeadsOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_NLPConcatHeadsOpInput: TypeAlias = _core.Offset[NLPConcatHeadsOp] | NLPConcatHeadsOpDict | NLPConcatHeadsOp | _in.UntypedDict

class NLPCreateQKVHeadsDecodeOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, q_out: _TensorRefInput | None = None, k_out: _TensorRefInput | None = None, v_out: _TensorRefInput | None = None, num_heads: _in.Int | None = None, num_kv_heads: _in.Int | None = None, overlap_qk_coregrid: _in.Bool | None = None, batch_offset: _TensorRefInput | None = None, slice_size: _in.Int | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[NLPCreateQKVHeadsDecodeOp]: ...
    @staticmethod
    def dumps(tree: NLPCreateQKVHeadsDecodeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> NLPCreateQKVHeadsDecodeOp: ...

class NLPCreateQKVHeadsDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NLPCreateQKVHeadsDecodeOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_q_out(self, value: _TensorRefInput | None) -> None: ...
    def add_k_out(self, value: _TensorRefInput | None) -> None: ...
    def add_v_out(self, value: _TensorRefInput | None) -> None: ...
    def add_num_heads(self, value: _in.Int | None) -> None: ...
    def add_num_kv_heads(self, value: _in.Int | None) -> None: ...
    def add_overlap_qk_coregrid(self, value: _in.Bool | None) -> None: ...
    def add_batch_offset(self, value: _TensorRefInput | None) -> None: ...
    def add_slice_size(self, value: _in.Int | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[NLPCreateQKVHeadsDecodeOp]: ...

NLPCreateQKVHeadsDecodeOpDict = TypedDict("NLPCreateQKVHeadsDecodeOpDict", {
    "input": _TensorRefInput | None,
    "q_out": _TensorRefInput | None,
    "k_out": _TensorRefInput | None,
    "v_out": _TensorRefInput | None,
    "num_heads": _in.Int | None,
    "num_kv_heads": _in.Int | None,
    "overlap_qk_coregrid": _in.Bool | None,
    "batch_offset": _TensorRefInput | None,
    "slice_size": _in.Int | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_NLPCreateQKVHeadsDecodeOpInput: TypeAlias = _core.Offset[NLPCreateQKVHeadsDecodeOp] | NLPCreateQKVHeadsDecodeOpDict | NLPCreateQKVHeadsDecodeOp | _in.UntypedDict

class NamedFullOp(_OpTypeMember):
    __slots__ = ()
    type: Final[NamedFullOpType]
    device: Final[_common.DeviceRef | Any]
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _NamedFullOpTypeInput | None = None, device: _common._DeviceRefInput | None = None, shape: _in.Vector[_in.Int] | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, memcfg: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[NamedFullOp]: ...
    @staticmethod
    def dumps(tree: NamedFullOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> NamedFullOp: ...

class NamedFullOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NamedFullOp]]
    def add_type(self, value: _NamedFullOpTypeInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[NamedFullOp]: ...

NamedFullOpDict = TypedDict("NamedFullOpDict", {
    "type": _NamedFullOpTypeInput | None,
    "device": _common._DeviceRefInput | None,
    "shape": _in.Vector[_in.Int] | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "memcfg": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_NamedFullOpInput: TypeAlias = _core.Offset[NamedFullOp] | NamedFullOpDict | NamedFullOp | _in.UntypedDict

class NamedFullOpType(_classes.Member):
    Ones = "Ones"
    Zeros = "Zeros"

_NamedFullOpTypeInput: TypeAlias = Literal["Ones", "Zeros"] | NamedFullOpType | _in.Int

class Noc(_classes.Member):
    Noc0 = "Noc0"
    Noc1 = "Noc1"

_NocInput: TypeAlias = Literal["Noc0", "Noc1"] | Noc | _in.Int

class NocMode(_classes.Member):
    DM_DEDICATED_NOC = "DM_DEDICATED_NOC"
    DM_DYNAMIC_NOC = "DM_DYNAMIC_NOC"

_NocModeInput: TypeAlias = Literal["DM_DEDICATED_NOC", "DM_DYNAMIC_NOC"] | NocMode | _in.Int

class NonUniformScale2D(_Scale2DMember):
    __slots__ = ()
    scale: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: _in.Vector[_in.Int] | None = None) -> _core.Offset[NonUniformScale2D]: ...
    @staticmethod
    def dumps(tree: NonUniformScale2DDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> NonUniformScale2D: ...

class NonUniformScale2DBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NonUniformScale2D]]
    def add_scale(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[NonUniformScale2D]: ...

NonUniformScale2DDict = TypedDict("NonUniformScale2DDict", {
    "scale": _in.Vector[_in.Int] | None,
}, total=False)

_NonUniformScale2DInput: TypeAlias = _core.Offset[NonUniformScale2D] | NonUniformScale2DDict | NonUniformScale2D | _in.UntypedDict

class NumberType(_classes.Member):
    FP = "FP"
    I32 = "I32"

_NumberTypeInput: TypeAlias = Literal["FP", "I32", "NONE"] | NumberType | _in.Int

class OnesOp(_OpTypeMember):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    device: Final[_common.DeviceRef | Any]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: _in.Vector[_in.Int] | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, device: _common._DeviceRefInput | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[OnesOp]: ...
    @staticmethod
    def dumps(tree: OnesOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> OnesOp: ...

class OnesOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[OnesOp]]
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[OnesOp]: ...

OnesOpDict = TypedDict("OnesOpDict", {
    "shape": _in.Vector[_in.Int] | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "device": _common._DeviceRefInput | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_OnesOpInput: TypeAlias = _core.Offset[OnesOp] | OnesOpDict | OnesOp | _in.UntypedDict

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

_OpTypeInput: TypeAlias = Literal["AdamWOp", "AggregateTensorOp", "AllGatherOp", "AllReduceAsyncOp", "AllReduceOp", "AllToAllCombineOp", "AllToAllDispatchMetadataOp", "AllToAllDispatchOp", "AllocateMoeComputeSemaphoreOp", "AnnotateOp", "ArangeOp", "AssignOp", "BatchNormInferenceOp", "BatchNormOp", "BatchNormTrainingOp", "BeginTraceCaptureOp", "BitcastConvertOp", "BreakpointOp", "CaptureOrExecuteTraceOp", "ChunkedScaledDotProductAttentionOp", "CloseDeviceOp", "CollectivePermuteOp", "ConcatOp", "ConcatenateHeadsOp", "ConstantOp", "ConstructTensorOp", "Conv1dOp", "Conv2dOp", "Conv3dOp", "ConvTranspose2dOp", "CopyOp", "CpuOp", "CreateGlobalSemaphoreOp", "CumProdOp", "CumSumOp", "DeallocOp", "DeallocateOp", "DistributeTensorOp", "DistributedRMSNormOp", "DitRMSNormUnaryFusedOp", "DropoutOp", "DumpTensorOp", "EltwiseBinaryCompositeOp", "EltwiseBinaryCompositeScalarOp", "EltwiseBinaryOp", "EltwiseOp", "EltwiseQuantizationOp", "EltwiseTernaryWhereOp", "EltwiseUnaryCompositeOp", "EltwiseUnaryOp", "EmbeddingBackwardOp", "EmbeddingOp", "EmptyOp", "EndTraceCaptureOp", "ExecuteTraceOp", "ExperimentalEltwiseBinaryBackwardOp", "FillCacheOp", "FlashMlaPrefillOp", "FromDeviceOp", "FullOp", "FuncCallOp", "GatherOp", "GenericOp", "GetDeviceOp", "GlobalAvgPool2dOp", "GroupNormOp", "IndexerScoreDsaOp", "LayerNormOp", "LayerNormPostAllGatherOp", "LayerNormPreAllGatherOp", "LinearOp", "LoadCachedOp", "LoadTensorOp", "MatmulOp", "MaxPool2dOp", "MaxPool2dWithIndicesOp", "MemorySnapshotOp", "MeshPartitionOp", "MeshShardOp", "MoeComputeOp", "MoeExpertTokenRemapOp", "MoeGptOp", "MorehCumSumOp", "NLPConcatHeadsDecodeOp", "NLPConcatHeadsOp", "NLPCreateQKVHeadsDecodeOp", "NamedFullOp", "OnesOp", "OpenDeviceOp", "PadOp", "PagedFillCacheOp", "PagedFlashMultiLatentAttentionDecodeOp", "PagedScaledDotProductAttentionDecodeOp", "PagedUpdateCacheOp", "PermuteOp", "PointToPointOp", "Pool2dOp", "PrepareConv2dBiasOp", "PrepareConv2dWeightsOp", "PrepareConv3dWeightsOp", "PrepareConvTranspose2dBiasOp", "PrepareConvTranspose2dWeightsOp", "PrepareMoEComputeW0W1WeightsOp", "PrepareMoEComputeW2WeightsOp", "PrintOp", "RMSNormOp", "RMSNormPreAllGatherOp", "RandOp", "ReduceScatterOp", "ReductionArgMaxOp", "ReductionOp", "ReductionProdOp", "RegionEndOp", "RegionStartOp", "RepeatInterleaveOp", "RepeatOp", "ResetGlobalSemaphoreOp", "ReshapeOp", "RotaryEmbeddingLlamaOp", "RotaryEmbeddingOp", "SDPABackwardOp", "SDPAForwardOp", "SamplingOp", "ScaledDotProductAttentionDecodeOp", "ScaledDotProductAttentionOp", "ScatterOp", "SelectiveReduceCombineOp", "SliceOp", "SoftmaxOp", "SortOp", "SparseMatmulOp", "SplitQueryKeyValueAndSplitHeadsOp", "ToDTypeOp", "ToDeviceOp", "ToLayoutOp", "ToMemoryConfigOp", "TopKOp", "TopKRouterGptOp", "TraceOp", "TransposeOp", "TypecastOp", "UpdateCacheOp", "UpsampleOp", "WriteTensorOp", "ZerosOp", "NONE"] | OpType | _in.Int

class OpenDeviceOp(_OpTypeMember):
    __slots__ = ()
    mesh: Final[_common.Dim2d | Any]
    chip_ids: Final[_core.Vector[int] | Any]
    out: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, mesh: _common._Dim2dInput | None = None, chip_ids: _in.Vector[_in.Int] | None = None, out: _common._DeviceRefInput | None = None) -> _core.Offset[OpenDeviceOp]: ...
    @staticmethod
    def dumps(tree: OpenDeviceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> OpenDeviceOp: ...

class OpenDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[OpenDeviceOp]]
    def add_mesh(self, value: _common._Dim2dInput | None) -> None: ...
    def add_chip_ids(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_out(self, value: _common._DeviceRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[OpenDeviceOp]: ...

OpenDeviceOpDict = TypedDict("OpenDeviceOpDict", {
    "mesh": _common._Dim2dInput | None,
    "chip_ids": _in.Vector[_in.Int] | None,
    "out": _common._DeviceRefInput | None,
}, total=False)

_OpenDeviceOpInput: TypeAlias = _core.Offset[OpenDeviceOp] | OpenDeviceOpDict | OpenDeviceOp | _in.UntypedDict

class Operation(_core.Table):
    __slots__ = ()
    @property
    def name(self) -> str | None: ...
    type_type: Final[OpType | Any]
    type: Final[_core.Table | Any]
    debug_info: Final[str | Any]
    loc_info: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type_type: _OpTypeInput | None = None, type: _OpTypeMemberInput | None = None, debug_info: _in.Text | None = None, loc_info: _in.Text | None = None) -> _core.Offset[Operation]: ...
    @staticmethod
    def dumps(tree: OperationDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Operation: ...

class OperationBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Operation]]
    def add_type_type(self, value: _OpTypeInput | None) -> None: ...
    def add_type(self, value: _OpTypeMemberInput | None) -> None: ...
    def add_debug_info(self, value: _in.Text | None) -> None: ...
    def add_loc_info(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[Operation]: ...

OperationDict = TypedDict("OperationDict", {
    "type_type": _OpTypeInput | None,
    "type": _OpTypeMemberInput | None,
    "debug_info": _in.Text | None,
    "loc_info": _in.Text | None,
}, total=False)

_OperationInput: TypeAlias = _core.Offset[Operation] | OperationDict | Operation | _in.UntypedDict

class PadOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    padding: Final[_core.Vector[int] | Any]
    value: Final[float]
    use_multicore: Final[bool]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, padding: _in.Vector[_in.Int] | None = None, value: _in.Float | None = None, use_multicore: _in.Bool | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None) -> _core.Offset[PadOp]: ...
    @staticmethod
    def dumps(tree: PadOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PadOp: ...

class PadOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PadOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_value(self, value: _in.Float | None) -> None: ...
    def add_use_multicore(self, value: _in.Bool | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[PadOp]: ...

PadOpDict = TypedDict("PadOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "padding": _in.Vector[_in.Int] | None,
    "value": _in.Float | None,
    "use_multicore": _in.Bool | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
}, total=False)

_PadOpInput: TypeAlias = _core.Offset[PadOp] | PadOpDict | PadOp | _in.UntypedDict

class PagedFillCacheOp(_OpTypeMember):
    __slots__ = ()
    cache: Final[TensorRef | Any]
    input: Final[TensorRef | Any]
    page_table: Final[TensorRef | Any]
    batch_idx_tensor: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cache: _TensorRefInput | None = None, input: _TensorRefInput | None = None, page_table: _TensorRefInput | None = None, batch_idx_tensor: _TensorRefInput | None = None) -> _core.Offset[PagedFillCacheOp]: ...
    @staticmethod
    def dumps(tree: PagedFillCacheOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PagedFillCacheOp: ...

class PagedFillCacheOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PagedFillCacheOp]]
    def add_cache(self, value: _TensorRefInput | None) -> None: ...
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_page_table(self, value: _TensorRefInput | None) -> None: ...
    def add_batch_idx_tensor(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[PagedFillCacheOp]: ...

PagedFillCacheOpDict = TypedDict("PagedFillCacheOpDict", {
    "cache": _TensorRefInput | None,
    "input": _TensorRefInput | None,
    "page_table": _TensorRefInput | None,
    "batch_idx_tensor": _TensorRefInput | None,
}, total=False)

_PagedFillCacheOpInput: TypeAlias = _core.Offset[PagedFillCacheOp] | PagedFillCacheOpDict | PagedFillCacheOp | _in.UntypedDict

class PagedFlashMultiLatentAttentionDecodeOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, value: _TensorRefInput | None = None, head_dim_v: _in.Int | None = None, page_table: _TensorRefInput | None = None, is_causal: _in.Bool | None = None, attention_mask: _TensorRefInput | None = None, cur_pos_tensor: _TensorRefInput | None = None, attention_sink: _TensorRefInput | None = None, scale: _in.Float | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[PagedFlashMultiLatentAttentionDecodeOp]: ...
    @staticmethod
    def dumps(tree: PagedFlashMultiLatentAttentionDecodeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PagedFlashMultiLatentAttentionDecodeOp: ...

class PagedFlashMultiLatentAttentionDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PagedFlashMultiLatentAttentionDecodeOp]]
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_value(self, value: _TensorRefInput | None) -> None: ...
    def add_head_dim_v(self, value: _in.Int | None) -> None: ...
    def add_page_table(self, value: _TensorRefInput | None) -> None: ...
    def add_is_causal(self, value: _in.Bool | None) -> None: ...
    def add_attention_mask(self, value: _TensorRefInput | None) -> None: ...
    def add_cur_pos_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_attention_sink(self, value: _TensorRefInput | None) -> None: ...
    def add_scale(self, value: _in.Float | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[PagedFlashMultiLatentAttentionDecodeOp]: ...

PagedFlashMultiLatentAttentionDecodeOpDict = TypedDict("PagedFlashMultiLatentAttentionDecodeOpDict", {
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "value": _TensorRefInput | None,
    "head_dim_v": _in.Int | None,
    "page_table": _TensorRefInput | None,
    "is_causal": _in.Bool | None,
    "attention_mask": _TensorRefInput | None,
    "cur_pos_tensor": _TensorRefInput | None,
    "attention_sink": _TensorRefInput | None,
    "scale": _in.Float | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_PagedFlashMultiLatentAttentionDecodeOpInput: TypeAlias = _core.Offset[PagedFlashMultiLatentAttentionDecodeOp] | PagedFlashMultiLatentAttentionDecodeOpDict | PagedFlashMultiLatentAttentionDecodeOp | _in.UntypedDict

class PagedScaledDotProductAttentionDecodeOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, value: _TensorRefInput | None = None, page_table: _TensorRefInput | None = None, is_causal: _in.Bool | None = None, attention_mask: _TensorRefInput | None = None, cur_pos_tensor: _TensorRefInput | None = None, attention_sink: _TensorRefInput | None = None, scale: _in.Float | None = None, sliding_window_size: _in.Int | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None, program_config: _SDPAConfigInput | None = None, core_grid: _CoreCoordInput | None = None) -> _core.Offset[PagedScaledDotProductAttentionDecodeOp]: ...
    @staticmethod
    def dumps(tree: PagedScaledDotProductAttentionDecodeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PagedScaledDotProductAttentionDecodeOp: ...

class PagedScaledDotProductAttentionDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PagedScaledDotProductAttentionDecodeOp]]
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_value(self, value: _TensorRefInput | None) -> None: ...
    def add_page_table(self, value: _TensorRefInput | None) -> None: ...
    def add_is_causal(self, value: _in.Bool | None) -> None: ...
    def add_attention_mask(self, value: _TensorRefInput | None) -> None: ...
    def add_cur_pos_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_attention_sink(self, value: _TensorRefInput | None) -> None: ...
    def add_scale(self, value: _in.Float | None) -> None: ...
    def add_sliding_window_size(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_program_config(self, value: _SDPAConfigInput | None) -> None: ...
    def add_core_grid(self, value: _CoreCoordInput | None) -> None: ...
    def finish(self) -> _core.Offset[PagedScaledDotProductAttentionDecodeOp]: ...

PagedScaledDotProductAttentionDecodeOpDict = TypedDict("PagedScaledDotProductAttentionDecodeOpDict", {
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "value": _TensorRefInput | None,
    "page_table": _TensorRefInput | None,
    "is_causal": _in.Bool | None,
    "attention_mask": _TensorRefInput | None,
    "cur_pos_tensor": _TensorRefInput | None,
    "attention_sink": _TensorRefInput | None,
    "scale": _in.Float | None,
    "sliding_window_size": _in.Int | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
    "program_config": _SDPAConfigInput | None,
    "core_grid": _CoreCoordInput | None,
}, total=False)

_PagedScaledDotProductAttentionDecodeOpInput: TypeAlias = _core.Offset[PagedScaledDotProductAttentionDecodeOp] | PagedScaledDotProductAttentionDecodeOpDict | PagedScaledDotProductAttentionDecodeOp | _in.UntypedDict

class PagedUpdateCacheOp(_OpTypeMember):
    __slots__ = ()
    cache: Final[TensorRef | Any]
    input: Final[TensorRef | Any]
    update_index: Final[TensorRef | Any]
    share_cache: Final[bool]
    page_table: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cache: _TensorRefInput | None = None, input: _TensorRefInput | None = None, update_index: _TensorRefInput | None = None, share_cache: _in.Bool | None = None, page_table: _TensorRefInput | None = None) -> _core.Offset[PagedUpdateCacheOp]: ...
    @staticmethod
    def dumps(tree: PagedUpdateCacheOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PagedUpdateCacheOp: ...

class PagedUpdateCacheOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PagedUpdateCacheOp]]
    def add_cache(self, value: _TensorRefInput | None) -> None: ...
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_update_index(self, value: _TensorRefInput | None) -> None: ...
    def add_share_cache(self, value: _in.Bool | None) -> None: ...
    def add_page_table(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[PagedUpdateCacheOp]: ...

PagedUpdateCacheOpDict = TypedDict("PagedUpdateCacheOpDict", {
    "cache": _TensorRefInput | None,
    "input": _TensorRefInput | None,
    "update_index": _TensorRefInput | None,
    "share_cache": _in.Bool | None,
    "page_table": _TensorRefInput | None,
}, total=False)

_PagedUpdateCacheOpInput: TypeAlias = _core.Offset[PagedUpdateCacheOp] | PagedUpdateCacheOpDict | PagedUpdateCacheOp | _in.UntypedDict

class PerAxisScale(_QuantizationScaleMember):
    __slots__ = ()
    scale: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: _TensorRefInput | None = None) -> _core.Offset[PerAxisScale]: ...
    @staticmethod
    def dumps(tree: PerAxisScaleDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PerAxisScale: ...

class PerAxisScaleBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PerAxisScale]]
    def add_scale(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[PerAxisScale]: ...

PerAxisScaleDict = TypedDict("PerAxisScaleDict", {
    "scale": _TensorRefInput | None,
}, total=False)

_PerAxisScaleInput: TypeAlias = _core.Offset[PerAxisScale] | PerAxisScaleDict | PerAxisScale | _in.UntypedDict

class PerAxisZeroPoint(_QuantizationZeroPointMember):
    __slots__ = ()
    zero_point: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, zero_point: _TensorRefInput | None = None) -> _core.Offset[PerAxisZeroPoint]: ...
    @staticmethod
    def dumps(tree: PerAxisZeroPointDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PerAxisZeroPoint: ...

class PerAxisZeroPointBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PerAxisZeroPoint]]
    def add_zero_point(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[PerAxisZeroPoint]: ...

PerAxisZeroPointDict = TypedDict("PerAxisZeroPointDict", {
    "zero_point": _TensorRefInput | None,
}, total=False)

_PerAxisZeroPointInput: TypeAlias = _core.Offset[PerAxisZeroPoint] | PerAxisZeroPointDict | PerAxisZeroPoint | _in.UntypedDict

class PerTensorScale(_QuantizationScaleMember):
    __slots__ = ()
    scale: Final[float]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: _in.Float | None = None) -> _core.Offset[PerTensorScale]: ...
    @staticmethod
    def dumps(tree: PerTensorScaleDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PerTensorScale: ...

class PerTensorScaleBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PerTensorScale]]
    def add_scale(self, value: _in.Float | None) -> None: ...
    def finish(self) -> _core.Offset[PerTensorScale]: ...

PerTensorScaleDict = TypedDict("PerTensorScaleDict", {
    "scale": _in.Float | None,
}, total=False)

_PerTensorScaleInput: TypeAlias = _core.Offset[PerTensorScale] | PerTensorScaleDict | PerTensorScale | _in.UntypedDict

class PerTensorZeroPoint(_QuantizationZeroPointMember):
    __slots__ = ()
    zero_point: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, zero_point: _in.Int | None = None) -> _core.Offset[PerTensorZeroPoint]: ...
    @staticmethod
    def dumps(tree: PerTensorZeroPointDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PerTensorZeroPoint: ...

class PerTensorZeroPointBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PerTensorZeroPoint]]
    def add_zero_point(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[PerTensorZeroPoint]: ...

PerTensorZeroPointDict = TypedDict("PerTensorZeroPointDict", {
    "zero_point": _in.Int | None,
}, total=False)

_PerTensorZeroPointInput: TypeAlias = _core.Offset[PerTensorZeroPoint] | PerTensorZeroPointDict | PerTensorZeroPoint | _in.UntypedDict

class PermuteOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    permutation: Final[_core.Vector[int] | Any]
    memory_config: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    pad_value: Final[float]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, permutation: _in.Vector[_in.Int] | None = None, memory_config: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, pad_value: _in.Float | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[PermuteOp]: ...
    @staticmethod
    def dumps(tree: PermuteOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PermuteOp: ...

class PermuteOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PermuteOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_permutation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_pad_value(self, value: _in.Float | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[PermuteOp]: ...

PermuteOpDict = TypedDict("PermuteOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "permutation": _in.Vector[_in.Int] | None,
    "memory_config": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "pad_value": _in.Float | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_PermuteOpInput: TypeAlias = _core.Offset[PermuteOp] | PermuteOpDict | PermuteOp | _in.UntypedDict

class Placement(NamedTuple):
    type: PlacementType
    dim: int

_PlacementDict = TypedDict("_PlacementDict", {
    "type": _PlacementTypeInput,
    "dim": _in.Int,
}, total=False)

_PlacementInput: TypeAlias = Sequence[_PlacementTypeInput | _in.Int] | _types.Array | _PlacementDict | _in.UntypedDict

class PlacementType(_classes.Member):
    Replicate = "Replicate"
    Shard = "Shard"

_PlacementTypeInput: TypeAlias = Literal["Replicate", "Shard"] | PlacementType | _in.Int

class PointToPointOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, sender_coord: _in.Vector[_in.Int] | None = None, receiver_coord: _in.Vector[_in.Int] | None = None, optional_output_tensor: _TensorRefInput | None = None, send_coord: _in.Vector[_in.Int] | None = None, receive_coord: _in.Vector[_in.Int] | None = None, accum_tensor: _TensorRefInput | None = None) -> _core.Offset[PointToPointOp]: ...
    @staticmethod
    def dumps(tree: PointToPointOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PointToPointOp: ...

class PointToPointOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PointToPointOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_sender_coord(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_receiver_coord(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_optional_output_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_send_coord(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_receive_coord(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_accum_tensor(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[PointToPointOp]: ...

PointToPointOpDict = TypedDict("PointToPointOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "sender_coord": _in.Vector[_in.Int] | None,
    "receiver_coord": _in.Vector[_in.Int] | None,
    "optional_output_tensor": _TensorRefInput | None,
    "send_coord": _in.Vector[_in.Int] | None,
    "receive_coord": _in.Vector[_in.Int] | None,
    "accum_tensor": _TensorRefInput | None,
}, total=False)

_PointToPointOpInput: TypeAlias = _core.Offset[PointToPointOp] | PointToPointOpDict | PointToPointOp | _in.UntypedDict

class Pool2dExtraParams(_classes.Member):
    AvgPool2dExtraParams = "AvgPool2dExtraParams"
    MaxPool2dExtraParams = "MaxPool2dExtraParams"

_Pool2dExtraParamsInput: TypeAlias = Literal["AvgPool2dExtraParams", "MaxPool2dExtraParams", "NONE"] | Pool2dExtraParams | _in.Int

class Pool2dOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, type: _Pool2dOpTypeInput | None = None, in_: _TensorRefInput | None = None, out: _TensorRefInput | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, channels: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, extra_params_type: _Pool2dExtraParamsInput | None = None, extra_params: _Pool2dExtraParamsMemberInput | None = None, memory_config: _MemoryConfigInput | None = None, applied_shard_scheme: _TensorMemoryLayoutInput | None = None, ceil_mode: _in.Bool | None = None, reallocate_halo_output: _in.Bool | None = None, config_tensors_in_dram: _in.Bool | None = None, in_place_halo: _in.Bool | None = None) -> _core.Offset[Pool2dOp]: ...
    @staticmethod
    def dumps(tree: Pool2dOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Pool2dOp: ...

class Pool2dOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Pool2dOp]]
    def add_type(self, value: _Pool2dOpTypeInput | None) -> None: ...
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_channels(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_extra_params_type(self, value: _Pool2dExtraParamsInput | None) -> None: ...
    def add_extra_params(self, value: _Pool2dExtraParamsMemberInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_applied_shard_scheme(self, value: _TensorMemoryLayoutInput | None) -> None: ...
    def add_ceil_mode(self, value: _in.Bool | None) -> None: ...
    def add_reallocate_halo_output(self, value: _in.Bool | None) -> None: ...
    def add_config_tensors_in_dram(self, value: _in.Bool | None) -> None: ...
    def add_in_place_halo(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[Pool2dOp]: ...

Pool2dOpDict = TypedDict("Pool2dOpDict", {
    "type": _Pool2dOpTypeInput | None,
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "channels": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "extra_params_type": _Pool2dExtraParamsInput | None,
    "extra_params": _Pool2dExtraParamsMemberInput | None,
    "memory_config": _MemoryConfigInput | None,
    "applied_shard_scheme": _TensorMemoryLayoutInput | None,
    "ceil_mode": _in.Bool | None,
    "reallocate_halo_output": _in.Bool | None,
    "config_tensors_in_dram": _in.Bool | None,
    "in_place_halo": _in.Bool | None,
}, total=False)

_Pool2dOpInput: TypeAlias = _core.Offset[Pool2dOp] | Pool2dOpDict | Pool2dOp | _in.UntypedDict

class Pool2dOpType(_classes.Member):
    AvgPool2d = "AvgPool2d"
    MaxPool2d = "MaxPool2d"

_Pool2dOpTypeInput: TypeAlias = Literal["AvgPool2d", "MaxPool2d"] | Pool2dOpType | _in.Int

class PrepareConv2dBiasOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, bias_tensor: _TensorRefInput | None = None, out: _TensorRefInput | None = None, input_memory_config: _MemoryConfigInput | None = None, input_tensor_layout: _common._TensorLayoutInput | None = None, in_channels: _in.Int | None = None, out_channels: _in.Int | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, groups: _in.Int | None = None, device: _common._DeviceRefInput | None = None, input_dtype: _common._DataTypeInput | None = None, output_dtype: _common._DataTypeInput | None = None, conv2d_config: _Conv2dConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, conv2d_slice_config: _Conv2dSliceConfigInput | None = None) -> _core.Offset[PrepareConv2dBiasOp]: ...
    @staticmethod
    def dumps(tree: PrepareConv2dBiasOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PrepareConv2dBiasOp: ...

class PrepareConv2dBiasOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConv2dBiasOp]]
    def add_bias_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_input_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_input_tensor_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_in_channels(self, value: _in.Int | None) -> None: ...
    def add_out_channels(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_input_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_conv2d_config(self, value: _Conv2dConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_conv2d_slice_config(self, value: _Conv2dSliceConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[PrepareConv2dBiasOp]: ...

PrepareConv2dBiasOpDict = TypedDict("PrepareConv2dBiasOpDict", {
    "bias_tensor": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "input_memory_config": _MemoryConfigInput | None,
    "input_tensor_layout": _common._TensorLayoutInput | None,
    "in_channels": _in.Int | None,
    "out_channels": _in.Int | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "groups": _in.Int | None,
    "device": _common._DeviceRefInput | None,
    "input_dtype": _common._DataTypeInput | None,
    "output_dtype": _common._DataTypeInput | None,
    "conv2d_config": _Conv2dConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "conv2d_slice_config": _Conv2dSliceConfigInput | None,
}, total=False)

_PrepareConv2dBiasOpInput: TypeAlias = _core.Offset[PrepareConv2dBiasOp] | PrepareConv2dBiasOpDict | PrepareConv2dBiasOp | _in.UntypedDict

class PrepareConv2dWeightsOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, weight_tensor: _TensorRefInput | None = None, out: _TensorRefInput | None = None, input_memory_config: _MemoryConfigInput | None = None, input_tensor_layout: _common._TensorLayoutInput | None = None, weights_format: _in.Text | None = None, in_channels: _in.Int | None = None, out_channels: _in.Int | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, has_bias: _in.Bool | None = None, groups: _in.Int | None = None, device: _common._DeviceRefInput | None = None, input_dtype: _common._DataTypeInput | None = None, output_dtype: _common._DataTypeInput | None = None, conv2d_config: _Conv2dConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, conv2d_slice_config: _Conv2dSliceConfigInput | None = None) -> _core.Offset[PrepareConv2dWeightsOp]: ...
    @staticmethod
    def dumps(tree: PrepareConv2dWeightsOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PrepareConv2dWeightsOp: ...

class PrepareConv2dWeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConv2dWeightsOp]]
    def add_weight_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_input_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_input_tensor_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_weights_format(self, value: _in.Text | None) -> None: ...
    def add_in_channels(self, value: _in.Int | None) -> None: ...
    def add_out_channels(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_has_bias(self, value: _in.Bool | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_input_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_conv2d_config(self, value: _Conv2dConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_conv2d_slice_config(self, value: _Conv2dSliceConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[PrepareConv2dWeightsOp]: ...

PrepareConv2dWeightsOpDict = TypedDict("PrepareConv2dWeightsOpDict", {
    "weight_tensor": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "input_memory_config": _MemoryConfigInput | None,
    "input_tensor_layout": _common._TensorLayoutInput | None,
    "weights_format": _in.Text | None,
    "in_channels": _in.Int | None,
    "out_channels": _in.Int | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "has_bias": _in.Bool | None,
    "groups": _in.Int | None,
    "device": _common._DeviceRefInput | None,
    "input_dtype": _common._DataTypeInput | None,
    "output_dtype": _common._DataTypeInput | None,
    "conv2d_config": _Conv2dConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "conv2d_slice_config": _Conv2dSliceConfigInput | None,
}, total=False)

_PrepareConv2dWeightsOpInput: TypeAlias = _core.Offset[PrepareConv2dWeightsOp] | PrepareConv2dWeightsOpDict | PrepareConv2dWeightsOp | _in.UntypedDict

class PrepareConv3dWeightsOp(_OpTypeMember):
    __slots__ = ()
    weight_tensor: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    groups: Final[int]
    c_in_block: Final[int]
    alignment: Final[int]
    device: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, weight_tensor: _TensorRefInput | None = None, out: _TensorRefInput | None = None, groups: _in.Int | None = None, c_in_block: _in.Int | None = None, alignment: _in.Int | None = None, device: _common._DeviceRefInput | None = None) -> _core.Offset[PrepareConv3dWeightsOp]: ...
    @staticmethod
    def dumps(tree: PrepareConv3dWeightsOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PrepareConv3dWeightsOp: ...

class PrepareConv3dWeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConv3dWeightsOp]]
    def add_weight_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_c_in_block(self, value: _in.Int | None) -> None: ...
    def add_alignment(self, value: _in.Int | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[PrepareConv3dWeightsOp]: ...

PrepareConv3dWeightsOpDict = TypedDict("PrepareConv3dWeightsOpDict", {
    "weight_tensor": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "groups": _in.Int | None,
    "c_in_block": _in.Int | None,
    "alignment": _in.Int | None,
    "device": _common._DeviceRefInput | None,
}, total=False)

_PrepareConv3dWeightsOpInput: TypeAlias = _core.Offset[PrepareConv3dWeightsOp] | PrepareConv3dWeightsOpDict | PrepareConv3dWeightsOp | _in.UntypedDict

class PrepareConvTranspose2dBiasOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, bias_tensor: _TensorRefInput | None = None, out: _TensorRefInput | None = None, input_memory_config: _MemoryConfigInput | None = None, input_tensor_layout: _common._TensorLayoutInput | None = None, in_channels: _in.Int | None = None, out_channels: _in.Int | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, groups: _in.Int | None = None, device: _common._DeviceRefInput | None = None, input_dtype: _common._DataTypeInput | None = None, output_dtype: _common._DataTypeInput | None = None, conv2d_config: _Conv2dConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, conv2d_slice_config: _Conv2dSliceConfigInput | None = None) -> _core.Offset[PrepareConvTranspose2dBiasOp]: ...
    @staticmethod
    def dumps(tree: PrepareConvTranspose2dBiasOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PrepareConvTranspose2dBiasOp: ...

class PrepareConvTranspose2dBiasOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConvTranspose2dBiasOp]]
    def add_bias_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_input_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_input_tensor_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_in_channels(self, value: _in.Int | None) -> None: ...
    def add_out_channels(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_input_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_conv2d_config(self, value: _Conv2dConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_conv2d_slice_config(self, value: _Conv2dSliceConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[PrepareConvTranspose2dBiasOp]: ...

PrepareConvTranspose2dBiasOpDict = TypedDict("PrepareConvTranspose2dBiasOpDict", {
    "bias_tensor": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "input_memory_config": _MemoryConfigInput | None,
    "input_tensor_layout": _common._TensorLayoutInput | None,
    "in_channels": _in.Int | None,
    "out_channels": _in.Int | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "groups": _in.Int | None,
    "device": _common._DeviceRefInput | None,
    "input_dtype": _common._DataTypeInput | None,
    "output_dtype": _common._DataTypeInput | None,
    "conv2d_config": _Conv2dConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "conv2d_slice_config": _Conv2dSliceConfigInput | None,
}, total=False)

_PrepareConvTranspose2dBiasOpInput: TypeAlias = _core.Offset[PrepareConvTranspose2dBiasOp] | PrepareConvTranspose2dBiasOpDict | PrepareConvTranspose2dBiasOp | _in.UntypedDict

class PrepareConvTranspose2dWeightsOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, weight_tensor: _TensorRefInput | None = None, out: _TensorRefInput | None = None, input_memory_config: _MemoryConfigInput | None = None, input_tensor_layout: _common._TensorLayoutInput | None = None, weights_format: _in.Text | None = None, in_channels: _in.Int | None = None, out_channels: _in.Int | None = None, batch_size: _in.Int | None = None, input_height: _in.Int | None = None, input_width: _in.Int | None = None, kernel_size: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, padding: _in.Vector[_in.Int] | None = None, output_padding: _in.Vector[_in.Int] | None = None, dilation: _in.Vector[_in.Int] | None = None, has_bias: _in.Bool | None = None, groups: _in.Int | None = None, device: _common._DeviceRefInput | None = None, input_dtype: _common._DataTypeInput | None = None, output_dtype: _common._DataTypeInput | None = None, conv2d_config: _Conv2dConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, conv2d_slice_config: _Conv2dSliceConfigInput | None = None, mirror_kernel: _in.Bool | None = None) -> _core.Offset[PrepareConvTranspose2dWeightsOp]: ...
    @staticmethod
    def dumps(tree: PrepareConvTranspose2dWeightsOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PrepareConvTranspose2dWeightsOp: ...

class PrepareConvTranspose2dWeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareConvTranspose2dWeightsOp]]
    def add_weight_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_input_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_input_tensor_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_weights_format(self, value: _in.Text | None) -> None: ...
    def add_in_channels(self, value: _in.Int | None) -> None: ...
    def add_out_channels(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_input_height(self, value: _in.Int | None) -> None: ...
    def add_input_width(self, value: _in.Int | None) -> None: ...
    def add_kernel_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_output_padding(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dilation(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_has_bias(self, value: _in.Bool | None) -> None: ...
    def add_groups(self, value: _in.Int | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_input_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_conv2d_config(self, value: _Conv2dConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_conv2d_slice_config(self, value: _Conv2dSliceConfigInput | None) -> None: ...
    def add_mirror_kernel(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[PrepareConvTranspose2dWeightsOp]: ...

PrepareConvTranspose2dWeightsOpDict = TypedDict("PrepareConvTranspose2dWeightsOpDict", {
    "weight_tensor": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "input_memory_config": _MemoryConfigInput | None,
    "input_tensor_layout": _common._TensorLayoutInput | None,
    "weights_format": _in.Text | None,
    "in_channels": _in.Int | None,
    "out_channels": _in.Int | None,
    "batch_size": _in.Int | None,
    "input_height": _in.Int | None,
    "input_width": _in.Int | None,
    "kernel_size": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "padding": _in.Vector[_in.Int] | None,
    "output_padding": _in.Vector[_in.Int] | None,
    "dilation": _in.Vector[_in.Int] | None,
    "has_bias": _in.Bool | None,
    "groups": _in.Int | None,
    "device": _common._DeviceRefInput | None,
    "input_dtype": _common._DataTypeInput | None,
    "output_dtype": _common._DataTypeInput | None,
    "conv2d_config": _Conv2dConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "conv2d_slice_config": _Conv2dSliceConfigInput | None,
    "mirror_kernel": _in.Bool | None,
}, total=False)

_PrepareConvTranspose2dWeightsOpInput: TypeAlias = _core.Offset[PrepareConvTranspose2dWeightsOp] | PrepareConvTranspose2dWeightsOpDict | PrepareConvTranspose2dWeightsOp | _in.UntypedDict

class PrepareMoEComputeW0W1WeightsOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, w0: _TensorRefInput | None = None, w1: _TensorRefInput | None = None, bias_0: _TensorRefInput | None = None, bias_1: _TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, hidden_size: _in.Int | None = None, intermediate_size: _in.Int | None = None, out: _TensorRefInput | None = None, bh_ring_size: _in.Int | None = None) -> _core.Offset[PrepareMoEComputeW0W1WeightsOp]: ...
    @staticmethod
    def dumps(tree: PrepareMoEComputeW0W1WeightsOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PrepareMoEComputeW0W1WeightsOp: ...

class PrepareMoEComputeW0W1WeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareMoEComputeW0W1WeightsOp]]
    def add_w0(self, value: _TensorRefInput | None) -> None: ...
    def add_w1(self, value: _TensorRefInput | None) -> None: ...
    def add_bias_0(self, value: _TensorRefInput | None) -> None: ...
    def add_bias_1(self, value: _TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_hidden_size(self, value: _in.Int | None) -> None: ...
    def add_intermediate_size(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_bh_ring_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[PrepareMoEComputeW0W1WeightsOp]: ...

PrepareMoEComputeW0W1WeightsOpDict = TypedDict("PrepareMoEComputeW0W1WeightsOpDict", {
    "w0": _TensorRefInput | None,
    "w1": _TensorRefInput | None,
    "bias_0": _TensorRefInput | None,
    "bias_1": _TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "hidden_size": _in.Int | None,
    "intermediate_size": _in.Int | None,
    "out": _TensorRefInput | None,
    "bh_ring_size": _in.Int | None,
}, total=False)

_PrepareMoEComputeW0W1WeightsOpInput: TypeAlias = _core.Offset[PrepareMoEComputeW0W1WeightsOp] | PrepareMoEComputeW0W1WeightsOpDict | PrepareMoEComputeW0W1WeightsOp | _in.UntypedDict

class PrepareMoEComputeW2WeightsOp(_OpTypeMember):
    __slots__ = ()
    w2: Final[TensorRef | Any]
    bias_2: Final[TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    hidden_size: Final[int]
    intermediate_size: Final[int]
    out: Final[TensorRef | Any]
    bh_ring_size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, w2: _TensorRefInput | None = None, bias_2: _TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, hidden_size: _in.Int | None = None, intermediate_size: _in.Int | None = None, out: _TensorRefInput | None = None, bh_ring_size: _in.Int | None = None) -> _core.Offset[PrepareMoEComputeW2WeightsOp]: ...
    @staticmethod
    def dumps(tree: PrepareMoEComputeW2WeightsOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PrepareMoEComputeW2WeightsOp: ...

class PrepareMoEComputeW2WeightsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrepareMoEComputeW2WeightsOp]]
    def add_w2(self, value: _TensorRefInput | None) -> None: ...
    def add_bias_2(self, value: _TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_hidden_size(self, value: _in.Int | None) -> None: ...
    def add_intermediate_size(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_bh_ring_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[PrepareMoEComputeW2WeightsOp]: ...

PrepareMoEComputeW2WeightsOpDict = TypedDict("PrepareMoEComputeW2WeightsOpDict", {
    "w2": _TensorRefInput | None,
    "bias_2": _TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "hidden_size": _in.Int | None,
    "intermediate_size": _in.Int | None,
    "out": _TensorRefInput | None,
    "bh_ring_size": _in.Int | None,
}, total=False)

_PrepareMoEComputeW2WeightsOpInput: TypeAlias = _core.Offset[PrepareMoEComputeW2WeightsOp] | PrepareMoEComputeW2WeightsOpDict | PrepareMoEComputeW2WeightsOp | _in.UntypedDict

class PrintOp(_OpTypeMember):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    message: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: _TensorRefInput | None = None, message: _in.Text | None = None) -> _core.Offset[PrintOp]: ...
    @staticmethod
    def dumps(tree: PrintOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> PrintOp: ...

class PrintOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[PrintOp]]
    def add_operand(self, value: _TensorRefInput | None) -> None: ...
    def add_message(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[PrintOp]: ...

PrintOpDict = TypedDict("PrintOpDict", {
    "operand": _TensorRefInput | None,
    "message": _in.Text | None,
}, total=False)

_PrintOpInput: TypeAlias = _core.Offset[PrintOp] | PrintOpDict | PrintOp | _in.UntypedDict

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
    def create(fbb: _core.Builder, /, *, name: _in.Text | None = None, inputs: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None = None, outputs: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None = None, operations: _in.Vector[_OperationInput] | None = None, dylibs: _in.Vector[_common._DynamicLibInput] | None = None, debug_info: _common._DebugInfoInput | None = None, private: _in.Bool | None = None, mesh_shape: _common._Dim2dInput | None = None, semaphore_inputs: _in.Vector[_GlobalSemaphoreRefInput] | None = None) -> _core.Offset[Program]: ...
    @staticmethod
    def dumps(tree: ProgramDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Program: ...

class ProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Program]]
    def add_name(self, value: _in.Text | None) -> None: ...
    def add_inputs(self, value: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None) -> None: ...
    def add_operations(self, value: _in.Vector[_OperationInput] | None) -> None: ...
    def add_dylibs(self, value: _in.Vector[_common._DynamicLibInput] | None) -> None: ...
    def add_debug_info(self, value: _common._DebugInfoInput | None) -> None: ...
    def add_private(self, value: _in.Bool | None) -> None: ...
    def add_mesh_shape(self, value: _common._Dim2dInput | None) -> None: ...
    def add_semaphore_inputs(self, value: _in.Vector[_GlobalSemaphoreRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[Program]: ...

ProgramDict = TypedDict("ProgramDict", {
    "name": _in.Text | None,
    "inputs": _in.Vector[_TensorRefInput | _common._TensorRefInput] | None,
    "outputs": _in.Vector[_TensorRefInput | _common._TensorRefInput] | None,
    "operations": _in.Vector[_OperationInput] | None,
    "dylibs": _in.Vector[_common._DynamicLibInput] | None,
    "debug_info": _common._DebugInfoInput | None,
    "private": _in.Bool | None,
    "mesh_shape": _common._Dim2dInput | None,
    "semaphore_inputs": _in.Vector[_GlobalSemaphoreRefInput] | None,
}, total=False)

_ProgramInput: TypeAlias = _core.Offset[Program] | ProgramDict | Program | _metal.Program | _in.UntypedDict

class ProgramDescriptor(_ProgramTypeMember):
    __slots__ = ()
    kernels: Final[_core.Vector[KernelDescriptor] | Any]
    semaphores: Final[_core.Vector[SemaphoreDescriptor] | Any]
    cbs: Final[_core.Vector[KernelCBDescriptor] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernels: _in.Vector[_KernelDescriptorInput] | None = None, semaphores: _in.Vector[_SemaphoreDescriptorInput] | None = None, cbs: _in.Vector[_KernelCBDescriptorInput] | None = None) -> _core.Offset[ProgramDescriptor]: ...
    @staticmethod
    def dumps(tree: ProgramDescriptorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ProgramDescriptor: ...

class ProgramDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ProgramDescriptor]]
    def add_kernels(self, value: _in.Vector[_KernelDescriptorInput] | None) -> None: ...
    def add_semaphores(self, value: _in.Vector[_SemaphoreDescriptorInput] | None) -> None: ...
    def add_cbs(self, value: _in.Vector[_KernelCBDescriptorInput] | None) -> None: ...
    def finish(self) -> _core.Offset[ProgramDescriptor]: ...

ProgramDescriptorDict = TypedDict("ProgramDescriptorDict", {
    "kernels": _in.Vector[_KernelDescriptorInput] | None,
    "semaphores": _in.Vector[_SemaphoreDescriptorInput] | None,
    "cbs": _in.Vector[_KernelCBDescriptorInput] | None,
}, total=False)

_ProgramDescriptorInput: TypeAlias = _core.Offset[ProgramDescriptor] | ProgramDescriptorDict | ProgramDescriptor | _in.UntypedDict

class ProgramType(_classes.Member):
    MeshProgramDescriptor = "MeshProgramDescriptor"
    ProgramDescriptor = "ProgramDescriptor"

_ProgramTypeInput: TypeAlias = Literal["MeshProgramDescriptor", "ProgramDescriptor", "NONE"] | ProgramType | _in.Int

class QuantizationOpParams(_EltwiseOpParamsMember):
    __slots__ = ()
    scale: Final[float]
    zero_point: Final[int]
    axis: Final[int]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: _in.Float | None = None, zero_point: _in.Int | None = None, axis: _in.Int | None = None, output_dtype: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[QuantizationOpParams]: ...
    @staticmethod
    def dumps(tree: QuantizationOpParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> QuantizationOpParams: ...

class QuantizationOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[QuantizationOpParams]]
    def add_scale(self, value: _in.Float | None) -> None: ...
    def add_zero_point(self, value: _in.Int | None) -> None: ...
    def add_axis(self, value: _in.Int | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[QuantizationOpParams]: ...

QuantizationOpParamsDict = TypedDict("QuantizationOpParamsDict", {
    "scale": _in.Float | None,
    "zero_point": _in.Int | None,
    "axis": _in.Int | None,
    "output_dtype": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_QuantizationOpParamsInput: TypeAlias = _core.Offset[QuantizationOpParams] | QuantizationOpParamsDict | QuantizationOpParams | _in.UntypedDict

class QuantizationScale(_classes.Member):
    PerAxisScale = "PerAxisScale"
    PerTensorScale = "PerTensorScale"

_QuantizationScaleInput: TypeAlias = Literal["PerAxisScale", "PerTensorScale", "NONE"] | QuantizationScale | _in.Int

class QuantizationZeroPoint(_classes.Member):
    PerAxisZeroPoint = "PerAxisZeroPoint"
    PerTensorZeroPoint = "PerTensorZeroPoint"

_QuantizationZeroPointInput: TypeAlias = Literal["PerAxisZeroPoint", "PerTensorZeroPoint", "NONE"] | QuantizationZeroPoint | _in.Int

class QuantizeDequantizeOpParams(_EltwiseQuantizationOpParamsMember):
    __slots__ = ()
    scale_type: Final[QuantizationScale | Any]
    scale: Final[PerAxisScale | PerTensorScale | float | Any]
    zero_point_type: Final[QuantizationZeroPoint | Any]
    zero_point: Final[PerAxisZeroPoint | PerTensorZeroPoint | int | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale_type: _QuantizationScaleInput | None = None, scale: _QuantizationScaleMemberInput | _in.Float | None = None, zero_point_type: _QuantizationZeroPointInput | None = None, zero_point: _QuantizationZeroPointMemberInput | _in.Int | None = None) -> _core.Offset[QuantizeDequantizeOpParams]: ...
    @staticmethod
    def dumps(tree: QuantizeDequantizeOpParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> QuantizeDequantizeOpParams: ...

class QuantizeDequantizeOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[QuantizeDequantizeOpParams]]
    def add_scale_type(self, value: _QuantizationScaleInput | None) -> None: ...
    def add_scale(self, value: _QuantizationScaleMemberInput | _in.Float | None) -> None: ...
    def add_zero_point_type(self, value: _QuantizationZeroPointInput | None) -> None: ...
    def add_zero_point(self, value: _QuantizationZeroPointMemberInput | _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[QuantizeDequantizeOpParams]: ...

QuantizeDequantizeOpParamsDict = TypedDict("QuantizeDequantizeOpParamsDict", {
    "scale_type": _QuantizationScaleInput | None,
    "scale": _QuantizationScaleMemberInput | _in.Float | None,
    "zero_point_type": _QuantizationZeroPointInput | None,
    "zero_point": _QuantizationZeroPointMemberInput | _in.Int | None,
}, total=False)

_QuantizeDequantizeOpParamsInput: TypeAlias = _core.Offset[QuantizeDequantizeOpParams] | QuantizeDequantizeOpParamsDict | QuantizeDequantizeOpParams | _in.UntypedDict

class RMSNormOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    epsilon: Final[float]
    memory_config: Final[MemoryConfig | Any]
    out: Final[TensorRef | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, epsilon: _in.Float | None = None, memory_config: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None) -> _core.Offset[RMSNormOp]: ...
    @staticmethod
    def dumps(tree: RMSNormOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RMSNormOp: ...

class RMSNormOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RMSNormOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_epsilon(self, value: _in.Float | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[RMSNormOp]: ...

RMSNormOpDict = TypedDict("RMSNormOpDict", {
    "input": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "epsilon": _in.Float | None,
    "memory_config": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
}, total=False)

_RMSNormOpInput: TypeAlias = _core.Offset[RMSNormOp] | RMSNormOpDict | RMSNormOp | _in.UntypedDict

class RMSNormPreAllGatherOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, dtype: _common._DataTypeInput | None = None, residual: _TensorRefInput | None = None, memory_config: _MemoryConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, program_config: _LayerNormShardedMultiCoreProgramConfigInput | None = None, use_2d_core_grid: _in.Bool | None = None, out: _TensorRefInput | None = None) -> _core.Offset[RMSNormPreAllGatherOp]: ...
    @staticmethod
    def dumps(tree: RMSNormPreAllGatherOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RMSNormPreAllGatherOp: ...

class RMSNormPreAllGatherOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RMSNormPreAllGatherOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_residual(self, value: _TensorRefInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_program_config(self, value: _LayerNormShardedMultiCoreProgramConfigInput | None) -> None: ...
    def add_use_2d_core_grid(self, value: _in.Bool | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[RMSNormPreAllGatherOp]: ...

RMSNormPreAllGatherOpDict = TypedDict("RMSNormPreAllGatherOpDict", {
    "input": _TensorRefInput | None,
    "dtype": _common._DataTypeInput | None,
    "residual": _TensorRefInput | None,
    "memory_config": _MemoryConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "program_config": _LayerNormShardedMultiCoreProgramConfigInput | None,
    "use_2d_core_grid": _in.Bool | None,
    "out": _TensorRefInput | None,
}, total=False)

_RMSNormPreAllGatherOpInput: TypeAlias = _core.Offset[RMSNormPreAllGatherOp] | RMSNormPreAllGatherOpDict | RMSNormPreAllGatherOp | _in.UntypedDict

class RandOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, size: _in.Vector[_in.Int] | None = None, low: _in.Float | None = None, high: _in.Float | None = None, seed: _in.Int | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, memcfg: _MemoryConfigInput | None = None, out: _TensorRefInput | None = None) -> _core.Offset[RandOp]: ...
    @staticmethod
    def dumps(tree: RandOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RandOp: ...

class RandOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RandOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_size(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_low(self, value: _in.Float | None) -> None: ...
    def add_high(self, value: _in.Float | None) -> None: ...
    def add_seed(self, value: _in.Int | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[RandOp]: ...

RandOpDict = TypedDict("RandOpDict", {
    "device": _common._DeviceRefInput | None,
    "size": _in.Vector[_in.Int] | None,
    "low": _in.Float | None,
    "high": _in.Float | None,
    "seed": _in.Int | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "memcfg": _MemoryConfigInput | None,
    "out": _TensorRefInput | None,
}, total=False)

_RandOpInput: TypeAlias = _core.Offset[RandOp] | RandOpDict | RandOp | _in.UntypedDict

class ReaderKernelConfig(_KernelConfigMember):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /) -> _core.Offset[ReaderKernelConfig]: ...
    @staticmethod
    def dumps(tree: ReaderKernelConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ReaderKernelConfig: ...

class ReaderKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReaderKernelConfig]]
    def finish(self) -> _core.Offset[ReaderKernelConfig]: ...

ReaderKernelConfigDict = TypedDict("ReaderKernelConfigDict", {
}, total=False)

_ReaderKernelConfigInput: TypeAlias = _core.Offset[ReaderKernelConfig] | ReaderKernelConfigDict | ReaderKernelConfig | _in.UntypedDict

class ReduceScatterOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, scatter_dim: _in.Int | None = None, reduce_type: _in.Int | None = None, cluster_axis: _in.Int | None = None, sub_device_id: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None, num_links: _in.Int | None = None, topology: _common._TopologyInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None, device: _common._DeviceRefInput | None = None, scatter_split_dim: _in.Int | None = None, math_op: _in.Int | None = None) -> _core.Offset[ReduceScatterOp]: ...
    @staticmethod
    def dumps(tree: ReduceScatterOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ReduceScatterOp: ...

class ReduceScatterOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReduceScatterOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_scatter_dim(self, value: _in.Int | None) -> None: ...
    def add_reduce_type(self, value: _in.Int | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_sub_device_id(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_num_links(self, value: _in.Int | None) -> None: ...
    def add_topology(self, value: _common._TopologyInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_scatter_split_dim(self, value: _in.Int | None) -> None: ...
    def add_math_op(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[ReduceScatterOp]: ...

ReduceScatterOpDict = TypedDict("ReduceScatterOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "scatter_dim": _in.Int | None,
    "reduce_type": _in.Int | None,
    "cluster_axis": _in.Int | None,
    "sub_device_id": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
    "num_links": _in.Int | None,
    "topology": _common._TopologyInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
    "device": _common._DeviceRefInput | None,
    "scatter_split_dim": _in.Int | None,
    "math_op": _in.Int | None,
}, total=False)

_ReduceScatterOpInput: TypeAlias = _core.Offset[ReduceScatterOp] | ReduceScatterOpDict | ReduceScatterOp | _in.UntypedDict

class ReductionArgMaxOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim: Final[int]
    keep_dim: Final[bool]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    use_multicore: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, dim: _in.Int | None = None, keep_dim: _in.Bool | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, use_multicore: _in.Bool | None = None) -> _core.Offset[ReductionArgMaxOp]: ...
    @staticmethod
    def dumps(tree: ReductionArgMaxOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ReductionArgMaxOp: ...

class ReductionArgMaxOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReductionArgMaxOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_keep_dim(self, value: _in.Bool | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_use_multicore(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[ReductionArgMaxOp]: ...

ReductionArgMaxOpDict = TypedDict("ReductionArgMaxOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "dim": _in.Int | None,
    "keep_dim": _in.Bool | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "use_multicore": _in.Bool | None,
}, total=False)

_ReductionArgMaxOpInput: TypeAlias = _core.Offset[ReductionArgMaxOp] | ReductionArgMaxOpDict | ReductionArgMaxOp | _in.UntypedDict

class ReductionOp(_OpTypeMember):
    __slots__ = ()
    type: Final[ReductionOpType]
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim_arg: Final[_core.Vector[int] | Any]
    keep_dim: Final[bool]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _ReductionOpTypeInput | None = None, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, dim_arg: _in.Vector[_in.Int] | None = None, keep_dim: _in.Bool | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None) -> _core.Offset[ReductionOp]: ...
    @staticmethod
    def dumps(tree: ReductionOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ReductionOp: ...

class ReductionOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReductionOp]]
    def add_type(self, value: _ReductionOpTypeInput | None) -> None: ...
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dim_arg(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_keep_dim(self, value: _in.Bool | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[ReductionOp]: ...

ReductionOpDict = TypedDict("ReductionOpDict", {
    "type": _ReductionOpTypeInput | None,
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "dim_arg": _in.Vector[_in.Int] | None,
    "keep_dim": _in.Bool | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
}, total=False)

_ReductionOpInput: TypeAlias = _core.Offset[ReductionOp] | ReductionOpDict | ReductionOp | _in.UntypedDict

class ReductionOpType(_classes.Member):
    Avg = "Avg"
    Max = "Max"
    Mean = "Mean"
    Min = "Min"
    Sum = "Sum"

_ReductionOpTypeInput: TypeAlias = Literal["Avg", "Max", "Mean", "Min", "Sum"] | ReductionOpType | _in.Int

class ReductionProdOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim_arg: Final[int]
    keep_dim: Final[bool]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    all_dimensions: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, dim_arg: _in.Int | None = None, keep_dim: _in.Bool | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, all_dimensions: _in.Bool | None = None) -> _core.Offset[ReductionProdOp]: ...
    @staticmethod
    def dumps(tree: ReductionProdOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ReductionProdOp: ...

class ReductionProdOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReductionProdOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dim_arg(self, value: _in.Int | None) -> None: ...
    def add_keep_dim(self, value: _in.Bool | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_all_dimensions(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[ReductionProdOp]: ...

ReductionProdOpDict = TypedDict("ReductionProdOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "dim_arg": _in.Int | None,
    "keep_dim": _in.Bool | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "all_dimensions": _in.Bool | None,
}, total=False)

_ReductionProdOpInput: TypeAlias = _core.Offset[ReductionProdOp] | ReductionProdOpDict | ReductionProdOp | _in.UntypedDict

class RegionEndOp(_OpTypeMember):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    region_id: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: _TensorRefInput | None = None, result: _TensorRefInput | None = None, region_id: _in.Text | None = None) -> _core.Offset[RegionEndOp]: ...
    @staticmethod
    def dumps(tree: RegionEndOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RegionEndOp: ...

class RegionEndOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RegionEndOp]]
    def add_operand(self, value: _TensorRefInput | None) -> None: ...
    def add_result(self, value: _TensorRefInput | None) -> None: ...
    def add_region_id(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[RegionEndOp]: ...

RegionEndOpDict = TypedDict("RegionEndOpDict", {
    "operand": _TensorRefInput | None,
    "result": _TensorRefInput | None,
    "region_id": _in.Text | None,
}, total=False)

_RegionEndOpInput: TypeAlias = _core.Offset[RegionEndOp] | RegionEndOpDict | RegionEndOp | _in.UntypedDict

class RegionStartOp(_OpTypeMember):
    __slots__ = ()
    operand: Final[TensorRef | Any]
    result: Final[TensorRef | Any]
    region_id: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand: _TensorRefInput | None = None, result: _TensorRefInput | None = None, region_id: _in.Text | None = None) -> _core.Offset[RegionStartOp]: ...
    @staticmethod
    def dumps(tree: RegionStartOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RegionStartOp: ...

class RegionStartOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RegionStartOp]]
    def add_operand(self, value: _TensorRefInput | None) -> None: ...
    def add_result(self, value: _TensorRefInput | None) -> None: ...
    def add_region_id(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[RegionStartOp]: ...

RegionStartOpDict = TypedDict("RegionStartOpDict", {
    "operand": _TensorRefInput | None,
    "result": _TensorRefInput | None,
    "region_id": _in.Text | None,
}, total=False)

_RegionStartOpInput: TypeAlias = _core.Offset[RegionStartOp] | RegionStartOpDict | RegionStartOp | _in.UntypedDict

class RepeatInterleaveOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    repeats: Final[int]
    dim: Final[int]
    memory_config: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, repeats: _in.Int | None = None, dim: _in.Int | None = None, memory_config: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None) -> _core.Offset[RepeatInterleaveOp]: ...
    @staticmethod
    def dumps(tree: RepeatInterleaveOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RepeatInterleaveOp: ...

class RepeatInterleaveOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RepeatInterleaveOp]]
    def add_input(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_repeats(self, value: _in.Int | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[RepeatInterleaveOp]: ...

RepeatInterleaveOpDict = TypedDict("RepeatInterleaveOpDict", {
    "input": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "repeats": _in.Int | None,
    "dim": _in.Int | None,
    "memory_config": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
}, total=False)

_RepeatInterleaveOpInput: TypeAlias = _core.Offset[RepeatInterleaveOp] | RepeatInterleaveOpDict | RepeatInterleaveOp | _in.UntypedDict

class RepeatOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    repeat_dims: Final[_core.Vector[int] | Any]
    memcfg: Final[MemoryConfig | Any]
    shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, repeat_dims: _in.Vector[_in.Int] | None = None, memcfg: _MemoryConfigInput | None = None, shape: _in.Vector[_in.Int] | None = None) -> _core.Offset[RepeatOp]: ...
    @staticmethod
    def dumps(tree: RepeatOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RepeatOp: ...

class RepeatOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RepeatOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_repeat_dims(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[RepeatOp]: ...

RepeatOpDict = TypedDict("RepeatOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "repeat_dims": _in.Vector[_in.Int] | None,
    "memcfg": _MemoryConfigInput | None,
    "shape": _in.Vector[_in.Int] | None,
}, total=False)

_RepeatOpInput: TypeAlias = _core.Offset[RepeatOp] | RepeatOpDict | RepeatOp | _in.UntypedDict

class ReplicateTensor(_DistributedTensorConfigMember):
    __slots__ = ()
    replication_factor: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, replication_factor: _in.Int | None = None) -> _core.Offset[ReplicateTensor]: ...
    @staticmethod
    def dumps(tree: ReplicateTensorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ReplicateTensor: ...

class ReplicateTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReplicateTensor]]
    def add_replication_factor(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[ReplicateTensor]: ...

ReplicateTensorDict = TypedDict("ReplicateTensorDict", {
    "replication_factor": _in.Int | None,
}, total=False)

_ReplicateTensorInput: TypeAlias = _core.Offset[ReplicateTensor] | ReplicateTensorDict | _common.ReplicateTensor | ReplicateTensor | _in.UntypedDict

class RequantizeOpParams(_EltwiseOpParamsMember, _EltwiseQuantizationOpParamsMember):
    __slots__ = ()
    in_scale_type: Final[QuantizationScale | Any]
    in_scale: Final[PerAxisScale | PerTensorScale | float | Any]
    in_zero_point_type: Final[QuantizationZeroPoint | Any]
    in_zero_point: Final[PerAxisZeroPoint | PerTensorZeroPoint | int | Any]
    out_scale_type: Final[QuantizationScale | Any]
    out_scale: Final[PerAxisScale | PerTensorScale | float | Any]
    out_zero_point_type: Final[QuantizationZeroPoint | Any]
    out_zero_point: Final[PerAxisZeroPoint | PerTensorZeroPoint | int | Any]
    axis: Final[int]
    output_dtype: Final[_common.DataType]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_scale_type: _QuantizationScaleInput | None = None, in_scale: _QuantizationScaleMemberInput | _in.Float | None = None, in_zero_point_type: _QuantizationZeroPointInput | None = None, in_zero_point: _QuantizationZeroPointMemberInput | _in.Int | None = None, out_scale_type: _QuantizationScaleInput | None = None, out_scale: _QuantizationScaleMemberInput | _in.Float | None = None, out_zero_point_type: _QuantizationZeroPointInput | None = None, out_zero_point: _QuantizationZeroPointMemberInput | _in.Int | None = None, axis: _in.Int | None = None, output_dtype: _common._DataTypeInput | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[RequantizeOpParams]: ...
    @staticmethod
    def dumps(tree: RequantizeOpParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RequantizeOpParams: ...

class RequantizeOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RequantizeOpParams]]
    def add_in_scale_type(self, value: _QuantizationScaleInput | None) -> None: ...
    def add_in_scale(self, value: _QuantizationScaleMemberInput | _in.Float | None) -> None: ...
    def add_in_zero_point_type(self, value: _QuantizationZeroPointInput | None) -> None: ...
    def add_in_zero_point(self, value: _QuantizationZeroPointMemberInput | _in.Int | None) -> None: ...
    def add_out_scale_type(self, value: _QuantizationScaleInput | None) -> None: ...
    def add_out_scale(self, value: _QuantizationScaleMemberInput | _in.Float | None) -> None: ...
    def add_out_zero_point_type(self, value: _QuantizationZeroPointInput | None) -> None: ...
    def add_out_zero_point(self, value: _QuantizationZeroPointMemberInput | _in.Int | None) -> None: ...
    def add_axis(self, value: _in.Int | None) -> None: ...
    def add_output_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[RequantizeOpParams]: ...

RequantizeOpParamsDict = TypedDict("RequantizeOpParamsDict", {
    "in_scale_type": _QuantizationScaleInput | None,
    "in_scale": _QuantizationScaleMemberInput | _in.Float | None,
    "in_zero_point_type": _QuantizationZeroPointInput | None,
    "in_zero_point": _QuantizationZeroPointMemberInput | _in.Int | None,
    "out_scale_type": _QuantizationScaleInput | None,
    "out_scale": _QuantizationScaleMemberInput | _in.Float | None,
    "out_zero_point_type": _QuantizationZeroPointInput | None,
    "out_zero_point": _QuantizationZeroPointMemberInput | _in.Int | None,
    "axis": _in.Int | None,
    "output_dtype": _common._DataTypeInput | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_RequantizeOpParamsInput: TypeAlias = _core.Offset[RequantizeOpParams] | RequantizeOpParamsDict | RequantizeOpParams | _in.UntypedDict

class ResetGlobalSemaphoreOp(_OpTypeMember):
    __slots__ = ()
    semaphore: Final[GlobalSemaphoreRef | Any]
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, semaphore: _GlobalSemaphoreRefInput | None = None, value: _in.Int | None = None) -> _core.Offset[ResetGlobalSemaphoreOp]: ...
    @staticmethod
    def dumps(tree: ResetGlobalSemaphoreOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ResetGlobalSemaphoreOp: ...

class ResetGlobalSemaphoreOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ResetGlobalSemaphoreOp]]
    def add_semaphore(self, value: _GlobalSemaphoreRefInput | None) -> None: ...
    def add_value(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[ResetGlobalSemaphoreOp]: ...

ResetGlobalSemaphoreOpDict = TypedDict("ResetGlobalSemaphoreOpDict", {
    "semaphore": _GlobalSemaphoreRefInput | None,
    "value": _in.Int | None,
}, total=False)

_ResetGlobalSemaphoreOpInput: TypeAlias = _core.Offset[ResetGlobalSemaphoreOp] | ResetGlobalSemaphoreOpDict | ResetGlobalSemaphoreOp | _in.UntypedDict

class ReshapeOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    shape: Final[_core.Vector[int] | Any]
    memory_config: Final[MemoryConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, shape: _in.Vector[_in.Int] | None = None, memory_config: _MemoryConfigInput | None = None) -> _core.Offset[ReshapeOp]: ...
    @staticmethod
    def dumps(tree: ReshapeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ReshapeOp: ...

class ReshapeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReshapeOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[ReshapeOp]: ...

ReshapeOpDict = TypedDict("ReshapeOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "shape": _in.Vector[_in.Int] | None,
    "memory_config": _MemoryConfigInput | None,
}, total=False)

_ReshapeOpInput: TypeAlias = _core.Offset[ReshapeOp] | ReshapeOpDict | ReshapeOp | _in.UntypedDict

class RhsParams(_classes.Member):
    FP = "FP"
    I32 = "I32"
    UI32 = "UI32"

_RhsParamsInput: TypeAlias = Literal["FP", "I32", "UI32", "NONE"] | RhsParams | _in.Int

class RotaryEmbeddingLlamaOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, cos_cache: _TensorRefInput | None = None, sin_cache: _TensorRefInput | None = None, trans_mat: _TensorRefInput | None = None, is_decode_mode: _in.Bool | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None) -> _core.Offset[RotaryEmbeddingLlamaOp]: ...
    @staticmethod
    def dumps(tree: RotaryEmbeddingLlamaOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RotaryEmbeddingLlamaOp: ...

class RotaryEmbeddingLlamaOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RotaryEmbeddingLlamaOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_cos_cache(self, value: _TensorRefInput | None) -> None: ...
    def add_sin_cache(self, value: _TensorRefInput | None) -> None: ...
    def add_trans_mat(self, value: _TensorRefInput | None) -> None: ...
    def add_is_decode_mode(self, value: _in.Bool | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[RotaryEmbeddingLlamaOp]: ...

RotaryEmbeddingLlamaOpDict = TypedDict("RotaryEmbeddingLlamaOpDict", {
    "input": _TensorRefInput | None,
    "cos_cache": _TensorRefInput | None,
    "sin_cache": _TensorRefInput | None,
    "trans_mat": _TensorRefInput | None,
    "is_decode_mode": _in.Bool | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
}, total=False)

_RotaryEmbeddingLlamaOpInput: TypeAlias = _core.Offset[RotaryEmbeddingLlamaOp] | RotaryEmbeddingLlamaOpDict | RotaryEmbeddingLlamaOp | _in.UntypedDict

class RotaryEmbeddingOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | Any]
    cos_cache: Final[TensorRef | Any]
    sin_cache: Final[TensorRef | Any]
    token_index: Final[int]
    out: Final[TensorRef | Any]
    memcfg: Final[MemoryConfig | Any]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, cos_cache: _TensorRefInput | None = None, sin_cache: _TensorRefInput | None = None, token_index: _in.Int | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None) -> _core.Offset[RotaryEmbeddingOp]: ...
    @staticmethod
    def dumps(tree: RotaryEmbeddingOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RotaryEmbeddingOp: ...

class RotaryEmbeddingOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RotaryEmbeddingOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_cos_cache(self, value: _TensorRefInput | None) -> None: ...
    def add_sin_cache(self, value: _TensorRefInput | None) -> None: ...
    def add_token_index(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[RotaryEmbeddingOp]: ...

RotaryEmbeddingOpDict = TypedDict("RotaryEmbeddingOpDict", {
    "input": _TensorRefInput | None,
    "cos_cache": _TensorRefInput | None,
    "sin_cache": _TensorRefInput | None,
    "token_index": _in.Int | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
}, total=False)

_RotaryEmbeddingOpInput: TypeAlias = _core.Offset[RotaryEmbeddingOp] | RotaryEmbeddingOpDict | RotaryEmbeddingOp | _in.UntypedDict

class RuntimeTensorShardingDesc(_core.Table):
    __slots__ = ()
    shard_status: Final[ShardStatus]
    local_shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_status: _ShardStatusInput | None = None, local_shape: _in.Vector[_in.Int] | None = None) -> _core.Offset[RuntimeTensorShardingDesc]: ...
    @staticmethod
    def dumps(tree: RuntimeTensorShardingDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RuntimeTensorShardingDesc: ...

class RuntimeTensorShardingDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RuntimeTensorShardingDesc]]
    def add_shard_status(self, value: _ShardStatusInput | None) -> None: ...
    def add_local_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[RuntimeTensorShardingDesc]: ...

RuntimeTensorShardingDescDict = TypedDict("RuntimeTensorShardingDescDict", {
    "shard_status": _ShardStatusInput | None,
    "local_shape": _in.Vector[_in.Int] | None,
}, total=False)

_RuntimeTensorShardingDescInput: TypeAlias = _core.Offset[RuntimeTensorShardingDesc] | RuntimeTensorShardingDescDict | RuntimeTensorShardingDesc | _in.UntypedDict

class SDPABackwardOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, grad_output: _TensorRefInput | None = None, attn_output: _TensorRefInput | None = None, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, value: _TensorRefInput | None = None, intermediates: _TensorRefInput | None = None, attention_mask: _TensorRefInput | None = None, mask_type: _in.Int | None = None, dropout_probability: _in.Float | None = None, grad_query: _TensorRefInput | None = None, grad_key: _TensorRefInput | None = None, grad_value: _TensorRefInput | None = None) -> _core.Offset[SDPABackwardOp]: ...
    @staticmethod
    def dumps(tree: SDPABackwardOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SDPABackwardOp: ...

class SDPABackwardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SDPABackwardOp]]
    def add_grad_output(self, value: _TensorRefInput | None) -> None: ...
    def add_attn_output(self, value: _TensorRefInput | None) -> None: ...
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_value(self, value: _TensorRefInput | None) -> None: ...
    def add_intermediates(self, value: _TensorRefInput | None) -> None: ...
    def add_attention_mask(self, value: _TensorRefInput | None) -> None: ...
    def add_mask_type(self, value: _in.Int | None) -> None: ...
    def add_dropout_probability(self, value: _in.Float | None) -> None: ...
    def add_grad_query(self, value: _TensorRefInput | None) -> None: ...
    def add_grad_key(self, value: _TensorRefInput | None) -> None: ...
    def add_grad_value(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[SDPABackwardOp]: ...

SDPABackwardOpDict = TypedDict("SDPABackwardOpDict", {
    "grad_output": _TensorRefInput | None,
    "attn_output": _TensorRefInput | None,
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "value": _TensorRefInput | None,
    "intermediates": _TensorRefInput | None,
    "attention_mask": _TensorRefInput | None,
    "mask_type": _in.Int | None,
    "dropout_probability": _in.Float | None,
    "grad_query": _TensorRefInput | None,
    "grad_key": _TensorRefInput | None,
    "grad_value": _TensorRefInput | None,
}, total=False)

_SDPABackwardOpInput: TypeAlias = _core.Offset[SDPABackwardOp] | SDPABackwardOpDict | SDPABackwardOp | _in.UntypedDict

class SDPAConfig(_core.Table):
    __slots__ = ()
    compute_with_storage_grid_size: Final[CoreCoord | Any]
    sub_core_grids: Final[CoreRangeSet | Any]
    q_chunk_size: Final[int]
    k_chunk_size: Final[int]
    exp_approx_mode: Final[bool]
    max_cores_per_head_batch: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, compute_with_storage_grid_size: _CoreCoordInput | None = None, sub_core_grids: _CoreRangeSetInput | None = None, q_chunk_size: _in.Int | None = None, k_chunk_size: _in.Int | None = None, exp_approx_mode: _in.Bool | None = None, max_cores_per_head_batch: _in.Int | None = None) -> _core.Offset[SDPAConfig]: ...
    @staticmethod
    def dumps(tree: SDPAConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SDPAConfig: ...

class SDPAConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SDPAConfig]]
    def add_compute_with_storage_grid_size(self, value: _CoreCoordInput | None) -> None: ...
    def add_sub_core_grids(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_q_chunk_size(self, value: _in.Int | None) -> None: ...
    def add_k_chunk_size(self, value: _in.Int | None) -> None: ...
    def add_exp_approx_mode(self, value: _in.Bool | None) -> None: ...
    def add_max_cores_per_head_batch(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[SDPAConfig]: ...

SDPAConfigDict = TypedDict("SDPAConfigDict", {
    "compute_with_storage_grid_size": _CoreCoordInput | None,
    "sub_core_grids": _CoreRangeSetInput | None,
    "q_chunk_size": _in.Int | None,
    "k_chunk_size": _in.Int | None,
    "exp_approx_mode": _in.Bool | None,
    "max_cores_per_head_batch": _in.Int | None,
}, total=False)

_SDPAConfigInput: TypeAlias = _core.Offset[SDPAConfig] | SDPAConfigDict | SDPAConfig | _in.UntypedDict

class SDPAForwardOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, value: _TensorRefInput | None = None, attention_mask: _TensorRefInput | None = None, mask_type: _in.Int | None = None, dropout_probability: _in.Float | None = None, return_intermediates: _in.Bool | None = None, out: _TensorRefInput | None = None, intermediates: _TensorRefInput | None = None) -> _core.Offset[SDPAForwardOp]: ...
    @staticmethod
    def dumps(tree: SDPAForwardOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SDPAForwardOp: ...

class SDPAForwardOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SDPAForwardOp]]
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_value(self, value: _TensorRefInput | None) -> None: ...
    def add_attention_mask(self, value: _TensorRefInput | None) -> None: ...
    def add_mask_type(self, value: _in.Int | None) -> None: ...
    def add_dropout_probability(self, value: _in.Float | None) -> None: ...
    def add_return_intermediates(self, value: _in.Bool | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_intermediates(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[SDPAForwardOp]: ...

SDPAForwardOpDict = TypedDict("SDPAForwardOpDict", {
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "value": _TensorRefInput | None,
    "attention_mask": _TensorRefInput | None,
    "mask_type": _in.Int | None,
    "dropout_probability": _in.Float | None,
    "return_intermediates": _in.Bool | None,
    "out": _TensorRefInput | None,
    "intermediates": _TensorRefInput | None,
}, total=False)

_SDPAForwardOpInput: TypeAlias = _core.Offset[SDPAForwardOp] | SDPAForwardOpDict | SDPAForwardOp | _in.UntypedDict

class SamplingOp(_OpTypeMember):
    __slots__ = ()
    input_values: Final[TensorRef | Any]
    input_indices: Final[TensorRef | Any]
    k: Final[TensorRef | Any]
    p: Final[TensorRef | Any]
    temp: Final[TensorRef | Any]
    seed: Final[int]
    out: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input_values: _TensorRefInput | None = None, input_indices: _TensorRefInput | None = None, k: _TensorRefInput | None = None, p: _TensorRefInput | None = None, temp: _TensorRefInput | None = None, seed: _in.Int | None = None, out: _TensorRefInput | None = None) -> _core.Offset[SamplingOp]: ...
    @staticmethod
    def dumps(tree: SamplingOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SamplingOp: ...

class SamplingOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SamplingOp]]
    def add_input_values(self, value: _TensorRefInput | None) -> None: ...
    def add_input_indices(self, value: _TensorRefInput | None) -> None: ...
    def add_k(self, value: _TensorRefInput | None) -> None: ...
    def add_p(self, value: _TensorRefInput | None) -> None: ...
    def add_temp(self, value: _TensorRefInput | None) -> None: ...
    def add_seed(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[SamplingOp]: ...

SamplingOpDict = TypedDict("SamplingOpDict", {
    "input_values": _TensorRefInput | None,
    "input_indices": _TensorRefInput | None,
    "k": _TensorRefInput | None,
    "p": _TensorRefInput | None,
    "temp": _TensorRefInput | None,
    "seed": _in.Int | None,
    "out": _TensorRefInput | None,
}, total=False)

_SamplingOpInput: TypeAlias = _core.Offset[SamplingOp] | SamplingOpDict | SamplingOp | _in.UntypedDict

class Scale2D(_classes.Member):
    NonUniformScale2D = "NonUniformScale2D"
    UniformScale2D = "UniformScale2D"

_Scale2DInput: TypeAlias = Literal["NonUniformScale2D", "UniformScale2D", "NONE"] | Scale2D | _in.Int

class ScaledDotProductAttentionDecodeOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, value: _TensorRefInput | None = None, is_causal: _in.Bool | None = None, attention_mask: _TensorRefInput | None = None, cur_pos_tensor: _TensorRefInput | None = None, attention_sink: _TensorRefInput | None = None, scale: _in.Float | None = None, sliding_window_size: _in.Int | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None, program_config: _SDPAConfigInput | None = None) -> _core.Offset[ScaledDotProductAttentionDecodeOp]: ...
    @staticmethod
    def dumps(tree: ScaledDotProductAttentionDecodeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ScaledDotProductAttentionDecodeOp: ...

class ScaledDotProductAttentionDecodeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ScaledDotProductAttentionDecodeOp]]
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_value(self, value: _TensorRefInput | None) -> None: ...
    def add_is_causal(self, value: _in.Bool | None) -> None: ...
    def add_attention_mask(self, value: _TensorRefInput | None) -> None: ...
    def add_cur_pos_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_attention_sink(self, value: _TensorRefInput | None) -> None: ...
    def add_scale(self, value: _in.Float | None) -> None: ...
    def add_sliding_window_size(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_program_config(self, value: _SDPAConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[ScaledDotProductAttentionDecodeOp]: ...

ScaledDotProductAttentionDecodeOpDict = TypedDict("ScaledDotProductAttentionDecodeOpDict", {
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "value": _TensorRefInput | None,
    "is_causal": _in.Bool | None,
    "attention_mask": _TensorRefInput | None,
    "cur_pos_tensor": _TensorRefInput | None,
    "attention_sink": _TensorRefInput | None,
    "scale": _in.Float | None,
    "sliding_window_size": _in.Int | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
    "program_config": _SDPAConfigInput | None,
}, total=False)

_ScaledDotProductAttentionDecodeOpInput: TypeAlias = _core.Offset[ScaledDotProductAttentionDecodeOp] | ScaledDotProductAttentionDecodeOpDict | ScaledDotProductAttentionDecodeOp | _in.UntypedDict

class ScaledDotProductAttentionOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, query: _TensorRefInput | None = None, key: _TensorRefInput | None = None, value: _TensorRefInput | None = None, is_causal: _in.Bool | None = None, attention_mask: _TensorRefInput | None = None, scale: _in.Float | None = None, sliding_window_size: _in.Int | None = None, attention_sink: _TensorRefInput | None = None, out: _TensorRefInput | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[ScaledDotProductAttentionOp]: ...
    @staticmethod
    def dumps(tree: ScaledDotProductAttentionOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ScaledDotProductAttentionOp: ...

class ScaledDotProductAttentionOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ScaledDotProductAttentionOp]]
    def add_query(self, value: _TensorRefInput | None) -> None: ...
    def add_key(self, value: _TensorRefInput | None) -> None: ...
    def add_value(self, value: _TensorRefInput | None) -> None: ...
    def add_is_causal(self, value: _in.Bool | None) -> None: ...
    def add_attention_mask(self, value: _TensorRefInput | None) -> None: ...
    def add_scale(self, value: _in.Float | None) -> None: ...
    def add_sliding_window_size(self, value: _in.Int | None) -> None: ...
    def add_attention_sink(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[ScaledDotProductAttentionOp]: ...

ScaledDotProductAttentionOpDict = TypedDict("ScaledDotProductAttentionOpDict", {
    "query": _TensorRefInput | None,
    "key": _TensorRefInput | None,
    "value": _TensorRefInput | None,
    "is_causal": _in.Bool | None,
    "attention_mask": _TensorRefInput | None,
    "scale": _in.Float | None,
    "sliding_window_size": _in.Int | None,
    "attention_sink": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_ScaledDotProductAttentionOpInput: TypeAlias = _core.Offset[ScaledDotProductAttentionOp] | ScaledDotProductAttentionOpDict | ScaledDotProductAttentionOp | _in.UntypedDict

class ScatterOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | Any]
    out: Final[TensorRef | Any]
    index: Final[TensorRef | Any]
    source: Final[TensorRef | Any]
    dim: Final[int]
    memory_config: Final[MemoryConfig | Any]
    scatter_reduce_type: Final[ScatterReduceType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, out: _TensorRefInput | None = None, index: _TensorRefInput | None = None, source: _TensorRefInput | None = None, dim: _in.Int | None = None, memory_config: _MemoryConfigInput | None = None, scatter_reduce_type: _ScatterReduceTypeInput | None = None) -> _core.Offset[ScatterOp]: ...
    @staticmethod
    def dumps(tree: ScatterOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ScatterOp: ...

class ScatterOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ScatterOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_index(self, value: _TensorRefInput | None) -> None: ...
    def add_source(self, value: _TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_scatter_reduce_type(self, value: _ScatterReduceTypeInput | None) -> None: ...
    def finish(self) -> _core.Offset[ScatterOp]: ...

ScatterOpDict = TypedDict("ScatterOpDict", {
    "input": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "index": _TensorRefInput | None,
    "source": _TensorRefInput | None,
    "dim": _in.Int | None,
    "memory_config": _MemoryConfigInput | None,
    "scatter_reduce_type": _ScatterReduceTypeInput | None,
}, total=False)

_ScatterOpInput: TypeAlias = _core.Offset[ScatterOp] | ScatterOpDict | ScatterOp | _in.UntypedDict

class ScatterReduceType(_classes.Member):
    Invalid = "Invalid"
    Max = "Max"
    Min = "Min"
    Prod = "Prod"
    Sum = "Sum"

_ScatterReduceTypeInput: TypeAlias = Literal["Invalid", "Max", "Min", "Prod", "Sum"] | ScatterReduceType | _in.Int

class SelectiveReduceCombineOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, dense_input_tensor: _TensorRefInput | None = None, dense_activations_tensor: _TensorRefInput | None = None, dense_token_maps_tensor: _TensorRefInput | None = None, dense_token_counts_tensor: _TensorRefInput | None = None, out: _TensorRefInput | None = None, hidden_size: _in.Int | None = None, batch_size: _in.Int | None = None, seq_size: _in.Int | None = None, select_experts_k: _in.Int | None = None, experts: _in.Int | None = None) -> _core.Offset[SelectiveReduceCombineOp]: ...
    @staticmethod
    def dumps(tree: SelectiveReduceCombineOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SelectiveReduceCombineOp: ...

class SelectiveReduceCombineOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SelectiveReduceCombineOp]]
    def add_dense_input_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_dense_activations_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_dense_token_maps_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_dense_token_counts_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_hidden_size(self, value: _in.Int | None) -> None: ...
    def add_batch_size(self, value: _in.Int | None) -> None: ...
    def add_seq_size(self, value: _in.Int | None) -> None: ...
    def add_select_experts_k(self, value: _in.Int | None) -> None: ...
    def add_experts(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[SelectiveReduceCombineOp]: ...

SelectiveReduceCombineOpDict = TypedDict("SelectiveReduceCombineOpDict", {
    "dense_input_tensor": _TensorRefInput | None,
    "dense_activations_tensor": _TensorRefInput | None,
    "dense_token_maps_tensor": _TensorRefInput | None,
    "dense_token_counts_tensor": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "hidden_size": _in.Int | None,
    "batch_size": _in.Int | None,
    "seq_size": _in.Int | None,
    "select_experts_k": _in.Int | None,
    "experts": _in.Int | None,
}, total=False)

_SelectiveReduceCombineOpInput: TypeAlias = _core.Offset[SelectiveReduceCombineOp] | SelectiveReduceCombineOpDict | SelectiveReduceCombineOp | _in.UntypedDict

class SemaphoreDescriptor(_core.Table):
    __slots__ = ()
    id: Final[int]
    core_type: Final[CoreType]
    core_ranges: Final[CoreRangeSet | Any]
    initial_value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, id: _in.Int | None = None, core_type: _CoreTypeInput | None = None, core_ranges: _CoreRangeSetInput | None = None, initial_value: _in.Int | None = None) -> _core.Offset[SemaphoreDescriptor]: ...
    @staticmethod
    def dumps(tree: SemaphoreDescriptorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SemaphoreDescriptor: ...

class SemaphoreDescriptorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SemaphoreDescriptor]]
    def add_id(self, value: _in.Int | None) -> None: ...
    def add_core_type(self, value: _CoreTypeInput | None) -> None: ...
    def add_core_ranges(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_initial_value(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[SemaphoreDescriptor]: ...

SemaphoreDescriptorDict = TypedDict("SemaphoreDescriptorDict", {
    "id": _in.Int | None,
    "core_type": _CoreTypeInput | None,
    "core_ranges": _CoreRangeSetInput | None,
    "initial_value": _in.Int | None,
}, total=False)

_SemaphoreDescriptorInput: TypeAlias = _core.Offset[SemaphoreDescriptor] | SemaphoreDescriptorDict | SemaphoreDescriptor | _in.UntypedDict

class ShardDistributionStrategy(_classes.Member):
    Grid2D = "Grid2D"
    RoundRobin1D = "RoundRobin1D"

_ShardDistributionStrategyInput: TypeAlias = Literal["Grid2D", "RoundRobin1D"] | ShardDistributionStrategy | _in.ShardDistributionStrategy | _in.Int

class ShardMode(_classes.Member):
    Logical = "Logical"
    Physical = "Physical"

_ShardModeInput: TypeAlias = Literal["Logical", "Physical"] | ShardMode | _in.Int

class ShardOrientation(_classes.Member):
    ColMajor = "ColMajor"
    RowMajor = "RowMajor"

_ShardOrientationInput: TypeAlias = Literal["ColMajor", "RowMajor"] | ShardOrientation | _in.ShardOrientation | _in.Int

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
    def create(fbb: _core.Builder, /, *, core_range_set: _CoreRangeSetInput | None = None, shape: _in.Vector[_in.Int] | None = None, orientation: _ShardOrientationInput | None = None, mode: _ShardModeInput | None = None, physical_shard_shape: _in.Vector[_in.Int] | None = None, grid: _in.Vector[_common._Dim2dRangeInput] | None = None, shard_shape: _in.Vector[_in.Int] | None = None) -> _core.Offset[ShardSpec]: ...
    @staticmethod
    def dumps(tree: ShardSpecDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ShardSpec: ...

class ShardSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardSpec]]
    def add_core_range_set(self, value: _CoreRangeSetInput | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_orientation(self, value: _ShardOrientationInput | None) -> None: ...
    def add_mode(self, value: _ShardModeInput | None) -> None: ...
    def add_physical_shard_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_grid(self, value: _in.Vector[_common._Dim2dRangeInput] | None) -> None: ...
    def add_shard_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[ShardSpec]: ...

ShardSpecDict = TypedDict("ShardSpecDict", {
    "core_range_set": _CoreRangeSetInput | None,
    "shape": _in.Vector[_in.Int] | None,
    "orientation": _ShardOrientationInput | None,
    "mode": _ShardModeInput | None,
    "physical_shard_shape": _in.Vector[_in.Int] | None,
    "grid": _in.Vector[_common._Dim2dRangeInput] | None,
    "shard_shape": _in.Vector[_in.Int] | None,
}, total=False)

_ShardSpecInput: TypeAlias = _core.Offset[ShardSpec] | ShardSpecDict | _common.ShardSpec | ShardSpec | _metal.ShardSpec | _in.UntypedDict

class ShardStatus(_classes.Member):
    Presharded = "Presharded"
    Unsharded = "Unsharded"

_ShardStatusInput: TypeAlias = Literal["Presharded", "Unsharded"] | ShardStatus | _in.Int

class ShardTensor(_DistributedTensorConfigMember):
    __slots__ = ()
    shard_dim: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_dim: _in.Int | None = None) -> _core.Offset[ShardTensor]: ...
    @staticmethod
    def dumps(tree: ShardTensorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ShardTensor: ...

class ShardTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardTensor]]
    def add_shard_dim(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[ShardTensor]: ...

ShardTensorDict = TypedDict("ShardTensorDict", {
    "shard_dim": _in.Int | None,
}, total=False)

_ShardTensorInput: TypeAlias = _core.Offset[ShardTensor] | ShardTensorDict | _common.ShardTensor | ShardTensor | _in.UntypedDict

class ShardTensor2D(_DistributedTensorConfigMember):
    __slots__ = ()
    shard_mesh: Final[_common.Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_mesh: _common._Dim2dInput | None = None) -> _core.Offset[ShardTensor2D]: ...
    @staticmethod
    def dumps(tree: ShardTensor2DDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ShardTensor2D: ...

class ShardTensor2DBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardTensor2D]]
    def add_shard_mesh(self, value: _common._Dim2dInput | None) -> None: ...
    def finish(self) -> _core.Offset[ShardTensor2D]: ...

ShardTensor2DDict = TypedDict("ShardTensor2DDict", {
    "shard_mesh": _common._Dim2dInput | None,
}, total=False)

_ShardTensor2DInput: TypeAlias = _core.Offset[ShardTensor2D] | ShardTensor2DDict | _common.ShardTensor2D | ShardTensor2D | _in.UntypedDict

class SliceDynamicOpParams(_SliceOpParamsMember):
    __slots__ = ()
    begins: Final[TensorRef | Any]
    ends: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, begins: _TensorRefInput | None = None, ends: _TensorRefInput | None = None) -> _core.Offset[SliceDynamicOpParams]: ...
    @staticmethod
    def dumps(tree: SliceDynamicOpParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SliceDynamicOpParams: ...

class SliceDynamicOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SliceDynamicOpParams]]
    def add_begins(self, value: _TensorRefInput | None) -> None: ...
    def add_ends(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[SliceDynamicOpParams]: ...

SliceDynamicOpParamsDict = TypedDict("SliceDynamicOpParamsDict", {
    "begins": _TensorRefInput | None,
    "ends": _TensorRefInput | None,
}, total=False)

_SliceDynamicOpParamsInput: TypeAlias = _core.Offset[SliceDynamicOpParams] | SliceDynamicOpParamsDict | SliceDynamicOpParams | _in.UntypedDict

class SliceOp(_OpTypeMember):
    __slots__ = ()
    type: Final[SliceOpType]
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    step: Final[_core.Vector[int] | Any]
    params_type: Final[SliceOpParams | Any]
    params: Final[SliceDynamicOpParams | SliceStaticOpParams | Any]
    begins: Final[_core.Vector[int] | Any]
    ends: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type: _SliceOpTypeInput | None = None, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, step: _in.Vector[_in.Int] | None = None, params_type: _SliceOpParamsInput | None = None, params: _SliceOpParamsMemberInput | None = None, begins: _in.Vector[_in.Int] | None = None, ends: _in.Vector[_in.Int] | None = None) -> _core.Offset[SliceOp]: ...
    @staticmethod
    def dumps(tree: SliceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SliceOp: ...

class SliceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SliceOp]]
    def add_type(self, value: _SliceOpTypeInput | None) -> None: ...
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_step(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_params_type(self, value: _SliceOpParamsInput | None) -> None: ...
    def add_params(self, value: _SliceOpParamsMemberInput | None) -> None: ...
    def add_begins(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_ends(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[SliceOp]: ...

SliceOpDict = TypedDict("SliceOpDict", {
    "type": _SliceOpTypeInput | None,
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "step": _in.Vector[_in.Int] | None,
    "params_type": _SliceOpParamsInput | None,
    "params": _SliceOpParamsMemberInput | None,
    "begins": _in.Vector[_in.Int] | None,
    "ends": _in.Vector[_in.Int] | None,
}, total=False)

_SliceOpInput: TypeAlias = _core.Offset[SliceOp] | SliceOpDict | SliceOp | _in.UntypedDict

class SliceOpParams(_classes.Member):
    SliceDynamicOpParams = "SliceDynamicOpParams"
    SliceStaticOpParams = "SliceStaticOpParams"

_SliceOpParamsInput: TypeAlias = Literal["SliceDynamicOpParams", "SliceStaticOpParams", "NONE"] | SliceOpParams | _in.Int

class SliceOpType(_classes.Member):
    SliceDynamicOp = "SliceDynamicOp"
    SliceStaticOp = "SliceStaticOp"

_SliceOpTypeInput: TypeAlias = Literal["SliceDynamicOp", "SliceStaticOp"] | SliceOpType | _in.Int

class SliceStaticOpParams(_SliceOpParamsMember):
    __slots__ = ()
    begins: Final[_core.Vector[int] | Any]
    ends: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, begins: _in.Vector[_in.Int] | None = None, ends: _in.Vector[_in.Int] | None = None) -> _core.Offset[SliceStaticOpParams]: ...
    @staticmethod
    def dumps(tree: SliceStaticOpParamsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SliceStaticOpParams: ...

class SliceStaticOpParamsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SliceStaticOpParams]]
    def add_begins(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_ends(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[SliceStaticOpParams]: ...

SliceStaticOpParamsDict = TypedDict("SliceStaticOpParamsDict", {
    "begins": _in.Vector[_in.Int] | None,
    "ends": _in.Vector[_in.Int] | None,
}, total=False)

_SliceStaticOpParamsInput: TypeAlias = _core.Offset[SliceStaticOpParams] | SliceStaticOpParamsDict | SliceStaticOpParams | _in.UntypedDict

class SoftmaxOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dimension: Final[int]
    numeric_stable: Final[bool]
    compute_config: Final[DeviceComputeKernelConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, dimension: _in.Int | None = None, numeric_stable: _in.Bool | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None) -> _core.Offset[SoftmaxOp]: ...
    @staticmethod
    def dumps(tree: SoftmaxOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SoftmaxOp: ...

class SoftmaxOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SoftmaxOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dimension(self, value: _in.Int | None) -> None: ...
    def add_numeric_stable(self, value: _in.Bool | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[SoftmaxOp]: ...

SoftmaxOpDict = TypedDict("SoftmaxOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "dimension": _in.Int | None,
    "numeric_stable": _in.Bool | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
}, total=False)

_SoftmaxOpInput: TypeAlias = _core.Offset[SoftmaxOp] | SoftmaxOpDict | SoftmaxOp | _in.UntypedDict

class SortOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | Any]
    dim: Final[int]
    descending: Final[bool]
    stable: Final[bool]
    memcfg: Final[MemoryConfig | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, dim: _in.Int | None = None, descending: _in.Bool | None = None, stable: _in.Bool | None = None, memcfg: _MemoryConfigInput | None = None, outputs: _in.Vector[_TensorRefInput] | None = None) -> _core.Offset[SortOp]: ...
    @staticmethod
    def dumps(tree: SortOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SortOp: ...

class SortOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SortOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_descending(self, value: _in.Bool | None) -> None: ...
    def add_stable(self, value: _in.Bool | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[SortOp]: ...

SortOpDict = TypedDict("SortOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "dim": _in.Int | None,
    "descending": _in.Bool | None,
    "stable": _in.Bool | None,
    "memcfg": _MemoryConfigInput | None,
    "outputs": _in.Vector[_TensorRefInput] | None,
}, total=False)

_SortOpInput: TypeAlias = _core.Offset[SortOp] | SortOpDict | SortOp | _in.UntypedDict

class SourceType(_classes.Member):
    FILE_PATH = "FILE_PATH"
    SOURCE_CODE = "SOURCE_CODE"

_SourceTypeInput: TypeAlias = Literal["FILE_PATH", "SOURCE_CODE"] | SourceType | _metal.SourceType | _in.Int

class SparseMatmulOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, a: _TensorRefInput | None = None, b: _TensorRefInput | None = None, sparsity: _TensorRefInput | None = None, out: _TensorRefInput | None = None, is_input_a_sparse: _in.Bool | None = None, is_input_b_sparse: _in.Bool | None = None, nnz: _in.Int | None = None, program_config: _MatmulMultiCoreReuseMultiCast1DProgramConfigInput | None = None, memory_config: _MemoryConfigInput | None = None, dtype: _common._DataTypeInput | None = None, compute_config: _DeviceComputeKernelConfigInput | None = None) -> _core.Offset[SparseMatmulOp]: ...
    @staticmethod
    def dumps(tree: SparseMatmulOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SparseMatmulOp: ...

class SparseMatmulOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SparseMatmulOp]]
    def add_a(self, value: _TensorRefInput | None) -> None: ...
    def add_b(self, value: _TensorRefInput | None) -> None: ...
    def add_sparsity(self, value: _TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | None) -> None: ...
    def add_is_input_a_sparse(self, value: _in.Bool | None) -> None: ...
    def add_is_input_b_sparse(self, value: _in.Bool | None) -> None: ...
    def add_nnz(self, value: _in.Int | None) -> None: ...
    def add_program_config(self, value: _MatmulMultiCoreReuseMultiCast1DProgramConfigInput | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_compute_config(self, value: _DeviceComputeKernelConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[SparseMatmulOp]: ...

SparseMatmulOpDict = TypedDict("SparseMatmulOpDict", {
    "a": _TensorRefInput | None,
    "b": _TensorRefInput | None,
    "sparsity": _TensorRefInput | None,
    "out": _TensorRefInput | None,
    "is_input_a_sparse": _in.Bool | None,
    "is_input_b_sparse": _in.Bool | None,
    "nnz": _in.Int | None,
    "program_config": _MatmulMultiCoreReuseMultiCast1DProgramConfigInput | None,
    "memory_config": _MemoryConfigInput | None,
    "dtype": _common._DataTypeInput | None,
    "compute_config": _DeviceComputeKernelConfigInput | None,
}, total=False)

_SparseMatmulOpInput: TypeAlias = _core.Offset[SparseMatmulOp] | SparseMatmulOpDict | SparseMatmulOp | _in.UntypedDict

class SplitQueryKeyValueAndSplitHeadsOp(_OpTypeMember):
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
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | None = None, kv_input: _TensorRefInput | None = None, q_out: _TensorRefInput | None = None, k_out: _TensorRefInput | None = None, v_out: _TensorRefInput | None = None, num_heads: _in.Int | None = None, num_kv_heads: _in.Int | None = None, transpose_key: _in.Bool | None = None, memcfg: _MemoryConfigInput | None = None) -> _core.Offset[SplitQueryKeyValueAndSplitHeadsOp]: ...
    @staticmethod
    def dumps(tree: SplitQueryKeyValueAndSplitHeadsOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SplitQueryKeyValueAndSplitHeadsOp: ...

class SplitQueryKeyValueAndSplitHeadsOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SplitQueryKeyValueAndSplitHeadsOp]]
    def add_in(self, value: _TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | None) -> None: ...
    def add_kv_input(self, value: _TensorRefInput | None) -> None: ...
    def add_q_out(self, value: _TensorRefInput | None) -> None: ...
    def add_k_out(self, value: _TensorRefInput | None) -> None: ...
    def add_v_out(self, value: _TensorRefInput | None) -> None: ...
    def add_num_heads(self, value: _in.Int | None) -> None: ...
    def add_num_kv_heads(self, value: _in.Int | None) -> None: ...
    def add_transpose_key(self, value: _in.Bool | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[SplitQueryKeyValueAndSplitHeadsOp]: ...

SplitQueryKeyValueAndSplitHeadsOpDict = TypedDict("SplitQueryKeyValueAndSplitHeadsOpDict", {
    "in": _TensorRefInput | None,
    "in_": _TensorRefInput | None,
    "kv_input": _TensorRefInput | None,
    "q_out": _TensorRefInput | None,
    "k_out": _TensorRefInput | None,
    "v_out": _TensorRefInput | None,
    "num_heads": _in.Int | None,
    "num_kv_heads": _in.Int | None,
    "transpose_key": _in.Bool | None,
    "memcfg": _MemoryConfigInput | None,
}, total=False)

_SplitQueryKeyValueAndSplitHeadsOpInput: TypeAlias = _core.Offset[SplitQueryKeyValueAndSplitHeadsOp] | SplitQueryKeyValueAndSplitHeadsOpDict | SplitQueryKeyValueAndSplitHeadsOp | _in.UntypedDict

class StorageType(_classes.Member):
    Borrowed = "Borrowed"
    Device = "Device"
    Host = "Host"
    MultiDevice = "MultiDevice"
    MultiDeviceHost = "MultiDeviceHost"
    Owned = "Owned"

_StorageTypeInput: TypeAlias = Literal["Borrowed", "Device", "Host", "MultiDevice", "MultiDeviceHost", "Owned"] | StorageType | _in.Int

class TTNNBinary(_core.Table):
    __slots__ = ()
    version: Final[_common.Version | Any]
    schema_hash: Final[str | Any]
    ttmlir_git_hash: Final[str | Any]
    system_desc: Final[_common.SystemDesc | Any]
    mlir: Final[_common.MLIR | Any]
    programs: Final[_core.Vector[Program] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, version: _common._VersionInput | None = None, schema_hash: _in.Text | None = None, ttmlir_git_hash: _in.Text | None = None, system_desc: _common._SystemDescInput | None = None, mlir: _common._MLIRInput | None = None, programs: _in.Vector[_ProgramInput] | None = None) -> _core.Offset[TTNNBinary]: ...
    @staticmethod
    def dumps(tree: TTNNBinaryDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TTNNBinary: ...

class TTNNBinaryBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TTNNBinary]]
    def add_version(self, value: _common._VersionInput | None) -> None: ...
    def add_schema_hash(self, value: _in.Text | None) -> None: ...
    def add_ttmlir_git_hash(self, value: _in.Text | None) -> None: ...
    def add_system_desc(self, value: _common._SystemDescInput | None) -> None: ...
    def add_mlir(self, value: _common._MLIRInput | None) -> None: ...
    def add_programs(self, value: _in.Vector[_ProgramInput] | None) -> None: ...
    def finish(self) -> _core.Offset[TTNNBinary]: ...

TTNNBinaryDict = TypedDict("TTNNBinaryDict", {
    "version": _common._VersionInput | None,
    "schema_hash": _in.Text | None,
    "ttmlir_git_hash": _in.Text | None,
    "system_desc": _common._SystemDescInput | None,
    "mlir": _common._MLIRInput | None,
    "programs": _in.Vector[_ProgramInput] | None,
}, total=False)

_TTNNBinaryInput: TypeAlias = _core.Offset[TTNNBinary] | TTNNBinaryDict | TTNNBinary | _in.UntypedDict

class TensorDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    mesh_shape: Final[_core.Vector[int] | Any]
    layout: Final[LayoutDesc | Any]
    shard_status: Final[ShardStatus]
    local_shape: Final[_core.Vector[int] | Any]
    runtime_tensor_sharding: Final[RuntimeTensorShardingDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: _in.Vector[_in.Int] | None = None, mesh_shape: _in.Vector[_in.Int] | None = None, layout: _LayoutDescInput | None = None, shard_status: _ShardStatusInput | None = None, local_shape: _in.Vector[_in.Int] | None = None, runtime_tensor_sharding: _RuntimeTensorShardingDescInput | None = None) -> _core.Offset[TensorDesc]: ...
    @staticmethod
    def dumps(tree: TensorDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TensorDesc: ...

class TensorDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorDesc]]
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_mesh_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_layout(self, value: _LayoutDescInput | None) -> None: ...
    def add_shard_status(self, value: _ShardStatusInput | None) -> None: ...
    def add_local_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_runtime_tensor_sharding(self, value: _RuntimeTensorShardingDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[TensorDesc]: ...

TensorDescDict = TypedDict("TensorDescDict", {
    "shape": _in.Vector[_in.Int] | None,
    "mesh_shape": _in.Vector[_in.Int] | None,
    "layout": _LayoutDescInput | None,
    "shard_status": _ShardStatusInput | None,
    "local_shape": _in.Vector[_in.Int] | None,
    "runtime_tensor_sharding": _RuntimeTensorShardingDescInput | None,
}, total=False)

_TensorDescInput: TypeAlias = _core.Offset[TensorDesc] | TensorDescDict | _common.TensorDesc | TensorDesc | _metal.TensorDesc | _in.UntypedDict

class TensorMemoryLayout(_classes.Member):
    BlockSharded = "BlockSharded"
    HeightSharded = "HeightSharded"
    Interleaved = "Interleaved"
    NDSharded = "NDSharded"
    SingleBank = "SingleBank"
    WidthSharded = "WidthSharded"

_TensorMemoryLayoutInput: TypeAlias = Literal["BlockSharded", "HeightSharded", "Interleaved", "NDSharded", "SingleBank", "WidthSharded"] | _common.TensorMemoryLayout | TensorMemoryLayout | _in.TensorMemoryLayout | _in.Int

class TensorRef(_ArgRefMember):
    __slots__ = ()
    global_id: Final[int]
    desc: Final[TensorDesc | Any]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None, desc: _TensorDescInput | None = None, size: _in.Int | None = None) -> _core.Offset[TensorRef]: ...
    @staticmethod
    def dumps(tree: TensorRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TensorRef: ...

class TensorRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def add_desc(self, value: _TensorDescInput | None) -> None: ...
    def add_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[TensorRef]: ...

TensorRefDict = TypedDict("TensorRefDict", {
    "global_id": _in.Int | None,
    "desc": _TensorDescInput | None,
    "size": _in.Int | None,
}, total=False)

_TensorRefInput: TypeAlias = _core.Offset[TensorRef] | TensorRefDict | _common.TensorRef | TensorRef | _metal.TensorRef | _core.Handle | _in.UntypedDict

class ToDTypeOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    dtype: Final[_common.DataType]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, dtype: _common._DataTypeInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[ToDTypeOp]: ...
    @staticmethod
    def dumps(tree: ToDTypeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ToDTypeOp: ...

class ToDTypeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ToDTypeOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ToDTypeOp]: ...

ToDTypeOpDict = TypedDict("ToDTypeOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "dtype": _common._DataTypeInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_ToDTypeOpInput: TypeAlias = _core.Offset[ToDTypeOp] | ToDTypeOpDict | ToDTypeOp | _in.UntypedDict

class ToDeviceOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, device: _common._DeviceRefInput | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[ToDeviceOp]: ...
    @staticmethod
    def dumps(tree: ToDeviceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ToDeviceOp: ...

class ToDeviceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ToDeviceOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ToDeviceOp]: ...

ToDeviceOpDict = TypedDict("ToDeviceOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_ToDeviceOpInput: TypeAlias = _core.Offset[ToDeviceOp] | ToDeviceOpDict | ToDeviceOp | _in.UntypedDict

class ToLayoutOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    layout: Final[_common.TensorLayout]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, layout: _common._TensorLayoutInput | None = None, dtype: _common._DataTypeInput | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, device: _common._DeviceRefInput | None = None) -> _core.Offset[ToLayoutOp]: ...
    @staticmethod
    def dumps(tree: ToLayoutOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ToLayoutOp: ...

class ToLayoutOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ToLayoutOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ToLayoutOp]: ...

ToLayoutOpDict = TypedDict("ToLayoutOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "layout": _common._TensorLayoutInput | None,
    "dtype": _common._DataTypeInput | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
}, total=False)

_ToLayoutOpInput: TypeAlias = _core.Offset[ToLayoutOp] | ToLayoutOpDict | ToLayoutOp | _in.UntypedDict

class ToMemoryConfigOp(_OpTypeMember):
    __slots__ = ()
    in0: Final[TensorRef | _common.TensorRef | Any]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    device: Final[_common.DeviceRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in0: _TensorRefInput | _common._TensorRefInput | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, device: _common._DeviceRefInput | None = None) -> _core.Offset[ToMemoryConfigOp]: ...
    @staticmethod
    def dumps(tree: ToMemoryConfigOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ToMemoryConfigOp: ...

class ToMemoryConfigOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ToMemoryConfigOp]]
    def add_in0(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ToMemoryConfigOp]: ...

ToMemoryConfigOpDict = TypedDict("ToMemoryConfigOpDict", {
    "in0": _TensorRefInput | _common._TensorRefInput | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "device": _common._DeviceRefInput | None,
}, total=False)

_ToMemoryConfigOpInput: TypeAlias = _core.Offset[ToMemoryConfigOp] | ToMemoryConfigOpDict | ToMemoryConfigOp | _in.UntypedDict

class TopKOp(_OpTypeMember):
    __slots__ = ()
    input_tensor: Final[TensorRef | Any]
    k: Final[int]
    dim: Final[int]
    largest: Final[bool]
    sorted: Final[bool]
    memcfg: Final[MemoryConfig | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input_tensor: _TensorRefInput | None = None, k: _in.Int | None = None, dim: _in.Int | None = None, largest: _in.Bool | None = None, sorted: _in.Bool | None = None, memcfg: _MemoryConfigInput | None = None, outputs: _in.Vector[_TensorRefInput] | None = None) -> _core.Offset[TopKOp]: ...
    @staticmethod
    def dumps(tree: TopKOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TopKOp: ...

class TopKOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TopKOp]]
    def add_input_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_k(self, value: _in.Int | None) -> None: ...
    def add_dim(self, value: _in.Int | None) -> None: ...
    def add_largest(self, value: _in.Bool | None) -> None: ...
    def add_sorted(self, value: _in.Bool | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[TopKOp]: ...

TopKOpDict = TypedDict("TopKOpDict", {
    "input_tensor": _TensorRefInput | None,
    "k": _in.Int | None,
    "dim": _in.Int | None,
    "largest": _in.Bool | None,
    "sorted": _in.Bool | None,
    "memcfg": _MemoryConfigInput | None,
    "outputs": _in.Vector[_TensorRefInput] | None,
}, total=False)

_TopKOpInput: TypeAlias = _core.Offset[TopKOp] | TopKOpDict | TopKOp | _in.UntypedDict

class TopKRouterGptOp(_OpTypeMember):
    __slots__ = ()
    input: Final[TensorRef | Any]
    weight: Final[TensorRef | Any]
    bias: Final[TensorRef | Any]
    k: Final[int]
    num_experts: Final[int]
    expert_indices: Final[TensorRef | Any]
    expert_weights: Final[TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, input: _TensorRefInput | None = None, weight: _TensorRefInput | None = None, bias: _TensorRefInput | None = None, k: _in.Int | None = None, num_experts: _in.Int | None = None, expert_indices: _TensorRefInput | None = None, expert_weights: _TensorRefInput | None = None) -> _core.Offset[TopKRouterGptOp]: ...
    @staticmethod
    def dumps(tree: TopKRouterGptOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TopKRouterGptOp: ...

class TopKRouterGptOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TopKRouterGptOp]]
    def add_input(self, value: _TensorRefInput | None) -> None: ...
    def add_weight(self, value: _TensorRefInput | None) -> None: ...
    def add_bias(self, value: _TensorRefInput | None) -> None: ...
    def add_k(self, value: _in.Int | None) -> None: ...
    def add_num_experts(self, value: _in.Int | None) -> None: ...
    def add_expert_indices(self, value: _TensorRefInput | None) -> None: ...
    def add_expert_weights(self, value: _TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[TopKRouterGptOp]: ...

TopKRouterGptOpDict = TypedDict("TopKRouterGptOpDict", {
    "input": _TensorRefInput | None,
    "weight": _TensorRefInput | None,
    "bias": _TensorRefInput | None,
    "k": _in.Int | None,
    "num_experts": _in.Int | None,
    "expert_indices": _TensorRefInput | None,
    "expert_weights": _TensorRefInput | None,
}, total=False)

_TopKRouterGptOpInput: TypeAlias = _core.Offset[TopKRouterGptOp] | TopKRouterGptOpDict | TopKRouterGptOp | _in.UntypedDict

class TraceOp(_OpTypeMember):
    __slots__ = ()
    device: Final[_common.DeviceRef | Any]
    cq_id: Final[int]
    blocking: Final[bool]
    callee_name: Final[str | Any]
    callee_program_idx: Final[int]
    inputs: Final[_core.Vector[TensorRef] | Any]
    outputs: Final[_core.Vector[TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: _common._DeviceRefInput | None = None, cq_id: _in.Int | None = None, blocking: _in.Bool | None = None, callee_name: _in.Text | None = None, callee_program_idx: _in.Int | None = None, inputs: _in.Vector[_TensorRefInput] | None = None, outputs: _in.Vector[_TensorRefInput] | None = None) -> _core.Offset[TraceOp]: ...
    @staticmethod
    def dumps(tree: TraceOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TraceOp: ...

class TraceOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TraceOp]]
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_cq_id(self, value: _in.Int | None) -> None: ...
    def add_blocking(self, value: _in.Bool | None) -> None: ...
    def add_callee_name(self, value: _in.Text | None) -> None: ...
    def add_callee_program_idx(self, value: _in.Int | None) -> None: ...
    def add_inputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_TensorRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[TraceOp]: ...

TraceOpDict = TypedDict("TraceOpDict", {
    "device": _common._DeviceRefInput | None,
    "cq_id": _in.Int | None,
    "blocking": _in.Bool | None,
    "callee_name": _in.Text | None,
    "callee_program_idx": _in.Int | None,
    "inputs": _in.Vector[_TensorRefInput] | None,
    "outputs": _in.Vector[_TensorRefInput] | None,
}, total=False)

_TraceOpInput: TypeAlias = _core.Offset[TraceOp] | TraceOpDict | TraceOp | _in.UntypedDict

class TransposeOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    dim0: Final[int]
    dim1: Final[int]
    dimension1: Final[int]
    dimension2: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None, dim0: _in.Int | None = None, dim1: _in.Int | None = None, dimension1: _in.Int | None = None, dimension2: _in.Int | None = None) -> _core.Offset[TransposeOp]: ...
    @staticmethod
    def dumps(tree: TransposeOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TransposeOp: ...

class TransposeOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TransposeOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dim0(self, value: _in.Int | None) -> None: ...
    def add_dim1(self, value: _in.Int | None) -> None: ...
    def add_dimension1(self, value: _in.Int | None) -> None: ...
    def add_dimension2(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[TransposeOp]: ...

TransposeOpDict = TypedDict("TransposeOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
    "dim0": _in.Int | None,
    "dim1": _in.Int | None,
    "dimension1": _in.Int | None,
    "dimension2": _in.Int | None,
}, total=False)

_TransposeOpInput: TypeAlias = _core.Offset[TransposeOp] | TransposeOpDict | TransposeOp | _in.UntypedDict

class TypecastOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    dtype: Final[_common.DataType]
    memcfg: Final[MemoryConfig | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, dtype: _common._DataTypeInput | None = None, memcfg: _MemoryConfigInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[TypecastOp]: ...
    @staticmethod
    def dumps(tree: TypecastOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TypecastOp: ...

class TypecastOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TypecastOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[TypecastOp]: ...

TypecastOpDict = TypedDict("TypecastOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "dtype": _common._DataTypeInput | None,
    "memcfg": _MemoryConfigInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_TypecastOpInput: TypeAlias = _core.Offset[TypecastOp] | TypecastOpDict | TypecastOp | _in.UntypedDict

class UIntegralType(_RhsParamsMember):
    __slots__ = ()
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, value: _in.Int | None = None) -> _core.Offset[UIntegralType]: ...
    @staticmethod
    def dumps(tree: UIntegralTypeDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> UIntegralType: ...

class UIntegralTypeBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UIntegralType]]
    def add_value(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[UIntegralType]: ...

UIntegralTypeDict = TypedDict("UIntegralTypeDict", {
    "value": _in.Int | None,
}, total=False)

_UIntegralTypeInput: TypeAlias = _core.Offset[UIntegralType] | UIntegralTypeDict | UIntegralType | _in.UntypedDict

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

_UnaryOpTypeInput: TypeAlias = Literal["Abs", "AbsInt32", "Acos", "AddUnarySfpu", "Asin", "Atan", "BitwiseAnd", "BitwiseNot", "BitwiseOr", "BitwiseXor", "Ceil", "CeilFloat32", "Cos", "DivUnarySfpu", "Dropout", "Elu", "Eqz", "Erf", "Erfc", "Erfinv", "Exp", "Exp2", "Expm1", "Fill", "Floor", "FloorFloat32", "Fmod", "Gelu", "Gez", "Gtz", "Hardsigmoid", "Heaviside", "I0", "I1", "Identity", "IdentityUint32", "Isfinite", "Isinf", "Isnan", "Isneginf", "Isposinf", "LeakyRelu", "LeftShift", "Lez", "Log", "Log10", "Log2", "LogicalNotUnary", "Ltz", "MulUnarySfpu", "Neg", "Nez", "Power", "PreluSfpu", "Rdiv", "Recip", "Relu", "Relu6", "ReluMax", "ReluMin", "Remainder", "RightShift", "Round", "Rsqrt", "Rsub", "Sigmoid", "Sign", "Signbit", "Silu", "Sin", "Softplus", "Sqrt", "Square", "SubUnarySfpu", "Tan", "Tanh", "TiledProd", "Typecast", "UnaryGt", "UnaryLt", "UnaryNe", "ZeroPoint"] | UnaryOpType | _in.Int

class UnaryWithParam(_core.Table):
    __slots__ = ()
    op_type: Final[UnaryOpType]
    params: Final[_core.Vector[float] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, op_type: _UnaryOpTypeInput | None = None, params: _in.Vector[_in.Float] | None = None) -> _core.Offset[UnaryWithParam]: ...
    @staticmethod
    def dumps(tree: UnaryWithParamDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> UnaryWithParam: ...

class UnaryWithParamBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UnaryWithParam]]
    def add_op_type(self, value: _UnaryOpTypeInput | None) -> None: ...
    def add_params(self, value: _in.Vector[_in.Float] | None) -> None: ...
    def finish(self) -> _core.Offset[UnaryWithParam]: ...

UnaryWithParamDict = TypedDict("UnaryWithParamDict", {
    "op_type": _UnaryOpTypeInput | None,
    "params": _in.Vector[_in.Float] | None,
}, total=False)

_UnaryWithParamInput: TypeAlias = _core.Offset[UnaryWithParam] | UnaryWithParamDict | UnaryWithParam | _in.UntypedDict

class UniformScale2D(_Scale2DMember):
    __slots__ = ()
    scale: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, scale: _in.Int | None = None) -> _core.Offset[UniformScale2D]: ...
    @staticmethod
    def dumps(tree: UniformScale2DDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> UniformScale2D: ...

class UniformScale2DBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UniformScale2D]]
    def add_scale(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[UniformScale2D]: ...

UniformScale2DDict = TypedDict("UniformScale2DDict", {
    "scale": _in.Int | None,
}, total=False)

_UniformScale2DInput: TypeAlias = _core.Offset[UniformScale2D] | UniformScale2DDict | UniformScale2D | _in.UntypedDict

class UpdateCacheOp(_OpTypeMember):
    __slots__ = ()
    cache: Final[TensorRef | _common.TensorRef | Any]
    input: Final[TensorRef | _common.TensorRef | Any]
    update_index: Final[TensorRef | _common.TensorRef | Any]
    batch_offset: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cache: _TensorRefInput | _common._TensorRefInput | None = None, input: _TensorRefInput | _common._TensorRefInput | None = None, update_index: _TensorRefInput | _common._TensorRefInput | None = None, batch_offset: _in.Int | None = None) -> _core.Offset[UpdateCacheOp]: ...
    @staticmethod
    def dumps(tree: UpdateCacheOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> UpdateCacheOp: ...

class UpdateCacheOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UpdateCacheOp]]
    def add_cache(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_input(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_update_index(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_batch_offset(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[UpdateCacheOp]: ...

UpdateCacheOpDict = TypedDict("UpdateCacheOpDict", {
    "cache": _TensorRefInput | _common._TensorRefInput | None,
    "input": _TensorRefInput | _common._TensorRefInput | None,
    "update_index": _TensorRefInput | _common._TensorRefInput | None,
    "batch_offset": _in.Int | None,
}, total=False)

_UpdateCacheOpInput: TypeAlias = _core.Offset[UpdateCacheOp] | UpdateCacheOpDict | UpdateCacheOp | _in.UntypedDict

class UpsampleOp(_OpTypeMember):
    __slots__ = ()
    in_: Final[TensorRef | _common.TensorRef | Any]
    scale_factor_type: Final[Scale2D | Any]
    scale_factor: Final[NonUniformScale2D | UniformScale2D | Any]
    mode: Final[str | Any]
    memory_config: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, in_: _TensorRefInput | _common._TensorRefInput | None = None, scale_factor_type: _Scale2DInput | None = None, scale_factor: _Scale2DMemberInput | None = None, mode: _in.Text | None = None, memory_config: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[UpsampleOp]: ...
    @staticmethod
    def dumps(tree: UpsampleOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> UpsampleOp: ...

class UpsampleOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[UpsampleOp]]
    def add_in(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_in_(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_scale_factor_type(self, value: _Scale2DInput | None) -> None: ...
    def add_scale_factor(self, value: _Scale2DMemberInput | None) -> None: ...
    def add_mode(self, value: _in.Text | None) -> None: ...
    def add_memory_config(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[UpsampleOp]: ...

UpsampleOpDict = TypedDict("UpsampleOpDict", {
    "in": _TensorRefInput | _common._TensorRefInput | None,
    "in_": _TensorRefInput | _common._TensorRefInput | None,
    "scale_factor_type": _Scale2DInput | None,
    "scale_factor": _Scale2DMemberInput | None,
    "mode": _in.Text | None,
    "memory_config": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_UpsampleOpInput: TypeAlias = _core.Offset[UpsampleOp] | UpsampleOpDict | UpsampleOp | _in.UntypedDict

class WriteTensorOp(_OpTypeMember):
    __slots__ = ()
    host_tensor: Final[TensorRef | Any]
    device_tensor: Final[TensorRef | Any]
    blocking: Final[bool]
    cq_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, host_tensor: _TensorRefInput | None = None, device_tensor: _TensorRefInput | None = None, blocking: _in.Bool | None = None, cq_id: _in.Int | None = None) -> _core.Offset[WriteTensorOp]: ...
    @staticmethod
    def dumps(tree: WriteTensorOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> WriteTensorOp: ...

class WriteTensorOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[WriteTensorOp]]
    def add_host_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_device_tensor(self, value: _TensorRefInput | None) -> None: ...
    def add_blocking(self, value: _in.Bool | None) -> None: ...
    def add_cq_id(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[WriteTensorOp]: ...

WriteTensorOpDict = TypedDict("WriteTensorOpDict", {
    "host_tensor": _TensorRefInput | None,
    "device_tensor": _TensorRefInput | None,
    "blocking": _in.Bool | None,
    "cq_id": _in.Int | None,
}, total=False)

_WriteTensorOpInput: TypeAlias = _core.Offset[WriteTensorOp] | WriteTensorOpDict | WriteTensorOp | _in.UntypedDict

class WriterKernelConfig(_KernelConfigMember):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /) -> _core.Offset[WriterKernelConfig]: ...
    @staticmethod
    def dumps(tree: WriterKernelConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> WriterKernelConfig: ...

class WriterKernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[WriterKernelConfig]]
    def finish(self) -> _core.Offset[WriterKernelConfig]: ...

WriterKernelConfigDict = TypedDict("WriterKernelConfigDict", {
}, total=False)

_WriterKernelConfigInput: TypeAlias = _core.Offset[WriterKernelConfig] | WriterKernelConfigDict | WriterKernelConfig | _in.UntypedDict

class ZerosOp(_OpTypeMember):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    dtype: Final[_common.DataType]
    layout: Final[_common.TensorLayout]
    device: Final[_common.DeviceRef | Any]
    memcfg: Final[MemoryConfig | _common.MemoryConfigDesc | Any]
    out: Final[TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: _in.Vector[_in.Int] | None = None, dtype: _common._DataTypeInput | None = None, layout: _common._TensorLayoutInput | None = None, device: _common._DeviceRefInput | None = None, memcfg: _MemoryConfigInput | _common._MemoryConfigDescInput | None = None, out: _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[ZerosOp]: ...
    @staticmethod
    def dumps(tree: ZerosOpDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ZerosOp: ...

class ZerosOpBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ZerosOp]]
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dtype(self, value: _common._DataTypeInput | None) -> None: ...
    def add_layout(self, value: _common._TensorLayoutInput | None) -> None: ...
    def add_device(self, value: _common._DeviceRefInput | None) -> None: ...
    def add_memcfg(self, value: _MemoryConfigInput | _common._MemoryConfigDescInput | None) -> None: ...
    def add_out(self, value: _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[ZerosOp]: ...

ZerosOpDict = TypedDict("ZerosOpDict", {
    "shape": _in.Vector[_in.Int] | None,
    "dtype": _common._DataTypeInput | None,
    "layout": _common._TensorLayoutInput | None,
    "device": _common._DeviceRefInput | None,
    "memcfg": _MemoryConfigInput | _common._MemoryConfigDescInput | None,
    "out": _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_ZerosOpInput: TypeAlias = _core.Offset[ZerosOp] | ZerosOpDict | ZerosOp | _in.UntypedDict
