//! FlatBuffers by field name, in any revision of tt-mlir's schemas.
//!
//! This crate is internal. Use `ttflat`.

#![allow(missing_docs)]

mod binary;
mod container;
pub mod json;
pub mod read;
pub mod schema;
pub mod write;

pub use binary::{Binary, OpenOptions};
pub use schema::Revision;
