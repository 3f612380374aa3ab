//! Authoring, inspecting and rewriting programs.

pub mod author;
pub mod inspect;
pub mod rewrite;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    author::register(module)?;
    inspect::register(module)?;
    rewrite::register(module)?;
    Ok(())
}
