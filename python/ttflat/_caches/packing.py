"""From a checkpoint to a weight cache."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from ttflat import _core
from ttflat._caches import recipe as recipes
from ttflat._caches.preset import Preset
from ttflat._caches.records import PackedFile
from ttflat._caches.source import ConfigLike, Source, open_checkpoint
from ttflat._tensors.tensor import ShardDims
from ttflat._types import DTypeLike, Path, Transform

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress: TypeAlias = bool | Callable[[int, int], object] | None


def pack_checkpoint(
    source: Source,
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
    preset: str | None = None,
    system: str | None = None,
    precision: str | None = None,
    hf_rope: bool = False,
    model_name: str | None = None,
    config: ConfigLike | None = None,
    stale: str = "refuse",
    keep_quantized: bool = False,
) -> list[PackedFile]:
    """Write each tensor of a checkpoint to the file that `ttnn.as_tensor` looks for in `folder`.

    `source` is a `.safetensors`, `.npy` or `.npz` file, a shard index, a model folder, a hub id or
    a state dict. Files that the manifest shows to be right are kept, so a second call resumes.

    `preset="tt-transformers"` writes the cache that this model code of tt-metal 0.68 loads on
    `system`, given `TT_CACHE_PATH=folder`. `precision` is "performance" (the default) or
    "accuracy", and `hf_rope` its `use_hf_rope`. `model_name` is its `HF_MODEL`, if that is not
    `source`. `config` stands for `config.json`: a path, a dict or transformers' object.

    Without a preset, float tensors of rank 2 and up become `dtype` (by default bfloat8_b) and are
    split along `shard_dims`. Smaller ones become bfloat16, or float32 if that is `dtype`, and
    integers stay integers. `recipe` is the path of a TOML recipe, or the same as a dict; `dtype`,
    `mesh` and `shard_dims` replace its top-level settings.

    Files of other weights that this call would leave in `folder` raise `ValueError`, unless `stale`
    is "remove" or "keep". So do quantized weights that ttflat cannot decode, unless you
    `keep_quantized` codes and scales as they are.

    `transform(name, array)` returns the array to pack instead; several calls run at once. The
    workers of an `executor` get paths and settings, so they must see the same files. `progress` is
    True for a bar, or a function of the bytes done and their total. A `dry_run` writes nothing.
    """
    if not (transform is None or callable(transform)):
        raise TypeError(f"expected a function as transform, found {transform!r}")
    given = {"dtype": dtype, "mesh": mesh, "shard_dims": shard_dims}
    options = {key: value for key, value in given.items() if value is not None}
    if preset is None:
        if system or precision or hf_rope or model_name:
            raise ValueError("system, precision, hf_rope and model_name need a preset")
        if dtype is not None:
            options["dtype"] = _core.dtype_name(dtype)
        loaded = recipes.load(recipe, options)
        checkpoint = open_checkpoint(source, config, keep_quantized)
    else:
        if options or recipe is not None or transform is not None:
            raise ValueError(
                "a preset takes no dtype, mesh, shard_dims, recipe or transform; "
                "edit the recipe that `ttflat recipe` prints instead"
            )
        chosen = Preset(source, preset, system, precision, hf_rope, model_name, config)
        checkpoint = open_checkpoint(source, config, keep_quantized)
        loaded = chosen.recipe_for(checkpoint)
    return pack_with(loaded, checkpoint, folder, transform, executor, progress, dry_run, stale)


@contextlib.contextmanager
def _reporter(progress: Progress, total: int) -> Iterator[Callable[[int], object]]:
    if callable(progress):
        yield lambda done: progress(done, total)
    elif progress:
        from tqdm import tqdm

        with tqdm(total=total, unit="B", unit_scale=True, unit_divisor=1024, leave=False) as bar:
            yield lambda done: bar.update(done - bar.n)
    else:
        yield lambda done: None


def pack_with(
    recipe: _core.Recipe,
    checkpoint: _core.Checkpoint,
    folder: Path,
    transform: Transform | None,
    executor: Executor | None,
    progress: Progress,
    dry_run: bool,
    stale: str,
) -> list[PackedFile]:
    is_plain = transform is None and executor is None
    if not is_plain:
        # Not at the top, where a plain run would pay for importing `concurrent.futures`.
        from ttflat._caches import jobs

        if executor is not None:
            jobs.check_executor(executor, checkpoint.is_in_memory)
    run = _core.PackRun(checkpoint, recipe, folder, transform is not None, bool(dry_run), stale)
    with contextlib.closing(run):
        with _reporter(progress, run.size()) as report:
            if is_plain:
                run.execute(report)
            else:
                jobs.carry_out(run, transform, executor, report)
        return run.finish()
