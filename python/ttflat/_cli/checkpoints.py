"""`ttflat pack`, `ttflat recipe`, `ttflat unpack`, and `ttflat convert` for tensor files."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import os
import pathlib
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import ttflat
from ttflat._cli.common import (
    Commands,
    UsageError,
    command,
    dims,
    plural,
    print_error,
    reads,
    shell_word,
    show,
    show_json,
    show_table,
    size_text,
    writes,
)

if TYPE_CHECKING:
    from concurrent.futures import Executor

SETTING_FLAGS = ("dtype", "layout", "transpose", "via_bfloat16", "mesh", "shard_dims", "skip")
RECIPE_FLAGS = (*SETTING_FLAGS, "recipe")
PRESET_FLAGS = ("system", "precision", "hf_rope", "model_name")
WORST_SHOWN = 5


def _mesh(text: str) -> list[int]:
    lengths = [part.strip() for part in re.split("[xX,]", text)]
    if not all(re.fullmatch("[1-9][0-9]{0,5}", length) for length in lengths):
        raise argparse.ArgumentTypeError(f"expected a shape such as 1x8, found {text!r}")
    return [int(length) for length in lengths]


def _shard_dims(text: str) -> list[int | None]:
    words = [part.strip().lower() for part in text.split(",")]
    if not all(re.fullmatch("-?[0-9]{1,3}|replicate|none", word) for word in words):
        raise argparse.ArgumentTypeError(f"expected -1, replicate,0 or the like, found {text!r}")
    return [None if word.isalpha() else int(word) for word in words]


def add_convert_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mesh", type=_mesh, metavar="1x8", help="the device mesh of tensors")
    parser.add_argument(
        "--shard-dims",
        type=_shard_dims,
        metavar="DIMS",
        help="what float matrices are split along: a dimension for all devices, or a dimension "
        "or 'replicate' for each axis of the mesh, as in --shard-dims=-2,-1",
    )


def _add_preset_options(parser: argparse.ArgumentParser, required: bool) -> None:
    group = parser.add_argument_group("caches for the vendor's models")
    group.add_argument(
        "--for",
        dest="preset",
        required=required,
        metavar="PRESET",
        help="the model code that is to load the cache: tt-transformers (June 2026) or "
        "tt-transformers@0.68 (March)",
    )
    text = "n150, n300, n150x4, llmbox, p100, p150, p300, p150x4 or p150x8"
    group.add_argument("--system", required=required, help=text)
    text = "what the model will run with (default: performance)"
    precisions = ("performance", "accuracy")
    group.add_argument("--precision", type=str.lower, choices=precisions, help=text)
    group.add_argument("--hf-rope", action="store_true", help="the model has use_hf_rope=True")
    text = "the value of HF_MODEL, if it is not the checkpoint as named here"
    group.add_argument("--model-name", metavar="NAME", help=text)


def register(commands: Commands) -> None:
    parser = command(commands, "pack", pack, "json", "keep_quantized")
    text = "a .safetensors, .npy or .npz file, a shard index, a model folder, or a hub id"
    parser.add_argument("checkpoint", metavar="CHECKPOINT", help=text)
    folder = parser.add_argument("folder", metavar="DIR", help="the cache to write or resume")
    # With `nargs="?"`, older Pythons would not find DIR after an option.
    folder.required = False
    parser.add_argument("-o", "--output", metavar="DIR", help="the same as DIR")
    parser.add_argument("--dtype", help="the type of float matrices (default: bfloat8_b)")
    parser.add_argument("--layout", help="tile (the default) or row_major")
    for flag, text in (
        ("--transpose", "swap the last two axes of float matrices"),
        ("--via-bfloat16", "round to bfloat16 first, as some of ttnn's paths do"),
    ):
        parser.add_argument(flag, action="store_true", default=None, help=text)
    add_convert_options(parser)
    text = "leave out the tensors that match; may be repeated"
    parser.add_argument("--skip", action="append", metavar="PATTERN", help=text)
    text = "settings by name pattern; flags replace its top-level settings"
    parser.add_argument("--recipe", metavar="TOML", help=text)
    text = "what to do if files of other weights would stay in DIR (default: refuse)"
    choices = ("refuse", "remove", "keep")
    parser.add_argument("--stale", type=str.lower, choices=choices, default="refuse", help=text)
    parser.add_argument("--dry-run", action="store_true", help="show the plan and write nothing")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="work on this Dask cluster")
    _add_preset_options(parser, required=False)

    parser = command(commands, "recipe", print_recipe)
    parser.add_argument("checkpoint", metavar="MODEL", help="a model folder, or a hub id")
    _add_preset_options(parser, required=True)

    parser = command(commands, "unpack", unpack, "json")
    parser.add_argument("folder", metavar="DIR", help="a cache, or one tensor file")
    output = parser.add_mutually_exclusive_group(required=True)
    output.add_argument("file", nargs="?", metavar="FILE", help="the safetensors file to write")
    output.add_argument("-o", "--output", metavar="FILE", help="the same")
    parser.add_argument(
        "--dtype", default="float32", help="the type of floats: float32 (the default) or bfloat16"
    )
    reads(parser, "folder")
    writes(parser, "file", "safetensors")
    writes(parser, "output", "safetensors")


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        import distributed
    except ImportError:
        raise ImportError("--scheduler needs Dask: pip install 'ttflat[dask]'") from None
    try:
        # Check the address first, because a Dask client with a bad address takes a minute to close.
        distributed.comm.addressing.get_address_host_port(address)
    except ValueError as error:
        raise UsageError(f"expected a scheduler such as tcp://host:8786: {error}") from None
    connect: Callable[..., distributed.Client] = distributed.Client
    with connect(address, set_as_default=False) as client:
        if not client.nthreads():
            print_error(f"{address} has no workers; waiting for one")
        try:
            yield client.get_executor()
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            cause = str(error) or "the scheduler cancelled the work"
            raise ttflat.Error(f"{address}: {cause}; run this again to resume") from None


def _given(arguments: argparse.Namespace, keys: Sequence[str]) -> dict[str, Any]:
    """Return the options in `keys` that the user gave, as keyword arguments for the library."""
    return {key: value for key in keys if (value := getattr(arguments, key)) not in (None, False)}


def print_recipe(arguments: argparse.Namespace) -> None:
    """Print the recipe of a preset, to edit and hand to `pack --recipe`."""
    choices = _given(arguments, PRESET_FLAGS)
    for line in ttflat.preset_recipe(
        arguments.checkpoint, arguments.preset, **choices
    ).splitlines():
        show(line)


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _check_usage(arguments: argparse.Namespace) -> None:
    if (arguments.folder is None) == (arguments.output is None):
        raise UsageError("name the cache's folder once, as DIR or with -o")
    if arguments.preset is None:
        if stray := list(_given(arguments, PRESET_FLAGS)):
            raise UsageError(f"{_flag(stray[0])} needs --for tt-transformers")
    elif clash := list(_given(arguments, RECIPE_FLAGS)):
        advice = "choose a --system, or edit what `ttflat recipe` prints and use --recipe"
        raise UsageError(f"--for does not go with {_flag(clash[0])}; {advice}")
    elif arguments.system is None:
        raise UsageError("--for needs --system, such as n300")


def pack(arguments: argparse.Namespace) -> None:
    """Convert a checkpoint to a weight cache for ttnn, or resume doing so."""
    _check_usage(arguments)
    folder = arguments.output if arguments.folder is None else arguments.folder
    is_dry = arguments.dry_run
    flags = ("preset", "stale", "keep_quantized", "dry_run", *RECIPE_FLAGS, *PRESET_FLAGS)
    with _cluster(None if is_dry else arguments.scheduler) as executor:
        files = ttflat.pack_checkpoint(
            arguments.checkpoint,
            folder,
            executor=executor,
            progress=sys.stderr.isatty() and not is_dry,
            **_given(arguments, flags),
        )
    environment = files.environment
    for note in files.notes:
        print_error(f"note: {note.file}: {note.message}")
    for file in (file for file in files if file.not_finite):
        print_error(f"warning: {file.file}: {file.not_finite:,} of its values are NaN or infinite")
    size = sum(file.size for file in files)
    if arguments.json:
        report = {"size": size, "files": [dataclasses.asdict(file) for file in files]}
        of_preset = {"description": files.description, "environment": environment}
        show_json(report | of_preset if environment else report)
    elif is_dry:
        _show_plan(files, size, folder)
    else:
        _show_summary(files, size, folder)
        if environment:
            _show_environment(files)


def _show_environment(files: ttflat.PackedFiles) -> None:
    show(f"{os.path.dirname(files[0].file)} is for {files.description}.")
    show("Other releases may expect other contents, and load any file that has the right name.")
    for name, value in files.environment.items():
        show(f"export {name}={shell_word(value)}")


def _placement(file: ttflat.PackedFile) -> str:
    if set(file.mesh) == {1}:
        return "one device"
    split = ",".join("replicate" if dim is None else str(dim) for dim in file.shard_dims)
    return f"{dims(file.mesh)} {split}"


def _show_plan(files: Sequence[ttflat.PackedFile], size: int, folder: str) -> None:
    rows = [(f.tensor, dims(f.shape) or "scalar", _placement(f), f.size, f.file) for f in files]
    show_table([("tensor", "shape", "mesh", "bytes", "file"), *rows])
    path = pathlib.Path(folder).absolute()
    free = shutil.disk_usage(next(filter(pathlib.Path.exists, [path, *path.parents]))).free
    needed = f"{plural(size, 'byte')} ({size_text(size)})"
    show(f"{plural(len(files), 'file')} would take {needed}; {size_text(free)} free in {folder}")


def _show_summary(files: Sequence[ttflat.PackedFile], size: int, folder: str) -> None:
    kept = sum(file.status == "kept" for file in files)
    counts = f"{len(files) - kept:,} packed, {kept:,} kept"
    show(f"{folder}: {plural(len(files), 'file')}, {size_text(size)}; {counts}")
    lossy = [file for file in files if file.relative_rms]
    rows = [
        (
            file.tensor,
            file.dtype,
            f"{file.relative_rms:.3e}",
            f"{file.largest_error:.3e}",
            "undefined" if file.correlation is None else f"{file.correlation:.6f}",
        )
        for file in sorted(lossy, key=lambda file: -(file.relative_rms or 0))[:WORST_SHOWN]
    ]
    if rows:
        show_table([("lost most", "type", "relative RMS", "largest error", "correlation"), *rows])


def unpack(arguments: argparse.Namespace) -> None:
    """Write the tensors of a weight cache to a safetensors file."""
    output = arguments.output if arguments.file is None else arguments.file
    count = ttflat.unpack_checkpoint(arguments.folder, output, arguments.dtype)
    _report(arguments, output, "tensor", count)


def convert_tensors(arguments: argparse.Namespace) -> None:
    """Run `ttflat convert` on a tensor file or a cache."""
    allowed = [name for text in arguments.allow for name in text.split(",")]
    count = ttflat.convert_cache(
        arguments.file,
        arguments.output,
        mesh=arguments.mesh,
        shard_dims=arguments.shard_dims,
        allow=arguments.allow_all or allowed,
    )
    _report(arguments, arguments.output, "file", count)


def _report(arguments: argparse.Namespace, output: str, noun: str, count: int) -> None:
    if arguments.json:
        show_json({f"{noun}s": count})
    else:
        show(f"{output}: wrote {plural(count, noun)}")
