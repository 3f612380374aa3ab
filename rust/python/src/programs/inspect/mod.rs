//! Reports about a binary.

mod operations;
mod payloads;
pub mod reports;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(reports::diff, module)?)?;
    module.add_function(wrap_pyfunction!(reports::diff_summary, module)?)?;
    module.add_function(wrap_pyfunction!(reports::graph, module)?)?;
    module.add_function(wrap_pyfunction!(reports::memory, module)?)?;
    module.add_function(wrap_pyfunction!(reports::memory_plot, module)?)?;
    module.add_function(wrap_pyfunction!(reports::sizes, module)?)?;
    module.add_function(wrap_pyfunction!(reports::summary, module)?)?;
    module.add_class::<operations::Listing>()?;
    module.add_function(wrap_pyfunction!(operations::operation_columns, module)?)?;
    module.add_function(wrap_pyfunction!(operations::operation_lines, module)?)?;
    module.add_function(wrap_pyfunction!(operations::short_location, module)?)?;
    module.add_class::<payloads::Extracted>()?;
    module.add_class::<payloads::Payload>()?;
    module.add_class::<payloads::Placed>()?;
    module.add_function(wrap_pyfunction!(payloads::constants, module)?)?;
    module.add_function(wrap_pyfunction!(payloads::extractable, module)?)?;
    module.add_function(wrap_pyfunction!(payloads::goldens, module)?)?;
    Ok(())
}
