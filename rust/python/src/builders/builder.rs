//! `ttflat.Builder`.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use ttflat::build::{self, Input, Item};
use ttflat::build::{Copied, snapshot};
use ttflat::error;

use super::input::Object;
use super::offset::Offset;
use crate::cpython::state_of;
use crate::cpython::to_bytes;
use crate::errors::Result;
use crate::revision::{self, Revision};

/// Builds one message, a table at a time. `revision` defaults to the newest.
#[pyclass(module = "ttflat")]
pub struct Builder(pub build::Builder);

#[pymethods]
impl Builder {
    #[new]
    #[pyo3(signature = (revision = None))]
    fn new(revision: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        let revision = revision::optional(revision)?.unwrap_or_else(ttflat::Revision::newest);
        Ok(Self(build::Builder::new(revision)))
    }

    /// The revision that it writes.
    #[getter]
    fn revision(&self) -> Revision {
        Revision(self.0.revision())
    }

    /// Writes a string that several fields can share.
    fn create_string<'py>(&mut self, py: Python<'py>, text: &str) -> Result<Bound<'py, PyAny>> {
        Offset::Written(self.0.create_string(text)?).into_object(py)
    }

    /// A vector that several fields can share. Its elements are checked by the field that takes it.
    fn create_vector<'py>(
        slf: &Bound<'py, Self>,
        values: Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyAny>> {
        let py = values.py();
        let values = Object(values);
        let list = match values.item()? {
            Item::Text(_) | Item::Map => {
                return Err(error!(Type, "expected a sequence, found {}", values.describe()).into());
            }
            Item::List | Item::Bytes(_) => values,
            _ => Object(py.get_type::<PyList>().call1((values.0,))?),
        };
        // The code that yields the values may use this builder, so no borrow of it is held meanwhile.
        let borrow = || PyClassGuard::try_from(slf).map_err(PyErr::from);
        let revision = borrow()?.0.revision();
        let list = snapshot(&list, revision)?;
        let token = borrow()?.0.token();
        Offset::Vector(Copied::SharedList { token, list }.into()).into_object(py)
    }

    /// The size-prefixed message whose table is `root`. The root of a file gets its identifier.
    fn finish<'py>(&mut self, root: Bound<'py, PyAny>) -> Result<Bound<'py, PyBytes>> {
        match state_of(&root) {
            Some(&Offset::Written(offset)) => to_bytes(root.py(), self.0.finish(offset)?),
            Some(Offset::Vector(_)) => Err(error!(Type, "expected a table, found a vector").into()),
            None => Err(error!(
                Type,
                "expected the Offset of a table, found {}",
                Object(root).describe()
            )
            .into()),
        }
    }

    /// Starts a new message in the same memory. Earlier offsets raise from now on.
    fn reset(&mut self) {
        self.0.reset();
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.{:?}>", self.0)
    }
}
