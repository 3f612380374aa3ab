"""`dump`, `build`, `info` and `check` with `--schema`."""

import json
import pathlib
import subprocess
import sys

import pytest

import ttflat
from support import checkpoints, flatc, needs, samples
from support.commands import cli, cli_line

PARTS = """
namespace lab;
enum Level : byte { Low, High }
struct Point { x: int; y: int; }
table Step { name: string; next: [Step]; }
"""
JOB = """
include "parts.fbs";
namespace lab;
union Work { Step }
table Job {
  id: ulong; name: string; level: Level; at: Point; steps: [Step]; work: Work; data: [ubyte];
}
root_type Job;
file_identifier "JOB1";
"""
TREE = {
    "id": 2**63 + 1,
    "name": "größe",
    "level": "High",
    "at": {"x": 1, "y": -2},
    "steps": [{"name": "a"}, {"name": "b"}],
    "work_type": "Step",
    "work": {"name": "c"},
    "data": [0, 255],
}
ROWS = [TREE | {"id": number} for number in range(3)]
LENGTHS = ["size_prefixed", "u32le", "u32be"]
FRAMINGS = ["plain", *LENGTHS]
READERS = ["dump", "info", "check"]


@pytest.fixture(autouse=True)
def job(tmp_path, monkeypatch):
    """The class of `lab.Job`. The current folder has its schema, `job.json` and `job.bin`."""
    monkeypatch.chdir(tmp_path)
    write("parts.fbs", PARTS)
    write("job.fbs", JOB)
    write("job.json", json.dumps(TREE, indent=2))
    table = ttflat.load_schema("job.fbs").root
    write("job.bin", table.dumps(TREE))
    return table


def write(name, contents):
    pathlib.Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def read(name):
    return pathlib.Path(name).read_bytes()


def run(line, **options):
    return cli_line(f"{line} --schema job.fbs", **options)


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("framing", ["plain", "size_prefixed"])
def test_flatc_agrees_with_dump_and_build(framing):
    flags = ["--size-prefixed"] * (framing != "plain")
    flatc.run("--binary", *flags, "-o", "theirs", "job.fbs", "job.json")
    assert json.loads(run(f"dump theirs/job.bin --framing {framing}").stdout) == TREE

    run(f"build job.json --framing {framing} -o ours.bin")
    flatc.run("--json", "--raw-binary", *flags, "job.fbs", "--", "ours.bin")
    assert b'"name"' not in read("ours.json")
    run(f"build ours.json --framing {framing} -o theirs/job.bin")
    assert json.loads(run(f"dump theirs/job.bin --framing {framing}").stdout) == TREE


def test_a_compiled_schema_serves_too():
    flatc.run("--schema", "--binary", "job.fbs")
    assert json.loads(cli_line("dump job.bin --schema job.bfbs").stdout) == TREE
    assert "BFBS" in run("build job.json -o job.bfbs", status=1).stderr


@pytest.mark.parametrize("framing", FRAMINGS)
def test_the_framing_decides_between_json_and_json_lines(job, framing):
    run(f"build job.json --framing {framing.upper()} -o a.bin")
    view = job.loads(read("a.bin"), framing=framing)
    assert json.loads(view.to_json()) == TREE
    indent = 2 if framing == "plain" else None
    assert run(f"dump a.bin --framing {framing}").stdout == view.to_json(indent=indent) + "\n"
    run(f"dump a.bin --framing {framing} --compact -o a.json")
    assert read("a.json").decode() == view.to_json(indent=None) + "\n"


@pytest.mark.parametrize("framing", LENGTHS)
def test_several_messages_go_through_json_lines(job, framing):
    write("a.bin", job.dumps_many(ROWS, framing=framing))
    printed = run(f"dump a.bin --framing {framing}").stdout
    assert [json.loads(line) for line in printed.splitlines()] == ROWS
    run(f"dump a.bin --framing {framing} -o a.jsonl")
    assert read("a.jsonl").decode() == printed
    run(f"build a.jsonl --framing {framing} -o b.bin")
    assert run(f"dump b.bin --framing {framing}").stdout == printed


def test_json_lines_may_have_a_byte_order_mark_crlf_and_blank_lines(job):
    write("a.jsonl", "\ufeff\r\n" + lines(ROWS).replace("\n", "\r\n \r\n").rstrip())
    run("build a.jsonl --framing u32le -o a.bin")
    assert [view.id for view in job.loads_many("a.bin", framing="u32le")] == [0, 1, 2]


def test_a_comment_after_one_line_is_not_a_second_message(job):
    write("a.json", "{id: 4}\n// The end.\n")
    run("build a.json -o a.bin")
    assert job.loads(read("a.bin")).id == 4


