//! tt-xla's `TTSERv00` container: two MLIR texts and a `.ttnn`.

use bytes::Bytes;
use ttflat_support::{Result, error};

use crate::read::bits_at;

const MAGIC: &[u8] = b"TTSERv00";
const PARTS: [&str; 3] = ["ttir", "ttnn", "binary"];

/// The magic, then an offset and a size for each part. Offsets count from its end.
const HEADER_SIZE: usize = 56;

pub(crate) struct Container {
    pub binary: Bytes,
    pub texts: Vec<(&'static str, Bytes)>,
}

impl Container {
    /// Bytes that are no container are taken to be the binary itself.
    pub fn open(bytes: Bytes) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Ok(Self { binary: bytes, texts: Vec::new() });
        }
        let part = |index: usize| {
            let entry = MAGIC.len() + 16 * index;
            let offset = bits_at(&bytes, entry, 8)?;
            let size = bits_at(&bytes, entry + 8, 8)?;
            let end = offset.saturating_add(size).saturating_add(HEADER_SIZE as u64);
            if end > bytes.len() as u64 {
                let expected = format!("the container's {} to end at {end}", PARTS[index]);
                let error =
                    error!(Format, "truncated: expected {expected}, found {} bytes", bytes.len());
                return Err(error.at(entry));
            }
            Ok(bytes.slice((end - size) as usize..end as usize))
        };
        Ok(Self { texts: vec![(PARTS[0], part(0)?), (PARTS[1], part(1)?)], binary: part(2)? })
    }
}
