"""Tensors going to torch and through DLPack, and torch's and ttnn's objects as arguments."""

import sys

import numpy as np
import pytest

import ttflat
from support import apart, needs

X = np.random.default_rng(0).standard_normal((70, 96), dtype=np.float32)


@pytest.mark.parametrize("layout", ["tile", "row_major"])
@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "int32", "uint32", "uint16", "int8"])
def test_a_tensor_keeps_its_type_in_torch(dtype, layout):
    torch = needs.module("torch")
    expected = torch.from_numpy(np.abs(X) * 9).to(getattr(torch, dtype))
    tensor = ttflat.pack(expected, expected.dtype, layout=layout, mesh=(1, 2), shard_dims=1)
    for found in (tensor.to_torch(), torch.from_dlpack(tensor)):
        assert found.dtype == expected.dtype
        assert found.tolist() == expected.tolist()


def test_block_floats_become_float32_or_bfloat16():
    torch = needs.module("torch")
    tensor = ttflat.pack(X, "bfloat8_b")
    assert tensor.to_torch().dtype == torch.float32
    assert tensor.to_torch(torch.bfloat16).dtype == torch.bfloat16
    assert np.array_equal(tensor.to_torch(torch.bfloat16).float(), tensor.to_numpy())


@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2)])
def test_scalars_and_empty_tensors_reach_torch(shape):
    needs.module("torch")
    assert ttflat.pack(np.ones(shape), "bfloat16").to_torch().shape == shape


def test_writing_in_torch_leaves_a_mapped_file_alone(tmp_path):
    torch = needs.module("torch")
    ttflat.pack(np.ones((300, 300)), "float32", layout="row_major").save(tmp_path / "w.tensorbin")
    tensor = ttflat.load_tensor(tmp_path / "w.tensorbin")
    tensor.to_torch().zero_()
    torch.from_dlpack(tensor).zero_()
    assert tensor.to_numpy().all()


def test_numpy_takes_a_tensor_through_dlpack():
    tensor = ttflat.pack(X, "bfloat4_b")
    assert np.array_equal(np.from_dlpack(tensor), tensor.to_numpy())


def test_the_capsule_has_the_version_that_was_asked_for():
    tensor = ttflat.pack(X, "bfloat16")
    assert '"dltensor"' in repr(tensor.__dlpack__())
    assert '"dltensor_versioned"' in repr(tensor.__dlpack__(max_version=(1, 0)))


class Producer:
    def __init__(self, export):
        self.__dlpack__ = export


def test_copy_false_gives_a_view_or_an_error():
    memory = np.zeros(X.shape, np.float32)
    tensor = ttflat.Tensor.from_packed(memory, X.shape, "float32", layout="row_major")
    capsule = tensor.__dlpack__(max_version=(1, 0), copy=False)
    memory[:] = X
    assert np.array_equal(ttflat.pack(Producer(lambda **_: capsule), "float32"), X)
    with pytest.raises(BufferError, match="read-only"):
        tensor.__dlpack__(copy=False)
    with pytest.raises(BufferError, match="without a copy"):
        ttflat.pack(X, "float32").__dlpack__(max_version=(1, 0), copy=False)
    with pytest.raises(BufferError, match="CPU"):
        tensor.__dlpack__(dl_device=(2, 0))


def test_a_producer_that_knows_no_versions_is_asked_again():
    assert np.array_equal(ttflat.pack(Producer(lambda: X.__dlpack__()), "float32"), X)


def test_a_tensor_as_input_counts_as_its_array():
    assert ttflat.tilize(ttflat.pack(X, "bfloat16")).dtype == np.float32


def test_torchs_types_name_results():
    torch = needs.module("torch")
    q = ttflat.quantize(X, torch.tensor(0.1), torch.tensor(3), dtype=torch.uint8)
    assert q.dtype == np.uint8
    assert ttflat.dequantize(q, 0.1, 3, dtype=torch.bfloat16).dtype.name == "bfloat16"
    with pytest.raises(ValueError, match="float16"):
        ttflat.pack(X, torch.float16)


def test_ttnns_objects_work_as_arguments(ttnn):
    cores = ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(2, 0))])
    spec = ttnn.ShardSpec(cores, [32, 96], ttnn.ShardOrientation.COL_MAJOR)
    sharded = ttnn.MemoryConfig(ttnn.TensorMemoryLayout.HEIGHT_SHARDED, ttnn.BufferType.L1, spec)
    our_spec = ttflat.ShardSpec((0, 0, 2, 0), (32, 96), "col_major")
    nd = ttnn.MemoryConfig(ttnn.BufferType.L1, ttnn.NdShardSpec(ttnn.Shape([32, 32]), cores))
    our_nd = {"buffer_type": "l1", "nd_shard_spec": ttflat.NdShardSpec((0, 0, 2, 0), (32, 32))}
    for name, theirs, ours in [
        ("dtype", ttnn.bfloat8_b, "bfloat8_b"),
        ("layout", ttnn.TILE_LAYOUT, "tile"),
        ("layout", ttnn.ROW_MAJOR_LAYOUT, "row_major"),
        ("mesh", ttnn.MeshShape(1, 2), (1, 2)),
        ("memory_config", ttnn.L1_MEMORY_CONFIG, "l1"),
        ("memory_config", sharded, ttflat.MemoryConfig("height_sharded", "l1", our_spec)),
        ("memory_config", nd, our_nd),
    ]:
        found = ttflat.pack(X, **{"dtype": "bfloat16", name: theirs})
        assert found.to_bytes() == ttflat.pack(X, **{"dtype": "bfloat16", name: ours}).to_bytes()


def pack_unpack_and_export():
    tensor = ttflat.pack([1.0], "bf16")
    tensor.to_numpy()
    tensor.__dlpack__()
    assert not {"torch", "jax", "ttnn", "ml_dtypes"} & set(sys.modules)


def test_no_framework_is_imported():
    apart.run(pack_unpack_and_export)
