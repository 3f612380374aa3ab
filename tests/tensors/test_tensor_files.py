"""`.tensorbin` files of every age, and damaged ones. flatc writes the unusual headers."""

import json
import struct
import sys

import numpy as np
import pytest

import ttflat
from support import apart, flatc, needs, samples
from support.commands import cli

VALUES = np.arange(12, dtype=np.float32).reshape(2, 2, 3)


def tensor_file(
    tmp_path, offsets=(0,), *, shape=(2, 3), size=24, identifier=False, layout=(), mesh=None, **root
):
    """Row-major float32 shards at `offsets` in VALUES, framed as early writers did."""
    storage = {
        "data_type": 1,
        "page_config_type": 1,
        "page_config": {},
        "memory_config": {},
        "alignment": [1],
    }
    shards = [
        {
            "buffer_type": "Extent",
            "buffer": {"offset": offset, "size": size},
            "mesh_coordinate": {"values": [0, i]},
        }
        for i, offset in enumerate(offsets)
    ]
    spec = {"shape": shape, "tensor_layout": storage | dict(layout)}
    tree = {
        "tensor_spec": spec,
        "mesh_shape": {"dimensions": mesh or [1, len(offsets) or 1]},
        "shards": shards,
        **root,
    }
    schema = tmp_path / "tensorbin.fbs"
    schema.write_text(
        (flatc.SCHEMAS / "tensorbin.fbs").read_text() + 'file_identifier "TTNB";' * identifier
    )
    (tmp_path / "header.json").write_text(json.dumps(tree))
    flatc.run("--binary", "-o", tmp_path, schema, tmp_path / "header.json")
    header = (tmp_path / "header.bin").read_bytes()
    header += bytes(-len(header) % 64)
    (tmp_path / "t.tensorbin").write_bytes(
        struct.pack("<Q", len(header)) + header + VALUES.tobytes()
    )
    return tmp_path / "t.tensorbin"


def topology(placement, devices=2):
    coordinates = [{"values": [0, index]} for index in range(devices)]
    return {
        "distribution_shape": {"dimensions": [devices]},
        "placements": [placement],
        "mesh_coords": coordinates,
    }


@pytest.mark.parametrize("later", [{}, {"identifier": True, "schema_version": 1}])
def test_a_file_of_any_age_loads_and_is_saved_with_64_byte_alignment(later, tmp_path):
    tensor = ttflat.load_tensor(tensor_file(tmp_path, **later))
    assert np.array_equal(tensor.to_numpy(), VALUES[0])
    info = tensor.info()
    assert (info["file_alignment"], info["distribution"], info["has_identifier"]) == (
        8,
        None,
        bool(later),
    )
    assert tensor.to_bytes() == ttflat.pack(VALUES[0], "float32", layout="row_major").to_bytes()


@pytest.mark.parametrize("labels", [{}, {"tensor_topology": topology({"type": "Replicate"})}])
def test_differing_shards_with_no_usable_label_are_all_kept_but_not_joined(labels, tmp_path):
    tensor = ttflat.load_tensor(tensor_file(tmp_path, (0, 24), **labels))
    with pytest.raises(ttflat.FormatError, match="differ"):
        tensor.to_numpy()
    tensor.save(tmp_path / "t.tensorbin")
    saved = ttflat.load_tensor(tmp_path / "t.tensorbin")
    assert np.array_equal([shard.to_numpy() for shard in saved.shards], VALUES)
    assert saved.shard_dims == tensor.shard_dims != (0,)
    with pytest.raises(ttflat.FormatError, match="differ"):
        saved.to_numpy()


def test_a_mesh_with_one_mislabelled_axis_keeps_every_shard(tmp_path):
    labels = topology({"type": "Shard"}, 4) | {"distribution_shape": {"dimensions": [2, 2]}}
    labels["placements"].append({"type": "Replicate"})
    tensor = ttflat.load_tensor(tensor_file(tmp_path, (0, 24, 24, 0), tensor_topology=labels))
    with pytest.raises(ttflat.FormatError, match="labelled as replicas, but differ"):
        tensor.to_numpy()
    saved = ttflat.Tensor.from_bytes(tensor.to_bytes())
    assert np.array_equal([shard.to_numpy() for shard in saved.shards], VALUES[[0, 1, 1, 0]])
    assert (saved.distribution, saved.shard_dims) == ((2, 2), tensor.shard_dims)


def test_one_hosts_part_of_a_tensor_loads_but_does_not_join(tmp_path):
    tensor = ttflat.load_tensor(
        tensor_file(tmp_path, mesh=[1, 2], tensor_topology=topology({"type": "Shard"}))
    )
    assert np.array_equal(tensor.shards[0].to_numpy(), VALUES[0])
    with pytest.raises(ttflat.FormatError, match=r"device \[0, 1\] is missing"):
        tensor.to_numpy()


