//! Memory that messages are added to, one after another.

use std::cmp::Ordering;

use ttflat_support::Result;

use super::arena::Pages;

/// A projection from a few rows may be far off, so no step grows the memory by more than this
/// factor, or by more than half the number of rows so far.
const MAX_GROWTH: usize = 32;

/// Bytes that can be replaced by more. Those that are never written should cost nothing.
pub trait Memory: Send {
    /// All of them.
    fn bytes(&mut self) -> &mut [u8];

    /// Makes them at least `size`, of which the first `kept` stay as they are.
    fn grow(&mut self, size: usize, kept: usize) -> Result<()>;
}

impl Memory for Pages {
    fn bytes(&mut self) -> &mut [u8] {
        self.as_mut()
    }

    fn grow(&mut self, size: usize, kept: usize) -> Result<()> {
        let old = std::mem::replace(self, Self::new(size)?);
        self.as_mut()[..kept].copy_from_slice(&old.as_ref()[..kept]);
        Ok(())
    }
}

/// Adds messages to some [`Memory`]. It grows that by what the rows so far predict for all rows.
pub struct Output<'m> {
    memory: &'m mut dyn Memory,
    size: usize,
    rows: usize,
    expected_rows: usize,
}

impl<'m> Output<'m> {
    /// An output that starts at the first byte of `memory`.
    pub fn new(memory: &'m mut dyn Memory) -> Self {
        Self { memory, size: 0, rows: 0, expected_rows: 0 }
    }

    /// The bytes of its messages.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Notes that about so many more rows will come.
    pub fn expect(&mut self, rows: usize) {
        self.expected_rows = self.expected_rows.max(self.rows.saturating_add(rows));
    }

    /// Adds one message.
    #[inline]
    pub(super) fn push(&mut self, message: &[u8]) -> Result<()> {
        self.room(message.len(), 1)?.copy_from_slice(message);
        self.advance(message.len(), 1);
        Ok(())
    }

    /// The `size` bytes for so many further rows. They count after [`Self::advance`].
    #[inline]
    pub(super) fn room(&mut self, size: usize, rows: usize) -> Result<&mut [u8]> {
        let end = self.size + size;
        if self.memory.bytes().len() < end {
            self.grow(end, self.rows + rows)?;
        }
        Ok(&mut self.memory.bytes()[self.size..end])
    }

    #[inline]
    pub(super) fn advance(&mut self, size: usize, rows: usize) {
        self.size += size;
        self.rows += rows;
    }

    #[cold]
    fn grow(&mut self, size: usize, rows: usize) -> Result<()> {
        let generous = match rows.cmp(&self.expected_rows) {
            Ordering::Less => {
                let projected = size.div_ceil(rows.max(1)).saturating_mul(self.expected_rows);
                let most = size.saturating_mul((rows / 2).clamp(2, MAX_GROWTH));
                // A step that cannot reach the projected size is a whole fraction of it, so that
                // the step which does reach it has little to copy.
                let mut step = projected.saturating_add(projected / 4);
                while step / MAX_GROWTH > size {
                    step /= MAX_GROWTH / 2;
                }
                step.min(most)
            }
            Ordering::Equal => size,
            Ordering::Greater => size.saturating_mul(2),
        };
        let modest = size.saturating_add(size / 16);
        match self.memory.grow(generous, self.size) {
            Err(_) if modest < generous => self.memory.grow(modest, self.size),
            grown => grown,
        }
    }
}
