"""Masks, indices, `concat`, `select` and `convert` on batches, and the inputs of `loads_many`."""

import io
import os
import pickle
import random
import sys

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import messages, needs
from support.messages import OP, REVISION, dumps, loads, split

OLD = ttflat.revision("2025-12-01")
MATMUL = {"type_type": "MatmulOp", "type": {"transpose_a": True, "out": {"global_id": 3}}}
CONCAT = {"type_type": "ConcatOp", "type": {"inputs": [{"global_id": 4}, {"global_id": 5}]}}
NOTES = b"table Tag { n: int; } table Note { text: string; tags: [Tag]; } root_type Note;"


def ids(batch, path="input.global_id"):
    return batch.columns(path)[path].tolist()


def operations(rows, revision=REVISION):
    return fb.Operation.loads_many(
        fb.Operation.dumps_many(rows, revision=revision), revision=revision
    )


def compiled(name="mlp"):
    return ttflat.open(needs.ROOT / f"tests/compiled/{name}.ttnn")


def program():
    made = ttflat.TTNNProgram()
    x = made.input((32, 32))
    made.output(made.matmul(made.relu(made.matmul(x, x)), x))
    return ttflat.save(None, made)


def sources(tmp_path):
    """Batches of the same rows, which lie in every kind of place."""
    data = messages.stream(300)
    loads(data).save(tmp_path / "plain.arrow")
    loads(data).save(tmp_path / "packed.arrow", compression="zstd")
    framed = loads(loads(data).to_bytes(framing="u32be"), framing="u32be")
    opened = [ttflat.open_batch(tmp_path / name) for name in ("plain.arrow", "packed.arrow")]
    return [loads(data), framed, loads(data).select(OP), *opened]


@pytest.mark.parametrize("seed", range(12))
def test_any_chain_of_steps_agrees_with_a_list(seed, tmp_path):
    rng = random.Random(seed)
    pool = [(batch, list(range(300))) for batch in sources(tmp_path)]
    for _ in range(12):
        batch, rows = rng.choice(pool)
        if (step := rng.randrange(4)) == 0:
            ends = (rng.randint(-len(rows) - 2, len(rows) + 2) for _ in range(2))
            part = slice(*ends, rng.choice([1, 1, 3, -2]))
            batch, rows = batch[part], rows[part]
        elif step == 1:
            mask = [rng.random() < 0.6 for _ in rows]
            batch, rows = batch[mask], [row for row, kept in zip(rows, mask, strict=True) if kept]
        elif step == 2:
            chosen = [rng.randrange(-len(rows), len(rows)) for _ in rows]
            batch, rows = batch[chosen], [rows[index] for index in chosen]
        else:
            others = rng.choices(pool, k=2)
            batch = ttflat.Batch.concat([batch, *(other for other, _ in others)])
            rows = rows + others[0][1] + others[1][1]
        pool.append((batch, rows))
        expected = messages.dicts(dumps(messages.row(row) for row in rows))
        assert ids(batch) == rows
        assert [view.to_dict() for view in batch] == expected
        assert [batch[index].to_dict() for index in range(0, len(rows), 17)] == expected[::17]
        assert messages.dicts(batch.to_bytes()) == messages.dicts(dumps(batch)) == expected
        assert batch.nbytes == len(batch.to_bytes())
        assert ids(pickle.loads(pickle.dumps(batch, rng.choice([4, 5])))) == rows


def test_rearranged_rows_are_the_same_tables():
    first, second = loads(messages.stream(9)), loads(messages.stream(4))
    joined = ttflat.Batch.concat([first, second])[[10, 2, 10]]
    # Views are equal only if they read the same memory.
    assert list(joined) == [second[1], first[2], second[1]]
    assert joined.to_bytes() == b"".join(split(messages.stream(9))[row] for row in (1, 2, 1))


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_shuffle_gives_the_messages_of_a_list(threads):
    data = dumps(messages.many_columns(100_000))
    items, order = split(data), np.random.default_rng(0).permutation(100_000)
    assert loads(data, threads=threads)[order].to_bytes() == b"".join(items[row] for row in order)


def test_slices_of_rows_from_many_buffers():
    singles = [loads(message) for message in split(messages.stream(200))]
    backwards = ttflat.Batch.concat(singles)[::-1]
    pieces = [backwards[start : start + 3] for start in range(0, 200, 3)]
    assert ids(ttflat.Batch.concat(pieces)) == list(range(200))[::-1]
    assert pieces[1][0] == singles[196][0]


