"""`ttflat dump` and `ttflat build`."""

import argparse
import sys

from ttflat import _core
from ttflat._cli.common import Commands, command, open_binary, reads, writes
from ttflat._programs.binary import KIND_OF_SUFFIX, kind_by_name


def register(commands: Commands) -> None:
    parser = command(commands, "dump", dump, "file", "revision", "max_expansion")
    parser.add_argument("-o", "--output", metavar="JSON", help="write here, not to standard output")
    parser.add_argument("--compact", action="store_true", help="one line, with no spaces")
    writes(parser, "output", "json")

    parser = command(commands, "build", build, "output")
    parser.add_argument("file", metavar="JSON", help="a JSON file, or - for standard input")
    parser.add_argument(
        "--kind",
        type=str.lower,
        choices=sorted(set(KIND_OF_SUFFIX.values())),
        help="default: by the output's suffix, or else by the JSON",
    )
    parser.add_argument("--revision", help="default: the one that the JSON's hash names")
    reads(parser, "file", "revision")
    writes(parser, "output", _kind)


def _kind(arguments: argparse.Namespace) -> str | None:
    """The kind of file that `build` makes, unless only the JSON tells."""
    return arguments.kind or kind_by_name(arguments.output)


def dump(arguments: argparse.Namespace) -> None:
    """Print a program or system descriptor as JSON, in flatc's shape."""
    binary = open_binary(arguments)
    binary._native.require_whole()
    destination = arguments.output or sys.stdout.buffer.write
    indent = None if arguments.compact else 2
    binary.root._write_json(destination, indent, arguments.max_expansion)


def build(arguments: argparse.Namespace) -> None:
    """Build a program or system descriptor from JSON: that of dump, or flatc's."""
    source = sys.stdin.buffer if arguments.file == "-" else arguments.file
    built = _core.build_json(source, _kind(arguments), arguments.revision)
    # Only now is the kind certain.
    _core.check_output(arguments.output, built.kind, [])
    built.save(arguments.output)
