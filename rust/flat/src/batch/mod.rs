//! Reads and writes batches: many messages that hold the same type of table.
//!
//! The bytes of a batch are ordinary messages that start with their length, one after another. The
//! modules `write` and `from_columns` write messages. `framer` finds and verifies them. `gather`
//! reads their fields, on behalf of `columns` and `to_arrow`.
//!
//! A batch is an index, in `runs`, over buffers (`part`) and batch files (`file`). Whatever reads
//! rows goes through `windows`, which loads those of files.

mod arrow_types;
mod columns;
mod compression;
mod decoder;
mod file;
mod framer;
mod from_columns;
mod gather;
mod memory;
mod messages;
mod part;
mod path;
mod reframe;
mod runs;
mod select;
mod separate;
mod size;
#[cfg(test)]
mod tests;
mod to_arrow;
mod to_messages;
mod windows;
mod write;

pub use arrow_array;
pub use arrow_types::{number_array, number_type};
pub use columns::{ColumnRequest, Fill};
pub use compression::{Compression, MAX_DECOMPRESSED};
pub use decoder::Decoder;
pub use file::{BatchWriter, FileMetadata};
pub use framer::Framer;
pub use from_columns::{Column, Columns};
pub use memory::{Output, OutputMemory};
pub use messages::{Batch, LoadOptions, in_row};
pub use part::Location;
pub use path::column_type;
pub use select::select;
pub use to_arrow::{arrow_schema, check_arrow_format};
pub use windows::WINDOW;
pub use write::{Prepared, dumps_columns, dumps_rows, write_columns, write_rows};
