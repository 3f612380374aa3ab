"""Shows how time and memory grow with the size of the work.

Each step on a program runs in a process of its own, as `python growth.py STEP COUNT`.
"""

from __future__ import annotations

import contextlib
import io
import os
import pathlib
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator

import numpy as np
from harness import Row

import ttflat
from ttflat import _cli

COUNTS = (10_000, 100_000, 1_000_000)


def build(path: str, count: int, changed: int | None = None) -> None:
    # The program frees nothing, so the largest one does not fit a card.
    program = ttflat.TTNNProgram(strict=False)
    x = weight = program.input((32, 32))
    for index in range(count - 1):
        if index == changed:
            program.exp(x)
        x = program.matmul(x, weight) if index % 3 else program.relu(x)
    program.output(x)
    ttflat.save(path, program)


STEPS: dict[str, Callable[[int], object]] = {
    "Build with `TTNNProgram`, and save": lambda count: build("a.ttnn", count),
    "Open and verify": lambda _: ttflat.open("a.ttnn"),
    "Open and `check`": lambda n: expect(len(ttflat.check("a.ttnn")) <= (n == COUNTS[-1])),
    "Open two and `diff`": lambda _: expect(len(ttflat.diff("a.ttnn", "b.ttnn")) == 1),
    "`ttflat dump`": lambda _: expect(
        not _cli.main(["dump", "--compact", "a.ttnn", "-o", "a.json"])
    ),
    "`ttflat build`": lambda _: expect(not _cli.main(["build", "a.json", "-o", "c.ttnn"])),
}


def expect(holds: bool) -> None:
    if not holds:
        raise AssertionError("the answer is wrong")


def resident(name: str) -> int:
    return 1024 * int(pathlib.Path("/proc/self/status").read_text().split(name)[1].split()[0])


def probe(step: str, count: int) -> None:
    ttflat.system_desc("n150")
    before = resident("VmRSS:")
    start = time.perf_counter()
    STEPS[step](count)
    print(time.perf_counter() - start, resident("VmHWM:") - before)


