"""No cache becomes a mix in silence: of two runs, two meshes, or two versions of a checkpoint."""

import fcntl
import os
import pickle
import resource
from concurrent.futures import Executor, Future

import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support.commands import cli

ONES = np.ones((64, 64), np.float32)
REMESH = ["--mesh", "1x2", "--shard-dims=-1"]


@pytest.fixture
def plain(here):
    """A cache with no manifest, as ttnn writes them. Its last file is the largest."""
    (folder := here / "plain").mkdir()
    for index in range(4):
        array = ck.normal(640 if index == 3 else 64, 64)
        ttflat.pack(array, "bfloat16").save(folder / f"w{index}.tensorbin")
    return folder


def replace(path, tensors):
    os.replace(ck.save(path.with_name("new"), tensors), path)


def overwrite(path, tensors):
    path.write_bytes(ck.save(path.with_name("new"), tensors).read_bytes())


@pytest.mark.parametrize("change", [replace, overwrite])
def test_a_checkpoint_that_changes_after_loading_is_not_read(change, here):
    path = ck.save(here / "m.safetensors", {"w": ONES})
    weights = ttflat.load_checkpoint(path)
    state = pickle.dumps(weights)
    change(path, {"w": 2 * ONES})
    for stale in (weights, pickle.loads(state), pickle.loads(pickle.dumps(pickle.loads(state)))):
        with pytest.raises(ttflat.FormatError, match="has changed since it was opened"):
            stale["w"]


@pytest.mark.parametrize("change", [replace, overwrite])
def test_a_checkpoint_that_changes_during_a_run_fails_it(change, here):
    path = ck.save(here / "m.safetensors", {"a": ONES, "b": ONES})

    def meddle(name, array):
        change(path, {"a": 2 * ONES, "b": 2 * ONES})
        return array

    with pytest.raises(ttflat.FormatError, match="has changed"):
        ttflat.pack_checkpoint(path, "cache", transform=meddle, executor=OneByOne())
    assert ("error", "unfinished", ck.MANIFEST) in ck.findings("cache")


class OneByOne(Executor):
    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


class Straggler(Executor):
    """Fails the run, and keeps its calls as a remote worker would, to make them later."""

    def __init__(self):
        self.calls = []

    def submit(self, *call):
        self.calls.append(pickle.dumps(call))
        future = Future()
        future.set_exception(ConnectionError("the scheduler is gone"))
        return future


def test_a_worker_that_starts_after_its_run_has_ended_writes_nothing(source, here):
    with pytest.raises(ConnectionError):
        ttflat.pack_checkpoint(source, "cache", mesh=(1, 2), executor=(late := Straggler()))
    ttflat.pack_checkpoint(source, "cache")
    before = ck.contents(here / "cache")
    for function, job in map(pickle.loads, late.calls):
        with pytest.raises(ttflat.Error, match="run has ended"):
            function(job)
    assert ck.contents(here / "cache") == before


def test_a_conversion_that_stops_is_noticed_without_a_manifest(plain, here):
    (here / "out/w2.tensorbin").mkdir(parents=True)
    cli("convert", plain, *REMESH, "-o", "out", status=1)
    (here / "out/w2.tensorbin").rmdir()
    assert ("error", "unfinished", ".ttflat-journal") in ck.findings("out")
    cli("unpack", "out", "back.safetensors", status=1)
    cli("convert", plain, *REMESH, "-o", "out")
    assert ttflat.check("out") == []
    assert sorted(os.listdir("out")) == sorted(os.listdir(plain))


def test_a_conversion_in_place_is_noticed_and_resumed_without_a_manifest(plain, here):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    cli("convert", plain, *REMESH, "-o", "whole")
    cli("convert", plain, *REMESH, "-o", plain, status=1, preexec_fn=limit)
    assert ck.findings(plain) == [("error", "half-converted", ".ttflat-journal")]
    cli("convert", plain, *REMESH, "-o", plain)
    assert ck.contents(plain) == ck.contents(here / "whole")


def test_a_folder_that_another_run_holds_is_not_converted(plain):
    before = ck.contents(plain)
    descriptor = os.open(plain, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    said = cli("convert", plain, *REMESH, "-o", plain, status=1).stderr
    os.close(descriptor)
    assert "another ttflat run" in said
    assert ck.contents(plain) == before


def test_unpack_gives_a_transformed_part_its_own_name_and_names_what_it_leaves_out(here):
    ttflat.pack_checkpoint({"w": ONES}, "cache", "bfloat16")
    part = {"rule": [{"match": "w", "name": "part"}]}
    with pytest.warns(UserWarning, match="earlier runs"):
        ttflat.pack_checkpoint({"w": ONES}, "cache", "bfloat4_b")
    with pytest.warns(UserWarning, match="earlier runs"):
        ttflat.pack_checkpoint({"w": ONES}, "cache", recipe=part, transform=lambda _, x: x[:32])
    with pytest.warns(UserWarning, match="left out further copies .*: w_dtype"):
        ttflat.unpack_checkpoint("cache", "back.safetensors")
    shapes = {name: array.shape for name, array in ck.load("back.safetensors").items()}
    assert shapes == {"w": (64, 64), ck.name("part").removesuffix(".tensorbin"): (32, 64)}


def test_transformed_values_are_not_moved_or_passed_in_silence(source, here):
    ttflat.pack_checkpoint(source, "cache", mesh=(1, 2), shard_dims=-1, transform=ck.unchanged)
    refusal = cli("convert", "cache", "--mesh", "1x4", "-o", "b", status=1).stderr
    assert "a transform made its values" in refusal
    assert "nothing was compared" in cli("check", "cache", "--against", source, status=1).stdout


def test_bytes_after_a_tensor_are_a_finding(plain):
    with (plain / "w0.tensorbin").open("ab") as file:
        file.write(bytes(100))
    assert ck.findings(plain) == [("warning", "trailing-bytes", "w0.tensorbin")]


@pytest.mark.parametrize(
    ("factor", "expected"), [(1, []), (2, [("error", "against", "norm.weight")])]
)
def test_a_norm_in_rows_of_32_is_compared_with_its_vector(factor, expected, here):
    norm = np.linspace(0.5, 2, 576, dtype=np.float32)
    tensor = ttflat.pack(factor * norm.reshape(1, 1, 18, 32), "bfloat16", layout="row_major")
    tensor.save(ck.name("norm.weight", "bfloat16", "row_major"))
    assert ck.findings(here, against={"model.norm.weight": norm}) == expected


def test_running_out_of_descriptors_is_not_blamed_on_the_run(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)

    def use_up_descriptors(name, array):
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
        return array

    try:
        with pytest.raises(OSError, match="Too many open files"):
            ttflat.pack_checkpoint({"w": ONES}, tmp_path, transform=use_up_descriptors)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
