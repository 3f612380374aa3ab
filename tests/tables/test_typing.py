"""The stubs let mypy pass right code and find mistakes."""

import runpy
import subprocess
import sys

import pytest

import ttflat
import ttflat.ttnn as fb
from support import needs

SAMPLES = needs.ROOT / "tests/typed"


def test_mypy_passes_right_code_and_finds_each_mistake():
    needs.module("mypy")
    command = [sys.executable, "-m", "mypy", SAMPLES / "right.py", SAMPLES / "wrong.py"]
    done = subprocess.run(command, cwd=needs.ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_right_code_runs():
    needs.module("typing_extensions", "mypy")
    runpy.run_path(SAMPLES / "right.py")


def test_a_root_of_another_class_is_refused():
    binary = ttflat.system_desc("n150")
    assert binary.root_as(ttflat.common.SystemDescRoot) == binary.root
    with pytest.raises(TypeError, match=r"the root of a \.ttsys file is a SystemDescRoot"):
        binary.root_as(fb.TTNNBinary)


def test_the_dict_of_a_table_can_be_named_and_called():
    assert fb.EltwiseUnaryOpDict(type="Relu") == {"type": "Relu"}
    assert {"in", "in_", "out"} <= fb.EltwiseUnaryOpDict.__optional_keys__
    assert not hasattr(fb, "BufferTypeDict")
