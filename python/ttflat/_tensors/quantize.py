"""Integer quantization. `docs/quantization.md` gives the formulas."""

from __future__ import annotations

from typing import Any

from ttflat import _core
from ttflat._types import Array, ArrayLike, DTypeLike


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
    """Quantize `x`, and return an array of `dtype`: int8, uint8 or int32.

    The result is `x / scale + zero_point`, rounded. Results are clamped to the range of `dtype`,
    and NaN gives the zero point. With `axis`, `scale` and `zero_point` may each have one value for
    every index along that axis. `threads` limits the number of threads, and `out` is an array of
    the right shape and type to fill.

    `mode` chooses the arithmetic. `"pytorch"` matches PyTorch and tt-mlir's reference
    implementation, `"ttnn"` matches ttnn's reference implementation, and `"device"` matches a
    Blackhole chip.

    The `"device"` mode has the chip's limits. Without `axis`, int32 is clamped to ±127, uint8 takes
    the absolute value, and NaN gives the largest value. With `axis`, results are truncated toward
    zero, and `dtype` must be `"int32"`.

    `TTNNProgram.quantize` defaults to int32 instead, so pass `dtype="int32"` and `mode="device"` to
    compute its golden.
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
    """Return `(q - zero_point) * scale` as a float32 array, or as bfloat16 if `dtype` says so.

    `q` is int8, uint8 or int32; Python integers and lists of them count as int32. With
    `mode="ttnn"` and no `dtype`, the values are rounded to bfloat16, as in ttnn's reference, but
    still returned as float32. The other arguments are as in `quantize`.
    """
    return _core.dequantize(q, scale, zero_point, axis, dtype, mode, threads, out)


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
    """Convert quantized integers to another scale and zero point, as an array of `dtype`.

    `q` was quantized with `in_scale` and `in_zero_point`, and the result is quantized with
    `out_scale` and `out_zero_point`. Python integers and lists of them count as int32. The other
    arguments are as in `quantize`.
    """
    return _core.requantize(
        q, in_scale, in_zero_point, out_scale, out_zero_point, axis, dtype, mode, threads, out
    )


def quantization_params(
    x: ArrayLike, axis: int | None = None, dtype: DTypeLike = "int8", *, symmetric: bool = False
) -> tuple[Any, Any]:
    """Return the `(scale, zero_point)` that map the range of `x` onto the integer type `dtype`.

    They are two numbers or, with `axis`, a float32 array and an int32 array with one value for each
    index along that axis. The range is widened to include 0, so that 0 is exact. `symmetric` maps 0
    to the middle of the integer range. An infinity or NaN in `x` raises `ValueError`.
    """
    return _core.quantization_params(x, axis, dtype, symmetric)
