//! Remembers a result for recent tables, since a compiler's files refer to a few of them very often.
//!
//! Without it, `to_json` of a compiled program took twice as long.

use super::view::Table;
use crate::schema::TableDef;

const SLOTS: usize = 1024;

/// The slots are allocated only after this many tables, because a small job would not repay them.
const TABLES_BEFORE_SLOTS: usize = 64;

/// A table's position, type and depth. No table lies at position 0, so 0 marks an empty slot.
type Key = u64;

/// A cache of fixed size, for the tables of one buffer.
#[derive(Default)]
pub struct TableMemo<T> {
    slots: Vec<(Key, T)>,
    tables_seen: usize,
}

#[inline]
fn key_and_slot(position: usize, def: &TableDef, depth: usize) -> (Key, usize) {
    let key = (position as u64) << 32 | (def.id as u64) << 16 | depth as u64;
    let slot = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2());
    (key, slot as usize)
}

impl<T: Clone + Default> TableMemo<T> {
    /// What was put for this table at this depth, unless another has taken its slot.
    #[inline]
    pub fn get(&self, table: &Table<'_>, depth: usize) -> Option<T> {
        let (key, slot) = key_and_slot(table.position(), table.def(), depth);
        let (stored_key, value) = self.slots.get(slot)?;
        (*stored_key == key).then(|| value.clone())
    }

    /// Remembers `value` for this table at this depth.
    #[inline]
    pub fn put(&mut self, table: &Table<'_>, depth: usize, value: T) {
        self.tables_seen += 1;
        if self.tables_seen == TABLES_BEFORE_SLOTS {
            self.slots = vec![(0, T::default()); SLOTS];
        }
        let (key, slot) = key_and_slot(table.position(), table.def(), depth);
        if let Some(slot) = self.slots.get_mut(slot) {
            *slot = (key, value);
        }
    }
}
