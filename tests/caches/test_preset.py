"""What the preset for tt_transformers says, refuses and takes."""

import json
import os
import pathlib
import pickle
import subprocess

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import models, needs
from support.commands import COMMAND, cli

PRESET = {"preset": "tt-transformers", "system": "n300"}
FLAGS = ["--for", "tt-transformers", "--system", "n300"]
CACHE = "N300/tensor_cache_bfp8"


@pytest.fixture
def model(here):
    return models.write(here / "toy")


def packed(source, folder, **options):
    ttflat.pack_checkpoint(source, folder, **PRESET, **options)
    return models.tensor_files(pathlib.Path(folder))


def test_the_command_ends_with_the_variables_to_set(model, here):
    lines = cli("pack", model, "my root", *FLAGS).stdout.splitlines()
    root = (here / "my root").absolute()
    assert lines[-2:] == ["export HF_MODEL=toy", f"export TT_CACHE_PATH='{root}'"]
    assert list(root.rglob(".*")) == []


@pytest.mark.parametrize(
    ("preset", "release"),
    [
        ("tt-transformers", "tt-metal, June 2026"),
        ("tt-transformers@2026-06", "tt-metal, June 2026"),
        ("TT_Transformers@0.68", "tt-metal 0.68, March 2026"),
    ],
)
def test_every_report_names_the_release_and_the_precision(preset, release, model):
    flags = ["--for", preset, "--system", "n300"]
    described = f"{release}, n300, performance"
    assert described in cli("pack", model, "root", *flags).stdout.splitlines()[-4]
    assert (
        described in json.loads(cli("pack", model, "root", *flags, "--json").stdout)["description"]
    )
    assert described in cli("recipe", model, *flags).stdout
    assert described in cli("info", "root").stdout


HEAD, EMBEDDING = "lm_head.weight", "model.embed_tokens.weight"


def stored_head(root):
    (path,) = root.rglob("output_lm_head*")
    return ttflat.load_tensor(path).to_numpy().T[:100]


def test_a_stored_head_that_differs_from_the_tied_embedding_is_the_head(here):
    tensors = models.weights()
    tensors[HEAD] = head = -tensors[EMBEDDING]
    model = models.write(here / "toy", tensors)
    packed(model, "preset")
    (here / "recipe.toml").write_text(cli("recipe", model, *FLAGS).stdout)
    ttflat.pack_checkpoint(model, "printed", recipe="recipe.toml")
    for root in ("preset", "printed"):
        assert np.abs(stored_head(here / root) - head).max() < 0.1


def test_the_model_code_of_march_takes_the_embedding_and_the_user_is_told(here):
    march = {"preset": "tt-transformers@0.68", "system": "n300"}
    tensors = models.weights()
    tensors[HEAD] = tensors[EMBEDDING].astype(np.float32)
    ttflat.pack_checkpoint(models.write(here / "toy", tensors), "same", **march)
    tensors[HEAD] *= -1
    with pytest.warns(UserWarning, match=r"lm_head\.weight differs from the embedding"):
        ttflat.pack_checkpoint(models.write(here / "toy", tensors), "other", **march)
    assert models.tensor_files(here / "other") == models.tensor_files(here / "same")


RENAMINGS = {
    "no prefix": lambda name: name.removeprefix("model."),
    "the prefix twice": lambda name: f"model.{name}",
    "only the head": lambda name: HEAD if name == EMBEDDING else name,
}


@pytest.mark.parametrize("preset", ["tt-transformers", "tt-transformers@0.68"])
@pytest.mark.parametrize("renaming", RENAMINGS)
def test_names_that_transformers_resolves_give_the_same_cache(renaming, preset, model, here):
    tensors = {RENAMINGS[renaming](name): array for name, array in models.weights().items()}
    renamed = models.write(here / "renamed", tensors)
    for source, root in [(model, "usual"), (renamed, "root")]:
        ttflat.pack_checkpoint(source, root, preset=preset, system="n300")
    assert models.tensor_files(here / "root") == models.tensor_files(here / "usual")
    assert ck.findings("root", against=renamed) == []


def test_a_tensor_under_two_of_its_names_is_refused(here):
    tensors = {**models.weights(), "norm.weight": ck.normal(128)}
    with pytest.raises(ValueError, match=r"would run without norm\.weight"):
        packed(models.write(here / "toy", tensors), "root")


def test_the_json_report_of_a_second_run_has_the_root_and_every_file(model, here):
    root = (here / "my root").absolute()
    cli("pack", model, "my root", *FLAGS)
    report = json.loads(cli("pack", model, root, *FLAGS, "--json").stdout)
    assert report["environment"]["TT_CACHE_PATH"] == str(root)
    assert all((root / file["file"]).is_file() for file in report["files"])
    assert {file["status"] for file in report["files"]} == {"kept"}