def test_masks_and_indices_come_from_any_array_library():
    pa, pd, pl = (needs.module(name, "arrow") for name in ("pyarrow", "pandas", "polars"))
    batch = loads(messages.stream(4))
    for make in (list, np.array, pa.array, lambda it: pa.chunked_array([it]), pd.Series, pl.Series):
        assert ids(batch[make([True, False, False, True])]) == [0, 3]
        assert ids(batch[make([3, -4])]) == [3, 0]
        assert ids(batch[make([2])]) == [2]
        with pytest.raises(TypeError, match="booleans or integers"):
            batch[make([True, None, False, True])]
    assert ids(batch[range(1, 3)]) == ids(batch[np.array([1, 9, 2, 9], ">u2")[::2]]) == [1, 2]
    assert len(batch[[]]) == 0
    assert batch[np.array(2)] == batch[np.uint8(2)] == batch[2]


@pytest.mark.parametrize(
    ("key", "error", "text"),
    [
        ([0, 4], IndexError, "4 rows, so none at 4"),
        ([-5], IndexError, "none at -5"),
        (1 << 70, IndexError, "none at"),
        (np.array([2**64 - 1], np.uint64), IndexError, "none at 18446744073709551615"),
        ([True, False], IndexError, "4 rows, but the mask has 2"),
        (np.ma.masked_equal([1, 2], 2), ValueError, "masked values"),
        ([0.0], TypeError, "float64"),
        ([[0]], TypeError, "2 dimensions"),
        ((0, 1), TypeError, "tuple"),
        ({0, 1}, TypeError, "integers"),
        (np.True_, TypeError, "bool"),
        (None, TypeError, "NoneType"),
        ("repeats", TypeError, "columns"),
    ],
)
def test_a_bad_key_is_refused(key, error, text):
    with pytest.raises(error, match=text):
        loads(messages.stream(4))[key]


def test_a_row_may_be_repeated_far_beyond_the_size_of_its_buffer():
    batch = loads(dumps([{"out": {"desc": {"shape": [1] * 500}}}]))[np.zeros(60_000, int)]
    assert batch.columns("out.desc.shape")["out.desc.shape"].shape == (60_000, 500)


def test_batches_are_joined_only_if_their_bytes_mean_the_same():
    new, old = operations([MATMUL]), operations([MATMUL], OLD)
    with pytest.raises(ttflat.RevisionError, match=r"batches\[1\].*convert"):
        ttflat.Batch.concat([new, old])
    with pytest.raises(TypeError, match=r"RepeatInterleaveOp, found rows of .*Operation"):
        ttflat.Batch.concat([loads(messages.stream(1)), new[:0]])
    assert ttflat.Batch.concat([new[:0], old]).revision == OLD
    with pytest.raises(TypeError, match="batches to join"):
        ttflat.Batch.concat([new, [MATMUL]])
    with pytest.raises(ValueError, match="at least one"):
        ttflat.Batch.concat([])
    scales = [
        fb.PerTensorScale.loads_many(fb.PerTensorScale.dumps({"scale": 2}, revision=r), revision=r)
        for r in (OLD, REVISION)
    ]
    joined = ttflat.Batch.concat(iter(scales))
    assert (joined.revision, ids(joined, "scale")) == (OLD, [2, 2])


def test_tables_of_a_file_can_be_edited_after_they_are_rearranged():
    first, second = program(), program()
    joined = ttflat.Batch.concat([file.select(fb.Operation) for file in (first, second)])
    last = joined.select(fb.MatmulOp)[[3, 0]][0]
    edited = second.replace({last: {"transpose_b": True}})
    assert [op.transpose_b for op in edited.select(fb.MatmulOp)] == [False, True]


def test_select_finds_tables_at_any_depth_in_the_order_of_the_rows():
    batch = operations([MATMUL, CONCAT, MATMUL])
    assert ids(batch.select(fb.TensorRef), "global_id") == [3, 4, 5, 3]
    assert ids(batch[[1, 0]].select(fb.TensorRef), "global_id") == [4, 5, 3]
    assert list(batch.select(fb.MatmulOp)) == [batch[0].type, batch[2].type]
    nothing = batch.select(fb.Conv2dOp)
    assert (len(nothing), nothing.table, nothing.revision) == (0, fb.Conv2dOp, REVISION)


