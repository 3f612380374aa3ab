# Written by `cargo xtask generate` from rust/flat/catalog. Do not edit.
# mypy: disable-error-code="override"
# `| Any` marks what may be None, without forcing a test at each step of `op.type.out.desc`.
from typing import Any, ClassVar, Final, NamedTuple

from ttflat import _core, _types
from ttflat._tables import classes as _classes

__all__ = [
    "AllGatherTensor",
    "AllGatherTensorBuilder",
    "Arch",
    "BufferType",
    "CBDesc",
    "CBDescBuilder",
    "CBRef",
    "CBRefBuilder",
    "CPUDesc",
    "CPUDescBuilder",
    "CPURole",
    "ChipCapability",
    "ChipChannel",
    "ChipCoord",
    "ChipDesc",
    "ChipDescBuilder",
    "ChipPhysicalCores",
    "ChipPhysicalCoresBuilder",
    "ChipPhysicalHelperCores",
    "ChipPhysicalHelperCoresBuilder",
    "DataMovementProcessor",
    "DataType",
    "DebugInfo",
    "DebugInfoBuilder",
    "DeviceRef",
    "DeviceRefBuilder",
    "Dim2d",
    "Dim2dRange",
    "DistributedTensorConfig",
    "DistributionStrategy",
    "DistributionStrategyBuilder",
    "DynamicLib",
    "DynamicLibBuilder",
    "EventRef",
    "EventRefBuilder",
    "FabricConnectionConfig",
    "FabricConnectionConfigBuilder",
    "GoldenDeviceTensor",
    "GoldenDeviceTensorBuilder",
    "GoldenInfo",
    "GoldenInfoBuilder",
    "GoldenKV",
    "GoldenKVBuilder",
    "GoldenTensor",
    "GoldenTensorBuilder",
    "LayoutDesc",
    "LayoutDescBuilder",
    "MLIR",
    "MLIRBuilder",
    "MathFidelity",
    "MemoryConfigDesc",
    "MemoryConfigDescBuilder",
    "MemoryDesc",
    "MemoryDescBuilder",
    "MemorySpace",
    "MeshShardDirection",
    "MeshShardType",
    "MoEActivationFunction",
    "NocIndex",
    "OOBVal",
    "ReplicateTensor",
    "ReplicateTensorBuilder",
    "RoutingMode",
    "ShardSpec",
    "ShardSpecBuilder",
    "ShardTensor",
    "ShardTensorBuilder",
    "ShardTensor2D",
    "ShardTensor2DBuilder",
    "SystemDesc",
    "SystemDescBuilder",
    "SystemDescRoot",
    "SystemDescRootBuilder",
    "TensorDesc",
    "TensorDescBuilder",
    "TensorLayout",
    "TensorMemoryLayout",
    "TensorRef",
    "TensorRefBuilder",
    "Topology",
    "UnpackToDestMode",
    "Version",
]

class AllGatherTensor(_core.Table):
    __slots__ = ()
    @staticmethod
    def create(fbb: _core.Builder, /, **others: Any) -> _core.Offset: ...

class AllGatherTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[AllGatherTensor]]

class Arch(_classes.Member):
    Blackhole = "Blackhole"
    Grayskull = "Grayskull"
    Quasar = "Quasar"
    Wormhole_b0 = "Wormhole_b0"

class BufferType(_classes.Member):
    DRAM = "DRAM"
    L1 = "L1"
    L1Small = "L1Small"
    SystemMemory = "SystemMemory"
    Trace = "Trace"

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
    global_id: Final[int]
    tensor_ref: Final[TensorRef | Any]
    address: Final[int]
    desc: Final[CBDesc | Any]
    associated_tensor_global_id: Final[int]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., tensor_ref: Any = ..., address: Any = ..., desc: Any = ..., associated_tensor_global_id: Any = ..., size: Any = ..., **others: Any) -> _core.Offset: ...

class CBRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CBRef]]
    def add_global_id(self, value: Any) -> None: ...
    def add_tensor_ref(self, value: Any) -> None: ...
    def add_address(self, value: Any) -> None: ...
    def add_desc(self, value: Any) -> None: ...
    def add_associated_tensor_global_id(self, value: Any) -> None: ...
    def add_size(self, value: Any) -> None: ...

