"""Threads that use ttflat at once, which on free-threaded Python really do run at once."""

import concurrent.futures
import contextlib
import os
import subprocess
import sys
import sysconfig
import threading
import time
import warnings

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart

THREADS = 4


def together(work):
    """The results of `work(0)`, `work(1)` and so on, each on a thread of its own."""
    start = threading.Barrier(THREADS)

    def run(number):
        start.wait()
        return work(number)

    with concurrent.futures.ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_importing_leaves_the_gil_off():
    code = "import sys, ttflat; assert not sys._is_gil_enabled()"
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_threads_meet_a_revision_for_the_first_time_together():
    for revision in ttflat.revisions()[-100::10]:

        def round_trip(number, revision=revision):
            tree = {"repeats": number + 1, "out": {"desc": {"shape": [number, 2]}}}
            data = fb.RepeatInterleaveOp.dumps(tree, revision=revision)
            view = fb.RepeatInterleaveOp.loads(data, revision=revision)
            return type(view.out), view.repeats, list(view.out.desc.shape)

        assert together(round_trip) == [(fb.TensorRef, n + 1, [n, 2]) for n in range(THREADS)]


def test_threads_share_a_binary_and_an_array():
    binary = ttflat.system_desc("llmbox")
    array = np.random.default_rng(0).standard_normal((64, 64), dtype=np.float32)

    def read(_number):
        return [
            (binary.root.to_dict(), ttflat.pack(array, "bfloat8_b").to_bytes()) for _ in range(20)
        ]

    assert together(read) == [read(0)] * THREADS


def test_a_list_that_another_thread_changes_gives_one_of_its_states():
    shape = [1] * 8

    def write_or_change(number):
        for step in range(2000):
            if number == 0:
                shape[:] = [1] * (step % 9)
            else:
                data = fb.TensorDesc.dumps({"shape": shape})
                assert set(fb.TensorDesc.loads(data, revision="newest").shape) <= {1}

    together(write_or_change)


@contextlib.contextmanager
def tilizing_into(out):
    """Another thread writes to `out` again and again."""
    array, is_done = np.ones((len(out) // 1024, 1024), "f4"), threading.Event()

    def write():
        while not is_done.is_set():
            with contextlib.suppress(ValueError):
                ttflat.tilize(array, out=out, threads=1)

    thread = threading.Thread(target=write)
    thread.start()
    try:
        yield
    finally:
        is_done.set()
        thread.join()


def write_until_refused(out):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        fb.TensorRef.dumps_many([{}], out=out)
        time.sleep(0.001)


def test_two_calls_cannot_write_to_the_same_memory():
    memory = np.zeros((1 << 22) + 1024, "f4")
    busy, free = memory[:-1024], memory[-1024:]
    with tilizing_into(busy):
        with pytest.raises(ValueError, match="another call is writing"):
            write_until_refused(busy[-100:])
        for _ in range(100):
            fb.TensorRef.dumps_many([{}], out=free)
    fb.TensorRef.dumps_many([{}], out=busy)


def fork_while_a_thread_writes():
    warnings.simplefilter("ignore")
    out = np.zeros(1 << 22, "f4")
    with tilizing_into(out):
        for _ in range(5):
            with pytest.raises(ValueError, match="another call is writing"):
                write_until_refused(out)
            if not (child := os.fork()):
                try:
                    fb.TensorRef.dumps_many([{}], out=out)
                    os._exit(0)
                finally:
                    os._exit(1)
            assert os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_forked_child_can_write_where_a_thread_of_its_parent_did():
    apart.run(fork_while_a_thread_writes)


def test_threads_that_share_an_iterator_get_each_item_once():
    count = 50_000
    vector = fb.TensorDesc.loads(fb.TensorDesc.dumps({"shape": range(count)}), revision="newest")
    data = fb.TensorRef.dumps_many({"global_id": np.arange(count)})
    numbers, rows = iter(vector.shape), iter(fb.TensorRef.loads_many(data, revision="newest"))
    for take in (lambda _: list(numbers), lambda _: [row.global_id for row in rows]):
        assert sorted(number for part in together(take) for number in part) == list(range(count))


def test_a_dict_that_another_thread_reorders_never_gives_a_field_the_value_of_another():
    values = {"debug_info": "debug", "loc_info": "location"}
    tree = dict(values)

    def write_or_change(number):
        for _ in range(20_000):
            if number == 0:
                first = next(iter(tree))
                tree[first] = tree.pop(first)
                continue
            with contextlib.suppress(RuntimeError, TypeError, ValueError):
                view = fb.Operation.loads(fb.Operation.dumps(tree), revision="newest")
                assert all(view[key] in (value, None) for key, value in values.items())

    together(write_or_change)
