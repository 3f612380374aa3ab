//! The ways to compress a batch file.

use std::fmt;
use std::str::FromStr;

use arrow_ipc::CompressionType;
use ttflat_support::{Error, Result, error, quoted};

/// The most bytes that one compressed record batch may take in memory.
pub const MAX_DECOMPRESSED: usize = 1 << 30;

/// How the record batches of a batch file are compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// Zstandard, which gives the smaller files.
    Zstd,
    /// LZ4's frame format, which is the quicker.
    Lz4,
}

impl Compression {
    /// The name that `compression=` takes.
    pub fn name(self) -> &'static str {
        ["zstd", "lz4"][self as usize]
    }

    pub(super) fn codec(self) -> CompressionType {
        [CompressionType::ZSTD, CompressionType::LZ4_FRAME][self as usize]
    }
}

impl fmt::Display for Compression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Compression {
    type Err = Error;

    /// Accepts a compression's name in any letter case.
    fn from_str(text: &str) -> Result<Self> {
        let is_named = |codec: &Self| codec.name().eq_ignore_ascii_case(text.trim());
        [Self::Zstd, Self::Lz4].into_iter().find(is_named).ok_or_else(|| {
            error!(Value, "expected the compression \"zstd\" or \"lz4\", found {}", quoted(text))
        })
    }
}
