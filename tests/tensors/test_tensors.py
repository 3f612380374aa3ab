"""The kinds of input that packing takes, its options, and meshes."""

import importlib.util
import inspect
import pickle

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import apart, needs, vendor

X = np.random.default_rng(0).standard_normal((3, 70, 96), dtype=np.float32)


def packed(array, dtype="bfloat8_b", **options):
    return ttflat.pack(array, dtype, **options).to_bytes()


@pytest.mark.parametrize(
    "array",
    [
        X.transpose(0, 2, 1),
        X.T,
        X[::-1, 1::2, ::-3],
        X.astype(">f4"),
        X.astype(">f8").T,
        X.astype(np.float16),
        X.astype(np.float16).T,
        X.astype(ml_dtypes.bfloat16).T,
        np.broadcast_to(X[0, 0], (40, 96)),
        X > 0,
        (X * 99).astype(np.int64),
        np.frombuffer(b"\0" + X.tobytes(), np.float32, offset=1),
        X[0].tolist(),
        1.5,
    ],
    ids=range(14),
)
@pytest.mark.parametrize(("dtype", "layout"), [("bfloat8_b", "tile"), ("bfloat16", "row_major")])
def test_any_array_packs_like_its_plain_float32_copy(array, dtype, layout):
    assert packed(array, dtype, layout=layout) == packed(
        np.array(array, np.float32, order="C"), dtype, layout=layout
    )


def test_a_memory_mapped_array_and_dlpack_bfloat16_are_taken(tmp_path):
    np.save(tmp_path / "x.npy", X)
    assert packed(np.load(tmp_path / "x.npy", mmap_mode="r")) == packed(X)
    rounded = X.astype(ml_dtypes.bfloat16).T
    assert (
        packed(vendor.Bfloat16Bits(rounded.view(np.uint16)))
        == packed(rounded)
        == packed(X.T, via_bfloat16=True)
    )


def test_torch_tensors_are_taken():
    torch = needs.module("torch")
    weight = torch.nn.Parameter(torch.from_numpy(X))
    assert packed(weight) == packed(X)
    assert packed(weight.bfloat16()[1, 2:].T) == packed(X[1, 2:].T, via_bfloat16=True)


def pack_and_quantize_jax_arrays():
    import jax

    x = np.random.default_rng(0).standard_normal((70, 96), dtype=np.float32) * 9
    devices = jax.sharding.Mesh(jax.devices(), "d")
    split = jax.sharding.NamedSharding(devices, jax.sharding.PartitionSpec("d"))
    for dtype in (np.float32, np.float16, ml_dtypes.bfloat16, np.int8):
        plain = x.astype(dtype)
        on_one, on_two = jax.numpy.asarray(plain), jax.device_put(plain, split)
        assert len(on_two.devices()) == 2
        for theirs, ours in [(on_one, plain), (on_one.T[::2], plain.T[::2]), (on_two, plain)]:
            assert (
                ttflat.pack(theirs, "bfp8_b").to_bytes() == ttflat.pack(ours, "bfp8_b").to_bytes()
            )
            assert ttflat.tilize(theirs).tobytes() == ttflat.tilize(ours).tobytes()
    scale = np.linspace(0.1, 1, 70, dtype=np.float32)
    q = ttflat.quantize(jax.numpy.asarray(x), jax.numpy.asarray(scale), jax.numpy.int8(3), axis=0)
    assert np.array_equal(q, ttflat.quantize(x, scale, 3, axis=0))


def test_jax_arrays_are_taken(monkeypatch):
    """Runs in another process, since JAX's threads do not survive the forks of other tests."""
    if not importlib.util.find_spec("jax"):
        needs.missing("jax", "the jax package is not installed")
    monkeypatch.setenv("JAX_PLATFORMS", "cpu")
    monkeypatch.setenv("JAX_NUM_CPU_DEVICES", "2")
    apart.run(pack_and_quantize_jax_arrays)


@pytest.mark.parametrize(
    ("value", "dtype"),
    [(256, "uint8"), (-1, "uint32"), (2**31, "int32"), (np.nan, "int8"), (-129.0, "int8")],
)
def test_an_integer_that_does_not_fit_is_named(value, dtype):
    array = np.zeros((50, 40), type(value))
    array[7, 33] = value
    with pytest.raises(ValueError, match=rf"element at \[33, 7\] is .* which {dtype} cannot hold"):
        ttflat.pack(array.T, dtype)


def test_numbers_that_fit_convert_and_floats_truncate_as_in_ttnn():
    assert ttflat.pack(np.array([0, 2**32 - 1]), "uint32").to_numpy().tolist() == [0, 2**32 - 1]
    assert ttflat.pack([-1.9, 127.9], "int8").to_numpy().tolist() == [-1, 127]


