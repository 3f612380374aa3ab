//! Recognises the frames and series of pandas, and has `_tables/frames.py` take them apart.

use pyo3::prelude::*;

use crate::once::intern;

type Any<'py> = Bound<'py, PyAny>;

/// Whether `object` is a frame, a series or an array of pandas, or of a library that imitates it.
pub fn is_of_pandas(object: &Any<'_>) -> PyResult<bool> {
    object.hasattr(intern!(object.py(), "isna"))
}

fn call<'py>(name: &str, argument: &Any<'py>) -> PyResult<Any<'py>> {
    argument.py().import("ttflat._tables.frames")?.call_method1(name, (argument,))
}

/// The values of a series, as an ndarray or as Arrow data.
pub fn series_values<'py>(series: &Any<'py>) -> PyResult<Any<'py>> {
    call("series_values", series)
}

/// The name and the series of each column, if `object` is a frame of pandas.
pub fn frame_columns<'py>(object: &Any<'py>) -> PyResult<Option<Vec<(Any<'py>, Any<'py>)>>> {
    if is_of_pandas(object)? { call("frame_columns", object)?.extract() } else { Ok(None) }
}
