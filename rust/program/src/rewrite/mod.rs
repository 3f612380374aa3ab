//! Makes a new file from an old one: for another revision, or with some fields changed.

mod convert;
mod edit;
mod report;

pub use convert::convert;
pub(crate) use edit::graft;
pub use edit::{replace, strip};
pub use report::{Change, ChangeKind, Conversion, target};
