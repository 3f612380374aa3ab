//! Writes a batch from columns.
//!
//! The rows are taken in chunks. For each chunk, `plan` matches the columns with the fields, and
//! `wire` converts their values. `row` writes one message of each shape, and `templates` copies
//! that message for every row of the shape and patches the values in.

mod arrays;
mod keys;
mod plan;
mod row;
mod source;
mod templates;
#[cfg(test)]
mod tests;
mod wire;

use std::fmt;
use std::num::NonZeroUsize;

use arrow_array::RecordBatch;
use ttflat_support::{Result, allocate, error, parallel, quoted};

use self::plan::Plan;
pub use self::source::Column;
use self::source::Source;
use self::templates::Chunk;
use super::path;
use crate::schema::{Revision, TableDef};

/// The rows that share their templates, and are one thread's job.
const CHUNK_ROWS: usize = 16 << 10;

/// The work of one row, as the bytes that a copy moves in that time. It sets the thread count.
const BYTES_PER_ROW: usize = 64;

/// Columns of equal length, each named by its path of fields.
#[derive(Clone)]
pub struct Columns {
    source: Source,
    /// The number of rows, and the column that first told it.
    rows: Option<(usize, String)>,
}

impl Default for Columns {
    fn default() -> Self {
        Self { source: Source::Fields(Vec::new()), rows: None }
    }
}

impl Columns {
    /// No columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The columns of a record batch. Their names may be paths, and their structs may be tables.
    pub fn from_record_batch(batch: &RecordBatch) -> Result<Self> {
        let mut columns = Self { rows: Some((batch.num_rows(), String::new())), ..Self::new() };
        for (field, array) in batch.schema_ref().fields().iter().zip(batch.columns()) {
            // pandas stores the row labels of a filtered frame under such a name.
            if !field.name().starts_with("__index_level_") {
                columns.insert(field.name(), Column::Array(array.clone()))?;
            }
        }
        Ok(columns)
    }

    /// Adds the column for a path such as `input.desc.shape` or `params.RequantizeOpParams.in_scale`.
    pub fn insert(&mut self, path: &str, column: Column) -> Result<()> {
        match (column.len(), &self.rows) {
            (Some(len), None) => self.rows = Some((len, path.to_owned())),
            (Some(len), Some((rows, other))) if len != *rows => {
                return Err(error!(
                    Value,
                    "expected columns of equal length, but {} has {rows} rows and {} has {len}",
                    quoted(other),
                    quoted(path)
                ));
            }
            _ => {}
        }
        let inserted = self.source.insert(&path::parse(path)?, column.into());
        inserted.map_err(|error| error.explained(format_args!("in the column {}", quoted(path))))
    }

    fn rows(&self) -> Result<usize> {
        let unknown = || {
            error!(Value, "no column has a value for each row, so the number of rows is unknown")
        };
        self.rows.as_ref().map(|(rows, _)| *rows).ok_or_else(unknown)
    }
}

impl fmt::Debug for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Columns").field("rows", &self.rows().ok()).finish_non_exhaustive()
    }
}

/// Rows that have been checked and measured, and only need memory to be written to.
pub struct Prepared {
    chunks: Vec<Chunk>,
    threads: Option<NonZeroUsize>,
}

impl Prepared {
    /// Checks the rows of all `groups`, which follow one another. An error names the earliest row
    /// at fault. `threads` is at most how many to use, and does not change the result.
    pub fn new(
        def: &'static TableDef,
        revision: Revision,
        groups: &[Columns],
        threads: Option<NonZeroUsize>,
    ) -> Result<Self> {
        let mut jobs = Vec::new();
        let mut total = 0;
        for group in groups {
            let rows = group.rows()?;
            // Even a group with no rows gets a job, which checks its names.
            for start in (0..rows.max(1)).step_by(CHUNK_ROWS) {
                jobs.push((&group.source, start..rows.min(start + CHUNK_ROWS), total + start));
            }
            total += rows;
        }
        let count = parallel::threads_for(threads, total.saturating_mul(BYTES_PER_ROW))?;
        let chunks = parallel::map(count, jobs, |_: &mut (), (source, range, first)| {
            Chunk::new(Plan::new(def, revision, &source.slice(range.clone()), range.len())?, first)
        })?;
        Ok(Self { chunks, threads })
    }

    /// The bytes of all messages.
    pub fn size(&self) -> usize {
        self.chunks.iter().map(Chunk::size).sum()
    }

    /// Writes the messages to the first [`Self::size`] bytes of `out`, and never reads those.
    pub fn write(&self, mut out: &mut [u8]) -> Result<()> {
        let size = self.size();
        check_room(size, out.len())?;
        let mut jobs = Vec::new();
        for chunk in &self.chunks {
            jobs.push((chunk, out.split_off_mut(..chunk.size()).unwrap_or_default()));
        }
        let threads = parallel::threads_for(self.threads, size)?;
        parallel::map(threads, jobs, |_: &mut (), (chunk, out)| {
            chunk.write(out);
            Ok(())
        })?;
        Ok(())
    }

    /// Whether `memory` holds any value that [`Self::write`] still has to read.
    #[doc(hidden)]
    pub fn reads_from(&self, memory: &[u8]) -> bool {
        self.chunks.iter().any(|chunk| chunk.reads_from(memory))
    }
}

/// Fails unless `room` bytes hold messages of `size` bytes.
pub fn check_room(size: usize, room: usize) -> Result<()> {
    if room < size {
        return Err(error!(Value, "the messages take {size} bytes, but out has only {room}"));
    }
    Ok(())
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").field("size", &self.size()).finish_non_exhaustive()
    }
}

/// One message for each row of `columns`, one after another.
pub fn dumps_columns(
    def: &'static TableDef,
    revision: Revision,
    columns: &Columns,
) -> Result<Vec<u8>> {
    let prepared = Prepared::new(def, revision, std::slice::from_ref(columns), None)?;
    let mut bytes = allocate::zeroed(prepared.size())?;
    prepared.write(&mut bytes)?;
    Ok(bytes)
}
