"""Writing TTNN programs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, cast

from ttflat import _core
from ttflat._core import DEFAULT_EPSILON, DEFAULT_LEAKY_SLOPE, Handle, Table
from ttflat._tensors.memory import MemoryConfigLike
from ttflat._tensors.tensor import Tensor, pack
from ttflat._types import ArrayLike, DTypeLike, Path

Operand: TypeAlias = Handle | float
Dims: TypeAlias = int | Sequence[int] | None
ComputeConfig: TypeAlias = Mapping[str, Any] | Table | None
ResultMemory: TypeAlias = MemoryConfigLike | None


class _Unary(Protocol):
    def __call__(
        self, x: Handle, *, memory: ResultMemory = None, name: str | None = None
    ) -> Handle: ...


class _Binary(Protocol):
    def __call__(
        self,
        a: Operand,
        b: Operand,
        *,
        dtype: DTypeLike | None = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle: ...


def _unary(function: str) -> _Unary:
    def method(
        self: TTNNProgram, x: Handle, *, memory: ResultMemory = None, name: str | None = None
    ) -> Handle:
        return self._native.unary(function, x, None, (None, memory, name))

    method.__name__, method.__qualname__ = function, f"TTNNProgram.{function}"
    method.__doc__ = f"Return the `ttnn.{function}` of each element of `x`."
    return cast(_Unary, method)


def _binary(function: str) -> _Binary:
    def method(
        self: TTNNProgram,
        a: Operand,
        b: Operand,
        *,
        dtype: DTypeLike | None = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        return self._native.binary(function, a, b, (dtype, memory, name))

    method.__name__, method.__qualname__ = function, f"TTNNProgram.{function}"
    method.__doc__ = (
        f"Return the elementwise `ttnn.{function}` of `a` and `b`.\n\n"
        "Shapes broadcast, and one operand may be a number."
    )
    return cast(_Binary, method)


def _type_of_packed(tensor: Tensor) -> str:
    """Return the tensor's type, unless the runtime would round its values when it packs them."""
    has_other_groups = tensor.transpose_tile or len(tensor.mesh_coords) > 1
    if has_other_groups and tensor.dtype.endswith(("_a", "_b")):
        values = tensor.to_numpy()
        if pack(values, tensor.dtype).to_numpy().tobytes() != values.tobytes():
            raise ValueError(
                f"the values of this {tensor.dtype} tensor share their exponents in other groups "
                "than those of a constant; give dtype= to round them again or to widen them"
            )
    return tensor.dtype


