"""The `ttflat` command."""

import argparse
import contextlib
import importlib
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from typing import NoReturn

import ttflat
from ttflat._cli.commands import EXAMPLES, GROUPS, MODULE_OF_COMMAND
from ttflat._cli.common import Commands, UsageError, describe, discard, print_error
from ttflat._cli.outputs import guarded

# Windows has no SIGHUP.
TERMINATING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class Terminated(KeyboardInterrupt):
    """A signal asked the process to end."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


def _raise(number: int, _frame: object) -> None:
    raise Terminated(number)


def _exit_status(interrupt: KeyboardInterrupt) -> int:
    """Return the status that a shell reports for a process that this signal ended."""
    return 128 + (interrupt.number if isinstance(interrupt, Terminated) else signal.SIGINT)


@contextlib.contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Raise `Terminated` on SIGTERM and SIGHUP, so that a command cleans up as after Ctrl-C.

    A signal that is ignored, as under `nohup`, stays ignored.
    """
    handled = []
    if threading.current_thread() is threading.main_thread():
        handled = [number for number in TERMINATING if signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, _raise)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


class _Parser(argparse.ArgumentParser):
    """A parser that escapes its error messages, and adds examples or command groups to its help."""

    # The subcommands, in the parser of `ttflat` itself. None in a subcommand's parser.
    commands: "Commands | None" = None

    def error(self, message: str) -> NoReturn:
        # The message repeats arguments, and a file's name may hold control characters.
        super().error(ttflat.files.printable(message))

    def format_help(self) -> str:
        if self.commands is None:
            return f"{super().format_help()}\nexample:\n  {EXAMPLES[self.prog]}\n"
        # argparse cannot list subcommands under several titles, so the help is assembled here.
        formatter = self.formatter_class(prog=self.prog)
        formatter.add_usage(self.usage, [], [])
        formatter.add_text(self.description)
        for title, names in GROUPS.items():
            formatter.start_section(title)
            for name in (name for name in names if name in self.commands.choices):
                summary = (self.commands.choices[name].description or "").partition("\n")[0]
                formatter.add_argument(argparse.Action([], name, help=summary))
            formatter.end_section()
        formatter.add_text("`ttflat COMMAND --help` shows a command's options and an example.")
        formatter.add_text(self.epilog)
        return formatter.format_help()


def parser(command: str | None = None) -> argparse.ArgumentParser:
    """Return the parser. Given a known `command`, load only its module, to start up faster."""
    top = _Parser(
        prog="ttflat",
        usage="%(prog)s [-h] [--version] COMMAND ...",
        description="Build, read, check and convert .ttnn, .ttm, .ttsys and .tensorbin files.",
        epilog="Exit status: 0 success; 1 a bad file, failed check or difference; 2 wrong usage.",
    )
    top.add_argument("--version", action="version", version=f"ttflat {ttflat.__version__}")
    top.commands = top.add_subparsers(  # type: ignore[assignment]
        prog="ttflat", metavar="COMMAND", required=True
    )
    modules = dict.fromkeys(MODULE_OF_COMMAND.values())
    for name in [MODULE_OF_COMMAND[command]] if command in MODULE_OF_COMMAND else modules:
        importlib.import_module(f"{__name__}.{name}").register(top.commands)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    for name in ("stdin", "stdout", "stderr"):
        # Python sets a standard stream to None if the shell closed it.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    try:
        with _termination_as_interrupt(), warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = lambda message, *_, **__: print_error(f"warning: {message}")
            words = sys.argv[1:] if argv is None else list(argv)
            return _run(parser(words[0] if words else None).parse_args(words))
    except KeyboardInterrupt as interrupt:
        if argv is None:
            # Python flushes standard output at exit, which blocks if nobody reads the pipe.
            discard(sys.stdout)
        return _exit_status(interrupt)


def _run(arguments: argparse.Namespace) -> int:
    status = 0
    try:
        with guarded(arguments):
            status = arguments.run(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again at exit, which would fail in the same way.
        discard(sys.stdout)
    except (ttflat.Error, OSError, MemoryError, ImportError, ValueError) as error:
        print_error(describe(error))
        return 2 if isinstance(error, UsageError | ttflat.SettingsError) else 1
    return status
