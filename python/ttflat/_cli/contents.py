"""`ttflat ops`, `ttflat size`, `ttflat graph` and `ttflat extract`."""

import argparse
import json
import math
import sys
from typing import Any

from ttflat import _core
from ttflat._cli.common import (
    Commands,
    command,
    count,
    open_binary,
    plural,
    print_error,
    show,
    show_json,
    show_table,
    size_text,
)
from ttflat._cli.outputs import writes

PROGRAM = "a program's number or name, which may have * and ?"


def register(commands: Commands) -> None:
    parser = command(commands, "ops", ops, "file", "revision", "json")
    parser.add_argument("--program", help=PROGRAM)
    parser.add_argument("--name", help="an operation's name or table, which may have * and ?")
    parser.add_argument(
        "-l",
        "--long",
        action="store_true",
        help="add each tensor's layout, buffer type, shard spec and bytes, and the attributes",
    )

    parser = command(commands, "size", size, "file", "revision", "json")
    parser.add_argument(
        "--top",
        type=count,
        default=10,
        metavar="N",
        help="how many of the largest items (default: 10)",
    )

    parser = command(commands, "graph", graph, "file", "revision", "json")
    parser.add_argument("--program", help=f"{PROGRAM} (default: the first public one)")
    parser.add_argument("-o", "--output", metavar="DOT", help="write here, not to standard output")
    writes(parser, "output", lambda arguments: "json" if arguments.json else "dot")

    parser = command(commands, "extract", extract, "file", "revision", "json")
    folder = parser.add_mutually_exclusive_group(required=True)
    folder.add_argument("folder", nargs="?", metavar="DIR", help="where to write")
    folder.add_argument("-o", "--output", metavar="DIR", help="the same")


def ops(arguments: argparse.Namespace) -> None:
    """List operations, with their operands, shapes, types and locations.

    On a terminal, locations are shortened unless --long is given.
    """
    binary = open_binary(arguments)
    if arguments.json:
        columns = binary.ops(arguments.program, arguments.name)
        _show_rows(columns)
        unknown = columns["inputs"].count(None)
    else:
        listing = _core.operation_lines(
            binary._native,
            arguments.program,
            arguments.name,
            long=arguments.long,
            short_location=sys.stdout.isatty() and not arguments.long,
        )
        for line in listing.lines:
            show(line)
        unknown = listing.unknown_operations
    if unknown:
        print_error(f"warning: the MLIR text of {plural(unknown, 'operation')} could not be parsed")


def _finite(value: Any) -> Any:
    """JSON has no infinity or NaN, so those become the strings "inf", "-inf" and "nan"."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _show_rows(columns: dict[str, list[Any]]) -> None:
    """Print columns as a JSON list of rows, one on each line."""
    separator = ""
    sys.stdout.write("[")
    for cells in zip(*columns.values(), strict=True):
        row = dict(zip(columns, cells, strict=True))
        row["attributes"] = _finite(row["attributes"])
        sys.stdout.write(f"{separator}\n  {json.dumps(row)}")
        separator = ","
    sys.stdout.write("\n]\n")


def size(arguments: argparse.Namespace) -> None:
    """Say where the bytes of a file go."""
    report = open_binary(arguments).size(arguments.top)
    if arguments.json:
        show_json(report)
        return
    whole = report["size"]
    show(f"{arguments.file}: {size_text(whole)}")
    parts = sorted(report["categories"].items(), key=lambda part: -part[1])
    show_table(
        ((name.replace("_", " "), part, f"{part / whole:6.1%}") for name, part in parts), "  "
    )
    if report["largest"]:
        show("largest:")
        show_table(((item["size"], item["name"]) for item in report["largest"]), "  ")


def graph(arguments: argparse.Namespace) -> None:
    """Draw the dataflow of a program as Graphviz DOT."""
    dot = open_binary(arguments).graph(arguments.program)
    text = (json.dumps({"dot": dot}) + "\n" if arguments.json else dot).encode()
    if arguments.output:
        _core.save_bytes(arguments.output, text)
    else:
        sys.stdout.buffer.write(text)


def extract(arguments: argparse.Namespace) -> None:
    """Write out MLIR, generated C++, kernels, libraries, and constants and goldens as .npy."""
    paths = [
        str(path) for path in open_binary(arguments).extract(arguments.output or arguments.folder)
    ]
    if arguments.json:
        show_json(paths)
        return
    for path in paths:
        show(path)
    if not paths:
        print_error(f"{arguments.file}: there is nothing to extract")
