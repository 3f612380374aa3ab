"""Does a call of `ttnn.from_torch` with ttflat's kernels, if the result is sure to be ttnn's."""

import dataclasses
import itertools
import math
import pathlib
import sys
from collections.abc import Callable, Mapping
from typing import Any

from ttflat import _core
from ttflat._tensors import handover

# ttnn is the quicker for a plain type with fewer elements than this, since a handover has a fixed
# cost. Such tensors are mostly the inputs of a running model, so their latency matters.
LEAST_TO_CONVERT = 1 << 20
# The same for elements that ttnn or torch takes in one quick pass.
LEAST_TO_COPY = 1 << 24

# The length of a mesh's axis divides this number, or else the call is left to ttnn.
MESH_LENGTHS = 64 * 3 * 5 * 7

# The options that ttflat does not imitate, each with the value that turns it off.
OTHER_OPTIONS = {
    "spec": None,
    "col_tilize": False,
    "preserve_nan_values": False,
    "enable_bfloat_opt": False,
}


class LeftToTtnn(Exception):
    """The call is not one that ttflat takes. The message says why."""


def _require(holds: object, reason: str) -> None:
    if not holds:
        raise LeftToTtnn(reason)


class MapBudget:
    """Leaves half of the process's memory maps to other uses, since each live result takes one."""

    # Counting the maps takes up to tens of milliseconds, so it is not done for every call.
    CALLS_PER_COUNT = 1024

    def __init__(self) -> None:
        self._calls = itertools.count()
        self._has_room = True

    def limit(self) -> int:
        return int(pathlib.Path("/proc/sys/vm/max_map_count").read_bytes()) // 2

    def has_room(self) -> bool:
        if next(self._calls) % self.CALLS_PER_COUNT == self.CALLS_PER_COUNT - 1:
            maps = pathlib.Path("/proc/self/maps").read_bytes().count(b"\n")
            self._has_room = maps < self.limit()
        return self._has_room


MAP_BUDGET = MapBudget()


