//! Reads tables by field name, using a layout. Every access is bounds-checked, even in a buffer
//! that was not verified.

mod digest;
mod extent;
mod mask;
mod message;
mod verify;
mod view;
mod visit;
pub(crate) mod wire;

pub use digest::Digests;
pub use extent::extent;
pub(crate) use mask::{MAX_MASKED, MaskedVerifier, Masks, is_maskable};
pub use message::{Envelope, message_size, read_framed, read_message, read_without_advice};
pub(crate) use message::{advise_on_stream, first_message, fits, verify_given_nested};
pub use ttflat_support::limits::{DEFAULT_MAX_EXPANSION, MAX_SIZE};
pub use verify::{MAX_DEPTH, too_deep};
pub(crate) use verify::{Subtree, verify_nested};
pub use view::{Struct, Table, Value, Vector, VectorLocation};
pub(crate) use view::{member_at, undeclared, unreadable};
pub use visit::TableMemo;
pub use visit::{BYTES_PER_VALUE, Budget, Visitor, Walker};
pub(crate) use visit::{ValueCounter, count_values};
pub use visit::{check_expansion, check_structure};
pub use wire::{bits_at, follow, slot_position, string_at, word};
pub(crate) use wire::{prefetch, prefetch_after};
