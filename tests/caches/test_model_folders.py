"""Models as people have them: in folders with other files, on the hub, or in memory."""

import json
import sys
from concurrent.futures import Executor, ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import models, needs
from support.commands import cli

ONES = np.ones((64, 64), np.float32)


def write_index(folder, weight_map):
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": weight_map}))


@pytest.mark.parametrize("has_index", [False, True])
def test_a_second_copy_is_left_out_and_named(has_index, here):
    extra = "consolidated.safetensors"
    ck.save(here / "part.safetensors", {"w": ONES})
    ck.save(here / extra, {"other": ONES})
    if has_index:
        write_index(here, {"w": "part.safetensors"})
    assert f"left out {extra}" in cli("pack", here, "cache").stderr
    assert list(models.tensor_files(here / "cache")) == [ck.name("w")]


def test_a_second_copy_that_an_index_does_not_list_is_a_note_on_the_result(here):
    for name in ("part", "consolidated"):
        ck.save(here / f"{name}.safetensors", {"w": ONES})
    write_index(here, {"w": "part.safetensors"})
    (note,) = ttflat.pack_checkpoint(here, "cache").notes
    assert (note.severity, note.rule) == ("note", "left-out")


def test_a_consolidated_file_alone_is_the_model(here):
    ck.save(here / "consolidated.safetensors", {"w": ONES})
    assert list(ttflat.load_checkpoint(here)) == ["w"]


def test_the_whole_model_comes_before_an_index_with_a_warning(here):
    ck.save(here / "model.safetensors", {"w": 2 * ONES})
    ck.save(here / "part.safetensors", {"w": ONES})
    write_index(here, {"w": "part.safetensors"})
    with pytest.warns(
        UserWarning, match=r"left out model.*json, part.* and took model\.safetensors"
    ):
        assert ttflat.load_checkpoint(here)["w"].min() == 2


@pytest.mark.parametrize("has_config", [False, True])
@pytest.mark.parametrize("name", ["model.fp16.safetensors", "model.F16.safetensors"])
def test_a_variant_in_another_precision_is_left_out_with_a_note(name, has_config, here):
    model = models.write(here / "m", {"w": ONES})
    if not has_config:
        (model / "config.json").unlink()
    ck.save(model / name, {"w": (2 * ONES).astype("f2")})
    files = ttflat.pack_checkpoint(model, "cache")
    assert f"left out {name}" in files.notes[0].message
    assert ttflat.load_tensor(ck.file_of(here / "cache", "w")).to_numpy().max() == 1


@pytest.mark.parametrize("name", ["draft.safetensors", "model.vision.safetensors"])
def test_another_file_belongs_to_the_model_only_in_a_folder_with_no_config(name, here):
    model = models.write(here / "m", {"w": ONES})
    ck.save(model / name, {"other": ONES})
    with pytest.warns(UserWarning, match=f"left out {name}"):
        assert list(ttflat.load_checkpoint(model)) == ["w"]
    (model / "config.json").unlink()
    assert list(ttflat.load_checkpoint(model)) == ["other", "w"]


def test_the_config_may_name_the_file(here):
    model = models.write(here / "m", {"w": ONES}, transformers_weights="consolidated.safetensors")
    assert "consolidated.safetensors" in cli("pack", model, "cache", status=1).stderr
    ck.save(model / "consolidated.safetensors", {"w": 2 * ONES})
    with pytest.warns(UserWarning, match=r"took consolidated\.safetensors"):
        assert ttflat.load_checkpoint(model)["w"].min() == 2


@pytest.mark.parametrize("name", ["../other.safetensors", "/other.safetensors", 7])
def test_the_config_cannot_name_a_file_outside_its_folder(name, here):
    ck.save(here / "other.safetensors", {"w": ONES})
    with pytest.raises(ttflat.FormatError, match=r"config\.json: transformers_weights"):
        ttflat.load_checkpoint(models.write(here / "m", {"w": ONES}, transformers_weights=name))


def test_a_config_may_have_the_nan_and_infinity_that_python_writes(here):
    odd = {"limits": [-np.inf, np.inf, np.nan], 'NaN \\" Infinity': "NaN"}
    files = ttflat.pack_checkpoint(
        models.write(here / "m", **odd), "cache", preset="tt-transformers", system="n150"
    )
    assert len(files) == 13


