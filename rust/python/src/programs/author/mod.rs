//! The native classes for writing programs, which `ttflat.TTNNProgram` and `ttflat.MetalProgram`
//! wrap.

mod arguments;
mod metal;
mod save;
mod ttnn;

use pyo3::prelude::*;
use ttflat::author::{DEFAULT_EPSILON, DEFAULT_LEAKY_SLOPE};

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<metal::MetalProgram>()?;
    module.add_class::<ttnn::TTNNProgram>()?;
    module.add_function(wrap_pyfunction!(save::assemble, module)?)?;
    for (name, value) in
        [("DEFAULT_EPSILON", DEFAULT_EPSILON), ("DEFAULT_LEAKY_SLOPE", DEFAULT_LEAKY_SLOPE)]
    {
        // Convert the `f32` through its decimal text. With a plain cast, Python signatures would
        // show 0.01 as 0.009999999776482582.
        module.add(name, value.to_string().parse::<f64>()?)?;
    }
    Ok(())
}
