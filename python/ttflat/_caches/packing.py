"""From a checkpoint to a weight cache."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ttflat import _core
from ttflat._caches import recipe as recipes
from ttflat._errors import warn
from ttflat._tensors.tensor import ShardDims
from ttflat._types import Array, ArrayLike, DTypeLike, Path

if TYPE_CHECKING:
    from concurrent.futures import Executor

Transform: TypeAlias = Callable[[str, Array], ArrayLike]
Progress: TypeAlias = bool | Callable[[int, int], object] | None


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


def _packed_file(outcome: Mapping[str, Any]) -> PackedFile:
    record = outcome["record"]
    settings, loss = record["settings"], record["error"] or {}
    return PackedFile(
        file=outcome["file"],
        tensor=record["source"]["name"],
        status=outcome["status"],
        dtype=settings["dtype"],
        layout=settings["layout"],
        shape=tuple(settings["shape"]),
        mesh=tuple(settings["mesh"]),
        shard_dims=tuple(settings["shard_dims"]),
        size=record["size"],
        largest_error=loss.get("largest"),
        relative_rms=loss.get("relative_rms"),
        correlation=loss.get("correlation"),
        not_finite=loss.get("not_finite"),
    )


def pack_checkpoint(
    source: Path,
    folder: Path,
    dtype: DTypeLike | None = None,
    *,
    mesh: Sequence[int] | None = None,
    shard_dims: ShardDims = None,
    recipe: recipes.RecipeLike | None = None,
    transform: Transform | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
    dry_run: bool = False,
) -> list[PackedFile]:
    """Write each tensor of a checkpoint to the file that `ttnn.as_tensor` looks for in `folder`.

    `source` is a `.safetensors`, `.npy` or `.npz` file, a shard index, or a model folder. Files
    that the folder's manifest shows to be right are kept, so a second call resumes the first.

    Float tensors of rank 2 and up become `dtype` (by default bfloat8_b) and are split along
    `shard_dims`. Smaller ones become bfloat16, and integers stay integers. `recipe` is the path of
    a TOML recipe, or the same as a dict; `dtype`, `mesh` and `shard_dims` replace its top-level
    settings.

    `transform(name, array)` returns the array to pack instead; several calls run at once. The
    workers of an `executor` get paths and settings, so they must see the same files. `progress` is
    True for a bar, or a function of the bytes done and their total. A `dry_run` writes nothing.
    """
    name = None if dtype is None else _core.type_name(dtype)
    given = {"dtype": name, "mesh": mesh, "shard_dims": shard_dims}
    loaded = recipes.load(recipe, {key: value for key, value in given.items() if value is not None})
    return pack_with(loaded, source, folder, transform, executor, progress, dry_run)


def pack_with(
    recipe: _core.Recipe,
    source: Path,
    folder: Path,
    transform: Transform | None,
    executor: Executor | None,
    progress: Progress,
    dry_run: bool,
) -> list[PackedFile]:
    # Not at the top, where every command would pay for importing `concurrent.futures`.
    from ttflat._caches import jobs

    if not (transform is None or callable(transform)):
        raise TypeError(f"expected a function as transform, found {transform!r}")
    jobs.check_executor(executor)
    _core.default_threads()  # A bad setting fails before the cache is touched.
    run = _core.PackRun(_core.Checkpoint(source), recipe, transform is not None)
    try:
        target = None if dry_run else run.open(folder)
        outcomes = jobs.carry_out(run, target, transform, executor, progress)
        leftovers = run.finish()
    finally:
        run.close()
    if leftovers:
        more = f" and {len(leftovers) - 1} more" if leftovers[1:] else ""
        cause = "this run did not ask for them, and a model could still load them"
        warn(f"{os.fspath(folder)}: kept files of earlier runs ({leftovers[0]}{more}); {cause}")
    return sorted((_packed_file(json.loads(text)) for text in outcomes), key=lambda f: f.file)
