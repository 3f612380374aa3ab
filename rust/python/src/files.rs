//! Files of any kind.

use std::path::PathBuf;

use pyo3::prelude::*;
use ttflat::Revision;
use ttflat::any::{self, AnyFile, CheckOptions};

use ttflat::files;
use ttflat::files::Content;

use crate::buffers::arrays;
use crate::caches::checkpoint::Checkpoint;
use crate::errors::{Result, findings, forward_warnings, interruptible};
use crate::revision;
use crate::tensors::tensor::Tensor;
use crate::views::binary::{Binary, options};

/// Opens a file of any of the four kinds, by what it holds.
#[pyfunction]
fn load_file<'py>(
    py: Python<'py>,
    path: PathBuf,
    revision: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyAny>> {
    let options = options(revision, true)?;
    match interruptible(py, || any::open_with(&path, options))? {
        AnyFile::Tensor(tensor) => Ok(Bound::new(py, Tensor(tensor))?.into_any()),
        AnyFile::Binary(binary) => Ok(Bound::new(py, Binary::wrap(py, binary)?)?.into_any()),
        _ => Err(ttflat::error!(Format, "Python has no class for this kind of file").into()),
    }
}

/// Checks paths and binaries. The checkpoint is opened once for all of them.
#[pyclass(frozen, module = "ttflat._core")]
struct Checker {
    revision: Option<Revision>,
    against: Option<Py<Checkpoint>>,
}

impl Checker {
    fn options(&self) -> CheckOptions<'_> {
        let against = self.against.as_ref().map(|checkpoint| &checkpoint.get().0);
        CheckOptions::new().with_revision(self.revision).with_checkpoint(against)
    }
}

#[pymethods]
impl Checker {
    #[new]
    fn new(revision: Option<&Bound<'_, PyAny>>, against: Option<Py<Checkpoint>>) -> Result<Self> {
        Ok(Self { revision: revision::optional(revision)?, against })
    }

    fn check_path<'py>(&self, py: Python<'py>, path: PathBuf) -> Result<Vec<Bound<'py, PyAny>>> {
        let found = interruptible(py, || any::check_path(&path, &self.options()))?;
        Ok(findings(py, found)?)
    }

    fn check_binary<'py>(
        &self,
        py: Python<'py>,
        binary: &Binary,
    ) -> Result<Vec<Bound<'py, PyAny>>> {
        let found = interruptible(py, || any::check_binary(&binary.inner, &self.options()))?;
        Ok(findings(py, found)?)
    }
}

/// Writes a file, whole or not at all.
#[pyfunction]
#[pyo3(signature = (path, *pieces))]
fn save_bytes(py: Python<'_>, path: PathBuf, pieces: Vec<Bound<'_, PyAny>>) -> Result<()> {
    let pieces: Vec<_> = pieces.iter().map(arrays::borrow_numbers).collect::<Result<_>>()?;
    interruptible(py, || {
        files::save(&path, |file| Ok(pieces.iter().try_for_each(|piece| file.write_all(piece))?))
    })
}

/// Refuses an output that is one of `inputs`, or that holds another kind of file than `suffix`
/// stands for.
#[pyfunction]
fn check_output(path: PathBuf, suffix: Option<&str>, inputs: Vec<PathBuf>) -> Result<()> {
    files::check_inputs(&path, inputs)?;
    if let Some(new) = suffix.and_then(Content::by_suffix) {
        files::check_kind(&path, new)?;
    }
    Ok(())
}

/// The usual suffix of what the file at `path` holds, if that is one of ttflat's four kinds.
#[pyfunction]
fn kind_of_file(path: PathBuf) -> Option<&'static str> {
    match files::content_of(&path)? {
        Content::Binary(kind) => Some(kind.name()),
        Content::Tensor => Some("tensorbin"),
        _ => None,
    }
}

/// Whether both paths lead to one file or folder.
#[pyfunction]
fn same_file(a: PathBuf, b: PathBuf) -> bool {
    files::same_file(&a, &b)
}

/// Whether `path` names standard output.
#[pyfunction]
fn is_standard_output(path: PathBuf) -> bool {
    files::is_standard_output(&path)
}

/// `text` with everything escaped that could disturb a terminal.
#[pyfunction]
fn printable(text: &Bound<'_, pyo3::types::PyString>) -> String {
    ttflat::printable(&text.to_string_lossy())
}

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    forward_warnings();
    module.add("STANDARD_OUTPUT", files::STANDARD_OUTPUT)?;
    module.add_function(wrap_pyfunction!(check_output, module)?)?;
    module.add_function(wrap_pyfunction!(kind_of_file, module)?)?;
    module.add_function(wrap_pyfunction!(same_file, module)?)?;
    module.add_function(wrap_pyfunction!(is_standard_output, module)?)?;
    module.add_function(wrap_pyfunction!(load_file, module)?)?;
    module.add_class::<Checker>()?;
    module.add_function(wrap_pyfunction!(save_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(printable, module)?)?;
    Ok(())
}
