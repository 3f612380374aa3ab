"""Looking at files of any kind."""

from ttflat import _core
from ttflat._binary import Binary
from ttflat._tensor import Tensor
from ttflat._types import Path, RevisionLike


def open_any(path: Path, revision: RevisionLike | None = None) -> Binary | Tensor:
    """Open a file by what it holds."""
    opened = _core.load_file(path, revision)
    return Tensor(opened) if isinstance(opened, _core.Tensor) else Binary(opened)
