//! Implements [`Input`] for Python objects, so that builders can read them. This module also
//! defines `ttflat.Offset`.

use bytemuck::TransparentWrapper;
use bytes::Bytes;
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::{PyOverflowError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyMapping, PySequence, PySet,
    PyString, PyTuple, PyType,
};
use ttflat::build::{self, FieldSink, Input, Item, Value};
use ttflat::schema::{EnumDef, Scalar, StructDef, TableDef, Type};
use ttflat::{Error, Result, Revision, error};

use super::handle::Handle;
use super::{numbers, vocabulary};
use crate::buffers::{as_ndarray, refuse_masked};
use crate::cpython::{
    ClassHierarchy, Classified, DictCursor, Slots, State, classify, each_float, each_int, state_of,
};
use crate::errors::{self, carry};
use crate::once::intern;
use crate::views::names::{EnumNames, FieldNames, StructNames, TableNames};
use crate::views::view::{TableView, VectorView};

#[derive(Clone, TransparentWrapper)]
#[repr(transparent)]
pub struct Object<'py>(pub Bound<'py, PyAny>);

#[cold]
fn changed_size() -> Error {
    carry(PyRuntimeError::new_err("dictionary changed size while it was written"))
}

#[inline(always)]
fn text<'a>(string: &'a Bound<'_, PyString>) -> Result<&'a str> {
    string.to_str().map_err(|cause| error!(Value, "{cause}"))
}

/// Whether `object` is `pandas.NA`. The test is by name, so that pandas is never imported.
fn is_pandas_na(object: &Bound<'_, PyAny>) -> bool {
    let class = object.get_type();
    class.name().is_ok_and(|name| name == "NAType")
        && class.module().is_ok_and(|module| module.to_string().starts_with("pandas"))
}

