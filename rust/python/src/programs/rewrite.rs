//! Functions that make a new binary from an existing one, or from a system preset.

use std::path::{Path, PathBuf};

use numpy::{PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyTuple};
use ttflat::read::Table;
use ttflat::rewrite::PayloadEdit;
use ttflat::{Kind, error, rewrite, system};

use super::inspect::{run_on, selector};
use crate::buffers::{InputArray, as_ndarray};
use crate::builders::input::Object;
use crate::cpython::to_bytes;
use crate::errors::{Failure, Result, interruptible, interruptible_attached};
use crate::revision::{self, Revision};
use crate::tensors::arguments::data_type;
use crate::views::binary::Binary;

/// A converted file, and a `ttflat.Change` for each value that did not carry over.
pub type Converted = (Binary, Py<PyTuple>);

/// Returns the converted file and its changes, if `conversion` changes only the `allowed` fields or
/// `allowed` is `None`. Otherwise raises an exception that names the file `source` and lists the
/// changes in its `changes` attribute.
pub fn accept(
    py: Python<'_>,
    conversion: rewrite::Conversion,
    allowed: Option<Vec<String>>,
    source: Option<&Path>,
) -> Result<Converted> {
    let class = py.import("ttflat._programs.records")?.getattr("Change")?;
    let mut changes = Vec::new();
    for rewrite::Change { kind, field, path, count, message } in &conversion.changes {
        changes.push(class.call1((kind.name(), field, path, count, message))?);
    }
    let changes = PyTuple::new(py, changes)?;
    let accepted = match allowed {
        Some(allowed) => conversion.accept(&allowed),
        None => Ok(conversion.binary),
    };
    match accepted {
        Ok(binary) => Ok((Binary::wrap(py, binary)?, changes.unbind())),
        Err(refusal) => {
            let refusal = PyErr::from(Failure::from(refusal.in_file(source)));
            refusal.value(py).setattr("changes", changes)?;
            Err(refusal.into())
        }
    }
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

#[pyfunction]
fn slice(
    py: Python<'_>,
    binary: &Binary,
    start: Option<i64>,
    stop: Option<i64>,
    program: Option<&Bound<'_, PyAny>>,
) -> Result<Binary> {
    let program = selector(program)?;
    Binary::wrap(py, run_on(py, binary, |source| rewrite::slice(source, start, stop, program))?)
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
    module.add_function(wrap_pyfunction!(replace, module)?)?;
    module.add_function(wrap_pyfunction!(slice, module)?)?;
    module.add_function(wrap_pyfunction!(strip, module)?)?;
    module.add_function(wrap_pyfunction!(system_desc, module)?)?;
    module.add_function(wrap_pyfunction!(target_revision, module)?)?;
    Ok(())
}
