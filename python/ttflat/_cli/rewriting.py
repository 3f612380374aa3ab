"""`ttflat convert`, `ttflat strip`, `ttflat slice` and `ttflat system`."""

import argparse
import dataclasses
import os
import re
from collections.abc import Sequence
from typing import Any

import ttflat
from ttflat._cli import checkpoints, inputs
from ttflat._cli.common import (
    Commands,
    UsageError,
    command,
    open_binary,
    operation_range,
    plural,
    print_error,
    reads,
    show,
    show_json,
    size_text,
    writes,
)
from ttflat._cli.messages import converting, options


def _add_hash_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--schema-hash", type=_hash, metavar="HASH", help="the hash to write")
    group.add_argument("--like", metavar="FILE", help="write the hash of this file")


def _hash(text: str) -> str:
    if not re.fullmatch(r"\s*[0-9a-fA-F]{64}\s*", text):
        raise argparse.ArgumentTypeError(f"expected 64 hex digits, found {text!r}")
    return text


def register(commands: Commands) -> None:
    parser = command(commands, "convert", convert, "revision", "json", "output")
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a program, descriptor, batch file or tensor file, or a folder of tensor files",
    )
    parser.add_argument(
        "--to", metavar="REVISION", help="the revision to write (default: the newest)"
    )
    _add_hash_options(parser)
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        metavar="WHAT",
        help="go on although the field TABLE.FIELD is lost or missing; or for tensor files, "
        "despite a second `rounding` or a `transform`; may be repeated",
    )
    parser.add_argument("--allow-all", action="store_true", help="go on whatever is lost")
    checkpoints.add_convert_options(parser)
    reads(parser, "file", "like", "to")
    writes(parser, "output", rewrites="file")

    parser = command(commands, "system", system, "output")
    parser.add_argument(
        "name", metavar="NAME", help="the machine, such as n150, n300, llmbox or p150"
    )
    parser.add_argument("--revision", help="the compiler's revision (default: the newest)")
    _add_hash_options(parser)
    reads(parser, "like", "revision")
    writes(parser, "output", "ttsys")

    command(commands, "strip", strip, "file", "revision", "json", "output")

    parser = command(commands, "slice", cut, "revision", "json", "output")
    parser.add_argument("file", metavar="FILE", help="a .ttnn file")
    reads(parser, "file")
    writes(
        parser, "output", lambda arguments: "mlir" if _is_mlir(arguments) else None, rewrites="file"
    )
    parser.add_argument(
        "operations",
        type=operation_range,
        metavar="START:STOP",
        help="positions as `ttflat ops` shows them, without STOP; either may be left out, "
        "and a negative START goes after --",
    )
    parser.add_argument(
        "--program", help="a program's name or number (default: the first public one)"
    )
    parser.add_argument(
        "--mlir", action="store_true", help="write MLIR, as for an output named .mlir"
    )
    parser.add_argument(
        "--no-constants",
        dest="constants",
        action="store_false",
        help="make inputs of the constants from before START",
    )


def convert(arguments: argparse.Namespace) -> int | None:
    """Rewrite a program, descriptor or batch file for another revision, or tensors for a mesh."""
    is_folder = os.path.isdir(arguments.file)
    source = (
        None if is_folder else ttflat.files.open_any(arguments.file, revision=arguments.revision)
    )
    if not isinstance(source, ttflat.Binary | ttflat.Batch):
        if arguments.to or arguments.schema_hash or arguments.like:
            raise UsageError("tensor files have no revision or schema hash")
        checkpoints.convert_tensors(arguments)
        return None
    if arguments.mesh or arguments.shard_dims:
        raise UsageError("--mesh and --shard-dims are for tensor files")
    allow = arguments.allow_all or [name for text in arguments.allow for name in text.split(",")]
    try:
        if isinstance(source, ttflat.Batch):
            changes = _convert_batch(source, allow, arguments)
        else:
            hashes = {"schema_hash": arguments.schema_hash, "like": arguments.like}
            converted = ttflat.convert(source, arguments.to, allow=allow, **hashes)
            converted.save(arguments.output)
            changes = converted.changes
    except ttflat.RevisionError as error:
        if not error.changes:
            raise
        _report(error.changes, arguments)
        advice = "accept each field that is lost or missing with --allow, or use --allow-all"
        print_error(f"{arguments.file}: not converted; {advice}")
        return 1
    _report(changes, arguments)
    return 0


def _convert_batch(
    batch: "ttflat.Batch[Any]", allow: bool | list[str], arguments: argparse.Namespace
) -> tuple[ttflat.Change, ...]:
    if arguments.schema_hash or arguments.like:
        raise UsageError("a batch file has no schema hash; name a revision with --to")
    target = ttflat.revision("newest" if arguments.to is None else arguments.to)
    with inputs.named_in_errors(arguments.file):
        options.Options(arguments).confirm(batch)
        return converting.convert(batch, target, allow, arguments.output)


def _report(changes: Sequence[ttflat.Change], arguments: argparse.Namespace) -> None:
    if arguments.json:
        show_json([dataclasses.asdict(change) for change in changes])
    else:
        for change in changes:
            print_error(str(change))


def system(arguments: argparse.Namespace) -> None:
    """Write the system descriptor of a machine, without needing the hardware."""
    # The name is tried alone first, so that only a wrong name counts as wrong usage.
    try:
        ttflat.system_desc(arguments.name)
    except ValueError as error:
        raise UsageError(str(error)) from None
    ttflat.system_desc(
        arguments.name, arguments.revision, schema_hash=arguments.schema_hash, like=arguments.like
    ).save(arguments.output)


def strip(arguments: argparse.Namespace) -> None:
    """Drop MLIR, generated C++, locations, debug strings and goldens."""
    source = open_binary(arguments)
    stripped = ttflat.strip(source)
    before = source.nbytes
    after = stripped.nbytes
    stripped.save(arguments.output)
    if arguments.json:
        show_json({"before": before, "after": after, "saved": before - after})
    else:
        saved = f"{plural(before - after, 'byte')} ({1 - after / before:.0%})"
        show(f"{size_text(before)} -> {size_text(after)}: saved {saved}")


def _is_mlir(arguments: argparse.Namespace) -> bool:
    return bool(arguments.mlir or arguments.output.lower().endswith(".mlir"))


def cut(arguments: argparse.Namespace) -> None:
    """Cut some operations out of a program, as a file that runs by itself or as MLIR.

    An outline can be cut only as MLIR.
    """
    source = open_binary(arguments)
    chosen = arguments.operations.start, arguments.operations.stop, arguments.program
    if _is_mlir(arguments):
        text = source.slice_mlir(*chosen, constants=arguments.constants)
        ttflat.files.write(arguments.output, text.encode())
        counts = {"functions": text.count('\n  "func.func"()'), "lines": text.count("\n")}
    else:
        piece = source.slice(*chosen, constants=arguments.constants)
        piece.save(arguments.output)
        program = piece.root.programs[0]
        counts = {side: len(program[side]) for side in ("operations", "inputs", "outputs")}
    if arguments.json:
        show_json(counts)
    else:
        show(", ".join(plural(count, side.removesuffix("s")) for side, count in counts.items()))
