"""Batch files: `Batch.save`, `BatchWriter` and `open_batch`. pyarrow and polars are the judges."""

import gc
import io
import json
import os
import pickle
import random
import struct
import subprocess
import sys

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart, commands, messages, needs, stored_batch_files
from support.messages import OP, REVISION, dumps, loads, split

COMPRESSIONS = [None, "zstd", "lz4"]
OLD = ttflat.revision("2025-12-01")
STORED = needs.ROOT / "tests/stored/batch-files-1"
# This many rows fill several record batches.
ROWS = 50_000


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pa():
    return needs.module("pyarrow", "arrow")


def large(rows=ROWS):
    return loads(dumps(messages.many_columns(rows)))


def ids(batch):
    return batch.columns("out.global_id")["out.global_id"]


def saved(batch, **options):
    stream = io.BytesIO()
    batch.save(stream, **options)
    return stream.getvalue()


def rewritten(pa, table, **options):
    """Write `table` as another program would, which keeps only the metadata of its schema."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def with_metadata(pa, batch, **changes):
    table = pa.ipc.open_file(saved(batch)).read_all()
    metadata = table.schema.metadata | {f"ttflat.{k}".encode(): v for k, v in changes.items()}
    kept = {key: value for key, value in metadata.items() if value is not None}
    return rewritten(pa, table.replace_schema_metadata(kept))


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_a_file_comes_back_with_nothing_named_and_other_tools_read_it(compression, pa):
    batch = large()
    batch.save("rows.arrow", compression=compression)
    opened = ttflat.open_batch("rows.arrow")
    assert (opened.table, opened.revision, opened.compression) == (OP, REVISION, compression)
    assert (len(opened), opened.nbytes) == (ROWS, batch.nbytes)
    assert opened.to_bytes() == batch.to_bytes()
    assert [op.out.global_id for op in opened] == list(range(ROWS))
    assert pa.table(opened).equals(pa.table(batch))
    assert (os.path.getsize("rows.arrow") < batch.nbytes) == bool(compression)

    reader = pa.ipc.open_file("rows.arrow")
    assert reader.num_record_batches > 2
    assert reader.read_all().column(0).to_pylist() == split(batch.to_bytes())
    frame = needs.module("polars", "arrow").read_ipc("rows.arrow")
    assert frame.to_series(0).to_list() == split(batch.to_bytes())


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_rows_are_the_same_in_any_order_of_access(compression):
    """Single rows come from the record batch that was decoded last, and other rows do not."""
    batch = large()
    opened = ttflat.open_batch(saved(batch, compression=compression))
    order = np.random.default_rng(0).permutation(ROWS)
    assert opened[order].to_bytes() == batch[order].to_bytes()
    walk = [*order[:40], *range(100, 140)]
    assert [opened[row].to_dict() for row in walk] == [batch[row].to_dict() for row in walk]
    assert opened[123:-456].nbytes == batch[123:-456].nbytes
    with pytest.raises(ValueError, match=r"rows\[49998\].*row 49998"):
        opened[::-1][1:][::-1][np.r_[[1] * 49998, 0]].columns("input.global_id")


def test_an_uncompressed_file_is_read_in_place():
    large().save("rows.arrow")
    opened = ttflat.open_batch("rows.arrow")
    # Views are equal only if they read the same memory.
    assert opened[40_000] == opened[[5, 40_000]][1] == next(iter(opened[40_000:]))
    view = opened[-1]
    loads(b"").save("rows.arrow")
    del opened
    gc.collect()
    assert (view.out.global_id, len(ttflat.open_batch("rows.arrow"))) == (ROWS - 1, 0)


def test_the_files_of_format_1_still_open():
    expected = json.loads((STORED / "rows.json").read_text())
    assert sorted(expected) == sorted(path.name for path in STORED.glob("*.arrow"))
    for name, rows in expected.items():
        opened = ttflat.open_batch(STORED / name)
        assert [json.loads(row.to_json()) for row in opened] == rows
    assert ttflat.open_batch(STORED / "operations.arrow").revision == stored_batch_files.REVISION
    assert len(pickle.loads((STORED / "two-buffers.pickle").read_bytes())) == 3


def test_arrow_data_pickles(pa):
    notes = stored_batch_files.notes()
    table, schema = pickle.loads((STORED / "arrow.pickle").read_bytes())
    assert (pa.table(table), schema) == (pa.table(notes), notes.table.arrow_schema())
    for data in (large().to_arrow(), stored_batch_files.operations().to_arrow(), ttflat.ops([])):
        again, schema = pickle.loads(pickle.dumps((data, data.schema)))
        assert pa.table(again).equals(pa.table(data), check_metadata=True)
        assert schema == data.schema
        assert sys.getsizeof(data) > pa.table(data).nbytes / 2


def test_a_file_of_a_loaded_schema_needs_no_fbs():
    stored_batch_files.notes().save("notes.arrow")
    code = (
        "import ttflat; b = ttflat.open_batch('notes.arrow'); print(b[1].text, b.schema.identifier)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"two", b"b'NOTE'"]
    assert ttflat.open_batch("notes.arrow").table is stored_batch_files.notes().table


@pytest.mark.parametrize("revision", ["ffffffffff", REVISION.id, None])
def test_the_layout_in_the_file_decides_and_not_the_catalog(revision, pa):
    """A later catalog may have revisions that this one lacks, or may correct one."""
    batch = stored_batch_files.operations()
    opened = ttflat.open_batch(with_metadata(pa, batch, revision=revision))
    for rows in (opened, pickle.loads(pickle.dumps(opened)), ttflat.open_batch(saved(opened))):
        assert [op.to_dict() for op in rows] == [op.to_dict() for op in batch]
    assert opened.table is fb.Operation
    converted = (ttflat.convert(rows, allow=True).to_bytes() for rows in (opened, batch))
    assert len(set(converted)) == 1


def test_whole_files_keep_their_own_revisions():
    files = [ttflat.system_desc("n150", revision) for revision in (OLD, REVISION)]
    root = ttflat.common.SystemDescRoot
    with ttflat.BatchWriter("systems.arrow", root) as writer:
        writer.write([files[0].root])
        writer.write(root.loads_many(files[1].to_bytes()))
    opened = ttflat.open_batch("systems.arrow")
    assert [row.to_dict() for row in opened[[1, 0]]] == [f.root.to_dict() for f in files[::-1]]
    assert (opened.revision, ttflat.check(opened)) == (None, [])


@pytest.mark.parametrize("compression", COMPRESSIONS)
@pytest.mark.parametrize("kind", ["binary", "large_binary", "binary_view"])
def test_a_file_that_pyarrow_filtered_and_extended_opens(compression, kind, pa):
    table = pa.ipc.open_file(saved(large())).read_all().take(np.arange(0, ROWS, 7))
    column = table.column(0).cast(getattr(pa, kind)())
    table = table.set_column(0, "m", column).append_column("n", [["x"] * len(table)])
    opened = ttflat.open_batch(rewritten(pa, table, compression=compression))
    assert ids(opened).tolist() == list(range(0, ROWS, 7))
    assert (opened.nbytes, opened.other_columns) == (len(opened.to_bytes()), ["n"])


def test_the_command_line_loses_no_column_and_writes_no_misleading_name(pa, tmp_path):
    table = pa.ipc.open_file(saved(large(2))).read_all().append_column("score", [[1, 2]])
    (tmp_path / "scored.arrow").write_bytes(data := rewritten(pa, table))
    done = commands.cli_line("convert scored.arrow --to 2025-12-01 -o scored.arrow", status=1)
    assert "(score)" in done.stderr
    assert (tmp_path / "scored.arrow").read_bytes() == data
    (tmp_path / "a.jsonl").write_text("{}")
    commands.cli_line("build a.jsonl --table Operation --revision newest -o a.parquet", status=2)
    assert not os.path.exists("a.parquet")


def test_a_writer_takes_every_form_and_keeps_the_revision_of_its_first_rows(pa):
    first = OP.loads(OP.dumps({"out": {"global_id": 0}}, revision=OLD), revision=OLD)
    with ttflat.BatchWriter("rows.arrow", OP, compression="LZ4") as writer:
        assert writer.write([]) == 0
        assert writer.write([first]) == 1
        assert writer.write({"out.global_id": [1, 2]}) == 2
        writer.write(pa.table({"out.global_id": [3]}))
        writer.write({"out": {"global_id": row}} for row in (4, 5))
        writer.write(OP.loads_many(OP.dumps_many([first]), revision=OLD))
        writer.write({"repeats": [2]}, like={"out": {"global_id": 6}})
        assert os.listdir() != ["rows.arrow"]
    opened = ttflat.open_batch("rows.arrow")
    assert (opened.revision, ids(opened).tolist()) == (OLD, [0, 1, 2, 3, 4, 5, 0, 6])
    with pytest.raises(ValueError, match="closed"):
        writer.write([{}])
    writer.close()
    ttflat.BatchWriter("empty.arrow", OP).close()
    assert ttflat.open_batch("empty.arrow").revision == REVISION


def test_a_refused_write_adds_nothing_and_loses_nothing():
    with ttflat.BatchWriter("rows.arrow", fb.Operation, revision=REVISION) as writer:
        writer.write([{"loc_info": "a"}])
        with pytest.raises(TypeError, match=r"rows\[1\]"):
            writer.write([{"loc_info": "b"}, {"loc_info": 5}])
        with pytest.raises(ttflat.RevisionError, match="convert"):
            writer.write(stored_batch_files.operations())
        with pytest.raises(TypeError, match="RepeatInterleaveOp"):
            writer.write(large(3))
        writer.write([{"loc_info": "c"}])
    assert [op.loc_info for op in ttflat.open_batch("rows.arrow")] == ["a", "c"]


def damaged_at_the_end(compression=None):
    data = bytearray(saved(large(), compression=compression))
    footer = struct.unpack_from("<i", data, len(data) - 10)[0]
    data[-footer - 200] ^= 1
    return bytes(data)


def test_a_file_is_whole_or_absent():
    large(3).save("rows.arrow")
    with pytest.raises(ZeroDivisionError), ttflat.BatchWriter("rows.arrow", OP) as writer:
        writer.write(large()) / 0
    with pytest.raises(ttflat.FormatError):
        ttflat.open_batch(damaged_at_the_end()).save("rows.arrow")

    # This copy fails only after its first window, so the writer cannot go on.
    source = ttflat.Batch.concat([ttflat.open_batch(saved(large()))] * 6)
    writer = ttflat.BatchWriter("rows.arrow", OP)
    with pytest.raises(ttflat.FormatError):
        writer.write(ttflat.Batch.concat([source, ttflat.open_batch(damaged_at_the_end())]))
    with pytest.raises(ValueError, match="cannot be completed"):
        writer.close()

    with pytest.warns(RuntimeWarning, match="never closed"):
        ttflat.BatchWriter("rows.arrow", OP).write([{}])
    assert (os.listdir(), len(ttflat.open_batch("rows.arrow"))) == (["rows.arrow"], 3)


@needs.linux
def test_a_full_disk_is_an_error():
    with pytest.raises(OSError, match="/dev/full"):
        large().save("/dev/full")


def test_a_file_may_be_replaced_by_its_own_rows():
    large().save("rows.arrow")
    ttflat.open_batch("rows.arrow")[::-2].save("rows.arrow", compression="zstd")
    assert ids(ttflat.open_batch("rows.arrow")).tolist() == list(range(ROWS))[::-2]


def test_another_kind_of_file_is_not_replaced(pa):
    with open("table.arrow", "wb") as file:
        file.write(rewritten(pa, pa.table({"a": [1]})))
    ttflat.system_desc("n150").save("n150.ttsys")
    for name in ("table.arrow", "n150.ttsys"):
        with pytest.raises(ttflat.OverwriteError, match="a batch file must not replace"):
            ttflat.BatchWriter(name, OP)
    large(1).save("rows.arrow")
    with pytest.raises(ttflat.OverwriteError, match="this is a batch file"):
        ttflat.save_ops("rows.arrow", [])


@needs.linux
def test_a_writer_that_failed_never_closes_in_silence():
    # The long layout of the first table fails in `write`, and the short one in `close`.
    for table in (OP, stored_batch_files.notes().table):
        writer = ttflat.BatchWriter("/dev/full", table)
        with pytest.raises(OSError, match="/dev/full"):
            writer.write([{}]) and writer.close()
        for call in (writer.close, lambda writer=writer: writer.write([{}])):
            with pytest.raises(ValueError, match="cannot be completed"):
                call()


def write_around_a_fork(path):
    with ttflat.BatchWriter(path, OP) as writer:
        writer.write([{}])
        if (child := os.fork()) == 0:
            try:
                writer.write([{}])
            except ValueError:
                del writer._native
                os._exit(0)
            os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
    assert len(ttflat.open_batch(path)) == 1


@needs.linux
def test_a_forked_child_neither_writes_nor_removes_the_file(tmp_path):
    apart.run(write_around_a_fork, tmp_path / "rows.arrow")


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_damage_is_found_when_its_rows_are_used(compression, tmp_path):
    (tmp_path / "rows.arrow").write_bytes(damaged_at_the_end(compression))
    opened = ttflat.open_batch("rows.arrow")
    assert (len(opened), opened[0].out.global_id, len(ids(opened[:1000]))) == (ROWS, 0, 1000)
    for use in (lambda: opened[-1], lambda: ids(opened[[0, -1]]), opened.to_bytes):
        with pytest.raises(ttflat.FormatError, match=r"rows.arrow: rows \d+ to 49999: .*damaged"):
            use()
    rows, seen = iter(opened), []
    for _ in range(2):
        with pytest.raises(ttflat.FormatError):
            seen.extend(op.out.global_id for op in rows)
    assert seen == list(range(len(seen)))
    assert len(seen) > ROWS // 2
    for target in ("rows.arrow", tmp_path, opened):
        assert [finding.rule for finding in ttflat.check(target)] == ["format"]


def test_messages_are_verified_where_there_is_no_checksum(pa):
    table = pa.ipc.open_file(saved(large(3))).read_all()
    good = table.column(0).to_pylist()
    for bad in (good[1][:4] + b"\x7f" * (len(good[1]) - 4), good[1] * 2, None):
        changed = table.set_column(0, "message", [[good[0], bad, good[2]]])
        opened = ttflat.open_batch(rewritten(pa, changed))
        assert ids(opened[[2, 0]]).tolist() == [2, 0]
        for rows in (opened, opened[[2, 1]]):
            with pytest.raises(ttflat.FormatError, match=r"messages\[1\]"):
                ids(rows)


def test_check_reads_the_enums_that_the_verifier_passes():
    table = fb.MemoryConfig
    values = [table.dumps({"buffer_type": name}, revision=REVISION) for name in ("L1", "L1Small")]
    bad = bytes(99 if a != b else a for a, b in zip(*values, strict=True))
    table.loads_many([values[0], bad], revision=REVISION).save("rows.arrow")
    (finding,) = ttflat.check("rows.arrow")
    assert finding.message.startswith("rows[1]")


def test_check_reads_the_enums_of_each_row_that_was_selected_from_one_buffer():
    def tensor(buffer_type):
        memory = {"memory_config": {"buffer_type": buffer_type}}
        return {"desc": {"layout": {"memory_desc": memory}}}

    table = fb.MatmulOp
    rows = [{"a": tensor("L1"), "b": tensor(name)} for name in ("L1Small", "Trace")]
    values = [table.dumps(row, revision=REVISION) for row in rows]
    bad = bytes(99 if a != b else a for a, b in zip(*values, strict=True))
    configs = table.loads_many([values[0], bad], revision=REVISION).select(fb.MemoryConfig)
    assert ttflat.check(configs[:3]) == []
    (finding,) = ttflat.check(configs)
    assert finding.message.startswith("rows[3]")


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_no_changed_byte_gives_a_wrong_row(compression):
    batch = stored_batch_files.notes()
    data, expected = saved(batch, compression=compression), [row.to_dict() for row in batch]
    rng, refused = random.Random(0), 0
    for position in range(len(data)):
        for flip in (1 << rng.randrange(8), 0xFF):
            changed = bytearray(data)
            changed[position] ^= flip
            try:
                assert [row.to_dict() for row in ttflat.open_batch(changed)] == expected, position
            except ttflat.Error:
                refused += 1
    assert refused > len(data) // 2
    for size in range(len(data)):
        with pytest.raises(ttflat.FormatError):
            ttflat.open_batch(data[:size])


def test_a_foreign_file_is_named_for_what_it_is(pa):
    table = pa.table({"a": [b"x"]})
    parquet, stream = io.BytesIO(), io.BytesIO()
    needs.module("pyarrow.parquet", "arrow").write_table(table, parquet)
    pa.ipc.new_stream(stream, table.schema).close()
    numbers = pa.table({"a": [1]}, metadata=pa.ipc.open_file(saved(large(1))).schema.metadata)
    for data, text in [
        (b"", "an empty file"),
        (messages.stream(2), "bare messages.*loads_many"),
        (ttflat.system_desc("n150").to_bytes(), "a system descriptor"),
        (parquet.getvalue(), "a Parquet file"),
        (stream.getvalue(), "an Arrow stream"),
        (rewritten(pa, table), "an Arrow table without the metadata"),
        (rewritten(pa, numbers), "first column .* binary"),
        (saved(large(1))[:-1], "cut short"),
        (with_metadata(pa, large(1), version="2"), 'format "2"; upgrade'),
        (with_metadata(pa, large(1), layout=None), "lacks the layout"),
        (with_metadata(pa, large(1), layout="/etc/passwd"), "in the layout"),
    ]:
        with pytest.raises(ttflat.FormatError, match=text):
            ttflat.open_batch(data)


def test_other_readers_point_to_open_batch():
    large(1).save("rows.arrow")
    for read in (ttflat.open, ttflat.load_tensor, loads):
        with pytest.raises(ttflat.FormatError, match="open_batch"):
            read("rows.arrow")
    assert len(ttflat.files.open_any("rows.arrow")) == 1


def test_a_folder_has_batch_files_beside_other_arrow_tables(pa, tmp_path):
    large(1).save("own.arrow")
    (tmp_path / "rewritten.feather").write_bytes(with_metadata(pa, large(1)))
    (tmp_path / "cut.ARROW").write_bytes(b"ARR")
    (tmp_path / "other.arrow").write_bytes(rewritten(pa, pa.table({"a": [1]})))
    os.symlink("nowhere", "lost.arrow")
    names, skipped = ttflat.files.walk(".")
    batches = [os.path.basename(name) for name in names if ttflat.files.is_batch_file(name)]
    assert batches == ["cut.ARROW", "own.arrow", "rewritten.feather"]
    assert [finding.file for finding in skipped] == ["./lost.arrow"]
    assert [finding.file for finding in ttflat.check(".")] == ["./cut.ARROW", "./lost.arrow"]


@pytest.mark.parametrize("compression", ["zstd", "lz4"])
@pytest.mark.parametrize("has_index", [False, True])
def test_a_compressed_file_cannot_claim_more_than_the_limit(compression, has_index, pa):
    batch = large(1000)
    data = saved(batch, compression=compression)
    if not has_index:
        data = rewritten(pa, pa.ipc.open_file(data).read_all(), compression=compression)
    # The size of the messages stands before the magic number of their compressed frame.
    magic = {"zstd": b"\x28\xb5\x2f\xfd", "lz4": b"\x04\x22\x4d\x18"}[compression]
    size, claim = (struct.pack("<q", size) + magic for size in (batch.nbytes, 1 << 30))
    with pytest.raises(ttflat.LimitError, match="at most 1073741824 bytes"):
        ttflat.open_batch(data.replace(size, claim))[0]


def test_rows_cannot_claim_memory_by_sharing_their_bytes(pa):
    table = pa.ipc.open_file(saved(large(1))).read_all()
    one = table.column(0).chunk(0).cast(pa.binary_view())
    views = pa.py_buffer(one.buffers()[1].to_pybytes()[:16] * 500)
    column = pa.Array.from_buffers(pa.binary_view(), 500, [None, views, one.buffers()[2]])
    shared = pa.table({"message": column}, metadata=table.schema.metadata)
    with pytest.raises(ttflat.LimitError, match="share their bytes"):
        ttflat.open_batch(rewritten(pa, shared, compression="zstd"))[0]


def test_a_batch_file_is_not_searched_by_address():
    opened = ttflat.open_batch(saved(large(3), compression="lz4"))
    for search in (opened.index, opened.count, opened.__contains__):
        with pytest.raises(TypeError, match="to_dict"):
            search(opened[0])


def peak_memory():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM"))


def go_through_a_large_file(path, compression):
    blob = ttflat.load_schema(b"table Blob { n: int; data: [ubyte]; } root_type Blob;").root
    rows, data = 40_000, bytes(10_000)
    before = peak_memory()
    with ttflat.BatchWriter(path, blob, compression=compression) as writer:
        for start in range(0, rows, 500):
            writer.write({"n": np.arange(start, start + 500), "data": data})
    opened = ttflat.open_batch(path)
    assert opened.nbytes > 400e6
    assert opened.columns("n")["n"].tolist() == [row.n for row in opened] == list(range(rows))
    assert opened[::-50].columns("n")["n"].tolist() == list(range(rows))[::-50]
    if compression:
        # None of these may keep its whole record batch.
        few = range(0, rows, 100)
        views, slices = [opened[row] for row in few], [opened[row : row + 2] for row in few]
        assert [view.n for view in views] == list(few)
        assert len(ttflat.Batch.concat(slices).columns("n")["n"]) == 800
    assert opened[[7] * rows].columns("n")["n"].tolist() == [7] * rows
    opened.save(os.devnull)
    assert ttflat.check(opened) == []
    assert peak_memory() - before < 120e6


@needs.linux
@pytest.mark.parametrize("compression", [None, "lz4"])
def test_memory_does_not_grow_with_the_file(compression, tmp_path):
    apart.run(go_through_a_large_file, tmp_path / "large.arrow", compression)
    os.remove(tmp_path / "large.arrow")


def pick_the_large_rows(path):
    blob = ttflat.load_schema(b"table Blob { n: int; data: [ubyte]; } root_type Blob;").root
    group = blob.loads_many(blob.dumps_many([{"data": bytes(1_000_000)}] + [{}] * 200))
    ttflat.Batch.concat([group] * 700).save(path, compression="lz4")
    sizes = [window.nbytes for window in ttflat.open_batch(path)[::201].windows()]
    assert sum(sizes) == 700 * group[:1].nbytes
    assert max(sizes) <= 512 << 20


def test_a_window_stays_bounded_if_its_rows_are_far_larger_than_the_mean(tmp_path):
    apart.run(pick_the_large_rows, tmp_path / "uneven.arrow")
