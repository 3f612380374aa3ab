"""Packed tensors and `.tensorbin` files."""

from __future__ import annotations

import dataclasses
import enum
import importlib
from collections.abc import Sequence
from typing import Any, TypeAlias

from ttflat import _core
from ttflat._tensors.memory import MemoryConfig, MemoryConfigLike
from ttflat._types import Array, ArrayLike, Buffer, DTypeLike, Path

ShardDims: TypeAlias = Sequence[int | None] | int | None

# A name, or `ttnn.TILE_LAYOUT` or `ttnn.ROW_MAJOR_LAYOUT`.
LayoutLike: TypeAlias = str | enum.Enum

# DLPack's number for the CPU, and the first device of that type.
_DLPACK_CPU = (1, 0)


class Tensor:
    """A tensor as ttnn stores it. Get one from `ttflat.pack` or `ttflat.load_tensor`."""

    __slots__ = ("__weakref__", "_native", "_shape")
    __module__ = "ttflat"

    def __init__(self, _native: _core.Tensor) -> None:
        if not isinstance(_native, _core.Tensor):
            raise TypeError("use ttflat.pack or ttflat.load_tensor to get a Tensor")
        self._native = _native
        self._shape: tuple[int, ...] | None = None

    @classmethod
    def from_bytes(cls, buffer: Buffer) -> Tensor:
        """Open the contents of a `.tensorbin` file, without copying them.

        They must not change during any call that reads the tensor.
        """
        return cls(_core.Tensor.from_bytes(buffer))

    @classmethod
    def from_packed(
        cls,
        data: Buffer,
        shape: Sequence[int],
        dtype: DTypeLike,
        *,
        layout: LayoutLike = "tile",
        tile: Sequence[int] = (32, 32),
        transpose_tile: bool = False,
    ) -> Tensor:
        """Wrap bytes that are already packed, with no header, without copying them.

        They must not change during any call that reads the tensor.
        """
        return cls(_core.wrap_packed(data, shape, dtype, layout, tile, transpose_tile))

    @property
    def shape(self) -> tuple[int, ...]:
        """The logical shape of the whole tensor, over all devices.

        If the shards of a file do not make up one tensor, this raises `FormatError`.
        """
        # Finding the shape may compare replicas, so it is kept.
        if self._shape is None:
            self._shape = self._native.shape
        return self._shape

    @property
    def shard_shape(self) -> tuple[int, ...]:
        """The logical shape of what each device holds."""
        return self._native.shard_shape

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
        return self._native.tile

    @property
    def transpose_tile(self) -> bool:
        """Whether each tile is stored transposed."""
        return self._native.transpose_tile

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
        return self._native.distribution

    @property
    def shard_dims(self) -> tuple[int | None, ...] | None:
        """For each axis of `distribution`, the dimension that it splits; None replicates."""
        return self._native.shard_dims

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
        """Describe it. If its shards do not join, "shape" is None and "join_problem" says why."""
        problem = self._native.join_problem()
        return {
            "kind": "tensorbin",
            "size": self._native.file_size,
            "shape": None if problem else self.shape,
            "dtype": self.dtype,
            "layout": self.layout,
            "tile": self.tile,
            "transpose_tile": self.transpose_tile,
            "alignment": self.alignment,
            "nbytes": self.nbytes,
            "mesh": self.mesh,
            "distribution": self.distribution,
            "shard_dims": self.shard_dims,
            "shards": len(self.mesh_coords),
            "shard_shape": self.shard_shape,
            "memory_config": dataclasses.asdict(self.memory_config),
            "file_alignment": self._native.file_alignment,
            "has_identifier": self._native.has_identifier,
            "trailing_bytes": self._native.trailing_bytes,
            "join_problem": problem,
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

    def to_torch(
        self,
        dtype: DTypeLike | None = None,
        *,
        threads: int | None = None,
        max_expansion: int = _core.MAX_EXPANSION,
    ) -> Any:
        """Return the whole logical tensor as a new `torch.Tensor`.

        It keeps its type, bfloat16 included. Block floats become float32, unless `dtype` is
        bfloat16. See `to_numpy`.
        """
        torch = importlib.import_module("torch")
        # Every version of torch takes a capsule that has no version.
        return torch.from_dlpack(self._native.copy_to_dlpack(False, dtype, threads, max_expansion))

    def to_mesh(
        self,
        mesh: Sequence[int] | None,
        shard_dims: ShardDims = None,
        *,
        distribution: Sequence[int] | None = None,
        allow_rounding: bool = False,
        threads: int | None = None,
    ) -> Tensor:
        """Return the same tensor on another mesh, or with None on one device. See `pack`.

        If the new shards cut through a block float's groups of 16 so that values would change,
        this raises `ValueError`, unless you `allow_rounding`.
        """
        return Tensor(self._native.to_mesh(mesh, shard_dims, distribution, threads, allow_rounding))

    def save(self, path: Path) -> None:
        """Write a `.tensorbin` file, which appears whole or not at all."""
        self._native.save(path)

    def to_bytes(self) -> bytes:
        """Return what `save` would write."""
        return self._native.to_bytes()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        is_view = self._native.is_stored_as_array
        if copy is False and not is_view:
            raise ValueError("this tensor cannot be an array without a copy")
        array = self.to_numpy()
        if dtype is not None and array.dtype != dtype:
            if copy is False:
                raise ValueError(f"this tensor cannot be an array of {dtype} without a copy")
            return array.astype(dtype)
        return array.copy() if copy and is_view else array

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CPU

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Export the whole logical tensor, in the type that `to_torch` gives.

        The consumer gets a copy, since torch writes even to memory that is marked as read-only.
        `copy=False` gives a read-only view, or raises `BufferError`.
        """
        if stream is not None:
            raise ValueError("a tensor on the CPU takes no stream")
        if dl_device is not None and tuple(dl_device) != _DLPACK_CPU:
            raise BufferError("this tensor can only be exported to the CPU")
        versioned = max_version is not None and max_version[0] >= 1
        if copy is False:
            return self._native.view_as_dlpack(versioned)
        return self._native.copy_to_dlpack(versioned)

    def __repr__(self) -> str:
        shape = (
            f"unjoined shards of {self.shard_shape}" if self._native.join_problem() else self.shape
        )
        text = f"{shape} {self.dtype} {self.layout}"
        config = self.memory_config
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
        return _restore, (self._native.to_state(), self.dtype)


def _restore(state: bytes, dtype: str) -> Tensor:
    return Tensor(_core.Tensor.from_state(state, dtype))


def pack(
    array: ArrayLike,
    dtype: DTypeLike,
    *,
    layout: LayoutLike = "tile",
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
    `dtype`, `layout` and `memory_config` are names, or the objects that NumPy, torch or ttnn has.

    On a `mesh`, `shard_dims` names the dimension that each axis splits, or None to replicate
    along it. A single dimension is split over all devices in a line, and no `shard_dims` at all
    replicates. `distribution` uses only part of the mesh.

    `alignment` pads further than the layout needs. `via_bfloat16` rounds to bfloat16 first, as
    some of ttnn's own paths do. `out` is a writable buffer that the tensor will be a view of.
    """
    native = _core.pack(
        array,
        dtype,
        layout,
        tile,
        transpose_tile,
        pad_value,
        alignment,
        memory_config,
        mesh,
        shard_dims,
        distribution,
        via_bfloat16,
        threads,
        out,
    )
    return Tensor(native)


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
    return _core.tilize(array, tile, transpose_tile, pad_value, threads, out)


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
    return _core.untilize(tiles, shape, tile, transpose_tile, threads, out)
