//! Memory for large results, in few and large pages.
//!
//! Touching fresh memory in pages of 4 KiB took 1,150 ns a KiB where this was measured, and in huge
//! pages 90 ns. That is more than all other work on a message, so results are not put into `Vec`s.

use bytes::Bytes;
use memmap2::MmapMut;
use ttflat_support::{Result, allocate, error};

const HUGE_PAGE: usize = 2 << 20;

/// From this size on, one huge page is quicker to touch than the small ones.
const HUGE_FROM: usize = 256 << 10;

/// Zeroed bytes that are aligned for any number.
pub(super) enum Pages {
    Heap(Vec<u64>),
    /// A map, and where its first huge page starts.
    Mapped(MmapMut, usize),
}

impl Default for Pages {
    fn default() -> Self {
        Self::Heap(Vec::new())
    }
}

impl Pages {
    /// At least `size` bytes. They cost no memory until they are touched.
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

/// Some bytes of an [`Arena`]. The default has none.
#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    pub segment: usize,
    pub start: usize,
    pub len: usize,
}

/// Hands out zeroed regions one after another, and never moves or frees one.
#[derive(Default)]
pub(super) struct Arena {
    /// Each has the number of its bytes that are handed out.
    segments: Vec<(Pages, usize)>,
    /// The least size of the next segment.
    next_size: usize,
}

impl Arena {
    /// `len` zeros, aligned to 8.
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
        /// Larger segments would only claim more address space than is needed.
        const MAX_GROWTH: usize = 64 << 20;
        let pages = Pages::new(size.max(self.next_size).max(1024))?;
        self.next_size = (2 * pages.as_ref().len()).min(MAX_GROWTH);
        self.segments.push((pages, 0));
        Ok(())
    }

    #[inline]
    pub fn get_mut(&mut self, region: Region) -> &mut [u8] {
        let segment = self.segments.get_mut(region.segment);
        segment.map_or(&mut [], |(pages, _)| &mut pages.as_mut()[region.start..][..region.len])
    }

    /// The bytes of `region`, after making them at least `len`. If it has to move for that, it gets
    /// the `expected` bytes, and at least twice as many as before.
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

    /// Its segments, which a [`Region`] indexes.
    pub fn freeze(self) -> Vec<Bytes> {
        self.segments.into_iter().map(|(pages, _)| Bytes::from_owner(pages)).collect()
    }
}
