//! The limits that more than one kind of file has.

/// The most bytes that a FlatBuffer can have, since its offsets are 32-bit and signed.
pub const MAX_SIZE: usize = i32::MAX as usize;

/// How many values a tree may have for each byte of its file, unless the caller says otherwise.
/// Real files have fewer than 2.
pub const DEFAULT_MAX_EXPANSION: usize = 64;
