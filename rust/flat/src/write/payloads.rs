//! Keeps a message's large vectors out of the writer's buffer, so that each is copied only once:
//! from the caller's memory into the finished message.
//!
//! The buffer grows towards the start of the message, and these vectors follow the buffer's end.
//! Their positions are therefore zero or negative, in wrapping arithmetic.
//!
//! Without this, `dumps` of a message with a payload of 64 MiB took 6 times as long.

use bytes::Bytes;
use foldhash::HashMap;
use ttflat_support::{Result, allocate};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A vector of at least this many bytes is deferred.
pub(super) const MIN_DEFERRED: usize = 4 << 10;

/// Padding of any length up to the largest alignment.
static ZEROS: [u8; 32 << 10] = [0; _];

struct Payload {
    /// The number of zeros in front of the vector's length.
    padding: usize,
    length: [u8; 4],
    elements: Bytes,
    position: u32,
}

/// The deferred vectors of one message, in order.
#[derive(Default)]
pub(super) struct Payloads {
    list: Vec<Payload>,
    /// The bytes that the vectors take, with their lengths and padding.
    end: usize,
    /// The index in `list` of the first vector with each hash of elements and alignment.
    by_hash: HashMap<u64, usize>,
}

impl Payloads {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The bytes that follow the writer's buffer, a multiple of 8.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.end.next_multiple_of(8)
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        if !self.is_empty() {
            *self = Self::default();
        }
    }

    /// Adds a vector of `count` elements and returns its position. If `merges` is true, an equal
    /// vector that was added earlier is reused.
    pub fn add(&mut self, elements: Bytes, count: usize, align: usize, merges: bool) -> u32 {
        let length = (count as u32).to_le_bytes();
        if !merges {
            return self.push(elements, length, align);
        }
        let first = *self
            .by_hash
            .entry(xxh3_64_with_seed(&elements, align as u64))
            .or_insert(self.list.len());
        if let Some(earlier) = self.list.get(first)
            && (earlier.position.wrapping_neg() as usize + 4).is_multiple_of(align)
            && (earlier.length, &earlier.elements) == (length, &elements)
        {
            return earlier.position;
        }
        self.push(elements, length, align)
    }

    /// Adds a nested buffer that has deferred vectors of its own, and returns its position. `head`
    /// is the part of that buffer in front of those vectors.
    pub fn add_nested(&mut self, head: Bytes, inner: Self, align: usize) -> u32 {
        let length = ((head.len() + inner.end) as u32).to_le_bytes();
        let position = self.push(head, length, align);
        self.list.extend(inner.list);
        self.end += inner.end;
        position
    }

    fn push(&mut self, elements: Bytes, length: [u8; 4], align: usize) -> u32 {
        let start = (self.end + 4).next_multiple_of(align) - 4;
        let (padding, position) = (start - self.end, (start as u32).wrapping_neg());
        self.end = start + 4 + elements.len();
        self.list.push(Payload { padding, length, elements, position });
        position
    }
}

/// A finished message, whose large vectors may still be in the caller's memory.
#[derive(Clone, Copy)]
pub struct Message<'w> {
    pub(super) head: &'w [u8],
    pub(super) payloads: &'w Payloads,
}

impl<'w> Message<'w> {
    /// The size in bytes.
    #[inline]
    pub fn size(self) -> usize {
        self.head.len() + self.payloads.size()
    }

    /// The bytes, if they are in one piece.
    #[inline]
    pub fn as_slice(self) -> Option<&'w [u8]> {
        self.payloads.is_empty().then_some(self.head)
    }

    /// The pieces that make up the message, in order.
    pub fn pieces(self) -> impl Iterator<Item = &'w [u8]> + Clone + Send {
        let Payloads { list, end, .. } = self.payloads;
        let vectors = list.iter().flat_map(|it| [&ZEROS[..it.padding], &it.length, &it.elements]);
        [self.head].into_iter().chain(vectors).chain([&ZEROS[..self.payloads.size() - end]])
    }

    /// Copies the message into `out`, which must have the message's size.
    #[inline]
    pub fn copy_to(self, mut out: &mut [u8]) {
        if let Some(bytes) = self.as_slice() {
            return out.copy_from_slice(bytes);
        }
        for piece in self.pieces() {
            out.split_off_mut(..piece.len()).unwrap_or_default().copy_from_slice(piece);
        }
    }

    /// Copies the message into new memory.
    pub fn to_vec(self) -> Result<Vec<u8>> {
        let mut bytes = allocate::with_capacity(self.size())?;
        self.pieces().for_each(|piece| bytes.extend_from_slice(piece));
        Ok(bytes)
    }
}
