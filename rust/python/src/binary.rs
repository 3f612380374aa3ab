//! Whole `.ttnn`, `.ttm` and `.ttsys` files. `ttflat.Binary` is a thin class around this one.

use std::path::{Path, PathBuf};

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ttflat::{Kind, OpenOptions, files};

use crate::arrays;
use crate::errors::Result;
use crate::input::Object;
use crate::revision::{self, Revision};
use crate::source::{Source, view};
use crate::tensor::Tensor;

#[pyclass(frozen, module = "ttflat._core")]
pub struct Binary {
    pub inner: ttflat::Binary,
    pub source: Py<Source>,
}

/// Tells the user, from the place in their own code that called us.
pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("ttflat._errors")?.call_method1("warn", (message,)).map(drop)
}

impl Binary {
    pub fn wrap(py: Python<'_>, inner: ttflat::Binary) -> Result<Self> {
        let source = Py::new(py, Source::of_file(&inner))?;
        Ok(Self { inner, source })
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

fn options(revision: Option<&Bound<'_, PyAny>>, verify: bool) -> Result<OpenOptions> {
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
        Self::open_bytes(buffer.py(), arrays::buffer(buffer)?, None, options(revision, verify)?)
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

/// Opens a file of any of the four kinds, by what it holds. `quiet` leaves out its warning.
#[pyfunction]
pub fn load_file<'py>(
    py: Python<'py>,
    path: PathBuf,
    revision: Option<&Bound<'py, PyAny>>,
    quiet: bool,
) -> Result<Bound<'py, PyAny>> {
    let bytes = py.detach(|| files::load(&path))?;
    Ok(if ttflat::tensor::is_meant_as_tensor(&bytes, &path) {
        Bound::new(py, Tensor(ttflat::tensor::Tensor::from_bytes(bytes, Some(&path))?))?.into_any()
    } else {
        let options = options(revision, true)?;
        let binary = match quiet {
            true => Binary::wrap(
                py,
                py.detach(|| ttflat::Binary::from_named_bytes(bytes, Some(&path), options))?,
            ),
            false => Binary::open_bytes(py, bytes, Some(&path), options),
        };
        Bound::new(py, binary?)?.into_any()
    })
}

/// Writes a file, whole or not at all.
#[pyfunction]
#[pyo3(signature = (path, *pieces))]
pub fn save_bytes(py: Python<'_>, path: PathBuf, pieces: Vec<Bound<'_, PyAny>>) -> Result<()> {
    let pieces: Vec<_> = pieces.iter().map(arrays::buffer).collect::<Result<_>>()?;
    Ok(py.detach(|| {
        files::save(&path, |file| Ok(pieces.iter().try_for_each(|piece| file.write_all(piece))?))
    })?)
}

/// `text` with everything escaped that could disturb a terminal.
#[pyfunction]
pub fn printable(text: &Bound<'_, pyo3::types::PyString>) -> String {
    ttflat::printable(&text.to_string_lossy())
}
