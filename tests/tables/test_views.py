"""How fields read."""

import collections.abc
import gc
import json
import math
import pickle

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import samples


@pytest.fixture
def operations():
    return samples.binary().root.programs[0].operations


def test_a_view_has_the_class_and_fields_of_its_table(operations):
    repeat, _, free = operations
    assert type(repeat.type) is fb.RepeatInterleaveOp
    assert (repeat.type_type, repeat.type.repeats) == ("RepeatInterleaveOp", 3)
    assert repeat.type.memory_config is None
    assert free.type.in_ == free.type["in"] == getattr(free.type, "in") == repeat.type.input
    assert hash(free.type.in_) == hash(repeat.type.input)
    assert free.type.in_ != repeat.type.out
    assert "in" in free.type
    assert "out" not in free.type
    assert {"in_", "force", "to_dict"} <= set(dir(free.type))
    assert repr(free.type) == "DeallocateOp(in=<TensorRef>, force=false)"


def test_the_class_methods_of_table_need_the_class_of_a_table():
    for method in ("dumps", "loads", "iter_loads", "dumps_many", "loads_many", "arrow_schema"):
        with pytest.raises(TypeError, match="use the class of a table"):
            getattr(ttflat.Table, method)(b"")


def test_a_table_class_and_its_batch_methods_pickle():
    for value in (fb.TensorRef, fb.TensorRefBuilder, fb.TensorRef.loads_many):
        assert pickle.loads(pickle.dumps(value)) == value


def test_views_of_different_files_differ():
    assert samples.binary().root != samples.binary().root


def test_an_operations_name_comes_from_its_mlir_or_else_its_table(operations):
    assert [op.name for op in operations] == [
        "ttnn.repeat_interleave",
        "ConstantOp",
        "DeallocateOp",
    ]


def test_a_field_of_another_revision_says_where_it_is(operations):
    memory = operations[0].type.out.desc.layout.memory_desc
    with pytest.raises(AttributeError, match=r"e30ac5e1fa has no .*size; revisions 4b6791a342"):
        _ = memory.size
    with pytest.raises(AttributeError, match='no field "sise"'):
        _ = memory.sise
    with pytest.raises(KeyError):
        memory["size"]
    with pytest.raises(AttributeError):
        memory.data_type = "Int32"


def test_enums_are_strings_flags_are_sets_and_structs_are_named_tuples():
    system = samples.binary().root.system_desc
    dtype, grid = system.chip_descs[0].supported_data_types[1], system.chip_descs[0].grid_size
    assert dtype is ttflat.common.DataType.BFloat16
    assert (dtype, str(dtype), f"{dtype}", {"BFloat16": 1}[dtype]) == ("BFloat16",) * 3 + (1,)
    assert system.chip_capabilities == [frozenset({"HostMMIO"}), frozenset()]
    assert (type(grid), grid._fields) == (ttflat.common.Dim2d, ("y", "x"))
    assert pickle.loads(pickle.dumps((dtype, grid))) == (dtype, grid)
    assert {"None": 1}[ttflat.common.TensorMemoryLayout.None_] == 1


def test_vectors_are_lazy_sequences(operations):
    shape = operations[0].type.out.desc.shape
    assert isinstance(shape, collections.abc.Sequence)
    assert shape == [4, 24]
    assert shape != [4]
    assert (shape[-1], shape[::-1], list(reversed(shape)), 24 in shape) == (
        24,
        [24, 4],
        [24, 4],
        True,
    )
    assert (shape.index(24), shape.count(4), repr(shape)) == (1, 1, "[4, 24]")
    with pytest.raises(IndexError):
        shape[2]


def test_arrays_are_read_only_views_that_outlive_everything_else():
    data = bytearray(samples.data())
    operations = ttflat.loads(memoryview(data).toreadonly()).root.programs[0].operations
    payload, shape = operations[1].type.input, np.asarray(operations[0].type.out.desc.shape)
    for array in (payload, shape):
        assert np.shares_memory(array, np.frombuffer(data, np.uint8))
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.setflags(write=True)
    with pytest.raises(BufferError):
        data.clear()
    del data, operations
    gc.collect()
    assert (payload.dtype, payload.tolist(), shape.dtype, shape.tolist()) == (
        np.uint8,
        [1, 255],
        np.int32,
        [4, 24],
    )


def test_any_buffer_opens_even_unaligned():
    data = samples.data()
    for buffer in (memoryview(b"x" + data)[1:], np.frombuffer(data, np.uint64), bytearray(data)):
        assert ttflat.loads(buffer).root.to_dict() == ttflat.loads(data).root.to_dict()
    with pytest.raises(TypeError, match="buffer"):
        ttflat.loads("model.ttnn")


def test_to_dict_has_flatcs_shape_and_aliases_nothing(operations):
    repeat, constant, free = samples.binary().root.to_dict()["programs"][0]["operations"]
    assert (constant["type"]["input"], constant["type"]["dtype"]) == (b"\x01\xff", None)
    assert "memcfg" not in constant["type"]
    assert repeat["type"]["input"] == free["type"]["in"]
    assert repeat["type"]["input"]["desc"]["shape"] is not free["type"]["in"]["desc"]["shape"]
    empty = fb.Operation.loads(fb.Operation.dumps({}), revision="newest")
    assert (empty.to_dict(), empty.type_type, empty.type, empty.name) == (
        {"type_type": "NONE"},
        None,
        None,
        None,
    )


@pytest.mark.parametrize(
    "value", [1e-7, 0.1, -0.0, 3.4028234663852886e38, 1e-45, math.inf, -math.inf, math.nan]
)
def test_floats_keep_their_exact_value_through_json(value):
    binary = samples.binary([samples.operation("PadOp", value=value)])
    text = binary.root.to_json()
    printed = json.loads(text, parse_constant=pytest.fail)["programs"][0]["operations"][0]["type"][
        "value"
    ]
    assert repr(printed) == repr(float(np.float32(value)) if math.isfinite(value) else str(value))
    assert ttflat.from_json(text).root.to_json() == text


def test_text_stays_text_in_json():
    name = 'a"\\\n\x1b[2J\x7f\u202e漢😀'
    text = samples.binary(name=name).root.to_json(indent=None)
    assert text.isascii()
    assert text.isprintable()
    assert json.loads(text)["programs"][0]["name"] == name


def test_a_binary_saves_and_pickles(tmp_path):
    binary = samples.binary()
    binary.save(tmp_path / "é.ttnn")
    reopened = ttflat.open(tmp_path / "é.ttnn")
    assert reopened.path == tmp_path / "é.ttnn"
    assert pickle.loads(pickle.dumps(reopened)).to_bytes() == binary.to_bytes()


def test_a_file_is_not_read_with_a_layout_that_its_hash_contradicts():
    data, newest = ttflat.dumps({}, "ttnn", "46549e1242"), ttflat.revision()
    for read in (ttflat.loads, fb.TTNNBinary.loads, fb.TTNNBinary.loads_many):
        with pytest.raises(ttflat.RevisionError, match="46549e1242 wrote this file"):
            read(data, revision=newest)
    restore, arguments = ttflat.loads(data).__reduce_ex__(4)
    assert restore(arguments[0], newest, ()).revision == ttflat.loads(data).revision
