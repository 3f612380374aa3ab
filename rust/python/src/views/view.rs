//! The Rust state behind `ttflat.Table` and `ttflat.Vector`. This module also converts field values
//! to Python objects.

use std::sync::atomic::AtomicUsize;

use once_cell::race::OnceBox;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyFrozenSet, PyInt, PyString, PyTuple};
use ttflat::kernels::Element;
use ttflat::read::{self, Table, Value, VectorLocation};
use ttflat::schema::{Field, Scalar, TableDef, Type, short_name};
use ttflat::{AppendMap, Schema};

use super::names::{EnumNames, FieldNames, StructNames, TableNames};
use super::source::Message;
use crate::buffers;
use crate::cpython::{Class, ClassHierarchy, State, while_attached};
use crate::errors::Result;
use crate::once::intern;

/// The Rust value inside a `ttflat.Table`: the table's message, type and position.
pub struct TableView {
    pub message: Message,
    pub names: &'static TableNames,
    pub position: usize,
}

/// The Rust value inside a `ttflat.Vector`: the vector's message, location and field.
pub struct VectorView {
    pub message: Message,
    pub location: VectorLocation,
    pub field: &'static Field,
}

/// The Rust value inside an iterator over a `ttflat.Vector`.
pub struct VectorIterator {
    pub vector: VectorView,
    pub next: AtomicUsize,
}

macro_rules! state {
    ($state:ty, $($message:ident).+) => {
        impl State for $state {
            #[inline(always)]
            fn hierarchy() -> &'static ClassHierarchy<Self> {
                static HIERARCHY: ClassHierarchy<$state> = ClassHierarchy::new();
                &HIERARCHY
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

/// A function that takes a table's qualified name and its schema, and returns the table's class.
type TableClassFn = fn(Python<'_>, &str, Option<Schema>) -> PyResult<&'static Class<TableView>>;

/// Set to `messages::classes::table_class` when the extension is imported. That module depends on
/// views, so calling it through this pointer avoids a dependency cycle.
pub static TABLE_CLASS: OnceBox<TableClassFn> = OnceBox::new();

/// Makes views of one table in one schema. It holds the table's Python class and field names.
pub struct ViewClass {
    class: &'static Class<TableView>,
    names: &'static TableNames,
}

impl ViewClass {
    #[inline(always)]
    pub fn of(py: Python<'_>, def: &'static TableDef, schema: Schema) -> PyResult<&'static Self> {
        static ALL: AppendMap<usize, ViewClass, 4096> = AppendMap::new();
        ALL.get_or_try_insert(std::ptr::from_ref(def).addr(), || {
            let table_class = TABLE_CLASS.get().expect("it is set when the module is imported");
            Ok(Self {
                class: table_class(py, def.name, Some(schema))?,
                names: TableNames::of(py, def)?,
            })
        })
    }

    /// Makes a view of the table at `position` in `message`.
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

    /// Like [`Self::read`], but tries [`fast_value`] first.
    #[inline(always)]
    pub fn attribute<'py>(&self, py: Python<'py>, names: &FieldNames) -> Result<Bound<'py, PyAny>> {
        if !matches!(names.field.ty, Type::Table(_) | Type::Union(_) | Type::Vector(_))
            && let Some(value) =
                self.table().ok().and_then(|table| fast_value(py, &self.message, &table, names))
        {
            return Ok(value);
        }
        self.read(py, names.field)
    }

    /// Reads one field of the table.
    #[inline(always)]
    pub fn read<'py>(&self, py: Python<'py>, field: &'static Field) -> Result<Bound<'py, PyAny>> {
        let read = || value_to_python(py, &self.message, field, &self.table()?.get(field)?);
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
        self.location.within(self.message.bytes())
    }

    /// Reads one element of the vector.
    #[inline(always)]
    pub fn read<'py>(&self, py: Python<'py>, index: usize) -> Result<Bound<'py, PyAny>> {
        let element = match self.vector().get(index) {
            Ok(value) => value_to_python(py, &self.message, self.field, &value),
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

/// Converts a number, `bool` or string to a Python object, for both views and `to_dict`. Any other
/// value becomes `None`.
#[inline(always)]
pub fn scalar_to_python<'py>(py: Python<'py>, value: &Value) -> Result<Bound<'py, PyAny>> {
    Ok(match *value {
        Value::Bool(value) => PyBool::new(py, value).to_owned().into_any(),
        Value::Int(value) => PyInt::new(py, value).into_any(),
        Value::UInt(value) => PyInt::new(py, value).into_any(),
        Value::Float(value) => PyFloat::new(py, value).into_any(),
        // If memory runs out, `from_bytes` raises `MemoryError`, whereas `PyString::new` would
        // panic.
        Value::Text(text) => PyString::from_bytes(py, text.as_bytes())?.into_any(),
        _ => py.None().into_bound(py),
    })
}

