"""How codes are joined with their scales, and the quantized formats that ttflat refuses."""

import pickle

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import models, needs
from support.commands import cli

FP8_TYPES = {
    "float8_e4m3fn": "F8_E4M3",
    "float8_e5m2": "F8_E5M2",
    "float8_e4m3fnuz": "F8_E4M3FNUZ",
    "float8_e5m2fnuz": "F8_E5M2FNUZ",
    "float8_e8m0fnu": "F8_E8M0",
}
CODES = np.arange(256, dtype=np.uint8)
WEIGHT = ck.normal(200, 300).astype(ml_dtypes.float8_e4m3fn)


def decoded_codes(dtype, folder):
    path = ck.save_raw(folder / "m.safetensors", {"w": (FP8_TYPES[dtype], 1, [256])})
    path.write_bytes(path.read_bytes()[:-256] + CODES.tobytes())
    return ttflat.load_checkpoint(path)["w"]


@pytest.mark.parametrize("dtype", FP8_TYPES)
def test_every_code_has_the_value_that_ml_dtypes_gives_it(dtype, tmp_path):
    if not hasattr(ml_dtypes, dtype):
        pytest.skip(f"this ml_dtypes has no {dtype}")
    expected = CODES.view(getattr(ml_dtypes, dtype)).astype(np.float32)
    assert models.same_values(decoded_codes(dtype, tmp_path), expected)


@pytest.mark.parametrize("dtype", FP8_TYPES)
def test_every_code_has_the_value_that_torch_gives_it(dtype, tmp_path):
    torch = needs.module("torch")
    codes = torch.from_numpy(CODES).view(getattr(torch, dtype))
    assert models.same_values(decoded_codes(dtype, tmp_path), codes.float().numpy())
    (file,) = ttflat.pack_checkpoint({"w": codes.reshape(16, 16)}, tmp_path / "cache", "float32")
    stored = ttflat.load_tensor(tmp_path / "cache" / file.file).to_numpy()
    assert models.same_values(stored.ravel(), codes.float().numpy())


def test_the_parameters_of_a_torch_module_are_a_checkpoint(tmp_path):
    torch = needs.module("torch")
    layer = torch.nn.Linear(40, 24, dtype=torch.bfloat16)
    state = {**dict(layer.named_parameters()), "turned": layer.weight.T}
    for file in ttflat.pack_checkpoint(state, tmp_path, "bfloat16"):
        assert torch.equal(ttflat.load_tensor(tmp_path / file.file).to_torch(), state[file.tensor])


@pytest.mark.parametrize(
    ("name", "shape", "block", "settings"),
    [
        ("weight_scale", (), (200, 300), {}),
        ("weight_scale", (1,), (200, 300), {}),
        ("weight_scale", (200,), (1, 300), {}),
        ("weight_scale", (200, 1), (1, 300), {}),
        ("weight_scale_inv", (2, 3), (128, 128), {"weight_block_size": [128, 128]}),
        ("weight_scale_inv", (2, 3), (100, 100), {"weight_block_size": [100, 100]}),
        ("weight_scale_inv", (4, 5), (64, 64), {"weight_block_size": [64, 64]}),
    ],
)
def test_fp8_weights_are_multiplied_by_their_scales(name, shape, block, settings, here):
    scales = np.array(np.abs(ck.normal(*shape)) + 0.5, np.float32)
    grid = scales.reshape(shape[0] if shape else 1, -1)
    spread = grid.repeat(block[0], 0).repeat(block[1], 1)[:200, :300]
    expected = WEIGHT.astype(np.float32) * spread
    tensors = {"w.weight": WEIGHT, f"w.{name}": scales}
    model = models.write(
        here / "m", tensors, quantization_config={"quant_method": "fp8", **settings}
    )
    assert np.array_equal(ttflat.load_checkpoint(model)["w.weight"], expected)
    for folder, source in {"files": model, "dict": tensors}.items():
        options = {"recipe": {"transpose": True}, "config": model}
        (file,) = ttflat.pack_checkpoint(source, folder, "float32", **options)
        assert np.array_equal(ttflat.load_tensor(here / folder / file.file), expected.T)
        assert ck.findings(folder, against=model) == []


