"""Writes a model folder for the manual's examples: a Llama with one layer and random weights.

Usage: python examples/toy_llama.py FOLDER
"""

import json
import pathlib
import sys

import numpy as np

SHAPES = {
    "embed_tokens": (1024, 256),
    "norm": (256,),
    "layers.0.input_layernorm": (256,),
    "layers.0.post_attention_layernorm": (256,),
    **{f"layers.0.self_attn.{x}_proj": (256, 256) for x in "qkvo"},
    "layers.0.mlp.gate_proj": (512, 256),
    "layers.0.mlp.up_proj": (512, 256),
    "layers.0.mlp.down_proj": (256, 512),
}
CONFIG = {
    "model_type": "llama",
    "hidden_size": 256,
    "intermediate_size": 512,
    "num_attention_heads": 8,
    "num_hidden_layers": 1,
    "vocab_size": 1024,
    "tie_word_embeddings": True,
    "torch_dtype": "bfloat16",
}


def main(folder: pathlib.Path) -> None:
    random = np.random.default_rng(0).standard_normal
    state = {f"model.{name}.weight": random(shape, "f") for name, shape in SHAPES.items()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    np.savez(folder / "model.npz", **state)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(pathlib.Path(sys.argv[1]))
