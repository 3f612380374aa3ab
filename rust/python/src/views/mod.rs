//! Lazy views of the tables and vectors in a file or message.

pub mod binary;
pub mod names;
pub mod source;
pub mod table;
pub mod tree;
pub mod vector;
pub mod view;

use pyo3::prelude::*;

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<binary::Binary>()?;
    module.add_function(wrap_pyfunction!(names::declared_types, module)?)?;
    module.add_class::<names::Declared>()?;
    module.add_function(wrap_pyfunction!(names::field_names, module)?)?;
    module.add_function(wrap_pyfunction!(names::attribute_name, module)?)?;
    module.add_function(wrap_pyfunction!(names::module_of, module)?)?;
    vector::register(module)
}