@pytest.mark.parametrize(
    ("text", "framing", "expected"),
    [
        ('{"id": 1}\n\n{"id": "x"}\n{"id": 3}\n', "u32be", "(line 3, byte 18)"),
        ('{"id": 1}\n{"id": 2\n', "u32be", "(line 2, "),
        ('{"id": 1}\n{"id": 2} {"id": 3}\n', "u32be", "(line 2, byte 20)"),
        ('{"di": 1}\n{"id": 2}\n', "u32be", "(line 1, "),
        ('{\n"id": 1,\n"di": 2\n}', "u32be", "(line 3, "),
        ('{\n"id": 1\n}\n{\n"id": 2\n}', "u32be", "expected the end of the text"),
        ('{"id": 1}\n{"id": 2}\n', "plain", "give --framing size_prefixed"),
        ('{"id": 1}\n]\n', "plain", "(line 2, "),
        ("\n", "plain", "expected a JSON object"),
    ],
)
def test_bad_json_is_located_and_the_old_output_stays(text, framing, expected, tmp_path):
    write("a.json", text)
    before = {path: read(path) for path in tmp_path.iterdir()}
    error = run(f"build a.json --framing {framing} -o job.bin", status=1).stderr
    assert error.startswith("ttflat: a.json: ")
    assert expected in error
    assert {path: read(path) for path in tmp_path.iterdir()} == before


def test_a_bad_message_is_named_and_the_old_output_stays(job):
    write("a.bin", job.dumps_many(ROWS)[:-1])
    done = run("dump a.bin --framing size_prefixed", status=1)
    assert done.stdout.count("\n") == 2
    assert done.stderr.startswith("ttflat: a.bin: messages[2]: truncated")
    before = read("job.json")
    run("dump a.bin --framing size_prefixed -o job.json", status=1)
    assert read("job.json") == before


@needs.linux
@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_pipes_carry_json_and_messages(name):
    def pipe(line, data):
        return run(f"{line} {name} --framing u32be", input=data, text=False).stdout

    built = pipe("build -o -", lines(ROWS).encode())
    assert [json.loads(line) for line in pipe("dump", built).splitlines()] == ROWS
    assert json.loads(pipe("info --json", built))["messages"] == 3
    assert pipe("check", built) == b"0 errors, 0 warnings\n"


@needs.linux
@pytest.mark.parametrize("output", ["", "-o -"])
def test_json_lines_piped_into_head_end_quietly(job, output):
    write("a.bin", job.dumps_many([TREE] * 5000))
    dump = f"dump a.bin --schema job.fbs --framing size_prefixed {output}"
    line = f'set -o pipefail; "$0" -m ttflat {dump} | head -n 1'
    done = subprocess.run(["bash", "-c", line, sys.executable], capture_output=True)
    assert (done.returncode, done.stderr, json.loads(done.stdout)) == (0, b"", TREE)


