"""Checking files of any kind, and folders of them."""

import os
import pathlib

from ttflat import _core
from ttflat._caches.source import Source, open_checkpoint
from ttflat._finding import Finding
from ttflat._programs.binary import Binary, BinaryLike
from ttflat._types import RevisionLike


def check(
    target: BinaryLike, *, revision: RevisionLike | None = None, against: Source | None = None
) -> list[Finding]:
    """Return what is wrong with a binary, a file or the files below a folder; empty means fine.

    Bad bytes are a finding, not an exception. Tensor files are audited as a weight cache, and
    compared with the checkpoint `against` if there is one.
    """
    if isinstance(target, Binary) and revision is not None:
        raise ValueError("this Binary is already open; give revision= to ttflat.open")
    checker = _core.Checker(revision, None if against is None else open_checkpoint(against))
    if isinstance(target, Binary):
        return checker.check_binary(target._native)
    return checker.check_path(pathlib.Path(os.fspath(target)))
