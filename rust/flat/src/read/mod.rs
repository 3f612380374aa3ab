//! Reading by name, driven by a layout. Every access is bounds-checked, verified or not.

mod expansion;
mod message;
mod recent;
mod table;
mod value;
mod vector;
mod verify;
mod walk;
mod wire;

pub use expansion::{check_expansion, check_structure};
pub use message::{check_prefix, message_size, read_message, root_position};
pub use recent::Recent;
pub use table::Table;
pub use ttflat_support::limits::{DEFAULT_MAX_EXPANSION, MAX_SIZE};
pub use value::{Struct, Value};
pub use vector::{Vector, VectorPlace};
pub use verify::{MAX_DEPTH, too_deep, verify};
pub use walk::Walker;
pub use wire::{bits_at, follow, slot_position, string_at};
