"""Exceptions and warnings."""

import sys
import warnings
from typing import Any


class Error(Exception):
    """The base of ttflat's own errors.

    `file`, `path` (the way to the field) and `offset` (in bytes) say where, or are None.
    """

    __module__ = "ttflat"

    file: str | None = None
    path: str | None = None
    offset: int | None = None


class FormatError(Error, ValueError):
    """The bytes are not a valid file."""

    __module__ = "ttflat"


class RevisionError(Error, ValueError):
    """A revision is unknown, or cannot hold a value.

    From `convert`, `changes` has a `ttflat.Change` for each value that does not carry over.
    """

    __module__ = "ttflat"

    changes: tuple[Any, ...] = ()


class LimitError(Error, ValueError):
    """A stated limit of size or nesting was passed."""

    __module__ = "ttflat"


class OverwriteError(Error, ValueError):
    """An output would have replaced an input, or a file of another kind. Nothing was written."""

    __module__ = "ttflat"


def warn(message: str) -> None:
    """Warn from the place in the user's own code that called ttflat."""
    frame = sys._getframe()
    level = 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("ttflat."):
        frame = frame.f_back
        level += 1
    warnings.warn(message, UserWarning, stacklevel=level)
