//! Lazy views of the tables and vectors in a file or message.

pub mod binary;
mod catalog;
pub mod names;
mod quick;
pub mod source;
pub mod table;
pub mod tree;
pub mod vector;
pub mod view;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<binary::Binary>()?;
    module.add_function(wrap_pyfunction!(catalog::declared_types, module)?)?;
    module.add_class::<catalog::Declared>()?;
    module.add_function(wrap_pyfunction!(catalog::field_names, module)?)?;
    module.add_function(wrap_pyfunction!(table::new_table_class, module)?)?;
    vector::register(module)
}
