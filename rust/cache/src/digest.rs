//! Computes the XXH3 hashes that a manifest records for tensors and files.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use ttflat_support::files::open_regular;
use ttflat_support::{Result, cancel};
use xxhash_rust::xxh3::Xxh3Default;

const BLOCK: u64 = 256 << 10;

/// Computes the hash of a range of bytes. Callers offer the bytes that they read or write anyway.
/// Bytes that arrive in order are hashed at once, so only the rest has to be read again at the end.
pub(crate) struct Digest {
    hasher: Xxh3Default,
    rest: Range<u64>,
}

impl Digest {
    pub fn new(range: Range<u64>) -> Self {
        Self { hasher: Xxh3Default::new(), rest: range }
    }

    /// Hashes `bytes` if `position` is the first offset not yet hashed, and otherwise ignores them.
    pub fn offer(&mut self, position: u64, bytes: &[u8]) {
        if position == self.rest.start {
            self.hasher.update(bytes);
            self.rest.start += bytes.len() as u64;
        }
    }

    /// The hash of the whole range, in hexadecimal. `read_at` supplies the bytes not yet seen.
    pub fn finish_with(
        &mut self,
        mut read_at: impl FnMut(u64, &mut [u8]) -> Result<()>,
    ) -> Result<String> {
        let mut block = Vec::new();
        while !self.rest.is_empty() {
            cancel::check()?;
            block.resize(BLOCK.min(self.rest.end - self.rest.start) as usize, 0);
            read_at(self.rest.start, &mut block)?;
            self.offer(self.rest.start, &block);
        }
        Ok(self.hex())
    }

    /// Calls [`Self::finish_with`], reading the remaining bytes from `file`.
    pub fn finish(&mut self, file: &mut (impl Read + Seek)) -> Result<String> {
        file.seek(SeekFrom::Start(self.rest.start))?;
        self.finish_with(|_, block| Ok(file.read_exact(block)?))
    }

    fn hex(&self) -> String {
        format!("{:016x}", self.hasher.digest())
    }
}

/// A writer that computes the checksum of the bytes that pass through it.
pub(crate) struct ChecksumWriter<'a> {
    file: &'a mut dyn Write,
    digest: Digest,
}

impl<'a> ChecksumWriter<'a> {
    pub fn new(file: &'a mut dyn Write) -> Self {
        Self { file, digest: Digest::new(0..0) }
    }

    /// Returns the checksum of the written bytes, and their count.
    pub fn finish(self) -> (String, u64) {
        (self.digest.hex(), self.digest.rest.start)
    }
}

impl Write for ChecksumWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.digest.offer(self.digest.rest.start, &bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The checksum of a whole file.
pub(crate) fn checksum(path: &Path) -> Result<String> {
    let mut file = open_regular(path)?;
    let size = file.metadata()?.len();
    Digest::new(0..size).finish(&mut file).map_err(|error| error.in_file(path))
}
