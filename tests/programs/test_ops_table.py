"""`ttflat.ops`, `ttflat.save_ops`, and `ttflat ops` with several files."""

import json
import math
import os
import shutil
import struct
import subprocess
import sys
import threading
import warnings

import pytest

import ttflat
from support import needs, outlines
from support.commands import COMMAND, cli
from support.outlines import COMPILED

pytestmark = pytest.mark.filterwarnings("ignore:.*opens as an outline")

MLP = COMPILED / "mlp.ttnn"
REAL_FOLDERS = ["compiled", "programs", "newer"]


@pytest.fixture
def pa():
    for part in ("parquet", "feather"):
        needs.module(f"pyarrow.{part}", "arrow")
    return needs.module("pyarrow", "arrow")


@pytest.fixture
def duckdb():
    return needs.module("duckdb", "duckdb")


def real_folder(name):
    return COMPILED if name == "compiled" else needs.corpus_file(name)


def matmul(path, rows=32, program="main"):
    p = ttflat.TTNNProgram(program)
    p.output(p.matmul(p.input((rows, 64)), p.input((64, 96))))
    path.parent.mkdir(parents=True, exist_ok=True)
    ttflat.save(path, [p])
    return ttflat.open(path)


def long_program(path, length):
    p = ttflat.TTNNProgram()
    x = p.input((32, 32))
    for _ in range(length):
        x = p.relu(x)
    ttflat.save(path, [p])


def links(target, folder, count):
    folder.mkdir()
    for number in range(count):
        (folder / f"{number:05}.ttnn").symlink_to(target)
    return folder


