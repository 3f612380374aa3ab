"""Integer quantization. `docs/tensors.md` gives the formulas."""

from __future__ import annotations

from typing import Any

from ttflat import _core
from ttflat._types import Array, ArrayLike, DTypeLike, Steps


def _values(name: str, given: ArrayLike) -> list[Any]:
    values = given.tolist() if hasattr(given, "tolist") else given
    values = list(values) if hasattr(values, "__len__") else [values]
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
    """Python's integers have no width, so they count as int32."""
    if not isinstance(q, list | tuple | int):
        return q
    import numpy as np

    array = np.asarray(q)
    if array.size and array.dtype != np.int64:
        return array
    if not np.array_equal(array, narrow := array.astype(np.int32)):
        raise ValueError("expected quantized integers that fit int32")
    return narrow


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
    "pytorch", which tt-mlir's reference uses, or "ttnn" for ttnn's reference.
    """
    return _core.quantize(x, (scale, zero_point), dtype, (axis, mode, threads, out))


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
    return _core.dequantize(_integers(q), (scale, zero_point), dtype, (axis, mode, threads, out))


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
    before, after = (in_scale, in_zero_point), (out_scale, out_zero_point)
    return _core.requantize(_integers(q), before, after, dtype, (axis, mode, threads, out))


def quantization_params(
    x: ArrayLike, axis: int | None = None, dtype: DTypeLike = "int8", *, symmetric: bool = False
) -> tuple[Any, Any]:
    """Derive `(scale, zero_point)` from the range of `x`: numbers, or with `axis` arrays.

    0 is always exact. Symmetric parameters put it in the middle of the type.
    """
    pairs = _core.fit_ranges(x, axis, dtype, symmetric)
    if axis is None:
        return pairs[0]
    import numpy as np

    return np.array([p[0] for p in pairs], np.float32), np.array([p[1] for p in pairs], np.int32)
