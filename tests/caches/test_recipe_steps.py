"""The steps of a recipe, against the same work done with NumPy."""

import re

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import models, vendor

A = ck.normal(24, 16)
B = ck.normal(8, 16)
C = ck.normal(24, 4)
TENSORS = {"a": A, "b": B, "c": C}


def recipe(*steps, **settings):
    rule = {"match": "a", "steps": steps, "dtype": "float32", "layout": "row_major", **settings}
    return {"version": 2, "unmatched": "skip", "rule": [rule]}


def rope(x, head_dim):
    return x.reshape(-1, 2, head_dim // 2, *x.shape[1:]).swapaxes(1, 2).reshape(x.shape)


def fused(arrays, devices, axis):
    shares = [np.split(array, devices, axis) for array in arrays]
    return np.concatenate([part for device in zip(*shares, strict=True) for part in device], axis)


ROPE = {"op": "rope", "head_dim": 8}
CASES = {
    "rope": ([ROPE], rope(A, 8)),
    "rope of columns": ([{**ROPE, "axis": -1}], rope(A.T, 8).T),
    "reshape": ([{"op": "reshape", "shape": [2, -1, 32]}], A.reshape(2, -1, 32)),
    "pad": ([{"op": "pad", "multiple": 7}], np.pad(A, [(0, 4), (0, 0)])),
    "pad of columns": ([{"op": "pad", "multiple": 5, "axis": 1}], np.pad(A, [(0, 0), (0, 4)])),
    "repeat": ([{"op": "repeat", "times": 3, "axis": 1}], np.tile(A, (1, 3))),
    "cast": ([{"op": "cast", "dtype": "float16"}], A.astype(np.float16)),
    "fuse": (
        [ROPE, {"op": "fuse", "devices": 2, "with": [{"tensor": "b", "steps": [ROPE]}]}],
        fused([rope(A, 8), rope(B, 8)], 2, 0),
    ),
    "fuse of columns": (
        [{"op": "fuse", "devices": 2, "axis": 1, "with": [{"tensor": "c"}]}],
        fused([A, C], 2, 1),
    ),
}


@pytest.mark.parametrize("transpose", [False, True])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("case", CASES)
def test_a_step_does_what_numpy_does(case, order, transpose, here):
    steps, expected = CASES[case]
    np.savez("m.npz", **{name: np.asarray(array, order=order) for name, array in TENSORS.items()})
    chosen = recipe(*steps, mesh=[1, 2], transpose=transpose)
    (file,) = ttflat.pack_checkpoint("m.npz", "cache", recipe=chosen)
    stored = ttflat.load_tensor(here / "cache" / file.file).to_numpy()
    assert np.array_equal(stored, expected.swapaxes(-1, -2) if transpose else expected)
    assert ck.findings("cache", against="m.npz") == []


def test_a_split_takes_the_same_part_of_each_devices_share(here):
    step = {"op": "split", "size": 5, "devices": 2}
    chosen = recipe(step, name="{part}_of_{parts}_{length}", mesh=[1, 2], shard_dims=0)
    ttflat.pack_checkpoint(TENSORS, "cache", recipe=chosen)
    for stem, rows in {"0_of_3_10": (0, 5), "1_of_3_10": (5, 10), "2_of_3_4": (10, 12)}.items():
        expected = A.reshape(2, 12, 16)[:, slice(*rows)].reshape(-1, 16)
        assert np.array_equal(ttflat.load_tensor(ck.file_of(here / "cache", stem)), expected)


def test_a_fused_tensor_gets_no_file_of_its_own_and_the_others_do(here):
    chosen = recipe({"op": "fuse", "devices": 1, "with": [{"tensor": "b"}]})
    files = ttflat.pack_checkpoint(TENSORS, "cache", recipe={**chosen, "unmatched": "pack"})
    assert [file.tensor for file in files] == ["a", "c"]


@pytest.mark.parametrize(("banks", "count", "width"), [(3, 3, 64), ("p100", 7, 32)])
def test_dram_banks_give_the_file_of_ttnns_sharded_config(banks, count, width, ttnn, here):
    array = ck.normal(64, 256)
    chosen = {"version": 2, "mesh": [1, 2], "shard_dims": -1, "dram_banks": banks}
    (file,) = ttflat.pack_checkpoint({"w": array}, "cache", recipe=chosen)
    shards = ttflat.ShardSpec((0, 0, count - 1, 0), (64, width))
    config = ttflat.MemoryConfig("width_sharded", "dram", shards)
    rounded = array.astype(ml_dtypes.bfloat16)
    theirs = ck.by_ttnn(rounded, "bfloat8_b", mesh=(1, 2), shard_dims=[-1], memory_config=config)
    assert (here / "cache" / file.file).read_bytes() == vendor.file_bytes(theirs, here)


@pytest.mark.parametrize(
    ("dtype", "settings", "rounds_twice"),
    [
        ("float16", {"version": 2}, True),
        ("float32", {"version": 2}, False),
        ("float16", {"version": 1}, False),
        ("float16", {"version": 1, "description": "any key", "unmatched": "pack"}, False),
        ("float16", {"version": 2, "via_bfloat16": False}, False),
    ],
)
def test_only_version_2_rounds_twice_where_ttnn_would(dtype, settings, rounds_twice, here):
    array = ck.normal(32, 32).astype(dtype)
    ttflat.pack_checkpoint({"w": array}, "cache", recipe=settings)
    (stored,) = models.tensor_files(here / "cache").values()
    for via in (False, True):
        direct = ttflat.pack(array, "bfloat8_b", via_bfloat16=via).to_bytes()
        assert (stored == direct) == (via == rounds_twice)


def test_version_1_takes_steps_too(here):
    for version in (1, 2):
        chosen = {**recipe(ROPE), "version": version}
        ttflat.pack_checkpoint(TENSORS, f"cache{version}", recipe=chosen)
    assert models.tensor_files(here / "cache1") == models.tensor_files(here / "cache2")


WRONG = {
    "unknown variant `twist`": recipe({"op": "twist"}),
    "unknown field `heads`": recipe({**ROPE, "heads": 3}),
    "step 1: rope needs an even head_dim that divides 24, found 16": recipe(
        {**ROPE, "head_dim": 16}
    ),
    "pad needs a multiple above 0": recipe({"op": "pad", "multiple": 0}),
    "cannot become [5, -1]": recipe({"op": "reshape", "shape": [5, -1]}),
    "a step may give at most": recipe({"op": "repeat", "times": 2**62}),
    'no tensor "z" to fuse': recipe({"op": "fuse", "devices": 1, "with": [{"tensor": "z"}]}),
    "cannot join [24, 16]": recipe({"op": "fuse", "devices": 1, "with": [{"tensor": "c"}]}),
    "steps are for 2 devices": recipe({"op": "fuse", "devices": 2, "with": [{"tensor": "b"}]}),
    "collides": recipe({"op": "split", "size": 5, "devices": 1}),
    "{part} needs a split step": recipe(name="a_{part}"),
    "the file name": {**recipe(), "folder": "../out"},
}


@pytest.mark.parametrize("message", WRONG)
def test_a_wrong_step_is_refused_before_any_work(message, here):
    with pytest.raises(ValueError, match=re.escape(message)):
        ttflat.pack_checkpoint(TENSORS, "cache", recipe=WRONG[message])
    assert list(here.iterdir()) == []
