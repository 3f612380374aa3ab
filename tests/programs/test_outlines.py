"""Files of no known revision, and the schemas that users add for them."""

import collections
import json
import os
import pathlib
import pickle
import re
import shutil
import struct

import pytest

import ttflat
from support import flatc, forks, needs, samples
from support.commands import cli

INEXACT = needs.corpus(lambda entry: entry.get("exact") is False)
MLIR_TYPES = {"f32": "Float32", "bf16": "BFloat16", "si32": "Int32", "ui32": "UInt32"}
STORED = pathlib.Path(__file__).parents[1] / "stored"


def outline(path):
    with pytest.warns(UserWarning, match="outline.*ttflat schema add") as caught:
        binary = ttflat.open(path)
    assert len(caught) == 1
    assert caught[0].filename == __file__
    return binary


@pytest.fixture
def fork(tmp_path):
    schema = forks.schema(tmp_path / "fork")
    (tmp_path / "fork.ttnn").write_bytes(forks.data(schema))
    return schema, tmp_path / "fork.ttnn"


def assert_reads_fork(binary):
    repeat, added, constant, _ = binary.root.programs[0].operations
    assert binary.exact
    assert (repeat.type.stride, repeat.type.repeats, repeat.type.dim) == (7, 3, 1)
    assert isinstance(repeat.type, ttflat.ttnn.RepeatInterleaveOp)
    assert (added.type_type, added.type.gain) == ("FrobnicateOp", 2)
    assert constant.type.input.tobytes() == b"\x01\xff"


@pytest.mark.parametrize("name", INEXACT)
def test_real_files_give_their_programs_and_names(name):
    binary, facts = outline(needs.corpus_file(name)), needs.manifest("corpus")[name]
    assert (binary.exact, binary.revision.id, binary.revisions) == (False, facts["nearest"], [])
    assert len(binary.root.programs) == facts["programs"]
    operations = [op for program in binary.root.programs for op in program.operations]
    assert collections.Counter(op.name for op in operations) == facts["op_names"]
    assert binary.ops()["name"] == [op.name for op in operations]
    assert binary.info()["operation_counts"] == facts["op_names"]
    assert sum(binary.size()["categories"].values()) == binary.nbytes
    for field in ("type", "type_type"):
        with pytest.raises(ttflat.RevisionError, match="no known revision"):
            operations[0][field]


@pytest.mark.parametrize("name", [n for n in INEXACT if not n.startswith("programs/")])
def test_the_inputs_of_an_outline_agree_with_its_mlir(name):
    root = outline(needs.corpus_file(name)).root
    source = root.mlir.source
    signatures = dict(re.findall(r"func\.func (?:\w+ )?@(\w+)\((.*)", source))
    layouts = dict(re.findall(r"^(#ttnn_layout\d*) = (.*)", source, re.MULTILINE))
    compared = 0
    for program in root.programs:
        arguments = re.findall(
            r"%arg\d+: tensor<((?:\d+x)*)(\w+), ([^ ]*)>", signatures[program.name]
        )
        for tensor, (shape, dtype, layout) in zip(program.inputs, arguments, strict=True):
            memory = tensor.desc.layout.memory_desc
            assert tensor.desc.shape == [int(length) for length in shape.split("x") if length]
            assert memory.data_type == MLIR_TYPES[dtype]
            assert (memory.tile_shape == (32, 32)) == ("ttcore.tile" in layouts[layout])
            assert (memory.storage_type == "Host") == ("system_memory" in layouts[layout])
            compared += 1
    assert compared


def test_whatever_needs_every_field_refuses_an_outline(fork):
    binary = outline(fork[1])
    names = [op.name for op in binary.root.programs[0].operations]
    assert names == ["ttnn.repeat_interleave", "ttnn.frob", None, None]
    for work in (
        binary.root.to_dict,
        binary.root.to_json,
        binary.graph,
        binary.constants,
        lambda: binary.replace({}),
        lambda: ttflat.strip(binary),
        lambda: ttflat.convert(binary),
        lambda: ttflat.dumps(binary.root),
    ):
        with pytest.raises(ttflat.RevisionError, match="no known revision"):
            work()
    assert cli("dump", fork[1], status=1).stdout == ""
    assert json.loads(cli("info", fork[1], "--json").stdout)["exact"] is False
    assert [finding.rule for finding in ttflat.check(binary)] == ["outline"]


