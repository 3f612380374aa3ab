"""Packed tensors and `.tensorbin` files."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any, TypeAlias

from ttflat import _core
from ttflat._tensors import memory as _memory
from ttflat._tensors.memory import MemoryConfig, MemoryConfigLike
from ttflat._types import Array, ArrayLike, Buffer, DTypeLike, Path, Spread

ShardDims: TypeAlias = Sequence[int | None] | int | None


class Tensor:
    """A tensor as ttnn stores it. Get one from `ttflat.pack` or `ttflat.load_tensor`."""

    __slots__ = ("__weakref__", "_native")
    __module__ = "ttflat"

    def __init__(self, _native: _core.Tensor) -> None:
        if not isinstance(_native, _core.Tensor):
            raise TypeError("use ttflat.pack or ttflat.load_tensor to get a Tensor")
        self._native = _native

    @classmethod
    def from_bytes(cls, buffer: Buffer) -> Tensor:
        """Open the contents of a `.tensorbin` file, without copying them."""
        return cls(_core.Tensor.loads(buffer, None))

    @classmethod
    def from_packed(
        cls,
        data: Buffer,
        shape: Sequence[int],
        dtype: DTypeLike,
        *,
        layout: str = "tile",
        tile: Sequence[int] = (32, 32),
        transpose_tile: bool = False,
    ) -> Tensor:
        """Wrap bytes that are already packed, with no header, without copying them."""
        storage = (layout, tile, transpose_tile, ())
        return cls(_core.Packing(dtype, storage, None, None, (0, False, None)).wrap(data, shape))

    @property
    def shape(self) -> tuple[int, ...]:
        """The logical shape of the whole tensor, over all devices."""
        return self._native.shape

    @property
    def dtype(self) -> str:
        """Its type, as ttnn names it."""
        return self._native.dtype

    @property
    def layout(self) -> str:
        """Either "tile" or "row_major"."""
        return "tile" if self._native.tile else "row_major"

    @property
    def tile(self) -> tuple[int, int] | None:
        """The height and width of its tiles, or None if it is row-major."""
        tile = self._native.tile
        return tile[:2] if tile else None

    @property
    def transpose_tile(self) -> bool:
        """Whether each tile is stored transposed."""
        tile = self._native.tile
        return tile[2] if tile else False

    @property
    def alignment(self) -> tuple[int, ...]:
        """What each shard is padded to, as the file stores it."""
        return self._native.alignment

    @property
    def memory_config(self) -> MemoryConfig:
        """Where its pages go on a chip."""
        return self._native.memory_config

    @property
    def mesh(self) -> tuple[int, ...]:
        """The shape of its device mesh."""
        return self._native.mesh

    @property
    def distribution(self) -> tuple[int, ...] | None:
        """The shape of the devices that it uses, or None if its file has no topology."""
        topology = self._native.topology
        return tuple(topology[0]) if topology else None

    @property
    def shard_dims(self) -> tuple[int | None, ...] | None:
        """For each axis of `distribution`, the dimension that it splits; None replicates."""
        topology = self._native.topology
        return tuple(topology[1]) if topology else None

    @property
    def shards(self) -> tuple[Tensor, ...]:
        """What each device holds, in the order of `mesh_coords`. Nothing is copied."""
        return tuple(map(Tensor, self._native.shards()))

    @property
    def mesh_coords(self) -> tuple[tuple[int, ...], ...]:
        """The device of each of `shards`."""
        return tuple(map(tuple, self._native.mesh_coords))

    @property
    def data(self) -> Array:
        """The packed bytes, as a read-only uint8 view. On a mesh, each distinct shard once."""
        return self._native.data()

    @property
    def nbytes(self) -> int:
        """The size of `data`."""
        return self._native.nbytes

    def info(self) -> dict[str, Any]:
        """Describe it from its header alone."""
        size, file_alignment, has_identifier = self._native.file or (None, None, None)
        plain = ("shape", "dtype", "layout", "tile", "transpose_tile", "alignment", "nbytes")
        return {
            "kind": "tensorbin",
            "size": size,
            **{
                name: getattr(self, name) for name in (*plain, "mesh", "distribution", "shard_dims")
            },
            "shards": len(self.mesh_coords),
            "shard_shape": tuple(self._native.shard_shape),
            "memory_config": dataclasses.asdict(self.memory_config),
            "file_alignment": file_alignment,
            "has_identifier": has_identifier,
        }

    def to_numpy(
        self,
        dtype: DTypeLike | None = None,
        *,
        out: Array | None = None,
        threads: int | None = None,
        max_expansion: int = _core.MAX_EXPANSION,
    ) -> Array:
        """Return the whole logical tensor; a read-only view if nothing needs converting.

        bfloat16 and block floats come back as float32, unless `dtype` is "bfloat16". Shards can
        share their bytes, so a tensor more than `max_expansion` times as large as what is
        stored raises `LimitError`.
        """
        return self._native.to_numpy(dtype, out, threads, max_expansion)

    def to_mesh(
        self,
        mesh: Sequence[int] | None,
        shard_dims: ShardDims = None,
        *,
        distribution: Sequence[int] | None = None,
        threads: int | None = None,
    ) -> Tensor:
        """Return the same tensor on another mesh, or with None on one device. See `pack`.

        Block floats keep their values unless the new shards cut through groups of 16, which
        gives a warning.
        """
        return Tensor(self._native.to_mesh(spread(mesh, shard_dims, distribution), threads))

    def save(self, path: Path) -> None:
        """Write a `.tensorbin` file, which appears whole or not at all."""
        self._native.save(path)

    def to_bytes(self) -> bytes:
        """Return what `save` would write."""
        return self._native.to_bytes(False)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        array = self.to_numpy()
        if copy is False and (array.flags.owndata or dtype not in (None, array.dtype)):
            raise ValueError("this tensor cannot be such an array without a copy")
        must_copy = bool(copy) and not array.flags.owndata
        return array.astype(array.dtype if dtype is None else dtype, copy=must_copy)

    def __repr__(self) -> str:
        text, config = f"{self.shape} {self.dtype} {self.layout}", self.memory_config
        if self.tile and self.tile != (32, 32):
            text += " {}x{}".format(*self.tile)
        if self.transpose_tile:
            text += " transposed"
        if config != MemoryConfig():
            text += f", {config.memory_layout} {config.buffer_type}"
        if len(self.mesh_coords) > 1:
            text += f", mesh {self.mesh}"
        return f"<ttflat.Tensor {text}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._native.to_bytes(True), self.dtype)


def _restore(state: bytes, dtype: str) -> Tensor:
    return Tensor(_core.Tensor.loads(state, dtype))


def spread(
    mesh: Sequence[int] | None, shard_dims: ShardDims, distribution: Sequence[int] | None
) -> Spread | None:
    if mesh is None:
        if shard_dims is not None or distribution is not None:
            raise ValueError("shard_dims and distribution need a mesh")
        return None
    if shard_dims is None:
        return mesh, [None] * len(distribution or [1]), distribution
    return mesh, shard_dims if isinstance(shard_dims, Sequence) else [shard_dims], distribution


def pack(
    array: ArrayLike,
    dtype: DTypeLike,
    *,
    layout: str = "tile",
    tile: Sequence[int] = (32, 32),
    transpose_tile: bool = False,
    pad_value: float = 0,
    alignment: Sequence[int] = (),
    memory_config: MemoryConfigLike | None = None,
    mesh: Sequence[int] | None = None,
    shard_dims: ShardDims = None,
    distribution: Sequence[int] | None = None,
    via_bfloat16: bool = False,
    threads: int | None = None,
    out: Buffer | None = None,
) -> Tensor:
    """Convert, pad and tile an array in one pass, to the bytes that ttnn would make.

    `array` is a NumPy array of any strides and byte order, or a torch or JAX tensor on the CPU.

    On a `mesh`, `shard_dims` names the dimension that each axis splits, or None to replicate
    along it. A single dimension is split over all devices in a line, and no `shard_dims` at all
    replicates. `distribution` uses only part of the mesh.

    `alignment` pads further than the layout needs. `via_bfloat16` rounds to bfloat16 first, as
    some of ttnn's own paths do. `out` is a writable buffer that the tensor will be a view of.
    """
    packing = _core.Packing(
        dtype,
        (layout, tile, transpose_tile, alignment),
        _memory.memory_config(memory_config),
        spread(mesh, shard_dims, distribution),
        (pad_value, via_bfloat16, threads),
    )
    return Tensor(packing.pack(array, out))


def load_tensor(path: Path) -> Tensor:
    """Map a `.tensorbin` file. Its header is checked; its payload is neither read nor copied."""
    return Tensor(_core.Tensor.load(path))


def tilize(
    array: ArrayLike,
    *,
    tile: Sequence[int] = (32, 32),
    transpose_tile: bool = False,
    pad_value: float = 0,
    threads: int | None = None,
    out: Array | None = None,
) -> Array:
    """Return the padded elements in tile order, as a flat array of the same type."""
    return _core.tilize(array, pad_value, (tile, transpose_tile, threads, out))


def untilize(
    tiles: ArrayLike,
    shape: Sequence[int],
    *,
    tile: Sequence[int] = (32, 32),
    transpose_tile: bool = False,
    threads: int | None = None,
    out: Array | None = None,
) -> Array:
    """Undo `tilize`, for an array whose logical shape was `shape`."""
    return _core.untilize(tiles, shape, (tile, transpose_tile, threads, out))
