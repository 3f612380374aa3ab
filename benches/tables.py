"""Times building, reading, JSON and verification beside `flatbuffers`, `ark-fbs` and flatc's Rust.

Each peer gets its quickest documented way, and no row is timed before its answers agree.
"""

from __future__ import annotations

import json
import marshal
import os
import pathlib
import subprocess
import sys
import tempfile
import types
from collections.abc import Iterator
from functools import partial
from typing import Any

import ark_fbs
import flatbuffers
from harness import Row, agree, best, race

import ttflat
import ttflat.ttnn as fb
from support import flatc, needs

MODEL = needs.SHARED / "corpus/programs/wide_resnet50.ttnn"
REVISION = ttflat.revision("4b6791a342")
DESC = {"storage_type": "Device", "tile_shape": (32, 32), "data_type": "BFloat16", "size": 2048}
BATCH = 1000


def generated_python(revision: ttflat.Revision) -> Any:
    """The module that flatc writes for a revision, with its object API."""
    module = types.ModuleType("peer")
    with tempfile.TemporaryDirectory() as folder:
        (schema := pathlib.Path(folder, "peer.fbs")).write_text(revision.to_fbs())
        flatc.run("--python", "--gen-onefile", "--gen-object-api", "-o", folder, schema)
        exec(pathlib.Path(folder, "peer_generated.py").read_text(), vars(module))
    return module


def their_desc(peer: Any, builder: flatbuffers.Builder) -> int:
    peer.MemoryDescStart(builder)
    peer.MemoryDescAddStorageType(builder, peer.StorageType.Device)
    peer.MemoryDescAddTileShape(builder, peer.CreateDim2d(builder, 32, 32))
    peer.MemoryDescAddDataType(builder, peer.DataType.BFloat16)
    peer.MemoryDescAddSize(builder, 2048)
    return peer.MemoryDescEnd(builder)


def one_table(peer: Any) -> Iterator[Row]:
    """A batch goes into one builder, as the tables of a file do."""

    def by_create() -> bytes:
        fbb = ttflat.Builder(REVISION)
        for _ in range(BATCH):
            desc = fb.MemoryDesc.create(
                fbb, storage_type="Device", tile_shape=(32, 32), data_type="BFloat16", size=2048
            )
        return fbb.finish(desc)

    def by_add() -> bytes:
        fbb = ttflat.Builder(REVISION)
        for _ in range(BATCH):
            builder = fb.MemoryDescBuilder(fbb)
            builder.add_storage_type("Device")
            builder.add_tile_shape((32, 32))
            builder.add_data_type("BFloat16")
            builder.add_size(2048)
            desc = builder.finish()
        return fbb.finish(desc)

    def theirs() -> bytearray:
        builder = flatbuffers.Builder()
        for _ in range(BATCH):
            desc = their_desc(peer, builder)
        builder.FinishSizePrefixed(desc)
        return builder.Output()

    def ignore(fbb: object, /, **fields: object) -> None:
        pass

    def no_work() -> None:
        for _ in range(BATCH):
            ignore(
                None, storage_type="Device", tile_shape=(32, 32), data_type="BFloat16", size=2048
            )

    calls = by_create, by_add, theirs
    agree("One table", *(fb.MemoryDesc.loads(f(), revision=REVISION).to_dict() for f in calls))
    create, add, their_time, floor = (seconds / BATCH for seconds in best(*calls, no_work))
    yield Row("One table by `create`", "`flatbuffers`", create, their_time)
    yield Row("A Python function that ignores those keywords", "`flatbuffers`", floor, their_time)
    yield Row("One table by `add_*`", "`flatbuffers`", add, their_time)


def messages(peer: Any) -> Iterator[Row]:
    def our_write() -> bytes:
        return b"".join([fb.MemoryDesc.dumps(DESC, revision=REVISION) for _ in range(BATCH)])

    def their_write() -> bytes:
        builder, written = flatbuffers.Builder(64), []
        for _ in range(BATCH):
            builder.Clear()
            builder.FinishSizePrefixed(their_desc(peer, builder))
            written.append(builder.Output())
        return b"".join(written)

    def our_read(stream: bytes) -> list[tuple[str, int]]:
        descs = fb.MemoryDesc.iter_loads(stream, revision=REVISION)
        return [(desc.data_type, desc.size) for desc in descs]

    def their_read(stream: bytes) -> list[tuple[int, int]]:
        position, read = 0, []
        while position < len(stream):
            desc = peer.MemoryDesc.GetRootAs(stream, position + 4)
            read.append((desc.DataType(), desc.Size()))
            position += 4 + flatbuffers.util.GetSizePrefix(stream, position)
        return read

    agree("Messages", our_read(their_write()), [("BFloat16", 2048)] * BATCH)
    agree("Messages", their_read(our_write()), [(peer.DataType.BFloat16, 2048)] * BATCH)
    for work, ours, theirs in [
        (
            "A message, by `X.dumps` and `iter_loads`",
            lambda: our_read(our_write()),
            lambda: their_read(their_write()),
        ),
        ("Its `X.dumps` alone", our_write, their_write),
        (
            "Its `iter_loads` alone, with verification",
            partial(our_read, our_write()),
            partial(their_read, our_write()),
        ),
    ]:
        yield Row(work, "`flatbuffers`", *(s / BATCH for s in race(ours, theirs)))


