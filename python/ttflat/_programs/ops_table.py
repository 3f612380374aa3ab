"""The operations of many programs as one Arrow table."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Iterable

from ttflat import _core
from ttflat._core import ArrowTable
from ttflat._programs.binary import Binary, BinaryLike, Positions, as_binary, operation_filter
from ttflat._progress import Progress, reporter
from ttflat._types import Path, RevisionLike


def ops(
    paths: BinaryLike | Iterable[BinaryLike],
    program: str | int | None = None,
    name: str | None = None,
    *,
    range: Positions | None = None,
    location: str | None = None,
    revision: RevisionLike | None = None,
) -> ArrowTable:
    """Return the operations of any number of programs as one Arrow table, whose type is fixed.

    `paths` is a file, a folder or a `Binary`, or an iterable of those, of any revisions. Folders
    are searched as by `find_programs`. A file that cannot be read raises an error that names it.

    The columns are "file", "revision" and those of `Binary.ops`, with "attributes" as JSON text.
    "file" is null for a `Binary` that was made in memory, and "revision" is null for an outline.
    `pyarrow.table`, `polars.DataFrame` and DuckDB take the result without a copy.

    `program`, `name`, `range` and `location` are as in `Binary.ops`, and `revision` is as in
    `ttflat.open`. In a folder or an iterable, a file without a matching program gives no rows
    instead of an error.
    """
    chosen = operation_filter(program, name, range, location)
    return _core.ops_table(_sources(paths, revision), chosen, _is_one_file(paths), revision)


def save_ops(
    output: Path,
    paths: BinaryLike | Iterable[BinaryLike],
    program: str | int | None = None,
    name: str | None = None,
    *,
    range: Positions | None = None,
    location: str | None = None,
    revision: RevisionLike | None = None,
    progress: Progress = False,
) -> int:
    """Write the table of `ttflat.ops` as an Arrow IPC file, and return the number of rows.

    The rows are written as the files are read, so memory does not grow with the number of files.
    `output` appears whole or not at all. Its suffix, if it has one, must be `.arrow`, `.feather` or
    `.ipc`. Raises `OverwriteError` if it is an input, a batch file or a file of another kind.

    `progress` is True for a progress bar, or a function that is called with the number of files
    done and their total.
    """
    sources, chosen = _sources(paths, revision), operation_filter(program, name, range, location)
    with reporter(progress, "file") as report:
        return _core.save_ops(output, sources, chosen, _is_one_file(paths), revision, report)


def find_programs(path: Path) -> list[pathlib.Path]:
    """Return the `.ttnn` and `.ttm` files below a folder, sorted, or else `path` itself.

    The folder is searched as by `check`: at every depth, through links, and by suffix in any letter
    case. Raises `ValueError` if it has no program, and `OSError` if a part of it cannot be read.
    """
    return _core.find_programs(path)


def _is_one_file(paths: object) -> bool:
    if isinstance(paths, str | os.PathLike):
        return not os.path.isdir(paths)
    return isinstance(paths, Binary)


def _sources(paths: object, revision: RevisionLike | None) -> list[_core.Binary | Path]:
    if isinstance(paths, str | bytes | os.PathLike) or not isinstance(paths, Iterable):
        paths = [paths]
    sources: list[_core.Binary | Path] = []
    for item in paths:
        if isinstance(item, Binary):
            sources.append(as_binary(item, revision)._native)
        elif isinstance(item, str | os.PathLike):
            sources.append(item)
        else:
            raise TypeError(f"expected a path or a Binary, found {type(item).__name__}")
    return sources
