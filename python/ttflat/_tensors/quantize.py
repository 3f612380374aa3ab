"""Integer quantization. `docs/quantization.md` gives the formulas."""

from __future__ import annotations

import operator
from typing import Any

from ttflat import _core
from ttflat._types import Array, ArrayLike, DTypeLike, Steps


def _values(name: str, given: ArrayLike) -> list[Any]:
    _core.refuse_masked_items([given], 2)
    values = given.tolist() if hasattr(given, "tolist") else given
    values = list(values) if hasattr(values, "__len__") else [values]
    values = [operator.index(v) if hasattr(v, "__index__") else v for v in values]
    if not set(map(type, values)) <= {int, float} and not all(hasattr(v, "real") for v in values):
        raise TypeError(f"expected a number or a 1-D array as {name}")
    return values


def steps(scale: ArrayLike, zero_point: ArrayLike) -> Steps:
    """The parameters as plain lists, for a program's tables."""
    points = _values("zero_point", zero_point)
    for point in points:
        if not (abs(point) < 2**63 and point == int(point)):
            raise ValueError(f"expected an integer zero point within its type, found {point}")
    return _values("scale", scale), list(map(int, points))


def _integers(q: ArrayLike) -> ArrayLike:
    """Make an int32 array of Python's integers, which have no width. Leave arrays as they are."""
    is_integer = hasattr(q, "__index__") and not hasattr(q, "dtype")
    if not is_integer and not isinstance(q, list | tuple):
        return q
    import numpy as np

    array = np.asarray(q)
    _core.refuse_masked_items(q, array.ndim)
    if array.dtype == object:
        array = np.asarray(np.frompyfunc(operator.index, 1, 1)(array), object)
    elif array.size and array.dtype != np.int64:
        return array
    if array.size and not -(2**31) <= array.min() <= array.max() < 2**31:
        raise ValueError("expected quantized integers that fit int32")
    return array.astype(np.int32)


def quantize(
    x: ArrayLike,
    scale: ArrayLike,
    zero_point: ArrayLike = 0,
    axis: int | None = None,
    dtype: DTypeLike = "int8",
    *,
    mode: str = "pytorch",
    threads: int | None = None,
    out: Array | None = None,
) -> Array:
    """Quantize to int8, uint8 or int32. Results saturate, and NaN gives the zero point.

    With `axis`, `scale` and `zero_point` may have one value for each index along it. `mode` is
    "pytorch", which tt-mlir's reference uses, "ttnn" for ttnn's reference, or "device".

    "device" gives what a Blackhole chip does, which has its own limits. Per tensor, int32 is
    clamped to ±127, uint8 takes the absolute value, and NaN gives the largest value. With `axis`,
    results are truncated toward zero, and `dtype` must be "int32".
    """
    return _core.quantize(x, scale, zero_point, axis, dtype, mode, threads, out)


def dequantize(
    q: ArrayLike,
    scale: ArrayLike,
    zero_point: ArrayLike = 0,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    *,
    mode: str = "pytorch",
    threads: int | None = None,
    out: Array | None = None,
) -> Array:
    """Return `(q - zero_point) * scale` as float32, or as the `dtype` "bfloat16".

    ttnn's reference rounds to bfloat16 unless told otherwise. So does `mode="ttnn"` without a
    `dtype`; like every bfloat16, the result comes back as float32.
    """
    return _core.dequantize(_integers(q), scale, zero_point, axis, dtype, mode, threads, out)


def requantize(
    q: ArrayLike,
    in_scale: ArrayLike,
    in_zero_point: ArrayLike,
    out_scale: ArrayLike,
    out_zero_point: ArrayLike,
    axis: int | None = None,
    dtype: DTypeLike = "int8",
    *,
    mode: str = "pytorch",
    threads: int | None = None,
    out: Array | None = None,
) -> Array:
    """Move quantized integers to another scale, zero point and type. See `quantize`."""
    return _core.requantize(
        _integers(q),
        in_scale,
        in_zero_point,
        out_scale,
        out_zero_point,
        axis,
        dtype,
        mode,
        threads,
        out,
    )


def quantization_params(
    x: ArrayLike, axis: int | None = None, dtype: DTypeLike = "int8", *, symmetric: bool = False
) -> tuple[Any, Any]:
    """Derive `(scale, zero_point)` from the range of `x`: numbers, or with `axis` arrays.

    0 is always exact. Symmetric parameters put it in the middle of the type.
    """
    found = _core.quantization_params(x, axis, dtype, symmetric)
    if axis is None:
        return found["scale"].item(), found["zero_point"].item()
    return found["scale"].copy(), found["zero_point"].copy()
