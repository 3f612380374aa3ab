"""What counts as a checkpoint, and what is said about one that cannot be packed."""

import json
import os
import pickle
import zipfile

import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support.commands import cli

MODEL = ck.small_model()


def sharded(folder):
    names, weight_map = list(MODEL), {}
    for number, part in enumerate((names[:2], names[2:]), 1):
        file = f"model-0000{number}-of-00002.safetensors"
        ck.save(folder / file, {name: MODEL[name] for name in part})
        weight_map.update(dict.fromkeys(part, file))
    index = folder / "model.safetensors.index.json"
    index.write_text(json.dumps({"metadata": {}, "weight_map": weight_map}, indent=2))
    return index


def model_folder(folder):
    sharded(folder)
    (folder / "config.json").write_text("{}")
    ck.save(folder / "consolidated.safetensors", {"not.in.the.index": ck.normal(2)})
    return folder


def shards_with_no_index(folder):
    sharded(folder).unlink()
    return folder


def index_from_windows(folder):
    index = sharded(folder)
    index.write_bytes(b"\xef\xbb\xbf" + index.read_bytes().replace(b"\n", b" \r\n"))
    return index


def npz(folder, save=np.savez):
    save(folder / "model.npz", **MODEL)
    return folder / "model.npz"


def compressed_npz(folder):
    return npz(folder, np.savez_compressed)


def npy_files(folder):
    for name, array in MODEL.items():
        np.save(folder / f"{name}.npy", array)
    return folder


@pytest.mark.parametrize(
    "write",
    [
        sharded,
        model_folder,
        shards_with_no_index,
        index_from_windows,
        npz,
        compressed_npz,
        npy_files,
    ],
)
def test_every_form_of_a_checkpoint_gives_the_same_cache(write, tmp_path):
    (tmp_path / "source").mkdir()
    ttflat.pack_checkpoint(write(tmp_path / "source"), tmp_path / "cache")
    ttflat.pack_checkpoint(ck.save(tmp_path / "one.safetensors", MODEL), tmp_path / "plain")
    assert len(ck.contents(tmp_path / "cache")) == len(MODEL) + 1
    assert ck.contents(tmp_path / "cache") == ck.contents(tmp_path / "plain")


