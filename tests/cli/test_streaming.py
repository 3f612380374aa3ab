"""The commands on messages stream: bounded memory, live pipes, and progress on a terminal."""

import contextlib
import json
import os
import pathlib
import select
import struct
import subprocess
import sys

import pytest

import ttflat.ttnn as fb
from support import needs
from support.commands import COMMAND, cli_line

pytestmark = needs.linux

CATALOG = "--table ttnn.Operation --revision newest"
LOADED = "--schema row.fbs --framing size_prefixed"
ROW = {"loc_info": "here"}
MESSAGE = fb.Operation.dumps(ROW)

# How many seconds to wait for something that should happen at once.
PATIENCE = 60

PEAK = """
import sys, ttflat._cli
assert ttflat._cli.main() == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)
"""


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pathlib.Path("row.fbs").write_text("table Row { loc_info: string; } root_type Row;")
    pathlib.Path("a.jsonl").write_text(f"{json.dumps(ROW)}\n" * 20_000)
    pathlib.Path("a.log").write_bytes(MESSAGE * 20_000)
    fb.Operation.loads_many("a.log", revision="newest").save("a.arrow")


def peak(line, piped=None):
    """Run a command, with the file `piped` in a pipe, and return its peak of memory in bytes."""
    script = f'cat {piped or "/dev/null"} | "$0" -c "$1" {line} > /dev/null'
    done = subprocess.run(["bash", "-c", script, sys.executable, PEAK], stderr=subprocess.PIPE)
    assert done.returncode == 0, done.stderr
    return int(done.stderr) * 1024


@pytest.mark.parametrize(("options", "is_piped"), [(CATALOG, False), (LOADED, True)])
def test_memory_stays_far_below_the_size_of_the_input(options, is_piped, tmp_path):
    with open("big.jsonl", "w") as file:
        file.writelines([json.dumps({"loc_info": "x" * 50_000}) + "\n"] * 2400)
    limit = peak("info a.arrow") + os.path.getsize("big.jsonl") / 2
    steps = [("build", "big.jsonl", f"{options} -o big.{suffix}") for suffix in ("log", "arrow")]
    for command in ("info", "check", "dump"):
        steps += [(command, "big.log", options), (command, "big.arrow", "")]
    try:
        for command, name, rest in steps:
            line = f"{command} {'-' if is_piped else name} {rest}"
            assert peak(line, name if is_piped else None) < limit, line
    finally:
        for path in tmp_path.glob("big.*"):
            path.unlink()


@contextlib.contextmanager
def running(line):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *line.split()], bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("output", ["", "-o -"])
def test_dump_prints_each_message_of_a_live_pipe_as_it_arrives(output):
    with running(f"dump - {CATALOG} {output}") as process:
        for _ in range(3):
            process.stdin.write(MESSAGE)
            assert select.select([process.stdout], [], [], PATIENCE)[0]
            assert json.loads(process.stdout.readline())["loc_info"] == "here"
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    ("line", "data", "expected"),
    [
        (f"dump - {CATALOG}", MESSAGE + MESSAGE[:4] + b"\xff" * len(MESSAGE), b"messages[1]"),
        ("dump -", MESSAGE, b"give --table and --revision"),
        (f"build - {CATALOG} -o b.log", b'{"no_such_field": 1}\n', b"(line 1, "),
    ],
)
def test_an_error_does_not_wait_for_the_end_of_a_pipe(line, data, expected):
    with running(line) as process:
        process.stdin.write(data)
        assert process.wait(PATIENCE) == 1
        assert expected in process.stderr.read()


@pytest.mark.parametrize("source", ["a.arrow", "a.arrow -o -", f"a.log {CATALOG}"])
def test_dump_piped_into_head_ends_quietly(source):
    line = f'set -o pipefail; "$0" -m ttflat dump {source} | head -n 1'
    done = subprocess.run(["bash", "-c", line, sys.executable], capture_output=True)
    assert (done.returncode, done.stderr, done.stdout.count(b"\n")) == (0, b"", 1)


def on_terminal(line, prints_there=False, size=(24, 80)):
    """Return what a command shows on the terminal that is its standard error."""
    import fcntl
    import pty
    import termios

    reader, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", *size, 0, 0))
    stdout = terminal if prints_there else subprocess.DEVNULL
    shown = b""
    with subprocess.Popen([*COMMAND, *line.split()], stdout=stdout, stderr=terminal):
        os.close(terminal)
        # Linux reports the end of a terminal's output as an error.
        with open(reader, "rb", 0) as screen, contextlib.suppress(OSError):
            while piece := screen.read(1 << 16):
                shown += piece
    return shown


@pytest.mark.parametrize(
    "line",
    [
        f"info a.log {CATALOG}",
        f"check a.log {CATALOG}",
        "check a.arrow",
        "check .",
        "dump a.arrow",
        f"dump a.log {CATALOG} -o b.jsonl",
        f"build a.jsonl {CATALOG} -o b.arrow",
        f"build a.jsonl {LOADED} -o b.log",
        "convert a.arrow -o b.arrow",
    ],
)
def test_progress_shows_only_on_a_terminal(line):
    assert cli_line(line).stderr == ""
    assert b"0%|" in on_terminal(line)


@pytest.mark.parametrize("line", ["check a.arrow", "ops {} --json", "ops {} -o ops.arrow"])
def test_progress_shows_on_a_terminal_of_unknown_size(line):
    assert b"0%" in on_terminal(line.format(needs.ROOT / "tests/compiled"), size=(0, 0))


@pytest.mark.parametrize("output", ["", "-o -"])
def test_no_progress_is_mixed_into_a_dump_on_the_terminal(output):
    shown = on_terminal(f"dump a.arrow {output}", prints_there=True)
    assert shown.replace(b"\r\n", b"\n").decode() == cli_line("dump a.arrow").stdout


def test_the_bar_is_erased_before_an_error():
    pathlib.Path("a.log").write_bytes(MESSAGE * 3 + b"\x08")
    shown = on_terminal(f"dump a.log {CATALOG} -o b.jsonl")
    assert b"0%|" in shown
    assert b" \rttflat: a.log: messages[3]" in shown
