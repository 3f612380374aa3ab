"""A forked child inherits no lock that another thread held."""

import contextlib
import datetime
import faulthandler
import functools
import os
import pathlib
import sys
import threading
import time
import types
import warnings

import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart, needs


def refuse_a_value():
    with pytest.raises(TypeError):
        fb.TensorDesc.dumps({"shape": object()})


def first_uses(folder):
    """Calls that each set something up the first time that a process makes them."""
    path = pathlib.Path(folder, f"{os.getpid()}.ttnn")
    yield lambda: ttflat.system_desc("n150").root.system_desc.chip_descs[0].arch
    yield lambda: fb.TensorDesc.dumps(types.MappingProxyType({"shape": range(2)}))
    yield refuse_a_value
    yield lambda: list(fb.TensorRef.iter_loads(fb.TensorRef.dumps({}), revision="newest"))
    yield lambda: ttflat.quantize(ttflat.pack([1.0], "bfloat16").to_numpy("bfloat16"), 1)
    program = ttflat.TTNNProgram()
    yield lambda: program.output(program.add(program.input((32, 32)), program.constant([1.0])))
    yield lambda: ttflat.save(path, program)
    yield lambda: ttflat.open(path).path
    yield lambda: ttflat.check(path)
    yield lambda: ttflat.open(path).ops()
    yield lambda: fb.TensorRef.dumps_many({"global_id": [1, 2]})
    batch = fb.TensorRef.loads_many(fb.TensorRef.dumps({}), revision="newest")
    yield lambda: batch.columns("desc.shape[0]", fill=0)


def fork_during_first_uses(folder):
    """Forks whenever the other thread lets go of the GIL. Each child repeats the call under way."""
    calls = list(first_uses(folder))
    current = [None]

    def use():
        for current[0] in calls:
            current[0]()

    warnings.simplefilter("ignore")
    thread = threading.Thread(target=use)
    children = []
    # With no forced switch, this thread runs only where the other releases the GIL itself.
    sys.setswitchinterval(1)
    thread.start()
    while thread.is_alive():
        if not (child := os.fork()):
            faulthandler.dump_traceback_later(20, exit=True)
            current[0]()
            os._exit(0)
        children.append(child)
        time.sleep(0.001)
    assert [os.waitpid(child, 0)[1] for child in children] == [0] * len(children)


@needs.linux
def test_a_forked_child_inherits_no_held_lock(tmp_path):
    apart.run(fork_during_first_uses, tmp_path)


def first_uses_of_pyo3(folder):
    """Each runs no Python code before PyO3 sets something up under a lock."""
    path = pathlib.Path(folder, "system.ttsys")
    ttflat.system_desc("n150").save(str(path))
    core, dumps, call = ttflat._core, fb.TensorDesc.dumps, functools.partial
    dumps({"shape": [1]})
    yield call(dumps, {"shape": range(2)})
    yield call(fb.TensorDesc.dumps_many, types.MappingProxyType({}))
    yield call(dumps, {}, revision=datetime.date(2026, 1, 1))
    yield call(dumps, {"shape": [2**63]})
    yield call(dumps, {"shape": {}})
    yield call(core.tilize, None, (32, 32), False, "no number", 1, None)
    yield call(core.Tensor.from_state, b"", object())
    yield call(getattr, core.Binary.open(str(path), None, True), "path")


def first_uses_of_the_numpy_crate(_folder):
    import numpy as np

    tilize, call = ttflat._core.tilize, functools.partial
    fb.TensorDesc.dumps({"shape": [1]})
    yield call(tilize, None, (32, 32), np.False_, 0.0, 1, None)
    yield call(fb.TensorDesc.dumps, {"shape": np.ones(2, "i4")})
    yield call(tilize, np.ones((1, 1), "f4"), (32, 32), False, 0.0, 1, None)


def fork_where_a_call_first_releases_the_gil(uses, folder):
    def attempt(*calls):
        # No bytecode runs between the calls, so the GIL passes on only where one releases it.
        with contextlib.suppress(TypeError, ValueError):
            list(map(functools.partial.__call__, calls))

    def fork(call):
        if not (child := os.fork()):
            faulthandler.dump_traceback_later(20, exit=True)
            attempt(call)
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0, call

    warnings.simplefilter("ignore")
    calls = list(uses(folder))
    # After this, only a cell that the hook leaves out is still empty.
    fork(functools.partial(int))
    for call in calls:
        hold_the_gil = functools.partial(sum, range(2_000_000))
        thread = threading.Thread(target=attempt, args=(hold_the_gil, call))
        thread.start()
        # This gives the other thread time to take the cell's lock.
        sum(range(50_000))
        fork(call)
        thread.join()


@needs.linux
@pytest.mark.parametrize("uses", [first_uses_of_pyo3, first_uses_of_the_numpy_crate])
def test_a_forked_child_inherits_no_lock_of_pyo3(uses, tmp_path):
    apart.run(fork_where_a_call_first_releases_the_gil, uses, tmp_path)
