//! Memory for large results, and a pool that keeps it for reuse.
//!
//! The operating system zeroes each fresh page, which can take a third as long as packing data into
//! the page. To avoid that cost, a dropped [`Buffer`] gives its memory to a pool, and
//! [`Buffer::recycled`] reuses that memory.

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use bytes::Bytes;
use memmap2::MmapMut;
use ttflat_support::{Result, allocate, error};

const HUGE_PAGE: usize = 2 << 20;

/// How many bytes the pool may hold, unless `TTFLAT_POOL_MB` says otherwise.
const DEFAULT_POOL_BYTES: usize = 300_000_000;

static POOL: BufferPool = BufferPool::new();

/// Anonymous memory maps that are not in use, oldest first.
///
/// No thread ever waits for the lock: if the lock is taken, the thread skips the pool. This keeps a
/// child process from hanging if it was forked while another thread held the lock.
struct BufferPool(Mutex<VecDeque<MmapMut>>);

impl BufferPool {
    const fn new() -> Self {
        Self(Mutex::new(VecDeque::new()))
    }

    /// Takes the newest map that has at least `capacity` bytes, and at most an eighth more.
    fn take(&self, capacity: usize) -> Option<MmapMut> {
        let suitable = capacity..=capacity.saturating_add(capacity / 8);
        let mut maps = self.0.try_lock().ok()?;
        let index = maps.iter().rposition(|map| suitable.contains(&map.len()))?;
        maps.remove(index)
    }

    /// Adds `map` to the pool unless the map is larger than `limit`. Then shrinks the pool to
    /// `limit` bytes.
    fn put(&self, map: MmapMut, limit: usize) {
        if map.len() <= limit
            && let Ok(mut maps) = self.0.try_lock()
        {
            maps.push_back(map);
        }
        self.shrink_to(limit);
    }

    /// Frees the oldest maps until at most `limit` bytes are left.
    fn shrink_to(&self, limit: usize) {
        let Ok(mut maps) = self.0.try_lock() else { return };
        let mut total: usize = maps.iter().map(|map| map.len()).sum();
        let mut freed = Vec::new();
        while total > limit
            && let Some(oldest) = maps.pop_front()
        {
            total -= oldest.len();
            freed.push(oldest);
        }
        // Unmapping is slow, so it happens without the lock.
        drop(maps);
        drop(freed);
    }
}

/// Writable memory for a result. A large buffer is mapped in huge pages, since the page faults for
/// small pages would take longer than the packing itself. Dropping a large buffer returns its
/// memory to the pool.
pub struct Buffer {
    storage: Storage,
    len: usize,
}

enum Storage {
    Heap(Vec<u8>),
    Mapped { map: MmapMut, pool_limit: usize },
}

impl Buffer {
    /// Buffers of at least this many bytes are pooled. The system's allocator reuses smaller ones.
    pub const POOLED_FROM: usize = HUGE_PAGE;

    /// A buffer of `size` zero bytes.
    pub fn new(size: usize) -> Result<Self> {
        Self::allocate(size, None)
    }

    /// A buffer of `size` bytes that may still hold an earlier buffer's data. The caller must
    /// overwrite every byte.
    pub fn recycled(size: usize) -> Result<Self> {
        Self::allocate(size, Some(&POOL))
    }

    fn allocate(size: usize, pool: Option<&BufferPool>) -> Result<Self> {
        if size < Self::POOLED_FROM {
            return Ok(Self { storage: Storage::Heap(allocate::zeroed(size)?), len: size });
        }
        let pool_limit = Self::pool_limit()?;
        let out_of_memory = || error!(OutOfMemory, "cannot allocate {size} bytes");
        let capacity = size.checked_next_multiple_of(HUGE_PAGE).ok_or_else(out_of_memory)?;
        let map = match pool.and_then(|pool| pool.take(capacity)) {
            Some(map) => map,
            None => {
                map_fresh(size, capacity).map_err(|cause| out_of_memory().with_source(cause))?
            }
        };
        Ok(Self { storage: Storage::Mapped { map, pool_limit }, len: size })
    }

