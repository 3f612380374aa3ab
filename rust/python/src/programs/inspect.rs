//! Inspects a binary for Python. Reports are returned as dicts and lists, and constants and goldens
//! as arrays.

use std::path::PathBuf;

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use serde::Serialize;
use ttflat::diff::compare;
use ttflat::error;
use ttflat::inspect::{self, Filter, LocatedPayload, OperationRange, Selector};
use ttflat::kernels::Element;

use crate::buffers;
use crate::errors::{Result, interruptible};
use crate::views::binary::Binary;

/// Runs `work` on the file with the GIL released. Ctrl-C stops the work, and errors name the file.
pub fn run_on<'b, T: Send>(
    py: Python<'_>,
    binary: &'b Binary,
    work: impl FnOnce(&'b ttflat::Binary) -> ttflat::Result<T> + Send,
) -> Result<T> {
    let file = &binary.inner;
    interruptible(py, || work(file).map_err(|error| error.in_file(file.path())))
}

fn to_python<'py>(py: Python<'py>, report: &impl Serialize) -> Result<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, report).map_err(PyErr::from)?)
}

/// Converts the argument `program`, a name or a number. `None` leaves the choice to the library.
pub fn selector<'a>(program: Option<&'a Bound<'_, PyAny>>) -> Result<Option<Selector<'a>>> {
    let Some(program) = program else { return Ok(None) };
    if let Ok(pattern) = program.cast::<PyString>() {
        return Ok(Some(Selector::Pattern(pattern.to_str()?)));
    }
    if !program.hasattr("__index__")? {
        return Err(error!(Type, "expected a program's name or number, found {program:?}").into());
    }
    Ok(Some(Selector::Number(program.extract()?)))
}

/// The arguments that choose operations: `program`, `name`, the two ends of `range`, and
/// `location`.
#[derive(FromPyObject)]
pub struct FilterArguments<'py>(
    Option<Bound<'py, PyAny>>,
    Option<String>,
    Option<(Option<i64>, Option<i64>)>,
    Option<String>,
);

impl FilterArguments<'_> {
    pub fn filter(&self) -> Result<Filter<'_>> {
        let Self(program, name, range, location) = self;
        Ok(Filter {
            program: selector(program.as_ref())?,
            name: name.as_deref(),
            range: range.map(|(start, stop)| OperationRange { start, stop }),
            location: location.as_deref(),
        })
    }
}

#[pyfunction]
fn summary<'py>(py: Python<'py>, binary: &Binary) -> Result<Bound<'py, PyAny>> {
    to_python(py, &run_on(py, binary, inspect::summary)?)
}

#[pyfunction]
fn sizes<'py>(py: Python<'py>, binary: &Binary, top: usize) -> Result<Bound<'py, PyAny>> {
    to_python(py, &run_on(py, binary, |file| inspect::size(file, top))?)
}

#[pyfunction]
fn graph(py: Python<'_>, binary: &Binary, chosen: FilterArguments<'_>) -> Result<String> {
    let filter = chosen.filter()?;
    run_on(py, binary, |file| inspect::graph(file, &filter))
}

#[pyfunction]
fn memory<'py>(
    py: Python<'py>,
    binary: &Binary,
    program: Option<&Bound<'_, PyAny>>,
    free_inputs: bool,
) -> Result<Bound<'py, PyDict>> {
    let program = selector(program)?;
    let reports = PyDict::new(py);
    for (name, report) in
        run_on(py, binary, |file| inspect::memory_by_name(file, program, free_inputs))?
    {
        reports.set_item(name, to_python(py, &report)?)?;
    }
    Ok(reports)
}

#[pyfunction]
fn memory_plot(
    py: Python<'_>,
    binary: &Binary,
    program: Option<&Bound<'_, PyAny>>,
    free_inputs: bool,
) -> Result<String> {
    let program = selector(program)?;
    run_on(py, binary, |file| inspect::memory_plot(file, program, free_inputs))
}

