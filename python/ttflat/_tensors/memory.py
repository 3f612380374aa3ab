"""Memory configs: where a tensor's pages go on one chip. Names and meanings are ttnn's."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

CoreRange: TypeAlias = tuple[int, int, int, int]


def _core_ranges(grid: Sequence[Any]) -> tuple[CoreRange, ...]:
    if len(grid) == 4 and not hasattr(grid[0], "__len__"):
        grid = [grid]
    if not all(hasattr(corners, "__len__") and len(corners) == 4 for corners in grid):
        raise ValueError(f"expected a grid of core ranges (x0, y0, x1, y1), found {grid!r}")
    return tuple(tuple(corners) for corners in grid)


@dataclasses.dataclass(frozen=True)
class ShardSpec:
    """How a tensor, viewed as one padded matrix, is sharded over the cores of a chip.

    `grid` is one core range `(x0, y0, x1, y1)`, with both corners included, or a list of such
    ranges. This is ttnn's order, and differs from the `(y, x, height, width)` of a `MetalProgram`'s
    kernels. `shape` is the `(height, width)` of one shard. `orientation` is the order in which
    shards go to cores: `"row_major"` or `"col_major"`.
    """

    grid: Sequence[CoreRange] | CoreRange
    shape: Sequence[int]
    orientation: str = "row_major"

    def __post_init__(self) -> None:
        object.__setattr__(self, "grid", _core_ranges(self.grid))
        object.__setattr__(self, "shape", tuple(self.shape))


@dataclasses.dataclass(frozen=True)
class NdShardSpec:
    """How a tensor is sharded over the cores of a chip, along any of its axes.

    `grid` and `orientation` are as in `ShardSpec`. `shard_shape` is the shape of one shard, matched
    to the tensor's last axes. `strategy` says how shards are assigned to cores: `"round_robin_1d"`,
    `"grid_2d"` or `"contiguous_1d"`.
    """

    grid: Sequence[CoreRange] | CoreRange
    shard_shape: Sequence[int]
    orientation: str = "row_major"
    strategy: str = "round_robin_1d"

    def __post_init__(self) -> None:
        object.__setattr__(self, "grid", _core_ranges(self.grid))
        object.__setattr__(self, "shard_shape", tuple(self.shard_shape))


@dataclasses.dataclass(frozen=True)
class MemoryConfig:
    """Which memory of a chip holds a tensor, and how the tensor is spread over it.

    `buffer_type` is `"dram"`, `"l1"`, `"l1_small"` or `"trace"`. `memory_layout` is
    `"interleaved"`, or one of `"height_sharded"`, `"width_sharded"` and `"block_sharded"`, which
    need a `shard_spec`. For N-D sharding, give `nd_shard_spec` and no `memory_layout`. As in ttnn,
    packing fills in `shard_spec` from `nd_shard_spec`, or the reverse, where possible. It sets
    `created_with_nd_shard_spec` if `nd_shard_spec` was the one given.

    `per_core_allocation` and `range_lockstep_allocation` are flags for ttnn's allocator, which
    ttflat stores but does not interpret.
    """

    memory_layout: str = "interleaved"
    buffer_type: str = "dram"
    shard_spec: ShardSpec | None = None
    nd_shard_spec: NdShardSpec | None = None
    created_with_nd_shard_spec: bool = False
    per_core_allocation: bool = False
    range_lockstep_allocation: bool = False


# `Any` stands for `ttnn.MemoryConfig`, since ttnn is never imported.
MemoryConfigLike: TypeAlias = MemoryConfig | Mapping[str, Any] | str | Any


def from_dict(given: Mapping[str, Any]) -> MemoryConfig:
    """Undo `dataclasses.asdict` of a `MemoryConfig`. The Rust extension calls this."""
    fields = dict(given)
    for name, spec in (("shard_spec", ShardSpec), ("nd_shard_spec", NdShardSpec)):
        if isinstance(fields.get(name), Mapping):
            fields[name] = spec(**fields[name])
    return MemoryConfig(**fields)
