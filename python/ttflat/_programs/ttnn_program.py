"""Writing TTNN programs."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from ttflat import _core
from ttflat._core import Handle, Table
from ttflat._tensors import memory as _memory
from ttflat._tensors.memory import MemoryConfig, MemoryConfigLike
from ttflat._tensors.quantize import steps
from ttflat._tensors.tensor import load_tensor
from ttflat._types import ArrayLike, DTypeLike, Path

Operand: TypeAlias = Handle | float


def place(memory: MemoryConfigLike) -> MemoryConfig | None:
    """A memory config, or None for the host."""
    is_host = isinstance(memory, str) and memory.strip().lower() == "host"
    return None if is_host else _memory.memory_config(memory)


def _unary(name: str) -> Callable[[TTNNProgram, Handle], Handle]:
    def method(self: TTNNProgram, x: Handle) -> Handle:
        return self._native.unary(name, x, None)

    method.__name__, method.__doc__ = name, f"Add a `ttnn.{name}` of each element."
    return method


def _binary(name: str) -> Callable[[TTNNProgram, Operand, Operand], Handle]:
    def method(self: TTNNProgram, a: Operand, b: Operand) -> Handle:
        return self._native.binary(name, a, b)

    method.__name__ = name
    method.__doc__ = f"Add a `ttnn.{name}`. Shapes broadcast, and one operand may be a number."
    return method


class TTNNProgram:
    """A TTNN program for one device, written a call at a time. `ttflat.save` makes it a file.

    Ids, descriptors and the device are filled in, and a bad axis, shape or type fails at its call.
    `layout` is "tile" or "row_major". `memory` is "dram", "l1", "host" or a `MemoryConfig`. A
    result has the type, layout and memory of the first tensor that goes into it.
    """

    __slots__ = ("_name", "_native")
    __module__ = "ttflat"

    def __init__(self, name: str = "main", *, private: bool = False) -> None:
        self._name, self._native = name, _core.TTNNProgram(name, private)

    @property
    def name(self) -> str:
        """Its name."""
        return self._name

    def __repr__(self) -> str:
        return f"<ttflat.TTNNProgram {self._name!r}, {self._native.count():,} operations>"

    def input(
        self,
        shape: Sequence[int],
        dtype: DTypeLike = "float32",
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
    ) -> Handle:
        """Add an input."""
        return self._native.input((shape, dtype, layout, place(memory)))

    def output(self, *tensors: Handle) -> None:
        """Add outputs."""
        for tensor in tensors:
            self._native.output(tensor)

    def constant(
        self,
        array: ArrayLike,
        dtype: DTypeLike | None = None,
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
    ) -> Handle:
        """Add a tensor with the values of an array.

        Without `dtype`, float16 and float64 become float32, bool becomes bfloat16, and int16 and
        64-bit integers become 32-bit ones if they fit.
        """
        return self._native.constant(array, dtype, layout, place(memory))

    def load_tensor(
        self,
        path: Path,
        shape: Sequence[int] | None = None,
        dtype: DTypeLike | None = None,
        *,
        layout: str | None = None,
        memory: MemoryConfigLike = "dram",
    ) -> Handle:
        """Add a tensor that the runtime loads from a `.tensorbin` file.

        Its shape, type and layout come from the file's header, unless `shape` and `dtype` are
        both given. Then the file need not exist yet, and the layout defaults to tiles.
        """
        if shape is None or dtype is None:
            stored = load_tensor(path)
            shape = stored.shape if shape is None else shape
            dtype, layout = stored.dtype if dtype is None else dtype, layout or stored.layout
        return self._native.load_tensor(
            os.fspath(path), (shape, dtype, layout or "tile", place(memory))
        )

    def empty(
        self,
        shape: Sequence[int],
        dtype: DTypeLike = "float32",
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
    ) -> Handle:
        """Add a tensor with no values yet."""
        return self._native.empty((shape, dtype, layout, place(memory)))

    def full(
        self,
        shape: Sequence[int],
        value: float,
        dtype: DTypeLike = "float32",
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
    ) -> Handle:
        """Add a tensor with one value everywhere."""
        return self._native.full(value, (shape, dtype, layout, place(memory)))

    def tensor(
        self,
        shape: Sequence[int],
        dtype: DTypeLike = "float32",
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
    ) -> Handle:
        """Describe a tensor that is yet to be a result of `op`."""
        return self._native.tensor((shape, dtype, layout, place(memory)))

    def op(self, table: type[Table], /, **fields: Any) -> Any:
        """Add any operation by its table, such as `fb.SoftmaxOp`, and its fields.

        Tensors are given as handles, and results come from `tensor`. `out` may be left out where
        it is just like the first tensor, as for a softmax or a norm. A device or memory config
        that is left out is that of `out`. Returns the result, a tuple of several, or None.
        """
        if not isinstance(table, type):
            raise TypeError(
                f"expected a table's class, such as ttflat.ttnn.SoftmaxOp, found {table!r}"
            )
        results = self._native.op(table, fields)
        return results[0] if len(results) == 1 else tuple(results) or None

    def to_layout(self, x: Handle, layout: str) -> Handle:
        """Tile a tensor, or make it row-major."""
        return self._native.change_layout(x, layout)

    def typecast(self, x: Handle, dtype: DTypeLike) -> Handle:
        """Convert a tensor to another type."""
        return self._native.typecast(x, dtype)

    def to_device(self, x: Handle, memory: MemoryConfigLike = "dram") -> Handle:
        """Move a tensor to the device or, if it is there, to another memory."""
        return self._native.move_to(x, place(memory))

    def from_device(self, x: Handle) -> Handle:
        """Move a tensor to the host."""
        return self._native.move_to(x, None)

    def deallocate(self, x: Handle, *, force: bool = False) -> None:
        """Free a tensor. Using it afterwards raises."""
        self._native.deallocate(x, force)

    def repeat_interleave(self, x: Handle, repeats: int, dim: int) -> Handle:
        """Repeat each element along `dim`."""
        return self._native.repeat_interleave(x, repeats, dim)

    def matmul(
        self, a: Handle, b: Handle, *, transpose_a: bool = False, transpose_b: bool = False
    ) -> Handle:
        """Multiply matrices, with NumPy's rules for vectors and batches."""
        return self._native.matmul(a, b, (transpose_a, transpose_b))

    def quantize(
        self,
        x: Handle,
        scale: ArrayLike,
        zero_point: ArrayLike = 0,
        axis: int | None = None,
        dtype: DTypeLike = "int32",
    ) -> Handle:
        """Quantize floats. With `axis`, the scales and zero points become constants."""
        return self._native.quantization(x, (None, steps(scale, zero_point)), axis, dtype)

    def dequantize(
        self,
        q: Handle,
        scale: ArrayLike,
        zero_point: ArrayLike = 0,
        axis: int | None = None,
        dtype: DTypeLike = "float32",
    ) -> Handle:
        """Turn quantized integers back into floats. See `quantize`."""
        return self._native.quantization(q, (steps(scale, zero_point), None), axis, dtype)

    def requantize(
        self,
        q: Handle,
        in_scale: ArrayLike,
        in_zero_point: ArrayLike,
        out_scale: ArrayLike,
        out_zero_point: ArrayLike,
        axis: int | None = None,
        dtype: DTypeLike = "int32",
    ) -> Handle:
        """Move quantized integers to another scale and zero point. See `quantize`."""
        both = steps(in_scale, in_zero_point), steps(out_scale, out_zero_point)
        return self._native.quantization(q, both, axis, dtype)

    def where(self, condition: Handle, a: Operand, b: Operand) -> Handle:
        """Take `a` where `condition` is not zero, and `b` elsewhere."""
        return self._native.select(condition, a, b)

    def clamp(self, x: Handle, min: float, max: float) -> Handle:
        """Limit each element to a range."""
        return self._native.clamp(x, min, max)

    def leaky_relu(self, x: Handle, slope: float = 0.01) -> Handle:
        """Multiply each negative element by `slope`."""
        return self._native.unary("leaky_relu", x, slope)

    abs = _unary("abs")
    acos = _unary("acos")
    asin = _unary("asin")
    asinh = _unary("asinh")
    atan = _unary("atan")
    bitwise_not = _unary("bitwise_not")
    cbrt = _unary("cbrt")
    ceil = _unary("ceil")
    cos = _unary("cos")
    erf = _unary("erf")
    erfc = _unary("erfc")
    exp = _unary("exp")
    expm1 = _unary("expm1")
    floor = _unary("floor")
    gelu = _unary("gelu")
    hardsigmoid = _unary("hardsigmoid")
    isfinite = _unary("isfinite")
    log = _unary("log")
    log1p = _unary("log1p")
    logical_not = _unary("logical_not")
    mish = _unary("mish")
    neg = _unary("neg")
    reciprocal = _unary("reciprocal")
    relu = _unary("relu")
    relu6 = _unary("relu6")
    rsqrt = _unary("rsqrt")
    sigmoid = _unary("sigmoid")
    sign = _unary("sign")
    silu = _unary("silu")
    sin = _unary("sin")
    sqrt = _unary("sqrt")
    tan = _unary("tan")
    tanh = _unary("tanh")

    add = _binary("add")
    subtract = _binary("subtract")
    multiply = _binary("multiply")
    divide = _binary("divide")
    remainder = _binary("remainder")
    pow = _binary("pow_tensor")
    atan2 = _binary("atan2")
    maximum = _binary("maximum")
    minimum = _binary("minimum")
    eq = _binary("eq")
    ne = _binary("ne")
    ge = _binary("ge")
    gt = _binary("gt")
    le = _binary("le")
    lt = _binary("lt")
    logical_and = _binary("logical_and")
    logical_or = _binary("logical_or")
    logical_xor = _binary("logical_xor")
    logical_left_shift = _binary("logical_left_shift")
    logical_right_shift = _binary("logical_right_shift")
    bitwise_and = _binary("bitwise_and")
    bitwise_or = _binary("bitwise_or")
    bitwise_xor = _binary("bitwise_xor")
