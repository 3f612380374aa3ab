"""Where a tensor's pages go on one chip. Names and meanings are ttnn's."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ttflat import _core

CoreRange: TypeAlias = tuple[int, int, int, int]


def _core_ranges(grid: Sequence[Any]) -> tuple[CoreRange, ...]:
    if len(grid) == 4 and not hasattr(grid[0], "__len__"):
        grid = [grid]
    if not all(hasattr(corners, "__len__") and len(corners) == 4 for corners in grid):
        raise ValueError(f"expected a grid of core ranges (x0, y0, x1, y1), found {grid!r}")
    return tuple(tuple(corners) for corners in grid)


@dataclasses.dataclass(frozen=True)
class ShardSpec:
    """Shards of `shape` (height, width) over the padded matrix.

    `grid` is one core range (x0, y0, x1, y1), both corners included, or a list of them.
    `orientation` is "row_major" or "col_major".
    """

    grid: Sequence[CoreRange] | CoreRange
    shape: Sequence[int]
    orientation: str = "row_major"

    def __post_init__(self) -> None:
        object.__setattr__(self, "grid", _core_ranges(self.grid))
        object.__setattr__(self, "shape", tuple(self.shape))


@dataclasses.dataclass(frozen=True)
class NdShardSpec:
    """Shards along any axes; otherwise like `ShardSpec`.

    `strategy` is "round_robin_1d", "grid_2d" or "contiguous_1d".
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
    """A memory layout, a buffer type ("dram", "l1", "l1_small" or "trace") and any sharding.

    "height_sharded", "width_sharded" and "block_sharded" take a `shard_spec`. For N-D sharding,
    give `nd_shard_spec` alone. Packing derives the other form where there is one, as ttnn does.
    """

    memory_layout: str = "interleaved"
    buffer_type: str = "dram"
    shard_spec: ShardSpec | None = None
    nd_shard_spec: NdShardSpec | None = None
    created_with_nd_shard_spec: bool = False
    per_core_allocation: bool = False
    range_lockstep_allocation: bool = False


# The last is for `ttnn.MemoryConfig`, which is not imported.
MemoryConfigLike: TypeAlias = MemoryConfig | Mapping[str, Any] | str | Any


def from_dict(given: Mapping[str, Any]) -> MemoryConfig:
    """Undo `dataclasses.asdict`."""
    fields = dict(given)
    for name, spec in (("shard_spec", ShardSpec), ("nd_shard_spec", NdShardSpec)):
        if isinstance(fields.get(name), Mapping):
            fields[name] = spec(**fields[name])
    return MemoryConfig(**fields)


def memory_config(given: MemoryConfigLike | None) -> MemoryConfig | None:
    """Accept a buffer type alone, ttnn's config, or the dict that `dataclasses.asdict` makes."""
    if given is None or isinstance(given, MemoryConfig):
        return given
    return _core.as_memory_config(given)