#[pyfunction]
fn diff<'py>(
    py: Python<'py>,
    a: &Binary,
    b: &Binary,
    max_expansion: usize,
) -> Result<Vec<Bound<'py, PyAny>>> {
    let (a, b) = (&a.inner, &b.inner);
    let mut rows = Vec::new();
    for difference in &interruptible(py, || compare(a, b, max_expansion))?.differences {
        py.check_signals()?;
        rows.push(to_python(py, difference)?);
    }
    Ok(rows)
}

#[pyfunction]
fn diff_summary<'py>(
    py: Python<'py>,
    a: &Binary,
    b: &Binary,
    max_expansion: usize,
) -> Result<Bound<'py, PyAny>> {
    let (a, b) = (&a.inner, &b.inner);
    to_python(py, &interruptible(py, || compare(a, b, max_expansion)?.summary(a, b))?)
}

/// An [`inspect::Payload`] that keeps its file alive.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Payload {
    /// The type, shape and strides. `description.bytes` is left empty, because that slice would
    /// borrow from the file. The data is in `bytes` below.
    description: inspect::Payload<'static>,
    bytes: Bytes,
    /// The path of the file, for error messages.
    path: Option<PathBuf>,
}

impl Payload {
    /// `payload` must have been read from `file`, because the result shares that file's bytes.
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
        buffers::read_only_array(py, self.bytes.clone(), Element::U8, &[self.bytes.len()], None)
    }

    /// Returns the values as a NumPy view. `name` identifies the payload in an error message.
    fn array<'py>(&self, py: Python<'py>, name: String) -> Result<Bound<'py, PyAny>> {
        let payload = inspect::Payload { bytes: &self.bytes, ..self.description.clone() };
        let (element, shape, strides) =
            payload.as_array().map_err(|e| e.in_field(name).in_file(self.path.as_deref()))?;
        buffers::read_only_array(py, self.bytes.clone(), element, &shape, Some(&strides))
    }
}

/// A constant or golden as the tuple that Python receives. The tuple has the fields of
/// [`inspect::LocatedPayload`], in order.
type PayloadRow<'a> = (&'a str, usize, &'a str, Payload);

fn payload_rows<'a>(binary: &Binary, found: Vec<LocatedPayload<'a>>) -> Vec<PayloadRow<'a>> {
    let row = |LocatedPayload { program, index, key, payload }| {
        (program, index, key, Payload::new(&binary.inner, payload))
    };
    found.into_iter().map(row).collect()
}

#[pyfunction]
fn constants<'a>(py: Python<'_>, binary: &'a Binary) -> Result<Vec<PayloadRow<'a>>> {
    Ok(payload_rows(binary, run_on(py, binary, inspect::constants)?))
}

#[pyfunction]
fn goldens<'a>(py: Python<'_>, binary: &'a Binary) -> Result<Vec<PayloadRow<'a>>> {
    Ok(payload_rows(binary, run_on(py, binary, inspect::goldens)?))
}

#[pyfunction]
fn extract(py: Python<'_>, binary: &Binary, folder: PathBuf) -> Result<Vec<PathBuf>> {
    run_on(py, binary, |file| inspect::extract_to(file, &folder))
}

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Payload>()?;
    module.add_function(wrap_pyfunction!(constants, module)?)?;
    module.add_function(wrap_pyfunction!(diff, module)?)?;
    module.add_function(wrap_pyfunction!(diff_summary, module)?)?;
    module.add_function(wrap_pyfunction!(extract, module)?)?;
    module.add_function(wrap_pyfunction!(goldens, module)?)?;
    module.add_function(wrap_pyfunction!(graph, module)?)?;
    module.add_function(wrap_pyfunction!(memory, module)?)?;
    module.add_function(wrap_pyfunction!(memory_plot, module)?)?;
    module.add_function(wrap_pyfunction!(sizes, module)?)?;
    module.add_function(wrap_pyfunction!(summary, module)?)?;
    Ok(())
}