class CPUDesc(_core.Table):
    __slots__ = ()
    role: Final[CPURole]
    target_triple: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, role: Any = ..., target_triple: Any = ..., **others: Any) -> _core.Offset: ...

class CPUDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CPUDesc]]
    def add_role(self, value: Any) -> None: ...
    def add_target_triple(self, value: Any) -> None: ...

class CPURole(_classes.Member):
    Device = "Device"
    Host = "Host"

class ChipCapability(_classes.Member):
    HostMMIO = "HostMMIO"
    PCIE = "PCIE"

class ChipChannel(NamedTuple):
    device_id0: int
    ethernet_core_coord0: Dim2d
    device_id1: int
    ethernet_core_coord1: Dim2d

class ChipCoord(NamedTuple):
    rack: int
    shelf: int
    y: int
    x: int

class ChipDesc(_core.Table):
    __slots__ = ()
    arch: Final[Arch]
    grid_size: Final[Dim2d | Any]
    coord_translation_offsets: Final[Dim2d | Any]
    l1_size: Final[int]
    num_dram_channels: Final[int]
    dram_channel_size: Final[int]
    noc_l1_address_align_bytes: Final[int]
    pcie_address_align_bytes: Final[int]
    noc_dram_address_align_bytes: Final[int]
    l1_unreserved_base: Final[int]
    erisc_l1_unreserved_base: Final[int]
    dram_unreserved_base: Final[int]
    dram_unreserved_end: Final[int]
    supported_data_types: Final[_core.Vector[DataType] | Any]
    supported_tile_sizes: Final[_core.Vector[Dim2d] | Any]
    dst_physical_size_tiles: Final[int]
    num_cbs: Final[int]
    num_compute_threads: Final[int]
    num_datamovement_threads: Final[int]
    dram_grid_size: Final[Dim2d | Any]
    dram_bank_to_logical_worker_noc0: Final[_core.Vector[Dim2d] | Any]
    dram_bank_to_logical_worker_noc1: Final[_core.Vector[Dim2d] | Any]
    dst_register_size_tiles: Final[int]
    physical_helper_cores: Final[ChipPhysicalHelperCores | Any]
    physical_cores: Final[ChipPhysicalCores | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, arch: Any = ..., grid_size: Any = ..., coord_translation_offsets: Any = ..., l1_size: Any = ..., num_dram_channels: Any = ..., dram_channel_size: Any = ..., noc_l1_address_align_bytes: Any = ..., pcie_address_align_bytes: Any = ..., noc_dram_address_align_bytes: Any = ..., l1_unreserved_base: Any = ..., erisc_l1_unreserved_base: Any = ..., dram_unreserved_base: Any = ..., dram_unreserved_end: Any = ..., supported_data_types: Any = ..., supported_tile_sizes: Any = ..., dst_physical_size_tiles: Any = ..., num_cbs: Any = ..., num_compute_threads: Any = ..., num_datamovement_threads: Any = ..., dram_grid_size: Any = ..., dram_bank_to_logical_worker_noc0: Any = ..., dram_bank_to_logical_worker_noc1: Any = ..., dst_register_size_tiles: Any = ..., physical_helper_cores: Any = ..., physical_cores: Any = ..., **others: Any) -> _core.Offset: ...

class ChipDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ChipDesc]]
    def add_arch(self, value: Any) -> None: ...
    def add_grid_size(self, value: Any) -> None: ...
    def add_coord_translation_offsets(self, value: Any) -> None: ...
    def add_l1_size(self, value: Any) -> None: ...
    def add_num_dram_channels(self, value: Any) -> None: ...
    def add_dram_channel_size(self, value: Any) -> None: ...
    def add_noc_l1_address_align_bytes(self, value: Any) -> None: ...
    def add_pcie_address_align_bytes(self, value: Any) -> None: ...
    def add_noc_dram_address_align_bytes(self, value: Any) -> None: ...
    def add_l1_unreserved_base(self, value: Any) -> None: ...
    def add_erisc_l1_unreserved_base(self, value: Any) -> None: ...
    def add_dram_unreserved_base(self, value: Any) -> None: ...
    def add_dram_unreserved_end(self, value: Any) -> None: ...
    def add_supported_data_types(self, value: Any) -> None: ...
    def add_supported_tile_sizes(self, value: Any) -> None: ...
    def add_dst_physical_size_tiles(self, value: Any) -> None: ...
    def add_num_cbs(self, value: Any) -> None: ...
    def add_num_compute_threads(self, value: Any) -> None: ...
    def add_num_datamovement_threads(self, value: Any) -> None: ...
    def add_dram_grid_size(self, value: Any) -> None: ...
    def add_dram_bank_to_logical_worker_noc0(self, value: Any) -> None: ...
    def add_dram_bank_to_logical_worker_noc1(self, value: Any) -> None: ...
    def add_dst_register_size_tiles(self, value: Any) -> None: ...
    def add_physical_helper_cores(self, value: Any) -> None: ...
    def add_physical_cores(self, value: Any) -> None: ...

class ChipPhysicalCores(_core.Table):
    __slots__ = ()
    worker: Final[_core.Vector[Dim2d] | Any]
    dram: Final[_core.Vector[Dim2d] | Any]
    eth: Final[_core.Vector[Dim2d] | Any]
    eth_inactive: Final[_core.Vector[Dim2d] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, worker: Any = ..., dram: Any = ..., eth: Any = ..., eth_inactive: Any = ..., **others: Any) -> _core.Offset: ...

class ChipPhysicalCoresBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ChipPhysicalCores]]
    def add_worker(self, value: Any) -> None: ...
    def add_dram(self, value: Any) -> None: ...
    def add_eth(self, value: Any) -> None: ...
    def add_eth_inactive(self, value: Any) -> None: ...

class ChipPhysicalHelperCores(_core.Table):
    __slots__ = ()
    dram: Final[_core.Vector[Dim2d] | Any]
    eth: Final[_core.Vector[Dim2d] | Any]
    eth_inactive: Final[_core.Vector[Dim2d] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dram: Any = ..., eth: Any = ..., eth_inactive: Any = ..., **others: Any) -> _core.Offset: ...

class ChipPhysicalHelperCoresBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ChipPhysicalHelperCores]]
    def add_dram(self, value: Any) -> None: ...
    def add_eth(self, value: Any) -> None: ...
    def add_eth_inactive(self, value: Any) -> None: ...

class DataMovementProcessor(_classes.Member):
    RISCV_0 = "RISCV_0"
    RISCV_1 = "RISCV_1"
    RISCV_2 = "RISCV_2"
    RISCV_3 = "RISCV_3"
    RISCV_4 = "RISCV_4"
    RISCV_5 = "RISCV_5"
    RISCV_6 = "RISCV_6"
    RISCV_7 = "RISCV_7"

class DataType(_classes.Member):
    BC_BFloat2 = "BC_BFloat2"
    BC_BFloat4 = "BC_BFloat4"
    BC_BFloat8 = "BC_BFloat8"
    BC_Float2 = "BC_Float2"
    BC_Float4 = "BC_Float4"
    BC_Float8 = "BC_Float8"
    BFP_BFloat2 = "BFP_BFloat2"
    BFP_BFloat4 = "BFP_BFloat4"
    BFP_BFloat8 = "BFP_BFloat8"
    BFP_Float2 = "BFP_Float2"
    BFP_Float4 = "BFP_Float4"
    BFP_Float8 = "BFP_Float8"
    BFloat16 = "BFloat16"
    Bool = "Bool"
    Float16 = "Float16"
    Float32 = "Float32"
    Float64 = "Float64"
    Int16 = "Int16"
    Int32 = "Int32"
    Int64 = "Int64"
    Int8 = "Int8"
    None_ = "None"
    UInt16 = "UInt16"
    UInt32 = "UInt32"
    UInt64 = "UInt64"
    UInt8 = "UInt8"

