//! The hash functions that a schema can name with the attribute `hash`. An integer field with such
//! a function also takes a string, and stores the string's hash.

use std::fmt;

/// A Fowler-Noll-Vo hash: `fnv1` or `fnv1a`, of 16, 32 or 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StringHash {
    /// Whether each byte is mixed in before the multiplication, as in `fnv1a`.
    is_alternate: bool,
    bits: u8,
}

impl StringHash {
    /// Parses a name such as `fnv1a_32`.
    pub(super) fn named(name: &str) -> Option<Self> {
        let (function, bits) = name.split_once('_')?;
        let bits = bits.parse().ok().filter(|bits| matches!(bits, 16 | 32 | 64))?;
        matches!(function, "fnv1" | "fnv1a")
            .then(|| Self { is_alternate: function == "fnv1a", bits })
    }

    /// The size of a hash in bytes.
    pub(super) fn size(self) -> usize {
        usize::from(self.bits / 8)
    }

    /// The wire value for `text`.
    pub fn of(self, text: &str) -> u64 {
        // FlatBuffers' 64-bit start value differs from the published one, 0xcbf29ce484222325.
        let (start, prime): (u64, u64) = match self.bits {
            64 => (0xcbf2_9ce4_8422_2645, 0x100_0000_01b3),
            _ => (0x811c_9dc5, 0x0100_0193),
        };
        // flatc hashes a C string, which ends at the first zero byte.
        let bytes = text.bytes().take_while(|&byte| byte != 0);
        let hash = bytes.map(u64::from).fold(start, |hash, byte| match self.is_alternate {
            true => (hash ^ byte).wrapping_mul(prime),
            false => hash.wrapping_mul(prime) ^ byte,
        });
        match self.bits {
            16 => (hash >> 16 ^ hash) & 0xffff,
            32 => hash & 0xffff_ffff,
            _ => hash,
        }
    }
}

impl fmt::Display for StringHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fnv1{}_{}", if self.is_alternate { "a" } else { "" }, self.bits)
    }
}
