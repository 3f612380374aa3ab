"""Packs weights, builds a program that uses them, writes both, and reads them back.

Then it writes and reads a million messages.

Usage: python examples/main_job.py [FOLDER]. Without a folder, the files are temporary.
"""

import contextlib
import pathlib
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np

import ttflat
import ttflat.ttnn as fb

WIDTH = 4096
MESSAGES = 1_000_000


@contextlib.contextmanager
def step(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{(time.perf_counter() - start) * 1e3:8.2f} ms  {what}")


def main(folder: pathlib.Path) -> None:
    weights = np.random.default_rng(0).standard_normal((WIDTH, WIDTH), dtype=np.float32)
    weights_path, program_path = folder / "weights.tensorbin", folder / "model.ttnn"

    with step(f"packed {WIDTH}x{WIDTH} float32 weights into bfloat8_b tiles"):
        packed = ttflat.pack(weights, "bfloat8_b")
    with step(f"wrote {weights_path.name}: {packed.nbytes:,} bytes, from {weights.nbytes:,}"):
        packed.save(weights_path)

    with step(f"built a program that loads them, and wrote {program_path.name} for an n150"):
        program = ttflat.TTNNProgram("main")
        x = program.input((32, WIDTH), "bfloat16")
        y = program.relu(program.matmul(x, program.load_tensor(weights_path)))
        y = program.repeat_interleave(y, repeats=2, dim=0)
        program.output(program.quantize(y, scale=0.1, zero_point=0))
        ttflat.save(program_path, [program], system="n150")

    with step("opened, verified and checked the program"):
        binary = ttflat.open(program_path)
        findings = ttflat.check(binary)
    with step("loaded the weights, and unpacked them to float32"):
        restored = ttflat.load_tensor(weights_path).to_numpy()

    print(f"\n{binary!r}, {len(findings)} findings")
    for op in binary.root.programs[0].operations:
        is_tensor = isinstance(op.type.out, fb.TensorRef)
        print(f"  {op.name:24}{op.type.out.desc.shape if is_tensor else ''}".rstrip())
    error = float(np.abs(restored - weights).max())
    print(f"largest error of the weights: {error:.4f}")
    # A group of 16 shares an exponent, so each value keeps 7 bits of the group's largest.
    if findings or error > np.abs(weights).max() / 64:
        sys.exit("the files do not hold what was written")


def stream_messages() -> None:
    revision = ttflat.revision("newest")
    ids = np.arange(MESSAGES, dtype=np.uint32)
    shapes = np.stack([ids % 64 + 1, np.full(MESSAGES, 32)], axis=1)
    layout = {"memory_desc": {"tile_shape": (32, 32), "data_type": "BFloat16"}}
    columns = {"repeats": 2, "dim": 0, "memory_config.buffer_type": "L1"}
    for name, shape in [("input", shapes), ("out", shapes * [2, 1])]:
        columns[f"{name}.global_id"] = ids
        columns[f"{name}.desc.shape"] = shape
        columns[f"{name}.desc.layout"] = layout

    start = time.perf_counter()
    data = fb.RepeatInterleaveOp.dumps_many(columns, revision=revision)
    middle = time.perf_counter()
    batch = fb.RepeatInterleaveOp.loads_many(data, revision=revision)
    read = batch.columns("repeats", "out.global_id", "out.desc.shape[0]")
    end = time.perf_counter()

    print(f"\n{len(batch):,} messages of {len(data) // len(batch)} bytes")
    print(f"  written:           {MESSAGES / (middle - start) / 1e6:5.1f} million a second")
    print(f"  verified and read: {MESSAGES / (end - middle) / 1e6:5.1f} million a second")
    if not np.array_equal(read["out.desc.shape[0]"], 2 * shapes[:, 0]):
        sys.exit("the messages do not hold what was written")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        chosen = pathlib.Path(sys.argv[1] if len(sys.argv) > 1 else temporary)
        chosen.mkdir(parents=True, exist_ok=True)
        main(chosen)
    stream_messages()
