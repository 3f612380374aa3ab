"""Gets a recipe from TOML or a dict to the core, which knows what it means."""

import json
import os
import sys
from collections.abc import Mapping
from typing import Any, TypeAlias

from ttflat import _core
from ttflat._errors import FormatError, LimitError
from ttflat._types import Path

RecipeLike: TypeAlias = Path | Mapping[str, Any]

MAX_SIZE = 1 << 20


def _parse(path: Path) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    with open(path, "rb") as file:
        data = file.read(MAX_SIZE + 1)
    try:
        if len(data) <= MAX_SIZE:
            # No setting is a float, and JSON could not carry `nan` to the message that says so.
            return tomllib.loads(data.decode("utf-8-sig"), parse_float=str)
        kind, cause = LimitError, f"a recipe may have at most {MAX_SIZE} bytes"
    except RecursionError:
        kind, cause = LimitError, "its lists or tables are nested too deeply"
    except ValueError as error:
        raise _in_file(FormatError, path, f"expected TOML in UTF-8: {error}") from None
    raise _in_file(kind, path, cause)


def _in_file(kind: type[FormatError | LimitError], path: Path, cause: str) -> Exception:
    error = kind(_core.printable(f"{os.fspath(path)}: {cause}"))
    error.file = os.fspath(path)
    return error


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _native(table: Mapping[str, Any], file: Path | None = None) -> _core.Recipe:
    return _core.Recipe(json.dumps(table, default=_plain), file)


def check_options(options: Mapping[str, Any], has_recipe: bool) -> None:
    """Refuse wrong options by themselves, so that no recipe is blamed for them."""
    table = {"version": 1, **options}
    if has_recipe and "mesh" not in table:
        table.pop("shard_dims", None)
    _native(table)


def load(recipe: RecipeLike | None, options: Mapping[str, Any]) -> _core.Recipe:
    """The recipe, with `options` in place of its top-level settings. Skips add up."""
    check_options(options, recipe is not None)
    if recipe is None or isinstance(recipe, Mapping):
        table, file = {"version": 1, **(recipe or {})}, None
    else:
        table, file = _parse(os.fspath(recipe)), recipe
    merged = {**table, **options}
    if "skip" in table and "skip" in options:
        own = table["skip"] if isinstance(table["skip"], list) else [table["skip"]]
        merged["skip"] = own + options["skip"]
    return _native(merged, file)
