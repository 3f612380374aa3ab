//! Writes tables from Python objects.

mod builder;
mod creator;
pub mod handle;
pub mod input;
pub mod numbers;
mod offset;
mod table_builder;
mod whole;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<builder::Builder>()?;
    module.add_class::<creator::Creator>()?;
    module.add_class::<handle::Handle>()?;
    module.add_class::<table_builder::TableBuilder>()?;
    module.add_function(wrap_pyfunction!(table_builder::new_builder_class, module)?)?;
    module.add_function(wrap_pyfunction!(whole::build_json, module)?)?;
    module.add_function(wrap_pyfunction!(whole::dumps, module)?)?;
    offset::register(module)
}
