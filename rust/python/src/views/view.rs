//! What a view of a table or vector holds, and the Python form of a value that it reads.

use std::sync::atomic::AtomicUsize;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyFrozenSet, PyInt, PyString, PyTuple};
use ttflat::AppendMap;
use ttflat::kernels::Element;
use ttflat::read::{self, Value, VectorPlace};
use ttflat::schema::{Field, TableDef, Type, short_name};

use super::names::{EnumNames, FieldNames, StructNames, TableNames, classes};
use super::quick::quick_value;
use super::source::Message;
use crate::buffers;
use crate::cpython::{Class, Family, State, declared};
use crate::errors::Result;
use crate::once::intern;

/// The state of a `ttflat.Table`.
pub struct TableView {
    pub message: Message,
    pub names: &'static TableNames,
    pub position: usize,
}

/// The state of a `ttflat.Vector`.
pub struct VectorView {
    pub message: Message,
    pub place: VectorPlace,
    pub field: &'static Field,
}

/// The state of an iterator over a `ttflat.Vector`.
pub struct VectorIterator {
    pub vector: VectorView,
    pub next: AtomicUsize,
}

macro_rules! state {
    ($state:ty, $($message:ident).+) => {
        impl State for $state {
            #[inline(always)]
            fn family() -> &'static Family<Self> {
                static FAMILY: Family<$state> = Family::new();
                &FAMILY
            }

            #[inline(always)]
            fn release(self, py: Python<'_>) {
                self.$($message).+.source.drop_ref(py);
            }
        }
    };
}

state!(TableView, message);
state!(VectorView, message);
state!(VectorIterator, vector.message);

/// The class of the views of one table in one revision.
pub struct ViewClass {
    class: Class<TableView>,
    names: &'static TableNames,
}

impl ViewClass {
    #[inline(always)]
    pub fn of(py: Python<'_>, def: &'static TableDef) -> PyResult<&'static Self> {
        static ALL: AppendMap<usize, ViewClass, 4096> = AppendMap::new();
        ALL.get_or_try_insert(std::ptr::from_ref(def).addr(), || {
            let class = classes(py)?.call_method1("table_class", (def.name,))?.cast_into()?;
            Ok(Self {
                class: TableView::family().recognize(class)?,
                names: TableNames::of(py, def)?,
            })
        })
    }

    /// A view of the table at `position` in `message`.
    #[inline(always)]
    pub fn view<'py>(
        &self,
        py: Python<'py>,
        message: Message,
        position: usize,
    ) -> Result<Bound<'py, PyAny>> {
        Ok(self.class.instantiate(py, TableView { message, names: self.names, position })?)
    }
}

impl TableView {
    #[inline(always)]
    pub fn table(&self) -> ttflat::Result<read::Table<'_>> {
        read::Table::at(self.message.bytes(), self.position, self.names.def)
    }

    /// [`Self::read`], but quicker for the commonest kinds of field.
    #[inline(always)]
    pub fn attribute<'py>(&self, py: Python<'py>, names: &FieldNames) -> Result<Bound<'py, PyAny>> {
        if !matches!(names.field.ty, Type::Table(_) | Type::Union(_) | Type::Vector(_))
            && let Some(value) = self.table().ok().and_then(|table| quick_value(py, &table, names))
        {
            return Ok(value);
        }
        self.read(py, names.field)
    }

    /// One of its fields.
    #[inline(always)]
    pub fn read<'py>(&self, py: Python<'py>, field: &'static Field) -> Result<Bound<'py, PyAny>> {
        let read = || lazy(py, &self.message, field, &self.table()?.get(field)?);
        read().map_err(|failure| {
            self.message
                .source
                .get()
                .in_file(failure.map(|error| error.in_table(short_name(field.table))))
        })
    }
}

impl VectorView {
    #[inline(always)]
    pub fn vector(&self) -> read::Vector<'_> {
        self.place.within(self.message.bytes())
    }

    /// One of its elements.
    #[inline(always)]
    pub fn read<'py>(&self, py: Python<'py>, index: usize) -> Result<Bound<'py, PyAny>> {
        let element = match self.vector().get(index) {
            Ok(value) => lazy(py, &self.message, self.field, &value),
            Err(error) => Err(error.into()),
        };
        element.map_err(|failure| {
            let place = |error: ttflat::Error| {
                error.in_field(self.field.name).in_table(short_name(self.field.table))
            };
            self.message.source.get().in_file(failure.map(place))
        })
    }
}

/// A number, `bool`, string or `None`, which views and trees show alike.
#[inline(always)]
pub fn plain<'py>(py: Python<'py>, value: &Value) -> Result<Bound<'py, PyAny>> {
    Ok(match *value {
        Value::Bool(value) => PyBool::new(py, value).to_owned().into_any(),
        Value::Int(value) => PyInt::new(py, value).into_any(),
        Value::UInt(value) => PyInt::new(py, value).into_any(),
        Value::Float(value) => PyFloat::new(py, value).into_any(),
        // `PyString::new` would panic where this raises `MemoryError`.
        Value::Text(text) => PyString::from_bytes(py, text.as_bytes())?.into_any(),
        _ => py.None().into_bound(py),
    })
}

/// What reading `field`, or an element of it, gives in Python.
#[inline(always)]
fn lazy<'py>(
    py: Python<'py>,
    message: &Message,
    field: &'static Field,
    value: &Value,
) -> Result<Bound<'py, PyAny>> {
    match value {
        Value::Table(table) => {
            ViewClass::of(py, table.def())?.view(py, message.clone_ref(py), table.position())
        }
        Value::Enum(def, index) => {
            Ok(EnumNames::of(py, def)?.members(py)?[*index].bind(py).clone())
        }
        Value::Vector(vector) if !vector.is_bytes() => {
            let state = VectorView { message: message.clone_ref(py), place: vector.place(), field };
            Ok(VectorView::family().root().instantiate(py, state)?)
        }
        Value::Vector(_) | Value::Flags(..) | Value::Struct(_) => {
            declared(py, || compound(py, message, field, value))
        }
        _ => plain(py, value),
    }
}

#[inline(never)]
fn compound<'py>(
    py: Python<'py>,
    message: &Message,
    field: &'static Field,
    value: &Value,
) -> Result<Bound<'py, PyAny>> {
    match *value {
        Value::Vector(payload) => {
            let bytes = message.source.get().bytes.slice_ref(payload.bytes());
            Ok(buffers::read_only_array(py, bytes, Element::U8, &[payload.len()], None)?)
        }
        Value::Flags(def, bits) => {
            let members = EnumNames::of(py, def)?.members(py)?.iter().zip(&def.members);
            let set = members.filter(|(_, (_, flag))| flag & bits != 0).map(|(member, _)| member);
            Ok(PyFrozenSet::new(py, set)?.into_any())
        }
        Value::Struct(value) => {
            let mut members = Vec::new();
            for member in &value.def().fields {
                members.push(lazy(py, message, field, &value.get(member)?)?);
            }
            let arguments =
                (StructNames::of(py, value.def())?.class(py)?, PyTuple::new(py, members)?);
            Ok(py.get_type::<PyTuple>().call_method1(intern!(py, "__new__"), arguments)?)
        }
        _ => plain(py, value),
    }
}
