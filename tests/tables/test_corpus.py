"""Real files, against their manifest and against flatc."""

import collections
import json

import pytest

import ttflat
from support import flatc, layouts, needs
from support.commands import cli

exact = pytest.mark.parametrize("name", needs.corpus(lambda entry: entry.get("exact")))


@exact
def test_revision_and_counts_are_the_manifests(name):
    binary = ttflat.open(needs.corpus_file(name))
    entry, root = needs.manifest("corpus")[name], binary.root
    assert (binary.kind, binary.exact) == (entry["kind"], True)
    assert [revision.id for revision in binary.revisions] == entry["revisions"]
    assert binary.revision.id == entry["revisions"][-1]
    if binary.kind == "ttsys":
        chips = root.system_desc.chip_descs
        found = len(chips), chips[0].grid_size._asdict(), chips[0].l1_size
        assert found == (entry["chips"], entry["grid_size"], entry["l1_size"])
        return
    if binary.kind == "ttnn":
        steps = [op for program in root.programs for op in program.operations]
    else:
        queues = [q for p in root.programs for d in p.device_programs for q in d.command_queues]
        steps = [command for queue in queues for command in queue.commands]
    tables = collections.Counter(type(step.type).__name__ for step in steps)
    assert tables == entry.get("op_tables", entry.get("commands"))
    info = binary.info()
    assert (info["programs"], info["operations"]) == (entry["programs"], len(steps))
    assert len(root.programs) == entry["programs"]


@exact
def test_json_is_flatcs(name, tmp_path):
    binary = ttflat.open(needs.corpus_file(name))
    schema = layouts.write_schema(tmp_path, layouts.index_of(binary.revision.id), binary.kind)
    flatc.assert_same(json.loads(binary.root.to_json()), flatc.to_tree(schema, binary.to_bytes()))


@pytest.mark.parametrize("indent", [None, 2])
def test_shared_tables_print_as_if_they_were_not(indent):
    path = needs.corpus_file("programs/wide_resnet50.ttnn")
    binary = ttflat.open(path)
    fbb = ttflat.Builder(binary.revision)
    unshared = ttflat.loads(fbb.finish(type(binary.root).create(fbb, **binary.root.to_dict())))
    assert unshared.nbytes > 1.2 * binary.nbytes
    expected = unshared.root.to_json(indent=indent)
    streamed = cli("dump", path, *["--compact"] * (indent is None)).stdout
    assert {binary.root.to_json(indent=indent), streamed.removesuffix("\n")} == {expected}


@exact
def test_rebuilding_keeps_the_content_and_adds_no_bulk(name):
    binary = ttflat.open(needs.corpus_file(name))
    tree = binary.root.to_dict()
    rebuilt = ttflat.dumps(tree, kind=binary.kind, revision=binary.revision)
    assert ttflat.loads(rebuilt).root.to_dict() == tree
    assert len(rebuilt) <= binary.nbytes + 16
    assert ttflat.loads(ttflat.dumps(binary.root)).root.to_dict() == tree
    assert ttflat.from_json(binary.root.to_json(indent=None)).root.to_dict() == tree


@pytest.mark.parametrize("flags", [(), ("--strict-json",), ("--defaults-json", "--natural-utf8")])
@pytest.mark.parametrize("name", ["programs/metal_2024_09.ttm", "systems/n300_92f6a8a8.ttsys"])
def test_build_takes_what_flatc_prints(name, flags, tmp_path):
    binary = ttflat.open(needs.corpus_file(name))
    schema = layouts.write_schema(tmp_path, layouts.index_of(binary.revision.id), binary.kind)
    (tmp_path / "in.json").write_text(flatc.to_text(schema, binary.to_bytes(), flags=flags))
    cli("build", tmp_path / "in.json", "-o", tmp_path / "out")
    assert ttflat.open(tmp_path / "out").root.to_dict() == binary.root.to_dict()
