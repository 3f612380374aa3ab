"""The commands on batch files, and on bare messages of the catalog's tables."""

import json
import pathlib

import pytest

import ttflat
import ttflat.ttnn as fb
from support import checkpoints, needs, samples
from support.commands import cli_line
from ttflat._cli import inputs
from ttflat._cli.messages import building

REVISION = ttflat.revision("2026-06-01")
OLD = ttflat.revision("4b6791a342")
TABLE = f"--table ttnn.Operation --revision {REVISION.id}"
ROWS = [
    {"type_type": "SoftmaxOp", "type": {"dimension": number}, "loc_info": f"größe {number}"}
    for number in range(5)
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
READERS = ["info", "check", "dump"]
SCHEMA = "namespace lab; table Job { id: int; } table Step {} struct At { x: int; } root_type Job;"


@pytest.fixture(autouse=True)
def batch(tmp_path, monkeypatch):
    """The rows. The current folder has them as `a.arrow`, `a.log` and `a.jsonl`."""
    monkeypatch.chdir(tmp_path)
    rows = batch_of(fb.Operation, ROWS)
    rows.save("a.arrow")
    write("a.log", rows.to_bytes())
    write("a.jsonl", LINES)
    write("job.fbs", SCHEMA)
    return rows


def batch_of(table, rows, revision=REVISION):
    return table.loads_many(table.dumps_many(rows, revision=revision), revision=revision)


def write(name, contents):
    pathlib.Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def read(name):
    return pathlib.Path(name).read_bytes()


def folder():
    return {path: read(path) for path in pathlib.Path().iterdir()}


def report(line, **options):
    return json.loads(cli_line(f"{line} --json", **options).stdout)


def said(line, status=1, **options):
    done = cli_line(line, status=status, **options)
    return str(done.stdout + done.stderr)


def json_lines(rows):
    return "".join(row.to_json(indent=None) + "\n" for row in rows)


def save_jobs():
    job = ttflat.load_schema("job.fbs").root
    job.loads_many(job.dumps_many([{"id": 1}, {"id": 2}])).save("jobs.arrow")


def save_other_arrow_table(name):
    ttflat.save_ops(name, samples.binary())


def with_bad_enum(count):
    """Return `count` good messages of `MemoryConfig`, and then one that only verifies."""
    good, other = (
        fb.MemoryConfig.dumps({"buffer_type": name}, revision=REVISION) for name in ("L1", "Trace")
    )
    return good * count + bytes(a if a == b else 99 for a, b in zip(good, other, strict=True))


@pytest.mark.parametrize("compression", [None, "zstd", "lz4"])
def test_info_describes_a_batch_file_whatever_its_name(batch, compression):
    batch.save("b.ttnn", compression=compression)
    assert report("info b.ttnn") == {
        "file": "b.ttnn",
        "kind": "batch",
        "size": len(read("b.ttnn")),
        "table": "tt.target.ttnn.Operation",
        "revision": REVISION.id,
        "revision_date": REVISION.date,
        "loaded_schema": False,
        "rows": 5,
        "nbytes": len(read("a.log")),
        "compression": compression,
    }
    shown = cli_line("info b.ttnn").stdout
    assert shown.startswith("b.ttnn: a batch file of 5 rows, ")
    assert f"revision     {REVISION.id} ({REVISION.date})\n" in shown
    assert f"compression  {compression or 'none'}\n" in shown
    assert cli_line("check b.ttnn").stdout == "0 errors, 0 warnings\n"
    assert cli_line("dump b.ttnn").stdout == json_lines(batch)


def test_info_reads_no_row_of_a_batch_file_and_check_reads_all(batch):
    last = batch[4:].to_bytes()
    write("a.arrow", read("a.arrow").replace(last, last[:4] + b"\xff" * (len(last) - 4)))
    assert report("info a.arrow")["rows"] == 5
    (finding,) = report("check a.arrow", status=1)
    assert (finding["file"], finding["rule"]) == ("a.arrow", "format")
    assert "rows 0 to 4" in finding["message"]
    assert "rows 0 to 4" in said("dump a.arrow -o a.jsonl")
    assert read("a.jsonl").decode() == LINES


def test_bare_messages_are_read_with_their_table_and_revision(batch):
    found = report(f"info a.log {TABLE}")
    assert (found["messages"], found["size"]) == (5, len(read("a.log")))
    assert (found["revision"], found["fields"]["loc_info"]) == (REVISION.id, '"größe 0"')
    assert cli_line(f"check a.log a.arrow {TABLE}").stdout == "0 errors, 0 warnings\n"
    assert cli_line(f"dump a.log {TABLE}").stdout == json_lines(batch)


def test_folders_and_other_kinds_of_file_mix_with_batch_files(batch, tmp_path):
    (tmp_path / "runs/old").mkdir(parents=True)
    (tmp_path / "runs/old/up").symlink_to(tmp_path)
    batch[:2].save("runs/old/b.ARROW")
    save_other_arrow_table("runs/other.arrow")
    samples.binary().save("a.ttnn")
    assert [found["rows"] for found in report("info runs")] == [2]
    ttflat.pack(checkpoints.normal(32, 32), "bfloat16").save("runs/w.tensorbin")
    kinds = [found["kind"] for found in report("info a.ttnn runs a.arrow")]
    assert kinds == ["ttnn", "cache", "batch", "batch"]
    write("runs/cut.arrow", read("a.arrow")[:-9])
    for command in ("info", "check"):
        assert "runs/cut.arrow: " in said(f"{command} runs a.arrow")
        assert "does not go with a folder" in said(f"{command} runs {TABLE}", status=2)


@needs.linux
@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_any_kind_of_input_may_come_through_a_pipe(batch, name, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    piped = {"input": read("a.arrow"), "text": False}
    assert report(f"info {name}", **piped) == report("info a.arrow") | {"file": name}
    assert cli_line(f"dump {name}", **piped).stdout.decode() == json_lines(batch)
    assert report(f"check {name}", **piped) == []

    piped["input"] = read("a.log")
    expected = report(f"info a.log {TABLE}") | {"file": name}
    assert report(f"info {name} {TABLE}", **piped) == expected
    piped["input"] = samples.binary().to_bytes()
    assert report(f"info {name}", **piped)["kind"] == "ttnn"

    for whole in (read("a.arrow"), samples.binary().to_bytes()):
        piped["input"] = whole[:-9]
        assert report(f"check {name}", status=1, **piped)[0]["file"] == name
        error = cli_line(f"dump {name}", status=1, **piped).stderr.decode()
        assert error.startswith(f"ttflat: {inputs.name_of(name)}: ")
    assert list((tmp_path / "temporary").iterdir()) == []


@needs.linux
def test_standard_input_may_be_a_file_at_any_position():
    write("b", b"12345" + read("a.arrow"))
    for name, start in (("a.arrow", 0), ("b", 5)):
        with open(name, "rb", buffering=0) as file:
            file.seek(start)
            assert report("info -", stdin=file) == report("info a.arrow") | {"file": "-"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ttnn.Operation", "tt.target.ttnn.Operation"),
        ("tt.target.ttnn.Operation", "tt.target.ttnn.Operation"),
        ("Operation", "tt.target.ttnn.Operation"),
        ("TTNN.operation", "tt.target.ttnn.Operation"),
        ("metal.Program", "tt.target.metal.Program"),
        ("common.ChipDesc", "tt.target.ChipDesc"),
        ("tt.target.ChipDesc", "tt.target.ChipDesc"),
    ],
)
def test_a_table_has_several_names(name, expected):
    write("empty", "")
    assert report(f"info empty --table {name} --revision newest")["table"] == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("info a.log --table Operation", "can verify and still be misread"),
        ("check a.log --table Operation", "needs --revision"),
        ("dump a.log --table Program --revision newest", "metal.Program or ttnn.Program"),
        ("dump a.log --table ttnn.Operaton --revision newest", "did you mean ttnn.Operation?"),
        ("dump a.log --table DataType --revision newest", "no table DataType"),
        (f"check a.log {TABLE} --against b", "--against does not go with --table"),
        ("build a.jsonl --table Operation -o b.log", "needs --revision"),
        ("build a.jsonl --table Operation -o b.arrow", "needs --revision"),
        ("build a.jsonl --revision newest -o b.arrow", "needs --table"),
        (f"build a.jsonl {TABLE} --compression zstd -o b.log", "must end in .arrow"),
        (f"build a.jsonl {TABLE} --compression gzip -o b.arrow", "lz4"),
        (f"build a.jsonl {TABLE} --framing u32be -o b.arrow", "always size_prefixed"),
        (f"build a.jsonl {TABLE} --kind ttnn -o b.log", "--kind does not go with"),
        ("convert a.arrow --like a.log -o b.arrow", "no schema hash"),
    ],
)
def test_wrong_usage_says_why(line, expected):
    before = folder()
    assert expected in said(line, status=2)
    assert folder() == before