/// Converts a value that was read from `field`, or from an element of that field. Tables and
/// vectors become views, except that a byte vector becomes a NumPy array.
#[inline(always)]
fn value_to_python<'py>(
    py: Python<'py>,
    message: &Message,
    field: &'static Field,
    value: &Value,
) -> Result<Bound<'py, PyAny>> {
    match value {
        Value::Table(table) => ViewClass::of(py, table.def(), message.schema())?.view(
            py,
            message.clone_ref(py),
            table.position(),
        ),
        Value::Enum(def, index) => {
            Ok(EnumNames::of(py, def)?.members(py, message.schema())?[*index].bind(py).clone())
        }
        Value::Vector(vector) if !vector.is_bytes() => vector_view(py, message, field, vector),
        Value::Vector(_) | Value::Flags(..) | Value::Struct(_) => {
            while_attached(py, || compound_to_python(py, message, field, value))
        }
        _ => scalar_to_python(py, value),
    }
}

#[inline(always)]
fn vector_view<'py>(
    py: Python<'py>,
    message: &Message,
    field: &'static Field,
    vector: &read::Vector<'_>,
) -> Result<Bound<'py, PyAny>> {
    let state = VectorView { message: message.clone_ref(py), location: vector.location(), field };
    Ok(VectorView::hierarchy().root().instantiate(py, state)?)
}

#[inline(never)]
fn compound_to_python<'py>(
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
            let members =
                EnumNames::of(py, def)?.members(py, message.schema())?.iter().zip(&def.members);
            let set = members.filter(|(_, (_, flag))| flag & bits != 0).map(|(member, _)| member);
            Ok(PyFrozenSet::new(py, set)?.into_any())
        }
        Value::Struct(value) => {
            let mut members = Vec::new();
            for member in &value.def().fields {
                members.push(match value.get(member)? {
                    // Even an array of bytes is a `Vector`, because tuples that hold NumPy arrays
                    // cannot be compared.
                    Value::Vector(array) => vector_view(py, message, field, &array)?,
                    value => value_to_python(py, message, field, &value)?,
                });
            }
            let arguments = (
                StructNames::of(py, value.def())?.class(py, message.schema())?,
                PyTuple::new(py, members)?,
            );
            Ok(py.get_type::<PyTuple>().call_method1(intern!(py, "__new__"), arguments)?)
        }
        _ => scalar_to_python(py, value),
    }
}

/// Reads a string, 32-bit integer, enum or union tag straight into a Python object, without making
/// a `Value` first.
///
/// Returns `None` for any other type, for an absent string and for bad data. The caller then reads
/// a `Value` instead. That general path takes 1.8 to 2.7 times as long for these types.
#[inline(always)]
fn fast_value<'py>(
    py: Python<'py>,
    message: &Message,
    table: &Table<'_>,
    names: &FieldNames,
) -> Option<Bound<'py, PyAny>> {
    let field = names.field;
    let def = match field.ty {
        Type::String => {
            table.locate(field.slot)?;
            // Python checks the text for UTF-8 as it copies it, so there is no check here.
            return Some(PyString::from_bytes(py, table.raw(field).ok()?).ok()?.into_any());
        }
        Type::Scalar(Scalar::U32) => {
            return Some(PyInt::new(py, table.bits(field).ok()?? as u32).into_any());
        }
        Type::Scalar(Scalar::I32) => {
            return Some(PyInt::new(py, table.bits(field).ok()?? as i32).into_any());
        }
        Type::Enum(def) if !def.is_flags => def,
        Type::Tag(def) => &def.tags,
        _ => return None,
    };
    let members = names.members?.members(py, message.schema()).ok()?;
    Some(members[def.position(table.bits(field).ok()??)?].bind(py).clone())
}
