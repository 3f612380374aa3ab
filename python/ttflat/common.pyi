# Written by `cargo xtask generate` from rust/catalog/data. Do not edit.
# mypy: disable-error-code="override"
# `| Any` marks what may be None, without forcing a test at each step of `op.type.out.desc`.
from collections.abc import Sequence
from typing import Any, ClassVar, Final, Literal, NamedTuple, TypeAlias, TypedDict

from ttflat import _core, _types
from ttflat._stubs import inputs as _in
from ttflat._tables import classes as _classes
from ttflat import ttnn as _ttnn
from ttflat import metal as _metal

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

class _DistributedTensorConfigMember(_core.Table):
    __slots__ = ()

_DistributedTensorConfigMemberInput: TypeAlias = _core.Offset[_DistributedTensorConfigMember] | AllGatherTensorDict | ReplicateTensorDict | ShardTensorDict | ShardTensor2DDict | _core.Table | _in.UntypedDict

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

_AllGatherTensorInput: TypeAlias = _core.Offset[AllGatherTensor] | AllGatherTensorDict | AllGatherTensor | _ttnn.AllGatherTensor | _in.UntypedDict

class Arch(_classes.Member):
    Blackhole = "Blackhole"
    Grayskull = "Grayskull"
    Quasar = "Quasar"
    Wormhole_b0 = "Wormhole_b0"

_ArchInput: TypeAlias = Literal["Blackhole", "Grayskull", "Quasar", "Wormhole_b0"] | Arch | _in.Int

class BufferType(_classes.Member):
    DRAM = "DRAM"
    L1 = "L1"
    L1Small = "L1Small"
    SystemMemory = "SystemMemory"
    Trace = "Trace"

_BufferTypeInput: TypeAlias = Literal["DRAM", "L1", "L1Small", "SystemMemory", "Trace"] | BufferType | _in.BufferType | _in.Int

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

_CBDescInput: TypeAlias = _core.Offset[CBDesc] | CBDescDict | CBDesc | _metal.CBDesc | _in.UntypedDict

class CBRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    tensor_ref: Final[TensorRef | Any]
    address: Final[int]
    desc: Final[CBDesc | Any]
    associated_tensor_global_id: Final[int]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None, tensor_ref: _TensorRefInput | None = None, address: _in.Int | None = None, desc: _CBDescInput | None = None, associated_tensor_global_id: _in.Int | None = None, size: _in.Int | None = None) -> _core.Offset[CBRef]: ...
    @staticmethod
    def dumps(tree: CBRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CBRef: ...

class CBRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CBRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def add_tensor_ref(self, value: _TensorRefInput | None) -> None: ...
    def add_address(self, value: _in.Int | None) -> None: ...
    def add_desc(self, value: _CBDescInput | None) -> None: ...
    def add_associated_tensor_global_id(self, value: _in.Int | None) -> None: ...
    def add_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[CBRef]: ...

CBRefDict = TypedDict("CBRefDict", {
    "global_id": _in.Int | None,
    "tensor_ref": _TensorRefInput | None,
    "address": _in.Int | None,
    "desc": _CBDescInput | None,
    "associated_tensor_global_id": _in.Int | None,
    "size": _in.Int | None,
}, total=False)

_CBRefInput: TypeAlias = _core.Offset[CBRef] | CBRefDict | CBRef | _metal.CBRef | _core.Handle | _in.UntypedDict

class CPUDesc(_core.Table):
    __slots__ = ()
    role: Final[CPURole]
    target_triple: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, role: _CPURoleInput | None = None, target_triple: _in.Text | None = None) -> _core.Offset[CPUDesc]: ...
    @staticmethod
    def dumps(tree: CPUDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> CPUDesc: ...

class CPUDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[CPUDesc]]
    def add_role(self, value: _CPURoleInput | None) -> None: ...
    def add_target_triple(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[CPUDesc]: ...

CPUDescDict = TypedDict("CPUDescDict", {
    "role": _CPURoleInput | None,
    "target_triple": _in.Text | None,
}, total=False)

_CPUDescInput: TypeAlias = _core.Offset[CPUDesc] | CPUDescDict | CPUDesc | _in.UntypedDict

class CPURole(_classes.Member):
    Device = "Device"
    Host = "Host"

_CPURoleInput: TypeAlias = Literal["Device", "Host"] | CPURole | _in.Int

class ChipCapability(_classes.Member):
    HostMMIO = "HostMMIO"
    PCIE = "PCIE"

_ChipCapabilityInput: TypeAlias = Literal["HostMMIO", "PCIE"] | ChipCapability | _in.Int

class ChipChannel(NamedTuple):
    device_id0: int
    ethernet_core_coord0: Dim2d
    device_id1: int
    ethernet_core_coord1: Dim2d

_ChipChannelDict = TypedDict("_ChipChannelDict", {
    "device_id0": _in.Int,
    "ethernet_core_coord0": _Dim2dInput,
    "device_id1": _in.Int,
    "ethernet_core_coord1": _Dim2dInput,
    "endpoint0": _in.Int,
    "endpoint1": _in.Int,
}, total=False)

_ChipChannelInput: TypeAlias = Sequence[_in.Int | _Dim2dInput] | _types.Array | _ChipChannelDict | _in.UntypedDict

class ChipCoord(NamedTuple):
    rack: int
    shelf: int
    y: int
    x: int

_ChipCoordDict = TypedDict("_ChipCoordDict", {
    "rack": _in.Int,
    "shelf": _in.Int,
    "y": _in.Int,
    "x": _in.Int,
}, total=False)

_ChipCoordInput: TypeAlias = Sequence[_in.Int] | _types.Array | _ChipCoordDict | _in.UntypedDict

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
    def create(fbb: _core.Builder, /, *, arch: _ArchInput | None = None, grid_size: _Dim2dInput | None = None, coord_translation_offsets: _Dim2dInput | None = None, l1_size: _in.Int | None = None, num_dram_channels: _in.Int | None = None, dram_channel_size: _in.Int | None = None, noc_l1_address_align_bytes: _in.Int | None = None, pcie_address_align_bytes: _in.Int | None = None, noc_dram_address_align_bytes: _in.Int | None = None, l1_unreserved_base: _in.Int | None = None, erisc_l1_unreserved_base: _in.Int | None = None, dram_unreserved_base: _in.Int | None = None, dram_unreserved_end: _in.Int | None = None, supported_data_types: _in.Vector[_DataTypeInput] | None = None, supported_tile_sizes: _in.Vector[_Dim2dInput] | None = None, dst_physical_size_tiles: _in.Int | None = None, num_cbs: _in.Int | None = None, num_compute_threads: _in.Int | None = None, num_datamovement_threads: _in.Int | None = None, dram_grid_size: _Dim2dInput | None = None, dram_bank_to_logical_worker_noc0: _in.Vector[_Dim2dInput] | None = None, dram_bank_to_logical_worker_noc1: _in.Vector[_Dim2dInput] | None = None, dst_register_size_tiles: _in.Int | None = None, physical_helper_cores: _ChipPhysicalHelperCoresInput | None = None, physical_cores: _ChipPhysicalCoresInput | None = None) -> _core.Offset[ChipDesc]: ...
    @staticmethod
    def dumps(tree: ChipDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ChipDesc: ...

class ChipDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ChipDesc]]
    def add_arch(self, value: _ArchInput | None) -> None: ...
    def add_grid_size(self, value: _Dim2dInput | None) -> None: ...
    def add_coord_translation_offsets(self, value: _Dim2dInput | None) -> None: ...
    def add_l1_size(self, value: _in.Int | None) -> None: ...
    def add_num_dram_channels(self, value: _in.Int | None) -> None: ...
    def add_dram_channel_size(self, value: _in.Int | None) -> None: ...
    def add_noc_l1_address_align_bytes(self, value: _in.Int | None) -> None: ...
    def add_pcie_address_align_bytes(self, value: _in.Int | None) -> None: ...
    def add_noc_dram_address_align_bytes(self, value: _in.Int | None) -> None: ...
    def add_l1_unreserved_base(self, value: _in.Int | None) -> None: ...
    def add_erisc_l1_unreserved_base(self, value: _in.Int | None) -> None: ...
    def add_dram_unreserved_base(self, value: _in.Int | None) -> None: ...
    def add_dram_unreserved_end(self, value: _in.Int | None) -> None: ...
    def add_supported_data_types(self, value: _in.Vector[_DataTypeInput] | None) -> None: ...
    def add_supported_tile_sizes(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def add_dst_physical_size_tiles(self, value: _in.Int | None) -> None: ...
    def add_num_cbs(self, value: _in.Int | None) -> None: ...
    def add_num_compute_threads(self, value: _in.Int | None) -> None: ...
    def add_num_datamovement_threads(self, value: _in.Int | None) -> None: ...
    def add_dram_grid_size(self, value: _Dim2dInput | None) -> None: ...
    def add_dram_bank_to_logical_worker_noc0(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def add_dram_bank_to_logical_worker_noc1(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def add_dst_register_size_tiles(self, value: _in.Int | None) -> None: ...
    def add_physical_helper_cores(self, value: _ChipPhysicalHelperCoresInput | None) -> None: ...
    def add_physical_cores(self, value: _ChipPhysicalCoresInput | None) -> None: ...
    def finish(self) -> _core.Offset[ChipDesc]: ...

ChipDescDict = TypedDict("ChipDescDict", {
    "arch": _ArchInput | None,
    "grid_size": _Dim2dInput | None,
    "coord_translation_offsets": _Dim2dInput | None,
    "l1_size": _in.Int | None,
    "num_dram_channels": _in.Int | None,
    "dram_channel_size": _in.Int | None,
    "noc_l1_address_align_bytes": _in.Int | None,
    "pcie_address_align_bytes": _in.Int | None,
    "noc_dram_address_align_bytes": _in.Int | None,
    "l1_unreserved_base": _in.Int | None,
    "erisc_l1_unreserved_base": _in.Int | None,
    "dram_unreserved_base": _in.Int | None,
    "dram_unreserved_end": _in.Int | None,
    "supported_data_types": _in.Vector[_DataTypeInput] | None,
    "supported_tile_sizes": _in.Vector[_Dim2dInput] | None,
    "dst_physical_size_tiles": _in.Int | None,
    "num_cbs": _in.Int | None,
    "num_compute_threads": _in.Int | None,
    "num_datamovement_threads": _in.Int | None,
    "dram_grid_size": _Dim2dInput | None,
    "dram_bank_to_logical_worker_noc0": _in.Vector[_Dim2dInput] | None,
    "dram_bank_to_logical_worker_noc1": _in.Vector[_Dim2dInput] | None,
    "dst_register_size_tiles": _in.Int | None,
    "physical_helper_cores": _ChipPhysicalHelperCoresInput | None,
    "physical_cores": _ChipPhysicalCoresInput | None,
}, total=False)

_ChipDescInput: TypeAlias = _core.Offset[ChipDesc] | ChipDescDict | ChipDesc | _in.UntypedDict

class ChipPhysicalCores(_core.Table):
    __slots__ = ()
    worker: Final[_core.Vector[Dim2d] | Any]
    dram: Final[_core.Vector[Dim2d] | Any]
    eth: Final[_core.Vector[Dim2d] | Any]
    eth_inactive: Final[_core.Vector[Dim2d] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, worker: _in.Vector[_Dim2dInput] | None = None, dram: _in.Vector[_Dim2dInput] | None = None, eth: _in.Vector[_Dim2dInput] | None = None, eth_inactive: _in.Vector[_Dim2dInput] | None = None) -> _core.Offset[ChipPhysicalCores]: ...
    @staticmethod
    def dumps(tree: ChipPhysicalCoresDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ChipPhysicalCores: ...

class ChipPhysicalCoresBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ChipPhysicalCores]]
    def add_worker(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def add_dram(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def add_eth(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def add_eth_inactive(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def finish(self) -> _core.Offset[ChipPhysicalCores]: ...

ChipPhysicalCoresDict = TypedDict("ChipPhysicalCoresDict", {
    "worker": _in.Vector[_Dim2dInput] | None,
    "dram": _in.Vector[_Dim2dInput] | None,
    "eth": _in.Vector[_Dim2dInput] | None,
    "eth_inactive": _in.Vector[_Dim2dInput] | None,
}, total=False)

_ChipPhysicalCoresInput: TypeAlias = _core.Offset[ChipPhysicalCores] | ChipPhysicalCoresDict | ChipPhysicalCores | _in.UntypedDict

class ChipPhysicalHelperCores(_core.Table):
    __slots__ = ()
    dram: Final[_core.Vector[Dim2d] | Any]
    eth: Final[_core.Vector[Dim2d] | Any]
    eth_inactive: Final[_core.Vector[Dim2d] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dram: _in.Vector[_Dim2dInput] | None = None, eth: _in.Vector[_Dim2dInput] | None = None, eth_inactive: _in.Vector[_Dim2dInput] | None = None) -> _core.Offset[ChipPhysicalHelperCores]: ...
    @staticmethod
    def dumps(tree: ChipPhysicalHelperCoresDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ChipPhysicalHelperCores: ...

class ChipPhysicalHelperCoresBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ChipPhysicalHelperCores]]
    def add_dram(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def add_eth(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def add_eth_inactive(self, value: _in.Vector[_Dim2dInput] | None) -> None: ...
    def finish(self) -> _core.Offset[ChipPhysicalHelperCores]: ...

ChipPhysicalHelperCoresDict = TypedDict("ChipPhysicalHelperCoresDict", {
    "dram": _in.Vector[_Dim2dInput] | None,
    "eth": _in.Vector[_Dim2dInput] | None,
    "eth_inactive": _in.Vector[_Dim2dInput] | None,
}, total=False)

_ChipPhysicalHelperCoresInput: TypeAlias = _core.Offset[ChipPhysicalHelperCores] | ChipPhysicalHelperCoresDict | ChipPhysicalHelperCores | _in.UntypedDict

class DataMovementProcessor(_classes.Member):
    RISCV_0 = "RISCV_0"
    RISCV_1 = "RISCV_1"
    RISCV_2 = "RISCV_2"
    RISCV_3 = "RISCV_3"
    RISCV_4 = "RISCV_4"
    RISCV_5 = "RISCV_5"
    RISCV_6 = "RISCV_6"
    RISCV_7 = "RISCV_7"

_DataMovementProcessorInput: TypeAlias = Literal["RISCV_0", "RISCV_1", "RISCV_2", "RISCV_3", "RISCV_4", "RISCV_5", "RISCV_6", "RISCV_7"] | DataMovementProcessor | _in.Int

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

_DataTypeInput: TypeAlias = Literal["BC_BFloat2", "BC_BFloat4", "BC_BFloat8", "BC_Float2", "BC_Float4", "BC_Float8", "BFP_BFloat2", "BFP_BFloat4", "BFP_BFloat8", "BFP_Float2", "BFP_Float4", "BFP_Float8", "BFloat16", "Bool", "Float16", "Float32", "Float64", "Int16", "Int32", "Int64", "Int8", "None", "UInt16", "UInt32", "UInt64", "UInt8"] | DataType | _in.DataType | _in.Int

class DebugInfo(_core.Table):
    __slots__ = ()
    cpp: Final[str | Any]
    mlir_stages: Final[_core.Vector[MLIR] | Any]
    golden_info: Final[GoldenInfo | Any]
    mlir: Final[MLIR | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, cpp: _in.Text | None = None, mlir_stages: _in.Vector[_MLIRInput] | None = None, golden_info: _GoldenInfoInput | None = None, mlir: _MLIRInput | None = None) -> _core.Offset[DebugInfo]: ...
    @staticmethod
    def dumps(tree: DebugInfoDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DebugInfo: ...

class DebugInfoBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DebugInfo]]
    def add_cpp(self, value: _in.Text | None) -> None: ...
    def add_mlir_stages(self, value: _in.Vector[_MLIRInput] | None) -> None: ...
    def add_golden_info(self, value: _GoldenInfoInput | None) -> None: ...
    def add_mlir(self, value: _MLIRInput | None) -> None: ...
    def finish(self) -> _core.Offset[DebugInfo]: ...

DebugInfoDict = TypedDict("DebugInfoDict", {
    "cpp": _in.Text | None,
    "mlir_stages": _in.Vector[_MLIRInput] | None,
    "golden_info": _GoldenInfoInput | None,
    "mlir": _MLIRInput | None,
}, total=False)

_DebugInfoInput: TypeAlias = _core.Offset[DebugInfo] | DebugInfoDict | DebugInfo | _in.UntypedDict

class DeviceRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None) -> _core.Offset[DeviceRef]: ...
    @staticmethod
    def dumps(tree: DeviceRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DeviceRef: ...

class DeviceRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DeviceRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[DeviceRef]: ...

DeviceRefDict = TypedDict("DeviceRefDict", {
    "global_id": _in.Int | None,
}, total=False)

_DeviceRefInput: TypeAlias = _core.Offset[DeviceRef] | DeviceRefDict | DeviceRef | _core.Handle | _in.UntypedDict

class Dim2d(NamedTuple):
    y: int
    x: int

_Dim2dDict = TypedDict("_Dim2dDict", {
    "y": _in.Int,
    "x": _in.Int,
}, total=False)

_Dim2dInput: TypeAlias = Sequence[_in.Int] | _types.Array | _Dim2dDict | _in.UntypedDict

class Dim2dRange(NamedTuple):
    loc: Dim2d
    size: Dim2d

_Dim2dRangeDict = TypedDict("_Dim2dRangeDict", {
    "loc": _Dim2dInput,
    "size": _Dim2dInput,
}, total=False)

_Dim2dRangeInput: TypeAlias = Sequence[_Dim2dInput] | _types.Array | _Dim2dRangeDict | _in.UntypedDict

class DistributedTensorConfig(_classes.Member):
    AllGatherTensor = "AllGatherTensor"
    ReplicateTensor = "ReplicateTensor"
    ShardTensor = "ShardTensor"
    ShardTensor2D = "ShardTensor2D"

_DistributedTensorConfigInput: TypeAlias = Literal["AllGatherTensor", "ReplicateTensor", "ShardTensor", "ShardTensor2D", "NONE"] | DistributedTensorConfig | _ttnn.DistributedTensorConfig | _in.Int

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

_DistributionStrategyInput: TypeAlias = _core.Offset[DistributionStrategy] | DistributionStrategyDict | DistributionStrategy | _ttnn.DistributionStrategy | _in.UntypedDict

class DynamicLib(_core.Table):
    __slots__ = ()
    dylib_id: Final[int]
    raw_file: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, dylib_id: _in.Int | None = None, raw_file: _in.Bytes | None = None) -> _core.Offset[DynamicLib]: ...
    @staticmethod
    def dumps(tree: DynamicLibDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> DynamicLib: ...

class DynamicLibBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[DynamicLib]]
    def add_dylib_id(self, value: _in.Int | None) -> None: ...
    def add_raw_file(self, value: _in.Bytes | None) -> None: ...
    def finish(self) -> _core.Offset[DynamicLib]: ...

DynamicLibDict = TypedDict("DynamicLibDict", {
    "dylib_id": _in.Int | None,
    "raw_file": _in.Bytes | None,
}, total=False)

_DynamicLibInput: TypeAlias = _core.Offset[DynamicLib] | DynamicLibDict | DynamicLib | _in.UntypedDict

class EventRef(_core.Table):
    __slots__ = ()
    global_id: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None) -> _core.Offset[EventRef]: ...
    @staticmethod
    def dumps(tree: EventRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> EventRef: ...

class EventRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[EventRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[EventRef]: ...

EventRefDict = TypedDict("EventRefDict", {
    "global_id": _in.Int | None,
}, total=False)

_EventRefInput: TypeAlias = _core.Offset[EventRef] | EventRefDict | EventRef | _core.Handle | _in.UntypedDict

class FabricConnectionConfig(_core.Table):
    __slots__ = ()
    noc_index: Final[NocIndex]
    topology: Final[Topology]
    cluster_axis: Final[int]
    routing_mode: Final[RoutingMode]
    num_links: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, noc_index: _NocIndexInput | None = None, topology: _TopologyInput | None = None, cluster_axis: _in.Int | None = None, routing_mode: _RoutingModeInput | None = None, num_links: _in.Int | None = None) -> _core.Offset[FabricConnectionConfig]: ...
    @staticmethod
    def dumps(tree: FabricConnectionConfigDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> FabricConnectionConfig: ...

class FabricConnectionConfigBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[FabricConnectionConfig]]
    def add_noc_index(self, value: _NocIndexInput | None) -> None: ...
    def add_topology(self, value: _TopologyInput | None) -> None: ...
    def add_cluster_axis(self, value: _in.Int | None) -> None: ...
    def add_routing_mode(self, value: _RoutingModeInput | None) -> None: ...
    def add_num_links(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[FabricConnectionConfig]: ...

FabricConnectionConfigDict = TypedDict("FabricConnectionConfigDict", {
    "noc_index": _NocIndexInput | None,
    "topology": _TopologyInput | None,
    "cluster_axis": _in.Int | None,
    "routing_mode": _RoutingModeInput | None,
    "num_links": _in.Int | None,
}, total=False)

_FabricConnectionConfigInput: TypeAlias = _core.Offset[FabricConnectionConfig] | FabricConnectionConfigDict | FabricConnectionConfig | _metal.FabricConnectionConfig | _in.UntypedDict

class GoldenDeviceTensor(_core.Table):
    __slots__ = ()
    device: Final[int]
    value: Final[GoldenTensor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, device: _in.Int | None = None, value: _GoldenTensorInput | None = None) -> _core.Offset[GoldenDeviceTensor]: ...
    @staticmethod
    def dumps(tree: GoldenDeviceTensorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GoldenDeviceTensor: ...

class GoldenDeviceTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GoldenDeviceTensor]]
    def add_device(self, value: _in.Int | None) -> None: ...
    def add_value(self, value: _GoldenTensorInput | None) -> None: ...
    def finish(self) -> _core.Offset[GoldenDeviceTensor]: ...

GoldenDeviceTensorDict = TypedDict("GoldenDeviceTensorDict", {
    "device": _in.Int | None,
    "value": _GoldenTensorInput | None,
}, total=False)

_GoldenDeviceTensorInput: TypeAlias = _core.Offset[GoldenDeviceTensor] | GoldenDeviceTensorDict | GoldenDeviceTensor | _in.UntypedDict

class GoldenInfo(_core.Table):
    __slots__ = ()
    golden_map: Final[_core.Vector[GoldenKV] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, golden_map: _in.Vector[_GoldenKVInput] | None = None) -> _core.Offset[GoldenInfo]: ...
    @staticmethod
    def dumps(tree: GoldenInfoDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GoldenInfo: ...

class GoldenInfoBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GoldenInfo]]
    def add_golden_map(self, value: _in.Vector[_GoldenKVInput] | None) -> None: ...
    def finish(self) -> _core.Offset[GoldenInfo]: ...

GoldenInfoDict = TypedDict("GoldenInfoDict", {
    "golden_map": _in.Vector[_GoldenKVInput] | None,
}, total=False)

_GoldenInfoInput: TypeAlias = _core.Offset[GoldenInfo] | GoldenInfoDict | GoldenInfo | _in.UntypedDict

class GoldenKV(_core.Table):
    __slots__ = ()
    key: Final[str | Any]
    value: Final[_core.Vector[GoldenDeviceTensor] | GoldenTensor | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, key: _in.Text | None = None, value: _GoldenTensorInput | _in.Vector[_GoldenDeviceTensorInput] | None = None) -> _core.Offset[GoldenKV]: ...
    @staticmethod
    def dumps(tree: GoldenKVDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GoldenKV: ...

class GoldenKVBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GoldenKV]]
    def add_key(self, value: _in.Text | None) -> None: ...
    def add_value(self, value: _GoldenTensorInput | _in.Vector[_GoldenDeviceTensorInput] | None) -> None: ...
    def finish(self) -> _core.Offset[GoldenKV]: ...

GoldenKVDict = TypedDict("GoldenKVDict", {
    "key": _in.Text | None,
    "value": _GoldenTensorInput | _in.Vector[_GoldenDeviceTensorInput] | None,
}, total=False)

_GoldenKVInput: TypeAlias = _core.Offset[GoldenKV] | GoldenKVDict | GoldenKV | _in.UntypedDict

class GoldenTensor(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    shape: Final[_core.Vector[int] | Any]
    stride: Final[_core.Vector[int] | Any]
    dtype: Final[DataType]
    data: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: _in.Text | None = None, shape: _in.Vector[_in.Int] | None = None, stride: _in.Vector[_in.Int] | None = None, dtype: _DataTypeInput | None = None, data: _in.Bytes | None = None) -> _core.Offset[GoldenTensor]: ...
    @staticmethod
    def dumps(tree: GoldenTensorDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> GoldenTensor: ...

class GoldenTensorBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[GoldenTensor]]
    def add_name(self, value: _in.Text | None) -> None: ...
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_dtype(self, value: _DataTypeInput | None) -> None: ...
    def add_data(self, value: _in.Bytes | None) -> None: ...
    def finish(self) -> _core.Offset[GoldenTensor]: ...

GoldenTensorDict = TypedDict("GoldenTensorDict", {
    "name": _in.Text | None,
    "shape": _in.Vector[_in.Int] | None,
    "stride": _in.Vector[_in.Int] | None,
    "dtype": _DataTypeInput | None,
    "data": _in.Bytes | None,
}, total=False)

_GoldenTensorInput: TypeAlias = _core.Offset[GoldenTensor] | GoldenTensorDict | GoldenTensor | _in.UntypedDict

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
    def create(fbb: _core.Builder, /, *, oob_val: _OOBValInput | None = None, core_range_set: _in.Vector[_Dim2dRangeInput] | None = None, memory_desc: _MemoryDescInput | None = None, strategy: _DistributionStrategyInput | None = None, stride: _in.Vector[_in.Int] | None = None, grid: _Dim2dRangeInput | None = None, strides: _in.Vector[_in.Int] | None = None) -> _core.Offset[LayoutDesc]: ...
    @staticmethod
    def dumps(tree: LayoutDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> LayoutDesc: ...

class LayoutDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[LayoutDesc]]
    def add_oob_val(self, value: _OOBValInput | None) -> None: ...
    def add_core_range_set(self, value: _in.Vector[_Dim2dRangeInput] | None) -> None: ...
    def add_memory_desc(self, value: _MemoryDescInput | None) -> None: ...
    def add_strategy(self, value: _DistributionStrategyInput | None) -> None: ...
    def add_stride(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_grid(self, value: _Dim2dRangeInput | None) -> None: ...
    def add_strides(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[LayoutDesc]: ...

LayoutDescDict = TypedDict("LayoutDescDict", {
    "oob_val": _OOBValInput | None,
    "core_range_set": _in.Vector[_Dim2dRangeInput] | None,
    "memory_desc": _MemoryDescInput | None,
    "strategy": _DistributionStrategyInput | None,
    "stride": _in.Vector[_in.Int] | None,
    "grid": _Dim2dRangeInput | None,
    "strides": _in.Vector[_in.Int] | None,
}, total=False)

_LayoutDescInput: TypeAlias = _core.Offset[LayoutDesc] | LayoutDescDict | LayoutDesc | _ttnn.LayoutDesc | _metal.LayoutDesc | _in.UntypedDict

class MLIR(_core.Table):
    __slots__ = ()
    name: Final[str | Any]
    source: Final[str | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, name: _in.Text | None = None, source: _in.Text | None = None) -> _core.Offset[MLIR]: ...
    @staticmethod
    def dumps(tree: MLIRDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MLIR: ...

class MLIRBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MLIR]]
    def add_name(self, value: _in.Text | None) -> None: ...
    def add_source(self, value: _in.Text | None) -> None: ...
    def finish(self) -> _core.Offset[MLIR]: ...

MLIRDict = TypedDict("MLIRDict", {
    "name": _in.Text | None,
    "source": _in.Text | None,
}, total=False)

_MLIRInput: TypeAlias = _core.Offset[MLIR] | MLIRDict | MLIR | _in.UntypedDict

class MathFidelity(_classes.Member):
    HiFi2 = "HiFi2"
    HiFi3 = "HiFi3"
    HiFi4 = "HiFi4"
    LoFi = "LoFi"

_MathFidelityInput: TypeAlias = Literal["HiFi2", "HiFi3", "HiFi4", "LoFi"] | MathFidelity | _in.Int

class MemoryConfigDesc(_core.Table):
    __slots__ = ()
    tensor_memory_layout: Final[TensorMemoryLayout]
    buffer_type: Final[BufferType]
    shard_spec: Final[ShardSpec | Any]
    shard_shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, tensor_memory_layout: _TensorMemoryLayoutInput | None = None, buffer_type: _BufferTypeInput | None = None, shard_spec: _ShardSpecInput | None = None, shard_shape: _in.Vector[_in.Int] | None = None) -> _core.Offset[MemoryConfigDesc]: ...
    @staticmethod
    def dumps(tree: MemoryConfigDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MemoryConfigDesc: ...

class MemoryConfigDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryConfigDesc]]
    def add_tensor_memory_layout(self, value: _TensorMemoryLayoutInput | None) -> None: ...
    def add_buffer_type(self, value: _BufferTypeInput | None) -> None: ...
    def add_shard_spec(self, value: _ShardSpecInput | None) -> None: ...
    def add_shard_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[MemoryConfigDesc]: ...

MemoryConfigDescDict = TypedDict("MemoryConfigDescDict", {
    "tensor_memory_layout": _TensorMemoryLayoutInput | None,
    "buffer_type": _BufferTypeInput | None,
    "shard_spec": _ShardSpecInput | None,
    "shard_shape": _in.Vector[_in.Int] | None,
}, total=False)

_MemoryConfigDescInput: TypeAlias = _core.Offset[MemoryConfigDesc] | MemoryConfigDescDict | MemoryConfigDesc | _in.UntypedDict

class MemoryDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    tile_shape: Final[Dim2d | Any]
    data_type: Final[DataType]
    memory_space: Final[MemorySpace]
    memory_layout: Final[TensorMemoryLayout]
    size: Final[int]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: _in.Vector[_in.Int] | None = None, tile_shape: _Dim2dInput | None = None, data_type: _DataTypeInput | None = None, memory_space: _MemorySpaceInput | None = None, memory_layout: _TensorMemoryLayoutInput | None = None, size: _in.Int | None = None) -> _core.Offset[MemoryDesc]: ...
    @staticmethod
    def dumps(tree: MemoryDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> MemoryDesc: ...

class MemoryDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[MemoryDesc]]
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_tile_shape(self, value: _Dim2dInput | None) -> None: ...
    def add_data_type(self, value: _DataTypeInput | None) -> None: ...
    def add_memory_space(self, value: _MemorySpaceInput | None) -> None: ...
    def add_memory_layout(self, value: _TensorMemoryLayoutInput | None) -> None: ...
    def add_size(self, value: _in.Int | None) -> None: ...
    def finish(self) -> _core.Offset[MemoryDesc]: ...

MemoryDescDict = TypedDict("MemoryDescDict", {
    "shape": _in.Vector[_in.Int] | None,
    "tile_shape": _Dim2dInput | None,
    "data_type": _DataTypeInput | None,
    "memory_space": _MemorySpaceInput | None,
    "memory_layout": _TensorMemoryLayoutInput | None,
    "size": _in.Int | None,
}, total=False)

_MemoryDescInput: TypeAlias = _core.Offset[MemoryDesc] | MemoryDescDict | MemoryDesc | _ttnn.MemoryDesc | _metal.MemoryDesc | _in.UntypedDict

class MemorySpace(_classes.Member):
    DeviceDRAM = "DeviceDRAM"
    DeviceL1 = "DeviceL1"
    System = "System"
    SystemMMIO = "SystemMMIO"

_MemorySpaceInput: TypeAlias = Literal["DeviceDRAM", "DeviceL1", "System", "SystemMMIO"] | MemorySpace | _in.Int

class MeshShardDirection(_classes.Member):
    FullToShardShape = "FullToShardShape"
    ShardToFullShape = "ShardToFullShape"

_MeshShardDirectionInput: TypeAlias = Literal["FullToShardShape", "ShardToFullShape"] | MeshShardDirection | _ttnn.MeshShardDirection | _in.Int

class MeshShardType(_classes.Member):
    Devices = "Devices"
    Identity = "Identity"
    Manual = "Manual"
    Maximal = "Maximal"
    Replicate = "Replicate"

_MeshShardTypeInput: TypeAlias = Literal["Devices", "Identity", "Manual", "Maximal", "Replicate"] | MeshShardType | _ttnn.MeshShardType | _in.Int

class MoEActivationFunction(_classes.Member):
    Silu = "Silu"
    SwiGLU = "SwiGLU"

_MoEActivationFunctionInput: TypeAlias = Literal["Silu", "SwiGLU"] | MoEActivationFunction | _in.Int

class NocIndex(_classes.Member):
    Noc0 = "Noc0"
    Noc1 = "Noc1"

_NocIndexInput: TypeAlias = Literal["Noc0", "Noc1"] | NocIndex | _metal.NocIndex | _in.Int

class OOBVal(_classes.Member):
    Inf = "Inf"
    NegInf = "NegInf"
    One = "One"
    Undef = "Undef"
    Zero = "Zero"

_OOBValInput: TypeAlias = Literal["Inf", "NegInf", "One", "Undef", "Zero"] | OOBVal | _in.Int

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

_ReplicateTensorInput: TypeAlias = _core.Offset[ReplicateTensor] | ReplicateTensorDict | ReplicateTensor | _ttnn.ReplicateTensor | _in.UntypedDict

class RoutingMode(_classes.Member):
    BidirLineMesh = "BidirLineMesh"
    UnidirRingTorus = "UnidirRingTorus"

_RoutingModeInput: TypeAlias = Literal["BidirLineMesh", "UnidirRingTorus"] | RoutingMode | _in.Int

class ShardSpec(_core.Table):
    __slots__ = ()
    shard_shape: Final[_core.Vector[int] | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_shape: _in.Vector[_in.Int] | None = None) -> _core.Offset[ShardSpec]: ...
    @staticmethod
    def dumps(tree: ShardSpecDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ShardSpec: ...

class ShardSpecBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardSpec]]
    def add_shard_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[ShardSpec]: ...

