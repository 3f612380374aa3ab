"""Times the tensor kernels beside ttnn, ONNX Runtime and a plain copy.

Both sides allocate their result unless the row says not. None is timed before its answers agree.
"""

from __future__ import annotations

import dataclasses
import os
import pathlib
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import ml_dtypes
import numpy as np
import onnxruntime
from harness import Call, Row, best, race

import ttflat
from support import vendor
from ttflat import _core

Array = np.ndarray[Any, Any]

SHAPE, RAGGED = (4096, 4096), (4001, 4003)
SCALE, ZERO_POINT = 2**-5, 3


def weights(shape: tuple[int, int], dtype: str = "float32") -> Array:
    floats = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
    if dtype == "int8":
        return ttflat.quantize(floats, SCALE)
    return floats.astype(ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype, copy=False)


def payload(result: ttflat.Tensor | Array) -> Array:
    return result.data if isinstance(result, ttflat.Tensor) else result


def agree(work: str, ours: ttflat.Tensor | Array, theirs: ttflat.Tensor | Array) -> None:
    ours, theirs = payload(ours), payload(theirs)
    if (ours.shape, ours.dtype, ours.tobytes()) != (theirs.shape, theirs.dtype, theirs.tobytes()):
        raise AssertionError(f"{work}: the answers differ")


def fresh_and_reused(
    work: str, ours: Callable[..., ttflat.Tensor | Array], theirs: Call
) -> Iterator[Row]:
    """A loop that frees each result should run as fast as one that passes `out=`."""
    reusing = partial(ours, out=np.ones_like(payload(ours())))
    agree(work, reusing(), ours())
    fresh, reused, their_time = best(ours, reusing, theirs)
    yield Row(work, "ttnn", fresh, their_time)
    yield Row(f"{work}, in a loop", "the same into `out=`", fresh, reused)


def against_ttnn() -> Iterator[Row]:
    ttnn = vendor.load()
    scratch = pathlib.Path(os.environ["TT_METAL_LOGS_PATH"])
    for source, dtype in [
        ("float32", "bfloat8_b"),
        ("float32", "bfloat4_b"),
        ("bfloat16", "bfloat8_b"),
        ("bfloat16", "bfloat4_b"),
        ("float32", "bfloat16"),
    ]:
        work, array = f"Pack {source} to {dtype}", weights(SHAPE, source)
        offered = array if source == "float32" else vendor.Bfloat16Bits(array.view(np.uint16))
        ours = partial(ttflat.pack, array, dtype)
        theirs = partial(
            ttnn.Tensor, tensor=offered, data_type=getattr(ttnn, dtype), layout=ttnn.TILE_LAYOUT
        )
        our_tensor, their_tensor = ours(), theirs()
        agree(work, our_tensor, ttflat.Tensor.from_bytes(vendor.file_bytes(their_tensor, scratch)))
        yield from fresh_and_reused(work, ours, theirs)

        if source == "float32" and dtype != "bfloat16":
            work = f"Unpack {dtype} to float32"
            agree(work, our_tensor.to_numpy(), np.asarray(their_tensor.to_numpy()))
            yield from fresh_and_reused(work, our_tensor.to_numpy, their_tensor.to_numpy)


@dataclasses.dataclass(frozen=True)
class Kernel:
    """Work on a matrix of the type `source`. `prepare` gives the call to time."""

    work: str
    source: str
    prepare: Callable[[Array], Callable[[], ttflat.Tensor | Array]]
    # Packed input has no strides, so it cannot be transposed.
    reads_array: bool = True


def applying(work: str, source: str, function: Callable[..., Any], *arguments: Any) -> Kernel:
    return Kernel(work, source, lambda array: partial(function, array, *arguments))


def unpacking(dtype: str, target: str) -> Kernel:
    def prepare(array: Array) -> Callable[[], Array]:
        return partial(ttflat.pack(array, dtype).to_numpy, target)

    return Kernel(f"Unpack {dtype} to {target}", "float32", prepare, reads_array=False)


def channel_scales(count: int) -> Array:
    """Powers of two, for which dividing and multiplying by the inverse round alike."""
    return (SCALE * 2.0 ** (np.arange(count) % 3)).astype(np.float32)


def per_axis(axis: int) -> Kernel:
    def prepare(array: Array) -> Callable[[], Array]:
        return partial(ttflat.quantize, array, channel_scales(array.shape[axis]), ZERO_POINT, axis)

    return Kernel(f"Quantize float32 to int8 along axis {axis}", "float32", prepare)


def untilizing(array: Array) -> Callable[[], Array]:
    return partial(ttflat.untilize, ttflat.tilize(array), array.shape)


