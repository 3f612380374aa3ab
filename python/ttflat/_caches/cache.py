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

    `fields` lists each header field that differs, plus "values" if the tensor's values differ.
    `program`, `a`, `b` and `location` describe operations, and so are None here. These four exist
    so that every result of `ttflat.diff` has the same attributes.
    """

    __module__ = "ttflat"

    def __str__(self) -> str:
        mark = {"added": "+", "removed": "-"}.get(self.kind, "~")
        fields = "; ".join(map(str, self.fields))
        return f"{mark} {self.name}: {fields}" if fields else f"{mark} {self.name}"


def compare(a: Path, b: Path) -> tuple[list[TensorDifference], int]:
    """Compare two caches or tensor files. Return the differences and the number of equal files."""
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
    says what the cache's recipes were made for. `groups` has a dict for each combination of
    `dtype`, `layout` and `mesh`, with its `files` and `size`. `problems` has a line of text for
    each fault found in the headers and manifests. Use `ttflat.check` to check the values too.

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

    The new files have 64-byte alignment. If `mesh` is given, the tensors are split for that mesh,
    each along the same dimension as before. `shard_dims` chooses other dimensions for matrices. A
    cache that was packed without a mesh stays as it is, with a warning, unless `shard_dims` is
    given. `output` may be `source` itself. Manifests are updated, and a call that was stopped can
    be repeated.

    Two kinds of change raise `ValueError` before anything is written, unless `allow` is True or
    names the kind. "rounding" allows block floats to be rounded again, which happens when a new
    shard boundary cuts through a group of 16 values. "transform" allows a new mesh for tensors that
    a transform made, although the transform may have arranged the values for the old mesh.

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
    """Write the tensors of a cache to the safetensors file `output`, and return how many there are.

    Float tensors are written as `dtype`, which is float32 or bfloat16. Any other type raises
    `SettingsError`. Where the cache has a manifest, checksums are verified, and the checkpoint's
    names and shapes are restored. A recipe's steps and a transform are not undone.
    """
    return _core.unpack_cache(folder, output, dtype)
