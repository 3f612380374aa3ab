"""`loads_many`, `Batch`, `Decoder` and `Binary.select`."""

import concurrent.futures
import gc
import io
import pickle
import random
import warnings

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import messages, needs, specimens
from support.messages import OP, REVISION, dicts, dumps, loads


def as_dicts(views):
    return [view.to_dict() for view in views]


def test_a_batch_is_a_sequence_of_views():
    data = messages.stream(40)
    batch = loads(data)
    expected = dicts(data)
    assert as_dicts(reversed(batch)) == expected[::-1]
    assert (len(batch), repr(batch)) == (40, "<ttflat.Batch of 40 RepeatInterleaveOp>")
    assert [batch[7].to_dict(), batch[np.int64(-1)].to_dict()] == [expected[7], expected[-1]]
    for part in [np.s_[:], np.s_[10:20], np.s_[30:5], np.s_[::-3], np.s_[-5:99], np.s_[1::7]]:
        assert as_dicts(batch[part]) == expected[part]
        assert as_dicts(batch[part][1:]) == expected[part][1:]
    assert (batch.index(batch[3]), batch.count(batch[3]), batch[4:].count(batch[3])) == (3, 1, 0)
    assert batch.to_bytes() == data
    with pytest.raises(IndexError, match="40 rows"):
        batch[40]
    assert not loads(b"")


def test_a_file_is_mapped_and_named(tmp_path):
    path = tmp_path / "ops.bin"
    path.write_bytes(messages.stream(5))
    view = loads(path)[4]
    gc.collect()
    assert view.repeats == 4
    assert len(loads(str(path))) == 5
    (tmp_path / "cut.bin").write_bytes(messages.stream(5)[:-8])
    with pytest.raises(ttflat.FormatError, match=r"cut.bin.*messages\[4\].*truncated"):
        loads(tmp_path / "cut.bin")
    (tmp_path / "empty.bin").touch()
    assert len(loads(tmp_path / "empty.bin")) == 0


def test_batches_and_views_pickle_with_their_revision():
    old = ttflat.revision("2025-03-01")
    batch = fb.TensorRef.loads_many(
        fb.TensorRef.dumps_many({"size": np.arange(5000)}, revision=old), revision=old
    )
    pickled = pickle.dumps(batch[10:12])
    assert len(pickled) < 500
    assert [view.size for view in pickle.loads(pickled)] == [10, 11]
    assert pickle.loads(pickle.dumps(batch[9])).size == 9


