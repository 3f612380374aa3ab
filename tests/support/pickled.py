"""Makes one object of each picklable kind, using only the API of the first release.

`stored/pickles-b3538cd.json` is what `python -m support.pickled` printed under that release.
"""

import inspect
import json
import pickle
import tempfile

import numpy as np

import ttflat

WEIGHTS = np.arange(32 * 64, dtype=np.float32).reshape(32, 64) % 7
GRID = (0, 0, 1, 0)


def format_error():
    try:
        ttflat.loads(b"not a program")
    except ttflat.FormatError as error:
        return error


def objects(folder):
    system = ttflat.system_desc("n150", revision="2025-12-01")
    np.savez(f"{folder}/model.npz", w=WEIGHTS)
    return {
        "Binary": system,
        "converted Binary": ttflat.convert(system, "2026-08-19", allow=True),
        "Revision": system.revision,
        "Tensor": ttflat.pack(WEIGHTS, "bfloat8_b", mesh=(1, 2), shard_dims=-1),
        "MemoryConfig": ttflat.MemoryConfig(
            "width_sharded", "l1", ttflat.ShardSpec(GRID, (32, 32))
        ),
        "NdShardSpec": ttflat.NdShardSpec(GRID, (32, 32)),
        "Kernel": ttflat.Kernel("// empty", "reader", ct_args=[("count", 2)]),
        "Finding": ttflat.Finding("error", "shape", "too wide", "a.ttnn", "main", 3, "ttnn.add"),
        "Difference": ttflat.diff(system, ttflat.system_desc("p150", revision="2025-12-01"))[0],
        "PackedFile": ttflat.pack_checkpoint(f"{folder}/model.npz", f"{folder}/cache")[0],
        "checkpoint": ttflat.load_checkpoint(f"{folder}/model.npz"),
        "FormatError": format_error(),
        "enum": ttflat.common.DataType.BFloat16,
        "struct": system.root.system_desc.chip_descs[0].grid_size,
        "table class": ttflat.ttnn.MatmulOp,
        "public names": {
            name: value
            for name in ttflat.__all__
            if not inspect.ismodule(value := getattr(ttflat, name))
        },
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # Protocol 0 is text, so a test can replace "FOLDER" with the path of its own folder.
        pickles = {
            name: pickle.dumps(value, 0).decode("latin-1").replace(folder, "FOLDER")
            for name, value in objects(folder).items()
        }
    print(json.dumps(pickles, indent=1))
