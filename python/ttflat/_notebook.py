"""The HTML with which binaries, batches and tensors show themselves in a notebook.

Every text from a file goes through `_text`, so that it cannot add markup.
"""

from __future__ import annotations

import base64
import html
import math
from collections.abc import Iterable, Sequence
from typing import Any

from ttflat import _core
from ttflat._errors import Error

SHOWN_ROWS = 10
MAX_CELL = 80
# A heat map has at most this many rows and columns, and each is a sample of the tensor.
HEAT_MAP = (32, 64)
# A larger tensor is not decoded just to be shown.
MAX_DECODED = 1 << 26

_CELL = 'style="text-align:left;white-space:nowrap;padding:0.2em 0.6em"'


def _text(value: object) -> str:
    text = str(value)
    return html.escape(_core.printable(text if len(text) <= MAX_CELL else f"{text[:MAX_CELL]}..."))


def _table(rows: Iterable[Sequence[object]], heading: Sequence[object] = ()) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag} {_CELL}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"

    head = f"<thead>{line('th', heading)}</thead>" if heading else ""
    return f"<table>{head}<tbody>{''.join(line('td', row) for row in rows)}</tbody></table>"


def _picture(svg: str, description: str) -> str:
    """Return an SVG picture as an image, since notebooks remove inline SVG from untrusted HTML."""
    data = base64.b64encode(svg.encode()).decode()
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{data}">'


def _page(title: object, *parts: str) -> str:
    return f"<div><p><b>{_text(str(title).strip('<>'))}</b></p>{''.join(parts)}</div>"


def _note(text: object) -> str:
    return f"<p>{html.escape(_core.printable(str(text)))}</p>"


def _machine(machine: dict[str, Any]) -> list[tuple[str, str]]:
    sizes = {"L1 of a core": machine["l1_size"], "DRAM of a chip": machine["dram_size"]}
    facts = [("chips", f"{machine['chips']} {machine['arch']}")]
    return facts + [(name, _core.size_text(size)) for name, size in sizes.items() if size]


def binary_html(binary: Any) -> str:
    """Show a `Binary`'s machine, its commonest operations, and its use of memory."""
    info = binary.info()
    facts = [("compiler", f"{info['version']} {info['ttmlir_git_hash'] or ''}")]
    facts += _machine(info["machine"]) if info["machine"] else []
    if not info["programs"]:
        return _page(repr(binary), _table(facts))
    facts += [("programs", f"{info['programs']:,}"), ("operations", f"{info['operations']:,}")]
    counts = sorted(info["operation_counts"].items(), key=lambda item: -item[1])[:SHOWN_ROWS]
    commonest = _table(((name, f"{count:,}") for name, count in counts), ("operation", "count"))
    tables = f'<div style="display:flex;gap:2em;align-items:start">{_table(facts)}{commonest}</div>'
    return _page(repr(binary), tables, _picture(binary.memory_plot(), "use of memory over time"))


def _summary(value: object) -> object:
    """Describe a field's value without reading the tables that it contains."""
    if isinstance(value, _core.Table):
        fields = ((name, value[name]) for name in value)
        plain = [f"{name}={own}" for name, own in fields if isinstance(own, int | float | str)]
        return f"{type(value).__name__}({', '.join(plain)})"
    if isinstance(value, _core.Vector):
        is_short = len(value) <= SHOWN_ROWS and all(isinstance(v, int | float) for v in value)
        return list(value) if is_short else f"{len(value):,} item{'s' * (len(value) != 1)}"
    return "" if value is None else value


def batch_html(batch: Any) -> str:
    """Show the first rows of a `Batch`, with a column for each field."""
    rows = [{name: _summary(row[name]) for name in row} for row in batch[:SHOWN_ROWS]]
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = ([index, *(row.get(name, "") for name in names)] for index, row in enumerate(rows))
    more = len(batch) - len(rows)
    return _page(repr(batch), _table(cells, ["", *names]), _note(f"and {more:,} more") * bool(more))


def _heat_map(matrix: Any, largest: float) -> str:
    """Draw positive values in red, negative ones in blue, and infinities and NaN in black."""
    import numpy as np

    picks = [
        np.linspace(0, n - 1, min(n, most), dtype=int)
        for n, most in zip(matrix.shape, HEAT_MAP, strict=True)
    ]
    sample = matrix[np.ix_(*picks)].astype(float)
    cells = []
    for (y, x), value in np.ndenumerate(sample):
        pale = 255 - round(215 * abs(value) / (largest or 1)) if math.isfinite(value) else 0
        color = (255, pale, pale) if value > 0 else (pale, pale, 255)
        fill = "#{:02x}{:02x}{:02x}".format(*color) if pale else "#000"
        cells.append(f'<path d="M{x} {y}h1v1h-1z" fill="{fill}"/>')
    height, width = sample.shape
    size = f'width="{8 * width}" height="{8 * height}" viewBox="0 0 {width} {height}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} shape-rendering="crispEdges">'
    return _picture(f"{svg}{''.join(cells)}</svg>", "heat map of the values")


def _values_html(tensor: Any) -> str:
    import numpy as np

    count = math.prod(tensor.shape)
    if not 0 < count <= MAX_DECODED:
        return _note(f"Its {count:,} values are not drawn.")
    values = tensor.to_numpy()
    is_finite = np.isfinite(values)
    finite = values if is_finite.all() else values[is_finite]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    facts = [f"Values from {low:.6g} to {high:.6g}."] * bool(finite.size)
    facts += [f"Not finite: {count - finite.size:,}."] * (finite.size < count)
    matrix = values.reshape(-1, values.shape[-1] if values.ndim else 1)
    facts += ["The picture is a sample."] * any(map(int.__gt__, matrix.shape, HEAT_MAP))
    return _heat_map(matrix, max(-low, high)) + _note(" ".join(facts))


def tensor_html(tensor: Any) -> str:
    """Show how a `Tensor` is stored, and a heat map of its values with the leading axes stacked."""
    config = tensor.memory_config
    facts = [
        ("size", _core.size_text(tensor.nbytes)),
        ("memory", f"{config.memory_layout} {config.buffer_type}"),
    ]
    if len(tensor.mesh_coords) > 1:
        facts += [("shard shape", tensor.shard_shape), ("shard dims", tensor.shard_dims)]
    try:
        values = _values_html(tensor)
    except Error as error:
        values = _note(error)
    return _page(repr(tensor), _table(facts), values)