KERNELS = [
    *(
        applying(f"Pack {source} to {dtype}", source, ttflat.pack, dtype)
        for source in ("float32", "bfloat16")
        for dtype in ("bfloat8_b", "bfloat4_b", "bfloat16")
    ),
    unpacking("bfloat8_b", "float32"),
    unpacking("bfloat4_b", "float32"),
    unpacking("bfloat16", "float32"),
    unpacking("bfloat8_b", "bfloat16"),
    applying("Tilize float32", "float32", ttflat.tilize),
    Kernel("Untilize float32", "float32", untilizing, reads_array=False),
    applying("Quantize float32 to int8", "float32", ttflat.quantize, SCALE, ZERO_POINT),
    per_axis(0),
    per_axis(1),
    applying("Dequantize int8 to float32", "int8", ttflat.dequantize, SCALE, ZERO_POINT),
]


def against_copy(kernel: Kernel) -> Iterator[Row]:
    """The aligned case beside a copy, and the awkward cases beside the aligned one."""
    array = weights(SHAPE, kernel.source)
    aligned = kernel.prepare(array)
    result = payload(aligned())
    larger = array if kernel.reads_array and array.nbytes >= result.nbytes else result

    ragged = np.ascontiguousarray(array[: RAGGED[0], : RAGGED[1]])
    awkward = {"x".join(map(str, RAGGED)): kernel.prepare(ragged)}
    (call,) = awkward.values()
    check_corner(kernel.work, call(), aligned())
    if kernel.reads_array:
        awkward["transposed"] = kernel.prepare(np.asfortranarray(array))
        agree(kernel.work, awkward["transposed"](), result)

    ours, copy, *others = best(aligned, larger.copy, *awkward.values())
    yield Row(kernel.work, "`ndarray.copy`", ours, copy)
    for case, seconds in zip(awkward, others, strict=True):
        yield Row(f"{kernel.work}, {case}", "our aligned case", seconds, ours)


