"""A fork's schema may use the whole language, whether it is named by its path or added."""

import os
import pathlib
import shutil

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import flatc, forks, needs, samples

STORED = needs.ROOT / "tests/stored/schema-2"
DECLARATIONS = """
struct Window (force_align: 16) { sizes: [short:3]; }
table Knob { name: string (key); level: int; }
union Setting { Knob, Window, Preset: string }
table TuneOp {
  label: string (required);
  table: [ubyte] (force_align: 32);
  knobs: [Knob];
  window: Window;
  setting: Setting;
  history: [Setting];
  sealed: [ubyte] (nested_flatbuffer: "Knob");
}
"""
KNOBS = [{"name": "a", "level": 1}, {"name": "b", "level": 2}]
TUNE = {
    "label": "tune",
    "table": b"\x01\x02\x03",
    "knobs": KNOBS,
    "window": {"sizes": [1, 2, 3]},
    "setting_type": "Window",
    "setting": {"sizes": [4, 5, 6]},
    "history_type": ["Preset", "Window", "Knob"],
    "history": ["fast", {"sizes": [7, 8, 9]}, KNOBS[0]],
    "sealed": KNOBS[1],
}


def write_fork(path, declarations=DECLARATIONS):
    """Write the newest schema with one more operation, `TuneOp`."""
    before, after = ttflat.revision("newest").to_fbs().split("union OpType {")
    after = after.replace("}", "  TuneOp,\n}", 1)
    path.write_text(f"{before}{declarations}\nunion OpType {{{after}")
    return path


def data(revision, schema_hash=forks.HASH, **changes):
    operation = samples.operation("TuneOp", '"ttnn.tune"()') | {"type": TUNE | changes}
    tree = samples.tree([operation], [], []) | {"schema_hash": schema_hash}
    return ttflat.dumps(tree, kind="ttnn", revision=revision)


def other_fork(schema, **changes):
    """Open a file of a second fork, which has a hash of its own."""
    return ttflat.loads(data(schema, "0bad" * 16, **changes), revision=schema)


def tune(binary):
    return binary.root.programs[0].operations[0].type


def assert_honoured(binary, expected=TUNE):
    buffer = binary.to_bytes()
    op = tune(ttflat.loads(buffer, revision=binary.revision))
    assert op.to_dict() == expected
    start = np.frombuffer(buffer, np.uint8).ctypes.data
    for vector, alignment in [(op.table, 32), (op.window.sizes, 16), (op.setting.sizes, 16)]:
        assert (np.asarray(vector).ctypes.data - start) % alignment == 0


@pytest.fixture
def schema(tmp_path):
    return write_fork(tmp_path / "fork.fbs")


@pytest.fixture
def lax(tmp_path):
    """The fork without the attributes that leave its layout as it is."""
    text = DECLARATIONS
    for attribute in ("(key)", "(required)", "(force_align: 32)"):
        text = text.replace(attribute, "")
    return write_fork(tmp_path / "lax.fbs", text)


@pytest.fixture
def added(schema, tmp_path):
    (tmp_path / "fork.ttnn").write_bytes(data(schema))
    return ttflat.add_schema(schema, like=tmp_path / "fork.ttnn")


@pytest.fixture(params=["path", "added"])
def revision(request, schema):
    if request.param == "path":
        return ttflat.revision(schema)
    return ttflat.revision(request.getfixturevalue("added").id)


def test_the_attributes_are_honoured_when_writing(revision):
    binary = ttflat.loads(data(revision, knobs=KNOBS[::-1]), revision=revision)
    assert_honoured(binary)
    assert_honoured(ttflat.from_json(binary.root.to_json(), revision=revision))
    assert_honoured(ttflat.loads(ttflat.dumps(binary.root, revision=revision), revision=revision))
    with pytest.raises(ValueError, match=r"\.label: this field is required"):
        data(revision, label=None)
    with pytest.raises(ValueError, match=r"\.window\.sizes: expected a list of 3 values"):
        data(revision, window=[[1, 2]])


def test_a_required_field_is_verified(revision, lax):
    with pytest.raises(ttflat.FormatError, match=r"\.label: expected this required field"):
        ttflat.loads(data(lax, label=None), revision=revision)


def test_a_schema_is_not_added_for_a_file_that_lacks_a_required_field(schema, lax, tmp_path):
    (tmp_path / "lax.ttnn").write_bytes(data(lax, label=None))
    with pytest.raises(ttflat.FormatError, match="required"):
        ttflat.add_schema(schema, like=tmp_path / "lax.ttnn")
    assert ttflat.revisions(added=True) == []


