# Written by `cargo xtask generate` from rust/catalog/data. Do not edit.
# mypy: disable-error-code="override"
# `| Any` marks what may be None, without forcing a test at each step of `op.type.out.desc`.
from collections.abc import Sequence
from typing import Any, ClassVar, Final, Literal, NamedTuple, TypeAlias, TypedDict

from ttflat import _core, _types
from ttflat._stubs import inputs as _in
from ttflat._tables import classes as _classes
from ttflat import common as _common
from ttflat import ttnn as _ttnn

__all__ = [
    "ArgRef",
    "BinaryType",
    "BufferConfig",
    "BufferDesc",
    "BufferDescBuilder",
    "BufferDetail",
    "BufferDistributionSpec",
    "BufferDistributionSpecBuilder",
    "BufferRef",
    "BufferRefBuilder",
    "CBDesc",
    "CBDescBuilder",
    "CBRef",
    "CBRefBuilder",
    "CircularBufferConfig",
    "CircularBufferConfigBuilder",
    "Command",
    "CommandBuilder",
    "CommandQueue",
    "CommandQueueBuilder",
    "CommandType",
    "ComputeConfig",
    "ComputeConfigBuilder",
    "ConstantBuffer16",
    "ConstantBuffer16Builder",
    "ConstantBuffer32",
    "ConstantBuffer32Builder",
    "ConstantBuffer8",
    "ConstantBuffer8Builder",
    "CoreType",
    "CpuCommand",
    "CpuCommandBuilder",
    "CreateBufferCommand",
    "CreateBufferCommandBuilder",
    "CreateEventCommand",
    "CreateEventCommandBuilder",
    "CreateGlobalSemaphoreCommand",
    "CreateGlobalSemaphoreCommandBuilder",
    "CreateLocalSemaphoreCommand",
    "CreateLocalSemaphoreCommandBuilder",
    "DeallocateBufferCommand",
    "DeallocateBufferCommandBuilder",
    "DeviceProgram",
    "DeviceProgramBuilder",
    "DispatchCommand",
    "DispatchCommandBuilder",
    "DispatchProgram",
    "DispatchProgramBuilder",
    "EnqueueProgramCommand",
    "EnqueueProgramCommandBuilder",
    "EnqueueReadBufferCommand",
    "EnqueueReadBufferCommandBuilder",
    "EnqueueRecordEventCommand",
    "EnqueueRecordEventCommandBuilder",
    "EnqueueWaitForEventCommand",
    "EnqueueWaitForEventCommandBuilder",
    "EnqueueWriteBufferCommand",
    "EnqueueWriteBufferCommandBuilder",
    "EthType",
    "EthernetConfig",
    "EthernetConfigBuilder",
    "EventQueryCommand",
    "EventQueryCommandBuilder",
    "EventSynchronizeCommand",
    "EventSynchronizeCommandBuilder",
    "FabricConnectionConfig",
    "FabricConnectionConfigBuilder",
    "FinishCommand",
    "FinishCommandBuilder",
    "GlobalSemaphoreRef",
    "GlobalSemaphoreRefBuilder",
    "HostAllocCommand",
    "HostAllocCommandBuilder",
    "HostBuffer",
    "HostDeallocCommand",
    "HostDeallocCommandBuilder",
    "HostReadCommand",
    "HostReadCommandBuilder",
    "HostWriteCommand",
    "HostWriteCommandBuilder",
    "InterleavedBufferConfig",
    "InterleavedBufferConfigBuilder",
    "Kernel",
    "KernelArg",
    "KernelArgBuilder",
    "KernelArgBufferAddress",
    "KernelArgBufferAddressBuilder",
    "KernelArgCBPort",
    "KernelArgCBPortBuilder",
    "KernelArgGlobalSemaphore",
    "KernelArgGlobalSemaphoreBuilder",
    "KernelArgLocalSemaphore",
    "KernelArgLocalSemaphoreBuilder",
    "KernelArgNamedArgument",
    "KernelArgNamedArgumentBuilder",
    "KernelArgScalar",
    "KernelArgScalarBuilder",
    "KernelArgSemaphore",
    "KernelArgSemaphoreBuilder",
    "KernelArgTensorAccessorArgs",
    "KernelArgTensorAccessorArgsBuilder",
    "KernelArgType",
    "KernelArgs",
    "KernelArgsBuilder",
    "KernelBinary",
    "KernelBinaryBuilder",
    "KernelConfig",
    "KernelConfigBuilder",
    "KernelConfigType",
    "KernelDesc",
    "KernelDescBuilder",
    "KernelSource",
    "KernelSourceBuilder",
    "LayoutDesc",
    "LayoutDescBuilder",
    "LocalSemaphoreRef",
    "LocalSemaphoreRefBuilder",
    "MemoryDesc",
    "MemoryDescBuilder",
    "MemrefCopyCommand",
    "MemrefCopyCommandBuilder",
    "MeshDesc",
    "MeshDescBuilder",
    "MeshShardCommand",
    "MeshShardCommandBuilder",
    "MetalBuffer",
    "MetalBufferBuilder",
    "NocConfig",
    "NocConfigBuilder",
    "NocIndex",
    "Program",
    "ProgramBuilder",
    "ProgramDesc",
    "ProgramDescBuilder",
    "ResetGlobalSemaphoreCommand",
    "ResetGlobalSemaphoreCommandBuilder",
    "ReturnCommand",
    "ReturnCommandBuilder",
    "RuntimeArg",
    "RuntimeArgSemaphoreAddress",
    "RuntimeArgSemaphoreAddressBuilder",
    "RuntimeArgTensorAddress",
    "RuntimeArgTensorAddressBuilder",
    "ShardSpec",
    "ShardSpecBuilder",
    "ShardSpecBuffer",
    "ShardSpecBufferBuilder",
    "ShardedBufferConfig",
    "ShardedBufferConfigBuilder",
    "SourceType",
    "SystemBuffer",
    "SystemBufferBuilder",
    "TTMetalBinary",
    "TTMetalBinaryBuilder",
    "TensixConfig",
    "TensixConfigBuilder",
    "TensorDesc",
    "TensorDescBuilder",
    "TensorRef",
    "TensorRefBuilder",
    "UnpackToDestMode",
]

class _ArgRefMember(_core.Table):
    __slots__ = ()

_ArgRefMemberInput: TypeAlias = _core.Offset[_ArgRefMember] | BufferRefDict | _core.Handle | GlobalSemaphoreRefDict | LocalSemaphoreRefDict | _core.Table | _in.UntypedDict

class _BufferConfigMember(_core.Table):
    __slots__ = ()

_BufferConfigMemberInput: TypeAlias = _core.Offset[_BufferConfigMember] | InterleavedBufferConfigDict | ShardedBufferConfigDict | _core.Table | _in.UntypedDict

class _BufferDetailMember(_core.Table):
    __slots__ = ()

_BufferDetailMemberInput: TypeAlias = _core.Offset[_BufferDetailMember] | MetalBufferDict | SystemBufferDict | _core.Table | _in.UntypedDict

class _CommandTypeMember(_core.Table):
    __slots__ = ()

_CommandTypeMemberInput: TypeAlias = _core.Offset[_CommandTypeMember] | CpuCommandDict | CreateBufferCommandDict | CreateEventCommandDict | CreateGlobalSemaphoreCommandDict | CreateLocalSemaphoreCommandDict | DeallocateBufferCommandDict | DispatchCommandDict | EnqueueProgramCommandDict | EnqueueReadBufferCommandDict | EnqueueRecordEventCommandDict | EnqueueWaitForEventCommandDict | EnqueueWriteBufferCommandDict | EventQueryCommandDict | EventSynchronizeCommandDict | FinishCommandDict | HostAllocCommandDict | HostDeallocCommandDict | HostReadCommandDict | HostWriteCommandDict | MemrefCopyCommandDict | MeshShardCommandDict | ResetGlobalSemaphoreCommandDict | ReturnCommandDict | _core.Table | _in.UntypedDict

class _HostBufferMember(_core.Table):
    __slots__ = ()

_HostBufferMemberInput: TypeAlias = _core.Offset[_HostBufferMember] | _common.TensorRefDict | _core.Handle | ConstantBuffer16Dict | ConstantBuffer32Dict | ConstantBuffer8Dict | TensorRefDict | _core.Table | _in.UntypedDict

class _KernelMember(_core.Table):
    __slots__ = ()

_KernelMemberInput: TypeAlias = _core.Offset[_KernelMember] | KernelBinaryDict | KernelSourceDict | _core.Table | _in.UntypedDict

class _KernelArgTypeMember(_core.Table):
    __slots__ = ()

_KernelArgTypeMemberInput: TypeAlias = _core.Offset[_KernelArgTypeMember] | KernelArgBufferAddressDict | KernelArgCBPortDict | KernelArgGlobalSemaphoreDict | KernelArgLocalSemaphoreDict | KernelArgNamedArgumentDict | KernelArgScalarDict | KernelArgSemaphoreDict | KernelArgTensorAccessorArgsDict | _core.Table | _in.UntypedDict

class _KernelConfigMember(_core.Table):
    __slots__ = ()

_KernelConfigMemberInput: TypeAlias = _core.Offset[_KernelConfigMember] | _core.Offset[_KernelConfigTypeMember] | ComputeConfigDict | EthernetConfigDict | NocConfigDict | TensixConfigDict | _core.Table | _in.UntypedDict

class _KernelConfigTypeMember(_core.Table):
    __slots__ = ()

_KernelConfigTypeMemberInput: TypeAlias = _core.Offset[_KernelConfigMember] | _core.Offset[_KernelConfigTypeMember] | ComputeConfigDict | EthernetConfigDict | NocConfigDict | _core.Table | _in.UntypedDict

class _RuntimeArgMember(_core.Table):
    __slots__ = ()

_RuntimeArgMemberInput: TypeAlias = _core.Offset[_RuntimeArgMember] | RuntimeArgSemaphoreAddressDict | RuntimeArgTensorAddressDict | _core.Table | _in.UntypedDict

class ArgRef(_classes.Member):
    BufferRef = "BufferRef"
    GlobalSemaphoreRef = "GlobalSemaphoreRef"
    LocalSemaphoreRef = "LocalSemaphoreRef"

_ArgRefInput: TypeAlias = Literal["BufferRef", "GlobalSemaphoreRef", "LocalSemaphoreRef", "NONE"] | _ttnn.ArgRef | ArgRef | _in.Int

class BinaryType(_classes.Member):
    BRISC = "BRISC"
    ERISC = "ERISC"
    NCRISC = "NCRISC"
    TRISC0 = "TRISC0"
    TRISC1 = "TRISC1"
    TRISC2 = "TRISC2"

_BinaryTypeInput: TypeAlias = Literal["BRISC", "ERISC", "NCRISC", "TRISC0", "TRISC1", "TRISC2"] | BinaryType | _in.Int

class BufferConfig(_classes.Member):
    InterleavedBufferConfig = "InterleavedBufferConfig"
    ShardedBufferConfig = "ShardedBufferConfig"

_BufferConfigInput: TypeAlias = Literal["InterleavedBufferConfig", "ShardedBufferConfig", "NONE"] | BufferConfig | _in.Int

class BufferDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    host_strides: Final[_core.Vector[int] | Any]
    host_volume: Final[int]
    data_type: Final[_common.DataType]
    element_shape: Final[_common.Dim2d | Any]
    buffer_detail_type: Final[BufferDetail | Any]
    buffer_detail: Final[MetalBuffer | SystemBuffer | Any]
    mesh: Final[str | Any]
    tile_shape: Final[_common.Dim2d | Any]
    memory_space: Final[_common.MemorySpace]
    sharded_buffer_config: Final[ShardedBufferConfig | Any]
    circular_buffer_config: Final[CircularBufferConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: _in.Vector[_in.Int] | None = None, host_strides: _in.Vector[_in.Int] | None = None, host_volume: _in.Int | None = None, data_type: _common._DataTypeInput | None = None, element_shape: _common._Dim2dInput | None = None, buffer_detail_type: _BufferDetailInput | None = None, buffer_detail: _BufferDetailMemberInput | None = None, mesh: _in.Text | None = None, tile_shape: _common._Dim2dInput | None = None, memory_space: _common._MemorySpaceInput | None = None, sharded_buffer_config: _ShardedBufferConfigInput | None = None, circular_buffer_config: _CircularBufferConfigInput | None = None) -> _core.Offset[BufferDesc]: ...
    @staticmethod
    def dumps(tree: BufferDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BufferDesc: ...

class BufferDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BufferDesc]]
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_host_strides(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_host_volume(self, value: _in.Int | None) -> None: ...
    def add_data_type(self, value: _common._DataTypeInput | None) -> None: ...
    def add_element_shape(self, value: _common._Dim2dInput | None) -> None: ...
    def add_buffer_detail_type(self, value: _BufferDetailInput | None) -> None: ...
    def add_buffer_detail(self, value: _BufferDetailMemberInput | None) -> None: ...
    def add_mesh(self, value: _in.Text | None) -> None: ...
    def add_tile_shape(self, value: _common._Dim2dInput | None) -> None: ...
    def add_memory_space(self, value: _common._MemorySpaceInput | None) -> None: ...
    def add_sharded_buffer_config(self, value: _ShardedBufferConfigInput | None) -> None: ...
    def add_circular_buffer_config(self, value: _CircularBufferConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[BufferDesc]: ...

BufferDescDict = TypedDict("BufferDescDict", {
    "shape": _in.Vector[_in.Int] | None,
    "host_strides": _in.Vector[_in.Int] | None,
    "host_volume": _in.Int | None,
    "data_type": _common._DataTypeInput | None,
    "element_shape": _common._Dim2dInput | None,
    "buffer_detail_type": _BufferDetailInput | None,
    "buffer_detail": _BufferDetailMemberInput | None,
    "mesh": _in.Text | None,
    "tile_shape": _common._Dim2dInput | None,
    "memory_space": _common._MemorySpaceInput | None,
    "sharded_buffer_config": _ShardedBufferConfigInput | None,
    "circular_buffer_config": _CircularBufferConfigInput | None,
}, total=False)

_BufferDescInput: TypeAlias = _core.Offset[BufferDesc] | BufferDescDict | BufferDesc | _in.UntypedDict

class BufferDetail(_classes.Member):
    MetalBuffer = "MetalBuffer"
    SystemBuffer = "SystemBuffer"

_BufferDetailInput: TypeAlias = Literal["MetalBuffer", "SystemBuffer", "NONE"] | BufferDetail | _in.Int

class BufferDistributionSpec(_core.Table):
    __slots__ = ()
    tensor_shape_in_pages: Final[_core.Vector[int] | Any]
    shard_shape_in_pages: Final[_core.Vector[int] | Any]
    cores: Final[_core.Vector[_common.Dim2d] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tensor_shape_in_pages: _in.Vector[_in.Int] | None = None, shard_shape_in_pages: _in.Vector[_in.Int] | None = None, cores: _in.Vector[_common._Dim2dInput] | None = None) -> _core.Offset[BufferDistributionSpec]: ...
    @staticmethod
    def dumps(tree: BufferDistributionSpecDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BufferDistributionSpec: ...

class BufferDistributionSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BufferDistributionSpec]]
    def add_tensor_shape_in_pages(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_shard_shape_in_pages(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_cores(self, value: _in.Vector[_common._Dim2dInput] | None) -> None: ...
    def finish(self) -> _core.Offset[BufferDistributionSpec]: ...

BufferDistributionSpecDict = TypedDict("BufferDistributionSpecDict", {
    "tensor_shape_in_pages": _in.Vector[_in.Int] | None,
    "shard_shape_in_pages": _in.Vector[_in.Int] | None,
    "cores": _in.Vector[_common._Dim2dInput] | None,
}, total=False)

_BufferDistributionSpecInput: TypeAlias = _core.Offset[BufferDistributionSpec] | BufferDistributionSpecDict | BufferDistributionSpec | _in.UntypedDict

class BufferRef(_ArgRefMember):
    __slots__ = ()
    global_id: Final[int]
    address: Final[int]
    desc: Final[BufferDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None, address: _in.Int | None = None, desc: _BufferDescInput | None = None) -> _core.Offset[BufferRef]: ...
    @staticmethod
    def dumps(tree: BufferRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> BufferRef: ...

class BufferRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BufferRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def add_address(self, value: _in.Int | None) -> None: ...
    def add_desc(self, value: _BufferDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[BufferRef]: ...

BufferRefDict = TypedDict("BufferRefDict", {
    "global_id": _in.Int | None,
    "address": _in.Int | None,
    "desc": _BufferDescInput | None,
}, total=False)

_BufferRefInput: TypeAlias = _core.Offset[BufferRef] | BufferRefDict | BufferRef | _core.Handle | _in.UntypedDict

class CBDesc(_core.Table):
    __slots__ = ()
    port: Final[int]
    memory_desc: Final[MemoryDesc | Any]
    page_size: Final[int]
    num_buffers: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, port: _in.Int | None = None, memory_desc: _MemoryDescInput | None = None, page_size: _in.Int | None = None, num_buffers: _in.Int | None = None) -> _core.Offset[CBDesc]: ...
    @staticmethod
    def dumps(tree: CBDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CBDesc: ...

class CBDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CBDesc]]
    def add_port(self, value: _in.Int | None) -> None: ...
    def add_memory_desc(self, value: _MemoryDescInput | None) -> None: ...
    def add_page_size(self, value: _in.Int | None) -> None: ...
    def add_num_buffers(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[CBDesc]: ...

CBDescDict = TypedDict("CBDescDict", {
    "port": _in.Int | None,
    "memory_desc": _MemoryDescInput | None,
    "page_size": _in.Int | None,
    "num_buffers": _in.Int | None,
}, total=False)

_CBDescInput: TypeAlias = _core.Offset[CBDesc] | CBDescDict | _common.CBDesc | CBDesc | _in.UntypedDict

class CBRef(_core.Table):
    __slots__ = ()
    port: Final[int]
    buffer_ref: Final[BufferRef | Any]
    global_id: Final[int]
    tensor_ref: Final[TensorRef | Any]
    address: Final[int]
    desc: Final[CBDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, port: _in.Int | None = None, buffer_ref: _BufferRefInput | None = None, global_id: _in.Int | None = None, tensor_ref: _TensorRefInput | None = None, address: _in.Int | None = None, desc: _CBDescInput | None = None) -> _core.Offset[CBRef]: ...
    @staticmethod
    def dumps(tree: CBRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CBRef: ...

class CBRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CBRef]]
    def add_port(self, value: _in.Int | None) -> None: ...
    def add_buffer_ref(self, value: _BufferRefInput | None) -> None: ...
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def add_tensor_ref(self, value: _TensorRefInput | None) -> None: ...
    def add_address(self, value: _in.Int | None) -> None: ...
    def add_desc(self, value: _CBDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[CBRef]: ...

CBRefDict = TypedDict("CBRefDict", {
    "port": _in.Int | None,
    "buffer_ref": _BufferRefInput | None,
    "global_id": _in.Int | None,
    "tensor_ref": _TensorRefInput | None,
    "address": _in.Int | None,
    "desc": _CBDescInput | None,
}, total=False)

_CBRefInput: TypeAlias = _core.Offset[CBRef] | CBRefDict | _common.CBRef | CBRef | _core.Handle | _in.UntypedDict

class CircularBufferConfig(_core.Table):
    __slots__ = ()
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    total_size: Final[int]
    page_size: Final[int]
    num_buffers: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: _in.Vector[_common._Dim2dRangeInput] | None = None, total_size: _in.Int | None = None, page_size: _in.Int | None = None, num_buffers: _in.Int | None = None) -> _core.Offset[CircularBufferConfig]: ...
    @staticmethod
    def dumps(tree: CircularBufferConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CircularBufferConfig: ...

class CircularBufferConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CircularBufferConfig]]
    def add_core_range_set(self, value: _in.Vector[_common._Dim2dRangeInput] | None) -> None: ...
    def add_total_size(self, value: _in.Int | None) -> None: ...
    def add_page_size(self, value: _in.Int | None) -> None: ...
    def add_num_buffers(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[CircularBufferConfig]: ...

CircularBufferConfigDict = TypedDict("CircularBufferConfigDict", {
    "core_range_set": _in.Vector[_common._Dim2dRangeInput] | None,
    "total_size": _in.Int | None,
    "page_size": _in.Int | None,
    "num_buffers": _in.Int | None,
}, total=False)

_CircularBufferConfigInput: TypeAlias = _core.Offset[CircularBufferConfig] | CircularBufferConfigDict | CircularBufferConfig | _in.UntypedDict

class Command(_core.Table):
    __slots__ = ()
    @property
    def name(self) -> str | None: ...
    type_type: Final[CommandType | Any]
    type: Final[_core.Table | Any]
    loc: Final[str | Any]
    debug_info: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type_type: _CommandTypeInput | None = None, type: _CommandTypeMemberInput | None = None, loc: _in.Text | None = None, debug_info: _in.Text | None = None) -> _core.Offset[Command]: ...
    @staticmethod
    def dumps(tree: CommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> Command: ...

class CommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Command]]
    def add_type_type(self, value: _CommandTypeInput | None) -> None: ...
    def add_type(self, value: _CommandTypeMemberInput | None) -> None: ...
    def add_loc(self, value: _in.Text | None) -> None: ...
    def add_debug_info(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[Command]: ...

CommandDict = TypedDict("CommandDict", {
    "type_type": _CommandTypeInput | None,
    "type": _CommandTypeMemberInput | None,
    "loc": _in.Text | None,
    "debug_info": _in.Text | None,
}, total=False)

_CommandInput: TypeAlias = _core.Offset[Command] | CommandDict | Command | _in.UntypedDict

class CommandQueue(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    queue_id: Final[int]
    commands: Final[_core.Vector[Command] | Any]
    inputs: Final[_core.Vector[_common.TensorRef] | Any]
    outputs: Final[_core.Vector[_common.TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: _in.Text | None = None, queue_id: _in.Int | None = None, commands: _in.Vector[_CommandInput] | None = None, inputs: _in.Vector[_common._TensorRefInput] | None = None, outputs: _in.Vector[_common._TensorRefInput] | None = None) -> _core.Offset[CommandQueue]: ...
    @staticmethod
    def dumps(tree: CommandQueueDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CommandQueue: ...

class CommandQueueBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CommandQueue]]
    def add_name(self, value: _in.Text | None) -> None: ...
    def add_queue_id(self, value: _in.Int | None) -> None: ...
    def add_commands(self, value: _in.Vector[_CommandInput] | None) -> None: ...
    def add_inputs(self, value: _in.Vector[_common._TensorRefInput] | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_common._TensorRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[CommandQueue]: ...

CommandQueueDict = TypedDict("CommandQueueDict", {
    "name": _in.Text | None,
    "queue_id": _in.Int | None,
    "commands": _in.Vector[_CommandInput] | None,
    "inputs": _in.Vector[_common._TensorRefInput] | None,
    "outputs": _in.Vector[_common._TensorRefInput] | None,
}, total=False)

_CommandQueueInput: TypeAlias = _core.Offset[CommandQueue] | CommandQueueDict | CommandQueue | _in.UntypedDict

class CommandType(_classes.Member):
    CpuCommand = "CpuCommand"
    CreateBufferCommand = "CreateBufferCommand"
    CreateEventCommand = "CreateEventCommand"
    CreateGlobalSemaphoreCommand = "CreateGlobalSemaphoreCommand"
    CreateLocalSemaphoreCommand = "CreateLocalSemaphoreCommand"
    DeallocateBufferCommand = "DeallocateBufferCommand"
    EnqueueProgramCommand = "EnqueueProgramCommand"
    EnqueueReadBufferCommand = "EnqueueReadBufferCommand"
    EnqueueRecordEventCommand = "EnqueueRecordEventCommand"
    EnqueueWaitForEventCommand = "EnqueueWaitForEventCommand"
    EnqueueWriteBufferCommand = "EnqueueWriteBufferCommand"
    EventQueryCommand = "EventQueryCommand"
    EventSynchronizeCommand = "EventSynchronizeCommand"
    FinishCommand = "FinishCommand"
    HostAllocCommand = "HostAllocCommand"
    MemrefCopyCommand = "MemrefCopyCommand"
    MeshShardCommand = "MeshShardCommand"
    ResetGlobalSemaphoreCommand = "ResetGlobalSemaphoreCommand"
    ReturnCommand = "ReturnCommand"
    dispatch = "dispatch"
    finish = "finish"
    host_alloc = "host_alloc"
    host_dealloc = "host_dealloc"
    host_read = "host_read"
    host_write = "host_write"

_CommandTypeInput: TypeAlias = Literal["CpuCommand", "CreateBufferCommand", "CreateEventCommand", "CreateGlobalSemaphoreCommand", "CreateLocalSemaphoreCommand", "DeallocateBufferCommand", "EnqueueProgramCommand", "EnqueueReadBufferCommand", "EnqueueRecordEventCommand", "EnqueueWaitForEventCommand", "EnqueueWriteBufferCommand", "EventQueryCommand", "EventSynchronizeCommand", "FinishCommand", "HostAllocCommand", "MemrefCopyCommand", "MeshShardCommand", "ResetGlobalSemaphoreCommand", "ReturnCommand", "dispatch", "finish", "host_alloc", "host_dealloc", "host_read", "host_write", "NONE"] | CommandType | _in.Int

class ComputeConfig(_KernelConfigMember, _KernelConfigTypeMember):
    __slots__ = ()
    math_fidelity: Final[_common.MathFidelity]
    fp32_dest_acc_en: Final[bool]
    dst_full_sync_en: Final[bool]
    math_approx_mode: Final[bool]
    unpack_to_dest_mode: Final[_core.Vector[_common.UnpackToDestMode] | _core.Vector[UnpackToDestMode] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, math_fidelity: _common._MathFidelityInput | None = None, fp32_dest_acc_en: _in.Bool | None = None, dst_full_sync_en: _in.Bool | None = None, math_approx_mode: _in.Bool | None = None, unpack_to_dest_mode: _in.Vector[_common._UnpackToDestModeInput | _UnpackToDestModeInput] | None = None) -> _core.Offset[ComputeConfig]: ...
    @staticmethod
    def dumps(tree: ComputeConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ComputeConfig: ...

class ComputeConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ComputeConfig]]
    def add_math_fidelity(self, value: _common._MathFidelityInput | None) -> None: ...
    def add_fp32_dest_acc_en(self, value: _in.Bool | None) -> None: ...
    def add_dst_full_sync_en(self, value: _in.Bool | None) -> None: ...
    def add_math_approx_mode(self, value: _in.Bool | None) -> None: ...
    def add_unpack_to_dest_mode(self, value: _in.Vector[_common._UnpackToDestModeInput | _UnpackToDestModeInput] | None) -> None: ...
    def finish(self) -> _core.Offset[ComputeConfig]: ...

ComputeConfigDict = TypedDict("ComputeConfigDict", {
    "math_fidelity": _common._MathFidelityInput | None,
    "fp32_dest_acc_en": _in.Bool | None,
    "dst_full_sync_en": _in.Bool | None,
    "math_approx_mode": _in.Bool | None,
    "unpack_to_dest_mode": _in.Vector[_common._UnpackToDestModeInput | _UnpackToDestModeInput] | None,
}, total=False)

_ComputeConfigInput: TypeAlias = _core.Offset[ComputeConfig] | ComputeConfigDict | ComputeConfig | _in.UntypedDict

class ConstantBuffer16(_HostBufferMember):
    __slots__ = ()
    data: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, data: _in.Vector[_in.Int] | None = None) -> _core.Offset[ConstantBuffer16]: ...
    @staticmethod
    def dumps(tree: ConstantBuffer16Dict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ConstantBuffer16: ...

class ConstantBuffer16Builder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstantBuffer16]]
    def add_data(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[ConstantBuffer16]: ...

ConstantBuffer16Dict = TypedDict("ConstantBuffer16Dict", {
    "data": _in.Vector[_in.Int] | None,
}, total=False)

_ConstantBuffer16Input: TypeAlias = _core.Offset[ConstantBuffer16] | ConstantBuffer16Dict | ConstantBuffer16 | _in.UntypedDict

class ConstantBuffer32(_HostBufferMember):
    __slots__ = ()
    data: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, data: _in.Vector[_in.Int] | None = None) -> _core.Offset[ConstantBuffer32]: ...
    @staticmethod
    def dumps(tree: ConstantBuffer32Dict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ConstantBuffer32: ...

class ConstantBuffer32Builder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstantBuffer32]]
    def add_data(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[ConstantBuffer32]: ...

ConstantBuffer32Dict = TypedDict("ConstantBuffer32Dict", {
    "data": _in.Vector[_in.Int] | None,
}, total=False)

_ConstantBuffer32Input: TypeAlias = _core.Offset[ConstantBuffer32] | ConstantBuffer32Dict | ConstantBuffer32 | _in.UntypedDict

class ConstantBuffer8(_HostBufferMember):
    __slots__ = ()
    data: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, data: _in.Bytes | None = None) -> _core.Offset[ConstantBuffer8]: ...
    @staticmethod
    def dumps(tree: ConstantBuffer8Dict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ConstantBuffer8: ...

class ConstantBuffer8Builder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstantBuffer8]]
    def add_data(self, value: _in.Bytes | None) -> None: ...
    def finish(self) -> _core.Offset[ConstantBuffer8]: ...

