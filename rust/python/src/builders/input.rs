//! Python objects as [`Input`] for the builders.

use bytemuck::TransparentWrapper;
use bytes::Bytes;
use numpy::{PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyMapping,
    PyMemoryView, PySequence, PySet, PyString, PyTuple,
};
use ttflat::build::{Input, Item};
use ttflat::schema::{Scalar, Type};
use ttflat::{Error, Result, error, quoted};

use crate::buffers::arrays;
use crate::buffers::arrays::as_ndarray;
use crate::builders::builder::{Offset, Target};
use crate::builders::handle::Handle;
use crate::views::table::Table;
use crate::views::vector::{Vector, element_of};

#[derive(Clone, TransparentWrapper)]
#[repr(transparent)]
pub struct Object<'py>(pub Bound<'py, PyAny>);

#[cold]
fn raised(cause: PyErr) -> Error {
    error!(Value, "{cause}")
}

#[inline]
fn integer(object: &Bound<'_, PyAny>) -> Result<Item<'static>> {
    match object.extract::<i64>() {
        Ok(value) => Ok(Item::Int(value.into())),
        Err(_) => object
            .extract()
            .map(Item::Int)
            .map_err(|_| error!(Value, "this integer is far too large")),
    }
}

impl<'py> Object<'py> {
    /// Subclasses, NumPy's types and whatever else is not worth a fast test.
    fn unusual_item(&self) -> Result<Item<'_>> {
        let object = &self.0;
        if let Ok(offset) = object.cast_exact::<Offset>() {
            return Ok(match &offset.get().0 {
                Target::Written(offset) => Item::Offset(*offset),
                Target::Vector { token, .. } => Item::SharedList(*token),
            });
        }
        if let Ok(handle) = object.cast_exact::<Handle>() {
            return Ok(Item::Offset(handle.get().0.offset()));
        }
        if let Ok(text) = object.cast::<PyString>() {
            return text.to_str().map(Item::Text).map_err(raised);
        }
        if let Ok(view) = object.cast::<Table>() {
            return Ok(Item::View(view.get().table()?, view.get().source.get().id));
        }
        if let Ok(bytes) = object.cast::<PyBytes>() {
            return Ok(Item::Bytes(bytes.as_bytes()));
        }
        let rank = as_ndarray(object).map(|array| array.ndim());
        let is_sequence = object.is_instance_of::<PyTuple>() || object.is_instance_of::<Vector>();
        if is_sequence || rank.is_some_and(|rank| rank > 0) || object.is_instance_of::<PySequence>()
        {
            return Ok(Item::List);
        }
        if object.is_instance_of::<PyFrozenSet>() || object.is_instance_of::<PySet>() {
            return Ok(Item::Set);
        }
        if object.is_instance_of::<PyMapping>() {
            return Ok(Item::Map);
        }
        // NumPy's scalars know their Python twins.
        let plain =
            object.call_method0(intern!(object.py(), "item")).unwrap_or_else(|_| object.clone());
        Ok(if let Ok(flag) = plain.cast::<PyBool>() {
            Item::Bool(flag.is_true())
        } else if let Ok(float) = plain.cast::<PyFloat>() {
            Item::Float(float.value())
        } else {
            plain.extract().map_or(Item::Other, Item::Int)
        })
    }

    /// The values that `Builder.create_vector` kept, or else the object itself.
    fn list(&self) -> &Bound<'py, PyAny> {
        match self.0.cast_exact::<Offset>().map(|offset| &offset.get().0) {
            Ok(Target::Vector { values, .. }) => values.bind(self.0.py()),
            _ => &self.0,
        }
    }
}

