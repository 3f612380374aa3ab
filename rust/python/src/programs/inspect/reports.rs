//! Reports about a binary. Most cross to Python as JSON, which is also what `--json` prints.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use ttflat::inspect::{Selector, TensorType};
use ttflat::{error, inspect};

use crate::errors::Result;
use crate::views::binary::Binary;

/// Runs `work` on a binary without the GIL.
pub fn examine<'b, T: Send>(
    binary: &'b Bound<'_, Binary>,
    work: impl FnOnce(&'b ttflat::Binary) -> ttflat::Result<T> + Send,
) -> Result<T> {
    let inner = &binary.get().inner;
    Ok(binary.py().detach(|| work(inner)).map_err(|error| error.in_file(inner.path()))?)
}

pub fn to_json(report: &impl serde::Serialize) -> ttflat::Result<String> {
    serde_json::to_string(report).map_err(|cause| error!(Value, "{cause}"))
}

fn selector<'a>(program: &'a Bound<'_, PyAny>) -> Result<Selector<'a>> {
    if let Ok(pattern) = program.cast::<PyString>() {
        return Ok(Selector::Pattern(pattern.to_str()?));
    }
    let refuse = |_| error!(Type, "expected a program's name or number, found {program:?}");
    Ok(Selector::Number(program.extract().map_err(refuse)?))
}

#[pyfunction]
pub fn summary(binary: &Bound<'_, Binary>) -> Result<String> {
    examine(binary, |binary| to_json(&inspect::summary(binary)?))
}

#[pyfunction]
pub fn sizes(binary: &Bound<'_, Binary>, top: usize) -> Result<String> {
    examine(binary, |binary| to_json(&inspect::size(binary, top)?))
}

#[pyfunction]
pub fn graph(binary: &Bound<'_, Binary>, program: Option<&Bound<'_, PyAny>>) -> Result<String> {
    let program = program.map(selector).transpose()?;
    examine(binary, |binary| inspect::graph(binary, program))
}

#[pyfunction]
pub fn check(binary: &Bound<'_, Binary>) -> Result<String> {
    examine(binary, |binary| to_json(&ttflat::check::check(binary)?))
}

#[pyfunction]
pub fn diff(py: Python<'_>, a: &Binary, b: &Binary, max_expansion: usize) -> Result<String> {
    Ok(py.detach(|| to_json(&ttflat::diff::diff(&a.inner, &b.inner, max_expansion)?))?)
}

#[pyfunction]
pub fn operation_lines(
    binary: &Bound<'_, Binary>,
    program: Option<&Bound<'_, PyAny>>,
    name: Option<&str>,
) -> Result<Vec<String>> {
    let program = program.map(selector).transpose()?;
    examine(binary, |binary| {
        let mut lines = Vec::new();
        inspect::list(binary, program, name, |row| {
            lines.push(row.to_string());
            ttflat::Result::<()>::Ok(())
        })?;
        Ok(lines)
    })
}

const COLUMNS: [&str; 12] = [
    "program",
    "index",
    "name",
    "table",
    "inputs",
    "input_shapes",
    "input_dtypes",
    "outputs",
    "output_shapes",
    "output_dtypes",
    "location",
    "mlir",
];

#[pyfunction]
pub fn operation_columns<'py>(
    binary: &Bound<'py, Binary>,
    program: Option<&Bound<'_, PyAny>>,
    name: Option<&str>,
) -> Result<Bound<'py, PyDict>> {
    let (py, binary) = (binary.py(), binary.get());
    let program = program.map(selector).transpose()?;
    let columns = COLUMNS.map(|_| PyList::empty(py));
    // Few names and shapes occur, so each is made once.
    let mut words = foldhash::HashMap::default();
    let mut word = |text| words.entry(text).or_insert_with(|| PyString::new(py, text)).clone();
    let mut shapes = foldhash::HashMap::<Vec<i64>, Bound<'py, PyTuple>>::default();
    let listed = inspect::list(&binary.inner, program, name, |row| {
        columns[0].append(word(row.program))?;
        columns[1].append(row.index)?;
        columns[2].append(row.name.map(&mut word))?;
        columns[3].append(row.table.map(&mut word))?;
        for (tensors, columns) in [(&row.inputs, &columns[4..7]), (&row.outputs, &columns[7..10])] {
            for (_, TensorType { shape, .. }) in tensors {
                if !shapes.contains_key(shape) {
                    shapes.insert(shape.clone(), PyTuple::new(py, shape)?);
                }
            }
            let cells = [
                PyTuple::new(py, tensors.iter().map(|tensor| tensor.0))?,
                PyTuple::new(py, tensors.iter().map(|tensor| &shapes[&tensor.1.shape]))?,
                PyTuple::new(py, tensors.iter().map(|tensor| tensor.1.dtype.map(&mut word)))?,
            ];
            // An outline does not know its operands, which is not the same as having none.
            columns
                .iter()
                .zip(cells)
                .try_for_each(|(column, cell)| column.append(row.table.map(|_| cell)))?;
        }
        columns[10].append(row.location)?;
        Result::Ok(columns[11].append(row.mlir)?)
    });
    listed.map_err(|failure| binary.source.get().in_file(failure))?;
    Ok(pyo3::types::IntoPyDict::into_py_dict(COLUMNS.into_iter().zip(columns), py)?)
}
