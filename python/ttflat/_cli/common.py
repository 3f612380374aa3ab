"""What the commands share: their options, and how they print."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TextIO, TypeAlias

import ttflat
from ttflat._cli.outputs import UsageError as UsageError
from ttflat._cli.outputs import reads as reads
from ttflat._cli.outputs import writes as writes
from ttflat.files import MAX_EXPANSION, printable
from ttflat.files import size_text as size_text

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run: TypeAlias = Callable[[argparse.Namespace], int | None]

PROGRAM = "a program's number or name, which may have * and ?"
KINDS = ("ttnn", "ttm", "ttsys")

# A cell that is longer than this shifts the rest of its own row, instead of widening its column.
MAX_COLUMN_WIDTH = 48


def command(commands: Commands, name: str, run: Run, *options: str) -> argparse.ArgumentParser:
    """Add a command that calls `run`, and uses the docstring of `run` as its help.

    `options` names the shared options that the command takes. If you add another argument that
    names a file, declare it with `reads` or `writes`. A command with both "file" and "output" may
    replace its input with its output, unless `writes` says otherwise.
    """
    text = run.__doc__ or ""
    parser = commands.add_parser(name, help=text.partition("\n")[0], description=text)
    parser.set_defaults(run=run)
    if "file" in options:
        parser.add_argument("file", metavar="FILE", help="a .ttnn, .ttm or .ttsys file")
        reads(parser, "file")
    if "max_expansion" in options:
        text = "how many values may be visited for each byte of a file (default: %(default)s)"
        parser.add_argument(
            "--max-expansion", type=count, default=MAX_EXPANSION, metavar="N", help=text
        )
    if "revision" in options:
        text = "read with this revision (id, hash, date or schema) instead of the file's own"
        parser.add_argument("--revision", help=text)
        reads(parser, "revision")
    if "keep_quantized" in options:
        text = "take quantized weights other than FP8 as their stored codes and scales"
        parser.add_argument("--keep-quantized", action="store_true", help=text)
    if "json" in options:
        parser.add_argument("--json", action="store_true", help="print JSON")
    if "output" in options:
        text = "the file to write, or - for standard output"
        parser.add_argument("-o", "--output", required=True, metavar="FILE", help=text)
        writes(parser, "output", rewrites="file" if "file" in options else None)
    return parser


def count(text: str) -> int:
    """Parse an argument that must be a whole number above 0."""
    if not text.strip().isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"expected a number above 0, found {text!r}")
    return int(text)


def operation_range(text: str) -> slice:
    """Parse an argument of the form START:STOP."""
    found = re.fullmatch(r"\s*(-?\d{1,18})?\s*:\s*(-?\d{1,18})?\s*", text)
    if not found:
        raise argparse.ArgumentTypeError(f"expected START:STOP, such as 10:20, found {text!r}")
    start, stop = (None if end is None else int(end) for end in found.groups())
    return slice(start, stop)


def discard(stream: TextIO) -> None:
    """Drop all further output, as when a reader such as `head` has closed the pipe."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _print(stream: TextIO, text: str) -> None:
    try:
        stream.write(text + "\n")
    except BrokenPipeError:
        # The command carries on without output, because its exit status still matters.
        discard(stream)


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    _print(stream, printable(text).encode(encoding, "backslashreplace").decode(encoding))


def show(line: str = "") -> None:
    """Print one line, escaped so that text from a file cannot disturb the terminal."""
    _write(sys.stdout, line)


def print_error(line: str) -> None:
    """Print one line to standard error."""
    _write(sys.stderr, f"ttflat: {line}")


def shell_word(value: str) -> str:
    """Quote `value` for a shell, using only characters that `show` prints unchanged."""
    raw = os.fsencode(value)
    printed = printable(value).encode(sys.stdout.encoding or "utf-8", "backslashreplace")
    if printed == raw:
        return shlex.quote(value)
    is_plain = re.compile(rb"[\w ./-]").fullmatch
    return "$'{}'".format("".join(chr(b) if is_plain(bytes([b])) else f"\\{b:03o}" for b in raw))


def describe(error: BaseException) -> str:
    """Return an exception's message as one line that names the file."""
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error) or type(error).__name__


def show_json(report: object) -> None:
    # Imported here, so that commands that print no JSON start faster.
    import json

    _print(sys.stdout, json.dumps(report, indent=2, allow_nan=False))


def show_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    """Print aligned columns, with numbers to the right."""
    table = list(rows)
    widths = []
    for column in zip(*table, strict=True):
        longest = max(len(_cell_text(cell)) for cell in column)
        widths.append(min(longest, MAX_COLUMN_WIDTH))
    for row in table:
        aligned = []
        for cell, width in zip(row, widths, strict=True):
            text = _cell_text(cell)
            aligned.append(text.rjust(width) if isinstance(cell, int) else text.ljust(width))
        show((indent + "  ".join(aligned)).rstrip())


def _cell_text(cell: object) -> str:
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dims(shape: Iterable[int]) -> str:
    return "x".join(map(str, shape))


def open_binary(arguments: argparse.Namespace) -> ttflat.Binary:
    return ttflat.open(arguments.file, revision=arguments.revision)
