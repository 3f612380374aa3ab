"""Guards the outputs of every command.

A command declares which of its arguments name inputs and outputs. Before it runs, an output that
would destroy an input or a file of another kind is refused, and `-` becomes standard output.
"""

import argparse
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ttflat import _core

Suffix = str | Callable[[argparse.Namespace], str | None] | None

# Arguments of these names are folders, unless `writes` declares them as files.
FOLDER_ARGUMENTS = {"folder", "output"}


class UsageError(ValueError):
    """The arguments do not make sense together."""


class _Output(NamedTuple):
    argument: str
    suffix: Suffix
    rewrites: str | None


def reads(parser: argparse.ArgumentParser, *arguments: str) -> None:
    """Declare that these arguments, named as in the namespace, may be files that are read."""
    parser.set_defaults(_inputs=(*(parser.get_default("_inputs") or ()), *arguments))


def writes(
    parser: argparse.ArgumentParser,
    argument: str,
    suffix: Suffix = None,
    *,
    rewrites: str | None = None,
) -> None:
    """Declare that an argument names a file to write. A later call replaces an earlier one.

    `suffix` is the usual one of that kind of file, such as "json". Give `rewrites` instead if the
    output is a new version of the input that this argument names, and so may take its place.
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
    original = None if output.rewrites is None else getattr(arguments, output.rewrites)
    if _core.is_standard_output(path):
        if original is not None and os.path.isdir(original):
            raise UsageError(f"{original}: a folder cannot be written to standard output")
        # Appending to an input would damage it too.
        _core.check_output(path, None, _input_paths(arguments))
        return
    if original is not None:
        if _core.same_file(path, original):
            return
        suffix = _core.kind_of_file(original)
    else:
        suffix = output.suffix(arguments) if callable(output.suffix) else output.suffix
    _core.check_output(path, suffix, _input_paths(arguments))


def _refuse_streams_as_folders(arguments: argparse.Namespace) -> None:
    for name in FOLDER_ARGUMENTS - getattr(arguments, "_outputs", {}).keys():
        path = getattr(arguments, name, None)
        if path is not None and (path == "-" or _core.is_standard_output(path)):
            raise UsageError(f"expected a folder, found the stream {path}")


@contextlib.contextmanager
def guarded(arguments: argparse.Namespace) -> Iterator[None]:
    """Check a command's outputs. If one is standard output, its report goes to standard error."""
    _refuse_streams_as_folders(arguments)
    to_standard_output = False
    for output in getattr(arguments, "_outputs", {}).values():
        path = getattr(arguments, output.argument)
        if path is None:
            continue
        if path == "-":
            path = _core.STANDARD_OUTPUT
            setattr(arguments, output.argument, path)
        if _core.is_standard_output(path):
            to_standard_output = True
        _check(output, arguments)
    with contextlib.redirect_stdout(sys.stderr if to_standard_output else sys.stdout):
        yield
