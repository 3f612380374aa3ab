"""Times a loaded schema beside `flatbuffers` and `msgspec-serde`, which both generate code.

msgspec-serde needs NumPy 2, and ttnn needs NumPy 1. So `run` starts this file in the Python that
TTFLAT_NUMPY2_PYTHON names, and that process times both sides of each row.
"""

from __future__ import annotations

import dataclasses
import enum
import importlib
import json
import os
import pathlib
import subprocess
import sys
import tempfile
import types
from collections.abc import Iterator
from typing import Any

import numpy as np
from harness import Row, agree, best

import ttflat

SCHEMA = pathlib.Path(__file__).with_name("model.fbs")
Tree = dict[str, Any]

BATCH = 10_000

# The output channels of a MobileNet's blocks at a quarter of its width, as in small TFLite models.
CHANNELS = [16, 32, 32, 64, 64, 128, 128, 128, 128, 128, 128, 256, 256]


def model_tree(per_channel: bool = False) -> Tree:
    """A quantized network of depthwise and pointwise convolutions."""
    random = np.random.default_rng(0)
    tensors: list[Tree] = []
    buffers: list[Tree] = [{}]
    operators: list[Tree] = []

    def tensor(name: str, shape: list[int], precision: str, item_size: int = 0) -> int:
        if item_size:
            buffers.append({"data": random.bytes(int(np.prod(shape)) * item_size)})
        channels = (shape[0] if shape[0] > 1 else shape[-1]) if per_channel and item_size else 1
        scale = random.random(channels, np.float32).tolist()
        tensors.append(
            {
                "shape": shape,
                "precision": precision,
                "buffer": len(buffers) - 1 if item_size else 0,
                "name": f"network/layer_{len(operators)}/{name}",
                "quantization": {
                    "scale": scale,
                    "zero_point": [0 if item_size else -128] * channels,
                    "axis": 0,
                },
            }
        )
        return len(tensors) - 1

    def layer(kind: str, options: Tree, source: int, weights: list[int] | None, width: int) -> int:
        inputs = [source]
        if weights:
            inputs += [tensor("weights", weights, "Int8", 1), tensor("bias", [width], "Int32", 4)]
        result = tensor("result", [1, 12, 12, width], "Int8")
        operator = {"code": len(kind), "inputs": inputs, "outputs": [result]}
        operators.append(operator | {"options_type": kind, "options": options})
        return result

    convolution = {"padding": "Same", "stride_x": 1, "stride_y": 1, "activation": "Relu6"}
    convolution |= {"dilation_x": 1, "dilation_y": 1}
    last = first = tensor("image", [1, 96, 96, 8], "Int8")
    for before, after in zip([8, *CHANNELS], CHANNELS, strict=False):
        last = layer("Convolution", convolution, last, [1, 3, 3, before], before)
        last = layer("Convolution", convolution, last, [after, 1, 1, before], after)
    last = layer("Dense", {"activation": "Linear", "keeps_rank": False}, last, [2, 256], 2)
    last = layer("Softmax", {"beta": 1.0}, last, None, 2)
    graph = {"tensors": tensors, "inputs": [first], "outputs": [last], "operators": operators}
    graphs = [graph | {"name": "main"}]
    return {"version": 3, "graphs": graphs, "description": "a small network", "buffers": buffers}


def envelope_tree() -> Tree:
    return {
        "job": 1 << 40,
        "sender": "worker-17",
        "deadline": 12.5,
        "precision": "Float16",
        "shape": [4, 32],
        "trace": {"id": 1 << 50, "parent": 77, "sampled": True},
        "payload": bytes(range(256)),
    }


def plain(value: Any) -> Any:
    """One of msgspec-serde's objects in the form of `to_dict`, without the tags of unions."""
    if hasattr(value, "__struct_fields__"):
        fields = {name: getattr(value, name) for name in value.__struct_fields__}
        return {name: plain(field) for name, field in fields.items() if field is not None}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items() if not key.endswith("_type")}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, enum.Enum):
        return value.name
    return value.tolist() if isinstance(value, np.ndarray) else value


