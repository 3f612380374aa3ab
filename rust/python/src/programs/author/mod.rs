//! Programs that are being written.

pub mod classes;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<classes::MetalProgram>()?;
    module.add_class::<classes::TTNNProgram>()?;
    module.add_function(wrap_pyfunction!(classes::assemble, module)?)?;
    Ok(())
}