ConstantBuffer8Dict = TypedDict("ConstantBuffer8Dict", {
    "data": _in.Bytes | None,
}, total=False)

_ConstantBuffer8Input: TypeAlias = _core.Offset[ConstantBuffer8] | ConstantBuffer8Dict | ConstantBuffer8 | _in.UntypedDict

class CoreType(_classes.Member):
    ETH = "ETH"
    WORKER = "WORKER"

_CoreTypeInput: TypeAlias = Literal["ETH", "WORKER"] | _ttnn.CoreType | CoreType | _in.Int

class CpuCommand(_CommandTypeMember):
    __slots__ = ()
    ins: Final[_core.Vector[BufferRef] | Any]
    outs: Final[_core.Vector[BufferRef] | Any]
    func_name: Final[str | Any]
    dylib_id: Final[int]
    out: Final[BufferRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ins: _in.Vector[_BufferRefInput] | None = None, outs: _in.Vector[_BufferRefInput] | None = None, func_name: _in.Text | None = None, dylib_id: _in.Int | None = None, out: _BufferRefInput | None = None) -> _core.Offset[CpuCommand]: ...
    @staticmethod
    def dumps(tree: CpuCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CpuCommand: ...

class CpuCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CpuCommand]]
    def add_ins(self, value: _in.Vector[_BufferRefInput] | None) -> None: ...
    def add_outs(self, value: _in.Vector[_BufferRefInput] | None) -> None: ...
    def add_func_name(self, value: _in.Text | None) -> None: ...
    def add_dylib_id(self, value: _in.Int | None) -> None: ...
    def add_out(self, value: _BufferRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[CpuCommand]: ...

CpuCommandDict = TypedDict("CpuCommandDict", {
    "ins": _in.Vector[_BufferRefInput] | None,
    "outs": _in.Vector[_BufferRefInput] | None,
    "func_name": _in.Text | None,
    "dylib_id": _in.Int | None,
    "out": _BufferRefInput | None,
}, total=False)

_CpuCommandInput: TypeAlias = _core.Offset[CpuCommand] | CpuCommandDict | CpuCommand | _in.UntypedDict

class CreateBufferCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[CreateBufferCommand]: ...
    @staticmethod
    def dumps(tree: CreateBufferCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CreateBufferCommand: ...

class CreateBufferCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateBufferCommand]]
    def add_ref(self, value: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[CreateBufferCommand]: ...

CreateBufferCommandDict = TypedDict("CreateBufferCommandDict", {
    "ref": _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_CreateBufferCommandInput: TypeAlias = _core.Offset[CreateBufferCommand] | CreateBufferCommandDict | CreateBufferCommand | _in.UntypedDict

class CreateEventCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _common._EventRefInput | None = None) -> _core.Offset[CreateEventCommand]: ...
    @staticmethod
    def dumps(tree: CreateEventCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CreateEventCommand: ...

class CreateEventCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateEventCommand]]
    def add_ref(self, value: _common._EventRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[CreateEventCommand]: ...

CreateEventCommandDict = TypedDict("CreateEventCommandDict", {
    "ref": _common._EventRefInput | None,
}, total=False)

_CreateEventCommandInput: TypeAlias = _core.Offset[CreateEventCommand] | CreateEventCommandDict | CreateEventCommand | _in.UntypedDict

class CreateGlobalSemaphoreCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[GlobalSemaphoreRef | Any]
    initial_value: Final[int]
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _GlobalSemaphoreRefInput | None = None, initial_value: _in.Int | None = None, core_range_set: _in.Vector[_common._Dim2dRangeInput] | None = None) -> _core.Offset[CreateGlobalSemaphoreCommand]: ...
    @staticmethod
    def dumps(tree: CreateGlobalSemaphoreCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CreateGlobalSemaphoreCommand: ...

class CreateGlobalSemaphoreCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateGlobalSemaphoreCommand]]
    def add_ref(self, value: _GlobalSemaphoreRefInput | None) -> None: ...
    def add_initial_value(self, value: _in.Int | None) -> None: ...
    def add_core_range_set(self, value: _in.Vector[_common._Dim2dRangeInput] | None) -> None: ...
    def finish(self) -> _core.Offset[CreateGlobalSemaphoreCommand]: ...

CreateGlobalSemaphoreCommandDict = TypedDict("CreateGlobalSemaphoreCommandDict", {
    "ref": _GlobalSemaphoreRefInput | None,
    "initial_value": _in.Int | None,
    "core_range_set": _in.Vector[_common._Dim2dRangeInput] | None,
}, total=False)

_CreateGlobalSemaphoreCommandInput: TypeAlias = _core.Offset[CreateGlobalSemaphoreCommand] | CreateGlobalSemaphoreCommandDict | CreateGlobalSemaphoreCommand | _in.UntypedDict

class CreateLocalSemaphoreCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[LocalSemaphoreRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _LocalSemaphoreRefInput | None = None) -> _core.Offset[CreateLocalSemaphoreCommand]: ...
    @staticmethod
    def dumps(tree: CreateLocalSemaphoreCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CreateLocalSemaphoreCommand: ...

class CreateLocalSemaphoreCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateLocalSemaphoreCommand]]
    def add_ref(self, value: _LocalSemaphoreRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[CreateLocalSemaphoreCommand]: ...

CreateLocalSemaphoreCommandDict = TypedDict("CreateLocalSemaphoreCommandDict", {
    "ref": _LocalSemaphoreRefInput | None,
}, total=False)

_CreateLocalSemaphoreCommandInput: TypeAlias = _core.Offset[CreateLocalSemaphoreCommand] | CreateLocalSemaphoreCommandDict | CreateLocalSemaphoreCommand | _in.UntypedDict

class DeallocateBufferCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[DeallocateBufferCommand]: ...
    @staticmethod
    def dumps(tree: DeallocateBufferCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DeallocateBufferCommand: ...

class DeallocateBufferCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeallocateBufferCommand]]
    def add_ref(self, value: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[DeallocateBufferCommand]: ...

DeallocateBufferCommandDict = TypedDict("DeallocateBufferCommandDict", {
    "ref": _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_DeallocateBufferCommandInput: TypeAlias = _core.Offset[DeallocateBufferCommand] | DeallocateBufferCommandDict | DeallocateBufferCommand | _in.UntypedDict

class DeviceProgram(_core.Table):
    __slots__ = ()
    inputs: Final[_core.Vector[BufferRef] | _core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    outputs: Final[_core.Vector[BufferRef] | _core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    command_queues: Final[_core.Vector[CommandQueue] | Any]
    mesh: Final[MeshDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, inputs: _in.Vector[_BufferRefInput | _TensorRefInput | _common._TensorRefInput] | None = None, outputs: _in.Vector[_BufferRefInput | _TensorRefInput | _common._TensorRefInput] | None = None, command_queues: _in.Vector[_CommandQueueInput] | None = None, mesh: _MeshDescInput | None = None) -> _core.Offset[DeviceProgram]: ...
    @staticmethod
    def dumps(tree: DeviceProgramDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DeviceProgram: ...

class DeviceProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeviceProgram]]
    def add_inputs(self, value: _in.Vector[_BufferRefInput | _TensorRefInput | _common._TensorRefInput] | None) -> None: ...
    def add_outputs(self, value: _in.Vector[_BufferRefInput | _TensorRefInput | _common._TensorRefInput] | None) -> None: ...
    def add_command_queues(self, value: _in.Vector[_CommandQueueInput] | None) -> None: ...
    def add_mesh(self, value: _MeshDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[DeviceProgram]: ...

DeviceProgramDict = TypedDict("DeviceProgramDict", {
    "inputs": _in.Vector[_BufferRefInput | _TensorRefInput | _common._TensorRefInput] | None,
    "outputs": _in.Vector[_BufferRefInput | _TensorRefInput | _common._TensorRefInput] | None,
    "command_queues": _in.Vector[_CommandQueueInput] | None,
    "mesh": _MeshDescInput | None,
}, total=False)

_DeviceProgramInput: TypeAlias = _core.Offset[DeviceProgram] | DeviceProgramDict | DeviceProgram | _in.UntypedDict

class DispatchCommand(_CommandTypeMember):
    __slots__ = ()
    operands: Final[_core.Vector[_common.TensorRef] | Any]
    programs: Final[_core.Vector[DispatchProgram] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operands: _in.Vector[_common._TensorRefInput] | None = None, programs: _in.Vector[_DispatchProgramInput] | None = None) -> _core.Offset[DispatchCommand]: ...
    @staticmethod
    def dumps(tree: DispatchCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DispatchCommand: ...

class DispatchCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DispatchCommand]]
    def add_operands(self, value: _in.Vector[_common._TensorRefInput] | None) -> None: ...
    def add_programs(self, value: _in.Vector[_DispatchProgramInput] | None) -> None: ...
    def finish(self) -> _core.Offset[DispatchCommand]: ...

DispatchCommandDict = TypedDict("DispatchCommandDict", {
    "operands": _in.Vector[_common._TensorRefInput] | None,
    "programs": _in.Vector[_DispatchProgramInput] | None,
}, total=False)

_DispatchCommandInput: TypeAlias = _core.Offset[DispatchCommand] | DispatchCommandDict | DispatchCommand | _in.UntypedDict

class DispatchProgram(_core.Table):
    __slots__ = ()
    kernels: Final[_core.Vector[KernelDesc] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernels: _in.Vector[_KernelDescInput] | None = None) -> _core.Offset[DispatchProgram]: ...
    @staticmethod
    def dumps(tree: DispatchProgramDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DispatchProgram: ...

class DispatchProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DispatchProgram]]
    def add_kernels(self, value: _in.Vector[_KernelDescInput] | None) -> None: ...
    def finish(self) -> _core.Offset[DispatchProgram]: ...

DispatchProgramDict = TypedDict("DispatchProgramDict", {
    "kernels": _in.Vector[_KernelDescInput] | None,
}, total=False)

_DispatchProgramInput: TypeAlias = _core.Offset[DispatchProgram] | DispatchProgramDict | DispatchProgram | _in.UntypedDict

class EnqueueProgramCommand(_CommandTypeMember):
    __slots__ = ()
    arg_refs_type: Final[_core.Vector[ArgRef] | Any]
    arg_refs: Final[_core.Vector[BufferRef | GlobalSemaphoreRef | LocalSemaphoreRef] | Any]
    cbs: Final[_core.Vector[CBRef] | Any]
    program: Final[ProgramDesc | Any]
    fabric_connection_configs: Final[_core.Vector[_common.FabricConnectionConfig] | Any]
    fabric_connection_config: Final[_common.FabricConnectionConfig | FabricConnectionConfig | Any]
    buffers: Final[_core.Vector[BufferRef] | Any]
    operands: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, arg_refs_type: _in.Vector[_ArgRefInput] | None = None, arg_refs: _in.Vector[_ArgRefMemberInput] | None = None, cbs: _in.Vector[_CBRefInput] | None = None, program: _ProgramDescInput | None = None, fabric_connection_configs: _in.Vector[_common._FabricConnectionConfigInput] | None = None, fabric_connection_config: _common._FabricConnectionConfigInput | _FabricConnectionConfigInput | None = None, buffers: _in.Vector[_BufferRefInput] | None = None, operands: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None = None) -> _core.Offset[EnqueueProgramCommand]: ...
    @staticmethod
    def dumps(tree: EnqueueProgramCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EnqueueProgramCommand: ...

class EnqueueProgramCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueProgramCommand]]
    def add_arg_refs_type(self, value: _in.Vector[_ArgRefInput] | None) -> None: ...
    def add_arg_refs(self, value: _in.Vector[_ArgRefMemberInput] | None) -> None: ...
    def add_cbs(self, value: _in.Vector[_CBRefInput] | None) -> None: ...
    def add_program(self, value: _ProgramDescInput | None) -> None: ...
    def add_fabric_connection_configs(self, value: _in.Vector[_common._FabricConnectionConfigInput] | None) -> None: ...
    def add_fabric_connection_config(self, value: _common._FabricConnectionConfigInput | _FabricConnectionConfigInput | None) -> None: ...
    def add_buffers(self, value: _in.Vector[_BufferRefInput] | None) -> None: ...
    def add_operands(self, value: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[EnqueueProgramCommand]: ...

EnqueueProgramCommandDict = TypedDict("EnqueueProgramCommandDict", {
    "arg_refs_type": _in.Vector[_ArgRefInput] | None,
    "arg_refs": _in.Vector[_ArgRefMemberInput] | None,
    "cbs": _in.Vector[_CBRefInput] | None,
    "program": _ProgramDescInput | None,
    "fabric_connection_configs": _in.Vector[_common._FabricConnectionConfigInput] | None,
    "fabric_connection_config": _common._FabricConnectionConfigInput | _FabricConnectionConfigInput | None,
    "buffers": _in.Vector[_BufferRefInput] | None,
    "operands": _in.Vector[_TensorRefInput | _common._TensorRefInput] | None,
}, total=False)

_EnqueueProgramCommandInput: TypeAlias = _core.Offset[EnqueueProgramCommand] | EnqueueProgramCommandDict | EnqueueProgramCommand | _in.UntypedDict

class EnqueueReadBufferCommand(_CommandTypeMember):
    __slots__ = ()
    src: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    dst: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None = None, dst: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None = None) -> _core.Offset[EnqueueReadBufferCommand]: ...
    @staticmethod
    def dumps(tree: EnqueueReadBufferCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EnqueueReadBufferCommand: ...

class EnqueueReadBufferCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueReadBufferCommand]]
    def add_src(self, value: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_dst(self, value: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EnqueueReadBufferCommand]: ...

EnqueueReadBufferCommandDict = TypedDict("EnqueueReadBufferCommandDict", {
    "src": _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None,
    "dst": _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None,
}, total=False)

_EnqueueReadBufferCommandInput: TypeAlias = _core.Offset[EnqueueReadBufferCommand] | EnqueueReadBufferCommandDict | EnqueueReadBufferCommand | _in.UntypedDict

class EnqueueRecordEventCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _common._EventRefInput | None = None) -> _core.Offset[EnqueueRecordEventCommand]: ...
    @staticmethod
    def dumps(tree: EnqueueRecordEventCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EnqueueRecordEventCommand: ...

class EnqueueRecordEventCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueRecordEventCommand]]
    def add_ref(self, value: _common._EventRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EnqueueRecordEventCommand]: ...

EnqueueRecordEventCommandDict = TypedDict("EnqueueRecordEventCommandDict", {
    "ref": _common._EventRefInput | None,
}, total=False)

_EnqueueRecordEventCommandInput: TypeAlias = _core.Offset[EnqueueRecordEventCommand] | EnqueueRecordEventCommandDict | EnqueueRecordEventCommand | _in.UntypedDict

class EnqueueWaitForEventCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _common._EventRefInput | None = None) -> _core.Offset[EnqueueWaitForEventCommand]: ...
    @staticmethod
    def dumps(tree: EnqueueWaitForEventCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EnqueueWaitForEventCommand: ...

class EnqueueWaitForEventCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueWaitForEventCommand]]
    def add_ref(self, value: _common._EventRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EnqueueWaitForEventCommand]: ...

EnqueueWaitForEventCommandDict = TypedDict("EnqueueWaitForEventCommandDict", {
    "ref": _common._EventRefInput | None,
}, total=False)

_EnqueueWaitForEventCommandInput: TypeAlias = _core.Offset[EnqueueWaitForEventCommand] | EnqueueWaitForEventCommandDict | EnqueueWaitForEventCommand | _in.UntypedDict

class EnqueueWriteBufferCommand(_CommandTypeMember):
    __slots__ = ()
    src: Final[BufferRef | TensorRef | _common.TensorRef | ConstantBuffer16 | ConstantBuffer32 | ConstantBuffer8 | Any]
    dst: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    src_type: Final[HostBuffer | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: _BufferRefInput | _TensorRefInput | _HostBufferMemberInput | _common._TensorRefInput | None = None, dst: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None = None, src_type: _HostBufferInput | None = None) -> _core.Offset[EnqueueWriteBufferCommand]: ...
    @staticmethod
    def dumps(tree: EnqueueWriteBufferCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EnqueueWriteBufferCommand: ...

class EnqueueWriteBufferCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueWriteBufferCommand]]
    def add_src(self, value: _BufferRefInput | _TensorRefInput | _HostBufferMemberInput | _common._TensorRefInput | None) -> None: ...
    def add_dst(self, value: _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None) -> None: ...
    def add_src_type(self, value: _HostBufferInput | None) -> None: ...
    def finish(self) -> _core.Offset[EnqueueWriteBufferCommand]: ...

EnqueueWriteBufferCommandDict = TypedDict("EnqueueWriteBufferCommandDict", {
    "src": _BufferRefInput | _TensorRefInput | _HostBufferMemberInput | _common._TensorRefInput | None,
    "dst": _BufferRefInput | _TensorRefInput | _common._TensorRefInput | None,
    "src_type": _HostBufferInput | None,
}, total=False)

_EnqueueWriteBufferCommandInput: TypeAlias = _core.Offset[EnqueueWriteBufferCommand] | EnqueueWriteBufferCommandDict | EnqueueWriteBufferCommand | _in.UntypedDict

class EthType(_classes.Member):
    Receiver = "Receiver"
    Sender = "Sender"

_EthTypeInput: TypeAlias = Literal["Receiver", "Sender"] | EthType | _in.Int

class EthernetConfig(_KernelConfigMember, _KernelConfigTypeMember):
    __slots__ = ()
    eth_type: Final[EthType]
    noc_index: Final[_common.NocIndex | NocIndex]
    @staticmethod
    def create(fbb: _core.Builder, /, *, eth_type: _EthTypeInput | None = None, noc_index: _common._NocIndexInput | _NocIndexInput | None = None) -> _core.Offset[EthernetConfig]: ...
    @staticmethod
    def dumps(tree: EthernetConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EthernetConfig: ...

class EthernetConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EthernetConfig]]
    def add_eth_type(self, value: _EthTypeInput | None) -> None: ...
    def add_noc_index(self, value: _common._NocIndexInput | _NocIndexInput | None) -> None: ...
    def finish(self) -> _core.Offset[EthernetConfig]: ...

EthernetConfigDict = TypedDict("EthernetConfigDict", {
    "eth_type": _EthTypeInput | None,
    "noc_index": _common._NocIndexInput | _NocIndexInput | None,
}, total=False)

_EthernetConfigInput: TypeAlias = _core.Offset[EthernetConfig] | EthernetConfigDict | EthernetConfig | _in.UntypedDict

class EventQueryCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _common._EventRefInput | None = None) -> _core.Offset[EventQueryCommand]: ...
    @staticmethod
    def dumps(tree: EventQueryCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EventQueryCommand: ...

class EventQueryCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EventQueryCommand]]
    def add_ref(self, value: _common._EventRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EventQueryCommand]: ...

EventQueryCommandDict = TypedDict("EventQueryCommandDict", {
    "ref": _common._EventRefInput | None,
}, total=False)

_EventQueryCommandInput: TypeAlias = _core.Offset[EventQueryCommand] | EventQueryCommandDict | EventQueryCommand | _in.UntypedDict

class EventSynchronizeCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _common._EventRefInput | None = None) -> _core.Offset[EventSynchronizeCommand]: ...
    @staticmethod
    def dumps(tree: EventSynchronizeCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EventSynchronizeCommand: ...

class EventSynchronizeCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EventSynchronizeCommand]]
    def add_ref(self, value: _common._EventRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[EventSynchronizeCommand]: ...

EventSynchronizeCommandDict = TypedDict("EventSynchronizeCommandDict", {
    "ref": _common._EventRefInput | None,
}, total=False)

_EventSynchronizeCommandInput: TypeAlias = _core.Offset[EventSynchronizeCommand] | EventSynchronizeCommandDict | EventSynchronizeCommand | _in.UntypedDict

class FabricConnectionConfig(_core.Table):
    __slots__ = ()
    noc_index: Final[NocIndex]
    topology: Final[_common.Topology]
    cluster_axis: Final[int]
    num_links: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, noc_index: _NocIndexInput | None = None, topology: _common._TopologyInput | None = None, cluster_axis: _in.Int | None = None, num_links: _in.Int | None = None) -> _core.Offset[FabricConnectionConfig]: ...
    @staticmethod
    def dumps(tree: FabricConnectionConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FabricConnectionConfig: ...

class FabricConnectionConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FabricConnectionConfig]]
    def add_noc_index(self, value: _NocIndexInput | None) -> None: ...
    def add_topology(self, value: _common._TopologyInput | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_num_links(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[FabricConnectionConfig]: ...

FabricConnectionConfigDict = TypedDict("FabricConnectionConfigDict", {
    "noc_index": _NocIndexInput | None,
    "topology": _common._TopologyInput | None,
    "cluster_axis": _in.Int | None,
    "num_links": _in.Int | None,
}, total=False)

_FabricConnectionConfigInput: TypeAlias = _core.Offset[FabricConnectionConfig] | FabricConnectionConfigDict | _common.FabricConnectionConfig | FabricConnectionConfig | _in.UntypedDict

class FinishCommand(_CommandTypeMember):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /) -> _core.Offset[FinishCommand]: ...
    @staticmethod
    def dumps(tree: FinishCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FinishCommand: ...

class FinishCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FinishCommand]]
    def finish(self) -> _core.Offset[FinishCommand]: ...

FinishCommandDict = TypedDict("FinishCommandDict", {
}, total=False)

_FinishCommandInput: TypeAlias = _core.Offset[FinishCommand] | FinishCommandDict | FinishCommand | _in.UntypedDict

