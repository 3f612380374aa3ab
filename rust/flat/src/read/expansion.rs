//! Refuses, before any work, to spell out a huge tree that a small file describes by sharing.

use ttflat_support::limits::DEFAULT_MAX_EXPANSION;
use ttflat_support::{Error, Result, cancel, error};

use super::memo::TableMemo;
use super::verify::{MAX_DEPTH, too_deep};
use super::view::{Table, Value, Vector, member_at};
use super::wire;
use crate::schema::{TableDef, Type, UnionDef};

/// Smaller files get the allowance of one this big.
const MIN_FILE_SIZE: usize = 128 << 10;

/// So many bytes of text or payload count as one value.
const BYTES_PER_VALUE: usize = 16;

struct ValueCounter {
    left: usize,
    limit: usize,
    /// Leave out payloads, and the debug data that programs share.
    is_structure_only: bool,
    sizes: TableMemo<usize>,
}

/// Checks that `table`, with nothing shared, has at most `max_expansion` values per byte of file.
pub fn check_expansion(table: Table<'_>, max_expansion: usize) -> Result<()> {
    count_values(table, max_expansion).map(drop)
}

/// [`check_expansion`] that also says how many values there are.
pub(crate) fn count_values(table: Table<'_>, max_expansion: usize) -> Result<usize> {
    measure(table, max_expansion, false)
}

/// [`check_expansion`] for work that reads no payload, and each program's debug data at most once.
pub fn check_structure(table: Table<'_>, max_expansion: usize) -> Result<()> {
    measure(table, max_expansion, true).map(drop)
}

fn measure(table: Table<'_>, max_expansion: usize, is_structure_only: bool) -> Result<usize> {
    let mut counter = ValueCounter::new(table.buffer().len(), max_expansion, is_structure_only);
    counter.table(&table, 0).map_err(|error| error.in_table(table.def().short_name()))?;
    Ok(counter.limit - counter.left)
}

/// The most bytes of text or payload that `size` bytes may stand for, by default.
pub(crate) fn max_expanded_bytes(size: usize) -> usize {
    size.max(MIN_FILE_SIZE).saturating_mul(DEFAULT_MAX_EXPANSION * BYTES_PER_VALUE)
}

/// The values that several tables may have together.
pub(crate) struct Allowance(ValueCounter);

impl Allowance {
    /// The allowance of so many bytes.
    pub fn new(size: usize, max_expansion: usize) -> Self {
        Self(ValueCounter::new(size, max_expansion, false))
    }

    /// Counts the values of `table`, so many times. `is_new_buffer` says that it lies in another
    /// buffer than the last one.
    pub fn spend(&mut self, table: &Table<'_>, times: usize, is_new_buffer: bool) -> Result<()> {
        if is_new_buffer {
            self.0.sizes = TableMemo::default();
        }
        let before = self.0.left;
        self.0.table(table, 0)?;
        self.0.count((before - self.0.left).saturating_mul(times.saturating_sub(1)))
    }
}

impl ValueCounter {
    fn new(size: usize, max_expansion: usize, is_structure_only: bool) -> Self {
        let limit = size.max(MIN_FILE_SIZE).saturating_mul(max_expansion);
        Self { left: limit, limit, is_structure_only, sizes: TableMemo::default() }
    }

    #[cold]
    fn exceeded(&self) -> Error {
        error!(
            Limit,
            "with shared tables written out, this has more than {} values; \
             raise max_expansion if that is intended",
            self.limit
        )
    }

    #[inline]
    fn count(&mut self, values: usize) -> Result<()> {
        self.left = self.left.checked_sub(values).ok_or_else(|| self.exceeded())?;
        Ok(())
    }

    fn table(&mut self, table: &Table<'_>, depth: usize) -> Result<()> {
        self.table_at(table.buffer(), table.position(), table.def(), depth)
    }

    #[inline(always)]
    fn table_at(
        &mut self,
        buf: &[u8],
        pos: usize,
        def: &'static TableDef,
        depth: usize,
    ) -> Result<()> {
        if let Some(size) = self.sizes.get_at(pos, def, depth) {
            return self.count(size);
        }
        let table = Table::at(buf, pos, def)?;
        let before = self.left;
        self.fields(&table, depth)?;
        self.sizes.put(&table, depth, before - self.left);
        Ok(())
    }

    fn fields(&mut self, table: &Table<'_>, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let buf = table.buffer();
        let fields = table.def().fields();
        self.count(1 + fields.len())?;
        for field in fields.iter().filter(|field| field.ty.is_offset()) {
            let Some(pos) = table.locate(field.slot) else { continue };
            let counted = match field.ty {
                Type::String => {
                    // Only the length matters here, so the text is not validated.
                    let text = wire::follow(buf, pos).and_then(|pos| wire::vector_at(buf, pos, 1));
                    text.and_then(|(_, len)| self.count(len / BYTES_PER_VALUE))
                }
                _ if self.is_structure_only && field.name == "debug_info" => continue,
                Type::Table(def) => {
                    wire::follow(buf, pos).and_then(|pos| self.table_at(buf, pos, def, depth + 1))
                }
                Type::Union(def) => self.union(buf, pos, table.locate_tag(field), def, depth),
                _ => self.value(&table.get(field)?, depth),
            };
            counted.map_err(|error| error.in_field(field.name))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn union(
        &mut self,
        buf: &[u8],
        pos: usize,
        tag: Option<usize>,
        def: &UnionDef,
        depth: usize,
    ) -> Result<()> {
        match tag.map_or(Ok(None), |tag| member_at(buf, tag, def))? {
            Some(member) => self.table_at(buf, wire::follow(buf, pos)?, member, depth + 1),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn value(&mut self, value: &Value<'_>, depth: usize) -> Result<()> {
        match value {
            Value::Vector(vector) if vector.is_bytes() => {
                self.count(if self.is_structure_only { 0 } else { vector.len() / BYTES_PER_VALUE })
            }
            Value::Vector(vector) if vector.element().is_offset() => self.elements(vector, depth),
            Value::Vector(vector) => self.count(vector.len() * vector.element().size().div_ceil(8)),
            _ => Ok(()),
        }
    }

    fn elements(&mut self, vector: &Vector<'_>, depth: usize) -> Result<()> {
        self.count(vector.len())?;
        for index in 0..vector.len() {
            cancel::tick()?;
            let counted = match vector.get(index)? {
                Value::Table(table) => self.table(&table, depth + 1),
                Value::Text(text) => self.count(text.len() / BYTES_PER_VALUE),
                _ => Ok(()),
            };
            counted.map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
}
