"""The tables of a loaded schema do all that the catalog's tables do, and mix with them."""

import io
import json
import pickle

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import needs, samples

SCHEMA = ttflat.load_schema(b"""
namespace lab;
enum Unit : ubyte { Volt, Amp }
struct Point { x: short; y: double; }
struct Probe { gains: [float:3]; tips: [Point:2]; }
table Tag { code: int; text: string; }
union Place { Tag, Point, Name: string }
table Sample {
  id: long;
  unit: Unit = Amp;
  values: [float];
  probe: Probe;
  tag: Tag;
  sealed: [ubyte] (nested_flatbuffer: "Tag");
  place: Place;
  route: [Place];
}
table Node { value: int; next: Node; children: [Node]; tag: Tag; }
root_type Sample;
""")
Sample, Tag, Node, Point = (SCHEMA[name] for name in ("Sample", "Tag", "Node", "Point"))
PLACES = {"Tag": {"code": 1}, "Point": {"x": 2, "y": 0.5}, "Name": "bench"}


def sample(number):
    member = list(PLACES)[number % 3]
    return {
        "id": number,
        "unit": "Volt",
        "values": [number, 0.5],
        "probe": {"gains": [1, 2, number], "tips": [{"x": 1, "y": 2}, {"x": number, "y": 4}]},
        "tag": {"code": number, "text": "é"},
        "sealed": {"code": -number, "text": "s" * (number % 5)},
        "place_type": member,
        "place": PLACES[member],
        "route_type": list(PLACES),
        "route": list(PLACES.values()),
    }


ROWS = [sample(number) for number in range(200)]


def view_of(table, tree):
    return table.loads(table.dumps(tree))


def batch_of(table, rows):
    return table.loads_many(table.dumps_many(rows))


def dicts(views):
    return [view.to_dict() for view in views]


def test_a_view_has_the_classes_of_its_schema():
    view = view_of(Sample, ROWS[1])
    assert view.to_dict() == ROWS[1]
    assert list(view) == list(ROWS[1])
    assert view.unit is SCHEMA["Unit"].Volt
    assert view.place_type is SCHEMA["Place"].Point
    assert [type(value) for value in (view.tag, view.sealed, view.place)] == [Tag, Tag, Point]
    assert [type(value) for value in view.route] == [Tag, Point, str]
    assert view.probe == SCHEMA["Probe"](gains=[1, 2, 1], tips=[Point(1, 2), Point(1, 4)])
    assert repr(view.tag) == 'Tag(code=1, text="é")'


@pytest.mark.parametrize("row", ROWS[:3])
def test_what_is_read_can_be_written_again(row):
    view = view_of(Sample, row)
    values = {name: view[name] for name in view}
    untagged = {name: value for name, value in values.items() if not name.endswith("_type")}
    for tree in (view, values, untagged):
        assert view_of(Sample, tree).to_dict() == row
    assert view_of(Tag, view.sealed).to_dict() == row["sealed"]


@pytest.mark.parametrize("arguments", [(), (SCHEMA,), ("2025-03-01",)])
def test_any_builder_writes_loaded_tables(arguments):
    fbb = ttflat.Builder(*arguments)
    for row in ROWS[:3]:
        builder = SCHEMA["SampleBuilder"](fbb)
        for name, value in row.items():
            getattr(builder, f"add_{name}")(value)
        assert Sample.loads(fbb.finish(builder.finish())).to_dict() == row
        fbb.reset()
    tag, name = Tag.create(fbb, code=1), fbb.create_string("bench")
    route, values = fbb.create_vector([tag, Point(2, 0.5), name]), fbb.create_vector([1, 2])
    root = Sample.create(fbb, place=name, route=route, values=values, tag=tag)
    found = Sample.loads(fbb.finish(root)).to_dict()
    assert (found["place_type"], found["route_type"]) == ("Name", list(PLACES))
    assert (found["route"], found["values"]) == (list(PLACES.values()), [1, 2])


def test_json_goes_both_ways(tmp_path):
    view, path, stream = view_of(Sample, ROWS[1]), tmp_path / "sample.json", io.BytesIO()
    view.write_json(path)
    view.write_json(stream, indent=None)
    text = view.to_json()
    assert json.loads(text) == json.loads(stream.getvalue()) == ROWS[1]
    assert path.read_text("utf-8") == text + "\n"
    windows = b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
    for source in (text, windows, path, io.BytesIO(windows)):
        assert Sample.loads(Sample.from_json(source)).to_dict() == ROWS[1]
    path.write_text('{\n"tag": {"code": "one"}}')
    with pytest.raises(ttflat.FormatError, match=r"sample\.json.*Sample\.tag\.code.*line 2"):
        Sample.from_json(path)