def test_scales_that_do_not_fit_or_are_missing_are_named(here):
    model = models.write(here / "m", {"w.weight": WEIGHT, "w.weight_scale": ck.normal(7, 3)})
    with pytest.raises(ttflat.FormatError, match=r'"w.weight": scales of the shape \[7, 3\]'):
        ttflat.load_checkpoint(model)
    models.write(model, {"w.weight": WEIGHT}, quantization_config={"quant_method": "fp8"})
    with pytest.raises(ttflat.FormatError, match=r'"w.weight".*its scale was not found'):
        ttflat.load_checkpoint(model)


def test_the_blocks_of_a_damaged_config_are_not_guessed(here):
    model = models.write(here / "m", {"w.weight": WEIGHT, "w.weight_scale": ck.normal(2, 3)})
    (model / "config.json").write_text(
        '{"quantization_config": {"weight_block_size": [100, 100]},}'
    )
    with pytest.raises(ttflat.FormatError, match=r"config\.json: .*trailing comma"):
        ttflat.load_checkpoint(model)
    assert list(ttflat.load_checkpoint(ck.save(model / "plain.safetensors", {"w": CODES}))) == ["w"]


def test_the_preset_takes_an_fp8_model_as_its_dequantized_twin(here):
    quantized = models.weights()
    plain = dict(quantized)
    for name in [name for name in plain if "_proj" in name]:
        quantized[name] = plain[name].astype(ml_dtypes.float8_e4m3fn)
        scales = quantized[f"{name}_scale"] = np.abs(ck.normal(len(plain[name]), 1))
        plain[name] = (quantized[name].astype(np.float32) * scales).astype(ml_dtypes.bfloat16)
    for folder, tensors in {"fp8": quantized, "plain": plain}.items():
        model = models.write(here / folder, tensors)
        ttflat.pack_checkpoint(model, model, preset="tt-transformers", system="n300")
    assert models.tensor_files(here / "fp8") == models.tensor_files(here / "plain") != {}


def ones(dtype, *shape):
    return np.ones(shape or (64, 32), dtype)


def method(name):
    return {"quantization_config": {"quant_method": name}}


FP8 = ml_dtypes.float8_e4m3fn
FACTORS = ck.normal(64, 2) * np.float32([1, 1e-3])
SCALED = {"a.weight": ones(FP8), "a.weight_scale": ones("f4", 1)}

# The tensors of each checkpoint, with the one to blame first, and its settings.
UNDECODED = {
    "GPTQ": (
        {"w.qweight": ones("i4"), "w.g_idx": ones("i4", 8), "w.scales": FACTORS},
        method("gptq"),
    ),
    "AWQ with no config": ({"w.qweight": ones("i4"), "w.scales": FACTORS}, {}),
    "packed": ({"w.weight_packed": ones("i4"), "w.weight_scale": FACTORS}, {}),
    "MXFP4": ({"w.up_blocks": ones("u1"), "w.up_scales": ones("u1")}, {}),
    "int8": ({"w.weight": ones("i1"), "w.weight_scale": FACTORS}, {}),
    "int8 of any name": ({"w": ones("i1"), "w_scale": FACTORS}, {}),
    "int8 beside FP8": (
        {"w.weight": ones("i1"), "w.weight_scale": FACTORS, **SCALED},
        method("fp8"),
    ),
    "FP4 beside FP8": ({"w.weight": ones("i1"), "w.scale": FACTORS, **SCALED}, method("fp8")),
    "NVFP4": (
        {"w.weight": ones("u1"), "w.weight_scale": ones(FP8), "w.weight_scale_2": FACTORS},
        {},
    ),
    "MLX": ({"w.weight": ones("u4"), "w.scales": FACTORS, "w.biases": FACTORS}, {}),
    "bitsandbytes": ({"w.weight": ones("i1"), "w.SCB": FACTORS}, {}),
    "codes in floats": ({"w.weight": ones("f4"), "w.weight.absmax": FACTORS}, {}),
    "FP8 cast to floats": ({"w.weight": ones("f4"), "w.weight_scale_inv": FACTORS}, {}),
    "int8 with reordered groups": (
        {
            "w.weight": ones("i1"),
            "w.weight_scale": ones("f4", 64, 1),
            "w.weight_g_idx": ones("i4", 32),
        },
        method("compressed-tensors"),
    ),
    "NVFP4 of an unknown library": (
        {
            "w.weight": ones("u1"),
            "w.weight_scale": ones(FP8, 64, 4),
            "w.weight_scale_2": ones("f4", 1),
        },
        {},
    ),
    "NVFP4 of smoothed inputs": (
        {
            "w.weight": ones("u1"),
            "w.weight_scale": ones(FP8, 64, 4),
            "w.weight_scale_2": ones("f4", 1),
            "w.pre_quant_scale": FACTORS,
        },
        method("modelopt"),
    ),
    "NVFP4 with one scale": (
        {"w.weight": ones("u1"), "w.weight_scale": ones(FP8, 64, 4)},
        method("modelopt"),
    ),
    "FP8 with no scale": ({"w.weight": ones(FP8), **SCALED}, {}),
    "FP8 with a zero point": ({**SCALED, "a.weight_zero_point": ones(FP8, 1)}, {}),
    "FP8 with a second scale": ({**SCALED, "a.weight_scale_2": FACTORS}, {}),
    "int8 of another name": ({"e.embedding": ones("i1"), "e.scale": FACTORS}, {}),
    "int8 under slashes": ({"upscaler/kernel": ones("i1"), "upscaler/scale": FACTORS}, {}),
    "int64 codes": ({"w.weight": ones("i8"), "w.weight_scale": FACTORS}, {}),
    "FP8 with a quantizer": ({"w.weight": ones(FP8), "w.quantizer.scale": FACTORS}, {}),
    "experts cast to floats": ({"w.up": ones("f4"), "w.up_scale_inv": FACTORS}, {}),
    "only text_config tells": ({"w.weight": ones("i1")}, {"text_config": method("other")}),
    "only MLX's key tells": ({"w.weight": ones("u4")}, {"quantization": {"bits": 4}}),
}


