//! The Python class of each table, with its methods for writing and reading messages.

mod classes;
mod codec;
mod pickling;
mod stream;
mod table;

use codec::Codec;
use pyo3::prelude::*;

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Codec>()?;
    classes::register(module)?;
    table::register(module)?;
    pickling::register(module)
}
