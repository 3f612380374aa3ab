"""The functions that open and save files take binary file objects as well as paths."""

import concurrent.futures
import gzip
import io
import os
import pathlib
import tempfile
import tracemalloc
import zipfile

import numpy as np
import pytest

import ttflat
from support import needs

VALUES = np.arange(512 * 512, dtype=np.float32).reshape(512, 512)


def program():
    made = ttflat.TTNNProgram()
    made.output(made.add(made.input(VALUES.shape, "float32"), made.constant(VALUES, "float32")))
    return made


def binary():
    return ttflat.save(None, program())


def tensor():
    return ttflat.pack(VALUES, "float32", mesh=(1, 2), shard_dims=1)


@pytest.fixture(
    params=[
        (ttflat.open, binary),
        (ttflat.load_tensor, tensor),
        (ttflat.files.open_any, binary),
        (ttflat.files.open_any, tensor),
    ],
    ids=lambda pair: "-".join(function.__name__ for function in pair),
)
def reader(request):
    """A function that opens a file, and the bytes of such a file."""
    read, make = request.param
    return read, make().to_bytes()


@pytest.fixture(params=["Binary.save", "Tensor.save", "save"])
def writer(request):
    """A function that writes a file, and the bytes that it must write."""
    if request.param == "save":
        return lambda file: ttflat.save(file, program()), binary().to_bytes()
    made = binary() if request.param == "Binary.save" else tensor()
    return made.save, made.to_bytes()


def test_a_file_is_read_from_its_position_and_stays_open(reader, tmp_path):
    read, data = reader
    (tmp_path / "file").write_bytes(b"abc" + data)
    for buffering in (0, -1):
        with open(tmp_path / "file", "rb", buffering=buffering) as file:
            file.read(3)
            opened = read(file)
            assert file.read() == b""
        assert opened.to_bytes() == data
        assert getattr(opened, "path", None) is None


def test_archives_and_memory_are_read(reader, tmp_path):
    read, data = reader
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("member", data)
    with zipfile.ZipFile(tmp_path / "all.zip") as archive, archive.open("member") as member:
        assert read(member).to_bytes() == data
    with gzip.open(io.BytesIO(gzip.compress(data, 1))) as file:
        assert read(file).to_bytes() == data
    memory = io.BytesIO(data)
    opened = read(memory)
    memory.getbuffer()[:] = bytes(len(data))
    assert opened.to_bytes() == data


def test_a_pipe_is_written_and_read():
    def send(value, descriptor):
        with open(descriptor, "wb", buffering=0) as pipe:
            value.save(pipe)

    for value in (binary(), tensor()):
        out, into = os.pipe()
        with concurrent.futures.ThreadPoolExecutor(1) as pool, open(out, "rb", buffering=0) as pipe:
            sent = pool.submit(send, value, into)
            assert ttflat.files.open_any(pipe).to_bytes() == value.to_bytes()
            sent.result()


def test_an_open_file_of_fsspec_is_no_path(tmp_path):
    fsspec = needs.module("fsspec", "distributed")
    for url in (str(tmp_path / "file"), f"memory://{tmp_path}/file"):
        with fsspec.open(url, "wb") as file:
            file.write(b"abc")
            binary().save(file)
        with fsspec.open(url, "rb") as file:
            assert file.read(3) == b"abc"
            assert ttflat.open(file).to_bytes() == binary().to_bytes()


@pytest.mark.parametrize("method", ["save", "write_json"])
def test_an_open_file_that_also_names_a_path_is_written_at_its_position(tmp_path, method):
    class OpenFile(io.FileIO):
        def __fspath__(self):
            return self.name

    write = getattr(binary(), method)
    write(tmp_path / "alone")
    with OpenFile(str(tmp_path / "file"), "wb") as file:
        file.write(b"before")
        write(file)
        file.write(b"after")
    expected = b"before" + (tmp_path / "alone").read_bytes() + b"after"
    assert (tmp_path / "file").read_bytes() == expected


def test_a_path_that_can_also_read_and_write_is_a_path(tmpdir):
    binary().save(tmpdir / "m.ttnn")
    assert ttflat.open(tmpdir / "m.ttnn").path == pathlib.Path(tmpdir / "m.ttnn")
    assert ttflat.files.open_any(tmpdir / "m.ttnn").path == pathlib.Path(tmpdir / "m.ttnn")


