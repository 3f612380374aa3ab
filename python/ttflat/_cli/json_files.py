"""`ttflat dump` and `ttflat build`."""

import argparse
import sys

from ttflat import _core
from ttflat._cli.common import Commands, command, open_binary
from ttflat._programs.binary import KIND_OF_SUFFIX, kind_by_name


def register(commands: Commands) -> None:
    parser = command(commands, "dump", dump, "file", "revision", "max_expansion")
    parser.add_argument("-o", "--output", metavar="JSON", help="write here, not to standard output")
    parser.add_argument("--compact", action="store_true", help="one line, with no spaces")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)

    parser = command(commands, "build", build, "output")
    parser.add_argument("file", metavar="JSON", help="a JSON file, or - for standard input")
    parser.add_argument(
        "--kind",
        type=str.lower,
        choices=sorted(set(KIND_OF_SUFFIX.values())),
        help="default: by the output's suffix, or else by the JSON",
    )
    parser.add_argument("--revision", help="default: the one that the JSON's hash names")


def dump(arguments: argparse.Namespace) -> None:
    """Print a program or system descriptor as JSON, in flatc's shape."""
    binary = open_binary(arguments)
    binary._native.require_whole()
    to = arguments.output or sys.stdout.buffer.write
    binary.root._write_json(to, None if arguments.compact else 2, arguments.max_expansion)


def build(arguments: argparse.Namespace) -> None:
    """Build a program or system descriptor from JSON: that of dump, or flatc's."""
    source = sys.stdin.buffer.read() if arguments.file == "-" else arguments.file
    kind = arguments.kind or kind_by_name(arguments.output)
    _core.build_json(source, kind, arguments.revision).save(arguments.output)
