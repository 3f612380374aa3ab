"""`ttflat memory`."""

import argparse
from typing import Any

from ttflat import _core
from ttflat._cli.common import (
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
from ttflat._cli.outputs import writes

# So many tensors are shown at each peak, and so many of the programs that others call.
ROWS = 5
LEFT_OUT = "not counted: operations' scratch and circular buffers, kernels, traces, fragmentation"


def register(commands: Commands) -> None:
    parser = command(commands, "memory", memory, "file", "revision", "json")
    parser.add_argument("--program", help="a program's number or name, which may have * and ?")
    parser.add_argument(
        "--plot", metavar="SVG", help="draw the use over time (default: the first public program's)"
    )
    writes(parser, "plot", "svg")


def memory(arguments: argparse.Namespace) -> None:
    """Show each program's peak of live tensors in DRAM and L1, and where it occurs."""
    binary = open_binary(arguments)
    reports = binary.memory(arguments.program)
    if arguments.plot is not None:
        _core.save_bytes(arguments.plot, binary.memory_plot(arguments.program).encode())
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
    show(LEFT_OUT)
    if count := sum(report["unknown_operations"] for report in reports.values()):
        show(f"not counted: {plural(count, 'operation')} whose MLIR text could not be parsed")
    if count := sum(report["unknown_tensors"] for report in reports.values()):
        show(f"not counted: {plural(count, 'tensor')} of unknown size or place")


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
    location = _core.short_location(peak["location"] or "")
    place = ", ".join(filter(None, (_place(peak["operation"]), peak["name"], location)))
    show(f"  {memory}: {_share(peak)} {place}")
    if fullest := peak["fullest_core"]:
        show(f"    fullest {bank}: {_share(fullest)} {_place(fullest['operation'])}")
    if peak["in_calls"]:
        show(f"    inside the called program: {size_text(peak['in_calls'])}")
    if peak["tensors"]:
        show(f"    largest of {plural(peak['live_tensors'], 'live tensor')}:")
        show_table(map(_tensor_row, peak["tensors"][:ROWS]), "    ")


def _show_called(reports: dict[str, Any]) -> None:
    show(f"{plural(len(reports), 'called program')}, counted in the callers:")
    peaks = [
        (report["dram"]["peak"], report["l1"]["peak"], name) for name, report in reports.items()
    ]
    peaks.sort(key=lambda peak: -(peak[0] + peak[1]))
    rows = [(name, f"DRAM {size_text(dram)}", f"L1 {size_text(l1)}") for dram, l1, name in peaks]
    show_table(rows[:ROWS], "  ")
    if len(rows) > ROWS:
        show(f"  and {len(rows) - ROWS:,} more; --program '*' shows all")
