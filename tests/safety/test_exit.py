"""The interpreter exits cleanly, whatever is still using ttflat."""

import subprocess
import sys

import pytest

from support import apart

DAEMON = """
import sys, threading, time
import ttflat, ttflat.ttnn as fb

has_begun = threading.Event()

def stall(*_):
    has_begun.set()
    while True:
        time.sleep(0.001)

class Stalling:
    __index__ = __fspath__ = __iter__ = stall

class Stream:
    read = readable = stall

class Spaces:
    readable = None
    def read(self, size):
        has_begun.set()
        return b" "

class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)

# The thread wakes while the modules are being torn down.
sys.modules["slow_exit"] = SlowExit()
threading.Thread(target=lambda: {call}, daemon=True).start()
assert has_begun.wait(60)
"""


@pytest.mark.parametrize(
    "call",
    [
        "fb.TensorRef.dumps({'global_id': Stalling()})",
        "fb.TensorRef.create(ttflat.Builder(), global_id=Stalling())",
        "fb.TensorRef.dumps_many(Stalling())",
        "next(fb.TensorRef.iter_loads(Stream(), revision='newest'))",
        "ttflat.from_json(Stream())",
        "ttflat.from_json(Spaces())",
        "ttflat.load_tensor(Stalling())",
        "ttflat.system_desc('n150').root.system_desc.chip_descs[Stalling()]",
    ],
)
def test_the_process_exits_quietly_while_a_daemon_thread_is_in_ttflat(call):
    command = [sys.executable, "-c", DAEMON.format(call=call)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=apart.PATIENCE)
    assert (done.returncode, done.stderr) == (0, "")


FINALIZER = """
import os, sys, ttflat, ttflat.ttnn as fb

class Late:
    root, fbb = ttflat.system_desc("n150").root, ttflat.Builder()
    create, array = fb.TensorRef.create, __import__("numpy").ones(2, "i4")
    describe = fb.TensorDesc.create
    root.system_desc.chip_descs[0].grid_size, create(fbb), describe(fbb, shape=array)

    def __del__(self, write=os.write, hasattr=hasattr, Exception=Exception):
        assert not hasattr(self.root, "nothing")
        assert self.root.system_desc.chip_descs[0].grid_size.x
        self.describe(self.fbb, shape=self.array)
        try:
            self.create(self.fbb, global_id="text")
        except Exception:
            write(1, b"done")

sys.modules["late"] = Late()
"""


def test_a_finalizer_can_use_views_and_builders_while_the_interpreter_exits():
    command = [sys.executable, "-c", FINALIZER]
    done = subprocess.run(command, capture_output=True, text=True, timeout=apart.PATIENCE)
    assert (done.returncode, done.stdout, done.stderr) == (0, "done", "")