@pytest.mark.parametrize("name", ["consolidated.00.pth", "pytorch_model.bin", "model.gguf"])
def test_a_folder_of_other_formats_is_told_how_to_get_safetensors(name, here):
    (here / name).touch()
    with pytest.raises(ttflat.FormatError, match=f"{name} is a .*save_pretrained"):
        ttflat.load_checkpoint(here)


def test_a_models_folder_stands_for_its_main_snapshot(here):
    top = here / "models--Qwen--Qwen2.5-7B"
    models.write(top / "snapshots/old", {"w": ONES})
    models.write(top / "snapshots/new")
    with pytest.raises(ValueError, match="2 snapshots and no refs/main"):
        ttflat.load_checkpoint(top)
    (top / "refs").mkdir()
    (top / "refs/main").write_text("new\n")
    printed = cli("pack", top, "root", "--for", "tt-transformers", "--system", "n300").stdout
    assert "export HF_MODEL=Qwen/Qwen2.5-7B\n" in printed


def test_bfloat16_is_read_as_numpy_saves_it(here):
    np.savez("m.npz", w=np.array([[1, -2.5]], ml_dtypes.bfloat16))
    assert ttflat.load_checkpoint("m.npz")["w"].tolist() == [[1, -2.5]]


@pytest.mark.parametrize("flags", [["--layout", "tile"], ["--recipe", "2.toml"]])
def test_padding_that_swells_a_tensor_is_named_with_a_way_out(flags, here):
    np.savez("m.npz", conv=np.ones((64, 64, 1, 1), "f4"), fine=ONES, bias=ONES[0])
    (here / "2.toml").write_text("version = 2")
    assert (
        "conv [64, 64, 1, 1]; in a recipe" in cli("pack", "m.npz", "c", "--dry-run", *flags).stderr
    )


@pytest.mark.parametrize(
    ("shape", "recipe", "dtype", "layout"),
    [
        ((64, 3, 7, 7), {}, "bfloat16", "row_major"),
        ((64, 64, 1, 1), {"dtype": "bfloat4_b"}, "bfloat16", "row_major"),
        ((8, 3, 16, 16), {"dtype": "float32"}, "float32", "row_major"),
        ((64, 80, 3), {}, "bfloat16", "row_major"),
        ((4, 3, 2, 14, 14), {}, "bfloat16", "row_major"),
        ((4, 4, 3, 3), {"rule": [{"match": "w", "dtype": "bfloat8_b"}]}, "bfloat8_b", "tile"),
        ((4, 4, 3, 3), {"layout": "tile"}, "bfloat8_b", "tile"),
        ((4, 4, 3, 3), {"version": 2}, "bfloat8_b", "tile"),
        ((1, 1, 768), {}, "bfloat8_b", "tile"),
        ((4, 64, 16), {}, "bfloat8_b", "tile"),
        ((64, 3), {"rank": 4}, "bfloat8_b", "tile"),
    ],
)
def test_the_kernel_of_a_convolution_stays_in_rows(shape, recipe, dtype, layout, here):
    (file,) = ttflat.pack_checkpoint({"w": ck.normal(*shape)}, "cache", recipe=recipe)
    assert (file.dtype, file.layout) == (dtype, layout)


def test_a_state_dict_gives_the_cache_of_its_file(source, here):
    state = {name: np.asfortranarray(array) for name, array in ck.small_model().items()}
    ttflat.pack_checkpoint(source, "file")
    ttflat.pack_checkpoint(state, "dict")
    with ThreadPoolExecutor() as threads:
        ttflat.pack_checkpoint(ck.small_model(), "threads", executor=threads)
    assert ck.contents(here / "dict") == ck.contents(here / "threads") == ck.contents(here / "file")
    assert ck.findings("file", against=state) == []


def test_what_a_state_dict_cannot_do_is_named(here):
    with pytest.raises(TypeError, match='tensor "extra"'):
        ttflat.pack_checkpoint({"w": ONES, "extra": "text"}, "cache")
    with pytest.raises(TypeError, match="only threads"):
        ttflat.pack_checkpoint({"w": ONES}, "cache", executor=Executor())
    assert list(here.iterdir()) == []


