import json
import subprocess

import pytest

import ttflat
from support import checkpoints, needs, vendor


@pytest.fixture(scope="session")
def ttnn():
    try:
        return vendor.load()
    except ModuleNotFoundError:
        return needs.missing("ttnn", "the ttnn wheel is not installed")


@pytest.fixture(scope="session")
def oracle():
    """Runs rust/oracle, which has only flatc's generated code."""
    # With the whole workspace selected, this reuses what `cargo test` has built.
    options = ["--locked", "--quiet", "--workspace", "--bin=oracle", "--message-format=json"]
    build = [needs.program("cargo"), "build", *options]
    lines = subprocess.check_output(build, cwd=needs.ROOT, text=True).splitlines()
    (path,) = filter(None, (json.loads(line).get("executable") for line in lines))
    return lambda *arguments, data=b"": subprocess.check_output([path, *arguments], input=data)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    distributed = needs.module("distributed")
    with (
        needs.module("dask").config.set(temporary_directory=str(tmp_path_factory.mktemp("dask"))),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            scheduler_kwargs={"dashboard": False},
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
        ) as cluster,
    ):
        yield cluster


@pytest.fixture
def source(tmp_path):
    return checkpoints.save(tmp_path / "model.safetensors", checkpoints.small_model())


@pytest.fixture
def cache(source, tmp_path):
    ttflat.pack_checkpoint(source, tmp_path / "cache", mesh=(1, 2), shard_dims=-1)
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def _private_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def no_reserved_memory(monkeypatch):
    """For a child whose address space is capped. Free-threaded Python would reserve 1 GiB of it."""
    monkeypatch.setenv("MIMALLOC_ARENA_RESERVE", "0")
