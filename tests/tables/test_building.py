"""What builders take, and what they refuse."""

import collections.abc
import io
import os
import threading

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import samples

OLD = "4b6791a342"


def built(table, revision="newest", **fields):
    fbb = ttflat.Builder(revision)
    return table.loads(fbb.finish(table.create(fbb, **fields)), revision=revision)


def test_the_fast_paths_to_a_table_give_the_same_bytes():
    class Number(int):
        pass

    def by_add(fbb, **fields):
        builder = fb.MemoryDescBuilder(fbb)
        for name, value in reversed(fields.items()):
            getattr(builder, f"add_{name}")(value)
        return builder.finish()

    def written(write, number, member):
        fbb = ttflat.Builder(OLD)
        for size in (0, 1, 2**63 - 1, 2**64 - 1):
            shape = (number(-(2**31)), number(2**31 - 1))
            desc = write(fbb, tile_shape=shape, data_type=member, size=number(size))
        return fbb.finish(desc)

    slow = written(by_add, Number, ttflat.common.DataType.BFloat16)
    assert written(fb.MemoryDesc.create, int, "BFloat16") == slow


def test_create_takes_a_field_by_its_schema_name_too():
    assert built(fb.DeallocateOp, **{"in": {"global_id": 3}}, force=True).in_.global_id == 3
    with pytest.raises(ValueError, match="in is given twice"):
        built(fb.DeallocateOp, **{"in": {}}, in_={})


def test_builders_interleave_and_a_repeated_add_replaces():
    fbb = ttflat.Builder()
    outer, inner = fb.DeallocateOpBuilder(fbb), fb.TensorRefBuilder(fbb)
    outer.add_force(True)
    inner.add_global_id(1)
    inner.add_global_id(2)
    outer.add_in(inner.finish())
    outer.add_force(False)
    view = fb.DeallocateOp.loads(fbb.finish(outer.finish()), revision="newest")
    assert view.to_dict() == {"in": {"global_id": 2}, "force": False}
    for again in (inner.finish, lambda: inner.add_global_id(3)):
        with pytest.raises(ValueError, match="already finished"):
            again()


def test_offsets_belong_to_one_builder_until_its_reset():
    fbb = ttflat.Builder()
    offsets = {
        "name": fbb.create_string("a"),
        "inputs": fbb.create_vector([]),
        "debug_info": ttflat.common.DebugInfo.create(fbb),
    }
    table_builder = fb.ProgramBuilder(fbb)
    fbb.finish(fb.Program.create(fbb, **offsets))
    with pytest.raises(ValueError, match="finished"):
        fbb.create_string("b")
    fbb.reset()
    for builder in (fbb, ttflat.Builder()):
        for key, offset in offsets.items():
            with pytest.raises(ValueError, match=f"Program.{key}.*another builder"):
                fb.Program.create(builder, **{key: offset})
    with pytest.raises(ValueError, match="reset"):
        table_builder.finish()


def test_a_failed_call_leaves_the_builder_usable():
    fbb = ttflat.Builder()
    with pytest.raises(TypeError):
        fb.TensorRef.create(fbb, global_id=5, desc={"shape": [1], "layout": 3})
    assert fb.TensorRef.loads(
        fbb.finish(fb.TensorRef.create(fbb)), revision="newest"
    ).to_dict() == {"global_id": 0}


def test_a_created_vector_is_shared():
    fbb = ttflat.Builder()
    shape = fbb.create_vector(np.arange(100))
    desc = fb.TensorDesc.loads(
        fbb.finish(fb.TensorDesc.create(fbb, shape=shape, local_shape=shape)), revision="newest"
    )
    assert desc.shape == list(range(100))
    assert np.shares_memory(np.asarray(desc.shape), np.asarray(desc.local_shape))


@pytest.mark.parametrize(
    "shape",
    [
        (1, 2),
        range(1, 3),
        np.array([1, 2], np.int32),
        np.array([1, 2], ">i4"),
        np.array([1, 0, 2])[::2],
        [np.int8(1), np.array(2)],
        built(fb.TensorDesc, shape=[1, 2]).shape,
        built(fb.EmptyOp, shape=[1, 2]).shape,
    ],
)
def test_a_vector_takes_any_sequence(shape):
    assert built(fb.TensorDesc, shape=shape).shape == [1, 2]


@pytest.mark.parametrize(
    "payload",
    [b"\1\2", bytearray(b"\1\2"), memoryview(b"\1\2"), [1, 2], np.array([[1], [2]], np.uint8)],
)
def test_a_payload_takes_any_bytes(payload):
    assert built(fb.ConstantOp, input=payload).input.tolist() == [1, 2]


