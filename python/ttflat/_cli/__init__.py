"""The `ttflat` command."""

import argparse
import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

import ttflat
from ttflat import _core
from ttflat._cli.common import UsageError, describe, discard, print_error
from ttflat._cli.outputs import guarded
from ttflat._cli.signals import exit_status, termination_as_interrupt

# The module whose function `register` adds each command.
MODULE_OF_COMMAND = {
    "check": "check",
    "pack": "checkpoints",
    "recipe": "checkpoints",
    "unpack": "checkpoints",
    "ops": "contents",
    "size": "contents",
    "graph": "contents",
    "extract": "contents",
    "convert": "convert",
    "system": "convert",
    "strip": "convert",
    "diff": "diff",
    "info": "info",
    "dump": "json_files",
    "build": "json_files",
    "memory": "memory",
    "schema": "schema",
    "slice": "slice",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # The message repeats arguments, which may be the names of files.
        super().error(_core.printable(message))


def parser(command: str | None = None) -> argparse.ArgumentParser:
    """The parser of all commands or, to start sooner, of those in the module of `command`."""
    top = _Parser(
        prog="ttflat",
        description="Build, read, check and convert .ttnn, .ttm, .ttsys and .tensorbin files.",
        epilog="Exit status: 0 success; 1 a bad file, failed check or difference; 2 wrong usage.",
    )
    top.add_argument("--version", action="version", version=f"ttflat {ttflat.__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    modules = dict.fromkeys(MODULE_OF_COMMAND.values())
    for name in [MODULE_OF_COMMAND[command]] if command in MODULE_OF_COMMAND else modules:
        importlib.import_module(f"{__name__}.{name}").register(commands)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    for name in ("stdin", "stdout", "stderr"):
        # A stream that the shell closed is None.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    try:
        with termination_as_interrupt(), warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = lambda message, *_, **__: print_error(f"warning: {message}")
            words = sys.argv[1:] if argv is None else list(argv)
            return _run(parser(words[0] if words else None).parse_args(words))
    except KeyboardInterrupt as interrupt:
        if argv is None:
            # Flushing at exit would wait for a pipe that nobody reads.
            discard(sys.stdout)
        return exit_status(interrupt)


def _run(arguments: argparse.Namespace) -> int:
    status = 0
    try:
        with guarded(arguments):
            status = arguments.run(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # Python would flush again at exit.
        discard(sys.stdout)
    except (ttflat.Error, OSError, MemoryError, ImportError, ValueError) as error:
        print_error(describe(error))
        return 2 if isinstance(error, UsageError) else 1
    return status
