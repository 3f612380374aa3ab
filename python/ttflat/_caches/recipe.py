"""Gets a recipe from a file or a dict to the core, which knows what it means."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from ttflat import _core
from ttflat._types import Path

RecipeLike: TypeAlias = Path | Mapping[str, Any]


def plain(value: Any) -> Any:
    """`value` in the types that JSON has."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if value is None or isinstance(value, int | float | str):
        return value
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _named(table: Any) -> Any:
    """`table` with names in place of the types and layouts of NumPy, torch and ttnn."""
    if isinstance(table, list | tuple):
        return [_named(item) for item in table]
    if not isinstance(table, Mapping):
        return table
    named = {key: _named(value) for key, value in table.items()}
    for key in ("dtype", "cast", "layout"):
        if not isinstance(named.get(key), str | int | float | list | dict | None):
            name_of = _core.layout_name if key == "layout" else _core.dtype_name
            named[key] = name_of(named[key])
    return named


def _table(settings: Mapping[str, Any]) -> Any:
    return plain(_named(settings))


def check_options(options: Mapping[str, Any], has_recipe: bool) -> None:
    """Refuse wrong options by themselves, so that no recipe is blamed for them."""
    table = _table(options)
    if has_recipe and "mesh" not in table:
        table.pop("shard_dims", None)
    _core.Recipe(table)


def load(recipe: RecipeLike | None, options: Mapping[str, Any]) -> _core.Recipe:
    """The recipe, with `options` in place of its top-level settings. Skips add up."""
    check_options(options, recipe is not None)
    if isinstance(recipe, Mapping):
        return _core.Recipe(_table(options), table=_table(recipe))
    return _core.Recipe(_table(options), file=recipe)
