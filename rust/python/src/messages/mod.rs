//! Any table as a message, alone or in a stream.

mod codec;
mod stream;
mod table;

use codec::Codec;
use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Codec>()?;
    table::register(module)
}
