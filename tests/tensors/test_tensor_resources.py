"""Threads, processes, memory and open files."""

import multiprocessing
import os
import subprocess
import sys
import threading

import numpy as np
import pytest

import ttflat
from ttflat import _core

X = np.random.default_rng(0).standard_normal((1000, 1500), dtype=np.float32)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def output_of(script, *arguments):
    return subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).strip()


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
    """With switching turned off, this thread can only interrupt a worker that lets go."""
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


MEMORY_PROBE = """
import sys, numpy as np, ttflat
def peak():
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
array = eval(sys.argv[1])
before = peak()
tensor = ttflat.pack(array, threads=64, **eval(f"dict({sys.argv[2]})"))
print(peak() - before - tensor.nbytes)
"""


@on_linux
@pytest.mark.parametrize(
    ("array", "options"),
    [
        ("np.ones((8000, 6000), 'f4')", "dtype='bfloat8_b'"),
        ("np.ones((8000, 6000), 'f4').T", "dtype='bfloat8_b', mesh=(1, 2), shard_dims=0"),
        ("np.ones((8000, 6000), 'f2').T", "dtype='bfloat8_b', via_bfloat16=True"),
        ("np.ones((4000, 6000), '>f8').T", "dtype='bfloat4_b'"),
        ("np.ones((600, 80_000), 'f4').T", "dtype='bfloat16', layout='row_major'"),
        ("np.ones(50_000_000, 'f2')", "dtype='bfloat16', tile=(2, 32), pad_value=1"),
        ("np.ones((10_000_000, 3), 'i8')[:, ::2]", "dtype='uint8', layout='row_major'"),
    ],
)
def test_packing_needs_little_more_than_its_output(array, options):
    assert int(output_of(MEMORY_PROBE, array, options)) < 16e6


OPEN_FILES_PROBE = """
import resource, sys, ttflat
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
tensors = [ttflat.load_tensor(sys.argv[1]) for _ in range(5000)]
print(sum(int(tensor.shards[0].data[-1]) for tensor in tensors))
"""


@on_linux
def test_thousands_of_files_can_be_open_at_once(tmp_path):
    ttflat.pack(np.ones((512, 512)), "uint8").save(tmp_path / "w.tensorbin")
    assert output_of(OPEN_FILES_PROBE, tmp_path / "w.tensorbin") == "5000"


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