@dataclasses.dataclass
class Call:
    """The arguments of one call of `from_torch`."""

    tensor: Any
    dtype: Any = None
    _: dataclasses.KW_ONLY
    layout: Any = None
    tile: Any = None
    pad_value: Any = None
    memory_config: Any = None
    mesh_mapper: Any = None
    device: Any = None

    @classmethod
    def parse(cls, arguments: tuple[Any, ...], options: Mapping[str, Any]) -> "Call":
        """Return the call with ttnn's defaults filled in, or raise `LeftToTtnn`."""
        options = dict(options)
        for name, off in OTHER_OPTIONS.items():
            _require(options.pop(name, off) is off, f"{name}=")
        try:
            call = cls(*arguments, **options)
        except TypeError:
            raise LeftToTtnn("unknown arguments") from None
        call._settle_types()
        call._check_options()
        return call

    @property
    def _is_block_float(self) -> bool:
        return self.dtype.name in ("BFLOAT8_B", "BFLOAT4_B")

    def _settle_types(self) -> None:
        ttnn, torch, tensor = sys.modules["ttnn"], sys.modules.get("torch"), self.tensor
        # A subclass may keep its values anywhere, or want to see the operations on it.
        if torch is None or type(tensor) not in (torch.Tensor, torch.nn.Parameter):
            raise LeftToTtnn("not a plain torch tensor")
        is_plain = tensor.is_cpu and tensor.layout == torch.strided and not tensor.is_nested
        _require(is_plain and not tensor.is_neg(), "not a plain torch tensor")
        kept = {torch.float32: ttnn.float32, torch.bfloat16: ttnn.bfloat16}
        _require(tensor.dtype in (*kept, torch.float16), f"from {tensor.dtype}")
        if self.dtype is None:
            self.dtype = kept.get(tensor.dtype, ttnn.bfloat16)
        _require(isinstance(self.dtype, ttnn.DataType), "unknown arguments")
        _require(
            self._is_block_float or self.dtype in kept.values(), f"to {self.dtype.name.lower()}"
        )
        if self.layout is None:
            self.layout = ttnn.TILE_LAYOUT if self._is_block_float else ttnn.ROW_MAJOR_LAYOUT

        least = 1
        if not self._is_block_float:
            _require(self.device is None, "a plain type for a device, which may convert it")
            is_copy = kept.get(tensor.dtype) == self.dtype and tensor.is_contiguous()
            has_mapped_rows = self.mesh_mapper is not None and self.layout == ttnn.ROW_MAJOR_LAYOUT
            _require(not (is_copy and has_mapped_rows), "rows that ttnn may share with torch")
            is_narrowed = tensor.dtype == torch.float32 and self.dtype == ttnn.bfloat16
            is_one_pass = tensor.is_contiguous() and self.mesh_mapper is None and not is_narrowed
            least = LEAST_TO_COPY if is_one_pass else LEAST_TO_CONVERT
        _require(tensor.dim() > 0 and tensor.numel() >= least, "too small to gain")

    def _check_options(self) -> None:
        ttnn = sys.modules["ttnn"]
        if isinstance(self.mesh_mapper, ttnn.ReplicateTensorToMeshWrapper):
            self.mesh_mapper = self.mesh_mapper.unwrap()
        for value, kind in (
            (self.layout, ttnn.Layout),
            (self.tile, ttnn.Tile),
            (self.pad_value, int | float),
            (self.memory_config, ttnn.MemoryConfig),
            (self.mesh_mapper, ttnn.CppTensorToMesh),
            (self.device, ttnn.MeshDevice),
        ):
            _require(value is None or isinstance(value, kind), "unknown arguments")
        _require(self.tile is None or self.layout == ttnn.TILE_LAYOUT, "a tile for rows")
        # How ttnn rounds other values depends on the types and on the mapper.
        _require(self.pad_value in (None, 0, 1, -1, math.inf, -math.inf), "pad_value=")
        _require(not ttnn.graph.is_graph_capture_active(), "during graph capture")
        if (config := self.memory_config) is not None:
            # Python cannot read every field of a config, but it can tell whether the ones that it
            # does read make the same config again.
            spec = [] if config.shard_spec is None else [config.shard_spec]
            rebuilt = ttnn.MemoryConfig(config.memory_layout, config.buffer_type, *spec)
            _require(rebuilt.to_json() == config.to_json(), "an N-D or derived memory config")

    def _probe(self, from_torch: Callable[..., Any]) -> Any:
        """Distribute a small tensor with the call's mapper, which tells too little of itself."""
        import numpy as np

        torch = sys.modules["torch"]
        placements = self.mesh_mapper.config().placements
        shape = [1] * self.tensor.dim()
        for dim in (placement.dim for placement in placements if hasattr(placement, "dim")):
            # A line of devices may be longer than the tensor needs, so it gets the real length.
            length = self.tensor.shape[dim]
            shape[dim] = length if len(placements) == 1 else math.gcd(length, MESH_LENGTHS)
        # `torch.zeros` would start OpenMP's threads, which hangs in a forked child.
        zeros = torch.from_numpy(np.zeros(shape, np.int16)).view(torch.bfloat16)
        probe = from_torch(zeros, mesh_mapper=self.mesh_mapper)
        is_local = map(probe.host_buffer().is_local, probe.tensor_topology().mesh_coords())
        _require(all(is_local), "a mesh of several hosts")
        return probe

    def run(self, from_torch: Callable[..., Any]) -> Any:
        """Return the call's result, or raise. `from_torch` is ttnn's own function."""
        torch = sys.modules["torch"]
        _require(MAP_BUDGET.has_room(), "too many memory maps in this process")
        tensor = self.tensor.detach()
        is_sharded = self.memory_config is not None and self.memory_config.is_sharded()
        # ttnn has torch cast such tensors first, and the bits that torch gives a NaN vary.
        is_cast = tensor.dtype == torch.float16 or (
            is_sharded and tensor.dtype == torch.float32 and self.dtype.name != "FLOAT32"
        )
        _require(not (is_cast and tensor.amax().isnan()), "NaN that torch would cast")

        mesh = shard_dims = distribution = topology = None
        if self.mesh_mapper is not None:
            probe = self._probe(from_torch)
            topology = probe.tensor_topology()
            mesh = list(probe.host_buffer().shape())
            distribution = list(topology.distribution_shape())
            shard_dims = [getattr(placement, "dim", None) for placement in topology.placements()]
        packing = _core.Packing(
            self.dtype,
            self.layout,
            (32, 32) if self.tile is None else self.tile.tile_shape,
            self.tile is not None and self.tile.transpose_of_faces,
            0 if self.pad_value is None else self.pad_value,
            (),
            self.memory_config,
            mesh,
            shard_dims,
            distribution,
            is_cast and self._is_block_float,
            None,
        )
        result = handover.load(lambda: packing.pack_to_file(tensor))
        if topology is not None:
            _require(result.tensor_topology() == topology, "a mesh offset")
        if self.device is not None:
            return result.to(self.device, self.memory_config)
        return result
