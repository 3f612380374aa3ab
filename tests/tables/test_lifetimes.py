"""Memory, descriptors, threads, and the limits that keep a small file from becoming huge."""

import concurrent.futures
import gc
import mmap
import os
import pickle
import sys

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart, needs, samples

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, or caps memory")


def with_constant(size):
    out = samples.tensor(1, (size,), "UInt8")
    return samples.binary(
        [samples.operation("ConstantOp", input=bytes([7]) * size, input_dtype="UInt8", out=out)]
    )


def test_arrays_outlive_a_mapped_file_that_is_saved_over(tmp_path):
    path = tmp_path / "mödel 模型.ttnn"
    with_constant(1 << 20).save(path)
    binary = ttflat.open(path)
    array, operations = binary.constants()[0].array, binary.root.programs[0].operations
    ttflat.strip(binary).save(path)
    samples.binary().save(path)
    del binary
    gc.collect()
    assert (array.sum(), operations[0].type.input[-1]) == (7 << 20, 7)


def test_the_owner_of_a_borrowed_buffer_cannot_take_it_away():
    data = samples.data()
    buffer, mapped = bytearray(data), mmap.mmap(-1, len(data))
    mapped.write(data)
    roots = [ttflat.loads(memoryview(owner).toreadonly()).root for owner in (buffer, mapped)]
    for take_away in (buffer.clear, mapped.close):
        with pytest.raises(BufferError):
            take_away()
    del roots
    buffer.clear()
    mapped.close()


OPENERS = {
    "loads": lambda buffer: [ttflat.loads(buffer).root],
    "a table's loads": lambda buffer: [fb.TTNNBinary.loads(buffer)],
    "iter_loads": fb.TTNNBinary.iter_loads,
    "loads_many": fb.TTNNBinary.loads_many,
}


@pytest.mark.parametrize("name", OPENERS)
def test_a_writable_buffer_may_be_reused_at_once(name):
    data = fb.TTNNBinary.dumps(samples.binary().root)
    buffer = bytearray(data)
    roots = OPENERS[name](buffer)
    buffer[:] = bytes(len(data))
    buffer.clear()
    assert [root.to_dict() for root in roots] == [ttflat.loads(data).root.to_dict()]


@pytest.mark.parametrize("name", OPENERS)
def test_a_read_only_buffer_is_not_copied(name):
    memory = np.frombuffer(fb.TTNNBinary.dumps(samples.binary().root), np.uint8).copy()
    (root,) = OPENERS[name](memoryview(memory).toreadonly())
    assert np.shares_memory(root.programs[0].operations[1].type.input, memory)


def test_a_tensor_borrows_even_a_writable_buffer():
    tensor = ttflat.pack(np.ones((32, 32)), "f32")
    file, data = bytearray(tensor.to_bytes()), bytearray(tensor.data)
    assert np.shares_memory(ttflat.Tensor.from_bytes(file).data, np.asarray(file))
    assert np.shares_memory(ttflat.Tensor.from_packed(data, (32, 32), "f32").data, np.asarray(data))


def test_threads_share_one_binary():
    binary = ttflat.convert(samples.binary(), "2026-02-02", allow=True)

    def read(_):
        names = [type(op.type) for op in binary.root.programs[0].operations]
        return (
            names,
            binary.root.to_json(),
            binary.root.to_dict(),
            binary.ops(),
            ttflat.check(binary),
        )

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        results = list(pool.map(read, range(400)))
    assert results == [read(0)] * 400


def cycle(folder):
    binary = ttflat.open(folder / "a.ttnn")
    binary.root.to_dict(), binary.ops(), binary.constants()[0].array, repr(binary.root)
    pickle.loads(pickle.dumps(binary)), ttflat.diff(binary, ttflat.strip(binary))
    next(fb.MemoryDesc.iter_loads(fb.MemoryDesc.dumps({"tile_shape": (1, 1)}), revision="newest"))
    ttflat.pack(ttflat.load_tensor(folder / "w.tensorbin").to_numpy(), "bfp8_b")
    program = ttflat.TTNNProgram()
    program.relu(program.input((1,)))
    with pytest.raises(ttflat.FormatError):
        ttflat.open(folder / "w.tensorbin")


@on_linux
def test_a_long_loop_leaks_nothing(tmp_path):
    with_constant(40_000).save(tmp_path / "a.ttnn")
    ttflat.pack(np.ones((128, 128)), "f32").save(tmp_path / "w.tensorbin")

    def usage(cycles):
        for _ in range(cycles):
            cycle(tmp_path)
        gc.collect()
        with open("/proc/self/statm") as statm, open("/proc/self/maps") as maps:
            counts = sys.getallocatedblocks(), int(statm.read().split()[1]), len(maps.readlines())
        return np.array([*counts, len(os.listdir("/proc/self/fd"))])

    before = usage(100)
    objects, pages, maps, descriptors = usage(2000) - before
    assert (objects < 500, pages < 500, maps < 10, descriptors) == (True, True, True, 0)


def cap_memory_and_time():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def whole_file_walks(binary):
    root = binary.root
    return [root.to_dict, root.to_json, binary.ops, lambda: ttflat.diff(binary, binary)]


def refuse_huge_trees():
    cap_memory_and_time()
    fbb = ttflat.Builder()
    concat = fb.ConcatOp.create(fbb, inputs=[fb.TensorRef.create(fbb)] * 10_000)
    program = fb.Program.create(fbb, operations=[fb.Operation.create(fbb, type=concat)] * 10_000)
    tree = ttflat.loads(fbb.finish(fb.TTNNBinary.create(fbb, programs=[program] * 10_000)))
    fbb.reset()
    wordy = fb.Operation.create(fbb, debug_info="x" * 10**6)
    program = fb.Program.create(fbb, operations=[wordy] * 10**5)
    text = ttflat.loads(fbb.finish(fb.TTNNBinary.create(fbb, programs=[program])))
    for binary in (tree, text):
        assert [finding.rule for finding in ttflat.check(binary)] == ["limit"]
        for walk in whole_file_walks(binary):
            with pytest.raises(ttflat.LimitError):
                walk()


def walk_files(paths):
    cap_memory_and_time()
    for path in paths:
        for walk in whole_file_walks(ttflat.open(path)):
            walk()


@pytest.fixture
def small_child(no_reserved_memory, monkeypatch):
    """The child imports NumPy with this module, and OpenBLAS reserves memory for each thread."""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")


@on_linux
@pytest.mark.usefixtures("small_child")
def test_a_huge_tree_in_a_small_file_is_refused_under_a_cap():
    apart.run(refuse_huge_trees)


@on_linux
@pytest.mark.usefixtures("small_child")
def test_every_real_file_passes_under_the_same_cap():
    names = needs.corpus(lambda entry: entry.get("exact"))
    apart.run(walk_files, [needs.corpus_file(name) for name in names])


def test_a_converted_binary_pickles_with_its_changes():
    converted = ttflat.convert(samples.binary(), "2025-07-01", allow=True)
    assert converted.changes
    assert pickle.loads(pickle.dumps(converted)).changes == converted.changes


def test_a_builder_lets_go_of_a_buffer_before_it_returns():
    fbb, payload = ttflat.Builder(), bytearray(8)
    fb.ConstantOp.create(fbb, input=payload)
    payload.append(1)
    fb.ConstantOpBuilder(fbb).add_input(payload)
    payload.clear()
