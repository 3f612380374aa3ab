//! Maps files, and writes them whole or not at all.
//!
//! [`save`] and [`save_bytes`] take any bytes. Like every ttflat function that saves a file, they
//! refuse to replace a file of another kind.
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
use std::path::{Path, PathBuf};

use bytes::Bytes;
use ttflat_catalog::Kind;
pub use ttflat_support::files::{
    Contents, OutputFile, STANDARD_OUTPUT, Walk, check_inputs, check_kind, content_of,
    is_standard_output, load_regular, same_file, walk,
};
pub use ttflat_support::sniff::Content;
use ttflat_support::{Result, error, files, quoted};

/// Returns the contents of a file or a pipe. A file is mapped unless it is small, and no file
/// descriptor stays open.
pub fn load(path: impl AsRef<Path>) -> Result<Bytes> {
    files::load(path.as_ref())
}

/// Writes a file whole or not at all. If it replaces a file, memory maps of the old file stay
/// valid.
pub fn save(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    files::save(path.as_ref(), write)
}

/// Like [`save`], for contents that are already in memory.
pub fn save_bytes(path: impl AsRef<Path>, contents: &[u8]) -> Result<()> {
    files::save_bytes(path.as_ref(), contents)
}

/// Which of ttflat's four kinds the file at `path` is, by its first bytes: `ttnn`, `ttm`, `ttsys`
/// or `tensorbin`. `None` for any other file, and for anything but a regular file.
pub fn kind_of(path: impl AsRef<Path>) -> Option<&'static str> {
    match content_of(path.as_ref())? {
        Content::Tensor => Some("tensorbin"),
        content => Kind::of_content(content).map(Kind::name),
    }
}

/// Whether a file in a folder counts as a batch file, even a damaged one. It must have the suffix
/// of an Arrow file, and must not be the Arrow table of some other program.
pub fn is_batch_file(path: &Path) -> bool {
    Content::by_name(path) == Some(Content::Arrow) && content_of(path) != Some(Content::Arrow)
}

/// Replaces a regular file of any kind with an empty one. As with [`save`], a link is followed, the
/// file keeps its permissions, and memory maps of the old file stay valid.
pub fn clear(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let cleared =
        files::open_regular(path).and_then(|_| files::replace(&path.canonicalize()?, |_| Ok(())));
    cleared.map_err(|error| error.in_file(path))
}

/// The kind of program or descriptor that the suffix of `path` names, if it names one.
pub fn kind_by_name(path: impl AsRef<Path>) -> Option<Kind> {
    Kind::of_content(Content::by_name(path.as_ref())?)
}

/// Fails if `output` is one of `inputs`, or is an existing file of the wrong kind. `suffix`, such
/// as `json`, names the kind that will be written. Saving checks the kind too, but only after the
/// work is done.
pub fn check_output(output: &Path, suffix: Option<&str>, inputs: &[PathBuf]) -> Result<()> {
    check_inputs(output, inputs)?;
    let Some(suffix) = suffix else { return Ok(()) };
    match Content::by_suffix(suffix.trim_start_matches('.')) {
        Some(content) => check_kind(output, content),
        None => Err(error!(
            Value,
            "expected a suffix such as \"ttnn\" or \"json\", found {}",
            quoted(suffix)
        )),
    }
}

/// Like [`check_output`], for an `output` that is a new version of the file `original`. The output
/// may replace `original`.
pub fn check_rewrite(output: &Path, original: &Path, inputs: &[PathBuf]) -> Result<()> {
    // Rewriting in place is safe because the file is replaced by a rename. Standard output is
    // written directly, so it must not be redirected to the original.
    if same_file(output, original) && !is_standard_output(output) {
        return Ok(());
    }
    check_inputs(output, [original])?;
    check_output(output, kind_of(original), inputs)
}