class TTNNProgram:
    """Builds a TTNN program for one device, operation by operation. Write it with `ttflat.save`.

    Each method adds an operation and returns its result as a `Handle`, which later calls take as an
    operand. Ids, descriptors and the device are filled in automatically. A call with a bad axis,
    shape or type raises at once, and leaves the program unchanged. A `private` program can be
    called only by other programs of its file.

    `layout` is "tile" or "row_major". `memory` is "dram", "l1", "host" or a `MemoryConfig`. A
    result has the type, layout and memory of its first tensor operand. Integers of two types give
    the wider type, and `divide` of integers gives float32.

    An operation's `memory` and `dtype` ask for another memory and type of its result. They go into
    the operation's table where that can hold them, and otherwise a conversion follows. Its `name`
    becomes its location, `loc("NAME")`, by which `ops` and `graph` find it.

    If the device cannot compute on the operands as they are, the method first inserts casts,
    repeats and changes of layout, as a compiler would. An operation that still cannot run raises
    `ValueError` at its call, or at `save` if the fault depends on the machine. With `strict=False`
    such an operation is written as given, to reproduce a fault, and `ttflat.check` reports it.

    A `compute_config` is a dict with any of "math_fidelity" (such as "HiFi4"), "math_approx_mode",
    "fp32_dest_acc_en", "packer_l1_acc" and "dst_full_sync_en".
    """

    __slots__ = ("_name", "_native")
    __module__ = "ttflat"

    def __init__(self, name: str = "main", *, private: bool = False, strict: bool = True) -> None:
        self._name = name
        self._native = _core.TTNNProgram(name, private, strict)

    @property
    def name(self) -> str:
        """The program's name."""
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
        """Add an input of the program, and return it. Inputs keep the order of the calls."""
        return self._native.input(shape, dtype, layout, memory)

    def output(self, *tensors: Handle) -> None:
        """Append `tensors` to the outputs of the program. An output cannot be deallocated."""
        for tensor in tensors:
            self._native.output(tensor)

    def constant(
        self,
        array: ArrayLike,
        dtype: DTypeLike | None = None,
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
        name: str | None = None,
    ) -> Handle:
        """Return a new tensor with the values of an array, which are stored in the file.

        Without `dtype`, a packed `Tensor` keeps its type. float16 and float64 become float32, bool
        becomes bfloat16, and int16 and 64-bit integers become 32-bit ones if they fit.
        """
        if dtype is None and isinstance(array, Tensor):
            dtype = _type_of_packed(array)
        return self._native.constant(array, dtype, layout, memory, (None, None, name))

    def load_tensor(
        self,
        path: Path,
        shape: Sequence[int] | None = None,
        dtype: DTypeLike | None = None,
        *,
        layout: str | None = None,
        memory: MemoryConfigLike = "dram",
        name: str | None = None,
    ) -> Handle:
        """Return a new tensor that the runtime loads from the `.tensorbin` file at `path`.

        The shape, type and layout default to those in the file. The runtime loads the tensor as the
        file holds it, so operations are added to convert it to the requested shape, type and
        layout, and to move it to `memory`. A file for several devices, or with another number of
        elements, raises `ValueError`.

        With both `shape` and `dtype`, the layout defaults to tiles, and the file need not exist
        yet. When the program runs, the file must then have exactly this shape, type and layout.
        """
        return self._native.load_tensor(
            os.fspath(path), shape, dtype, layout or None, memory, (None, None, name)
        )

    def empty(
        self,
        shape: Sequence[int],
        dtype: DTypeLike = "float32",
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
        name: str | None = None,
    ) -> Handle:
        """Return a new tensor whose values are not initialized."""
        return self._native.empty(shape, dtype, layout, memory, (None, None, name))

    def full(
        self,
        shape: Sequence[int],
        value: float,
        dtype: DTypeLike = "float32",
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
        name: str | None = None,
    ) -> Handle:
        """Return a new tensor whose elements are all `value`. `dtype` must be able to hold it."""
        return self._native.full(shape, value, dtype, layout, memory, (None, None, name))

    def tensor(
        self,
        shape: Sequence[int],
        dtype: DTypeLike = "float32",
        *,
        layout: str = "tile",
        memory: MemoryConfigLike = "dram",
    ) -> Handle:
        """Declare a tensor, to give to `op` as a result. No operation is added."""
        return self._native.tensor(shape, dtype, layout, memory)

    def op(
        self,
        table: type[Table],
        /,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
        **fields: Any,
    ) -> Any:
        """Add any operation, given its table's class, such as `fb.SoftmaxOp`, and its fields.

        Give operands as handles, and declare results with `tensor`. `out` may be left out if the
        result always has the descriptor of the first operand, as for a softmax or a norm. A device,
        memory config, type or layout that is left out is taken from `out`. If `out` is left out,
        it has `memory`, and the type and memory config in the fields. No operand is converted.

        In a strict program, an operation that breaks a rule of `ttflat.check` raises an error.
        Returns the result, a tuple of several results, or None if there is no result.
        """
        if not isinstance(table, type):
            raise TypeError(
                f"expected a table's class, such as ttflat.ttnn.SoftmaxOp, found {table!r}"
            )
        results = self._native.op(table, fields, (None, memory, name))
        return results[0] if len(results) == 1 else tuple(results) or None

    def to_layout(
        self,
        x: Handle,
        layout: str,
        *,
        dtype: DTypeLike | None = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x` converted to the layout "tile" or "row_major"."""
        return self._native.change_layout(x, layout, (dtype, memory, name))

    def typecast(
        self, x: Handle, dtype: DTypeLike, *, memory: ResultMemory = None, name: str | None = None
    ) -> Handle:
        """Return `x` converted to the type `dtype`."""
        return self._native.typecast(x, dtype, (None, memory, name))

    def to_device(
        self, x: Handle, memory: MemoryConfigLike = "dram", *, name: str | None = None
    ) -> Handle:
        """Return a copy of `x` in `memory`. `x` may be on the host, or in another device memory."""
        return self._native.move_to(x, memory, (None, None, name))

    def from_device(self, x: Handle, *, name: str | None = None) -> Handle:
        """Return a copy of the device tensor `x` on the host."""
        return self._native.move_to(x, "host", (None, None, name))

    def deallocate(self, x: Handle, *, force: bool = False) -> None:
        """Free a tensor. Using it afterwards raises `ValueError`.

        `force` is ttnn's flag for freeing the memory even if another tensor shares it.
        """
        self._native.deallocate(x, force)

    def repeat_interleave(
        self,
        x: Handle,
        repeats: int,
        dim: int,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x` with each element repeated `repeats` times along `dim`, as `numpy.repeat`."""
        return self._native.repeat_interleave(x, repeats, dim, (None, memory, name))

    def reshape(
        self,
        x: Handle,
        shape: Sequence[int],
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the elements of `x` in another shape. One length may be -1, and is inferred."""
        return self._native.reshape(x, shape, (None, memory, name))

    def permute(
        self,
        x: Handle,
        dims: Sequence[int],
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x` with its axes reordered: axis `i` of the result is axis `dims[i]` of `x`."""
        return self._native.permute(x, dims, (None, memory, name))

    def transpose(
        self,
        x: Handle,
        dim0: int,
        dim1: int,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x` with the axes `dim0` and `dim1` swapped."""
        return self._native.transpose(x, dim0, dim1, (None, memory, name))

    def concat(
        self,
        tensors: Iterable[Handle],
        dim: int,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the tensors joined along `dim`. Their other axes must have equal lengths."""
        return self._native.concat(list(tensors), dim, (None, memory, name))

    def slice(
        self,
        x: Handle,
        begins: Sequence[int],
        ends: Sequence[int],
        steps: Sequence[int] | None = None,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x[begin:end:step, ...]`, with one begin, end and step for every axis.

        A negative index counts from the end. Steps must be positive, and default to 1.
        """
        return self._native.slice(x, begins, ends, steps, (None, memory, name))

    def matmul(
        self,
        a: Handle,
        b: Handle,
        *,
        transpose_a: bool = False,
        transpose_b: bool = False,
        compute_config: ComputeConfig = None,
        dtype: DTypeLike | None = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the matrix product `a @ b`, with NumPy's rules for vectors and batches.

        `transpose_a` and `transpose_b` swap the last two axes of an operand first.
        """
        return self._native.matmul(
            a, b, transpose_a, transpose_b, compute_config, (dtype, memory, name)
        )

    def linear(
        self,
        x: Handle,
        weight: Handle,
        bias: Handle | None = None,
        *,
        transpose_a: bool = False,
        transpose_b: bool = False,
        compute_config: ComputeConfig = None,
        dtype: DTypeLike | None = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x @ weight + bias`.

        As in ttnn, the weight has the shape (in, out). For a PyTorch weight, which is (out, in),
        give `transpose_b=True`.
        """
        return self._native.linear(
            x, weight, bias, transpose_a, transpose_b, compute_config, (dtype, memory, name)
        )

    def embedding(
        self,
        indices: Handle,
        weight: Handle,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the rows of the matrix `weight` at `indices`, tiled and with the type of `weight`.

        The device looks rows up in bfloat16, so a float32 weight raises. `typecast` it first.
        """
        return self._native.embedding(indices, weight, (None, memory, name))

    def softmax(
        self,
        x: Handle,
        dim: int,
        *,
        numeric_stable: bool = True,
        compute_config: ComputeConfig = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the softmax of `x` along `dim`.

        As in ttnn, the largest element is subtracted first, unless `numeric_stable` is False.
        """
        return self._native.softmax(x, dim, numeric_stable, compute_config, (None, memory, name))

    def sum(
        self,
        x: Handle,
        dim: Dims = None,
        keepdim: bool = False,
        *,
        compute_config: ComputeConfig = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the sum of the elements of `x` along `dim`.

        `dim` is one axis, several, or None for all. With `keepdim`, each reduced axis stays, with a
        length of 1. A sum of uint8 or uint16 is int32.
        """
        return self._native.reduce("sum", x, dim, keepdim, compute_config, (None, memory, name))

    def mean(
        self,
        x: Handle,
        dim: Dims = None,
        keepdim: bool = False,
        *,
        compute_config: ComputeConfig = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the mean of the elements of `x` along `dim`.

        `dim` is one axis, several, or None for all. With `keepdim`, each reduced axis stays, with a
        length of 1.
        """
        return self._native.reduce("mean", x, dim, keepdim, compute_config, (None, memory, name))

    def max(
        self,
        x: Handle,
        dim: Dims = None,
        keepdim: bool = False,
        *,
        compute_config: ComputeConfig = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the largest element of `x` along `dim`.

        `dim` is one axis, several, or None for all. With `keepdim`, each reduced axis stays, with a
        length of 1.
        """
        return self._native.reduce("max", x, dim, keepdim, compute_config, (None, memory, name))

    def min(
        self,
        x: Handle,
        dim: Dims = None,
        keepdim: bool = False,
        *,
        compute_config: ComputeConfig = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the smallest element of `x` along `dim`.

        `dim` is one axis, several, or None for all. With `keepdim`, each reduced axis stays, with a
        length of 1.
        """
        return self._native.reduce("min", x, dim, keepdim, compute_config, (None, memory, name))

    def layer_norm(
        self,
        x: Handle,
        weight: Handle | None = None,
        bias: Handle | None = None,
        epsilon: float = DEFAULT_EPSILON,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x` normalized to a mean of 0 and a variance of 1 along its last axis.

        The result is then multiplied by `weight`, and `bias` is added. Both have the length of the
        last axis. `epsilon` is added to the variance. The operation's table has no field for a
        `compute_config`.
        """
        return self._native.layer_norm(x, weight, bias, epsilon, (None, memory, name))

    def rms_norm(
        self,
        x: Handle,
        weight: Handle | None = None,
        bias: Handle | None = None,
        epsilon: float = DEFAULT_EPSILON,
        *,
        compute_config: ComputeConfig = None,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x` divided by its root mean square along its last axis.

        The result is then multiplied by `weight`, and `bias` is added. Both have the length of the
        last axis. `epsilon` is added to the mean square.
        """
        return self._native.rms_norm(x, weight, bias, epsilon, compute_config, (None, memory, name))

    def quantize(
        self,
        x: Handle,
        scale: ArrayLike,
        zero_point: ArrayLike = 0,
        axis: int | None = None,
        dtype: DTypeLike = "int32",
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the floats `x` quantized to integers: `x / scale + zero_point`.

        With `axis`, `scale` and `zero_point` may have a value for each index along that axis, and
        they become constant tensors.

        Without `axis`, the device rounds, and clamps even int32 to ±127. With `axis`, the device
        truncates toward zero, does not clamp, and gives only int32.
        `ttflat.quantize(..., mode="device")` gives the same values, and so can compute goldens. The
        runtime has no int8.
        """
        return self._native.quantize(x, scale, zero_point, axis, dtype, (None, memory, name))

    def dequantize(
        self,
        q: Handle,
        scale: ArrayLike,
        zero_point: ArrayLike = 0,
        axis: int | None = None,
        dtype: DTypeLike = "float32",
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the quantized integers `q` as floats: `(q - zero_point) * scale`.

        `axis` is as in `quantize`.

        On the device, `quantize` clamps int32 to ±127 if it has no `axis`, and truncates toward
        zero if it has an `axis`. For goldens, use `ttflat.dequantize(..., mode="device")`.
        """
        return self._native.dequantize(q, scale, zero_point, axis, dtype, (None, memory, name))

    def requantize(
        self,
        q: Handle,
        in_scale: ArrayLike,
        in_zero_point: ArrayLike,
        out_scale: ArrayLike,
        out_zero_point: ArrayLike,
        axis: int | None = None,
        dtype: DTypeLike = "int32",
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return the quantized integers `q` converted to another scale and zero point.

        As in `quantize`, the device clamps int32 to ±127 without `axis`, and truncates toward zero
        with `axis`. For goldens, use `ttflat.requantize(..., mode="device")`.
        """
        return self._native.requantize(
            q, in_scale, in_zero_point, out_scale, out_zero_point, axis, dtype, (None, memory, name)
        )

    def where(
        self,
        condition: Handle,
        a: Operand,
        b: Operand,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `a` where `condition` is not zero, and `b` elsewhere.

        `a` and `b` may be numbers, and the three shapes broadcast.
        """
        return self._native.select(condition, a, b, (None, memory, name))

    def clamp(
        self,
        x: Handle,
        min: float,
        max: float,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x` with its elements limited to the range from `min` to `max`."""
        return self._native.clamp(x, min, max, (None, memory, name))

    def leaky_relu(
        self,
        x: Handle,
        slope: float = DEFAULT_LEAKY_SLOPE,
        *,
        memory: ResultMemory = None,
        name: str | None = None,
    ) -> Handle:
        """Return `x` with each negative element multiplied by `slope`."""
        return self._native.unary("leaky_relu", x, slope, (None, memory, name))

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
