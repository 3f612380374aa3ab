"""Bad input raises an error, never gives a wrong result or aborts the interpreter."""

import os
import signal
import sys
import threading
import time

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from test_tensor_files import VALUES, tensor_file, topology

import ttflat
from support import apart

X = np.arange(64 * 64, dtype=np.float32).reshape(64, 64) % 100
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.mark.parametrize(
    "labels",
    [
        {"offsets": (0, 24)},
        {"offsets": (0, 24), "tensor_topology": topology({"type": "Replicate"})},
        {"mesh": [1, 2], "tensor_topology": topology({"type": "Shard"})},
    ],
)
def test_a_shards_shape_is_not_shown_as_that_of_the_whole(labels, tmp_path):
    tensor = ttflat.load_tensor(tensor_file(tmp_path, **labels))
    info = tensor.info()
    assert (info["shape"], info["shard_shape"]) == (None, VALUES[0].shape)
    assert "do not make up one tensor" in info["join_problem"]
    assert "unjoined" in repr(tensor)
    with pytest.raises(ttflat.FormatError, match="do not make up one tensor"):
        _ = tensor.shape


def test_trailing_bytes_are_counted_unless_they_pad_the_file():
    contents = ttflat.pack([1.0], "float32", layout="row_major").to_bytes()
    for extra, count in [(b"", 0), (bytes(4), 0), (bytes(60), 0), (b"junk", 4), (bytes(99), 99)]:
        assert ttflat.Tensor.from_bytes(contents + extra).info()["trailing_bytes"] == count


