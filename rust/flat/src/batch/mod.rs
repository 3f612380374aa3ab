//! Reads and writes batches: many messages that hold the same type of table.
//!
//! The bytes of a batch are ordinary messages that start with their length, one after another. The
//! modules `write` and `from_columns` write messages. `framer` finds and verifies them. `gather`
//! reads their fields, on behalf of `columns` and `to_arrow`.

mod arrow_types;
mod columns;
mod decoder;
mod framer;
mod from_columns;
mod gather;
mod memory;
mod messages;
mod path;
mod reframe;
mod select;
#[cfg(test)]
mod tests;
mod to_arrow;
mod write;

pub use arrow_array;
pub use arrow_types::{number_array, number_type};
pub use columns::{ColumnRequest, Fill};
pub use decoder::Decoder;
pub use framer::Framer;
pub use from_columns::{Column, Columns};
pub use memory::{Output, OutputMemory};
pub use messages::LoadOptions;
pub use messages::{Batch, Location, in_row};
pub use path::column_type;
pub use select::select;
pub use to_arrow::{arrow_schema, check_arrow_format};
pub use write::{Prepared, dumps_columns, dumps_rows, write_columns, write_rows};
