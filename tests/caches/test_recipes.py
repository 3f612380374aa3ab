"""Recipes, and the flags that stand for their simple cases."""

import fnmatch
import random
import re

import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import vendor
from support.commands import cli

MODEL = ck.small_model()

RECIPE = """\
version = 1
dtype = "bfloat4_b"
mesh = [1, 2]
skip = "positions"

[[rule]]
match = "layers.1.*"
skip = true

[[rule]]
match = "layers.*.*.weight"
name = "{2}/{1}"
transpose = true
rank = 4
shard_dims = ["replicate", -1]

[[rule]]
match = "embed.weight"
name = "head"
copy = true

[[rule]]
match = "embed.*"
dtype = "bfloat16"
layout = "row_major"
mesh = [1, 1]
"""


@pytest.fixture
def pack(tmp_path):
    """Packs the model with a recipe's text, and returns the cache's tensor files."""
    source, folders = ck.save(tmp_path / "model.safetensors", MODEL), iter(range(99))

    def pack(text, **options):
        recipe, cache = tmp_path / "recipe.toml", tmp_path / f"cache{next(folders)}"
        recipe.write_bytes(text if isinstance(text, bytes) else text.encode())
        files = ttflat.pack_checkpoint(source, cache, recipe=recipe, **options)
        return {file.file: (cache / file.file).read_bytes() for file in files}

    return pack


def test_rules_give_the_files_that_ttnn_makes_with_those_settings(pack, ttnn, tmp_path):
    mlp, embed = MODEL["layers.0.mlp.weight"].T[None, None], MODEL["embed.weight"]
    replicas = {"mesh": (1, 2), "shard_dims": [None]}
    expected = {
        ck.name("mlp/0", "bfloat4_b"): ck.by_ttnn(
            mlp, "bfloat4_b", mesh=(1, 2), shard_dims=[None, -1]
        ),
        ck.name("head", "bfloat4_b"): ck.by_ttnn(embed, "bfloat4_b", **replicas),
        ck.name("embed.weight", "bfloat16", "row_major"): ck.by_ttnn(
            embed, "bfloat16", layout="row_major"
        ),
        ck.name("norm.weight", "bfloat16"): ck.by_ttnn(
            MODEL["norm.weight"], "bfloat16", **replicas
        ),
    }
    assert pack(RECIPE) == {name: vendor.file_bytes(t, tmp_path) for name, t in expected.items()}


def test_a_sharded_memory_config_and_double_rounding_match_ttnn(pack, ttnn, tmp_path):
    files = pack("""
        version = 1
        [[rule]]
        match = "layers.0.*"
        via_bfloat16 = true
        [rule.memory_config]
        memory_layout = "width_sharded"
        grid = [[0, 0, 1, 0]]
        shard_shape = [128, 32]
    """)
    config = ttflat.MemoryConfig("width_sharded", "dram", ttflat.ShardSpec((0, 0, 1, 0), (128, 32)))
    rounded = ttflat.pack(MODEL["layers.0.mlp.weight"], "bfloat16").to_numpy("bfloat16")
    theirs = ck.by_ttnn(rounded, "bfloat8_b", memory_config=config)
    assert files[ck.name("layers.0.mlp.weight")] == vendor.file_bytes(theirs, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + RECIPE,
        RECIPE.replace("\n", "\r\n"),
        RECIPE.replace("\n", " \t\n  "),
        re.sub('"(bfloat.*|row_major|replicate)"', lambda m: f'" {m[1].upper()} "', RECIPE),
    ],
    ids=["byte order mark", "CRLF", "spaces", "letter case"],
)
def test_a_recipe_from_another_editor_gives_the_same_cache(text, pack):
    assert pack(text) == pack(RECIPE)


def test_arguments_replace_the_top_of_a_recipe_but_not_its_rules(pack):
    assert pack(RECIPE, dtype=np.float32) == pack(RECIPE.replace("bfloat4_b", "float32"))
    with pytest.raises(ValueError, match=r"^dtype: expected a tensor type"):
        pack(RECIPE, dtype="float")


