//! Writes and reads many messages at once, through `dumps_many`, `loads_many`, `Batch` and
//! `Decoder`.

mod arrow_in;
mod arrow_out;
mod batch;
mod columns_in;
mod columns_out;
mod frames;
mod write;

pub use arrow_out::{ArrowSchema, arrow_schema};
pub use batch::{Batch, loads_many};
use pyo3::prelude::*;
pub use write::dumps_many;

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<ArrowSchema>()?;
    module.add_class::<arrow_out::ArrowTable>()?;
    module.add_class::<Batch>()?;
    module.add_class::<batch::Decoder>()?;
    module.add_function(wrap_pyfunction!(batch::select, module)?)
}