class DebugInfo(_core.Table):
    __slots__ = ()
    cpp: Final[str | Any]
    mlir_stages: Final[_core.Vector[MLIR] | Any]
    golden_info: Final[GoldenInfo | Any]
    mlir: Final[MLIR | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cpp: Any = ..., mlir_stages: Any = ..., golden_info: Any = ..., mlir: Any = ..., **others: Any) -> _core.Offset: ...

class DebugInfoBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DebugInfo]]
    def add_cpp(self, value: Any) -> None: ...
    def add_mlir_stages(self, value: Any) -> None: ...
    def add_golden_info(self, value: Any) -> None: ...
    def add_mlir(self, value: Any) -> None: ...

class DeviceRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., **others: Any) -> _core.Offset: ...

class DeviceRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeviceRef]]
    def add_global_id(self, value: Any) -> None: ...

class Dim2d(NamedTuple):
    y: int
    x: int

class Dim2dRange(NamedTuple):
    loc: Dim2d
    size: Dim2d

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

class DynamicLib(_core.Table):
    __slots__ = ()
    dylib_id: Final[int]
    raw_file: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dylib_id: Any = ..., raw_file: Any = ..., **others: Any) -> _core.Offset: ...

class DynamicLibBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DynamicLib]]
    def add_dylib_id(self, value: Any) -> None: ...
    def add_raw_file(self, value: Any) -> None: ...

class EventRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., **others: Any) -> _core.Offset: ...

class EventRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EventRef]]
    def add_global_id(self, value: Any) -> None: ...

class FabricConnectionConfig(_core.Table):
    __slots__ = ()
    noc_index: Final[NocIndex]
    topology: Final[Topology]
    cluster_axis: Final[int]
    routing_mode: Final[RoutingMode]
    num_links: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, noc_index: Any = ..., topology: Any = ..., cluster_axis: Any = ..., routing_mode: Any = ..., num_links: Any = ..., **others: Any) -> _core.Offset: ...

class FabricConnectionConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FabricConnectionConfig]]
    def add_noc_index(self, value: Any) -> None: ...
    def add_topology(self, value: Any) -> None: ...
    def add_cluster_axis(self, value: Any) -> None: ...
    def add_routing_mode(self, value: Any) -> None: ...
    def add_num_links(self, value: Any) -> None: ...

class GoldenDeviceTensor(_core.Table):
    __slots__ = ()
    device: Final[int]
    value: Final[GoldenTensor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: Any = ..., value: Any = ..., **others: Any) -> _core.Offset: ...

class GoldenDeviceTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GoldenDeviceTensor]]
    def add_device(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...

class GoldenInfo(_core.Table):
    __slots__ = ()
    golden_map: Final[_core.Vector[GoldenKV] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, golden_map: Any = ..., **others: Any) -> _core.Offset: ...

class GoldenInfoBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GoldenInfo]]
    def add_golden_map(self, value: Any) -> None: ...

class GoldenKV(_core.Table):
    __slots__ = ()
    key: Final[str | Any]
    value: Final[_core.Vector[GoldenDeviceTensor] | GoldenTensor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, key: Any = ..., value: Any = ..., **others: Any) -> _core.Offset: ...

class GoldenKVBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GoldenKV]]
    def add_key(self, value: Any) -> None: ...
    def add_value(self, value: Any) -> None: ...

class GoldenTensor(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    shape: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    dtype: Final[DataType]
    data: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: Any = ..., shape: Any = ..., stride: Any = ..., dtype: Any = ..., data: Any = ..., **others: Any) -> _core.Offset: ...

class GoldenTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GoldenTensor]]
    def add_name(self, value: Any) -> None: ...
    def add_shape(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_dtype(self, value: Any) -> None: ...
    def add_data(self, value: Any) -> None: ...

class LayoutDesc(_core.Table):
    __slots__ = ()
    oob_val: Final[OOBVal]
    core_range_set: Final[_core.Vector[Dim2dRange] | Any]
    memory_desc: Final[MemoryDesc | Any]
    strategy: Final[DistributionStrategy | Any]
    stride: Final[_core.Vector[int] | Any]
    grid: Final[Dim2dRange | Any]
    strides: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, oob_val: Any = ..., core_range_set: Any = ..., memory_desc: Any = ..., strategy: Any = ..., stride: Any = ..., grid: Any = ..., strides: Any = ..., **others: Any) -> _core.Offset: ...

class LayoutDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayoutDesc]]
    def add_oob_val(self, value: Any) -> None: ...
    def add_core_range_set(self, value: Any) -> None: ...
    def add_memory_desc(self, value: Any) -> None: ...
    def add_strategy(self, value: Any) -> None: ...
    def add_stride(self, value: Any) -> None: ...
    def add_grid(self, value: Any) -> None: ...
    def add_strides(self, value: Any) -> None: ...

class MLIR(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    source: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: Any = ..., source: Any = ..., **others: Any) -> _core.Offset: ...

class MLIRBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MLIR]]
    def add_name(self, value: Any) -> None: ...
    def add_source(self, value: Any) -> None: ...

class MathFidelity(_classes.Member):
    HiFi2 = "HiFi2"
    HiFi3 = "HiFi3"
    HiFi4 = "HiFi4"
    LoFi = "LoFi"

class MemoryConfigDesc(_core.Table):
    __slots__ = ()
    tensor_memory_layout: Final[TensorMemoryLayout]
    buffer_type: Final[BufferType]
    shard_spec: Final[ShardSpec | Any]
    shard_shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tensor_memory_layout: Any = ..., buffer_type: Any = ..., shard_spec: Any = ..., shard_shape: Any = ..., **others: Any) -> _core.Offset: ...

class MemoryConfigDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryConfigDesc]]
    def add_tensor_memory_layout(self, value: Any) -> None: ...
    def add_buffer_type(self, value: Any) -> None: ...
    def add_shard_spec(self, value: Any) -> None: ...
    def add_shard_shape(self, value: Any) -> None: ...

class MemoryDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    tile_shape: Final[Dim2d | Any]
    data_type: Final[DataType]
    memory_space: Final[MemorySpace]
    memory_layout: Final[TensorMemoryLayout]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: Any = ..., tile_shape: Any = ..., data_type: Any = ..., memory_space: Any = ..., memory_layout: Any = ..., size: Any = ..., **others: Any) -> _core.Offset: ...

class MemoryDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryDesc]]
    def add_shape(self, value: Any) -> None: ...
    def add_tile_shape(self, value: Any) -> None: ...
    def add_data_type(self, value: Any) -> None: ...
    def add_memory_space(self, value: Any) -> None: ...
    def add_memory_layout(self, value: Any) -> None: ...
    def add_size(self, value: Any) -> None: ...

class MemorySpace(_classes.Member):
    DeviceDRAM = "DeviceDRAM"
    DeviceL1 = "DeviceL1"
    System = "System"
    SystemMMIO = "SystemMMIO"

class MeshShardDirection(_classes.Member):
    FullToShardShape = "FullToShardShape"
    ShardToFullShape = "ShardToFullShape"

class MeshShardType(_classes.Member):
    Devices = "Devices"
    Identity = "Identity"
    Manual = "Manual"
    Maximal = "Maximal"
    Replicate = "Replicate"

class MoEActivationFunction(_classes.Member):
    Silu = "Silu"
    SwiGLU = "SwiGLU"

class NocIndex(_classes.Member):
    Noc0 = "Noc0"
    Noc1 = "Noc1"

class OOBVal(_classes.Member):
    Inf = "Inf"
    NegInf = "NegInf"
    One = "One"
    Undef = "Undef"
    Zero = "Zero"

class ReplicateTensor(_core.Table):
    __slots__ = ()
    replication_factor: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, replication_factor: Any = ..., **others: Any) -> _core.Offset: ...

class ReplicateTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ReplicateTensor]]
    def add_replication_factor(self, value: Any) -> None: ...

class RoutingMode(_classes.Member):
    BidirLineMesh = "BidirLineMesh"
    UnidirRingTorus = "UnidirRingTorus"

class ShardSpec(_core.Table):
    __slots__ = ()
    shard_shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_shape: Any = ..., **others: Any) -> _core.Offset: ...

class ShardSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardSpec]]
    def add_shard_shape(self, value: Any) -> None: ...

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
    shard_mesh: Final[Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_mesh: Any = ..., **others: Any) -> _core.Offset: ...

class ShardTensor2DBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardTensor2D]]
    def add_shard_mesh(self, value: Any) -> None: ...

class SystemDesc(_core.Table):
    __slots__ = ()
    cpu_descs: Final[_core.Vector[CPUDesc] | Any]
    chip_descs: Final[_core.Vector[ChipDesc] | Any]
    chip_desc_indices: Final[_core.Vector[int] | Any]
    chip_capabilities: Final[_core.Vector[frozenset[ChipCapability]] | Any]
    chip_coords: Final[_core.Vector[ChipCoord] | Any]
    chip_channels: Final[_core.Vector[ChipChannel] | Any]
    chip_ids: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cpu_descs: Any = ..., chip_descs: Any = ..., chip_desc_indices: Any = ..., chip_capabilities: Any = ..., chip_coords: Any = ..., chip_channels: Any = ..., chip_ids: Any = ..., **others: Any) -> _core.Offset: ...

class SystemDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SystemDesc]]
    def add_cpu_descs(self, value: Any) -> None: ...
    def add_chip_descs(self, value: Any) -> None: ...
    def add_chip_desc_indices(self, value: Any) -> None: ...
    def add_chip_capabilities(self, value: Any) -> None: ...
    def add_chip_coords(self, value: Any) -> None: ...
    def add_chip_channels(self, value: Any) -> None: ...
    def add_chip_ids(self, value: Any) -> None: ...

class SystemDescRoot(_core.Table):
    __slots__ = ()
    version: Final[Version | Any]
    schema_hash: Final[str | Any]
    ttmlir_git_hash: Final[str | Any]
    product_identifier: Final[str | Any]
    system_desc: Final[SystemDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, version: Any = ..., schema_hash: Any = ..., ttmlir_git_hash: Any = ..., product_identifier: Any = ..., system_desc: Any = ..., **others: Any) -> _core.Offset: ...

class SystemDescRootBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SystemDescRoot]]
    def add_version(self, value: Any) -> None: ...
    def add_schema_hash(self, value: Any) -> None: ...
    def add_ttmlir_git_hash(self, value: Any) -> None: ...
    def add_product_identifier(self, value: Any) -> None: ...
    def add_system_desc(self, value: Any) -> None: ...

class TensorDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    layout: Final[LayoutDesc | Any]
    constant_data: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: Any = ..., layout: Any = ..., constant_data: Any = ..., **others: Any) -> _core.Offset: ...

class TensorDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorDesc]]
    def add_shape(self, value: Any) -> None: ...
    def add_layout(self, value: Any) -> None: ...
    def add_constant_data(self, value: Any) -> None: ...

class TensorLayout(_classes.Member):
    Invalid = "Invalid"
    RowMajor = "RowMajor"
    Tile = "Tile"

class TensorMemoryLayout(_classes.Member):
    BlockSharded = "BlockSharded"
    HeightSharded = "HeightSharded"
    Interleaved = "Interleaved"
    None_ = "None"
    NoneLayout = "NoneLayout"
    SingleBank = "SingleBank"
    WidthSharded = "WidthSharded"

class TensorRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    address: Final[int]
    size: Final[int]
    desc: Final[TensorDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: Any = ..., address: Any = ..., size: Any = ..., desc: Any = ..., **others: Any) -> _core.Offset: ...

class TensorRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorRef]]
    def add_global_id(self, value: Any) -> None: ...
    def add_address(self, value: Any) -> None: ...
    def add_size(self, value: Any) -> None: ...
    def add_desc(self, value: Any) -> None: ...

class Topology(_classes.Member):
    Linear = "Linear"
    Mesh = "Mesh"
    Ring = "Ring"
    Torus = "Torus"

class UnpackToDestMode(_classes.Member):
    Default = "Default"
    Fp32 = "Fp32"

class Version(NamedTuple):
    major: int
    minor: int
    patch: int