def test_flags_do_what_a_recipe_does_and_their_skips_add_up(tmp_path):
    source, recipe = ck.save(tmp_path / "m.safetensors", MODEL), tmp_path / "recipe.toml"
    recipe.write_text('version = 3\nskip = "positions"\nmesh = [2, 2]')
    flags = "--dtype f32 --layout row_major --transpose --via-bfloat16 --shard-dims=-1,replicate"
    cli("pack", source, tmp_path / "a", *flags.split(), "--skip", "embed*", "--recipe", recipe)
    same = {
        "layout": "row_major",
        "transpose": True,
        "via_bfloat16": True,
        "skip": ("positions", "embed*"),
    }
    files = ttflat.pack_checkpoint(
        source, tmp_path / "b", "float32", mesh=(2, 2), shard_dims=(-1, None), recipe=same
    )
    assert [(f.shape, f.shard_dims) for f in files[1:]] == [
        ((64, 128), (-1, None)),
        ((64,), (None,)),
    ]
    assert ck.contents(tmp_path / "a") == ck.contents(tmp_path / "b")


def rule(text):
    return f"version = 1\n[[rule]]\n{text}"


WRONG = {
    'rule 1: "layer.*" matches no tensor': rule('match = ["embed*", "layer.*"]'),
    '"Embed*" matches no tensor': rule('match = "Embed*"'),
    'skip: "positions " matches no tensor': 'version = 1\nskip = "positions "',
    'rule 2: "embed*" matches only tensors that an earlier pattern took': rule(
        'match = "*"\n[[rule]]\nmatch = "embed*"'
    ),
    "rule 1: Dtype: unknown field `Dtype`, expected one of `match`": rule(
        'match = "*"\nDtype = "bf16"'
    ),
    "rule 1: expected match": rule('dtype = "bf16"'),
    'transpose: expected true or false, found "no"': rule('match = "*"\ntranspose = "no"'),
    "rank: expected a number of axes": rule('match = "*"\nrank = nan'),
    "mesh: expected a shape": "version = 1\nmesh = 2026-01-01",
    "shard_dims needs a mesh": rule('match = "*"\nshard_dims = 0'),
    "do not split evenly over 3 devices": "version = 1\nmesh = [1, 3]\nshard_dims = -1",
    '"norm.weight": the shape [64] has no two axes': rule('match = "*"\ntranspose = true'),
    "would cut off the fractions": 'version = 1\ndtype = "int8"',
    '"embed.weight": bfloat8_b': 'version = 1\nlayout = "row_major"',
    "collides with that of": rule('match = "layers*"\nname = "layer"'),
    "the file name": rule('match = "*"\nname = "../{name}"'),
    "one of 1 wildcards": rule('match = "*"\nname = "{2}"'),
    "nothing to pack": 'version = 1\nskip = "*"',
    "expected version = 3 before": 'dtype = "bf16"',
    "the only ones that this ttflat reads, found 4": "version = 4",
    "line 2, column 9": "version = 1\ndtype = bf16",
    "expected TOML in UTF-8": RECIPE.encode("utf-16"),
    "at most 1048576 bytes": "#" * 2**21,
    "at most 10000 patterns": "version = 1\nskip = [" + '"a",' * 10_001 + "]",
    "nested too deeply": "a = " + "[" * 5000,
}


@pytest.mark.parametrize("message", WRONG)
def test_a_wrong_recipe_is_refused_before_any_work(message, pack, tmp_path):
    with pytest.raises(ValueError, match=f"recipe.toml: .*{re.escape(message)}"):
        pack(WRONG[message])
    assert not list(tmp_path.glob("cache*"))


@pytest.mark.parametrize(
    ("recipe", "vector", "rounds_twice"),
    [
        ({"version": 1}, "bfloat16", False),
        ({"version": 2}, "bfloat16", True),
        ({"version": 3}, "float32", True),
        ({}, "float32", True),
        (None, "float32", True),
    ],
)
def test_each_version_keeps_its_defaults(recipe, vector, rounds_twice, tmp_path):
    values, matrix = ck.normal(64), ck.normal(64, 64).astype("f2")
    (file,) = ttflat.pack_checkpoint({"v": values}, tmp_path / "a", "float32", recipe=recipe)
    assert (tmp_path / "a" / file.file).read_bytes() == ttflat.pack(values, vector).to_bytes()
    (file,) = ttflat.pack_checkpoint({"m": matrix}, tmp_path / "b", recipe=recipe)
    expected = ttflat.pack(matrix, "bfloat8_b", via_bfloat16=rounds_twice)
    assert (tmp_path / "b" / file.file).read_bytes() == expected.to_bytes()


