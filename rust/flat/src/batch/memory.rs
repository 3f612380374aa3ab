//! Memory for large results: huge pages, an arena for Arrow buffers, and a growing output for
//! messages.
//!
//! The first touch of fresh memory was measured at 1,150 ns per KiB with 4 KiB pages, and at 90 ns
//! with huge pages. With small pages, those page faults cost more than all other work on a message,
//! so large results use huge pages instead of `Vec`s.

use std::cmp::Ordering;

use bytes::Bytes;
use memmap2::MmapMut;
use ttflat_support::{Result, allocate, error};

use crate::write::Message;

const HUGE_PAGE: usize = 2 << 20;

/// An allocation of at least this many bytes uses huge pages. One fault for a huge page is then
/// faster than the faults for all the small pages that it replaces.
const HUGE_FROM: usize = 256 << 10;

/// A block of zeroed memory that is aligned for any numeric type.
pub(super) enum Pages {
    Heap(Vec<u64>),
    /// An anonymous map, and the offset of its first huge page.
    Mapped(MmapMut, usize),
}

impl Default for Pages {
    fn default() -> Self {
        Self::Heap(Vec::new())
    }
}

impl Pages {
    /// Allocates at least `size` bytes. They use no physical memory until they are touched.
    pub fn new(size: usize) -> Result<Self> {
        if size < HUGE_FROM {
            return Ok(Self::Heap(allocate::zeroed(size.div_ceil(8))?));
        }
        let refusal = |_| error!(OutOfMemory, "cannot allocate {size} bytes");
        let room = (size.div_ceil(HUGE_PAGE) + 1).saturating_mul(HUGE_PAGE);
        let map = MmapMut::map_anon(room).map_err(refusal)?;
        #[cfg(target_os = "linux")]
        let _only_advice = map.advise(memmap2::Advice::HugePage);
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self::Mapped(map, start))
    }

    /// Like [`Self::new`], for memory of which many small blocks may be kept at once. Rounding each
    /// of those up to a huge page would waste most of it.
    pub fn snug(size: usize) -> Result<Self> {
        if size < 4 * HUGE_PAGE {
            Ok(Self::Heap(allocate::zeroed(size.div_ceil(8))?))
        } else {
            Self::new(size)
        }
    }
}

impl AsRef<[u8]> for Pages {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Heap(words) => bytemuck::cast_slice(words),
            Self::Mapped(map, start) => &map[*start..][..map.len() - HUGE_PAGE],
        }
    }
}

impl AsMut<[u8]> for Pages {
    #[inline]
    fn as_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(words) => bytemuck::cast_slice_mut(words),
            Self::Mapped(map, start) => {
                let len = map.len() - HUGE_PAGE;
                &mut map[*start..][..len]
            }
        }
    }
}

/// A range of bytes in an [`Arena`]. The default region is empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    pub segment: usize,
    pub start: usize,
    pub len: usize,
}

/// A bump allocator for zeroed regions. It never moves or frees a region.
#[derive(Default)]
pub(super) struct Arena {
    /// Each segment, with the number of its bytes that are in use.
    segments: Vec<(Pages, usize)>,
    /// The minimum size of the next segment.
    next_size: usize,
}

impl Arena {
    /// Allocates `len` zeroed bytes, aligned to 8.
    #[inline]
    fn allocate(&mut self, len: usize) -> Result<Region> {
        let size = len.next_multiple_of(8);
        if self.segments.last().is_none_or(|(pages, used)| pages.as_ref().len() - used < size) {
            self.add_segment(size)?;
        }
        let segment = self.segments.len() - 1;
        let used = &mut self.segments[segment].1;
        *used += size;
        Ok(Region { segment, start: *used - size, len })
    }

    #[cold]
    fn add_segment(&mut self, size: usize) -> Result<()> {
        /// Segments stop doubling at this size, because larger ones would only waste address space.
        const MAX_SEGMENT_SIZE: usize = 64 << 20;
        let pages = Pages::new(size.max(self.next_size).max(1024))?;
        self.next_size = (2 * pages.as_ref().len()).min(MAX_SEGMENT_SIZE);
        self.segments.push((pages, 0));
        Ok(())
    }

    #[inline]
    pub fn get_mut(&mut self, region: Region) -> &mut [u8] {
        let segment = self.segments.get_mut(region.segment);
        segment.map_or(&mut [], |(pages, _)| &mut pages.as_mut()[region.start..][..region.len])
    }

