"""Packing new weights leaves no file of the old ones."""

import pathlib

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import models
from support.commands import cli

pytestmark = [
    pytest.mark.usefixtures("here"),
    pytest.mark.filterwarnings("ignore:.*kept files of earlier runs"),
]

CACHE = pathlib.Path("cache")
OLD = {"a": ck.normal(32, 32), "b": ck.normal(32, 32, seed=1)}
# Fine-tuning changes a weight by less than bfloat4_b's rounding does.
NEW = {name: array + 0.004 * ck.normal(32, 32, seed=2) for name, array in OLD.items()}


def pack(state, *arguments, **options):
    return ttflat.pack_checkpoint(state, CACHE, *arguments, **options)


def as_ttnn_does(stem, array, dtype):
    """Adds a file that no manifest lists."""
    CACHE.mkdir(exist_ok=True)
    ttflat.pack(array, dtype).save(CACHE / ck.name(stem, dtype))


def assert_refused_and_removed(repack, folder=CACHE):
    before = ck.contents(folder)
    with pytest.raises(ValueError, match=r"stale files.*--stale remove"):
        repack()
    assert ck.contents(folder) == before
    repack(stale="remove")
    old = {data for name, data in before.items() if name.endswith(".tensorbin")}
    assert old
    assert not old & set(ck.contents(folder).values())
    assert ck.findings(folder) == []


@pytest.mark.parametrize(
    ("state", "options"),
    [
        (NEW, {"dtype": "bfloat16"}),
        (NEW, {"recipe": {"skip": "b"}}),
        (NEW, {"recipe": {"rule": [{"match": "*", "name": "renamed/{name}"}]}}),
        ({"a": NEW["a"]}, {}),
        ({"model.a": NEW["a"]}, {"recipe": {"rule": [{"match": "model.*", "name": "{1}"}]}}),
        ({name: np.vstack([x, x]) for name, x in OLD.items()}, {"dtype": "bfloat16"}),
        (OLD, {"dtype": "bfloat16", "transform": lambda name, _: NEW[name]}),
    ],
)
def test_files_of_other_weights_are_refused_or_removed(state, options):
    pack(OLD)
    assert_refused_and_removed(lambda **stale: pack(state, **options, **stale))


@pytest.mark.parametrize(
    ("state", "transform"), [(NEW, ck.unchanged), (OLD, lambda name, _: NEW[name])]
)
def test_what_a_transform_made_of_other_weights_is_found(state, transform):
    pack(OLD, transform=ck.unchanged)
    options = {"transform": transform, "recipe": {"skip": "b"}}
    assert_refused_and_removed(lambda **stale: pack(state, **options, **stale))


def test_a_cache_name_that_gets_another_tensor_leaves_no_file_of_the_first():
    def only(name):
        return {"unmatched": "skip", "rule": [{"match": name, "name": "w"}]}

    pack(OLD, "bfloat16", recipe=only("a"))
    assert_refused_and_removed(lambda **stale: pack(OLD, recipe=only("b"), **stale))


def test_the_cache_of_another_model_below_the_same_root_is_left_alone():
    pack(OLD, recipe={"folder": "one"})
    pack(NEW, recipe={"folder": "two"}, stale="remove")
    assert ck.findings(CACHE / "one", against=OLD) == []


def test_other_systems_count_when_the_whole_folder_is_named():
    pack(OLD, recipe={"folder": "N150/weights"})
    with pytest.raises(ValueError, match="N150"):
        ttflat.pack_checkpoint(NEW, CACHE / "N300/weights", recipe={"folder": "N300/weights"})


def test_a_transform_that_gives_another_type_replaces_its_file():
    pack(OLD, transform=ck.unchanged)
    for status in ("packed", "kept"):
        files = pack(OLD, transform=lambda _, array: array.astype("i4"))
        assert [file.status for file in files] == [status] * 2
    assert sorted(models.tensor_files(CACHE)) == [ck.name(name, "int32") for name in OLD]


@pytest.mark.parametrize("dtype", ["bfloat16", "bfloat8_b"])
def test_files_that_ttnn_made_of_other_weights_are_found(dtype):
    as_ttnn_does("a", OLD["a"], dtype)
    as_ttnn_does("fused", OLD["b"], dtype)
    assert_refused_and_removed(lambda **stale: pack(NEW, **stale))


def test_files_of_the_same_weights_and_of_other_tensors_stay():
    as_ttnn_does("a", OLD["a"], "float32")
    as_ttnn_does("b", OLD["b"].astype(ml_dtypes.bfloat16), "bfloat4_b")
    pack(OLD, "bfloat16")
    pack(OLD)
    pack({"of_another_shard": NEW["a"]}, stale="remove")
    pack(OLD, stale="remove")
    assert len(models.tensor_files(CACHE)) == 7


def test_what_is_no_weight_of_this_cache_stays_when_the_weights_change():
    pack(OLD)
    as_ttnn_does("kvcache", np.zeros((32, 32)), "bfloat8_b")
    ttflat.pack(OLD["a"], "float32").save(CACHE / "mine.tensorbin")
    ttflat.pack_checkpoint(OLD, CACHE / "another")
    pack(NEW, stale="remove")
    assert len(list(CACHE.rglob("*.tensorbin"))) == 6


def test_some_tensors_can_be_updated_on_request():
    pack(OLD)
    pack({"a": NEW["a"]}, stale="keep")
    assert ck.findings(CACHE, against={**OLD, "a": NEW["a"]}) == []
    with pytest.raises(ValueError, match="refuse, remove or keep"):
        pack(OLD, stale="yes")


@pytest.mark.parametrize(
    "earlier", [{"precision": "accuracy"}, {"system": "n300"}, {"hf_rope": True}]
)
def test_a_model_finds_no_old_weights_at_another_precision_or_on_another_system(earlier):
    def pack_model(weights, **options):
        preset = {"preset": "tt-transformers", "system": "n150", "model_name": "toy"}
        return pack(weights, config=models.CONFIG, **preset | options)

    pack_model(models.weights(), **earlier)
    pack_model(models.weights())
    negated = {name: -array for name, array in models.weights().items()}
    assert_refused_and_removed(lambda **stale: pack_model(negated, **stale))


@pytest.mark.parametrize("unlisted", [None, "new", "cache"])
@pytest.mark.parametrize("below", ["", "N150"])
def test_convert_does_not_mix_its_files_with_those_of_other_weights(below, unlisted):
    ttflat.pack_checkpoint(OLD, CACHE / below)
    ttflat.pack_checkpoint({"a": NEW["a"]}, pathlib.Path("new", below))
    if unlisted:
        pathlib.Path(unlisted, below, ck.MANIFEST).unlink()
    before = ck.contents(CACHE)
    assert ck.name("b") in cli("convert", "new", "-o", CACHE, status=1).stderr
    assert ck.contents(CACHE) == before
    ttflat.pack_checkpoint(NEW, pathlib.Path("new", below))
    cli("convert", "new", "-o", CACHE)
    assert ck.findings(CACHE, against=NEW) == []
