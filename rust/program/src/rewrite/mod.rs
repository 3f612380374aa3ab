//! Makes a new file from an existing one, by converting it to another revision, editing it,
//! stripping it or slicing it. Other messages can be converted too.

mod changes;
mod convert;
mod converter;
mod copy;
mod edit;
mod hashes;
mod messages;
mod slice;

pub use changes::{Change, ChangeKind, Conversion};
pub use convert::{convert, open_like, target, target_like};
pub(crate) use convert::{convert_with_descriptor, ensure_schema_id};
pub(crate) use converter::Converter;
pub use copy::strip;
pub use edit::replace;
pub use messages::{BatchConversion, convert_batch, convert_table};
pub use slice::{SliceOptions, slice, slice_mlir};

pub use crate::payloads::PayloadEdit;
