"""Opening files of any kind, and comparing them."""

from ttflat import _core
from ttflat._caches import cache
from ttflat._programs import comparing
from ttflat._programs.binary import Binary, BinaryLike, as_binary
from ttflat._programs.records import Difference
from ttflat._tensors.tensor import Tensor
from ttflat._types import Path, RevisionLike


def open_any(path: Path, revision: RevisionLike | None = None) -> Binary | Tensor:
    """Open a file by what it holds."""
    opened = _core.load_file(path, revision)
    return Tensor(opened) if isinstance(opened, _core.Tensor) else Binary(opened)


def diff(
    a: BinaryLike, b: BinaryLike, *, max_expansion: int = _core.MAX_EXPANSION
) -> list[Difference]:
    """Compare two programs of any revisions, two descriptors, or a program's and a machine's.

    Operations are aligned, so one that was inserted is one difference. Ids, debug text, goldens and
    the compiler's version do not count. Outlines are compared by their MLIR text. If that text
    lacks something and the rest is the same, this raises `RevisionError`.

    The paths of two tensor files, or of two caches, give a `TensorDifference` for each file whose
    name, header or values differ.
    """
    if cache.holds_tensors(a) and cache.holds_tensors(b):
        return list(cache.compare(a, b)[0])
    return comparing.diff(as_binary(a)._native, as_binary(b)._native, max_expansion)
