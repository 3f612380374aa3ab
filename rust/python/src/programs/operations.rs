//! Converts operations to Python columns, lines of text or an Arrow table.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyString, PyTuple};
use ttflat::any::{self, OpsOptions, OpsSource};
use ttflat::inspect::{self, Attribute, Attributes, LineStyle, Role, Step};
use ttflat::inspect::{OPERATION_COLUMNS, OperationRow, RowTensors, TensorDetails};
use ttflat::tensor::model::TensorDesc;

use super::inspect::{FilterArguments, run_on};
use crate::batches::ArrowTable;
use crate::errors::{Failure, Result, call_back, interruptible, interruptible_attached};
use crate::revision;
use crate::views::binary::Binary;

#[pyfunction]
fn find_programs(py: Python<'_>, path: PathBuf) -> Result<Vec<PathBuf>> {
    interruptible(py, || any::find_programs(path))
}

/// Converts a list whose items are paths or `Binary` objects.
fn ops_sources(items: &Bound<'_, PyList>) -> PyResult<Vec<OpsSource>> {
    let source = |item: Bound<'_, PyAny>| match item.cast::<Binary>() {
        Ok(binary) => Ok(OpsSource::Binary(binary.get().inner.clone())),
        Err(_) => item.extract().map(OpsSource::Path),
    };
    items.iter().map(source).collect()
}

#[pyfunction]
fn ops_table(
    sources: &Bound<'_, PyList>,
    chosen: FilterArguments<'_>,
    require_program: bool,
    revision: Option<&Bound<'_, PyAny>>,
) -> Result<ArrowTable> {
    let (py, sources) = (sources.py(), ops_sources(sources)?);
    let (filter, revision) = (chosen.filter()?, revision::optional(revision)?);
    let options = OpsOptions { filter, require_program, revision };
    interruptible(py, || any::ops(&sources, &options)).map(ArrowTable)
}

#[pyfunction]
fn save_ops(
    output: PathBuf,
    sources: &Bound<'_, PyList>,
    chosen: FilterArguments<'_>,
    require_program: bool,
    revision: Option<&Bound<'_, PyAny>>,
    progress: Py<PyAny>,
) -> Result<usize> {
    let (py, sources) = (sources.py(), ops_sources(sources)?);
    let (filter, revision) = (chosen.filter()?, revision::optional(revision)?);
    let options = OpsOptions { filter, require_program, revision };
    let report = |done, total| call_back(|py| progress.call1(py, (done, total)).map(drop));
    interruptible(py, || any::save_ops(output, &sources, &options, report))
}

#[pyfunction]
fn operation_lines(
    py: Python<'_>,
    binary: &Binary,
    chosen: FilterArguments<'_>,
    long: bool,
    short_location: bool,
    conversions: bool,
    hide_deallocations: bool,
) -> Result<Vec<String>> {
    let filter = chosen.filter()?;
    let style = LineStyle { long, short_location, conversions, hide_deallocations };
    run_on(py, binary, |file| inspect::listing(file, &filter, style))
}

#[pyfunction]
fn operation_columns<'py>(
    py: Python<'py>,
    binary: &Binary,
    chosen: FilterArguments<'_>,
) -> Result<Bound<'py, PyDict>> {
    let filter = chosen.filter()?;
    let file = &binary.inner;
    let columns = OPERATION_COLUMNS.map(|_| PyList::empty(py));
    let mut cells = CellFactory { py, strings: HashMap::default(), tensors: HashMap::default() };
    let listed = interruptible_attached(|| {
        inspect::operations(file, &filter, |program, index, operation| {
            let row = OperationRow::new(program, index, operation)?;
            for (column, cell) in columns.iter().zip(cells.row(row)?) {
                column.append(cell)?;
            }
            Ok::<_, Failure>(())
        })
    });
    listed.map_err(|failure| failure.map(|error| error.in_file(file.path())))?;
    Ok(OPERATION_COLUMNS.into_iter().zip(columns).into_py_dict(py)?)
}

/// The column values (cells) that describe either the inputs or the outputs of one operation. Each
/// cell is a tuple with one item per tensor, or `None` if the operation could not be parsed.
#[derive(Clone, Default)]
struct TensorCells<'py> {
    shapes: Cell<'py>,
    dtypes: Cell<'py>,
    layouts: Cell<'py>,
    buffer_types: Cell<'py>,
    shard_specs: Cell<'py>,
    bytes: Cell<'py>,
}

type Cell<'py> = Option<Bound<'py, PyAny>>;

/// Makes the cells: the Python value of each column for each operation. A file has few distinct
/// names and tensor descriptors, so each is converted once and then reused.
struct CellFactory<'py, 'a> {
    py: Python<'py>,
    strings: HashMap<&'a str, Bound<'py, PyAny>>,
    tensors: HashMap<Vec<Arc<TensorDesc>>, TensorCells<'py>>,
}

fn tuple<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl ExactSizeIterator<Item = T>,
) -> PyResult<Cell<'py>> {
    Ok(Some(PyTuple::new(py, items)?.into_any()))
}

