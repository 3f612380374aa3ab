"""The `ttflat` command."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence

import ttflat
from ttflat._cli import check, checkpoints, contents, convert, info, json_files, schema
from ttflat._cli.common import UsageError, complain, describe, discard

COMMANDS = (info, contents, check, json_files, convert, checkpoints, schema)

INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="ttflat",
        description="Build, read, check and convert .ttnn, .ttm, .ttsys and .tensorbin files.",
        epilog="Exit status: 0 success; 1 a bad file, failed check or difference; 2 wrong usage.",
    )
    top.add_argument("--version", action="version", version=f"ttflat {ttflat.__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMANDS:
        module.register(commands)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    for name in ("stdin", "stdout", "stderr"):
        # A stream that the shell closed is None.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    arguments, status = parser().parse_args(argv), 0
    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
        try:
            status = arguments.run(arguments) or 0
            sys.stdout.flush()
        except BrokenPipeError:
            # Python would flush again at exit.
            discard(sys.stdout)
        except KeyboardInterrupt:
            return INTERRUPTED
        except (ttflat.Error, OSError, MemoryError, ImportError, ValueError) as error:
            complain(describe(error))
            return 2 if isinstance(error, UsageError) else 1
    return status