def test_arguments_do_what_the_flags_do(tmp_path):
    source = ck.save(tmp_path / "m.safetensors", MODEL)
    flags = "--dtype f32 --layout row_major --transpose --via-bfloat16 --skip embed*"
    cli("pack", source, tmp_path / "a", *flags.split())
    settings = {"layout": "row_major", "transpose": True, "via_bfloat16": True, "skip": "embed*"}
    ttflat.pack_checkpoint(source, tmp_path / "b", "f32", **settings)
    assert ck.contents(tmp_path / "a") == ck.contents(tmp_path / "b")


def test_a_wrong_recipe_is_a_bad_file_and_not_wrong_usage(tmp_path):
    source, recipe = ck.save(tmp_path / "m.safetensors", MODEL), tmp_path / "recipe.toml"
    recipe.write_text('version = 3\ndtype = "bfp8"')
    cli("pack", source, tmp_path / "cache", "--recipe", recipe, status=1)


def test_a_dict_recipe_takes_numpy_values(tmp_path):
    recipe = {"dtype": np.float32, "mesh": np.array([1, 2]), "shard_dims": np.int64(-1)}
    file = ttflat.pack_checkpoint(MODEL, tmp_path, recipe=recipe, dry_run=True)[0]
    assert (file.dtype, file.mesh, file.shard_dims) == ("float32", (1, 2), (-1,))


def test_a_dict_recipe_that_json_cannot_hold_is_refused(tmp_path):
    endless = {}
    endless["rule"] = endless
    with pytest.raises(ttflat.LimitError, match="nested"):
        ttflat.pack_checkpoint(MODEL, tmp_path, recipe=endless)
    with pytest.raises(ValueError, match="shard_dims: expected a dimension"):
        ttflat.pack_checkpoint(MODEL, tmp_path, mesh=(1, 2), shard_dims=float("nan"))


def test_the_limit_on_patterns_holds_for_the_argument_skip(tmp_path):
    with pytest.raises(ttflat.LimitError, match="at most 10000 patterns"):
        ttflat.pack_checkpoint(ck.small_model(), tmp_path, skip=["positions"] * 10_001)


def test_the_text_of_a_recipe_is_not_taken_for_a_path(source, tmp_path):
    with pytest.raises(ValueError, match="found its text; save it"):
        ttflat.pack_checkpoint(source, tmp_path / "cache", recipe='version = 3\ndtype = "bf16"\n')


def packed_types(names, folder, **recipe):
    """Pack tensors of these names, and return the name and the type of each file."""
    files = ttflat.pack_checkpoint(dict.fromkeys(names, ck.normal(32, 32)), folder, recipe=recipe)
    return dict(re.match(r"(.*)_dtype_(.*)_layout", str(file.file)).groups() for file in files)


def test_a_prefix_gives_a_tensor_to_the_earliest_rule_under_any_spelling(tmp_path):
    rules = [{"match": "model.layers.*.w", "dtype": "float32"}, {"match": "*.w"}]
    names = ["layers.0.w", "model.layers.1.w", "head.w"]
    assert packed_types(names, tmp_path, prefix="model.", dtype="bfloat16", rule=rules) == {
        "model.layers.0.w": "FLOAT32",
        "model.layers.1.w": "FLOAT32",
        "head.w": "BFLOAT16",
    }


def test_a_prefix_loses_no_tensor(tmp_path):
    recipe = {"prefix": "model.", "dtype": "float32"}
    assert list(packed_types(["model.a", "head"], tmp_path / "a", skip="model.*", **recipe)) == [
        "head"
    ]
    names = ["a", "model.model.a"]
    assert len(packed_types(names, tmp_path / "b", rule=[{"match": "model.a"}], **recipe)) == 2


@pytest.mark.parametrize("stored", ["", "model."])
@pytest.mark.parametrize("packed", ["", "model."])
@pytest.mark.parametrize("skipped", ["", "model."])
def test_a_skip_holds_under_either_spelling(stored, packed, skipped, tmp_path):
    names = [f"{stored}layers.{end}" for end in ["0.w", "0.inv_freq", "1.w", "1.b"]]
    rules = [
        {"match": f"{skipped}layers.*.inv_freq", "skip": True},
        {"match": f"{packed}layers.*.w"},
    ]
    recipe = {"prefix": "model.", "skip": f"{skipped}layers.1.*", "rule": rules}
    assert list(packed_types(names, tmp_path, dtype="float32", **recipe)) == [f"{packed}layers.0.w"]


