//! What a tt-mlir program means: authoring, checking, inspecting, comparing and rewriting it.
//!
//! This crate is internal. Use `ttflat`.

pub mod author;
pub mod check;
pub mod diff;
pub mod inspect;
pub mod model;
mod payloads;
pub mod rewrite;
mod rules;
pub mod system;
