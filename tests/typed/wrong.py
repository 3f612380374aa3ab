"""Mistakes that mypy finds. In strict mode, an `ignore` that is not needed is an error."""

import ttflat
import ttflat.ttnn as fb
from ttflat import common

fbb = ttflat.Builder()
tensor = fb.TensorRef.create(fbb)
config = fb.MemoryConfig.create(fbb)
text = fbb.create_string("text")
builder = fb.RepeatInterleaveOpBuilder(fbb)

# Names.
builder.add_repeat(3)  # type: ignore[attr-defined]
fb.RepeatInterleaveOp.create(fbb, repeat=3)  # type: ignore[call-arg]
builder.add_memory_config({"bufer_type": "L1"})  # type: ignore[dict-item]
fb.TensorRef.dumps({"desc": {"shap": [1]}})  # type: ignore[dict-item]
fb.MemoryDesc.create(fbb, tile_shape={"y": 1, "z": 1})  # type: ignore[dict-item]
declared: fb.MemoryConfigDict = {"bufer_type": "L1"}  # type: ignore[typeddict-unknown-key]

# Numbers, strings and vectors.
builder.add_repeats("3")  # type: ignore[arg-type]
builder.add_repeats(2.5)  # type: ignore[arg-type]
fb.PerTensorScale.create(fbb, scale="0.5")  # type: ignore[arg-type]
fb.MatmulOp.create(fbb, transpose_a="yes")  # type: ignore[arg-type]
fb.Operation.create(fbb, debug_info=3)  # type: ignore[arg-type]
fb.TensorDesc.create(fbb, shape=4)  # type: ignore[arg-type]
fb.TensorDesc.create(fbb, shape=[4.5])  # type: ignore[list-item]
fb.MemoryDesc.create(fbb, tile_shape=32)  # type: ignore[arg-type]
builder.add_input({"global_id": "one"})  # type: ignore[dict-item]

# Enums.
fb.MemoryDesc.create(fbb, data_type="BFloat17")  # type: ignore[arg-type]
fb.MemoryDesc.create(fbb, data_type=common.BufferType.L1)  # type: ignore[arg-type]
builder.add_memory_config({"buffer_type": "L2"})  # type: ignore[dict-item]
fb.Operation.create(fbb, type_type="RepeatInterleave")  # type: ignore[arg-type]

# Offsets and views.
builder.add_input(config)  # type: ignore[arg-type]
builder.add_input(text)  # type: ignore[arg-type]
builder.add_input(fb.MemoryConfig.loads(b""))  # type: ignore[arg-type]
builder.add_input(builder)  # type: ignore[arg-type]
fb.Operation.create(fbb, type=tensor)  # type: ignore[arg-type]
fb.Operation.create(fbb, debug_info=tensor)  # type: ignore[arg-type]
fb.Program.create(fbb, inputs=[config])  # type: ignore[list-item]
configs = fbb.create_vector([config])
fb.Program.create(fbb, inputs=configs)  # type: ignore[arg-type]
fbb.finish(text)  # type: ignore[arg-type]

# The root of a file.
root = ttflat.open("model.ttnn").root_as(fb.TTNNBinary)
print(root.program)  # type: ignore[attr-defined]

# Loaded schemas and framings.
schema = ttflat.load_schema("note.fbs", include=3)  # type: ignore[arg-type]
print(schema[0])  # type: ignore[index]
fb.TensorRef.dumps({}, framing=True)  # type: ignore[arg-type]
fb.TensorRef.loads(b"", revision=schema)  # type: ignore[arg-type]
