//! Reads and writes batches: many messages that hold the same type of table.
//!
//! The bytes of a batch are ordinary size-prefixed messages, one after another. The modules `write`
//! and `from_columns` write messages. `framer` finds and verifies them. `gather` reads their
//! fields, on behalf of `columns` and `to_arrow`.

mod arrow_types;
mod columns;
mod framer;
mod from_columns;
mod gather;
mod memory;
mod messages;
mod path;
mod select;
#[cfg(test)]
mod tests;
mod to_arrow;
mod write;

pub use arrow_array;
pub use arrow_types::{number_array, number_type};
pub use columns::{ColumnRequest, Fill};
pub use framer::Decoder;
pub use framer::Framer;
pub use from_columns::{Column, Columns};
pub use memory::{Output, OutputMemory};
pub use messages::{Batch, Location};
pub use messages::{LoadOptions, MessageType};
pub use path::column_type;
pub use select::select;
pub use to_arrow::{arrow_schema, revision_for_arrow};
pub use write::{Prepared, dumps_columns, dumps_rows, write_columns, write_rows};