@pytest.mark.parametrize(
    ("dtype", "options", "message"),
    [
        ("bfp8", {}, "bfloat8_b.*or bfloat8_a"),
        ("float16", {}, "expected a tensor type"),
        ("bfloat8_b", {"layout": "row_major"}, "needs the tile layout"),
        ("f32", {"layout": "row_major", "tile": (16, 32)}, "custom tile"),
        ("f32", {"tile": (3, 32)}, "found 3x32"),
        ("f32", {"tile": (8, 32), "transpose_tile": True}, "16 or 32 high"),
        ("int32", {"pad_value": 2**40}, "pad_value"),
        ("f32", {"threads": 0}, "threads"),
        ("f32", {"shard_dims": 0}, "need a mesh"),
        (
            "f32",
            {"mesh": (1, 4), "shard_dims": (None, 1)},
            "70 elements, which do not split evenly over 4",
        ),
        ("f32", {"mesh": (2, 2), "shard_dims": (2, -1)}, "same dimension"),
        ("f32", {"mesh": (1, 2), "shard_dims": 3}, "no axis or dimension 3"),
        ("f32", {"mesh": (0, 2)}, "mesh"),
        ("f32", {"memory_config": {"memory_layout": "height_sharded"}}, "needs a shard spec"),
        ("f32", {"out": bytearray(9)}, "at least 110592 bytes"),
        ("f32", {"out": bytes(200_000)}, "writable"),
        ("f32", {"layout": "row_major", "out": X}, "overlap"),
    ],
)
def test_wrong_options_name_their_cause(dtype, options, message):
    with pytest.raises(ValueError, match=message):
        ttflat.pack(X, dtype, **options)


def test_arrays_of_other_things_are_refused():
    for array in (X.astype(np.complex64), np.array(["a"]), None):
        with pytest.raises(TypeError, match="floats or integers"):
            ttflat.pack(array, "float32")


def test_types_and_layouts_have_several_names():
    assert {ttflat.pack(X, name).dtype for name in ("BFP_BFloat8", "BFLOAT8_B", " bfp8_b")} == {
        "bfloat8_b"
    }
    assert ttflat.pack(X, np.float32, layout="RowMajor").layout == "row_major"


def test_out_is_reused_whatever_it_held():
    buffer, options = (
        np.full(99_999, 0xAA, np.uint8),
        {"tile": (2, 16), "mesh": (1, 3), "shard_dims": 0},
    )
    tensor = ttflat.pack(X, "bfloat4_b", out=buffer, **options)
    assert np.shares_memory(tensor.data, buffer)
    assert tensor.data.tobytes() == ttflat.pack(X, "bfloat4_b", **options).data.tobytes()
    out = np.empty_like(X)
    assert tensor.to_numpy(out=out) is out
    assert np.array_equal(out, tensor.to_numpy())
    with pytest.raises(ValueError, match="expected out to be float32"):
        tensor.to_numpy(out=out[1:])


def test_to_numpy_gives_bfloat16_and_views_where_it_can():
    tensor = ttflat.pack(X, "bfloat16", layout="row_major", alignment=(8, 64))
    view = tensor.to_numpy("bfloat16")
    assert np.shares_memory(view, tensor.data)
    assert not view.flags.writeable
    assert np.array_equal(view, X.astype(ml_dtypes.bfloat16))
    blocks = ttflat.pack(X, "bfloat8_b")
    assert np.array_equal(
        blocks.to_numpy(ml_dtypes.bfloat16).astype(np.float32), np.asarray(blocks)
    )


@pytest.mark.parametrize("shape", [(0,), (0, 5), (2, 0, 3), (4, 0)])
@pytest.mark.parametrize("layout", ["tile", "row_major"])
def test_an_empty_tensor_survives_a_file(shape, layout):
    tensor = ttflat.Tensor.from_bytes(packed(np.empty(shape), "float32", layout=layout))
    assert (tensor.to_numpy().shape, tensor.data.size) == (shape, 0)


@pytest.mark.parametrize("dtype", ["bool", "int16", "float16", "float32", "float64", "uint64"])
def test_tilize_orders_tiles_then_faces(dtype):
    array = np.abs(X[0] * 9).astype(dtype)
    padded = np.pad(array, ((0, 26), (0, 0)), constant_values=1)
    expected = padded.reshape(3, 2, 16, 3, 2, 16).transpose(0, 3, 1, 4, 2, 5)
    tiles = ttflat.tilize(np.asfortranarray(array), pad_value=1)
    assert (tiles.dtype, tiles.tobytes()) == (array.dtype, expected.tobytes())
    assert np.array_equal(ttflat.untilize(expected, array.shape), array)
    with pytest.raises(ValueError, match="9216 elements, found 9215"):
        ttflat.untilize(tiles[1:], array.shape)


