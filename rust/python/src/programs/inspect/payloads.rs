//! Constants, goldens and the other things that can be taken out of a binary.

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ttflat::inspect::{self, Contents, Placed};
use ttflat::kernels::Element;

use crate::buffers::arrays;
use crate::errors::Result;
use crate::programs::inspect::reports::examine;
use crate::views::binary::Binary;
use crate::views::source::Source;

/// An [`inspect::Payload`] that keeps its file alive.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Payload {
    source: Py<Source>,
    /// All but its bytes.
    facts: inspect::Payload<'static>,
    bytes: Bytes,
}

impl Payload {
    fn new(binary: &Bound<'_, Binary>, payload: inspect::Payload<'_>) -> Self {
        let inspect::Payload { dtype, shape, strides, bytes } = payload;
        let (source, bytes) = (
            binary.get().source.clone_ref(binary.py()),
            binary.get().inner.bytes().slice_ref(bytes),
        );
        Self { source, facts: inspect::Payload { dtype, shape, strides, bytes: &[] }, bytes }
    }
}

#[pymethods]
impl Payload {
    #[getter]
    fn dtype(&self) -> &'static str {
        self.facts.dtype
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.facts.shape)
    }

    fn data<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        arrays::export(py, self.bytes.clone(), Element::U8, &[self.bytes.len()], None)
    }

    fn array<'py>(&self, py: Python<'py>, name: String) -> Result<Bound<'py, PyAny>> {
        let layout = inspect::Payload { bytes: &self.bytes, ..self.facts.clone() }.as_array();
        let (element, shape, strides) =
            layout.map_err(|error| self.source.get().in_file(error.in_field(name)))?;
        arrays::export(py, self.bytes.clone(), element, &shape, Some(&strides))
    }
}

/// Program, index, key and values.
type Row = (String, usize, String, Payload);

fn rows(binary: &Bound<'_, Binary>, found: Vec<Placed<'_>>) -> Vec<Row> {
    let row = |found: Placed| {
        (
            found.program.to_owned(),
            found.index,
            found.key.to_owned(),
            Payload::new(binary, found.payload),
        )
    };
    found.into_iter().map(row).collect()
}

#[pyfunction]
pub fn constants(binary: &Bound<'_, Binary>) -> Result<Vec<Row>> {
    Ok(rows(binary, examine(binary, inspect::constants)?))
}

#[pyfunction]
pub fn goldens(binary: &Bound<'_, Binary>) -> Result<Vec<Row>> {
    Ok(rows(binary, examine(binary, inspect::goldens)?))
}

#[derive(IntoPyObject)]
pub enum Extracted<'a> {
    Bytes(&'a [u8]),
    Array(Payload),
}

#[pyfunction]
pub fn extractable<'a>(binary: &'a Bound<'_, Binary>) -> Result<Vec<(String, Extracted<'a>)>> {
    let contents = |contents| match contents {
        Contents::Bytes(bytes) => Extracted::Bytes(bytes),
        Contents::Array(payload) => Extracted::Array(Payload::new(binary, payload)),
    };
    Ok(examine(binary, inspect::extract)?
        .into_iter()
        .map(|file| (file.path, contents(file.contents)))
        .collect())
}
