"""FP8 checkpoints, and the quantized formats that ttflat only names."""

import json

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import models, needs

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
        ("weight_scale_inv", (2, 3), (128, 128), {}),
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
    with pytest.warns(UserWarning, match='no scale for the FP8 values of "w.weight"'):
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


@pytest.mark.parametrize(
    ("format_name", "method", "integers", "scales"),
    [
        ("GPTQ", "gptq", ["qweight", "g_idx"], "scales"),
        ("GPTQ", None, ["qweight", "g_idx"], "scales"),
        ("AWQ", "awq", ["qweight"], "scales"),
        ("compressed-tensors", "compressed-tensors", ["weight_packed"], "weight_scale"),
        ("compressed-tensors", "compressed-tensors", ["weight"], "weight_scale"),
        ("MXFP4", "mxfp4", ["blocks"], "scales"),
    ],
)
def test_another_format_is_named_and_its_scales_are_kept(
    format_name, method, integers, scales, here, run
):
    factors = ck.normal(64, 16).astype(np.float16)
    tensors = {f"w.{name}": np.ones((64, 32), np.int32) for name in integers}
    settings = {"quantization_config": {"quant_method": method}} if method else {}
    model = models.write(here / "m", {**tensors, f"w.{scales}": factors}, **settings)
    printed = run("pack", model, "cache", "--dtype", "bfloat4_b", "--json")
    assert format_name in printed.err
    assert len(json.loads(printed.out)["files"]) == len(integers) + 1
    assert np.array_equal(ttflat.load_tensor(ck.file_of(here / "cache", f"w.{scales}")), factors)
