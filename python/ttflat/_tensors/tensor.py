"""Packed tensors and `.tensorbin` files."""

from __future__ import annotations

import enum
import importlib
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

from ttflat import _core
from ttflat._errors import FormatError
from ttflat._pickling import pickled_bytes
from ttflat._tensors import handover
from ttflat._tensors.memory import MemoryConfig, MemoryConfigLike
from ttflat._types import Array, ArrayLike, Buffer, DTypeLike, Path, Readable, Writable

ShardDims: TypeAlias = Sequence[int | None] | int | None

# A layout's name ("tile" or "row_major"), or `ttnn.TILE_LAYOUT` or `ttnn.ROW_MAJOR_LAYOUT`.
LayoutLike: TypeAlias = str | enum.Enum

# The CPU as DLPack identifies it: (device type, device index).
_DLPACK_CPU = (1, 0)


class Tensor:
    """An immutable tensor in the packed form that ttnn stores, on one device or on a mesh.

    Get one from `ttflat.pack`, `ttflat.load_tensor`, `Tensor.from_bytes` or `Tensor.from_packed`. A
    tensor can be pickled, and works with `np.asarray` and with consumers of DLPack.
    """

    __slots__ = ("__weakref__", "_native", "_shape")
    __module__ = "ttflat"

    def __init__(self, _native: _core.Tensor) -> None:
        if not isinstance(_native, _core.Tensor):
            raise TypeError("use ttflat.pack or ttflat.load_tensor to get a Tensor")
        self._native = _native
        self._shape: tuple[int, ...] | None = None

    @classmethod
    def from_bytes(cls, buffer: Buffer) -> Tensor:
        """Return the tensor in `buffer`, which holds the contents of a `.tensorbin` file.

        The packed bytes are not copied, so `buffer` must not change during any call that reads the
        tensor.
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
        """Return a tensor over `data`, which holds packed bytes with no header.

        `shape` is the logical shape, and the other arguments describe how the bytes were packed, as
        in `pack`. The bytes are not copied, so `data` must not change during any call that reads
        the tensor.
        """
        return cls(_core.wrap_packed(data, shape, dtype, layout, tile, transpose_tile))

    @property
    def shape(self) -> tuple[int, ...]:
        """The logical shape of the whole tensor, over all devices.

        If the shards of a file do not make up one tensor, this raises `FormatError`.
        """
        # Finding the shape may compare the bytes of replicas, so the result is cached.
        if self._shape is None:
            self._shape = self._native.shape
        return self._shape

    @property
    def shard_shape(self) -> tuple[int, ...]:
        """The logical shape of what each device holds."""
        return self._native.shard_shape

    @property
    def dtype(self) -> str:
        """The element type as ttnn names it, such as `"bfloat8_b"`."""
        return self._native.dtype

    @property
    def layout(self) -> str:
        """The order of the elements: `"tile"` or `"row_major"`."""
        return self._native.layout

    @property
    def tile(self) -> tuple[int, int] | None:
        """The `(height, width)` of a tile, or None if the tensor is row-major."""
        return self._native.tile

    @property
    def transpose_tile(self) -> bool:
        """Whether each tile is stored transposed."""
        return self._native.transpose_tile

    @property
    def alignment(self) -> tuple[int, ...]:
        """Each shard's last axes are padded to multiples of these numbers, as stored in a file."""
        return self._native.alignment

    @property
    def memory_config(self) -> MemoryConfig:
        """The `MemoryConfig` that says where each shard's pages go on its chip."""
        return self._native.memory_config

    @property
    def mesh(self) -> tuple[int, ...]:
        """The shape of the device mesh, which is `(1, 1)` for a single device."""
        return self._native.mesh

    @property
    def distribution(self) -> tuple[int, ...] | None:
        """The shape of the grid of devices that the tensor is spread over.

        This may differ from `mesh`. It is None if the tensor's file has no topology, which is the
        record of how the tensor was split.
        """
        return self._native.distribution

    @property
    def shard_dims(self) -> tuple[int | None, ...] | None:
        """For each axis of `distribution`, the tensor dimension that is split along that axis.

        An axis along which the tensor is replicated has None. The property itself is None if the
        tensor's file has no topology.
        """
        return self._native.shard_dims

    @property
    def shards(self) -> tuple[Tensor, ...]:
        """The tensor that each device holds, in the order of `mesh_coords`. Nothing is copied."""
        return tuple(map(Tensor, self._native.shards()))

    @property
    def mesh_coords(self) -> tuple[tuple[int, ...], ...]:
        """The position in the mesh of the device that holds each of `shards`."""
        return tuple(map(tuple, self._native.mesh_coords))

    @property
    def data(self) -> Array:
        """The packed bytes, as a read-only uint8 array. Each distinct shard appears once."""
        return self._native.data()

    @property
    def nbytes(self) -> int:
        """The size of `data` in bytes."""
        return self._native.nbytes

    def info(self) -> dict[str, Any]:
        """Return a dict that describes the tensor, as `ttflat info --json` prints it.

        It has the tensor's properties, with `shards` as a count and `memory_config` as a dict.
        `size`, `file_alignment` and `has_identifier` describe the file, and are None for a tensor
        that was not read from one. `trailing_bytes` counts unexpected bytes after the last shard.
        If the shards do not make up one tensor, `shape` is None and `join_problem` says why.
        """
        return self._native.info()

    def to_numpy(
        self,
        dtype: DTypeLike | None = None,
        *,
        out: Array | None = None,
        threads: int | None = None,
        max_expansion: int = _core.MAX_EXPANSION,
    ) -> Array:
        """Return the whole logical tensor as a NumPy array, without padding.

        bfloat16 and block floats become float32, unless `dtype` is `"bfloat16"`. The result is a
        read-only view if the tensor is row-major, in one piece, and needs no conversion. `out` is
        an array of the right shape and type to fill instead, and `threads` limits the number of
        threads.

        Shards can share their bytes, so a small file can describe a huge tensor. `LimitError` is
        raised if the tensor is more than `max_expansion` times as large as its stored bytes.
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

        The result has the tensor's own type, bfloat16 included. Block floats become float32, unless
        `dtype` is bfloat16. `threads` and `max_expansion` are as in `to_numpy`.
        """
        torch = importlib.import_module("torch")
        # An unversioned DLPack capsule works with every version of torch.
        return torch.from_dlpack(self._native.copy_to_dlpack(False, dtype, threads, max_expansion))

    def to_ttnn(self) -> Any:
        """Return a copy of this tensor as a `ttnn.Tensor` on the host, with no file on any disk.

        The result is what `ttnn.load_tensor` would give for the file that `save` writes, except
        that it may be written to. Its `to(device)` moves it to a card. This needs Linux and ttnn.
        """
        return handover.load(lambda: self._native.to_file())

    def to_mesh(
        self,
        mesh: Sequence[int] | None,
        shard_dims: ShardDims = None,
        *,
        distribution: Sequence[int] | None = None,
        allow_rounding: bool = False,
        threads: int | None = None,
    ) -> Tensor:
        """Return this tensor spread over another `mesh`, or on a single device if `mesh` is None.

        `mesh`, `shard_dims` and `distribution` are as in `pack`. The new tensor is padded with
        zeros, and has no extra `alignment`. Block floats share an exponent in groups of 16, so a
        new shard boundary inside a group can change values. That raises `ValueError`, unless you
        pass `allow_rounding=True`.
        """
        return Tensor(self._native.to_mesh(mesh, shard_dims, distribution, threads, allow_rounding))

    def save(self, path: Path | Writable) -> None:
        """Write a `.tensorbin` file. The file at `path` is replaced whole or not at all.

        `path` may be a binary file object, which is written at its position and stays open.
        """
        self._native.save(path)

    def to_bytes(self) -> bytes:
        """Return the contents of the `.tensorbin` file that `save` would write."""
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
        try:
            shape = str(self.shape)
        except FormatError:
            shape = f"unjoined shards of {self.shard_shape}"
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

    def _repr_html_(self) -> str:
        from ttflat import _notebook

        return _notebook.tensor_html(self)

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self.nbytes

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        data = pickled_bytes(self.data, protocol)
        return _restore_parts, (self._native.state_head(), data, self.dtype)


