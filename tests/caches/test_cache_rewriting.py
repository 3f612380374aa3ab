"""`convert` on tensor files, and `unpack`."""

import json
import resource

import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import needs, vendor
from support.commands import cli

MODEL = ck.small_model()


def fresh(source, mesh, shard_dims):
    """The tensor files of a first run for that mesh."""
    folder = source.with_name("fresh")
    ttflat.pack_checkpoint(source, folder, mesh=mesh, shard_dims=shard_dims)
    return tensor_files(folder)


def tensor_files(folder):
    return {name: data for name, data in ck.contents(folder).items() if name != ck.MANIFEST}


def test_old_files_get_64_byte_alignment_and_ttnn_reads_the_same_values(ttnn, tmp_path):
    old = needs.shared("corpus/tensors")
    assert "alignment" in {finding.rule for finding in ttflat.check(old)}
    report = json.loads(cli("convert", old, "-o", tmp_path / "new", "--json").stdout)
    assert report == {"files": len(list(old.iterdir()))}
    for path in old.iterdir():
        new = tmp_path / "new" / path.name
        assert (8 + int.from_bytes(new.read_bytes()[:8], "little")) % 64 == 0
        assert np.array_equal(vendor.shards(new), vendor.shards(path))


def test_one_file_moves_to_the_bytes_that_ttnn_makes_for_that_mesh(ttnn, tmp_path):
    array, path = ck.normal(64, 128), tmp_path / "w.tensorbin"
    ttnn.dump_tensor(str(path), ck.by_ttnn(array, "bfloat8_b", mesh=(1, 8), shard_dims=[-1]))
    cli("convert", path, "--mesh", "2x2", "--shard-dims", "1,0", "-o", path)
    theirs = ck.by_ttnn(array, "bfloat8_b", mesh=(2, 2), shard_dims=[1, 0])
    assert path.read_bytes() == vendor.file_bytes(theirs, tmp_path)


@pytest.mark.parametrize("output", ["cache", "moved"])
def test_a_cache_moves_to_another_mesh_with_its_manifest(output, source, cache, tmp_path):
    cli("convert", cache, "--mesh", "1x4", "-o", moved := tmp_path / output)
    assert tensor_files(moved) == fresh(source, (1, 4), -1)
    assert ck.findings(moved, against=source) == []
    files = ttflat.pack_checkpoint(source, moved, mesh=(1, 4), shard_dims=-1)
    assert ck.with_status(files, "packed") == []


def test_a_second_rounding_must_be_allowed_and_the_next_pack_undoes_it(source, cache):
    # Narrower groups can hold every value of wider ones, but not the other way round.
    cli("convert", cache, "--mesh", "1x8", "-o", cache)
    ttflat.pack_checkpoint(source, narrow := cache.with_name("narrow"), mesh=(1, 8), shard_dims=-1)
    before = ck.contents(narrow)
    convert = ["convert", narrow, "--mesh", "1x2", "-o", narrow]
    assert "rounded a second time" in cli(*convert, status=1).stderr
    assert ck.contents(narrow) == before
    cli(*convert, "--allow", "rounding")
    assert ck.findings(narrow, against=source) == []
    files = ttflat.pack_checkpoint(source, narrow, mesh=(1, 2), shard_dims=-1)
    assert len(ck.with_status(files, "packed")) == 3
    assert tensor_files(narrow) == fresh(source, (1, 2), -1)
    ttflat.pack_checkpoint(source, cache, mesh=(1, 8), shard_dims=-1)
    assert tensor_files(cache) == {name: before[name] for name in tensor_files(cache)}


def test_a_conversion_that_stopped_halfway_is_reported_and_can_be_repeated(source, cache):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    convert = ["convert", cache, "--mesh", "1x4", "-o", cache]
    cli(*convert, status=1, preexec_fn=limit)
    assert ("error", "half-converted", ck.MANIFEST) in ck.findings(cache)
    cli(*convert)
    assert ttflat.check(cache) == []
    assert tensor_files(cache) == fresh(source, (1, 4), -1)


def test_a_mesh_that_does_not_fit_changes_nothing(cache):
    before = ck.contents(cache)
    assert "split evenly" in cli("convert", cache, "--mesh", "1x3", "-o", cache, status=1).stderr
    cli("convert", cache, "--shard-dims", "0", "-o", cache, status=2)
    assert ck.contents(cache) == before


def test_damage_is_not_passed_on_as_if_it_were_sound(cache, tmp_path):
    ck.flip_bit(ck.file_of(cache, "norm.weight"))
    (output := tmp_path / "out.safetensors").write_text("old")
    assert "checksum" in cli("unpack", cache, output, status=1).stderr
    assert output.read_text() == "old"
    assert "checksum" in cli("convert", cache, "-o", tmp_path / "new", status=1).stderr
    assert not (tmp_path / "new").exists()


