"""Each known format against NumPy, read whole and in the pieces that recipes ask for."""

import json
import pickle

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import models
from support.commands import cli

FP8 = ml_dtypes.float8_e4m3fn
FP4 = np.float32([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])
RANDOM = np.random.default_rng(0)


def random_bytes(*shape, low=0, high=256):
    return RANDOM.integers(low, high, shape, dtype=np.uint8)


def fp8(*shape):
    return RANDOM.standard_normal(shape).astype(FP8)


def floats(*shape):
    return np.asarray(RANDOM.random(shape) + 0.5, np.float32)


def fp4(pairs):
    return FP4[np.stack([pairs & 15, pairs >> 4], -1)].reshape(*pairs.shape[:-1], -1)


def spread(scales, rows, columns):
    """Repeat each scale over its block. Scales of uint8 are exponents."""
    values = 2.0 ** (scales - 127.0) if scales.dtype == np.uint8 else scales
    return values.astype(np.float32).repeat(rows, -2).repeat(columns, -1)


def swapped(array):
    return np.ascontiguousarray(array.swapaxes(-1, -2))


def formats():
    """Yield the name, quantization settings, tensors and decoded `m.weight` or `m.up` of each."""
    modelopt = {"quant_method": "modelopt"}
    compressed = {"quant_method": "compressed-tensors"}
    codes, scales, whole = fp8(64, 96), floats(64, 1), floats()
    for ends in [("_weight_qdata", "_weight_scale"), ("weight._data", "weight._scale")]:
        yield ends[0], {}, dict(zip(ends, [codes, scales], strict=True)), codes * scales
    zero = fp8(64, 1)
    tensors = {"weight": codes, "weight_scale": scales, "weight_zero_point": zero}
    yield "FP8 zero point", compressed, tensors, (codes.astype("f4") - zero.astype("f4")) * scales
    exponents = random_bytes(64, 3, low=120, high=130)
    tensors = {"weight": codes, "weight_scale": exponents}
    yield "MXFP8", {"quant_algo": "MXFP8"}, tensors, codes * spread(exponents, 1, 32)
    integers = random_bytes(64, 96).view(np.int8)
    tensors = {"weight": integers, "weight_scale": scales[:, 0]}
    yield "int8", {"quant_algo": "W8A16"}, tensors, integers * scales

    codes, scales = fp8(256, 320), floats(2, 3)
    tensors = {"weight": codes, "weight_scale": scales.reshape(2, 1, 3, 1)}
    expected = codes * spread(scales, 128, 128)[:, :320]
    yield "four axes", {"quant_algo": "FP8_PB_WO"}, tensors, expected
    granularity = [{"_data": {"block_size": block}} for block in ([1, 128], [128, 128])]
    torchao = {"quant_type": {"default": {"_data": {"granularity": granularity}}}}
    yield "torchao's blocks", torchao, {"_weight_qdata": codes, "_weight_scale": scales}, expected

    codes, scales = fp8(2, 64, 96), floats(2, 1, 96)
    yield "one for all experts", modelopt, {"up": codes, "up_weight_scale": whole}, codes * whole
    tensors = {"up": codes, "up_weight_scale": scales[:, 0]}
    yield "experts by channel", modelopt, tensors, codes * scales
    codes, scales = fp8(2, 64, 64), floats(2, 1, 64)
    tensors = {"up": codes, "up_scale": swapped(scales)}
    yield "fbgemm's experts", {"quant_method": "fbgemm_fp8"}, tensors, codes * scales

    pairs, scales = random_bytes(64, 48), fp8(64, 6)
    tensors = {"weight": pairs, "weight_scale": scales, "weight_scale_2": whole}
    yield "NVFP4", modelopt, tensors, fp4(pairs) * (spread(scales, 1, 16) * whole)
    tensors = {"weight_packed": pairs, "weight_scale": scales, "weight_global_scale": whole[None]}
    yield "packed NVFP4", compressed, tensors, fp4(pairs) * (spread(scales, 1, 16) / whole)
    expected = fp4(pairs) * spread(exponents, 1, 32)
    yield "MXFP4", modelopt, {"weight": pairs, "weight_scale": exponents}, expected
    tensors = {"weight": pairs.view(np.int8), "scale": exponents}
    yield "FP4 in int8", {"quant_method": "fp8"}, tensors, expected

    pairs, scales, each = random_bytes(2, 96, 32), fp8(2, 96, 4), floats(2)
    tensors = {"up": swapped(pairs), "up_weight_scale": swapped(scales), "up_weight_scale_2": each}
    expected = fp4(pairs) * (spread(scales, 1, 16) * each[:, None, None])
    yield "NVFP4 paired by rows", modelopt, tensors, swapped(expected)
    blocks, exponents = pairs.reshape(2, 96, 2, 16), random_bytes(2, 96, 2, low=120, high=130)
    expected = fp4(pairs) * spread(exponents, 1, 32)
    yield "gpt-oss, original", {}, {"up.blocks": blocks, "up.scales": exponents}, expected
    tensors = {"up_blocks": blocks, "up_scales": exponents}
    yield "gpt-oss", {"quant_method": "mxfp4"}, tensors, swapped(expected)