def column(count: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        build(os.path.join(folder, "b.ttnn"), count, changed=count // 2)
        for step in STEPS:
            line = [sys.executable, __file__, step, str(count)]
            runs = [subprocess.check_output(line, cwd=folder).split()[-2:] for _ in range(2)]
            seconds, peak = min(tuple(map(float, figures)) for figures in runs)
            yield f"{1e3 * seconds:,.0f} ms, {peak / 1e6:,.0f} MB"
        sizes = [os.path.getsize(os.path.join(folder, name)) for name in ("a.ttnn", "a.json")]
        yield ", ".join(f"{size / 1e6:,.0f} MB" for size in sizes)


Work = Callable[[], object]


def command(*arguments: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        expect(_cli.main([str(argument) for argument in arguments]) == 0)


def small_tensors(folder: pathlib.Path, count: int) -> pathlib.Path:
    path = folder / "model.npz"
    np.savez(path, **{f"layers.{index}.w": np.ones((32, 32), np.float16) for index in range(count)})
    return path


def cache_part(folder: pathlib.Path, count: int) -> pathlib.Path:
    """A folder of tensor files whose manifest is in the folder above."""
    recipe = {"rule": [{"match": "layers.*.w", "name": "part/{1}"}]}
    ttflat.pack_checkpoint(small_tensors(folder, count), folder / "cache", recipe=recipe)
    return folder / "cache" / "part"


def check_files(folder: pathlib.Path, count: int) -> Work:
    paths = list(cache_part(folder, count).glob("*.tensorbin"))
    expect(len(paths) == count)
    return lambda: command("check", *paths)


def convert_files(folder: pathlib.Path, count: int) -> Work:
    part = cache_part(folder, count)
    return lambda: command("convert", part, "-o", part)


def plan_with_rules(folder: pathlib.Path, count: int) -> Work:
    model = small_tensors(folder, count)
    recipe = {"rule": [{"match": f"*.{index}.w*", "dtype": "bfloat16"} for index in range(count)]}

    def plan() -> None:
        files = ttflat.pack_checkpoint(model, folder / "cache", recipe=recipe, dry_run=True)
        expect([file.dtype for file in files] == ["bfloat16"] * count)

    return plan


def chain(path: pathlib.Path, count: int, is_changed: bool) -> ttflat.Binary:
    program = ttflat.TTNNProgram()
    x = program.input((32, 32))
    for index in range(count):
        x = program.exp(x) if is_changed and index % 20 == 10 else program.relu(x)
    program.output(x)
    return ttflat.strip(ttflat.save(path, program))


def diff_chains(folder: pathlib.Path, count: int) -> Work:
    a = chain(folder / "a.ttnn", count, is_changed=False)
    b = chain(folder / "b.ttnn", count, is_changed=True)
    return lambda: expect(count // 20 <= len(ttflat.diff(a, b)) <= count // 10)


def metal_buffers(_folder: pathlib.Path, count: int) -> Work:
    def allocate() -> None:
        """Buffers of several sizes. Some are freed, so that later ones search among the gaps."""
        program = ttflat.MetalProgram()
        live = []
        for index in range(count):
            shape = (1, 32 * (1 + index % 7))
            live.append(program.buffer(shape, "bfloat16", layout="row_major", memory="dram"))
            if index % 3 == 2:
                program.deallocate(live.pop(-2))

    return allocate


def metal_queues(_folder: pathlib.Path, count: int) -> Work:
    def add_queues() -> None:
        # Today's runtime takes only one queue.
        program = ttflat.MetalProgram(strict=False)
        for index in range(count):
            program.queue(f"queue {index}")

    return add_queues


def arrow_slices(_folder: pathlib.Path, count: int) -> Work:
    import pyarrow

    table, ids = ttflat.ttnn.RepeatInterleaveOp, np.arange(count)
    data = table.dumps_many({"out.global_id": ids, "out.desc.shape": np.stack([ids, ids], 1)})
    rows = pyarrow.table(table.loads_many(data, revision="newest")).combine_chunks()
    size = len(table.dumps_many(rows))

    def write() -> None:
        slices = (rows.slice(start, 1000) for start in range(0, count, 1000))
        expect(sum(len(table.dumps_many(piece, threads=1)) for piece in slices) == size)

    return write


# What prepares each kind of work, and the smaller of its two counts.
SCALED: dict[str, tuple[Callable[[pathlib.Path, int], Work], int]] = {
    "`ttflat check` of files under one manifest": (check_files, 250),
    "`ttflat convert` of files under one manifest": (convert_files, 250),
    "Plan a cache with a rule for each tensor": (plan_with_rules, 1_000),
    "`diff` of a chain of like operations, 5% changed": (diff_chains, 10_000),
    "`dumps_many` of an Arrow table, in slices of 1,000 rows": (arrow_slices, 100_000),
    "`MetalProgram.buffer`": (metal_buffers, 10_000),
    "`MetalProgram.queue`": (metal_queues, 10_000),
}


def cpu_seconds(prepare: Callable[[pathlib.Path, int], Work], count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        work = prepare(pathlib.Path(folder), count)
        return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=3))


def scaling() -> Iterator[str]:
    yield "CPU time for ten times the work. Linear growth has a ratio near 10, and quadratic 100."
    yield ""
    yield "| Work | Count | Time | Time for ten times that | Ratio |"
    yield "|---|---:|---:|---:|---:|"
    for name, (prepare, count) in SCALED.items():
        small = cpu_seconds(prepare, count)
        large = cpu_seconds(prepare, 10 * count)
        times = f"{1e3 * small:,.1f} ms | {1e3 * large:,.1f} ms"
        yield f"| {name} | {count:,} | {times} | {large / small:.1f} |"


def run() -> Iterator[Row]:
    yield from ()


def notes() -> Iterator[str]:
    yield "Time, and the peak of new memory, which counts the pages of mapped files:"
    yield ""
    yield "| Operations | " + " | ".join(f"{count:,}" for count in COUNTS) + " |"
    yield "|---|" + "---:|" * len(COUNTS)
    columns = [list(column(count)) for count in COUNTS]
    for cells in zip([*STEPS, "Size of the file, and of its JSON"], *columns, strict=True):
        yield "| " + " | ".join(cells) + " |"
    yield ""
    yield from scaling()


if __name__ == "__main__":
    probe(sys.argv[1], int(sys.argv[2]))
