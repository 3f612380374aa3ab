"""Loads schemas, and lets the classes of loaded schemas be pickled.

Pickle stores a class as the name of a module and an attribute. Every class of a loaded schema is
therefore an attribute of this module, under a name that is the same in all processes.
"""

import hashlib
import os
import pickle
import re
from collections.abc import Iterable
from typing import Any

from ttflat import _core
from ttflat._core import Schema
from ttflat._types import Buffer, Path

# For each class name in this module, the schema and the key that give the class.
_OWNERS: dict[str, tuple[Schema, str]] = {}


def load_schema(source: Path | Buffer, *, include: Path | Iterable[Path] = ()) -> Schema:
    """Load any FlatBuffers schema. This needs no flatc.

    `source` is the path of a `.fbs` or a `.bfbs`, or the bytes of either. A `str` is always a path.
    An included file is looked for beside the file that includes it, and then in the folders of
    `include`. A mistake in the schema raises `FormatError` with its file, line and column.

    Schemas with the same types and root give the same object, with the same classes.
    """
    if isinstance(source, str) and "{" in source and not os.path.lexists(source):
        raise ValueError("a str is taken as a path; pass the text of a schema as bytes")
    folders = [include] if isinstance(include, str | os.PathLike) else list(include)
    return _core.load_schema(source, folders)


class _ModuleName(str):
    """The name of this module, as the `__module__` of one class. Its pickle carries the schema.

    Pickle restores the module's name before it looks the class up, so a process that never loaded
    the schema finds the class too. Protocols before 4 store only the text of the name. A metaclass
    would suit every protocol, but the stable ABI cannot give one to the classes of tables.
    """

    owner: tuple[Schema, str]

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_module, self.owner


def _add_class_name(schema: Schema, key: str) -> str:
    digest = hashlib.sha256(f"{schema._digest()} {key}".encode()).hexdigest()
    name = f"{key.rpartition('.')[2]}_{digest[:16]}"
    _OWNERS[name] = schema, key
    return name


def restore_module(schema: Schema, key: str) -> str:
    """Add `schema[key]` to this module, and return the module's name.

    Stored pickles name this function, so it must stay here.
    """
    _add_class_name(schema, key)
    return __name__


def register(made: type, schema: Schema, key: str) -> None:
    """Make the class `made`, which is `schema[key]`, an attribute of this module."""
    module = _ModuleName(__name__)
    module.owner = schema, key
    made.__module__ = module
    made.__qualname__ = _add_class_name(schema, key)


def __getattr__(name: str) -> Any:
    if name in _OWNERS:
        schema, key = _OWNERS[name]
        return schema[key]
    if found := re.fullmatch(r"(\w+)_[0-9a-f]{16}", name):
        raise pickle.UnpicklingError(
            f"this pickle lacks the schema of {found[1]}; write it with protocol 4 or later"
        )
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
