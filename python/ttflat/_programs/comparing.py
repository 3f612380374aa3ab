"""Comparing two binaries."""

from typing import Any

from ttflat import _core
from ttflat._programs.records import Difference, FieldDifference


def diff(a: _core.Binary, b: _core.Binary, max_expansion: int) -> list[Difference]:
    """List the differences, and warn of what could not be compared."""
    differences = []
    for row in _core.diff(a, b, max_expansion):
        row["fields"] = tuple(FieldDifference(**field) for field in row["fields"])
        differences.append(Difference(**row))
    return differences


def summary(a: _core.Binary, b: _core.Binary, max_expansion: int) -> dict[str, Any]:
    """Count the differences by operation and by field, and give the change in peak memory."""
    return _core.diff_summary(a, b, max_expansion)
