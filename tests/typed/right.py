"""Code that is right. It runs, and mypy finds nothing in it."""

import array
import types
from collections.abc import Mapping
from typing import Any

import numpy as np
from typing_extensions import assert_type

import ttflat
import ttflat.ttnn as fb
from ttflat import common, metal

fbb = ttflat.Builder()

# Numbers, strings and vectors come in many forms.
fb.RepeatInterleaveOp.create(fbb, repeats=np.uint32(3), dim=-1, memory_config=None)
fb.PerTensorScale.create(fbb, scale=1)
fb.PerTensorScale.create(fbb, scale=np.float32(0.5))
fb.PerTensorScale.create(fbb, scale="nan")
fb.MatmulOp.create(fbb, transpose_a=True, transpose_b=np.bool_(False))
fb.Operation.create(fbb, debug_info=fbb.create_string("shared"), loc_info="plain")
fb.TensorDesc.create(fbb, shape=(4, 8), mesh_shape=range(1, 3))
fb.TensorDesc.create(fbb, shape=np.zeros((4, 8)).shape, mesh_shape=np.array([1, 2]))
fb.TensorDesc.create(fbb, shape=array.array("i", [4, 8]), mesh_shape=fbb.create_vector([1, 2]))
for payload in (b"ab", bytearray(2), memoryview(b"ab"), [1, 2], np.zeros(2, np.uint8)):
    common.GoldenTensor.create(fbb, data=payload)

# An enum is its name, its member or its number.
fb.MemoryDesc.create(fbb, data_type="BFloat16", storage_type=fb.StorageType.Device)
fb.MemoryDesc.create(fbb, data_type=0)
name = "float32".capitalize()
fb.MemoryDesc.create(fbb, data_type=common.DataType(name))
common.SystemDesc.create(fbb, chip_capabilities=[["HostMMIO"], "HostMMIO", frozenset()])

# A struct is a sequence or a dict.
lengths: tuple[int, ...] = (32, 32)
fb.MemoryDesc.create(fbb, tile_shape=lengths)
fb.MemoryDesc.create(fbb, tile_shape=common.Dim2d(y=16, x=32))
fb.MemoryDesc.create(fbb, tile_shape={"y": 16, "x": 32})

# A table is an offset, a dict of any origin, or a view.
tensor = fb.TensorRef.create(fbb, global_id=1, desc={"shape": [4, 8]})
assert_type(tensor, ttflat.Offset[fb.TensorRef])
inferred = {"buffer_type": "L1"}
declared: fb.MemoryConfigDict = {"buffer_type": "L1"}
opaque: Mapping[str, object] = types.MappingProxyType(inferred)
view = fb.MemoryConfig.loads(fb.MemoryConfig.dumps(declared), revision="newest")
builder = fb.RepeatInterleaveOpBuilder(fbb)
builder.add_memory_config(inferred)
builder.add_memory_config(declared)
builder.add_memory_config(opaque)
builder.add_memory_config(view)
builder.add_memory_config(view.to_dict())
builder.add_memory_config(view.to_dict() | {"buffer_type": "DRAM"})
builder.add_memory_config({**declared, "buffer_type": "DRAM"})
builder.add_memory_config({"buffer_type": view.buffer_type})
builder.add_memory_config({})
builder.add_input(tensor)
repeat = builder.finish()
assert_type(repeat, ttflat.Offset[fb.RepeatInterleaveOp])
fields: dict[str, Any] = {"repeats": 2, "input": tensor}
fb.RepeatInterleaveOp.create(fbb, **fields)
fb.RepeatInterleaveOp.dumps({"memory_config": inferred, "out": {"desc": {"shape": [1]}}})
fb.EltwiseUnaryOp.dumps({"in": {"global_id": 1}})
fb.EltwiseUnaryOp.dumps({"in_": {"global_id": 1}})


def tensor_with_id(global_id: int) -> ttflat.Offset:
    """A bare `Offset` goes anywhere."""
    return fb.TensorRef.create(fbb, global_id=global_id)


# A union takes any of its members, also out of a list that mixes them.
relu = fb.EltwiseUnaryOp.create(fbb, type="Relu", in_=tensor_with_id(1), out=tensor_with_id(2))
bodies = [repeat, relu]
operations = [fb.Operation.create(fbb, type=body) for body in bodies]
fb.Operation.create(fbb, type_type="RepeatInterleaveOp", type={"repeats": 2})
limits = [fb.FloatingPointType.create(fbb, value=0.5), fb.IntegralType.create(fbb, value=1)]
fb.FullOp.create(fbb, fill_value=limits[0])
program = fb.Program.create(
    fbb,
    name="main",
    inputs=[{"global_id": number} for number in range(2)],
    outputs=[tensor, {"global_id": 2}],
    operations=fbb.create_vector(operations),
)
empty = fbb.create_vector([])
fb.Program.create(fbb, inputs=empty)
binary = ttflat.loads(fbb.finish(fb.TTNNBinary.create(fbb, programs=[program])))

# What is read can be written again.
root = binary.root_as(fb.TTNNBinary)
assert_type(root, fb.TTNNBinary)
fbb.reset()
for operation in root.programs[0].operations:
    fb.Operation.create(fbb, type=operation.type, type_type=operation.type_type)
    if isinstance(operation.type, fb.RepeatInterleaveOp):
        assert_type(operation.type.repeats, int)
        fb.RMSNormOp.create(fbb, input=operation.type.input)
        fb.TensorDesc.create(fbb, shape=operation.type.input.desc.shape)
fb.Program.create(fbb, inputs=root.programs[0].inputs)

# Retired tables and fields keep their types.
fb.MemoryDesc.create(ttflat.Builder("4b6791a342"), size=2048)
metal.Program.create(ttflat.Builder("0ee309b33b"), device_programs=[{"command_queues": []}])

# A loaded schema's classes are known only at run time, but the schema and the framings are typed.
schema = ttflat.load_schema(b"table Note { text: string; } root_type Note;", include=["."])
assert_type(schema, ttflat.Schema)
assert_type(schema.identifier, bytes | None)
assert_type(list(schema), list[str])
note = ttflat.Builder(schema)
assert_type(note.finish(schema["Note"].create(note, text="a"), framing="u32be"), bytes)
frames = fb.TensorRef.from_json('{"global_id": 1}', framing="u32le")
tensors = fb.TensorRef.loads_many(frames, revision="newest", framing="u32le")
assert_type(tensors, ttflat.Batch[fb.TensorRef])
plain = fb.TensorRef.dumps(tensors[0], framing="plain")
assert_type(fb.TensorRef.loads(plain, revision="newest", framing="plain"), fb.TensorRef)
decoder = ttflat.Decoder(fb.TensorRef, revision="newest", framing="u32be")
assert_type(decoder.feed(tensors.to_bytes(framing="u32be"))[0], fb.TensorRef)
