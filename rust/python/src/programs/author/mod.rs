//! Programs that are being written. `ttflat.TTNNProgram` and `ttflat.MetalProgram` wrap these.

mod arguments;
mod metal;
mod save;
mod ttnn;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<metal::MetalProgram>()?;
    module.add_class::<ttnn::TTNNProgram>()?;
    module.add_function(wrap_pyfunction!(save::assemble, module)?)?;
    Ok(())
}
