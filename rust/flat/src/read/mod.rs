//! Reading by name, driven by a layout. Every access is bounds-checked, verified or not.

mod digest;
mod expansion;
mod lookup;
mod mask;
mod memo;
mod message;
mod prefetch;
mod verify;
mod view;
mod visit;
pub(crate) mod wire;

pub use digest::Digests;
pub(crate) use expansion::{ValueCounter, count_values};
pub use expansion::{check_expansion, check_structure};
pub(crate) use mask::{MAX_MASKED, MaskedVerifier, Masks, is_maskable};
pub use memo::TableMemo;
pub(crate) use message::{check_prefix, first_message, root_position};
pub use message::{message_size, needs_revision, read_message};
pub(crate) use prefetch::{prefetch, prefetch_after};
pub use ttflat_support::limits::{DEFAULT_MAX_EXPANSION, MAX_SIZE};
pub(crate) use verify::Tree;
pub use verify::{MAX_DEPTH, too_deep};
pub use view::{Struct, Table, Value, Vector, VectorPlace};
pub(crate) use view::{member_at, never_guessed, undeclared};
pub use visit::{BYTES_PER_VALUE, Budget, Visitor, Walker};
pub(crate) use wire::{bits_at, follow, slot_position};
pub use wire::{string_at, word};
