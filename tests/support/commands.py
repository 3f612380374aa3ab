"""Runs the `ttflat` command."""

import contextlib
import os
import pty
import subprocess
import sys
import tempfile

from ttflat import _cli

# For a test that has to start the process itself, to signal it or to read its output slowly.
COMMAND = [sys.executable, "-m", "ttflat"]


def cli(*arguments, status=0, **process_options):
    """Run the command, check its exit status, and return a `CompletedProcess`.

    The command runs in this process, unless there are options for `subprocess.run`, such as
    `input`. With `status=None`, any exit status is accepted.
    """
    words = [str(argument) for argument in arguments]
    if process_options:
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        done = subprocess.run([*COMMAND, *words], timeout=120, **defaults | process_options)
    else:
        done = _run_here(words)
    assert status in (done.returncode, None), done.stderr
    assert "Traceback" not in str(done.stderr)
    return done


def cli_line(line, *more, **options):
    """Call `cli` with the words of `line` as its arguments."""
    return cli(*line.split(), *more, **options)


def on_terminal(*arguments):
    """Run the command with a terminal as its standard output, and return the lines on it."""
    screen, terminal = pty.openpty()
    words = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(words, stdout=terminal, stderr=subprocess.DEVNULL) as process:
        os.close(terminal)
        shown = b""
        # Reading fails once the command has closed the terminal.
        with open(screen, "rb", buffering=0) as stream, contextlib.suppress(OSError):
            while chunk := stream.read(4096):
                shown += chunk
    assert process.returncode == 0
    return shown.decode().splitlines()


def _run_here(words):
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        with (
            _redirected(1, out) as stdout,
            _redirected(2, err) as stderr,
            contextlib.redirect_stdout(stdout),
            contextlib.redirect_stderr(stderr),
        ):
            try:
                status = _cli.main(words)
            except SystemExit as stop:
                status = stop.code
        return subprocess.CompletedProcess(words, status, _text(out), _text(err))


@contextlib.contextmanager
def _redirected(descriptor, file):
    """Point a descriptor at `file`, because the Rust code bypasses `sys.stdout`."""
    saved = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    try:
        with open(descriptor, "w", encoding="utf-8", closefd=False) as stream:
            yield stream
    finally:
        os.dup2(saved, descriptor)
        os.close(saved)


def _text(file):
    file.seek(0)
    return file.read().decode("utf-8", "surrogateescape")
