//! Reports about a binary. They cross to Python as JSON, which is also what `--json` prints.

use pyo3::prelude::*;
use ttflat::{error, inspect};

use crate::binary::Binary;
use crate::errors::Result;

/// Runs `work` on a binary without the GIL.
pub fn examine<'b, T: Send>(
    binary: &'b Bound<'_, Binary>,
    work: impl FnOnce(&'b ttflat::Binary) -> ttflat::Result<T> + Send,
) -> Result<T> {
    let inner = &binary.get().inner;
    Ok(binary.py().detach(|| work(inner)).map_err(|error| error.in_file(inner.path()))?)
}

pub fn to_json(report: &impl serde::Serialize) -> ttflat::Result<String> {
    serde_json::to_string(report).map_err(|cause| error!(Value, "{cause}"))
}

#[pyfunction]
pub fn summary(binary: &Bound<'_, Binary>) -> Result<String> {
    examine(binary, |binary| to_json(&inspect::summary(binary)?))
}
