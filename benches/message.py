"""The message that the benchmarks of serialization use, in our form and in each peer's."""

from __future__ import annotations

import io
import json
from typing import Any

import fastavro
import msgspec
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

import ttflat
import ttflat.ttnn as fb

OP = fb.RepeatInterleaveOp
REVISION = ttflat.revision("newest")


def layout() -> dict[str, Any]:
    config = {"tensor_memory_layout": "Interleaved", "buffer_type": "L1"}
    return {
        "memory_desc": {
            "storage_type": "Device",
            "tile_shape": {"y": 32, "x": 32},
            "data_type": "BFloat16",
            "memory_config": config,
        }
    }


def tree(row: int) -> dict[str, Any]:
    """One message as a dict that shares no part with any other."""
    rows, repeats = 32 + row % 64, 2 + row % 3
    return {
        "input": {"global_id": 2 * row + 1, "desc": {"shape": [4, rows, 64], "layout": layout()}},
        "out": {
            "global_id": 2 * row + 2,
            "desc": {"shape": [4, rows * repeats, 64], "layout": layout()},
        },
        "repeats": repeats,
        "dim": 1,
    }


# These name only what is read, so that msgspec can skip the rest.
class TensorDesc(msgspec.Struct):
    shape: list[int]


class TensorRef(msgspec.Struct):
    global_id: int
    desc: TensorDesc


class Op(msgspec.Struct):
    out: TensorRef
    repeats: int


_ENUMS = {
    "StorageType": ["Host", "Device"],
    "DataType": ["Float32", "Float16", "BFloat16"],
    "MemoryLayout": ["Interleaved", "HeightSharded"],
    "BufferType": ["DRAM", "L1"],
}
_MESSAGES = {
    "Dim2d": {"y": "int32", "x": "int32"},
    "MemoryConfig": {"tensor_memory_layout": "MemoryLayout", "buffer_type": "BufferType"},
    "MemoryDesc": {
        "storage_type": "StorageType",
        "tile_shape": "Dim2d",
        "data_type": "DataType",
        "memory_config": "MemoryConfig",
    },
    "LayoutDesc": {"memory_desc": "MemoryDesc"},
    "TensorDesc": {"shape": "int32", "layout": "LayoutDesc"},
    "TensorRef": {"global_id": "uint32", "desc": "TensorDesc"},
    "Op": {"input": "TensorRef", "out": "TensorRef", "repeats": "uint32", "dim": "int32"},
}


def protobuf_class() -> Any:
    """The same message for protobuf. It is described here, so that no protoc is needed."""
    field_proto = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="peer.proto", package="peer", syntax="proto3")
    for name, members in _ENUMS.items():
        enum = file.enum_type.add(name=name)
        for number, member in enumerate(members):
            enum.value.add(name=member, number=number)
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, (field_name, type_name) in enumerate(fields.items(), 1):
            label = "LABEL_REPEATED" if field_name == "shape" else "LABEL_OPTIONAL"
            field = message.field.add(name=field_name, number=number, label=label)
            if type_name in _ENUMS or type_name in _MESSAGES:
                field.type = (
                    field_proto.TYPE_ENUM if type_name in _ENUMS else field_proto.TYPE_MESSAGE
                )
                field.type_name = f".peer.{type_name}"
            else:
                field.type = getattr(field_proto, f"TYPE_{type_name.upper()}")
    pool = descriptor_pool.Default()
    pool.AddSerializedFile(file.SerializeToString())
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("peer.Op"))


def compact_class() -> Any:
    """The whole message as msgspec's quickest `Struct`: an array, which the collector ignores."""
    classes: dict[str, Any] = {"int32": int, "uint32": int} | dict.fromkeys(_ENUMS, str)
    for name, fields in _MESSAGES.items():
        types = [
            (key, list[int] if key == "shape" else classes[kind]) for key, kind in fields.items()
        ]
        classes[name] = msgspec.defstruct(name, types, array_like=True, gc=False)
    return classes["Op"]


def compact(tree: Any, struct: Any) -> Any:
    """A tree as an instance of `compact_class`."""
    if not isinstance(tree, dict):
        return tree
    return struct(
        *(compact(tree[field.name], field.type) for field in msgspec.structs.fields(struct))
    )


def avro_schema() -> str:
    """The same message for Avro. Each use of a type gets a name of its own."""

    def of_type(name: str, path: str) -> Any:
        if name in _ENUMS:
            return {"type": "enum", "name": path, "symbols": _ENUMS[name]}
        if name not in _MESSAGES:
            return "int"
        fields = [
            {
                "name": key,
                "type": {"type": "array", "items": "int"}
                if key == "shape"
                else of_type(kind, f"{path}_{key}"),
            }
            for key, kind in _MESSAGES[name].items()
        ]
        return {"type": "record", "name": path, "fields": fields}

    return json.dumps(of_type("Op", "Op"))


def avro_records(trees: list[dict[str, Any]]) -> list[bytes]:
    schema = fastavro.parse_schema(json.loads(avro_schema()))
    files = [io.BytesIO() for _ in trees]
    for file, tree in zip(files, trees, strict=True):
        fastavro.schemaless_writer(file, schema, tree)
    return [file.getvalue() for file in files]
