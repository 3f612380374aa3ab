"""Compares small conversions with those of the installed ttnn."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

from ttflat._acceleration.conversion import Call
from ttflat._tensors.handover import shard_bytes


def _contents(tensor: Any) -> tuple[Any, ...]:
    return (
        tensor.spec,
        tensor.memory_config().to_json(),
        tensor.tensor_topology(),
        list(tensor.host_buffer().shape()),
        [shard.tobytes() for shard in shard_bytes(tensor)],
    )


def _calls() -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Yield a name, a tensor and options for each way in which ttflat converts."""
    import numpy as np

    ttnn, torch = sys.modules["ttnn"], sys.modules["torch"]
    # The generator is NumPy's, so that the program's own random numbers do not change.
    values = np.random.default_rng(0).standard_normal((70, 128), np.float32)
    values[0, :8] = [1, 2**-7, 3 * 2**-7, 1.9999, -0.0, 1e-40, 2**-3, 1 + 2**-8]
    values[1, 0] = np.inf
    floats = torch.from_numpy(values)

    cores = ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(1, 0))])
    shards = ttnn.ShardSpec(cores, [96, 64], ttnn.ShardOrientation.ROW_MAJOR)
    sharded = ttnn.MemoryConfig(ttnn.TensorMemoryLayout.WIDTH_SHARDED, ttnn.BufferType.DRAM, shards)
    placements = ttnn.MeshMapperConfig([ttnn.PlacementReplicate(), ttnn.PlacementShard(-1)])
    forms: dict[str, dict[str, Any]] = {
        "tiles": {},
        "small tiles": {"tile": ttnn.Tile([8, 32]), "pad_value": 1.0},
        "sharded memory": {"memory_config": sharded},
        "a mesh": {"mesh_mapper": ttnn.create_mesh_mapper(ttnn.MeshShape(2, 2), placements)},
    }
    for source in (floats, floats.bfloat16(), floats.half()):
        for dtype in (ttnn.bfloat8_b, ttnn.bfloat4_b, ttnn.bfloat16, ttnn.float32):
            name = f"{source.dtype} to {dtype.name.lower()}"
            for form, options in forms.items():
                options = {"dtype": dtype, "layout": ttnn.TILE_LAYOUT, **options}
                yield f"{name} in {form}", source, options
            if dtype in (ttnn.bfloat16, ttnn.float32):
                yield f"{name} in rows", source.T, {"dtype": dtype, "layout": ttnn.ROW_MAJOR_LAYOUT}


def first_difference(from_torch: Callable[..., Any]) -> str | None:
    """Name a conversion for which ttflat's result is not that of `from_torch`, if there is one."""
    for name, tensor, options in _calls():
        ours = Call(tensor, **options).run(from_torch)
        if _contents(ours) != _contents(from_torch(tensor, **options)):
            return name
    return None
