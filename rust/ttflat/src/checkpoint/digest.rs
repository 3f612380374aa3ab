//! XXH3 of a range of a file.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use super::Control;
use super::source::open_regular;
use crate::Result;

const BLOCK: u64 = 256 << 10;

/// Hashes the bytes that pass by in order, so that only the rest has to be read again.
pub(super) struct Digest {
    hasher: Xxh3Default,
    rest: Range<u64>,
}

impl Digest {
    pub fn new(range: Range<u64>) -> Self {
        Self { hasher: Xxh3Default::new(), rest: range }
    }

    /// Offers the bytes at `position`.
    pub fn offer(&mut self, position: u64, bytes: &[u8]) {
        if position == self.rest.start {
            self.hasher.update(bytes);
            self.rest.start += bytes.len() as u64;
        }
    }

    /// The 64-bit hash of the whole range, in hexadecimal.
    pub fn finish(&mut self, file: &mut (impl Read + Seek), control: &Control) -> Result<String> {
        let mut block = Vec::new();
        file.seek(SeekFrom::Start(self.rest.start))?;
        while !self.rest.is_empty() {
            control.check()?;
            block.resize(BLOCK.min(self.rest.end - self.rest.start) as usize, 0);
            file.read_exact(&mut block)?;
            self.offer(self.rest.start, &block);
        }
        Ok(format!("{:016x}", self.hasher.digest()))
    }
}

/// The checksum of a whole file.
pub(super) fn checksum(path: &Path, control: &Control) -> Result<String> {
    let (mut file, size) = open_regular(path)?;
    Digest::new(0..size).finish(&mut file, control).map_err(|error| error.in_file(path))
}
