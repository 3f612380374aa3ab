//! Helpers for walking a tree of tables, with a limit on the work.
//!
//! A small buffer can describe a huge tree by sharing its tables. Every walk therefore charges each
//! visited value to a [`Budget`]. The walk also limits its depth and checks for cancellation.
//! [`check_expansion`] measures a tree in advance, so that a huge tree is refused at once.

use ttflat_support::limits::DEFAULT_MAX_EXPANSION;
use ttflat_support::{Error, Result, cancel, error};

use super::verify::{MAX_DEPTH, too_deep};
use super::view::{Table, Value, Vector};
use super::wire;
use crate::schema::{Field, TableDef, Type};

/// When a budget is computed, a smaller buffer counts as having this many bytes.
const MIN_BUFFER_SIZE: usize = 128 << 10;

/// This many bytes of text or payload count as one value.
pub const BYTES_PER_VALUE: usize = 16;

/// The number of values between two calls of [`Visitor::checkpoint`].
const VALUES_PER_CHECK: usize = 4096;

/// Counts the values that a walk visits against a limit, and tracks the walk's depth.
#[derive(Debug)]
pub struct Budget {
    limit: usize,
    used: usize,
    next_check: usize,
    depth: usize,
    /// Advice for the user. It is appended to the error message when the limit is exceeded.
    advice: &'static str,
}

impl Default for Budget {
    fn default() -> Self {
        Self::unlimited()
    }
}

impl Budget {
    /// Creates a budget of `max_expansion` values per byte, for a buffer of `size` bytes. The error
    /// for exceeding the budget advises the user to raise `max_expansion`.
    pub fn new(size: usize, max_expansion: usize) -> Self {
        let limit = size.max(MIN_BUFFER_SIZE).saturating_mul(max_expansion);
        let advice = "raise max_expansion if that is intended";
        Self { limit, used: 0, next_check: limit.min(VALUES_PER_CHECK), depth: 0, advice }
    }

    /// Creates the default budget for a buffer of `size` bytes. Use this where the user has no
    /// `max_expansion` option to raise; the error gives `advice` instead.
    pub fn fixed(size: usize, advice: &'static str) -> Self {
        Self { advice, ..Self::new(size, DEFAULT_MAX_EXPANSION) }
    }

    /// A budget with no limit, for a walk that visits each shared table once or whose tree has
    /// already been measured.
    pub fn unlimited() -> Self {
        Self::new(0, usize::MAX)
    }

    /// The number of values charged so far.
    pub fn used(&self) -> usize {
        self.used
    }

    /// The number of tables that enclose the walk's current position.
    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Fails if a total of `values` would exceed the limit.
    pub fn check(&self, values: usize) -> Result<()> {
        if values > self.limit { Err(self.exceeded()) } else { Ok(()) }
    }

    #[cold]
    fn exceeded(&self) -> Error {
        let Self { limit, advice, .. } = self;
        error!(Limit, "with shared tables written out, this has more than {limit} values; {advice}")
    }
}