@pytest.mark.parametrize("pattern", ["model.*", "*.*.w", "model.h*"])
def test_a_wildcard_takes_no_tensor_by_adding_the_prefix(pattern, tmp_path):
    rules = [{"match": pattern, "dtype": "float32"}, {"match": "head.w", "dtype": "bfloat16"}]
    assert packed_types(["model.hidden.w", "head.w"], tmp_path, prefix="model.", rule=rules) == {
        "model.hidden.w": "FLOAT32",
        "head.w": "BFLOAT16",
    }


def test_the_prefix_is_not_added_twice(tmp_path):
    recipe = {"prefix": "model.", "skip": "model.model.*"}
    assert list(packed_types(["model.a", "model.model.b"], tmp_path, **recipe)) == ["model.a"]


@pytest.mark.parametrize("stored", ["", "model."])
def test_every_pattern_sees_the_spelling_that_a_rule_packs(stored, tmp_path):
    rules = [
        {"match": "*.layers.1.w", "dtype": "bfloat16"},
        {"match": "model.embed", "name": "head", "copy": True},
        {"match": ["model.norm.*", "model.layers.*"]},
    ]
    names = [stored + name for name in ["norm.w", "layers.0.norm.w", "layers.1.w", "embed"]]
    recipe = {"prefix": "model.", "dtype": "float32", "skip": "*.norm.w", "rule": rules}
    assert packed_types(names, tmp_path, **recipe) == {
        "model.layers.1.w": "BFLOAT16",
        "model.embed": "FLOAT32",
        "head": "FLOAT32",
    }


def test_a_tensor_keeps_its_file_if_only_the_name_tied_to_it_is_fused(tmp_path):
    steps = [{"op": "fuse", "with": [{"tensor": "head"}], "devices": 1}]
    recipe = {"tied": [["head", "embed"]], "rule": [{"match": "x", "steps": steps}]}
    assert sorted(packed_types(["embed", "x"], tmp_path, **recipe)) == ["embed", "x"]


def test_a_tied_name_that_is_not_stored_may_be_matched_with_the_prefix(tmp_path):
    recipe = {"prefix": "model.", "tied": [["head", "embed"]], "rule": [{"match": "model.head"}]}
    packed = packed_types(["embed"], tmp_path, dtype="float32", **recipe)
    assert sorted(packed) == ["embed", "model.head"]


def test_several_tied_names_go_in_one_list(tmp_path):
    packed = packed_types(["b"], tmp_path / "a", dtype="float32", tied=[["a", "b", "c"]])
    assert sorted(packed) == ["a", "b", "c"]
    with pytest.raises(ValueError, match=r'none of "b", "c"; .* in one list'):
        packed_types(["a"], tmp_path / "b", tied=[["a", "b"], ["b", "c"]])
    with pytest.raises(ValueError, match=r"tied.*two or more names"):
        packed_types(["a"], tmp_path / "c", tied=[["a"], ["b"]])


def test_no_prefix_or_tie_loses_a_tensor_or_evades_a_skip(tmp_path):
    chance, words = random.Random(0), ["model", "layers", "norm", "w", "é"]

    def name(*wildcards):
        return ".".join(chance.choices([*words, *wildcards], k=chance.randint(1, 3)))

    def pattern(names):
        return chance.choice(["", "model."]) + chance.choice([name(*"****"), *sorted(names)])

    accepted = 0
    for _ in range(1000):
        tensors = {name(): ck.normal(32, 32) for _ in range(4)}
        skip = [pattern(tensors)] * chance.randint(0, 1)
        rules = [{"match": pattern(tensors)} for _ in range(chance.randint(0, 2))]
        tied = [[name(), chance.choice([name(), *tensors])] for _ in range(chance.randint(0, 2))]
        recipe = {"prefix": "model.", "skip": skip, "rule": rules, "tied": tied}
        try:
            files = ttflat.pack_checkpoint(tensors, tmp_path, recipe=recipe, dry_run=True)
        except ValueError:
            continue
        accepted += 1
        if skip:
            assert not fnmatch.filter([str(f.file).split("_dtype")[0] for f in files], *skip), (
                recipe
            )
        else:
            assert {file.tensor for file in files} == set(tensors), recipe
    assert accepted > 200


def test_either_of_a_tied_pair_stands_in_for_the_other(tmp_path):
    recipe = {"tied": [["head", "embed"]], "dtype": "float32"}
    for name in ["head", "embed"]:
        assert sorted(packed_types([name], tmp_path / name, **recipe)) == ["embed", "head"]
    with pytest.raises(ValueError, match='none of "head", "embed"'):
        packed_types(["other"], tmp_path / "other", **recipe)
