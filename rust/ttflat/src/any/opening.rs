//! Opens a program, descriptor, tensor file or batch file, and tells which it is from its contents.

use std::fmt;
use std::path::Path;

use bytes::Bytes;
use ttflat_catalog::batch::load_batch;
use ttflat_catalog::{Binary, OpenOptions};
use ttflat_flat::batch::{Batch, LoadOptions};
use ttflat_support::Result;
use ttflat_support::files::Contents;
use ttflat_support::sniff::{ARROW_MAGIC, Content, by_identifier};
use ttflat_tensor::{Tensor, is_meant_as_tensor};

/// An open `.ttnn`, `.ttm`, `.ttsys` or `.tensorbin` file, or a batch file.
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "callers unwrap it at once")]
pub enum AnyFile {
    /// A `.ttnn`, `.ttm` or `.ttsys` file.
    Binary(Binary),
    /// A `.tensorbin` file.
    Tensor(Tensor),
    /// A batch file.
    Batch(Batch),
}

impl AnyFile {
    /// Like [`open_with`], for the contents of a file, which are not copied. `path` says where the
    /// bytes came from, and appears in errors.
    pub fn from_bytes(
        contents: impl Into<Contents>,
        path: Option<&Path>,
        options: OpenOptions,
    ) -> Result<Self> {
        Self::from_bytes_by(contents.into(), path, |bytes| {
            Binary::from_named_bytes(bytes, path, options)
        })
    }

    fn from_bytes_by(
        contents: Contents,
        path: Option<&Path>,
        open_binary: impl FnOnce(Bytes) -> Result<Binary>,
    ) -> Result<Self> {
        let bytes = contents.bytes().clone();
        let is_named_as_arrow = path.and_then(Content::by_name) == Some(Content::Arrow);
        if bytes.starts_with(ARROW_MAGIC) || is_named_as_arrow && by_identifier(&bytes).is_none() {
            load_batch(contents, path, LoadOptions::default()).map(Self::Batch)
        } else if is_meant_as_tensor(&bytes, path.unwrap_or(Path::new(""))) {
            Tensor::from_bytes(bytes, path).map(Self::Tensor)
        } else {
            open_binary(bytes).map(Self::Binary)
        }
    }
}

impl fmt::Debug for AnyFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary(binary) => f.debug_tuple("Binary").field(&binary.kind()).finish(),
            Self::Tensor(tensor) => f.debug_tuple("Tensor").field(tensor).finish(),
            Self::Batch(batch) => f.debug_tuple("Batch").field(batch).finish(),
        }
    }
}

/// Opens and verifies a file or a pipe. The contents decide its kind, not the name.
pub fn open(path: impl AsRef<Path>) -> Result<AnyFile> {
    open_with(path, OpenOptions::default())
}

/// Like [`open`], with options for a program or descriptor. Any other file ignores the options.
pub fn open_with(path: impl AsRef<Path>, options: OpenOptions) -> Result<AnyFile> {
    let path = path.as_ref();
    AnyFile::from_bytes(Contents::load(path)?, Some(path), options)
}

/// Opens `path` if it is a tensor file or a batch file, and else passes its bytes to `open_binary`.
pub(super) fn open_by(
    path: &Path,
    open_binary: impl FnOnce(Bytes) -> Result<Binary>,
) -> Result<AnyFile> {
    AnyFile::from_bytes_by(Contents::load(path)?, Some(path), open_binary)
}
