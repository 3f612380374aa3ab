//! The extension module `ttflat._core`. It converts values between Python and the `ttflat` crates,
//! and releases the GIL during long calls.

mod batches;
mod buffers;
mod builders;
mod caches;
mod cpython;
mod errors;
mod files;
mod fork;
mod messages;
mod once;
mod programs;
mod revision;
mod schema;
mod streams;
mod tensors;
mod threads;
mod views;

use pyo3::prelude::*;

#[pymodule(name = "_core")]
fn extension(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_EXPANSION", ttflat::read::DEFAULT_MAX_EXPANSION)?;
    fork::register(module.py())?;
    revision::register(module)?;
    schema::register(module)?;
    views::register(module)?;
    builders::register(module)?;
    messages::register(module)?;
    batches::register(module)?;
    tensors::register(module)?;
    programs::register(module)?;
    caches::register(module)?;
    files::register(module)
}