def test_a_mesh_splits_replicates_and_joins():
    tensor = ttflat.pack(X, "float32", mesh=(2, 4), shard_dims=(None, -1))
    assert (tensor.shape, tensor.nbytes) == (X.shape, 4 * tensor.shards[0].nbytes)
    for (_, column), shard in zip(tensor.mesh_coords, tensor.shards, strict=True):
        assert np.array_equal(shard.to_numpy(), X[..., 24 * column : 24 * column + 24])
    assert np.array_equal(ttflat.Tensor.from_bytes(tensor.to_bytes()).to_numpy(), X)


@pytest.mark.parametrize("dtype", ["bfloat16", "bfloat8_b", "bfloat4_b"])
def test_a_tensor_moves_to_another_mesh_as_if_packed_there(dtype):
    tensor = ttflat.pack(X, dtype, mesh=(1, 2), shard_dims=(None, -1))
    assert tensor.to_mesh((2, 3), (1, 2)).to_bytes() == packed(
        X, dtype, mesh=(2, 3), shard_dims=(1, 2)
    )
    assert tensor.to_mesh(None).to_bytes() == packed(X, dtype)


def test_block_floats_move_across_their_groups_only_if_they_keep_their_values():
    whole = ttflat.pack(X[..., :32], "bfloat8_b")
    assert np.array_equal(whole.to_mesh((1, 4), -1).to_numpy(), whole.to_numpy())
    narrow = ttflat.pack(X[..., :32], "bfloat8_b", mesh=(1, 4), shard_dims=-1)
    with pytest.raises(ValueError, match="rounded a second time"):
        narrow.to_mesh(None)
    rounded = ttflat.pack(narrow.to_numpy(), "bfloat8_b")
    assert narrow.to_mesh(None, allow_rounding=True).to_bytes() == rounded.to_bytes()


@pytest.mark.parametrize("dtype", ["bfloat8_b", "bfloat4_b", "bfloat2_b", "bfloat8_a", "bfloat4_a"])
def test_whole_groups_of_any_values_move_unchanged(dtype):
    bits = np.random.default_rng(0).integers(0, 1 << 32, (256, 64), np.uint32)
    bits[:64] &= 0x81FFFFFF
    tensor = ttflat.pack(bits.view("f"), dtype)
    moved = tensor.to_mesh((1, 4), -1)
    assert np.array_equal(moved.to_numpy(), tensor.to_numpy(), equal_nan=True)


@pytest.mark.parametrize("dtype", ["bfloat8_b", "bfloat2_a"])
def test_a_tensor_pickles(dtype):
    tensor = ttflat.pack(X, dtype, mesh=(1, 3), shard_dims=0, memory_config="L1")
    copy = pickle.loads(pickle.dumps(tensor))
    assert copy.info() == tensor.info()
    assert np.array_equal(copy.to_numpy(), tensor.to_numpy())


def test_tilize_and_untilize_fill_out():
    tiles, back = np.full(3 * 96 * 96, np.nan, np.float32), np.empty_like(X)
    assert ttflat.tilize(X, out=tiles) is tiles
    assert np.array_equal(tiles, ttflat.tilize(X))
    assert ttflat.untilize(tiles, X.shape, out=back) is back
    assert np.array_equal(back, X)


@pytest.mark.parametrize(
    ("options", "details"),
    [
        ({}, "tile"),
        ({"layout": "row_major"}, "row_major"),
        ({"tile": (16, 32), "transpose_tile": True}, "tile 16x32 transposed"),
        ({"memory_config": "l1", "mesh": (1, 3)}, "tile, interleaved l1, mesh (1, 3)"),
    ],
)
def test_the_repr_shows_what_is_unusual(options, details):
    tensor = ttflat.pack(X, "bf16", **options)
    assert repr(tensor) == f"<ttflat.Tensor (3, 70, 96) bfloat16 {details}>"


def test_everything_public_on_a_tensor_has_a_docstring():
    members = inspect.getmembers(ttflat.Tensor)
    assert [name for name, member in members if name[0] != "_" and not member.__doc__] == []


def test_info_describes_a_tensor_that_has_no_file():
    tensor = ttflat.pack(X, "bfloat8_b", tile=(16, 32), mesh=(1, 2), shard_dims=-1)
    info = tensor.info()
    assert ttflat.MemoryConfig(**info.pop("memory_config")) == ttflat.MemoryConfig()
    assert info == {
        "kind": "tensorbin",
        "size": None,
        "shape": (3, 70, 96),
        "dtype": "bfloat8_b",
        "layout": "tile",
        "tile": (16, 32),
        "transpose_tile": False,
        "alignment": (16, 32),
        "nbytes": tensor.data.size,
        "mesh": (1, 2),
        "distribution": (2,),
        "shard_dims": (-1,),
        "shards": 2,
        "shard_shape": (3, 70, 48),
        "file_alignment": None,
        "has_identifier": None,
        "trailing_bytes": 0,
        "join_problem": None,
    }


def test_a_bad_pad_value_is_not_reported_as_a_bad_element():
    with pytest.raises(ValueError, match="pad_value is 300"):
        ttflat.pack([999], "uint8", pad_value=300)
