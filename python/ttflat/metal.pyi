# Written by `cargo xtask generate` from rust/flat/catalog. Do not edit.
# mypy: disable-error-code="override"
# `| Any` marks what may be None, without forcing a test at each step of `op.type.out.desc`.
from typing import Any, ClassVar, Final, NamedTuple

from ttflat import _core, _types
from ttflat._tables import classes as _classes
from ttflat import common as _common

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

class ArgRef(_classes.Member):
    BufferRef = "BufferRef"
    GlobalSemaphoreRef = "GlobalSemaphoreRef"
    LocalSemaphoreRef = "LocalSemaphoreRef"

class BinaryType(_classes.Member):
    BRISC = "BRISC"
    ERISC = "ERISC"
    NCRISC = "NCRISC"
    TRISC0 = "TRISC0"
    TRISC1 = "TRISC1"
    TRISC2 = "TRISC2"

class BufferConfig(_classes.Member):
    InterleavedBufferConfig = "InterleavedBufferConfig"
    ShardedBufferConfig = "ShardedBufferConfig"

class BufferDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    host_strides: Final[_core.Vector[int] | Any]
    host_volume: Final[int]
    data_type: Final[_common.DataType]
    element_shape: Final[_common.Dim2d | Any]
    buffer_detail_type: Final[BufferDetail | Any]
    buffer_detail: Final[SystemBuffer | MetalBuffer | Any]
    mesh: Final[str | Any]
    tile_shape: Final[_common.Dim2d | Any]
    memory_space: Final[_common.MemorySpace]
    sharded_buffer_config: Final[ShardedBufferConfig | Any]
    circular_buffer_config: Final[CircularBufferConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: Any = ..., host_strides: Any = ..., host_volume: Any = ..., data_type: Any = ..., element_shape: Any = ..., buffer_detail_type: Any = ..., buffer_detail: Any = ..., mesh: Any = ..., tile_shape: Any = ..., memory_space: Any = ..., sharded_buffer_config: Any = ..., circular_buffer_config: Any = ..., **others: Any) -> _core.Offset: ...

class BufferDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BufferDesc]]
    def add_shape(self, value: Any) -> None: ...
    def add_host_strides(self, value: Any) -> None: ...
    def add_host_volume(self, value: Any) -> None: ...
    def add_data_type(self, value: Any) -> None: ...
    def add_element_shape(self, value: Any) -> None: ...
    def add_buffer_detail_type(self, value: Any) -> None: ...
    def add_buffer_detail(self, value: Any) -> None: ...
    def add_mesh(self, value: Any) -> None: ...
    def add_tile_shape(self, value: Any) -> None: ...
    def add_memory_space(self, value: Any) -> None: ...
    def add_sharded_buffer_config(self, value: Any) -> None: ...
    def add_circular_buffer_config(self, value: Any) -> None: ...

class BufferDetail(_classes.Member):
    MetalBuffer = "MetalBuffer"
    SystemBuffer = "SystemBuffer"

class BufferDistributionSpec(_core.Table):
    __slots__ = ()
    tensor_shape_in_pages: Final[_core.Vector[int] | Any]
    shard_shape_in_pages: Final[_core.Vector[int] | Any]
    cores: Final[_core.Vector[_common.Dim2d] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tensor_shape_in_pages: Any = ..., shard_shape_in_pages: Any = ..., cores: Any = ..., **others: Any) -> _core.Offset: ...

class BufferDistributionSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BufferDistributionSpec]]
    def add_tensor_shape_in_pages(self, value: Any) -> None: ...
    def add_shard_shape_in_pages(self, value: Any) -> None: ...
    def add_cores(self, value: Any) -> None: ...

class BufferRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    address: Final[int]
    desc: Final[BufferDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., address: Any = ..., desc: Any = ..., **others: Any) -> _core.Offset: ...

class BufferRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[BufferRef]]
    def add_global_id(self, value: Any) -> None: ...
    def add_address(self, value: Any) -> None: ...
    def add_desc(self, value: Any) -> None: ...

class CBDesc(_core.Table):
    __slots__ = ()
    port: Final[int]
    memory_desc: Final[MemoryDesc | Any]
    page_size: Final[int]
    num_buffers: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, port: Any = ..., memory_desc: Any = ..., page_size: Any = ..., num_buffers: Any = ..., **others: Any) -> _core.Offset: ...

class CBDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CBDesc]]
    def add_port(self, value: Any) -> None: ...
    def add_memory_desc(self, value: Any) -> None: ...
    def add_page_size(self, value: Any) -> None: ...
    def add_num_buffers(self, value: Any) -> None: ...

class CBRef(_core.Table):
    __slots__ = ()
    port: Final[int]
    buffer_ref: Final[BufferRef | Any]
    global_id: Final[int]
    tensor_ref: Final[TensorRef | Any]
    address: Final[int]
    desc: Final[CBDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, port: Any = ..., buffer_ref: Any = ..., global_id: Any = ..., tensor_ref: Any = ..., address: Any = ..., desc: Any = ..., **others: Any) -> _core.Offset: ...

class CBRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CBRef]]
    def add_port(self, value: Any) -> None: ...
    def add_buffer_ref(self, value: Any) -> None: ...
    def add_global_id(self, value: Any) -> None: ...
    def add_tensor_ref(self, value: Any) -> None: ...
    def add_address(self, value: Any) -> None: ...
    def add_desc(self, value: Any) -> None: ...

class CircularBufferConfig(_core.Table):
    __slots__ = ()
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    total_size: Final[int]
    page_size: Final[int]
    num_buffers: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: Any = ..., total_size: Any = ..., page_size: Any = ..., num_buffers: Any = ..., **others: Any) -> _core.Offset: ...

class CircularBufferConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CircularBufferConfig]]
    def add_core_range_set(self, value: Any) -> None: ...
    def add_total_size(self, value: Any) -> None: ...
    def add_page_size(self, value: Any) -> None: ...
    def add_num_buffers(self, value: Any) -> None: ...

class Command(_core.Table):
    __slots__ = ()
    @property
    def name(self) -> str | None: ...
    type_type: Final[CommandType | Any]
    type: Final[_core.Table | DispatchCommand | HostWriteCommand | HostReadCommand | HostAllocCommand | HostDeallocCommand | FinishCommand | Any]
    loc: Final[str | Any]
    debug_info: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, type_type: Any = ..., type: Any = ..., loc: Any = ..., debug_info: Any = ..., **others: Any) -> _core.Offset: ...

class CommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Command]]
    def add_type_type(self, value: Any) -> None: ...
    def add_type(self, value: Any) -> None: ...
    def add_loc(self, value: Any) -> None: ...
    def add_debug_info(self, value: Any) -> None: ...

class CommandQueue(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    queue_id: Final[int]
    commands: Final[_core.Vector[Command] | Any]
    inputs: Final[_core.Vector[_common.TensorRef] | Any]
    outputs: Final[_core.Vector[_common.TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: Any = ..., queue_id: Any = ..., commands: Any = ..., inputs: Any = ..., outputs: Any = ..., **others: Any) -> _core.Offset: ...

class CommandQueueBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CommandQueue]]
    def add_name(self, value: Any) -> None: ...
    def add_queue_id(self, value: Any) -> None: ...
    def add_commands(self, value: Any) -> None: ...
    def add_inputs(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...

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

class ComputeConfig(_core.Table):
    __slots__ = ()
    math_fidelity: Final[_common.MathFidelity]
    fp32_dest_acc_en: Final[bool]
    dst_full_sync_en: Final[bool]
    math_approx_mode: Final[bool]
    unpack_to_dest_mode: Final[_core.Vector[_common.UnpackToDestMode] | _core.Vector[UnpackToDestMode] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, math_fidelity: Any = ..., fp32_dest_acc_en: Any = ..., dst_full_sync_en: Any = ..., math_approx_mode: Any = ..., unpack_to_dest_mode: Any = ..., **others: Any) -> _core.Offset: ...

class ComputeConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ComputeConfig]]
    def add_math_fidelity(self, value: Any) -> None: ...
    def add_fp32_dest_acc_en(self, value: Any) -> None: ...
    def add_dst_full_sync_en(self, value: Any) -> None: ...
    def add_math_approx_mode(self, value: Any) -> None: ...
    def add_unpack_to_dest_mode(self, value: Any) -> None: ...

class ConstantBuffer16(_core.Table):
    __slots__ = ()
    data: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, data: Any = ..., **others: Any) -> _core.Offset: ...

class ConstantBuffer16Builder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstantBuffer16]]
    def add_data(self, value: Any) -> None: ...

class ConstantBuffer32(_core.Table):
    __slots__ = ()
    data: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, data: Any = ..., **others: Any) -> _core.Offset: ...

class ConstantBuffer32Builder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstantBuffer32]]
    def add_data(self, value: Any) -> None: ...

class ConstantBuffer8(_core.Table):
    __slots__ = ()
    data: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, data: Any = ..., **others: Any) -> _core.Offset: ...

class ConstantBuffer8Builder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ConstantBuffer8]]
    def add_data(self, value: Any) -> None: ...

class CoreType(_classes.Member):
    ETH = "ETH"
    WORKER = "WORKER"

class CpuCommand(_core.Table):
    __slots__ = ()
    ins: Final[_core.Vector[BufferRef] | Any]
    outs: Final[_core.Vector[BufferRef] | Any]
    func_name: Final[str | Any]
    dylib_id: Final[int]
    out: Final[BufferRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ins: Any = ..., outs: Any = ..., func_name: Any = ..., dylib_id: Any = ..., out: Any = ..., **others: Any) -> _core.Offset: ...

class CpuCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CpuCommand]]
    def add_ins(self, value: Any) -> None: ...
    def add_outs(self, value: Any) -> None: ...
    def add_func_name(self, value: Any) -> None: ...
    def add_dylib_id(self, value: Any) -> None: ...
    def add_out(self, value: Any) -> None: ...

