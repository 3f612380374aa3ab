//! Many messages of one table at once.
//!
//! The bytes of a batch are ordinary size-prefixed messages, one after another. `write` and
//! `from_columns` feed the writer, `framer` finds and verifies messages, and `gather` reads their
//! fields for `columns` and `to_arrow`.

mod arena;
mod arrow_types;
mod columns;
mod decoder;
mod framer;
mod from_columns;
mod gather;
mod index;
mod message_type;
mod messages;
mod output;
mod path;
mod select;
#[cfg(test)]
mod tests;
mod to_arrow;
mod write;

pub use arrow_array;
pub use arrow_types::{number_array, number_type};
pub use columns::ColumnRequest;
pub use decoder::Decoder;
pub use framer::Framer;
pub use from_columns::{Column, Columns};
pub use message_type::{LoadOptions, MessageType};
pub use messages::{Batch, Location};
pub use output::{Memory, Output};
pub use path::column_type;
pub use select::select;
pub use to_arrow::{arrow_schema, revision_for_arrow};
pub use write::{Prepared, dumps_columns, dumps_rows, write_columns, write_rows};
