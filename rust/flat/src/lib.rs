//! FlatBuffers by field name, in any revision of tt-mlir's schemas.
//!
//! This crate is internal. Use `ttflat`. Each module uses only those before it: `schema`, `read`,
//! `write`, then `json`, `binary` and `batch`.

mod add_schema;
mod append_map;
pub mod batch;
mod binary;
mod container;
pub mod json;
pub mod read;
pub mod schema;
mod typed;
pub mod write;

pub use add_schema::add_schema;
pub use append_map::AppendMap;
pub use binary::{Binary, OUTLINE_WARNING, OpenOptions};
pub use schema::Revision;
pub use typed::TypedRoot;
