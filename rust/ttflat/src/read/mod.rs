//! Reading by name, driven by a layout. Every access is bounds-checked, verified or not.

mod expansion;
mod message;
mod operation;
mod recent;
mod table;
mod value;
mod vector;
mod verify;
mod walk;
mod wire;

pub(crate) use expansion::check_structure;
pub use expansion::{DEFAULT_MAX_EXPANSION, check_expansion};
pub use message::{MAX_SIZE, message_size, read_message};
pub(crate) use message::{check_prefix, root_position};
pub use operation::{is_operation, operation_body, operation_name};
pub(crate) use recent::Recent;
pub use table::Table;
pub use value::{Struct, Value};
pub use vector::{Vector, VectorPlace};
pub use verify::MAX_DEPTH;
pub(crate) use verify::{invalid_flatbuffer, too_deep, verify};
pub(crate) use walk::Walker;
pub(crate) use wire::{bits_at, follow, slot_position, string_at};
