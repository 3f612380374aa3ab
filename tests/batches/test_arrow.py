"""Batches to and from pyarrow, polars and pandas."""

import struct
import subprocess
import sys

import pytest

import ttflat
import ttflat.ttnn as fb
from support import messages, needs
from support.messages import dicts, dumps, loads

UNIONS = [
    {
        "params_type": "RequantizeOpParams",
        "params": {"in_scale_type": "PerTensorScale", "in_scale": {"scale": 1}},
        "axis": 2,
    },
    {
        "params_type": "QuantizeDequantizeOpParams",
        "params": {"scale_type": "PerAxisScale", "scale": {}},
    },
    {},
]


@pytest.fixture
def pa():
    return needs.module("pyarrow", "arrow")


def test_types_and_nulls(pa):
    table = pa.table(loads(messages.stream(2)))
    assert table.schema.field("repeats").type == pa.uint32()
    config = table.schema.field("memory_config").type
    assert pa.types.is_dictionary(config.field("buffer_type").type)
    first, second = table.to_pylist()
    assert first["memory_config"] is None
    assert second["memory_config"]["buffer_type"] == "L1"
    assert second["input"]["desc"]["shape"] == [1, 1]
    assert second["input"]["desc"]["mesh_shape"] is None
    assert pa.table(loads(b"")).schema == table.schema


def test_arrow_made_from_dicts_is_taken(pa):
    table = fb.EltwiseQuantizationOp
    expected = dicts(dumps(UNIONS, table), table)
    assert dicts(dumps(pa.Table.from_pylist(UNIONS), table), table) == expected
    assert dicts(dumps(pa.array(UNIONS), table), table) == expected


@pytest.mark.parametrize("through", ["pyarrow", "polars", "pandas", "parquet", "slices"])
def test_the_trip_there_and_back_loses_nothing(through, pa, tmp_path):
    for table, data in [
        (messages.OP, messages.stream(300)),
        (fb.EltwiseQuantizationOp, dumps(UNIONS * 100, fb.EltwiseQuantizationOp)),
    ]:
        batch = loads(data, table)
        frame = pa.table(batch)
        if through == "polars":
            frame = needs.module("polars", "arrow").DataFrame(batch)
        elif through == "pandas":
            frame = frame.to_pandas(types_mapper=needs.module("pandas").ArrowDtype)
        elif through == "parquet":
            parquet = needs.module("pyarrow.parquet", "arrow")
            parquet.write_table(frame, tmp_path / "ops.parquet")
            frame = parquet.read_table(tmp_path / "ops.parquet")
        elif through == "slices":
            frame = pa.concat_tables([frame[:3], frame[3:3], frame[3:101], frame[101:]])
        assert dicts(dumps(frame, table), table) == dicts(data, table)


def test_a_data_frame_may_name_its_columns_by_paths(pa):
    columns = {"out.global_id": [1, None], "out.desc.shape": [[2], None], "dim": [3, 4]}
    expected = dicts(
        dumps([{"out": {"global_id": 1, "desc": {"shape": [2]}}, "dim": 3}, {"dim": 4}])
    )
    polars = needs.module("polars", "arrow")
    frame = polars.DataFrame(columns)
    chunked = {path: pa.table(columns)[path] for path in columns}
    for rows in (pa.table(columns), frame, frame.to_dict(), chunked):
        assert dicts(dumps(rows)) == expected


def test_a_series_of_structs_keeps_its_names():
    polars = needs.module("polars", "arrow")
    series = polars.concat([polars.Series([{"x": 16, "y": 32}])] * 2, rechunk=False)
    batch = loads(dumps({"tile_shape": series}, fb.MemoryDesc), fb.MemoryDesc)
    assert [(desc.tile_shape.y, desc.tile_shape.x) for desc in batch] == [(32, 16)] * 2


def test_invalid_arrow_is_refused(pa):
    for texts in [
        pa.array([b"ok", b"\xff\xfe"]).view(pa.string()),
        pa.DictionaryArray.from_arrays([5, 5], ["a"], safe=False),
    ]:
        with pytest.raises(ValueError, match="Arrow data cannot be read"):
            dumps({"loc_info": texts}, fb.Operation)


def test_the_index_of_a_filtered_pandas_frame_is_no_column(pa):
    frame = needs.module("pandas").DataFrame({"dim": [1, 5, 2, 7, 9]})
    assert dumps(frame[frame.dim > 2]) == dumps({"dim": [5, 7, 9]})


def test_wrong_arrow_is_named_by_its_row_in_the_whole_stream(pa):
    good = pa.table({"repeats": [1, 2, 3]})
    with pytest.raises(ValueError, match=r"rows\[4\].RepeatInterleaveOp.repeats"):
        dumps(pa.concat_tables([good, pa.table({"repeats": [1, -1]})]))
    with pytest.raises(TypeError, match="Arrow type Date32"):
        dumps(pa.table({"repeats": pa.array([1], pa.date32())}))
    with pytest.raises(TypeError, match="repeets"):
        dumps(pa.table({"repeets": pa.array([], pa.int8())}))


