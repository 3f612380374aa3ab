"""What `ttflat diff` prints for two programs or system descriptors."""

import argparse
import dataclasses
from typing import Any

import ttflat
from ttflat._cli.common import plural, show, show_json, show_table, size_text
from ttflat._programs import comparing

# Each list of a summary has at most so many rows, so that all of it fits a screen.
ROWS = 8
# A summary gives no example of a change that is longer than this.
EXAMPLE_WIDTH = 48
# A difference with several fields takes a line for each if it is longer than this.
LINE_WIDTH = 120


def run(a: ttflat.Binary, b: ttflat.Binary, arguments: argparse.Namespace) -> int:
    """Print the differences, and return the exit status."""
    if arguments.summary:
        summary = comparing.summary(a._native, b._native, arguments.max_expansion)
        if arguments.json:
            show_json(summary)
        else:
            _show_summary(summary)
        return int(summary["differences"] > 0)
    differences = comparing.diff(a._native, b._native, arguments.max_expansion)
    if arguments.json:
        show_json([dataclasses.asdict(difference) for difference in differences])
    else:
        for difference in differences:
            _show_difference(difference)
    return int(bool(differences))


def _show_difference(difference: ttflat.Difference) -> None:
    line = str(difference)
    if len(line) <= LINE_WIDTH or len(difference.fields) < 2:
        show(line)
        return
    show(f"{dataclasses.replace(difference, fields=())}:")
    for field in difference.fields:
        show(f"    {field}")


def _counts(row: dict[str, Any]) -> str:
    kinds = ("added", "removed", "changed")
    return ", ".join(f"{row[kind]:,} {kind}" for kind in kinds if row[kind])


def _example(field: dict[str, Any]) -> str:
    change = " -> ".join("absent" if side is None else side for side in (field["a"], field["b"]))
    if len(change) > EXAMPLE_WIDTH:
        return ""
    return change if field["most_frequent"] == field["count"] else f"such as {change}"


def _peaks(change: dict[str, int]) -> str:
    a, b = change["a"], change["b"]
    if a == b:
        return f"{size_text(a)}, unchanged"
    return f"{size_text(a)} -> {size_text(b)}" + (f" ({(b - a) / a:+.1%})" if a else "")


def _show_list(title: str, rows: list[tuple[object, ...]]) -> None:
    if rows:
        show(f"{title}:")
        show_table(rows[:ROWS], "  ")
    if len(rows) > ROWS:
        show(f"  and {len(rows) - ROWS:,} more")


def _show_summary(summary: dict[str, Any]) -> None:
    show(plural(summary["differences"], "difference"))
    if programs := _counts(summary["programs"]):
        show(f"programs: {programs}")
    _show_list("operations", [(row["name"], _counts(row)) for row in summary["operations"]])
    _show_list("fields", [(row["path"], row["count"], _example(row)) for row in summary["fields"]])
    _show_list(
        "peak memory",
        [
            (row["program"], f"DRAM {_peaks(row['dram'])}", f"L1 {_peaks(row['l1'])}")
            for row in summary["memory"]
        ],
    )
