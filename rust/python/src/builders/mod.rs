//! Writes tables from Python objects.

pub mod builder;
pub mod handle;
pub mod input;
pub mod snapshot;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<builder::Builder>()?;
    module.add_class::<builder::Creator>()?;
    module.add_class::<builder::Offset>()?;
    module.add_class::<builder::TableBuilder>()?;
    module.add_class::<handle::Handle>()?;
    Ok(())
}
