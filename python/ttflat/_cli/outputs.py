"""Keeps commands from overwriting the wrong files, and writes outputs that come in pieces.

A command declares which of its arguments name inputs and outputs. Before the command runs, an
output that would destroy an input or a file of another kind is refused, and `-` becomes standard
output.
"""

import argparse
import contextlib
import itertools
import os
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO, cast

from ttflat import OverwriteError, files

Suffix = str | Callable[[argparse.Namespace], str | None] | None

# An argument with one of these names is a folder, unless `writes` declares that it is a file.
FOLDER_ARGUMENTS = {"folder", "output"}

PICTURE_SUFFIXES = {".svg", ".png", ".pdf", ".jpg", ".jpeg"}


class UsageError(ValueError):
    """The command's arguments are invalid, or conflict with each other."""


class _Output(NamedTuple):
    argument: str
    suffix: Suffix
    rewrites: str | None


def reads(parser: argparse.ArgumentParser, *arguments: str) -> None:
    """Declare that these attributes of the parsed arguments may name input files."""
    parser.set_defaults(_inputs=(*(parser.get_default("_inputs") or ()), *arguments))


def writes(
    parser: argparse.ArgumentParser,
    argument: str,
    suffix: Suffix = None,
    *,
    rewrites: str | None = None,
) -> None:
    """Declare that `argument` names an output file. The last call for an argument wins.

    `suffix` is the usual suffix for the kind of file that is written, such as "json". If the output
    is a new version of an input and may replace it, set `rewrites` to the name of that input's
    argument. That applies unless there is a suffix.
    """
    outputs = parser.get_default("_outputs") or {}
    parser.set_defaults(_outputs={**outputs, argument: _Output(argument, suffix, rewrites)})


def _input_paths(arguments: argparse.Namespace) -> list[str]:
    paths: list[str] = []
    for name in getattr(arguments, "_inputs", ()):
        value = getattr(arguments, name)
        if value is not None:
            paths += value if isinstance(value, list) else [value]
    return ["/dev/stdin" if path == "-" else path for path in paths]


def _check(output: _Output, arguments: argparse.Namespace) -> None:
    path = getattr(arguments, output.argument)
    inputs = _input_paths(arguments)
    suffix = output.suffix(arguments) if callable(output.suffix) else output.suffix
    if suffix is not None or output.rewrites is None:
        files.check_output(path, suffix, inputs=inputs)
        return
    original = getattr(arguments, output.rewrites)
    if files.is_standard_output(path) and os.path.isdir(original):
        raise UsageError(f"{original}: a folder cannot be written to standard output")
    files.check_output(path, inputs=inputs, rewrites=original)


def _refuse_streams_as_folders(arguments: argparse.Namespace) -> None:
    for name in FOLDER_ARGUMENTS - getattr(arguments, "_outputs", {}).keys():
        path = getattr(arguments, name, None)
        if path is not None and (path == "-" or files.is_standard_output(path)):
            raise UsageError(f"expected a folder, found the stream {path}")


@contextlib.contextmanager
def guarded(arguments: argparse.Namespace) -> Iterator[None]:
    """Check a command's outputs before it runs.

    If an output goes to standard output, whatever else the command prints goes to standard error.
    """
    _refuse_streams_as_folders(arguments)
    to_standard_output = False
    for output in getattr(arguments, "_outputs", {}).values():
        path = getattr(arguments, output.argument)
        if path is None:
            continue
        if path == "-":
            path = files.STANDARD_OUTPUT
            setattr(arguments, output.argument, path)
        if files.is_standard_output(path):
            to_standard_output = True
        _check(output, arguments)
    with contextlib.redirect_stdout(sys.stderr if to_standard_output else sys.stdout):
        yield


def refuse_other_pictures(output: str | None, suffix: str, remedy: str) -> None:
    """Refuse an output that is named as another kind of picture than `suffix` says."""
    found = os.path.splitext(output or "")[1].lower()
    if found in PICTURE_SUFFIXES - {suffix}:
        raise UsageError(f"{output}: the output is a {suffix} file, not a {found} file; {remedy}")


def is_terminal(output: str | None) -> bool:
    """Whether an output is printed on a terminal. None stands for standard output."""
    return (output is None or files.is_standard_output(output)) and os.isatty(1)


def write_pieces(
    output: str | None, pieces: Iterator[bytes], may_empty: Callable[[str], bool]
) -> None:
    """Write a file whole or not at all, or pass each piece on to standard output at once.

    The library tells an output's kind by its bytes, so it lets no empty output replace a file.
    `may_empty` says whether the file at a path is of the output's kind.
    """
    if output is None or files.is_standard_output(output):
        # With `-o -`, `guarded` has pointed `sys.stdout` at standard error.
        stream = cast(TextIO, sys.stdout if output is None else sys.__stdout__).buffer
        for piece in pieces:
            stream.write(piece)
            stream.flush()
        return
    first = next(filter(None, pieces), b"")
    if first or not os.path.isfile(output) or not os.path.getsize(output):
        files.write(output, itertools.chain([first], pieces))
    elif may_empty(output):
        files.clear(output)
    else:
        reason = "the input is empty, and this file holds something else"
        raise OverwriteError(f"{output}: {reason}; remove it first, or choose another output")
