"""Builders and operations take the same types, memory configs and names as the rest of ttflat."""

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import authored, needs
from support.authored import SHARDS, TILE, bf16, program_of

NEWEST = ttflat.revision("newest")


def memory_desc(**fields):
    """The same table from a dict, from a builder and from a column, which must all agree."""
    fbb = ttflat.Builder()
    builder = fb.MemoryDescBuilder(fbb)
    for name, value in fields.items():
        getattr(builder, f"add_{name}")(value)
    messages = [fb.MemoryDesc.dumps(fields, revision=NEWEST), fbb.finish(builder.finish())]
    views = [fb.MemoryDesc.loads(message, revision=NEWEST) for message in messages]
    rows = fb.MemoryDesc.dumps_many({k: [v, v] for k, v in fields.items()}, revision=NEWEST)
    views += fb.MemoryDesc.loads_many(rows, revision=NEWEST)
    assert all(view.to_dict() == views[0].to_dict() for view in views)
    return views[0]


@pytest.mark.parametrize(
    ("given", "member"),
    [
        ("bfloat16", "BFloat16"),
        ("bf16", "BFloat16"),
        ("bfloat8_b", "BFP_BFloat8"),
        (np.uint8, "UInt8"),
        (np.dtype("int32"), "Int32"),
    ],
)
def test_a_builder_takes_any_name_of_a_type(given, member):
    assert memory_desc(data_type=given).data_type == member


def test_a_builder_takes_the_types_of_torch():
    assert memory_desc(data_type=needs.module("torch").bfloat16).data_type == "BFloat16"


def test_a_column_of_names_gives_the_members_of_an_earlier_revision():
    columns = {"data_type": np.array(["bfloat16", "bfloat4_b"] * 50)}
    data = fb.MemoryDesc.dumps_many(columns, revision="2025-07-01")
    rows = fb.MemoryDesc.loads_many(data, revision="2025-07-01")
    assert [row.data_type for row in rows] == ["BFloat16", "BFP_BFloat4"] * 50


@pytest.mark.parametrize("wrong", [np.complex64, float, "bfloat", "bfp8", ttflat.MemoryConfig()])
def test_what_is_no_type_is_refused_with_the_name_of_the_field(wrong):
    with pytest.raises((TypeError, ValueError), match="data_type"):
        fb.MemoryDescBuilder(ttflat.Builder()).add_data_type(wrong)


@pytest.mark.parametrize("field", ["debug_info", "loc_info"])
def test_a_type_is_no_string(field):
    with pytest.raises(TypeError, match=f"{field}.*found the type float32"):
        fb.Operation.dumps({field: np.float32}, revision=NEWEST)


@pytest.mark.parametrize(
    "config",
    [
        ttflat.MemoryConfig(buffer_type="l1"),
        ttflat.MemoryConfig(
            "width_sharded", "l1", ttflat.ShardSpec([(1, 2, 3, 2)], TILE, "col_major")
        ),
        ttflat.MemoryConfig(nd_shard_spec=ttflat.NdShardSpec((0, 0, 1, 0), (1, 32, 32))),
    ],
)
def test_a_builder_writes_a_memory_config_as_a_program_does(config):
    p = ttflat.TTNNProgram(strict=False)
    p.input((1, 32, 96), memory=config)
    written = ttflat.save(None, p).root.programs[0].inputs[0].desc.layout.memory_desc
    assert (
        memory_desc(memory_config=config).memory_config.to_dict() == written.memory_config.to_dict()
    )


@pytest.mark.parametrize("dtype", ["bfloat16", "bfloat8_b", "bfloat4_b", "uint16"])
def test_a_constant_keeps_the_type_and_the_values_of_a_packed_tensor(dtype):
    packed = ttflat.pack(np.random.default_rng(0).random((40, 50), np.float32) * 99, dtype)
    p = ttflat.TTNNProgram()
    assert (p.constant(packed).dtype, p.constant(packed, "float32").dtype) == (dtype, "float32")
    stored = ttflat.save(None, p).constants()[0].array
    assert ttflat.pack(stored, dtype).to_bytes() == packed.to_bytes()


def test_a_constant_does_not_round_a_packed_tensor_again():
    values = np.random.default_rng(0).standard_normal(TILE, np.float32) ** 5
    with pytest.raises(ValueError, match="other groups"):
        ttflat.TTNNProgram().constant(ttflat.pack(values, "bfloat4_b", transpose_tile=True))


class Asking:
    """Stands for a program, and adds keywords to each call of one method."""

    def __init__(self, program, method, **keywords):
        self.program, self.method, self.keywords = program, method, keywords

    def __getattr__(self, name):
        found = getattr(self.program, name)
        if name != self.method:
            return found
        return lambda *arguments, **own: found(*arguments, **own, **self.keywords)


NO_OPERATION = {"input", "output", "tensor", "deallocate"}
OWN_MEMORY = {"to_device", "from_device"}