def generate(folder: pathlib.Path) -> types.ModuleType:
    """Generate both peers' code. Returns flatc's module, and makes the other importable."""
    subprocess.run(
        ["flatc", "--python", "--gen-onefile", "--gen-object-api", "-o", folder, SCHEMA], check=True
    )
    generator = pathlib.Path(sys.executable).with_name("msgspec_flatc")
    subprocess.run([generator, "generate", SCHEMA, "-o", folder], check=True, capture_output=True)
    sys.path.insert(0, str(folder))
    return importlib.import_module("model_generated")


def compare(name: str, what: str, tree: Tree, official: types.ModuleType) -> Iterator[Row]:
    """Each side writes from its own objects, and reads everything into its own objects."""
    import flatbuffers
    from msgspec_serde import flatbuffer

    table = ttflat.load_schema(SCHEMA)[name]
    identifier = b"MODL" if name == "Model" else None
    data = table.dumps(tree)
    official_class = getattr(official, f"{name}T")
    encode = flatbuffer.Encoder().encode
    decode = flatbuffer.Decoder(
        getattr(importlib.import_module(f"bench.{name.lower()}"), name)
    ).decode
    official_object, struct = official_class.InitFromPackedBuf(data), decode(data)

    def official_write() -> bytearray:
        builder = flatbuffers.Builder(len(data))
        builder.Finish(official_object.Pack(builder), identifier)
        return builder.Output()

    written = [data, bytes(official_write()), bytes(encode(struct))]
    agree(name, tree, *(table.loads(message).to_dict() for message in written))
    agree(name, plain(tree), plain(struct))
    races = {
        f"Write {what}": (lambda: table.dumps(tree), official_write, lambda: encode(struct)),
        f"Read all of {what}": (
            lambda: table.loads(data).to_dict(),
            lambda: official_class.InitFromPackedBuf(data),
            lambda: decode(data),
        ),
    }
    for work, calls in races.items():
        ours, official_time, struct_time = best(*calls)
        yield Row(work, "`flatbuffers`", ours, official_time)
        yield Row(work, "`msgspec-serde`", ours, struct_time)

    # The literal's strings, bytes and numbers are constants, so it makes only dicts and lists.
    literal = eval(f"lambda: {tree!r}")
    agree(name, tree, literal())
    floor, struct_time = best(literal, lambda: decode(data))
    yield Row(f"A Python literal of the dicts of {what}", "`msgspec-serde`", floor, struct_time)
    if name == "Envelope":
        stream, messages = table.dumps_many([tree] * BATCH), [data] * BATCH
        ours, struct_time = best(
            lambda: table.loads_many(stream, threads=1).to_arrow().__arrow_c_stream__(),
            lambda: [decode(message) for message in messages],
        )
        work = f"Read all of {what}, in a batch, to Arrow"
        yield Row(work, "`msgspec-serde`", ours / BATCH, struct_time / BATCH)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        official = generate(pathlib.Path(folder))
        yield from compare("Model", "a model", model_tree(), official)
        yield from compare("Model", "a model with channel scales", model_tree(True), official)
        yield from compare("Envelope", "an envelope", envelope_tree(), official)


def run() -> Iterator[Row]:
    python = os.environ["TTFLAT_NUMPY2_PYTHON"]
    printed = subprocess.run([python, __file__], check=True, stdout=subprocess.PIPE).stdout
    return (Row(**row) for row in json.loads(printed))


def notes() -> Iterator[str]:
    schema = ttflat.load_schema(SCHEMA)
    model, envelope = model_tree(), envelope_tree()
    sizes = [len(schema["Model"].dumps(model)), len(schema["Envelope"].dumps(envelope))]
    graph = model["graphs"][0]
    yield (
        f"The model has {sizes[0]:,} bytes, {len(graph['tensors'])} tensors and "
        f"{len(graph['operators'])} operators. It is made up, with the layers of a small MobileNet "
        "and one scale for each tensor. With channel scales, each channel of a weight or bias has "
        "a scale and a zero point, which are lists for ttflat and NumPy arrays for the peers. "
        f"The envelope has {sizes[1]} bytes, and a batch has "
        f"{BATCH:,} of them. Each side writes from its own objects and reads into them: dicts for "
        "ttflat, and generated classes for the peers. ttflat verifies what it reads, and copies "
        "byte vectors into `bytes`."
    )


if __name__ == "__main__":
    json.dump([dataclasses.asdict(row) for row in measure()], sys.stdout)
