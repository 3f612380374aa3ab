from collections.abc import Sequence
from typing import Any, final

from typing_extensions import Self

from ttflat._tensors.memory import MemoryConfig, MemoryConfigLike
from ttflat._tensors.tensor import LayoutLike, ShardDims
from ttflat._types import Array, ArrayLike, Buffer, DTypeLike, Path, Readable, Writable

@final
class Tensor:
    @staticmethod
    def load(source: Path | Readable) -> Tensor: ...
    @staticmethod
    def from_bytes(buffer: Buffer) -> Tensor: ...
    @staticmethod
    def from_state(state: Buffer, dtype: DTypeLike) -> Tensor: ...
    @staticmethod
    def from_state_parts(head: bytes, data: Buffer, dtype: DTypeLike) -> Tensor: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def shard_shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> str: ...
    @property
    def layout(self) -> str: ...
    @property
    def tile(self) -> tuple[int, int] | None: ...
    @property
    def transpose_tile(self) -> bool: ...
    @property
    def alignment(self) -> tuple[int, ...]: ...
    @property
    def memory_config(self) -> MemoryConfig: ...
    @property
    def mesh(self) -> tuple[int, ...]: ...
    @property
    def distribution(self) -> tuple[int, ...] | None: ...
    @property
    def shard_dims(self) -> tuple[int | None, ...] | None: ...
    @property
    def mesh_coords(self) -> list[list[int]]: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def is_stored_as_array(self) -> bool: ...
    def info(self) -> dict[str, Any]: ...
    def data(self) -> Array: ...
    def shards(self) -> list[Tensor]: ...
    def to_numpy(
        self, dtype: DTypeLike | None, out: Array | None, threads: int | None, max_expansion: int
    ) -> Array: ...
    def copy_to_dlpack(
        self,
        versioned: bool,
        dtype: DTypeLike | None = None,
        threads: int | None = None,
        max_expansion: int = ...,
    ) -> Any: ...
    def view_as_dlpack(self, versioned: bool) -> Any: ...
    def to_mesh(
        self,
        mesh: Sequence[int] | None,
        shard_dims: ShardDims,
        distribution: Sequence[int] | None,
        threads: int | None,
        allow_rounding: bool,
    ) -> Tensor: ...
    def save(self, destination: Path | Writable) -> None: ...
    def to_bytes(self) -> bytes: ...
    def to_file(self) -> int: ...
    def state_head(self) -> bytes: ...

def instruction_set() -> str: ...

@final
class Packing:
    def __new__(
        cls,
        dtype: DTypeLike,
        layout: LayoutLike,
        tile: Sequence[int],
        transpose_tile: bool,
        pad_value: float,
        alignment: Sequence[int],
        memory_config: MemoryConfigLike | None,
        mesh: Sequence[int] | None,
        shard_dims: ShardDims,
        distribution: Sequence[int] | None,
        via_bfloat16: bool,
        threads: int | None,
    ) -> Self: ...
    def pack(self, array: ArrayLike, out: Buffer | None) -> Tensor: ...
    def pack_to_file(self, array: ArrayLike) -> int: ...

def default_threads() -> int: ...
def wrap_packed(
    data: Buffer,
    shape: Sequence[int],
    dtype: DTypeLike,
    layout: LayoutLike,
    tile: Sequence[int],
    transpose_tile: bool,
) -> Tensor: ...
def quantize(
    x: ArrayLike,
    scale: ArrayLike,
    zero_point: ArrayLike,
    axis: int | None,
    dtype: DTypeLike,
    mode: str,
    threads: int | None,
    out: Array | None,
) -> Array: ...
def dequantize(
    q: ArrayLike,
    scale: ArrayLike,
    zero_point: ArrayLike,
    axis: int | None,
    dtype: DTypeLike | None,
    mode: str,
    threads: int | None,
    out: Array | None,
) -> Array: ...
def requantize(
    q: ArrayLike,
    in_scale: ArrayLike,
    in_zero_point: ArrayLike,
    out_scale: ArrayLike,
    out_zero_point: ArrayLike,
    axis: int | None,
    dtype: DTypeLike,
    mode: str,
    threads: int | None,
    out: Array | None,
) -> Array: ...
def quantization_params(
    x: ArrayLike, axis: int | None, dtype: DTypeLike, symmetric: bool
) -> tuple[Any, Any]: ...
def tilize(
    array: ArrayLike,
    tile: Sequence[int],
    transpose_tile: bool,
    pad_value: float,
    threads: int | None,
    out: Array | None,
) -> Array: ...
def untilize(
    tiles: ArrayLike,
    shape: Sequence[int],
    tile: Sequence[int],
    transpose_tile: bool,
    threads: int | None,
    out: Array | None,
) -> Array: ...
