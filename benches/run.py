"""Runs the benchmarks, and prints their figures as Markdown.

With `--write`, it puts the figures and the chart into `docs/`.
"""

from __future__ import annotations

import argparse
import importlib
import os
import pathlib
import platform
import sys
from collections.abc import Iterator

from harness import Row

ROOT = pathlib.Path(__file__).resolve().parents[1]
SUITES = {
    "operations": "Real operations",
    "batches": "Batches of a small message",
    "messages": "One message at a time",
    "batch_files": "Rearranging and storing a batch",
    "weights": "One large weight",
    "tensors": "Tensors",
    "tables": "Tables",
    "schemas": "A loaded schema",
    "authoring": "Large programs",
    "growth": "Growth with the program",
    "checkpoint": "Checkpoints",
}
MARKER = "<!-- scripts/bench --write replaces what follows. -->"
END_MARKER = "<!-- The end of what scripts/bench --write replaces. -->"
HEADING = ["| Work | Against | Ours | Theirs | Ratio |", "|---|---|---:|---:|---:|"]
# The rows that the page gives first, instead of in their sections.
HEADLINE = [
    ("`loads_many` and two columns, mixed", "flatc's C++ verifier and readers"),
    ("Views to messages, mixed", "flatc's `Pack`"),
    ("Arrow to messages, mixed", "flatc's `Pack`"),
    ("Messages to Arrow, mixed", "flatc's verifier and `UnPack`"),
    ("Dicts to messages, mixed", "`msgspec.msgpack`"),
    ("Messages to dicts, mixed", "`msgspec.msgpack`"),
    ("`accelerate`, transposed bfloat16 to bfloat8_b over 8 devices", "`ttnn.from_torch`"),
    ("Pack float32 to bfloat8_b", "ttnn"),
    ("`ttflat pack` of 8 GB, bfloat16", "a ttnn script"),
]
HEADLINE_NOTE = (
    'These are the figures to quote. A "mixed" time is for one message of '
    "[real operations](#real-operations). The last three rows are for a 4096x14336 "
    "[weight](#one-large-weight), a 4096x4096 [matrix](#tensors) and a whole "
    "[checkpoint](#checkpoints). The sections below describe each set-up, and do not repeat these "
    "rows."
)
CHARTED = [
    ("`loads_many` and two columns, mixed", "flatc's C++ verifier and readers"),
    ("`loads_many` and two columns, one kind", "flatc's C++ verifier and readers"),
    ("Views to messages, mixed", "flatc's `Pack`"),
    ("Views to messages, one kind", "flatc's `Pack`"),
    ("Arrow to messages, mixed", "flatc's `Pack`"),
    ("Arrow to messages, one kind", "flatc's `Pack`"),
    ("Messages to Arrow, mixed", "flatc's verifier and `UnPack`"),
    ("Messages to Arrow, one kind", "flatc's verifier and `UnPack`"),
    ("Dicts to messages, mixed", "`msgspec.msgpack`"),
    ("Messages to dicts, mixed", "`msgspec.msgpack`"),
]


def duration(seconds: float) -> str:
    unit, scale = next(
        u for u in [("s", 1), ("ms", 1e3), ("µs", 1e6), ("ns", 1e9)] if seconds * u[1] >= 1
    )
    return f"{seconds * scale:.3g} {unit}"


def line(row: Row) -> str:
    times = (duration(row.ours), duration(row.theirs))
    cells = (row.work, row.against, *times, f"{row.ratio:.3g}x")
    return "| " + " | ".join(cells) + " |"


def machine() -> str:
    cpu = (
        pathlib.Path("/proc/cpuinfo")
        .read_text()
        .partition("model name")[2]
        .partition("\n")[0]
        .strip(": \t")
    )
    return (
        f"Measured on {len(os.sched_getaffinity(0))} cores of an {cpu}, with "
        f"{platform.system()} and Python {platform.python_version()}."
    )


def report(names: list[str], rows: list[Row]) -> Iterator[str]:
    """The lines of the report. `rows` collects its comparisons."""
    yield machine()
    for name in names:
        suite = importlib.import_module(name)
        yield from ("", f"## {SUITES[name]}", "")
        for index, row in enumerate(suite.run()):
            if index == 0:
                yield from HEADING
            rows.append(row)
            yield line(row)
        yield ""
        yield from suite.notes()


def page_text(printed: str) -> str:
    """The generated part of the page: the printed report, with its headline rows moved first."""
    hardware, *lines = printed.splitlines()
    starts = tuple(f"| {work} | {peer} |" for work, peer in HEADLINE)
    first = [text for text in lines if text.startswith(starts)]
    rest = [text for text in lines if not text.startswith(starts)]
    chart = "![Ratios to each peer, on real operations](speed.svg)"
    top = ["", "## The main figures", "", *HEADING, *first, "", HEADLINE_NOTE, "", hardware]
    return "\n".join([*top, "", chart, *rest, "", ""])


def draw(rows: list[Row], path: pathlib.Path) -> None:
    import matplotlib.pyplot as plt

    ratios = {(row.work, row.against): row.ratio for row in rows}
    labels = [f"{work}, against {peer}".replace("`", "") for work, peer in CHARTED]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "ttflat"})
    figure, axes = plt.subplots(figsize=(10, 3.2), layout="constrained")
    # Room for a viewer whose font is wider.
    figure.get_layout_engine().set(rect=(0.03, 0, 0.97, 1))
    bars = axes.barh(labels, [ratios[key] for key in CHARTED], color="#3b6ea5")
    axes.bar_label(bars, fmt=lambda ratio: f"{ratio:.{ratio < 10:d}f}x", padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.set_xlabel("Times as fast as the peer")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"by default: {', '.join(SUITES)}")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if set(arguments.suites) - set(SUITES) or (arguments.suites and arguments.write):
        parser.error(f"expected --write, or some of: {', '.join(SUITES)}")
    # ttnn imports sqlite3, which in conda's Python needs conda's C++ library. That library must be
    # loaded before a peer loads the system's older one.
    importlib.import_module("sqlite3")
    # The tests know how to run flatc, and the ttnn wheel with no card.
    sys.path.append(str(ROOT / "tests"))
    rows: list[Row] = []
    text = ""
    for next_line in report(arguments.suites or list(SUITES), rows):
        print(next_line, flush=True)
        text += next_line + "\n"
    if arguments.write:
        page = ROOT / "docs/performance.md"
        old = page.read_text("utf-8")
        head, tail = old.partition(MARKER)[0], old.partition(END_MARKER)[2]
        new = f"{head}{MARKER}\n{page_text(text)}{END_MARKER}{tail}"
        page.write_text(new.replace("\n\n\n", "\n\n"), "utf-8")
        draw(rows, ROOT / "docs/speed.svg")


if __name__ == "__main__":
    main()
