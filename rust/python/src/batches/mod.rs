//! Many messages at once: `dumps_many`, `loads_many`, `Batch` and `Decoder`.

mod arrow_in;
mod arrow_out;
mod batch;
mod columns_in;
mod columns_out;
mod decoder;
mod read;
mod write;

pub use batch::Batch;
use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<arrow_out::ArrowSchema>()?;
    module.add_class::<arrow_out::ArrowTable>()?;
    module.add_function(wrap_pyfunction!(arrow_out::arrow_schema, module)?)?;
    module.add_class::<Batch>()?;
    module.add_class::<decoder::Decoder>()?;
    module.add_function(wrap_pyfunction!(read::loads_many, module)?)?;
    module.add_function(wrap_pyfunction!(read::select, module)?)?;
    module.add_function(wrap_pyfunction!(write::dumps_many, module)?)
}
