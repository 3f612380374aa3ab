"""Packs a checkpoint into a weight cache, by a recipe or a preset."""

from __future__ import annotations

import contextlib
import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ttflat import _core
from ttflat._caches import hub
from ttflat._caches.source import ConfigLike, Source, open_checkpoint, open_config
from ttflat._finding import Finding
from ttflat._progress import Progress, reporter
from ttflat._tensors.tensor import ShardDims
from ttflat._types import DTypeLike, Path, Transform

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclasses.dataclass(frozen=True)
class PackedFile:
    """One file of a cache. `file` is its relative path, and `tensor` names its source tensor.

    `status` is "packed", "kept" (the file was already right) or "planned" (in a dry run). `dtype`,
    `layout`, `shape`, `mesh` and `shard_dims` say how the tensor is stored, and `size` is in bytes.

    `largest_error`, `relative_rms` and `correlation` compare the stored values with their source.
    Stored values that are NaN or infinite are left out of these three, and counted in `not_finite`.
    All four are None in a dry run, and `correlation` is also None if either side is constant.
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


class PackedFiles(list[PackedFile]):
    """The result of `pack_checkpoint`: a list with a `PackedFile` for each file, sorted by path.

    With a preset, `environment` has the environment variables to set so that the model code finds
    this cache: `HF_MODEL` and `TT_CACHE_PATH`. `description` then names the release of the model
    code, the system and the precision. Without a preset both are empty. `notes` has a `Finding` for
    each minor oddity of the checkpoint, such as a second copy of the weights that the shard index
    does not list.
    """

    __module__ = "ttflat"

    # Libraries rebuild a list as `type(files)(items)`, so only the first argument is required.
    def __init__(
        self,
        files: Iterable[PackedFile],
        environment: Mapping[str, str] | None = None,
        notes: Iterable[Finding] = (),
        description: str = "",
    ) -> None:
        super().__init__(files)
        self.environment = dict(environment or {})
        self.notes = list(notes)
        self.description = description


def pack_checkpoint(
    source: Source,
    folder: Path,
    dtype: DTypeLike | None = None,
    *,
    mesh: Sequence[int] | None = None,
    shard_dims: ShardDims = None,
    layout: object = None,
    transpose: bool | None = None,
    via_bfloat16: bool | None = None,
    skip: str | Sequence[str] | None = None,
    recipe: Path | Mapping[str, Any] | None = None,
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
) -> PackedFiles:
    """Write each tensor of a checkpoint to the file that `ttnn.as_tensor` looks for in `folder`.

    `source` is a `.safetensors`, `.npy` or `.npz` file, a shard index, a model folder, a hub id or
    a state dict. Files that the manifest shows to be up to date are kept, so calling again resumes
    an interrupted run. The result is a list with a `PackedFile` for each file.

    `preset="tt-transformers"` writes a cache for the tt_transformers models of tt-metal as of June
    2026, running on `system`, and `"tt-transformers@0.68"` for those of March. Set the variables in
    the result's `environment` so that the model finds the cache. `precision` is "performance" (the
    default) or "accuracy", and `hf_rope` is the model's `use_hf_rope`. `model_name` is the value of
    `HF_MODEL`, and is needed only if that differs from `source`. `config` replaces the model's
    `config.json`, and is a path, a dict or a transformers config object.

    Without a preset, float tensors of rank 2 and up become `dtype` (by default bfloat8_b) and are
    split over `mesh` along `shard_dims`. Float tensors of lower rank become bfloat16 (float32 if
    `dtype` is float32), and so do the kernels of convolutions, which stay in rows. Integers stay
    integers. `recipe` is the path of a TOML recipe, or a dict with the same contents. `dtype`,
    `mesh`, `shard_dims`, `layout`, `transpose` and `via_bfloat16` replace the recipe's top-level
    settings of those names, and the patterns in `skip` are added to the recipe's patterns. A wrong
    value for one of these seven raises `SettingsError`.

    If `folder` has stale files, left over from other weights, this raises `ValueError` unless
    `stale` is "remove" or "keep". FP8, int8, MXFP4 and NVFP4 are decoded, and other quantized
    weights raise `FormatError`. With `keep_quantized`, all but FP8 are packed as their raw codes
    and scales.

    `transform(name, array)` returns the array to pack in a tensor's place, and is called on several
    threads at once. The workers of an `executor` are sent paths and not data, so they must see the
    same files as this process. `progress` is True for a progress bar, or a function that is called
    with the bytes done and the total bytes. A `dry_run` writes nothing.
    """
    if not (transform is None or callable(transform)):
        raise TypeError(f"expected a function as transform, found {transform!r}")
    given = {
        "dtype": dtype,
        "mesh": mesh,
        "shard_dims": shard_dims,
        "layout": layout,
        "transpose": transpose,
        "via_bfloat16": via_bfloat16,
        "skip": skip,
    }
    overrides = {key: value for key, value in given.items() if value is not None}
    if preset is None:
        if system or precision or hf_rope or model_name:
            raise ValueError("system, precision, hf_rope and model_name need a preset")
        loaded = _core.Recipe(recipe, overrides)
        checkpoint = open_checkpoint(source, config, keep_quantized)
        environment, description = {}, ""
    else:
        if overrides or recipe is not None or transform is not None:
            clash = next(iter(overrides), "transform" if recipe is None else "recipe")
            advice = "edit the recipe that `preset_recipe` gives instead"
            raise ValueError(f"a preset takes no {clash}; {advice}")
        chosen = _preset(source, preset, system, precision, hf_rope, model_name)
        model_config = open_config(source, config)
        loaded = chosen.recipe(model_config)
        checkpoint = open_checkpoint(source, config, keep_quantized)
        chosen.verify(model_config, checkpoint)
        environment = chosen.environment(loaded, folder)
        description = chosen.description()

    if executor is not None:
        # Imported here, so that a run with no executor does not import `concurrent.futures`.
        from ttflat._caches import jobs

        jobs.check_executor(executor, checkpoint.is_in_memory)
    run = _core.PackRun(checkpoint, loaded, folder, transform is not None, bool(dry_run), stale)
    with contextlib.closing(run):
        total = run.size()
        with reporter(progress, "B") as tell:

            def report(done: int) -> object:
                return tell(done, total)

            if executor is None:
                run.execute(transform, report)
            else:
                jobs.run_on_executor(run, transform, executor, report)
        return PackedFiles(run.finish(), environment, checkpoint.notes(), description)


def preset_recipe(
    source: Source,
    preset: str,
    *,
    system: str,
    precision: str | None = None,
    hf_rope: bool = False,
    model_name: str | None = None,
    config: ConfigLike | None = None,
) -> str:
    """Return the recipe of a preset as TOML text, as `ttflat recipe` prints it.

    Save the text, edit it, and give its path to `pack_checkpoint` as `recipe`. The arguments here
    have the same meaning as in `pack_checkpoint`. Only the model's `config.json` is read, or
    `config` if it is given, so no weights are needed or fetched.
    """
    chosen = _preset(source, preset, system, precision, hf_rope, model_name)
    return chosen.recipe(open_config(source, config)).to_toml()


def _preset(
    source: Source,
    name: str,
    system: str | None,
    precision: str | None,
    hf_rope: bool,
    model_name: str | None,
) -> _core.Preset:
    if model_name:
        hf_model = model_name
    elif isinstance(source, Mapping):
        raise ValueError("the cache depends on the model's name; pass model_name=")
    elif hub.is_hub_id(source):
        hf_model = os.fspath(source).partition("@")[0]
    else:
        hf_model = _core.Preset.hf_model_of(source)
    return _core.Preset(name, system, hf_model, precision, bool(hf_rope))
