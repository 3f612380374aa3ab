//! Defines [`Batch`], a sequence of tables of one type in a shared buffer, and the index that
//! locates its rows.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use ttflat_support::{Error, Result, error};

use crate::read::{self, Budget, Table};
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

/// The start of one row in the buffer, packed with the flag [`Self::is_repeat`].
#[derive(Clone, Copy)]
pub(super) struct Row(u64);

impl Row {
    #[inline(always)]
    pub fn new(start: usize, is_repeat: bool) -> Self {
        Self((start as u64) << 1 | u64::from(is_repeat))
    }

    #[inline(always)]
    pub fn start(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether this row's message directly follows the previous row's message and fits the same
    /// mask. The two messages then have their values at the same positions. Knowing this halves the
    /// time to read columns from a batch of one shape.
    #[inline(always)]
    pub fn is_repeat(self) -> bool {
        self.0 & 1 != 0
    }
}

/// Rows that one scan found, all of the same schema.
pub(super) struct Part {
    pub def: &'static TableDef,
    pub schema: Schema,
    pub rows: Vec<Row>,
}

/// A range of one `Part`'s rows. A batch is a list of runs, so slicing a batch does not copy its
/// index.
#[derive(Clone)]
pub(super) struct Run {
    pub part: Arc<Part>,
    /// The range of this run within `part.rows`.
    pub range: Range<usize>,
    /// The index in the batch of the run's first row.
    pub first: usize,
}

impl Run {
    #[inline(always)]
    pub fn rows(&self) -> &[Row] {
        &self.part.rows[self.range.clone()]
    }

    /// Narrows this run to `range`, where 0 is the run's first row.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let start = self.range.start;
        Self {
            part: Arc::clone(&self.part),
            first: self.first + range.start,
            range: start + range.start..start + range.end,
        }
    }
}

/// Makes one run for each part that has rows.
pub(super) fn runs_of(parts: Vec<Part>) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut first = 0;
    for part in parts.into_iter().filter(|part| !part.rows.is_empty()) {
        let len = part.rows.len();
        runs.push(Run { part: Arc::new(part), range: 0..len, first });
        first += len;
    }
    runs
}

/// Puts `rows[index]` in front of an error's path.
#[cold]
pub fn in_row(error: Error, index: usize) -> Error {
    if error.is_fatal() { error } else { error.in_item(index).in_table("rows") }
}

/// What the positions in a batch's index point to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowKind {
    /// Each row is the start of a message.
    Messages,
    /// The buffer is one file, and each row is a table within that file.
    TablesOfFile,
}

/// Many tables of one type: the messages of a buffer, or tables chosen from a file.
///
/// A batch has an index of 8 bytes for each row. Clones and slices share the index and the buffer.
#[derive(Clone)]
pub struct Batch {
    pub(super) bytes: Bytes,
    pub(super) ty: MessageType,
    pub(super) rows: RowKind,
    pub(super) runs: Vec<Run>,
    pub(super) threads: Option<NonZeroUsize>,
    pub(super) path: Option<PathBuf>,
}

/// The location of a row in [`Batch::buffer`]. A caller that cannot keep a borrowed [`Table`] can
/// keep this instead.
#[derive(Clone, Debug)]
pub struct Location {
    /// The buffer of the row's message within [`Batch::buffer`].
    pub message: Range<usize>,
    /// The position of the table within that buffer.
    pub position: usize,
    /// The definition of the row's table.
    pub def: &'static TableDef,
    /// The schema that the row is read with.
    pub schema: Schema,
}

