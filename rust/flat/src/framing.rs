//! The ways in which a message says where it ends.

use std::fmt;
use std::str::FromStr;

use ttflat_support::{Error, Result, error, quoted};

/// How a message is delimited.
///
/// A message's *buffer* is the part from whose start alignment is counted. A size prefix belongs to
/// the buffer, but the length of [`Self::U32Le`] and [`Self::U32Be`] lies in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// A buffer as FlatBuffers' `Finish` leaves it. Nothing says where the buffer ends.
    Plain,
    /// A buffer as FlatBuffers' `FinishSizePrefixed` leaves it.
    SizePrefixed,
    /// A little-endian length of 4 bytes, and then a plain buffer.
    U32Le,
    /// A big-endian length of 4 bytes, and then a plain buffer.
    U32Be,
}

impl Framing {
    /// Every framing. Those with a length come first.
    pub const ALL: [Self; 4] = [Self::SizePrefixed, Self::U32Le, Self::U32Be, Self::Plain];

    /// The name that `framing=` takes.
    pub fn name(self) -> &'static str {
        ["plain", "size_prefixed", "u32le", "u32be"][self as usize]
    }

    /// Where a message's buffer starts within the message.
    #[inline(always)]
    pub fn buffer_start(self) -> usize {
        if matches!(self, Self::U32Le | Self::U32Be) { 4 } else { 0 }
    }

    /// The position of the offset to the root table within the buffer. A file identifier follows
    /// that offset.
    #[inline(always)]
    pub fn root_offset(self) -> usize {
        if self == Self::SizePrefixed { 4 } else { 0 }
    }

    /// Decodes the first four bytes of a message, which count the bytes after them.
    #[inline(always)]
    pub(crate) fn decode_length(self, bytes: [u8; 4]) -> usize {
        let length = u32::from_le_bytes(bytes);
        (if self == Self::U32Be { length.swap_bytes() } else { length }) as usize
    }

    /// The first four bytes of a message that has `size` bytes in all.
    #[inline(always)]
    pub(crate) fn encode_length(self, size: usize) -> [u8; 4] {
        let length = size as u32 - 4;
        if self == Self::U32Be { length.to_be_bytes() } else { length.to_le_bytes() }
    }

    /// Fails unless messages in this framing can follow one another.
    pub fn require_length(self) -> Result<()> {
        if self != Self::Plain {
            return Ok(());
        }
        Err(error!(
            Value,
            "a plain buffer does not say where it ends, so plain buffers do not make a stream; \
             use a framing with a length: \"size_prefixed\", \"u32le\" or \"u32be\""
        ))
    }
}

impl fmt::Display for Framing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Framing {
    type Err = Error;

    /// Accepts a framing's name in any letter case, and with a hyphen in place of the underscore.
    fn from_str(text: &str) -> Result<Self> {
        let named = |name: &str| Self::ALL.into_iter().find(|framing| framing.name() == name);
        named(text).or_else(|| named(&text.trim().to_ascii_lowercase().replace('-', "_"))).ok_or_else(|| {
            error!(
                Value,
                "expected the framing \"plain\", \"size_prefixed\", \"u32le\" or \"u32be\", found {}",
                quoted(text)
            )
        })
    }
}