def test_unpack_restores_names_and_shapes(source, tmp_path):
    rule = {"match": "layers.*.mlp.weight", "name": "mlp/{1}", "transpose": True, "shard_dims": -1}
    recipe = {"mesh": (1, 2), "rank": 4, "rule": [rule]}
    ttflat.pack_checkpoint(source, tmp_path / "cache", "float32", recipe=recipe)
    cli("unpack", tmp_path / "cache", "-o", tmp_path / "back.safetensors")
    back = ck.load(tmp_path / "back.safetensors")
    assert back.pop("norm.weight") == pytest.approx(MODEL["norm.weight"], rel=2**-8)
    assert back["positions"].dtype == np.int32
    assert sorted(back) == sorted(set(MODEL) - {"norm.weight"})
    assert all(np.array_equal(array, MODEL[name]) for name, array in back.items())


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_cache_of_ttnns_unpacks_to_what_ttnn_decodes(dtype, ttnn, tmp_path):
    path = tmp_path / ck.name("w", "bfloat4_b")
    theirs = ck.by_ttnn(ck.normal(50, 80), "bfloat4_b", mesh=(1, 2), shard_dims=[1])
    ttnn.dump_tensor(str(path), theirs)
    assert ttflat.unpack_checkpoint(tmp_path, tmp_path / "back.safetensors", dtype) == 1
    back = ck.load(tmp_path / "back.safetensors")["w"]
    assert back.dtype.name == dtype
    assert np.array_equal(back.astype(np.float32), np.hstack(vendor.shards(path)))


def test_a_folder_with_no_tensors_is_not_unpacked(tmp_path):
    with pytest.raises(ttflat.FormatError, match="found none"):
        ttflat.unpack_checkpoint(tmp_path, tmp_path / "back.safetensors")


def test_a_new_mesh_that_changes_nothing_is_reported(source, tmp_path):
    ttflat.pack_checkpoint(source, tmp_path / "one")
    command = ("convert", tmp_path / "one", "--mesh", "1x2", "-o", tmp_path / "two")
    assert "give shard dimensions" in cli(*command).stderr
    assert cli(*command, "--shard-dims=-1").stderr == ""


@pytest.mark.parametrize("shard_dims", [0, [0], np.array([0])])
def test_convert_cache_gives_the_files_of_packing_for_that_mesh(
    shard_dims, source, cache, tmp_path
):
    moved = tmp_path / "moved"
    assert ttflat.convert_cache(cache, moved, mesh=(1, 4), shard_dims=shard_dims) == len(MODEL)
    assert tensor_files(moved) == fresh(source, (1, 4), 0)


@pytest.mark.parametrize("allow", [True, "rounding", [" Rounding", "TRANSFORM"], {"rounding"}])
def test_convert_cache_takes_each_form_of_allow(allow, source, tmp_path):
    ttflat.pack_checkpoint(source, narrow := tmp_path / "narrow", mesh=(1, 8), shard_dims=-1)
    with pytest.raises(ValueError, match="rounded a second time"):
        ttflat.convert_cache(narrow, narrow, mesh=(1, 2), allow="transform")
    assert ttflat.convert_cache(narrow, narrow, mesh=(1, 2), allow=allow) == len(MODEL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"allow": "round"}, 'rounding or transform, not "round"'),
        ({"shard_dims": 0}, "shard_dims needs a mesh"),
        ({"mesh": (1, 2), "shard_dims": "rows"}, "expected a dimension"),
    ],
)
def test_convert_cache_refuses_a_wrong_argument(options, message, cache, tmp_path):
    with pytest.raises(ttflat.SettingsError, match=message):
        ttflat.convert_cache(cache, tmp_path / "moved", **options)
    assert not (tmp_path / "moved").exists()


def test_a_wrong_allowance_or_type_is_wrong_usage(cache, tmp_path):
    cli("convert", cache, "--allow", "rounding,all", "-o", cache, status=2)
    for dtype in ("int32", "bfloat8_b", "float"):
        said = cli("unpack", cache, tmp_path / "b.safetensors", "--dtype", dtype, status=2).stderr
        assert "expected float32 or bfloat16" in said


def test_cache_info_is_what_the_command_prints(cache, tmp_path):
    info = ttflat.cache_info(cache)
    assert {"file": str(cache), **info} == json.loads(cli("info", cache, "--json").stdout)
    assert info["size"] == sum(map(len, tensor_files(cache).values()))
    assert info["files"] == info["listed"] == len(MODEL)
    (tmp_path / "empty").mkdir()
    with pytest.raises(ttflat.FormatError, match="found none"):
        ttflat.cache_info(tmp_path / "empty")
