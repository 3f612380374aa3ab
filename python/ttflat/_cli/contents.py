"""`ttflat ops`, `ttflat size`, `ttflat graph` and `ttflat extract`."""

import argparse
import json
import math
import os
import pathlib
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import ttflat
from ttflat import files
from ttflat._cli import inputs
from ttflat._cli.common import (
    PROGRAM,
    Commands,
    command,
    count,
    describe,
    open_binary,
    operation_range,
    plural,
    print_error,
    shell_word,
    show,
    show_json,
    show_table,
    size_text,
)
from ttflat._cli.outputs import UsageError, reads, refuse_other_pictures, writes

T = TypeVar("T")


def _add_filters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--range",
        type=operation_range,
        metavar="START:STOP",
        help="only these positions, without STOP, of --program or the first public program; "
        "write a negative START as --range=-5:",
    )
    parser.add_argument(
        "--location",
        metavar="PATTERN",
        help="a part of a scope or file, or a FILE:LINE, which may have * and ?",
    )


def register(commands: Commands) -> None:
    parser = command(commands, "ops", ops, "revision", "json")
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help=".ttnn and .ttm files, or folders of them"
    )
    reads(parser, "paths")
    parser.add_argument("--program", help=PROGRAM)
    parser.add_argument("--name", help="an operation's name or table, which may have * and ?")
    _add_filters(parser)
    parser.add_argument(
        "-a", "--all", action="store_true", help="on a terminal, show deallocations too"
    )
    parser.add_argument(
        "-l",
        "--long",
        action="store_true",
        help="add each tensor's layout, buffer type, shard spec and bytes, and the attributes",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write all columns as an Arrow IPC file (.arrow), or - for standard output",
    )
    writes(parser, "output", "arrow")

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
    _add_filters(parser)
    parser.add_argument("-o", "--output", metavar="DOT", help="write here, not to standard output")
    writes(parser, "output", lambda arguments: "json" if arguments.json else "dot")

    parser = command(commands, "extract", extract, "file", "revision", "json")
    folder = parser.add_mutually_exclusive_group(required=True)
    folder.add_argument("folder", nargs="?", metavar="DIR", help="the folder to write to")
    folder.add_argument("-o", "--output", metavar="DIR", help="the same as DIR")


def ops(arguments: argparse.Namespace) -> int:
    """List operations, with their operands, shapes, types and locations.

    On a terminal, deallocations are hidden unless --all or --name is given, each conversion says
    what it changes, and a location is its scope and FILE:LINE unless --long is given. Among several
    files, one without a matching --program is left out.
    """
    paths = arguments.paths
    is_one_file = len(paths) == 1 and not os.path.isdir(paths[0])
    failed: list[pathlib.Path] = []
    if arguments.output is not None:
        found = _save_ops(arguments, paths[0] if is_one_file else paths)
    elif not is_one_file:
        found = _ops_of_many(arguments, failed)
    elif arguments.json:
        binary = ttflat.open(paths[0], revision=arguments.revision)
        found = _show_rows(_rows(binary.ops(**_chosen(arguments))))
    else:
        lines = _listing(ttflat.open(paths[0], revision=arguments.revision), arguments)
        for line in lines:
            show(line)
        found = len(lines)
    if not found:
        _report_no_match(arguments)
    return int(bool(failed))


def _chosen(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("program", "name", "range", "location")}


def _report_no_match(arguments: argparse.Namespace) -> None:
    given = {name: value for name, value in _chosen(arguments).items() if value is not None}
    if chosen := given.get("range"):
        given["range"] = ":".join(
            "" if end is None else str(end) for end in (chosen.start, chosen.stop)
        )
    if given:
        options = " ".join(f"--{name} {shell_word(value)}" for name, value in given.items())
        print_error(f"no operation matches {options}")


def _save_ops(arguments: argparse.Namespace, paths: str | list[str]) -> int:
    if arguments.json or arguments.long:
        raise UsageError("-o writes an Arrow file with every column, and takes no --json or --long")
    return ttflat.save_ops(
        arguments.output,
        paths,
        **_chosen(arguments),
        revision=arguments.revision,
        progress=sys.stderr.isatty(),
    )


