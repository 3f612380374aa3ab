"""`ttflat convert`, `ttflat system` and `ttflat strip`."""

import argparse
import dataclasses
import os
import re
from collections.abc import Sequence

import ttflat
from ttflat import _core
from ttflat._cli import checkpoints
from ttflat._cli.common import (
    Commands,
    UsageError,
    command,
    open_binary,
    plural,
    print_error,
    reads,
    show,
    show_json,
    size_text,
    writes,
)
from ttflat._files import compare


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
    parser.add_argument("file", metavar="FILE", help="a file, or a folder of tensor files")
    parser.add_argument("--to", metavar="REVISION", help="default: the newest")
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
    parser.add_argument("name", type=str.lower, choices=_core.PRESETS)
    parser.add_argument("--revision", help="the compiler's revision (default: the newest)")
    _add_hash_options(parser)
    reads(parser, "like", "revision")
    writes(parser, "output", "ttsys")

    command(commands, "strip", strip, "file", "revision", "json", "output")


def convert(arguments: argparse.Namespace) -> int | None:
    """Rewrite a program or descriptor for another revision, or tensor files for another mesh."""
    is_folder = os.path.isdir(arguments.file)
    source = None if is_folder else compare.open_any(arguments.file, arguments.revision)
    if not isinstance(source, ttflat.Binary):
        if arguments.to or arguments.schema_hash or arguments.like:
            raise UsageError("tensor files have no revision or schema hash")
        checkpoints.convert_tensors(arguments)
        return None
    if arguments.mesh or arguments.shard_dims:
        raise UsageError("--mesh and --shard-dims are for tensor files")
    allowed = [name for text in arguments.allow for name in text.split(",")]
    try:
        converted = ttflat.convert(
            source,
            arguments.to,
            allow=arguments.allow_all or allowed,
            schema_hash=arguments.schema_hash,
            like=arguments.like,
        )
    except ttflat.RevisionError as error:
        if not error.changes:
            raise
        _report(error.changes, arguments)
        advice = "accept each field that is lost or missing with --allow, or use --allow-all"
        print_error(f"{arguments.file}: not converted; {advice}")
        return 1
    converted.save(arguments.output)
    _report(converted.changes, arguments)
    return 0


def _report(changes: Sequence[ttflat.Change], arguments: argparse.Namespace) -> None:
    if arguments.json:
        show_json([dataclasses.asdict(change) for change in changes])
    else:
        for change in changes:
            print_error(str(change))


def system(arguments: argparse.Namespace) -> None:
    """Write the system descriptor of a machine, with no card."""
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