ShardSpecDict = TypedDict("ShardSpecDict", {
    "shard_shape": _in.Vector[_in.Int] | None,
}, total=False)

_ShardSpecInput: TypeAlias = _core.Offset[ShardSpec] | ShardSpecDict | ShardSpec | _ttnn.ShardSpec | _metal.ShardSpec | _in.UntypedDict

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

_ShardTensorInput: TypeAlias = _core.Offset[ShardTensor] | ShardTensorDict | ShardTensor | _ttnn.ShardTensor | _in.UntypedDict

class ShardTensor2D(_DistributedTensorConfigMember):
    __slots__ = ()
    shard_mesh: Final[Dim2d | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shard_mesh: _Dim2dInput | None = None) -> _core.Offset[ShardTensor2D]: ...
    @staticmethod
    def dumps(tree: ShardTensor2DDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> ShardTensor2D: ...

class ShardTensor2DBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[ShardTensor2D]]
    def add_shard_mesh(self, value: _Dim2dInput | None) -> None: ...
    def finish(self) -> _core.Offset[ShardTensor2D]: ...

ShardTensor2DDict = TypedDict("ShardTensor2DDict", {
    "shard_mesh": _Dim2dInput | None,
}, total=False)

_ShardTensor2DInput: TypeAlias = _core.Offset[ShardTensor2D] | ShardTensor2DDict | ShardTensor2D | _ttnn.ShardTensor2D | _in.UntypedDict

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
    def create(fbb: _core.Builder, /, *, cpu_descs: _in.Vector[_CPUDescInput] | None = None, chip_descs: _in.Vector[_ChipDescInput] | None = None, chip_desc_indices: _in.Vector[_in.Int] | None = None, chip_capabilities: _in.Vector[_in.Flags[_ChipCapabilityInput]] | None = None, chip_coords: _in.Vector[_ChipCoordInput] | None = None, chip_channels: _in.Vector[_ChipChannelInput] | None = None, chip_ids: _in.Vector[_in.Int] | None = None) -> _core.Offset[SystemDesc]: ...
    @staticmethod
    def dumps(tree: SystemDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SystemDesc: ...

class SystemDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SystemDesc]]
    def add_cpu_descs(self, value: _in.Vector[_CPUDescInput] | None) -> None: ...
    def add_chip_descs(self, value: _in.Vector[_ChipDescInput] | None) -> None: ...
    def add_chip_desc_indices(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_chip_capabilities(self, value: _in.Vector[_in.Flags[_ChipCapabilityInput]] | None) -> None: ...
    def add_chip_coords(self, value: _in.Vector[_ChipCoordInput] | None) -> None: ...
    def add_chip_channels(self, value: _in.Vector[_ChipChannelInput] | None) -> None: ...
    def add_chip_ids(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def finish(self) -> _core.Offset[SystemDesc]: ...

SystemDescDict = TypedDict("SystemDescDict", {
    "cpu_descs": _in.Vector[_CPUDescInput] | None,
    "chip_descs": _in.Vector[_ChipDescInput] | None,
    "chip_desc_indices": _in.Vector[_in.Int] | None,
    "chip_capabilities": _in.Vector[_in.Flags[_ChipCapabilityInput]] | None,
    "chip_coords": _in.Vector[_ChipCoordInput] | None,
    "chip_channels": _in.Vector[_ChipChannelInput] | None,
    "chip_ids": _in.Vector[_in.Int] | None,
}, total=False)

_SystemDescInput: TypeAlias = _core.Offset[SystemDesc] | SystemDescDict | SystemDesc | _in.UntypedDict

class SystemDescRoot(_core.Table):
    __slots__ = ()
    version: Final[Version | Any]
    schema_hash: Final[str | Any]
    ttmlir_git_hash: Final[str | Any]
    product_identifier: Final[str | Any]
    system_desc: Final[SystemDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, version: _VersionInput | None = None, schema_hash: _in.Text | None = None, ttmlir_git_hash: _in.Text | None = None, product_identifier: _in.Text | None = None, system_desc: _SystemDescInput | None = None) -> _core.Offset[SystemDescRoot]: ...
    @staticmethod
    def dumps(tree: SystemDescRootDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> SystemDescRoot: ...

class SystemDescRootBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[SystemDescRoot]]
    def add_version(self, value: _VersionInput | None) -> None: ...
    def add_schema_hash(self, value: _in.Text | None) -> None: ...
    def add_ttmlir_git_hash(self, value: _in.Text | None) -> None: ...
    def add_product_identifier(self, value: _in.Text | None) -> None: ...
    def add_system_desc(self, value: _SystemDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[SystemDescRoot]: ...

SystemDescRootDict = TypedDict("SystemDescRootDict", {
    "version": _VersionInput | None,
    "schema_hash": _in.Text | None,
    "ttmlir_git_hash": _in.Text | None,
    "product_identifier": _in.Text | None,
    "system_desc": _SystemDescInput | None,
}, total=False)

_SystemDescRootInput: TypeAlias = _core.Offset[SystemDescRoot] | SystemDescRootDict | SystemDescRoot | _in.UntypedDict

class TensorDesc(_core.Table):
    __slots__ = ()
    shape: Final[_core.Vector[int] | Any]
    layout: Final[LayoutDesc | Any]
    constant_data: Final[_types.Array | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, shape: _in.Vector[_in.Int] | None = None, layout: _LayoutDescInput | None = None, constant_data: _in.Bytes | None = None) -> _core.Offset[TensorDesc]: ...
    @staticmethod
    def dumps(tree: TensorDescDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TensorDesc: ...

class TensorDescBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorDesc]]
    def add_shape(self, value: _in.Vector[_in.Int] | None) -> None: ...
    def add_layout(self, value: _LayoutDescInput | None) -> None: ...
    def add_constant_data(self, value: _in.Bytes | None) -> None: ...
    def finish(self) -> _core.Offset[TensorDesc]: ...

TensorDescDict = TypedDict("TensorDescDict", {
    "shape": _in.Vector[_in.Int] | None,
    "layout": _LayoutDescInput | None,
    "constant_data": _in.Bytes | None,
}, total=False)

_TensorDescInput: TypeAlias = _core.Offset[TensorDesc] | TensorDescDict | TensorDesc | _ttnn.TensorDesc | _metal.TensorDesc | _in.UntypedDict

class TensorLayout(_classes.Member):
    Invalid = "Invalid"
    RowMajor = "RowMajor"
    Tile = "Tile"

_TensorLayoutInput: TypeAlias = Literal["Invalid", "RowMajor", "Tile"] | TensorLayout | _in.TensorLayout | _in.Int

class TensorMemoryLayout(_classes.Member):
    BlockSharded = "BlockSharded"
    HeightSharded = "HeightSharded"
    Interleaved = "Interleaved"
    None_ = "None"
    NoneLayout = "NoneLayout"
    SingleBank = "SingleBank"
    WidthSharded = "WidthSharded"

_TensorMemoryLayoutInput: TypeAlias = Literal["BlockSharded", "HeightSharded", "Interleaved", "None", "NoneLayout", "SingleBank", "WidthSharded"] | TensorMemoryLayout | _ttnn.TensorMemoryLayout | _in.TensorMemoryLayout | _in.Int

class TensorRef(_metal._HostBufferMember):
    __slots__ = ()
    global_id: Final[int]
    address: Final[int]
    size: Final[int]
    desc: Final[TensorDesc | Any]
    @staticmethod
    def create(fbb: _core.Builder, /, *, global_id: _in.Int | None = None, address: _in.Int | None = None, size: _in.Int | None = None, desc: _TensorDescInput | None = None) -> _core.Offset[TensorRef]: ...
    @staticmethod
    def dumps(tree: TensorRefDict | _core.Table | _in.UntypedDict, *, revision: _types.RevisionLike | None = None, framing: str | None = None) -> bytes: ...
    @staticmethod
    def loads(buffer: _types.Buffer, *, revision: _types.RevisionLike | None = None, verify: bool = True, framing: str | None = None) -> TensorRef: ...

class TensorRefBuilder(_core.TableBuilder):
    __slots__ = ()
    Table: ClassVar[type[TensorRef]]
    def add_global_id(self, value: _in.Int | None) -> None: ...
    def add_address(self, value: _in.Int | None) -> None: ...
    def add_size(self, value: _in.Int | None) -> None: ...
    def add_desc(self, value: _TensorDescInput | None) -> None: ...
    def finish(self) -> _core.Offset[TensorRef]: ...

TensorRefDict = TypedDict("TensorRefDict", {
    "global_id": _in.Int | None,
    "address": _in.Int | None,
    "size": _in.Int | None,
    "desc": _TensorDescInput | None,
}, total=False)

_TensorRefInput: TypeAlias = _core.Offset[TensorRef] | TensorRefDict | TensorRef | _ttnn.TensorRef | _metal.TensorRef | _core.Handle | _in.UntypedDict

class Topology(_classes.Member):
    Linear = "Linear"
    Mesh = "Mesh"
    Ring = "Ring"
    Torus = "Torus"

_TopologyInput: TypeAlias = Literal["Linear", "Mesh", "Ring", "Torus"] | Topology | _in.Int

class UnpackToDestMode(_classes.Member):
    Default = "Default"
    Fp32 = "Fp32"

_UnpackToDestModeInput: TypeAlias = Literal["Default", "Fp32"] | UnpackToDestMode | _metal.UnpackToDestMode | _in.Int

class Version(NamedTuple):
    major: int
    minor: int
    patch: int

_VersionDict = TypedDict("_VersionDict", {
    "major": _in.Int,
    "minor": _in.Int,
    "patch": _in.Int,
    "release": _in.Int,
}, total=False)

_VersionInput: TypeAlias = Sequence[_in.Int] | _types.Array | _VersionDict | _in.UntypedDict
