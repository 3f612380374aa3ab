import numpy as np
import pytest

import ttflat
from support import checkpoints


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The current folder, with a file of each kind in it."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    program = ttflat.TTNNProgram()
    weight = program.constant(np.ones((32, 32), np.float32))
    program.output(program.relu(program.add(program.input((32, 32)), weight)))
    (folder / "m.json").write_text(ttflat.save("m.ttnn", program).root.to_json())
    ttflat.system_desc("n150").save("m.ttsys")
    ttflat.pack(checkpoints.normal(64, 64), "bfloat16").save("w.tensorbin")
    checkpoints.save("k.safetensors", checkpoints.small_model())
    np.save("a.npy", np.ones(4))
    ttflat.pack_checkpoint("k.safetensors", "cache")
    return folder
