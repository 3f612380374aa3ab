"""Times whole batches beside flatc's C++, msgspec, pyruhvro and ptars."""

from __future__ import annotations

import ctypes
import dataclasses
from collections.abc import Iterator
from functools import partial
from typing import Any

import cpp
import message
import msgspec
import numpy as np
import ptars
import pyarrow as pa
import pyruhvro
from harness import Call, Row, agree, best, race
from message import OP, REVISION

ROWS = 1_000_000
FEWER_ROWS = 100_000
PATHS = ("repeats", "out.global_id", "out.desc.shape[0]")
CPP = "flatc's C++"


@dataclasses.dataclass
class Numbers:
    """The values of all rows, in the order of the arguments of the peer's `write_all`."""

    in_ids: np.ndarray
    out_ids: np.ndarray
    offsets: np.ndarray
    in_dims: np.ndarray
    out_dims: np.ndarray
    repeats: np.ndarray
    dims: np.ndarray
    has_config: np.ndarray

    @classmethod
    def random(cls, rows: int, varying: bool) -> Numbers:
        random = np.random.default_rng(0)
        ranks = random.integers(1, 7, rows) if varying else np.full(rows, 3)
        offsets = np.concatenate([[0], ranks.cumsum()]).astype(np.int32)
        ids = np.arange(1, 2 * rows, 2, dtype=np.uint32)
        return cls(
            in_ids=ids,
            out_ids=ids + 1,
            offsets=offsets,
            in_dims=random.integers(1, 4096, offsets[-1], dtype=np.int32),
            out_dims=random.integers(1, 4096, offsets[-1], dtype=np.int32),
            repeats=random.integers(2, 9, rows, dtype=np.uint32),
            dims=random.integers(0 if varying else 1, 3, rows, dtype=np.int32),
            has_config=random.random(rows) < (0.5 if varying else 0),
        )

    def columns(self) -> dict[str, Any]:
        columns: dict[str, Any] = {"repeats": self.repeats, "dim": self.dims}
        is_varying = self.has_config.any()
        for name, ids, dims in [
            ("input", self.in_ids, self.in_dims),
            ("out", self.out_ids, self.out_dims),
        ]:
            shapes = (
                pa.ListArray.from_arrays(self.offsets, dims) if is_varying else dims.reshape(-1, 3)
            )
            columns[f"{name}.global_id"] = ids
            columns[f"{name}.desc.shape"] = shapes
            columns[f"{name}.desc.layout"] = message.layout()
        if is_varying:
            keys = pa.array(np.zeros(len(self.dims), np.int8), mask=~self.has_config)
            columns["memory_config.buffer_type"] = pa.DictionaryArray.from_arrays(keys, ["L1"])
        return columns


def per_row(work: str, against: str, ours: float, theirs: float, rows: int = ROWS) -> Row:
    return Row(work, against, ours / rows, theirs / rows)


def beside_cpp(peer: ctypes.CDLL, varying: bool) -> Iterator[Row]:
    numbers = Numbers.random(ROWS, varying)
    columns = numbers.columns()

    def our_write(threads: int) -> bytes:
        return OP.dumps_many(columns, revision=REVISION, threads=threads)

    def their_write() -> np.ndarray:
        out = np.empty(ROWS * 320, np.uint8)
        return out[: cpp.call(peer.write_all, ROWS, *vars(numbers).values(), out)]

    def our_read(data: Any, threads: int) -> list[np.ndarray]:
        batch = OP.loads_many(data, revision=REVISION, threads=threads)
        return list(batch.columns(*PATHS).values())

    def their_read(data: np.ndarray) -> list[np.ndarray]:
        results = [np.empty(ROWS, dtype) for dtype in (np.uint32, np.uint32, np.int32)]
        count = cpp.call(peer.read_all, data, len(data), *results)
        return [result[:count] for result in results]

    # Each side reads what the other wrote. Both are timed on the bytes of the C++.
    ours = np.frombuffer(our_write(1), np.uint8)
    theirs = their_write()
    # A buffer that could be written to would be copied first.
    theirs.flags.writeable = False
    agree(
        "Reading",
        *([column.tolist() for column in read] for read in (their_read(ours), our_read(theirs, 2))),
    )
    first_rows = (OP.loads_many(data, revision=REVISION)[:1000] for data in (ours, theirs))
    agree("Writing", *([op.to_dict() for op in rows] for rows in first_rows))

    suffix = ", shapes that vary" if varying else ""
    cases: list[tuple[str, Any, Call]] = [
        ("`dumps_many` from columns", our_write, their_write),
        ("`loads_many` and three columns", partial(our_read, theirs), partial(their_read, theirs)),
    ]
    for work, our_call, their_call in cases:
        one, two, their_time = best(partial(our_call, 1), partial(our_call, 2), their_call)
        yield per_row(work + suffix, CPP, one, their_time)
        yield per_row(f"{work}{suffix}, two threads", "our one thread", two, one)