@pytest.mark.parametrize("name", needs.corpus(lambda entry: entry.get("revisions")))
def test_select_on_stored_rows_finds_what_it_finds_in_the_file(name, tmp_path):
    binary = ttflat.open(needs.corpus_file(name))
    if binary.kind != "ttnn":
        return
    whole = fb.TTNNBinary.loads_many(binary.to_bytes())
    whole.save(tmp_path / "files.arrow", compression="lz4")
    expected = binary.select(fb.Operation)
    for batch in (whole, ttflat.open_batch(tmp_path / "files.arrow")):
        assert batch.select(fb.Operation).to_bytes() == expected.to_bytes()


def test_select_takes_the_classes_of_the_batchs_own_schema():
    schema = ttflat.load_schema(NOTES)
    rows = [{"tags": [{"n": 1}, {"n": 2}]}, {"text": "none"}, {"tags": [{"n": 3}]}]
    batch = schema.root.loads_many(schema.root.dumps_many(rows))
    assert ids(batch.select(schema["Tag"]), "n") == [1, 2, 3]
    with pytest.raises(TypeError, match="not of the batch's schema"):
        batch.select(fb.MatmulOp)
    with pytest.raises(TypeError, match="no revisions"):
        ttflat.convert(batch)


def test_select_refuses_an_outline():
    with pytest.warns(UserWarning, match="schema"):
        files = fb.TTNNBinary.loads_many(needs.ROOT / "tests/compiled/mlp.ttnn")
    with pytest.raises(ttflat.RevisionError, match=r"rows\[0\].*unknown"):
        files.select(fb.Operation)


def test_converted_rows_are_those_of_the_converted_file():
    binary = ttflat.convert(program(), OLD, allow=True)
    file = ttflat.convert(binary, allow=True)
    rows = ttflat.convert(binary.select(fb.Operation), to="newest", allow=True)
    expected = [op.to_dict() for op in file.select(fb.Operation)]
    assert (rows.revision, [op.to_dict() for op in rows]) == (REVISION, expected)
    view = ttflat.convert(binary.select(fb.Operation)[0], allow=True)
    assert view.to_dict() == expected[0]
    assert fb.Operation.dumps(view, revision=REVISION)
    files = ttflat.convert(fb.TTNNBinary.loads_many(binary.to_bytes() * 2), allow=True)
    assert [root.to_dict() for root in files] == [file.root.to_dict()] * 2


@pytest.mark.parametrize("threads", [1, 2])
def test_a_conversion_that_loses_a_row_says_which(threads):
    newer = next(
        member.value
        for member in fb.OpType
        if f"tt.target.ttnn.{member.value}" in REVISION.types().keys() - OLD.types().keys()
    )
    rows = [CONCAT] * 40_000
    rows[20_000] = rows[39_999] = {"type_type": newer, "type": {}}
    data = fb.Operation.dumps_many(rows, revision=REVISION)
    batch = fb.Operation.loads_many(data, revision=REVISION, threads=threads)
    with pytest.raises(ttflat.RevisionError, match=r"Operation.type .*rows\[20000\]") as refusal:
        ttflat.convert(batch, OLD)
    (lost,) = [change for change in refusal.value.changes if change.kind == "lost"]
    assert (lost.count, lost.path) == (2, "rows[20000].type")
    allowed = ttflat.convert(batch, OLD, allow=[change.field for change in refusal.value.changes])
    assert (allowed.changes, allowed[20_000].type) == (refusal.value.changes, None)
    with pytest.raises(ttflat.RevisionError, match=r"Operation\.type"):
        ttflat.convert(batch[20_000], OLD)


def test_a_hash_that_only_a_file_can_derive_is_reported_as_missing():
    old = ttflat.revision("2025-06-15")
    view = fb.LoadCachedOp.loads(fb.LoadCachedOp.dumps({}, revision=old), revision=old)
    with pytest.raises(ttflat.RevisionError, match="program_hash") as refusal:
        ttflat.convert(view)
    assert "derived" not in str(refusal.value)


