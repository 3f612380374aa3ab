from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, final

from typing_extensions import Self

from ttflat._programs.records import Change
from ttflat._stubs.revisions import Revision
from ttflat._stubs.tables import Binary, Table
from ttflat._tensors.memory import MemoryConfigLike
from ttflat._types import ArrayLike, DTypeLike

DEFAULT_EPSILON: float
DEFAULT_LEAKY_SLOPE: float

_Names: TypeAlias = list[str] | None
_Ints: TypeAlias = Sequence[int]
_Config: TypeAlias = Mapping[str, Any] | Table | None
_Result: TypeAlias = tuple[DTypeLike | None, MemoryConfigLike | None, str | None]

@final
class Handle:
    """A tensor of a `TTNNProgram`, or a buffer of a `MetalProgram`.

    The methods of a program return handles, and take them as operands. A handle holds no values,
    and only the program that made it accepts it.
    """

    @property
    def id(self) -> int:
        """The `global_id` that the tensor has in the file."""
    @property
    def shape(self) -> tuple[int, ...]:
        """The logical shape, with no padding to tiles."""
    @property
    def dtype(self) -> str:
        """The data type as ttnn names it, such as "bfloat16"."""
    @property
    def layout(self) -> str:
        """The layout: "tile" or "row_major"."""
    @property
    def memory(self) -> str:
        """Where the tensor is: "host", or a kind of device memory such as "dram" or "l1"."""

@final
class TTNNProgram:
    def __new__(cls, name: str, private: bool, strict: bool) -> Self: ...
    def count(self) -> int: ...
    def output(self, tensor: Handle) -> None: ...
    def deallocate(self, tensor: Handle, force: bool) -> None: ...
    def tensor(
        self, shape: _Ints, dtype: DTypeLike, layout: str, memory: MemoryConfigLike
    ) -> Handle: ...
    def input(
        self, shape: _Ints, dtype: DTypeLike, layout: str, memory: MemoryConfigLike
    ) -> Handle: ...
    def constant(
        self,
        array: ArrayLike,
        dtype: DTypeLike | None,
        layout: str,
        memory: MemoryConfigLike,
        result: _Result,
    ) -> Handle: ...
    def load_tensor(
        self,
        path: str,
        shape: _Ints | None,
        dtype: DTypeLike | None,
        layout: str | None,
        memory: MemoryConfigLike,
        result: _Result,
    ) -> Handle: ...
    def empty(
        self, shape: _Ints, dtype: DTypeLike, layout: str, memory: MemoryConfigLike, result: _Result
    ) -> Handle: ...
    def full(
        self,
        shape: _Ints,
        value: float,
        dtype: DTypeLike,
        layout: str,
        memory: MemoryConfigLike,
        result: _Result,
    ) -> Handle: ...
    def change_layout(self, tensor: Handle, layout: str, result: _Result) -> Handle: ...
    def typecast(self, tensor: Handle, dtype: DTypeLike, result: _Result) -> Handle: ...
    def move_to(self, tensor: Handle, memory: MemoryConfigLike, result: _Result) -> Handle: ...
    def unary(
        self, name: str, tensor: Handle, parameter: float | None, result: _Result
    ) -> Handle: ...
    def clamp(self, tensor: Handle, low: float, high: float, result: _Result) -> Handle: ...
    def binary(
        self, name: str, a: Handle | float, b: Handle | float, result: _Result
    ) -> Handle: ...
    def select(
        self, condition: Handle, a: Handle | float, b: Handle | float, result: _Result
    ) -> Handle: ...
    def matmul(
        self,
        a: Handle,
        b: Handle,
        transpose_a: bool,
        transpose_b: bool,
        config: _Config,
        result: _Result,
    ) -> Handle: ...
    def linear(
        self,
        x: Handle,
        weight: Handle,
        bias: Handle | None,
        transpose_a: bool,
        transpose_b: bool,
        config: _Config,
        result: _Result,
    ) -> Handle: ...
    def embedding(self, indices: Handle, weight: Handle, result: _Result) -> Handle: ...
    def softmax(
        self, x: Handle, dim: int, numeric_stable: bool, config: _Config, result: _Result
    ) -> Handle: ...
    def reduce(
        self,
        name: str,
        x: Handle,
        dim: int | _Ints | None,
        keepdim: bool,
        config: _Config,
        result: _Result,
    ) -> Handle: ...
    def layer_norm(
        self, x: Handle, weight: Handle | None, bias: Handle | None, epsilon: float, result: _Result
    ) -> Handle: ...
    def rms_norm(
        self,
        x: Handle,
        weight: Handle | None,
        bias: Handle | None,
        epsilon: float,
        config: _Config,
        result: _Result,
    ) -> Handle: ...
    def reshape(self, x: Handle, shape: _Ints, result: _Result) -> Handle: ...
    def permute(self, x: Handle, dims: _Ints, result: _Result) -> Handle: ...
    def transpose(self, x: Handle, dim0: int, dim1: int, result: _Result) -> Handle: ...
    def concat(self, tensors: Sequence[Handle], dim: int, result: _Result) -> Handle: ...
    def slice(
        self, x: Handle, begins: _Ints, ends: _Ints, steps: _Ints | None, result: _Result
    ) -> Handle: ...
    def repeat_interleave(
        self, tensor: Handle, repeats: int, dim: int, result: _Result
    ) -> Handle: ...
    def quantize(
        self,
        x: Handle,
        scale: ArrayLike,
        zero_point: ArrayLike,
        axis: int | None,
        dtype: DTypeLike,
        result: _Result,
    ) -> Handle: ...
    def dequantize(
        self,
        q: Handle,
        scale: ArrayLike,
        zero_point: ArrayLike,
        axis: int | None,
        dtype: DTypeLike,
        result: _Result,
    ) -> Handle: ...
    def requantize(
        self,
        q: Handle,
        in_scale: ArrayLike,
        in_zero_point: ArrayLike,
        out_scale: ArrayLike,
        out_zero_point: ArrayLike,
        axis: int | None,
        dtype: DTypeLike,
        result: _Result,
    ) -> Handle: ...
    def op(
        self, table: type[Table], fields: Mapping[str, Any], result: _Result
    ) -> list[Handle]: ...

@final
class MetalProgram:
    def __new__(cls, name: str, private: bool, strict: bool) -> Self: ...
    def count(self) -> int: ...
    def queue(self, name: str) -> None: ...
    def input(self, shape: Sequence[int], dtype: DTypeLike) -> Handle: ...
    def output(self, buffer: Handle) -> None: ...
    def host_buffer(self, shape: Sequence[int], dtype: DTypeLike) -> Handle: ...
    def constant(self, array: ArrayLike, dtype: DTypeLike | None) -> Handle: ...
    def buffer(
        self,
        shape: _Ints,
        dtype: DTypeLike,
        layout: str,
        memory: MemoryConfigLike,
        grid: Sequence[int],
        address: int | None,
    ) -> Handle: ...
    def copy(self, source: Handle, target: Handle) -> None: ...
    def launch(self, kernels: Sequence[object], buffers: Sequence[Handle]) -> None: ...
    def deallocate(self, buffer: Handle) -> None: ...
    def finish(self) -> None: ...
    def command(self, table: type[Table], fields: Mapping[str, Any]) -> None: ...

def assemble(
    programs: Sequence[TTNNProgram] | Sequence[MetalProgram],
    system: str | Binary,
    goldens: Sequence[tuple[Handle | str, int, ArrayLike]],
    revision: Revision,
    allowed: _Names,
) -> tuple[Binary, tuple[Change, ...]]: ...
