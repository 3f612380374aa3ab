"""Graphs and plots: strings that a notebook shows as pictures."""

from __future__ import annotations

# Graphviz takes seconds to lay out this many nodes, and its time grows faster than their number.
MAX_DRAWN_NODES = 500
LAYOUT_SECONDS = 60


class Plot(str):
    """The SVG text of a chart, from `Binary.memory_plot`. A notebook shows it as a picture."""

    __slots__ = ()
    __module__ = "ttflat"

    def __repr__(self) -> str:
        return f"<ttflat.Plot, {len(self):,} characters of SVG>"

    def _repr_svg_(self) -> str:
        return str(self)


class Graph(str):
    """The Graphviz DOT text of a dataflow, from `Binary.graph`.

    A notebook shows it as a picture if Graphviz's `dot` is installed and there are at most 500
    nodes. Otherwise the notebook says what is missing.
    """

    __slots__ = ()
    __module__ = "ttflat"

    def __repr__(self) -> str:
        obstacle = self._obstacle()
        return f"<ttflat.Graph of {self._count():,} nodes{obstacle and '; '}{obstacle}>"

    def _count(self) -> int:
        return sum(line.split()[1:2] != ["->"] for line in self.split("\n")[3:] if "[" in line)

    def _obstacle(self) -> str:
        """Return why the graph cannot be drawn, or an empty string."""
        import shutil

        if self._count() > MAX_DRAWN_NODES:
            return f"to draw it, choose at most {MAX_DRAWN_NODES} with range= or location="
        return "" if shutil.which("dot") else "to draw it, install Graphviz, which has `dot`"

    def _repr_svg_(self) -> str | None:
        import subprocess

        if self._obstacle():
            return None
        drawn = subprocess.run(
            ["dot", "-Tsvg"],
            input=self.encode(),
            capture_output=True,
            check=True,
            timeout=LAYOUT_SECONDS,
        )
        return drawn.stdout.decode()
