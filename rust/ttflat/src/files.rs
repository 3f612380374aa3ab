//! Maps files, and writes them whole or not at all.
//!
//! [`save`] and [`save_bytes`] take any bytes. Like every output, they refuse to replace a file of
//! another kind.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("notes.txt");
//! ttflat::files::save_bytes(&path, b"first")?;
//! let failed = ttflat::files::save(&path, |file| {
//!     file.write_all(b"half of the second")?;
//!     Err(ttflat::error!(Value, "something went wrong"))
//! });
//! assert!(failed.is_err());
//! assert_eq!(ttflat::files::load(&path)?, "first");
//! # Ok::<(), ttflat::Error>(())
//! ```

use std::io::Write;
use std::path::Path;

use bytes::Bytes;
pub use ttflat_support::files::{
    STANDARD_OUTPUT, check_inputs, check_kind, content_of, is_standard_output, load_regular,
    same_file,
};
pub use ttflat_support::sniff::Content;
use ttflat_support::{Result, files};

/// The contents of a file or a pipe. A file is mapped unless it is small. No descriptor stays open.
pub fn load(path: impl AsRef<Path>) -> Result<Bytes> {
    files::load(path.as_ref())
}

/// Writes a file whole or not at all. Maps of the file that it replaces stay valid.
pub fn save(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    files::save(path.as_ref(), write)
}

/// [`save`] for contents that are already in memory.
pub fn save_bytes(path: impl AsRef<Path>, contents: &[u8]) -> Result<()> {
    files::save_bytes(path.as_ref(), contents)
}
