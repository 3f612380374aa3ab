"""Work on a cache that exists, whoever wrote it."""

import os
from collections.abc import Collection, Sequence
from typing import Any, TypeGuard

from ttflat import _core
from ttflat._caches.records import TensorDifference
from ttflat._programs.records import FieldDifference
from ttflat._types import DTypeLike, Path


def holds_tensors(target: object) -> TypeGuard[Path]:
    """Whether `target` is the path of a tensor file, or of a folder, which could be a cache."""
    if not isinstance(target, str | os.PathLike):
        return False
    return os.path.isdir(target) or _core.kind_of_file(target) == "tensorbin"


def compare(a: Path, b: Path) -> tuple[list[TensorDifference], int]:
    """Return how two caches or tensor files differ, and how many files are the same."""
    report = _core.diff_caches(a, b)
    differences = []
    for row in report["differences"]:
        kind = "added" if row["a"] is None else "removed" if row["b"] is None else "changed"
        differences.append(
            TensorDifference(
                kind=kind,
                program=None,
                name=row["a"] or row["b"],
                a=None,
                b=None,
                location=None,
                fields=tuple(FieldDifference(**field) for field in row["fields"]),
            )
        )
    return differences, report["same"]


def cache_info(folder: Path) -> dict[str, Any]:
    """Describe a weight cache, as `ttflat info FOLDER` does."""
    return {"kind": "cache", **_core.summarize_cache(folder)}


def convert_cache(
    source: Path,
    output: Path,
    *,
    mesh: Sequence[int] | None = None,
    shard_dims: Sequence[int | None] | None = None,
    allow: Collection[str] = (),
) -> int:
    """Rewrite a tensor file or a cache for another mesh, and return the number of files."""
    allowed = ("rounding" in allow, "transform" in allow)
    return _core.convert_cache(source, output, mesh, shard_dims, *allowed)


def unpack_checkpoint(folder: Path, output: Path, dtype: DTypeLike = "float32") -> int:
    """Write the tensors of a cache to one safetensors file, and return how many there are.

    Float tensors are written as `dtype`, which is float32 or bfloat16. Where there is a manifest,
    checksums are verified, and the checkpoint's names and shapes are restored.
    """
    return _core.unpack_cache(folder, output, dtype)
