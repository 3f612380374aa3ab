"""Threads, processes, memory and open files."""

import multiprocessing
import os
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import ttflat
from support import apart
from ttflat import _core

X = np.random.default_rng(0).standard_normal((1000, 1500), dtype=np.float32)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def use_every_kernel():
    tensor = ttflat.pack(X.T, "bfloat8_b", threads=2)
    return tensor, tensor.to_numpy(threads=2), ttflat.quantize(X, 0.1, threads=2)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_keep_working_in_a_forked_child():
    expected = use_every_kernel()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(use_every_kernel).get(60)
    assert all(map(np.array_equal, found, expected))


@on_linux
def test_the_default_thread_count_follows_cpu_affinity(monkeypatch):
    monkeypatch.delenv("TTFLAT_THREADS", raising=False)
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert _core.default_threads() == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_ttflat_threads_sets_the_default(monkeypatch):
    monkeypatch.setenv("TTFLAT_THREADS", "5")
    assert _core.default_threads() == 5
    monkeypatch.setenv("TTFLAT_THREADS", "0")
    with pytest.raises(ValueError, match="above 0 in TTFLAT_THREADS"):
        ttflat.pack(X, "bfloat8_b")
    assert ttflat.pack(X, "bfloat8_b", threads=2).shape == X.shape
    # Small work does not even ask how many threads there could be.
    assert ttflat.pack(X[:32, :32], "bfloat8_b").nbytes == 1088


PACKED, TILES = ttflat.pack(X, "bfloat8_b"), ttflat.tilize(X)
KERNELS = {
    "pack": lambda: ttflat.pack(X, "bfloat8_b"),
    "to_numpy": PACKED.to_numpy,
    "tilize": lambda: ttflat.tilize(X),
    "untilize": lambda: ttflat.untilize(TILES, X.shape),
    "quantize": lambda: ttflat.quantize(X, 0.1),
}


@pytest.mark.parametrize("name", KERNELS)
def test_other_python_threads_run_meanwhile(name):
    """With thread switching turned off, the main thread runs only if the worker drops the GIL."""
    interrupted, finished = [], []

    def work():
        for _ in range(2000):
            if interrupted:
                return
            KERNELS[name]()
        finished.append(True)

    KERNELS[name]()
    worker, interval = threading.Thread(target=work), sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        interrupted.append(True)
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert not finished


def peak_bytes():
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def pack_within_16_megabytes(shape, input_type, view, options):
    array = np.ones(shape, input_type)
    array = {"plain": array, "transposed": array.T, "strided": array[..., ::2]}[view]
    before = peak_bytes()
    tensor = ttflat.pack(array, threads=64, **options)
    assert peak_bytes() - before - tensor.nbytes < 16e6


@on_linux
@pytest.mark.parametrize(
    ("shape", "input_type", "view", "options"),
    [
        ((8000, 6000), "f4", "plain", {"dtype": "bfloat8_b"}),
        ((8000, 6000), "f4", "transposed", {"dtype": "bfloat8_b", "mesh": (1, 2), "shard_dims": 0}),
        ((8000, 6000), "f2", "transposed", {"dtype": "bfloat8_b", "via_bfloat16": True}),
        ((4000, 6000), ">f8", "transposed", {"dtype": "bfloat4_b"}),
        ((600, 80_000), "f4", "transposed", {"dtype": "bfloat16", "layout": "row_major"}),
        (50_000_000, "f2", "plain", {"dtype": "bfloat16", "tile": (2, 32), "pad_value": 1}),
        ((10_000_000, 3), "i8", "strided", {"dtype": "uint8", "layout": "row_major"}),
    ],
)
def test_packing_needs_little_more_than_its_output(shape, input_type, view, options):
    apart.run(pack_within_16_megabytes, shape, input_type, view, options)


def load_5000_times_with_64_descriptors(path):
    import resource

    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    tensors = [ttflat.load_tensor(path) for _ in range(5000)]
    assert all(tensor.shards[0].data[-1] == 1 for tensor in tensors)


@on_linux
def test_thousands_of_files_can_be_open_at_once(tmp_path):
    ttflat.pack(np.ones((512, 512)), "uint8").save(tmp_path / "w.tensorbin")
    apart.run(load_5000_times_with_64_descriptors, tmp_path / "w.tensorbin")


def test_sizes_past_4_gib_work():
    rows = np.arange(66_000, dtype=np.float32)[:, None]
    tensor = ttflat.pack(
        np.lib.stride_tricks.as_strided(
            np.arange(90_000, dtype=np.float32), (len(rows), 16_384), (4, 4)
        ),
        "float32",
        mesh=(1, 125),
        shard_dims=0,
        tile=(16, 32),
    )
    assert tensor.nbytes > 2**32
    assert np.array_equal(tensor.shards[-1].to_numpy(), rows[-528:] + np.arange(16_384))
    whole = ttflat.Tensor.from_packed(tensor.data, tensor.shape, "float32", tile=(16, 32))
    assert np.array_equal(whole.to_numpy()[-1], rows[-1] + np.arange(16_384))