def whole_model(binary: ttflat.Binary) -> Iterator[Row]:
    peer, data, root = generated_python(binary.revision), binary.to_bytes(), binary.root
    their_root = peer.TTNNBinary.GetRootAs(data, 4)

    def our_walk() -> list[tuple[str, str]]:
        return [(op.type_type, op.loc_info) for p in root.programs for op in p.operations]

    def their_walk() -> list[tuple[int, bytes]]:
        programs = map(their_root.Programs, range(their_root.ProgramsLength()))
        operations = (op for p in programs for op in map(p.Operations, range(p.OperationsLength())))
        return [(op.TypeType(), op.LocInfo()) for op in operations]

    agree("Walk", [(getattr(peer.OpType, t), at.encode()) for t, at in our_walk()], their_walk())
    yield Row("Walk the operations", "`flatbuffers`", *race(our_walk, their_walk))

    unpack = partial(peer.TTNNBinaryT.InitFromObj, their_root)
    tree, objects = root.to_dict(), unpack()

    def pack() -> bytearray:
        builder = flatbuffers.Builder()
        builder.FinishSizePrefixed(objects.Pack(builder), b"TTNN")
        return builder.Output()

    dumps = partial(ttflat.dumps, tree)
    agree("Objects", tree, *(ttflat.loads(f()).root.to_dict() for f in (dumps, pack)))
    yield Row("`to_dict`", "its object API", *race(root.to_dict, unpack))
    our_time, floor, their_time = best(dumps, partial(marshal.dumps, tree), pack)
    yield Row("`dumps`", "its object API", our_time, their_time)
    yield Row("`marshal.dumps` of the same tree", "its object API", floor, their_time)


def without_nulls(table: dict[str, Any]) -> dict[str, Any]:
    """The peer prints absent tables as null, which flatc does not."""
    return {key: value for key, value in table.items() if value is not None}


def json_text(binary: ttflat.Binary) -> Iterator[Row]:
    """Both sides verify the file before they print it, and both parse the peer's text."""
    options, data = ark_fbs.Options(size_prefixed=True), binary.to_bytes()
    schema = ark_fbs.Schema.from_fbs_text(binary.revision.to_fbs(), options=options)

    def our_text() -> str:
        return ttflat.loads(data).root.to_json()

    their_text = partial(schema.binary_to_json, data)
    text = their_text()
    flatc.assert_same(
        json.loads(our_text(), object_hook=without_nulls),
        json.loads(text, object_hook=without_nulls),
    )
    yield Row("To JSON", "`ark-fbs`", *race(our_text, their_text))

    ours, theirs = partial(ttflat.from_json, text), partial(schema.json_to_binary, text)
    agree("From JSON", ours().root.to_dict(), ttflat.loads(theirs()).root.to_dict())
    yield Row("From JSON", "`ark-fbs`", *race(ours, theirs))


def verification(binary: ttflat.Binary) -> Iterator[Row]:
    """The generated verifier knows only the newest revision. Our time includes the Python call."""
    oracle = ["cargo", "run", "--quiet", "--release", "--package", "oracle", "time"]
    newest = ttflat.convert(binary, allow=True)
    unshared = ttflat.Builder()
    files = {
        "Open and verify": newest.to_bytes(),
        "The same, with no table shared": unshared.finish(
            fb.TTNNBinary.create(unshared, **newest.root.to_dict())
        ),
    }
    for work, data in files.items():
        theirs = float(subprocess.check_output(oracle, input=data, cwd=needs.ROOT))
        yield Row(work, "flatc's Rust verifier", *best(partial(ttflat.loads, data)), theirs)


def start_up() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        program, path = ttflat.TTNNProgram(), pathlib.Path(folder, "small.ttnn")
        program.output(program.relu(program.input((32, 32))))
        ttflat.save(path, program)
        commands = ["-m", "ttflat", "info", path], ["-c", "import numpy"]
        # Both get cached bytecode, as after `pip install`, however this environment was made.
        caching = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        start = partial(subprocess.check_output, env=caching)
        calls = [partial(start, [sys.executable, *command]) for command in commands]
        yield Row("`ttflat info` on a small file", "`import numpy`", *race(*calls))
        (seconds,) = best(partial(ttflat.open, path))
        (reading,) = best(path.read_bytes)
        yield Row("`ttflat.open` of it", "`Path.read_bytes`", seconds, reading)


def run() -> Iterator[Row]:
    peer, binary = generated_python(REVISION), ttflat.open(MODEL)
    yield from one_table(peer)
    yield from messages(peer)
    yield from whole_model(binary)
    yield from json_text(binary)
    yield from verification(binary)
    yield from start_up()


def notes() -> Iterator[str]:
    binary = ttflat.open(MODEL)
    yield (
        f"The model is `{MODEL.name}`, as the compiler wrote it: {binary.nbytes:,} bytes and "
        f"{binary.info()['operations']:,} operations. The table and the message are a `MemoryDesc`."
    )
