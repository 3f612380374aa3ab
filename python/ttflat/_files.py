"""Checking and comparing files of any kind, and folders of them."""

import collections
import os
import pathlib
from typing import Any

from ttflat import _core, files
from ttflat._caches import cache
from ttflat._caches.source import Source, open_checkpoint
from ttflat._core import Batch
from ttflat._finding import Finding
from ttflat._programs.binary import Binary, BinaryLike, as_binary
from ttflat._programs.records import Difference, FieldDifference, ValueDifference
from ttflat._progress import Progress, reporter
from ttflat._types import Path, RevisionLike


def check(
    target: BinaryLike | Batch[Any],
    *,
    revision: RevisionLike | None = None,
    against: Source | None = None,
    progress: Progress = False,
) -> list[Finding]:
    """Return what is wrong with a `Binary`, a `Batch`, a file, or the files below a folder.

    An empty list means that nothing is wrong. Invalid bytes give a `Finding`, not an exception. If
    `revision` is given, programs and descriptors are read with it instead of their own revision.

    Every row of a batch is verified and read, up to the first bad one. The runtime's rules apply
    only to rows that are whole files.

    Tensor files are audited as a weight cache, and compared with the checkpoint `against` if it is
    given. Each file that matches then gets a finding of severity "note" with its rounding error, so
    look at `severity` and not at the length of the list.

    For a folder, `progress` is True for a progress bar, or a function that is called with the
    number of files done and their total. Its tensor files count as one.

    To check several paths against one checkpoint, open it once with `load_checkpoint` and pass the
    result.
    """
    if isinstance(target, Binary):
        subject: _core.Binary | Batch[Any] | Path = as_binary(target, revision)._native
    elif isinstance(target, Batch):
        subject = target
    else:
        subject = pathlib.Path(os.fspath(target))
    checkpoint = None if against is None else open_checkpoint(against)
    with reporter(progress, "file") as report:
        return _core.check(subject, revision, checkpoint, report)


def _tensor_paths(a: BinaryLike, b: BinaryLike) -> tuple[Path, Path] | None:
    """Return both paths if they are to be compared as tensors, and None for binaries."""
    if not any(files.holds_tensors(side) for side in (a, b) if not isinstance(side, Binary)):
        return None
    if isinstance(a, Binary) or isinstance(b, Binary):
        raise ValueError("a Binary cannot be compared with a tensor file or a folder")
    return a, b


def diff(
    a: BinaryLike,
    b: BinaryLike,
    *,
    revision: RevisionLike | None = None,
    max_expansion: int = files.MAX_EXPANSION,
) -> list[Difference]:
    """Compare two programs, descriptors, tensor files or caches, and list the differences.

    `a` and `b` are paths or `Binary` objects, and may be of different revisions. A program and a
    descriptor are compared by their machines. If `revision` is given, both files are read with it
    instead of their own revisions. `max_expansion` limits how many values may be visited for each
    byte of a file.

    Operations are matched up first, as lines are in a text diff, so an inserted operation is one
    difference. Tensor ids, debug text, goldens and the compiler's version are ignored. Outlines are
    compared by their MLIR text, and a warning names whatever cannot be compared that way. If
    something could not be compared and no difference was found, this raises `RevisionError`,
    because the files may still differ.

    If either path is a tensor file or a folder, the result has a `TensorDifference` for each tensor
    file whose name, header or values differ.
    """
    if paths := _tensor_paths(a, b):
        return list(cache.compare(*paths)[0])
    old, new = as_binary(a, revision), as_binary(b, revision)
    differences = []
    for row in _core.diff(old._native, new._native, max_expansion):
        for field in row["fields"]:
            field["values"] = field["values"] and ValueDifference(**field["values"])
        row["fields"] = tuple(FieldDifference(**field) for field in row["fields"])
        differences.append(Difference(**row))
    return differences


def diff_summary(
    a: BinaryLike,
    b: BinaryLike,
    *,
    revision: RevisionLike | None = None,
    max_expansion: int = files.MAX_EXPANSION,
) -> dict[str, Any]:
    """Compare `a` and `b` as `diff` does, and return the differences as counts.

    The key "differences" always holds the total. For programs and descriptors, "programs" and
    "operations" count what was added, removed and changed, "fields" counts the changes of each
    field, and "memory" compares the peaks of device memory. In each row of "fields", "a" and "b"
    are the old and new value of the field's commonest change, and "most_frequent" is how often that
    change occurs. For constants, "values" has the fields of the `ValueDifference` with the largest
    error.

    For tensor files and caches, "same", "changed", "removed" and "added" count files, "fields" maps
    each field to the number of files in which it differs, and "files" is the list that `diff`
    returns.
    """
    paths = _tensor_paths(a, b)
    if paths is None:
        old, new = as_binary(a, revision), as_binary(b, revision)
        return _core.diff_summary(old._native, new._native, max_expansion)
    differences, same = cache.compare(*paths)
    kinds = collections.Counter(difference.kind for difference in differences)
    fields = collections.Counter(field.path for found in differences for field in found.fields)
    return {
        "differences": len(differences),
        "same": same,
        **{kind: kinds[kind] for kind in ("changed", "removed", "added")},
        "fields": dict(fields),
        "files": differences,
    }
