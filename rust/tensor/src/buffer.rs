//! Memory for packed bytes.

use bytes::Bytes;
use memmap2::MmapMut;
use ttflat_support::Result;

const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory. A large one is mapped in huge pages, since faulting in small ones would take
/// longer than packing into them.
pub struct Buffer(Storage);

enum Storage {
    Heap(Vec<u8>),
    Mapped(MmapMut, usize),
}

impl Buffer {
    /// `size` zero bytes.
    pub fn new(size: usize) -> Result<Self> {
        if size < HUGE_PAGE {
            return Ok(Self(Storage::Heap(vec![0; size])));
        }
        let map = MmapMut::map_anon(size.next_multiple_of(HUGE_PAGE))?;
        #[cfg(target_os = "linux")]
        let _only_advice = map.advise(memmap2::Advice::HugePage);
        Ok(Self(Storage::Mapped(map, size)))
    }
}

impl AsMut<[u8]> for Buffer {
    fn as_mut(&mut self) -> &mut [u8] {
        match &mut self.0 {
            Storage::Heap(bytes) => bytes,
            Storage::Mapped(map, size) => &mut map[..*size],
        }
    }
}

impl From<Buffer> for Bytes {
    fn from(buffer: Buffer) -> Self {
        match buffer.0 {
            Storage::Heap(bytes) => bytes.into(),
            Storage::Mapped(map, size) => Self::from_owner(map).slice(..size),
        }
    }
}
