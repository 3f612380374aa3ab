//! Building by name, driven by a layout.
//!
//! [`dumps`] writes a whole tree at once. [`Builder`] makes one table at a time. Both take their
//! values through [`Input`], so Python objects, JSON and [`Value`]s go through the same rules.
//! Below them, the [`Encoder`] checks values against their fields, and the [`Writer`] stores bytes.
//! A small message skips both if its shape has occurred before; see `trace` and `replay`.

mod buffer;
mod builder;
mod cell;
mod copy;
mod encoder;
pub(crate) mod inline;
mod input;
pub(crate) mod literal;
mod offset;
mod pool;
mod replay;
mod root;
mod signature;
mod snapshot;
mod stamp;
mod trace;
mod trees;
mod union;
mod value;
mod writer;

pub use builder::{Builder, Draft, Fields};
pub use cell::word;
pub(crate) use cell::{copy_short, store};
pub use encoder::{Editor, Encoder, FieldsSet, OpenTable};
pub(crate) use encoder::{Positions, find_field, union_pair};
pub use inline::Packed;
pub use input::{FieldSink, Input, Item, mismatch};
pub use offset::Offset;
pub(crate) use root::dumps_with_room;
pub use root::{dumps, dumps_table, with_message};
pub use signature::{Resolved, Signature};
pub use snapshot::snapshot;
pub use stamp::no_hash;
pub use value::{Copied, Value};
pub use writer::Writer;
