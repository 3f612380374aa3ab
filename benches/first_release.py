"""Times the work of the first release's benchmarks with that release and with this one.

Each release has a process of its own, `python first_release.py`, and the two take turns.
"""

from __future__ import annotations

import contextlib
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import baseline
import growth
import harness
import ml_dtypes
import numpy as np
from harness import Call, Row

import ttflat
import ttflat.ttnn as fb

SHARED = pathlib.Path(os.environ.get("TTFLAT_SHARED", baseline.ROOT.parent / "shared"))
MODEL = SHARED / "corpus/programs/wide_resnet50.ttnn"
DESC = {"storage_type": "Device", "tile_shape": (32, 32), "data_type": "BFloat16", "size": 2048}
OPERATIONS = 100_000

Works = Iterator[tuple[str, Call]]


def table_works() -> Works:
    revision = ttflat.revision("4b6791a342")

    def by_create() -> None:
        fbb = ttflat.Builder(revision)
        for _ in range(1000):
            fb.MemoryDesc.create(
                fbb, storage_type="Device", tile_shape=(32, 32), data_type="BFloat16", size=2048
            )

    def by_add() -> None:
        fbb = ttflat.Builder(revision)
        for _ in range(1000):
            builder = fb.MemoryDescBuilder(fbb)
            builder.add_storage_type("Device")
            builder.add_tile_shape((32, 32))
            builder.add_data_type("BFloat16")
            builder.add_size(2048)
            builder.finish()

    def read(stream: bytes) -> list[tuple[str, int]]:
        descs = fb.MemoryDesc.iter_loads(stream, revision=revision)
        return [(desc.data_type, desc.size) for desc in descs]

    write = partial(fb.MemoryDesc.dumps, DESC, revision=revision)
    yield "1,000 tables by `create`", by_create
    yield "1,000 tables by `add_*`", by_add
    yield "`X.dumps`", write
    yield "1,000 messages by `iter_loads`", partial(read, write() * 1000)


def model_works() -> Works:
    binary = ttflat.open(MODEL)
    root, data = binary.root, binary.to_bytes()
    newest = ttflat.convert(binary, allow=True)
    fbb = ttflat.Builder()
    unshared = fbb.finish(fb.TTNNBinary.create(fbb, **newest.root.to_dict()))

    def walk() -> list[tuple[str, str]]:
        return [(op.type_type, op.loc_info) for p in root.programs for op in p.operations]

    yield "Walk the operations", walk
    yield "`to_dict`", root.to_dict
    yield "`dumps`", partial(ttflat.dumps, root.to_dict())
    yield "To JSON", lambda: ttflat.loads(data).root.to_json()
    yield "From JSON", partial(ttflat.from_json, root.to_json())
    yield "Open and verify", partial(ttflat.loads, newest.to_bytes())
    yield "The same, with no table shared", partial(ttflat.loads, unshared)

    growth.build("small.ttnn", 2)
    yield "`ttflat.open` of a small file", partial(ttflat.open, pathlib.Path("small.ttnn"))
    yield "`ttflat info` on it", partial(command, "info", "small.ttnn")


