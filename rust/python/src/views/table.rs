//! Tells which table a class stands for, and implements `view.name`, which reads a table's field as
//! a Python attribute.

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyInt;
use ttflat::batch::MessageType;
use ttflat::schema::{Field, short_name};
use ttflat::{Framing, Revision, Schema, error};

use super::view::TableView;
use crate::cpython::{BinarySlot, generic_getattr, while_attached};
use crate::errors::Result;
use crate::once::intern;
use crate::{revision, schema};

type Any<'py> = Bound<'py, PyAny>;

/// The table that a table class stands for.
#[derive(Clone)]
pub struct TableType {
    /// The qualified name.
    pub name: String,
    /// The table's schema, or `None` for a table of the catalog, which has many revisions.
    pub loaded: Option<Schema>,
}

impl TableType {
    pub fn of(class: &Any<'_>) -> PyResult<Self> {
        let py = class.py();
        let Some(name) = class.getattr_opt(intern!(py, "_name"))? else {
            return Err(PyTypeError::new_err(
                "use the class of a table, such as ttflat.ttnn.MemoryDesc",
            ));
        };
        let loaded = class.getattr_opt(intern!(py, "_schema"))?;
        let loaded = loaded.and_then(|loaded| Some(loaded.cast::<schema::Schema>().ok()?.get().0));
        Ok(Self { name: name.extract()?, loaded })
    }

    /// Resolves the argument `revision=`, which a table of a loaded schema refuses.
    #[inline]
    pub fn revision(&self, argument: Option<&Any<'_>>) -> Result<Option<Revision>> {
        if argument.is_some() && self.loaded.is_some() {
            let name = short_name(&self.name);
            return Err(
                error!(Type, "{name} is of a loaded schema, so it takes no revision=").into()
            );
        }
        revision::optional(argument)
    }

    /// The type of the messages in a stream, from the arguments `revision=` and `framing=`.
    pub fn stream(&self, revision: Option<&Any<'_>>, framing: Option<&str>) -> Result<MessageType> {
        let revision = self.revision(revision)?;
        let ty = self.messages(|| MessageType::new(&self.name, revision))?;
        Ok(ty.framed(stream_framing(framing)?))
    }

    /// The type of size-prefixed messages of this table. `in_catalog` chooses that type for a table
    /// of the catalog.
    pub fn messages(
        &self,
        in_catalog: impl FnOnce() -> ttflat::Result<MessageType>,
    ) -> ttflat::Result<MessageType> {
        let Some(schema) = self.loaded else { return in_catalog() };
        Ok(MessageType::of(schema.table(&self.name)?, schema))
    }
}

/// Parses the argument `framing=` of a call that writes or reads one message.
#[inline]
pub fn framing_argument(name: Option<&str>) -> Result<Option<Framing>> {
    Ok(name.map(str::parse).transpose()?)
}

/// Parses the argument `framing=` of a call that writes or reads many messages.
pub fn stream_framing(name: Option<&str>) -> Result<Framing> {
    let framing = framing_argument(name)?.unwrap_or(Framing::SizePrefixed);
    framing.require_length()?;
    Ok(framing)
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
        if def.field(plain).is_none()
            && let Some(error) = self.message.schema().lacks(def.name, plain)
        {
            return error.to_string();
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
    match view.field(py, name) {
        Some(field) => view.read(py, field),
        // pandas takes any iterable for a row unless it has no dimensions. A list of views would
        // then give a frame of field names.
        None if name == "ndim" => Ok(PyInt::new(py, 0).into_any()),
        None => Err(PyAttributeError::new_err(view.missing(name)).into()),
    }
}