/// Converts a Python `int` to an `Item`, or fails if it is too large.
fn integer(object: &Bound<'_, PyAny>) -> Result<Item<'static>> {
    object.extract().map(Item::Int).map_err(|cause: PyErr| {
        if cause.is_instance_of::<PyOverflowError>(object.py()) {
            return error!(Value, "this integer is far too large");
        }
        carry(cause)
    })
}

/// Returns the bits to store for a scalar field given as a plain `int`, or for an enum field given
/// as an interned member name. `None` means that the caller must take the general path.
#[inline(always)]
pub fn fast_bits<T>(names: &FieldNames, value: &Classified<T>) -> Option<u64> {
    match (names.field.ty, value) {
        (Type::Scalar(scalar), &Classified::Int(value)) => scalar.encode_i64(value),
        (Type::Enum(_), &Classified::Text(address)) => names.members?.value(address),
        _ => None,
    }
}

impl<'py> Object<'py> {
    /// The slow path of `item`, for subclasses, NumPy's types and other rare objects.
    fn unusual_item(&self) -> Result<Item<'_>> {
        let object = &self.0;
        if let Some(view) = state_of::<TableView>(object) {
            return Ok(Item::View(view.table()?, view.message.id()));
        }
        match state_of(object) {
            Some(Offset::Written(offset)) => return Ok(Item::Offset(*offset)),
            Some(Offset::Vector(list)) => return list.item(),
            None => {}
        }
        if let Ok(handle) = object.cast_exact::<Handle>() {
            return Ok(Item::Offset(handle.get().0.offset()));
        }
        if let Ok(string) = object.cast::<PyString>() {
            return text(string).map(Item::Text);
        }
        if let Ok(bytes) = object.cast::<PyBytes>() {
            return Ok(Item::Bytes(bytes.as_bytes()));
        }
        let is_list = state_of::<VectorView>(object).is_some()
            || as_ndarray(object).is_some_and(|array| array.ndim() > 0)
            || object.is_instance_of::<PySequence>();
        if is_list {
            return Ok(Item::List);
        }
        if object.is_instance_of::<PyFrozenSet>() || object.is_instance_of::<PySet>() {
            return Ok(Item::Set);
        }
        if object.is_instance_of::<PyMapping>() {
            return Ok(Item::Map);
        }
        // A class such as `numpy.float32` has the methods of a number, but is none.
        let item = if object.is_instance_of::<PyType>() { Item::Other } else { self.number()? };
        match item {
            Item::Other if is_pandas_na(object) => Ok(Item::Null),
            Item::Other if vocabulary::is_memory_config(object) => Ok(Item::Map),
            Item::Other => Ok(vocabulary::type_name(object).map_or(Item::Other, Item::Text)),
            item => Ok(item),
        }
    }

    /// Converts a number of any class. Returns [`Item::Other`] if the object is not a number.
    fn number(&self) -> Result<Item<'static>> {
        let py = self.0.py();
        let rank = self.0.getattr_opt(intern!(py, "ndim")).map_err(carry)?;
        if rank.is_some_and(|rank| rank.extract::<usize>().is_ok_and(|rank| rank > 0)) {
            return Ok(Item::Other);
        }
        refuse_masked(&self.0)?;
        // Scalars of NumPy and similar libraries have `item()`, which returns the equivalent Python
        // number.
        let number = match self.0.getattr_opt(intern!(py, "item")).map_err(carry)? {
            Some(item) if item.is_callable() => item.call0().map_err(carry)?,
            _ => self.0.clone(),
        };
        if let Ok(flag) = number.cast::<PyBool>() {
            Ok(Item::Bool(flag.is_true()))
        } else if let Ok(float) = number.cast::<PyFloat>() {
            Ok(Item::Float(float.value()))
        } else if number.get_type().hasattr(intern!(py, "__index__")).map_err(carry)? {
            integer(&number.call_method0(intern!(py, "__index__")).map_err(carry)?)
        } else {
            Ok(Item::Other)
        }
    }

    /// The revision of this object, if it is a view of a table of the catalog.
    #[inline(always)]
    pub fn revision(&self) -> Option<Revision> {
        state_of::<TableView>(&self.0).and_then(|view| Revision::of_schema(view.message.schema()))
    }

    /// This object as a field name. Fails if it is not a string.
    #[inline]
    pub fn field_name(&self) -> Result<&str> {
        match self.0.cast_exact::<PyString>().or_else(|_| self.0.cast()) {
            Ok(name) => text(name),
            Err(_) => {
                Err(error!(Type, "expected a field's name as the key, found {}", self.describe()))
            }
        }
    }

    /// Sets a field of the table `open` from the dict entry that `cursor` last returned, looking
    /// the key up as text. This is the slow path, for a key that is not an interned field name.
    #[inline(never)]
    fn set_by_name(
        cursor: &mut DictCursor<'_, 'py>,
        open: &mut impl FieldSink<Self>,
    ) -> Result<()> {
        let (key, value) = cursor.last_entry().ok_or_else(changed_size)?;
        open.set(Object(key).field_name()?, &Object(value))
    }
}

