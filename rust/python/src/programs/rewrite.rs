//! Functions that make a new binary from an existing one, or from a system preset.

use std::path::{Path, PathBuf};

use numpy::{PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyTuple};
use ttflat::inspect::OperationRange;
use ttflat::read::Table;
use ttflat::rewrite::{PayloadEdit, SliceOptions};
use ttflat::{Kind, error, rewrite, system};

use super::inspect::{run_on, selector};
use crate::batches::Batch;
use crate::buffers::{InputArray, as_ndarray};
use crate::builders::input::Object;
use crate::cpython::{state_of, to_bytes};
use crate::errors::{Failure, Result, interruptible, interruptible_attached};
use crate::revision::{self, Revision};
use crate::tensors::arguments::data_type;
use crate::views::binary::Binary;
use crate::views::view::TableView;

/// A converted file, and a `ttflat.Change` for each value that did not carry over.
pub type Converted = (Binary, Py<PyTuple>);

/// Returns the result of `accept` with the `changes` as Python objects, if `allowed` is `None` or
/// names all the changes that matter. Otherwise raises an exception that lists the changes in its
/// `changes` attribute.
fn with_changes<T>(
    py: Python<'_>,
    changes: Vec<rewrite::Change>,
    allowed: Option<Vec<String>>,
    accept: impl FnOnce(&[String]) -> ttflat::Result<T>,
) -> Result<(T, Py<PyTuple>)> {
    let class = py.import("ttflat._programs.records")?.getattr("Change")?;
    let mut records = Vec::new();
    for rewrite::Change { kind, field, path, count, message } in &changes {
        records.push(class.call1((kind.name(), field, path, count, message))?);
    }
    let records = PyTuple::new(py, records)?;
    let all = || changes.into_iter().map(|change| change.field).collect();
    match accept(&allowed.unwrap_or_else(all)) {
        Ok(converted) => Ok((converted, records.unbind())),
        Err(refusal) => {
            let refusal = PyErr::from(Failure::from(refusal));
            refusal.value(py).setattr("changes", records)?;
            Err(refusal.into())
        }
    }
}

/// Returns the converted file and its changes, as [`with_changes`] does. A refusal names the file
/// `source`.
pub fn accept(
    py: Python<'_>,
    conversion: rewrite::Conversion,
    allowed: Option<Vec<String>>,
    source: Option<&Path>,
) -> Result<Converted> {
    let (binary, changes) = with_changes(py, conversion.changes.clone(), allowed, |allowed| {
        conversion.accept(allowed).map_err(|refusal| refusal.in_file(source))
    })?;
    Ok((Binary::wrap(py, binary)?, changes))
}

/// Converts a batch to a batch, or a view to a view.
#[pyfunction]
fn convert_messages<'py>(
    source: &Bound<'py, PyAny>,
    to: &Revision,
    allowed: Option<Vec<String>>,
) -> Result<Bound<'py, PyAny>> {
    let py = source.py();
    let view = state_of::<TableView>(source);
    let conversion = if let Some(view) = view {
        let convert = || rewrite::convert_table(view.table()?, view.message.schema(), to.0);
        interruptible(py, convert).map_err(|failure| view.message.source.get().in_file(failure))?
    } else {
        let batch = &source.cast::<Batch>().map_err(PyErr::from)?.get().inner;
        interruptible(py, || rewrite::convert_batch(batch, to.0))?
    };
    let changes = conversion.changes.clone();
    let (batch, changes) =
        with_changes(py, changes, allowed, |allowed| conversion.accept(allowed))?;
    let batch = Batch::new(py, batch)?.changed(changes);
    if view.is_some() { batch.view(py, 0) } else { Ok(Bound::new(py, batch)?.into_any()) }
}

/// Chooses the revision for writing a file of `kind`. `like` is a `Binary`, or the path of a
/// binary, whose schema hash the new file should match.
#[pyfunction]
fn target_revision(
    kind: &str,
    layout: Option<&Bound<'_, PyAny>>,
    hash: Option<&str>,
    like: Option<&Bound<'_, PyAny>>,
) -> Result<Revision> {
    let kind: Kind = kind.parse()?;
    let layout = revision::optional(layout)?;
    let Some(like) = like else { return Ok(Revision(rewrite::target(kind, layout, hash)?)) };
    if hash.is_some() {
        return Err(error!(Value, "give a schema hash or a file to take it from, not both").into());
    }
    let like = match like.cast::<Binary>() {
        Ok(binary) => binary.get().inner.clone(),
        Err(_) => {
            let path: PathBuf = like.extract()?;
            interruptible(like.py(), || rewrite::open_like(&path, layout))?
        }
    };
    Ok(Revision(rewrite::target_like(kind, layout, &like)?))
}

