"""The catalog: its facts, how a revision is named, and that every table of it matches flatc."""

import datetime
import json
import pickle
import random

import pytest

import ttflat
import ttflat.ttnn as fb
from support import flatc, layouts

KINDS = ("ttnn", "ttm", "ttsys")
NEWEST = 351
SPREAD = (0, 12, 13, 49, 70, 74, 116, 152, 170, 171, 210, 262, 296, 330, NEWEST)


def test_the_catalog_has_the_reference_revisions():
    ours = [(r.id, r.commit, r.date, r.patch, r.schema_hash) for r in ttflat.revisions()]
    theirs = layouts.reference()["revisions"]
    assert ours == [
        (r["id"], r["commit"], r["date"], r["patch"], r.get("schema_hash", {})) for r in theirs
    ]
    for commit, index in layouts.reference()["commits_before_schema_hash"].items():
        assert ttflat.revision(commit).id == theirs[index]["id"]


def test_the_catalog_has_the_reference_layouts():
    def rows(spec):
        if spec["kind"] == "enum":
            return list(spec["values"])
        return [f"{row['name']} {row['type']}" for row in spec.get("fields", spec.get("members"))]

    for index, revision in enumerate(ttflat.revisions()):
        blocks = [
            block.split("|") for block in revision._listing().replace("\n  ", "|").splitlines()
        ]
        ours = {
            head.split()[1]: [row.partition(" = ")[0] for row in rest] for head, *rest in blocks
        }
        assert ours == {name: rows(spec) for name, spec in layouts.types(index).items()}


@pytest.mark.parametrize("kind", KINDS)
def test_what_dumps_writes_reopens_as_its_revision(kind):
    for revision in ttflat.revisions():
        data = ttflat.dumps(
            {"system_desc": {"chip_descs": [{"grid_size": (7, 9)}]}}, kind, revision
        )
        binary = ttflat.loads(data)
        assert (binary.kind, binary.exact) == (kind, True)
        assert revision in binary.revisions
        assert binary.root.system_desc.chip_descs[0].grid_size == (7, 9)
        # A view is accepted only where its whole layout is the same.
        assert ttflat.dumps(binary.root, kind, revision) == ttflat.dumps(binary.root)


@pytest.mark.parametrize("index", SPREAD)
def test_flatc_agrees_on_every_table_in_both_directions(index, tmp_path, oracle):
    filler, revision = layouts.Filler(index, random.Random(index)), ttflat.revisions()[index]
    tables = {name for name, spec in filler.types.items() if spec["kind"] == "table"}
    schemas = {kind: layouts.write_schema(tmp_path, index, kind) for kind in KINDS}
    for attempt in range(200):
        if filler.filled == tables:
            break
        for kind in KINDS[: 3 if attempt == 0 else 2]:
            tree = filler.table(layouts.reference()["roots"][kind]["table"])
            schema_id = revision.schema_hash.get(kind)
            tree.update(
                {"schema_hash": schema_id} if schema_id else {"ttmlir_git_hash": revision.commit}
            )

            ours = ttflat.dumps(tree, kind, revision)
            flatc.assert_same(tree, flatc.to_tree(schemas[kind], ours))
            theirs = ttflat.loads(flatc.to_binary(schemas[kind], tree))
            assert json.loads(theirs.root.to_json()) == tree
            if index == NEWEST:
                assert schema_id.encode() in oracle("read", kind, data=ours)
                flatc.assert_same(
                    tree, flatc.to_tree(flatc.SCHEMAS / flatc.ROOT_SCHEMAS[kind], ours)
                )
    assert filler.filled == tables
    assert index != NEWEST or len(tables) == 268


@pytest.mark.parametrize("index", SPREAD)
def test_every_table_has_a_builder_that_agrees_with_dumps(index):
    filler, revision = layouts.Filler(index, random.Random(index)), ttflat.revisions()[index]
    modules = {"tt.target": ttflat.common, "tt.target.ttnn": fb, "tt.target.metal": ttflat.metal}
    for name in (name for name, spec in filler.types.items() if spec["kind"] == "table"):
        namespace, _, short = name.rpartition(".")
        tree, fbb = filler.table(name), ttflat.Builder(revision)
        builder = getattr(modules[namespace], f"{short}Builder")(fbb)
        for key, value in reversed(tree.items()):
            getattr(builder, f"add_{key}")(value)
        messages = fbb.finish(builder.finish()), builder.Table.dumps(tree, revision=revision)
        built, dumped = (builder.Table.loads(data, revision=revision) for data in messages)
        assert built.to_json() == dumped.to_json()


def test_a_revision_is_named_in_many_ways():
    revision = ttflat.revision("46549e1242")
    names = revision, revision.commit, " 46549E1242\n", "46549e1", revision.schema_hash["ttnn"]
    for name in (*names, "2026-05-25", datetime.date(2026, 5, 25)):
        assert ttflat.revision(name) == revision
    assert ttflat.revision("2024-06-19").id == "ce44fac53b"
    assert ttflat.revision("2024-06-20").id == "ce44fac53b"
    assert ttflat.revision() == ttflat.Builder().revision == ttflat.revisions()[-1]


@pytest.mark.parametrize("name", ["", "0000000000", "f" * 64, "2020-01-01", "2026-13-01", "main"])
def test_an_unknown_revision_is_refused(name):
    with pytest.raises(ttflat.RevisionError):
        ttflat.revision(name)


def test_a_revision_from_a_shared_hash_writes_only_what_its_candidates_agree_on():
    descriptor = ttflat.loads(ttflat.dumps({}, "ttsys"))
    assert len(descriptor.revisions) == 20
    for revision in (descriptor.revision, pickle.loads(pickle.dumps(descriptor.revision))):
        assert ttflat.dumps({}, "ttsys", revision) == descriptor.to_bytes()
        assert fb.MemoryDesc.dumps({}, revision=revision)
        with pytest.raises(ttflat.RevisionError, match="20 revisions"):
            ttflat.dumps({}, "ttnn", revision)
        with pytest.raises(ttflat.RevisionError, match="disagree"):
            fb.Operation.create(ttflat.Builder(revision))


def test_an_early_root_keeps_a_commit_of_its_revision_and_replaces_any_other():
    def schema_id(given):
        return ttflat.loads(
            ttflat.dumps({"ttmlir_git_hash": given}, "ttnn", "ffb820a538")
        ).root.ttmlir_git_hash

    later_commit = "97aeef04c3".ljust(40, "0")
    assert schema_id(later_commit) == later_commit
    assert schema_id("dirty") == schema_id(None) == ttflat.revision("ffb820a538").commit


def test_a_tree_or_view_of_another_layout_points_to_convert():
    old = ttflat.loads(ttflat.dumps({"programs": [{"operations": []}]}, "ttnn", "46549e1242")).root
    for tree in (old, old.to_dict(), {"programs": old.programs}):
        with pytest.raises(ttflat.RevisionError, match="convert"):
            ttflat.dumps(tree, "ttnn", "newest")
    with pytest.raises(ttflat.RevisionError, match="convert"):
        fb.TTNNBinary.create(ttflat.Builder(), schema_hash=old.schema_hash)


def test_a_date_after_the_catalog_names_no_revision():
    newest = ttflat.revision()
    last = datetime.date.fromisoformat(str(newest.date))
    assert ttflat.revision(str(last)) == newest
    with pytest.raises(ttflat.RevisionError, match=f"the catalog ends on {last}"):
        ttflat.revision(str(last + datetime.timedelta(1)))