class CreateBufferCommand(_core.Table):
    __slots__ = ()
    ref: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., **others: Any) -> _core.Offset: ...

class CreateBufferCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateBufferCommand]]
    def add_ref(self, value: Any) -> None: ...

class CreateEventCommand(_core.Table):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., **others: Any) -> _core.Offset: ...

class CreateEventCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateEventCommand]]
    def add_ref(self, value: Any) -> None: ...

class CreateGlobalSemaphoreCommand(_core.Table):
    __slots__ = ()
    ref: Final[GlobalSemaphoreRef | Any]
    initial_value: Final[int]
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., initial_value: Any = ..., core_range_set: Any = ..., **others: Any) -> _core.Offset: ...

class CreateGlobalSemaphoreCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateGlobalSemaphoreCommand]]
    def add_ref(self, value: Any) -> None: ...
    def add_initial_value(self, value: Any) -> None: ...
    def add_core_range_set(self, value: Any) -> None: ...

class CreateLocalSemaphoreCommand(_core.Table):
    __slots__ = ()
    ref: Final[LocalSemaphoreRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., **others: Any) -> _core.Offset: ...

class CreateLocalSemaphoreCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CreateLocalSemaphoreCommand]]
    def add_ref(self, value: Any) -> None: ...

class DeallocateBufferCommand(_core.Table):
    __slots__ = ()
    ref: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., **others: Any) -> _core.Offset: ...

class DeallocateBufferCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeallocateBufferCommand]]
    def add_ref(self, value: Any) -> None: ...

class DeviceProgram(_core.Table):
    __slots__ = ()
    inputs: Final[_core.Vector[BufferRef] | _core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    outputs: Final[_core.Vector[BufferRef] | _core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    command_queues: Final[_core.Vector[CommandQueue] | Any]
    mesh: Final[MeshDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, inputs: Any = ..., outputs: Any = ..., command_queues: Any = ..., mesh: Any = ..., **others: Any) -> _core.Offset: ...

class DeviceProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeviceProgram]]
    def add_inputs(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...
    def add_command_queues(self, value: Any) -> None: ...
    def add_mesh(self, value: Any) -> None: ...

class DispatchCommand(_core.Table):
    __slots__ = ()
    operands: Final[_core.Vector[_common.TensorRef] | Any]
    programs: Final[_core.Vector[DispatchProgram] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operands: Any = ..., programs: Any = ..., **others: Any) -> _core.Offset: ...

class DispatchCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DispatchCommand]]
    def add_operands(self, value: Any) -> None: ...
    def add_programs(self, value: Any) -> None: ...

class DispatchProgram(_core.Table):
    __slots__ = ()
    kernels: Final[_core.Vector[KernelDesc] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernels: Any = ..., **others: Any) -> _core.Offset: ...

class DispatchProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DispatchProgram]]
    def add_kernels(self, value: Any) -> None: ...

class EnqueueProgramCommand(_core.Table):
    __slots__ = ()
    arg_refs_type: Final[_core.Vector[ArgRef] | Any]
    arg_refs: Final[_core.Vector[BufferRef | GlobalSemaphoreRef | LocalSemaphoreRef] | _core.Vector[BufferRef | GlobalSemaphoreRef] | Any]
    cbs: Final[_core.Vector[CBRef] | Any]
    program: Final[ProgramDesc | Any]
    fabric_connection_configs: Final[_core.Vector[_common.FabricConnectionConfig] | Any]
    fabric_connection_config: Final[_common.FabricConnectionConfig | FabricConnectionConfig | Any]
    buffers: Final[_core.Vector[BufferRef] | Any]
    operands: Final[_core.Vector[TensorRef] | _core.Vector[_common.TensorRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, arg_refs_type: Any = ..., arg_refs: Any = ..., cbs: Any = ..., program: Any = ..., fabric_connection_configs: Any = ..., fabric_connection_config: Any = ..., buffers: Any = ..., operands: Any = ..., **others: Any) -> _core.Offset: ...

class EnqueueProgramCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueProgramCommand]]
    def add_arg_refs_type(self, value: Any) -> None: ...
    def add_arg_refs(self, value: Any) -> None: ...
    def add_cbs(self, value: Any) -> None: ...
    def add_program(self, value: Any) -> None: ...
    def add_fabric_connection_configs(self, value: Any) -> None: ...
    def add_fabric_connection_config(self, value: Any) -> None: ...
    def add_buffers(self, value: Any) -> None: ...
    def add_operands(self, value: Any) -> None: ...

class EnqueueReadBufferCommand(_core.Table):
    __slots__ = ()
    src: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    dst: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: Any = ..., dst: Any = ..., **others: Any) -> _core.Offset: ...

class EnqueueReadBufferCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueReadBufferCommand]]
    def add_src(self, value: Any) -> None: ...
    def add_dst(self, value: Any) -> None: ...

class EnqueueRecordEventCommand(_core.Table):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., **others: Any) -> _core.Offset: ...

class EnqueueRecordEventCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueRecordEventCommand]]
    def add_ref(self, value: Any) -> None: ...

class EnqueueWaitForEventCommand(_core.Table):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., **others: Any) -> _core.Offset: ...

class EnqueueWaitForEventCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueWaitForEventCommand]]
    def add_ref(self, value: Any) -> None: ...

class EnqueueWriteBufferCommand(_core.Table):
    __slots__ = ()
    src: Final[BufferRef | TensorRef | ConstantBuffer8 | ConstantBuffer16 | ConstantBuffer32 | _common.TensorRef | Any]
    dst: Final[BufferRef | TensorRef | _common.TensorRef | Any]
    src_type: Final[HostBuffer | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: Any = ..., dst: Any = ..., src_type: Any = ..., **others: Any) -> _core.Offset: ...

class EnqueueWriteBufferCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EnqueueWriteBufferCommand]]
    def add_src(self, value: Any) -> None: ...
    def add_dst(self, value: Any) -> None: ...
    def add_src_type(self, value: Any) -> None: ...

class EthType(_classes.Member):
    Receiver = "Receiver"
    Sender = "Sender"

class EthernetConfig(_core.Table):
    __slots__ = ()
    eth_type: Final[EthType]
    noc_index: Final[_common.NocIndex | NocIndex]
    @staticmethod
    def create(fbb: _core.Builder, /, *, eth_type: Any = ..., noc_index: Any = ..., **others: Any) -> _core.Offset: ...

class EthernetConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EthernetConfig]]
    def add_eth_type(self, value: Any) -> None: ...
    def add_noc_index(self, value: Any) -> None: ...

class EventQueryCommand(_core.Table):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., **others: Any) -> _core.Offset: ...

class EventQueryCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EventQueryCommand]]
    def add_ref(self, value: Any) -> None: ...

class EventSynchronizeCommand(_core.Table):
    __slots__ = ()
    ref: Final[_common.EventRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., **others: Any) -> _core.Offset: ...

class EventSynchronizeCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EventSynchronizeCommand]]
    def add_ref(self, value: Any) -> None: ...

class FabricConnectionConfig(_core.Table):
    __slots__ = ()
    noc_index: Final[NocIndex]
    topology: Final[_common.Topology]
    cluster_axis: Final[int]
    num_links: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, noc_index: Any = ..., topology: Any = ..., cluster_axis: Any = ..., num_links: Any = ..., **others: Any) -> _core.Offset: ...

class FabricConnectionConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FabricConnectionConfig]]
    def add_noc_index(self, value: Any) -> None: ...
    def add_topology(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_num_links(self, value: Any) -> None: ...

class FinishCommand(_core.Table):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /, **others: Any) -> _core.Offset: ...

class FinishCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FinishCommand]]

class GlobalSemaphoreRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    address: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., address: Any = ..., **others: Any) -> _core.Offset: ...

class GlobalSemaphoreRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GlobalSemaphoreRef]]
    def add_global_id(self, value: Any) -> None: ...
    def add_address(self, value: Any) -> None: ...

class HostAllocCommand(_core.Table):
    __slots__ = ()
    dst: Final[BufferRef | Any]
    data: Final[_types.Array | Any]
    src: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dst: Any = ..., data: Any = ..., src: Any = ..., **others: Any) -> _core.Offset: ...

class HostAllocCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[HostAllocCommand]]
    def add_dst(self, value: Any) -> None: ...
    def add_data(self, value: Any) -> None: ...
    def add_src(self, value: Any) -> None: ...

class HostBuffer(_classes.Member):
    ConstantBuffer16 = "ConstantBuffer16"
    ConstantBuffer32 = "ConstantBuffer32"
    ConstantBuffer8 = "ConstantBuffer8"
    TensorRef = "TensorRef"

class HostDeallocCommand(_core.Table):
    __slots__ = ()
    src: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: Any = ..., **others: Any) -> _core.Offset: ...

class HostDeallocCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[HostDeallocCommand]]
    def add_src(self, value: Any) -> None: ...

class HostReadCommand(_core.Table):
    __slots__ = ()
    src: Final[_common.TensorRef | Any]
    dst: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: Any = ..., dst: Any = ..., **others: Any) -> _core.Offset: ...

class HostReadCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[HostReadCommand]]
    def add_src(self, value: Any) -> None: ...
    def add_dst(self, value: Any) -> None: ...

class HostWriteCommand(_core.Table):
    __slots__ = ()
    src: Final[_common.TensorRef | Any]
    dst: Final[_common.TensorRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: Any = ..., dst: Any = ..., **others: Any) -> _core.Offset: ...

class HostWriteCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[HostWriteCommand]]
    def add_src(self, value: Any) -> None: ...
    def add_dst(self, value: Any) -> None: ...

class InterleavedBufferConfig(_core.Table):
    __slots__ = ()
    size: Final[int]
    page_size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, size: Any = ..., page_size: Any = ..., **others: Any) -> _core.Offset: ...

class InterleavedBufferConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[InterleavedBufferConfig]]
    def add_size(self, value: Any) -> None: ...
    def add_page_size(self, value: Any) -> None: ...

class Kernel(_classes.Member):
    KernelBinary = "KernelBinary"
    KernelSource = "KernelSource"

class KernelArg(_core.Table):
    __slots__ = ()
    arg_type: Final[KernelArgType | Any]
    arg: Final[KernelArgCBPort | KernelArgBufferAddress | KernelArgLocalSemaphore | KernelArgNamedArgument | KernelArgGlobalSemaphore | KernelArgScalar | KernelArgTensorAccessorArgs | KernelArgSemaphore | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, arg_type: Any = ..., arg: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArg]]
    def add_arg_type(self, value: Any) -> None: ...
    def add_arg(self, value: Any) -> None: ...

class KernelArgBufferAddress(_core.Table):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgBufferAddressBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgBufferAddress]]
    def add_operand_idx(self, value: Any) -> None: ...

class KernelArgCBPort(_core.Table):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgCBPortBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgCBPort]]
    def add_operand_idx(self, value: Any) -> None: ...

class KernelArgGlobalSemaphore(_core.Table):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgGlobalSemaphoreBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgGlobalSemaphore]]
    def add_operand_idx(self, value: Any) -> None: ...

class KernelArgLocalSemaphore(_core.Table):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgLocalSemaphoreBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgLocalSemaphore]]
    def add_operand_idx(self, value: Any) -> None: ...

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
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgScalarBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgScalar]]
    def add_operand_idx(self, value: Any) -> None: ...

class KernelArgSemaphore(_core.Table):
    __slots__ = ()
    initial_value: Final[int]
    core_type: Final[CoreType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, initial_value: Any = ..., core_type: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgSemaphoreBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgSemaphore]]
    def add_initial_value(self, value: Any) -> None: ...
    def add_core_type(self, value: Any) -> None: ...

class KernelArgTensorAccessorArgs(_core.Table):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgTensorAccessorArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgTensorAccessorArgs]]
    def add_operand_idx(self, value: Any) -> None: ...

class KernelArgType(_classes.Member):
    KernelArgBufferAddress = "KernelArgBufferAddress"
    KernelArgCBPort = "KernelArgCBPort"
    KernelArgGlobalSemaphore = "KernelArgGlobalSemaphore"
    KernelArgLocalSemaphore = "KernelArgLocalSemaphore"
    KernelArgNamedArgument = "KernelArgNamedArgument"
    KernelArgScalar = "KernelArgScalar"
    KernelArgSemaphore = "KernelArgSemaphore"
    KernelArgTensorAccessorArgs = "KernelArgTensorAccessorArgs"

class KernelArgs(_core.Table):
    __slots__ = ()
    crt_args: Final[_core.Vector[KernelArg] | Any]
    rt_args: Final[_core.Vector[KernelArg] | Any]
    ct_args: Final[_core.Vector[KernelArg] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, crt_args: Any = ..., rt_args: Any = ..., ct_args: Any = ..., **others: Any) -> _core.Offset: ...

class KernelArgsBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelArgs]]
    def add_crt_args(self, value: Any) -> None: ...
    def add_rt_args(self, value: Any) -> None: ...
    def add_ct_args(self, value: Any) -> None: ...

class KernelBinary(_core.Table):
    __slots__ = ()
    core_type: Final[BinaryType]
    data: Final[_types.Array | Any]
    debug_source: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_type: Any = ..., data: Any = ..., debug_source: Any = ..., **others: Any) -> _core.Offset: ...

class KernelBinaryBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelBinary]]
    def add_core_type(self, value: Any) -> None: ...
    def add_data(self, value: Any) -> None: ...
    def add_debug_source(self, value: Any) -> None: ...

class KernelConfig(_core.Table):
    __slots__ = ()
    kernel_type: Final[Kernel | Any]
    kernel: Final[KernelSource | KernelBinary | Any]
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    args: Final[KernelArgs | Any]
    type_type: Final[KernelConfigType | Any]
    type: Final[NocConfig | ComputeConfig | EthernetConfig | Any]
    debug_info: Final[str | Any]
    symbol: Final[str | Any]
    loc: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernel_type: Any = ..., kernel: Any = ..., core_range_set: Any = ..., args: Any = ..., type_type: Any = ..., type: Any = ..., debug_info: Any = ..., symbol: Any = ..., loc: Any = ..., **others: Any) -> _core.Offset: ...

class KernelConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelConfig]]
    def add_kernel_type(self, value: Any) -> None: ...
    def add_kernel(self, value: Any) -> None: ...
    def add_core_range_set(self, value: Any) -> None: ...
    def add_args(self, value: Any) -> None: ...
    def add_type_type(self, value: Any) -> None: ...
    def add_type(self, value: Any) -> None: ...
    def add_debug_info(self, value: Any) -> None: ...
    def add_symbol(self, value: Any) -> None: ...
    def add_loc(self, value: Any) -> None: ...