class GlobalSemaphoreRef(_ArgRefMember):
    __slots__ = ()
    global_id: Final[int]
    address: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None, address: _in.Int | None = None) -> _core.Offset[GlobalSemaphoreRef]: ...
    @staticmethod
    def dumps(tree: GlobalSemaphoreRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GlobalSemaphoreRef: ...

class GlobalSemaphoreRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GlobalSemaphoreRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def add_address(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[GlobalSemaphoreRef]: ...

GlobalSemaphoreRefDict = TypedDict("GlobalSemaphoreRefDict", {
    "global_id": _in.Int | None,
    "address": _in.Int | None,
}, total=False)

_GlobalSemaphoreRefInput: TypeAlias = _core.Offset[GlobalSemaphoreRef] | GlobalSemaphoreRefDict | _ttnn.GlobalSemaphoreRef | GlobalSemaphoreRef | _core.Handle | _in.UntypedDict

class HostAllocCommand(_CommandTypeMember):
    __slots__ = ()
    dst: Final[BufferRef | Any]
    data: Final[_types.Array | Any]
    src: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dst: _BufferRefInput | None = None, data: _in.Bytes | None = None, src: _common._TensorRefInput | None = None) -> _core.Offset[HostAllocCommand]: ...
    @staticmethod
    def dumps(tree: HostAllocCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> HostAllocCommand: ...

class HostAllocCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[HostAllocCommand]]
    def add_dst(self, value: _BufferRefInput | None) -> None: ...
    def add_data(self, value: _in.Bytes | None) -> None: ...
    def add_src(self, value: _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[HostAllocCommand]: ...

HostAllocCommandDict = TypedDict("HostAllocCommandDict", {
    "dst": _BufferRefInput | None,
    "data": _in.Bytes | None,
    "src": _common._TensorRefInput | None,
}, total=False)

_HostAllocCommandInput: TypeAlias = _core.Offset[HostAllocCommand] | HostAllocCommandDict | HostAllocCommand | _in.UntypedDict

class HostBuffer(_classes.Member):
    ConstantBuffer16 = "ConstantBuffer16"
    ConstantBuffer32 = "ConstantBuffer32"
    ConstantBuffer8 = "ConstantBuffer8"
    TensorRef = "TensorRef"

_HostBufferInput: TypeAlias = Literal["ConstantBuffer16", "ConstantBuffer32", "ConstantBuffer8", "TensorRef", "NONE"] | HostBuffer | _in.Int

class HostDeallocCommand(_CommandTypeMember):
    __slots__ = ()
    src: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: _common._TensorRefInput | None = None) -> _core.Offset[HostDeallocCommand]: ...
    @staticmethod
    def dumps(tree: HostDeallocCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> HostDeallocCommand: ...

class HostDeallocCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[HostDeallocCommand]]
    def add_src(self, value: _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[HostDeallocCommand]: ...

HostDeallocCommandDict = TypedDict("HostDeallocCommandDict", {
    "src": _common._TensorRefInput | None,
}, total=False)

_HostDeallocCommandInput: TypeAlias = _core.Offset[HostDeallocCommand] | HostDeallocCommandDict | HostDeallocCommand | _in.UntypedDict

class HostReadCommand(_CommandTypeMember):
    __slots__ = ()
    src: Final[_common.TensorRef | Any]
    dst: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: _common._TensorRefInput | None = None, dst: _common._TensorRefInput | None = None) -> _core.Offset[HostReadCommand]: ...
    @staticmethod
    def dumps(tree: HostReadCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> HostReadCommand: ...

class HostReadCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[HostReadCommand]]
    def add_src(self, value: _common._TensorRefInput | None) -> None: ...
    def add_dst(self, value: _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[HostReadCommand]: ...

HostReadCommandDict = TypedDict("HostReadCommandDict", {
    "src": _common._TensorRefInput | None,
    "dst": _common._TensorRefInput | None,
}, total=False)

_HostReadCommandInput: TypeAlias = _core.Offset[HostReadCommand] | HostReadCommandDict | HostReadCommand | _in.UntypedDict

class HostWriteCommand(_CommandTypeMember):
    __slots__ = ()
    src: Final[_common.TensorRef | Any]
    dst: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: _common._TensorRefInput | None = None, dst: _common._TensorRefInput | None = None) -> _core.Offset[HostWriteCommand]: ...
    @staticmethod
    def dumps(tree: HostWriteCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> HostWriteCommand: ...

class HostWriteCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[HostWriteCommand]]
    def add_src(self, value: _common._TensorRefInput | None) -> None: ...
    def add_dst(self, value: _common._TensorRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[HostWriteCommand]: ...

HostWriteCommandDict = TypedDict("HostWriteCommandDict", {
    "src": _common._TensorRefInput | None,
    "dst": _common._TensorRefInput | None,
}, total=False)

_HostWriteCommandInput: TypeAlias = _core.Offset[HostWriteCommand] | HostWriteCommandDict | HostWriteCommand | _in.UntypedDict

class InterleavedBufferConfig(_BufferConfigMember):
    __slots__ = ()
    size: Final[int]
    page_size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, size: _in.Int | None = None, page_size: _in.Int | None = None) -> _core.Offset[InterleavedBufferConfig]: ...
    @staticmethod
    def dumps(tree: InterleavedBufferConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> InterleavedBufferConfig: ...

class InterleavedBufferConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[InterleavedBufferConfig]]
    def add_size(self, value: _in.Int | None) -> None: ...
    def add_page_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[InterleavedBufferConfig]: ...

InterleavedBufferConfigDict = TypedDict("InterleavedBufferConfigDict", {
    "size": _in.Int | None,
    "page_size": _in.Int | None,
}, total=False)

_InterleavedBufferConfigInput: TypeAlias = _core.Offset[InterleavedBufferConfig] | InterleavedBufferConfigDict | InterleavedBufferConfig | _in.UntypedDict

class Kernel(_classes.Member):
    KernelBinary = "KernelBinary"
    KernelSource = "KernelSource"

_KernelInput: TypeAlias = Literal["KernelBinary", "KernelSource", "NONE"] | Kernel | _in.Int

class KernelArg(_core.Table):
    __slots__ = ()
    arg_type: Final[KernelArgType | Any]
    arg: Final[KernelArgBufferAddress | KernelArgCBPort | KernelArgGlobalSemaphore | KernelArgLocalSemaphore | KernelArgNamedArgument | KernelArgScalar | KernelArgSemaphore | KernelArgTensorAccessorArgs | Any]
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

_KernelArgInput: TypeAlias = _core.Offset[KernelArg] | KernelArgDict | _ttnn.KernelArg | KernelArg | _in.UntypedDict

class KernelArgBufferAddress(_KernelArgTypeMember):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: _in.Int | None = None) -> _core.Offset[KernelArgBufferAddress]: ...
    @staticmethod
    def dumps(tree: KernelArgBufferAddressDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgBufferAddress: ...

class KernelArgBufferAddressBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgBufferAddress]]
    def add_operand_idx(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgBufferAddress]: ...

KernelArgBufferAddressDict = TypedDict("KernelArgBufferAddressDict", {
    "operand_idx": _in.Int | None,
}, total=False)

_KernelArgBufferAddressInput: TypeAlias = _core.Offset[KernelArgBufferAddress] | KernelArgBufferAddressDict | _ttnn.KernelArgBufferAddress | KernelArgBufferAddress | _in.UntypedDict

class KernelArgCBPort(_KernelArgTypeMember):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: _in.Int | None = None) -> _core.Offset[KernelArgCBPort]: ...
    @staticmethod
    def dumps(tree: KernelArgCBPortDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgCBPort: ...

class KernelArgCBPortBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgCBPort]]
    def add_operand_idx(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgCBPort]: ...

KernelArgCBPortDict = TypedDict("KernelArgCBPortDict", {
    "operand_idx": _in.Int | None,
}, total=False)

_KernelArgCBPortInput: TypeAlias = _core.Offset[KernelArgCBPort] | KernelArgCBPortDict | KernelArgCBPort | _in.UntypedDict

class KernelArgGlobalSemaphore(_KernelArgTypeMember):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: _in.Int | None = None) -> _core.Offset[KernelArgGlobalSemaphore]: ...
    @staticmethod
    def dumps(tree: KernelArgGlobalSemaphoreDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgGlobalSemaphore: ...

class KernelArgGlobalSemaphoreBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgGlobalSemaphore]]
    def add_operand_idx(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgGlobalSemaphore]: ...

KernelArgGlobalSemaphoreDict = TypedDict("KernelArgGlobalSemaphoreDict", {
    "operand_idx": _in.Int | None,
}, total=False)

_KernelArgGlobalSemaphoreInput: TypeAlias = _core.Offset[KernelArgGlobalSemaphore] | KernelArgGlobalSemaphoreDict | _ttnn.KernelArgGlobalSemaphore | KernelArgGlobalSemaphore | _in.UntypedDict

class KernelArgLocalSemaphore(_KernelArgTypeMember):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: _in.Int | None = None) -> _core.Offset[KernelArgLocalSemaphore]: ...
    @staticmethod
    def dumps(tree: KernelArgLocalSemaphoreDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgLocalSemaphore: ...

class KernelArgLocalSemaphoreBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgLocalSemaphore]]
    def add_operand_idx(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgLocalSemaphore]: ...

KernelArgLocalSemaphoreDict = TypedDict("KernelArgLocalSemaphoreDict", {
    "operand_idx": _in.Int | None,
}, total=False)

_KernelArgLocalSemaphoreInput: TypeAlias = _core.Offset[KernelArgLocalSemaphore] | KernelArgLocalSemaphoreDict | KernelArgLocalSemaphore | _in.UntypedDict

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

_KernelArgNamedArgumentInput: TypeAlias = _core.Offset[KernelArgNamedArgument] | KernelArgNamedArgumentDict | _ttnn.KernelArgNamedArgument | KernelArgNamedArgument | _in.UntypedDict

class KernelArgScalar(_KernelArgTypeMember):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: _in.Int | None = None) -> _core.Offset[KernelArgScalar]: ...
    @staticmethod
    def dumps(tree: KernelArgScalarDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgScalar: ...

class KernelArgScalarBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgScalar]]
    def add_operand_idx(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgScalar]: ...

KernelArgScalarDict = TypedDict("KernelArgScalarDict", {
    "operand_idx": _in.Int | None,
}, total=False)

_KernelArgScalarInput: TypeAlias = _core.Offset[KernelArgScalar] | KernelArgScalarDict | _ttnn.KernelArgScalar | KernelArgScalar | _in.UntypedDict

class KernelArgSemaphore(_KernelArgTypeMember):
    __slots__ = ()
    initial_value: Final[int]
    core_type: Final[CoreType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, initial_value: _in.Int | None = None, core_type: _CoreTypeInput | None = None) -> _core.Offset[KernelArgSemaphore]: ...
    @staticmethod
    def dumps(tree: KernelArgSemaphoreDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgSemaphore: ...

class KernelArgSemaphoreBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgSemaphore]]
    def add_initial_value(self, value: _in.Int | None) -> None: ...
    def add_core_type(self, value: _CoreTypeInput | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgSemaphore]: ...

KernelArgSemaphoreDict = TypedDict("KernelArgSemaphoreDict", {
    "initial_value": _in.Int | None,
    "core_type": _CoreTypeInput | None,
}, total=False)

_KernelArgSemaphoreInput: TypeAlias = _core.Offset[KernelArgSemaphore] | KernelArgSemaphoreDict | KernelArgSemaphore | _in.UntypedDict

class KernelArgTensorAccessorArgs(_KernelArgTypeMember):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: _in.Int | None = None) -> _core.Offset[KernelArgTensorAccessorArgs]: ...
    @staticmethod
    def dumps(tree: KernelArgTensorAccessorArgsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgTensorAccessorArgs: ...

class KernelArgTensorAccessorArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgTensorAccessorArgs]]
    def add_operand_idx(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgTensorAccessorArgs]: ...

KernelArgTensorAccessorArgsDict = TypedDict("KernelArgTensorAccessorArgsDict", {
    "operand_idx": _in.Int | None,
}, total=False)

_KernelArgTensorAccessorArgsInput: TypeAlias = _core.Offset[KernelArgTensorAccessorArgs] | KernelArgTensorAccessorArgsDict | _ttnn.KernelArgTensorAccessorArgs | KernelArgTensorAccessorArgs | _in.UntypedDict

class KernelArgType(_classes.Member):
    KernelArgBufferAddress = "KernelArgBufferAddress"
    KernelArgCBPort = "KernelArgCBPort"
    KernelArgGlobalSemaphore = "KernelArgGlobalSemaphore"
    KernelArgLocalSemaphore = "KernelArgLocalSemaphore"
    KernelArgNamedArgument = "KernelArgNamedArgument"
    KernelArgScalar = "KernelArgScalar"
    KernelArgSemaphore = "KernelArgSemaphore"
    KernelArgTensorAccessorArgs = "KernelArgTensorAccessorArgs"

_KernelArgTypeInput: TypeAlias = Literal["KernelArgBufferAddress", "KernelArgCBPort", "KernelArgGlobalSemaphore", "KernelArgLocalSemaphore", "KernelArgNamedArgument", "KernelArgScalar", "KernelArgSemaphore", "KernelArgTensorAccessorArgs", "NONE"] | _ttnn.KernelArgType | KernelArgType | _in.Int

