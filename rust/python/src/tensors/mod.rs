//! Python bindings for packed tensors and for quantization.

pub mod arguments;
pub mod execution;
pub mod memory;
mod packing;
pub mod quantize;
pub mod tensor;

use pyo3::prelude::*;

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<packing::Packing>()?;
    module.add_class::<tensor::Tensor>()?;
    module.add_function(wrap_pyfunction!(execution::default_threads, module)?)?;
    module.add_function(wrap_pyfunction!(execution::instruction_set, module)?)?;
    module.add_function(wrap_pyfunction!(packing::tilize, module)?)?;
    module.add_function(wrap_pyfunction!(packing::untilize, module)?)?;
    module.add_function(wrap_pyfunction!(packing::wrap_packed, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::dequantize, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::quantization_params, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::quantize, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::requantize, module)?)?;
    Ok(())
}