impl Input for Object<'_> {
    #[inline(always)]
    fn item(&self) -> Result<Item<'_>> {
        let object = &self.0;
        if object.is_exact_instance_of::<PyDict>() {
            Ok(Item::Map)
        } else if let Some(value) = self.fast_int() {
            Ok(Item::Int(value.into()))
        } else if let Ok(string) = object.cast_exact::<PyString>() {
            text(string).map(Item::Text)
        } else if object.is_exact_instance_of::<PyList>()
            || object.is_exact_instance_of::<PyTuple>()
        {
            Ok(Item::List)
        } else if object.is_none() {
            Ok(Item::Null)
        } else if let Ok(flag) = object.cast_exact::<PyBool>() {
            Ok(Item::Bool(flag.is_true()))
        } else if let Ok(float) = object.cast_exact::<PyFloat>() {
            Ok(Item::Float(float.value()))
        } else if object.is_exact_instance_of::<PyInt>() {
            integer(object)
        } else if let Ok(bytes) = object.cast_exact::<PyBytes>() {
            Ok(Item::Bytes(bytes.as_bytes()))
        } else {
            self.unusual_item()
        }
    }

    #[inline]
    fn is_lazy(&self) -> bool {
        !(self.0.is_exact_instance_of::<PyList>()
            || self.0.is_instance_of::<PyTuple>()
            || state_of::<VectorView>(&self.0).is_some())
    }

    #[inline]
    fn elements(&self, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        if let Ok(list) = self.0.cast_exact::<PyList>() {
            return list.iter().try_for_each(|element| visit(&Object(element)));
        }
        if let Ok(tuple) = self.0.cast_exact::<PyTuple>().or_else(|_| self.0.cast()) {
            return tuple.iter_borrowed().try_for_each(|element| visit(Self::wrap_ref(&element)));
        }
        let list = numbers::to_list(&self.0)?;
        for element in list.try_iter().map_err(carry)? {
            visit(&Object(element.map_err(carry)?))?;
        }
        Ok(())
    }

    fn entries(&self, mut visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        let copy;
        let dict = match self.0.cast::<PyDict>() {
            Ok(dict) => dict,
            Err(_) if vocabulary::is_memory_config(&self.0) => {
                copy = vocabulary::memory_config_fields(&self.0)
                    .map_err(|failure| carry(failure.into()))?;
                &copy
            }
            Err(_) => {
                copy = PyDict::new(self.0.py());
                copy.call_method1("update", (&self.0,)).map_err(carry)?;
                &copy
            }
        };
        let mut cursor = DictCursor::new(dict);
        for _ in 0..dict.len() {
            let (key, value) = cursor.next_entry().ok_or_else(changed_size)?;
            visit(Object(key).field_name()?, &Object(value))?;
        }
        Ok(())
    }

    fn describe(&self) -> String {
        let type_name = self.0.get_type().name().map(|name| name.to_string()).unwrap_or_default();
        match (self.item(), self.field_names()) {
            (Ok(Item::Text(name)), _) if self.is_bare_word() => format!("the type {name}"),
            (Ok(Item::Null | Item::Bool(_) | Item::Int(_) | Item::Float(_)), _) => {
                self.0.to_string()
            }
            (
                Ok(item @ (Item::Text(_) | Item::Offset(_) | Item::SharedList(_) | Item::View(..))),
                _,
            ) => item.to_string(),
            (_, Some(names)) => format!("{type_name}({})", names.join(", ")),
            _ => match self.decimal() {
                Some(text) => format!("the decimal {text:.80}"),
                None => format!("a {type_name}"),
            },
        }
    }

    /// The name of a type such as `numpy.float32` can stand for an enum member, but is no string.
    fn is_bare_word(&self) -> bool {
        !self.0.is_instance_of::<PyString>()
    }

    fn decimal(&self) -> Option<String> {
        let class = self.0.py().import("decimal").ok()?.getattr("Decimal").ok()?;
        self.0.is_instance(&class).ok().filter(|&is_decimal| is_decimal)?;
        class.call_method1("__str__", (&self.0,)).ok()?.extract().ok()
    }

    fn float_digits(&self) -> u32 {
        let object = &self.0;
        let is_plain = object.is_instance_of::<PyFloat>() || object.is_instance_of::<PyList>();
        let narrow = if is_plain { None } else { numbers::narrow_float_digits(object) };
        narrow.unwrap_or(f64::MANTISSA_DIGITS)
    }

    #[inline]
    fn packed(&self, scalar: Scalar) -> Result<Option<impl AsRef<[u8]> + Into<Bytes>>> {
        if self.0.is_exact_instance_of::<PyList>() || self.0.is_exact_instance_of::<PyTuple>() {
            return Ok(None);
        }
        Ok(numbers::packed(&self.0, scalar)?)
    }

    fn packed_as(&self) -> Option<(Scalar, bool)> {
        if self.0.is_exact_instance_of::<PyList>() || self.0.is_exact_instance_of::<PyTuple>() {
            return None;
        }
        numbers::packed_as(&self.0)
    }

    fn field_names(&self) -> Option<Vec<String>> {
        if self.0.is_exact_instance_of::<PyTuple>() || !self.0.is_instance_of::<PyTuple>() {
            return None;
        }
        self.0.getattr_opt(intern!(self.0.py(), "_fields")).ok()??.extract().ok()
    }

    #[inline(always)]
    fn fast_int(&self) -> Option<i64> {
        if let Classified::Int(value) = classify(&self.0) { Some(value) } else { None }
    }

    #[inline(always)]
    fn fast_text(&self) -> Option<&str> {
        self.0.cast_exact::<PyString>().ok()?.to_str().ok()
    }

    #[inline(always)]
    fn is_plain_map(&self) -> bool {
        self.0.is_exact_instance_of::<PyDict>()
    }

    #[inline]
    fn fast_member(&self, def: &'static EnumDef) -> Option<u64> {
        let Classified::Text(address) = classify(&self.0) else { return None };
        EnumNames::of(self.0.py(), def)
            .ok()?
            .value(address)
            .or_else(|| def.value(self.fast_text()?))
    }

    #[inline(always)]
    fn fast_ints(&self, take: impl FnMut(i64) -> bool) -> bool {
        each_int(&self.0, take)
    }

    #[inline(always)]
    fn fast_floats(&self, take: impl FnMut(f64) -> bool) -> bool {
        each_float(&self.0, take)
    }

    #[inline(always)]
    fn fast_members(&self, def: &'static StructDef, mut take: impl FnMut(i64) -> bool) -> bool {
        let Ok(dict) = self.0.cast_exact::<PyDict>() else { return each_int(&self.0, take) };
        let Ok(names) = StructNames::of(self.0.py(), def) else { return false };
        let mut cursor = DictCursor::new(dict);
        dict.len() == names.keys.len()
            && names.keys.iter().all(|key| match cursor.next_classified() {
                Some((address, Classified::Int(value))) => {
                    address == key.as_ptr().addr() && take(value)
                }
                _ => false,
            })
    }

    #[inline(always)]
    fn fields(&self, def: &'static TableDef, open: &mut impl FieldSink<Self>) -> Result<()> {
        let Ok(dict) = self.0.cast_exact::<PyDict>() else {
            return self.entries(|key, value| open.set(key, value));
        };
        let table = TableNames::of(self.0.py(), def).map_err(carry)?;
        let mut cursor = DictCursor::new(dict);
        for _ in 0..dict.len() {
            let (key, value) = cursor.next_classified().ok_or_else(changed_size)?;
            let Some(names) = table.by_key(key) else {
                Self::set_by_name(&mut cursor, open)?;
                continue;
            };
            match (fast_bits(names, &value), value) {
                (Some(bits), _) => open.set_bits(names.step, bits)?,
                (None, value) => {
                    let value = match value {
                        Classified::Other(value) => value,
                        _ => cursor.last_entry().ok_or_else(changed_size)?.1,
                    };
                    open.set_step(names.step, &Object(value))?;
                }
            }
        }
        Ok(())
    }

    fn address(&self) -> Option<usize> {
        Some(self.0.as_ptr().addr())
    }

    #[inline]
    fn owned(&self) -> Option<&Value> {
        if self.is_plain_map() {
            return None;
        }
        if let Offset::Vector(list) = state_of(&self.0)? { Some(list) } else { None }
    }
}

