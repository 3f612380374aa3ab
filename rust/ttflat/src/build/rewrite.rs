//! Makes a new file from an old one.

pub use ttflat_program::rewrite::{
    Change, ChangeKind, Conversion, convert, replace, strip, target,
};
