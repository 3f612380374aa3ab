//! Defines [`Batch`], a sequence of tables of one type, and the ways to rearrange its rows.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;

use ttflat_support::{Error, Result, error};

use super::part::{Location, Part};
use super::runs::{Run, Runs, Source};
use crate::read::{Budget, Table};
use crate::schema::{MessageType, Schema, TableDef};

/// How to load a [`Batch`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Whether to verify each message when it is loaded. If false, bad bytes cause an error only
    /// when they are read.
    pub verify: bool,
    /// The most threads to use. `None` means `TTFLAT_THREADS` or, if that is not set, all CPUs.
    pub threads: Option<NonZeroUsize>,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { verify: true, threads: None }
    }
}

/// Puts `rows[index]` in front of an error's path.
#[cold]
pub fn in_row(error: Error, index: usize) -> Error {
    if error.is_fatal() { error } else { error.in_item(index).in_table("rows") }
}

/// Many tables of one type: messages, or tables chosen from within messages or files.
///
/// A batch is an index into buffers and batch files. Cloning, slicing, choosing and joining rows
/// copy no message.
#[derive(Clone)]
pub struct Batch {
    pub(super) ty: MessageType,
    pub(super) runs: Runs,
    pub(super) threads: Option<NonZeroUsize>,
    pub(super) first_row: usize,
}

impl Batch {
    pub(super) fn new(ty: MessageType, runs: Runs, threads: Option<NonZeroUsize>) -> Self {
        Self { ty, runs, threads, first_row: 0 }
    }

    /// A batch of all rows of `parts`.
    pub(super) fn of_parts(
        ty: MessageType,
        parts: impl IntoIterator<Item = Part>,
        threads: Option<NonZeroUsize>,
    ) -> Self {
        let run = |part: Part| {
            let len = part.len();
            Run::new(Source::Memory(Arc::new(part)), 0..len)
        };
        Self::new(ty, parts.into_iter().filter(|part| part.len() > 0).map(run).collect(), threads)
    }

    pub(super) fn with_runs(&self, runs: Runs) -> Self {
        Self::new(self.ty, runs, self.threads)
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.runs.len()
    }

    /// Whether the batch has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The table and schema of the rows.
    pub fn message_type(&self) -> MessageType {
        self.ty
    }

    /// The most threads that the batch's methods use, as given in [`LoadOptions`].
    pub fn threads(&self) -> Option<NonZeroUsize> {
        self.threads
    }

    /// If this batch is one of the [`Self::windows`] of another, the index there of its first row.
    /// Otherwise 0.
    pub fn first_row(&self) -> usize {
        self.first_row
    }

    /// Returns a view of the table in the row `index`.
    ///
    /// The view borrows from the batch, so a batch file keeps the record batch of that row in
    /// memory from then on. Use [`Self::windows`] to go through a file that is larger than memory.
    pub fn get(&self, index: usize) -> Result<Table<'_>> {
        self.locate(index)?.table()
    }

    /// Iterates over the rows, as [`Self::get`] returns them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Table<'_>>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Finds the message and the table of the row `index`. Like [`Self::get`], this keeps a part of
    /// a batch file in memory.
    #[inline(always)]
    pub fn locate(&self, index: usize) -> Result<Location<'_>> {
        match self.runs.row(index)? {
            (Source::Memory(part), row) => {
                part.locate(row).map_err(|error| self.locate_error(error, index))
            }
            (Source::File(file), row) => file.locate(row),
        }
    }

    /// Adds the table's name, the row index and the file to an error from reading the row `index`.
    #[cold]
    pub fn locate_error(&self, error: Error, index: usize) -> Error {
        let (Ok((source, row)), false) = (self.runs.row(index), error.is_fatal()) else {
            return error;
        };
        let start = if let Source::Memory(part) = source { part.buffer_start(row) } else { 0 };
        let error = error.shifted(start).in_table(self.ty.def.short_name());
        in_row(error, self.first_row + index).in_file(source.path())
    }

    /// Iterates over the part of each row of a loaded batch, with the row's number in that part.
    pub(super) fn parts(&self) -> impl Iterator<Item = (&Part, usize)> {
        let rows = self.runs.iter().flat_map(|run| run.rows(0..run.len()));
        rows.map(|(source, row)| (source.part(), row))
    }

    /// The table and schema that all rows share. Fails if the rows are files of different layouts,
    /// because they then have no columns in common.
    pub(super) fn layout(&self) -> Result<(&'static TableDef, Schema)> {
        let mut first = None;
        for window in self.windows().take_while(|_| self.ty.def.is_file()) {
            let window = window?;
            for (index, (part, _)) in (window.first_row..).zip(window.parts()) {
                if !first.get_or_insert((part.def, part.schema)).0.same_layout(part.def) {
                    return Err(error!(
                        Revision,
                        "rows 0 and {index} have different layouts, so they have no columns in \
                         common; take them in slices"
                    ));
                }
            }
        }
        Ok(first.unwrap_or((self.ty.def, self.ty.schema)))
    }

    /// The rows in `range`. A range that extends past the end is clipped.
    pub fn slice(&self, range: Range<usize>) -> Self {
        self.with_runs(self.runs.within(range).collect())
    }

    /// The rows at `indices`, in that order. An index may occur more than once.
    pub fn take(
        &self,
        indices: impl IntoIterator<Item = usize, IntoIter: ExactSizeIterator>,
    ) -> Result<Self> {
        Ok(self.with_runs(self.runs.take(indices.into_iter())?))
    }

    /// The rows of all `batches`, in order. Their table must have the same layout in all of them,
    /// and the result has the schema of the first that has rows.
    pub fn concat<'a>(batches: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let batches: Vec<_> = batches.into_iter().collect();
        // Files that name their own schemas can be joined with files of any schema.
        let model = batches.iter().find(|batch| batch.ty.schema().is_none());
        let model = model.or(batches.iter().find(|batch| !batch.is_empty())).or(batches.first());
        let model = model.ok_or_else(|| error!(Value, "expected at least one batch to join"))?;
        for (index, batch) in batches.iter().enumerate() {
            // A batch with no rows has no bytes that another layout could misread.
            if batch.is_empty() && !model.is_empty() && batch.ty.def.name == model.ty.def.name {
                continue;
            }
            let accepted = model.ty.accept(batch.ty);
            accepted.map_err(|error| error.in_item(index).in_table("batches"))?;
        }
        Ok(model.joined(batches))
    }

    /// The rows of `batches`, which have this batch's type.
    pub(super) fn joined<'a>(&self, batches: impl IntoIterator<Item = &'a Self>) -> Self {
        self.with_runs(Runs::join(batches.into_iter().map(|batch| &batch.runs)))
    }

    /// The budget that limits how many values one call may read from this batch.
    pub(super) fn budget(&self, advice: &'static str) -> Budget {
        Budget::fixed(self.reachable_size(), advice)
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Batch of {} {}", self.len(), self.ty.def.short_name())
    }
}
