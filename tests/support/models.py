"""Small Hugging Face models."""

import json

import ml_dtypes
import numpy as np

from support import checkpoints as ck

CONFIG = {
    "model_type": "llama",
    "hidden_size": 128,
    "intermediate_size": 192,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "num_hidden_layers": 1,
    "vocab_size": 100,
    "tie_word_embeddings": True,
    "torch_dtype": "bfloat16",
}

SHAPES = {
    "embed_tokens": (100, 128),
    "norm": (128,),
    "layers.0.input_layernorm": (128,),
    "layers.0.post_attention_layernorm": (128,),
    "layers.0.self_attn.q_proj": (128, 128),
    "layers.0.self_attn.k_proj": (64, 128),
    "layers.0.self_attn.v_proj": (64, 128),
    "layers.0.self_attn.o_proj": (128, 128),
    "layers.0.mlp.gate_proj": (192, 128),
    "layers.0.mlp.up_proj": (192, 128),
    "layers.0.mlp.down_proj": (128, 192),
}


def weights(dtype=ml_dtypes.bfloat16):
    return {
        f"model.{name}.weight": ck.normal(*shape, seed=seed).astype(dtype)
        for seed, (name, shape) in enumerate(SHAPES.items())
    }


def write(folder, tensors=None, **settings):
    """Write a model folder with `tensors`, by default a one-layer Llama.

    `settings` override the values in config.json.
    """
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps({**CONFIG, **settings}, indent=2))
    ck.save(folder / "model.safetensors", weights() if tensors is None else tensors)
    return folder


def tensor_files(folder):
    """Map the base name of each tensor file in and below `folder` to the file's bytes."""
    return {path.name: path.read_bytes() for path in folder.rglob("*.tensorbin")}


def same_values(ours, theirs):
    """Whether two float32 arrays are equal bit for bit, except that any NaN equals any other."""
    both_nan = np.isnan(ours) & np.isnan(theirs)
    return ours.shape == theirs.shape and bool(
        np.all(both_nan | (ours.view("u4") == theirs.view("u4")))
    )