def test_an_undeclared_member_is_named_by_its_row(pa):
    data = bytearray(dumps({"buffer_type": ["DRAM", "DRAM", "L1"]}, fb.MemoryConfig))
    others = dumps({"buffer_type": ["DRAM"] * 3}, fb.MemoryConfig)
    data[next(index for index, byte in enumerate(others) if data[index] != byte)] = 99
    batch = loads(data, fb.MemoryConfig)
    for read in (batch.__arrow_c_stream__, lambda: batch.columns("buffer_type")):
        with pytest.raises(ttflat.FormatError, match=r"rows\[2\].MemoryConfig.buffer_type.*99"):
            read()


@pytest.mark.parametrize("name", ["wide_resnet50", "zimage_conv"])
def test_the_operations_of_a_real_program_survive_parquet(name, pa, tmp_path):
    parquet = needs.module("pyarrow.parquet", "arrow")
    operations = ttflat.open(needs.corpus_file(f"programs/{name}.ttnn")).select(fb.Operation)
    members = [f"type.{member}" for member in sorted({op.type_type for op in operations})]
    table = operations.to_arrow("type_type", *members, "debug_info", "loc_info")
    parquet.write_table(pa.table(table), tmp_path / "ops.parquet")
    data = fb.Operation.dumps_many(parquet.read_table(tmp_path / "ops.parquet"))
    again = fb.Operation.iter_loads(data, revision=operations.revision)
    assert [op.to_dict() for op in again] == [op.to_dict() for op in operations]


def test_a_slice_takes_only_its_own_rows_even_if_others_are_invalid(pa):
    texts = pa.array([b"\xff", b"a", b"b", b"\xff"]).view(pa.string())
    offsets = pa.array([0, 1, 2, 3, 4], pa.int32())
    inputs = pa.ListArray.from_arrays(offsets, pa.array([{"global_id": n} for n in (-1, 1, 2, -1)]))
    rows = dicts(dumps(pa.table({"name": texts, "inputs": inputs})[1:3], fb.Program), fb.Program)
    assert [(row["name"], row["inputs"][0]["global_id"]) for row in rows] == [("a", 1), ("b", 2)]


def test_the_bytes_under_a_null_may_be_anything(pa):
    buffers = [b"\x02", struct.pack("<3i", 0, 2, 6), b"\xc3\xffDRAM"]
    names = pa.Array.from_buffers(pa.string(), 2, [pa.py_buffer(buffer) for buffer in buffers])
    first, second = loads(dumps({"memory_config.buffer_type": names}))
    assert (first.memory_config, second.memory_config.buffer_type) == (None, "DRAM")


def test_a_column_may_be_any_stream_with_chunks_of_its_own(pa):
    class OnlyAStream:
        __arrow_c_stream__ = pa.chunked_array([[7], [], [8, 9]]).__arrow_c_stream__

    rows = loads(dumps({"repeats": OnlyAStream(), "dim": pa.chunked_array([[1, 2], [3]])}))
    assert [(op.repeats, op.dim) for op in rows] == [(7, 1), (8, 2), (9, 3)]


def test_each_chunk_of_a_column_may_have_its_own_dictionary(pa):
    # Together the dictionaries have more entries than their keys can number.
    parts = [[f"{letter}{number}" for number in range(120)] for letter in "xy"]
    keys = pa.array(range(120), pa.int8())
    column = pa.chunked_array([pa.DictionaryArray.from_arrays(keys, part) for part in parts])
    batch = loads(dumps({"loc_info": column}, fb.Operation), fb.Operation)
    assert [op.loc_info for op in batch] == parts[0] + parts[1]


@pytest.mark.parametrize("kind", [OSError, MemoryError, ValueError])
def test_a_stream_that_fails_raises_its_kind_of_error(kind, pa):
    first = pa.record_batch({"dim": [1]})

    def chunks():
        yield first
        raise kind("no more")

    with pytest.raises(kind, match=r"Arrow stream failed.*no more"):
        dumps(pa.RecordBatchReader.from_batches(first.schema, chunks()))


def test_a_long_stream_of_small_chunks_keeps_its_order_and_its_row_numbers(pa):
    table = pa.table({"repeats": [*range(1000), -1]})
    batch = loads(dumps(table[:1000].to_reader(max_chunksize=3)))
    assert batch.columns("repeats")["repeats"].tolist() == list(range(1000))
    with pytest.raises(ValueError, match=r"rows\[1000\]"):
        dumps(table.to_reader(max_chunksize=3))


def test_arrow_needs_no_import():
    code = (
        "import sys, ttflat; op = ttflat.ttnn.TensorRef;"
        "op.loads_many(op.dumps_many([{}]), revision='newest').__arrow_c_stream__();"
        "assert not {'pyarrow', 'polars', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