class KernelArgs(_core.Table):
    __slots__ = ()
    crt_args: Final[_core.Vector[KernelArg] | Any]
    rt_args: Final[_core.Vector[KernelArg] | Any]
    ct_args: Final[_core.Vector[KernelArg] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, crt_args: _in.Vector[_KernelArgInput] | None = None, rt_args: _in.Vector[_KernelArgInput] | None = None, ct_args: _in.Vector[_KernelArgInput] | None = None) -> _core.Offset[KernelArgs]: ...
    @staticmethod
    def dumps(tree: KernelArgsDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelArgs: ...

class KernelArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgs]]
    def add_crt_args(self, value: _in.Vector[_KernelArgInput] | None) -> None: ...
    def add_rt_args(self, value: _in.Vector[_KernelArgInput] | None) -> None: ...
    def add_ct_args(self, value: _in.Vector[_KernelArgInput] | None) -> None: ...
    def finish(self) -> _core.Offset[KernelArgs]: ...

KernelArgsDict = TypedDict("KernelArgsDict", {
    "crt_args": _in.Vector[_KernelArgInput] | None,
    "rt_args": _in.Vector[_KernelArgInput] | None,
    "ct_args": _in.Vector[_KernelArgInput] | None,
}, total=False)

_KernelArgsInput: TypeAlias = _core.Offset[KernelArgs] | KernelArgsDict | KernelArgs | _in.UntypedDict

class KernelBinary(_KernelMember):
    __slots__ = ()
    core_type: Final[BinaryType]
    data: Final[_types.Array | Any]
    debug_source: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_type: _BinaryTypeInput | None = None, data: _in.Bytes | None = None, debug_source: _in.Text | None = None) -> _core.Offset[KernelBinary]: ...
    @staticmethod
    def dumps(tree: KernelBinaryDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelBinary: ...

class KernelBinaryBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelBinary]]
    def add_core_type(self, value: _BinaryTypeInput | None) -> None: ...
    def add_data(self, value: _in.Bytes | None) -> None: ...
    def add_debug_source(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[KernelBinary]: ...

KernelBinaryDict = TypedDict("KernelBinaryDict", {
    "core_type": _BinaryTypeInput | None,
    "data": _in.Bytes | None,
    "debug_source": _in.Text | None,
}, total=False)

_KernelBinaryInput: TypeAlias = _core.Offset[KernelBinary] | KernelBinaryDict | KernelBinary | _in.UntypedDict

class KernelConfig(_core.Table):
    __slots__ = ()
    kernel_type: Final[Kernel | Any]
    kernel: Final[KernelBinary | KernelSource | Any]
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    args: Final[KernelArgs | Any]
    type_type: Final[KernelConfigType | Any]
    type: Final[ComputeConfig | EthernetConfig | NocConfig | Any]
    debug_info: Final[str | Any]
    symbol: Final[str | Any]
    loc: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernel_type: _KernelInput | None = None, kernel: _KernelMemberInput | None = None, core_range_set: _in.Vector[_common._Dim2dRangeInput] | None = None, args: _KernelArgsInput | None = None, type_type: _KernelConfigTypeInput | None = None, type: _KernelConfigTypeMemberInput | None = None, debug_info: _in.Text | None = None, symbol: _in.Text | None = None, loc: _in.Text | None = None) -> _core.Offset[KernelConfig]: ...
    @staticmethod
    def dumps(tree: KernelConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelConfig: ...

class KernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelConfig]]
    def add_kernel_type(self, value: _KernelInput | None) -> None: ...
    def add_kernel(self, value: _KernelMemberInput | None) -> None: ...
    def add_core_range_set(self, value: _in.Vector[_common._Dim2dRangeInput] | None) -> None: ...
    def add_args(self, value: _KernelArgsInput | None) -> None: ...
    def add_type_type(self, value: _KernelConfigTypeInput | None) -> None: ...
    def add_type(self, value: _KernelConfigTypeMemberInput | None) -> None: ...
    def add_debug_info(self, value: _in.Text | None) -> None: ...
    def add_symbol(self, value: _in.Text | None) -> None: ...
    def add_loc(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[KernelConfig]: ...

KernelConfigDict = TypedDict("KernelConfigDict", {
    "kernel_type": _KernelInput | None,
    "kernel": _KernelMemberInput | None,
    "core_range_set": _in.Vector[_common._Dim2dRangeInput] | None,
    "args": _KernelArgsInput | None,
    "type_type": _KernelConfigTypeInput | None,
    "type": _KernelConfigTypeMemberInput | None,
    "debug_info": _in.Text | None,
    "symbol": _in.Text | None,
    "loc": _in.Text | None,
}, total=False)

_KernelConfigInput: TypeAlias = _core.Offset[KernelConfig] | KernelConfigDict | KernelConfig | _in.UntypedDict

class KernelConfigType(_classes.Member):
    ComputeConfig = "ComputeConfig"
    EthernetConfig = "EthernetConfig"
    NocConfig = "NocConfig"

_KernelConfigTypeInput: TypeAlias = Literal["ComputeConfig", "EthernetConfig", "NocConfig", "NONE"] | KernelConfigType | _in.Int

class KernelDesc(_core.Table):
    __slots__ = ()
    kernel_type: Final[Kernel | Any]
    kernel: Final[KernelBinary | KernelSource | Any]
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    cbs: Final[_core.Vector[CBRef] | _core.Vector[_common.CBRef] | Any]
    runtime_args_type: Final[_core.Vector[RuntimeArg] | Any]
    runtime_args: Final[_core.Vector[RuntimeArgSemaphoreAddress | RuntimeArgTensorAddress] | Any]
    debug_info: Final[str | Any]
    core_range: Final[_common.Dim2dRange | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernel_type: _KernelInput | None = None, kernel: _KernelMemberInput | None = None, core_range_set: _in.Vector[_common._Dim2dRangeInput] | None = None, cbs: _in.Vector[_CBRefInput | _common._CBRefInput] | None = None, runtime_args_type: _in.Vector[_RuntimeArgInput] | None = None, runtime_args: _in.Vector[_RuntimeArgMemberInput] | None = None, debug_info: _in.Text | None = None, core_range: _common._Dim2dRangeInput | None = None) -> _core.Offset[KernelDesc]: ...
    @staticmethod
    def dumps(tree: KernelDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelDesc: ...

class KernelDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelDesc]]
    def add_kernel_type(self, value: _KernelInput | None) -> None: ...
    def add_kernel(self, value: _KernelMemberInput | None) -> None: ...
    def add_core_range_set(self, value: _in.Vector[_common._Dim2dRangeInput] | None) -> None: ...
    def add_cbs(self, value: _in.Vector[_CBRefInput | _common._CBRefInput] | None) -> None: ...
    def add_runtime_args_type(self, value: _in.Vector[_RuntimeArgInput] | None) -> None: ...
    def add_runtime_args(self, value: _in.Vector[_RuntimeArgMemberInput] | None) -> None: ...
    def add_debug_info(self, value: _in.Text | None) -> None: ...
    def add_core_range(self, value: _common._Dim2dRangeInput | None) -> None: ...
    def finish(self) -> _core.Offset[KernelDesc]: ...

KernelDescDict = TypedDict("KernelDescDict", {
    "kernel_type": _KernelInput | None,
    "kernel": _KernelMemberInput | None,
    "core_range_set": _in.Vector[_common._Dim2dRangeInput] | None,
    "cbs": _in.Vector[_CBRefInput | _common._CBRefInput] | None,
    "runtime_args_type": _in.Vector[_RuntimeArgInput] | None,
    "runtime_args": _in.Vector[_RuntimeArgMemberInput] | None,
    "debug_info": _in.Text | None,
    "core_range": _common._Dim2dRangeInput | None,
}, total=False)

_KernelDescInput: TypeAlias = _core.Offset[KernelDesc] | KernelDescDict | KernelDesc | _in.UntypedDict

class KernelSource(_KernelMember):
    __slots__ = ()
    source: Final[str | Any]
    config_type: Final[Any]
    config: Final[ComputeConfig | EthernetConfig | NocConfig | TensixConfig | Any]
    source_type: Final[SourceType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, source: _in.Text | None = None, config_type: Any | None = None, config: _KernelConfigMemberInput | None = None, source_type: _SourceTypeInput | None = None) -> _core.Offset[KernelSource]: ...
    @staticmethod
    def dumps(tree: KernelSourceDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> KernelSource: ...

class KernelSourceBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelSource]]
    def add_source(self, value: _in.Text | None) -> None: ...
    def add_config_type(self, value: Any | None) -> None: ...
    def add_config(self, value: _KernelConfigMemberInput | None) -> None: ...
    def add_source_type(self, value: _SourceTypeInput | None) -> None: ...
    def finish(self) -> _core.Offset[KernelSource]: ...

KernelSourceDict = TypedDict("KernelSourceDict", {
    "source": _in.Text | None,
    "config_type": Any | None,
    "config": _KernelConfigMemberInput | None,
    "source_type": _SourceTypeInput | None,
}, total=False)

_KernelSourceInput: TypeAlias = _core.Offset[KernelSource] | KernelSourceDict | KernelSource | _in.UntypedDict

class LayoutDesc(_core.Table):
    __slots__ = ()
    memory_desc: Final[MemoryDesc | Any]
    oob_val: Final[_common.OOBVal]
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, memory_desc: _MemoryDescInput | None = None, oob_val: _common._OOBValInput | None = None, core_range_set: _in.Vector[_common._Dim2dRangeInput] | None = None) -> _core.Offset[LayoutDesc]: ...
    @staticmethod
    def dumps(tree: LayoutDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LayoutDesc: ...

class LayoutDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayoutDesc]]
    def add_memory_desc(self, value: _MemoryDescInput | None) -> None: ...
    def add_oob_val(self, value: _common._OOBValInput | None) -> None: ...
    def add_core_range_set(self, value: _in.Vector[_common._Dim2dRangeInput] | None) -> None: ...
    def finish(self) -> _core.Offset[LayoutDesc]: ...

LayoutDescDict = TypedDict("LayoutDescDict", {
    "memory_desc": _MemoryDescInput | None,
    "oob_val": _common._OOBValInput | None,
    "core_range_set": _in.Vector[_common._Dim2dRangeInput] | None,
}, total=False)

_LayoutDescInput: TypeAlias = _core.Offset[LayoutDesc] | LayoutDescDict | _common.LayoutDesc | _ttnn.LayoutDesc | LayoutDesc | _in.UntypedDict

class LocalSemaphoreRef(_ArgRefMember):
    __slots__ = ()
    global_id: Final[int]
    initial_value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None, initial_value: _in.Int | None = None) -> _core.Offset[LocalSemaphoreRef]: ...
    @staticmethod
    def dumps(tree: LocalSemaphoreRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LocalSemaphoreRef: ...

class LocalSemaphoreRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LocalSemaphoreRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def add_initial_value(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[LocalSemaphoreRef]: ...

LocalSemaphoreRefDict = TypedDict("LocalSemaphoreRefDict", {
    "global_id": _in.Int | None,
    "initial_value": _in.Int | None,
}, total=False)

_LocalSemaphoreRefInput: TypeAlias = _core.Offset[LocalSemaphoreRef] | LocalSemaphoreRefDict | LocalSemaphoreRef | _core.Handle | _in.UntypedDict

class MemoryDesc(_core.Table):
    __slots__ = ()
    data_type: Final[_common.DataType]
    shape: Final[_core.Vector[int] | Any]
    tile_shape: Final[_common.Dim2d | Any]
    memory_space: Final[_common.MemorySpace]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, data_type: _common._DataTypeInput | None = None, shape: _in.Vector[_in.Int] | None = None, tile_shape: _common._Dim2dInput | None = None, memory_space: _common._MemorySpaceInput | None = None, size: _in.Int | None = None) -> _core.Offset[MemoryDesc]: ...
    @staticmethod
    def dumps(tree: MemoryDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MemoryDesc: ...

class MemoryDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryDesc]]
    def add_data_type(self, value: _common._DataTypeInput | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_tile_shape(self, value: _common._Dim2dInput | None) -> None: ...
    def add_memory_space(self, value: _common._MemorySpaceInput | None) -> None: ...
    def add_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[MemoryDesc]: ...

MemoryDescDict = TypedDict("MemoryDescDict", {
    "data_type": _common._DataTypeInput | None,
    "shape": _in.Vector[_in.Int] | None,
    "tile_shape": _common._Dim2dInput | None,
    "memory_space": _common._MemorySpaceInput | None,
    "size": _in.Int | None,
}, total=False)

_MemoryDescInput: TypeAlias = _core.Offset[MemoryDesc] | MemoryDescDict | _common.MemoryDesc | _ttnn.MemoryDesc | MemoryDesc | _in.UntypedDict

class MemrefCopyCommand(_CommandTypeMember):
    __slots__ = ()
    src: Final[BufferRef | Any]
    dst: Final[BufferRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: _BufferRefInput | None = None, dst: _BufferRefInput | None = None) -> _core.Offset[MemrefCopyCommand]: ...
    @staticmethod
    def dumps(tree: MemrefCopyCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MemrefCopyCommand: ...

class MemrefCopyCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemrefCopyCommand]]
    def add_src(self, value: _BufferRefInput | None) -> None: ...
    def add_dst(self, value: _BufferRefInput | None) -> None: ...
    def finish(self) -> _core.Offset[MemrefCopyCommand]: ...

