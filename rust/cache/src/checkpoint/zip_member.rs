//! One file in a zip archive.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use flate2::read::DeflateDecoder;
use serde::{Deserialize, Serialize};
use ttflat_support::{Error, Result, error};

use crate::Control;

/// Where a `.npy` lies in a `.npz`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub start: u64,
    pub stored_size: u64,
    pub size: u64,
    pub is_deflated: bool,
    pub crc: u32,
}

/// Damage in an archive shows as an I/O error that did not come from the system.
pub(super) fn damaged(cause: impl Into<io::Error>) -> Error {
    match cause.into() {
        cause if cause.raw_os_error().is_some() => cause.into(),
        cause => error!(Format, "this .npz archive is damaged: {cause}"),
    }
}

fn in_temporary(cause: io::Error) -> Error {
    Error::from(cause).in_file(&*std::env::temp_dir())
}

impl Member {
    /// Checks its CRC, and gives a file and the position where it lies uncompressed.
    pub fn open(&self, mut archive: &File, control: &Control) -> Result<(File, u64)> {
        archive.seek(SeekFrom::Start(self.start))?;
        let stored = archive.take(self.stored_size);
        if !self.is_deflated {
            self.copy(stored, io::sink(), control)?;
            return Ok((archive.try_clone()?, self.start));
        }
        // On disk, so that it can be read in any order without being held in memory.
        let inflated = tempfile::tempfile().map_err(in_temporary)?;
        self.copy(DeflateDecoder::new(stored), &inflated, control)?;
        Ok((inflated, 0))
    }

    fn copy(&self, from: impl Read, mut to: impl Write, control: &Control) -> Result<()> {
        let mut from = flate2::CrcReader::new(from.take(self.size));
        let mut block = vec![0; 256 << 10];
        while let read @ 1.. = from.read(&mut block).map_err(damaged)? {
            control.check()?;
            to.write_all(&block[..read]).map_err(in_temporary)?;
        }
        match from.crc().sum() == self.crc && from.get_ref().limit() == 0 {
            true => Ok(()),
            false => Err(damaged(io::Error::other("a member's checksum does not match"))),
        }
    }
}