def _listing(binary: ttflat.Binary, arguments: argparse.Namespace) -> list[str]:
    on_terminal = sys.stdout.isatty()
    return binary.listing(
        **_chosen(arguments),
        long=arguments.long,
        short_locations=on_terminal and not arguments.long,
        conversions=on_terminal,
        deallocations=arguments.all or arguments.name is not None or not on_terminal,
    )


def _ops_of_many(arguments: argparse.Namespace, failed: list[pathlib.Path]) -> int:
    """Print the operations of each file, and return the number of rows or lines.

    A bad file is reported and added to `failed`, and the others still print.
    """
    paths = []
    for given in map(pathlib.Path, arguments.paths):
        paths += ttflat.find_programs(given) if given.is_dir() else [given]
    revision = None if arguments.revision is None else ttflat.revision(arguments.revision)

    def read_each(read: Callable[[ttflat.Binary], T]) -> Iterator[tuple[str, ttflat.Binary, T]]:
        for path in _with_progress(paths):
            try:
                binary = ttflat.open(path, revision=revision)
                result = _if_it_has_the_program(binary, read, arguments)
            except (ttflat.Error, OSError, ValueError) as error:
                print_error(describe(error))
                failed.append(path)
                continue
            if result:
                # JSON cannot hold a name that is not UTF-8, so it is spelled as `ttflat.ops` does.
                yield os.fsencode(path).decode("utf-8", "backslashreplace"), binary, result

    if arguments.json:
        tables = read_each(lambda binary: binary.ops(**_chosen(arguments)))
        return _show_rows(
            {"file": file, "revision": binary.revision.id if binary.exact else None, **row}
            for file, binary, columns in tables
            for row in _rows(columns, f"{file}: ")
        )
    found = 0
    for file, _, lines in read_each(lambda binary: _listing(binary, arguments)):
        if found:
            show()
        for line in (f"{file}:", *lines):
            show(line)
        found += len(lines)
    return found


def _with_progress(paths: list[pathlib.Path]) -> Iterator[pathlib.Path]:
    """Yield `paths` under a progress bar, unless their listing is printed on a terminal too."""
    if sys.stdout.isatty() or not sys.stderr.isatty():
        yield from paths
        return
    with inputs.progress_bar(len(paths), "file") as bar:
        for path in paths:
            yield path
            bar.update()


def _if_it_has_the_program(
    binary: ttflat.Binary, read: Callable[[ttflat.Binary], T], arguments: argparse.Namespace
) -> T | None:
    try:
        return read(binary)
    except ValueError:
        # `ttflat.ops` gives no rows for a missing program, and raises every other error again.
        if len(ttflat.ops([binary], **_chosen(arguments))):
            raise
        return None


def _finite(value: Any) -> Any:
    """Replace infinities and NaN, which JSON lacks, with the strings "inf", "-inf" and "nan"."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _rows(columns: dict[str, list[Any]], place: str = "") -> Iterator[dict[str, Any]]:
    """Yield columns as rows for JSON, and then warn of the operations that were not parsed."""
    for cells in zip(*columns.values(), strict=True):
        row = dict(zip(columns, cells, strict=True))
        row["attributes"] = _finite(row["attributes"])
        yield row
    if unknown := columns["inputs"].count(None):
        problem = f"the MLIR text of {plural(unknown, 'operation')} could not be parsed"
        print_error(f"warning: {place}{problem}")


def _show_rows(rows: Iterable[dict[str, Any]]) -> int:
    """Print a JSON list of rows, one on each line, and return their number."""
    shown = 0
    sys.stdout.write("[")
    for row in rows:
        sys.stdout.write(f"{',' if shown else ''}\n  {json.dumps(row)}")
        shown += 1
    sys.stdout.write("\n]\n")
    return shown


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
    refuse_other_pictures(arguments.output, ".dot", "draw it with Graphviz, as in `dot -Tsvg`")
    dot = open_binary(arguments).graph(
        arguments.program, range=arguments.range, location=arguments.location
    )
    text = (json.dumps({"dot": dot}) + "\n" if arguments.json else dot).encode()
    if arguments.output:
        files.write(arguments.output, text)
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