#[pyfunction]
fn convert(
    py: Python<'_>,
    binary: &Binary,
    to: &Revision,
    allowed: Option<Vec<String>>,
) -> Result<Converted> {
    let conversion = run_on(py, binary, |source| rewrite::convert(source, to.0))?;
    accept(py, conversion, allowed, binary.inner.path())
}

#[pyfunction]
fn system_desc(py: Python<'_>, name: &str, revision: &Revision) -> Result<Binary> {
    Binary::wrap(py, system::system_desc(name, revision.0)?)
}

#[pyfunction]
fn strip(py: Python<'_>, binary: &Binary) -> Result<Binary> {
    Binary::wrap(py, run_on(py, binary, rewrite::strip)?)
}

/// The arguments of a slice: `start`, `stop`, `program`, and whether constants come along.
#[derive(FromPyObject)]
struct SliceArguments<'py>(Option<i64>, Option<i64>, Option<Bound<'py, PyAny>>, bool);

impl SliceArguments<'_> {
    fn options(&self) -> Result<SliceOptions<'_>> {
        Ok(SliceOptions {
            range: OperationRange { start: self.0, stop: self.1 },
            program: selector(self.2.as_ref())?,
            constants_as_inputs: !self.3,
        })
    }
}

#[pyfunction]
fn slice(py: Python<'_>, binary: &Binary, arguments: SliceArguments<'_>) -> Result<Binary> {
    let options = arguments.options()?;
    Binary::wrap(py, run_on(py, binary, |source| rewrite::slice(source, &options))?)
}

#[pyfunction]
fn slice_mlir(py: Python<'_>, binary: &Binary, arguments: SliceArguments<'_>) -> Result<String> {
    let options = arguments.options()?;
    run_on(py, binary, |source| rewrite::slice_mlir(source, &options))
}

fn is_array(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    let holds_objects = as_ndarray(object).is_some_and(|array| array.dtype().kind() == b'O');
    Ok(!holds_objects && object.hasattr("__dlpack__")?)
}

/// If `edit` gives a constant or golden a new array of values, returns an equivalent edit in which
/// the array is encoded as the bytes to store. Any other edit is returned unchanged.
fn with_payload<'py>(table: &Table<'_>, edit: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    let Some(payload) = PayloadEdit::of(table)? else { return Ok(edit.clone()) };
    let py = edit.py();
    let name = payload.values_field();
    let fields = PyDict::new(py);
    match edit.cast::<PyMapping>() {
        Ok(given) => fields.update(given)?,
        Err(_) if is_array(edit)? => fields.set_item(name, edit)?,
        Err(_) => return Ok(edit.clone()),
    }
    let Some(values) = fields.get_item(name)? else { return Ok(edit.clone()) };
    if !is_array(&values)? {
        return Ok(edit.clone());
    }
    let input = InputArray::new(&values)?;
    let array = input.array()?;
    if payload.is_raw_bytes(&array) {
        return Ok(fields.into_any());
    }
    let dtype = fields.get_item(payload.dtype_field())?.as_ref().map(data_type).transpose()?;
    let mut sets_shape = false;
    for field in PayloadEdit::SHAPE_FIELDS {
        sets_shape |= fields.contains(field)?;
    }
    if !sets_shape {
        payload.check_shape(&array)?;
    }
    let bytes = payload.encode(&array, dtype)?;
    fields.set_item(name, to_bytes(py, &bytes)?)?;
    Ok(fields.into_any())
}

#[pyfunction]
fn replace(
    binary: &Binary,
    py: Python<'_>,
    edits: Vec<(Bound<'_, PyAny>, Bound<'_, PyAny>)>,
) -> Result<Binary> {
    let source = &binary.inner;
    let mut tables = Vec::with_capacity(edits.len());
    for (view, fields) in &edits {
        let table = binary.table_of(view)?;
        tables.push((table, Object(with_payload(&table, fields)?)));
    }
    let edited = interruptible_attached(|| {
        let edited = rewrite::replace(source, binary.source.get().id, &tables);
        edited.map_err(|error| error.in_file(source.path()))
    })?;
    Binary::wrap(py, edited)
}

/// Adds this module's functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(convert, module)?)?;
    module.add_function(wrap_pyfunction!(convert_messages, module)?)?;
    module.add_function(wrap_pyfunction!(replace, module)?)?;
    module.add_function(wrap_pyfunction!(slice, module)?)?;
    module.add_function(wrap_pyfunction!(slice_mlir, module)?)?;
    module.add_function(wrap_pyfunction!(strip, module)?)?;
    module.add_function(wrap_pyfunction!(system_desc, module)?)?;
    module.add_function(wrap_pyfunction!(target_revision, module)?)?;
    Ok(())
}