impl<'py, 'a> CellFactory<'py, 'a> {
    fn string(&mut self, text: &'a str) -> Bound<'py, PyAny> {
        self.strings.entry(text).or_insert_with(|| PyString::new(self.py, text).into_any()).clone()
    }

    fn row(&mut self, row: OperationRow<'a>) -> Result<[Cell<'py>; OPERATION_COLUMNS.len()]> {
        let py = self.py;
        let (input_ids, inputs) = self.tensors(row.inputs)?;
        let (output_ids, outputs) = self.tensors(row.outputs)?;
        Ok([
            Some(self.string(row.program)),
            Some(row.index.into_bound_py_any(py)?),
            row.name.map(|name| self.string(name)),
            row.table.map(|table| self.string(table)),
            input_ids,
            inputs.shapes,
            inputs.dtypes,
            output_ids,
            outputs.shapes,
            outputs.dtypes,
            Some(row.location.into_bound_py_any(py)?),
            Some(row.mlir.into_bound_py_any(py)?),
            inputs.layouts,
            inputs.buffer_types,
            inputs.shard_specs,
            inputs.bytes,
            outputs.layouts,
            outputs.buffer_types,
            outputs.shard_specs,
            outputs.bytes,
            row.attributes.map(|attributes| self.attributes(&attributes)).transpose()?,
        ])
    }

    /// Returns a tuple of the tensors' ids, and the cells that describe the tensors.
    fn tensors(&mut self, tensors: Option<RowTensors>) -> PyResult<(Cell<'py>, TensorCells<'py>)> {
        let py = self.py;
        let Some(RowTensors { ids, descs, .. }) = tensors else { return Ok(Default::default()) };
        let ids = tuple(py, ids.into_iter())?;
        if let Some(known) = self.tensors.get(&descs) {
            return Ok((ids, known.clone()));
        }
        let all: Vec<_> = descs.iter().map(|desc| TensorDetails::from(&**desc)).collect();
        let shapes: PyResult<Vec<_>> = all.iter().map(|t| tuple(py, t.ty.shape.iter())).collect();
        let mut names = |name_of: fn(&TensorDetails) -> Option<&'static str>| {
            tuple(py, all.iter().map(|tensor| name_of(tensor).map(|name| self.string(name))))
        };
        let cells = TensorCells {
            shapes: tuple(py, shapes?.into_iter())?,
            dtypes: names(|tensor| tensor.ty.dtype)?,
            layouts: names(|tensor| tensor.ty.layout)?,
            buffer_types: names(|tensor| tensor.ty.memory)?,
            shard_specs: tuple(py, all.iter().map(|tensor| &tensor.shard_spec))?,
            bytes: tuple(py, all.iter().map(|tensor| tensor.bytes))?,
        };
        self.tensors.insert(descs, cells.clone());
        Ok((ids, cells))
    }

    fn attributes(&mut self, attributes: &Attributes<'a>) -> PyResult<Bound<'py, PyAny>> {
        let dict = PyDict::new(self.py);
        for (name, value) in attributes {
            dict.set_item(self.string(name), self.attribute(value)?)?;
        }
        Ok(dict.into_any())
    }

    fn attribute(&mut self, attribute: &Attribute<'a>) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        match attribute {
            Attribute::Bool(value) => value.into_bound_py_any(py),
            Attribute::Int(value) => value.into_bound_py_any(py),
            Attribute::Float(value) => value.into_bound_py_any(py),
            Attribute::Text(std::borrow::Cow::Borrowed(text)) => Ok(self.string(text)),
            Attribute::List(items) => {
                let items: PyResult<Vec<_>> =
                    items.iter().map(|item| self.attribute(item)).collect();
                items?.into_bound_py_any(py)
            }
            Attribute::Map(entries) => self.attributes(entries),
            other => other.to_string().into_bound_py_any(py),
        }
    }
}

/// Returns the names of the fields that hold each operation's results, indexed by program and then
/// by operation.
#[pyfunction]
fn result_fields(py: Python<'_>, binary: &Binary) -> Result<Vec<Vec<Vec<&'static str>>>> {
    let fields_of = |step: &Step<'_>| -> ttflat::Result<_> {
        let results = step.operands()?.into_iter().filter(|used| used.role == Role::Defines);
        Ok(results.map(|used| used.field).collect())
    };
    run_on(py, binary, |file| {
        let programs = inspect::programs(file)?;
        programs.iter().map(|program| program.steps()?.iter().map(fields_of).collect()).collect()
    })
}

/// Adds this module's functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(find_programs, module)?)?;
    module.add_function(wrap_pyfunction!(ops_table, module)?)?;
    module.add_function(wrap_pyfunction!(save_ops, module)?)?;
    module.add_function(wrap_pyfunction!(operation_columns, module)?)?;
    module.add_function(wrap_pyfunction!(operation_lines, module)?)?;
    module.add_function(wrap_pyfunction!(result_fields, module)?)
}
