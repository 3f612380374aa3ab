//! Work on caches that exist.

use std::path::PathBuf;

use pyo3::prelude::*;
use ttflat::cache::{self as library, Control};

use super::checkpoint::warn_all;
use crate::buffers::shape::lengths;
use crate::errors::{Result, interruptible};
use crate::tensors::arguments::plain_type;

#[pyfunction]
pub fn unpack_cache(path: PathBuf, output: PathBuf, dtype: &Bound<'_, PyAny>) -> Result<usize> {
    let floats = plain_type(dtype)?;
    interruptible(dtype.py(), || library::unpack(&path, &output, floats, &Control::default()))
}

#[pyfunction]
pub fn convert_cache(
    py: Python<'_>,
    path: PathBuf,
    output: PathBuf,
    mesh: Option<Bound<'_, PyAny>>,
    shard_dims: Option<Vec<Option<i32>>>,
    allows_rounding: bool,
    allows_transformed: bool,
) -> Result<usize> {
    let mesh = mesh.map(|mesh| lengths("mesh", &mesh)).transpose()?;
    let to =
        mesh.map(|mesh| library::Remesh { mesh, shard_dims, allows_rounding, allows_transformed });
    let convert = || library::convert(&path, &output, to.as_ref(), &Control::default());
    let (count, warnings) = interruptible(py, convert)?;
    warn_all(py, &warnings)?;
    Ok(count)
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
