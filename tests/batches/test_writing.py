"""`dumps_many`: its forms of input, its errors, and its output."""

import pathlib
import sys

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart, messages, needs
from support.messages import OP, REVISION, dicts, dumps, loads


def same_as_rows(columns, rows, table=OP):
    assert dicts(dumps(columns, table), table) == dicts(dumps(rows, table), table)


def test_rows_give_the_bytes_of_dumps():
    expected = messages.stream(50)
    assert dumps(messages.row(index) for index in range(50)) == expected
    assert dicts(OP.dumps_many(list(loads(expected)))) == dicts(expected)
    assert dumps([]) == b""


def test_views_keep_their_revision():
    old = ttflat.revision("2025-03-01")
    data = fb.TensorRef.dumps_many([{"global_id": 3, "size": 9}], revision=old)
    assert fb.TensorRef.dumps_many(fb.TensorRef.loads_many(data, revision=old)) == data


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4", "O"])
def test_integers_of_any_type_and_stride(dtype):
    values = np.arange(24).astype(dtype).reshape(4, 6)
    columns = {"repeats": values[::-1, 1], "out.desc.shape": values[:, ::2]}
    rows = [
        {"repeats": 19 - 6 * row, "out": {"desc": {"shape": [6 * row, 6 * row + 2, 6 * row + 4]}}}
        for row in range(4)
    ]
    same_as_rows(columns, rows)


def test_an_unaligned_array_is_taken():
    values = np.frombuffer(b"\0" + np.arange(3, dtype="u4").tobytes(), "u4", offset=1)
    assert loads(dumps({"repeats": values})).columns("repeats")["repeats"].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "names",
    [
        ["L1", "DRAM"],
        np.array(["L1", "DRAM"]),
        np.array(["L1", "DRAM"], object),
        [ttflat.common.BufferType.L1, ttflat.common.BufferType.DRAM],
    ],
)
def test_enums_by_name(names):
    rows = [{"memory_config": {"buffer_type": name}} for name in ("L1", "DRAM")]
    same_as_rows({"memory_config.buffer_type": names}, rows)


def test_a_value_with_no_level_for_rows_is_for_all_rows():
    layout = {"memory_desc": {"tile_shape": (32, 16)}}
    columns = {"dim": [1, 2], "repeats": 3, "out.desc.shape": [5, 6], "input.desc.layout": layout}
    columns |= {"out.desc.mesh_shape": np.array([1, 2]), "input.desc.shape": [[7], []]}
    columns["out.desc.layout.memory_desc.tile_shape"] = (32, 16)
    out = {"desc": {"shape": [5, 6], "mesh_shape": [1, 2], "layout": layout}}
    rows = [
        {
            "dim": dim,
            "repeats": 3,
            "out": out,
            "input": {"desc": {"shape": shape, "layout": layout}},
        }
        for dim, shape in [(1, [7]), (2, [])]
    ]
    same_as_rows(columns, rows)


@pytest.mark.parametrize(
    "columns",
    [
        {"tile_shape": np.array([[1, 2], [3, 2]])},
        {"tile_shape": [(1, 2), (3, 2)]},
        {"tile_shape": [{"y": 1, "x": 2}, {"x": 2, "y": 3}]},
        {"tile_shape.x": 2, "tile_shape.y": np.array([1, 3])},
    ],
)
def test_structs(columns):
    same_as_rows(columns, [{"tile_shape": (1, 2)}, {"tile_shape": (3, 2)}], fb.MemoryDesc)


def test_a_dict_that_holds_arrays_is_a_group_of_columns():
    columns = {"out": {"global_id": np.arange(2), "desc": {"shape": np.array([5, 6])}}}
    same_as_rows(columns, [{"out": {"global_id": id, "desc": {"shape": [5, 6]}}} for id in (0, 1)])


def test_what_is_masked_is_absent():
    ids = np.ma.array([1, -2, 3], mask=[False, True, False])
    shapes = np.ma.array([[1, 2], [3, 4], [5, 6]], mask=[[1, 1], [1, 1], [0, 0]])
    rows = [{"out": {"global_id": 1}}, {}, {"out": {"global_id": 3, "desc": {"shape": [5, 6]}}}]
    same_as_rows({"out.global_id": ids, "out.desc.shape": shapes}, rows)


