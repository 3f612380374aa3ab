//! Reads and writes FlatBuffers by field name, in any revision of tt-mlir's schemas.
//!
//! This crate is internal. Use `ttflat`. Each module depends only on the modules before it in this
//! order: `schema`, `read`, `write`, then `json`, `binary` and `batch`.

mod append_map;
pub mod batch;
mod binary;
pub mod json;
pub mod load;
pub mod read;
pub mod schema;
mod typed;
pub mod write;

pub use append_map::AppendMap;
pub use binary::{Binary, OUTLINE_WARNING, OpenOptions, add_schema};
pub use schema::Revision;
pub use typed::TypedRoot;
