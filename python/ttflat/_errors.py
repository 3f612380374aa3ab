"""Exceptions and warnings."""

import sys
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ttflat._programs.records import Change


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
    """A revision is unknown, or cannot hold a value. From `convert`, `changes` says which."""

    __module__ = "ttflat"

    changes: "tuple[Change, ...]" = ()


class LimitError(Error, ValueError):
    """A stated limit of size or nesting was passed."""

    __module__ = "ttflat"


def warn(message: str) -> None:
    """Warn from the place in the user's own code that called ttflat."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("ttflat."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)