FUNCTIONS = {
    "pack": lambda array: ttflat.pack(array, "bfloat16"),
    "tilize": ttflat.tilize,
    "untilize": lambda array: ttflat.untilize(array, X.shape),
    "quantize": lambda array: ttflat.quantize(array, 1),
    "dequantize": lambda array: ttflat.dequantize(array, 1),
    "requantize": lambda array: ttflat.requantize(array, 1, 0, 1, 0),
    "quantization_params": ttflat.quantization_params,
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_masked_value_is_never_used(name):
    values = X.astype(np.int32)
    FUNCTIONS[name](np.ma.array(values, mask=False))
    masked = np.ma.masked_greater(values, 50)
    for given in (masked, list(masked), [[masked]]):
        with pytest.raises(ValueError, match=r"masked.*filled"):
            FUNCTIONS[name](given)


WITH_A_NUMBER = {
    "pack": lambda p, x, number: ttflat.pack(X, "bfloat16", pad_value=number),
    "tilize": lambda p, x, number: ttflat.tilize(X, pad_value=number),
    "quantize": lambda p, x, number: ttflat.quantize(X, number),
    "full": lambda p, x, number: p.full((32, 32), number, "bfloat16"),
    "add": lambda p, x, number: p.add(x, number),
    "where": lambda p, x, number: p.where(x, x, number),
    "clamp": lambda p, x, number: p.clamp(x, 0, number),
    "leaky_relu": lambda p, x, number: p.leaky_relu(x, number),
    "rms_norm": lambda p, x, number: p.rms_norm(x, epsilon=number),
    "quantize in a program": lambda p, x, number: p.quantize(x, number),
}


@pytest.mark.parametrize("name", WITH_A_NUMBER)
def test_a_masked_number_is_not_read_as_nan(name):
    p = ttflat.TTNNProgram()
    x = p.input((32, 32), "bfloat16")
    WITH_A_NUMBER[name](p, x, np.ma.array(0.5))
    for masked in (np.ma.masked, np.ma.array(0.5, mask=True)):
        with pytest.raises(ValueError, match=r"masked.*filled"):
            WITH_A_NUMBER[name](p, x, masked)


def failing(method, error):
    """An object that raises `error` from `method`."""

    def fail(*_, **__):
        raise error

    return type("Failing", (), {method: fail, "__len__": lambda _: 2})()


class FailingIndex:
    def __init__(self, error):
        self.error = error

    def __index__(self):
        raise self.error


@pytest.mark.parametrize("kind", [KeyboardInterrupt, MemoryError, OSError, TypeError, ValueError])
def test_the_callers_exception_comes_through(kind):
    error = kind("the caller's own")
    index = FailingIndex(error)
    sharded = ttflat.MemoryConfig(
        "height_sharded", "l1", ttflat.ShardSpec((0, 0, 1, index), (32, 64))
    )
    calls = [
        lambda: ttflat.pack(failing("__dlpack__", error), "bfloat16"),
        lambda: ttflat.pack(failing("__array__", error), "bfloat16"),
        lambda: ttflat.pack(X, "bfloat16", tile=failing("__getitem__", error)),
        lambda: ttflat.pack(X, "bfloat16", tile=(32, index)),
        lambda: ttflat.pack(X, "bfloat16", mesh=(1, 2), shard_dims=index),
        lambda: ttflat.pack(X, "bfloat16", memory_config=sharded),
        lambda: ttflat.quantize(X, failing("__array__", error)),
        lambda: ttflat.quantize(X, 1, index),
    ]
    for call in calls:
        with pytest.raises(kind) as caught:
            call()
        assert caught.value is error


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def test_objects_with_index_are_integers():
    def results(n):
        tensor = ttflat.pack(
            X, "bfloat16", tile=(n(16), n(32)), mesh=[n(1), n(2)], shard_dims=n(0), threads=n(1)
        )
        return [
            tensor.to_bytes(),
            tensor.to_mesh((n(2), n(2)), (None, n(1))).to_bytes(),
            ttflat.quantize(X, n(2), n(3)).tolist(),
            ttflat.quantize(X[:2], 1, [n(3), n(4)], axis=n(0)).tolist(),
            ttflat.dequantize([n(5), n(6)], 0.5, n(1)).tolist(),
            ttflat.dequantize(n(5), 0.5).tolist(),
        ]

    assert results(Index) == results(int)


def test_shard_dims_may_be_an_array():
    for dims in (np.array(1), np.array([1]), np.int8(1)):
        assert ttflat.pack(X, "bfloat16", mesh=(1, 2), shard_dims=dims).shard_dims == (1,)


def test_array_conversion_copies_only_as_numpy_allows():
    stored = ttflat.pack(X, "float32", layout="row_major")
    for dtype in (None, "float32", np.dtype("float32")):
        assert np.shares_memory(stored.__array__(dtype, copy=False), stored.data)
    assert not np.shares_memory(stored.__array__(copy=True), stored.data)
    assert stored.__array__(np.dtype("float64")).dtype == np.float64
    with pytest.raises(ValueError, match="without a copy"):
        stored.__array__(np.dtype("float64"), copy=False)
    with pytest.raises(ValueError, match="without a copy"):
        ttflat.pack(X, "float32").__array__(copy=False)


def pass_huge_arguments():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (6 << 30, 6 << 30))
    line = np.broadcast_to(np.float32(1), 2**31)
    square = np.broadcast_to(np.float32(1), (2**20, 2**20))
    for call in [
        lambda: ttflat.pack(square, "bfloat8_b"),
        lambda: ttflat.pack([1.0], "float32", alignment=(2**20, 2**20)),
        lambda: ttflat.tilize(square),
        lambda: ttflat.untilize(square[: 2**10], (2**10, 2**20)),
        lambda: ttflat.quantize(square, 1),
        lambda: ttflat.quantize(line, line, axis=0),
        lambda: ttflat.quantization_params(line, axis=0),
    ]:
        with pytest.raises(MemoryError):
            call()
    with pytest.raises(ValueError, match="more than the array has"):
        ttflat.quantize([1.0], line)
    with pytest.raises(ttflat.LimitError):
        ttflat.pack([1.0], "float32", alignment=range(2**40))


@on_linux
def test_an_argument_that_needs_too_much_memory_raises():
    apart.run(pass_huge_arguments)


def interrupt_a_reading_kernel():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    endless = as_strided(np.ones(2**21, "f4"), (2**20, 2**20), (4, 4))
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ttflat.quantization_params(endless)


def interrupt_a_kernel_on_two_threads():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    out = np.zeros((2**14, 2**16), "i1")

    def interrupt_once_started():
        while not out[0, 0]:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_once_started).start()
    slow = as_strided(np.ones(2**18, ">f2"), out.shape, (2, 4))
    with pytest.raises(KeyboardInterrupt):
        ttflat.quantize(slow, 1, out=out, threads=2)
    assert not out[-1, -1]


@on_linux
@pytest.mark.parametrize("call", [interrupt_a_reading_kernel, interrupt_a_kernel_on_two_threads])
def test_ctrl_c_stops_a_long_kernel(call):
    apart.run(call)
