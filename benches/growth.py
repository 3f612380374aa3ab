"""Shows how time and memory grow with the number of operations.

Each step runs in a process of its own, as `python growth.py STEP COUNT FOLDER`.
"""

from __future__ import annotations

import os
import pathlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator

from harness import Row

import ttflat
from ttflat import _cli

COUNTS = (10_000, 100_000, 1_000_000)


def build(path: str, count: int, changed: int | None = None) -> None:
    program = ttflat.TTNNProgram()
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
    "Open and `check`": lambda _: expect(ttflat.check("a.ttnn") == []),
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
    before, start = resident("VmRSS:"), time.perf_counter()
    STEPS[step](count)
    print(time.perf_counter() - start, resident("VmHWM:") - before)


def column(count: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        build(os.path.join(folder, "b.ttnn"), count, changed=count // 2)
        for step in STEPS:
            command = [sys.executable, __file__, step, str(count)]
            runs = [subprocess.check_output(command, cwd=folder).split()[-2:] for _ in range(2)]
            seconds, peak = min(tuple(map(float, figures)) for figures in runs)
            yield f"{1e3 * seconds:,.0f} ms, {peak / 1e6:,.0f} MB"
        sizes = [os.path.getsize(os.path.join(folder, name)) for name in ("a.ttnn", "a.json")]
        yield ", ".join(f"{size / 1e6:,.0f} MB" for size in sizes)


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


if __name__ == "__main__":
    probe(sys.argv[1], int(sys.argv[2]))
