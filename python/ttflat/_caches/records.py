"""What packing and comparing caches report."""

import dataclasses

from ttflat._programs.records import Difference


@dataclasses.dataclass(frozen=True)
class PackedFile:
    """One file of a cache: its path from the folder, and the `tensor` that it was made from.

    `status` is "packed", "kept" (it was already right) or "planned" (in a dry run, where the
    errors are None). `size` is in bytes. `correlation` is also None if either side is constant.
    The errors leave out the `not_finite` values that are NaN or infinite as stored.
    """

    __module__ = "ttflat"

    file: str
    tensor: str
    status: str
    dtype: str
    layout: str
    shape: tuple[int, ...]
    mesh: tuple[int, ...]
    shard_dims: tuple[int | None, ...]
    size: int
    largest_error: float | None
    relative_rms: float | None
    correlation: float | None
    not_finite: int | None


@dataclasses.dataclass(frozen=True)
class TensorDifference(Difference):
    """A tensor file, called `name`, that was "added", "removed" or "changed".

    `fields` has each part of the header that differs, and "values" if those do.
    """

    __module__ = "ttflat"

    def __str__(self) -> str:
        mark = {"added": "+", "removed": "-"}.get(self.kind, "~")
        fields = "; ".join(map(str, self.fields))
        return f"{mark} {self.name}: {fields}" if fields else f"{mark} {self.name}"
