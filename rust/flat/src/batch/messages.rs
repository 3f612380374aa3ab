//! A sequence of tables of one type, over bytes that are not copied.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use ttflat_support::{Error, Result, error};

use super::index::{Part, Row, Run, in_row, runs_of};
use super::message_type::{LoadOptions, MessageType};
use crate::read::{self, Budget, Table};
use crate::schema::{Revision, TableDef};

/// What the rows of a batch point at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rows {
    /// Each is the start of a message.
    Messages,
    /// Each is a table of the one file that the bytes are.
    TablesOfFile,
}

/// Many tables of one type: the messages of a buffer, or tables chosen from a file.
///
/// It holds 8 bytes for each row. Clones and slices share those and the buffer.
#[derive(Clone)]
pub struct Batch {
    pub(super) bytes: Bytes,
    pub(super) ty: MessageType,
    pub(super) rows: Rows,
    pub(super) runs: Vec<Run>,
    pub(super) threads: Option<NonZeroUsize>,
    pub(super) path: Option<PathBuf>,
    pub(super) warning: Option<String>,
}

/// Where a row lies, for holders that cannot keep a borrow.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Location {
    pub message: Range<usize>,
    /// Where the table starts in that message.
    pub position: usize,
    pub def: &'static TableDef,
    pub revision: Revision,
}

impl Batch {
    pub(super) fn of_messages(
        bytes: Bytes,
        ty: MessageType,
        options: LoadOptions,
        parts: Vec<Part>,
        warning: Option<String>,
    ) -> Self {
        let (runs, threads) = (runs_of(parts), options.threads);
        Self { bytes, ty, rows: Rows::Messages, runs, threads, path: None, warning }
    }

    /// How many rows it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.first + run.range.len())
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The table of its rows, and their revision.
    pub fn message_type(&self) -> MessageType {
        self.ty
    }

    /// If one of its files is an outline, what the user can do about that.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The file that it came from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The whole buffer that its rows lie in.
    #[doc(hidden)]
    pub fn buffer(&self) -> &Bytes {
        &self.bytes
    }

    /// The revision of each part of it. Only files that name their own can differ.
    #[doc(hidden)]
    pub fn revisions(&self) -> impl Iterator<Item = Revision> {
        self.runs.iter().map(|run| run.part.revision)
    }

    /// The table of one row.
    pub fn get(&self, index: usize) -> Result<Table<'_>> {
        let location = self.locate(index)?;
        Table::at(&self.bytes[location.message], location.position, location.def)
    }

    /// The table of each row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Table<'_>>> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[doc(hidden)]
    #[inline]
    pub fn locate(&self, index: usize) -> Result<Location> {
        let run = self.run_of(index)?;
        let row = run.rows()[index - run.first];
        let (message, position) =
            self.place(row).map_err(|error| self.locate_error(error, index))?;
        Ok(Location { message, position, def: run.part.def, revision: run.part.revision })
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

    /// The message of a row, and where its table starts in that.
    #[inline(always)]
    pub(super) fn place(&self, row: Row) -> Result<(Range<usize>, usize)> {
        if self.rows == Rows::TablesOfFile {
            return Ok((0..self.bytes.len(), row.start()));
        }
        let message = read::first_message(&self.bytes[row.start()..])?;
        Ok((row.start()..row.start() + message.len(), read::root_position(message)?))
    }

    /// Names the row, and the file, in an error whose path starts inside the row's table.
    #[cold]
    pub(super) fn locate_error(&self, error: Error, index: usize) -> Error {
        if error.is_fatal() {
            return error;
        }
        let start = match (self.rows, self.run_of(index)) {
            (Rows::Messages, Ok(run)) => run.rows()[index - run.first].start(),
            _ => 0,
        };
        in_row(error.shifted(start).in_table(self.ty.def.short_name()), index).in_file(self.path())
    }

    /// The one layout of all its rows, which columns need.
    pub(super) fn layout(&self) -> Result<(&'static TableDef, Revision)> {
        let Some(first) = self.runs.first() else { return Ok((self.ty.def, self.ty.revision)) };
        match self.runs.iter().find(|run| !run.part.def.same_layout(first.part.def)) {
            None => Ok((first.part.def, first.part.revision)),
            Some(other) => Err(error!(
                Revision,
                "rows 0 and {} have different layouts, so they have no columns in common; take them in slices",
                other.first
            )),
        }
    }

    /// The rows in `range`, as far as it has them.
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

    /// The rows with these indices.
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
        let (path, warning) = (self.path.clone(), self.warning.clone());
        Self { bytes: self.bytes.clone(), runs, path, warning, ..*self }
    }

    /// What the values of one call may expand to.
    pub(super) fn budget(&self, advice: &'static str) -> Budget {
        Budget::fixed(self.bytes.len(), advice)
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Batch of {} {}", self.len(), self.ty.def.short_name())
    }
}
