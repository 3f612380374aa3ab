//! A sequence of tables of one type, over bytes that are not copied.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use ttflat_support::{Error, Result, cancel, error, files};

use super::from_rows::{append, in_row};
use super::index::{Part, Row, Run, runs_of};
use super::scan::{LoadOptions, MessageType, Origin, scan};
use crate::read::{self, Table};
use crate::schema::{Revision, TableDef};
use crate::write::{Encoder, Writer};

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
    /// The size-prefixed messages that `bytes` hold, one after another.
    pub fn from_bytes(
        bytes: impl Into<Bytes>,
        ty: MessageType,
        options: LoadOptions,
    ) -> Result<Self> {
        Self::load(bytes.into(), ty, options, Origin::default())
    }

    /// [`Self::from_bytes`] for a file, which is mapped.
    pub fn open(path: impl AsRef<Path>, ty: MessageType, options: LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let batch = Self::from_bytes(files::load(path)?, ty, options)
            .map_err(|error| error.in_file(path))?;
        Ok(Self { path: Some(path.to_owned()), ..batch })
    }

    pub(super) fn load(
        bytes: Bytes,
        ty: MessageType,
        options: LoadOptions,
        origin: Origin,
    ) -> Result<Self> {
        let found = scan(&bytes, ty, options, origin)?;
        let runs = runs_of(found.parts);
        Ok(Self {
            bytes,
            ty,
            rows: Rows::Messages,
            runs,
            threads: options.threads,
            path: None,
            warning: found.warning,
        })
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

    /// What the user should be told before trusting its values.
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
            self.place(row).map_err(|error| self.locate_error(error, index, row))?;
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

    /// The message of a row, and where its table starts in that. The bytes may have changed since
    /// they were scanned, so this checks them again.
    #[inline(always)]
    fn place(&self, row: Row) -> Result<(Range<usize>, usize)> {
        if self.rows == Rows::TablesOfFile {
            return Ok((0..self.bytes.len(), row.start()));
        }
        let message = read::first_message(&self.bytes[row.start()..])?;
        Ok((row.start()..row.start() + message.len(), read::root_position(message)?))
    }

    #[inline(always)]
    pub(super) fn table(&self, row: Row, def: &'static TableDef) -> Result<Table<'_>> {
        let (message, position) = self.place(row)?;
        Table::at(&self.bytes[message], position, def)
    }

    /// Where the message of a row starts in the buffer.
    #[inline(always)]
    pub(super) fn message_start(&self, row: Row) -> usize {
        if self.rows == Rows::Messages { row.start() } else { 0 }
    }

    /// Names the row, and the file, in an error whose path starts inside the row's table.
    #[cold]
    pub(super) fn locate_error(&self, error: Error, index: usize, row: Row) -> Error {
        if error.is_fatal() {
            return error;
        }
        let error = error.shifted(self.message_start(row)).in_table(self.ty.def.short_name());
        in_row(error, index).in_file(self.path())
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
        for run in &self.runs {
            let start = range.start.max(run.first);
            let end = range.end.min(run.first + run.range.len());
            if start < end {
                runs.push(Run {
                    first: start - range.start,
                    ..run.slice(start - run.first..end - run.first)
                });
            }
        }
        Self { runs, ..self.clone() }
    }

    /// The rows with these indices.
    pub fn take(&self, indices: impl IntoIterator<Item = usize>) -> Result<Self> {
        let mut parts: Vec<Part> = Vec::new();
        let mut previous = None;
        for index in indices {
            let run = self.run_of(index)?;
            if previous.replace(run.first) != Some(run.first) {
                parts.push(Part {
                    rows: Vec::new(),
                    shapes: Arc::clone(&run.part.shapes),
                    ..*run.part
                });
            }
            let rows = &mut parts.last_mut().expect("a part was just added").rows;
            rows.try_reserve(1)?;
            rows.push(run.rows()[index - run.first]);
        }
        Ok(Self { runs: runs_of(parts), ..self.clone() })
    }

    /// Its rows as size-prefixed messages, one after another.
    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(self.ty.revision, true);
        for index in 0..self.len() {
            cancel::tick()?;
            let location = self.locate(index)?;
            if self.rows == Rows::Messages {
                append(&mut bytes, &self.bytes[location.message])?;
                continue;
            }
            writer.clear();
            let copy = Encoder::new(&mut writer).copy(location.def, &self.get(index)?, 0);
            let position = copy.map_err(|error| in_row(error, index))?;
            append(&mut bytes, writer.finish(position, location.def))?;
        }
        Ok(bytes)
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Batch of {} {}", self.len(), self.ty.def.short_name())
    }
}
