"""Where a command has to choose, or cannot know, it says so."""

import json
import os
import pathlib

import numpy as np
import pytest

import ttflat
from support import checkpoints
from support.commands import cli_line

pytestmark = pytest.mark.usefixtures("workspace")

WEIGHT = np.ones((64, 256), np.float32)


@pytest.mark.parametrize("line", ["pack model out", "check whole --against model"])
def test_a_whole_checkpoint_is_taken_before_an_index_as_transformers_does(line):
    os.mkdir("model")
    shard = "model-00001-of-00001.safetensors"
    checkpoints.save("model/model.safetensors", {"w": WEIGHT * 2})
    checkpoints.save(f"model/{shard}", {"w": WEIGHT})
    index = json.dumps({"weight_map": {"w": shard}})
    pathlib.Path("model/model.safetensors.index.json").write_text(index)
    ttflat.pack_checkpoint("model/model.safetensors", "whole")

    assert "index" in cli_line(line).stderr
    with pytest.warns(UserWarning, match="index"):
        assert ttflat.load_checkpoint("model")["w"].min() == 2


def test_unpack_keeps_a_transformed_part_beside_its_whole():
    np.savez("w.npz", w=WEIGHT)
    ttflat.pack_checkpoint("w.npz", "both", "bfloat16")
    recipe = {"rule": [{"match": "w", "name": "part"}]}
    with pytest.warns(UserWarning, match="w_dtype"):
        ttflat.pack_checkpoint("w.npz", "both", transform=lambda _, x: x[:32], recipe=recipe)
    cli_line("unpack both back.safetensors")
    back = checkpoints.load("back.safetensors")
    assert back.pop("w").shape == WEIGHT.shape
    assert [part.shape for part in back.values()] == [(32, 256)]


def test_unpack_names_the_copy_that_it_leaves_out():
    np.savez("w.npz", w=WEIGHT)
    cli_line("pack w.npz both --dtype bfloat4_b")
    cli_line("pack w.npz both")
    assert checkpoints.name("w", "bfloat4_b") in cli_line("unpack both back.safetensors").stderr


@pytest.mark.parametrize("transform", [None, checkpoints.unchanged])
def test_what_a_transform_made_moves_to_another_mesh_only_if_allowed(transform):
    np.savez("w.npz", w=WEIGHT)
    ttflat.pack_checkpoint("w.npz", "eight", mesh=(1, 8), shard_dims=-1, transform=transform)
    for source in ("eight", f"eight/{checkpoints.name('w')}"):
        line = f"convert {source} --mesh 1x4 -o moved{len(source)}"
        done = cli_line(line, status=int(transform is not None))
        assert ("--allow transform" in done.stderr) == (transform is not None)
        assert os.path.exists(f"moved{len(source)}") == (transform is None)
        cli_line(f"{line} --allow transform")
    cli_line("convert eight --mesh 1x8 --shard-dims=-1 -o same")
    cli_line("convert eight --mesh 1x4 --allow transfrom -o typo", status=2)


@pytest.mark.parametrize("path", ["made", f"made/{checkpoints.name('w')}", "w.tensorbin"])
def test_a_comparison_with_nothing_fails(path):
    np.savez("w.npz", w=WEIGHT)
    np.savez("other.npz", w=-WEIGHT)
    ttflat.pack_checkpoint("w.npz", "made", transform=checkpoints.unchanged)
    cli_line(f"check {path}")
    cli_line(f"check {path} --against other.npz", status=1)


@pytest.mark.parametrize("line", ["check w.tensorbin", "check .", "info w.tensorbin"])
def test_bytes_after_a_tensor_are_reported(line):
    with open("w.tensorbin", "ab") as file:
        file.write(b"seventeen bytes..")
    assert "17 bytes" in cli_line(line, status=None).stdout
