//! Reads a FlatBuffers schema, from its text (`.fbs`) or from its compiled form (`.bfbs`).
//!
//! Both readers build [`Declarations`], which `check` validates and `print` turns into a listing.

mod bfbs;
mod check;
mod fbs;
pub mod limits;
mod model;
mod print;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use ttflat_support::{Result, files};

pub use bfbs::read_bfbs;
pub use model::Declarations;

/// Reads the `.fbs` or `.bfbs` file at `path`. Its contents tell which of the two it is.
///
/// An included file is looked for beside the file that includes it, then in the folders of
/// `include`, and then beside `path`.
pub fn read_path(path: &Path, include: &[PathBuf]) -> Result<Declarations> {
    read(&files::load(path)?, Some(path), include).map_err(|error| error.in_file(path))
}

/// Like [`read_path`], for a schema in memory. Its includes are looked for only in `include`.
pub fn read_bytes(bytes: &[u8], include: &[PathBuf]) -> Result<Declarations> {
    read(bytes, None, include)
}

fn read(bytes: &[u8], path: Option<&Path>, include: &[PathBuf]) -> Result<Declarations> {
    if bfbs::is_compiled(bytes) { read_bfbs(bytes) } else { fbs::read(bytes, path, include) }
}
