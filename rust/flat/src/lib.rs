//! Reads and writes FlatBuffers by field name, for any schema.
//!
//! This crate is internal. Use `ttflat`. Each module depends only on the modules before it in this
//! order: `framing`, `schema`, `read`, `load`, `write`, then `json` and `batch`.

mod append_map;
pub mod batch;
mod framing;
pub mod json;
pub mod load;
pub mod read;
pub mod schema;
#[cfg(test)]
mod test_schema;
pub mod write;

pub use append_map::AppendMap;
pub use framing::Framing;
pub use schema::{MessageType, Schema};
