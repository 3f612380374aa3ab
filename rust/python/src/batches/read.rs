//! The functions that give a `Batch` at once.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use ttflat::batch::{self, LoadOptions, MessageType};

use super::batch::Batch;
use crate::buffers;
use crate::errors::{Result, interruptible};
use crate::once::intern;
use crate::revision;
use crate::threads::threads_argument;
use crate::views::binary::Binary;

type Any<'py> = Bound<'py, PyAny>;

pub fn load_options(verify: bool, threads: Option<i64>) -> Result<LoadOptions> {
    let mut options = LoadOptions::default();
    options.verify = verify;
    options.threads = threads_argument(threads)?;
    Ok(options)
}

#[pyfunction]
pub fn loads_many(
    table: &str,
    source: &Any<'_>,
    revision: Option<&Any<'_>>,
    verify: bool,
    threads: Option<i64>,
) -> Result<Batch> {
    let py = source.py();
    let ty = MessageType::new(table, revision::optional(revision)?)?;
    let options = load_options(verify, threads)?;
    let inner =
        if source.is_instance_of::<PyString>() || source.hasattr(intern!(py, "__fspath__"))? {
            let path: PathBuf = source.extract()?;
            interruptible(py, || batch::Batch::open(path, ty, options))?
        } else {
            let bytes = buffers::borrow_or_copy(source)?;
            interruptible(py, || batch::Batch::from_bytes(bytes.clone(), ty, options))?
        };
    let batch = Batch::of_messages(py, inner)?;
    batch.warn(py).map(|()| batch)
}

#[pyfunction]
pub fn select(py: Python<'_>, binary: &Binary, table: &str) -> Result<Batch> {
    let inner = interruptible(py, || batch::select(&binary.inner, table))?;
    Ok(Batch::of_file(inner, binary.source.clone_ref(py)))
}
