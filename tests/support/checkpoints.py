"""Small checkpoints, and ways to look at the caches that are made from them."""

import json
import math
import os
import signal

import numpy as np

import ttflat
from support import needs, vendor

MANIFEST = "ttflat-manifest.json"


def normal(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).standard_normal(shape, dtype=np.float32)


def small_model(seed=0):
    return {
        "embed.weight": normal(100, 64, seed=seed),
        "layers.0.mlp.weight": normal(128, 64, seed=seed),
        "layers.1.mlp.weight": normal(128, 64, seed=seed + 100),
        "norm.weight": normal(64, seed=seed),
        "positions": np.arange(48).reshape(2, 24),
    }


def stored_model():
    """The model of the samples in tests/stored/checkpoints. It must never change."""
    ramp = ((np.arange(4096) * 37 % 1009 - 500) / 257).astype(np.float32)
    return {
        "blocks.0.up": ramp.reshape(128, 32),
        "blocks.0.norm": ramp[:64],
        "embed": ramp.reshape(64, 64),
        "ids": np.arange(6),
        "rotary": ramp[:8],
    }


def save(path, tensors):
    """Writes with the safetensors package, so that our reader is not judged by our writer."""
    needs.module("safetensors.numpy", "safetensors").save_file(tensors, str(path))
    return path


def load(path):
    needs.module("ml_dtypes")  # It teaches NumPy the name "bfloat16".
    return needs.module("safetensors.numpy", "safetensors").load_file(str(path))


def save_raw(path, tensors):
    """Write a safetensors file by hand, for tensors that the safetensors package cannot write.

    `tensors` maps each name to (type, bytes per element, shape). The file is sparse, so the values
    are zero and take no disk space.
    """
    header, size = {}, 0
    for name, (dtype, width, shape) in tensors.items():
        end = size + width * math.prod(shape)
        header[name], size = {"dtype": dtype, "shape": shape, "data_offsets": [size, end]}, end
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text)
    os.truncate(path, 8 + len(text) + size)
    return path


def by_ttnn(array, dtype, *, mesh=None, shard_dims=None, **options):
    """Pack `array` with ttnn.

    In ttflat, a single shard dimension is split over all devices. ttnn needs a 1-D `distribution`
    to do the same.
    """
    line = [math.prod(mesh)] if mesh and len(shard_dims) == 1 else None
    return vendor.pack(array, dtype, mesh=mesh, shard_dims=shard_dims, distribution=line, **options)


def name(stem, dtype="bfloat8_b", layout="tile"):
    return f"{stem}_dtype_{dtype.upper()}_layout_{layout.upper()}.tensorbin"


def file_of(folder, stem):
    (path,) = folder.glob(f"{stem}_dtype_*.tensorbin")
    return path


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def manifest(folder):
    return json.loads((folder / MANIFEST).read_text())


def with_status(files, status):
    return sorted(file.tensor for file in files if file.status == status)


def findings(path, **options):
    """Return (severity, rule, tensor name) for each error and warning of `ttflat.check`."""
    return sorted(
        (found.severity, found.rule, os.path.basename(found.file).partition("_dtype_")[0])
        for found in ttflat.check(path, **options)
        if found.severity != "note"
    )


def flip_bit(path, position=-1000):
    data = bytearray(path.read_bytes())
    data[position] ^= 1
    path.write_bytes(data)


# These transforms live here so that worker processes can import them.


def unchanged(name, array):
    return array


def die_once(marker, victim, name, array):
    if name == victim and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return array


def fuse(weights, name, array):
    """A transform that appends the rows of layer 1's weight to those of layer 0's."""
    if name == "layers.0.mlp.weight":
        return np.concatenate([array, weights["layers.1.mlp.weight"]])
    return array