@pytest.mark.parametrize("case", UNDECODED)
def test_what_is_not_decoded_is_refused_or_kept_with_exact_scales(case, here):
    tensors, settings = UNDECODED[case]
    model = models.write(here / "m", tensors, **settings)
    blamed = f'"{next(iter(tensors))}": it is quantized.*keep_quantized'
    for refused in (
        lambda: ttflat.load_checkpoint(model),
        lambda: ttflat.pack_checkpoint(model, "cache", recipe={"version": 1}),
        lambda: ttflat.pack_checkpoint(tensors, "cache", config=settings),
    ):
        with pytest.raises(ttflat.FormatError, match=blamed):
            refused()
    assert not (here / "cache").exists()

    cli("pack", model, "cache", "--dtype", "bfloat4_b", "--keep-quantized")
    for name in (name for name, array in tensors.items() if array is FACTORS):
        assert np.array_equal(ttflat.load_tensor(ck.file_of(here / "cache", name)), FACTORS)
    assert "quantized" in cli("check", "cache", "--against", model, status=1).stderr
    cli("check", "cache", "--against", model, "--keep-quantized")
    kept = ttflat.load_checkpoint(model, keep_quantized=True)
    assert list(pickle.loads(pickle.dumps(kept))) == list(kept)
    assert {name for name in tensors if name[0] == blamed[1]} <= set(kept)


def test_a_quantizers_own_file_counts_as_a_config(here):
    model = models.write(here / "m", {"w.weight": ones("u1")})
    assert list(ttflat.load_checkpoint(model)) == ["w.weight"]
    (model / "hf_quant_config.json").write_text('{"quantization": {"quant_algo": "NVFP4"}}')
    with pytest.raises(ttflat.FormatError, match="uint8 codes"):
        ttflat.load_checkpoint(model)


@pytest.mark.parametrize(
    ("tensors", "settings"),
    [
        ({"ids": ones("i4"), "logit_scale": ones("f4", 1), "w.weight": ones("f4")}, {}),
        ({"attn.bias": ones("u1"), "attn.scale": ones("f4", 1)}, {}),
        ({"w.weight": ones(FP8), "norm.scale": ones("f4", 4)}, {}),
        ({"w.weight": ones("f4")}, method("gptq")),
        ({"text_projection": ones(FP8), "logit_scale": ones("f4", 1)}, {}),
        ({"pos_embed": ones(FP8), "scale_shift_table": ones("f4")}, {}),
        ({**SCALED, "attn.bias": ones("u1")}, method("fp8")),
        (
            {"w.up": ones(FP8), "w.up_scale_inv": ones("f4", 1), "w.up_activation_scale": FACTORS},
            {},
        ),
        ({**SCALED, "a.input_scale": ones("f4", 1), "ids": ones("i8")}, method("fp8")),
        ({**SCALED, "a.weight_zero_point": np.zeros(1, FP8)}, method("compressed-tensors")),
    ],
)
def test_what_only_looks_quantized_is_read(tensors, settings, here):
    first = next(iter(tensors))
    assert (ttflat.load_checkpoint(models.write(here / "m", tensors, **settings))[first] == 1).all()


