"""Packing on other threads, processes and machines."""

import functools
import multiprocessing
import pickle
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool

import pytest

import ttflat
from support import checkpoints as ck
from support import needs
from support.commands import cli
from ttflat import _cli

MODEL = {**ck.small_model(), **{f"big.{i}": ck.normal(256, 256, seed=i) for i in range(12)}}


@pytest.fixture
def source(tmp_path):
    return ck.save(tmp_path / "model.safetensors", MODEL)


def packed_here(source, **options):
    ttflat.pack_checkpoint(source, source.with_name("here"), **options)
    return ck.contents(source.with_name("here"))


def processes():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


class Courier(Executor):
    """Does each call at once, and notes how many bytes would travel there and back."""

    def __init__(self, before=lambda: None):
        self.sizes, self.before = [], before

    def submit(self, *call):
        self.before()
        function, *arguments = pickle.loads(sent := pickle.dumps(call))
        future = Future()
        future.set_result(function(*arguments))
        self.sizes.append(len(sent) + len(pickle.dumps(future.result())))
        return future


@pytest.mark.parametrize("make", [ThreadPoolExecutor, processes, Courier])
def test_any_executor_gives_the_same_cache_and_stays_open(make, source, tmp_path, monkeypatch):
    options = {"transform": functools.partial(ck.fuse, ttflat.load_checkpoint(source))}
    monkeypatch.chdir(tmp_path)
    with make() as executor:
        ttflat.pack_checkpoint(source.name, "cache", executor=executor, **options)
        assert executor.submit(abs, -1).result() == 1
    assert ck.contents(tmp_path / "cache") == packed_here(source, **options)
    fused = ttflat.load_tensor(ck.file_of(tmp_path / "cache", "layers.0.mlp.weight"))
    assert fused.shape == (256, 64)


def test_a_failure_stops_the_threads_of_an_executor_within_a_tensor(tmp_path):
    tensors = {"small": ("F32", 4, [64, 64]), "vast": ("F32", 4, [1 << 19, 1 << 13])}
    source, cache = ck.save_raw(tmp_path / "m.safetensors", tensors), tmp_path / "cache"

    def stop_after_the_small_one(done, total):
        if done:
            raise InterruptedError

    with ThreadPoolExecutor(2) as threads, pytest.raises(InterruptedError):
        ttflat.pack_checkpoint(
            source, cache, "bfloat4_b", executor=threads, progress=stop_after_the_small_one
        )
    assert [path.name for path in cache.glob("*.tensorbin")] == [ck.name("small", "bfloat4_b")]
    assert not list(cache.glob(".*.part"))


def test_workers_get_no_tensor_data(source, tmp_path):
    transform = functools.partial(ck.fuse, ttflat.load_checkpoint(source))
    ttflat.pack_checkpoint(source, tmp_path, transform=transform, executor=(courier := Courier()))
    assert len(courier.sizes) == len(MODEL)
    assert max(courier.sizes) < 3000


def test_files_that_a_worker_wrote_elsewhere_are_missed(source, tmp_path):
    def hide():
        for path in tmp_path.glob("*.tensorbin"):
            path.unlink()

    with pytest.raises(OSError, match="do all workers share this folder"):
        ttflat.pack_checkpoint(source, tmp_path, executor=Courier(hide))
    assert not ck.manifest(tmp_path)["complete"]


def test_a_worker_of_another_release_refuses(source, tmp_path, monkeypatch):
    courier = Courier(lambda: monkeypatch.setattr("ttflat._core.VERSION", "99.0"))
    with pytest.raises(ttflat.Error, match=r"on every worker, found 99\.0"):
        ttflat.pack_checkpoint(source, tmp_path, executor=courier)


def test_a_broken_pool_fails_the_run_and_the_next_resumes_it(source, tmp_path):
    transform = functools.partial(ck.die_once, tmp_path / "died", "norm.weight")
    with processes() as pool, pytest.raises(BrokenProcessPool):
        ttflat.pack_checkpoint(source, tmp_path / "cache", transform=transform, executor=pool)
    files = ttflat.pack_checkpoint(source, tmp_path / "cache", transform=transform)
    assert "norm.weight" in ck.with_status(files, "packed")
    assert ck.with_status(files, "kept")
    assert ck.contents(tmp_path / "cache") == packed_here(source, transform=ck.unchanged)


def test_the_command_works_on_a_dask_cluster(cluster, source, tmp_path):
    before = cluster.scheduler.n_tasks
    cli("pack", source, tmp_path / "cache", "--scheduler", cluster.scheduler_address)
    assert cluster.scheduler.n_tasks - before == len(MODEL)
    assert ck.contents(tmp_path / "cache") == packed_here(source)


def test_a_dask_cluster_finishes_although_a_worker_is_killed(cluster, source, tmp_path):
    transform = functools.partial(ck.die_once, tmp_path / "died", "big.6")
    with needs.module("distributed").Client(cluster, set_as_default=False) as client:
        with pytest.raises(TypeError, match="get_executor"):
            ttflat.pack_checkpoint(source, tmp_path / "cache", executor=client)
        executor = client.get_executor()
        ttflat.pack_checkpoint(source, tmp_path / "cache", transform=transform, executor=executor)
    assert (tmp_path / "died").exists()
    assert ck.contents(tmp_path / "cache") == packed_here(source, transform=ck.unchanged)


def test_without_dask_the_command_names_the_extra(source, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert _cli.main(["pack", str(source), str(tmp_path), "--scheduler", "127.0.0.1:1"]) == 1
    assert "ttflat[dask]" in capsys.readouterr().err


def test_an_address_that_cannot_be_a_schedulers_is_wrong_usage(source, tmp_path, capsys):
    needs.module("distributed")
    assert _cli.main(["pack", str(source), str(tmp_path), "--scheduler", "htp://127.0.0.1:1"]) == 2
    assert "htp" in capsys.readouterr().err
