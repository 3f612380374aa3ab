//! The native class for a whole `.ttnn`, `.ttm` or `.ttsys` file. `ttflat.Binary` wraps it.

use std::path::Path;

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ttflat::kernels::Element;
use ttflat::{Kind, OpenOptions, error, read};

use super::source::{Message, Source};
use super::view::{TableView, ViewClass};
use crate::buffers;
use crate::cpython::{state_of, to_bytes};
use crate::errors::{Result, interruptible};
use crate::revision::{self, Revision};
use crate::streams::{self, InputFile};

#[pyclass(frozen, module = "ttflat._core")]
pub struct Binary {
    pub inner: ttflat::Binary,
    pub source: Py<Source>,
    /// Whether the path of `inner` is where the file is, and not just the name of a file object.
    is_from_path: bool,
}

impl Binary {
    pub fn wrap(py: Python<'_>, inner: ttflat::Binary) -> Result<Self> {
        Self::of_input(py, inner, true)
    }

    /// Like [`Self::wrap`], for a file that was opened from an [`InputFile`].
    pub fn of_input(py: Python<'_>, inner: ttflat::Binary, is_from_path: bool) -> Result<Self> {
        let source = Py::new(py, Source::of_file(&inner))?;
        Ok(Self { inner, source, is_from_path })
    }

    /// Opens a file whose contents are already in memory.
    pub fn open_bytes(py: Python<'_>, bytes: Bytes, options: OpenOptions) -> Result<Self> {
        Self::wrap(py, interruptible(py, || ttflat::Binary::from_bytes(bytes, options))?)
    }

    /// Returns the table that `view` shows. Fails if the view belongs to another file.
    pub fn table_of(&self, view: &Bound<'_, PyAny>) -> Result<read::Table<'_>> {
        let Some(view) = state_of::<TableView>(view) else {
            return Err(error!(Type, "expected a view of a table as the key").into());
        };
        if !view.message.source.is(&self.source) {
            let name = view.names.def.short_name();
            return Err(error!(Value, "this {name} is a view of another Binary").into());
        }
        Ok(read::Table::at(self.inner.bytes(), view.position, view.names.def)?)
    }
}

pub fn options(revision: Option<&Bound<'_, PyAny>>, verify: bool) -> Result<OpenOptions> {
    Ok(OpenOptions { revision: revision::optional(revision)?, verify })
}

#[pymethods]
impl Binary {
    #[staticmethod]
    fn open(
        source: &Bound<'_, PyAny>,
        revision: Option<&Bound<'_, PyAny>>,
        verify: bool,
    ) -> Result<Self> {
        let py = source.py();
        let options = options(revision, verify)?;
        let InputFile { contents, name, is_from_path } = streams::load(source)?;
        let bytes = contents.bytes().clone();
        let open = || ttflat::Binary::from_named_bytes(bytes, name.as_deref(), options);
        Self::of_input(py, interruptible(py, open)?, is_from_path)
    }

    #[staticmethod]
    fn loads(
        buffer: &Bound<'_, PyAny>,
        revision: Option<&Bound<'_, PyAny>>,
        verify: bool,
    ) -> Result<Self> {
        let options = options(revision, verify)?;
        Self::open_bytes(buffer.py(), buffers::borrow_or_copy(buffer)?, options)
    }

    #[getter]
    fn kind(&self) -> &'static str {
        self.inner.kind().name()
    }

    #[getter]
    fn identifier(&self) -> String {
        self.inner.bytes()[8..12].escape_ascii().to_string()
    }

    #[getter]
    fn exact(&self) -> bool {
        self.inner.is_exact()
    }

    #[getter]
    fn revision(&self) -> Revision {
        Revision(self.inner.revision())
    }

    #[getter]
    fn path(&self) -> Option<&Path> {
        self.inner.path().filter(|_| self.is_from_path)
    }

    #[getter]
    fn nbytes(&self) -> usize {
        self.inner.bytes().len()
    }

    pub fn root<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let root = self.inner.root()?;
        ViewClass::of(py, root.def(), self.source.get().schema)?.view(
            py,
            Message::whole(self.source.clone_ref(py)),
            root.position(),
        )
    }

    /// Raises `RevisionError` if this is a file of programs that was opened as an outline, since
    /// some of an outline's fields cannot be read.
    fn require_whole(&self) -> Result<()> {
        if self.inner.kind() != Kind::Ttsys {
            self.inner.exact_root()?;
        }
        Ok(())
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        to_bytes(py, self.inner.bytes())
    }

    /// Returns the file's bytes as a read-only array, without a copy.
    fn data<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let bytes = self.inner.bytes().clone();
        buffers::read_only_array(py, bytes, Element::U8, &[self.nbytes()], None)
    }

    fn save(&self, destination: &Bound<'_, PyAny>) -> Result<()> {
        let file = &self.inner;
        streams::save(destination, |path| file.save(path), |sink| Ok(sink.write_all(file.bytes())?))
    }
}