def test_batches_and_streams_hold_the_rows():
    data = Sample.dumps_many(ROWS)
    batch, decoder = Sample.loads_many(data), ttflat.Decoder(Sample)
    assert (len(batch), batch.revision) == (len(ROWS), None)
    assert dicts(batch) == dicts(Sample.iter_loads(data)) == dicts(batch_of(Sample, batch)) == ROWS
    assert dicts([*decoder.feed(data[:999]), *decoder.feed(data[999:])]) == ROWS
    assert dicts(Sample.loads_many(batch[::7].to_bytes())) == ROWS[::7]


COLUMNS = {
    "unit": lambda row: row["unit"],
    "values": lambda row: row["values"],
    "probe.gains": lambda row: row["probe"]["gains"],
    "probe.gains[-1]": lambda row: row["id"],
    "probe.tips[1].x": lambda row: row["id"],
    "sealed.code": lambda row: -row["id"],
    "sealed.text": lambda row: row["sealed"]["text"],
    "place_type": lambda row: row["place_type"],
    "place.Point.y": lambda row: 0.5 if row["place_type"] == "Point" else -1,
    "place.Name": lambda row: "bench" if row["place_type"] == "Name" else -1,
    "route[0].Tag.code": lambda row: 1,
    "route[1].Point.x": lambda row: 2,
    "route[2].Name": lambda row: "bench",
    "route[2].Point.x": lambda row: -1,
}


# Rows of one shape take the shortcuts of the verifier and the gatherer.
@pytest.mark.parametrize("rows", [ROWS, [sample(15 * n + 1) for n in range(300)]])
def test_paths_lead_through_structs_arrays_nested_buffers_and_unions(rows):
    found = batch_of(Sample, rows).columns(*COLUMNS, fill=-1)
    for path, value in COLUMNS.items():
        assert found[path].tolist() == [value(row) for row in rows], path
    assert found["probe.gains"].dtype == np.float32


def test_numpy_columns_are_written():
    numbers = np.arange(300)
    columns = {
        "id": numbers,
        "probe.gains": np.outer(numbers, [1, 2, 3]),
        "probe.tips": [[(1, 2), (3, 4)]] * 300,
        "sealed.code": -numbers,
        "sealed.text": "shared",
        "place.Point.x": numbers,
        "place.Point.y": 0.5,
    }
    assert dicts(batch_of(Sample, columns)) == [
        {
            "id": n,
            "unit": "Amp",
            "probe": {"gains": [n, 2 * n, 3 * n], "tips": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]},
            "sealed": {"code": -n, "text": "shared"},
            "place_type": "Point",
            "place": {"x": n, "y": 0.5},
        }
        for n in range(300)
    ]


def test_arrow_goes_both_ways():
    pa, polars = needs.module("pyarrow"), needs.module("polars")
    batch = batch_of(Sample, [*ROWS, {}])
    table = pa.table(batch)
    table.validate(full=True)
    assert table.schema == pa.schema(Sample.arrow_schema())
    for rows in (table, polars.DataFrame(batch)):
        assert dicts(batch_of(Sample, rows)) == dicts(batch)
    assert dicts(batch_of(Sample, table[7:20])) == ROWS[7:20]
    paths = "probe.tips.x", "sealed.code", "place.Name"
    picked = pa.table(batch.to_arrow(*paths))
    assert picked.schema == pa.schema(Sample.arrow_schema(*paths))
    assert picked.to_pylist()[2] == {
        "probe": {"tips": [{"x": 1}, {"x": 2}]},
        "sealed": {"code": -2},
        "place": {"Name": "bench"},
    }


def test_a_recursive_table_has_no_arrow_type_but_its_paths_do():
    tree = {"value": 1, "children": [{"value": 2, "children": [{"value": 3}]}]}
    batch = batch_of(Node, [tree])
    for call in (Node.arrow_schema, batch.to_arrow, lambda: batch.to_arrow("children")):
        with pytest.raises(TypeError, match=r"can hold itself.*name the paths"):
            call()
    picked = batch.to_arrow("value", "tag", "children.value", "children.children.value")
    assert dicts(batch_of(Node, picked)) == [tree]
    assert batch.columns("children[0].children[0].value").popitem()[1].tolist() == [3]
    assert batch_of(Node, {"next.next.value": np.array([4])})[0].next.next.value == 4


