//! Visits each table of a buffer once, however often it is shared.

use ttflat_support::{Result, cancel};

use super::verify::{MAX_DEPTH, too_deep};
use super::view::{Table, Value};
use super::wire;
use crate::schema::Type;

/// Remembers the tables that it has visited, over any number of walks in one buffer.
pub struct Walker {
    /// A bit for each 4-byte position.
    visited: Vec<u64>,
}

/// Where `visited` has the bit of `position`.
#[inline]
fn word_and_bit(position: usize) -> (usize, u64) {
    (position / 256, 1 << (position / 4 % 64))
}

impl Walker {
    /// A walker that has visited nothing in `buffer`.
    pub fn new(buffer: &[u8]) -> Self {
        Self { visited: vec![0; buffer.len() / 256 + 1] }
    }

    /// Marks the object at `position` as visited. Returns false if it already was.
    #[inline]
    pub fn mark_visited(&mut self, position: usize) -> bool {
        let (word, bit) = word_and_bit(position);
        let is_new = self.visited[word] & bit == 0;
        self.visited[word] |= bit;
        is_new
    }

    /// Whether the offset at `position` leads to an object that was visited.
    #[inline]
    fn leads_to_visited(&self, buffer: &[u8], position: usize) -> bool {
        let Ok(target) = wire::follow(buffer, position) else { return false };
        let (word, bit) = word_and_bit(target);
        self.visited[word] & bit != 0
    }

    /// The former name of [`Self::mark_visited`].
    pub fn is_new(&mut self, position: usize) -> bool {
        self.mark_visited(position)
    }

    /// Visits `table` and those below it that are new, parents first.
    pub fn walk<'a>(
        &mut self,
        table: &Table<'a>,
        visit: &mut impl FnMut(&Table<'a>) -> Result<()>,
    ) -> Result<()> {
        self.table(table, visit, 0)
    }

    fn table<'a>(
        &mut self,
        table: &Table<'a>,
        visit: &mut impl FnMut(&Table<'a>) -> Result<()>,
        depth: usize,
    ) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if !self.mark_visited(table.position()) {
            return Ok(());
        }
        visit(table)?;
        for field in table.def().fields() {
            if !matches!(field.ty.element(), Type::Table(_) | Type::Union(_)) {
                continue;
            }
            let Some(position) = table.locate(field.slot) else { continue };
            if matches!(field.ty, Type::Table(_)) && self.leads_to_visited(table.buffer(), position)
            {
                continue;
            }
            self.value(table.get(field)?, visit, depth + 1)
                .map_err(|error| error.in_field(field.name))?;
        }
        Ok(())
    }

    fn value<'a>(
        &mut self,
        value: Value<'a>,
        visit: &mut impl FnMut(&Table<'a>) -> Result<()>,
        depth: usize,
    ) -> Result<()> {
        match value {
            Value::Table(table) => self.table(&table, visit, depth)?,
            Value::Vector(vector) if self.mark_visited(vector.start() - 4) => {
                for index in 0..vector.len() {
                    cancel::tick()?;
                    if let Value::Table(table) = vector.get(index)? {
                        self.table(&table, visit, depth).map_err(|error| error.in_item(index))?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}