@pytest.mark.parametrize("command", READERS)
def test_a_file_that_is_not_what_the_options_say_gets_advice(command):
    for options in ("", "--revision newest"):
        assert "give --table and --revision, or --schema" in said(f"{command} a.log {options}")
    assert "found JSON text" in said(f"{command} a.jsonl {TABLE}")
    samples.binary().save("a.ttnn")
    assert "found a program" in said(f"{command} a.ttnn {TABLE}")
    save_other_arrow_table("other")
    assert "found an Arrow table" in said(f"{command} other")


def test_json_lines_without_a_table_get_advice():
    assert "give --table and --revision" in said("build a.jsonl -o b.log")


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    "options",
    [
        "a.arrow --table SoftmaxOp",
        "a.arrow --table Nothing",
        "a.arrow --revision newest",
        "a.arrow --framing u32be",
        "a.arrow --schema job.fbs",
        "jobs.arrow --revision newest",
        "jobs.arrow --table Step",
        "jobs.arrow --schema wider.fbs",
        "jobs.arrow --schema struct.fbs",
    ],
)
def test_an_option_that_contradicts_a_batch_file_is_an_error(command, options):
    save_jobs()
    write("wider.fbs", SCHEMA.replace("id: int", "id: long"))
    write("struct.fbs", "namespace lab; struct Job { id: int; }")
    name, option = options.split(maxsplit=1)
    text = said(f"{command} {options}")
    assert f"{name}: " in text
    assert f"{option}; it says what it holds" in text


