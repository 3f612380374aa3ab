"""`ttflat dump` and `ttflat build`."""

import argparse
import pathlib
import sys

import ttflat
from ttflat._cli import inputs
from ttflat._cli.common import KINDS, Commands, UsageError, command, reads, writes
from ttflat._cli.messages import building, options, reading
from ttflat._cli.outputs import is_terminal

MESSAGE_OPTIONS = "--table and --revision, or --schema"


def register(commands: Commands) -> None:
    parser = command(commands, "dump", dump, "revision", "max_expansion")
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a .ttnn, .ttm or .ttsys file, a batch file or bare messages; - for standard input",
    )
    parser.add_argument("-o", "--output", metavar="JSON", help="write here, not to standard output")
    parser.add_argument("--compact", action="store_true", help="one line, with no spaces")
    options.add_options(parser)
    reads(parser, "file")
    writes(parser, "output", "json")

    parser = command(commands, "build", build, "output")
    parser.add_argument(
        "file", metavar="JSON", help="a JSON file, JSON Lines for messages, or - for standard input"
    )
    parser.add_argument(
        "--kind",
        type=str.lower,
        choices=KINDS,
        help="the kind of file (default: by the output's suffix, or else by the JSON)",
    )
    parser.add_argument("--revision", help="the revision to write (default: by the JSON's hash)")
    parser.add_argument(
        "--compression",
        type=str.lower,
        choices=("zstd", "lz4"),
        help="compress a batch file, which is an output whose name ends in .arrow",
    )
    options.add_options(parser)
    reads(parser, "file", "revision")
    writes(parser, "output", _kind)


def _kind(arguments: argparse.Namespace) -> str | None:
    """Return the kind of file that `build` makes, or None if only the JSON can tell."""
    if arguments.schema is not None or arguments.table is not None:
        return None
    return arguments.kind or ttflat.files.kind_by_name(arguments.output)


def dump(arguments: argparse.Namespace) -> None:
    """Print a program or system descriptor as JSON, as flatc does, or messages as JSON Lines."""
    indent = None if arguments.compact else 2
    chosen = options.Options(arguments)
    options.protect_includes(arguments)
    with inputs.opened(arguments.file, progress=not is_terminal(arguments.output)) as source:
        with inputs.named_in_errors(arguments.file):
            if messages := reading.open_messages(source, chosen):
                messages.dump(arguments.output, indent, arguments.max_expansion)
                return
        with options.advising(path := source.path(ttflat.files.holds_messages)):
            binary = ttflat.open(path, revision=arguments.revision)
        output = arguments.output or sys.stdout.buffer
        binary.write_json(output, indent=indent, max_expansion=arguments.max_expansion)


def build(arguments: argparse.Namespace) -> None:
    """Build a program, system descriptor, batch file or messages from JSON or JSON Lines."""
    chosen = options.Options(arguments)
    is_batch = building.is_batch_name(arguments.output)
    if arguments.compression and not is_batch:
        raise UsageError("--compression is for a batch file, whose name must end in .arrow")
    if arguments.output.lower().endswith((".feather", ".ipc", ".parquet")):
        raise UsageError(f"{arguments.output} would not be such a file; name a batch file .arrow")
    if chosen.given:
        options.protect_includes(arguments)
        building.build(arguments.file, arguments.output, chosen, arguments.compression)
        return
    if is_batch:
        raise UsageError(f"a batch file needs {MESSAGE_OPTIONS}")
    source = sys.stdin.buffer if arguments.file == "-" else pathlib.Path(arguments.file)
    try:
        built = ttflat.from_json(source, _kind(arguments), arguments.revision)
    except ValueError as error:
        if arguments.file.lower().endswith((".jsonl", ".ndjson")):
            error.args = (f"{error}; for JSON Lines of messages, give {MESSAGE_OPTIONS}",)
        raise
    # Check the output again, because the kind of file may not have been known until the JSON was
    # read.
    ttflat.files.check_output(arguments.output, built.kind)
    built.save(arguments.output)
