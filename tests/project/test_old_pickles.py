"""The pickles of release b3538cd load, and hold what was put into them."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import ttflat
from support import needs, pickled

STORED = json.loads((needs.ROOT / "tests/stored/pickles-b3538cd.json").read_text())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pickles")


@pytest.fixture(scope="module")
def fresh(folder):
    return pickled.objects(folder)


@pytest.fixture(scope="module")
def pickles(folder, fresh):
    return {
        name: text.replace("FOLDER", str(folder)).encode("latin-1") for name, text in STORED.items()
    }


@pytest.mark.parametrize(
    "name",
    [
        "Revision",
        "MemoryConfig",
        "NdShardSpec",
        "Kernel",
        "Finding",
        "Difference",
        "PackedFile",
        "enum",
        "struct",
        "table class",
    ],
)
def test_a_value_equals_one_made_today(name, pickles, fresh):
    old = pickle.loads(pickles[name])
    assert (type(old), old, repr(old)) == (type(fresh[name]), fresh[name], repr(fresh[name]))


def test_a_binary_keeps_its_revision_and_changes(pickles, fresh):
    binary = pickle.loads(pickles["Binary"])
    assert binary.revision == fresh["Binary"].revision
    assert binary.root.to_dict() == fresh["Binary"].root.to_dict()
    converted = pickle.loads(pickles["converted Binary"])
    assert converted.revision == ttflat.revision("2026-08-19")
    assert "ChipDesc.dram_grid_size" in [change.field for change in converted.changes]


def test_a_tensor_and_a_checkpoint_keep_their_values(pickles):
    tensor = pickle.loads(pickles["Tensor"])
    assert (tensor.dtype, tensor.mesh) == ("bfloat8_b", (1, 2))
    np.testing.assert_array_equal(tensor.to_numpy(), pickled.WEIGHTS)
    np.testing.assert_array_equal(pickle.loads(pickles["checkpoint"])["w"], pickled.WEIGHTS)


def test_an_error_keeps_its_place(pickles):
    error = pickle.loads(pickles["FormatError"])
    assert (type(error), error.offset) == (ttflat.FormatError, 0)


def test_functions_and_classes_are_found_where_they_were(pickles):
    old = pickle.loads(pickles["public names"])
    assert len(old) > 40
    assert old == {name: getattr(ttflat, name) for name in old}


@pytest.mark.parametrize("name", ["Binary", "checkpoint", "MemoryConfig"])
def test_a_pickle_loads_in_a_process_that_has_not_imported_ttflat(name, pickles):
    code = "import pickle, sys; pickle.load(sys.stdin.buffer)"
    subprocess.run([sys.executable, "-c", code], input=pickles[name], check=True)
