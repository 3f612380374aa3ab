"""`check` on weight caches, ours and ttnn's."""

import json
import os
import shutil

import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import needs
from support.commands import cli

MODEL = ck.small_model()


@pytest.fixture
def dump(ttnn, tmp_path):
    """Has ttnn add a file to a cache with no manifest, and returns that folder."""
    (folder := tmp_path / "theirs").mkdir()

    def dump(stem, array, dtype="bfloat8_b", **options):
        ttnn.dump_tensor(str(folder / ck.name(stem, dtype)), ck.by_ttnn(array, dtype, **options))
        return folder

    return dump


def test_one_flipped_payload_bit_is_found(cache):
    assert ttflat.check(cache) == []
    cli("check", cache)
    ck.flip_bit(path := ck.file_of(cache, "layers.1.mlp.weight"))
    for target in (cache, path, cache.parent):
        assert ck.findings(target) == [("error", "checksum", "layers.1.mlp.weight")]
    assert f"{path}: error: damaged or replaced" in cli("check", cache, status=1).stdout


def test_a_part_of_a_cache_is_checked_with_the_manifest_above_it(source, tmp_path):
    recipe = {"rule": [{"match": "layers.*.*", "name": "layers/{1}"}]}
    ttflat.pack_checkpoint(source, tmp_path, recipe=recipe)
    ck.flip_bit(ck.file_of(tmp_path, "layers/1"))
    assert ck.findings(tmp_path / "layers") == [("error", "checksum", "1")]


def test_missing_truncated_swapped_and_unlisted_files_are_found(cache):
    ck.file_of(cache, "embed.weight").unlink()
    os.truncate(ck.file_of(cache, "norm.weight"), 1000)
    shutil.copy(ck.file_of(cache, "layers.0.mlp.weight"), ck.file_of(cache, "layers.1.mlp.weight"))
    ttflat.pack(ck.normal(4, 4), "bfloat8_b").save(cache / ck.name("extra"))
    assert ck.findings(cache) == [
        ("error", "checksum", "layers.1.mlp.weight"),
        ("error", "damaged", "norm.weight"),
        ("error", "missing", "embed.weight"),
        ("warning", "unlisted", "extra"),
    ]


def test_a_manifest_cannot_point_outside_its_folder(cache):
    manifest = ck.manifest(cache)
    manifest["files"]["../model.safetensors"] = manifest["files"].popitem()[1]
    (cache / ck.MANIFEST).write_text(json.dumps(manifest))
    assert ck.findings(cache) == [("error", "manifest", ck.MANIFEST)]


def test_a_file_left_from_other_weights_is_stale(source, cache):
    ck.save(source, {**MODEL, "embed.weight": ck.normal(100, 64, seed=9)})
    with pytest.warns(UserWarning, match="earlier runs"):
        ttflat.pack_checkpoint(source, cache, "bfloat16", mesh=(1, 2), shard_dims=-1, stale="keep")
    assert ck.findings(cache) == [("error", "stale", "embed.weight")]
    with pytest.raises(ttflat.FormatError, match="other values"):
        ttflat.unpack_checkpoint(cache, cache / "back.safetensors")


def test_a_cache_of_ttnns_is_audited_with_no_manifest(dump):
    array = ck.normal(64, 64)
    for stem in ("a", "b"):
        dump(stem, array, mesh=(1, 2), shard_dims=[-1])
    folder = dump("single", array)
    assert ttflat.check(folder) == []
    dump("other-mesh", array, mesh=(1, 4), shard_dims=[-1])
    dump("zero", 0 * array)
    dump("nan", np.where(array > 3, np.nan, array), "bfloat16")
    dump("mask", np.where(array > 0, -np.inf, array), "float32")
    shutil.copy(folder / ck.name("single"), folder / ck.name("renamed", "bfloat4_b"))
    (folder / ck.name("empty")).touch()
    assert ck.findings(folder) == [
        ("error", "damaged", "empty"),
        ("error", "mixed-mesh", "other-mesh"),
        ("error", "name", "renamed"),
        ("error", "not-finite", "nan"),
        ("warning", "all-zero", "zero"),
        ("warning", "not-finite", "mask"),
    ]


def test_real_files_are_reported_for_old_alignment_and_odd_values_but_never_as_damaged():
    expected_rules = {"alignment", "not-finite", "all-zero", "mixed-mesh"}
    for folder in (needs.shared("corpus/tensors"), needs.shared("vectors")):
        found = ttflat.check(folder)
        assert {finding.rule for finding in found} <= expected_rules
        tensors = {str(path): ttflat.load_tensor(path) for path in folder.glob("*.tensorbin")}
        for rule, applies in {
            "alignment": lambda tensor: tensor.info()["file_alignment"] < 64,
            "not-finite": lambda tensor: not np.isfinite(tensor.to_numpy()).all(),
        }.items():
            expected = {path for path, tensor in tensors.items() if applies(tensor)}
            assert {finding.file for finding in found if finding.rule == rule} == expected


def test_against_its_source_each_file_gets_its_error(source, cache):
    notes = {note.file: note for note in ttflat.check(cache, against=source)}
    assert [note.severity for note in notes.values()] == ["note"] * len(MODEL)
    path = ck.file_of(cache, "embed.weight")
    largest = np.abs(ttflat.load_tensor(path).to_numpy() - MODEL["embed.weight"]).max()
    shown = notes[str(path)].message.split("largest error ")[1].split(",")[0]
    assert float(shown) == pytest.approx(largest, rel=1e-3)
    assert shown in cli("check", cache, "--against", source).stdout


def test_against_another_checkpoint_one_changed_value_is_found(cache, tmp_path):
    changed = MODEL["embed.weight"].copy()
    changed[5, 5] += 1e-3
    other = ck.save(tmp_path / "other.safetensors", {**MODEL, "embed.weight": changed})
    assert ck.findings(cache, against=other) == [("error", "against", "embed.weight")]
    unrelated = ck.save(tmp_path / "unrelated.safetensors", {"w": ck.normal(2)})
    assert ("error", "against", "cache") in ck.findings(cache, against=unrelated)


def test_against_finds_placeholder_weights_in_a_cache_of_ttnns(dump, tmp_path):
    tensors = {f"model.{name}.weight": ck.normal(64, 64, seed=i) for i, name in enumerate("abcde")}
    a, b, c, d, e = tensors.values()
    dump("a", a.T[None, None], "bfloat4_b", mesh=(1, 2), shard_dims=[-1])
    dump("b", ttflat.pack(b, "bfloat16").to_numpy())
    dump("c", ck.normal(64, 64, seed=9))
    dump("d", d[:32])
    dump("e", e + 0.05 * c)
    folder = dump("fused", a)
    assert ck.findings(folder) == []
    assert ck.findings(folder, against=ck.save(tmp_path / "m.safetensors", tensors)) == [
        ("error", "against", "c"),
        ("error", "against", "d"),
        ("error", "against", "e"),
        ("error", "not-compared", "fused"),
    ]


def test_against_lets_an_empty_kv_cache_be(source, cache):
    ttflat.pack(np.zeros((32, 32)), "bfloat8_b").save(cache / ck.name("kvcache"))
    assert {severity for severity, *_ in ck.findings(cache, against=source)} == {"warning"}