impl Input for Object<'_> {
    #[inline(always)]
    fn item(&self) -> Result<Item<'_>> {
        let object = &self.0;
        if object.is_exact_instance_of::<PyInt>() {
            integer(object)
        } else if let Ok(text) = object.cast_exact::<PyString>() {
            text.to_str().map(Item::Text).map_err(raised)
        } else if object.is_exact_instance_of::<PyDict>() {
            Ok(Item::Map)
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
        } else {
            self.unusual_item()
        }
    }

    #[inline(always)]
    fn quick_int(&self) -> Option<i64> {
        self.0.cast_exact::<PyInt>().ok()?.extract().ok()
    }

    #[inline(always)]
    fn quick_text(&self) -> Option<&str> {
        self.0.cast_exact::<PyString>().ok()?.to_str().ok()
    }

    #[inline]
    fn elements(&self, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        if let Ok(list) = self.0.cast_exact::<PyList>() {
            return list.iter().try_for_each(|element| visit(&Object(element)));
        }
        if let Ok(tuple) = self.0.cast_exact::<PyTuple>().or_else(|_| self.0.cast()) {
            return tuple.iter_borrowed().try_for_each(|element| visit(Self::wrap_ref(&element)));
        }
        let list = match as_ndarray(self.list()) {
            Some(array) => array.call_method0("tolist").map_err(raised)?,
            None => self.list().clone(),
        };
        list.try_iter()
            .map_err(raised)?
            .try_for_each(|element| visit(&Object(element.map_err(raised)?)))
    }

    #[inline]
    fn entries(&self, mut visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        let copy;
        let dict = match self.0.cast_exact::<PyDict>().or_else(|_| self.0.cast()) {
            Ok(dict) => dict,
            Err(_) => {
                copy = PyDict::new(self.0.py());
                copy.call_method1("update", (&self.0,)).map_err(raised)?;
                &copy
            }
        };
        for (key, value) in dict {
            // Only the exact test is inlined under the stable ABI.
            let Ok(name) = key.cast_exact::<PyString>().or_else(|_| key.cast()) else {
                return Err(error!(
                    Type,
                    "expected a field's name as the key, found {}",
                    Object(key).describe()
                ));
            };
            visit(name.to_str().map_err(raised)?, &Object(value))?;
        }
        Ok(())
    }

    fn describe(&self) -> String {
        let type_name = self.0.get_type().name().map(|name| name.to_string()).unwrap_or_default();
        match self.item() {
            Ok(Item::Null | Item::Bool(_) | Item::Int(_) | Item::Float(_)) => self.0.to_string(),
            Ok(Item::Text(text)) => format!("the string {}", quoted(text)),
            Ok(Item::Offset(offset)) => {
                format!("the offset of a {}", offset.table().map_or("string", |t| t.name))
            }
            Ok(Item::SharedList(_)) => "the offset of a vector".to_owned(),
            Ok(Item::View(view, _)) => format!("a view of a {}", view.def().name),
            _ => match self.field_names() {
                Some(names) => format!("{type_name}({})", names.join(", ")),
                None => format!("a {type_name}"),
            },
        }
    }

    #[inline]
    fn packed(&self, scalar: Scalar) -> Option<impl AsRef<[u8]>> {
        if self.0.is_exact_instance_of::<PyList>() || self.0.is_exact_instance_of::<PyTuple>() {
            return None::<Bytes>;
        }
        let list = self.list();
        if let Ok(view) = list.cast_exact::<Vector>() {
            let (vector, bytes) = (view.get().vector(), &view.get().source.get().bytes);
            return matches!(vector.element(), Type::Scalar(s) if s == scalar)
                .then(|| bytes.slice_ref(vector.bytes()));
        }
        if let Some(array) = as_ndarray(list) {
            let dtype = array.dtype();
            let same =
                arrays::element_of(&dtype).ok()? == element_of(scalar) && dtype.byteorder() != b'>';
            let flat = (same && (array.ndim() == 1 || scalar == Scalar::U8))
                .then(|| array.call_method0("ravel"))?;
            return arrays::buffer(&flat.ok()?).ok();
        }
        let is_buffer = list.is_instance_of::<PyBytes>()
            || list.is_instance_of::<PyByteArray>()
            || list.is_instance_of::<PyMemoryView>();
        (is_buffer && scalar == Scalar::U8).then(|| arrays::buffer(list).ok())?
    }

    #[inline]
    fn field_names(&self) -> Option<Vec<String>> {
        if self.0.is_exact_instance_of::<PyTuple>() || !self.0.is_instance_of::<PyTuple>() {
            return None;
        }
        self.0.getattr(intern!(self.0.py(), "_fields")).ok()?.extract().ok()
    }
}
