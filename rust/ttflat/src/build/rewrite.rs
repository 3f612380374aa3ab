//! The released paths of what is now in [`crate::rewrite`].

#[doc(hidden)]
pub use crate::rewrite::{Change, ChangeKind, Conversion, convert, replace, strip, target};