def test_a_path_goes_through_a_union_by_its_member():
    table = fb.EltwiseQuantizationOp
    columns = {
        "params.RequantizeOpParams.in_scale.PerTensorScale.scale": [1, None, None],
        "params.QuantizeDequantizeOpParams.scale.PerAxisScale": [None, {}, None],
    }
    rows = [
        {
            "params_type": "RequantizeOpParams",
            "params": {"in_scale_type": "PerTensorScale", "in_scale": {"scale": 1}},
        },
        {
            "params_type": "QuantizeDequantizeOpParams",
            "params": {"scale_type": "PerAxisScale", "scale": {}},
        },
        {},
    ]
    same_as_rows(columns, rows, table)
    same_as_rows(columns | {"params_type": [row.get("params_type") for row in rows]}, rows, table)
    with pytest.raises(ValueError, match=r"rows\[1\].*params_type names another member"):
        dumps(columns | {"params_type": "RequantizeOpParams"}, table)
    with pytest.raises(ValueError, match=r"rows\[1\].*one member, but this row has both"):
        dumps(
            columns | {"params.RequantizeOpParams.in_scale.PerTensorScale.scale": [1, 1, None]},
            table,
        )


@pytest.mark.parametrize(
    ("columns", "kind", "message"),
    [
        ({"repeats": np.array([1, -1])}, ValueError, r"rows\[1\].RepeatInterleaveOp.repeats.*-1"),
        ({"dim": np.array([0, 2**31])}, ValueError, r"rows\[1\].*dim.*2147483648"),
        ({"dim": np.array([0, 2**64 - 1], "u8")}, ValueError, r"rows\[1\].*dim"),
        ({"dim": np.array([1.0, 2.5])}, TypeError, r"rows\[1\].*expected an integer"),
        ({"dim": np.array([True])}, TypeError, r"rows\[0\].*expected an integer"),
        ({"dim": [1, "2"]}, TypeError, r"rows\[1\].*expected an integer"),
        ({"out.desc.shape": np.array([[1, 2], [3, 2**40]])}, ValueError, r"rows\[1\].*shape\[1\]"),
        ({"out.desc.shape": np.ma.array([[1, 2]], mask=[[1, 0]])}, TypeError, r"shape\[0\]"),
        ({"memory_config.buffer_type": ["L1", "L2"]}, ValueError, r"rows\[1\].*\"L2\""),
        ({"dim": np.zeros((2, 2), int)}, TypeError, r"rows\[0\].*dim"),
        ({"dim": [1, 2], "repeats": [1]}, ValueError, 'equal length.*"dim" has 2.*"repeats" has 1'),
        ({"dim": 1}, ValueError, "number of rows"),
        ({"out.globl_id": [1]}, TypeError, "globl_id"),
        ({"out..x": [1]}, ValueError, "expected a path"),
        ({"out": [{}], "out.global_id": [1]}, ValueError, "another column"),
        ({3: [1]}, TypeError, "name"),
        ([{}, {"dim": "x"}], TypeError, r"rows\[1\].RepeatInterleaveOp.dim"),
        ("rows", TypeError, "expected rows"),
    ],
)
def test_wrong_input_is_named(columns, kind, message):
    with pytest.raises(kind, match=message):
        dumps(columns)


def test_neither_bytes_nor_errors_depend_on_threads():
    columns = messages.many_columns(70_000)
    assert dumps(columns, threads=1) == dumps(columns, threads=2) == dumps(columns, threads=5)
    columns["out.global_id"][[40_000, 69_000]] = -1
    for threads in (1, 3):
        with pytest.raises(ValueError, match=r"rows\[40000\]"):
            dumps(columns, threads=threads)
    with pytest.raises(ValueError, match="threads"):
        dumps(columns, threads=0)


@pytest.mark.parametrize("rows", [[{"dim": 1}, {"dim": 2}], {"dim": [1, 2]}])
def test_out_is_filled_from_its_start(rows):
    expected = dumps(rows)
    out = bytearray(b"\xff" * 200)
    assert dumps(rows, out=out) == expected
    assert out == expected.ljust(200, b"\xff")
    small = bytearray(len(expected) - 1)
    with pytest.raises(ValueError, match=f"take {len(expected)} bytes"):
        dumps(rows, out=small)
    assert not any(small)
    with pytest.raises(ValueError, match="writable"):
        dumps(rows, out=bytes(200))