def beside_python_peers() -> Iterator[Row]:
    trees = [message.tree(row) for row in range(FEWER_ROWS)]
    data = OP.dumps_many(trees, revision=REVISION)
    times = race(
        partial(OP.dumps_many, trees, revision=REVISION), partial(msgspec.msgpack.encode, trees)
    )
    yield per_row("`dumps_many` from dicts", "`msgspec.msgpack`", *times, FEWER_ROWS)

    proto = message.protobuf_class()
    handler = ptars.HandlerPool([proto.DESCRIPTOR.file]).get_for_message(proto.DESCRIPTOR)
    payloads = pa.array([proto(**tree).SerializeToString() for tree in trees], pa.binary())

    def our_table() -> pa.Table:
        return pa.table(OP.loads_many(data, revision=REVISION, threads=1))

    their_table = partial(handler.array_to_record_batch, payloads)
    ours = our_table()
    theirs = their_table()
    agree("Arrow", *(table["out"].to_pylist()[-1]["desc"]["shape"] for table in (ours, theirs)))
    yield per_row("Messages to Arrow", "`ptars`", *race(our_table, their_table), FEWER_ROWS)

    our_messages = partial(OP.dumps_many, ours, revision=REVISION, threads=1)
    their_messages = partial(handler.record_batch_to_array, theirs)
    last = (OP.loads_many(written, revision=REVISION)[-1] for written in (our_messages(), data))
    agree("From Arrow", *(op.to_dict() for op in last))
    yield per_row("Arrow to messages", "`ptars`", *race(our_messages, their_messages), FEWER_ROWS)

    schema = message.avro_schema()
    records = message.avro_records(trees)
    their_table = partial(pyruhvro.deserialize_array, records, schema)
    theirs = their_table()
    agree("Avro", *(table["out"].to_pylist()[-1]["desc"]["shape"] for table in (ours, theirs)))
    yield per_row("Messages to Arrow", "`pyruhvro`", *race(our_table, their_table), FEWER_ROWS)

    their_messages = partial(pyruhvro.serialize_record_batch, theirs, schema, 1)
    agree("From Arrow to Avro", their_messages()[0][-1].as_py(), records[-1])
    yield per_row(
        "Arrow to messages", "`pyruhvro`", *race(our_messages, their_messages), FEWER_ROWS
    )


def run() -> Iterator[Row]:
    peer = cpp.compiled("batches", REVISION)
    yield from beside_cpp(peer, varying=False)
    yield from beside_cpp(peer, varying=True)
    yield from beside_python_peers()


def notes() -> Iterator[str]:
    yield (
        "Times are for one message, on one thread unless stated. The next section describes the "
        f"message. A batch has {ROWS:,} rows against the C++, and {FEWER_ROWS:,} otherwise. "
        "All reading verifies. Shapes that vary have a random rank from 1 to 6, a memory config in "
        "half of the rows, and a `dim` that is sometimes its default. The C++ is "
        "built with `-O3`, and reuses one builder."
    )
