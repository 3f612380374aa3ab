"""Writing and saving a large program. No peer does this work, so there is no table.

Each run has a process of its own, which tells its CPU time and its peak of memory.
"""

from __future__ import annotations

import dataclasses
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from harness import Row

OPERATIONS = 500_000
ROUNDS = 3

WRITE = """
import json, sys, time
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
assert len(binary.root.programs[0].operations) >= int(sys.argv[1])
print(json.dumps({"seconds": seconds, "memory": memory, "size": binary.nbytes}))
"""


@dataclasses.dataclass(frozen=True)
class Run:
    seconds: float
    memory: int
    size: int


def quickest() -> Run:
    """The quickest of a few runs."""
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(ROUNDS):
            command = [sys.executable, "-c", WRITE, str(OPERATIONS)]
            output = subprocess.check_output(command, cwd=folder)
            runs.append(Run(**json.loads(output)))
    return min(runs, key=lambda run: run.seconds)


def run() -> Iterator[Row]:
    yield from ()


def notes() -> Iterator[str]:
    ours = quickest()
    yield (
        f"Writing and saving {OPERATIONS:,} operations takes {ours.seconds * 1e3:.0f} ms. "
        f"An operation takes {ours.seconds / OPERATIONS * 1e6:.1f} µs and "
        f"{ours.size / OPERATIONS:.0f} bytes of the file. The peak of memory is "
        f"{ours.memory / ours.size:.1f} times the file's size."
    )