PEAK = """
from ttflat._cli import main
assert main(["info", "big.bin", "--schema", "job.fbs"]) == 0
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


@needs.linux
def test_a_large_file_is_mapped(job):
    write("big.bin", job.dumps({"data": bytes(200_000_000)}))
    output = subprocess.check_output([sys.executable, "-c", PEAK], text=True)
    pathlib.Path("big.bin").unlink()
    assert "200,000,000 items" in output
    assert int(output.split()[-1]) < 100_000


def test_large_json_lines_come_back(job):
    rows = [{"id": number, "name": "x" * 600_000} for number in range(3)]
    write("a.jsonl", lines(rows))
    for _ in range(2):
        run("build a.jsonl --framing u32be -o a.bin")
        run("dump a.bin --framing u32be -o a.jsonl")
    assert [json.loads(line)["name"] for line in read("a.jsonl").splitlines()] == [
        "x" * 600_000
    ] * 3


def test_info_describes_the_file_and_its_first_message(job):
    write("a.bin", job.dumps_many([TREE | {"steps": None}, {}], framing="u32be"))
    assert json.loads(run("info a.bin --framing u32be --json").stdout) == {
        "file": "a.bin",
        "kind": "messages",
        "size": len(read("a.bin")),
        "table": "lab.Job",
        "revision": None,
        "revision_date": None,
        "loaded_schema": True,
        "framing": "u32be",
        "identifier": "JOB1",
        "messages": 2,
        "trailing_bytes": 0,
        "fields": {
            "id": "9223372036854775809",
            "name": '"größe"',
            "level": "High",
            "at": "Point(x=1, y=-2)",
            "steps": None,
            "work_type": "Step",
            "work": "<Step>",
            "data": "2 items",
        },
    }
    shown = run("info job.bin missing.bin", status=1).stdout.splitlines()
    assert shown[0].startswith("job.bin: 1 message, ")
    assert {"  identifier  JOB1", "    steps      2 items"} < set(shown)


@pytest.mark.parametrize("command", ["dump", "info", "info --json"])
def test_a_string_cannot_disturb_the_terminal(job, command):
    write("a.bin", job.dumps_many([{"name": "\x1b[2J\x9b\u202e\n" + "x" * 500}] * 2))
    printed = run(f"{command} a.bin --framing size_prefixed").stdout
    assert "[2J" in printed
    assert not set(printed) & set("\x1b\x9b\u202e")
    assert ("x" * 100 in printed) == (command == "dump")


def test_check_reports_each_file(job):
    write("cut.bin", job.dumps_many(ROWS)[:-1])
    write("good.bin", job.dumps_many(ROWS))
    write("empty.bin", b"")
    line = "check cut.bin good.bin empty.bin --framing size_prefixed"
    findings = json.loads(run(f"{line} --json", status=1).stdout)
    assert [(found["file"], found["severity"], found["rule"]) for found in findings] == [
        ("cut.bin", "error", "format"),
        ("empty.bin", "warning", "empty"),
    ]
    shown = run(line, status=1).stdout.splitlines()
    assert shown[0].startswith("cut.bin: error: messages[2]: truncated")
    assert shown[-1] == "1 error, 1 warning"
    assert run("check job.bin").stdout == "0 errors, 0 warnings\n"
    assert "missing.bin" in run("check missing.bin", status=1).stderr


def test_check_fails_a_valid_message_that_cannot_be_dumped():
    step = ttflat.load_schema("job.fbs")["Step"]
    builder = ttflat.Builder()
    shared = step.create(builder)
    for _ in range(8):
        shared = step.create(builder, next=[shared] * 10)
    write("a.bin", step.dumps_many([{}]) + builder.finish(shared, framing="size_prefixed"))
    options = "a.bin --table Step --framing size_prefixed"
    run(f"info {options}")
    assert run(f"dump {options} -o a.json", status=1).stderr.startswith("ttflat: a.bin: ")
    (finding,) = json.loads(run(f"check {options} --json", status=1).stdout)
    assert (finding["rule"], finding["message"][:11]) == ("limit", "messages[1]")


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    ("written", "count", "given"),
    [
        ("plain", 1, "size_prefixed"),
        ("plain", 1, "u32be"),
        ("size_prefixed", 1, "plain"),
        ("u32be", 1, "plain"),
        ("u32be", 3, "plain"),
        ("u32be", 3, "u32le"),
    ],
)
def test_a_wrong_framing_suggests_the_option(job, command, written, count, given):
    write("a.bin", job.dumps(TREE, framing=written) * count)
    done = run(f"{command} a.bin --framing {given}", status=1)
    text = done.stdout + done.stderr
    assert f"--framing {written}" in text
    assert not any(word in text for word in ("framing=", "loads", "dumps"))


@pytest.mark.parametrize("command", READERS)
def test_a_message_without_its_schema_suggests_the_option(command):
    write("other.bin", b"\x89PNG\r\n\x1a\n" + bytes(20))
    for name in ("job.bin", "other.bin"):
        done = cli(command, name, status=1)
        assert ("--schema" in done.stdout + done.stderr) == (name == "job.bin")


def test_a_table_and_folders_of_includes_can_be_named(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "parts.fbs").rename("lib/parts.fbs")
    assert "--include" in run("info job.bin", status=1).stderr
    write("step.json", "{name: 'a'}")
    run("build step.json --table lab.Step -I lib --include . -o a.bin")
    report = json.loads(cli_line("info a.bin --schema lib/parts.fbs --table Step --json").stdout)
    assert (report["table"], report["identifier"]) == ("lab.Step", None)
    assert report["fields"]["name"] == '"a"'


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("dump job.bin --table Job", "--table needs --schema"),
        ("info job.bin --framing plain", "--framing needs --schema"),
        ("check job.bin -I .", "--include needs --schema"),
        ("build job.json --framing u32be -o a.ttnn", "--framing needs --schema"),
        ("dump job.bin --schema job.fbs --revision newest", "--revision does not go with"),
        ("build job.json --schema job.fbs --kind ttnn -o a", "--kind does not go with"),
        ("check job.bin --schema job.fbs --against a", "--against does not go with"),
        ("check job.bin --schema job.fbs --keep-quantized", "--keep-quantized does not go with"),
        ("dump job.bin --schema job.fbs --framing u16", "u32be"),
        ("dump job.bin --schema parts.fbs", "no root_type; name a table with --table"),
        ("dump job.bin --schema job.fbs --table Jbo", 'no type "Jbo"'),
        ("dump job.bin --schema job.fbs --table Point", "Point is not a table"),
        ("dump job.bin --schema job.fbs --table JobBuilder", "JobBuilder is not a table"),
    ],
)
def test_wrong_usage_says_why(line, expected):
    assert expected in cli_line(line, status=2).stderr


@pytest.mark.parametrize("command", ["build job.json", "dump job.bin"])
def test_no_input_and_no_file_of_another_kind_is_replaced(command, tmp_path):
    write("job.fbs", 'include "empty.fbs"; include "more.txt";' + JOB)
    write("empty.fbs", "")
    write("more.txt", "table More {}")
    (tmp_path / "link.json").symlink_to("more.txt")
    samples.binary().save("program")
    ttflat.pack(checkpoints.normal(32, 32), "bfloat16").save("tensor")
    checkpoints.save("checkpoint", checkpoints.small_model())
    write("old.pt", b"\x80\x02\x8a\x0a" + bytes(600))
    write("notes", "Keep this.")
    write("other.fbs", 'table Other {} root_type Other; file_identifier "OTHR";')
    write("other.bin", ttflat.load_schema("other.fbs").root.dumps({}))
    for path in tmp_path.iterdir():
        if path.name in ("job.json", "job.bin") and path.name not in command:
            continue
        before = read(path)
        assert "choose another output" in run(f"{command} -o {path.name}", status=1).stderr
        assert read(path) == before


@pytest.mark.parametrize("old", FRAMINGS)
@pytest.mark.parametrize("new", FRAMINGS)
def test_a_message_replaces_an_earlier_one(job, old, new):
    write("a.ttnn", job.dumps({}, framing=old))
    run(f"build job.json --framing {new} -o a.ttnn")
    assert job.loads(read("a.ttnn"), framing=new).id == TREE["id"]


def test_a_message_that_starts_like_a_tensor_file_is_replaced():
    # With its padding, the root offset looks like the 64-bit length of a tensor file's header.
    write("a.bin", (16).to_bytes(12, "little") + bytes.fromhex("04000400 04000000"))
    assert json.loads(run("dump a.bin --table Step").stdout) == {}
    assert "--schema" in cli("info", "a.bin", status=1).stderr
    run("build job.json -o a.bin")
    assert json.loads(run("dump a.bin").stdout) == TREE


def test_a_message_with_many_fields_is_replaced():
    names = [f"f{number}" for number in range(400)]
    write("wide.fbs", f"table T {{ {': int; '.join(names)}: int; }}")
    for value in (1, 2):
        write("a.json", json.dumps(dict.fromkeys(names, value)))
        cli_line("build a.json --schema wide.fbs --table T -o a.bin")
    shown = cli_line("info a.bin --schema wide.fbs --table T").stdout
    assert "    f0   2\n" in shown
    assert "... and 380 more" in shown


def test_data_after_a_plain_buffer_is_reported_and_not_overwritten():
    whole = read("job.bin") + b"PK\x03\x04 an archive of labels"
    write("a.bin", whole)
    count = json.loads(run("info a.bin --json").stdout)["trailing_bytes"]
    assert 0 <= count - (len(whole) - len(read("job.bin"))) < 8
    assert f"{count} bytes after the message" in run("info a.bin").stdout
    assert f"warning: {count} bytes after the message" in run("check a.bin").stdout
    assert f"{count} bytes after the message" in run("dump a.bin -o a.json").stderr
    assert "choose another output" in run("build a.json -o a.bin", status=1).stderr
    assert read("a.bin") == whole


def test_a_text_file_that_the_schema_does_not_include_may_be_replaced():
    write("notes.txt", "my notes")
    run("dump job.bin -o notes.txt")
    assert json.loads(read("notes.txt")) == TREE


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("name", ["", "a", "abcde"])
def test_joined_plain_buffers_are_refused(job, command, name):
    first = job.dumps({"name": name})
    write("a.bin", first + read("job.bin"))
    done = run(f"{command} a.bin", status=1)
    assert f"another message starts at byte {len(first)}" in done.stdout + done.stderr


@needs.linux
def test_the_schema_may_come_from_a_pipe():
    write("a.json", "{id: 4}")
    for _ in range(2):
        cli_line(
            "build a.json --schema /dev/stdin --table T -o a.bin", input="table T { id: int; }"
        )
    assert ttflat.load_schema(b"table T { id: int; }")["T"].loads(read("a.bin")).id == 4
