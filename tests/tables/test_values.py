"""Every way to write a table takes the same values alike, and lets the caller's errors through."""

import array
import collections
import collections.abc
import types

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import samples


def by_dumps(table, field, value):
    return table.dumps({field: value})


def by_create(table, field, value):
    fbb = ttflat.Builder()
    return fbb.finish(table.create(fbb, **{field: value}))


def by_add(table, field, value):
    fbb = ttflat.Builder()
    builder = getattr(fb, f"{table.__name__}Builder")(fbb)
    getattr(builder, f"add_{field}")(value)
    return fbb.finish(builder.finish())


def by_create_vector(table, field, value):
    fbb = ttflat.Builder()
    return fbb.finish(table.create(fbb, **{field: fbb.create_vector(value)}))


def by_dumps_many(table, field, value):
    return bytes(table.dumps_many([{field: value}]))


def by_replace(table, field, value):
    binary = samples.binary()
    operations = binary.root.programs[0].operations
    views = [operations[1].type, operations[0].type.out, operations[0].type.out.desc]
    (view,) = (view for view in views if isinstance(view, table))
    return binary.replace({view: {field: value}}).to_bytes()


TABLE_WRITERS = [by_dumps, by_create, by_add, by_dumps_many, by_replace]
any_writer = pytest.mark.parametrize("write", TABLE_WRITERS)
any_vector_writer = pytest.mark.parametrize("write", [*TABLE_WRITERS, by_create_vector])


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def spellings(numbers, dtypes):
    yield tuple(numbers)
    yield collections.deque(numbers)
    yield [Index(number) for number in numbers]
    yield [np.int64(number) for number in numbers]
    yield array.array("q", numbers)
    yield memoryview(array.array("h", numbers))
    yield np.array(numbers, object)
    for dtype in dtypes:
        for values in (np.array(numbers, dtype), np.repeat(np.array(numbers, dtype), 2)[::2]):
            yield values
            yield memoryview(values)


@any_vector_writer
@pytest.mark.parametrize("numbers", [[1, 300, 7], []])
def test_the_same_integers_give_the_same_vector(write, numbers):
    expected = write(fb.TensorDesc, "shape", numbers)
    for value in spellings(numbers, ["i2", "u2", "i4", ">i4", "u4", "i8"]):
        assert write(fb.TensorDesc, "shape", value) == expected, repr(value)


@any_vector_writer
def test_the_same_integers_give_the_same_payload(write):
    numbers = [1, 200]
    expected = write(fb.ConstantOp, "input", numbers)
    raw = [bytes(numbers), bytearray(numbers), memoryview(bytes(numbers)).cast("c")]
    for value in [*raw, *spellings(numbers, ["u1", "i2", ">i4", "i8"])]:
        assert write(fb.ConstantOp, "input", value) == expected, repr(value)


@any_vector_writer
@pytest.mark.parametrize(
    ("numbers", "kind", "message"),
    [
        ([1, 2**31], ValueError, r"shape\[1\].*found 2147483648"),
        ([1.5, 2.0], TypeError, r"shape\[0\].*expected an integer"),
    ],
)
def test_a_number_that_does_not_fit_is_refused_in_any_container(write, numbers, kind, message):
    for value in (numbers, np.array(numbers), memoryview(np.array(numbers))):
        with pytest.raises(kind, match=message):
            write(fb.TensorDesc, "shape", value)


@any_writer
def test_an_object_with_index_is_an_integer(write):
    expected = write(fb.TensorRef, "global_id", 7)
    for value in (Index(7), np.uint8(7), np.array(7)):
        assert write(fb.TensorRef, "global_id", value) == expected


def test_programs_and_views_take_objects_with_index(tmp_path):
    def results(n):
        program = ttflat.TTNNProgram()
        x = program.repeat_interleave(program.input([n(32), n(32)]), n(2), n(1))
        program.output(program.sum(program.reshape(x, (n(64), n(32))), n(0)))
        binary = ttflat.save(tmp_path / "a.ttnn", program)
        metal = ttflat.MetalProgram()
        metal.buffer((n(64), n(32)), grid=(n(2), n(1)), address=n(1 << 18))
        return [
            binary.to_bytes(),
            ttflat.save(tmp_path / "a.ttm", metal).to_bytes(),
            binary.root.programs[n(0)].to_json(indent=n(1)),
            binary.ops(n(0)),
            binary.graph(n(0)),
            binary.size(n(1)),
            binary.slice(n(1), n(3), n(0)).to_bytes(),
        ]

    assert results(Index) == results(int)


