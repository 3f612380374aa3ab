//! Writes tables by field name, using a layout.
//!
//! [`dumps_table`] writes a whole tree at once, and [`Builder`] writes one table at a time. Both
//! read their values through [`Input`], so the same rules apply to Python objects, JSON and
//! [`Value`]s. Both are built on the [`Encoder`], which checks values against their fields and
//! copies views, and on the [`Writer`], which stores the bytes.

mod buffer;
mod builder;
mod copy;
mod copy_template;
mod dedup;
mod encoder;
mod fields;
pub(crate) mod inline;
mod input;
mod members;
mod message;
mod numbers;
mod payloads;
mod snapshot;
mod sort;
mod unions;
mod value;
mod writer;

pub use builder::{Builder, TableBuilder};
pub use builder::{Resolved, Signature};
pub use encoder::OpenTable;
pub use encoder::{Editor, Encoder, FieldsSet};
pub(crate) use encoder::{Positions, Tags, find_field, union_pair};
pub use fields::Fields;
pub(crate) use fields::{copy_short, store};
pub use inline::Packed;
pub(crate) use inline::{parse_literal, plain_integer};
pub use input::{FieldSink, Input, Item, mismatch};
pub(crate) use members::{PLACEHOLDER, choose_member, unless_null};
pub use message::{dumps_message, dumps_table, with_message};
pub(crate) use message::{dumps_with_room, with_writer, write_message};
pub use numbers::{ColumnFloats, NanMeaning};
pub use payloads::Message;
pub use snapshot::{snapshot, snapshot_column};
pub use value::Offset;
pub use value::{Copied, Value};
pub(crate) use writer::SMALL_MESSAGE;
pub use writer::{Sharing, Writer};
