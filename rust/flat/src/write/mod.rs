//! Building by name, driven by a layout.
//!
//! [`dumps`] writes a whole tree at once. [`Builder`] makes one table at a time. Both take their
//! values through [`Input`], so Python objects, JSON and [`Value`]s go through the same rules.
//! Below them, the [`Encoder`] checks values against their fields and copies views, and the
//! [`Writer`] stores bytes.

mod buffer;
mod builder;
mod copy;
mod copy_template;
mod encoder;
mod fields;
pub(crate) mod inline;
mod input;
pub(crate) mod literal;
mod offset;
mod open_table;
mod pool;
mod root;
mod signature;
mod snapshot;
mod stamp;
mod trees;
mod union;
mod value;
mod vtable;
mod writer;

pub use builder::{Builder, TableBuilder};
pub use encoder::{Editor, Encoder, FieldsSet};
pub(crate) use encoder::{Positions, find_field, union_pair};
pub use fields::Fields;
pub(crate) use fields::{copy_short, store};
pub use inline::Packed;
pub use input::{FieldSink, Input, Item, mismatch};
pub use offset::Offset;
pub use open_table::OpenTable;
pub use root::{dumps, dumps_table, with_message};
pub(crate) use root::{dumps_with_room, with_writer, write_message};
pub use signature::{Resolved, Signature};
pub use snapshot::snapshot;
pub use stamp::no_hash;
pub use value::{Copied, Value};
pub(crate) use writer::SMALL_MESSAGE;
pub use writer::{Sharing, Writer};
