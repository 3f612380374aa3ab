"""Nothing that a caller does can abort the interpreter, hang a forked child or leak without end."""

import contextlib
import ctypes
import datetime
import faulthandler
import functools
import gc
import itertools
import os
import pathlib
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
import time
import types
import warnings

import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart, needs, samples

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def first_operation(binary):
    return binary.root.programs[0].operations[0]


READERS = {
    "to_json": lambda binary: binary.root.to_json(),
    "to_dict": lambda binary: str(binary.root.to_dict()).encode(),
    "name": lambda binary: first_operation(binary).name,
    "text": lambda binary: first_operation(binary).debug_info.encode(),
    "repr": lambda binary: repr(first_operation(binary)),
    "pickle": lambda binary: pickle.dumps(first_operation(binary)),
    "dumps": lambda binary: ttflat.dumps(binary.root),
    "select": lambda binary: binary.select(fb.Operation).columns("debug_info", fill=""),
    "info": lambda binary: binary.info(),
    "ops": lambda binary: binary.ops(),
    "size": lambda binary: binary.size(),
    "graph": lambda binary: binary.graph(),
    "memory": lambda binary: binary.memory(),
    "constants": lambda binary: binary.constants(),
    "slice": lambda binary: binary.slice(0, 1),
    "replace": lambda binary: binary.replace({first_operation(binary): {"loc_info": "x"}}),
    "check": ttflat.check,
    "strip": ttflat.strip,
    "convert": ttflat.convert,
    "diff": lambda binary: ttflat.diff(binary, samples.binary()),
}


def read_while_it_changes(seconds_each):
    """Another thread breaks and mends characters of two bytes, and now and then offsets."""
    tree = samples.tree(name="é" * 20_000)
    tree["programs"][0]["operations"][0]["debug_info"] = f'%1 = "ttnn.{"é" * 20_000}"(%0)'
    original = ttflat.dumps(tree, "ttnn")
    data = bytearray(original)
    binary = ttflat.loads(data)
    text = [position for position, byte in enumerate(data) if byte in b"\xc3\xa9"]
    structure = sorted(set(range(len(data))) - set(text))
    rng = random.Random(0)
    for read in READERS.values():
        read(binary)

    def change():
        for count in itertools.count():
            position = rng.choice(text if count % 8 else structure)
            data[position] = rng.choice(b"a\xf0\xff")
            time.sleep(0)
            data[position] = original[position]
            time.sleep(0)

    sys.setswitchinterval(1e-5)
    warnings.simplefilter("ignore")
    threading.Thread(target=change, daemon=True).start()
    for read in READERS.values():
        deadline = time.monotonic() + seconds_each
        while time.monotonic() < deadline:
            # A changed offset may also make a field absent, or a vector empty.
            with contextlib.suppress(ValueError, LookupError, AttributeError, TypeError):
                read(binary)


def test_a_buffer_that_changes_gives_other_values_or_an_error():
    apart.run(read_while_it_changes, 0.2)


@pytest.mark.parametrize("name", READERS)
def test_text_that_was_broken_after_opening_is_never_handed_on(name):
    data = bytearray(samples.data([samples.operation("DeallocateOp", '"ttnn.é"()')], name="é"))
    binary = ttflat.loads(data)
    data[:] = data.replace("é".encode(), b"\xf0\xff")
    with contextlib.suppress(ttflat.FormatError):
        assert "\ufffd" not in str(READERS[name](binary))


