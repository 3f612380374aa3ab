//! Converts the arguments that are sequences of integers, such as shapes and tiles.

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PySet, PyString};
use ttflat::error;
use ttflat::kernels::Tile;

use super::input::refuse_masked;
use crate::errors::{Failure, Result};

/// The maximum number of integers in one argument. Any real shape, mesh or list of axes is far
/// shorter.
const MAX_INTEGERS: usize = 1 << 16;

/// Whether `error` only says that a value has the wrong type, or is too large for the Rust type.
/// Any other error came from the caller's own code, and must reach the caller unchanged.
pub fn is_mismatch(py: Python<'_>, error: &PyErr) -> bool {
    let is_ours = error.traceback(py).is_none();
    is_ours
        && (error.is_instance_of::<PyTypeError>(py) || error.is_instance_of::<PyOverflowError>(py))
}

/// Converts each item of the sequence `given` with `extract`. `what` is the argument's name, for
/// error messages.
pub fn items<'py, T>(
    what: &str,
    given: &Bound<'py, PyAny>,
    extract: impl Fn(Bound<'py, PyAny>) -> PyResult<T>,
) -> Result<Vec<T>> {
    let refusal = || -> Failure {
        error!(Type, "expected {what} as 64-bit integers, such as (1, 32), found {given:?}").into()
    };
    let explain = |cause| if is_mismatch(given.py(), &cause) { refusal() } else { cause.into() };
    let is_not_a_sequence = given.is_instance_of::<PyString>()
        || given.is_instance_of::<PyDict>()
        || given.is_instance_of::<PySet>()
        || given.is_instance_of::<PyFrozenSet>();
    if is_not_a_sequence {
        return Err(refusal());
    }
    let mut values = Vec::new();
    for item in given.try_iter().map_err(explain)? {
        if values.len() == MAX_INTEGERS {
            return Err(error!(Limit, "{what} may have at most {MAX_INTEGERS} entries").into());
        }
        let item = item?;
        refuse_masked(&item)?;
        values.push(extract(item).map_err(explain)?);
    }
    Ok(values)
}

/// Converts a sequence of integers, or of other objects that have `__index__`. `what` is the
/// argument's name, for error messages.
pub fn integers(what: &str, given: &Bound<'_, PyAny>) -> Result<Vec<i64>> {
    items(what, given, |item| item.extract())
}

/// Like [`integers`], but refuses negative values.
pub fn lengths(what: &str, given: &Bound<'_, PyAny>) -> Result<Vec<usize>> {
    let values = integers(what, given)?;
    if values.iter().any(|&value| value < 0) {
        return Err(error!(Value, "{what} cannot have a negative length: {values:?}").into());
    }
    Ok(values.into_iter().map(|value| value as usize).collect())
}

/// Converts a tile's shape, which is given as `(height, width)`.
pub fn tile(shape: &Bound<'_, PyAny>, transposed: bool) -> Result<Tile> {
    match lengths("tile", shape)?[..] {
        [height, width] => Ok(Tile::new(height, width, transposed)?),
        _ => Err(error!(Value, "expected a tile as (height, width), found {shape:?}").into()),
    }
}
