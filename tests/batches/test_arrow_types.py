"""The Arrow type of a batch depends on its table, its revision and its paths, never on the rows."""

import pickle

import pytest

import ttflat
import ttflat.ttnn as fb
from support import messages, needs
from support.messages import REVISION, dicts, dumps, loads

OPERATIONS = [
    {"type_type": "EltwiseUnaryOp", "type": {"type": "Relu"}, "loc_info": "first"},
    {"type_type": "ConcatOp", "type": {"inputs": [{"global_id": 4}, {"global_id": 5}], "dim": 1}},
    {
        "type_type": "Pool2dOp",
        "type": {"extra_params_type": "MaxPool2dExtraParams", "extra_params": {}},
    },
    {},
]
PATHS = ["type_type", "type.EltwiseUnaryOp", "type.ConcatOp", "type.Pool2dOp", "loc_info"]
OLD = ttflat.revision("4b6791a342")
STORED = needs.ROOT / "tests/stored/batches-5d711cc"


@pytest.fixture
def pa():
    return needs.module("pyarrow", "arrow")


@pytest.fixture
def parquet():
    return needs.module("pyarrow.parquet", "arrow")


@pytest.fixture
def batch():
    return loads(dumps(OPERATIONS, fb.Operation), fb.Operation)


@pytest.mark.parametrize("paths", [[], PATHS])
def test_any_rows_have_the_type_of_arrow_schema(paths, batch, pa):
    schema = fb.Operation.arrow_schema(REVISION, *paths)
    expected = pa.schema(schema)
    for rows in (batch, batch[:1], batch[3:], batch[:0]):
        table = rows.to_arrow(*paths)
        assert (table.schema, len(table)) == (schema, len(rows))
        assert pa.schema(table) == expected
        assert pa.table(table).schema.equals(expected, check_metadata=True)
    assert ": null" not in expected.to_string(truncate_metadata=False, element_size_limit=10**9)


def test_a_union_is_a_tag_and_a_field_for_every_member(batch, pa):
    table = pa.table(batch)
    table.validate(full=True)
    assert table["type_type"].to_pylist() == ["EltwiseUnaryOp", "ConcatOp", "Pool2dOp", None]
    assert len(table["type"].type) > 100
    members = [
        [name for name, body in (row or {}).items() if body is not None]
        for row in table["type"].to_pylist()
    ]
    assert members == [["EltwiseUnaryOp"], ["ConcatOp"], ["Pool2dOp"], []]


def test_members_that_do_not_occur_share_their_memory(pa):
    rows = 50_000
    data = dumps({"type.SoftmaxOp.dimension": list(range(rows))}, fb.Operation)
    table = pa.table(loads(data, fb.Operation))
    buffers = [buffer for chunk in table["type"].chunks for buffer in chunk.buffers() if buffer]
    assert len(buffers) > 10_000
    sizes = {buffer.address: buffer.size for buffer in buffers}
    assert sum(sizes.values()) < 40 * rows
    again = loads(dumps(table, fb.Operation), fb.Operation)
    assert pa.table(again.to_arrow("type.SoftmaxOp.dimension")) == pa.table(
        loads(data, fb.Operation).to_arrow("type.SoftmaxOp.dimension")
    )


def test_paths_stay_nested_and_go_through_vectors(batch, pa):
    table = pa.table(batch[:2].to_arrow("loc_info", "type.ConcatOp.inputs.global_id"))
    assert table.to_pylist() == [
        {"loc_info": "first", "type": {"ConcatOp": None}},
        {"loc_info": None, "type": {"ConcatOp": {"inputs": [{"global_id": 4}, {"global_id": 5}]}}},
    ]


@pytest.mark.parametrize(
    ("path", "kind", "message"),
    [
        ("type.Concat", TypeError, 'a member of the union OpType.*found "Concat"'),
        ("loc", TypeError, 'Operation has no field "loc"'),
        ("type.ConcatOp.inputs[0]", ValueError, "leave the index out"),
    ],
)
def test_a_wrong_path_is_named(path, kind, message, batch):
    for call in (batch.to_arrow, lambda path: fb.Operation.arrow_schema(REVISION, path)):
        with pytest.raises(kind, match=message):
            call(path)


def test_a_folder_of_parquet_files_with_other_members_loses_no_row(batch, pa, parquet, tmp_path):
    """One of the rows holds a table with no fields."""
    for row in range(len(batch)):
        table = pa.table(batch[row : row + 1].to_arrow(*PATHS))
        parquet.write_table(table, tmp_path / f"{row}.parquet")
    again = fb.Operation.dumps_many(parquet.read_table(tmp_path))
    assert dicts(again, fb.Operation) == [op.to_dict() for op in batch]


def test_a_tag_whose_member_was_left_out_is_refused(batch):
    with pytest.raises(ValueError, match=r"rows\[1\].*names a ConcatOp, but no column has one"):
        fb.Operation.dumps_many(batch.to_arrow("type_type", "type.EltwiseUnaryOp"))


def test_a_union_that_no_element_of_a_list_uses_survives_a_cast(pa):
    programs = loads(dumps([{"operations": OPERATIONS[:1] * 3}], fb.Program), fb.Program)
    table = pa.table(programs.to_arrow("operations.type.EltwiseUnaryOp"))
    assert table.cast(table.schema).equals(table)


def test_the_metadata_gives_dumps_many_its_revision(pa):
    data = fb.MemoryDesc.dumps_many([{"size": 2048}], revision=OLD)
    table = pa.table(fb.MemoryDesc.loads_many(data, revision=OLD))
    assert table.schema.metadata[b"ttflat.table"] == b"tt.target.ttnn.MemoryDesc"
    assert fb.MemoryDesc.loads(fb.MemoryDesc.dumps_many(table), revision=OLD).size == 2048
    with pytest.raises(ttflat.RevisionError, match="another layout"):
        fb.MemoryDesc.dumps_many(table, revision=REVISION)
    newer = table.replace_schema_metadata({**table.schema.metadata, b"ttflat.format": b"3"})
    with pytest.raises(ttflat.FormatError, match="upgrade ttflat"):
        fb.MemoryDesc.dumps_many(newer)


def test_another_revision_with_the_same_layout_is_taken(pa):
    data = ttflat.common.DeviceRef.dumps_many([{"global_id": 3}], revision=OLD)
    table = pa.table(ttflat.common.DeviceRef.loads_many(data, revision=OLD))
    assert dumps(table, ttflat.common.DeviceRef) == data


def test_a_requested_schema_must_have_as_many_fields(pa):
    batch = loads(messages.stream(2))
    with pytest.raises(ValueError, match="choose some with to_arrow"):
        pa.RecordBatchReader.from_stream(batch, schema=pa.schema([("dim", pa.int32())]))
    wider = pa.schema([("dim", pa.int64())])
    assert pa.table(batch.to_arrow("dim"), schema=wider).schema.types == wider.types


def test_what_release_5d711cc_stored_comes_back_whole(parquet):
    stored = pickle.loads((STORED / "operations.pickle").read_bytes())
    trees, revision = stored["trees"], ttflat.revision("e30ac5e1fa")
    assert [op.to_dict() for op in stored["batch"]] == trees
    assert (stored["view"].to_dict(), stored["batch"].revision) == (trees[0], revision)
    table = parquet.read_table(STORED / "operations.parquet")
    data = fb.Operation.dumps_many(table, revision=revision)
    assert [op.to_dict() for op in fb.Operation.iter_loads(data, revision=revision)] == trees