def _restore_parts(head: bytes, data: Buffer, dtype: str) -> Tensor:
    """Unpickle a tensor. Stored pickles name this function, so it must keep its name."""
    return Tensor(_core.Tensor.from_state_parts(head, data, dtype))


def _restore(state: bytes, dtype: str) -> Tensor:
    """Unpickle a tensor whose head and data are one string. Stored pickles name this function."""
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
    """Convert, pad and tile an array in one pass, and return a `Tensor` of ttnn's bytes.

    `array` is a NumPy array of any strides and byte order, or a torch or JAX tensor on the CPU.
    `dtype`, `layout` and `memory_config` are names, or the objects that NumPy, torch or ttnn has
    for them.

    `layout` is `"tile"` or `"row_major"`. `tile` is a tile's `(height, width)`, and
    `transpose_tile` transposes the inside of each tile. `pad_value` fills the padding, and
    `alignment` pads the last axes to the given multiples, if you want more padding than the layout
    needs. `via_bfloat16` rounds to bfloat16 first, as ttnn does for some inputs.

    `mesh` is the shape of a device mesh. `shard_dims` gives, for each axis of the mesh, the tensor
    dimension to split along that axis, or None to replicate. If `shard_dims` is a single dimension,
    that dimension is split over all devices as if they formed one line. Without `shard_dims`, every
    device gets the whole tensor. `distribution` is the shape of the devices to use, if that is only
    part of the mesh.

    `threads` limits the number of threads. `out` is a writable buffer to pack into; the tensor is
    then a view of it.
    """
    packing = _core.Packing(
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
    )
    return Tensor(packing.pack(array, out))


def load_tensor(path: Path | Readable) -> Tensor:
    """Map a `.tensorbin` file, and return its `Tensor`.

    The header is checked, and a damaged one raises `FormatError`. The packed bytes are neither read
    nor copied, so do not overwrite the file in place while the tensor is in use.

    `path` may be a binary file object, which is read into memory from its position to its end.
    """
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
    """Pad `array` to whole tiles, and return its elements in tile order as a flat array.

    The elements keep their type. `out` is a flat array of the right size and type to fill. The
    other arguments are as in `pack`.
    """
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
    """Undo `tilize`: return the array of the logical `shape` whose tiles are `tiles`.

    `tile` and `transpose_tile` must be those that `tilize` was given. `out` is an array to fill,
    with the shape `shape` and the type of `tiles`, and `threads` limits the number of threads.
    """
    return _core.untilize(tiles, shape, tile, transpose_tile, threads, out)