/// A walk over a tree of tables. An implementation provides [`Self::budget`], and descends by
/// calling the other methods, which charge the budget and add the field path to errors.
pub trait Visitor<'a>: Sized {
    /// The budget that this walk charges.
    fn budget(&mut self) -> &mut Budget;

    /// Runs every few thousand values. By default, it checks for cancellation.
    fn checkpoint(&mut self) -> Result<()> {
        cancel::check()
    }

    /// Charges `values` to the budget. Callers need not charge for fields and elements, because the
    /// methods that visit them already do.
    #[inline(always)]
    fn charge(&mut self, values: usize) -> Result<()> {
        let budget = self.budget();
        budget.used = budget.used.saturating_add(values);
        if budget.used > budget.next_check { pass_checkpoint(self) } else { Ok(()) }
    }

    /// Calls `visit` for each of `fields`, which belong to `table`. The values are not read.
    #[inline(always)]
    fn each_field(
        &mut self,
        table: &Table<'a>,
        fields: impl IntoIterator<Item = &'static Field>,
        mut visit: impl FnMut(&mut Self, &'static Field) -> Result<()>,
    ) -> Result<()> {
        self.charge(1 + table.def().fields().len())?;
        if self.budget().depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.budget().depth += 1;
        let mut visited = Ok(());
        for field in fields {
            if let Err(error) = visit(self, field) {
                visited = Err(error.in_field(field.name));
                break;
            }
        }
        self.budget().depth -= 1;
        visited
    }

    /// Calls `visit` with each field of `table` and the field's value. Absent fields are included.
    #[inline(always)]
    fn fields(
        &mut self,
        table: &Table<'a>,
        mut visit: impl FnMut(&mut Self, &'static Field, Value<'a>) -> Result<()>,
    ) -> Result<()> {
        self.each_field(table, table.def().fields(), |this, field| {
            visit(this, field, table.value(field)?)
        })
    }

    /// Visits each element of `vector` with its index.
    #[inline(always)]
    fn elements(
        &mut self,
        vector: &Vector<'a>,
        mut visit: impl FnMut(&mut Self, usize, Value<'a>) -> Result<()>,
    ) -> Result<()> {
        for index in 0..vector.len() {
            self.charge(1)?;
            visit(self, index, vector.get(index)?).map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }

    /// Whether [`Self::children`] should read `field`, which leads to the object at `position`.
    #[inline(always)]
    fn enters(&mut self, _field: &Field, _position: usize) -> bool {
        true
    }

    /// Visits each table that `table` refers to, either directly or through a vector.
    #[inline(always)]
    fn children(
        &mut self,
        table: &Table<'a>,
        mut visit: impl FnMut(&mut Self, &Table<'a>) -> Result<()>,
    ) -> Result<()> {
        self.each_field(table, table.def().plan().children.iter().copied(), |this, field| {
            let Some(position) = table.locate(field.slot) else { return Ok(()) };
            // A union whose tag is `NONE` may have any offset, so a bad offset is not an error
            // here.
            if wire::follow(table.buffer(), position).is_ok_and(|at| !this.enters(field, at)) {
                return Ok(());
            }
            match table.value(field)? {
                Value::Table(child) => visit(this, &child),
                Value::Vector(vector) => this.elements(&vector, |this, _, element| {
                    element.table().map_or(Ok(()), |child| visit(this, &child))
                }),
                _ => Ok(()),
            }
        })
    }
}

#[cold]
fn pass_checkpoint<'a>(visitor: &mut impl Visitor<'a>) -> Result<()> {
    let budget = visitor.budget();
    budget.check(budget.used)?;
    budget.next_check = budget.limit.min(budget.used.saturating_add(VALUES_PER_CHECK));
    visitor.checkpoint()
}

/// A budget alone is a visitor, for walks that need no other state.
impl Visitor<'_> for Budget {
    #[inline(always)]
    fn budget(&mut self) -> &mut Budget {
        self
    }
}

/// Visits each table of a buffer only once, even if the table is shared or is reached by several
/// walks.
pub struct Walker {
    budget: Budget,
    /// One bit for each 4-byte position, set once the object there has been visited.
    visited: Vec<u64>,
}

/// Locates the bit for `position` in `Walker::visited`. Returns the word's index and a mask for the
/// bit.
#[inline]
fn word_and_bit(position: usize) -> (usize, u64) {
    (position / 256, 1 << (position / 4 % 64))
}

impl Visitor<'_> for Walker {
    #[inline(always)]
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    #[inline(always)]
    fn enters(&mut self, field: &Field, position: usize) -> bool {
        if let Type::Vector(_) = field.ty {
            return self.mark_visited(position);
        }
        let (word, bit) = word_and_bit(position);
        self.visited[word] & bit == 0
    }
}

impl Walker {
    /// A walker that has visited nothing in `buffer`.
    pub fn new(buffer: &[u8]) -> Self {
        Self { budget: Budget::unlimited(), visited: vec![0; buffer.len() / 256 + 1] }
    }

    /// Marks the object at `position` as visited. Returns false if the object was already marked.
    #[inline]
    pub fn mark_visited(&mut self, position: usize) -> bool {
        let (word, bit) = word_and_bit(position);
        let is_new = self.visited[word] & bit == 0;
        self.visited[word] |= bit;
        is_new
    }

    /// Visits `table` and the tables below it, parents first, and skips any that were visited
    /// before.
    pub fn walk<'a>(
        &mut self,
        table: &Table<'a>,
        visit: &mut impl FnMut(&Table<'a>) -> Result<()>,
    ) -> Result<()> {
        if !self.mark_visited(table.position()) {
            return Ok(());
        }
        visit(table)?;
        self.children(table, |this, child| this.walk(child, visit))
    }
}

/// Fails if `table`, with each shared object counted at every use, has more than `max_expansion`
/// values per byte of its buffer.
pub fn check_expansion(table: Table<'_>, max_expansion: usize) -> Result<()> {
    count_values(table, max_expansion).map(drop)
}

/// Like [`check_expansion`], and returns the number of values.
pub(crate) fn count_values(table: Table<'_>, max_expansion: usize) -> Result<usize> {
    let mut counter = ValueCounter::new(Budget::new(table.buffer().len(), max_expansion));
    counter.count(&table)?;
    Ok(counter.budget.used())
}

