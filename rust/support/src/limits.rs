//! Limits that apply to several kinds of file.

/// The most bytes that a FlatBuffer can have, since its offsets are 32-bit and signed.
pub const MAX_SIZE: usize = i32::MAX as usize;

/// The default limit on how many values a reader may visit for each byte of a file. The limit is
/// needed because shared tables let a small file describe a huge tree. Real files have fewer than 2
/// values for each byte.
pub const DEFAULT_MAX_EXPANSION: usize = 64;
