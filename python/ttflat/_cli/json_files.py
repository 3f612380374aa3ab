"""`ttflat dump` and `ttflat build`."""

import argparse
import pathlib
import sys

import ttflat
from ttflat._cli import messages
from ttflat._cli.common import KINDS, Commands, command, open_binary, reads, writes


def register(commands: Commands) -> None:
    parser = command(commands, "dump", dump, "revision", "max_expansion")
    parser.add_argument(
        "file", metavar="FILE", help="a .ttnn, .ttm or .ttsys file, or messages of --schema"
    )
    parser.add_argument("-o", "--output", metavar="JSON", help="write here, not to standard output")
    parser.add_argument("--compact", action="store_true", help="one line, with no spaces")
    messages.add_options(parser)
    reads(parser, "file")
    writes(parser, "output", "json")

    parser = command(commands, "build", build, "output")
    parser.add_argument("file", metavar="JSON", help="a JSON file, or - for standard input")
    parser.add_argument(
        "--kind",
        type=str.lower,
        choices=KINDS,
        help="the kind of file (default: by the output's suffix, or else by the JSON)",
    )
    parser.add_argument("--revision", help="the revision to write (default: by the JSON's hash)")
    messages.add_options(parser)
    reads(parser, "file", "revision")
    writes(parser, "output", _kind)


def _kind(arguments: argparse.Namespace) -> str | None:
    """Return the kind of file that `build` makes, or None if only the JSON can tell."""
    if arguments.schema is not None:
        return None
    return arguments.kind or ttflat.files.kind_by_name(arguments.output)


def dump(arguments: argparse.Namespace) -> None:
    """Print a program, system descriptor or messages as JSON, as flatc does."""
    indent = None if arguments.compact else 2
    if message_type := messages.chosen_type(arguments):
        messages.protect_includes(arguments)
        message_type.dump(arguments.file, arguments.output, indent, arguments.max_expansion)
        return
    with messages.advising_schema(arguments.file):
        binary = open_binary(arguments)
    binary.write_json(
        arguments.output or sys.stdout.buffer, indent=indent, max_expansion=arguments.max_expansion
    )


def build(arguments: argparse.Namespace) -> None:
    """Build a program, system descriptor or messages from the JSON of dump or flatc."""
    if message_type := messages.chosen_type(arguments):
        messages.protect_includes(arguments)
        message_type.build(arguments.file, arguments.output)
        return
    source = sys.stdin.buffer if arguments.file == "-" else pathlib.Path(arguments.file)
    built = ttflat.from_json(source, _kind(arguments), arguments.revision)
    # Check the output again, because the kind of file may not have been known until the JSON was
    # read.
    ttflat.files.check_output(arguments.output, built.kind)
    built.save(arguments.output)
