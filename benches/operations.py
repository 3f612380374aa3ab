"""Times the operations that a real compiler wrote, beside flatc's C++ and msgspec."""

from __future__ import annotations

import ctypes
import itertools
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

import cpp
import msgspec
import numpy as np
import pyarrow as pa
from harness import Call, Row, agree, race

import ttflat
import ttflat.ttnn as fb
from support import needs

ROWS = 50_000
PROGRAMS = ("zimage_conv", "zimage_norm", "zimage_norm_composite")
ONE_KIND = "EltwiseBinaryOp"
PATHS = ("type_type", f"type.{ONE_KIND}.out.global_id")
OP = fb.Operation


def real_operations() -> tuple[list[fb.Operation], ttflat.Revision]:
    files = [ttflat.open(needs.corpus_file(f"programs/{name}.ttnn")) for name in PROGRAMS]
    return [op for file in files for op in file.select(OP)], files[0].revision


def repeated(operations: list[fb.Operation]) -> list[dict[str, Any]]:
    """`ROWS` trees that share no part, each with a location of a random length."""
    lengths = random.Random(0)
    trees = [op.to_dict() for op in itertools.islice(itertools.cycle(operations), ROWS)]
    for row, tree in enumerate(trees):
        tree["loc_info"] = f'loc("{"layers." * lengths.randrange(6)}{row}")'
    return trees


def per_row(work: str, against: str, ours: Call, theirs: Call) -> Row:
    our_time, their_time = race(ours, theirs)
    return Row(work, against, our_time / ROWS, their_time / ROWS)


def beside_cpp(
    peer: ctypes.CDLL, data: bytes, revision: ttflat.Revision, kind: str
) -> Iterator[Row]:
    array = np.frombuffer(data, np.uint8)
    load = partial(OP.loads_many, revision=revision, threads=1)

    def samples(written: Any) -> list[dict[str, Any]]:
        return [op.to_dict() for op in load(written)[::97]]

    def our_read() -> dict[str, np.ndarray]:
        return load(data).columns(*PATHS, fill={PATHS[1]: 0})

    def their_read(messages: np.ndarray = array) -> tuple[np.ndarray, np.ndarray]:
        tags, ids = np.empty(ROWS, np.uint8), np.empty(ROWS, np.uint32)
        agree("Verifying", cpp.call(peer.read_all, messages, len(messages), tags, ids), ROWS)
        return tags, ids

    names, ids = our_read().values()
    tags, their_ids = their_read()
    agree("Reading", ids.tolist(), their_ids.tolist())
    agree("Tags", len(set(zip(names, tags, strict=True))), len(set(names)), len(set(tags)))
    work = f"`loads_many` and two columns, {kind}"
    yield per_row(work, "flatc's C++ verifier and readers", our_read, their_read)

    objects = cpp.call(peer.unpack_all, array, len(array))

    def pack() -> np.ndarray:
        out = np.empty(2 * len(data), np.uint8)
        return out[: cpp.call(peer.pack_all, objects, out)]

    paths = [
        "type_type",
        *(f"type.{name}" for name in sorted(set(names))),
        "debug_info",
        "loc_info",
    ]

    def to_arrow() -> pa.Table:
        return pa.table(load(data).to_arrow(*paths))

    for source, rows in [("Views", list(load(data))), ("Arrow", to_arrow())]:
        write = partial(OP.dumps_many, rows, revision=revision, threads=1)
        agree(source, samples(write()), samples(data))
        agree(
            source,
            *(their_read(np.frombuffer(out, np.uint8))[1].tolist() for out in (write(), pack())),
        )
        yield per_row(f"{source} to messages, {kind}", "flatc's `Pack`", write, pack)
    cpp.call(peer.free_all, objects)

    unpack = partial(cpp.call, peer.unpack_each, array, len(array))
    yield per_row(f"Messages to Arrow, {kind}", "flatc's verifier and `UnPack`", to_arrow, unpack)


def beside_msgspec(trees: list[dict[str, Any]], revision: ttflat.Revision) -> Iterator[Row]:
    write = partial(OP.dumps_many, trees, revision=revision)
    yield per_row(
        "Dicts to messages, mixed",
        "`msgspec.msgpack`",
        write,
        partial(msgspec.msgpack.encode, trees),
    )

    data, packed = write(), [msgspec.msgpack.encode(tree) for tree in trees]
    decode = msgspec.msgpack.Decoder().decode

    def our_dicts() -> list[dict[str, Any]]:
        return [op.to_dict() for op in OP.iter_loads(data, revision=revision)]

    def their_dicts() -> list[dict[str, Any]]:
        return [decode(message) for message in packed]

    agree("Dicts", our_dicts(), their_dicts(), trees)
    # The collector would otherwise spend its time on these.
    trees.clear()
    yield per_row("Messages to dicts, mixed", "`msgspec.msgpack`", our_dicts, their_dicts)


def run() -> Iterator[Row]:
    operations, revision = real_operations()
    peer = cpp.compiled("operations", revision)
    binary_ones = [op for op in operations if op.type_type == ONE_KIND]
    for kind, chosen in [("mixed", operations), ("one kind", binary_ones)]:
        data = OP.dumps_many(repeated(chosen), revision=revision)
        yield from beside_cpp(peer, data, revision, kind)
    yield from beside_msgspec(repeated(operations), revision)


def notes() -> Iterator[str]:
    operations, revision = real_operations()
    binary_ones = [op for op in operations if op.type_type == ONE_KIND]
    mixed, one_kind = (
        len(OP.dumps_many(repeated(chosen), revision=revision)) // ROWS
        for chosen in (operations, binary_ones)
    )
    kinds = len({op.type_type for op in operations})
    yield (
        f"Times are for one message, on one thread. The messages are the {len(operations):,} "
        f"operations of three programs that tt-xla compiled, repeated to {ROWS:,} with locations "
        f"of varying length. They are of {kinds} kinds, and have {mixed} bytes on average. "
        f'"One kind" keeps only each `{ONE_KIND}`, of {one_kind:,} bytes. The Arrow table has the '
        "union members that occur. The C++ is built with `-O3`. Its `Pack` starts from C++ objects "
        "and reuses one builder, and its `UnPack` frees each object at once."
    )
