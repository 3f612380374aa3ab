//! Plain arrays: their headers, their regions and their digests.

pub(crate) mod digest;
pub(crate) mod grid;
pub(crate) mod header;