def test_loads_many_takes_messages_one_by_one():
    pa, pd, pl = (needs.module(name, "arrow") for name in ("pyarrow", "pandas", "polars"))
    data = messages.stream(6)
    items = split(data)
    for given in (
        items,
        map(bytearray, items),
        np.array(items, object),
        pd.Series(items),
        pl.Series(items),
        pa.array([b"left out", *items], pa.large_binary())[1:],
        pa.chunked_array([items[:2], [], items[2:]], pa.binary()),
        io.BytesIO(data),
    ):
        assert loads(given).to_bytes() == data
    assert len(loads([])) == len(loads(pa.chunked_array([], pa.binary()))) == 0
    for bad, text in [
        (pa.array([1]), "binary"),
        (pa.table({"a": items}), "whole table"),
        (7, "int"),
    ]:
        with pytest.raises(TypeError, match=text):
            loads(bad)


def test_an_arrow_column_is_not_copied():
    column = needs.module("pyarrow", "arrow").array(split(messages.stream(6)))
    assert loads(column)[5] == loads(column[4:])[1]


@pytest.mark.parametrize("as_arrow", [False, True])
def test_each_item_must_be_exactly_one_good_message(as_arrow):
    one, two, three = split(messages.stream(3))
    make = needs.module("pyarrow", "arrow").array if as_arrow else list
    for items, text in [
        ([one, two + three], "too long"),
        ([one, two[:-8], two[-8:]], "truncated"),
        ([one, b""], "found 0 bytes"),
        ([one, two[:4] + b"\xff" * (len(two) - 4)], ""),
        ([one, OP.dumps({}, revision=REVISION, framing="plain")], 'framing="plain"'),
    ]:
        with pytest.raises(ttflat.FormatError, match=rf"^messages\[1\].*{text}"):
            loads(make(items))
    with pytest.raises((TypeError, ValueError), match=r"messages\[1\]"):
        loads(make([one, None]))


def test_separate_buffers_may_be_plain():
    note = ttflat.load_schema(NOTES).root
    batch = note.loads_many([note.dumps({"text": text}) for text in "abc"], framing="plain")
    assert ids(batch, "text") == ids(note.loads_many(batch.to_bytes()), "text") == ["a", "b", "c"]
    with pytest.raises(ttflat.FormatError, match='framing="size_prefixed"'):
        note.loads_many([note.dumps({}, framing="size_prefixed")], framing="plain")


@pytest.mark.parametrize("cut", [2, 4, 20])
def test_a_cut_log_says_how_much_of_it_is_good(cut, tmp_path):
    good = messages.stream(7)
    path = tmp_path / "log.bin"
    path.write_bytes(messages.stream(8)[: len(good) + cut])
    text = rf"log.bin: messages\[7\].*the first {len(good)} bytes, with 7 rows, are good"
    with pytest.raises(ttflat.FormatError, match=text):
        loads(path)
    with path.open("rb") as file, pytest.raises(ttflat.FormatError, match=text):
        loads(file)
    rows = OP.iter_loads(path, revision=REVISION)
    assert [next(rows).input.global_id for _ in range(7)] == list(range(7))
    with pytest.raises(ttflat.FormatError, match=text):
        next(rows)


def test_a_pipe_that_has_not_ended_gives_no_partial_batch():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    os.write(writing, messages.stream(3))
    with open(reading, "rb") as pipe, pytest.raises(BlockingIOError):
        loads(pipe)
    os.close(writing)


def test_pandas_never_takes_field_names_for_values():
    pd = needs.module("pandas")
    batch = loads(messages.stream(2))
    with pytest.raises(TypeError, match="columns"):
        pd.DataFrame(batch)
    assert pd.DataFrame(list(batch)).iloc[:, 0].tolist() == list(batch)
    assert pd.DataFrame(batch.columns("repeats"))["repeats"].tolist() == [0, 1]


def test_a_batch_travels_out_of_band_with_no_copy():
    first, second = (loads(dumps(messages.many_columns(rows))) for rows in (60_000, 9_000))
    batch = ttflat.Batch.concat([first[5:], second])
    buffers = []
    head = pickle.dumps(batch, 5, buffer_callback=buffers.append)
    received = pickle.loads(head, buffers=buffers)
    assert (len(buffers), len(head) < 500, len(received)) == (2, True, len(batch))
    assert (received[0], received[-1]) == (first[5], second[-1])
    assert batch.nbytes < sys.getsizeof(batch) < batch.nbytes + 1000
    assert sys.getsizeof(batch[[1, 2]]) < 1000
