"""Takes pandas' frames and series apart into the arrays that `dumps_many` writes.

pandas' own export to Arrow is not used, because it turns NaN into a null, drops an index that is a
range, and guesses one type for all the dicts of a column.
"""

import sys
from typing import Any

import numpy as np

# Only some versions of NumPy have types for this function.
_masked: Any = np.ma.array


def frame_columns(frame: Any) -> list[tuple[Any, Any]] | None:
    """Return the name and the series of each column, or None if this is no frame of pandas.

    Each level of the index that has a name is a column too.
    """
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(frame, pandas.DataFrame):
        return None
    columns = list(frame.items())
    for level, name in enumerate(frame.index.names):
        if name is None:
            continue
        values = frame.index.get_level_values(level)
        # `set_index(drop=False)` and `groupby` may leave the same values in both places.
        if not any(key == name and values.equals(pandas.Index(column)) for key, column in columns):
            columns.append((name, values))
    return columns


def series_values(series: Any) -> Any:
    """Return a series, an index or an array of pandas as a NumPy array or as Arrow data.

    The result is masked, or has nulls, if pandas keeps missing values apart from NaN.
    """
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return np.asarray(series)
    arrays = pandas.arrays
    array = series.array if isinstance(series, pandas.Series) else series
    if isinstance(array, pandas.Index) and not isinstance(array, pandas.MultiIndex):
        array = array.array
    if isinstance(array, arrays.ArrowExtensionArray):
        return array.__arrow_array__()
    if isinstance(array, arrays.IntegerArray | arrays.FloatingArray | arrays.BooleanArray):
        dtype = array.dtype.numpy_dtype
        return _masked(array.to_numpy(dtype, na_value=dtype.type(0)), mask=array.isna())
    if isinstance(array, arrays.DatetimeArray | arrays.TimedeltaArray):
        # NumPy would give times as plain integers, of a unit that the field does not know.
        return np.asarray(array, object)
    if isinstance(array, arrays.SparseArray) and array.dtype.subtype.kind == "f":
        # NumPy would widen the floats, which hides that they may have been rounded.
        return np.asarray(array, array.dtype.subtype)
    if isinstance(array, pandas.Categorical) and array.categories.dtype.kind in "iu":
        # NumPy would round the integers to floats if a value is missing.
        integers = np.asarray(array.categories)
        return _masked(np.pad(integers, (0, 1))[array.codes], mask=array.codes < 0)
    if isinstance(array, pandas.Categorical) and array.categories.dtype.kind in "mM":
        return np.asarray(array.astype(object))
    return np.asarray(array)
