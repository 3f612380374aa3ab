"""Small, varied files of every kind for tests to mutate. Run this module to seed `fuzz/corpus`."""

import io
import json
import pathlib
import re
import struct
import tempfile

import numpy as np

import ttflat
import ttflat.ttnn as fb
from support import flatc, messages, needs, outlines, random_schemas, samples


def _programs():
    p = ttflat.TTNNProgram(strict=False)
    x = p.input((2, 32))
    shards = ttflat.MemoryConfig("height_sharded", "l1", ttflat.ShardSpec((0, 0, 0, 0), (32, 32)))
    y = p.repeat_interleave(p.add(p.to_device(x, shards), p.constant(np.ones(32))), 2, 0)
    p.deallocate(x)
    p.op(fb.FuncCallOp, inputs=[y], outputs=[])
    p.output(p.requantize(p.quantize(y, 0.5), [1, 2, 3, 4], 0, 1, 0, axis=0))
    m = ttflat.MetalProgram()
    m.copy(m.constant(np.ones((1, 4))), buffer := m.buffer((1, 4), layout="row_major"))
    m.launch(ttflat.Kernel("// k", ct_args=[("port", buffer), ("n", 1)]), [buffer])
    m.deallocate(buffer)
    with tempfile.TemporaryDirectory() as folder:
        ttnn = ttflat.save(pathlib.Path(folder, "a.ttnn"), p, goldens={x: np.ones((2, 32), "f2")})
        return ttnn, ttflat.save(pathlib.Path(folder, "a.ttm"), m)


def binaries():
    ttnn, ttm = _programs()
    found = {"ttnn": ttnn, "ttm": ttm, "ttsys": ttflat.system_desc("n300")}
    found["old_ttnn"] = ttflat.convert(ttnn, "4b6791a342", allow=True)
    files = {name: binary.to_bytes() for name, binary in found.items()}
    files["outline"] = files["ttnn"].replace(ttnn.root.schema_hash.encode(), b"5eed" * 16)
    plain = samples.data()
    files["container"] = b"TTSERv00" + struct.pack("<6Q", 0, 1, 1, 1, 2, len(plain)) + b"ab" + plain
    return files


def tensors():
    x = np.arange(128, dtype="f4").reshape(2, 4, 16)
    spec = ttflat.NdShardSpec((0, 0, 1, 0), (1, 4, 16))
    found = {
        "tiles": ttflat.pack(x, "bfp4_b", tile=(4, 16)),
        "mesh": ttflat.pack(x, "bf16", layout="row_major", mesh=(2, 2), shard_dims=(None, 1)),
        "shards": ttflat.pack(
            x,
            "uint8",
            layout="row_major",
            memory_config=ttflat.MemoryConfig(buffer_type="l1", nd_shard_spec=spec),
        ),
    }
    return {name: tensor.to_bytes() for name, tensor in found.items()}


def texts():
    found = (*_programs(), ttflat.system_desc("p150"))
    return {binary.kind: binary.root.to_json(indent=None).encode() for binary in found}


def mlir_texts():
    """Return MLIR samples: the real compiler's operations, four at a time, and sharded types."""
    files = {}
    for name in ("attention", "loop", "weight_1"):
        lines = outlines.compiled(name).ops()["mlir"]
        for start in range(0, len(lines), 4):
            files[f"{name}_{start}"] = "\n".join(lines[start : start + 4]).encode()
    cores = "core_ranges = <[#ttnn.core_range<(0,0), (7,0)>]>"
    sharded = outlines.tensor_type(32, 64, "l1").replace(
        "<interleaved>", f"<width_sharded>, {cores}"
    )
    for name, type_ in (
        ("shards", sharded),
        ("nd", sharded.replace("ttnn_layout", "ttnn_nd_layout")),
    ):
        call = f"%0:2 = func.call @main(%arg0) : ({type_}) -> ({type_}, {type_})"
        files[name] = f"func.func @main(\n{call}\nreturn %0#1 : {type_}".encode()
    return files


def schemas():
    with tempfile.TemporaryDirectory() as folder:
        flatc.run("--binary", "--schema", "-o", folder, flatc.SCHEMAS / "common/system.fbs")
        compiled = pathlib.Path(folder, "system.bfbs").read_bytes()
    (stored,) = (needs.ROOT / "tests/stored/schemas").iterdir()
    return {"compiled": compiled, "stored": stored.read_bytes()}


def checkpoints():
    header = json.dumps({"w": {"dtype": "F32", "shape": [2, 2], "data_offsets": [0, 16]}}).encode()
    files = {"a.safetensors": struct.pack("<Q", len(header)) + header + bytes(16)}
    for name, save in (("a.npy", np.save), ("a.npz", np.savez), ("b.npz", np.savez_compressed)):
        save(stream := io.BytesIO(), np.ones((2, 2)))
        files[name] = stream.getvalue()
    return files


def streams():
    """Return streams of messages. The first byte of each tells the fuzz target the table's type."""
    ttnn, ttm = _programs()
    found = {"columns": b"\0" + messages.stream(8)}
    for choice, batch in enumerate(
        [ttnn.select(fb.Operation), ttm.select(ttflat.metal.Command)], 1
    ):
        for row in range(len(batch)):
            found[f"{choice}_{row}"] = bytes([choice]) + batch[row : row + 1].to_bytes() * 2
    return found


def _schemas_with_messages():
    """For each of some random schemas: its text, a root's JSON and that root's bytes."""
    seeds = {}
    for seed in range(32):
        model = random_schemas.Schema(seed)
        text = re.sub("include .*\n", "", "".join(model.files().values())).encode()
        root = ttflat.load_schema(text).root
        data = root.dumps(random_schemas.for_ttflat(random_schemas.trees(model)[20]))
        seeds[str(seed)] = b"\n====\n".join([text, root.loads(data).to_json().encode(), data])
    return seeds


def _seed_fuzzers():
    rule = {"match": ["*.w"], "name": "{1}", "mesh": [1, 2], "shard_dims": ["replicate", -1]}
    others = {
        "index": b'{"weight_map": {"w": "a.safetensors"}}',
        "recipe": json.dumps({"version": 1, "dtype": "bf16", "rule": [rule]}).encode(),
        "manifest": next((needs.ROOT / "tests/stored/checkpoints").rglob("*.json")).read_bytes(),
    }
    whole = {"whole": b"ttflat-schema 1\n\n" + ttflat.revision("2024-09-01")._listing().encode()}
    seeds = {"binary": binaries(), "convert": binaries(), "json": texts(), "tensor": tensors()}
    seeds |= {"schema": schemas() | whole, "checkpoint": checkpoints() | others}
    seeds |= {"batch": streams(), "decoder": streams()}
    stored = (needs.ROOT / "tests/stored/batch-files-1").glob("*.arrow")
    seeds |= {"batch_file": {path.name: path.read_bytes() for path in stored}}
    seeds |= {"mlir": mlir_texts(), "any_schema": _schemas_with_messages()}
    for target, files in seeds.items():
        (folder := needs.ROOT / "fuzz/corpus" / target).mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)


if __name__ == "__main__":
    _seed_fuzzers()
