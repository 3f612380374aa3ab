"""Helpers for writing tools: open a file of any kind, protect outputs, and print text safely.

The `ttflat` command is built only on these helpers and on the public names in `ttflat`.
"""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from ttflat import _core
from ttflat._core import Batch
from ttflat._finding import Finding
from ttflat._programs.binary import Binary, kind_by_name
from ttflat._tensors.tensor import Tensor
from ttflat._types import Buffer, Path, Readable, RevisionLike

__all__ = [
    "MAX_EXPANSION",
    "STANDARD_OUTPUT",
    "check_output",
    "clear",
    "holds_messages",
    "holds_tensors",
    "included_files",
    "is_batch_file",
    "is_standard_output",
    "kind_by_name",
    "kind_by_start",
    "open_any",
    "printable",
    "read",
    "short_location",
    "size_text",
    "used_size",
    "walk",
    "write",
]

MAX_EXPANSION: int = _core.MAX_EXPANSION
"""The default of `max_expansion`: how many values may be visited for each byte of a file."""

STANDARD_OUTPUT: str = _core.STANDARD_OUTPUT
"""A path that makes any function that saves a file write to standard output instead."""


def open_any(
    path: Path | Readable, *, revision: RevisionLike | None = None
) -> Binary | Tensor | Batch[Any]:
    """Open a program, descriptor, tensor file or batch file. Its contents decide which it is.

    `path` may be a binary file object. `revision` is as in `ttflat.open`, and is used only for a
    program or descriptor.
    """
    opened = _core.load_file(path, revision)
    if isinstance(opened, Batch):
        return opened
    return Tensor(opened) if isinstance(opened, _core.Tensor) else Binary(opened)


def holds_tensors(path: Path) -> bool:
    """Return whether `path` is a tensor file, or a folder, which may be a weight cache.

    `ttflat.diff` compares two paths as tensors if this is true of either.
    """
    return _core.kind_of_file(path) == "tensorbin" or os.path.isdir(path)


def is_batch_file(path: Path) -> bool:
    """Return whether a file in a folder counts as a batch file, even a damaged one.

    It must have the suffix `.arrow`, `.feather` or `.ipc`, and must not be another Arrow table.
    """
    return _core.is_batch_file(path)


def kind_by_start(start: bytes) -> str | None:
    """Tell an input's kind from its first 16 bytes or more, as for a pipe.

    The result is "ttnn", "ttm", "ttsys", "json", "arrow" for any Arrow file, or else None.
    """
    return _core.kind_by_start(start)


def walk(folder: Path) -> tuple[list[str], list[Finding]]:
    """Return the files at every depth of `folder`, as `ttflat.check` finds them.

    The second list has a finding for each folder or link that was passed over.
    """
    return _core.walk(folder)


def holds_messages(path: Path) -> bool:
    """Return whether the file at `path` starts like a FlatBuffer of none of ttflat's own kinds."""
    return _core.holds_messages(path)


def included_files(schema: Path, *, include: Iterable[Path] = ()) -> list[Path]:
    """Return the files that the schema at this path includes, directly or not."""
    return _core.included_files(schema, list(include))


def used_size(view: _core.Table) -> int:
    """Return how many bytes from the start of its buffer a view reaches.

    Any further bytes are padding, fields that the schema lacks, or data after a plain buffer.
    """
    return _core.used_size(view)


def check_output(
    path: Path,
    suffix: str | None = None,
    *,
    inputs: Iterable[Path] = (),
    rewrites: Path | None = None,
) -> None:
    """Raise `OverwriteError` if writing to `path` would destroy an input or an unrelated file.

    Call this before long work, to fail early. `path` must not be one of `inputs`, by any name or
    link. If `path` exists, it must hold the kind of file that `suffix` names, such as "ttnn" or
    "json".

    If the output is a new version of a file, give that file as `rewrites` instead of a `suffix`.
    The output may then replace that file, or another of the same kind.
    """
    if isinstance(inputs, str | os.PathLike):
        raise TypeError("expected a list of paths as inputs, found one path")
    if rewrites is None:
        _core.check_output(path, suffix, list(inputs))
    elif suffix is None:
        _core.check_rewrite(path, rewrites, list(inputs))
    else:
        raise TypeError("give either suffix or rewrites, not both")


def read(path: Path) -> Buffer:
    """Return the contents of a file or a pipe as a read-only buffer. A large file is mapped."""
    return _core.load_bytes(path)


def write(path: Path, data: Buffer | Iterator[Buffer]) -> None:
    """Write bytes to a file, which appears whole or not at all.

    `data` may be an iterator of buffers, which are written as they come.

    Raises `OverwriteError` if `path` already exists and is a different kind of file from `data`.
    """
    if isinstance(data, Iterator):
        _core.save_pieces(path, data)
    else:
        _core.save_bytes(path, data)


def clear(path: Path) -> None:
    """Replace a file of any kind with an empty one, which `write` refuses to do.

    The file keeps its permissions, and whoever has it open or mapped keeps the old contents.
    """
    _core.clear_file(path)


def is_standard_output(path: Path) -> bool:
    """Return whether `path` names this process's standard output, as `/dev/stdout` does."""
    return _core.is_standard_output(path)


def printable(text: str) -> str:
    """Escape the characters of `text` that could move a terminal's cursor or reorder a line.

    Use this before printing names or other text from a file that you do not trust.
    """
    return _core.printable(text)


def size_text(nbytes: int) -> str:
    """Return a number of bytes as ttflat's reports print it, such as "1.4 MiB"."""
    return _core.size_text(nbytes)


def short_location(location: str) -> str:
    """Shorten an MLIR location to its scope and `file:line`, such as "jit(f)/add model.py:7"."""
    return _core.short_location(location)
