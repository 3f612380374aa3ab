"""Exceptions and warnings."""

import sys
import warnings
from typing import Any


class Error(Exception):
    """The base class of ttflat's own exceptions.

    These attributes locate the problem, and each is None if it is unknown: `file` is the path of
    the file, `path` is the field's path from the root table, and `offset` is a position in bytes.
    For text, `line` and `column` count from 1.
    """

    __module__ = "ttflat"

    file: str | None = None
    path: str | None = None
    offset: int | None = None
    line: int | None = None
    column: int | None = None


class FormatError(Error, ValueError):
    """The bytes are not a valid file or message of the expected kind."""

    __module__ = "ttflat"


class RevisionError(Error, ValueError):
    """A schema revision is unknown, or cannot hold a value.

    If `convert` raised the error, `changes` has a `ttflat.Change` for each value that does not
    carry over. Otherwise `changes` is empty.
    """

    __module__ = "ttflat"

    changes: tuple[Any, ...] = ()


class LimitError(Error, ValueError):
    """The data exceeds a limit on size, nesting depth or expansion, which the message states."""

    __module__ = "ttflat"


class OverwriteError(Error, ValueError):
    """An output would have replaced an input, or a file of another kind. Nothing was written."""

    __module__ = "ttflat"


class SettingsError(Error, ValueError):
    """A setting for a weight cache, such as `dtype` or `mesh`, is invalid for any input files."""

    __module__ = "ttflat"


def warn(message: str) -> None:
    """Issue a `UserWarning` that points at the line of the user's code that called ttflat."""
    frame = sys._getframe()
    level = 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("ttflat."):
        frame = frame.f_back
        level += 1
    warnings.warn(message, UserWarning, stacklevel=level)
