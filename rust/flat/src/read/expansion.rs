//! Refuses, before any work, to spell out a huge tree that a small file describes by sharing.

use ttflat_support::Result;

use super::memo::TableMemo;
use super::view::{Table, Value};
use super::visit::{BYTES_PER_VALUE, Budget, Visitor};
use super::wire;
use crate::schema::Type;

/// Checks that `table`, with nothing shared, has at most `max_expansion` values per byte of file.
pub fn check_expansion(table: Table<'_>, max_expansion: usize) -> Result<()> {
    count_values(table, max_expansion).map(drop)
}

/// [`check_expansion`] that also says how many values there are.
pub(crate) fn count_values(table: Table<'_>, max_expansion: usize) -> Result<usize> {
    let mut counter = ValueCounter::new(Budget::new(table.buffer().len(), max_expansion));
    counter.count(&table)?;
    Ok(counter.budget.spent())
}

/// [`check_expansion`] for work that reads no payload, and each program's debug data at most once.
pub fn check_structure(table: Table<'_>, max_expansion: usize) -> Result<()> {
    let counter = ValueCounter::new(Budget::new(table.buffer().len(), max_expansion));
    ValueCounter { is_structure_only: true, ..counter }.count(&table)
}

/// Pays for the values of some tables of one buffer, without visiting each of them.
pub(crate) struct ValueCounter {
    budget: Budget,
    /// Leave out payloads, and the debug data that programs share.
    is_structure_only: bool,
    sizes: TableMemo<usize>,
}

impl Visitor<'_> for ValueCounter {
    #[inline(always)]
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl ValueCounter {
    pub fn new(budget: Budget) -> Self {
        Self { budget, is_structure_only: false, sizes: TableMemo::default() }
    }

    pub fn count(&mut self, table: &Table<'_>) -> Result<()> {
        self.table(table).map_err(|error| error.in_table(table.def().short_name()))
    }

    #[inline(always)]
    fn table(&mut self, table: &Table<'_>) -> Result<()> {
        match self.sizes.get(table, self.budget.depth()) {
            Some(size) => self.spend(size),
            None => self.new_table(table),
        }
    }

    fn new_table(&mut self, table: &Table<'_>) -> Result<()> {
        let before = self.budget.spent();
        self.each_field(table, table.def().plan().objects.iter().copied(), |this, field| {
            let Some(pos) = table.locate(field.slot) else { return Ok(()) };
            match field.ty {
                Type::String => {
                    // Only the length matters here, so the text is not validated.
                    let buf = table.buffer();
                    this.spend(
                        wire::vector_at(buf, wire::follow(buf, pos)?, 1)?.1 / BYTES_PER_VALUE,
                    )
                }
                _ if this.is_structure_only && field.name == "debug_info" => Ok(()),
                _ => this.value(&table.value(field)?),
            }
        })?;
        self.sizes.put(table, self.budget.depth(), self.budget.spent() - before);
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, value: &Value<'_>) -> Result<()> {
        match value {
            Value::Table(table) => self.table(table),
            Value::Vector(vector) if vector.is_bytes() => {
                self.spend(if self.is_structure_only { 0 } else { vector.len() / BYTES_PER_VALUE })
            }
            Value::Vector(vector) if vector.element().is_offset() => {
                self.elements(vector, |this, _, element| match element {
                    Value::Table(table) => this.table(&table),
                    Value::Text(text) => this.spend(text.len() / BYTES_PER_VALUE),
                    _ => Ok(()),
                })
            }
            Value::Vector(vector) => self.spend(vector.len() * vector.element().size().div_ceil(8)),
            _ => Ok(()),
        }
    }
}