/// Like [`check_expansion`], but does not count payloads, or anything below a field that is called
/// `skipped`. Use it before work that never reads payloads, and reads such fields at most once.
pub fn check_structure(
    table: Table<'_>,
    skipped: &'static str,
    max_expansion: usize,
) -> Result<()> {
    let counter = ValueCounter::new(Budget::new(table.buffer().len(), max_expansion));
    ValueCounter { skipped: Some(skipped), ..counter }.count(&table)
}

/// Counts the values in trees of tables, and charges them to a budget. All the tables must be in
/// one buffer. The counts of recent tables are cached, so a shared table is seldom walked again.
pub(crate) struct ValueCounter {
    budget: Budget,
    /// If this is `Some`, payloads and the fields of this name are left out.
    skipped: Option<&'static str>,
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
        Self { budget, skipped: None, sizes: TableMemo::default() }
    }

    pub fn count(&mut self, table: &Table<'_>) -> Result<()> {
        self.table(table).map_err(|error| error.in_table(table.def().short_name()))
    }

    #[inline(always)]
    fn table(&mut self, table: &Table<'_>) -> Result<()> {
        match self.sizes.get(table, self.budget.depth()) {
            Some(size) => self.charge(size),
            None => self.new_table(table),
        }
    }

    fn new_table(&mut self, table: &Table<'_>) -> Result<()> {
        let before = self.budget.used();
        self.charge(table.def().plan().struct_words)?;
        self.each_field(table, table.def().plan().objects.iter().copied(), |this, field| {
            let Some(pos) = table.locate(field.slot) else { return Ok(()) };
            match field.ty {
                Type::String => {
                    // Only the length matters here, so the text is not validated.
                    let buf = table.buffer();
                    this.charge(
                        wire::vector_at(buf, wire::follow(buf, pos)?, 1)?.1 / BYTES_PER_VALUE,
                    )
                }
                _ if this.skipped == Some(field.name) => Ok(()),
                _ => this.value(&table.value(field)?),
            }
        })?;
        self.sizes.put(table, self.budget.depth(), self.budget.used() - before);
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, value: &Value<'_>) -> Result<()> {
        match value {
            Value::Vector(vector) if vector.is_bytes() => {
                self.charge(if self.skipped.is_some() { 0 } else { vector.len() / BYTES_PER_VALUE })
            }
            Value::Vector(vector) if vector.element().is_offset() => {
                self.elements(vector, |this, _, element| this.object(&element))
            }
            Value::Vector(vector) => {
                self.charge(vector.len() * vector.element().size().div_ceil(8))
            }
            _ => self.object(value),
        }
    }

    /// Counts what a union or an element of a vector can refer to.
    #[inline(always)]
    fn object(&mut self, value: &Value<'_>) -> Result<()> {
        match value {
            Value::Table(table) => self.table(table),
            Value::Text(text) => self.charge(text.len() / BYTES_PER_VALUE),
            Value::Struct(value) => self.charge(value.def().size.div_ceil(8)),
            _ => Ok(()),
        }
    }
}

const SLOTS: usize = 1024;

/// A [`TableMemo`] allocates its slots only once it has been given this many tables, because a
/// small job would gain nothing from the cache.
const TABLES_BEFORE_SLOTS: usize = 64;

/// A table's position, type id and depth, packed into one word. No table lies at position 0, so the
/// key 0 marks an empty slot.
type MemoKey = u64;

/// A fixed-size cache that holds one computed value for each recently seen table of a buffer. The
/// cache pays off because compiled files refer to a few shared tables very often.
///
/// Without this cache, `to_json` of a compiled program took twice as long.
#[derive(Default)]
pub struct TableMemo<T> {
    slots: Vec<(MemoKey, T)>,
    tables_seen: usize,
}

#[inline]
fn key_and_slot(position: usize, def: &TableDef, depth: usize) -> (MemoKey, usize) {
    let key = (position as u64) << 32 | (def.id as u64) << 16 | depth as u64;
    let slot = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2());
    (key, slot as usize)
}

impl<T: Clone + Default> TableMemo<T> {
    /// Returns the value stored for `table` at this depth. Returns `None` if there is none, or if
    /// another table has since taken the cache slot.
    #[inline]
    pub fn get(&self, table: &Table<'_>, depth: usize) -> Option<T> {
        let (key, slot) = key_and_slot(table.position(), table.def(), depth);
        let (stored_key, value) = self.slots.get(slot)?;
        (*stored_key == key).then(|| value.clone())
    }

    /// Stores `value` for this table at this depth.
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
