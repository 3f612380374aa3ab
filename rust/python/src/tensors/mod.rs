//! Packed tensors, and quantization.

pub mod arguments;
pub mod execution;
pub mod memory;
mod packing;
mod quantize;
pub mod tensor;
mod tilize;

use pyo3::prelude::*;

use crate::buffers::arrays;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<tensor::Tensor>()?;
    module.add_function(wrap_pyfunction!(arguments::dtype_name, module)?)?;
    module.add_function(wrap_pyfunction!(arguments::layout_name, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::refuse_masked_items, module)?)?;
    module.add_function(wrap_pyfunction!(execution::default_threads, module)?)?;
    module.add_function(wrap_pyfunction!(execution::instruction_set, module)?)?;
    module.add_function(wrap_pyfunction!(memory::as_memory_config, module)?)?;
    module.add_function(wrap_pyfunction!(packing::pack, module)?)?;
    module.add_function(wrap_pyfunction!(packing::wrap_packed, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::dequantize, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::quantization_params, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::quantize, module)?)?;
    module.add_function(wrap_pyfunction!(quantize::requantize, module)?)?;
    module.add_function(wrap_pyfunction!(tilize::tilize, module)?)?;
    module.add_function(wrap_pyfunction!(tilize::untilize, module)?)?;
    Ok(())
}
