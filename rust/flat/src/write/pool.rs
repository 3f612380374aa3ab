//! Finds what has been written before, so that equal objects are stored once.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use ttflat_support::{Result, allocate};

/// What sort of object an entry is. Only objects of one class are ever merged.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Zeroable)]
pub(super) struct Class(u32);

impl Class {
    pub const VTABLE: Self = Self(0);
    pub const TEXT: Self = Self(1);
    pub const OFFSETS: Self = Self(2);

    pub fn table(id: usize) -> Self {
        Self((id as u32) << 3 | 3)
    }

    /// A vector whose elements are stored in place.
    pub fn inline(size: usize, align: usize) -> Self {
        Self(((size << 4 | align) as u32) << 3 | 4)
    }
}

/// No object has the position 0, so that marks a free entry.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Entry {
    hash: u32,
    class: Class,
    position: u32,
}

const FIRST_SIZE: usize = 64;

/// A hash table with linear probing. It holds no keys, because objects are compared where they
/// were written.
pub(super) struct Pool {
    /// A power of two of them, at most half in use.
    entries: Vec<Entry>,
    count: usize,
    hasher: RandomState,
    seed: u64,
}

impl Pool {
    pub fn new() -> Self {
        let hasher = RandomState::default();
        let entries = bytemuck::zeroed_vec(FIRST_SIZE);
        Self { entries, count: 0, seed: hasher.hash_one(0), hasher }
    }

    #[inline(always)]
    pub fn hash_bytes(&self, bytes: &[u8]) -> u64 {
        self.hasher.hash_one(bytes)
    }

    /// The hash of one word of a table. The table's is the sum of these, in any order.
    #[inline(always)]
    pub fn hash_word(&self, bits: u64, place: u64) -> u64 {
        let product =
            u128::from(bits ^ self.seed) * u128::from(0x9e37_79b9_7f4a_7c15 ^ place << 20);
        product as u64 ^ (product >> 64) as u64
    }

    /// The position of an object of this hash and class that `is_equal` accepts.
    #[inline(always)]
    pub fn find(&self, hash: u64, class: Class, is_equal: impl Fn(u32) -> bool) -> Option<u32> {
        let mut index = hash as u32 as usize;
        loop {
            let entry = &self.entries[index & (self.entries.len() - 1)];
            if entry.position == 0 {
                return None;
            }
            if entry.hash == hash as u32 && entry.class == class && is_equal(entry.position) {
                return Some(entry.position);
            }
            index += 1;
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u64, class: Class, position: u32) -> Result<()> {
        self.count += 1;
        if 2 * self.count > self.entries.len() {
            self.grow()?;
        }
        self.place(Entry { hash: hash as u32, class, position });
        Ok(())
    }

    #[inline(always)]
    fn place(&mut self, entry: Entry) {
        let mask = self.entries.len() - 1;
        let mut index = entry.hash as usize & mask;
        while self.entries[index].position != 0 {
            index = (index + 1) & mask;
        }
        self.entries[index] = entry;
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        // Growing is a large part of writing a small file, and memory matters only for a large one.
        let factor = if self.entries.len() < 1 << 14 { 4 } else { 2 };
        let larger = allocate::zeroed(factor * self.entries.len())?;
        for entry in std::mem::replace(&mut self.entries, larger) {
            if entry.position != 0 {
                self.place(entry);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn clear(&mut self) {
        // One large message must not make every later one pay for clearing its entries.
        if self.entries.len() > FIRST_SIZE.max(16 * self.count) {
            self.entries = bytemuck::zeroed_vec(FIRST_SIZE);
        }
        bytemuck::fill_zeroes(&mut self.entries);
        self.count = 0;
    }
}
