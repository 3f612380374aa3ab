//! Reading by name, driven by a layout. Every access is bounds-checked, verified or not.

mod expansion;
mod lookup;
mod memo;
mod message;
mod shape;
mod verify;
mod view;
mod walk;
mod wire;

pub(crate) use expansion::{Allowance, count_values, max_expanded_bytes};
pub use expansion::{check_expansion, check_structure};
pub use memo::TableMemo;
pub(crate) use message::{check_prefix, root_position};
pub use message::{first_message, message_size, needs_revision, read_message};
pub use shape::{Shape, ShapeCache};
pub use ttflat_support::limits::{DEFAULT_MAX_EXPANSION, MAX_SIZE};
pub use verify::{MAX_DEPTH, too_deep};
pub use view::{Struct, Table, Value, Vector, VectorPlace};
pub(crate) use view::{never_guessed, undeclared};
pub use walk::Walker;
pub use wire::{bits_at, copy_start, follow, slot_position, string_at};
pub(crate) use wire::{slice_at, u32_at, vector_at};