def test_an_error_names_a_file_that_has_a_name(reader, tmp_path):
    read, data = reader
    path = tmp_path / "cut"
    path.write_bytes(data[:-64])
    with open(path, "rb") as file, pytest.raises(ttflat.FormatError, match="cut: ") as caught:
        read(file)
    assert caught.value.file == str(path)
    with (
        open(os.open(path, os.O_RDONLY), "rb") as numbered,
        gzip.open(io.BytesIO(gzip.compress(data[:-64], 1))) as unnamed,
    ):
        for file in (numbered, unnamed, io.BytesIO(data[:-64]), io.BytesIO()):
            with pytest.raises(ttflat.FormatError) as caught:
                read(file)
            assert caught.value.file is None


def test_a_text_file_is_not_read(reader, tmp_path):
    read, data = reader
    (tmp_path / "file").write_bytes(data)
    for encoding in ("utf-8", "latin-1"):
        with (
            open(tmp_path / "file", encoding=encoding) as file,
            pytest.raises(TypeError, match="expected a binary file, found one that reads text"),
        ):
            read(file)


def test_what_is_no_file_is_refused(reader):
    for value in (None, 3, bytearray(8)):
        with pytest.raises(TypeError, match="expected a path or a binary file"):
            reader[0](value)


def test_an_exception_of_the_file_comes_through(reader, writer):
    failure = TimeoutError("slow")

    class Failing:
        def read(self, *_):
            raise failure

        write = read

    for use in (reader[0], writer[0]):
        with pytest.raises(TimeoutError) as caught:
            use(Failing())
        assert caught.value is failure


def test_a_file_is_written_at_its_position_and_stays_open(writer):
    write, data = writer
    with tempfile.TemporaryFile() as real:
        for file in (io.BytesIO(), real):
            file.write(b"abc")
            write(file)
            file.seek(0)
            assert file.read() == b"abc" + data


class Raw(io.RawIOBase):
    """Takes at most `count` bytes at each call."""

    def __init__(self, count):
        self.count, self.data = count, bytearray()

    def write(self, data):
        if not self.count:
            return self.count
        self.data += data[: self.count]
        return min(self.count, len(data))


def test_a_raw_stream_may_take_only_a_part(writer):
    write, data = writer
    write(raw := Raw(5003))
    assert raw.data == data


@pytest.mark.parametrize(("count", "error"), [(None, BlockingIOError), (0, OSError)])
def test_a_raw_stream_that_takes_nothing_is_an_error(writer, count, error):
    with pytest.raises(error):
        writer[0](Raw(count))


def test_saving_makes_no_second_copy():
    class Counter:
        size = 0

        def write(self, data):
            self.size += len(data)

    for value in (binary(), ttflat.pack(VALUES, "float32")):
        tracemalloc.start()
        value.save(counter := Counter())
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert counter.size == len(value.to_bytes())
        assert peak < counter.size / 2


def test_a_text_file_is_not_written(writer):
    with pytest.raises(TypeError, match="expected a file for bytes, found one that writes text"):
        writer[0](io.StringIO())


def test_nothing_is_written_if_the_file_cannot_be_made():
    file = io.BytesIO()
    with pytest.raises(ValueError, match="no such machine"):
        ttflat.save(file, program(), system="no such machine")
    with pytest.raises(ValueError, match="bfloat2_b"):
        ttflat.pack(VALUES, "bfloat2_b").save(file)
    assert file.getvalue() == b""


def test_a_program_is_saved_to_bytes_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = ttflat.save(None, program(), "n300")
    assert (made.path, os.listdir()) == (None, [])
    ttflat.save("m.ttnn", program(), "n300")
    assert made.to_bytes() == pathlib.Path("m.ttnn").read_bytes()


def test_functions_of_a_binary_take_a_file_object_or_refuse_it():
    made, system = binary(), ttflat.system_desc("n300")
    for function in (ttflat.convert, ttflat.strip):
        assert function(io.BytesIO(made.to_bytes())).to_bytes() == function(made).to_bytes()
    for_file = ttflat.save(None, program(), io.BytesIO(system.to_bytes()))
    assert for_file.to_bytes() == ttflat.save(None, program(), system).to_bytes()
    for refuse in (
        ttflat.check,
        lambda file: ttflat.diff(made, file),
        lambda file: ttflat.diff_summary(file, made),
        lambda file: ttflat.convert(made, like=file),
    ):
        with pytest.raises(TypeError, match=r"os\.PathLike object, not BytesIO"):
            refuse(io.BytesIO(made.to_bytes()))