def test_the_tools_of_programs_take_the_file(added, schema):
    schema.unlink()
    binary = ttflat.loads(data(added))
    assert (binary.exact, binary.revision) == (True, added)
    assert [found for found in ttflat.check(binary) if "TuneOp" in found.message] == []
    assert sum(binary.size()["categories"].values()) == binary.nbytes
    assert binary.ops()["name"] == ["ttnn.tune"]
    assert (
        binary.select(type(tune(binary))).columns("setting.Window.sizes").popitem()[1].sum() == 15
    )
    for rewritten in (ttflat.strip(binary), binary.replace({}), ttflat.convert(binary, added)):
        assert_honoured(rewritten)
    rows = fb.Operation.dumps_many(binary.select(fb.Operation).to_arrow())
    assert fb.Operation.loads(rows, revision=added).type.to_dict() == TUNE


@pytest.mark.parametrize(
    "changes",
    [
        {"window": [[1, 2, 4]]},
        {"setting": [[4, 5, 7]]},
        {"setting_type": "Preset", "setting": "slow"},
        {"history": ["slow", *TUNE["history"][1:]]},
        {"history": ["fast", [[7, 8, 0]], KNOBS[0]]},
        {"sealed": KNOBS[0]},
    ],
)
def test_diff_sees_each_change(added, changes):
    (difference,) = ttflat.diff(ttflat.loads(data(added)), ttflat.loads(data(added, **changes)))
    assert any(field.path.startswith(tuple(changes)) for field in difference.fields)


def test_diff_sees_no_change_in_equal_files(added):
    assert ttflat.diff(ttflat.loads(data(added)), ttflat.loads(data(added))) == []


def test_convert_sorts_and_aligns_for_its_target(added, lax):
    assert_honoured(ttflat.convert(other_fork(lax, knobs=KNOBS[::-1]), added))


def test_convert_refuses_a_file_that_lacks_a_required_field(added, lax):
    with pytest.raises((ttflat.RevisionError, ValueError), match=r"label.*required"):
        ttflat.convert(other_fork(lax, label=None), added)


@pytest.mark.parametrize("sealed", [None, TUNE["sealed"]], ids=["bare", "nested"])
def test_convert_moves_values_into_another_layout(added, sealed, tmp_path):
    text = DECLARATIONS.replace("Knob, Window, Preset: string", "Preset: string, Knob, Window")
    text = text.replace("name: string (key); level: int;", "level: long; name: string (key);")
    other = write_fork(tmp_path / "other.fbs", text.replace("[short:3]", "[int:3]"))
    converted = ttflat.convert(other_fork(other, knobs=KNOBS[::-1], sealed=sealed), added)
    assert_honoured(converted, TUNE if sealed else {k: v for k, v in TUNE.items() if k != "sealed"})


def test_convert_refuses_an_array_of_another_length(added, tmp_path):
    other = write_fork(tmp_path / "other.fbs", DECLARATIONS.replace("[short:3]", "[short:2]"))
    source = other_fork(other, window=[[1, 2]], setting=[[1, 2]], history=None, history_type=None)
    with pytest.raises(ttflat.RevisionError, match=r"Window|window"):
        ttflat.convert(source, added)


def test_the_difference_of_two_schemas_shows_the_attributes(revision, lax):
    lines = "\n".join(line for line in ttflat.revision(lax).diff(revision) if line[0] == "+")
    assert [word in lines for word in ("key", "required", "align")] == [True] * 3


def test_flatc_compiles_the_export_to_the_same_layout(revision, tmp_path):
    (tmp_path / "export.fbs").write_text(revision.to_fbs())
    flatc.run("--binary", "--schema", "--bfbs-builtins", "-o", tmp_path, tmp_path / "export.fbs")
    for export in ("export.fbs", "export.bfbs"):
        assert ttflat.revision(tmp_path / export).types() == revision.types()


def test_a_schema_stored_in_format_2_still_opens():
    folder = pathlib.Path(os.environ["XDG_DATA_HOME"]) / "ttflat/schemas"
    shutil.copytree(STORED, folder)
    (stored,) = folder.glob("*.schema")
    assert stored.read_text().startswith("ttflat-schema 2\n")
    root = ttflat.loads(bytes.fromhex((STORED / "fork.ttsys.hex").read_text())).root
    assert root.tune.to_dict() == TUNE
    with pytest.raises(ValueError, match="required"):
        ttflat.dumps(root.to_dict() | {"tune": {}})
    buffer = ttflat.dumps(root.to_dict() | {"tune": TUNE | {"knobs": KNOBS[::-1]}})
    assert ttflat.loads(buffer).root.tune.to_dict() == TUNE
    assert buffer.index(TUNE["table"]) % 32 == 0
