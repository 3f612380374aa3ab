//! Programs that are being written. `ttflat.TTNNProgram` and `ttflat.MetalProgram` wrap these.

mod arguments;
mod metal;
mod save;
mod ttnn;

use pyo3::prelude::*;
use ttflat::author::{DEFAULT_EPSILON, DEFAULT_LEAKY_SLOPE};

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<metal::MetalProgram>()?;
    module.add_class::<ttnn::TTNNProgram>()?;
    module.add_function(wrap_pyfunction!(save::assemble, module)?)?;
    for (name, value) in
        [("DEFAULT_EPSILON", DEFAULT_EPSILON), ("DEFAULT_LEAKY_SLOPE", DEFAULT_LEAKY_SLOPE)]
    {
        // A cast would make signatures show 0.009999999776482582, so the decimal digits are kept.
        module.add(name, value.to_string().parse::<f64>()?)?;
    }
    Ok(())
}
