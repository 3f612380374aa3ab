"""Names for the kinds of argument that many functions take."""

import datetime
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from ttflat._core import Revision

if TYPE_CHECKING:
    import numpy as np

Path: TypeAlias = str | os.PathLike[str]
RevisionLike: TypeAlias = Revision | str | datetime.date | os.PathLike[str]
Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"

# Python 3.10 has no name for a buffer, and arrays come from packages that we do not import.
Buffer: TypeAlias = Any
ArrayLike: TypeAlias = Any
DTypeLike: TypeAlias = object

# What the extension takes: (scales, zero points).
Steps: TypeAlias = tuple[list[float], list[int]]

Transform: TypeAlias = Callable[[str, Array], ArrayLike]