CHANGES = {
    "clear": dict.clear,
    "remove": lambda tree: tree.pop("desc"),
    "grow": lambda tree: tree.update({f"key {index}": index for index in range(100)}),
    "reinsert": lambda tree: tree.update(global_id=tree.pop("global_id")),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("call", ["dumps", "dumps_many", "create", "create_vector"])
def test_a_dict_that_changes_gives_all_its_old_values_or_an_error(change, call):
    class Meddler:
        def __index__(self):
            CHANGES[change](tree)
            return 7

    tree = {"global_id": Meddler(), "desc": {"shape": [1, 2]}}
    fbb = ttflat.Builder()
    write = {
        "dumps": lambda: fb.Program.dumps({"inputs": [tree]}),
        "dumps_many": lambda: bytes(fb.Program.dumps_many([{"inputs": [tree]}])),
        "create": lambda: fbb.finish(fb.Program.create(fbb, inputs=[tree])),
        "create_vector": lambda: fbb.finish(
            fb.Program.create(fbb, inputs=fbb.create_vector([tree]))
        ),
    }[call]
    with contextlib.suppress(RuntimeError, TypeError, ValueError):
        (written,) = fb.Program.loads(write(), revision="newest").inputs
        assert written.global_id == 7
        assert written.desc is not None
        assert written.desc.shape == [1, 2]


def test_a_list_that_shrinks_while_it_is_written_ends_early():
    class Meddler:
        def __index__(self):
            shape.clear()
            return 7

    shape = [1, Meddler(), *range(1000, 2000)]
    assert fb.TensorDesc.loads(fb.TensorDesc.dumps({"shape": shape}), revision="newest").shape == [
        1,
        7,
    ]


def pass_buffers_of_objects():
    import numpy as np

    objects, values = np.full(2048, None), np.ones((32, 32), "f4")
    buffers = [
        objects,
        memoryview(objects).cast("B"),
        np.zeros(2048, [("number", "i8"), ("thing", "O")]),
        (ctypes.py_object * 2048)(),
    ]
    for buffer, call in itertools.product(
        buffers,
        [
            lambda buffer: fb.TensorRef.dumps_many([{}], out=buffer),
            lambda buffer: fb.TensorRef.dumps_many({"global_id": [1]}, out=buffer),
            lambda buffer: ttflat.pack(values, "f32", out=buffer),
            lambda buffer: ttflat.Tensor.from_packed(buffer, (64, 64), "f32"),
            lambda buffer: fb.TensorRef.loads_many(buffer, revision="newest"),
            ttflat.Tensor.from_bytes,
            ttflat.loads,
        ],
    ):
        with pytest.raises(TypeError, match="found one of objects"):
            call(buffer)
    with pytest.raises(ValueError, match="expected out to be"):
        ttflat.tilize(values, out=objects[:1024])
    assert objects.tolist() == [None] * 2048

    class Named(ctypes.Structure):
        _fields_ = [("Offset", ctypes.c_int64)]

    assert fb.TensorRef.dumps_many([{}], out=(Named * 8)())


def test_a_buffer_of_objects_is_neither_written_nor_read():
    apart.run(pass_buffers_of_objects)


def forge_instances():
    view = samples.binary().root
    instances = [view, view.programs, iter(view.programs), ttflat.Builder().create_string("")]
    classes = [type(instance) for instance in instances]
    for instance, other in itertools.product(instances, [*classes, fb.TensorRef]):
        with pytest.raises(AttributeError, match="read-only"):
            instance.__class__ = other
    for instance, other in itertools.permutations(instances, 2):
        with pytest.raises(TypeError):
            vars(object)["__class__"].__set__(instance, type(other))
        with pytest.raises(TypeError):
            type(instance).__bases__ = type(other).__bases__

    for family in classes:
        subclass = type("Subclass", (family,), {})
        # Every constructor that can be replaced now asks for a blank instance.
        for each in subclass.__mro__:
            with contextlib.suppress(TypeError):
                each.__new__ = lambda cls: object.__new__(cls)
        for each in (family, subclass):
            with pytest.raises(TypeError):
                each()


def test_python_code_cannot_make_a_blank_view_or_change_the_class_of_one():
    with pytest.raises(TypeError, match="use its create, dumps or loads"):
        fb.TensorRef()
    apart.run(forge_instances)


def walk_the_heap_during_to_dict():
    count, walks = 50_000, []
    data = fb.Program.dumps({"inputs": [{"global_id": index} for index in range(count)]})
    view = fb.Program.loads(data, revision="newest")

    def walk(*_):
        lists = [each for each in gc.get_objects() if type(each) is list and len(each) == count]
        walks.append([each.count(None) + len(each.copy()) for each in lists])
        signal.setitimer(signal.ITIMER_REAL, 0.002)

    signal.signal(signal.SIGALRM, walk)
    walk()
    while len(walks) < 20:
        assert gc.is_tracked(view.to_dict()["inputs"])
    signal.signal(signal.SIGALRM, signal.SIG_IGN)


@on_linux
def test_a_signal_handler_finds_no_half_made_list():
    apart.run(walk_the_heap_during_to_dict)


def memory(name):
    status = pathlib.Path("/proc/self/status").read_text()
    return 1024 * int(status.split(f"{name}:")[1].split()[0])


def use_many_hashes():
    def use(numbers):
        for number in numbers:
            ttflat.system_desc("n150", schema_hash=f"{number:064x}").root.system_desc.to_dict()

    use(range(1, 20))
    before = memory("VmRSS")
    use(range(20, 520))
    assert (memory("VmRSS") - before) / 500 < 2000


@on_linux
def test_a_schema_hash_costs_little_memory():
    apart.run(use_many_hashes)


def pass_huge_arguments():
    import resource

    import numpy as np

    # None of these arrays takes real memory.
    over_the_limit = np.zeros((2**15, 2**15), "f4")
    large = np.zeros(2**26, "u1")
    repeated = np.broadcast_to(np.int32(1), 2**26)
    # These have few enough values, but a shape takes four bytes for each.
    narrow, wide = np.zeros(2**29 + 1, "u1"), np.broadcast_to(np.int32(1), 2**29 + 1)
    room = memory("VmSize") + (40 << 20)
    resource.setrlimit(resource.RLIMIT_AS, (room, room))

    payload = over_the_limit.view("u1").ravel()
    for call in [
        lambda: ttflat.TTNNProgram().constant(over_the_limit),
        lambda: ttflat.MetalProgram().constant(over_the_limit),
        lambda: fb.ConstantOp.dumps({"input": payload}),
        lambda: fb.ConstantOp.create(ttflat.Builder(), input=payload),
        lambda: ttflat.Builder().create_vector(payload),
        lambda: ttflat.Builder().create_vector(wide),
        lambda: fb.TensorDesc.dumps({"shape": narrow}),
        lambda: fb.TensorDesc.dumps({"shape": memoryview(narrow)}),
        lambda: fb.TensorDesc.dumps({"shape": wide}),
        lambda: fb.TensorDesc.dumps_many([{"shape": narrow}]),
        lambda: fb.TensorDesc.create(ttflat.Builder(), shape=narrow),
    ]:
        with pytest.raises(ttflat.LimitError):
            call()

    binary = samples.binary()
    for call in [
        lambda: ttflat.TTNNProgram().constant(large),
        lambda: ttflat.MetalProgram().constant(large),
        lambda: fb.ConstantOp.dumps({"input": large}),
        lambda: fb.ConstantOp.dumps_many([{"input": large}]),
        lambda: fb.ConstantOp.create(ttflat.Builder(), input=large),
        lambda: ttflat.Builder().create_vector(large),
        lambda: fb.TensorDesc.dumps({"shape": repeated}),
        lambda: fb.TensorRef.dumps_many({"global_id": repeated}),
        lambda: binary.replace({binary.root.programs[0].operations[1].type: {"input": large}}),
        lambda: ttflat.from_json(large),
    ]:
        with pytest.raises(MemoryError):
            call()


@on_linux
@pytest.mark.usefixtures("no_reserved_memory")
def test_a_huge_argument_is_refused_before_a_copy_or_raises_memory_error():
    apart.run(pass_huge_arguments)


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


@on_linux
def test_a_forked_child_inherits_no_held_lock(tmp_path):
    apart.run(fork_during_first_uses, tmp_path)


def first_uses_of_pyo3(folder):
    """Each runs no Python code before PyO3 sets something up under a lock."""
    path = pathlib.Path(folder, "system.ttsys")
    ttflat.system_desc("n150").save(str(path))
    core, dumps, call = ttflat._core, fb.TensorDesc.dumps, functools.partial
    dumps({"shape": [1]})
    yield call(dumps, {"shape": range(2)})
    yield call(core.dumps_many, fb.TensorDesc._codec, types.MappingProxyType({}), None, None, None)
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


@on_linux
@pytest.mark.parametrize("uses", [first_uses_of_pyo3, first_uses_of_the_numpy_crate])
def test_a_forked_child_inherits_no_lock_of_pyo3(uses, tmp_path):
    apart.run(fork_where_a_call_first_releases_the_gil, uses, tmp_path)


def test_no_source_file_sets_something_up_under_a_lock():
    """A race in one of these is too rare for the test above to find them all."""
    sources = list(needs.ROOT.glob("rust/*/src/**/*.rs"))
    locks = re.compile(r"^ *use (pyo3|std)::.*\b(intern|PyOnceLock|LazyLock)\b", re.M)
    product = [path for path in sources if "xtask" not in path.parts]
    assert product
    assert [path.name for path in product if locks.search(path.read_text("utf-8"))] == []
