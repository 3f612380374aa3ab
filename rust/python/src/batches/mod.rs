//! Writes and reads many messages at once, through `dumps_many`, `loads_many`, `Batch`,
//! `Decoder` and batch files.

mod arrow_in;
mod arrow_out;
mod batch;
mod columns_in;
mod columns_out;
mod file_writer;
mod frames;
mod keys;
mod load;
mod saving;
mod write;

pub use arrow_out::{ArrowSchema, ArrowTable, arrow_schema};
pub use batch::Batch;
pub use load::loads_many;
use pyo3::prelude::*;
pub use write::dumps_many;

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<ArrowSchema>()?;
    module.add_class::<ArrowTable>()?;
    module.add_function(wrap_pyfunction!(arrow_out::restore_arrow, module)?)?;
    module.add_class::<Batch>()?;
    module.add_class::<load::Decoder>()?;
    module.add_class::<file_writer::BatchWriter>()?;
    module.add_function(wrap_pyfunction!(load::open_batch, module)?)?;
    module.add_function(wrap_pyfunction!(load::select, module)?)
}