/// The Rust value inside a `ttflat.Offset`.
pub enum Offset {
    Written(build::Offset),
    /// A snapshot of a vector's elements. The element type is unknown until the vector is assigned
    /// to a field, so the vector is written only then.
    Vector(Value),
}

impl State for Offset {
    #[inline(always)]
    fn hierarchy() -> &'static ClassHierarchy<Self> {
        static HIERARCHY: ClassHierarchy<Offset> = ClassHierarchy::new();
        &HIERARCHY
    }
}

impl Offset {
    #[inline(always)]
    pub fn into_object(self, py: Python<'_>) -> errors::Result<Bound<'_, PyAny>> {
        Ok(Self::hierarchy().root().instantiate(py, self)?)
    }
}

/// A reference to a string, vector or table in a `Builder`. It is valid only in that builder, until
/// the builder is reset.
#[pyclass(frozen, subclass, generic, module = "ttflat._core")]
struct OffsetMethods;

#[pymethods]
impl OffsetMethods {
    fn __repr__(slf: &Bound<'_, Self>) -> String {
        let what = match state_of(slf.as_any()) {
            Some(Offset::Written(offset)) => offset.table().map_or("string", |table| table.name),
            _ => "vector",
        };
        format!("<ttflat.Offset of a {what}>")
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add(
        "Offset",
        Offset::hierarchy().create_root::<OffsetMethods>(
            module.py(),
            "ttflat.Offset",
            Slots::new(),
        )?,
    )
}
