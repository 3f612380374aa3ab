//! The one way to go through a tree of tables, within one budget.
//!
//! A small buffer can describe a huge tree by sharing its tables. So every walk pays for what it
//! visits from a [`Budget`], which also limits the depth and looks for Ctrl-C.

use ttflat_support::limits::DEFAULT_MAX_EXPANSION;
use ttflat_support::{Error, Result, cancel, error};

use super::verify::{MAX_DEPTH, too_deep};
use super::view::{Table, Value, Vector};
use super::wire;
use crate::schema::{Field, Type};

/// Smaller buffers get the budget of one this big.
const MIN_BUFFER_SIZE: usize = 128 << 10;

/// So many bytes of text or payload count as one value.
pub const BYTES_PER_VALUE: usize = 16;

/// How many values are visited between two checkpoints.
const VALUES_PER_CHECK: usize = 4096;

/// How many more values a walk may visit, and how deep it is.
#[derive(Debug)]
pub struct Budget {
    limit: usize,
    spent: usize,
    next_check: usize,
    depth: usize,
    /// What the user can do about a refusal.
    advice: &'static str,
}

impl Default for Budget {
    fn default() -> Self {
        Self::unlimited()
    }
}

impl Budget {
    /// The budget for a buffer of `size` bytes, for callers that take `max_expansion`.
    pub fn new(size: usize, max_expansion: usize) -> Self {
        let limit = size.max(MIN_BUFFER_SIZE).saturating_mul(max_expansion);
        let advice = "raise max_expansion if that is intended";
        Self { limit, spent: 0, next_check: limit.min(VALUES_PER_CHECK), depth: 0, advice }
    }

    /// The default budget for a buffer of `size` bytes, for callers that cannot raise it.
    pub fn fixed(size: usize, advice: &'static str) -> Self {
        Self { advice, ..Self::new(size, DEFAULT_MAX_EXPANSION) }
    }

    /// The budget of a walk that visits a shared table once, or whose tree has been measured.
    pub fn unlimited() -> Self {
        Self::new(0, usize::MAX)
    }

    /// The values visited so far.
    pub fn spent(&self) -> usize {
        self.spent
    }

    /// How many tables the walk is inside of.
    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Fails if `values` in all are more than it allows.
    pub fn check(&self, values: usize) -> Result<()> {
        if values > self.limit { Err(self.exceeded()) } else { Ok(()) }
    }

    #[cold]
    fn exceeded(&self) -> Error {
        let Self { limit, advice, .. } = self;
        error!(Limit, "with shared tables written out, this has more than {limit} values; {advice}")
    }
}

/// A walk of a tree. It implements [`Self::budget`], and goes down by the other methods, which
/// follow each table's plan and put the path into any error.
pub trait Visitor<'a>: Sized {
    /// Its budget.
    fn budget(&mut self) -> &mut Budget;

    /// Runs every few thousand values.
    fn checkpoint(&mut self) -> Result<()> {
        cancel::check()
    }

    /// Pays for so many values. A table and a vector pay for themselves.
    #[inline(always)]
    fn spend(&mut self, values: usize) -> Result<()> {
        let budget = self.budget();
        budget.spent = budget.spent.saturating_add(values);
        if budget.spent > budget.next_check { pass_checkpoint(self) } else { Ok(()) }
    }

    /// Visits each of `fields`, which belong to `table`, without reading it.
    #[inline(always)]
    fn each_field(
        &mut self,
        table: &Table<'a>,
        fields: impl IntoIterator<Item = &'static Field>,
        mut visit: impl FnMut(&mut Self, &'static Field) -> Result<()>,
    ) -> Result<()> {
        self.spend(1 + table.def().fields().len())?;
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

    /// Visits every field of `table` with its value, stored or not.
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
            self.spend(1)?;
            visit(self, index, vector.get(index)?).map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }

    /// Whether [`Self::children`] should read `field`, which leads to the object at `position`.
    #[inline(always)]
    fn enters(&mut self, _field: &Field, _position: usize) -> bool {
        true
    }

    /// Visits each table that `table` refers to, alone or in a vector.
    #[inline(always)]
    fn children(
        &mut self,
        table: &Table<'a>,
        mut visit: impl FnMut(&mut Self, &Table<'a>) -> Result<()>,
    ) -> Result<()> {
        self.each_field(table, table.def().plan().children.iter().copied(), |this, field| {
            let Some(position) = table.locate(field.slot) else { return Ok(()) };
            // The offset of a union with no member may be anything.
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
    budget.check(budget.spent)?;
    budget.next_check = budget.limit.min(budget.spent.saturating_add(VALUES_PER_CHECK));
    visitor.checkpoint()
}

/// A walk that keeps nothing but its budget.
impl Visitor<'_> for Budget {
    #[inline(always)]
    fn budget(&mut self) -> &mut Budget {
        self
    }
}

/// Visits each table of a buffer once, however often it is shared and over any number of walks.
pub struct Walker {
    budget: Budget,
    /// A bit for each 4-byte position.
    visited: Vec<u64>,
}

/// Where `visited` has the bit of `position`.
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

    /// Marks the object at `position` as visited. Returns false if it already was.
    #[inline]
    pub fn mark_visited(&mut self, position: usize) -> bool {
        let (word, bit) = word_and_bit(position);
        let is_new = self.visited[word] & bit == 0;
        self.visited[word] |= bit;
        is_new
    }

    /// Visits `table` and those below it that are new, parents first.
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