class MockHub:
    """Stands in for `hf_hub_download`. It has the one model `org/toy`, in two shards."""

    def __init__(self, folder):
        self.snapshot = folder / "models--org--toy/snapshots/abc123"
        self.requests = []
        self.is_offline = False
        tensors = models.weights()
        weight_map = {name: f"{index % 2}.safetensors" for index, name in enumerate(tensors)}
        (models.write(self.snapshot) / "model.safetensors").rename(
            self.snapshot / "consolidated.safetensors"
        )
        for file in set(weight_map.values()):
            part = {name: tensors[name] for name in tensors if weight_map[name] == file}
            ck.save(self.snapshot / file, part)
        write_index(self.snapshot, weight_map)

    def __call__(self, repository, name, revision):
        errors = needs.module("huggingface_hub.errors", "model")
        self.requests.append((name, revision))
        if repository != "org/toy":
            raise RuntimeError("Repository Not Found")
        if (self.snapshot / name).exists():
            return str(self.snapshot / name)
        raise (errors.LocalEntryNotFoundError if self.is_offline else errors.EntryNotFoundError)(
            name
        )


@pytest.fixture
def hub(here, tmp_path, monkeypatch):
    mock = MockHub(tmp_path / "hub")
    monkeypatch.setattr(needs.module("huggingface_hub", "model"), "hf_hub_download", mock)
    return mock


@pytest.mark.parametrize("is_offline", [False, True])
def test_a_hub_id_fetches_the_shards_of_one_commit_and_no_second_copy(is_offline, hub):
    hub.is_offline = is_offline
    assert sorted(ttflat.load_checkpoint("org/toy@v1")) == sorted(models.weights())
    assert hub.requests[0] == ("config.json", "v1")
    assert hub.requests[-2:] == [("0.safetensors", "abc123"), ("1.safetensors", "abc123")]
    assert not any("consolidated" in name for name, _ in hub.requests)


@pytest.mark.parametrize("named", ["consolidated.safetensors", "model.safetensors.index.json"])
def test_a_hub_id_fetches_the_file_that_the_config_names(named, hub, here):
    ck.save(hub.snapshot / "consolidated.safetensors", {"w": ONES})
    (hub.snapshot / "config.json").write_text(json.dumps({"transformers_weights": named}))
    cli("pack", "org/toy", "cache")
    asked = {name for name, _ in hub.requests if "safetensors" in name}
    shards = {"0.safetensors", "1.safetensors"} if "index" in named else set()
    assert asked == {named, *shards}
    assert len(models.tensor_files(here / "cache")) == (11 if shards else 1)
    assert ("hf_quant_config.json", "abc123") in hub.requests


def test_a_preset_refuses_before_it_fetches_weights(hub):
    cli("pack", "org/toy", "root", "--for", "tt-transformers", "--system", "llmbox", status=1)
    assert hub.requests == [("config.json", None)]


def test_what_the_hub_lacks_is_named(hub):
    assert "no such path, and the hub did not give" in cli("pack", "org/typo", "c", status=1).stderr
    (hub.snapshot / "model.safetensors.index.json").unlink()
    assert "save_pretrained" in cli("pack", "org/toy", "c", status=1).stderr


@pytest.mark.parametrize("path", ["hub/typo", "org/w.safetensors", "./org/toy", "a/b/c", "toy"])
def test_a_mistyped_path_is_not_sent_to_the_hub(path, hub):
    with pytest.raises(FileNotFoundError):
        ttflat.load_checkpoint(path)
    assert hub.requests == []


def test_without_the_hub_library_the_extra_is_named(here, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert "ttflat[hub]" in cli("pack", "org/toy", "cache", status=1).stderr


@pytest.mark.parametrize("model", ["model.safetensors", "weights.npz"])
@pytest.mark.parametrize(
    "adapter", ["adapter_model.safetensors", "adapter_model.bin", "Adapter_config.json"]
)
def test_an_adapter_beside_a_model_is_refused(adapter, model, here):
    ck.save(here / model, {"w": ONES}) if "safe" in model else np.savez(model, w=ONES)
    ck.save(here / adapter, {"w.lora_A": ONES})
    assert f"{adapter} is an adapter" in cli("pack", here, "cache", status=1).stderr
    assert not (here / "cache").exists()
    cli("pack", model, "cache")


def test_an_adapter_on_the_hub_is_refused_before_any_weights_are_fetched(hub):
    (hub.snapshot / "adapter_config.json").write_text("{}")
    assert "has an adapter" in cli("pack", "org/toy", "cache", status=1).stderr
    assert not any("safetensors" in name for name, _ in hub.requests)


@pytest.mark.parametrize("name", ["config.json", "hf_quant_config.json", "2.safetensors"])
def test_a_dead_link_in_a_models_folder_is_refused(name, here):
    ck.save(here / "1.safetensors", {"w": ONES})
    (here / name).symlink_to("lost-blob")
    assert name in cli("pack", here, "cache", status=1).stderr