def test_a_schema_can_be_named_in_each_of_its_forms(fork, tmp_path):
    schema, path = fork
    flatc.run("--binary", "--schema", "-o", tmp_path, schema)
    checkout = tmp_path / "tt-mlir"
    shutil.copytree(schema.parents[1], checkout / "include/ttmlir/Target")
    for form in (schema, str(schema), tmp_path / "program.bfbs", checkout):
        assert_reads_fork(ttflat.open(path, revision=form))
    assert_reads_fork(pickle.loads(pickle.dumps(ttflat.open(path, revision=schema))))


def test_an_added_schema_is_remembered_until_it_is_removed(fork, tmp_path):
    schema, path = fork
    cli("schema", "add", schema, "--like", path)
    shutil.rmtree(schema.parents[1])
    binary = ttflat.open(path)
    assert_reads_fork(binary)
    assert_reads_fork(ttflat.loads(ttflat.dumps(binary.root.to_dict())))
    (listed,) = json.loads(cli("schema", "list", "--added", "--json").stdout)
    assert listed["schema_hash"] == {"ttnn": forks.HASH}
    difference = cli("schema", "diff", "newest", listed["id"], status=1).stdout
    assert "+  stride u32" in difference
    assert ttflat.convert(samples.binary(), like=path, allow=True).root.schema_hash == forks.HASH
    cli("schema", "remove", listed["id"])
    outline(path)


def test_a_known_hash_cannot_be_given_another_schema(tmp_path):
    samples.binary().save(tmp_path / "a.ttnn")
    with pytest.raises(ValueError, match="already known"):
        ttflat.add_schema("newest", like=tmp_path / "a.ttnn")


def test_a_schema_is_read_and_added_without_flatc(fork, tmp_path, monkeypatch):
    schema, path = fork
    monkeypatch.setenv("PATH", str(tmp_path / "none"))
    monkeypatch.setenv("FLATC", str(tmp_path / "none"))
    assert_reads_fork(ttflat.open(path, revision=schema))
    ttflat.add_schema(schema, like=path)
    assert_reads_fork(ttflat.open(path))


def test_a_mistake_in_a_schema_has_its_place(tmp_path):
    (tmp_path / "bad.fbs").write_text("table A { b: Missing; }")
    with pytest.raises(ttflat.FormatError, match=r"bad\.fbs:1:14: the type Missing"):
        ttflat.revision(tmp_path / "bad.fbs")


def test_a_schema_stored_in_format_1_still_opens():
    folder = pathlib.Path(os.environ["XDG_DATA_HOME"]) / "ttflat/schemas"
    shutil.copytree(STORED / "schemas", folder)
    root = ttflat.loads(bytes.fromhex((STORED / "fork.ttsys.hex").read_text())).root
    assert (root.product_identifier, root.cooling, root.fans) == ("kept", "Water", [2, 3])


@pytest.mark.parametrize("date", ["2024-07-01", "2025-03-01", "newest"])
@pytest.mark.parametrize("kind", ["ttnn", "ttm", "ttsys"])
def test_flatc_compiles_an_export_to_the_same_layout(date, kind, tmp_path):
    cli("schema", "export", date, "--kind", kind, "-o", tmp_path / "one.fbs")
    flatc.run("--binary", "--schema", "--bfbs-builtins", "-o", tmp_path, tmp_path / "one.fbs")
    exported, own = ttflat.revision(tmp_path / "one.bfbs").types(), ttflat.revision(date).types()
    assert ttflat.revision(tmp_path / "one.fbs").types() == exported
    assert len(exported) > 5
    assert exported == {name: own[name] for name in exported}


def test_the_container_of_tt_xla_opens_with_its_texts(tmp_path):
    parts, header, offset = [b"// ttir", b"// ttnn!", samples.data()], b"TTSERv00", 0
    for part in parts:
        header, offset = header + struct.pack("<QQ", offset, len(part)), offset + len(part)
    data = header + b"".join(parts)
    binary = ttflat.loads(data)
    assert binary.root.to_dict() == samples.binary().root.to_dict()
    texts = {path.read_bytes() for path in binary.extract(tmp_path) if path.suffix == ".mlir"}
    assert texts == set(parts[:2])
    with pytest.raises(ttflat.FormatError, match="truncated"):
        ttflat.loads(data[:-1])
