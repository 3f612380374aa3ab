"""Describes, compares, converts and unpacks a cache that ttflat or ttnn wrote."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any

from ttflat import _core
from ttflat._programs.records import Difference, FieldDifference
from ttflat._tensors.tensor import ShardDims
from ttflat._types import DTypeLike, Path


@dataclasses.dataclass(frozen=True)
class TensorDifference(Difference):
    """A tensor file, called `name`, that was "added", "removed" or "changed".

    `fields` has each part of the header that differs, and "values" if the values do. `program`,
    `a`, `b` and `location` describe operations, and so are None here. They are kept so that every
    result of `ttflat.diff` has the same attributes.
    """

    __module__ = "ttflat"

    def __str__(self) -> str:
        mark = {"added": "+", "removed": "-"}.get(self.kind, "~")
        fields = "; ".join(map(str, self.fields))
        return f"{mark} {self.name}: {fields}" if fields else f"{mark} {self.name}"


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
    """Describe the weight cache in and below `folder`, as `ttflat info FOLDER --json` does.

    Only headers and manifests are read. The result has the `kind` "cache", the number of tensor
    `files`, their `size` in bytes, and how many of them are `listed` in a manifest. `descriptions`
    says what its recipes were made for. `groups` has a dict for each combination of `dtype`,
    `layout` and `mesh`, with its `files` and `size`. `problems` has a line of text for each fault
    that shows without reading values; `ttflat.check` finds the others.

    A folder with no tensor files raises `FormatError`.
    """
    return {"kind": "cache", **_core.summarize_cache(folder)}


def convert_cache(
    source: Path,
    output: Path,
    *,
    mesh: Sequence[int] | None = None,
    shard_dims: ShardDims = None,
    allow: bool | str | Iterable[str] = False,
) -> int:
    """Rewrite a tensor file or a whole cache, and return the number of files written.

    The files get 64-byte alignment, and with a `mesh` they are split for that mesh. Each tensor
    stays split along the dimension it had, unless `shard_dims` gives another for the matrices.
    A cache that was packed without a mesh stays as it is, with a warning, unless `shard_dims` is
    given. `output` may be `source` itself. Manifests are updated, and a call that was stopped can
    be repeated.

    Two changes raise `ValueError` before anything is written, unless `allow` is True or names them.
    "rounding" lets block floats be rounded a second time, where the new shards cut through their
    groups of 16. "transform" lets files move that a transform made, although it may have arranged
    them for the old mesh.

    A wrong `mesh`, `shard_dims` or `allow` raises `SettingsError`.
    """
    if allow is True:
        names = None
    elif isinstance(allow, str):
        names = [allow]
    else:
        names = list(allow or ())
    return _core.convert_cache(source, output, mesh, shard_dims, names)


def unpack_checkpoint(folder: Path, output: Path, dtype: DTypeLike = "float32") -> int:
    """Write the tensors of a cache to the safetensors file `output`, and return their number.

    Float tensors are written as `dtype`, which is float32 or bfloat16. Any other type raises
    `SettingsError`. Where the cache has a manifest, checksums are verified, and the checkpoint's
    names and shapes are restored. A recipe's steps and a transform are not undone.
    """
    return _core.unpack_cache(folder, output, dtype)
