//! Packed tensors, and quantization.

pub mod memory;
pub mod quantize;
pub mod tensor;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(quantize::dequantize, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::fit_ranges, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::quantize, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::requantize, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::tilize, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::untilize, module)?)?;
    module.add_class::<tensor::Packing>()?;
    module.add_class::<tensor::Tensor>()?;
    module.add_function(wrap_pyfunction!(tensor::default_threads, module)?)?;
    module.add_function(wrap_pyfunction!(tensor::instruction_set, module)?)?;
    Ok(())
}
