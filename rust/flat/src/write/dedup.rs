//! An index of the objects in a message, with which the writer stores equal objects once.

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use ttflat_support::{Result, error};

/// The kind of an object in a [`DedupTable`]. Only objects of the same kind are merged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ObjectKind(u32);

impl ObjectKind {
    pub const TEXT: Self = Self(0);

    pub fn offsets(align: usize) -> Self {
        Self(align.ilog2() << 2 | 1)
    }

    pub fn table(id: usize) -> Self {
        Self((id as u32) << 2 | 2)
    }

    /// The kind for a vector of scalars or structs, whose elements have this size and alignment.
    pub fn inline(size: usize, align: usize) -> Self {
        Self(((size as u32) << 8 | align.ilog2()) << 2 | 3)
    }
}

struct DedupEntry {
    hash: u32,
    kind: ObjectKind,
    position: u32,
}

/// Repeats a 32-bit hash in both halves of a `u64`, because hashbrown uses both the lowest and the
/// highest bits.
#[inline(always)]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// A hash table of the objects in a message, used to store equal objects once. The table holds
/// positions and not contents, because the contents can be read from the message itself.
#[derive(Default)]
pub(super) struct DedupTable {
    entries: HashTable<DedupEntry>,
    pub hasher: RandomState,
}

impl DedupTable {
    /// The position of an object with this hash and kind for which `is_equal` is true.
    #[inline(always)]
    pub fn find(&self, hash: u64, kind: ObjectKind, is_equal: impl Fn(u32) -> bool) -> Option<u32> {
        let hash = hash as u32;
        let is_it = |entry: &DedupEntry| {
            entry.hash == hash && entry.kind == kind && is_equal(entry.position)
        };
        self.entries.find(widened(hash), is_it).map(|entry| entry.position)
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u64, kind: ObjectKind, position: u32) -> Result<()> {
        let hash_of = |entry: &DedupEntry| widened(entry.hash);
        let refusal = |_| error!(OutOfMemory, "cannot allocate the index of a message's objects");
        self.entries.try_reserve(1, hash_of).map_err(refusal)?;
        let entry = DedupEntry { hash: hash as u32, kind, position };
        self.entries.insert_unique(hash_of(&entry), entry, hash_of);
        Ok(())
    }

    #[inline]
    pub fn clear(&mut self) {
        // Clearing takes time in proportion to the capacity. Free an oversized hash table, so that
        // one large message does not slow down every later message.
        if self.entries.capacity() > 64 + 16 * self.entries.len() {
            self.entries = HashTable::new();
        }
        self.entries.clear();
    }
}
