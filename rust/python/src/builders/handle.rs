//! Defines `ttflat.Handle`. A builder accepts a handle as the value of a field that refers to a
//! tensor.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ttflat::author;

/// A tensor of a `TTNNProgram`, or a buffer of a `MetalProgram`.
#[pyclass(frozen, module = "ttflat")]
pub struct Handle(pub author::Handle);

#[pymethods]
impl Handle {
    /// The `global_id` of the tensor or buffer.
    #[getter]
    fn id(&self) -> u32 {
        self.0.id()
    }

    /// The logical shape.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.0.desc().shape)
    }

    /// The data type, as ttnn names it.
    #[getter]
    fn dtype(&self) -> &'static str {
        self.0.desc().dtype.name()
    }

    /// Either "tile" or "row_major".
    #[getter]
    fn layout(&self) -> &'static str {
        self.0.desc().layout.name()
    }

    /// "host", or the kind of device memory, such as "dram".
    #[getter]
    fn memory(&self) -> &'static str {
        self.0.desc().memory.name()
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.Handle %{}: {}>", self.0.id(), self.0.desc())
    }
}
