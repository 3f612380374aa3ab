//! Whatever makes a new binary from an old one or from a preset.

use std::path::{Path, PathBuf};

use numpy::{PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString, PyTuple};
use ttflat::inspect::{Payload, Selector};
use ttflat::kernels::Element;
use ttflat::read::Table;
use ttflat::tensor::model::DataType;
use ttflat::{Kind, OpenOptions, error, rewrite, system};

use crate::buffers::arrays::{Input, as_ndarray};
use crate::builders::input::Object;
use crate::cpython::to_bytes;
use crate::errors::{Failure, Result, interruptible, interruptible_attached};
use crate::revision::{self, Revision};
use crate::tensors::arguments::data_type;
use crate::views::binary::Binary;

/// A converted file, and a `ttflat.Change` for each thing that did not carry over.
#[pyclass(frozen, get_all, module = "ttflat._core")]
pub struct Conversion {
    binary: Py<Binary>,
    changes: Py<PyTuple>,
}

impl Conversion {
    /// `allowed` is `None` to allow every change. A refusal gets the changes too.
    pub fn accept(
        py: Python<'_>,
        conversion: rewrite::Conversion,
        allowed: Option<Vec<String>>,
        source: Option<&Path>,
    ) -> Result<Self> {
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
            Ok(binary) => {
                let binary = Py::new(py, Binary::wrap(py, binary)?)?;
                Ok(Self { binary, changes: changes.unbind() })
            }
            Err(refusal) => {
                let refusal = PyErr::from(Failure::from(refusal.in_file(source)));
                refusal.value(py).setattr("changes", changes)?;
                Err(refusal.into())
            }
        }
    }
}

/// Runs `work` without the GIL, and names the file in its error.
fn rewritten<T: Send>(
    binary: &Bound<'_, Binary>,
    work: impl FnOnce(&ttflat::Binary) -> ttflat::Result<T> + Send,
) -> Result<T> {
    let source = &binary.get().inner;
    interruptible(binary.py(), || work(source).map_err(|error| error.in_file(source.path())))
}

/// `like` is a `Binary` or the path of one.
#[pyfunction]
pub fn target_revision(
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
            let options = OpenOptions { revision: layout, verify: true };
            let path: PathBuf = like.extract()?;
            interruptible(like.py(), || {
                ttflat::Binary::without_warning(ttflat::files::load(&path)?, Some(&path), options)
            })?
        }
    };
    Ok(Revision(rewrite::target_like(kind, layout, &like)?))
}

#[pyfunction]
pub fn convert(
    binary: &Bound<'_, Binary>,
    to: &Revision,
    allowed: Option<Vec<String>>,
) -> Result<Conversion> {
    let conversion = rewritten(binary, |source| rewrite::convert(source, to.0))?;
    Conversion::accept(binary.py(), conversion, allowed, binary.get().inner.path())
}

#[pyfunction]
pub fn system_desc(py: Python<'_>, name: &str, revision: &Revision) -> Result<Binary> {
    Binary::wrap(py, system::system_desc(name, revision.0)?)
}

#[pyfunction]
pub fn strip(binary: &Bound<'_, Binary>) -> Result<Binary> {
    Binary::wrap(binary.py(), rewritten(binary, rewrite::strip)?)
}

#[pyfunction]
pub fn slice(
    binary: &Bound<'_, Binary>,
    start: Option<i64>,
    stop: Option<i64>,
    program: Option<&Bound<'_, PyAny>>,
) -> Result<Binary> {
    let program = match program {
        Some(name) if name.is_instance_of::<PyString>() => Some(Selector::Pattern(name.extract()?)),
        Some(number) => Some(Selector::Number(number.extract()?)),
        None => None,
    };
    let cut = rewritten(binary, |source| rewrite::slice(source, start, stop, program))?;
    Binary::wrap(binary.py(), cut)
}

fn is_array(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    let holds_objects = as_ndarray(object).is_some_and(|array| array.dtype().kind() == b'O');
    Ok(!holds_objects && object.hasattr("__dlpack__")?)
}

/// The edit of `table`, with an array of a constant's values turned into its payload.
fn with_payload<'py>(table: &Table<'_>, edit: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    let Some(payload) = Payload::of(table)? else { return Ok(edit.clone()) };
    let py = edit.py();
    let name = if table.def().field("input").is_some() { "input" } else { "data" };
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
    let input = Input::new(&values)?;
    let array = input.array()?;
    // An array of another shape may list the payload's bytes themselves.
    let has_shape = array.shape().iter().map(|&n| n as i64).eq(payload.shape.iter().copied());
    let lists_bytes = array.element() == Element::U8
        || (!array.element().is_float() && array.shape() == [payload.bytes.len()]);
    if lists_bytes && !has_shape {
        return Ok(fields.into_any());
    }
    let type_field = if name == "input" { "input_dtype" } else { "dtype" };
    let dtype = fields.get_item(type_field)?.as_ref().map(data_type).transpose()?;
    let bytes = if fields.contains("out")? || fields.contains("dst")? || fields.contains("shape")? {
        rewrite::array_bytes(&array, dtype.unwrap_or(DataType::from_schema_name(payload.dtype)))?
    } else {
        rewrite::constant_bytes(table, &array, dtype)?
    };
    fields.set_item(name, to_bytes(py, &bytes)?)?;
    Ok(fields.into_any())
}

#[pyfunction]
pub fn replace(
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

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Conversion>()?;
    module.add_function(wrap_pyfunction!(convert, module)?)?;
    module.add_function(wrap_pyfunction!(replace, module)?)?;
    module.add_function(wrap_pyfunction!(slice, module)?)?;
    module.add_function(wrap_pyfunction!(strip, module)?)?;
    module.add_function(wrap_pyfunction!(system_desc, module)?)?;
    module.add_function(wrap_pyfunction!(target_revision, module)?)?;
    Ok(())
}