@pytest.mark.parametrize("transpose", [False, True])
@pytest.mark.parametrize("dtype", ["<f4", ">f4", "<f2", ">f8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_npy_file_of_any_order_is_read_as_numpy_reads_it(order, dtype, transpose, tmp_path):
    array = np.asarray(ck.normal(3, 70, 45), dtype, order)
    np.save(tmp_path / "w.npy", array)
    ttflat.pack_checkpoint(tmp_path / "w.npy", tmp_path, recipe={"transpose": transpose})
    turned = array.swapaxes(1, 2) if transpose else array
    expected = ttflat.pack(turned, "bfloat8_b", via_bfloat16=array.itemsize != 4)
    assert (tmp_path / ck.name("w")).read_bytes() == expected.to_bytes()
    assert np.array_equal(ttflat.load_checkpoint(tmp_path / "w.npy")["w"], array)


def test_a_loaded_checkpoint_is_a_mapping_that_pickles_as_its_path(tmp_path):
    weights = ttflat.load_checkpoint(sharded(tmp_path))
    state = pickle.dumps(weights)
    assert len(state) < 500
    assert sorted(weights) == sorted(MODEL)
    assert weights.get("absent") is None
    for name, array in pickle.loads(state).items():
        assert array.dtype == MODEL[name].dtype
        assert np.array_equal(array, MODEL[name])


def test_a_type_that_cannot_be_converted_is_named_before_any_work(tmp_path):
    tensors = {"a": ("F32", 4, [32, 32]), "b.odd": ("C64", 8, [32, 32])}
    source = ck.save_raw(tmp_path / "m.safetensors", tensors)
    message = cli("pack", source, tmp_path / "cache", status=1).stderr
    assert 'tensor "b.odd": ttflat cannot convert the type "C64"' in message
    assert not (tmp_path / "cache").exists()
    cli("pack", source, tmp_path / "cache", "--skip", "*.odd")


@pytest.mark.parametrize("array", [np.ones(2, complex), np.array(["a"]), np.array([{}])])
def test_numpy_types_that_are_not_numbers_are_named(array, tmp_path):
    np.savez(tmp_path / "m.npz", odd=array, fine=ck.normal(2))
    with pytest.raises(ValueError, match='tensor "odd": ttflat cannot convert the type "NumPy'):
        ttflat.pack_checkpoint(tmp_path / "m.npz", tmp_path / "cache")


@pytest.mark.parametrize(
    "names",
    [
        ["../out"],
        ["a/../../out"],
        ["{folder}/out"],
        ["..\\out"],
        [""],
        ["a\0b"],
        ["a\x1b[2J"],
        ["x" * 300],
        ["a/b", "a//b"],
        ["a/b", "a/./b"],
        ["weight", "Weight"],
        ["a", ck.name("a") + "/b"],
        [ck.MANIFEST + "/b"],
    ],
)
def test_no_name_leads_outside_the_folder_or_to_anothers_file(names, tmp_path):
    tensors = {name.format(folder=tmp_path): ("F32", 4, [2, 2]) for name in names}
    source = ck.save_raw(tmp_path / "m.safetensors", tensors)
    with pytest.raises(ValueError, match=r"tensor .*(file name|collide)") as caught:
        ttflat.pack_checkpoint(source, tmp_path / "cache")
    assert str(caught.value).isprintable()
    assert list(tmp_path.iterdir()) == [source]


def test_a_link_in_the_cache_is_not_followed(tmp_path):
    cache, outside = tmp_path / "cache", tmp_path / "outside"
    cache.mkdir()
    outside.mkdir()
    (outside / "precious").write_text("kept")
    (cache / ck.name("w")).symlink_to(outside / "precious")
    ttflat.pack_checkpoint(ck.save(tmp_path / "a.safetensors", {"w": ck.normal(2, 2)}), cache)
    (cache / "sub").symlink_to(outside)
    with pytest.raises(ValueError, match="this is a link"):
        ttflat.pack_checkpoint(ck.save(tmp_path / "b.safetensors", {"sub/w": ck.normal(2)}), cache)
    assert ck.contents(outside) == {"precious": b"kept"}


def torch_archive(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("archive/data.pkl", b"\x80\x02.")


def truncated(path):
    os.truncate(ck.save(path, MODEL), 5000)


def truncated_npy(path):
    with path.open("wb") as file:
        np.save(file, ck.normal(50, 50))
        file.truncate(500)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: path.touch(), "an empty file"),
        (lambda path: path.write_text("version https://git-lfs.github.com/spec/v1\n"), "Git LFS"),
        (lambda path: path.write_bytes(pickle.dumps(MODEL)), "a pickle"),
        (torch_archive, "a pickle"),
        (truncated, "truncated"),
        (truncated_npy, "truncated"),
        (lambda path: ck.save_raw(path, {}), "no tensors"),
        (lambda path: path.mkdir(), "found none"),
        (os.mkfifo, "regular file"),
    ],
)
def test_a_file_that_is_no_checkpoint_is_named(write, message, tmp_path):
    write(source := tmp_path / "model.safetensors")
    with pytest.raises(ttflat.FormatError, match=message) as caught:
        ttflat.pack_checkpoint(source, tmp_path / "cache")
    assert caught.value.file == str(source)


def test_damage_within_a_npz_member_is_found(tmp_path):
    np.savez(source := tmp_path / "m.npz", w=ck.normal(200, 200))
    ck.flip_bit(source)
    with pytest.raises(ttflat.FormatError, match="checksum"):
        ttflat.pack_checkpoint(source, tmp_path / "cache")


def test_a_missing_shard_is_noticed_with_or_without_the_index(tmp_path):
    index = sharded(tmp_path)
    (tmp_path / "model-00002-of-00002.safetensors").unlink()
    with pytest.raises(FileNotFoundError, match="model-00002"):
        ttflat.load_checkpoint(tmp_path)
    index.unlink()
    with pytest.raises(ttflat.FormatError, match="expected 2 shards"):
        ttflat.load_checkpoint(tmp_path)


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ({"weight_map": {"ghost": "a.safetensors"}}, 'lists the tensor "ghost"'),
        ({"weight_map": {"w": "../a.safetensors"}}, "the file name"),
        ({"Weight_Map": {}}, "weight_map"),
    ],
)
def test_a_wrong_index_is_named(index, message, tmp_path):
    ck.save(tmp_path / "a.safetensors", {"w": ck.normal(2)})
    (tmp_path / "index.json").write_text(json.dumps(index))
    with pytest.raises(ttflat.FormatError, match=f"index.json: .*{message}"):
        ttflat.load_checkpoint(tmp_path / "index.json")


def test_a_tensor_in_two_files_is_refused(tmp_path):
    for name in "ab":
        ck.save(tmp_path / f"{name}.safetensors", {"w": ck.normal(2)})
    with pytest.raises(ttflat.FormatError, match='"w" is also in'):
        ttflat.load_checkpoint(tmp_path)
