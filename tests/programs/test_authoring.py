"""Programs written with TTNNProgram and MetalProgram, as flatc reads them."""

import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import flatc, layouts, needs
from support.authored import BINARY, UNARY
from ttflat import metal

SPELLED = {"eq": "equal", "ne": "notequal", "ge": "greaterequal", "gt": "greaterthan"}
SPELLED |= {"le": "lessequal", "lt": "lessthan"}


def read(path, rules=()):
    """flatc's tree of a file in which `check` finds nothing but these rules."""
    assert [finding.rule for finding in ttflat.check(path)] == list(rules)
    return flatc.to_tree(flatc.SCHEMAS / flatc.ROOT_SCHEMAS[path.suffix[1:]], path.read_bytes())


def bodies(program, tmp_path):
    """The tag and fields of each operation, by the id of its result."""
    ttflat.save(tmp_path / "a.ttnn", [program])
    operations = read(tmp_path / "a.ttnn")["programs"][0]["operations"]
    results = (op for op in operations if "out" in op["type"])
    return {
        op["type"]["out"]["global_id"]: {"tag": op["type_type"], **op["type"]} for op in results
    }


def described(reference):
    """A tensor's shape, type, tile width and memory."""
    memory = reference["desc"]["layout"]["memory_desc"]
    place = memory["memory_config"]["buffer_type"] if memory["storage_type"] == "Device" else "Host"
    return reference["desc"]["shape"], memory["data_type"], memory["tile_shape"]["x"], place


def test_creation_and_movement(tmp_path):
    ttflat.pack(np.zeros((3, 64)), "bfp4_b").save(tmp_path / "w.tensorbin")
    p = ttflat.TTNNProgram("main")
    host = p.input((2, 4), np.float32, layout="row_major", memory="host")
    tiled = p.to_layout(host, "tile")
    moved = p.to_device(tiled, "l1")
    spec = ttflat.ShardSpec((0, 0, 0, 0), (32, 32))
    sharded = p.to_device(moved, ttflat.MemoryConfig("height_sharded", "l1", spec))
    cast = p.typecast(moved, "BFP_BFloat8")
    repeated = p.repeat_interleave(sharded, repeats=3, dim=-1)
    back = p.from_device(repeated)
    constant, loaded = (
        p.constant(np.arange(3.0)[::-1], "bf16"),
        p.load_tensor(tmp_path / "w.tensorbin"),
    )
    counts, empty, full = (
        p.constant([[1, 2]], memory="host"),
        p.empty((5,), "uint16"),
        p.full((1,), 7, "int32"),
    )
    p.deallocate(moved, force=True)
    p.output(back, cast)
    ops = bodies(p, tmp_path)

    assert ops[0] == {
        "tag": "GetDeviceOp",
        "mesh": {"y": 1, "x": 1},
        "offset": {"y": 0, "x": 0},
        "chip_ids": [0],
        "out": {"global_id": 0},
    }
    assert {id: (op["tag"], *described(op["out"])) for id, op in ops.items() if id} == {
        tiled.id: ("ToLayoutOp", [2, 4], "Float32", 32, "Host"),
        moved.id: ("ToDeviceOp", [2, 4], "Float32", 32, "L1"),
        sharded.id: ("ToMemoryConfigOp", [2, 4], "Float32", 32, "L1"),
        cast.id: ("TypecastOp", [2, 4], "BFP_BFloat8", 32, "L1"),
        repeated.id: ("RepeatInterleaveOp", [2, 12], "Float32", 32, "DRAM"),
        back.id: ("FromDeviceOp", [2, 12], "Float32", 32, "Host"),
        constant.id: ("ConstantOp", [3], "BFloat16", 32, "DRAM"),
        loaded.id: ("LoadTensorOp", [3, 64], "BFP_BFloat4", 32, "DRAM"),
        counts.id: ("ConstantOp", [1, 2], "Int32", 32, "Host"),
        empty.id: ("EmptyOp", [5], "UInt16", 32, "DRAM"),
        full.id: ("FullOp", [1], "Int32", 32, "DRAM"),
    }
    assert described(ops[tiled.id]["in"]) == ([2, 4], "Float32", 1, "Host")
    assert ops[sharded.id]["memcfg"]["tensor_memory_layout"] == "HeightSharded"
    assert ops[sharded.id]["memcfg"]["shard_spec"]["shape"] == [32, 32]
    assert (ops[repeated.id]["repeats"], ops[repeated.id]["dim"]) == (3, -1)
    assert ops[constant.id]["input"] == [0, 0x40, 0x80, 0x3F, 0, 0]
    assert (ops[counts.id]["input"], "device" in ops[counts.id]) == (
        [1, 0, 0, 0, 2, 0, 0, 0],
        False,
    )
    assert ops[loaded.id]["file_path"] == str(tmp_path / "w.tensorbin")
    assert ops[full.id]["fill_value"] == {"value": 7}
    program = read(tmp_path / "a.ttnn")["programs"][0]
    assert [tensor["global_id"] for tensor in program["outputs"]] == [back.id, cast.id]
    assert program["operations"][-1]["type"]["force"] is True


