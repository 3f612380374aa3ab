"""Ctrl-C and SIGTERM stop every command, and leave nothing behind."""

import functools
import os
import signal
import subprocess
import sys
import time

import pytest

import ttflat
from support import checkpoints
from support.commands import COMMAND, cli

pytestmark = pytest.mark.usefixtures("workspace")

PATIENCE = 30

READERS = [
    "build pipe -o out.ttnn",
    "check pipe",
    "convert pipe -o out.ttnn",
    "convert m.ttnn --like pipe -o out.ttnn",
    "diff m.ttnn pipe",
    "dump pipe",
    "extract pipe out",
    "graph pipe",
    "info pipe",
    "memory pipe",
    "ops pipe",
    "pack k.safetensors out --recipe pipe",
    "schema add newest --like pipe",
    "schema show ./pipe",
    "size pipe",
    "slice pipe 0:1 -o out.ttnn",
    "strip pipe -o out.ttnn",
    "system n150 --like pipe -o out.ttsys",
]


@pytest.fixture
def start():
    """Starts a command, and makes sure that it ends with the test."""
    started = []

    def popen(line, **options):
        command = [*COMMAND, *line.split()]
        started.append(subprocess.Popen(command, stderr=subprocess.PIPE, **options))
        return started[-1]

    # A shell's background jobs inherit an ignored SIGINT, but never a handler.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield popen
    signal.signal(signal.SIGINT, previous)
    for process in started:
        process.kill()
        process.communicate()


def stop(process, number):
    process.send_signal(number)
    assert process.wait(PATIENCE) == 128 + number
    assert b"Traceback" not in process.stderr.read()


def is_writing_a_tensor(folder):
    try:
        return any(path.stat().st_size > 10_000 for path in folder.rglob(".ttflat-*.part"))
    except FileNotFoundError:
        # A small file, such as the manifest, got its name meanwhile.
        return False


@pytest.mark.parametrize("line", READERS)
def test_ctrl_c_stops_a_command_on_an_idle_pipe(line, start):
    os.mkfifo("pipe")
    process = start(line)
    # Opening returns once the command has opened its end.
    with open("pipe", "wb"):
        time.sleep(0.05)
        stop(process, signal.SIGINT)


@pytest.mark.parametrize("line", ["pack pipe out", "unpack pipe out", "check cache --against pipe"])
def test_a_command_that_needs_to_seek_refuses_a_pipe_without_waiting(line):
    os.mkfifo("pipe")
    assert "pipe" in cli(*line.split(), status=1).stderr


@pytest.mark.parametrize("line", ["schema export", "schema export -o -", "schema show"])
def test_ctrl_c_stops_a_command_whose_output_nobody_reads(line, start):
    fcntl = pytest.importorskip("fcntl")
    reading, writing = os.pipe()
    if hasattr(fcntl, "F_SETPIPE_SZ"):
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096)
    with open(reading, "rb", buffering=0) as pipe, open(writing, "wb") as output:
        process = start(line, stdout=output)
        pipe.read(1)
        time.sleep(0.05)
        stop(process, signal.SIGINT)


@pytest.mark.parametrize(
    "call",
    [
        "ttflat.open('pipe')",
        "ttflat.check('pipe')",
        "ttflat.diff('pipe', 'm.ttnn')",
        "ttflat.load_tensor('pipe')",
        "ttflat.TTNNProgram().load_tensor('pipe')",
        "ttflat.open('m.ttnn').save('pipe')",
        "ttflat.save('pipe', ttflat.TTNNProgram())",
        "ttflat.load_tensor('w.tensorbin').save('pipe')",
        "ttflat.unpack_checkpoint('cache', 'pipe')",
    ],
)
def test_a_signal_handlers_exception_ends_the_wait_for_a_pipe(call):
    os.mkfifo("pipe")
    script = f"""
import signal, ttflat
alarm = SystemExit(42)
def handler(*_):
    raise alarm
signal.signal(signal.SIGALRM, handler)
signal.setitimer(signal.ITIMER_REAL, 0.3)
try:
    {call}
except SystemExit as caught:
    assert caught is alarm
    raise
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=PATIENCE).returncode == 42


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_in_the_middle_of_a_write_leaves_no_partial_file(number, start, workspace):
    checkpoints.save_raw(workspace / "huge.safetensors", {"w": ("F32", 4, [1 << 16, 1 << 14])})
    previous = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    process = start("pack huge.safetensors huge --dtype bfloat4_b")
    signal.signal(signal.SIGHUP, previous)
    while not is_writing_a_tensor(workspace):
        assert process.poll() is None
        time.sleep(0.01)
    stop(process, number)
    assert list(workspace.rglob("*.part")) == []
    assert any(finding.severity == "error" for finding in ttflat.check("huge"))


def chain(count):
    program = ttflat.TTNNProgram(strict=False)
    x = program.input((32, 32))
    for _ in range(count):
        x = program.relu(x)
    program.output(x)
    return ttflat.save("chain.ttnn", program)


def handler_runs_during(work):
    """How often a timer's handler runs. Work that never looks for signals lets it run once."""
    runs = []
    previous = signal.signal(signal.SIGALRM, lambda *_: runs.append(None))
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    return len(runs)


@pytest.mark.parametrize(
    "work",
    [lambda binary: ttflat.diff(binary, binary), ttflat.check, ttflat.Binary.memory],
    ids=["diff", "check", "memory"],
)
def test_long_work_on_a_program_runs_signal_handlers(work):
    # The program grows until the work is long enough on this machine.
    sizes = (2_000 * 3**step for step in range(7))
    assert any(handler_runs_during(functools.partial(work, chain(size))) > 3 for size in sizes)