    /// Makes `region` at least `len` bytes long, and returns its bytes. If the region has to move,
    /// its new size is at least `expected` and at least twice its old size.
    #[inline]
    pub fn grow(&mut self, region: &mut Region, len: usize, expected: usize) -> Result<&mut [u8]> {
        if region.len < len {
            let old =
                std::mem::replace(region, self.allocate(len.max(expected).max(2 * region.len))?);
            let (earlier, last) = self.segments.split_at_mut(region.segment);
            let (before, new) = last[0].0.as_mut().split_at_mut(region.start);
            let source = earlier.get(old.segment).map_or(&*before, |(pages, _)| pages.as_ref());
            new[..old.len].copy_from_slice(&source[old.start..][..old.len]);
        }
        Ok(self.get_mut(*region))
    }

    /// Returns the segments as immutable buffers. [`Region::segment`] is an index into them.
    pub fn freeze(self) -> Vec<Bytes> {
        self.segments.into_iter().map(|(pages, _)| Bytes::from_owner(pages)).collect()
    }
}

/// The largest factor by which an [`Output`] may grow at once, because a size estimate from a few
/// rows may be far too high. While there are few rows, the limit is lower: half the number of rows,
/// but at least 2.
const MAX_GROWTH: usize = 32;

/// Rows of this mean size may grow an [`Output`] by [`MAX_GROWTH`] from the start. Such memory is
/// mapped, so its unused part costs nothing, whereas each step of growth copies the rows again.
const LARGE_ROW: usize = 32 << 10;

/// A growable buffer for an [`Output`]. Bytes that are never written should use no physical memory.
pub trait OutputMemory: Send {
    /// The whole buffer.
    fn bytes(&mut self) -> &mut [u8];

    /// Grows the buffer to at least `size` bytes, and preserves its first `kept` bytes.
    fn grow(&mut self, size: usize, kept: usize) -> Result<()>;
}

impl OutputMemory for Pages {
    fn bytes(&mut self) -> &mut [u8] {
        self.as_mut()
    }

    fn grow(&mut self, size: usize, kept: usize) -> Result<()> {
        let old = std::mem::replace(self, Self::new(size)?);
        self.as_mut()[..kept].copy_from_slice(&old.as_ref()[..kept]);
        Ok(())
    }
}

/// Appends messages to an [`OutputMemory`]. When the memory is full, it grows towards an estimate
/// of the final size, which is based on the mean size of the rows so far.
pub struct Output<'m> {
    memory: &'m mut dyn OutputMemory,
    size: usize,
    rows: usize,
    expected_rows: usize,
}

impl<'m> Output<'m> {
    /// An output that starts at the first byte of `memory`.
    pub fn new(memory: &'m mut dyn OutputMemory) -> Self {
        Self { memory, size: 0, rows: 0, expected_rows: 0 }
    }

    /// The total size in bytes of the messages so far.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of messages so far.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Announces that about `rows` more rows will come, which improves the size estimate.
    pub fn expect(&mut self, rows: usize) {
        self.expected_rows = self.expected_rows.max(self.rows.saturating_add(rows));
    }

    /// Adds one message.
    #[inline]
    pub fn push(&mut self, message: &[u8]) -> Result<()> {
        self.room(message.len(), 1)?.copy_from_slice(message);
        self.advance(message.len(), 1);
        Ok(())
    }

    /// Adds a message that a writer has just finished.
    #[inline(always)]
    pub(super) fn push_message(&mut self, message: Message<'_>) -> Result<()> {
        message.copy_to(self.room(message.size(), 1)?);
        self.advance(message.size(), 1);
        Ok(())
    }

    /// Returns `size` bytes in which to write `rows` more rows. The bytes become part of the output
    /// only when [`Self::advance`] is called.
    #[inline]
    pub(super) fn room(&mut self, size: usize, rows: usize) -> Result<&mut [u8]> {
        let end = self.size.saturating_add(size);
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
                let factor = if size / rows.max(1) >= LARGE_ROW { MAX_GROWTH } else { rows / 2 };
                let most = size.saturating_mul(factor.clamp(2, MAX_GROWTH));
                // If the projected size is too far off to reach at once, grow to a fraction of it
                // from which later steps can reach it exactly. The last step is then a large one,
                // so it has little to copy.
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