def test_a_unions_tag_follows_from_an_offset_or_view():
    fbb = ttflat.Builder()
    members = [fb.GlobalSemaphoreRef.create(fbb), built(fb.TensorRef, global_id=4)]
    op = fb.Operation.create(fbb, type=fb.GenericOp.create(fbb, additional_args=members))
    view = fb.Operation.loads(fbb.finish(op), revision="newest")
    assert view.type_type == "GenericOp"
    assert view.type.additional_args_type == ["GlobalSemaphoreRef", "TensorRef"]
    assert view.type.additional_args[1].global_id == 4


def test_a_unions_tag_is_checked():
    fbb = ttflat.Builder()
    builder = fb.EltwiseQuantizationOpBuilder(fbb)
    with pytest.raises(TypeError, match="union"):
        builder.add_params(fb.TensorRef.create(fbb))
    with pytest.raises(ValueError, match="Nothing"):
        builder.add_params_type("Nothing")
    builder.add_params(fb.RequantizeOpParams.create(fbb))
    builder.add_params_type("QuantizeDequantizeOpParams")
    with pytest.raises(ValueError, match="params_type is QuantizeDequantizeOpParams"):
        builder.finish()


@pytest.mark.parametrize(
    ("table", "fields", "error", "message"),
    [
        (
            fb.TensorRef,
            {"global_id": -1},
            ValueError,
            "TensorRef.global_id: expected 0 to 4294967295",
        ),
        (fb.TensorRef, {"global_id": 2**200}, ValueError, "too large"),
        (fb.TensorRef, {"global_id": 1.0}, TypeError, "an integer"),
        (fb.TensorRef, {"global_id": "1"}, TypeError, "an integer"),
        (fb.TensorRef, {"id": 1}, TypeError, 'TensorRef has no field "id"'),
        (fb.TensorRef, {"size": 1}, ttflat.RevisionError, "revisions 4b6791a342"),
        (fb.TensorRef, {"desc": {"shape": [1, 2**31]}}, ValueError, r"TensorRef.desc.shape\[1\]"),
        (
            fb.TensorRef,
            {"desc": built(fb.TensorRef)},
            TypeError,
            "view of a tt.target.ttnn.TensorRef",
        ),
        (fb.TensorDesc, {"shape": np.array([1.5])}, TypeError, "1.5"),
        (fb.TensorDesc, {"shape": "12"}, TypeError, "a vector"),
        (fb.TensorDesc, {"shape": {1, 2}}, TypeError, "a vector"),
        (fb.PadOp, {"value": 1e39}, ValueError, "range of f32"),
        (fb.MemoryDesc, {"data_type": "float"}, ValueError, "Float32, Float16"),
        (fb.MemoryDesc, {"data_type": 99}, ValueError, "no number 99"),
        (fb.MemoryDesc, {"storage_type": "Owned"}, ttflat.RevisionError, "StorageType.Owned"),
        (fb.MemoryDesc, {"tile_shape": (1, 2, 3)}, ValueError, r"Dim2d\(y, x\)"),
        (fb.MemoryDesc, {"tile_shape": {"y": 1}}, ValueError, "needs x"),
        (fb.MemoryDesc, {"tile_shape": fb.CoreCoord(1, 2)}, TypeError, r"found CoreCoord\(x, y\)"),
        (
            fb.MemoryDesc,
            {"memory_config": built(fb.MemoryConfig, OLD)},
            ttflat.RevisionError,
            "convert",
        ),
        (fb.DeallocateOp, {"in": {}, "in_": {}}, ValueError, "twice"),
        (fb.Operation, {"type": {}}, ValueError, "type_type is needed"),
        (fb.Operation, {"type_type": "PadOp"}, ValueError, "type_type is given"),
        (fb.GenericOp, {"additional_args": [{}], "additional_args_type": []}, ValueError, "0 tags"),
        (fb.EltwiseOp, {}, ttflat.RevisionError, "has no tt.target.ttnn.EltwiseOp; revisions"),
    ],
)
def test_a_wrong_value_names_its_table_and_field(table, fields, error, message):
    with pytest.raises(error, match=message):
        table.create(ttflat.Builder(), **fields)


def test_a_root_table_gets_its_identifier_and_hash():
    fbb = ttflat.Builder()
    binary = ttflat.loads(fbb.finish(ttflat.metal.TTMetalBinary.create(fbb)))
    assert (binary.kind, binary.root.schema_hash) == ("ttm", ttflat.revision().schema_hash["ttm"])