def one_payload_for_many_shards(tmp_path, devices):
    labels = topology({"type": "Shard"}, devices)
    path = tensor_file(
        tmp_path, [0] * devices, shape=(1, 2**18), size=2**20, tensor_topology=labels
    )
    path.write_bytes(path.read_bytes() + bytes(2**20))
    return ttflat.load_tensor(path)


def test_a_small_file_that_describes_a_huge_tensor_is_refused(tmp_path):
    tensor = one_payload_for_many_shards(tmp_path, 50_000)
    assert (tensor.shape, tensor.nbytes) == ((50_000, 2**18), 2**20)
    for expand in (tensor.to_numpy, lambda: np.asarray(tensor), lambda: tensor.to_mesh(None)):
        with pytest.raises(ttflat.LimitError, match="max_expansion"):
            expand()


def unpack_under_a_cap(huge, real):
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    with pytest.raises(ttflat.LimitError):
        ttflat.load_tensor(huge).to_numpy()
    for path in real:
        ttflat.load_tensor(path).to_numpy()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory")
def test_under_a_cap_the_huge_tensor_is_refused_and_real_ones_pass(tmp_path, monkeypatch):
    one_payload_for_many_shards(tmp_path, 50_000)
    (huge,) = tmp_path.glob("*.tensorbin")
    real = sorted(needs.shared("corpus/tensors").glob("*.tensorbin"))
    assert real
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    apart.run(unpack_under_a_cap, huge, real)


def test_max_expansion_can_be_raised(tmp_path):
    tensor = one_payload_for_many_shards(tmp_path, 65)
    with pytest.raises(ttflat.LimitError):
        tensor.to_numpy()
    assert np.array_equal(tensor.to_numpy(max_expansion=65)[-1, :12], VALUES.ravel())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"size": 20},
            r"shards\[0\]: expected 24 bytes for float32 of the shape \[2, 3\], found 20",
        ),
        ({"offsets": (32,)}, "truncated"),
        ({"offsets": (2**64 - 1,)}, "truncated"),
        ({"offsets": ()}, "at least one shard"),
        ({"offsets": (0, 4)}, "overlap"),
        ({"offsets": (0, 0), "mesh": [1, 1]}, "a device of the mesh"),
        ({"shape": [2**32 - 1] * 4}, "too large"),
        ({"layout": {"data_type": 9}}, "found 9"),
        ({"layout": {"data_type": 3}}, "needs the tile layout"),
        ({"layout": {"alignment": [0]}}, "alignment"),
        ({"layout": {"memory_config": {"buffer_type": 7}}}, "buffer type"),
    ],
)
def test_a_header_that_makes_no_sense_fails_at_load(changes, message, tmp_path):
    with pytest.raises(ttflat.FormatError, match=message):
        ttflat.load_tensor(tensor_file(tmp_path, **changes))


GOOD = ttflat.pack(VALUES, "bfloat8_b").to_bytes()
FILES = {
    "an empty file": b"",
    "expected a header up to": GOOD[:100],
    "expected 2176 bytes at 0": GOOD[:-1],
    r"earlier \.bin format": b"\xff" * 8 + b"\x05" + bytes(99),
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\n",
}


@pytest.mark.parametrize("message", FILES)
def test_a_damaged_or_foreign_file_is_named(message, tmp_path):
    (tmp_path / "t.tensorbin").write_bytes(FILES[message])
    with pytest.raises(ttflat.FormatError, match=message) as caught:
        ttflat.load_tensor(tmp_path / "t.tensorbin")
    assert cli("info", tmp_path / "t.tensorbin", status=1).stderr == f"ttflat: {caught.value}\n"


def test_each_opener_points_to_the_other():
    with pytest.raises(ttflat.FormatError, match=r"ttflat\.load_tensor"):
        ttflat.loads(GOOD)
    with pytest.raises(ttflat.FormatError, match="use open"):
        ttflat.Tensor.from_bytes(samples.data())


def test_info_shows_the_shard_grid_and_the_mesh(tmp_path):
    config = ttflat.MemoryConfig("height_sharded", "l1", ttflat.ShardSpec((0, 0, 1, 0), (32, 32)))
    ttflat.pack(
        np.zeros((64, 64)), "bf16", memory_config=config, mesh=(1, 2), shard_dims=(None, 1)
    ).save(tmp_path / "w")
    text = cli("info", tmp_path / "w").stdout
    assert "32x32 on cores (0,0)-(1,0)" in text
    assert "1x2: replicate, shard dim 1" in text
    report = json.loads(cli("info", "--json", tmp_path / "w").stdout)
    assert (report["kind"], report["shape"], report["shard_shape"]) == (
        "tensorbin",
        [64, 64],
        [64, 32],
    )
