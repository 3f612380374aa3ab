"""`ttflat dump`, `ttflat build` and `ttflat info`."""

import io
import json
import math
import subprocess
import sys

import pytest

import ttflat
from support import flatc, samples
from support.commands import COMMAND, cli

TEXT = samples.binary().root.to_json()


def test_dump_and_build_undo_each_other(tmp_path):
    samples.binary().save(tmp_path / "a.ttnn")
    assert cli("dump", tmp_path / "a.ttnn").stdout == TEXT + "\n"
    cli("dump", tmp_path / "a.ttnn", "--compact", "-o", tmp_path / "a.json")
    cli("build", tmp_path / "a.json", "-o", tmp_path / "b.ttnn")
    cli("build", "-", "-o", tmp_path / "c", input=TEXT)
    for name in ("b.ttnn", "c"):
        assert ttflat.open(tmp_path / name).root.to_json() == TEXT


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace('"Float32"', '" FLOAT32 "').replace('"repeats"', '"Repeats"'),
        json.dumps(json.loads(TEXT), sort_keys=True, indent="\t"),
    ],
    ids=["mark", "crlf", "case", "sorted"],
)
def test_json_as_people_save_it_gives_the_same_file(text):
    assert ttflat.from_json(text).root.to_json() == TEXT


def test_flatcs_bare_infinity_and_nan_are_read():
    data = samples.data(
        [samples.operation("ArangeOp", start=-math.inf, end=math.inf, step=math.nan)]
    )
    text = flatc.to_text(flatc.SCHEMAS / "ttnn/program.fbs", data, flags=())
    assert "step: nan" in text
    assert ttflat.from_json(text).root.to_json() == ttflat.loads(data).root.to_json()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a JSON object, found the end"),
        (TEXT[:-20], r"line \d+"),
        (TEXT + "{}", "the end of the text"),
        (
            TEXT.replace('"repeats": 3', '"repeats": 3.5'),
            r"operations\[0\].type.repeats: expected an integer.*line \d+",
        ),
        (TEXT.replace('"repeats": 3', '"repeats": 3, "repeats": 4'), "twice"),
        (TEXT.replace('"repeats"', '"repeets"'), 'no field "repeets"'),
        (TEXT.replace("[4, 8]", "[4 8]"), "expected ','"),
        (TEXT.replace("[4, 8]", "[4, eight]"), "eight"),
        (TEXT.replace("main", r"\ud800"), "escape"),
        (TEXT.encode("utf-16"), "UTF-8"),
        ('{"programs": ' + "[" * 10_000, "nested"),
    ],
    ids=range(11),
)
def test_bad_json_names_the_cause_and_keeps_the_old_output(text, message, tmp_path):
    with pytest.raises(ttflat.Error, match=message):
        ttflat.from_json(text)
    (tmp_path / "in.json").write_bytes(text if isinstance(text, bytes) else text.encode())
    (tmp_path / "out.ttnn").write_bytes(b"old")
    assert (
        len(
            cli(
                "build", tmp_path / "in.json", "-o", tmp_path / "out.ttnn", status=1
            ).stderr.splitlines()
        )
        == 1
    )
    assert (tmp_path / "out.ttnn").read_bytes() == b"old"


def test_info_summarises_and_escapes_what_a_file_says(tmp_path):
    samples.binary(name="\x1b[2Jmain").save(tmp_path / "a.ttnn")
    report = json.loads(cli("info", "--json", tmp_path / "a.ttnn").stdout)
    found = [report[key] for key in ("kind", "exact", "revision", "programs", "operations")]
    assert found == ["ttnn", True, ttflat.revision().id, 1, 3]
    text = cli("info", tmp_path / "a.ttnn", tmp_path / "missing", status=1).stdout
    assert "\\u{1b}[2Jmain" in text
    assert "Float32[4x24] tile DRAM" in text


def test_wrong_usage_exits_with_2():
    for arguments in ((), ("info",), ("build", "a.json"), ("frobnicate",)):
        assert "usage:" in cli(*arguments, status=2).stderr


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    samples.binary([samples.operation("ConstantOp", input=bytes(10**6))]).save(tmp_path / "a.ttnn")
    command = [*COMMAND, "dump", tmp_path / "a.ttnn"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_reading_a_program_does_not_import_numpy(tmp_path):
    samples.binary().save(tmp_path / "a.ttnn")
    code = (
        "import sys, ttflat._cli as c; c.main(['info', 'a.ttnn']); sys.exit('numpy' in sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True).returncode
        == 0
    )


class RawStream(io.RawIOBase):
    """Takes at most 100 bytes in each call, and would block once it holds `capacity` bytes."""

    def __init__(self, capacity):
        self.capacity, self.received = capacity, bytearray()

    def write(self, data):
        taken = data[: min(100, self.capacity - len(self.received))]
        self.received += taken
        return len(taken) or None


def test_write_json_continues_after_a_short_write():
    stream = RawStream(capacity=1 << 20)
    samples.binary().write_json(stream)
    assert stream.received.decode() == TEXT + "\n"


def test_write_json_raises_if_a_raw_stream_would_block():
    with pytest.raises(BlockingIOError):
        samples.binary().write_json(RawStream(capacity=250))


@pytest.mark.parametrize("result", [None, 0, 1])
def test_write_json_ignores_the_result_of_a_stream_that_is_not_raw(result):
    received = bytearray()

    class Sink:
        def write(self, data):
            received.extend(data)
            return result

    samples.binary().write_json(Sink())
    assert received.decode() == TEXT + "\n"
