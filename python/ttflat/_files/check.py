"""Checking files of any kind, and folders of them."""

import json
import os
import pathlib
from collections.abc import Iterator

from ttflat import _caches, _core
from ttflat._errors import Error, FormatError, LimitError
from ttflat._files.compare import open_any
from ttflat._finding import Finding
from ttflat._programs.binary import Binary, BinaryLike, kind_by_name
from ttflat._types import Path, RevisionLike


def _failure(error: Error | OSError, file: str | None) -> Finding:
    if isinstance(error, OSError):
        return Finding("error", "unreadable", error.strerror or str(error), file)
    rule = {FormatError: "format", LimitError: "limit"}.get(type(error), "revision")
    return Finding("error", rule, str(error).removeprefix(f"{file}: "), file)


def _binary(binary: Binary, against: Path | None) -> list[Finding]:
    file = None if binary.path is None else str(binary.path)
    try:
        found = [Finding(**row, file=file) for row in json.loads(_core.check(binary._native))]
    except Error as error:
        found = [_failure(error, file)]
    if against is not None:
        message = "only tensor files are compared with a checkpoint"
        found.append(Finding("warning", "not-compared", message, file))
    return found


def _file(path: pathlib.Path, revision: RevisionLike | None, against: Path | None) -> list[Finding]:
    try:
        opened = open_any(path, revision, quiet=True)
    except (Error, OSError) as error:
        return [_failure(error, str(path))]
    if isinstance(opened, Binary):
        return _binary(opened, against)
    return _caches.audit(path, against)


def _folder(
    top: pathlib.Path, revision: RevisionLike | None, against: Path | None
) -> Iterator[Finding]:
    unreadable: list[OSError] = []
    files = sorted(
        pathlib.Path(folder, name)
        for folder, _, names in os.walk(top, onerror=unreadable.append)
        for name in names
    )
    yield from (_failure(error, error.filename) for error in unreadable)
    for path in files:
        if kind_by_name(path):
            yield from _file(path, revision, None)
    yield from _caches.audit(top, against)
    if not any(kind_by_name(path) or path.suffix.lower() == ".tensorbin" for path in files):
        yield Finding(
            "error",
            "empty-folder",
            "there is no .ttnn, .ttm, .ttsys or .tensorbin file here",
            str(top),
        )


def check(
    target: BinaryLike, *, revision: RevisionLike | None = None, against: Path | None = None
) -> list[Finding]:
    """Return what is wrong with a binary, a file or the files below a folder; empty means fine.

    Bad bytes are a finding, not an exception. Tensor files are audited as a weight cache, and
    compared with the checkpoint `against` if there is one.
    """
    if isinstance(target, Binary):
        if revision is not None:
            raise ValueError("this Binary is already open; give revision= to ttflat.open")
        return _binary(target, against)
    path, chosen = (
        pathlib.Path(target),
        None if revision is None else _core.resolve_revision(revision),
    )
    if path.is_dir():
        return list(_folder(path, chosen, against))
    path.stat()
    return _file(path, chosen, against)