def tensor_works() -> Works:
    floats = np.random.default_rng(0).standard_normal((4096, 4096), dtype=np.float32)
    halves = floats.astype(ml_dtypes.bfloat16)
    scales = np.full(4096, 2**-5, np.float32)

    def cases(work: str, function: Callable[..., Any], array: Any, *arguments: Any) -> Works:
        yield work, partial(function, array, *arguments)
        yield f"{work}, transposed", partial(function, array.T, *arguments)

    for array in (floats, halves):
        for dtype in ("bfloat8_b", "bfloat4_b", "bfloat16"):
            yield from cases(f"Pack {array.dtype} to {dtype}", ttflat.pack, array, dtype)
    ragged = floats[:4001, :4003].copy()
    yield "Pack float32 to bfloat8_b, 4001x4003", partial(ttflat.pack, ragged, "bfloat8_b")
    for dtype in ("bfloat8_b", "bfloat4_b", "bfloat16"):
        yield f"Unpack {dtype} to float32", partial(ttflat.pack(floats, dtype).to_numpy, "float32")
    yield from cases("Tilize", ttflat.tilize, floats)
    yield "Untilize", partial(ttflat.untilize, ttflat.tilize(floats), floats.shape)
    yield from cases("Quantize", ttflat.quantize, floats, 2**-5, 3)
    for axis in (0, 1):
        yield from cases(f"Quantize along axis {axis}", ttflat.quantize, floats, scales, 3, axis)
    yield from cases("Dequantize", ttflat.dequantize, ttflat.quantize(floats, 2**-5), 2**-5, 3)

    tile = floats[:32, :32].copy()
    yield "Pack one tile", partial(ttflat.pack, tile, "bfloat8_b")
    yield "Unpack one tile", ttflat.pack(tile, "bfloat8_b").to_numpy
    yield "Tilize one tile", partial(ttflat.tilize, tile)
    yield "Quantize one tile", partial(ttflat.quantize, tile, 2**-5)


def program_works() -> Works:
    growth.build("b.ttnn", OPERATIONS, changed=OPERATIONS // 2)
    for step, work in growth.STEPS.items():
        yield f"{step}, {OPERATIONS:,} operations", partial(work, OPERATIONS)


def cache_works() -> Works:
    from huggingface_hub import hf_hub_download

    model = hf_hub_download("distilbert/distilgpt2", "model.safetensors")
    split = ["--transpose", "--mesh", "1x8", "--shard-dims", "-2"]

    def pack_anew(folder: str, *options: str) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        command("pack", model, folder, *options)

    def unpack() -> None:
        pathlib.Path("back.safetensors").unlink(missing_ok=True)
        command("unpack", "cache", "back.safetensors", "--dtype", "bfloat16")

    yield "`ttflat pack` of distilgpt2", partial(pack_anew, "cache")
    yield "The same, a second run", partial(command, "pack", model, "cache")
    yield "The same, transposed for 8 devices", partial(pack_anew, "split", *split)
    yield "`ttflat check` of its cache", partial(command, "check", "cache")
    yield "`ttflat check --against`", partial(command, "check", "cache", "--against", model)
    yield "`ttflat unpack`", unpack


GROUPS = [table_works, model_works, tensor_works, program_works, cache_works]


def command(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "ttflat", *arguments], check=True, capture_output=True)


def serve() -> None:
    """Prints the name of each work, and then its time for each line `turn` that it is sent."""
    for group in GROUPS:
        for work, call in group():
            turn = harness.sampler(call)
            print(work, flush=True)
            while input() == "turn":
                print(turn(), flush=True)


@contextlib.contextmanager
def worker(package_folder: str | None) -> Iterator[subprocess.Popen[str]]:
    with tempfile.TemporaryDirectory() as folder:
        # Both get cached bytecode, as after `pip install`, however this environment was made.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        if package_folder:
            environment["PYTHONPATH"] = package_folder
        line = [sys.executable, os.path.abspath(__file__)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(line, cwd=folder, env=environment, text=True, **pipes) as process:
            yield process
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, line)


def turn_of(process: subprocess.Popen[str]) -> float:
    print("turn", file=process.stdin, flush=True)
    return float(process.stdout.readline())


def run() -> Iterator[Row]:
    package_folder = baseline.package_folder()
    with worker(None) as ours, worker(package_folder) as theirs:
        while work := ours.stdout.readline().strip():
            harness.agree("The order of the work", work, theirs.stdout.readline().strip())
            times = harness.take_turns([partial(turn_of, ours), partial(turn_of, theirs)])
            yield Row(work, "the first release", *times)
            for process in (ours, theirs):
                print("next", file=process.stdin, flush=True)


def notes() -> Iterator[str]:
    yield from ()


if __name__ == "__main__":
    serve()
