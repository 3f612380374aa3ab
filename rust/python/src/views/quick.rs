//! Reads the commonest kinds of field straight into Python objects.
//!
//! Anything else, and anything wrong, is declined, and takes the general way through a `Value`.
//! That way takes 1.8 to 2.7 times as long for such an attribute.

use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};
use ttflat::read::Table;
use ttflat::schema::{Scalar, Type};

use super::names::FieldNames;

/// A string, a 32-bit integer, an enum or a tag.
#[inline(always)]
pub fn quick_value<'py>(
    py: Python<'py>,
    table: &Table<'_>,
    names: &FieldNames,
) -> Option<Bound<'py, PyAny>> {
    let field = names.field;
    let def = match field.ty {
        Type::String => {
            table.locate(field.slot)?;
            // Python checks the text as it copies it, so Rust need not.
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
    let members = names.members?.members(py).ok()?;
    Some(members[def.position(table.bits(field).ok()??)?].bind(py).clone())
}