def test_writing_into_out_keeps_no_object():
    # Python shares the integers up to 256, so the size must be larger for a leak of one to show.
    rows, out = [{"dim": 1}] * 50, bytearray(5000)
    assert len(dumps(rows, out=out)) > 256
    before = sys.getallocatedblocks()
    for _ in range(3000):
        dumps(rows, out=out)
    assert sys.getallocatedblocks() - before < 1000


def test_out_must_not_hold_a_column():
    memory = np.arange(1000, dtype="u4")
    with pytest.raises(ValueError, match="overlap"):
        dumps({"repeats": memory[:10]}, out=memory)
    with pytest.raises(ValueError, match="overlap"):
        dumps(needs.module("pyarrow", "arrow").table({"repeats": memory[:10]}), out=memory)


@pytest.mark.parametrize("sizes", [[10**6] + [0] * 3000, [0] * 3000 + [10**6] * 9, [999] * 9000])
@pytest.mark.parametrize("form", [list, iter])
def test_the_result_is_exact_however_badly_the_first_rows_predict_it(sizes, form):
    rows = [{"loc_info": "x" * size} for size in sizes]
    data = dumps(form(rows), fb.Operation)
    assert type(data) is bytes
    assert data == b"".join(fb.Operation.dumps(row) for row in rows)
    assert sys.getsizeof(data) < len(data) + 100


def write_a_large_first_row_under_a_cap():
    import resource

    rows = [{"loc_info": "x" * (40 << 20)}] + [{"loc_info": "y"}] * 1000
    pages = int(pathlib.Path("/proc/self/statm").read_text().split()[0])
    room = pages * resource.getpagesize() + (300 << 20)
    resource.setrlimit(resource.RLIMIT_AS, (room, room))
    assert len(dumps(rows, fb.Operation)) < 41 << 20


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.usefixtures("no_reserved_memory")
def test_a_large_first_row_does_not_claim_memory_for_all():
    apart.run(write_a_large_first_row_under_a_cap)


def test_the_callers_exception_comes_through():
    def rows():
        yield {}
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dumps(rows())


def test_series_of_pandas():
    pd = needs.module("pandas")
    columns = {
        "out.global_id": pd.Series([1, None], dtype="Int64"),
        "dim": pd.Series([3, 4], index=[9, 8]),
        "memory_config.buffer_type": pd.Series([None, "L1"], dtype="category"),
    }
    rows = [{"out": {"global_id": 1}, "dim": 3}, {"dim": 4, "memory_config": {"buffer_type": "L1"}}]
    same_as_rows(columns, rows)


def test_a_message_names_no_newer_field():
    with pytest.raises(ttflat.RevisionError, match="local_shape"):
        OP.dumps_many({"out.desc.local_shape": [[1]]}, revision="2025-03-01")
    assert OP.dumps_many({"dim": [1]}) == OP.dumps_many({"dim": [1]}, revision=REVISION)


def test_text_of_no_width_is_a_column_of_empty_strings():
    column = np.ndarray(3, "U0")
    same_as_rows({"debug_info": column}, [{"debug_info": ""}] * 3, fb.Operation)


@pytest.mark.parametrize("corner", [lambda x, y: {"x": x, "y": y}, lambda x, y: (x, y)])
def test_dicts_of_nested_structs_are_told_from_their_members(corner):
    a, b = ({"start_coord": corner(0, n), "end_coord": corner(n, 7)} for n in (1, 2))
    rows = [{"core_ranges": [a, b]}, {"core_ranges": [b]}]
    same_as_rows({"core_ranges": [[a, b], [b]]}, rows, fb.CoreRangeSet)

    # With one level of lists less, the value is one vector for all rows. That also holds if each
    # range is a pair of corners.
    for value in ([a, b], [list(a.values()), list(b.values())]):
        columns = {
            "out.global_id": [1, 2, 3],
            "memory_config.shard_spec.core_range_set.core_ranges": value,
        }
        found = loads(dumps(columns))
        assert [len(row.memory_config.shard_spec.core_range_set.core_ranges) for row in found] == [
            2
        ] * 3


@pytest.mark.filterwarnings("error")
def test_array_columns_of_any_alignment_give_no_warning():
    unaligned = np.frombuffer(b"x" + np.arange(4, dtype="u4").tobytes(), "u4", offset=1)
    for column in (unaligned, np.arange(4), np.ma.masked_array(np.arange(4))):
        same_as_rows({"repeats": column}, [{"repeats": number} for number in range(4)])