def test_a_cycle_of_dicts_is_refused():
    tree = {}
    tree["next"] = tree
    with pytest.raises(ttflat.LimitError, match=r"Node\.next\.next"):
        Node.dumps(tree)


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: Tag.dumps({}, **options),
        lambda **options: Tag.from_json("{}", **options),
        lambda **options: Tag.loads(Tag.dumps({}), **options),
        lambda **options: Tag.dumps_many([], **options),
        lambda **options: Tag.loads_many(b"", **options),
        lambda **options: Tag.iter_loads(b"", **options),
        lambda **options: ttflat.Decoder(Tag, **options),
    ],
)
def test_a_revision_is_refused(call):
    call(revision=None)
    with pytest.raises(TypeError, match="Tag is of a loaded schema, so it takes no revision="):
        call(revision="newest")


@pytest.fixture(scope="module")
def wrapper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wrapper")
    (folder / "ttnn.fbs").write_text(ttflat.revision("newest").to_fbs())
    text = b"""
    include "ttnn.fbs";
    table Envelope {
      op: tt.target.ttnn.Operation;
      inputs: [tt.target.ttnn.TensorRef];
      body: tt.target.ttnn.OpType;
      file: [ubyte] (nested_flatbuffer: "tt.target.ttnn.TTNNBinary");
    }
    root_type Envelope;
    """
    return ttflat.load_schema(text, include=folder)


def test_views_cross_between_the_catalog_and_a_schema_with_its_layout(wrapper):
    root = samples.binary().root
    program = root.programs[0]
    op = program.operations[0]
    tree = {"op": op, "inputs": program.inputs, "body": op.type, "file": root}
    for view in (view_of(wrapper.root, tree), batch_of(wrapper.root, [tree] * 99)[-1]):
        assert view.body_type == "RepeatInterleaveOp"
        assert type(view.op) is wrapper["Operation"] is not fb.Operation
        assert dicts([view.op, *view.inputs, view.file]) == dicts([op, *program.inputs, root])
        back = fb.Program.loads(fb.Program.dumps({"operations": [view.op]}), revision="newest")
        assert dicts(back.operations) == dicts([op])
        assert ttflat.loads(ttflat.dumps(view.file)).root.to_dict() == root.to_dict()


@pytest.mark.parametrize("for_schema", [False, True])
def test_offsets_cross_between_the_catalog_and_a_schema_with_its_layout(wrapper, for_schema):
    fbb = ttflat.Builder(wrapper if for_schema else None)
    matmul = fb.MatmulOp.create(fbb, a=wrapper["TensorRef"].create(fbb, global_id=4))
    inputs = [fb.TensorRef.create(fbb, global_id=5)]
    view = wrapper.root.loads(fbb.finish(wrapper.root.create(fbb, body=matmul, inputs=inputs)))
    assert (view.body_type, view.body.a.global_id, view.inputs[0].global_id) == ("MatmulOp", 4, 5)


def test_a_table_of_another_revision_is_refused(wrapper):
    old = "2025-03-01"
    fbb, view = (
        ttflat.Builder(old),
        fb.TensorRef.loads(fb.TensorRef.dumps({}, revision=old), revision=old),
    )
    for value in (view, fb.TensorRef.create(fbb)):
        with pytest.raises(ttflat.RevisionError, match=r"Envelope\.inputs\[0\].*another layout"):
            wrapper.root.create(fbb, inputs=[value])
    with pytest.raises(ttflat.RevisionError, match="another layout"):
        fb.TensorRef.dumps(view_of(wrapper["TensorRef"], {}), revision=old)


TWINS = [
    ttflat.load_schema(
        b"enum E: byte { %s } struct P { %s } table I { a: %s; }"
        b"table T { i: I; p: P; e: E; es: [E]; ps: [P]; } root_type T;" % parts
    )
    for parts in [(b"X, Y", b"x: int; y: int;", b"int"), (b"Y, X", b"y: int; x: int;", b"float")]
]


