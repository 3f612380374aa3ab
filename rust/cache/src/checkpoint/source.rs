//! Where the bytes of a plain array come from.
//!
//! Files are read rather than mapped, since mapped pages would count as resident until the end,
//! and a file that shrinks under a map ends the process.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use bytes::Bytes;
use ttflat_support::files::SourceFile;
use ttflat_support::{Error, Result, error};

use crate::{Control, Entry};

/// The bytes of one array. Every read starts and ends between two elements.
pub(crate) trait ByteSource: Send {
    /// Fills `out` with the bytes that start at `offset`.
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()>;

    /// Fails if a file behind these bytes has changed, so that they may be a mix of two versions.
    fn verify(&self) -> Result<()>;
}

impl ByteSource for Cow<'_, [u8]> {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let part = self.get(offset as usize..).and_then(|rest| rest.get(..out.len()));
        out.copy_from_slice(part.ok_or_else(|| error!(Value, "the array is too short"))?);
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        Ok(())
    }
}

impl ByteSource for Bytes {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        Cow::Borrowed(&self[..]).read_at(offset, out)
    }

    fn verify(&self) -> Result<()> {
        Ok(())
    }
}

/// The stored bytes of a checkpoint's tensor.
pub(super) struct FileBytes {
    source: SourceFile,
    original: File,
    /// The original, or a decompressed copy of a member of it.
    data: File,
    start: u64,
}

impl FileBytes {
    pub fn open(entry: &Entry, control: &Control) -> Result<Self> {
        let source = SourceFile::with_version(entry.path.clone(), entry.stamp);
        let original = source.open()?;
        let (data, start) = match &entry.member {
            Some(member) => member.open(&original, control)?,
            None => (original.try_clone()?, 0),
        };
        Ok(Self { source, original, data, start: start + entry.offset })
    }
}

impl ByteSource for FileBytes {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let position = SeekFrom::Start(self.start + offset);
        self.data.seek(position).and_then(|_| self.data.read_exact(out)).or_else(|cause| {
            self.verify()?;
            Err(Error::from(cause).in_file(self.source.path()))
        })
    }

    fn verify(&self) -> Result<()> {
        self.source.verify(&self.original)
    }
}