def test_every_elementwise_operation_has_its_own_member(tmp_path):
    p = ttflat.TTNNProgram()
    floats, integers = p.input((4, 1), "bf16"), p.input((4, 1), "int32")
    results = {}
    for name in UNARY + BINARY:
        x = integers if re.search("bitwise|shift", name) else floats
        other = [p.input((8,), x.dtype)] if name in BINARY else []
        results[name] = getattr(p, name)(x, *other)
        assert results[name].shape == ((4, 8) if other else (4, 1))
    leaky, clamped, chosen = (
        p.leaky_relu(floats, 0.25),
        p.clamp(floats, -1, 2),
        p.where(floats, 1.5, results["add"]),
    )
    ops = bodies(p, tmp_path)
    assert (len(UNARY), len(BINARY)) == (33, 23)
    for name, result in results.items():
        assert ops[result.id]["type"].lower() == SPELLED.get(name, name.replace("_", ""))
    assert ops[leaky.id]["params"] == {"parameter": 0.25}
    assert [ops[clamped.id]["params"][end] for end in ("min", "max")] == [
        {"value": -1},
        {"value": 2},
    ]
    assert ops[ops[chosen.id]["second"]["global_id"]]["fill_value"] == {"value": 1.5}
    assert chosen.shape == (4, 8)


@pytest.mark.parametrize(
    ("a", "b"), [((2, 3), (3, 5)), ((7, 1, 2, 3), (4, 3, 5)), ((3,), (4, 3, 5)), ((2, 3), (3,))]
)
def test_matmul_has_numpys_shapes(a, b):
    p = ttflat.TTNNProgram()
    assert p.matmul(p.input(a), p.input(b)).shape == (np.ones(a) @ np.ones(b)).shape


def test_quantization_writes_its_parameters(tmp_path):
    p = ttflat.TTNNProgram()
    x = p.input((2, 3))
    q = p.quantize(x, scale=0.5, zero_point=-3)
    r = p.requantize(q, [1, 2], 0, 0.25, [5, 6], axis=0)
    d = p.dequantize(r, 2, 9, dtype="bfloat16")
    ops = bodies(p, tmp_path)

    assert (ops[q.id]["type"], ops[q.id]["axis"], ops[q.id]["output_dtype"]) == (
        "Quantize",
        None,
        "Int32",
    )
    assert ops[q.id]["params"]["scale"] == {"scale": 0.5}
    assert ops[q.id]["params"]["zero_point"] == {"zero_point": -3}
    assert (ops[r.id]["type"], ops[r.id]["axis"], ops[r.id]["output_dtype"]) == (
        "Requantize",
        0,
        "Int32",
    )
    for field, dtype, expected in [
        ("in_scale", "f4", [1, 2]),
        ("in_zero_point", "i4", [0, 0]),
        ("out_scale", "f4", [0.25, 0.25]),
        ("out_zero_point", "i4", [5, 6]),
    ]:
        (tensor,) = ops[r.id]["params"][field].values()
        assert np.frombuffer(bytes(ops[tensor["global_id"]]["input"]), dtype).tolist() == expected
    assert (ops[d.id]["type"], described(ops[d.id]["out"])[1]) == ("Dequantize", "BFloat16")


def test_matmul_writes_its_transposes(tmp_path):
    p = ttflat.TTNNProgram()
    x = p.input((2, 3))
    product = p.matmul(x, x, transpose_b=True)
    assert (bodies(p, tmp_path)[product.id]["transpose_b"], product.shape) == (True, (2, 2))


def test_op_fills_in_the_result_the_device_and_the_memory_config(tmp_path):
    p = ttflat.TTNNProgram()
    d = p.typecast(p.input((2, 3)), "bfloat16")
    soft = p.op(fb.SoftmaxOp, in_=d, dimension=1)
    values, indices = p.op(
        fb.SortOp, in_=soft, outputs=[p.tensor((2, 3), "bf16"), p.tensor((2, 3), "uint16")]
    )
    ones = p.op(fb.NamedFullOp, type="Ones", shape=[2], out=p.tensor((2,), memory="l1"))
    p.output(values, indices)
    ops = bodies(p, tmp_path)

    assert (ops[soft.id]["dimension"], described(ops[soft.id]["out"])) == (
        1,
        described(ops[d.id]["out"]),
    )
    assert (ops[ones.id]["device"], ops[ones.id]["memcfg"]["buffer_type"]) == (
        {"global_id": 0},
        "L1",
    )