@pytest.mark.parametrize(
    ("path", "name", "folder", "attention"),
    [
        ("toy", None, "tensor_cache_bfp8", "bfloat8_b"),
        ("git/toy", None, "tensor_cache_instruct_bfp8", "bfloat8_b"),
        ("toy", "Qwen/Qwen2.5-7B-Instruct", "tensor_cache_instruct_bfp8", "bfloat16"),
        ("models--Qwen--Qwen2.5-7B/snapshots/abc", None, "tensor_cache_bfp8", "bfloat16"),
    ],
)
def test_the_name_decides_folder_and_types(path, name, folder, attention, here):
    model = models.write(here / path)
    files = ttflat.pack_checkpoint(model, "root", **PRESET, model_name=name, dry_run=True)
    assert {file.file.rpartition("/")[0] for file in files} == {f"N300/{folder}"}
    assert [file.dtype for file in files if "wqkv" in file.file] == [attention]


@pytest.mark.parametrize(
    ("settings", "flags", "message"),
    [
        ({"model_type": "mixtral"}, [], 'found "mixtral"'),
        ({}, ["--system", "galaxy"], 'p150x8), found "galaxy"'),
        ({}, ["--system", "llmbox"], "llmbox needs a multiple of 8 as num_attention_heads"),
        ({}, ["--system", "n150", "--model-name", "Qwen2.5-7B"], "on 2 or 4 devices"),
        ({}, ["--for", "vllm"], 'found "vllm"'),
        ({}, ["--for", "tt-transformers@0.65"], "alone or with @2026-06 or @0.68"),
        ({"hidden_size": "128"}, [], "expected a size as hidden_size"),
        ({"tie_word_embeddings": "true"}, [], "true or false as tie_word_embeddings"),
        ({"torch_dtype": "int8"}, [], "as torch_dtype"),
        ({"tie_word_embeddings": False}, [], 'lacks the tensor "lm_head.weight"'),
        ({"num_hidden_layers": 2**27}, [], 'lacks the tensor "model.layers.1.'),
        ({"intermediate_size": 256}, [], "by config.json, model.layers.0.mlp.gate_proj.weight"),
        ({"quantization_config": {"quant_method": "awq"}}, [], "awq"),
    ],
)
def test_what_it_does_not_know_is_refused_by_name(settings, flags, message, here):
    tensors = models.weights()
    if "quantization_config" in settings:
        tensors["model.layers.0.mlp.up_proj.scales"] = ck.normal(1, 192)
    model = models.write(here / "toy", tensors, **settings)
    said = cli("pack", model, "root", *FLAGS, *flags, status=1).stderr
    assert message in said
    assert "`ttflat run`" in said
    assert not (here / "root").exists()


@pytest.mark.parametrize(
    "flags", [[*FLAGS, "--mesh", "4x8"], [*FLAGS, "--recipe", "r"], FLAGS[:2], FLAGS[2:]]
)
def test_flags_that_do_not_go_together_are_wrong_usage(flags, model):
    cli("pack", model, "root", *flags, status=2)


def test_arguments_that_do_not_go_together_are_refused(model):
    with pytest.raises(ValueError, match="a preset takes no"):
        ttflat.pack_checkpoint(model, "root", "bfloat16", **PRESET)
    with pytest.raises(ValueError, match="need a preset"):
        ttflat.pack_checkpoint(model, "root", system="n300")


def test_a_tensor_that_the_model_code_would_not_load_is_refused_if_a_layer_needs_it(here):
    bias = {"model.layers.0.mlp.up_proj.bias": ck.normal(192)}
    with pytest.raises(ValueError, match=r"would run without model\.layers\.0\.mlp\.up_proj\.bias"):
        packed(models.write(here / "toy", {**models.weights(), **bias}), "root")
    with pytest.warns(UserWarning, match=r"loads no file for score\.weight"):
        packed(
            models.write(here / "toy", {**models.weights(), "score.weight": ck.normal(4)}), "root"
        )


def test_weights_are_first_cast_to_the_type_of_the_config(model, here):
    wide = models.write(here / "wide", models.weights(np.float32))
    assert packed(wide, "a") == packed(model, "b")


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_other_floats_reach_block_floats_through_bfloat16(dtype, here):
    """ttnn does so for float16, and for float32 that is sharded in memory, as all of these are."""
    tensors = models.weights(dtype)
    rounded = {name: array.astype(ml_dtypes.bfloat16) for name, array in tensors.items()}
    ours = packed(models.write(here / "own", tensors, torch_dtype=dtype), "a")
    assert ours == packed(models.write(here / "rounded", rounded), "b")


