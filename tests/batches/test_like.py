"""`dumps_many(..., like=)` takes the fields that have no column from a view or a dict."""

import copy
import functools
import random
import struct

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import needs, random_schemas
from support.records import FULL, ROWS, Record, batch, trees

OLD = ttflat.revision("2025-03-01")


@pytest.fixture(params=["view", "dict"])
def like(request):
    return batch([FULL])[0] if request.param == "view" else FULL


def changed(tree, changes):
    """A copy of `tree` with new values at some paths, which are tuples of keys."""
    tree = copy.deepcopy(tree)
    for path, value in changes.items():
        *parents, last = path if isinstance(path, tuple) else (path,)
        functools.reduce(lambda node, key: node[key], parents, tree)[last] = value
    return tree


def assert_changes(columns, like, *changes):
    expected = trees([changed(FULL, row) for row in changes])
    assert trees(columns, like=like) == expected
    if isinstance(columns, dict) and all(isinstance(value, list) for value in columns.values()):
        # So many rows are written by templates.
        many = {path: values * 20 for path, values in columns.items()}
        assert trees(many, like=like) == expected * 20


@pytest.mark.parametrize(
    ("path", "keys", "values"),
    [
        ("id", ["id"], [5, None]),
        ("limit", ["limit"], [None, 2]),
        ("leaf.id", ["leaf", "id"], [0, None]),
        ("leaf.name", ["leaf", "name"], [None, "new"]),
        ("box.corner.x", ["box", "corner", "x"], [7, 8]),
        ("box.sizes[1]", ["box", "sizes", 1], [7, 8]),
        ("part.Pair.left.id", ["part", "left", "id"], [None, 8]),
        ("part.Pair.count", ["part", "count"], [None, None]),
        ("parts[0].Leaf.id", ["parts", 0, "id"], [7, None]),
        ("parts[2].Point.x", ["parts", 2, "x"], [7, 8]),
        ("parts[3].Label", ["parts", 3], ["a", "b"]),
        ("leaves[0].id", ["leaves", 0, "id"], [None, 8]),
        ("leaves[1].name", ["leaves", 1, "name"], ["c", None]),
        ("leaves", ["leaves"], [[{"id": 1}], None]),
        ("shape[1]", ["shape", 1], [64, 128]),
        ("shape", ["shape"], [[1], None]),
        ("data[2]", ["data", 2], [1, 2]),
        ("names[0]", ["names", 0], ["p", "q"]),
        ("colors[0]", ["colors", 0], ["Green", "Blue"]),
        ("points[1].y", ["points", 1, "y"], [0.5, 1.5]),
        ("inner.id", ["inner", "id"], [1, None]),
    ],
)
def test_a_column_changes_its_field_and_no_other(path, keys, values, like):
    base = FULL | {"data": list(FULL["data"])}
    expected = trees([changed(base, {tuple(keys): value}) for value in values])
    assert trees({path: values}, like=like) == expected
    assert trees({path: values * 20}, like=like) == expected * 20


def test_a_template_writes_a_sweep_through_a_vector_of_tables(like):
    """A template puts strings behind the tables. One row alone is never given one."""
    alone = Record.dumps_many({"leaves[1].name": ["new"]}, like=like)
    together = Record.dumps_many({"leaves[1].name": ["new"] * 9}, like=like)
    assert together != alone * 9
    assert Record.loads_many(together)[8].to_dict() == Record.loads_many(alone)[0].to_dict()


def test_a_table_of_like_stays_where_its_only_column_is_masked():
    ids = np.ma.masked_equal([1, 0], 0)
    assert trees({"leaf.id": ids}, like={"leaf": {}}) == trees([{"leaf": {"id": 1}}, {"leaf": {}}])
    assert trees({"leaf.id": ids}, like={}) == trees([{"leaf": {"id": 1}}, {}])


def test_a_vector_may_grow_or_shrink_at_its_end(like):
    columns = {"shape[2]": [None, 1], "shape[3]": [None, 2], "leaves[2].id": [5, None]}
    first = {"shape": [4, 32], "leaves": [*FULL["leaves"], {"id": 5}]}
    assert_changes(columns, like, first, {"shape": [4, 32, 1, 2]})


def test_dicts_and_arrow_structs_are_laid_over_their_tables(like):
    pa = needs.module("pyarrow", "arrow")
    cells = [{"id": 1, "name": None}, None]
    changes = [{("leaf", "id"): 1, ("leaf", "name"): None}, {"leaf": None}]
    table = pa.table({"leaf": cells})
    frames = [table.to_pandas(), needs.module("polars", "arrow").DataFrame(table)]
    for rows in ({"leaf": cells}, {"leaf": table["leaf"]}, table, table.to_pylist(), *frames):
        assert_changes(rows, like, *changes)
    assert_changes(pa.concat_tables([table, table])[1:], like, changes[1], *changes)
    assert_changes({"id": [8], "leaf": {"id": 1}}, like, {"id": 8, ("leaf", "id"): 1})


