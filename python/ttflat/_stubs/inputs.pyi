# What the fields of tables take. The generated stubs build on these names.
from collections.abc import Collection, Sequence
from typing import Any, Literal, Protocol, SupportsFloat, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from typing_extensions import Buffer

from ttflat._stubs.tables import Offset
from ttflat._types import Array

_T = TypeVar("_T")

Int: TypeAlias = SupportsIndex
Bool: TypeAlias = SupportsIndex | np.bool_
Float: TypeAlias = SupportsFloat | Literal["nan", "inf", "-inf"]
Text: TypeAlias = str | Offset[str]
Vector: TypeAlias = Sequence[_T] | Offset[Sequence[_T]] | Array
Bytes: TypeAlias = Vector[Int] | Buffer
# One string can name several flags, with spaces between them.
Flags: TypeAlias = Collection[_T] | _T | str

class FieldOfThisTable:
    """What mypy says it expected of a dict display that does not fit a table's `TypedDict`."""

class _AnyMapping(Protocol):
    """Any mapping. It gives a display no types for its keys and values."""

    def keys(self) -> object: ...
    # The `Any` keeps mypy from merging the `TypedDict`s of a union into this.
    def __len__(self) -> Any: ...

class _DisplayContext(Protocol):
    """A display that fits no `TypedDict` gets its types from this, and so fails."""

    def __getitem__(self, key: str, /) -> FieldOfThisTable: ...
    def __len__(self) -> int: ...

# A dict that was made elsewhere, such as by `to_dict`, whose keys mypy cannot know. With a plain
# `Mapping[str, Any]` here, a display with a wrong key would pass as one of these.
UntypedDict: TypeAlias = _AnyMapping | _DisplayContext