def plain(value):
    """A value of `Binary.ops` as it should come back from Arrow and JSON."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def expected_rows(binary, *arguments):
    columns = binary.ops(*arguments)
    start = {
        "file": binary.path and str(binary.path),
        "revision": binary.revision.id if binary.exact else None,
    }
    rows = zip(*columns.values(), strict=True)
    return [start | plain(dict(zip(columns, cells, strict=True))) for cells in rows]


def strict_json(text):
    def no_repeats(pairs):
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)

    return json.loads(text, parse_constant=pytest.fail, object_pairs_hook=no_repeats)


def rows_of(pa, table):
    rows = pa.table(table).to_pylist()
    return [row | {"attributes": strict_json(row["attributes"] or "null")} for row in rows]


def column(pa, table, name):
    return pa.table(table)[name].to_pylist()


@pytest.mark.parametrize("folder", REAL_FOLDERS)
def test_real_programs_have_the_values_of_binary_ops(folder, pa):
    folder = real_folder(folder)
    paths = sorted(folder.glob("*.tt[nm]*"))
    expected = [row for path in paths for row in expected_rows(ttflat.open(path))]
    # `repr` also tells 1 from 1.0 and from True, and compares the order of the keys.
    assert list(map(repr, rows_of(pa, ttflat.ops(folder)))) == list(map(repr, expected))


@pytest.mark.parametrize("folder", REAL_FOLDERS)
def test_real_programs_pass_through_parquet_and_polars(folder, pa, tmp_path):
    polars = needs.module("polars")
    paths = ttflat.find_programs(real_folder(folder))
    for number, path in enumerate(paths):
        ops = ttflat.ops(path)
        table = pa.table(ops)
        table.validate(full=True)
        assert polars.DataFrame(ops).to_arrow() == table
        part = tmp_path / f"{number:02}.parquet"
        if number % 2:
            polars.DataFrame(ops).write_parquet(part)
        else:
            pa.parquet.write_table(table, part)
        assert pa.parquet.read_table(part) == table
    whole = pa.table(ttflat.ops(paths))
    assert pa.parquet.read_table(tmp_path) == whole
    assert polars.read_parquet(tmp_path / "*.parquet").to_arrow() == whole


@pytest.mark.parametrize("folder", REAL_FOLDERS)
def test_duckdb_parses_the_attributes_of_real_programs(folder, duckdb):
    ops = ttflat.ops(real_folder(folder))
    query = "select count(*) from ops where json_type(attributes) = 'OBJECT'"
    assert duckdb.sql(query).fetchall() == [(len(ops),)]


def test_the_type_is_fixed(pa):
    text, number = pa.large_string(), pa.int64()
    items = {
        "s": number,
        "_shapes": pa.large_list(number),
        "_bytes": pa.uint64(),
        **dict.fromkeys(["_dtypes", "_layouts", "_buffer_types", "_shard_specs"], text),
    }
    types = {"index": number} | {
        side + suffix: pa.large_list(item)
        for side in ("input", "output")
        for suffix, item in items.items()
    }
    names = ["file", "revision", *ttflat.open(MLP).ops()]
    expected = pa.schema(
        [(name, types.get(name, text)) for name in names], {"ttflat.ops_format": "1"}
    )
    for nothing in ([], outlines.from_text(), ttflat.system_desc("n150")):
        table = pa.table(ttflat.ops(nothing))
        assert table.num_rows == 0
        assert table.schema.equals(expected, check_metadata=True)
    assert pa.schema(ttflat.ops(MLP)).equals(expected, check_metadata=True)


def test_duckdb_finds_matmul_shapes_across_revisions_and_outlines(duckdb, tmp_path):
    new = matmul(tmp_path / "new.ttnn", 128)
    old = ttflat.strip(ttflat.convert(matmul(tmp_path / "other.ttnn", 160), to="2026-06-01"))
    assert "MatmulOp" in old.ops()["name"]
    ops = ttflat.ops([MLP, new, old, MLP])
    query = """select distinct revision, input_shapes[1], input_shapes[2] from ops
        where name in ('ttnn.matmul', 'MatmulOp') order by 2"""
    first, second = ttflat.open(MLP).ops(name="matmul")["input_shapes"]
    assert old.revision != new.revision
    assert duckdb.sql(query).fetchall() == [
        (None, *plain(first)),
        (None, *plain(second)),
        (new.revision.id, [128, 64], [64, 96]),
        (old.revision.id, [160, 64], [64, 96]),
    ]
    both = duckdb.sql("select count(*) from (from ops union all from ops)")
    assert both.fetchall() == [(2 * len(ops),)]


def test_attributes_are_strict_json_with_exact_numbers(pa, duckdb):
    attributes = (
        "big = 18446744073709551615 : ui64, twice = 1, tenth = 1.000000e-01 : f32, twice = 2, "
        "odd = [0x7F800000 : f32, 0xFF800000 : f32, {x = 0x7FC00000 : f32}], none = {}, "
        r'text = "a\22\0A\00"'
    )
    binary = outlines.from_text(
        f'%0 = "ttnn.full"() <{{{attributes}}}> : () -> {outlines.tensor_type(32, 32)}'
    )
    ops = ttflat.ops(binary)
    assert rows_of(pa, ops) == expected_rows(binary)
    assert rows_of(pa, ops)[0]["attributes"] == {
        "big": 2**64 - 1,
        "twice": 2,
        "tenth": 0.10000000149011612,
        "odd": ["inf", "-inf", {"x": "nan"}],
        "none": {},
        "text": 'a"\n\0',
    }
    query = "select (attributes->>'big')::ubigint, (attributes->>'$.odd[1]')::double from ops"
    assert duckdb.sql(query).fetchall() == [(2**64 - 1, -math.inf)]


def test_unparsed_operations_are_null_and_warned_of(pa):
    binary = outlines.from_text("// one", "// two")
    with pytest.warns(UserWarning, match=r"<binary 1> \(and 1 more\): the MLIR text of 4 op"):
        ops = ttflat.ops([MLP, binary, binary])
    assert rows_of(pa, ops)[-2:] == expected_rows(binary)
    assert column(pa, ops, "input_shapes")[-1] is column(pa, ops, "attributes")[-1] is None


def test_outlines_give_one_warning_on_the_calling_thread(tmp_path, monkeypatch):
    monkeypatch.setenv("TTFLAT_THREADS", "4")
    folder = links(MLP, tmp_path / "many", 150)
    seen = []
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = lambda *given: seen.append((threading.get_ident(), *given))
        ttflat.ops(folder)
    ((thread, message, _, file, *_),) = seen
    assert (thread, file) == (threading.get_ident(), __file__)
    assert str(message).startswith(f"{folder}/00000.ttnn (and 149 more): its schema is unknown")


def test_any_iterable_keeps_its_order(pa, tmp_path):
    opened = matmul(tmp_path / "in/a.ttnn")
    given = [str(MLP), ttflat.loads(opened.to_bytes()), tmp_path / "in", opened]
    files = column(pa, ttflat.ops(iter(given), name="matmul*"), "file")
    assert files == [str(MLP), str(MLP), None, str(opened.path), str(opened.path)]


@pytest.mark.parametrize("wrong", [None, 3, b"a.ttnn", [MLP, 3], [[MLP]]])
def test_other_things_than_paths_are_refused(wrong):
    with pytest.raises(TypeError, match="expected a path or a Binary"):
        ttflat.ops(wrong)


def test_a_missing_program_is_an_error_only_for_a_single_file(pa, tmp_path):
    a, b = matmul(tmp_path / "a.ttnn"), matmul(tmp_path / "b.ttnn", program="forward")
    for many in (tmp_path, [a, b.path]):
        assert rows_of(pa, ttflat.ops(many, "for*")) == expected_rows(b)
        assert len(ttflat.ops(many, program=0)) == len(ttflat.ops(many))
        assert len(ttflat.ops(many, program=1)) == 0
    for single in (a, a.path):
        with pytest.raises(ValueError, match=r'a\.ttnn: no program is called "forward"'):
            ttflat.ops(single, "forward")


def test_a_revision_is_taken_as_open_takes_it(pa, tmp_path):
    binary = matmul(tmp_path / "a.ttnn")
    outlines.of(binary).save(tmp_path / "a.ttnn")
    ops = ttflat.ops(tmp_path, name="MatmulOp", revision=binary.revision)
    assert column(pa, ops, "revision") == [binary.revision.id]
    with pytest.raises(ValueError, match="already open"):
        ttflat.ops([binary], revision="newest")


def test_a_folder_is_searched_for_programs_alone(pa, tmp_path):
    names = ["a/deep/x.TTNN", "b.ttnn", "c.Ttm"]
    for name in reversed(names):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(MLP, tmp_path / name)
    for name in ("._b.ttnn", "notes.txt", "machine.ttsys", "w.tensorbin"):
        (tmp_path / name).write_text("not a program")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert ttflat.find_programs(tmp_path) == [tmp_path / name for name in names]
    files = column(pa, ttflat.ops(tmp_path, name="tanh"), "file")
    assert files == [str(tmp_path / name) for name in names]


def test_whatever_would_leave_a_gap_is_an_error(tmp_path):
    ttflat.system_desc("n150").save(tmp_path / "n150.ttsys")
    with pytest.raises(ValueError, match=r"no \.ttnn or \.ttm file"):
        ttflat.ops([MLP, tmp_path])
    with pytest.raises(FileNotFoundError, match="absent"):
        ttflat.ops([MLP, tmp_path / "absent"])
    shutil.copy(MLP, tmp_path)
    bad = tmp_path / "z.ttnn"
    for make, error in [
        (lambda: bad.write_bytes(MLP.read_bytes()[:999]), ttflat.FormatError),
        (bad.touch, ttflat.FormatError),
        (lambda: bad.symlink_to("nowhere"), OSError),
        (lambda: os.mkfifo(bad), OSError),
        (lambda: matmul(bad, program="n" * 4097), ttflat.LimitError),
    ]:
        make()
        with pytest.raises(error, match=r"z\.ttnn"):
            ttflat.ops(tmp_path)
        bad.unlink()


@needs.linux
def test_names_that_are_not_utf8_stay_distinct(pa, tmp_path):
    for name in (b"\xfe.ttnn", b"\xff\xc3\xa9.ttnn"):
        shutil.copy(MLP, tmp_path / os.fsdecode(name))
    expected = [f"{tmp_path}/\\xfe.ttnn", f"{tmp_path}/\\xffé.ttnn"]
    assert column(pa, ttflat.ops(tmp_path, name="tanh"), "file") == expected
    rows = json.loads(cli("ops", tmp_path, "--name", "tanh", "--json").stdout)
    assert [row["file"] for row in rows] == expected


def test_the_saved_file_is_the_table_on_any_number_of_threads(pa, tmp_path, monkeypatch):
    folder = links(COMPILED / "attention.ttnn", tmp_path / "many", 60)
    table = pa.table(ttflat.ops(folder))
    assert column(pa, table, "file") == sorted(column(pa, table, "file"))
    output, written = tmp_path / "ops.arrow", set()
    for threads in ("1", "3"):
        monkeypatch.setenv("TTFLAT_THREADS", threads)
        calls = []
        rows = ttflat.save_ops(output, folder, progress=lambda *call, to=calls: to.append(call))
        assert rows == table.num_rows
        assert (calls[0], calls[-1]) == ((0, 60), (60, 60))
        assert len(calls) > 2
        written.add(output.read_bytes())
    assert len(written) == 1
    assert pa.feather.read_table(output).equals(table, check_metadata=True)
    assert ttflat.save_ops(output, []) == 0
    assert pa.feather.read_table(output) == table.slice(0, 0)


def test_a_failure_keeps_the_old_output(tmp_path):
    output = tmp_path / "out/ops.arrow"
    output.parent.mkdir()
    ttflat.save_ops(output, MLP)
    before = output.read_bytes()

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ttflat.save_ops(output, COMPILED, progress=interrupt)
    (tmp_path / "bad.ttnn").write_bytes(b"bad")
    assert "bad.ttnn" in cli("ops", COMPILED, tmp_path, "-o", output, status=1).stderr
    assert (output.read_bytes(), list(output.parent.iterdir())) == (before, [output])


def test_inputs_and_files_of_other_kinds_are_not_replaced(pa, tmp_path):
    program = matmul(tmp_path / "in/a.ttnn").path
    (tmp_path / "link.arrow").symlink_to(program)
    (tmp_path / "notes").write_text("mine")
    messages = pa.table({"message": [b""]}).replace_schema_metadata({"ttflat.version": "1"})
    pa.feather.write_feather(messages, tmp_path / "batch.arrow")
    for name, reason in [
        ("link.arrow", "the input"),
        ("notes", "text"),
        ("batch.arrow", "batch f"),
    ]:
        before = (tmp_path / name).read_bytes()
        with pytest.raises(ttflat.OverwriteError, match=reason):
            ttflat.save_ops(tmp_path / name, program.parent)
        cli("ops", program.parent, "-o", tmp_path / name, status=1)
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("name", ["ops.parquet", "ops.CSV", "ops.json", "ops.arrow.gz"])
def test_a_misleading_name_is_refused(name, tmp_path):
    assert "name it .arrow" in cli("ops", MLP, "-o", tmp_path / name, status=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_the_command_writes_to_a_file_or_to_standard_output(pa, tmp_path):
    cli("ops", COMPILED, "--name", "add", "-o", tmp_path / "ops.FEATHER")
    expected = pa.table(ttflat.ops(COMPILED, name="add"))
    assert pa.feather.read_table(tmp_path / "ops.FEATHER") == expected
    piped = cli("ops", COMPILED, "--name", "add", "-o", "-", text=False).stdout
    assert piped == (tmp_path / "ops.FEATHER").read_bytes()
    cli("ops", MLP, "--program", "absent", "-o", tmp_path / "a.arrow", status=1)
    for flag in ("--json", "--long"):
        cli("ops", MLP, flag, "-o", tmp_path / "a.arrow", status=2)


@pytest.mark.parametrize("flags", ["", "--json", "-o -"])
def test_a_closed_pipe_ends_the_command_quietly(flags, tmp_path):
    long_program(tmp_path / "a.ttnn", 3000)
    line = f'set -o pipefail; "$0" -m ttflat ops . {flags} | head -c 1'
    done = subprocess.run(["bash", "-c", line, sys.executable], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr, len(done.stdout)) == (0, b"", 1)


def test_each_listing_names_its_file(tmp_path):
    a, b = tmp_path / "a.ttnn", tmp_path / "b\x1b.ttnn"
    matmul(a)
    matmul(b, 64, "forward")
    first = f"{a}:\n{cli('ops', a).stdout}"
    second = f"{ttflat.files.printable(str(b))}:\n{cli('ops', b).stdout}"
    assert cli("ops", a, b).stdout == cli("ops", tmp_path).stdout == f"{first}\n{second}"
    assert cli("ops", tmp_path, "--program", "forward").stdout == second


def test_json_stays_one_document_despite_a_bad_file(pa, tmp_path):
    matmul(tmp_path / "a.ttnn")
    expected = rows_of(pa, ttflat.ops([tmp_path, MLP]))
    assert strict_json(cli("ops", tmp_path, MLP, "--json").stdout) == expected
    assert strict_json(cli("ops", tmp_path, MLP, "--json", "--program", "7").stdout) == []
    (tmp_path / "b.ttnn").write_bytes(b"bad")
    done = cli("ops", tmp_path, MLP, "--json", status=1)
    assert strict_json(done.stdout) == expected
    assert "b.ttnn" in done.stderr


PEAK = """
import sys, ttflat
ttflat.save_ops(sys.argv[1], sys.argv[2])
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


@needs.linux
def test_memory_does_not_grow_with_the_number_of_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TTFLAT_THREADS", "2")
    outlines.from_text("// " + "x" * 2**20).save(tmp_path / "a.ttnn")

    def peak_kib(count):
        folder = links(tmp_path / "a.ttnn", tmp_path / str(count), count)
        return int(subprocess.check_output([sys.executable, "-c", PEAK, os.devnull, folder]))

    assert peak_kib(64) - peak_kib(4) < 20_000


@needs.linux
def test_progress_shows_only_on_a_terminal(tmp_path):
    import fcntl
    import pty
    import termios

    matmul(tmp_path / "a.ttnn")
    arguments = ["ops", tmp_path, "-o", tmp_path / "ops.arrow"]
    assert cli(*arguments).stderr == ""
    reader, terminal = pty.openpty()
    with open(reader, "rb", 0) as screen, open(terminal, "wb") as stderr:
        fcntl.ioctl(stderr, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        subprocess.run([*COMMAND, *arguments], stderr=stderr, check=True)
        assert b"0/1 " in screen.read(4096)
