//! Implements `view.name`, which reads a table's field as a Python attribute.

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use ttflat::schema::{Field, revisions_with};

use super::view::TableView;
use crate::cpython::{BinarySlot, generic_getattr, while_attached};
use crate::errors::Result;
use crate::once::intern;

type Any<'py> = Bound<'py, PyAny>;

/// The qualified name of the table that a table class stands for.
pub fn table_name<'py>(class: &Any<'py>) -> PyResult<Bound<'py, PyString>> {
    let Some(name) = class.getattr_opt(intern!(class.py(), "_name"))? else {
        return Err(PyTypeError::new_err(
            "use the class of a table, such as ttflat.ttnn.MemoryDesc",
        ));
    };
    Ok(name.cast_into()?)
}

impl TableView {
    /// Finds a field by its name in the schema or by its attribute name.
    pub fn field(&self, py: Python<'_>, name: &str) -> Option<&'static Field> {
        let by_attribute =
            || self.names.fields.iter().find(|names| names.attribute.bind(py) == name);
        self.names.def.field(name).or_else(|| Some(by_attribute()?.field))
    }

    /// The error message for a field name that this table lacks.
    pub fn missing(&self, name: &str) -> String {
        let def = self.names.def;
        let plain = name.strip_suffix('_').unwrap_or(name);
        if def.field(plain).is_none() && revisions_with(def.name, Some(plain)).is_some() {
            return self.message.source.get().revision.lacks(def.name, Some(plain)).to_string();
        }
        format!("{} has no field {name:?}", def.short_name())
    }
}

/// The type slot that implements attribute access, `view.name`.
pub struct GetAttribute;

impl BinarySlot<TableView> for GetAttribute {
    #[inline(always)]
    fn call<'py>(view: &TableView, object: &Any<'py>, name: &Any<'py>) -> Result<Any<'py>> {
        match view.names.by_attribute(name.as_ptr().addr()) {
            Some(names) => view.attribute(object.py(), names),
            None => other_attribute(view, object, name),
        }
    }
}

/// The slow path of attribute access, for a method or for a field name that is not interned.
#[inline(never)]
fn other_attribute<'py>(view: &TableView, object: &Any<'py>, name: &Any<'py>) -> Result<Any<'py>> {
    let py = object.py();
    match generic_getattr(object, name) {
        Err(error) if error.is_instance_of::<PyAttributeError>(py) => {
            while_attached(py, || drop(error))
        }
        found => return Ok(found?),
    }
    let name = name.extract()?;
    let field =
        view.field(py, name).ok_or_else(|| PyAttributeError::new_err(view.missing(name)))?;
    view.read(py, field)
}