@pytest.mark.parametrize("command", READERS)
def test_options_that_agree_with_a_batch_file_are_fine(command):
    save_jobs()
    batch_of(ttflat.common.MLIR, [{}], "newest").save("same.arrow")
    batch_of(fb.Program, [{}]).save("programs.arrow")
    for options in (
        f"a.arrow {TABLE} --framing size_prefixed",
        "a.arrow --table operation",
        f"same.arrow --revision {REVISION.id}",
        "programs.arrow --table Program",
        "jobs.arrow --schema job.fbs",
        "jobs.arrow --table Job",
    ):
        alone = cli_line(f"{command} {options.split()[0]}").stdout
        assert cli_line(f"{command} {options}").stdout == alone


@pytest.mark.parametrize("command", READERS)
def test_a_cut_log_says_how_much_is_good(batch, command):
    write("a.log", read("a.log")[:-3])
    good = f"the first {batch[:4].nbytes} bytes, with 4 rows, are good"
    assert good in said(f"{command} a.log {TABLE}")
    assert cli_line(f"dump a.log {TABLE}", status=1).stdout == json_lines(batch[:4])


def test_a_bad_row_is_named_by_its_place_in_the_whole_input(monkeypatch):
    monkeypatch.setattr(inputs, "CHUNK_SIZE", 100)
    write("b.log", with_bad_enum(50) * 2)
    options = f"b.log --table ttnn.MemoryConfig --revision {REVISION.id}"
    (finding,) = report(f"check {options}", status=1)
    assert finding["message"].startswith("messages[50]")
    done = cli_line(f"dump {options}", status=1)
    assert done.stdout.count("\n") == 50
    assert done.stderr.startswith("ttflat: b.log: messages[50]")


