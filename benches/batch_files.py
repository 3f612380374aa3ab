"""Times rearranging a batch beside NumPy, and batch files beside pyarrow."""

from __future__ import annotations

import pathlib
import tempfile
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from batches import ROWS, Numbers, per_row
from harness import Row, agree, race
from message import OP, REVISION

import ttflat

SAMPLE = 1000


def rearranging(data: bytes) -> Iterator[Row]:
    batch = OP.loads_many(data, revision=REVISION)
    matrix = np.frombuffer(data, np.uint8).reshape(ROWS, -1)
    random = np.random.default_rng(0)
    order, mask = random.permutation(ROWS), random.random(ROWS) < 0.5
    size = f"rows of {matrix.shape[1]} bytes"
    for work, key, against, theirs in [
        ("Shuffle", order, "`numpy.take`", partial(np.take, matrix, order, axis=0)),
        ("Filter by a mask", mask, "`numpy.compress`", partial(np.compress, mask, matrix, axis=0)),
    ]:
        agree(work, batch[key].to_bytes(), theirs().tobytes())
        times = race(lambda key=key: batch[key].to_bytes(), theirs)
        yield per_row(f"{work} and write out, {size}", against, *times)


def shuffling_to_a_file(data: bytes, folder: pathlib.Path) -> Row:
    batch = OP.loads_many(data, revision=REVISION)
    matrix = np.frombuffer(data, np.uint8).reshape(ROWS, -1)
    order, path = np.random.default_rng(0).permutation(ROWS), folder / "shuffled"

    def ours() -> None:
        batch[order].save(path)
        path.unlink()

    def theirs() -> None:
        np.take(matrix, order, axis=0).tofile(path)
        path.unlink()

    work = f"Shuffle and `save`, rows of {matrix.shape[1]} bytes"
    return per_row(work, "`numpy.take` and `tofile`", *race(ours, theirs))


def storing(batch: ttflat.Batch, folder: pathlib.Path, compression: str | None) -> Iterator[Row]:
    ours, theirs = folder / "ours.arrow", folder / "theirs.arrow"
    batch.save(ours, compression=compression)
    table = pa.ipc.open_file(ours.read_bytes()).read_all()
    options = pa.ipc.IpcWriteOptions(compression=compression)

    # Each side writes a new file, because ttflat waits for the disk before it replaces an old one.
    def our_save() -> None:
        ours.unlink()
        batch.save(ours, compression=compression)

    def their_save() -> None:
        theirs.unlink(missing_ok=True)
        with pa.ipc.new_file(theirs, table.schema, options=options) as writer:
            writer.write_table(table)

    def their_table() -> pa.Table:
        return pa.ipc.open_file(pa.memory_map(str(ours))).read_all()

    def our_column() -> np.ndarray:
        return ttflat.open_batch(ours).columns("repeats")["repeats"]

    def their_column() -> np.ndarray:
        return OP.loads_many(their_table()[0], revision=REVISION).columns("repeats")["repeats"]

    chosen = np.random.default_rng(0).choice(ROWS, SAMPLE, replace=False)

    def our_sample() -> bytes:
        return ttflat.open_batch(ours)[chosen].to_bytes()

    def their_sample() -> bytes:
        # `take` is slower, because it first joins the chunks.
        column = their_table()[0]
        return b"".join(column[row].as_py() for row in chosen)

    agree("A column", our_column().tolist(), their_column().tolist())
    agree("A sample", our_sample(), their_sample())
    kind = compression or "uncompressed"
    yield per_row(f"`save`, {kind}", "pyarrow", *race(our_save, their_save))
    yield per_row(
        f"`open_batch` and a column, {kind}",
        "pyarrow, then `loads_many`",
        *race(our_column, their_column),
    )
    yield per_row(
        f"`open_batch` and a sample, {kind}", "pyarrow", *race(our_sample, their_sample), SAMPLE
    )


def run() -> Iterator[Row]:
    small = OP.dumps_many({"out.global_id": np.arange(ROWS), "repeats": 2}, revision=REVISION)
    usual = OP.dumps_many(Numbers.random(ROWS, varying=False).columns(), revision=REVISION)
    yield from rearranging(small)
    yield from rearranging(usual)
    with tempfile.TemporaryDirectory() as folder:
        yield shuffling_to_a_file(small, pathlib.Path(folder))
        for compression in (None, "zstd", "lz4"):
            batch = OP.loads_many(usual, revision=REVISION)
            yield from storing(batch, pathlib.Path(folder), compression)


def notes() -> Iterator[str]:
    yield (
        f"Times are for one of {ROWS:,} rows, or for one of a sample of {SAMPLE:,}, with each "
        "side's default threads. The rows have one size, so that NumPy can treat them as a matrix. "
        "The mask keeps half of them. The files hold the larger rows, and are in the page cache. "
        "pyarrow starts from a finished table, computes no checksums, and verifies no sample."
    )
