//! The bytes that views look into, and the lazy Python form of a value in them.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyFrozenSet, PyInt, PyString, PyTuple};
use pyo3::{Borrowed, intern};
use ttflat::kernels::Element;
use ttflat::read::Value;
use ttflat::schema::Field;

use crate::buffers::arrays;
use crate::errors::{Failure, Result};
use crate::views::classes::Classes;
use crate::views::table::Table;
use crate::views::vector::Vector;

/// One file or message. Every view of it holds it.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Source {
    pub bytes: Bytes,
    pub revision: ttflat::Revision,
    pub classes: &'static Classes,
    /// Tells this buffer from every other, even from one that later has its address.
    pub id: u64,
    path: Option<PathBuf>,
}

impl Source {
    pub fn of_file(binary: &ttflat::Binary) -> Self {
        let source =
            Self::new(binary.bytes().clone(), binary.revision(), Classes::of(binary.layout()));
        Self { path: binary.path().map(Path::to_owned), ..source }
    }

    pub fn new(bytes: Bytes, revision: ttflat::Revision, classes: &'static Classes) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { bytes, revision, classes, id: NEXT.fetch_add(1, Ordering::Relaxed), path: None }
    }

    #[cold]
    pub fn in_file(&self, failure: impl Into<Failure>) -> Failure {
        failure.into().map(|error| self.blame(error))
    }

    /// Names this file in an error, unless the fault lies with some output.
    pub fn blame(&self, error: ttflat::Error) -> ttflat::Error {
        if matches!(error.kind(), ttflat::ErrorKind::Io(_)) {
            error
        } else {
            error.in_file(self.path.as_deref())
        }
    }
}

/// A view of `table`, which lies in `source`.
#[inline]
pub fn view<'py>(
    source: Borrowed<'_, 'py, Source>,
    table: &ttflat::read::Table,
) -> Result<Bound<'py, PyAny>> {
    let class = source.get().classes.table(source.py(), table.def())?;
    Ok(Table::instance(source.to_owned(), class, table.position())?)
}

/// A number, `bool`, string or `None`, which views and trees show alike.
#[inline(always)]
pub fn plain<'py>(py: Python<'py>, value: &Value) -> Bound<'py, PyAny> {
    match *value {
        Value::Bool(value) => PyBool::new(py, value).to_owned().into_any(),
        Value::Int(value) => PyInt::new(py, value).into_any(),
        Value::UInt(value) => PyInt::new(py, value).into_any(),
        Value::Float(value) => PyFloat::new(py, value).into_any(),
        Value::Text(text) => PyString::new(py, text).into_any(),
        _ => py.None().into_bound(py),
    }
}

/// What reading `field`, or an element of it, gives in Python.
#[inline(always)]
pub fn lazy<'py>(
    source: Borrowed<'_, 'py, Source>,
    field: &'static Field,
    value: &Value,
) -> Result<Bound<'py, PyAny>> {
    let (py, classes) = (source.py(), source.get().classes);
    Ok(match value {
        Value::Table(table) => view(source, table)?,
        Value::Enum(def, index) => classes.members(py, def)?[*index].bind(py).clone(),
        Value::Vector(vector) if !vector.is_bytes() => Bound::new(
            py,
            Vector { source: source.to_owned().unbind(), place: vector.place(), field },
        )?
        .into_any(),
        Value::Vector(_) | Value::Flags(..) | Value::Struct(_) => compound(source, field, value)?,
        _ => plain(py, value),
    })
}

fn compound<'py>(
    source: Borrowed<'_, 'py, Source>,
    field: &'static Field,
    value: &Value,
) -> Result<Bound<'py, PyAny>> {
    let (py, classes) = (source.py(), source.get().classes);
    Ok(match *value {
        Value::Vector(payload) => arrays::export(
            py,
            source.get().bytes.slice_ref(payload.bytes()),
            Element::U8,
            &[payload.len()],
            None,
        )?,
        Value::Flags(def, bits) => {
            let members = classes.members(py, def)?.iter().zip(&def.members);
            PyFrozenSet::new(
                py,
                members.filter(|member| member.1.1 & bits != 0).map(|member| member.0),
            )?
            .into_any()
        }
        Value::Struct(value) => {
            let fields =
                value.def().fields.iter().map(|inner| lazy(source, field, &value.get(inner)?));
            let fields = PyTuple::new(py, fields.collect::<Result<Vec<_>>>()?)?;
            let class = classes.struct_class(py, value.def())?;
            py.get_type::<PyTuple>().call_method1(intern!(py, "__new__"), (class, fields))?
        }
        _ => plain(py, value),
    })
}