MemrefCopyCommandDict = TypedDict("MemrefCopyCommandDict", {
    "src": _BufferRefInput | None,
    "dst": _BufferRefInput | None,
}, total=False)

_MemrefCopyCommandInput: TypeAlias = _core.Offset[MemrefCopyCommand] | MemrefCopyCommandDict | MemrefCopyCommand | _in.UntypedDict

class MeshDesc(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    mesh_shape: Final[_core.Vector[int] | Any]
    mesh_offset: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: _in.Text | None = None, mesh_shape: _in.Vector[_in.Int] | None = None, mesh_offset: _in.Vector[_in.Int] | None = None) -> _core.Offset[MeshDesc]: ...
    @staticmethod
    def dumps(tree: MeshDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshDesc: ...

class MeshDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshDesc]]
    def add_name(self, value: _in.Text | None) -> None: ...
    def add_mesh_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_mesh_offset(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[MeshDesc]: ...

MeshDescDict = TypedDict("MeshDescDict", {
    "name": _in.Text | None,
    "mesh_shape": _in.Vector[_in.Int] | None,
    "mesh_offset": _in.Vector[_in.Int] | None,
}, total=False)

_MeshDescInput: TypeAlias = _core.Offset[MeshDesc] | MeshDescDict | MeshDesc | _in.UntypedDict

class MeshShardCommand(_CommandTypeMember):
    __slots__ = ()
    src: Final[BufferRef | Any]
    dst: Final[BufferRef | Any]
    shard_type: Final[_common.MeshShardType]
    shard_direction: Final[_common.MeshShardDirection]
    shard_shape: Final[_core.Vector[int] | Any]
    shard_dims: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: _BufferRefInput | None = None, dst: _BufferRefInput | None = None, shard_type: _common._MeshShardTypeInput | None = None, shard_direction: _common._MeshShardDirectionInput | None = None, shard_shape: _in.Vector[_in.Int] | None = None, shard_dims: _in.Vector[_in.Int] | None = None) -> _core.Offset[MeshShardCommand]: ...
    @staticmethod
    def dumps(tree: MeshShardCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MeshShardCommand: ...

class MeshShardCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshShardCommand]]
    def add_src(self, value: _BufferRefInput | None) -> None: ...
    def add_dst(self, value: _BufferRefInput | None) -> None: ...
    def add_shard_type(self, value: _common._MeshShardTypeInput | None) -> None: ...
    def add_shard_direction(self, value: _common._MeshShardDirectionInput | None) -> None: ...
    def add_shard_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_shard_dims(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[MeshShardCommand]: ...

MeshShardCommandDict = TypedDict("MeshShardCommandDict", {
    "src": _BufferRefInput | None,
    "dst": _BufferRefInput | None,
    "shard_type": _common._MeshShardTypeInput | None,
    "shard_direction": _common._MeshShardDirectionInput | None,
    "shard_shape": _in.Vector[_in.Int] | None,
    "shard_dims": _in.Vector[_in.Int] | None,
}, total=False)

_MeshShardCommandInput: TypeAlias = _core.Offset[MeshShardCommand] | MeshShardCommandDict | MeshShardCommand | _in.UntypedDict

class MetalBuffer(_BufferDetailMember):
    __slots__ = ()
    buffer_type: Final[_common.BufferType]
    buffer_config_type: Final[BufferConfig | Any]
    buffer_config: Final[InterleavedBufferConfig | ShardedBufferConfig | Any]
    circular_buffer_config: Final[CircularBufferConfig | Any]
    sharded_buffer_config: Final[ShardedBufferConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, buffer_type: _common._BufferTypeInput | None = None, buffer_config_type: _BufferConfigInput | None = None, buffer_config: _BufferConfigMemberInput | None = None, circular_buffer_config: _CircularBufferConfigInput | None = None, sharded_buffer_config: _ShardedBufferConfigInput | None = None) -> _core.Offset[MetalBuffer]: ...
    @staticmethod
    def dumps(tree: MetalBufferDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MetalBuffer: ...

class MetalBufferBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MetalBuffer]]
    def add_buffer_type(self, value: _common._BufferTypeInput | None) -> None: ...
    def add_buffer_config_type(self, value: _BufferConfigInput | None) -> None: ...
    def add_buffer_config(self, value: _BufferConfigMemberInput | None) -> None: ...
    def add_circular_buffer_config(self, value: _CircularBufferConfigInput | None) -> None: ...
    def add_sharded_buffer_config(self, value: _ShardedBufferConfigInput | None) -> None: ...
    def finish(self) -> _core.Offset[MetalBuffer]: ...

MetalBufferDict = TypedDict("MetalBufferDict", {
    "buffer_type": _common._BufferTypeInput | None,
    "buffer_config_type": _BufferConfigInput | None,
    "buffer_config": _BufferConfigMemberInput | None,
    "circular_buffer_config": _CircularBufferConfigInput | None,
    "sharded_buffer_config": _ShardedBufferConfigInput | None,
}, total=False)

_MetalBufferInput: TypeAlias = _core.Offset[MetalBuffer] | MetalBufferDict | MetalBuffer | _in.UntypedDict

class NocConfig(_KernelConfigMember, _KernelConfigTypeMember):
    __slots__ = ()
    processor: Final[_common.DataMovementProcessor]
    noc_index: Final[_common.NocIndex | NocIndex]
    fabric_config_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, processor: _common._DataMovementProcessorInput | None = None, noc_index: _common._NocIndexInput | _NocIndexInput | None = None, fabric_config_index: _in.Int | None = None) -> _core.Offset[NocConfig]: ...
    @staticmethod
    def dumps(tree: NocConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> NocConfig: ...

class NocConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NocConfig]]
    def add_processor(self, value: _common._DataMovementProcessorInput | None) -> None: ...
    def add_noc_index(self, value: _common._NocIndexInput | _NocIndexInput | None) -> None: ...
    def add_fabric_config_index(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[NocConfig]: ...

NocConfigDict = TypedDict("NocConfigDict", {
    "processor": _common._DataMovementProcessorInput | None,
    "noc_index": _common._NocIndexInput | _NocIndexInput | None,
    "fabric_config_index": _in.Int | None,
}, total=False)

_NocConfigInput: TypeAlias = _core.Offset[NocConfig] | NocConfigDict | NocConfig | _in.UntypedDict

class NocIndex(_classes.Member):
    Noc0 = "Noc0"
    Noc1 = "Noc1"

_NocIndexInput: TypeAlias = Literal["Noc0", "Noc1"] | _common.NocIndex | NocIndex | _in.Int

class Program(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    inputs: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    outputs: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    device_programs: Final[_core.Vector[DeviceProgram] | Any]
    debug_info: Final[_common.DebugInfo | Any]
    private: Final[bool]
    mesh_shape: Final[_common.Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: _in.Text | None = None, inputs: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None = None, outputs: _in.Vector[_TensorRefInput | _common._TensorRefInput] | None = None, device_programs: _in.Vector[_DeviceProgramInput] | None = None, debug_info: _common._DebugInfoInput | None = None, private: _in.Bool | None = None, mesh_shape: _common._Dim2dInput | None = None) -> _core.Offset[Program]: ...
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
    def add_device_programs(self, value: _in.Vector[_DeviceProgramInput] | None) -> None: ...
    def add_debug_info(self, value: _common._DebugInfoInput | None) -> None: ...
    def add_private(self, value: _in.Bool | None) -> None: ...
    def add_mesh_shape(self, value: _common._Dim2dInput | None) -> None: ...
    def finish(self) -> _core.Offset[Program]: ...

ProgramDict = TypedDict("ProgramDict", {
    "name": _in.Text | None,
    "inputs": _in.Vector[_TensorRefInput | _common._TensorRefInput] | None,
    "outputs": _in.Vector[_TensorRefInput | _common._TensorRefInput] | None,
    "device_programs": _in.Vector[_DeviceProgramInput] | None,
    "debug_info": _common._DebugInfoInput | None,
    "private": _in.Bool | None,
    "mesh_shape": _common._Dim2dInput | None,
}, total=False)

_ProgramInput: TypeAlias = _core.Offset[Program] | ProgramDict | _ttnn.Program | Program | _in.UntypedDict

class ProgramDesc(_core.Table):
    __slots__ = ()
    kernels: Final[_core.Vector[KernelConfig] | _core.Vector[KernelDesc] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernels: _in.Vector[_KernelConfigInput | _KernelDescInput] | None = None) -> _core.Offset[ProgramDesc]: ...
    @staticmethod
    def dumps(tree: ProgramDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ProgramDesc: ...

class ProgramDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ProgramDesc]]
    def add_kernels(self, value: _in.Vector[_KernelConfigInput | _KernelDescInput] | None) -> None: ...
    def finish(self) -> _core.Offset[ProgramDesc]: ...

ProgramDescDict = TypedDict("ProgramDescDict", {
    "kernels": _in.Vector[_KernelConfigInput | _KernelDescInput] | None,
}, total=False)

_ProgramDescInput: TypeAlias = _core.Offset[ProgramDesc] | ProgramDescDict | ProgramDesc | _in.UntypedDict

class ResetGlobalSemaphoreCommand(_CommandTypeMember):
    __slots__ = ()
    ref: Final[GlobalSemaphoreRef | Any]
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: _GlobalSemaphoreRefInput | None = None, value: _in.Int | None = None) -> _core.Offset[ResetGlobalSemaphoreCommand]: ...
    @staticmethod
    def dumps(tree: ResetGlobalSemaphoreCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ResetGlobalSemaphoreCommand: ...

class ResetGlobalSemaphoreCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ResetGlobalSemaphoreCommand]]
    def add_ref(self, value: _GlobalSemaphoreRefInput | None) -> None: ...
    def add_value(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[ResetGlobalSemaphoreCommand]: ...

ResetGlobalSemaphoreCommandDict = TypedDict("ResetGlobalSemaphoreCommandDict", {
    "ref": _GlobalSemaphoreRefInput | None,
    "value": _in.Int | None,
}, total=False)

_ResetGlobalSemaphoreCommandInput: TypeAlias = _core.Offset[ResetGlobalSemaphoreCommand] | ResetGlobalSemaphoreCommandDict | ResetGlobalSemaphoreCommand | _in.UntypedDict

class ReturnCommand(_CommandTypeMember):
    __slots__ = ()
    results: Final[_core.Vector[BufferRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, results: _in.Vector[_BufferRefInput] | None = None) -> _core.Offset[ReturnCommand]: ...
    @staticmethod
    def dumps(tree: ReturnCommandDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ReturnCommand: ...

class ReturnCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReturnCommand]]
    def add_results(self, value: _in.Vector[_BufferRefInput] | None) -> None: ...
    def finish(self) -> _core.Offset[ReturnCommand]: ...

ReturnCommandDict = TypedDict("ReturnCommandDict", {
    "results": _in.Vector[_BufferRefInput] | None,
}, total=False)

_ReturnCommandInput: TypeAlias = _core.Offset[ReturnCommand] | ReturnCommandDict | ReturnCommand | _in.UntypedDict

class RuntimeArg(_classes.Member):
    RuntimeArgSemaphoreAddress = "RuntimeArgSemaphoreAddress"
    RuntimeArgTensorAddress = "RuntimeArgTensorAddress"

_RuntimeArgInput: TypeAlias = Literal["RuntimeArgSemaphoreAddress", "RuntimeArgTensorAddress", "NONE"] | RuntimeArg | _in.Int

class RuntimeArgSemaphoreAddress(_RuntimeArgMember):
    __slots__ = ()
    initial_value: Final[int]
    core_type: Final[CoreType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, initial_value: _in.Int | None = None, core_type: _CoreTypeInput | None = None) -> _core.Offset[RuntimeArgSemaphoreAddress]: ...
    @staticmethod
    def dumps(tree: RuntimeArgSemaphoreAddressDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RuntimeArgSemaphoreAddress: ...

class RuntimeArgSemaphoreAddressBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RuntimeArgSemaphoreAddress]]
    def add_initial_value(self, value: _in.Int | None) -> None: ...
    def add_core_type(self, value: _CoreTypeInput | None) -> None: ...
    def finish(self) -> _core.Offset[RuntimeArgSemaphoreAddress]: ...

