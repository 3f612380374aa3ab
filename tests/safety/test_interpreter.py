"""No argument, however it behaves, can abort the interpreter or leak memory without end."""

import contextlib
import ctypes
import gc
import itertools
import pathlib
import pickle
import random
import signal
import sys
import threading
import time
import warnings

import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart, needs, samples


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
    try:
        data = write()
    except (RuntimeError, TypeError, ValueError):
        return
    (written,) = fb.Program.loads(data, revision="newest").inputs
    assert (written.global_id, written.desc.shape) == (7, [1, 2])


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
            # An array of objects is a list of messages here, so its memory is passed instead.
            lambda buffer: fb.TensorRef.loads_many(memoryview(buffer), revision="newest"),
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


@needs.linux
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


@needs.linux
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


@needs.linux
@pytest.mark.usefixtures("no_reserved_memory")
def test_a_huge_argument_is_refused_before_a_copy_or_raises_memory_error():
    apart.run(pass_huge_arguments)
