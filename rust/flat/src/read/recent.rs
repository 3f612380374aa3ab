//! Remembers what came of recent tables, since a compiler's files refer to a few of them very often.

use super::Table;

const SLOTS: usize = 1024;

/// A small job ends before it has paid for the slots.
const UNREMEMBERED: usize = 64;

/// A table's position, type and depth. No table lies at position 0, so 0 marks an empty slot.
type Key = u64;

/// A cache of fixed size, for the tables of one buffer.
#[derive(Default)]
pub struct Recent<T> {
    slots: Vec<(Key, T)>,
    offered: usize,
}

#[inline]
fn place(table: &Table<'_>, depth: usize) -> (Key, usize) {
    let key = (table.position() as u64) << 32 | (table.def().id as u64) << 16 | depth as u64;
    (key, (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize)
}

impl<T: Copy + Default> Recent<T> {
    #[inline]
    pub fn get(&self, table: &Table<'_>, depth: usize) -> Option<T> {
        let (key, index) = place(table, depth);
        self.slots.get(index).filter(|slot| slot.0 == key).map(|slot| slot.1)
    }

    #[inline]
    pub fn put(&mut self, table: &Table<'_>, depth: usize, value: T) {
        self.offered += 1;
        if self.offered == UNREMEMBERED {
            self.slots = vec![(0, T::default()); SLOTS];
        }
        let (key, index) = place(table, depth);
        if let Some(slot) = self.slots.get_mut(index) {
            *slot = (key, value);
        }
    }
}