def test_whole_files_name_their_own_revisions():
    old = ttflat.convert(samples.binary(), OLD, allow=True)
    write("b.log", samples.binary().to_bytes() + old.to_bytes())
    printed = cli_line("dump b.log --table TTNNBinary").stdout
    write("b.jsonl", printed)
    cli_line("build b.jsonl --table TTNNBinary -o b.arrow")
    assert cli_line("dump b.arrow").stdout == printed
    assert printed.count("\n") == 2
    assert "each file's own" in cli_line("info b.arrow").stdout


@pytest.mark.parametrize(
    ("output", "options"),
    [
        ("b.arrow", ""),
        ("b.ARROW", "--compression ZSTD"),
        ("b.arrow", "--compression lz4"),
        ("b.log", ""),
        ("b.log", "--framing u32be"),
    ],
)
def test_dump_and_build_make_a_round_trip(batch, output, options):
    cli_line("dump a.arrow -o b.jsonl")
    for _ in range(2):
        cli_line(f"build b.jsonl {TABLE} {options} -o {output}")
    if output == "b.log":
        framing = options.removeprefix("--framing ") or None
        built = fb.Operation.loads_many(output, revision=REVISION, framing=framing)
    else:
        built = ttflat.open_batch(output)
        assert built.compression == (options.removeprefix("--compression ").lower() or None)
    assert (built.revision, json_lines(built)) == (REVISION, json_lines(batch))


def test_a_batch_file_of_a_loaded_schema_outlives_the_schema():
    write("b.jsonl", '{"id": 1}\n{"id": 2}\n')
    cli_line("build b.jsonl --schema job.fbs -o b.arrow")
    pathlib.Path("job.fbs").unlink()
    assert cli_line("dump b.arrow").stdout == '{"id":1}\n{"id":2}\n'
    assert "a loaded schema" in cli_line("info b.arrow").stdout
    assert "no revisions" in said("convert b.arrow -o c.arrow")


@pytest.mark.parametrize("chunk_size", [1, 7, 1 << 20])
@pytest.mark.parametrize("output", ["b.arrow", "b.log"])
def test_untidy_json_lines_give_the_same_file(output, chunk_size, monkeypatch):
    cli_line(f"build a.jsonl {TABLE} -o {output}")
    clean = read(output)
    monkeypatch.setattr(inputs, "CHUNK_SIZE", chunk_size)
    write("b.jsonl", "\ufeff\r\n" + LINES.replace("\n", "\r\n \r\n// A note.\r\n", 4).rstrip())
    cli_line(f"build b.jsonl {TABLE} -o {output}")
    assert read(output) == clean


@pytest.mark.parametrize("chunk_size", [7, 1 << 20])
def test_one_object_may_have_many_lines_and_comments(batch, chunk_size, monkeypatch):
    monkeypatch.setattr(inputs, "CHUNK_SIZE", chunk_size)
    for text in (json.dumps(ROWS[0], indent=2), f"{json.dumps(ROWS[0])}\n/* The\nend. */\n"):
        write("b.json", text)
        cli_line(f"build b.json {TABLE} -o b.arrow")
        assert cli_line("dump b.arrow").stdout == json_lines(batch[:1])


@pytest.mark.parametrize("text", ["", "\ufeff\r\n\n"])
def test_an_empty_input_gives_an_empty_batch(text):
    write("empty.jsonl", text)
    for output in ("a.arrow", "a.log", "new.log"):
        cli_line(f"build empty.jsonl {TABLE} -o {output}")
    assert (len(ttflat.open_batch("a.arrow")), read("a.log"), read("new.log")) == (0, b"", b"")
    cli_line("dump a.arrow -o a.jsonl")
    assert read("a.jsonl") == b""
    assert "choose another output" in said(f"build empty.jsonl {TABLE} -o job.fbs")
    assert len(folder()) == 6


