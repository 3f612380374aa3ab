//! Whole `.ttnn`, `.ttm` and `.ttsys` files. `ttflat.Binary` is a thin class around this one.

use std::path::{Path, PathBuf};

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ttflat::{Kind, OpenOptions, files};

use crate::buffers::arrays;
use crate::builders::input::Object;
use crate::errors::{Result, warn};
use crate::revision;
use crate::revision::Revision;
use crate::views::source::{Source, view};

#[pyclass(frozen, module = "ttflat._core")]
pub struct Binary {
    pub inner: ttflat::Binary,
    pub source: Py<Source>,
    /// Whether its bytes are those of a Python buffer that its owner can write to.
    is_changeable: bool,
}

impl Binary {
    pub fn wrap(py: Python<'_>, inner: ttflat::Binary) -> Result<Self> {
        let source = Py::new(py, Source::of_file(&inner))?;
        Ok(Self { inner, source, is_changeable: false })
    }

    /// The file, over bytes that cannot change. Work that reads its text needs that.
    pub fn stable(&self) -> ttflat::Result<ttflat::Binary> {
        if self.is_changeable { self.inner.copied() } else { Ok(self.inner.clone()) }
    }

    /// The table that `view` shows, which must be one of this file's.
    pub fn table_of(&self, view: &Bound<'_, PyAny>) -> Result<ttflat::read::Table<'_>> {
        let view = view
            .cast::<crate::views::table::Table>()
            .map_err(|_| ttflat::error!(Type, "expected a view of a table as the key"))?
            .get();
        let table = view.table()?;
        if !view.source.is(&self.source) {
            let name = table.def().short_name();
            return Err(ttflat::error!(Value, "this {name} is a view of another Binary").into());
        }
        Ok(ttflat::read::Table::at(self.inner.bytes(), table.position(), table.def())?)
    }

    pub fn open_bytes(
        py: Python<'_>,
        bytes: Bytes,
        path: Option<&Path>,
        options: OpenOptions,
    ) -> Result<Self> {
        let inner = py.detach(|| ttflat::Binary::from_named_bytes(bytes, path, options))?;
        if let Some(warning) = inner.warning() {
            let file = path.map(|path| format!("{}: ", path.display())).unwrap_or_default();
            warn(py, &ttflat::printable(&format!("{file}{warning}")))?;
        }
        Self::wrap(py, inner)
    }
}

pub fn options(revision: Option<&Bound<'_, PyAny>>, verify: bool) -> Result<OpenOptions> {
    Ok(OpenOptions { revision: revision::optional(revision)?, verify })
}

#[pymethods]
impl Binary {
    #[staticmethod]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        revision: Option<&Bound<'_, PyAny>>,
        verify: bool,
    ) -> Result<Self> {
        let options = options(revision, verify)?;
        Self::open_bytes(py, py.detach(|| files::load(&path))?, Some(&path), options)
    }

    #[staticmethod]
    fn loads(
        buffer: &Bound<'_, PyAny>,
        revision: Option<&Bound<'_, PyAny>>,
        verify: bool,
    ) -> Result<Self> {
        let options = options(revision, verify)?;
        let binary = Self::open_bytes(buffer.py(), arrays::buffer(buffer)?, None, options)?;
        Ok(Self { is_changeable: !buffer.is_instance_of::<PyBytes>(), ..binary })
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
        self.inner.path()
    }

    #[getter]
    fn nbytes(&self) -> usize {
        self.inner.bytes().len()
    }

    pub fn root<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        view(self.source.bind_borrowed(py), &self.inner.root()?)
    }

    /// Raises for a file that cannot be read in full.
    fn require_whole(&self) -> Result<()> {
        if self.inner.kind() != Kind::Ttsys {
            self.inner.exact_root()?;
        }
        Ok(())
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, self.inner.bytes())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.inner.save(&path))?)
    }
}

fn kind(name: Option<&str>) -> Result<Option<Kind>> {
    Ok(name.map(str::parse).transpose()?)
}

#[pyfunction]
pub fn dumps<'py>(
    tree: Bound<'py, PyAny>,
    kind: Option<&str>,
    revision: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyBytes>> {
    let py = tree.py();
    Ok(PyBytes::new(
        py,
        &ttflat::build::dumps(&Object(tree), self::kind(kind)?, revision::optional(revision)?)?,
    ))
}

/// Builds a file from JSON, which is in the file `source` or else in the buffer `source`.
#[pyfunction]
pub fn build_json(
    source: &Bound<'_, PyAny>,
    kind: Option<&str>,
    revision: Option<&Bound<'_, PyAny>>,
) -> Result<Binary> {
    let (py, kind, revision) = (source.py(), self::kind(kind)?, revision::optional(revision)?);
    let path = source.extract::<PathBuf>().ok().filter(|_| !source.is_instance_of::<PyBytes>());
    let json = match &path {
        Some(path) => files::load(path)?,
        None => arrays::buffer(source)?,
    };
    let built = py
        .detach(|| ttflat::json::build(&json, kind, revision))
        .map_err(|e| e.in_file(path.as_deref()))?;
    Binary::open_bytes(py, built, None, OpenOptions { revision, verify: false })
}
