"""Checking files of any kind, and folders of them."""

from ttflat import _checkpoint
from ttflat._finding import Finding
from ttflat._types import Path


def check(target: Path, *, against: Path | None = None) -> list[Finding]:
    """Return what is wrong with a file or with the files in a folder; empty means fine."""
    return _checkpoint.audit(target, against)