def test_descriptors_are_those_of_the_compiler(tmp_path):
    real = ttflat.convert(needs.corpus_file("programs/zimage_norm.ttnn")).root
    theirs = next(
        t.desc
        for program in real.programs
        for t in program.outputs
        if t.desc.layout.memory_desc.tile_shape == (32, 32)
    )
    p = ttflat.TTNNProgram()
    p.input(list(theirs.shape), theirs.layout.memory_desc.data_type)
    assert (
        ttflat.save(tmp_path / "a.ttnn", p).root.programs[0].inputs[0].desc.to_dict()
        == theirs.to_dict()
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p, x: p.input((-1,)), "expected a shape"),
        (lambda p, x: p.input((1,), "bfp8"), "ambiguous"),
        (lambda p, x: p.input((1,), "bfp8_b", layout="row_major"), "needs the tile layout"),
        (lambda p, x: p.repeat_interleave(x, 2, dim=2), "dim 2 is outside"),
        (lambda p, x: p.repeat_interleave(x, 0, dim=0), "repeats"),
        (lambda p, x: p.repeat_interleave(x, 2**31, dim=0), "expected a shape"),
        (lambda p, x: p.quantize(x, [1, 2, 3], axis=0), "2 values for the axis"),
        (lambda p, x: p.quantize(x, [1, 2]), "needs an axis"),
        (lambda p, x: p.quantize(x, np.broadcast_to(1.0, 1 << 40), axis=0), "along any axis"),
        (lambda p, x: p.quantize(x, 0), "finite scale"),
        (lambda p, x: p.quantize(x, 1, 300, dtype="int8"), "outside int8"),
        (lambda p, x: p.dequantize(x, 1), "quantized type"),
        (lambda p, x: p.add(x, p.input((5,))), "do not broadcast"),
        (lambda p, x: p.add(x, p.input((3,), "int32")), "do not mix"),
        (lambda p, x: p.add(x, "1"), "Handle or a number"),
        (lambda p, x: p.add(p.input((3,), "uint8"), 0.5), "cannot be a value"),
        (lambda p, x: p.bitwise_not(x), "needs integers"),
        (lambda p, x: p.matmul(x, x), "3 is not 2"),
        (lambda p, x: p.relu(p.input((1,), memory="host")), "to_device first"),
        (lambda p, x: p.relu(p.tensor((1,))), "not the result of any"),
        (lambda p, x: ttflat.TTNNProgram().relu(x), "another program"),
        (lambda p, x: p.constant([2**40]), "int32 cannot hold"),
        (lambda p, x: p.op(fb.ReshapeOp, in_=x, shape=[6]), "give out="),
        (lambda p, x: p.op(fb.SoftmaxOp, in_=x, out=x), "defined already"),
        (lambda p, x: p.op(fb.SoftmaxOp, in_={"global_id": 1}, out=p.tensor((1,))), "a Handle"),
        (lambda p, x: p.op(fb.MemoryDesc), "not the table of any Operation"),
        (lambda p, x: (p.output(x), p.deallocate(x)), "is an output"),
    ],
)
def test_a_mistake_fails_at_its_call_and_adds_nothing(call, message, tmp_path):
    p = ttflat.TTNNProgram()
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        call(p, p.input((2, 3)))
    assert ttflat.save(tmp_path / "a.ttnn", p).ops()["name"] == []


def test_a_deallocated_tensor_cannot_be_used():
    p = ttflat.TTNNProgram()
    p.deallocate(x := p.input((1,)))
    for use in (p.relu, p.output, p.deallocate, lambda x: p.op(fb.SoftmaxOp, in_=x)):
        with pytest.raises(ValueError, match="%1 was deallocated"):
            use(x)


def small():
    p = ttflat.TTNNProgram("main")
    y = p.repeat_interleave(p.input((32, 64)), repeats=2, dim=0)
    p.output(p.quantize(y, scale=0.1))
    return p, y


