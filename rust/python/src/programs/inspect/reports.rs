//! Reports about a binary, which cross to Python as dicts and lists.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use serde::Serialize;
use ttflat::diff::{Comparison, compare};
use ttflat::error;
use ttflat::inspect::{self, Selector};

use crate::errors::{Result, interruptible, warn};
use crate::views::binary::Binary;

/// Runs `work` on `file` without the GIL. Ctrl-C stops it, and its errors name the file.
pub fn run_on<'b, T: Send>(
    py: Python<'_>,
    file: &'b ttflat::Binary,
    work: impl FnOnce(&'b ttflat::Binary) -> ttflat::Result<T> + Send,
) -> Result<T> {
    interruptible(py, || work(file).map_err(|error| error.in_file(file.path())))
}

/// [`run_on`] the contents of a binary, which cannot change meanwhile.
pub fn examine<T: Send>(
    binary: &Bound<'_, Binary>,
    work: impl FnOnce(&ttflat::Binary) -> ttflat::Result<T> + Send,
) -> Result<T> {
    run_on(binary.py(), &binary.get().inner, work)
}

fn to_python<'py>(py: Python<'py>, report: &impl Serialize) -> Result<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, report).map_err(PyErr::from)?)
}

/// The programs that an argument names, or `None` for the default.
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

#[pyfunction]
pub fn summary<'py>(py: Python<'py>, binary: &Binary) -> Result<Bound<'py, PyAny>> {
    to_python(py, &run_on(py, &binary.inner, inspect::summary)?)
}

#[pyfunction]
pub fn sizes<'py>(binary: &Bound<'py, Binary>, top: usize) -> Result<Bound<'py, PyAny>> {
    to_python(binary.py(), &examine(binary, |file| inspect::size(file, top))?)
}

#[pyfunction]
pub fn graph(binary: &Bound<'_, Binary>, program: Option<&Bound<'_, PyAny>>) -> Result<String> {
    let program = selector(program)?;
    examine(binary, |file| inspect::graph(file, program))
}

/// The report of each program by its name. A name that is taken gets the program's number.
#[pyfunction]
pub fn memory<'py>(
    py: Python<'py>,
    binary: &Binary,
    program: Option<&Bound<'_, PyAny>>,
) -> Result<Bound<'py, PyDict>> {
    let program = selector(program)?;
    let file = &binary.inner;
    let chosen = run_on(py, file, |file| inspect::select_programs(file, program))?;
    let reports = run_on(py, file, inspect::memory)?;
    let by_name = PyDict::new(py);
    for program in chosen {
        let mut key = program.name.to_owned();
        while by_name.contains(&key)? {
            key = format!("{key}#{}", program.index);
        }
        by_name.set_item(key, to_python(py, &reports[program.index])?)?;
    }
    Ok(by_name)
}

#[pyfunction]
pub fn memory_plot(
    binary: &Bound<'_, Binary>,
    program: Option<&Bound<'_, PyAny>>,
) -> Result<String> {
    let program = selector(program)?;
    examine(binary, |file| inspect::memory_plot(file, program))
}

/// Compares two files, and warns of what could not be compared.
fn compare_and_warn<'a>(
    py: Python<'_>,
    a: &'a ttflat::Binary,
    b: &'a ttflat::Binary,
    max_expansion: usize,
) -> Result<Comparison<'a>> {
    let comparison = interruptible(py, || compare(a, b, max_expansion))?;
    for warning in comparison.warnings() {
        warn(py, &warning)?;
    }
    Ok(comparison)
}

#[pyfunction]
pub fn diff<'py>(
    py: Python<'py>,
    a: &Binary,
    b: &Binary,
    max_expansion: usize,
) -> Result<Vec<Bound<'py, PyAny>>> {
    let (a, b) = (&a.inner, &b.inner);
    let mut rows = Vec::new();
    for difference in &compare_and_warn(py, a, b, max_expansion)?.differences {
        py.check_signals()?;
        rows.push(to_python(py, difference)?);
    }
    Ok(rows)
}

#[pyfunction]
pub fn diff_summary<'py>(
    py: Python<'py>,
    a: &Binary,
    b: &Binary,
    max_expansion: usize,
) -> Result<Bound<'py, PyAny>> {
    let (a, b) = (&a.inner, &b.inner);
    let comparison = compare_and_warn(py, a, b, max_expansion)?;
    to_python(py, &interruptible(py, || comparison.summary(a, b))?)
}
