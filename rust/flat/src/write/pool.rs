//! Finds what has been written before, so that equal objects are stored once.

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use ttflat_support::{Result, error};

/// What sort of object an entry is. Only objects of one class are ever merged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Class(u32);

impl Class {
    pub const TEXT: Self = Self(0);
    pub const OFFSETS: Self = Self(1);

    pub fn table(id: usize) -> Self {
        Self((id as u32) << 2 | 2)
    }

    /// A vector whose elements are stored in place.
    pub fn inline(size: usize, align: usize) -> Self {
        Self(((size << 8 | align) as u32) << 2 | 3)
    }
}

struct Entry {
    hash: u32,
    class: Class,
    position: u32,
}

/// hashbrown takes both the lowest and the highest bits of a hash.
#[inline(always)]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// The objects of a message. It holds no keys, because objects are compared where they lie.
#[derive(Default)]
pub(super) struct Pool {
    entries: HashTable<Entry>,
    pub hasher: RandomState,
}

impl Pool {
    /// The position of an object of this hash and class that `is_equal` accepts.
    #[inline(always)]
    pub fn find(&self, hash: u64, class: Class, is_equal: impl Fn(u32) -> bool) -> Option<u32> {
        let hash = hash as u32;
        let is_it =
            |entry: &Entry| entry.hash == hash && entry.class == class && is_equal(entry.position);
        self.entries.find(widened(hash), is_it).map(|entry| entry.position)
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u64, class: Class, position: u32) -> Result<()> {
        let hash_of = |entry: &Entry| widened(entry.hash);
        let refusal = |_| error!(OutOfMemory, "cannot allocate the index of a message's objects");
        self.entries.try_reserve(1, hash_of).map_err(refusal)?;
        let entry = Entry { hash: hash as u32, class, position };
        self.entries.insert_unique(hash_of(&entry), entry, hash_of);
        Ok(())
    }

    #[inline]
    pub fn clear(&mut self) {
        // One large message must not make every later one pay for clearing its entries.
        if self.entries.capacity() > 64 + 16 * self.entries.len() {
            self.entries = HashTable::new();
        }
        self.entries.clear();
    }
}
