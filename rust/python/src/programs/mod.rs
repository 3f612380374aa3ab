//! Authoring, inspecting and rewriting programs.

pub mod author;
mod inspect;
mod operations;
pub mod rewrite;

use pyo3::prelude::*;

/// Adds the classes and functions for programs to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    author::register(module)?;
    inspect::register(module)?;
    operations::register(module)?;
    rewrite::register(module)?;
    Ok(())
}