impl Batch {
    pub(super) fn of_messages(
        bytes: Bytes,
        ty: MessageType,
        options: LoadOptions,
        parts: Vec<Part>,
    ) -> Self {
        let (runs, threads) = (runs_of(parts), options.threads);
        Self { bytes, ty, rows: RowKind::Messages, runs, threads, path: None }
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.first + run.range.len())
    }

    /// Whether the batch has no rows.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The table and schema of the rows.
    pub fn message_type(&self) -> MessageType {
        self.ty
    }

    /// The file that the batch was loaded from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The whole buffer that holds the rows.
    pub fn buffer(&self) -> &Bytes {
        &self.bytes
    }

    /// The schemas that the rows are read with, one for each group of consecutive rows. A
    /// schema may appear more than once. The schemas differ only if the rows are whole files.
    pub fn schemas(&self) -> impl Iterator<Item = Schema> {
        self.runs.iter().map(|run| run.part.schema)
    }

    /// Returns a view of the table in the row `index`.
    pub fn get(&self, index: usize) -> Result<Table<'_>> {
        let location = self.locate(index)?;
        Table::at(&self.bytes[location.message], location.position, location.def)
    }

    /// Iterates over the rows, as views of their tables.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Table<'_>>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Finds the message and the table of the row `index`.
    #[inline]
    pub fn locate(&self, index: usize) -> Result<Location> {
        let run = self.run_of(index)?;
        let row = run.rows()[index - run.first];
        let (message, position) =
            self.locate_row(row).map_err(|error| self.locate_error(error, index))?;
        Ok(Location { message, position, def: run.part.def, schema: run.part.schema })
    }

    #[inline]
    fn run_of(&self, index: usize) -> Result<&Run> {
        if index >= self.len() {
            return Err(error!(
                Value,
                "expected one of {} rows, found the index {index}",
                self.len()
            ));
        }
        Ok(&self.runs[self.runs.partition_point(|run| run.first <= index) - 1])
    }

    /// The byte range of a row's buffer, and the position of its table within that buffer.
    #[inline(always)]
    pub(super) fn locate_row(&self, row: Row) -> Result<(Range<usize>, usize)> {
        if self.rows == RowKind::TablesOfFile {
            return Ok((0..self.bytes.len(), row.start()));
        }
        let framing = self.ty.framing;
        let end = row.start() + read::first_message(&self.bytes[row.start()..], framing)?.len();
        let buffer = row.start() + framing.buffer_start()..end;
        let root = read::follow(&self.bytes[buffer.clone()], framing.root_offset())?;
        Ok((buffer, root))
    }

    /// Adds the table's name, the row index and the file to an error from reading the row `index`.
    #[cold]
    pub(super) fn locate_error(&self, error: Error, index: usize) -> Error {
        if error.is_fatal() {
            return error;
        }
        let start = match (self.rows, self.run_of(index)) {
            (RowKind::Messages, Ok(run)) => {
                run.rows()[index - run.first].start() + self.ty.framing.buffer_start()
            }
            _ => 0,
        };
        in_row(error.shifted(start).in_table(self.ty.def.short_name()), index).in_file(self.path())
    }

    /// The table and schema that all rows share. Fails if the rows have different layouts,
    /// because they then have no columns in common.
    pub(super) fn layout(&self) -> Result<(&'static TableDef, Schema)> {
        let Some(first) = self.runs.first() else { return Ok((self.ty.def, self.ty.schema)) };
        match self.runs.iter().find(|run| !run.part.def.same_layout(first.part.def)) {
            None => Ok((first.part.def, first.part.schema)),
            Some(other) => Err(error!(
                Revision,
                "rows 0 and {} have different layouts, so they have no columns in common; take them in slices",
                other.first
            )),
        }
    }

    /// The rows in `range`. A range that extends past the end is clipped.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut runs = Vec::new();
        let first = self.runs.partition_point(|run| run.first + run.range.len() <= range.start);
        for run in self.runs[first..].iter().take_while(|run| run.first < range.end) {
            let start = range.start.max(run.first);
            let end = range.end.min(run.first + run.range.len());
            if start < end {
                runs.push(Run {
                    first: start - range.start,
                    ..run.slice(start - run.first..end - run.first)
                });
            }
        }
        self.with_runs(runs)
    }

    /// A batch of the rows at `indices`, in that order. It shares this batch's buffer.
    pub fn take(&self, indices: impl IntoIterator<Item = usize>) -> Result<Self> {
        let mut parts: Vec<Part> = Vec::new();
        let mut previous = None;
        for index in indices {
            let run = self.run_of(index)?;
            if previous.replace(run.first) != Some(run.first) {
                parts.push(Part { rows: Vec::new(), ..*run.part });
            }
            let rows = &mut parts.last_mut().expect("a part was just added").rows;
            rows.try_reserve(1)?;
            rows.push(Row::new(run.rows()[index - run.first].start(), false));
        }
        Ok(self.with_runs(runs_of(parts)))
    }

    fn with_runs(&self, runs: Vec<Run>) -> Self {
        Self { bytes: self.bytes.clone(), runs, path: self.path.clone(), ..*self }
    }

    /// The budget that limits how many values one call may read from this batch.
    pub(super) fn budget(&self, advice: &'static str) -> Budget {
        Budget::fixed(self.bytes.len(), advice)
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Batch of {} {}", self.len(), self.ty.def.short_name())
    }
}
