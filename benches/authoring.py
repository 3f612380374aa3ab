"""Writing and saving a large program, against the first release.

Each run has a process of its own, which tells its CPU time and its peak of memory.
"""

from __future__ import annotations

import dataclasses
import functools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import baseline
from harness import Row, agree

OPERATIONS = 500_000
ROUNDS = 3

WRITE = """
import json, os, sys, time
import numpy, ttflat

def peak():
    with open("/proc/self/status") as status:
        return next(1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM"))

def write(count):
    program = ttflat.TTNNProgram("main")
    x, weight = program.input((32, 32), "bfloat16"), program.input((32, 32), "bfloat16")
    for _ in range(count // 4):
        x = program.add(program.gelu(program.matmul(program.relu(x), weight)), x)
    program.output(x)
    return ttflat.save("large.ttnn", program)

write(4)
before, start = peak(), time.process_time()
binary = write(int(sys.argv[1]))
seconds, memory = time.process_time() - start, peak() - before
last = binary.root.programs[0].operations[-1].to_json()
print(json.dumps({"seconds": seconds, "memory": memory, "size": binary.nbytes, "last": last}))
"""


@dataclasses.dataclass(frozen=True)
class Run:
    seconds: float
    memory: int
    size: int
    last: str


@functools.cache
def quickest(package_folder: str | None) -> Run:
    """The quickest of a few runs, with the ttflat in `package_folder` or else with this one."""
    environment = dict(os.environ)
    if package_folder:
        environment["PYTHONPATH"] = package_folder
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(ROUNDS):
            command = [sys.executable, "-c", WRITE, str(OPERATIONS)]
            output = subprocess.check_output(command, cwd=folder, env=environment)
            runs.append(Run(**json.loads(output)))
    return min(runs, key=lambda run: run.seconds)


def run() -> Iterator[Row]:
    work = f"Write and save {OPERATIONS:,} operations"
    theirs = quickest(baseline.package_folder())
    ours = quickest(None)
    agree(work, ours.last, theirs.last)
    yield Row(work, "the first release", ours.seconds, theirs.seconds)


def notes() -> Iterator[str]:
    ours = quickest(None)
    yield (
        f"An operation takes {ours.seconds / OPERATIONS * 1e6:.1f} µs and "
        f"{ours.size / OPERATIONS:.0f} bytes of the file. The peak of memory is "
        f"{ours.memory / ours.size:.1f} times the file's size."
    )
