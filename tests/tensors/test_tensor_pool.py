"""Large results reuse the memory of those that were freed."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import ttflat
from support import apart

X = np.random.default_rng(0).standard_normal((1500, 1500), dtype=np.float32)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def leave_garbage_in_the_pool(size):
    ttflat.pack(np.full(size, 0xAB, np.uint8), "uint8", layout="row_major")


@pytest.mark.parametrize(
    "options",
    [
        {"dtype": "bfloat8_b"},
        {"dtype": "bfloat8_a", "tile": (1, 16)},
        {"dtype": "bfloat16", "alignment": (1024, 1024)},
        {"dtype": "float32", "layout": "row_major", "mesh": (1, 4), "shard_dims": 0},
    ],
)
def test_nothing_of_an_earlier_result_shows_in_a_later_one(options):
    expected = ttflat.pack(X[:, 1:], **options, out=bytearray(20_000_000))
    leave_garbage_in_the_pool(expected.nbytes)
    assert np.array_equal(ttflat.pack(X[:, 1:], **options).data, expected.data)


def test_memory_is_not_reused_while_a_view_of_it_lives():
    tensor = ttflat.pack(X, "float32")
    views = [tensor.to_numpy()[7], tensor.data[:4096]]
    copies = [view.copy() for view in views]
    del tensor
    others = [ttflat.pack(-X, "float32").to_numpy() for _ in range(3)]
    assert all(map(np.array_equal, views, copies))
    assert np.array_equal(others[0], -X)


def test_a_large_result_is_an_ordinary_array():
    array = ttflat.pack(X, "float32").to_numpy()
    assert (array.flags.owndata, array.flags.writeable, array.base) == (True, True, None)
    array.resize(2000, 1500, refcheck=False)
    assert np.array_equal(array[:1500], X)
    assert not array[1500:].any()
    array.resize(3, refcheck=False)
    assert np.array_equal(array, X[0, :3])


def test_threads_never_share_a_result():
    def is_intact(value):
        tensor = ttflat.pack(np.full(X.shape, value, np.float32), "bfloat16", threads=1)
        return (tensor.to_numpy(threads=1) == value).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_intact, range(24)))


def resident_bytes():
    return 1024 * int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0])


def free_large_results(least_megabytes_kept, most_megabytes_kept):
    ones = np.broadcast_to(np.float32(1), (2048, 2048))
    ttflat.tilize(ones[:32])
    before = resident_bytes()
    results = [ttflat.tilize(ones) for _ in range(8)]
    del results
    assert least_megabytes_kept < (resident_bytes() - before) / 1e6 < most_megabytes_kept


@on_linux
@pytest.mark.parametrize(("limit", "least", "most"), [("", 130, 145), ("40", 30, 45), ("0", -5, 5)])
def test_the_pool_keeps_freed_memory_up_to_its_limit(limit, least, most, monkeypatch):
    monkeypatch.setenv("TTFLAT_POOL_MB", limit)
    apart.run(free_large_results, least, most)


def test_a_limit_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("TTFLAT_POOL_MB", "lots")
    for call in (lambda: ttflat.pack(X, "float32"), lambda: ttflat.tilize(X)):
        with pytest.raises(ValueError, match="TTFLAT_POOL_MB"):
            call()
