"""The parts of `ttflat.Batch` that are written in Python."""

from __future__ import annotations

import collections.abc
from collections.abc import Mapping
from typing import Any

from ttflat import _core
from ttflat._types import Array


def columns(self: _core.Batch[Any], *paths: str, fill: Any = None) -> dict[str, Array]:
    """Return a NumPy array for each path of fields, such as "out.desc.shape[0]".

    An enum is its name, and a vector of numbers makes a 2-D array. An absent value is an error,
    unless `fill` gives one: for all columns, or as a dict by path. It also pads shorter vectors.
    """
    fills = dict(fill) if isinstance(fill, Mapping) else {}
    if fill is not None and not isinstance(fill, Mapping):
        fills = dict.fromkeys(paths, fill)
    arrays = self._columns(paths, list(fills))
    return {
        path: _filled(array, fills.get(path)) for path, array in zip(paths, arrays, strict=True)
    }


def _filled(array: Any, fill: Any) -> Array:
    """Put `fill` where `array` is masked, in a type that holds both it and the other values."""
    import numpy as np

    values: Array = np.asarray(array)
    if not hasattr(array, "mask"):
        return values
    filled = values.astype(_common_type(values.dtype, fill), copy=False)
    filled[array.mask] = fill
    return filled


def _common_type(dtype: Any, fill: Any) -> Any:
    import numpy as np

    if dtype.kind == "O" or not isinstance(fill, int | float | np.number | np.bool_):
        return object
    is_float = isinstance(fill, float | np.floating)
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            exact = [kind for kind in (dtype.type, np.float64) if kind(fill).item() == fill]
        return dtype if fill != fill else (*exact, object)[0]
    if dtype.kind == "b" and isinstance(fill, bool | np.bool_):
        return dtype
    if dtype.kind in "iu" and not is_float and np.iinfo(dtype).min <= fill <= np.iinfo(dtype).max:
        return dtype
    # No float holds every 64-bit integer.
    if dtype.itemsize == 8 or not (is_float or abs(int(fill)) < 2**63):
        return object
    return np.float64 if is_float else np.int64


def restore_batch(name: str, messages: bytes, revision: _core.Revision | None) -> _core.Batch[Any]:
    """Unpickle a batch. Stored pickles name this function, so it must stay here."""
    return _core.loads_many(name, messages, revision, False, None)


def install() -> None:
    """Give `Batch` its methods."""
    batch: Any = _core.Batch
    batch.columns = columns
    # `Batch` is not registered as a `Sequence`, or polars would take it for a list of objects.
    batch.index = collections.abc.Sequence.index
    batch.count = collections.abc.Sequence.count
