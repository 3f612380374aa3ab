//! Visits each table of a buffer once, however often it is shared.

use ttflat_support::Result;

use super::{MAX_DEPTH, Table, Value, too_deep};
use crate::schema::Type;

/// Remembers the tables that it has visited, over any number of walks in one buffer.
pub struct Walker {
    /// A bit for each 4-byte position.
    seen: Vec<u64>,
}

impl Walker {
    pub fn new(buffer: &[u8]) -> Self {
        Self { seen: vec![0; buffer.len() / 256 + 1] }
    }

    /// Whether the object at `position` is new, which from now on it is not.
    pub fn is_new(&mut self, position: usize) -> bool {
        let (word, bit) = (&mut self.seen[position / 256], 1 << (position / 4 % 64));
        std::mem::replace(word, *word | bit) & bit == 0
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
        if !self.is_new(table.position()) {
            return Ok(());
        }
        visit(table)?;
        let fields = table.def().fields().iter();
        for field in
            fields.filter(|field| matches!(field.ty.element(), Type::Table(_) | Type::Union(_)))
        {
            match table.get(field)? {
                Value::Table(inner) => self.table(&inner, visit, depth + 1),
                Value::Vector(vector) if self.is_new(vector.start() - 4) => {
                    vector.iter().enumerate().try_for_each(|(index, element)| {
                        let inner = element?.table();
                        inner
                            .map_or(Ok(()), |inner| self.table(&inner, visit, depth + 1))
                            .map_err(|e| e.in_item(index))
                    })
                }
                _ => Ok(()),
            }
            .map_err(|error| error.in_field(field.name))?;
        }
        Ok(())
    }
}
