//! Builds messages and files by field name, and rewrites files.

pub mod author;
mod rewrite;

pub use rewrite::*;
pub use ttflat_flat::write::{
    Builder, Draft, Fields, Input, Item, Offset, Signature, Value, dumps, dumps_table, with_message,
};
