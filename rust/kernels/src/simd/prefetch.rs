//! Prefetches memory in the order of its addresses, whatever the order in which it will be used.
//!
//! One sequential stream loads almost twice as fast as several interleaved ones.

use super::isa::Isa;

/// A cursor over runs of `length` bytes, `stride` apart. The addresses need not be valid.
#[derive(Clone, Copy)]
pub(crate) struct Prefetcher {
    next: *const u8,
    /// The bytes that remain of the current run.
    left: isize,
    length: isize,
    stride: isize,
}

impl Prefetcher {
    /// The first run starts `offset` bytes from the start of `bytes`.
    #[inline(always)]
    pub fn new(bytes: &[u8], offset: isize, length: usize, stride: isize) -> Self {
        let length = length as isize;
        Self { next: bytes.as_ptr().wrapping_offset(offset), left: length, length, stride }
    }

    /// Prefetches the next `bytes`, and moves to the next run at the end of this one.
    #[inline(always)]
    pub fn advance(&mut self, isa: impl Isa, bytes: usize) {
        isa.prefetch_all(self.next, bytes);
        self.next = self.next.wrapping_add(bytes);
        self.left -= bytes as isize;
        if self.left <= 0 {
            // A run that is not aligned reaches into one more cache line.
            isa.prefetch(self.next.wrapping_offset(self.left - 1));
            let jump = self.stride.wrapping_add(self.left - self.length);
            self.next = self.next.wrapping_offset(jump);
            self.left = self.length;
        }
    }
}
