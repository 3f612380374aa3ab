"""Packs weights, builds a program that uses them, saves both to files, and reads the files back.

The script then writes a million transformer operations as messages, and verifies and reads them.

Usage: python examples/main_job.py [FOLDER]. Without a folder, the files are temporary.
"""

import contextlib
import itertools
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
    # In bfloat8_b, each group of 16 values shares an exponent, and a value has 7 bits of mantissa.
    # So the error is at most 1/64 of the largest value.
    if findings or error > np.abs(weights).max() / 64:
        sys.exit("the files do not hold what was written")


def transformer(path: pathlib.Path) -> ttflat.Binary:
    p = ttflat.TTNNProgram("transformer")
    x = p.embedding(p.input((1, 32), "int32"), p.input((1000, 64), "bf16"))
    for _ in range(12):
        normed = p.rms_norm(x, p.input((64,), "bf16"), epsilon=1e-5)
        q, k, v = (
            p.transpose(
                p.reshape(p.linear(normed, p.input((64, 64), "bf16")), (1, 32, 2, -1)), 1, 2
            )
            for _ in range(3)
        )
        scores = p.softmax(p.matmul(q, k, transpose_b=True), -1, numeric_stable=True)
        x = p.add(x, p.reshape(p.transpose(p.matmul(scores, v), 1, 2), x.shape))
        hidden = p.relu(p.linear(x, p.input((64, 256), "bf16")))
        x = p.add(x, p.linear(hidden, p.input((256, 64), "bf16")))
        for tensor in (normed, q, k, v, scores, hidden):
            p.deallocate(tensor)
    p.output(x)
    return ttflat.save(path, p)


def stream_messages(folder: pathlib.Path) -> None:
    binary = transformer(folder / "transformer.ttnn")
    # Each operation arrives as a message of its own, as it would from another process.
    arrived = binary.select(fb.Operation).to_bytes()
    operations = list(fb.Operation.iter_loads(arrived, revision=binary.revision))
    rows = list(itertools.islice(itertools.cycle(operations), MESSAGES))
    width = "type.LinearOp.out.desc.shape[-1]"

    start = time.perf_counter()
    data = fb.Operation.dumps_many(rows)
    middle = time.perf_counter()
    batch = fb.Operation.loads_many(data, revision=binary.revision)
    read = batch.columns("type_type", width, fill={width: 0})
    end = time.perf_counter()

    kinds, size = len({op.type_type for op in operations}), len(data) // len(batch)
    print(f"\n{len(batch):,} operations of {kinds} kinds, as messages of {size} bytes on average")
    print(f"  written:           {MESSAGES / (middle - start) / 1e6:5.1f} million a second")
    print(f"  verified and read: {MESSAGES / (end - middle) / 1e6:5.1f} million a second")
    names = [op.type_type for op in operations]
    widths = [op.type.out.desc.shape[-1] if op.type_type == "LinearOp" else 0 for op in operations]
    for column, values in zip(read.values(), (names, widths), strict=True):
        if column.tolist() != list(itertools.islice(itertools.cycle(values), MESSAGES)):
            sys.exit("the messages do not hold what was written")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        chosen = pathlib.Path(sys.argv[1] if len(sys.argv) > 1 else temporary)
        chosen.mkdir(parents=True, exist_ok=True)
        main(chosen)
        stream_messages(pathlib.Path(temporary))
