//! Lazy views of the tables and vectors in a file or message.

pub mod binary;
pub mod classes;
pub mod source;
pub mod table;
pub mod tree;
pub mod vector;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<binary::Binary>()?;
    module.add_function(wrap_pyfunction!(binary::build_json, module)?)?;
    module.add_function(wrap_pyfunction!(binary::dumps, module)?)?;
    module.add_function(wrap_pyfunction!(classes::declared_types, module)?)?;
    module.add_function(wrap_pyfunction!(classes::field_names, module)?)?;
    module.add_class::<source::Source>()?;
    module.add_class::<table::Table>()?;
    module.add_class::<vector::Vector>()?;
    Ok(())
}