def test_dumps_stores_equal_things_once_and_no_defaults():
    op = samples.operation("ConstantOp", input=bytes(1000), out=samples.tensor(1))
    assert len(samples.data([op] * 100)) - len(samples.data([op])) <= 400
    assert fb.TensorRef.dumps({"global_id": 0}) == fb.TensorRef.dumps({})


def test_passing_2_gib_names_the_largest_payload():
    golden = {"golden_map": [{"value": [{"value": {"data": np.zeros(2**31, np.uint8)}}]}]}
    with pytest.raises(ttflat.LimitError, match=r"2 GiB.*GoldenTensor.data, with 2147483648 bytes"):
        samples.data(debug_info={"golden_info": golden})


def test_messages_concatenate_in_buffers_and_streams():
    data = b"".join(fb.MemoryDesc.dumps({"size": size}, revision=OLD) for size in range(5))
    assert len(data) % 8 == 0

    class Trickle(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 3))

    for source in (data, bytearray(data), io.BytesIO(data), Trickle(data)):
        assert [view.size for view in fb.MemoryDesc.iter_loads(source, revision=OLD)] == [
            0,
            1,
            2,
            3,
            4,
        ]
    for source in (data[:-1], io.BytesIO(data[:-1])):
        with pytest.raises(ttflat.FormatError, match=r"messages\[4\].*truncated"):
            list(fb.MemoryDesc.iter_loads(source, revision=OLD))
    with pytest.raises(TypeError, match="revision="):
        fb.MemoryDesc.loads(data)


def test_a_stream_gives_each_message_as_soon_as_it_arrives():
    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb", buffering=0) as sink:
        sink.write(fb.TensorRef.dumps({"global_id": 7}))
        watchdog = threading.Timer(30, sink.close)
        watchdog.start()
        assert next(fb.TensorRef.iter_loads(source, revision="newest")).global_id == 7
        assert not sink.closed
        watchdog.cancel()


def test_values_count_as_they_were_at_the_call():
    fbb, body, refs = ttflat.Builder(), {"dimension": 1}, [samples.tensor(1, [4, 8])]
    table_builder = fb.OperationBuilder(fbb)
    table_builder.add_type(body)
    inputs = fbb.create_vector(refs)
    body["dimension"], refs[0]["global_id"], refs[0]["desc"]["shape"][0] = 2, 2, 99
    table_builder.add_type_type("SoftmaxOp")
    root = fb.Program.create(fbb, inputs=inputs, operations=[table_builder.finish()])
    program = fb.Program.loads(fbb.finish(root), revision="newest")
    assert program.operations[0].type.dimension == 1
    assert (program.inputs[0].global_id, program.inputs[0].desc.shape) == (1, [4, 8])


def test_circular_and_deep_values_in_a_created_vector_are_refused():
    circular, deep, fbb = [], [], ttflat.Builder()
    circular += [circular, circular]
    for _ in range(5000):
        deep = [deep, deep]
    for values in (circular, deep):
        with pytest.raises(TypeError, match=r"shape\[0\]"):
            fb.TensorDesc.create(fbb, shape=fbb.create_vector(values))


def test_a_builder_class_can_have_any_number_of_fields():
    fields = [f"unused_{index}" for index in range(100)] + ["global_id"]
    wide = ttflat._core.new_builder_class("tt.target.ttnn.TensorRef", fields)
    fbb = ttflat.Builder()
    builder = wide(fbb)
    builder.add_global_id(6)
    builder.add_global_id(value=7)
    assert fb.TensorRef.loads(fbb.finish(builder.finish()), revision="newest").global_id == 7
    with pytest.raises(ValueError, match="no field with the index 101"):
        wide(ttflat.Builder())._add(101, 0)


def test_the_values_of_create_vector_may_be_made_on_demand_in_the_same_builder():
    fbb = ttflat.Builder()

    def tensor(number):
        return fb.TensorRef.create(fbb, global_id=number)

    class OnDemand(collections.abc.Sequence):
        def __len__(self):
            return 2

        def __getitem__(self, index):
            return tensor([4, 5][index])

    inputs, outputs = fbb.create_vector(map(tensor, [1, 2])), fbb.create_vector(OnDemand())
    data = fbb.finish(fb.Program.create(fbb, inputs=inputs, outputs=outputs))
    program = fb.Program.loads(data, revision="newest")
    assert [each.global_id for each in [*program.inputs, *program.outputs]] == [1, 2, 4, 5]