@pytest.mark.parametrize("count", [6, 400])
def test_columns(count):
    """The long stream is verified with masks, and the short stream without them."""
    batch = loads(messages.stream(count))
    read = batch.columns("repeats", "out.desc.shape", "input.desc.shape[-1]", "dim")
    index = np.arange(count)
    np.testing.assert_array_equal(read["repeats"], index.astype("u4") % 5, strict=True)
    np.testing.assert_array_equal(read["out.desc.shape"], [[row + 2, 32] for row in index])
    np.testing.assert_array_equal(read["input.desc.shape[-1]"], index.astype("i4"), strict=True)
    assert not read["dim"].any()
    assert all(array.flags.writeable and type(array) is np.ndarray for array in read.values())

    path = "memory_config.buffer_type"
    assert batch[1::2].columns(path)[path].tolist() == ["L1"] * (count // 2)
    assert batch.columns(path, fill="")[path].tolist() == ["", "L1"] * (count // 2)
    with pytest.raises(ValueError, match=r"rows\[1\].*buffer_type.*fill="):
        batch[1:].columns("dim", path, fill={"dim": 0})
    with pytest.raises(ValueError, match="row 1 has 2 elements and row 0 has 1"):
        batch.columns("input.desc.shape")
    padded = batch.columns("input.desc.shape", fill=-1)["input.desc.shape"]
    assert padded[:3].tolist() == [[0, -1, -1], [1, 1, -1], [2, 2, 2]]
    assert batch[:0].columns("out.desc.shape")["out.desc.shape"].shape == (0, 0)


@pytest.mark.parametrize(
    ("fill", "dtype"),
    [
        (0, "u4"),
        (-1, "i8"),
        (0.5, "f8"),
        (2**70, "O"),
        (2**200, "O"),
        ("none", "O"),
        (True, "u4"),
        (np.True_, "u4"),
        (np.int8(-1), "i8"),
        (np.float32(0.5), "f8"),
        (np.uint64(7), "u4"),
        (np.uint64(2**32), "i8"),
    ],
)
def test_a_fill_is_never_wrapped_or_cut(fill, dtype):
    batch = loads(dumps([{"out": {"global_id": 2**32 - 1}}, {}]))
    column = batch.columns("out.global_id", fill=fill)["out.global_id"]
    assert (column.tolist(), column.dtype) == ([2**32 - 1, fill], dtype)


@pytest.mark.parametrize(
    ("fill", "dtype"), [(0.5, "f4"), (1e300, "f8"), (2**53 + 1, "O"), (np.int64(2**53 + 1), "O")]
)
def test_a_fill_is_never_rounded(fill, dtype):
    batch = loads(dumps([{}], fb.RequantizeOpParams), fb.RequantizeOpParams)
    (column,) = batch.columns("in_scale.PerTensorScale.scale", fill=fill).values()
    assert (column.tolist(), column.dtype) == ([fill], dtype)


def test_a_huge_column_from_a_small_file_is_refused():
    operations = [{"debug_info": "x" * 100_000}] * 3000
    binary = ttflat.loads(ttflat.dumps({"programs": [{"operations": operations}]}))
    batch = binary.select(fb.Operation)
    for call in (
        lambda: batch.columns("debug_info"),
        batch.__arrow_c_stream__,
        batch.to_bytes,
        lambda: pickle.dumps(batch),
    ):
        with pytest.raises(ttflat.LimitError, match="smaller slice") as caught:
            call()
        assert "max_expansion" not in str(caught.value)


def test_a_file_in_a_container_is_read_as_iter_loads_reads_it():
    container = specimens.binaries()["container"]
    expected = as_dicts(fb.TTNNBinary.iter_loads(container))
    assert as_dicts(fb.TTNNBinary.loads_many(container)) == expected


@pytest.mark.parametrize(
    ("path", "kind", "message"),
    [
        ("out", TypeError, "add one of its fields"),
        ("dim[0]", TypeError, "no vector"),
        ("out.id", TypeError, 'no field "id"'),
        ("a[", ValueError, "expected a path"),
    ],
)
def test_a_wrong_path_is_named(path, kind, message):
    with pytest.raises(kind, match=message):
        loads(b"").columns(path)


def test_neither_values_nor_errors_depend_on_threads():
    columns = messages.many_columns(60_000)
    data = dumps(columns)
    damaged = bytearray(data)
    for row in (35_000, 59_000):
        start = len(loads(data)[:row].to_bytes())
        damaged[start + 4 : start + 8] = b"\xff" * 4
    for threads in (1, 2, 5):
        batch = loads(data, threads=threads)
        read = batch.columns(*columns, fill=0)
        for path, expected in columns.items():
            np.testing.assert_array_equal(read[path], np.ma.filled(expected, 0))
        assert batch[59_999].out.global_id == 59_999
        with pytest.raises(ttflat.FormatError, match=r"messages\[35000\]"):
            loads(damaged, threads=threads)


def outcome(read):
    try:
        return len(read())
    except ttflat.Error as error:
        return str(error)


def fed(data, size, verify=True):
    decoder = ttflat.Decoder(OP, revision=REVISION, verify=verify)
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    views = [view for chunk in chunks for view in decoder.feed(chunk)]
    decoder.close()
    return views


@pytest.mark.parametrize("verify", [True, False])
def test_a_batch_refuses_exactly_what_iter_loads_refuses(verify):
    rng = random.Random(0)
    clean = messages.stream(6) * 20
    refused = 0
    for _ in range(300):
        data = bytearray(clean[: None if rng.random() < 0.9 else rng.randrange(len(clean))])
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        expected = outcome(lambda d=data: list(OP.iter_loads(d, revision=REVISION, verify=verify)))
        assert outcome(lambda d=data: loads(d, verify=verify)) == expected
        assert outcome(lambda d=data: fed(d, rng.randint(50, 9000), verify)) == expected
        refused += isinstance(expected, str)
    assert 30 < refused < 290


def test_a_decoder_takes_any_chunks_and_copies_them():
    data = messages.stream(9)
    assert as_dicts(fed(data, 1)) == dicts(data)
    decoder = ttflat.Decoder(OP, revision=REVISION)
    chunk = bytearray(data[:-1])
    batch = decoder.feed(chunk)
    chunk[:] = bytes(len(chunk))
    assert as_dicts(batch) == dicts(data)[:8]
    for call in (decoder.close, lambda: decoder.feed(data[-1:])):
        with pytest.raises(ttflat.FormatError, match=r"messages\[8\].*truncated"):
            call()


def test_a_decoder_keeps_raising_after_bad_bytes_and_after_its_end():
    decoder = ttflat.Decoder(OP, revision=REVISION)
    for chunk in (bytes(4), messages.stream(1)):
        with pytest.raises(ttflat.FormatError, match="size prefix"):
            decoder.feed(chunk)
    decoder = ttflat.Decoder(OP, revision=REVISION)
    decoder.close()
    with pytest.raises(ValueError, match="closed"):
        decoder.feed(b"")
    with pytest.raises(TypeError, match="revision="):
        ttflat.Decoder(OP)


def test_a_decoder_gives_every_good_message_before_a_bad_one_wherever_the_chunks_end():
    good = messages.stream(3)
    data = good + good[:4] + b"\xff" * 4 + good[8:]

    def feed(decoder, chunks, found):
        for chunk in chunks:
            found += as_dicts(decoder.feed(chunk))
        decoder.close()

    for end in range(len(data) + 1):
        decoder, found = ttflat.Decoder(OP, revision=REVISION), []
        with pytest.raises(ttflat.FormatError, match=r"messages\[3\]"):
            feed(decoder, (data[:end], data[end:]), found)
        assert found == dicts(good)


def test_another_thread_may_read_pending_during_a_feed():
    decoder, chunk = ttflat.Decoder(OP, revision=REVISION), messages.stream(100) * 2000
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        fed = pool.submit(lambda: [len(decoder.feed(chunk)) for _ in range(5)])
        seen = {decoder.pending}
        while not fed.done():
            seen.add(decoder.pending)
    assert (fed.result(), seen) == ([200_000] * 5, {0})


def test_whole_files_name_their_own_revisions():
    revisions = [ttflat.revision("2025-09-01"), REVISION]
    files = [
        ttflat.dumps({"programs": [{"name": "f"}]}, "ttnn", revision) for revision in revisions
    ]
    batch = pickle.loads(pickle.dumps(fb.TTNNBinary.loads_many(b"".join(files))))
    assert [root.schema_hash for root in batch] == [r.schema_hash["ttnn"] for r in revisions]
    assert batch[:1].columns("programs[0].name")["programs[0].name"].tolist() == ["f"]
    with pytest.raises(ttflat.RevisionError, match="rows 0 and 1"):
        batch.columns("schema_hash")
    with pytest.raises(ttflat.FormatError, match=r"messages\[0\].*found a \.ttsys"):
        fb.TTNNBinary.loads_many(ttflat.system_desc("n150").to_bytes())


def test_select_gives_each_use_in_program_order():
    binary = ttflat.open(needs.corpus_file("programs/wide_resnet50.ttnn"))
    bodies = [op.type for program in binary.root.programs for op in program.operations]
    for table in (fb.Conv2dOp, fb.DeallocateOp):
        assert list(binary.select(table)) == [body for body in bodies if isinstance(body, table)]
    convolutions = binary.select(fb.Conv2dOp)
    assert len(convolutions) == 53
    channels = convolutions.columns("out_channels")["out_channels"]
    assert channels.tolist() == [op.out_channels for op in convolutions]
    assert as_dicts(pickle.loads(pickle.dumps(convolutions[:3]))) == as_dicts(convolutions[:3])
    assert len(binary.select(ttflat.metal.BufferRef)) == 0


def outline_file(name):
    data = ttflat.dumps({"programs": [{"name": name}]}, "ttnn")
    return data.replace(REVISION.schema_hash["ttnn"].encode(), b"5eed" * 16)


def program_names(roots):
    return [root.programs[0].name for root in roots]


def test_a_batch_with_outlines_warns_once_from_the_callers_line():
    data = ttflat.dumps({"programs": []}, "ttnn") + outline_file("a") + outline_file("b")
    with pytest.warns(UserWarning, match=r"messages\[1\].*outline") as caught:
        batch = fb.TTNNBinary.loads_many(data)
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert program_names(batch[1:]) == ["a", "b"]


@pytest.mark.filterwarnings("error")
def test_a_decoder_loses_no_message_to_a_warning_that_is_an_error():
    decoder, third = ttflat.Decoder(fb.TTNNBinary), outline_file("c")
    with pytest.raises(UserWarning, match=r"messages\[0\]"):
        decoder.feed(outline_file("a") + outline_file("b") + third[:9])
    assert program_names(decoder.feed(b"")) == ["a", "b"]
    with pytest.raises(UserWarning, match=r"messages\[2\]"):
        decoder.feed(third[9:])
    with pytest.raises(UserWarning, match=r"messages\[3\]"):
        decoder.feed(outline_file("d"))
    assert program_names(decoder.feed(b"")) == ["c", "d"]
    decoder.close()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("source", [bytes, io.BytesIO])
def test_iter_loads_loses_no_message_to_a_warning_that_is_an_error(source):
    roots = fb.TTNNBinary.iter_loads(source(outline_file("a") + outline_file("b")))
    for index, name in enumerate("ab"):
        with pytest.raises(UserWarning, match=rf"messages\[{index}\]"):
            next(roots)
        assert next(roots).programs[0].name == name
    assert list(roots) == []


@pytest.mark.parametrize("table", ["Program", fb.ProgramBuilder, ttflat.common.Dim2d, ttflat.Table])
def test_select_and_decoder_take_only_the_class_of_a_table(table):
    binary = ttflat.loads(ttflat.dumps({"programs": [{}]}, "ttnn"))
    for function in (binary.select, ttflat.Decoder):
        with pytest.raises(TypeError, match="use the class of a table"):
            function(table)


def test_select_refuses_an_outline():
    with pytest.warns(UserWarning, match="outline"):
        outline = ttflat.loads(outline_file("a"))
    with pytest.raises(ttflat.RevisionError, match="outline"):
        outline.select(fb.Conv2dOp)


def test_a_union_that_has_no_members_still_has_a_column_of_tags():
    old = ttflat.revision("51f6356011")
    batch = fb.EltwiseOp.loads_many(fb.EltwiseOp.dumps_many([{}] * 3, revision=old), revision=old)
    assert list(batch.columns("params_type", fill="absent")["params_type"]) == ["absent"] * 3