def test_another_member_replaces_the_union_in_its_rows(like):
    leaf = {"part_type": "Leaf", "part": {"id": 1}}
    assert_changes({"part.Leaf.id": [1, None]}, like, leaf, {})
    columns = {"part.Leaf.id": [1, None, None], "part.Pair.count": [None, 4, None]}
    changes = [leaf, {("part", "count"): 4}, {("part", "count"): None}]
    assert_changes(columns, like, *changes)
    absent = {"part_type": None, "part": None}
    assert_changes(columns | {"part_type": ["Leaf", "Pair", None]}, like, *changes[:2], absent)
    assert_changes({"part_type": ["Pair", "NONE"]}, like, {}, absent)
    point = {("parts_type", 0): "Point", ("parts", 0): (1, 2)}
    assert_changes({"parts[0].Point": [(1, 2), None]}, like, point, {})


@pytest.mark.parametrize("row", ROWS[2:])
def test_any_kind_of_member_stays_where_no_other_is_given(row):
    leaf = row | {"part_type": "Leaf", "part": {"id": 1}}
    for like in (row, batch([row])[0]):
        assert trees({"part.Leaf.id": [1, None] * 9}, like=like) == trees([leaf, row] * 9)
        assert trees({"big": [0] * 9}, like=like) == trees([row] * 9)


def test_a_union_in_the_form_of_to_dict_is_laid_over_the_same_member(like):
    pa = needs.module("pyarrow", "arrow")
    rows = [{"part_type": "Pair", "part": {"count": 1}}, {"part_type": "Leaf", "part": {"id": 1}}]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    for given in (rows, columns, pa.Table.from_pylist(rows)):
        assert_changes(given, like, {("part", "count"): 1}, rows[1])
    for part in ({"count": 1}, {"Pair": {"count": 1}, "Leaf": None}):
        assert_changes([{"part": part}], like, {("part", "count"): 1})


def test_rows_are_laid_over_like_and_a_view_has_all_its_fields(like):
    rows = [{}, {"leaf": {"id": 1}, "name": None, "box": {"corner": {"x": 3}}}, {"part": None}]
    second = {("leaf", "id"): 1, "name": None, ("box", "corner", "x"): 3}
    assert_changes(iter(rows * 200), like, *[{}, second, {"part": None, "part_type": None}] * 200)
    assert trees(list(batch(ROWS)), like=like) == trees(ROWS)
    assert Record.dumps_many([], like=like) == b""


def test_a_dict_may_leave_required_fields_and_parts_of_structs_to_the_columns():
    table = ttflat.load_schema(b"""
        struct P { x: int; y: int; } table A { n: int; } union U { A }
        table T { name: string (required); p: P; u: U; }
    """)["T"]
    like = {"p": {"y": 2}, "u_type": "A"}
    found = trees({"name": ["a"], "p.x": [1], "u.A.n": [3]}, table, like=like)
    assert found == [{"name": "a", "p": {"x": 1, "y": 2}, "u_type": "A", "u": {"n": 3}}]


def test_the_bits_of_a_view_are_kept():
    """Neither a signalling NaN nor an undeclared member survives `to_dict`."""
    marker, signalling = struct.pack("<f", 1234.5), struct.pack("<I", 0x7FA00001)
    box = FULL["box"] | {"corner": {"x": 1, "y": 1234.5}}
    tree = {"single": 1234.5, "scales": [1234.5, 1], "box": box, "ratio": -0.0, "color": "Blue"}
    message = Record.dumps(tree).replace(marker, signalling)
    other = Record.dumps(tree | {"color": "Red"}).replace(marker, signalling)
    message = bytes(a if a == b else 77 for a, b in zip(message, other, strict=True))
    for count in (1, 20):
        columns = {"box.corner.x": [2] * count, "scales[1]": 2}
        data = Record.dumps_many(columns, like=Record.loads(message))
        assert data.count(signalling) == 3 * count
        row = Record.loads_many(data)[-1]
        assert (row.color, str(row.ratio), row.limit, row.leaf) == (77, "-0.0", None, None)


def test_a_large_vector_of_a_view_reaches_every_row():
    data = random.Random(0).randbytes(1 << 21)
    like = batch([{"data": data}])[0]
    for rows in ({"id": np.arange(9)}, [{"id": 1}, {"id": 2}]):
        assert {row.to_dict()["data"] for row in batch(rows, like=like)} == {data}


