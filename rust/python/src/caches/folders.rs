//! Describes, compares, converts and unpacks existing caches.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ttflat::cache::{self as library, Remesh};
use ttflat::{ErrorKind, error};

use super::tables::shard_dims_of;
use crate::buffers::shape::lengths;
use crate::errors::{Failure, Result, interruptible};
use crate::tensors::arguments::plain_type;

/// Turns a plain `ValueError` into a `ttflat.SettingsError`, which the command line reports as wrong
/// usage. Use it for failures that come from the arguments alone, before any file is read.
pub(super) fn settings_error(py: Python<'_>, failure: Failure) -> Failure {
    let exception = PyErr::from(failure);
    if !exception.value(py).is_exact_instance_of::<PyValueError>() {
        return exception.into();
    }
    let message = exception.value(py).to_string();
    let class = py.import("ttflat._errors").and_then(|errors| errors.getattr("SettingsError"));
    class.and_then(|class| class.call1((message,))).map_or_else(|e| e, PyErr::from_value).into()
}

#[pyfunction]
pub fn unpack_cache(path: PathBuf, output: PathBuf, dtype: &Bound<'_, PyAny>) -> Result<usize> {
    let py = dtype.py();
    let refusal = || error!(Value, "expected float32 or bfloat16 as dtype, found {dtype:?}");
    let floats = match plain_type(dtype) {
        Ok(element) if element.is_float() => Ok(element),
        Ok(_) => Err(refusal().into()),
        Err(Failure::Library(error)) if matches!(error.kind(), ErrorKind::Value) => {
            Err(refusal().into())
        }
        Err(other) => Err(other),
    };
    let floats = floats.map_err(|failure| settings_error(py, failure))?;
    interruptible(py, || library::unpack(&path, &output, floats))
}

/// Rewrites the tensor files at `path` to `output`, for a new `mesh` if given, and returns the
/// number of files. `allow` may list "rounding" and "transform", and `None` allows both.
#[pyfunction]
pub fn convert_cache(
    py: Python<'_>,
    path: PathBuf,
    output: PathBuf,
    mesh: Option<Bound<'_, PyAny>>,
    shard_dims: Option<Bound<'_, PyAny>>,
    allow: Option<Vec<String>>,
) -> Result<usize> {
    let read_arguments = || -> Result<Option<Remesh>> {
        let mesh = mesh.map(|mesh| lengths("mesh", &mesh)).transpose()?;
        let shard_dims = shard_dims.map(|dims| shard_dims_of(&dims)).transpose()?;
        Ok(Remesh::from_arguments(mesh, shard_dims, allow.as_deref())?)
    };
    let to = read_arguments().map_err(|failure| settings_error(py, failure))?;
    interruptible(py, || library::convert(&path, &output, to.as_ref()))
}

#[pyfunction]
pub fn diff_caches(py: Python<'_>, a: PathBuf, b: PathBuf) -> Result<Bound<'_, PyAny>> {
    let differences = interruptible(py, || library::diff_caches(&a, &b))?;
    Ok(pythonize::pythonize(py, &differences).map_err(PyErr::from)?)
}

#[pyfunction]
pub fn summarize_cache(py: Python<'_>, folder: PathBuf) -> Result<Bound<'_, PyAny>> {
    let summary = interruptible(py, || library::summarize_cache(&folder))?;
    Ok(pythonize::pythonize(py, &summary).map_err(PyErr::from)?)
}
