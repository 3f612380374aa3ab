//! What a tt-mlir program means: authoring, checking, inspecting, comparing and rewriting it.
//!
//! This crate is internal. Use `ttflat`.

mod arrays;
pub mod author;
mod by_type;
pub mod check;
pub mod diff;
pub mod inspect;
mod lazy;
pub mod model;
pub mod rewrite;
mod rules;
pub mod system;
