"""Files that ttnn wrote: ttflat decodes them bit for bit, and writes the same bytes."""

import dataclasses
import hashlib
import json

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import needs

CASES = {case["name"]: case for case in needs.manifest("vectors").get("cases", ())}
each_case = pytest.mark.parametrize("name", CASES or ["no vectors"])


def source(name):
    array = np.load(needs.shared("vectors") / f"{name}.npy")
    return (
        array.view(ml_dtypes.bfloat16) if CASES[name]["input_dtype"] == "bfloat16_bits" else array
    )


def shard_dims(case):
    return tuple(None if p == "replicate" else p["shard"] for p in case["mesh"]["placements"])


@each_case
def test_a_vector_decodes_bit_for_bit(name):
    tensor, case = ttflat.load_tensor(needs.shared("vectors") / f"{name}.tensorbin"), CASES[name]
    assert (tensor.dtype, tensor.layout, list(tensor.shape)) == (
        case["dtype"],
        case["layout"],
        case["input_shape"],
    )
    assert (list(tensor.alignment), tensor.shard_dims) == (case["alignment"], shard_dims(case))
    assert json.loads(json.dumps(dataclasses.asdict(tensor.memory_config))) == case["memory_config"]
    assert list(map(list, tensor.mesh_coords)) == [shard["coord"] for shard in case["shards"]]

    expected = (
        np.load(needs.shared("vectors") / case["decoded"]) if case["decoded"] else source(name)
    )
    is_per_shard = case["decoded"] and len(case["shards"]) > 1
    found = (
        np.stack([shard.to_numpy() for shard in tensor.shards])
        if is_per_shard
        else tensor.to_numpy()
    )
    assert found.shape == expected.shape
    assert found.tobytes() == expected.astype(found.dtype).tobytes()
    if is_per_shard:
        np.testing.assert_allclose(tensor.to_numpy(), source(name), atol=1)


@each_case
def test_packing_its_input_gives_the_same_file(name):
    path, case = needs.shared("vectors") / f"{name}.tensorbin", CASES[name]
    options = {
        key: case[key]
        for key in ("layout", "transpose_tile", "pad_value", "alignment", "memory_config")
    }
    mesh = {"mesh": case["mesh"]["shape"], "shard_dims": shard_dims(case)}
    ours = ttflat.pack(
        source(name), case["dtype"], tile=case["tile"] or (32, 32), **options, **mesh
    )
    theirs = ttflat.load_tensor(path)
    assert [shard.data.tobytes() for shard in ours.shards] == [
        shard.data.tobytes() for shard in theirs.shards
    ]
    assert ours.to_bytes() == theirs.to_bytes()
    if case["ttnn_version"] == "0.81.1":
        assert ours.to_bytes() == path.read_bytes()


@pytest.mark.parametrize("dtype", ["bfp2_b", "bfp8_a", "bfp4_a", "bfp2_a"])
def test_formats_that_no_file_holds_pack_in_memory(dtype, tmp_path):
    raw = needs.shared("vectors/raw")
    shape = (6 * 32, 32)
    tensor = ttflat.pack(ttflat.untilize(np.load(raw / "input.npy"), shape), dtype)
    packed = np.load(raw / f"{dtype}.packed.npy")
    assert tensor.data.tobytes() == packed.tobytes()
    decoded = ttflat.Tensor.from_packed(packed, shape, dtype).to_numpy()
    assert ttflat.tilize(decoded).tobytes() == np.load(raw / f"{dtype}.decoded.npy").tobytes()
    with pytest.raises(ValueError, match="cannot hold"):
        tensor.save(tmp_path / "w.tensorbin")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", needs.corpus(lambda entry: entry["kind"] == "tensorbin"))
def test_a_corpus_tensor_decodes_and_packs_again(name):
    tensor, entry = ttflat.load_tensor(needs.corpus_file(name)), needs.manifest("corpus")[name]
    assert (tensor.dtype, tensor.layout, list(tensor.shape)) == (
        entry["dtype"],
        entry["layout"],
        entry["shape"],
    )
    values = tensor.to_numpy()
    assert (
        hashlib.sha256(values.astype(np.float32).tobytes()).hexdigest() == entry["float32_sha256"]
    )
    # A file does not record its pad value, and this file's is not 0.
    pad_value = tensor.data.view(np.float32)[-1] if "no_topology" in name else 0
    again = ttflat.pack(values, tensor.dtype, layout=tensor.layout, pad_value=pad_value)
    assert again.data.tobytes() == tensor.data.tobytes()
