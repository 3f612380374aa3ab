"""`ttflat memory`."""

import argparse
from typing import Any

from ttflat import files
from ttflat._cli.common import (
    PROGRAM,
    Commands,
    command,
    dims,
    open_binary,
    plural,
    show,
    show_json,
    show_table,
    size_text,
)
from ttflat._cli.outputs import refuse_other_pictures, writes

# `ttflat memory` lists at most this many tensors at each peak, and this many called programs.
MEMORY_ROWS = 5
NOT_COUNTED = "operations' scratch and circular buffers, kernels, traces' commands, fragmentation"
PURPOSES = {"inputs": "inputs", "cached": "cached results", "activations": "activations"}


def register(commands: Commands) -> None:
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
    parser.add_argument(
        "--free-inputs",
        action="store_true",
        help="let deallocations free the inputs, as for a caller that does not retain them",
    )


def memory(arguments: argparse.Namespace) -> None:
    """Show each program's peak of live tensors in DRAM and L1, and where it occurs."""
    refuse_other_pictures(arguments.plot, ".svg", "choose a name that ends in .svg")
    binary = open_binary(arguments)
    reports = binary.memory(arguments.program, free_inputs=arguments.free_inputs)
    if arguments.plot is not None:
        plot = binary.memory_plot(arguments.program, free_inputs=arguments.free_inputs)
        files.write(arguments.plot, plot.encode())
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


def _sizes(figures: dict[str, Any]) -> tuple[str, str]:
    return size_text(figures["bytes"]).rjust(10), size_text(figures["padding"]).rjust(10)


def _tensor_row(tensor: dict[str, Any]) -> tuple[str, ...]:
    name, maker = tensor["name"], f"operation {tensor['defined_by']}"
    origin = {
        "input": f"input {name}" if name else "an input",
        "cached": f"cached by {maker}{f', from {name}' if name else ''}",
        "activation": f"from {maker}",
    }[tensor["purpose"]]
    return (
        *_sizes(tensor),
        f"%{tensor['id']}",
        f"{tensor['dtype']}[{dims(tensor['shape'])}] {tensor['layout']}",
        ", ".join(filter(None, (origin, tensor["source"], tensor["shard_spec"]))),
    )


def _share_row(label: str, share: dict[str, Any]) -> tuple[str, ...]:
    contents = plural(share["tensors"], "tensor")
    data = share["bytes"] - share["in_calls"] - share["padding"]
    if share["padding"] > data:
        contents += f" with {size_text(data)} of data"
    if share["in_calls"]:
        contents += f", and {size_text(share['in_calls'])} in called programs"
    return *_sizes(share), label, contents


def _show_purposes(peak: dict[str, Any]) -> None:
    shares = {label: peak[key] for key, label in PURPOSES.items()}
    shares["total"] = peak | {"bytes": peak["peak"], "tensors": peak["live_tensors"]}
    heading = ("size".rjust(10), "padding".rjust(10), "", "")
    show_table([heading, *(_share_row(label, share) for label, share in shares.items())], "    ")


def _show_peak(memory: str, bank: str, peak: dict[str, Any]) -> None:
    if not peak["peak"]:
        show(f"  {memory}: no tensors")
        return
    place = ", ".join(filter(None, (_place(peak["operation"]), peak["name"], peak["source"])))
    show(f"  {memory}: {_share(peak)} {place}")
    if fullest := peak["fullest_core"]:
        show(f"    fullest {bank}: {_share(fullest)} {_place(fullest['operation'])}")
    _show_purposes(peak)
    if peak["tensors"]:
        show("    largest:")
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
