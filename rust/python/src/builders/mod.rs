//! Writes tables from Python objects.

pub mod builder;
pub mod files;
pub mod handle;
pub mod input;
pub mod numbers;
mod vocabulary;

use pyo3::prelude::*;

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<builder::Builder>()?;
    module.add_class::<builder::Creator>()?;
    module.add_class::<handle::Handle>()?;
    module.add_class::<builder::TableBuilder>()?;
    module.add_function(wrap_pyfunction!(files::build_json, module)?)?;
    module.add_function(wrap_pyfunction!(files::dumps, module)?)?;
    input::register(module)
}