@any_vector_writer
@pytest.mark.parametrize("dtype", ["i4", "i8"])
def test_a_masked_value_is_never_written(write, dtype):
    plain = write(fb.TensorDesc, "shape", [1, 300])
    assert write(fb.TensorDesc, "shape", np.ma.array([1, 300], dtype, mask=False)) == plain
    for masked in (np.ma.array([1, 300], dtype, mask=[0, 1]), [1, np.ma.array(300, dtype, mask=1)]):
        with pytest.raises(ValueError, match=r"masked.*filled"):
            write(fb.TensorDesc, "shape", masked)


def test_a_masked_value_in_a_column_is_never_written():
    rows = np.ma.array([[1, 12345], [2, 3]], mask=[[0, 1], [0, 0]])
    padded = fb.TensorDesc.loads_many(fb.TensorDesc.dumps_many({"shape": rows}), revision="newest")
    assert [list(desc.shape) for desc in padded] == [[1], [2, 3]]
    for columns in (
        {"shape": rows[:, ::-1]},
        {"shape": list(rows)},
        {"shape": rows[0], "mesh_shape": [[1]]},
    ):
        with pytest.raises((TypeError, ValueError), match=r"masked|found nothing"):
            fb.TensorDesc.dumps_many(columns)


def test_a_memoryview_of_floats_is_not_taken_for_bytes():
    view = memoryview(np.ones(2, "f"))
    with pytest.raises(TypeError, match="cast"):
        fb.ConstantOp.dumps({"input": view})
    assert fb.ConstantOp.dumps({"input": view.cast("B")}) == fb.ConstantOp.dumps(
        {"input": bytes(view)}
    )


def test_a_vector_becomes_an_array_by_numpys_rule():
    shape = samples.binary().root.programs[0].inputs[0].desc.shape
    assert np.shares_memory(shape.__array__(np.dtype("i4"), copy=False), shape.__array__())
    assert not np.shares_memory(shape.__array__(copy=True), shape.__array__())
    assert shape.__array__(np.dtype("i8")).tolist() == [4, 8]
    with pytest.raises(ValueError, match="without a copy"):
        shape.__array__(np.dtype("i8"), copy=False)


def failing(base, method, error, **others):
    def fail(*_):
        raise error

    return types.new_class(
        "Failing", (base,), {}, lambda body: body.update({method: fail}, **others)
    )()


def failing_sequence(error):
    return failing(collections.abc.Sequence, "__getitem__", error, __len__=lambda _: 2)


def failing_mapping(error):
    others = {"__len__": lambda _: 1, "__iter__": lambda _: iter(["shape"])}
    return failing(collections.abc.Mapping, "__getitem__", error, **others)


KINDS = [KeyboardInterrupt, MemoryError, OSError, TypeError, ValueError, OverflowError]


@any_writer
@pytest.mark.parametrize("kind", KINDS)
def test_the_callers_exception_comes_through_a_builder(write, kind):
    error = kind("the caller's own")
    for arguments in [
        (fb.TensorDesc, "shape", failing_sequence(error)),
        (fb.TensorDesc, "shape", [1, failing(object, "__index__", error)]),
        (fb.TensorRef, "global_id", failing(object, "__index__", error)),
        (fb.TensorRef, "desc", failing_mapping(error)),
    ]:
        with pytest.raises(kind) as caught:
            write(*arguments)
        assert caught.value is error


@pytest.mark.parametrize("kind", KINDS)
def test_the_callers_exception_comes_through_any_call(kind, tmp_path):
    error = kind("the caller's own")
    index = failing(object, "__index__", error)
    path = failing(object, "__fspath__", error)
    values = failing(object, "__array__", error)
    program = ttflat.TTNNProgram()
    x = program.input((32, 32))
    calls = [
        lambda: ttflat.Builder().create_vector(failing_sequence(error)),
        lambda: ttflat.dumps({"programs": failing_sequence(error)}, "ttnn"),
        lambda: fb.TensorRef.dumps_many(failing_sequence(error)),
        lambda: fb.TensorRef.dumps_many({"global_id": [index]}),
        lambda: fb.TensorRef.loads_many(path, revision="newest"),
        lambda: program.input(failing_sequence(error)),
        lambda: program.constant(values),
        lambda: program.reshape(x, [index]),
        lambda: program.softmax(x, index),
        lambda: program.sum(x, index),
        lambda: program.add(x, index),
        lambda: program.op(fb.SoftmaxOp, in_=x, dimension=index),
        lambda: ttflat.MetalProgram().buffer((32, 32), grid=[index, 1]),
        lambda: samples.binary().ops(index),
        lambda: samples.binary().slice(0, 1, index),
        lambda: samples.binary().save(path),
        lambda: ttflat.open(path),
        lambda: ttflat.check(path),
        lambda: ttflat.revision(path),
        lambda: ttflat.system_desc("n150", like=path),
        lambda: ttflat.load_checkpoint(path),
    ]
    for number, call in enumerate(calls):
        with pytest.raises(kind) as caught:
            call()
        assert caught.value is error, number
