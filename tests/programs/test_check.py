"""Each rule of `check`, with a file that breaks it."""

import json

import pytest

import ttflat
from support import authored, needs
from support.commands import cli
from support.samples import binary, data, operation, tensor, tree

X, Y = tensor(1), tensor(2)


def unary(source, result):
    return operation("EltwiseUnaryOp", **{"in": source}, out=result, memory_config={})


def free(source):
    return operation("DeallocateOp", **{"in": source})


def placed(config):
    reference = tensor(2)
    reference["desc"]["layout"]["memory_desc"]["memory_config"] = config
    return reference


def quantize(out=None, scale=None, **fields):
    kind, scale = ("PerAxisScale", scale) if scale else ("PerTensorScale", 1.0)
    params = {"scale_type": kind, "scale": {"scale": scale}}
    params |= {"zero_point_type": "PerTensorZeroPoint", "zero_point": {}}
    fields |= {"in": X, "out": out or tensor(2, dtype="Int32"), "params": params}
    return operation("EltwiseQuantizationOp", params_type="QuantizeDequantizeOpParams", **fields)


def on_cores(x, y):
    spec = {"core_range_set": {"core_ranges": [((0, 0), (x, y))]}, "shape": [32, 32]}
    return placed(
        {"tensor_memory_layout": "HeightSharded", "buffer_type": "L1", "shard_spec": spec}
    )


BROKEN = [
    ("payload-length", "expected 128 bytes", [operation("ConstantOp", input=bytes(4), out=Y)]),
    (
        "payload-length",
        "found 8",
        [operation("ConstantOp", input=bytes(8), input_dtype="BFloat16", out=tensor(2, (2,)))],
    ),
    ("undefined-tensor", "%9 before", [unary(tensor(9), Y)]),
    ("use-after-free", "operation 0 freed", [free(X), unary(X, Y)]),
    ("use-after-free", "operation 0 freed", [free(X), free(X)]),
    ("conflicting-descriptor", "Float32[8x4]", [unary(tensor(1, (8, 4)), Y)]),
    ("missing-program", "has 1 programs", [operation("FuncCallOp", program_id=1)]),
    ("missing-library", "dylib_id 3", [operation("CpuOp", dylib_id=3)]),
    ("missing-memory-config", "%2 is on the device", [unary(X, placed(None))]),
    ("missing-memory-config", "no memcfg", [operation("EmptyOp", device={}, out=Y)]),
    ("shard-grid", "x=8", [unary(X, on_cores(8, 0))]),
    ("repeat", "[4, 16]", [operation("RepeatInterleaveOp", input=X, out=Y, repeats=2, dim=1)]),
    ("repeat", "dim 2", [operation("RepeatInterleaveOp", input=X, out=Y, repeats=1, dim=2)]),
    ("repeat", "[8, 8]", [operation("RepeatOp", **{"in": X}, out=Y, repeat_dims=[2, 1])]),
    ("quantization", "axis -3", [quantize(axis=-3)]),
    ("quantization", "no axis", [quantize(scale=X)]),
    ("quantization", "4 values for the axis", [quantize(scale=X, axis=0)]),
    ("quantization", "shape [4, 8]", [quantize(out=tensor(2, (4,)))]),
    ("quantization", "out is Int32", [quantize(output_dtype="UInt8")]),
    ("empty-operation", "no type", [{"loc_info": "loc(x)"}]),
]


@pytest.mark.parametrize(("rule", "message", "operations"), BROKEN)
def test_a_rule_names_its_place(rule, message, operations):
    (finding,) = ttflat.check(binary(operations, inputs=[X]))
    assert (finding.severity, finding.rule, finding.program) == ("error", rule, "main")
    assert (finding.operation, finding.location) == (
        len(operations) - 1,
        operations[-1]["loc_info"],
    )
    assert message in finding.message


def test_what_is_right_or_unknown_is_not_reported():
    experts = {"expert_indices": X, "expert_mapping": X, "metadata": tensor(6)}
    unknown = operation("AllToAllDispatchOp", input_tensor=X, dispatched=tensor(5), **experts)
    operations = [
        unknown,
        unary(tensor(5), on_cores(7, 7)),
        operation("CpuOp", dylib_id=3, ins=[], outs=[], func_name="f"),
        free(X),
    ]
    library = {"dylib_id": 3, "raw_file": b""}
    assert ttflat.check(binary(operations, inputs=[X], outputs=[], dylibs=[library])) == []


def test_an_output_that_was_freed_and_a_short_golden():
    golden = {"value": {"shape": [2, 2], "dtype": "Float32", "data": bytes(4)}}
    debug_info = {"golden_info": {"golden_map": [{"key": "loc(g)", "value": [golden]}]}}
    findings = ttflat.check(binary([free(X)], inputs=[X], outputs=[X], debug_info=debug_info))
    assert [finding.rule for finding in findings] == ["use-after-free", "payload-length"]
    assert '"loc(g)"' in findings[1].message


def test_a_metal_buffer_that_is_used_after_it_is_freed():
    buffer = {"global_id": 4}
    steps = [("DeallocateBuffer", {"ref": buffer}), ("EnqueueReadBuffer", {"src": buffer})]
    commands = [{"type_type": f"{name}Command", "type": fields} for name, fields in steps]
    root = {"programs": [{"device_programs": [{"command_queues": [{"commands": commands}]}]}]}
    findings = ttflat.check(ttflat.loads(ttflat.dumps(root, kind="ttm")))
    assert [(finding.rule, finding.operation) for finding in findings] == [
        ("undefined-tensor", 0),
        ("use-after-free", 1),
    ]


@pytest.mark.parametrize("name", needs.corpus(lambda entry: entry.get("exact")))
def test_real_files_have_no_findings(name):
    assert ttflat.check(needs.corpus_file(name)) == []


def test_a_folder_is_searched_and_bad_bytes_are_findings(tmp_path):
    (tmp_path / "deep").mkdir()
    assert [finding.rule for finding in ttflat.check(tmp_path)] == ["empty-folder"]
    (tmp_path / "good.ttnn").write_bytes(data())
    assert cli("check", tmp_path).stdout == "0 errors, 0 warnings\n"
    (tmp_path / "deep/CUT.TTNN").write_bytes(data()[:-8])
    (tmp_path / "wrong.ttnn").write_bytes(ttflat.dumps(tree([free(X)]), kind="ttnn"))
    (tmp_path / "x.tensorbin").write_bytes(bytes(100))
    findings = json.loads(cli("check", tmp_path, "--json", status=1).stdout)
    assert [finding["file"] for finding in findings] == [
        str(tmp_path / name) for name in ("deep/CUT.TTNN", "wrong.ttnn", "x.tensorbin")
    ]
    assert "No such file" in cli("check", tmp_path / "none", status=1).stderr


def references(value):
    """Every tensor reference in a tree."""
    if isinstance(value, dict) and "global_id" in value:
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from references(child)


def concat_of_block_floats(p):
    return p.concat([p.input((32, 32), "bfloat8_b"), p.input((32, 32), "bfloat8_b")], dim=1)


@pytest.mark.parametrize("build", [concat_of_block_floats, *authored.BY_METHOD.values()])
def test_an_operand_with_no_descriptor_is_reported(build, tmp_path):
    root = ttflat.save(tmp_path / "a.ttnn", authored.program_of(build)).root.to_dict()
    for reference in references(root["programs"][0]["operations"]):
        if desc := reference.pop("desc", None):
            assert ttflat.check(ttflat.loads(ttflat.dumps(root, "ttnn")))
            reference["desc"] = desc