@pytest.mark.parametrize("chunk_size", [7, 1 << 20])
@pytest.mark.parametrize("output", ["a.arrow", "a.log"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LINES + '\n{"loc": 1}\n', f"(line 7, byte {len(LINES.encode()) + 9})"),
        (LINES + '{"type_type": "NoOp"}', "(line 6, "),
        (LINES[:-9], "(line 5, "),
        ('{"loc": 1}\n' + LINES, "(line 1, "),
        (json.dumps(ROWS), "one whole object on each line"),
        (json.dumps(ROWS, indent=1), "one whole object on each line"),
        (json.dumps(ROWS[0], indent=1) * 2, "one whole object on each line"),
        (LINES.replace("\n", "\r"), "LF or CRLF"),
        (LINES.encode("utf-16"), "UTF-8"),
        (LINES + " " * 1001, "a line may have at most 1000 bytes (line 6, "),
    ],
)
def test_bad_json_is_located_and_the_old_output_stays(
    text, expected, output, chunk_size, monkeypatch
):
    monkeypatch.setattr(inputs, "CHUNK_SIZE", chunk_size)
    monkeypatch.setattr(building, "MAX_LINE", 1000)
    write("b.jsonl", text)
    before = folder()
    error = said(f"build b.jsonl {TABLE} -o {output}")
    assert error.startswith("ttflat: b.jsonl: ")
    assert expected in error
    assert folder() == before


@pytest.mark.parametrize(
    "line",
    [
        f"build a.jsonl {TABLE} -o a.jsonl",
        f"build a.jsonl {TABLE} -o a.ttnn",
        f"build a.jsonl {TABLE} -o batch",
        f"build a.jsonl {TABLE} -o other.arrow",
        f"build rows.arrow {TABLE} -o rows.arrow",
        "dump a.arrow -o a.arrow",
        "dump a.arrow -o a.log",
        "convert a.arrow -o other.arrow",
    ],
)
def test_no_input_and_no_file_of_another_kind_is_replaced(batch, line):
    samples.binary().save("a.ttnn")
    batch.save("batch")
    write("rows.arrow", LINES)
    save_other_arrow_table("other.arrow")
    before = folder()
    assert "choose another output" in said(line)
    assert folder() == before


@pytest.mark.parametrize(
    "line",
    [
        "ops a.arrow",
        "ops a.arrow -o b.arrow",
        "memory a.arrow",
        "size a.arrow",
        "graph a.arrow",
        "extract a.arrow out",
        "diff a.arrow a.arrow",
        "strip a.arrow -o b",
        "slice a.arrow 1: -o b",
        "pack a.arrow out",
        "unpack a.arrow b.safetensors",
    ],
)
def test_other_commands_say_that_they_found_a_batch_file(line):
    error = said(line)
    assert "a.arrow: " in error
    assert "batch file" in error


def test_convert_migrates_a_batch_file_in_place(batch):
    batch.save("a.arrow", compression="zstd")
    assert "--revision newest; it says" in said("convert a.arrow --revision newest -o b.arrow")
    cli_line("convert a.arrow -o a.arrow")
    converted = ttflat.open_batch("a.arrow")
    assert (converted.revision, converted.compression) == (ttflat.revision("newest"), "zstd")
    assert json_lines(converted) == json_lines(ttflat.convert(batch))


def test_convert_reports_the_changes_of_all_windows_as_python_does():
    padding = {"type_type": "SoftmaxOp", "type": {}, "loc_info": "x" * (9 << 20)}
    lost = {"type_type": "SoftmaxOp", "type": {"compute_config": {}}}
    rows = batch_of(fb.Operation, [padding, padding, padding, lost, padding, padding, lost])
    rows.save("b.arrow", compression="lz4")
    assert len(list(ttflat.open_batch("b.arrow").windows())) > 2
    expected = ttflat.convert(rows, OLD, allow=True)
    changes = [vars(change) for change in expected.changes]
    assert (changes[0]["kind"], changes[0]["count"]) == ("lost", 2)

    before = folder()
    assert report(f"convert b.arrow --to {OLD.id} -o a.arrow", status=1) == changes
    assert folder() == before
    allow = f"--allow {changes[0]['field']}"
    assert report(f"convert b.arrow --to {OLD.id} {allow} -o a.arrow") == changes
    assert ttflat.open_batch("a.arrow").to_bytes() == expected.to_bytes()
