//! Many messages at once: `dumps_many`, `loads_many`, `Batch` and `Decoder`.

mod arrow;
mod batch;
mod columns_in;
mod columns_out;
mod decoder;
mod read;
mod write;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<batch::Batch>()?;
    module.add_class::<decoder::Decoder>()?;
    module.add_function(wrap_pyfunction!(read::loads_many, module)?)?;
    module.add_function(wrap_pyfunction!(read::select, module)?)?;
    module.add_function(wrap_pyfunction!(write::dumps_many, module)?)
}