FORMATS = {name: rest for name, *rest in formats()}


def write(case, folder):
    settings, tensors, expected = FORMATS[case]
    tensors = {f"m.{name}": np.array(array, order="C") for name, array in tensors.items()}
    return models.write(folder, tensors, quantization_config=settings), tensors, expected


@pytest.mark.parametrize("case", FORMATS)
def test_a_weight_replaces_its_codes_and_scales(case, here):
    model, tensors, expected = write(case, here / "m")
    weights = pickle.loads(pickle.dumps(ttflat.load_checkpoint(model)))
    (name,) = weights
    assert name == ("m.weight" if expected.ndim == 2 else "m.up")
    assert models.same_values(weights[name], expected)
    (file,) = ttflat.pack_checkpoint(tensors, "cache", "float32", config=model)
    assert models.same_values(ttflat.load_tensor(here / "cache" / file.file).to_numpy(), expected)
    assert ck.findings("cache", against=model) == []


@pytest.mark.parametrize("case", FORMATS)
@pytest.mark.parametrize(
    "rule",
    [
        {"transpose": True, "mesh": [1, 2], "shard_dims": -1},
        {"steps": [{"op": "split", "size": 7, "devices": 1, "axis": -1}], "name": "{part}"},
        {"steps": [{"op": "split", "size": 13, "devices": 1, "axis": -2}], "name": "{part}"},
        {"steps": [{"op": "rope", "head_dim": 32, "axis": -2}]},
        {
            "steps": [
                {"op": "reshape", "shape": [-1]},
                {"op": "split", "size": 4001, "devices": 1},
            ],
            "name": "{part}",
        },
    ],
)
def test_any_piece_has_the_values_of_the_whole(case, rule, here):
    model, _, expected = write(case, here / "m")
    recipe = {"dtype": "float32", "layout": "row_major", "rule": [{"match": "*", **rule}]}
    ttflat.pack_checkpoint(model, "ours", recipe=recipe)
    ttflat.pack_checkpoint(
        dict.fromkeys(ttflat.load_checkpoint(model), expected), "plain", recipe=recipe
    )
    assert models.tensor_files(here / "ours") == models.tensor_files(here / "plain") != {}


@pytest.mark.parametrize("case", ["int8", "NVFP4", "packed NVFP4", "FP4 in int8", "gpt-oss"])
def test_keep_quantized_leaves_all_but_fp8_to_the_callers_code(case, here):
    model, tensors, _ = write(case, here / "m")
    kept = pickle.loads(pickle.dumps(ttflat.load_checkpoint(model, keep_quantized=True)))
    assert sorted(kept) == sorted(tensors)
    assert all(np.array_equal(kept[name], tensors[name].astype("f4")) for name in kept)


@pytest.mark.parametrize("case", ["int8", "packed NVFP4", "gpt-oss"])
def test_a_check_of_kept_codes_against_decoded_weights_names_the_option(case, here):
    model, _, _ = write(case, here / "m")
    cli("pack", model, "cache", "--dtype", "float32", "--keep-quantized")
    assert cli("check", "cache", "--against", model, status=1).stdout.count("--keep-quantized") == 1
    cli("check", "cache", "--against", model, "--keep-quantized")
    assert ck.findings("cache", against=ttflat.load_checkpoint(model, keep_quantized=True)) == []


def test_modelopts_own_file_may_be_the_only_config(here):
    model, _, expected = write("NVFP4", here / "m")
    (model / "config.json").unlink()
    with pytest.raises(ttflat.FormatError, match="no config that says how"):
        ttflat.load_checkpoint(model)
    settings = {"quantization": {"quant_algo": "NVFP4", "group_size": 16}}
    (model / "hf_quant_config.json").write_text(json.dumps(settings))
    assert models.same_values(ttflat.load_checkpoint(model)["m.weight"], expected)


