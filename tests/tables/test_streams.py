"""A stream of messages goes on after a failed read, and never looks finished after bad bytes."""

import gc
import io
import socket
import weakref

import pytest

import ttflat
import ttflat.ttnn as fb
from support import samples

MESSAGES = [fb.TensorRef.dumps(samples.tensor(number)) for number in range(3)]
DATA = b"".join(MESSAGES)


class FailsOnce:
    """Raises `error` when it has given `position` bytes, or returns None if there is no error."""

    def __init__(self, data, position, error):
        self.before = io.BytesIO(data[:position])
        self.after = io.BytesIO(data[position:])
        self.error = error
        self.has_failed = False

    def read(self, size):
        if self.has_failed:
            return self.after.read(size)
        if piece := self.before.read(size):
            return piece
        self.has_failed = True
        if self.error is not None:
            raise self.error
        return None


@pytest.mark.parametrize("kind", [TimeoutError, KeyboardInterrupt, ValueError, None])
def test_a_stream_goes_on_after_a_failed_read_at_any_byte(kind):
    for position in range(len(DATA) + 1):
        error = kind and kind()
        messages = fb.TensorRef.iter_loads(FailsOnce(DATA, position, error), revision="newest")
        found = []
        with pytest.raises(kind or BlockingIOError) as caught:
            found.extend(messages)
        assert error is None or caught.value is error
        assert [message.global_id for message in [*found, *messages]] == [0, 1, 2]


def test_a_stream_of_whole_files_goes_on_too():
    stream = FailsOnce(samples.data() * 2, 100, TimeoutError())
    files = fb.TTNNBinary.iter_loads(stream)
    with pytest.raises(TimeoutError):
        next(files)
    assert [root.programs[0].name for root in files] == ["main", "main"]


def test_a_socket_that_does_not_block_gives_each_message_once_it_is_whole():
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    with ours, theirs, ours.makefile("rb", buffering=0) as stream:
        messages = fb.TensorRef.iter_loads(stream, revision="newest")
        theirs.sendall(MESSAGES[1][:10])
        with pytest.raises(BlockingIOError):
            next(messages)
        theirs.sendall(MESSAGES[1][10:])
        assert next(messages).global_id == 1


DAMAGED = {
    "cut prefix": MESSAGES[1][:2],
    "cut message": MESSAGES[1][:-8],
    "zero size": bytes(8) + MESSAGES[2],
    "huge size": b"\xff" * 8 + MESSAGES[2],
    "bad root": MESSAGES[1][:4] + b"\xff" * 4 + MESSAGES[1][8:] + MESSAGES[2],
}


@pytest.mark.parametrize("source", [bytes, io.BytesIO])
@pytest.mark.parametrize("damage", DAMAGED)
def test_bad_bytes_keep_raising(damage, source):
    messages = fb.TensorRef.iter_loads(source(MESSAGES[0] + DAMAGED[damage]), revision="newest")
    assert next(messages).global_id == 0
    for _ in range(3):
        with pytest.raises(ttflat.Error, match=r"messages\[1\]"):
            next(messages)


def test_a_stream_that_raises_stop_iteration_does_not_look_finished():
    messages = fb.TensorRef.iter_loads(FailsOnce(DATA, 10, StopIteration()), revision="newest")
    with pytest.raises(ttflat.FormatError, match=r"messages\[0\]"):
        list(messages)


@pytest.mark.parametrize("source", [bytes, io.BytesIO])
def test_an_error_that_was_caught_keeps_no_frame_alive(source):
    def read():
        local = io.BytesIO()
        messages = fb.TensorRef.iter_loads(source(DAMAGED["bad root"]), revision="newest")
        with pytest.raises(ttflat.FormatError):
            next(messages)
        return weakref.ref(local), messages

    local, _messages = read()
    gc.collect()
    assert local() is None


def test_a_stream_that_keeps_its_own_iterator_is_collected():
    stream = FailsOnce(DATA, 0, None)
    stream.messages = fb.TensorRef.iter_loads(stream, revision="newest")
    stream = weakref.ref(stream)
    gc.collect()
    assert stream() is None