def test_goldens_and_several_programs(tmp_path):
    (first, y), (second, _) = small(), small()
    expected = np.arange(64 * 64, dtype=">f4").reshape(64, 64).T
    goldens = {y: expected, "loc(other)": {0: np.int64(1), 3: np.array([True])}}
    binary = ttflat.save(tmp_path / "a.ttnn", [first, second], "n300", goldens=goldens)
    programs = read(tmp_path / "a.ttnn")["programs"]
    assert programs[0] == programs[1]
    stored = {
        entry["key"]: entry["value"]
        for entry in programs[0]["debug_info"]["golden_info"]["golden_map"]
    }
    (golden,) = stored[programs[0]["operations"][0]["loc_info"]]
    assert bytes(golden["value"]["data"]) == expected.astype("<f4").tobytes()
    assert [(held["device"], held["value"]["dtype"]) for held in stored["loc(other)"]] == [
        (0, "Int64"),
        (3, "Bool"),
    ]
    assert binary.info()["machine"]["chips"] == 2
    with pytest.raises(ValueError, match=r"shape \[64, 64\]"):
        ttflat.save(tmp_path / "b.ttnn", first, goldens={y: np.zeros(3)})


@pytest.mark.parametrize("date", ["2026-08-01", "2026-04-01", "2025-11-01"])
def test_another_revision_goes_through_conversion(date, tmp_path):
    revision = ttflat.revision(date)
    binary = ttflat.save(tmp_path / "a.ttnn", [small()[0]], system="p150", revision=revision)
    assert revision in ttflat.open(tmp_path / "a.ttnn").revisions
    schema = layouts.write_schema(tmp_path, layouts.index_of(revision.id), "ttnn")
    tree = flatc.to_tree(schema, binary.to_bytes())
    assert tree["programs"][0]["operations"][0]["type"]["repeats"] == 2
    preset = ttflat.system_desc("p150", revision).root.system_desc
    assert tree["system_desc"] == json.loads(preset.to_json())


