"""`diff` and `info` on tensor files and caches."""

import json
import shutil

import pytest

import ttflat
from support import checkpoints as ck
from support import models
from support.commands import cli

ARRAY = ck.normal(64, 64)


def changes(a, b):
    return [(found.kind, found.name, [f.path for f in found.fields]) for found in ttflat.diff(a, b)]


def changed_array():
    array = ARRAY.copy()
    array[3, 4] += 8
    return array


@pytest.mark.parametrize(
    ("array", "options", "fields"),
    [
        (changed_array(), {}, ["values"]),
        (ARRAY, {"dtype": "bfloat16"}, ["dtype", "values"]),
        (ARRAY[None, None], {}, ["shape", "shard_shape"]),
        (ARRAY[:32], {}, ["shape", "shard_shape", "values"]),
        (ARRAY, {"shard_dims": 1}, ["shard_dims"]),
        (ARRAY, {"shard_dims": 0}, ["shard_shape", "shard_dims"]),
        (ARRAY, {"memory_config": ttflat.MemoryConfig("interleaved", "l1")}, ["memory_config"]),
    ],
)
def test_two_files_differ_in_just_what_was_changed(array, options, fields, here):
    usual = {"dtype": "float32", "mesh": (1, 2), "shard_dims": -1}
    ttflat.pack(ARRAY, **usual).save("a.tensorbin")
    ttflat.pack(array, **{**usual, **options}).save("b.tensorbin")
    assert changes("a.tensorbin", "b.tensorbin") == [("changed", "a.tensorbin", fields)]
    assert changes("b.tensorbin", "b.tensorbin") == []


def test_the_size_of_a_difference_is_given(here):
    ttflat.pack(ARRAY, "float32").save("a.tensorbin")
    ttflat.pack(changed_array(), "float32").save("b.tensorbin")
    assert (
        "1 differ, by at most 8.000e0" in cli("diff", "a.tensorbin", "b.tensorbin", status=1).stdout
    )


def test_a_root_is_held_against_a_few_files_that_a_model_wrote(here):
    model = models.write(here / "toy")
    files = ttflat.pack_checkpoint(model, "root", preset="tt-transformers", system="n300")
    (here / "theirs").mkdir()
    for file in files[:2]:
        shutil.copy(here / "root" / file.file, "theirs")
    ttflat.pack(ARRAY, "bfloat16").save(here / "theirs" / ck.name("norm.weight", "bfloat16"))
    ttflat.pack(ARRAY, "bfloat16").save(here / "theirs" / ck.name("kvcache", "bfloat16"))
    lines = cli("diff", "root", "theirs", status=1).stdout.splitlines()
    assert lines[-1] == f"2 the same, 1 changed, {len(files) - 3} only in A, 1 only in B"
    assert f"+ {ck.name('kvcache', 'bfloat16')}" in lines
    (norm,) = (line for line in lines if line.startswith("~ norm.weight"))
    assert "layout: row_major -> 32x32 tiles" in norm
    assert (
        len(json.loads(cli("diff", "root", "theirs", "--json", status=1).stdout)) == len(lines) - 1
    )
    summary = json.loads(cli("diff", "root", "theirs", "--summary", "--json", status=1).stdout)
    assert (summary["same"], summary["fields"]["name"]) == (2, 1)
    assert cli("diff", "root", "root").stdout == ""


def test_subfolders_are_paired_by_their_paths(here):
    for path in ("a/x/w.tensorbin", "a/y/w.tensorbin", "b/x/w.tensorbin"):
        (here / path).parent.mkdir(parents=True)
        ttflat.pack(ARRAY, "bfloat16").save(path)
    assert changes("a", "b") == [("removed", "y/w.tensorbin", [])]


def test_an_empty_folder_or_a_program_is_not_the_same_as_a_cache(cache, here):
    (here / "empty").mkdir()
    ttflat.system_desc("n150").save("n150.ttsys")
    assert "found none" in cli("diff", cache, "empty", status=1).stderr
    assert (
        "n150.ttsys" in cli("diff", ck.file_of(cache, "positions"), "n150.ttsys", status=1).stderr
    )


def test_info_summarises_a_cache(cache):
    report = json.loads(cli("info", cache, "--json").stdout)
    assert (report["kind"], report["files"], report["listed"]) == ("cache", 5, 5)
    assert report["size"] == sum(map(len, models.tensor_files(cache).values()))
    groups = {group["dtype"]: (group["files"], group["mesh"]) for group in report["groups"]}
    assert groups == {"bfloat8_b": (3, [1, 2]), "bfloat16": (1, [1, 2]), "int32": (1, [1, 2])}
    ck.file_of(cache, "positions").unlink()
    assert "but it is not there" in cli("info", cache).stdout