def test_a_block_is_taken_from_any_part_of_the_config_and_not_guessed_between_two(here):
    tensors = {"w.weight": ones(FP8, 224, 32), "w.weight_scale": np.float32([[1], [2], [3], [4]])}
    groups = {"config_groups": {"any name": {"weights": {"block_structure": [64, 64]}}}}
    model = models.write(here / "m", tensors, text_config={"quantization_config": groups})
    assert ttflat.load_checkpoint(model)["w.weight"][[56, 63, 64], 0].tolist() == [1, 1, 2]
    with pytest.raises(ttflat.FormatError, match="weight_block_size"):
        ttflat.load_checkpoint(models.write(model, tensors))


def of_group(targets, **weights):
    return {"targets": targets, "weights": weights}


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({"config_groups": {"a": of_group(["Linear"], block_structure="96x96")}}, 96),
        ({"global_quant_config": {"weight": {"block_size": [96, 96]}}}, 96),
        ({"quant_algo": "FP8_PB_WO"}, 128),
        ({"quantized_layers": {"w": {"quant_algo": "FP8_PB_WO", "group_size": 100}}}, 100),
        (
            {
                "config_groups": {
                    "a": of_group(["re:w"], block_structure=[128, 128]),
                    "b": of_group(["w"], block_structure=[96, 96]),
                }
            },
            96,
        ),
        (
            {"config_groups": {n: of_group(["Linear"], block_structure=[n, n]) for n in (96, 128)}},
            None,
        ),
        ({"quant_method": "fp8"}, None),
        ({"weight_block_size": [64, 64]}, None),
        ({}, None),
    ],
)
def test_a_block_comes_from_the_config_or_is_refused(settings, rows, here):
    tensors = {"w.weight": ones(FP8, 192, 32), "w.weight_scale": np.float32([[1], [2]])}
    model = models.write(here / "m", tensors, quantization_config=settings)
    if rows is None:
        with pytest.raises(ttflat.FormatError, match="weight_block_size"):
            ttflat.load_checkpoint(model)
    else:
        assert ttflat.load_checkpoint(model)["w.weight"][[rows - 1, rows], 0].tolist() == [1, 2]


@pytest.mark.parametrize("name", ["upscale_weight", "zero_conv_weight", "scale_shift_table"])
def test_a_weight_whose_name_has_the_word_scale_is_scaled(name, here):
    tensors = {f"w.{name}": ones(FP8), f"w.{name}_scale": np.float32([0.25])}
    assert (ttflat.load_checkpoint(models.write(here / "m", tensors))[f"w.{name}"] == 0.25).all()


def test_a_config_that_is_passed_states_the_blocks_of_a_file(here):
    tensors = {"w.weight": ones(FP8, 192, 32), "w.weight_scale": np.float32([[1], [2]])}
    config = {"quantization_config": {"weight_block_size": [96, 96]}}
    (file,) = ttflat.pack_checkpoint(models.write(here / "m", tensors), "c", "f32", config=config)
    assert ttflat.load_tensor(here / "c" / file.file).to_numpy()[[95, 96], 0].tolist() == [1, 2]


def test_a_config_that_is_silent_on_quantization_leaves_the_checkpoints_own_in_force(here):
    tensors = {"w.weight": ones(FP8, 192, 32), "w.weight_scale": np.float32([[1], [2]])}
    own = {"quantization_config": {"weight_block_size": [96, 96]}}
    model = models.write(here / "m", tensors, **own)
    (file,) = ttflat.pack_checkpoint(model, "c", "f32", config={"model_type": "llama"})
    assert ttflat.load_tensor(here / "c" / file.file).to_numpy()[[95, 96], 0].tolist() == [1, 2]
