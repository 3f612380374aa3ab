"""Type aliases for the arguments that many functions take."""

import datetime
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ttflat._core import Revision

if TYPE_CHECKING:
    import numpy as np

Path: TypeAlias = str | os.PathLike[str]
RevisionLike: TypeAlias = Revision | str | datetime.date | os.PathLike[str]
Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"

# These three aliases are loose because Python 3.10 has no type for the buffer protocol, and arrays
# come from packages that ttflat does not import.
Buffer: TypeAlias = Any
ArrayLike: TypeAlias = Any
DTypeLike: TypeAlias = object

Transform: TypeAlias = Callable[[str, Array], ArrayLike]


class Readable(Protocol):
    """A file object that was opened for reading bytes."""

    def read(self) -> bytes | None: ...


class Writable(Protocol):
    """A file object that was opened for writing bytes."""

    def write(self, data: bytes, /) -> object: ...