def test_the_revision_is_that_of_the_view():
    message = fb.TensorRef.dumps({"global_id": 1, "size": 9}, revision=OLD)
    like = fb.TensorRef.loads(message, revision=OLD)
    pa = needs.module("pyarrow", "arrow")
    for rows in ({"global_id": [2]}, pa.table({"global_id": [2]}), [{"global_id": 2}]):
        row = fb.TensorRef.loads(fb.TensorRef.dumps_many(rows, like=like), revision=OLD)
        assert (row.global_id, row.size) == (2, 9)
        with pytest.raises(ttflat.RevisionError, match=r"like.*another layout"):
            fb.TensorRef.dumps_many(rows, like=like, revision="newest")
    with pytest.raises(ttflat.RevisionError, match="another layout"):
        fb.RepeatInterleaveOp.dumps_many({"out.global_id": [2]}, like={"out": like})


@pytest.mark.parametrize(
    ("rows", "like", "kind", "message"),
    [
        ({"id": [1]}, batch([FULL])[0].leaf, TypeError, "like.*found a view of a Leaf"),
        ({"id": [1]}, [1], TypeError, "like.*expected a dict or a view"),
        ({"id": [1]}, {"nmae": "x"}, TypeError, 'like.*no field "nmae"'),
        ({"id": [1]}, {"big": 1.0}, TypeError, "big.*expected an integer"),
        ({"leaf.id": [1]}, {"leaf": 3}, TypeError, "leaf.*like.*expected the table"),
        ({"id": [1]}, {"part": {"id": 1}}, ValueError, "like.*part_type is needed"),
        ({"id": 1}, FULL, ValueError, "number of rows"),
        ({"part_type": ["Pair", "Leaf"]}, FULL, ValueError, r"rows\[1\].*part_type"),
        ({"part.Leaf.id": [1], "part.Pair.count": [1]}, FULL, ValueError, r"rows\[0\].*both"),
        ({"shape[0]": [1, None]}, FULL, TypeError, r"rows\[1\].*shape\[0\]"),
        ({"leaves[3].id": [1]}, FULL, ValueError, r"rows\[0\].*leaves\[2\]"),
        ({"box.corner.x": [1, None]}, FULL, ValueError, r"rows\[1\].*box.corner.*needs x"),
        ([{}] * 300 + [{"leaf": {"id": 1.0}}], FULL, TypeError, r"rows\[300\].Record.leaf.id"),
        ([{}, {"leaf": {"di": 1}}], FULL, TypeError, r'rows\[1\].*no field "di"'),
        ([{}, None], FULL, TypeError, r"rows\[1\]"),
        (batch(ROWS), FULL, TypeError, "a batch has all fields"),
    ],
)
def test_wrong_input_is_named(rows, like, kind, message):
    with pytest.raises(kind, match=message):
        Record.dumps_many(rows, like=like)


def test_dicts_that_hold_themselves_are_refused():
    table = ttflat.load_schema(b"table Node { id: int; next: Node; other: Node; }")["Node"]
    node = {}
    node["next"] = node["other"] = node
    for rows in ([node], {"id": [1], "next": node}, {"id": [1]}):
        with pytest.raises(ttflat.LimitError):
            table.dumps_many(rows, like=node)


@pytest.mark.parametrize("seed", range(8))
def test_a_view_of_a_random_schema_laid_over_itself_is_unchanged(seed, tmp_path):
    model = random_schemas.Schema(seed)
    table = ttflat.load_schema(model.save(tmp_path), include=tmp_path / "lib").root
    rows = batch([random_schemas.for_ttflat(tree) for tree in random_schemas.trees(model)], table)
    for view in rows[14:24]:
        expected = view.to_json()
        for like in (view, view.to_dict()):
            for given in ([view.to_dict()], [{}], {"large": [view.large] * 9}):
                assert batch(given, table, like=like)[-1].to_json() == expected


def test_a_sweep_of_a_real_operation():
    binary = ttflat.open(needs.corpus_file("programs/wide_resnet50.ttnn"))
    like = next(op for op in binary.select(fb.Operation) if op.type_type == "Conv2dOp")
    ids = np.arange(40_000)
    columns = {"type.Conv2dOp.out.global_id": ids, "type.Conv2dOp.out.desc.shape[0]": ids % 7}
    data = fb.Operation.dumps_many(columns, like=like)
    rows = fb.Operation.loads_many(data, revision=binary.revision)
    for row in (0, 20_001, 39_999):
        changes = {("type", "out", "global_id"): row, ("type", "out", "desc", "shape", 0): row % 7}
        assert rows[row].to_dict() == changed(like.to_dict(), changes)


def test_a_whole_file_can_be_like():
    binary = ttflat.open(needs.corpus_file("programs/zimage_norm.ttnn"))
    data = fb.TTNNBinary.dumps_many({"programs[0].name": ["a", "b"]}, like=binary.root)
    expected = changed(binary.root.to_dict(), {("programs", 0, "name"): "b"})
    assert fb.TTNNBinary.loads_many(data)[1].to_dict() == expected
