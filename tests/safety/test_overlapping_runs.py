"""A run that stops, outlives its caller or loses its source leaves no mix that passes `check`."""

import concurrent.futures
import contextlib
import os
import pathlib
import shutil

import numpy as np
import pytest

import ttflat
from support import checkpoints
from support.commands import cli_line

pytestmark = pytest.mark.usefixtures("workspace")


def write_checkpoint(path, value):
    tensors = {name: np.full((128, 128), value, np.float32) for name in "abc"}
    if path.endswith(".npz"):
        np.savez(path, **tensors)
    else:
        checkpoints.save(path, tensors)


def values(folder):
    paths = pathlib.Path(folder).glob("*.tensorbin")
    return {value for path in paths for value in np.unique(ttflat.load_tensor(path).to_numpy())}


every_format = pytest.mark.parametrize("suffix", [".safetensors", ".npz"])
every_change = pytest.mark.parametrize("change", [os.replace, shutil.copyfile])


@every_format
@every_change
def test_a_checkpoint_that_changes_after_loading_gives_old_values_or_an_error(suffix, change):
    write_checkpoint(f"old{suffix}", 1)
    write_checkpoint(f"new{suffix}", 2)
    weights = ttflat.load_checkpoint(f"old{suffix}")
    earlier = weights["a"]
    change(f"new{suffix}", f"old{suffix}")
    assert earlier.max() == 1
    with contextlib.suppress(ttflat.FormatError):
        assert weights["b"].max() == 1


@every_format
@every_change
def test_a_checkpoint_that_changes_during_a_run_stops_it(suffix, change):
    write_checkpoint(f"old{suffix}", 1)
    write_checkpoint(f"new{suffix}", 2)

    def change_once(_, array):
        with contextlib.suppress(FileNotFoundError):
            change(f"new{suffix}", f"old{suffix}")
            os.remove(f"new{suffix}")
        return array

    with pytest.raises(ttflat.FormatError, match="changed"):
        ttflat.pack_checkpoint(f"old{suffix}", "out", transform=change_once)
    assert values("out") <= {1}
    cli_line("check out", status=1)


def test_a_stopped_conversion_of_a_cache_with_no_manifest_fails_check_until_it_is_repeated():
    os.mkdir("plain")
    for name in "abc":
        shutil.copy("w.tensorbin", f"plain/{name}.tensorbin")
    os.makedirs("out/c.tensorbin")
    line = "convert plain --mesh 1x2 --shard-dims=-1 -o out"
    cli_line(line, status=1)
    os.rmdir("out/c.tensorbin")
    cli_line("check out", status=1)
    cli_line(line)
    cli_line("check out")
    assert sorted(os.listdir("out")) == sorted(os.listdir("plain"))


@pytest.mark.parametrize(
    "line", ["pack k.safetensors busy", "convert cache -o busy", "convert busy -o busy"]
)
def test_a_folder_that_is_being_written_refuses_a_second_run(line):
    errors = []

    def meanwhile(_, array):
        errors.append(cli_line(line, status=1).stderr)
        return array

    np.savez("w.npz", w=np.ones((32, 32)))
    ttflat.pack_checkpoint("w.npz", "busy", transform=meanwhile)
    (error,) = errors
    assert "another ttflat run" in error
    cli_line("check busy")


class LosesItsWorkers(concurrent.futures.Executor):
    """Fails its first job, and keeps them all, as a cluster does whose workers are still busy."""

    def __init__(self):
        self.jobs = []

    def submit(self, function, /, *arguments, **keywords):
        future = concurrent.futures.Future()
        if not self.jobs:
            future.set_exception(ConnectionError("the scheduler is gone"))
        self.jobs.append(lambda: function(*arguments, **keywords))
        return future


def test_the_workers_of_an_ended_run_cannot_write_into_the_next():
    write_checkpoint("first.npz", 1)
    write_checkpoint("second.npz", 2)
    executor = LosesItsWorkers()
    with pytest.raises(ConnectionError):
        ttflat.pack_checkpoint("first.npz", "out", executor=executor)
    ttflat.pack_checkpoint("second.npz", "out")
    for job in executor.jobs:
        with pytest.raises(ttflat.Error, match="run has ended"):
            job()
    assert values("out") == {2}
    cli_line("check out")
