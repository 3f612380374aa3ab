"""Times one large weight: beside a copy, `ttnn.from_torch` and pypiquant.

The weight has the shape of a Llama 8B's gate, and the values of distilgpt2's embedding, repeated.
"""

from __future__ import annotations

import os
import pathlib
import statistics
import timeit
from collections.abc import Iterator
from functools import partial
from typing import Any

import ml_dtypes
import numpy as np
from harness import Call, Row, agree
from huggingface_hub import hf_hub_download

import ttflat
from support import vendor

Array = np.ndarray[Any, Any]

SHAPE = (4096, 14336)
ROUNDS = 41


def medians(*calls: Call, rounds: int = ROUNDS) -> list[float]:
    """The median time of each call. The calls take turns, and freeing a result counts."""
    times = [[timeit.timeit(call, number=1) for call in calls] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def values() -> Array:
    model = ttflat.load_checkpoint(hf_hub_download("distilbert/distilgpt2", "model.safetensors"))
    return np.resize(model["transformer.wte.weight"], SHAPE)


def against_copy(floats: Array) -> Iterator[Row]:
    """A copy reads and writes, so it moves as many bytes if it has half of ours."""
    for source in (floats.astype(ml_dtypes.bfloat16), floats):
        for dtype in ("bfloat8_b", "bfloat4_b"):
            expected = ttflat.pack(source, dtype).data
            out = expected.copy()
            half = source.view(np.uint8).ravel()[: (source.nbytes + out.nbytes) // 2]
            copy = partial(np.copyto, half.copy(), half)
            for array, how in ((source, ""), (np.asfortranarray(source), ", transposed")):
                work = f"Pack {source.dtype} to {dtype}{how}, 1 thread"
                ours = partial(ttflat.pack, array, dtype, threads=1, out=out)
                agree(work, ours().data.tobytes(), expected.tobytes())
                yield Row(work, "a copy that moves as many bytes", *medians(ours, copy))


def against_from_torch(floats: Array) -> Iterator[Row]:
    ttnn = vendor.load()
    import torch

    scratch = pathlib.Path(os.environ["TT_METAL_LOGS_PATH"])
    placements = ttnn.MeshMapperConfig([ttnn.PlacementReplicate(), ttnn.PlacementShard(-1)])
    options = {
        "layout": ttnn.TILE_LAYOUT,
        "mesh_mapper": ttnn.create_mesh_mapper(ttnn.MeshShape(1, 8), placements),
    }
    for source, dtype in [
        ("bfloat16", "bfloat8_b"),
        ("bfloat16", "bfloat4_b"),
        ("bfloat16", "bfloat16"),
        ("float32", "bfloat8_b"),
        ("float16", "bfloat8_b"),
    ]:
        work = f"`accelerate`, transposed {source} to {dtype} over 8 devices"
        weight = torch.from_numpy(floats).to(getattr(torch, source)).T.contiguous().T
        call = partial(ttnn.from_torch, weight, getattr(ttnn, dtype), **options)
        expected = vendor.file_bytes(call(), scratch)
        (theirs,) = medians(call, rounds=5)
        with ttflat.accelerate() as acceleration:
            agree(work, vendor.file_bytes(call(), scratch), expected)
            (ours,) = medians(call)
        agree(f"{work}: the calls left to ttnn", acceleration.left.total(), 0)
        yield Row(work, "`ttnn.from_torch`", ours, theirs)


def against_piquant(floats: Array) -> Iterator[Row]:
    import piquant

    scale, zero_point = float(np.abs(floats).max() / 127), 128
    types = {"float32": piquant.DataType.F32, "bfloat16": piquant.DataType.BF16}
    for source in (floats, floats.astype(ml_dtypes.bfloat16)):
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            work = f"Quantize {source.dtype} to uint8, {threads} thread{'s' * (threads > 1)}"
            our_codes, their_codes = np.ones(SHAPE, np.uint8), np.ones(SHAPE, np.uint8)
            ours = partial(
                ttflat.quantize,
                source,
                scale,
                zero_point,
                dtype="uint8",
                threads=threads,
                out=our_codes,
            )
            theirs = partial(
                piquant.Context(threads).quantize_ptr,
                *(source.ctypes.data, types[source.dtype.name]),
                *(their_codes.ctypes.data, piquant.DataType.UINT8),
                *(source.size, scale, zero_point, piquant.RoundMode.NEAREST),
            )
            times = medians(ours, theirs)
            # pypiquant rounds ties away from zero, so a few codes may differ by one.
            differences = np.abs(our_codes.astype(np.int16) - their_codes)
            agree(work, (differences.max() <= 1, differences.mean() < 1e-4), (True, True))
            yield Row(work, "pypiquant", *times)


def run() -> Iterator[Row]:
    floats = values()
    yield from against_from_torch(floats)
    yield from against_copy(floats)
    yield from against_piquant(floats)


def notes() -> Iterator[str]:
    yield (
        f"The weight is {SHAPE[0]}x{SHAPE[1]}, with the values of distilgpt2's embedding. Each "
        f"time is the median of {ROUNDS} calls, or of 5 for ttnn. `from_torch` makes a new tensor "
        "and frees it. The other rows write into memory that is already there, on both sides."
    )
