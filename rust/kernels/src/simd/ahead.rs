//! Fetches memory in the order in which it lies, whatever the order in which it will be used.
//!
//! One stream comes in almost twice as fast as several that take turns.

use super::Isa;

/// A cursor over runs of `length` bytes, `stride` apart. None of them need exist.
#[derive(Clone, Copy)]
pub(crate) struct Ahead {
    next: *const u8,
    /// What remains of the current run.
    left: isize,
    length: isize,
    stride: isize,
}

impl Ahead {
    /// The first run starts `offset` bytes from the start of `bytes`.
    #[inline(always)]
    pub fn new(bytes: &[u8], offset: isize, length: usize, stride: isize) -> Self {
        let length = length as isize;
        Self { next: bytes.as_ptr().wrapping_offset(offset), left: length, length, stride }
    }

    /// Fetches the next `bytes`, or all that is left of the run.
    #[inline(always)]
    pub fn fetch(&mut self, isa: impl Isa, bytes: usize) {
        isa.prefetch_all(self.next, bytes);
        (self.next, self.left) = (self.next.wrapping_add(bytes), self.left - bytes as isize);
        if self.left <= 0 {
            // A run that does not start a line ends in one more.
            isa.prefetch(self.next.wrapping_offset(self.left - 1));
            let jump = self.stride.wrapping_add(self.left - self.length);
            (self.next, self.left) = (self.next.wrapping_offset(jump), self.length);
        }
    }
}