class KernelConfigType(_classes.Member):
    ComputeConfig = "ComputeConfig"
    EthernetConfig = "EthernetConfig"
    NocConfig = "NocConfig"

class KernelDesc(_core.Table):
    __slots__ = ()
    kernel_type: Final[Kernel | Any]
    kernel: Final[KernelSource | KernelBinary | Any]
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    cbs: Final[_core.Vector[CBRef] | _core.Vector[_common.CBRef] | Any]
    runtime_args_type: Final[_core.Vector[RuntimeArg] | Any]
    runtime_args: Final[_core.Vector[RuntimeArgTensorAddress | RuntimeArgSemaphoreAddress] | Any]
    debug_info: Final[str | Any]
    core_range: Final[_common.Dim2dRange | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernel_type: Any = ..., kernel: Any = ..., core_range_set: Any = ..., cbs: Any = ..., runtime_args_type: Any = ..., runtime_args: Any = ..., debug_info: Any = ..., core_range: Any = ..., **others: Any) -> _core.Offset: ...

class KernelDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelDesc]]
    def add_kernel_type(self, value: Any) -> None: ...
    def add_kernel(self, value: Any) -> None: ...
    def add_core_range_set(self, value: Any) -> None: ...
    def add_cbs(self, value: Any) -> None: ...
    def add_runtime_args_type(self, value: Any) -> None: ...
    def add_runtime_args(self, value: Any) -> None: ...
    def add_debug_info(self, value: Any) -> None: ...
    def add_core_range(self, value: Any) -> None: ...

class KernelSource(_core.Table):
    __slots__ = ()
    source: Final[str | Any]
    config_type: Final[Any]
    config: Final[NocConfig | ComputeConfig | EthernetConfig | TensixConfig | Any]
    source_type: Final[SourceType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, source: Any = ..., config_type: Any = ..., config: Any = ..., source_type: Any = ..., **others: Any) -> _core.Offset: ...

class KernelSourceBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[KernelSource]]
    def add_source(self, value: Any) -> None: ...
    def add_config_type(self, value: Any) -> None: ...
    def add_config(self, value: Any) -> None: ...
    def add_source_type(self, value: Any) -> None: ...

class LayoutDesc(_core.Table):
    __slots__ = ()
    memory_desc: Final[MemoryDesc | Any]
    oob_val: Final[_common.OOBVal]
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, memory_desc: Any = ..., oob_val: Any = ..., core_range_set: Any = ..., **others: Any) -> _core.Offset: ...

class LayoutDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayoutDesc]]
    def add_memory_desc(self, value: Any) -> None: ...
    def add_oob_val(self, value: Any) -> None: ...
    def add_core_range_set(self, value: Any) -> None: ...

class LocalSemaphoreRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    initial_value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., initial_value: Any = ..., **others: Any) -> _core.Offset: ...

class LocalSemaphoreRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LocalSemaphoreRef]]
    def add_global_id(self, value: Any) -> None: ...
    def add_initial_value(self, value: Any) -> None: ...

class MemoryDesc(_core.Table):
    __slots__ = ()
    data_type: Final[_common.DataType]
    shape: Final[_core.Vector[int] | Any]
    tile_shape: Final[_common.Dim2d | Any]
    memory_space: Final[_common.MemorySpace]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, data_type: Any = ..., shape: Any = ..., tile_shape: Any = ..., memory_space: Any = ..., size: Any = ..., **others: Any) -> _core.Offset: ...

class MemoryDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryDesc]]
    def add_data_type(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...
    def add_tile_shape(self, value: Any) -> None: ...
    def add_memory_space(self, value: Any) -> None: ...
    def add_size(self, value: Any) -> None: ...

class MemrefCopyCommand(_core.Table):
    __slots__ = ()
    src: Final[BufferRef | Any]
    dst: Final[BufferRef | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: Any = ..., dst: Any = ..., **others: Any) -> _core.Offset: ...

class MemrefCopyCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemrefCopyCommand]]
    def add_src(self, value: Any) -> None: ...
    def add_dst(self, value: Any) -> None: ...

class MeshDesc(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    mesh_shape: Final[_core.Vector[int] | Any]
    mesh_offset: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: Any = ..., mesh_shape: Any = ..., mesh_offset: Any = ..., **others: Any) -> _core.Offset: ...

class MeshDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshDesc]]
    def add_name(self, value: Any) -> None: ...
    def add_mesh_shape(self, value: Any) -> None: ...
    def add_mesh_offset(self, value: Any) -> None: ...

class MeshShardCommand(_core.Table):
    __slots__ = ()
    src: Final[BufferRef | Any]
    dst: Final[BufferRef | Any]
    shard_type: Final[_common.MeshShardType]
    shard_direction: Final[_common.MeshShardDirection]
    shard_shape: Final[_core.Vector[int] | Any]
    shard_dims: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, src: Any = ..., dst: Any = ..., shard_type: Any = ..., shard_direction: Any = ..., shard_shape: Any = ..., shard_dims: Any = ..., **others: Any) -> _core.Offset: ...

class MeshShardCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MeshShardCommand]]
    def add_src(self, value: Any) -> None: ...
    def add_dst(self, value: Any) -> None: ...
    def add_shard_type(self, value: Any) -> None: ...
    def add_shard_direction(self, value: Any) -> None: ...
    def add_shard_shape(self, value: Any) -> None: ...
    def add_shard_dims(self, value: Any) -> None: ...

class MetalBuffer(_core.Table):
    __slots__ = ()
    buffer_type: Final[_common.BufferType]
    buffer_config_type: Final[BufferConfig | Any]
    buffer_config: Final[ShardedBufferConfig | InterleavedBufferConfig | Any]
    circular_buffer_config: Final[CircularBufferConfig | Any]
    sharded_buffer_config: Final[ShardedBufferConfig | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, buffer_type: Any = ..., buffer_config_type: Any = ..., buffer_config: Any = ..., circular_buffer_config: Any = ..., sharded_buffer_config: Any = ..., **others: Any) -> _core.Offset: ...

class MetalBufferBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MetalBuffer]]
    def add_buffer_type(self, value: Any) -> None: ...
    def add_buffer_config_type(self, value: Any) -> None: ...
    def add_buffer_config(self, value: Any) -> None: ...
    def add_circular_buffer_config(self, value: Any) -> None: ...
    def add_sharded_buffer_config(self, value: Any) -> None: ...

class NocConfig(_core.Table):
    __slots__ = ()
    processor: Final[_common.DataMovementProcessor]
    noc_index: Final[_common.NocIndex | NocIndex]
    fabric_config_index: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, processor: Any = ..., noc_index: Any = ..., fabric_config_index: Any = ..., **others: Any) -> _core.Offset: ...

class NocConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[NocConfig]]
    def add_processor(self, value: Any) -> None: ...
    def add_noc_index(self, value: Any) -> None: ...
    def add_fabric_config_index(self, value: Any) -> None: ...

class NocIndex(_classes.Member):
    Noc0 = "Noc0"
    Noc1 = "Noc1"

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
    def create(fbb: _core.Builder, /, *, name: Any = ..., inputs: Any = ..., outputs: Any = ..., device_programs: Any = ..., debug_info: Any = ..., private: Any = ..., mesh_shape: Any = ..., **others: Any) -> _core.Offset: ...

class ProgramBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[Program]]
    def add_name(self, value: Any) -> None: ...
    def add_inputs(self, value: Any) -> None: ...
    def add_outputs(self, value: Any) -> None: ...
    def add_device_programs(self, value: Any) -> None: ...
    def add_debug_info(self, value: Any) -> None: ...
    def add_private(self, value: Any) -> None: ...
    def add_mesh_shape(self, value: Any) -> None: ...

class ProgramDesc(_core.Table):
    __slots__ = ()
    kernels: Final[_core.Vector[KernelConfig] | _core.Vector[KernelDesc] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, kernels: Any = ..., **others: Any) -> _core.Offset: ...

class ProgramDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ProgramDesc]]
    def add_kernels(self, value: Any) -> None: ...

class ResetGlobalSemaphoreCommand(_core.Table):
    __slots__ = ()
    ref: Final[GlobalSemaphoreRef | Any]
    value: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, ref: Any = ..., value: Any = ..., **others: Any) -> _core.Offset: ...

class ResetGlobalSemaphoreCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ResetGlobalSemaphoreCommand]]
    def add_ref(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...

class ReturnCommand(_core.Table):
    __slots__ = ()
    results: Final[_core.Vector[BufferRef] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, results: Any = ..., **others: Any) -> _core.Offset: ...

class ReturnCommandBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReturnCommand]]
    def add_results(self, value: Any) -> None: ...

class RuntimeArg(_classes.Member):
    RuntimeArgSemaphoreAddress = "RuntimeArgSemaphoreAddress"
    RuntimeArgTensorAddress = "RuntimeArgTensorAddress"

class RuntimeArgSemaphoreAddress(_core.Table):
    __slots__ = ()
    initial_value: Final[int]
    core_type: Final[CoreType]
    @staticmethod
    def create(fbb: _core.Builder, /, *, initial_value: Any = ..., core_type: Any = ..., **others: Any) -> _core.Offset: ...

class RuntimeArgSemaphoreAddressBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RuntimeArgSemaphoreAddress]]
    def add_initial_value(self, value: Any) -> None: ...
    def add_core_type(self, value: Any) -> None: ...

class RuntimeArgTensorAddress(_core.Table):
    __slots__ = ()
    operand_idx: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, operand_idx: Any = ..., **others: Any) -> _core.Offset: ...

class RuntimeArgTensorAddressBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[RuntimeArgTensorAddress]]
    def add_operand_idx(self, value: Any) -> None: ...

class ShardSpec(_core.Table):
    __slots__ = ()
    core_range_set: Final[_core.Vector[_common.Dim2dRange] | Any]
    shard_shape: Final[_common.Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, core_range_set: Any = ..., shard_shape: Any = ..., **others: Any) -> _core.Offset: ...

class ShardSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardSpec]]
    def add_core_range_set(self, value: Any) -> None: ...
    def add_shard_shape(self, value: Any) -> None: ...

class ShardSpecBuffer(_core.Table):
    __slots__ = ()
    shard_spec: Final[ShardSpec | Any]
    page_shape: Final[_common.Dim2d | Any]
    tensor_shape_in_pages: Final[_common.Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_spec: Any = ..., page_shape: Any = ..., tensor_shape_in_pages: Any = ..., **others: Any) -> _core.Offset: ...

class ShardSpecBufferBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardSpecBuffer]]
    def add_shard_spec(self, value: Any) -> None: ...
    def add_page_shape(self, value: Any) -> None: ...
    def add_tensor_shape_in_pages(self, value: Any) -> None: ...

class ShardedBufferConfig(_core.Table):
    __slots__ = ()
    size: Final[int]
    page_size: Final[int]
    shard_spec_buffer: Final[ShardSpecBuffer | Any]
    buffer_distribution_spec: Final[BufferDistributionSpec | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, size: Any = ..., page_size: Any = ..., shard_spec_buffer: Any = ..., buffer_distribution_spec: Any = ..., **others: Any) -> _core.Offset: ...

class ShardedBufferConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardedBufferConfig]]
    def add_size(self, value: Any) -> None: ...
    def add_page_size(self, value: Any) -> None: ...
    def add_shard_spec_buffer(self, value: Any) -> None: ...
    def add_buffer_distribution_spec(self, value: Any) -> None: ...

class SourceType(_classes.Member):
    Ethernet = "Ethernet"
    Noc0 = "Noc0"
    Noc1 = "Noc1"
    Tensix = "Tensix"

class SystemBuffer(_core.Table):
    __slots__ = ()
    stride: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, stride: Any = ..., **others: Any) -> _core.Offset: ...

class SystemBufferBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SystemBuffer]]
    def add_stride(self, value: Any) -> None: ...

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
    def create(fbb: _core.Builder, /, *, version: Any = ..., schema_hash: Any = ..., ttmlir_git_hash: Any = ..., system_desc: Any = ..., mlir: Any = ..., programs: Any = ..., dylibs: Any = ..., command_queues: Any = ..., **others: Any) -> _core.Offset: ...

class TTMetalBinaryBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TTMetalBinary]]
    def add_version(self, value: Any) -> None: ...
    def add_schema_hash(self, value: Any) -> None: ...
    def add_ttmlir_git_hash(self, value: Any) -> None: ...
    def add_system_desc(self, value: Any) -> None: ...
    def add_mlir(self, value: Any) -> None: ...
    def add_programs(self, value: Any) -> None: ...
    def add_dylibs(self, value: Any) -> None: ...
    def add_command_queues(self, value: Any) -> None: ...

class TensixConfig(_core.Table):
    __slots__ = ()
    math_fidelity: Final[_common.MathFidelity]
    fp32_dest_acc_en: Final[bool]
    math_approx_mode: Final[bool]
    unpack_to_dest_mode: Final[_core.Vector[UnpackToDestMode] | Any]
    preserve_fp32_precision: Final[bool]
    @staticmethod
    def create(fbb: _core.Builder, /, *, math_fidelity: Any = ..., fp32_dest_acc_en: Any = ..., math_approx_mode: Any = ..., unpack_to_dest_mode: Any = ..., preserve_fp32_precision: Any = ..., **others: Any) -> _core.Offset: ...

class TensixConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensixConfig]]
    def add_math_fidelity(self, value: Any) -> None: ...
    def add_fp32_dest_acc_en(self, value: Any) -> None: ...
    def add_math_approx_mode(self, value: Any) -> None: ...
    def add_unpack_to_dest_mode(self, value: Any) -> None: ...
    def add_preserve_fp32_precision(self, value: Any) -> None: ...

class TensorDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    mesh_shape: Final[_core.Vector[int] | Any]
    layout: Final[LayoutDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: Any = ..., mesh_shape: Any = ..., layout: Any = ..., **others: Any) -> _core.Offset: ...

class TensorDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorDesc]]
    def add_shape(self, value: Any) -> None: ...
    def add_mesh_shape(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...

class TensorRef(_core.Table):
    __slots__ = ()
    size: Final[int]
    desc: Final[TensorDesc | Any]
    global_id: Final[int]
    address: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, size: Any = ..., desc: Any = ..., global_id: Any = ..., address: Any = ..., **others: Any) -> _core.Offset: ...

class TensorRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorRef]]
    def add_size(self, value: Any) -> None: ...
    def add_desc(self, value: Any) -> None: ...
    def add_global_id(self, value: Any) -> None: ...
    def add_address(self, value: Any) -> None: ...

class UnpackToDestMode(_classes.Member):
    Default = "Default"
    Fp32 = "Fp32"
    UnpackToDestFp32 = "UnpackToDestFp32"
