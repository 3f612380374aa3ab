//! Makes a new file from an old one: for another revision, edited, stripped or cut.

mod constants;
mod convert;
mod copy;
mod edit;
mod hashes;
mod slice;
mod strip;
mod target;

pub use constants::{array_bytes, constant_bytes};
pub use convert::{Change, ChangeKind, Conversion, convert};
pub(crate) use convert::{Converter, convert_with_descriptor};
pub use edit::replace;
pub use slice::slice;
pub use strip::strip;
pub(crate) use target::with_known_stamp;
pub use target::{target, target_like};
