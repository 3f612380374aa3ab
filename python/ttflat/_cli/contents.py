"""`ttflat ops`, `ttflat memory`, `ttflat size`, `ttflat graph` and `ttflat extract`."""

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
    Commands,
    command,
    count,
    describe,
    dims,
    open_binary,
    plural,
    print_error,
    show,
    show_json,
    show_table,
    size_text,
)
from ttflat._cli.outputs import UsageError, reads, writes

T = TypeVar("T")

PROGRAM = "a program's number or name, which may have * and ?"
# `ttflat memory` lists at most this many tensors at each peak, and this many called programs.
MEMORY_ROWS = 5
NOT_COUNTED = "operations' scratch and circular buffers, kernels, traces, fragmentation"


def register(commands: Commands) -> None:
    parser = command(commands, "ops", ops, "revision", "json")
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help=".ttnn and .ttm files, or folders of them"
    )
    reads(parser, "paths")
    parser.add_argument("--program", help=PROGRAM)
    parser.add_argument("--name", help="an operation's name or table, which may have * and ?")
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

    parser = command(commands, "memory", memory, "file", "revision", "json")
    parser.add_argument("--program", help=PROGRAM)
    parser.add_argument(
        "--plot",
        "-o",
        "--output",
        metavar="SVG",
        help="also draw the use over time of --program, or of the first public program",
    )
    writes(parser, "plot", "svg")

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
    folder.add_argument("folder", nargs="?", metavar="DIR", help="the folder to write to")
    folder.add_argument("-o", "--output", metavar="DIR", help="the same as DIR")


def ops(arguments: argparse.Namespace) -> int:
    """List operations, with their operands, shapes, types and locations.

    On a terminal, locations are shortened unless --long is given. Among several files, one without
    a matching --program is left out.
    """
    paths = arguments.paths
    is_one_file = len(paths) == 1 and not os.path.isdir(paths[0])
    if arguments.output is not None:
        _save_ops(arguments, paths[0] if is_one_file else paths)
        return 0
    if not is_one_file:
        return _ops_of_many(arguments)
    binary = ttflat.open(paths[0], revision=arguments.revision)
    if arguments.json:
        _show_rows(_rows(binary.ops(arguments.program, arguments.name)))
    else:
        for line in _listing(binary, arguments):
            show(line)
    return 0


def _save_ops(arguments: argparse.Namespace, paths: str | list[str]) -> None:
    if arguments.json or arguments.long:
        raise UsageError("-o writes an Arrow file with every column, and takes no --json or --long")
    ttflat.save_ops(
        arguments.output,
        paths,
        arguments.program,
        arguments.name,
        revision=arguments.revision,
        progress=sys.stderr.isatty(),
    )


def _listing(binary: ttflat.Binary, arguments: argparse.Namespace) -> list[str]:
    short = sys.stdout.isatty() and not arguments.long
    return binary.listing(
        arguments.program, arguments.name, long=arguments.long, short_locations=short
    )


def _ops_of_many(arguments: argparse.Namespace) -> int:
    """Print the operations of each file. A bad file is reported, and the others still print."""
    paths = [found for path in arguments.paths for found in ttflat.find_programs(path)]
    revision = None if arguments.revision is None else ttflat.revision(arguments.revision)
    failed = []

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
        tables = read_each(lambda binary: binary.ops(arguments.program, arguments.name))
        _show_rows(
            {"file": file, "revision": binary.revision.id if binary.exact else None, **row}
            for file, binary, columns in tables
            for row in _rows(columns, f"{file}: ")
        )
    else:
        listings = read_each(lambda binary: _listing(binary, arguments))
        for number, (file, _, lines) in enumerate(listings):
            if number:
                show()
            for line in (f"{file}:", *lines):
                show(line)
    return int(bool(failed))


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
        if len(ttflat.ops([binary], arguments.program, arguments.name)):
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


def _show_rows(rows: Iterable[dict[str, Any]]) -> None:
    """Print a JSON list of rows, one on each line."""
    separator = ""
    sys.stdout.write("[")
    for row in rows:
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


def memory(arguments: argparse.Namespace) -> None:
    """Show each program's peak of live tensors in DRAM and L1, and where it occurs."""
    binary = open_binary(arguments)
    reports = binary.memory(arguments.program)
    if arguments.plot is not None:
        files.write(arguments.plot, binary.memory_plot(arguments.program).encode())
    if arguments.json:
        show_json(reports)
        return
    if not reports:
        show(f"{arguments.file}: there are no programs")
        return
    called = {}
    for name, report in reports.items():
        if report["called"] and arguments.program is None:
            called[name] = report
        else:
            show(name)
            _show_peak("DRAM", "bank", report["dram"])
            _show_peak("L1", "core", report["l1"])
    if called:
        _show_called(called)
    show(f"not counted: {NOT_COUNTED}")
    if unknown := sum(report["unknown_operations"] for report in reports.values()):
        show(f"not counted: {plural(unknown, 'operation')} whose MLIR text could not be parsed")
    if unknown := sum(report["unknown_tensors"] for report in reports.values()):
        show(f"not counted: {plural(unknown, 'tensor')} of unknown size or place")


def _share(figures: dict[str, Any]) -> str:
    peak, capacity = figures["peak"], figures["capacity"]
    if capacity is None:
        return size_text(peak)
    return f"{size_text(peak)} of {size_text(capacity)} ({peak / capacity:.1%})"


def _place(operation: int | None) -> str:
    return "at the start" if operation is None else f"at operation {operation}"


def _tensor_row(tensor: dict[str, Any]) -> tuple[str, ...]:
    defined_by = tensor["defined_by"]
    return (
        size_text(tensor["bytes"]).rjust(10),
        f"%{tensor['id']}",
        f"{tensor['dtype']}[{dims(tensor['shape'])}] {tensor['layout']}",
        "an input" if defined_by is None else f"from operation {defined_by}",
        tensor["shard_spec"] or "",
    )


def _show_peak(memory: str, bank: str, peak: dict[str, Any]) -> None:
    if not peak["peak"]:
        show(f"  {memory}: no tensors")
        return
    location = files.short_location(peak["location"] or "")
    place = ", ".join(filter(None, (_place(peak["operation"]), peak["name"], location)))
    show(f"  {memory}: {_share(peak)} {place}")
    if fullest := peak["fullest_core"]:
        show(f"    fullest {bank}: {_share(fullest)} {_place(fullest['operation'])}")
    if peak["in_calls"]:
        show(f"    inside the called program: {size_text(peak['in_calls'])}")
    if peak["tensors"]:
        show(f"    largest of {plural(peak['live_tensors'], 'live tensor')}:")
        show_table(map(_tensor_row, peak["tensors"][:MEMORY_ROWS]), "    ")


def _show_called(reports: dict[str, Any]) -> None:
    show(f"{plural(len(reports), 'called program')}, counted in the callers:")
    peaks = [
        (report["dram"]["peak"], report["l1"]["peak"], name) for name, report in reports.items()
    ]
    peaks.sort(key=lambda peak: -(peak[0] + peak[1]))
    rows = [(name, f"DRAM {size_text(dram)}", f"L1 {size_text(l1)}") for dram, l1, name in peaks]
    show_table(rows[:MEMORY_ROWS], "  ")
    if len(rows) > MEMORY_ROWS:
        show(f"  and {len(rows) - MEMORY_ROWS:,} more; --program '*' shows all")
