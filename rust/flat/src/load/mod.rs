//! Reads a FlatBuffers schema, from its text (`.fbs`) or from its compiled form (`.bfbs`).
//!
//! Both readers build [`Declarations`], which `check` validates and `print` turns into a listing.
//! `loaded` links that listing into a schema.

mod bfbs;
mod check;
mod fbs;
mod loaded;
mod model;
mod print;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use ttflat_support::{Result, files};

use crate::schema::Schema;

pub use bfbs::read_bfbs;
pub use loaded::LoadedSchema;
pub use model::Declarations;

/// Loads the `.fbs` or `.bfbs` file at `path`. An included file is looked for beside the file that
/// includes it, then in the folders of `include`, and then beside `path`.
///
/// Loading the same types again gives the same schema, and takes no more memory.
pub fn from_path(path: impl AsRef<Path>, include: &[PathBuf]) -> Result<Schema> {
    let path = path.as_ref();
    LoadedSchema::of(&read_path(path, include)?).map_err(|error| error.in_file(path))
}

/// Loads a `.fbs` or a `.bfbs` that is in memory. Its includes are looked for only in `include`.
pub fn from_bytes(bytes: &[u8], include: &[PathBuf]) -> Result<Schema> {
    LoadedSchema::of(&read_bytes(bytes, include)?)
}

/// The files that the schema at `path` includes, directly or not, in any order.
pub fn included_files(path: &Path, include: &[PathBuf]) -> Result<Vec<PathBuf>> {
    Ok(read_path(path, include)?.included)
}

/// Reads the `.fbs` or `.bfbs` file at `path`. Its contents tell which of the two it is.
pub fn read_path(path: &Path, include: &[PathBuf]) -> Result<Declarations> {
    read(&files::load(path)?, Some(path), include).map_err(|error| error.in_file(path))
}

/// Like [`read_path`], for a schema in memory.
pub fn read_bytes(bytes: &[u8], include: &[PathBuf]) -> Result<Declarations> {
    read(bytes, None, include)
}

fn read(bytes: &[u8], path: Option<&Path>, include: &[PathBuf]) -> Result<Declarations> {
    if bfbs::is_compiled(bytes) { read_bfbs(bytes) } else { fbs::read(bytes, path, include) }
}
