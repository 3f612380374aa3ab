//! The `create` of each table.

use bytemuck::TransparentWrapper;
use pyo3::prelude::*;
use ttflat::build::{FieldSink, OpenTable};
use ttflat::build::{Input, Signature};
use ttflat::error;

use super::builder::Builder;
use super::input::{Object, quick_bits};
use super::offset::Offset;
use crate::cpython::{self, Arguments, Callee, peek};
use crate::errors::Result;
use crate::views::names::TableNames;

/// A table and the fields that it has in any revision.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Creator(pub Signature);

#[pymethods]
impl Creator {
    #[new]
    fn new(table: String, fields: Vec<String>) -> Self {
        Self(Signature::new(table, fields))
    }

    /// The table's `create`. `doc` starts with its signature.
    fn function<'py>(slf: &Bound<'py, Self>, doc: &str) -> PyResult<Bound<'py, PyAny>> {
        cpython::function::<Self>(slf, "create", doc)
    }
}

impl Creator {
    /// Sets a field whose keyword is not the interned name of one in this revision.
    #[inline(never)]
    fn set_by_name<'py>(
        &self,
        table: &mut OpenTable<Object<'py>>,
        name: &Object<'py>,
        value: &Object<'py>,
    ) -> ttflat::Result<()> {
        let name = name.field_name()?;
        let is_known = |known: &String| known == name || Some(&known[..]) == name.strip_suffix('_');
        // None is the default of every field, so a revision that lacks the field takes it too.
        if value.0.is_none() && self.0.names().iter().any(is_known) {
            return Ok(());
        }
        table.set(name, value)
    }
}

impl Callee for Creator {
    type Receiver = Self;

    #[inline(always)]
    fn call<'py>(
        creator: &Bound<'py, Self>,
        arguments: Arguments<'_, 'py>,
    ) -> Result<Bound<'py, PyAny>> {
        let py = creator.py();
        let [fbb] = arguments.positional else {
            return Err(error!(Type, "create takes a Builder, and then the fields by name").into());
        };
        let Ok(fbb) = fbb.cast_exact::<Builder>() else {
            return Err(error!(
                Type,
                "expected a Builder, found {}",
                Object::wrap_ref(fbb).describe()
            )
            .into());
        };
        let mut builder = PyClassGuardMut::try_from(fbb).map_err(PyErr::from)?;
        let def = creator.get().0.resolve(builder.0.revision())?.def;
        let names = TableNames::of(py, def)?;
        let offset = builder.0.create_resolved(def, |table| {
            for (keyword, value) in arguments.keywords() {
                match names.by_attribute(keyword.as_ptr().addr()) {
                    Some(names) => match quick_bits(names, &peek(value)) {
                        Some(bits) => table.set_bits(names.step, bits)?,
                        None if value.is_none() => {}
                        None => table.set_step(names.step, Object::wrap_ref(value))?,
                    },
                    None => creator.get().set_by_name(
                        table,
                        Object::wrap_ref(&keyword),
                        Object::wrap_ref(value),
                    )?,
                }
            }
            Ok(())
        })?;
        Offset::Written(offset).into_object(py)
    }
}
