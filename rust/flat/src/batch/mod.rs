//! Many messages of one table at once.
//!
//! The bytes of a batch are ordinary size-prefixed messages, one after another. Work that depends
//! only on a message's shape is done once for all messages of that shape: `from_columns` copies a
//! ready message and patches its values, and `scan` compares with one that it has verified.

mod arrow_types;
mod columns;
mod decoder;
mod from_columns;
mod from_rows;
mod index;
mod messages;
mod path;
mod prefetch;
mod scan;
mod select;
mod to_arrow;

pub use arrow_array;
pub use arrow_types::{number_array, number_type};
pub use columns::ColumnRequest;
pub use decoder::Decoder;
pub use from_columns::{Column, Columns, Prepared, check_room, dumps_columns};
pub use from_rows::{append, dumps_rows, in_row};
pub use messages::{Batch, Location};
pub use path::column_type;
pub use scan::{LoadOptions, MessageType};
pub use select::select;
