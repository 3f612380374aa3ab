//! Verifies a message by comparing it with one of the same shape that was verified before.
//!
//! The verifier's verdict depends only on the bytes that it reads: offsets, vtables, lengths, tags
//! and text. A message that equals a verified one in those bytes is valid too, and has each of its
//! values at the same position.

use super::message::{check_prefix, root_position};
use super::verify::{Record, verify_with};
use crate::schema::TableDef;

/// A verified message, and which of its bits made it valid.
pub struct Mask {
    message: Box<[u8]>,
    bits: Box<[u8]>,
}

impl Record for &mut [u8] {
    fn read(&mut self, pos: usize, size: usize) {
        self[pos..][..size].fill(0xFF);
    }

    fn read_text(&mut self, pos: usize, text: &[u8]) {
        // Any ASCII character can take the place of another.
        for (bits, byte) in self[pos..].iter_mut().zip(text) {
            *bits |= if byte.is_ascii() { 0x80 } else { 0xFF };
        }
    }
}

impl Mask {
    /// The mask of one whole message, if that is valid.
    pub fn of(message: &[u8], def: &'static TableDef) -> Option<Self> {
        // The copy is what gets verified, in case the original is a mapped file that changes.
        let message: Box<[u8]> = message.into();
        check_prefix(&message).ok()?;
        let mut bits: Box<[u8]> = vec![0; message.len()].into();
        bits[..8].fill(0xFF);
        verify_with(&message, root_position(&message).ok()?, def, &mut bits[..]).ok()?;
        Some(Self { message, bits })
    }

    /// The size of the messages that it fits.
    #[inline]
    pub fn size(&self) -> usize {
        self.message.len()
    }

    /// Whether `bytes` start with a message of this shape.
    #[inline(always)]
    pub fn fits(&self, bytes: &[u8]) -> bool {
        let Some(bytes) = bytes.get(..self.message.len()) else { return false };
        // There is no early exit, so that this is vectorised.
        let mut differing = [0; 16];
        let mut compare = |bytes: &[u8; 16], known: &[u8; 16], bits: &[u8; 16]| {
            for index in 0..16 {
                differing[index] |= (bytes[index] ^ known[index]) & bits[index];
            }
        };
        let known = self.message.as_chunks().0.iter().zip(self.bits.as_chunks().0);
        for (bytes, (known, bits)) in bytes.as_chunks().0.iter().zip(known) {
            compare(bytes, known, bits);
        }
        // The last block may overlap the one before.
        match (bytes.last_chunk(), self.message.last_chunk(), self.bits.last_chunk()) {
            (Some(bytes), Some(known), Some(bits)) => compare(bytes, known, bits),
            _ => return false,
        }
        differing == [0; 16]
    }
}
