//! `ttflat.Builder`, its offsets, and the base of every table's builder.

use bytemuck::TransparentWrapper;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyTuple, PyType};
use ttflat::build::{self, Draft, Input, Item, Signature};
use ttflat::error;
use ttflat::schema::Field;

use crate::builders::input::Object;
use crate::builders::snapshot::snapshot;
use crate::errors::Result;
use crate::revision;
use crate::revision::Revision;
use crate::views::table::table_name;

pub enum Target {
    Written(build::Offset),
    /// Plain numbers do not say how wide they are, so a vector is written when a field takes it.
    Vector {
        values: Py<PyAny>,
        token: u64,
    },
}

/// A string, vector or table in a `Builder`. It knows which, and in which builder.
#[pyclass(frozen, module = "ttflat")]
pub struct Offset(pub Target);

impl Offset {
    pub fn written(offset: build::Offset) -> Self {
        Self(Target::Written(offset))
    }
}

#[pymethods]
impl Offset {
    fn __repr__(&self) -> String {
        let what = match &self.0 {
            Target::Written(offset) => offset.table().map_or("string", |table| table.name),
            Target::Vector { .. } => "vector",
        };
        format!("<ttflat.Offset of a {what}>")
    }
}

/// Builds one message, a table at a time. `revision` defaults to the newest.
#[pyclass(module = "ttflat")]
pub struct Builder(pub build::Builder);

#[pymethods]
impl Builder {
    #[new]
    #[pyo3(signature = (revision = None))]
    fn new(revision: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        Ok(Self(build::Builder::new(
            revision::optional(revision)?.unwrap_or_else(ttflat::Revision::newest),
        )))
    }

    /// The revision that it writes.
    #[getter]
    fn revision(&self) -> Revision {
        Revision(self.0.revision())
    }

    /// Writes a string that several fields can share.
    fn create_string(&mut self, text: &str) -> Result<Offset> {
        Ok(Offset::written(self.0.create_string(text)?))
    }

    /// A vector that several fields can share. Its elements are checked by the field that takes it.
    fn create_vector(&self, values: &Bound<'_, PyAny>) -> Result<Offset> {
        let given = Object(values.clone());
        let kept = match given.item()? {
            Item::Text(_) | Item::Map => {
                return Err(error!(Type, "expected a sequence, found {}", given.describe()).into());
            }
            Item::List | Item::Bytes(_) => snapshot(values)?,
            _ => snapshot(&values.py().get_type::<PyList>().call1((values,))?)?,
        };
        Ok(Offset(Target::Vector { values: kept.unbind(), token: self.0.token() }))
    }

    /// The size-prefixed message whose table is `root`. The root of a file gets its identifier.
    fn finish<'py>(&mut self, root: &Bound<'py, Offset>) -> Result<Bound<'py, PyBytes>> {
        let Target::Written(offset) = root.get().0 else {
            return Err(error!(Type, "expected a table, found a vector").into());
        };
        Ok(PyBytes::new(root.py(), self.0.finish(offset)?))
    }

    /// Starts a new message in the same memory. Earlier offsets raise from now on.
    fn reset(&mut self) {
        self.0.reset();
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.Builder for revision {}, {} bytes>", self.0.revision(), self.0.size())
    }
}

/// What the `create` of one table calls, once Python has put its keywords in order.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Creator(Signature);

#[pymethods]
impl Creator {
    #[new]
    fn new(table: String, fields: Vec<String>) -> Self {
        Self(Signature::new(table, fields))
    }

    /// Takes a value for each of its fields: `a` to `h`, which cost no tuple, and then `rest`.
    /// `others` has those that the catalog does not name so.
    #[pyo3(signature = (fbb, others, rest, a = None, b = None, c = None, d = None, e = None, f = None, g = None, h = None, /))]
    #[allow(clippy::too_many_arguments)]
    fn create<'py>(
        &self,
        fbb: &Bound<'py, Builder>,
        others: &Bound<'py, PyAny>,
        rest: Option<&Bound<'py, PyTuple>>,
        a: Option<&Bound<'py, PyAny>>,
        b: Option<&Bound<'py, PyAny>>,
        c: Option<&Bound<'py, PyAny>>,
        d: Option<&Bound<'py, PyAny>>,
        e: Option<&Bound<'py, PyAny>>,
        f: Option<&Bound<'py, PyAny>>,
        g: Option<&Bound<'py, PyAny>>,
        h: Option<&Bound<'py, PyAny>>,
    ) -> Result<Offset> {
        let builder = &mut fbb.try_borrow_mut().map_err(PyErr::from)?.0;
        let offset = builder.create(&self.0, |table| {
            let first = [a, b, c, d, e, f, g, h];
            for (index, value) in first.iter().enumerate() {
                if let Some(value) = value {
                    table.set_nth(index, Object::wrap_ref(value))?;
                }
            }
            if let Some(rest) = rest {
                for (index, value) in (first.len()..).zip(rest.iter_borrowed()) {
                    if !value.is_none() {
                        table.set_nth(index, Object::wrap_ref(&value))?;
                    }
                }
            }
            match others.is_none() {
                true => Ok(()),
                false => Object::wrap_ref(others).entries(|name, value| table.set(name, value)),
            }
        });
        Ok(Offset::written(offset?))
    }
}

/// Builds one table with `add_FIELD` calls and then `finish`.
#[pyclass(subclass, module = "ttflat")]
pub struct TableBuilder {
    builder: Py<Builder>,
    draft: Draft,
    unions: Vec<(&'static Field, Py<PyAny>)>,
    finished: bool,
}

impl TableBuilder {
    fn check_open(&self) -> Result<()> {
        if self.finished {
            return Err(error!(
                Value,
                "this {}Builder is already finished",
                self.draft.def().short_name()
            )
            .into());
        }
        Ok(())
    }
}

#[pymethods]
impl TableBuilder {
    #[new]
    #[classmethod]
    fn new(class: &Bound<'_, PyType>, fbb: Bound<'_, Builder>) -> Result<Self> {
        let draft = fbb.try_borrow().map_err(PyErr::from)?.0.start(table_name(class)?.to_str()?)?;
        Ok(Self { builder: fbb.unbind(), draft, unions: Vec::new(), finished: false })
    }

    #[pyo3(signature = (name, value, /))]
    fn _add(&mut self, name: &str, value: Bound<'_, PyAny>) -> Result<()> {
        self.check_open()?;
        let mut builder = self.builder.bind(value.py()).try_borrow_mut().map_err(PyErr::from)?;
        let value = Object(value);
        let field = builder.0.add(&mut self.draft, name, &value)?;
        if field.is_union_part() {
            self.unions.retain(|part| part.0.index != field.index);
            self.unions.push((field, snapshot(&value.0)?.unbind()));
        }
        Ok(())
    }

    /// Writes the table, and returns its offset.
    fn finish(&mut self, py: Python<'_>) -> Result<Offset> {
        self.check_open()?;
        let unions: Vec<_> = self
            .unions
            .iter()
            .map(|(field, value)| (*field, Object(value.bind(py).clone())))
            .collect();
        let offset = self
            .builder
            .bind(py)
            .try_borrow_mut()
            .map_err(PyErr::from)?
            .0
            .end(&self.draft, &unions)?;
        self.finished = true;
        Ok(Offset::written(offset))
    }

    fn __repr__(&self) -> String {
        format!(
            "<{} {}Builder>",
            if self.finished { "finished" } else { "open" },
            self.draft.def().short_name()
        )
    }
}
