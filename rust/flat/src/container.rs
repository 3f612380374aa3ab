//! tt-xla's `TTSERv00` container: two MLIR texts and a `.ttnn`.

use bytes::Bytes;
use ttflat_support::{Result, error};

use crate::read::bits_at;

const MAGIC: &[u8] = b"TTSERv00";
const PARTS: [&str; 3] = ["ttir", "ttnn", "binary"];

/// The magic, then an offset and a size for each part. Offsets count from its end.
const HEADER_SIZE: usize = 56;

pub struct Container {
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
            let at = MAGIC.len() + 16 * index;
            let (offset, size, name) =
                (bits_at(&bytes, at, 8)?, bits_at(&bytes, at + 8, 8)?, PARTS[index]);
            let (end, found) =
                (offset.saturating_add(size).saturating_add(HEADER_SIZE as u64), bytes.len());
            if end > found as u64 {
                let error = error!(
                    Format,
                    "truncated: expected the container's {name} to end at {end}, found {found} bytes"
                );
                return Err(error.at(at));
            }
            Ok((name, bytes.slice((end - size) as usize..end as usize)))
        };
        Ok(Self { texts: vec![part(0)?, part(1)?], binary: part(2)?.1 })
    }
}
