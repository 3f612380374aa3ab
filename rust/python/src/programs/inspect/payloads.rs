//! Constants, goldens and the other things that can be taken out of a binary.

use std::path::PathBuf;

use bytes::Bytes;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ttflat::inspect::{self, Contents};
use ttflat::kernels::Element;

use super::reports::run_on;
use crate::buffers::arrays;
use crate::errors::Result;
use crate::views::binary::Binary;

/// An [`inspect::Payload`] that keeps its file alive.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Payload {
    /// Its type, shape and strides, with no bytes.
    description: inspect::Payload<'static>,
    bytes: Bytes,
    /// The file that errors name.
    path: Option<PathBuf>,
}

impl Payload {
    /// `payload` was read from `file`.
    fn new(file: &ttflat::Binary, payload: inspect::Payload<'_>) -> Self {
        let inspect::Payload { dtype, shape, strides, bytes } = payload;
        Self {
            description: inspect::Payload { dtype, shape, strides, bytes: &[] },
            bytes: file.bytes().slice_ref(bytes),
            path: file.path().map(PathBuf::from),
        }
    }
}

#[pymethods]
impl Payload {
    #[getter]
    fn dtype(&self) -> &'static str {
        self.description.dtype
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.description.shape)
    }

    fn data<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        arrays::export(py, self.bytes.clone(), Element::U8, &[self.bytes.len()], None)
    }

    /// `name` is what an error calls it.
    fn array<'py>(&self, py: Python<'py>, name: String) -> Result<Bound<'py, PyAny>> {
        let payload = inspect::Payload { bytes: &self.bytes, ..self.description.clone() };
        let (element, shape, strides) =
            payload.as_array().map_err(|e| e.in_field(name).in_file(self.path.as_deref()))?;
        arrays::export(py, self.bytes.clone(), element, &shape, Some(&strides))
    }
}

/// An [`inspect::Placed`]: a constant or a golden, and where it is.
#[pyclass(frozen, get_all, module = "ttflat._core")]
pub struct Placed {
    program: String,
    index: usize,
    key: String,
    payload: Py<Payload>,
}

fn placed(
    py: Python<'_>,
    binary: &Binary,
    find: fn(&ttflat::Binary) -> ttflat::Result<Vec<inspect::Placed<'_>>>,
) -> Result<Vec<Placed>> {
    let mut all = Vec::new();
    for found in run_on(py, &binary.inner, find)? {
        all.push(Placed {
            program: found.program.to_owned(),
            index: found.index,
            key: found.key.to_owned(),
            payload: Py::new(py, Payload::new(&binary.inner, found.payload))?,
        });
    }
    Ok(all)
}

#[pyfunction]
pub fn constants(py: Python<'_>, binary: &Binary) -> Result<Vec<Placed>> {
    placed(py, binary, inspect::constants)
}

#[pyfunction]
pub fn goldens(py: Python<'_>, binary: &Binary) -> Result<Vec<Placed>> {
    placed(py, binary, inspect::goldens)
}

/// An [`inspect::Extracted`]. Its contents are `bytes` or a [`Payload`].
#[pyclass(frozen, get_all, module = "ttflat._core")]
pub struct Extracted {
    path: String,
    contents: Py<PyAny>,
}

#[pyfunction]
pub fn extractable(py: Python<'_>, binary: &Binary) -> Result<Vec<Extracted>> {
    let mut all = Vec::new();
    for file in run_on(py, &binary.inner, inspect::extract)? {
        let contents = match file.contents {
            Contents::Bytes(bytes) => bytes.into_py_any(py)?,
            Contents::Array(payload) => Payload::new(&binary.inner, payload).into_py_any(py)?,
        };
        all.push(Extracted { path: file.path, contents });
    }
    Ok(all)
}