def check_corner(work: str, ragged: ttflat.Tensor | Array, whole: ttflat.Tensor | Array) -> None:
    """The ragged matrix is a corner of the aligned one, so their whole tiles must be equal."""
    rows, columns = (length // 32 * 32 for length in RAGGED)
    corners = []
    for result, shape in ((ragged, RAGGED), (whole, SHAPE)):
        values = np.asarray(result)
        matrix = values if values.ndim == 2 else ttflat.untilize(values, shape)
        corners.append(matrix[:rows, :columns])
    agree(work, *corners)


def protobuf(*fields: tuple[int, int | bytes]) -> bytes:
    """A message of numbered fields, each a small number or a short string of bytes."""
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += bytes([number << 3, value])
        else:
            encoded += bytes([number << 3 | 2, len(value)]) + value
    return encoded


def quantize_linear(axis: int, threads: int) -> onnxruntime.InferenceSession:
    """A model of one node. The numbers are those of the fields and types in `onnx.proto`."""

    def tensor(name: bytes, element_type: int) -> bytes:
        return protobuf((1, name), (2, protobuf((1, protobuf((1, element_type))))))

    float32, int8 = 1, 3
    inputs = {b"x": float32, b"s": float32, b"z": int8}
    # Field 20, whose tag takes two bytes, says that the attribute is an integer.
    attribute = protobuf((1, b"axis"), (3, axis)) + b"\xa0\x01\x02"
    node = protobuf(*((1, n) for n in inputs), (2, b"q"), (4, b"QuantizeLinear"), (5, attribute))
    declared = [(11, tensor(*pair)) for pair in inputs.items()]
    graph = protobuf((1, node), (2, b"g"), *declared, (12, tensor(b"q", int8)))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Otherwise its idle threads would spin through our turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    model = protobuf((1, 7), (7, graph), (8, protobuf((2, 13))))
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def cpus() -> int:
    return len(os.sched_getaffinity(0))


def against_onnx_runtime() -> Iterator[Row]:
    array = weights(SHAPE)
    for axis in (None, 0, 1):
        scale = np.array(SCALE, np.float32) if axis is None else channel_scales(SHAPE[axis])
        zero_point = np.full(scale.shape, ZERO_POINT, np.int8)
        for threads in sorted({1, cpus()}):
            how = "per tensor" if axis is None else f"along axis {axis}"
            work = f"Quantize to int8 {how}, {threads} thread{'s' * (threads > 1)}"
            ours = partial(ttflat.quantize, array, scale, zero_point, axis, threads=threads)
            feed = {"x": array, "s": scale, "z": zero_point}
            theirs = partial(quantize_linear(axis or 0, threads).run, None, feed)
            agree(work, ours(), theirs()[0])
            yield Row(work, "ONNX Runtime", *race(ours, theirs))


def device_mode() -> Iterator[Row]:
    """The cost of reproducing the chip's arithmetic. The modes differ, so nothing is compared."""
    array = weights(SHAPE)
    for dtype, axis in (("int8", None), ("int32", None), ("int32", 1)):
        scale = SCALE if axis is None else channel_scales(SHAPE[axis])
        default = partial(ttflat.quantize, array, scale, ZERO_POINT, axis, dtype)
        how = "per tensor" if axis is None else f"along axis {axis}"
        times = race(partial(default, mode="device"), default)
        yield Row(f'Quantize to {dtype} {how}, `mode="device"`', "our default mode", *times)


def run() -> Iterator[Row]:
    yield from against_ttnn()
    for kernel in KERNELS:
        yield from against_copy(kernel)
    yield from against_onnx_runtime()
    yield from device_mode()


def one_tile() -> Iterator[str]:
    tile = weights((32, 32))
    calls: dict[str, Call] = {
        "pack to bfloat8_b": partial(ttflat.pack, tile, "bfloat8_b"),
        "unpack": ttflat.pack(tile, "bfloat8_b").to_numpy,
        "tilize": partial(ttflat.tilize, tile),
        "quantize": partial(ttflat.quantize, tile, SCALE),
    }
    times = zip(calls, best(*calls.values()), strict=True)
    yield "One 32x32 tile: " + ", ".join(f"{work} {1e6 * s:.1f} µs" for work, s in times) + "."


# Runs in a process of its own, because a peak of memory is the process's.
GROWTH_PROBE = """
import os, pathlib, sys, timeit, numpy as np, ttflat
os.environ["TTFLAT_POOL_MB"] = "0"  # Reused memory would not count as new.
def status(name):
    return 1024 * int(pathlib.Path("/proc/self/status").read_text().split(name)[1].split()[0])
x = np.tile(np.random.default_rng(0).standard_normal((100, 4000), "f"), (int(sys.argv[1]), 1))
tensor = ttflat.pack(x, "bfloat8_b")
for call in sys.argv[2:]:
    pathlib.Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS:")
    size = eval(call).nbytes
    print(size, status("VmHWM:") - before, min(timeit.Timer(call, globals=vars()).repeat(5, 1)))
"""
GROWTH_CALLS = {
    "Pack to bfloat8_b": "ttflat.pack(x, 'bfloat8_b')",
    "The same, transposed": "ttflat.pack(x.T, 'bfloat8_b')",
    "Unpack to float32": "tensor.to_numpy()",
    "Quantize to int8": "ttflat.quantize(x, 0.03)",
}


def growth() -> Iterator[str]:
    yield "| Work | float32 side | Time | Result | Peak of new memory |"
    yield "|---|---:|---:|---:|---:|"
    for megabytes in (64, 640):
        blocks = megabytes * 10**6 // (100 * 4000 * 4)
        command = [sys.executable, "-c", GROWTH_PROBE, str(blocks), *GROWTH_CALLS.values()]
        lines = subprocess.check_output(command, text=True).splitlines()
        for work, line in zip(GROWTH_CALLS, lines, strict=True):
            size, peak, seconds = map(float, line.split())
            yield (
                f"| {work} | {megabytes} MB | {1e3 * seconds:.1f} ms "
                f"| {size / 1e6:.0f} MB | {peak / 1e6:.0f} MB |"
            )


def python_threads() -> Iterator[str]:
    arrays = [weights((2048, 2048))] * 4 * cpus()
    pack = partial(ttflat.pack, dtype="bfloat8_b", threads=1)
    with ThreadPoolExecutor(1) as alone, ThreadPoolExecutor(cpus()) as together:
        many, one = race(
            lambda: list(together.map(pack, arrays)), lambda: list(alone.map(pack, arrays))
        )
    yield (
        f"{cpus()} Python threads that each pack with `threads=1` are {one / many:.2f} times "
        "as fast as one."
    )


def notes() -> Iterator[str]:
    yield (
        "Matrices are 4096x4096 unless the row says otherwise. Each comparison times ttflat anew, "
        "so the same work can have slightly different times in different rows. Where there is a "
        "row against ttnn, quote that one."
    )
    yield ""
    yield f"The kernels use {_core.instruction_set()} on {_core.default_threads()} threads."
    yield ""
    yield from one_tile()
    yield ""
    yield (
        "The next table is for memory. Its times come from a fresh process with the reuse of "
        "memory turned off, so they include the cost of fresh pages, and are not the ones to "
        "quote."
    )
    yield ""
    yield from growth()
    yield ""
    yield from python_threads()
