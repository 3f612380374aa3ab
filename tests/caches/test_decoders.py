"""Each quantized format against the library that publishes it.

The libraries round a decoded weight to the model's type. ttflat gives float32, which must round to
the same bits.
"""

import json
import warnings

import numpy as np
import pytest

import ttflat
from support import models, needs

LLAMA = {"hidden_size": 256, "intermediate_size": 384, "vocab_size": 64, "num_hidden_layers": 1}
LLAMA |= {"num_attention_heads": 4, "num_key_value_heads": 2}


@pytest.fixture
def torch():
    module = needs.module("torch")
    module.manual_seed(0)
    with warnings.catch_warnings(), module.no_grad():
        warnings.filterwarnings("ignore", module="transformers|compressed_tensors|torch")
        yield module


@pytest.fixture
def transformers(torch):
    return needs.module("transformers")


def save(folder, tensors, config, **settings):
    folder.mkdir()
    config = {**json.loads(config.to_json_string()), "dtype": "bfloat16", **settings}
    (folder / "config.json").write_text(json.dumps(config))
    tensors = {name: tensor.contiguous() for name, tensor in tensors.items()}
    needs.module("safetensors.torch", "safetensors").save_file(
        tensors, folder / "model.safetensors", {"format": "pt"}
    )
    return folder


def assert_same(torch, ours, theirs):
    rounded = torch.from_numpy(ours).to(theirs.dtype)
    assert theirs.abs().max() > 0
    assert models.same_values(rounded.float().numpy(), theirs.float().numpy())


def assert_loads_as(torch, folder, model):
    """Check that ttflat gives the names and values of `model`, apart from its activation scales."""
    ours = ttflat.load_checkpoint(folder)
    theirs = model.state_dict()
    assert [name for name in ours if "input_" not in name] == sorted(
        name for name in theirs if "input_" not in name
    )
    for name, tensor in theirs.items():
        assert_same(torch, ours[name], tensor)


def random_bytes(torch, *shape, low=0, high=256):
    return torch.randint(low, high, shape, dtype=torch.uint8)


def compress(torch, transformers, folder, groups, dtype="bfloat16"):
    """Quantize a small Llama with compressed-tensors, with random scales and zero points."""
    library = needs.module("compressed_tensors", "transformers")
    config = transformers.LlamaConfig(**LLAMA)
    model = transformers.LlamaForCausalLM(config).to(getattr(torch, dtype))
    settings = library.quantization.QuantizationConfig(config_groups=groups, ignore=["lm_head"])
    library.quantization.apply_quantization_config(model, settings, show_progress=False)
    for name, parameter in model.named_parameters():
        noise = 1 + torch.rand(parameter.shape)
        if name.endswith("weight_global_scale"):
            parameter.copy_(300 * noise)
        elif name.endswith("_scale"):
            parameter.copy_(
                noise
                * (
                    2
                    if hasattr(model.get_submodule(name.rpartition(".")[0]), "weight_global_scale")
                    else 2**-9
                )
            )
        elif name.endswith("weight_zero_point"):
            parameter.copy_(torch.randint(-8, 8, parameter.shape))
    compressor = library.ModelCompressor.from_pretrained_model(model)
    compressor.compress_model(model)
    save(folder, model.state_dict(), config, dtype=dtype)
    compressor.update_config(folder)
    return folder


def dequantized_by_transformers(transformers, folder):
    settings = transformers.CompressedTensorsConfig(dequantize=True)
    return transformers.AutoModelForCausalLM.from_pretrained(folder, quantization_config=settings)


def group(targets=("Linear",), **weights):
    activations = {"num_bits": 8, "type": weights["type"], "strategy": "token", "dynamic": True}
    return {"targets": list(targets), "weights": weights, "input_activations": activations}


def blocks(size, *targets):
    return group(targets, num_bits=8, type="float", strategy="block", block_structure=[size, size])


PRESETS = "FP8 FP8_DYNAMIC FP8_BLOCK MXFP8 W8A8 W8A16 MXFP4 NVFP4 NVFP4A16"
SCHEMES = {name: {name: ["Linear"]} for name in PRESETS.split()} | {
    "asymmetric int8": {"g": group(num_bits=8, type="int", strategy="channel", symmetric=False)},
    "int8 in groups": {"g": group(num_bits=8, type="int", strategy="group", group_size=64)},
    "asymmetric FP8": {"g": group(num_bits=8, type="float", strategy="channel", symmetric=False)},
    "mixed": {"FP8_BLOCK": ["re:.*self_attn.*_proj"], "NVFP4": ["re:.*mlp.*_proj"]},
}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_compressed_tensors_gives_the_same_weights(scheme, torch, transformers, tmp_path):
    folder = compress(torch, transformers, tmp_path / "m", SCHEMES[scheme])
    library = needs.module("compressed_tensors", "transformers")
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    library.ModelCompressor.from_pretrained_model(model).decompress_model(model)
    ours = ttflat.load_checkpoint(folder)
    plain = transformers.LlamaForCausalLM(transformers.LlamaConfig(**LLAMA)).state_dict()
    assert {name for name in ours if "proj.input_" not in name} == set(plain)
    for name in plain:
        assert_same(torch, ours[name], model.get_parameter(name))


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
@pytest.mark.parametrize("scheme", ["FP8_BLOCK", "W8A8", "NVFP4"])
def test_the_preset_packs_what_transformers_would_hand_to_the_model_code(
    scheme, dtype, torch, transformers, tmp_path
):
    folder = compress(torch, transformers, tmp_path / "m", SCHEMES[scheme], dtype)
    state = dequantized_by_transformers(transformers, folder).state_dict()
    preset = {"preset": "tt-transformers", "system": "n300", "model_name": "toy"}
    ttflat.pack_checkpoint(folder, tmp_path / "ours", **preset)
    config = {**LLAMA, "model_type": "llama"}
    ttflat.pack_checkpoint(state, tmp_path / "theirs", config=config, **preset)
    assert models.tensor_files(tmp_path / "ours") == models.tensor_files(tmp_path / "theirs") != {}


