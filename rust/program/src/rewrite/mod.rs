//! Makes a new file from an old one: for another revision, edited, stripped or sliced.

mod changes;
mod convert;
mod converter;
mod copy;
mod edit;
mod hashes;
mod slice;

pub use changes::{Change, ChangeKind, Conversion};
pub use convert::{convert, open_like, target, target_like};
pub(crate) use convert::{convert_with_descriptor, ensure_schema_id};
pub(crate) use converter::Converter;
pub use copy::strip;
pub use edit::replace;
pub use slice::slice;

pub use crate::payloads::PayloadEdit;