@pytest.mark.parametrize("method", sorted(set(authored.BY_METHOD) - NO_OPERATION))
def test_every_operation_takes_a_name_and_a_memory(method):
    build = authored.BY_METHOD[method]
    keywords = {"name": 'the "one"\\'} | ({} if method in OWN_MEMORY else {"memory": "l1"})
    plain = ttflat.save(None, program_of(build))
    asked = ttflat.save(None, program_of(lambda p: build(Asking(p, method, **keywords))))
    assert (asked.ops()["name"], ttflat.check(asked)) == (plain.ops()["name"], [])
    rows = asked.ops(location='the "one"\\')
    position = rows["location"].index(r'loc("the \22one\22\\")')
    assert method in OWN_MEMORY or rows["output_buffer_types"][position] == ("L1",)


def steps(build):
    binary = ttflat.save(None, program_of(build), "p150")
    assert ttflat.check(binary) == []
    return " ".join(name.removeprefix("ttnn.") for name in binary.ops()["name"])


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (authored.WITH_OPTIONS["add_to_shards"], "add"),
        (authored.WITH_OPTIONS["tiles_of_float32"], "to_layout"),
        (authored.WITH_OPTIONS["maximum_as_float32"], "maximum typecast"),
        (authored.WITH_OPTIONS["softmax_to_shards"], "softmax to_memory_config"),
        (lambda p: p.linear(bf16(p), bf16(p), dtype=np.float32), "linear"),
        (lambda p: p.linear(bf16(p), bf16(p), bf16(p), dtype="float32"), "matmul add"),
        (lambda p: p.gt(bf16(p), bf16(p), dtype="int32"), "gt typecast"),
        (lambda p: p.relu(bf16(p), memory="host"), "relu from_device"),
        (
            lambda p: p.add(x := bf16(p, layout="row_major"), x, dtype="bfloat8_b"),
            "to_layout to_layout add typecast",
        ),
    ],
)
def test_what_a_table_cannot_hold_becomes_a_conversion(build, expected):
    """`program_of` adds the last `typecast` of a block float."""
    assert steps(build) == expected


def test_results_have_the_type_and_memory_that_were_asked_for():
    p = ttflat.TTNNProgram()
    x = bf16(p)
    for dtype in ("float32", "bfloat8_b", "int32"):
        for memory, name in (("l1", "l1"), ("host", "host"), (SHARDS, "l1")):
            for method in (p.matmul, p.add, p.maximum):
                result = method(x, x, dtype=dtype, memory=memory)
                assert (result.dtype, result.memory) == (dtype, name)
    assert p.op(fb.CumSumOp, in_=x, dim=0, dtype="float32").dtype == "float32"
    assert (p.relu(x).dtype, p.relu(x).memory) == ("bfloat16", "dram")


def test_rows_of_a_block_float_are_refused():
    p = ttflat.TTNNProgram()
    with pytest.raises(ValueError, match="bfloat8_b needs the tile layout"):
        p.to_layout(p.input((32, 32)), "row_major", dtype="bfloat8_b")


def test_operations_with_no_new_buffer_or_no_tensor_get_their_names():
    p = ttflat.TTNNProgram()
    p.to_layout(p.input((32, 32)), "tile", name="same")
    p.op(fb.PrintOp, message="x", name="print")
    assert ttflat.save(None, p).ops()["location"] == ['loc("same")', 'loc("print")']


def test_an_out_that_is_left_out_follows_the_fields_of_its_table():
    p = ttflat.TTNNProgram()
    x, l1 = p.input((32, 32), "bf16"), ttflat.MemoryConfig(buffer_type="l1")
    y = p.op(fb.DropoutOp, in_=x, prob=0.1, scale=1.0, output_dtype="float32", memory_config=l1)
    assert (y.dtype, y.memory) == ("float32", "l1")
    with pytest.raises(ValueError, match="memory and the memory config differ"):
        p.op(fb.CumSumOp, in_=x, dim=0, memcfg=l1, memory="dram")


def test_a_failed_call_keeps_none_of_its_options():
    p = ttflat.TTNNProgram()
    x = bf16(p)
    for keywords in ({"dtype": "int8", "name": "a", "memory": "l1"}, {"name": ""}):
        with pytest.raises(ValueError, match=r"cannot run|not empty"):
            p.add(x, x, **keywords)
    with pytest.raises(TypeError, match="memory describes an `out` that is left out"):
        p.op(fb.CumSumOp, in_=x, dim=0, out=p.tensor(TILE, "bf16"), memory="l1")
    assert p.add(x, x).memory == "dram"
    assert ttflat.save(None, p).ops()["location"] == ['loc("main.add_0")']


def test_a_golden_needs_a_name_that_only_one_operation_has():
    p = ttflat.TTNNProgram()
    first = p.relu(bf16(p), name="twice")
    last = p.exp(p.relu(first, name="twice"), name="once")
    (golden,) = ttflat.save(None, p, goldens={last: np.ones(TILE)}).goldens()
    assert golden.location == 'loc("once")'
    with pytest.raises(ValueError, match="several operations have that location"):
        ttflat.save(None, p, goldens={first: np.ones(TILE)})