def test_a_config_from_another_editor_gives_the_same_cache(model):
    expected = packed(model, "a")
    config = model / "config.json"
    config.write_bytes(b"\xef\xbb\xbf" + config.read_bytes().replace(b"\n", b" \r\n"))
    assert packed(model, "b") == expected


def test_a_printed_recipe_from_another_editor_gives_the_same_cache(model, here):
    text = cli("recipe", model, *FLAGS).stdout
    text = text.replace('"skip"', '" SKIP"').replace('"bfloat16"', '"BFloat16 "')
    (here / "recipe.toml").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", " \r\n").encode())
    ttflat.pack_checkpoint(model, "a", recipe="recipe.toml")
    assert models.tensor_files(here / "a") == packed(model, "b")


def test_a_state_dict_gives_the_cache_of_its_files(model):
    state = models.weights()
    assert packed(state, "a", config=models.CONFIG, model_name="toy") == packed(model, "b")
    with pytest.raises(ValueError, match="model_name="):
        packed(state, "c", config=model)
    with pytest.raises(ValueError, match="config="):
        packed(state, "c", model_name="toy")


def test_against_notices_a_change_in_any_fused_tensor(model, here):
    packed(model, "root")
    tensors = models.weights()
    tensors["model.layers.0.self_attn.v_proj.weight"][63, 5] *= -1
    found = ck.findings("root", against=models.write(here / "other", tensors))
    assert found == [("error", "against", "layers.0.attention.wqkv_sharded_2d")]


def test_what_was_fused_for_one_mesh_does_not_move_to_another(model, here):
    before = packed(model, "root")
    said = cli("convert", "root", "--mesh", "1x4", "-o", "root", status=1).stderr
    assert "fused or split for the mesh [1, 2]" in said
    cli("convert", "root", "-o", "copy")
    assert models.tensor_files(here / "root") == models.tensor_files(here / "copy") == before
    assert ck.findings("copy", against=model) == []
    cli("convert", "copy", "--mesh", "1x4", "-o", "moved", status=1)


def test_a_run_that_stopped_is_resumed_to_the_same_cache(model, here):
    def stop(done, total):
        if (here / "root" / CACHE / ".ttflat-journal").stat().st_size:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        packed(model, "root", progress=stop)
    assert ("error", "unfinished", ck.MANIFEST) in ck.findings("root")
    assert ck.with_status(ttflat.pack_checkpoint(model, "root", **PRESET), "kept")
    packed(model, "fresh")
    assert ck.contents(here / "root") == ck.contents(here / "fresh")


@pytest.mark.parametrize(
    "name", [b"a\tb", b"caf\xe9", "é 'x' $y".encode(), b"\\\x1b\n", b"link/../c"]
)
def test_the_export_line_gives_a_shell_the_real_path(name, here):
    os.makedirs("far/away")
    os.symlink("far/away", "link")
    command = [*COMMAND, "pack", models.write(here / "toy"), name, *FLAGS]
    printed = subprocess.check_output(command)
    assert b"\x1b" not in printed
    script = printed[printed.index(b"export ") :] + b'printf %s "$TT_CACHE_PATH"'
    assert os.path.samefile(subprocess.check_output([needs.program("bash"), "-c", script]), name)


def test_the_export_line_names_the_root_when_the_whole_folder_was_given(here):
    report = json.loads(cli("pack", models.write(here / "toy"), "root", *FLAGS, "--json").stdout)
    whole = pathlib.Path("root", report["files"][0]["file"]).parent
    assert (
        json.loads(cli("pack", "toy", whole, *FLAGS, "--json").stdout)["environment"]
        == report["environment"]
    )


def test_the_result_has_the_environment_for_the_model_code(model, here):
    files = ttflat.pack_checkpoint(model, "root", **PRESET, dry_run=True)
    assert files.environment == {"HF_MODEL": "toy", "TT_CACHE_PATH": os.path.abspath("root")}
    assert pickle.loads(pickle.dumps(files)).environment == files.environment
    assert ttflat.pack_checkpoint(model, "root", dry_run=True).environment == {}


def test_preset_recipe_is_what_the_command_prints_and_needs_only_a_config(model):
    printed = cli("recipe", model, *FLAGS, "--precision", "accuracy").stdout
    options = {"system": " N300", "precision": "Accuracy"}
    assert ttflat.preset_recipe(model, "TT_Transformers", **options) == printed
    options |= {"config": models.CONFIG, "model_name": "toy"}
    assert ttflat.preset_recipe({}, "tt-transformers", **options) == printed
    with pytest.raises(ValueError, match='performance or accuracy, found "best"'):
        ttflat.preset_recipe(model, "tt-transformers", system="n300", precision="best")