    /// Keeps only the first `len` bytes. No memory is freed.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// How many bytes the pool may hold: `TTFLAT_POOL_MB` megabytes if that is set, or else 300.
    pub fn pool_limit() -> Result<usize> {
        let setting = std::env::var("TTFLAT_POOL_MB").unwrap_or_default();
        let text = setting.trim();
        if text.is_empty() {
            return Ok(DEFAULT_POOL_BYTES);
        }
        match text.parse::<usize>() {
            Ok(megabytes) => Ok(megabytes.saturating_mul(1_000_000)),
            Err(_) => {
                Err(error!(Value, "expected a whole number in TTFLAT_POOL_MB, found {text:?}"))
            }
        }
    }

    /// Gives all the memory in the pool back to the system.
    pub fn release_pool() {
        POOL.shrink_to(0);
    }
}

/// Maps `capacity` bytes of new memory for a buffer of `size` bytes. If mapping fails, this empties
/// the pool and tries once more.
fn map_fresh(size: usize, capacity: usize) -> std::io::Result<MmapMut> {
    let map = MmapMut::map_anon(capacity).or_else(|_| {
        Buffer::release_pool();
        MmapMut::map_anon(capacity)
    })?;
    // Do not spend a whole huge page on a tail of 4096 bytes or less, which fits in a small page.
    let _huge_bytes = (size - 4096).next_multiple_of(HUGE_PAGE);
    #[cfg(target_os = "linux")]
    let _only_advice = map.advise_range(memmap2::Advice::HugePage, 0, _huge_bytes);
    Ok(map)
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let storage = std::mem::replace(&mut self.storage, Storage::Heap(Vec::new()));
        if let Storage::Mapped { map, pool_limit } = storage {
            POOL.put(map, pool_limit);
        }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.storage {
            Storage::Heap(bytes) => &bytes[..self.len],
            Storage::Mapped { map, .. } => &map[..self.len],
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.storage {
            Storage::Heap(bytes) => &mut bytes[..self.len],
            Storage::Mapped { map, .. } => &mut map[..self.len],
        }
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl AsMut<[u8]> for Buffer {
    fn as_mut(&mut self) -> &mut [u8] {
        self
    }
}

impl From<Buffer> for Bytes {
    fn from(buffer: Buffer) -> Self {
        Self::from_owner(buffer)
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer").field("len", &self.len).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(pages: usize, mark: u8) -> MmapMut {
        let mut map = MmapMut::map_anon(pages * HUGE_PAGE).unwrap();
        map[0] = mark;
        map
    }

    #[test]
    fn the_pool_keeps_the_newest_maps_within_its_limit() {
        let pool = BufferPool::new();
        for mark in 1..=3 {
            pool.put(marked(2, mark), 5 * HUGE_PAGE);
        }
        pool.put(marked(6, 4), 5 * HUGE_PAGE);
        assert!(pool.take(HUGE_PAGE).is_none(), "a much larger map would be wasted");
        assert!(pool.take(6 * HUGE_PAGE).is_none());
        let marks: Vec<_> = std::iter::from_fn(|| Some(pool.take(2 * HUGE_PAGE)?[0])).collect();
        assert_eq!(marks, [3, 2]);
    }

    #[test]
    fn a_lock_that_is_never_released_blocks_nobody() {
        let pool = BufferPool::new();
        std::mem::forget(pool.0.lock());
        pool.put(marked(1, 1), usize::MAX);
        assert!(pool.take(HUGE_PAGE).is_none());
    }

    #[test]
    fn a_new_buffer_is_zeroed_whatever_was_dropped_before() {
        Buffer::recycled(3 * HUGE_PAGE).unwrap().fill(7);
        assert!(*Buffer::new(3 * HUGE_PAGE).unwrap() == vec![0; 3 * HUGE_PAGE]);
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        for size in [usize::MAX / 4, usize::MAX] {
            let error = Buffer::recycled(size).unwrap_err();
            assert!(matches!(error.kind(), ttflat_support::ErrorKind::OutOfMemory));
        }
    }
}