def test_two_blocks_that_both_fit_go_by_their_targets(torch, transformers, tmp_path):
    groups = {"a": blocks(128, "re:.*self_attn.*_proj"), "b": blocks(160, "re:.*mlp.*_proj")}
    folder = compress(torch, transformers, tmp_path / "m", groups)
    library = needs.module("compressed_tensors", "transformers")
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    library.ModelCompressor.from_pretrained_model(model).decompress_model(model)
    for name, values in ttflat.load_checkpoint(folder).items():
        assert_same(torch, values, model.get_parameter(name))


@pytest.mark.parametrize("scheme", ["W4A16", "W4A16_ASYM", "MXFP6A16"])
def test_its_other_formats_are_refused(scheme, torch, transformers, tmp_path):
    folder = compress(torch, transformers, tmp_path / "m", {scheme: ["Linear"]})
    with pytest.raises(ttflat.FormatError, match=r"weight_packed.*does not decode"):
        ttflat.load_checkpoint(folder)


@pytest.mark.parametrize(
    ("block", "scale_name", "scale_type", "settings"),
    [
        ((128, 128), "weight_scale_inv", "float32", {}),
        ((64, 32), "weight_scale_inv", "bfloat16", {"weight_block_size": [64, 32]}),
        ((128, 128), "scale", "float8_e8m0fnu", {"scale_fmt": "ue8m0"}),
        ((128, 128), "weight_scale_inv", "uint8", {"scale_fmt": "ue8m0"}),
        (
            (1, 32),
            "weight_scale_inv",
            "uint8",
            {"quant_method": "mxfp8", "weight_block_size": [1, 32]},
        ),
        (None, "qscale_weight", "bfloat16", {"weight_block_size": None}),
    ],
)
def test_transformers_gives_the_same_fp8_weights(
    block, scale_name, scale_type, settings, torch, transformers, tmp_path
):
    config = transformers.LlamaConfig(**LLAMA)
    tensors = transformers.LlamaForCausalLM(config).to(torch.bfloat16).state_dict()
    for name in [name for name in tensors if "_proj" in name]:
        shape = np.floor_divide(tensors[name].shape, block).tolist() if block else []
        tensors[name] = (100 * tensors[name]).to(torch.float8_e4m3fn)
        dtype = getattr(torch, scale_type)
        exponents = random_bytes(torch, *shape or [1], low=110, high=130)
        scales = exponents.view(dtype) if dtype.itemsize == 1 else torch.rand(shape).to(dtype)
        tensors[name.removesuffix("weight") + scale_name] = scales
    quantization = {"quant_method": "fp8", **settings}
    folder = save(tmp_path / "m", tensors, config, quantization_config=quantization)
    assert_loads_as(torch, folder, transformers.AutoModelForCausalLM.from_pretrained(folder))


def test_transformers_gives_the_same_gpt_oss(torch, transformers, tmp_path):
    sizes = {"hidden_size": 96, "intermediate_size": 160, "head_dim": 16}
    config = transformers.GptOssConfig(**LLAMA | sizes, num_local_experts=3, num_experts_per_tok=2)
    tensors = transformers.GptOssForCausalLM(config).state_dict()
    tensors = {name: torch.randn(t.shape, dtype=torch.bfloat16) for name, t in tensors.items()}
    for name in [name for name in tensors if name.endswith("_proj")]:
        experts, inputs, outputs = tensors.pop(name).shape
        shape = (experts, outputs, inputs // 32)
        tensors[f"{name}_blocks"] = random_bytes(torch, *shape, 16)
        tensors[f"{name}_scales"] = random_bytes(torch, *shape, low=100, high=140)
    folder = save(tmp_path / "m", tensors, config, quantization_config={"quant_method": "mxfp4"})
    settings = transformers.Mxfp4Config(dequantize=True)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, quantization_config=settings)
    assert_loads_as(torch, folder, model)


@pytest.mark.parametrize("code_type", ["int8", "float4_e2m1fn_x2"])
@pytest.mark.parametrize("scale_type", ["float8_e8m0fnu", "float32"])
def test_transformers_gives_the_same_fp4_experts_of_deepseek_v4(
    code_type, scale_type, torch, transformers, tmp_path
):
    codes = random_bytes(torch, 48, 80).view(getattr(torch, code_type))
    scales = random_bytes(torch, 48, 5, low=110, high=130).view(torch.float8_e8m0fnu)
    scales = scales.to(getattr(torch, scale_type))
    quantization = {"quant_method": "fp8", "weight_block_size": [128, 128]}
    tensors = {"experts.0.w1.weight": codes, "experts.0.w1.scale": scales}
    config = transformers.PretrainedConfig(expert_dtype="fp4")
    ours = ttflat.load_checkpoint(
        save(tmp_path / "m", tensors, config, quantization_config=quantization)
    )
    operation = needs.module("transformers.integrations.finegrained_fp8").Fp8Dequantize(None)
    theirs = operation.convert({"weight": codes, "weight_scale_inv": scales})["weight"]
    assert list(ours) == ["experts.0.w1.weight"]
    assert_same(torch, ours["experts.0.w1.weight"], theirs)