def test_two_schemas_with_the_same_names_stay_apart():
    tree = {"i": {"a": 1}, "p": {"x": 1, "y": 2}, "e": "Y", "es": ["Y"], "ps": [{"x": 1, "y": 2}]}
    first, second = (view_of(schema.root, tree) for schema in TWINS)
    assert first.to_dict() == second.to_dict() == tree
    assert (first.p, second.p, type(first.i.a), type(second.i.a)) == ((1, 2), (2, 1), int, float)
    assert (first.e, second.e) == (TWINS[0]["E"].Y, TWINS[1]["E"].Y)
    assert first.e is not second.e
    other = TWINS[1].root
    assert view_of(other, {"e": first.e, "es": first.es}).to_dict() == {"e": "Y", "es": ["Y"]}
    for name in ("p", "ps"):
        with pytest.raises(TypeError, match=r"expected P\(y, x\), found P\(x, y\)"):
            other.dumps({name: first[name]})
    with pytest.raises(ttflat.RevisionError, match=r"T\.i: this I has another layout"):
        other.dumps({"i": first.i})


def test_convert_is_not_suggested_between_loaded_schemas():
    with pytest.raises(ttflat.RevisionError, match="another layout") as caught:
        TWINS[1].root.dumps(view_of(TWINS[0].root, {}))
    assert "convert" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "field", "in_struct", "member"),
    [
        ("in", "in_", "in_", "in_"),
        ("None", "None_", "None_", "None_"),
        ("to_dict", "to_dict_", "to_dict", "to_dict_"),
        ("create", "create_", "create", "create_"),
        ("mro", "mro", "mro", "mro_"),
        ("_x", "_x", "_x", "m_x"),
        ("_x_", "_x_", "_x_", "m_x_"),
        *[(name,) * 4 for name in ("name", "value", "fbb", "self", "cls", "count", "finish")],
    ],
)
def test_an_awkward_name_works_everywhere(name, field, in_struct, member):
    schema = ttflat.load_schema(
        f"enum E: byte {{ A, {name} }} struct S {{ a: int; {name}: int; }}"
        f"table T {{ {name}: int; e: E; s: S; }} root_type T;".encode()
    )
    table, tree = schema.root, {name: 3, "e": name, "s": {"a": 1, name: 2}}
    fbb = ttflat.Builder()
    view = table.loads(fbb.finish(table.create(fbb, **{field: 3}, e=name, s=(1, 2))))
    assert (view[name], getattr(view, field), getattr(view.s, in_struct)) == (3, 3, 2)
    assert view.e is schema["E"][member] is schema["E"](name) is pickle.loads(pickle.dumps(view.e))
    assert (view.e.name, view.e.value, str(view.e)) == (member, name, name)
    assert view.to_dict() == view_of(table, {key: view[key] for key in view}).to_dict() == tree
    assert table.loads(table.from_json(view.to_json())).to_dict() == tree
    batch = batch_of(table, batch_of(table, [tree]).to_arrow())
    assert [column[0] for column in batch.columns(name, f"s.{name}").values()] == [3, 2]


def test_a_name_does_not_hide_its_escaped_twin():
    schema = ttflat.load_schema(
        b"enum E: byte { None, None_ } struct S { in: int; in_: int; }"
        b"table T { in: int; in_: int; s: S; } root_type T;"
    )
    fbb = ttflat.Builder()
    view = schema.root.loads(fbb.finish(schema.root.create(fbb, in__=1, in_=2, s=(3, 4))))
    assert view.to_dict() == {"in": 1, "in_": 2, "s": {"in": 3, "in_": 4}}
    assert (view.in__, view.in_, view.s.in__, view.s.in_) == (1, 2, 3, 4)
    assert (schema["E"].None__, schema["E"].None_) == ("None", "None_")


def test_a_type_may_have_the_name_of_a_scalar():
    schema = ttflat.load_schema(
        b"table f32 { x: float; } struct u8 { a: short; } table T { a: f32; b: float; c: [u8]; }"
    )
    tree = {"a": {"x": 1.5}, "b": 2.5, "c": [{"a": 300}]}
    assert pickle.loads(pickle.dumps(view_of(schema["T"], tree))).to_dict() == tree


def test_a_field_with_a_special_name_leaves_the_view_working():
    table = ttflat.load_schema(b"table T { __reduce__: int; __class__: int; }")["T"]
    view = pickle.loads(pickle.dumps(table.loads(table.dumps({"__reduce__": 3}))))
    assert (view.__reduce___, view["__reduce__"], view.__class__) == (3, 3, table)
