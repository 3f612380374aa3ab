//! Finds what has been written before, so that equal objects are stored once.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// What sort of object a key describes. Only objects of one class are ever merged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Text,
    Inline { size: u32, align: u8 },
    Offsets,
    Table(u16),
}

struct Entry {
    hash: u64,
    class: Class,
    position: u32,
    len: u32,
    /// Where its key starts in [`Pool::keys`].
    key: usize,
}

#[derive(Default)]
pub(super) struct Pool {
    entries: HashTable<Entry>,
    /// Keys of tables and vectors of offsets, whose bytes depend on where they lie. Any other
    /// object is its own key, and is compared in place.
    keys: Vec<u8>,
    hasher: RandomState,
}

impl Class {
    fn is_own_key(self) -> bool {
        matches!(self, Self::Text | Self::Inline { .. })
    }
}

impl Pool {
    #[inline]
    pub fn hash(&self, class: Class, key: &[u8]) -> u64 {
        self.hasher.hash_one((class, key))
    }

    /// The position of an equal object. `written` is the buffer so far.
    #[inline]
    pub fn find(&self, hash: u64, class: Class, key: &[u8], written: &[u8]) -> Option<u32> {
        let stored = |entry: &Entry| match class.is_own_key() {
            true => &written[written.len() - entry.position as usize + 4..][..entry.len as usize],
            false => &self.keys[entry.key..][..entry.len as usize],
        };
        let same = |entry: &Entry| entry.class == class && stored(entry) == key;
        self.entries.find(hash, same).map(|entry| entry.position)
    }

    pub fn insert(&mut self, hash: u64, class: Class, key: &[u8], position: u32) {
        let entry = Entry { hash, class, position, len: key.len() as u32, key: self.keys.len() };
        if !class.is_own_key() {
            self.keys.extend_from_slice(key);
        }
        self.entries.insert_unique(hash, entry, |entry| entry.hash);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.keys.clear();
    }
}
