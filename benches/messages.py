"""Times one message at a time beside msgspec and protobuf."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import message
import msgspec
from harness import Row, agree, race
from message import OP, REVISION

COUNT = 1000
COMPACT = "`msgspec`, a `Struct` as an array"


def per_message(work: str, against: str, ours: Any, theirs: Any) -> Row:
    our_time, their_time = race(ours, theirs)
    return Row(work, against, our_time / COUNT, their_time / COUNT)


def run() -> Iterator[Row]:
    trees = [message.tree(row) for row in range(COUNT)]
    encode = msgspec.msgpack.Encoder().encode
    dumps = OP.dumps
    proto = message.protobuf_class()

    def our_write() -> list[bytes]:
        return [dumps(tree, revision=REVISION) for tree in trees]

    def msgspec_write() -> list[bytes]:
        return [encode(tree) for tree in trees]

    def protobuf_write() -> list[bytes]:
        return [proto(**tree).SerializeToString() for tree in trees]

    yield per_message("`X.dumps` of a dict", "`msgspec.msgpack`", our_write, msgspec_write)
    yield per_message("`X.dumps` of a dict", "`protobuf`", our_write, protobuf_write)

    struct = message.compact_class()
    structs = [message.compact(tree, struct) for tree in trees]

    def struct_write() -> list[bytes]:
        return [encode(value) for value in structs]

    yield per_message("`X.dumps` of a dict", COMPACT, our_write, struct_write)

    stream = b"".join(our_write())
    packed = msgspec_write()
    decode_struct = msgspec.msgpack.Decoder(message.Op).decode

    def our_fields() -> list[tuple[int, int, int]]:
        ops = OP.iter_loads(stream, revision=REVISION)
        return [(op.repeats, op.out.global_id, op.out.desc.shape[0]) for op in ops]

    def their_fields() -> list[tuple[int, int, int]]:
        ops = map(decode_struct, packed)
        return [(op.repeats, op.out.global_id, op.out.desc.shape[0]) for op in ops]

    agree("Three fields", our_fields(), their_fields())
    work = "Three fields through `iter_loads`, verified"
    yield per_message(work, "`msgspec`, into a `Struct`", our_fields, their_fields)

    # `to_dict` fills in every default and absent field, so the peer gets the same tree.
    full = [encode(op.to_dict()) for op in OP.iter_loads(stream, revision=REVISION)]
    decode = msgspec.msgpack.Decoder().decode

    def our_dicts() -> list[dict[str, Any]]:
        return [op.to_dict() for op in OP.iter_loads(stream, revision=REVISION)]

    def their_dicts() -> list[dict[str, Any]]:
        return [decode(data) for data in full]

    agree("Dicts", our_dicts(), their_dicts())
    yield per_message("`iter_loads` and `to_dict`", "`msgspec.msgpack`", our_dicts, their_dicts)

    arrays, decode_array = struct_write(), msgspec.msgpack.Decoder(struct).decode

    def their_structs() -> list[Any]:
        return [decode_array(data) for data in arrays]

    agree("Structs", their_structs(), structs)
    yield per_message("`iter_loads` and `to_dict`", COMPACT, our_dicts, their_structs)

    views = list(OP.iter_loads(stream, revision=REVISION))
    parsed = [proto.FromString(data) for data in protobuf_write()]

    def sub_tables(ops: list[Any]) -> None:
        for op in ops:
            op.out  # noqa: B018

    agree("Sub-tables", *([op.out.global_id for op in ops] for ops in (views, parsed)))
    work = "A sub-table of a parsed message"
    yield per_message(work, "`protobuf`", lambda: sub_tables(views), lambda: sub_tables(parsed))


def notes() -> Iterator[str]:
    size = len(OP.dumps(message.tree(0), revision=REVISION))
    yield (
        f"Times are for one message: a `RepeatInterleaveOp` of {size} bytes, with two tensor "
        "references that each have a shape, a layout, a memory descriptor and a memory config."
    )
