//! Converts the operations of a binary to Python columns, or to lines of text.

use std::sync::Arc;

use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyString, PyTuple};
use ttflat::inspect::{self, LineStyle, shard_text, tensor_bytes};
use ttflat::inspect::{Attribute, Attributes, Operation, Program, Role, Step, TensorType, Use};
use ttflat::tensor::model::TensorDesc;

use super::inspect::{run_on, selector};
use crate::errors::{Failure, Result, interruptible_attached};
use crate::views::binary::Binary;

#[pyfunction]
fn operation_lines(
    py: Python<'_>,
    binary: &Binary,
    program: Option<&Bound<'_, PyAny>>,
    name: Option<&str>,
    long: bool,
    short_location: bool,
) -> Result<Vec<String>> {
    let program = selector(program)?;
    let style = LineStyle { long, short_location };
    run_on(py, binary, |file| inspect::listing(file, program, name, style))
}

/// The column names, in the order in which [`CellFactory::row`] returns their values. Add new
/// columns at the end.
const COLUMNS: [&str; 21] = [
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
    "input_layouts",
    "input_buffer_types",
    "input_shard_specs",
    "input_bytes",
    "output_layouts",
    "output_buffer_types",
    "output_shard_specs",
    "output_bytes",
    "attributes",
];

#[pyfunction]
fn operation_columns<'py>(
    py: Python<'py>,
    binary: &Binary,
    program: Option<&Bound<'_, PyAny>>,
    name: Option<&str>,
) -> Result<Bound<'py, PyDict>> {
    let program = selector(program)?;
    let file = &binary.inner;
    let columns = COLUMNS.map(|_| PyList::empty(py));
    let mut cells = CellFactory { py, strings: HashMap::default(), tensors: HashMap::default() };
    let listed = interruptible_attached(|| {
        inspect::operations(file, program, name, |program, index, operation| {
            for (column, cell) in columns.iter().zip(cells.row(program, index, operation)?) {
                column.append(cell)?;
            }
            Ok::<_, Failure>(())
        })
    });
    listed.map_err(|failure| failure.map(|error| error.in_file(file.path())))?;
    Ok(COLUMNS.into_iter().zip(columns).into_py_dict(py)?)
}

/// The column values (cells) that describe either the inputs or the outputs of one operation. Each
/// cell is a tuple with one item per tensor.
#[derive(Clone)]
struct TensorCells<'py> {
    shapes: Bound<'py, PyAny>,
    dtypes: Bound<'py, PyAny>,
    layouts: Bound<'py, PyAny>,
    buffer_types: Bound<'py, PyAny>,
    shard_specs: Bound<'py, PyAny>,
    bytes: Bound<'py, PyAny>,
}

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
) -> PyResult<Bound<'py, PyAny>> {
    Ok(PyTuple::new(py, items)?.into_any())
}

impl<'py, 'a> CellFactory<'py, 'a> {
    fn string(&mut self, text: Option<&'a str>) -> Bound<'py, PyAny> {
        let Some(text) = text else { return self.py.None().into_bound(self.py) };
        self.strings.entry(text).or_insert_with(|| PyString::new(self.py, text).into_any()).clone()
    }

    fn row(
        &mut self,
        program: &Program<'a>,
        index: usize,
        operation: &Operation<'a>,
    ) -> Result<[Bound<'py, PyAny>; COLUMNS.len()]> {
        let py = self.py;
        let (input_ids, inputs) = self.tensors(operation.operands())?;
        let (output_ids, outputs) = self.tensors(operation.results())?;
        let attributes = self.attributes(&operation.attributes()?)?;
        // An operation that could not be parsed gets `None`, because an empty tuple would say that
        // it has no tensors.
        let is_unknown = operation.is_unknown();
        let if_known = |cell| if is_unknown { py.None().into_bound(py) } else { cell };
        Ok([
            self.string(Some(program.name)),
            index.into_bound_py_any(py)?,
            self.string(operation.name),
            self.string(operation.table().map(|table| table.def().short_name())),
            if_known(input_ids),
            if_known(inputs.shapes),
            if_known(inputs.dtypes),
            if_known(output_ids),
            if_known(outputs.shapes),
            if_known(outputs.dtypes),
            operation.step.location()?.into_bound_py_any(py)?,
            operation.step.mlir()?.into_bound_py_any(py)?,
            if_known(inputs.layouts),
            if_known(inputs.buffer_types),
            if_known(inputs.shard_specs),
            if_known(inputs.bytes),
            if_known(outputs.layouts),
            if_known(outputs.buffer_types),
            if_known(outputs.shard_specs),
            if_known(outputs.bytes),
            if_known(attributes),
        ])
    }

    /// Returns a tuple of the tensors' ids, and the cells that describe the tensors.
    fn tensors<'u>(
        &mut self,
        uses: impl Iterator<Item = &'u Use<'a>>,
    ) -> PyResult<(Bound<'py, PyAny>, TensorCells<'py>)>
    where
        'a: 'u,
    {
        let py = self.py;
        let (ids, descs): (Vec<_>, Vec<_>) =
            uses.map(|used| (used.tensor.id, used.tensor.desc.clone())).unzip();
        let ids = tuple(py, ids.into_iter())?;
        if let Some(known) = self.tensors.get(&descs) {
            return Ok((ids, known.clone()));
        }
        let types: Vec<_> = descs.iter().map(|desc| TensorType::from(&**desc)).collect();
        let shapes: PyResult<Vec<_>> = types.iter().map(|ty| tuple(py, ty.shape.iter())).collect();
        let cells = TensorCells {
            shapes: tuple(py, shapes?.into_iter())?,
            dtypes: tuple(py, types.iter().map(|ty| self.string(ty.dtype)))?,
            layouts: tuple(py, types.iter().map(|ty| self.string(ty.layout)))?,
            buffer_types: tuple(py, types.iter().map(|ty| self.string(ty.memory)))?,
            shard_specs: tuple(py, descs.iter().map(|desc| shard_text(desc)))?,
            bytes: tuple(py, descs.iter().map(|desc| tensor_bytes(desc)))?,
        };
        self.tensors.insert(descs, cells.clone());
        Ok((ids, cells))
    }

    fn attributes(&mut self, attributes: &Attributes<'a>) -> PyResult<Bound<'py, PyAny>> {
        let dict = PyDict::new(self.py);
        for (name, value) in attributes {
            dict.set_item(self.string(Some(name)), self.attribute(value)?)?;
        }
        Ok(dict.into_any())
    }

    fn attribute(&mut self, attribute: &Attribute<'a>) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        match attribute {
            Attribute::Bool(value) => value.into_bound_py_any(py),
            Attribute::Int(value) => value.into_bound_py_any(py),
            Attribute::Float(value) => value.into_bound_py_any(py),
            Attribute::Text(std::borrow::Cow::Borrowed(text)) => Ok(self.string(Some(text))),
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
    module.add_function(wrap_pyfunction!(operation_columns, module)?)?;
    module.add_function(wrap_pyfunction!(operation_lines, module)?)?;
    module.add_function(wrap_pyfunction!(result_fields, module)?)
}