def test_the_same_tensors_are_int8_or_fp4_as_the_config_says(here):
    codes, scales = random_bytes(8, 32).view(np.int8), floats(8, 2)
    tensors = {"m.weight": codes, "m.weight_scale": scales}
    groups = {"config_groups": {"a": {"weights": {"group_size": 16}}}}
    for settings, expected in [
        ({"quant_method": "compressed-tensors", **groups}, codes * spread(scales, 1, 16)),
        (
            {"quant_method": "fp8", "expert_dtype": "fp4"},
            fp4(codes.view("u1")) * spread(scales, 1, 32),
        ),
    ]:
        model = models.write(here / "m", tensors, quantization_config=settings)
        assert models.same_values(ttflat.load_checkpoint(model)["m.weight"], expected)


@pytest.mark.parametrize("method", ["fp8", "modelopt"])
def test_weights_of_modelopt_may_stand_beside_deepseeks_own(method, here):
    cases = {"a": FORMATS["NVFP4"], "b": FORMATS["FP4 in int8"]}
    tensors = {f"{m}.{end}": array for m, case in cases.items() for end, array in case[1].items()}
    settings = {"quant_method": method, "quant_algo": "MIXED_PRECISION"}
    model = models.write(here / "m", tensors, quantization_config=settings, expert_dtype="fp4")
    weights = ttflat.load_checkpoint(model)
    assert all(models.same_values(weights[f"{m}.weight"], case[2]) for m, case in cases.items())


def load_with(here, codes, scales, settings):
    tensors = {"m.weight": codes, "m.weight_scale": scales}
    model = models.write(here / "m", tensors, quantization_config=settings)
    return ttflat.load_checkpoint(model)["m.weight"]


@pytest.mark.parametrize("format", ["fp8", "FP8_PB_WO", "mxfp8"])
@pytest.mark.parametrize(
    "block",
    [
        {"weight_block_size": ["160", "160"]},
        {"weight_block_size": [None, 160]},
        {"weight_block_size": 160},
        {"block_structure": "160"},
        {"group_size": "160"},
    ],
)
def test_a_block_that_cannot_be_read_does_not_become_the_default(format, block, here):
    scales = random_bytes(256, 8, low=120, high=130) if format == "mxfp8" else floats(2, 2)
    settings = {"quant_algo" if format == "FP8_PB_WO" else "quant_method": format, **block}
    with pytest.raises(ttflat.FormatError, match=r"cannot be read.*weight_block_size"):
        load_with(here, fp8(256, 256), scales, settings)


MODELOPT_BLOCKS = {"quant_algo": "FP8_PB_WO"}
STATED = {"weight_block_size": [160, 160]}


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        (MODELOPT_BLOCKS | STATED, 160),
        (MODELOPT_BLOCKS | {"block_size": 160}, 160),
        (STATED | {"quantization": MODELOPT_BLOCKS}, 160),
        (STATED | {"quantized_layers": {"m": MODELOPT_BLOCKS}}, 160),
        (STATED | {"quant_method": "fp8", "config_groups": {"a": {"targets": ["m"]}}}, 160),
        (MODELOPT_BLOCKS | {"group_size": -1}, 128),
        ({"quant_method": "fp8", "group_size": 0}, 128),
    ],
)
def test_a_stated_block_comes_before_that_of_the_format(settings, size, here):
    codes, scales = fp8(256, 256), floats(2, 2)
    weight = load_with(here, codes, scales, settings)
    assert models.same_values(weight, codes * spread(scales, size, size)[:256, :256])


def test_a_pattern_that_only_python_reads_may_match_any_module(here):
    groups = {
        pattern: {"targets": [pattern], "weights": {"block_structure": [size, size]}}
        for pattern, size in [("re:(?!x)m", 160), ("re:.*", 128)]
    }
    settings = {"quant_method": "compressed-tensors", "config_groups": groups}
    with pytest.raises(ttflat.FormatError, match="more than one of the blocks"):
        load_with(here, fp8(256, 256), floats(2, 2), settings)


def test_a_block_of_no_size_is_no_block(here):
    tensors = {"m.weight": random_bytes(2, 0), "m.weight_scale": fp8(2, 0)}
    settings = {"quant_method": "modelopt", "block_size": "0x0"}
    model = models.write(
        here / "m", {**tensors, "m.weight_scale_2": floats()}, quantization_config=settings
    )
    assert ttflat.load_checkpoint(model)["m.weight"].shape == (2, 0)


def test_scales_in_another_file_are_noticed_when_they_change(here):
    model, tensors, _ = write("gpt-oss, original", here / "m")
    for path in list(model.iterdir()):
        path.unlink()
    for name, array in tensors.items():
        ck.save(model / f"{name}.safetensors", {name: array})
    weights = ttflat.load_checkpoint(model)
    ck.save(model / "m.up.scales.safetensors", {"m.up.scales": tensors["m.up.scales"] + 1})
    with pytest.raises(ttflat.FormatError, match=r"m\.up\.scales\.safetensors.*changed"):
        weights["m.up"]
