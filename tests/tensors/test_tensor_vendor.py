"""Compares packing and files with the ttnn wheel itself."""

import random

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import needs, vendor

FLOATS = ("float32", "bfloat16", "bfloat8_b", "bfloat4_b")
INTEGERS = ("uint32", "int32", "uint16", "uint8", "int8")
TILES = [
    ((h, w), t)
    for h in (1, 2, 4, 8, 16, 32)
    for w in (16, 32)
    for t in (False, True)
    if h >= 16 or not t
]


def random_memory_config(rng, shape, unit):
    """A random memory config, whose sharding often fits the shape and often narrowly fails to."""
    padded = [1] * (2 - len(shape)) + list(shape)
    padded[-2:] = (
        -(-length // step) * step for length, step in zip(padded[-2:], unit, strict=True)
    )
    height, width = int(np.prod(padded[:-1])), padded[-1]

    def part(length, step):
        return -(-length // (step * rng.choice([1, 1, 2, 3]))) * step + (rng.random() < 0.03)

    grid = [(1, 0, rng.randint(1, 4), rng.randint(0, 3))] + [(0, 5, 2, 5)] * (rng.random() < 0.2)
    order, buffer = rng.choice(["row_major", "col_major"]), rng.choice(["l1", "dram"])
    kind = rng.choice(["height", "width", "block", "nd", "nd"])
    if kind == "nd":
        steps = [1] * (len(padded) - 2) + list(unit)
        shard = [
            rng.choice([step, length, part(length, step)])
            for length, step in zip(padded, steps, strict=True)
        ]
        strategy = rng.choice(["round_robin_1d", "round_robin_1d", "grid_2d", "contiguous_1d"])
        spec = ttflat.NdShardSpec(grid, shard[-rng.randint(2, len(shard)) :], order, strategy)
        return ttflat.MemoryConfig(buffer_type=buffer, nd_shard_spec=spec)
    shard = [part(height, unit[0]), part(width, unit[1])]
    if kind != "block" and rng.random() < 0.9:
        shard[kind == "height"] = (height, width)[kind == "height"]
    return ttflat.MemoryConfig(f"{kind}_sharded", buffer, ttflat.ShardSpec(grid, shard, order))


def random_case(seed):
    rng, values = random.Random(seed), np.random.default_rng(seed)
    dtype, rank = rng.choice(FLOATS * 2 + INTEGERS), rng.choice([0, 1, 2, 2, 2, 3, 3, 4, 5])
    shape = [rng.randint(1, 70 if axis >= rank - 2 else 3) for axis in range(rank)]
    options, unit = {"layout": "row_major"}, (1, 1)
    if dtype.endswith("_b") or rng.random() < 0.6:
        unit, transposed = rng.choice(TILES)
        options = {"tile": unit, "transpose_tile": transposed, "pad_value": rng.choice([0, 0, 3])}
    if rank and rng.random() < 0.4:
        options["memory_config"] = random_memory_config(rng, shape, unit)
    if rank and rng.random() < 0.4:
        mesh = rng.choice([(1, 2), (2, 2), (2, 4), (1, 8)])
        used = rng.choice([mesh, mesh, (mesh[0] * mesh[1],), (1, 2)])
        dims = rng.sample([None, None, *range(rank)], len(used))
        for dim, devices in zip(dims, used, strict=True):
            if dim is not None and rng.random() < 0.9:
                shape[dim] *= devices
        dims = [dim - rank if dim is not None and rng.random() < 0.3 else dim for dim in dims]
        options |= {"mesh": mesh, "shard_dims": dims, "distribution": used}
    if dtype in INTEGERS:
        return (
            values.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype),
            dtype,
            options,
        )
    array = np.array(
        values.standard_normal(shape) * 10.0 ** values.integers(-3, 3, shape), np.float32
    )
    # The wheel takes float32 for a sharded tensor only if that is also its type.
    if dtype != "float32" and ("memory_config" in options or rng.random() < 0.3):
        array = array.astype(ml_dtypes.bfloat16)
    return array, dtype, options


def test_random_tensors_are_the_same_files_or_are_refused_by_both(ttnn, tmp_path):
    accepted = 0
    for seed in range(1500):
        array, dtype, options = random_case(seed)
        case = seed, array.shape, dtype, options
        try:
            theirs = vendor.file_bytes(vendor.pack(array, dtype, **options), tmp_path)
        except RuntimeError:
            with pytest.raises(ValueError):  # noqa: PT011
                pytest.fail(f"only ttnn refuses {case}: {ttflat.pack(array, dtype, **options)}")
            continue
        accepted += 1
        ttflat.pack(array, dtype, **options).save(tmp_path / "ours.tensorbin")
        assert (tmp_path / "ours.tensorbin").read_bytes() == theirs, case
        decoded = [shard.to_numpy().tobytes() for shard in ttflat.Tensor.from_bytes(theirs).shards]
        assert decoded == [
            shard.tobytes() for shard in vendor.shards(tmp_path / "ours.tensorbin")
        ], case
    assert 1000 < accepted < 1480


@pytest.mark.parametrize("dtype", FLOATS)
def test_ttnn_loads_a_real_checkpoint_as_it_would_have_packed_it(ttnn, dtype, tmp_path):
    weights = needs.module("safetensors.numpy", "model").load_file(
        needs.model_folder() / "model.safetensors"
    )
    # bfloat8_b takes every tensor, and the other types one block, to keep this quick.
    names = [name for name in weights if dtype == "bfloat8_b" or ".h.0." in name]
    assert len(names) > 10
    for name in names:
        tensor = ttflat.pack(weights[name], dtype)
        tensor.save(tmp_path / "w.tensorbin")
        assert vendor.shards(tmp_path / "w.tensorbin")[0].tobytes() == tensor.to_numpy().tobytes()
        assert tensor.to_bytes() == vendor.file_bytes(vendor.pack(weights[name], dtype), tmp_path)


def test_an_overlapped_tensor_file_is_refused_by_name(ttnn, tmp_path):
    fused = vendor.pack(np.zeros((32, 32), np.uint32), "uint32", layout="row_major")
    view = ttnn._ttnn.tensor.OverlappedTensor(
        fused,
        (32, 32),
        (32, 32),
        vendor.core_ranges([(0, 0, 0, 0)]),
        ttnn.bfloat16,
        (32, 32),
        0,
        2048,
    )
    ttnn._ttnn.tensor.dump_overlapped_tensors(str(tmp_path / "o.overlappedtensorbin"), {"w": view})
    with pytest.raises(ttflat.FormatError, match="overlapped-tensor file"):
        ttflat.load_tensor(tmp_path / "o.overlappedtensorbin")
