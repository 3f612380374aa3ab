"""The five central tables: Python, flatc's generated Rust and flatc read one another's bytes."""

import pytest

import ttflat
import ttflat.ttnn as fb
from support import flatc

NEWEST = "all.fbs"
L1 = {"tensor_memory_layout": "Interleaved", "buffer_type": "L1"}
PER_TENSOR = ("PerTensorScale", {"scale": 0.125}, "PerTensorZeroPoint", {"zero_point": -3})
PER_AXIS = (
    "PerAxisScale",
    {"scale": {"global_id": 3}},
    "PerAxisZeroPoint",
    {"zero_point": {"global_id": 4}},
)


def params(prefix, values):
    names = ("scale_type", "scale", "zero_point_type", "zero_point")
    return {prefix + name: value for name, value in zip(names, values, strict=True)}


def quantization(kind, axis, params_type, values):
    return {
        "type": kind,
        "in": {"global_id": 1},
        "axis": axis,
        "output_dtype": "Int32",
        "memory_config": L1,
        "out": {"global_id": 2},
        "params_type": params_type,
        "params": values,
    }


SHARDS = {"grid": [{"loc": {"y": 0, "x": 1}, "size": {"y": 2, "x": 4}}], "shard_shape": [32, 64]}
SIGNATURE = {
    side: [{"global_id": i, "address": 0, "size": 0}] for i, side in ((1, "inputs"), (2, "outputs"))
}
QUEUE = {"name": "queue", "commands": [{"type_type": "FinishCommand", "type": {}}]}

SAMPLES = {
    "MemoryDesc": (
        fb.MemoryDescBuilder,
        "4b6791a342",
        {
            "storage_type": "Device",
            "tile_shape": {"y": 16, "x": 32},
            "data_type": "BFloat16",
            "memory_config": {
                "tensor_memory_layout": "HeightSharded",
                "buffer_type": "L1",
                "shard_spec": SHARDS,
            },
            "size": 2**40,
        },
    ),
    "EmptyOp": (
        fb.EmptyOpBuilder,
        "5d11b85987",
        {
            "shape": [4, -1, 2**33],
            "dtype": "BFloat16",
            "layout": "Tile",
            "device": {"global_id": 3},
            "memcfg": L1,
            "out": {"global_id": 7, "address": 4096, "size": 64},
        },
    ),
    "Program": (
        ttflat.metal.ProgramBuilder,
        "0ee309b33b",
        {
            "name": "main",
            **SIGNATURE,
            "device_programs": [{**SIGNATURE, "command_queues": [QUEUE]}],
            "debug_info": {"cpp": "// é"},
        },
    ),
    "RepeatInterleaveOp": (
        fb.RepeatInterleaveOpBuilder,
        "newest",
        {
            "input": {"global_id": 1},
            "out": {"global_id": 2},
            "repeats": 3,
            "dim": -2,
            "memory_config": L1,
        },
    ),
    "Quantize": (
        fb.EltwiseQuantizationOpBuilder,
        "newest",
        quantization("Quantize", None, "QuantizeDequantizeOpParams", params("", PER_TENSOR)),
    ),
    "Requantize": (
        fb.EltwiseQuantizationOpBuilder,
        "newest",
        quantization(
            "Requantize",
            0,
            "RequantizeOpParams",
            params("in_", PER_TENSOR) | params("out_", PER_AXIS),
        ),
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_python_rust_and_flatc_read_one_another(name, oracle):
    builder_class, revision, tree = SAMPLES[name]
    table = builder_class.Table
    schema = flatc.SCHEMAS / (NEWEST if revision == "newest" else f"earlier/{revision}.fbs")
    fbb = ttflat.Builder(revision)
    builder = builder_class(fbb)
    for key, value in tree.items():
        getattr(builder, f"add_{key}")(value)
    python, rust = fbb.finish(builder.finish()), oracle("write", name)

    for data in (python, rust, flatc.to_binary(schema, tree, table._name)):
        view = table.loads(data, revision=revision)
        assert list(view) == list(tree)
        assert view.to_dict() == tree
        assert flatc.to_tree(schema, data, table._name) == tree
        assert oracle("read", name, data=data) == oracle("read", name, data=rust)


def test_a_vector_of_unions_crosses_through_the_shim(oracle):
    tags, values = ["GlobalSemaphoreRef", "TensorRef"], [{"global_id": 9}, {"global_id": 1}]
    tree = {"additional_args_type": tags, "additional_args": values, "program_type": "NONE"}
    assert fb.GenericOp.loads(oracle("write", "GenericOp"), revision="newest").to_dict() == tree
    seen = oracle("read", "GenericOp", data=fb.GenericOp.dumps(tree)).decode().splitlines()
    assert seen == ["GlobalSemaphoreRef { global_id: 9 }", "TensorRef { global_id: 1, desc: None }"]
