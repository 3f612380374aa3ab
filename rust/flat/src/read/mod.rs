//! Reads tables by field name, using a layout. Every access is bounds-checked, even in a buffer
//! that was not verified.

mod digest;
mod mask;
mod verify;
mod view;
mod visit;
pub(crate) mod wire;

pub use digest::Digests;
pub(crate) use mask::{MAX_MASKED, MaskedVerifier, Masks, is_maskable};
pub use ttflat_support::limits::{DEFAULT_MAX_EXPANSION, MAX_SIZE};
pub(crate) use verify::Subtree;
pub use verify::{MAX_DEPTH, too_deep};
pub(crate) use verify::{check_prefix, first_message, root_position, verify};
pub use verify::{message_size, needs_revision, read_message};
pub use view::{Struct, Table, Value, Vector, VectorLocation};
pub(crate) use view::{member_at, undeclared, unreadable_in_outline};
pub use visit::TableMemo;
pub use visit::{BYTES_PER_VALUE, Budget, Visitor, Walker};
pub(crate) use visit::{ValueCounter, count_values};
pub use visit::{check_expansion, check_structure};
pub(crate) use wire::{bits_at, follow, slot_position};
pub(crate) use wire::{prefetch, prefetch_after};
pub use wire::{string_at, word};