@pytest.mark.parametrize(
    ("name", "preset"), [("t3k", "llmbox"), ("N300", "n300"), ("n300-llmbox", "llmbox")]
)
def test_a_system_has_a_descriptor_under_each_of_its_names(name, preset, tmp_path):
    expected = ttflat.system_desc(preset)
    assert ttflat.system_desc(name).to_bytes() == expected.to_bytes()
    saved = ttflat.save(tmp_path / "a.ttnn", small()[0], system=name)
    assert saved.root.system_desc.to_dict() == expected.root.system_desc.to_dict()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("P300", r"p300 has no recorded descriptor.*n150, n300, llmbox, p150\..*\.ttsys"),
        ("n900", r"expected a system \(n150, .*p150x8\)"),
    ],
)
def test_a_system_with_no_descriptor_is_told_from_an_unknown_one(name, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        ttflat.system_desc(name)
    with pytest.raises(ValueError, match=message):
        ttflat.save(tmp_path / "a.ttnn", small()[0], system=name)


def test_what_a_revision_cannot_hold_is_refused(tmp_path):
    p = ttflat.TTNNProgram()
    p.op(fb.CopyOp, src=p.input((1,)), dst=p.input((1,)))
    with pytest.raises(ttflat.RevisionError, match="CopyOp"):
        ttflat.save(tmp_path / "a.ttnn", p, revision="2026-03-01")
    assert not (tmp_path / "a.ttnn").exists()


@pytest.fixture
def metal_sample(tmp_path):
    """flatc's tree of a TTMetal program with two queues, and the handles of its buffers."""
    p = ttflat.MetalProgram("main", strict=False)
    x, table = p.input((64, 128), "bf16"), p.constant(np.arange(4, dtype=np.uint16))
    a, b = p.buffer((64, 128), "bf16", grid=(2, 2)), p.buffer((64, 128), "bf16")
    rows = p.buffer((4,), "uint16", layout="row_major", memory="dram", address=1 << 24)
    p.copy(x, a)
    p.copy(table, rows)
    reader = ttflat.Kernel(
        "// read", "reader", rt_args=[("address", rows), ("rows", 4)], ct_args=[("accessor", rows)]
    )
    compute = ttflat.Kernel(
        "// add", cores=[(0, 1, 2, 3)], ct_args=[("port", b)], math_fidelity="LoFi"
    )
    p.launch([reader, compute], [rows, a, b])
    p.deallocate(a)
    reused = p.buffer((32, 32), "bfp8_b")
    p.command(metal.EnqueueRecordEventCommand, ref={"global_id": 5})
    p.queue("results")
    p.copy(b, y := p.host_buffer((64, 128), "bf16"))
    p.finish()
    p.output(y)
    ttflat.save(tmp_path / "a.ttm", [p])
    (program,) = read(tmp_path / "a.ttm", ["queue"])["programs"]
    queues = program["device_programs"][0]["command_queues"]
    commands = [command["type"] for command in queues[0]["commands"]]
    handles = {"a": a, "b": b, "rows": rows, "reused": reused, "y": y}
    return SimpleNamespace(program=program, queues=queues, commands=commands, **handles)


def test_a_metal_program_describes_and_returns_its_inputs_and_outputs(metal_sample):
    program, last = metal_sample.program, metal_sample.queues[-1]["commands"][-1]
    assert last["type"]["results"][0]["global_id"] == metal_sample.y.id
    assert (program["inputs"][0]["size"], program["outputs"][0]["desc"]["shape"]) == (
        16384,
        [64, 128],
    )


def test_metal_commands_go_to_their_queues_in_order(metal_sample):
    first, second = metal_sample.queues
    assert (first["name"], second["name"], second["queue_id"]) == ("main", "results", 1)
    tags = [
        [command["type_type"].removesuffix("Command") for command in queue["commands"]]
        for queue in (first, second)
    ]
    assert tags == [
        [
            "HostAlloc",
            *["CreateBuffer"] * 3,
            *["EnqueueWriteBuffer"] * 2,
            "EnqueueProgram",
            "DeallocateBuffer",
            "CreateBuffer",
            "EnqueueRecordEvent",
        ],
        ["HostAlloc", "EnqueueReadBuffer", "Finish", "Return"],
    ]


def test_a_metal_constant_holds_its_bytes(metal_sample):
    assert metal_sample.commands[0]["data"] == [0, 0, 1, 0, 2, 0, 3, 0]


def test_metal_buffers_have_addresses_and_shards(metal_sample):
    a, b, rows, reused = metal_sample.a, metal_sample.b, metal_sample.rows, metal_sample.reused
    refs = {
        command["ref"]["global_id"]: command["ref"]
        for command in metal_sample.commands
        if "ref" in command and "desc" in command["ref"]
    }
    assert [refs[buffer.id]["address"] for buffer in (a, b, reused, rows)] == [
        111488,
        111488 + 4096,
        111488,
        1 << 24,
    ]
    config = refs[a.id]["desc"]["buffer_detail"]["buffer_config"]
    assert (refs[a.id]["desc"]["shape"], config["size"], config["page_size"]) == (
        [2, 2, 1, 2],
        16384,
        2048,
    )
    assert config["shard_spec_buffer"]["shard_spec"]["shard_shape"] == {"y": 32, "x": 64}
    assert refs[reused.id]["desc"]["buffer_detail"]["buffer_config"]["size"] == 1088


def test_a_launch_has_its_buffers_and_kernels(metal_sample):
    a, b, rows = metal_sample.a, metal_sample.b, metal_sample.rows
    launch = metal_sample.commands[6]
    assert [ref["global_id"] for ref in launch["arg_refs"]] == [rows.id, a.id, b.id]
    assert [(cb["port"], cb["buffer_ref"]["global_id"]) for cb in launch["cbs"]] == [
        (0, a.id),
        (1, b.id),
    ]
    read_kernel, compute_kernel = launch["program"]["kernels"]
    assert (read_kernel["kernel"], read_kernel["core_range_set"][0]["size"]) == (
        {"source": "// read"},
        {"y": 2, "x": 2},
    )
    assert [arg["arg"] for arg in read_kernel["args"]["rt_args"]] == [
        {"operand_idx": 0},
        {"name": "rows", "value": 4},
    ]
    assert compute_kernel["args"]["ct_args"] == [
        {"arg_type": "KernelArgCBPort", "arg": {"operand_idx": 1}}
    ]
    assert compute_kernel["type"]["math_fidelity"] == "LoFi"
    assert compute_kernel["core_range_set"] == [{"loc": {"y": 0, "x": 1}, "size": {"y": 2, "x": 3}}]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p, b: p.buffer((32, 96), grid=(1, 2)), "whole 32x32 tiles"),
        (lambda p, b: p.buffer((1024, 1024)), "no room"),
        (lambda p, b: p.buffer((32, 32), memory="host"), '"l1" or "dram"'),
        (lambda p, b: p.copy(p.input((3,)), b), "has 12 bytes"),
        (
            lambda p, b: p.launch(ttflat.Kernel("", "gpu"), [b]),
            "kernels[0]: expected the processor",
        ),
        (
            lambda p, b: p.launch(ttflat.Kernel("", rt_args=[("address", b)])),
            "not among the buffers",
        ),
        (lambda p, b: (p.deallocate(b), p.launch([], [b])), "was deallocated"),
    ],
)
def test_a_mistake_in_a_metal_program_fails_at_its_call(call, message):
    p = ttflat.MetalProgram()
    with pytest.raises(ValueError, match=re.escape(message)):
        call(p, p.buffer((32, 32)))