RuntimeArgSemaphoreAddressDict = TypedDict("RuntimeArgSemaphoreAddressDict", {
    "initial_value": _in.Int | None,
    "core_type": _CoreTypeInput | None,
}, total=False)

_RuntimeArgSemaphoreAddressInput: TypeAlias = _core.Offset[RuntimeArgSemaphoreAddress] | RuntimeArgSemaphoreAddressDict | RuntimeArgSemaphoreAddress | _in.UntypedDict

class RuntimeArgTensorAddress(_RuntimeArgMember):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: _in.Int | None = None) -> _core.Offset[RuntimeArgTensorAddress]: ...
    @staticmethod
    def dumps(tree: RuntimeArgTensorAddressDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> RuntimeArgTensorAddress: ...

class RuntimeArgTensorAddressBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RuntimeArgTensorAddress]]
    def add_operand_idx(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[RuntimeArgTensorAddress]: ...

RuntimeArgTensorAddressDict = TypedDict("RuntimeArgTensorAddressDict", {
    "operand_idx": _in.Int | None,
}, total=False)

_RuntimeArgTensorAddressInput: TypeAlias = _core.Offset[RuntimeArgTensorAddress] | RuntimeArgTensorAddressDict | RuntimeArgTensorAddress | _in.UntypedDict

class ShardSpec(_core.Table):
    __slots__ = ()
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    shard_shape: Final[_common.Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: _in.Vector[_common._Dim2dRangeInput] | None = None, shard_shape: _common._Dim2dInput | None = None) -> _core.Offset[ShardSpec]: ...
    @staticmethod
    def dumps(tree: ShardSpecDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ShardSpec: ...

class ShardSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardSpec]]
    def add_core_range_set(self, value: _in.Vector[_common._Dim2dRangeInput] | None) -> None: ...
    def add_shard_shape(self, value: _common._Dim2dInput | None) -> None: ...
    def finish(self) -> _core.Offset[ShardSpec]: ...

ShardSpecDict = TypedDict("ShardSpecDict", {
    "core_range_set": _in.Vector[_common._Dim2dRangeInput] | None,
    "shard_shape": _common._Dim2dInput | None,
}, total=False)

_ShardSpecInput: TypeAlias = _core.Offset[ShardSpec] | ShardSpecDict | _common.ShardSpec | _ttnn.ShardSpec | ShardSpec | _in.UntypedDict

class ShardSpecBuffer(_core.Table):
    __slots__ = ()
    shard_spec: Final[ShardSpec | Any]
    page_shape: Final[_common.Dim2d | Any]
    tensor_shape_in_pages: Final[_common.Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_spec: _ShardSpecInput | None = None, page_shape: _common._Dim2dInput | None = None, tensor_shape_in_pages: _common._Dim2dInput | None = None) -> _core.Offset[ShardSpecBuffer]: ...
    @staticmethod
    def dumps(tree: ShardSpecBufferDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ShardSpecBuffer: ...

class ShardSpecBufferBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardSpecBuffer]]
    def add_shard_spec(self, value: _ShardSpecInput | None) -> None: ...
    def add_page_shape(self, value: _common._Dim2dInput | None) -> None: ...
    def add_tensor_shape_in_pages(self, value: _common._Dim2dInput | None) -> None: ...
    def finish(self) -> _core.Offset[ShardSpecBuffer]: ...

ShardSpecBufferDict = TypedDict("ShardSpecBufferDict", {
    "shard_spec": _ShardSpecInput | None,
    "page_shape": _common._Dim2dInput | None,
    "tensor_shape_in_pages": _common._Dim2dInput | None,
}, total=False)

_ShardSpecBufferInput: TypeAlias = _core.Offset[ShardSpecBuffer] | ShardSpecBufferDict | ShardSpecBuffer | _in.UntypedDict

class ShardedBufferConfig(_BufferConfigMember):
    __slots__ = ()
    size: Final[int]
    page_size: Final[int]
    shard_spec_buffer: Final[ShardSpecBuffer | Any]
    buffer_distribution_spec: Final[BufferDistributionSpec | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, size: _in.Int | None = None, page_size: _in.Int | None = None, shard_spec_buffer: _ShardSpecBufferInput | None = None, buffer_distribution_spec: _BufferDistributionSpecInput | None = None) -> _core.Offset[ShardedBufferConfig]: ...
    @staticmethod
    def dumps(tree: ShardedBufferConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ShardedBufferConfig: ...

class ShardedBufferConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardedBufferConfig]]
    def add_size(self, value: _in.Int | None) -> None: ...
    def add_page_size(self, value: _in.Int | None) -> None: ...
    def add_shard_spec_buffer(self, value: _ShardSpecBufferInput | None) -> None: ...
    def add_buffer_distribution_spec(self, value: _BufferDistributionSpecInput | None) -> None: ...
    def finish(self) -> _core.Offset[ShardedBufferConfig]: ...

ShardedBufferConfigDict = TypedDict("ShardedBufferConfigDict", {
    "size": _in.Int | None,
    "page_size": _in.Int | None,
    "shard_spec_buffer": _ShardSpecBufferInput | None,
    "buffer_distribution_spec": _BufferDistributionSpecInput | None,
}, total=False)

_ShardedBufferConfigInput: TypeAlias = _core.Offset[ShardedBufferConfig] | ShardedBufferConfigDict | ShardedBufferConfig | _in.UntypedDict

class SourceType(_classes.Member):
    Ethernet = "Ethernet"
    Noc0 = "Noc0"
    Noc1 = "Noc1"
    Tensix = "Tensix"

_SourceTypeInput: TypeAlias = Literal["Ethernet", "Noc0", "Noc1", "Tensix"] | _ttnn.SourceType | SourceType | _in.Int

class SystemBuffer(_BufferDetailMember):
    __slots__ = ()
    stride: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, stride: _in.Vector[_in.Int] | None = None) -> _core.Offset[SystemBuffer]: ...
    @staticmethod
    def dumps(tree: SystemBufferDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SystemBuffer: ...

class SystemBufferBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SystemBuffer]]
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[SystemBuffer]: ...

SystemBufferDict = TypedDict("SystemBufferDict", {
    "stride": _in.Vector[_in.Int] | None,
}, total=False)

_SystemBufferInput: TypeAlias = _core.Offset[SystemBuffer] | SystemBufferDict | SystemBuffer | _in.UntypedDict

class TTMetalBinary(_core.Table):
    __slots__ = ()
    version: Final[_common.Version | Any]
    schema_hash: Final[str | Any]
    ttmlir_git_hash: Final[str | Any]
    system_desc: Final[_common.SystemDesc | Any]
    mlir: Final[_common.MLIR | Any]
    programs: Final[_core.Vector[Program] | Any]
    dylibs: Final[_core.Vector[_common.DynamicLib] | Any]
    command_queues: Final[_core.Vector[CommandQueue] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, version: _common._VersionInput | None = None, schema_hash: _in.Text | None = None, ttmlir_git_hash: _in.Text | None = None, system_desc: _common._SystemDescInput | None = None, mlir: _common._MLIRInput | None = None, programs: _in.Vector[_ProgramInput] | None = None, dylibs: _in.Vector[_common._DynamicLibInput] | None = None, command_queues: _in.Vector[_CommandQueueInput] | None = None) -> _core.Offset[TTMetalBinary]: ...
    @staticmethod
    def dumps(tree: TTMetalBinaryDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TTMetalBinary: ...

class TTMetalBinaryBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TTMetalBinary]]
    def add_version(self, value: _common._VersionInput | None) -> None: ...
    def add_schema_hash(self, value: _in.Text | None) -> None: ...
    def add_ttmlir_git_hash(self, value: _in.Text | None) -> None: ...
    def add_system_desc(self, value: _common._SystemDescInput | None) -> None: ...
    def add_mlir(self, value: _common._MLIRInput | None) -> None: ...
    def add_programs(self, value: _in.Vector[_ProgramInput] | None) -> None: ...
    def add_dylibs(self, value: _in.Vector[_common._DynamicLibInput] | None) -> None: ...
    def add_command_queues(self, value: _in.Vector[_CommandQueueInput] | None) -> None: ...
    def finish(self) -> _core.Offset[TTMetalBinary]: ...

TTMetalBinaryDict = TypedDict("TTMetalBinaryDict", {
    "version": _common._VersionInput | None,
    "schema_hash": _in.Text | None,
    "ttmlir_git_hash": _in.Text | None,
    "system_desc": _common._SystemDescInput | None,
    "mlir": _common._MLIRInput | None,
    "programs": _in.Vector[_ProgramInput] | None,
    "dylibs": _in.Vector[_common._DynamicLibInput] | None,
    "command_queues": _in.Vector[_CommandQueueInput] | None,
}, total=False)

_TTMetalBinaryInput: TypeAlias = _core.Offset[TTMetalBinary] | TTMetalBinaryDict | TTMetalBinary | _in.UntypedDict

class TensixConfig(_KernelConfigMember):
    __slots__ = ()
    math_fidelity: Final[_common.MathFidelity]
    fp32_dest_acc_en: Final[bool]
    math_approx_mode: Final[bool]
    unpack_to_dest_mode: Final[_core.Vector[UnpackToDestMode] | Any]
    preserve_fp32_precision: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, math_fidelity: _common._MathFidelityInput | None = None, fp32_dest_acc_en: _in.Bool | None = None, math_approx_mode: _in.Bool | None = None, unpack_to_dest_mode: _in.Vector[_UnpackToDestModeInput] | None = None, preserve_fp32_precision: _in.Bool | None = None) -> _core.Offset[TensixConfig]: ...
    @staticmethod
    def dumps(tree: TensixConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TensixConfig: ...

class TensixConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensixConfig]]
    def add_math_fidelity(self, value: _common._MathFidelityInput | None) -> None: ...
    def add_fp32_dest_acc_en(self, value: _in.Bool | None) -> None: ...
    def add_math_approx_mode(self, value: _in.Bool | None) -> None: ...
    def add_unpack_to_dest_mode(self, value: _in.Vector[_UnpackToDestModeInput] | None) -> None: ...
    def add_preserve_fp32_precision(self, value: _in.Bool | None) -> None: ...
    def finish(self) -> _core.Offset[TensixConfig]: ...

TensixConfigDict = TypedDict("TensixConfigDict", {
    "math_fidelity": _common._MathFidelityInput | None,
    "fp32_dest_acc_en": _in.Bool | None,
    "math_approx_mode": _in.Bool | None,
    "unpack_to_dest_mode": _in.Vector[_UnpackToDestModeInput] | None,
    "preserve_fp32_precision": _in.Bool | None,
}, total=False)

_TensixConfigInput: TypeAlias = _core.Offset[TensixConfig] | TensixConfigDict | TensixConfig | _in.UntypedDict

class TensorDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    mesh_shape: Final[_core.Vector[int] | Any]
    layout: Final[LayoutDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: _in.Vector[_in.Int] | None = None, mesh_shape: _in.Vector[_in.Int] | None = None, layout: _LayoutDescInput | None = None) -> _core.Offset[TensorDesc]: ...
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
    def finish(self) -> _core.Offset[TensorDesc]: ...

TensorDescDict = TypedDict("TensorDescDict", {
    "shape": _in.Vector[_in.Int] | None,
    "mesh_shape": _in.Vector[_in.Int] | None,
    "layout": _LayoutDescInput | None,
}, total=False)

_TensorDescInput: TypeAlias = _core.Offset[TensorDesc] | TensorDescDict | _common.TensorDesc | _ttnn.TensorDesc | TensorDesc | _in.UntypedDict

class TensorRef(_HostBufferMember):
    __slots__ = ()
    size: Final[int]
    desc: Final[TensorDesc | Any]
    global_id: Final[int]
    address: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, size: _in.Int | None = None, desc: _TensorDescInput | None = None, global_id: _in.Int | None = None, address: _in.Int | None = None) -> _core.Offset[TensorRef]: ...
    @staticmethod
    def dumps(tree: TensorRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TensorRef: ...

class TensorRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorRef]]
    def add_size(self, value: _in.Int | None) -> None: ...
    def add_desc(self, value: _TensorDescInput | None) -> None: ...
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def add_address(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[TensorRef]: ...

TensorRefDict = TypedDict("TensorRefDict", {
    "size": _in.Int | None,
    "desc": _TensorDescInput | None,
    "global_id": _in.Int | None,
    "address": _in.Int | None,
}, total=False)

_TensorRefInput: TypeAlias = _core.Offset[TensorRef] | TensorRefDict | _common.TensorRef | _ttnn.TensorRef | TensorRef | _core.Handle | _in.UntypedDict

class UnpackToDestMode(_classes.Member):
    Default = "Default"
    Fp32 = "Fp32"
    UnpackToDestFp32 = "UnpackToDestFp32"

_UnpackToDestModeInput: TypeAlias = Literal["Default", "Fp32", "UnpackToDestFp32"] | _common.UnpackToDestMode | UnpackToDestMode | _in.Int
