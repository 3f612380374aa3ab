//! A batch as Arrow record batches.

mod arrays;
mod schema;

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{Fields, Schema, SchemaRef};
use ttflat_support::{ErrorKind, Result, cancel, parallel};

use self::arrays::{Entries, Entry};
use self::schema::Usage;
use super::arrow_types::from_arrow;
use super::index::Run;
use super::messages::{Batch, Rows};
use crate::read::{Allowance, DEFAULT_MAX_EXPANSION, Table, read_message};
use crate::schema::TableDef;

/// The rows of a record batch. Their messages should stay in the cache while it is built.
const CHUNK_ROWS: usize = 8192;

/// A record batch ends after so many bytes of messages, since its offsets have 32 bits.
const CHUNK_BYTES: usize = 256 << 20;

/// The work of one row, as the bytes that a copy moves in that time. It sets the thread count.
const BYTES_PER_ROW: usize = 1024;

impl Batch {
    /// All fields of all rows, in one or more record batches of the same schema.
    ///
    /// A table is a struct, a vector a list, an enum a dictionary of names, and anything absent a
    /// null. A union is a struct with a field for each member that occurs in this batch.
    pub fn to_arrow(&self) -> Result<Vec<RecordBatch>> {
        let (def, _) = self.layout()?;
        let schema = Arc::new(Schema::new(self.usage()?.fields(def)?));
        let threads = parallel::threads_for(self.threads, self.len() * BYTES_PER_ROW)?;
        parallel::map(threads, self.chunks(), |_: &mut (), chunk| {
            self.record_batch(def, &schema, &chunk)
        })
    }

    /// Which members and tables occur. It also refuses a huge tree that few bytes describe.
    fn usage(&self) -> Result<Usage> {
        let mut usage = Usage::default();
        let mut allowance = Allowance::new(self.bytes.len(), DEFAULT_MAX_EXPANSION);
        let mut record = |table: &Table<'_>, times: usize| {
            cancel::tick()?;
            allowance.spend(table, times, self.rows == Rows::Messages)?;
            usage.record(table)
        };
        for run in &self.runs {
            // All messages of one shape have the same tables.
            let mut counts = vec![0; run.part.shapes.len()];
            for (index, &row) in (run.first..).zip(run.rows()) {
                match counts.get_mut(row.shape()) {
                    Some(count) => *count += 1,
                    None => self
                        .table(row, run.part.def)
                        .and_then(|table| record(&table, 1))
                        .map_err(|error| self.locate_error(error, index, row))?,
                }
            }
            for (shape, count) in run.part.shapes.iter().zip(counts).filter(|(_, count)| *count > 0)
            {
                record(&read_message(shape.message(), run.part.def, false)?, count)?;
            }
        }
        Ok(usage)
    }

    /// The rows of each record batch. They do not depend on how threads split the scan.
    fn chunks(&self) -> Vec<Vec<Run>> {
        let mut chunks = Vec::new();
        let mut first = 0;
        let mut first_byte = None;
        let rows = self.runs.iter().flat_map(Run::rows);
        for (index, &row) in rows.enumerate() {
            let byte = self.message_start(row);
            if index - first == CHUNK_ROWS
                || byte.abs_diff(*first_byte.get_or_insert(byte)) > CHUNK_BYTES
            {
                chunks.push(self.runs_between(first, index));
                first = index;
                first_byte = Some(byte);
            }
        }
        chunks.push(self.runs_between(first, self.len()));
        chunks
    }

    /// The runs of the rows from `start` to `end`, with the numbers that those have here.
    fn runs_between(&self, start: usize, end: usize) -> Vec<Run> {
        self.slice(start..end)
            .runs
            .into_iter()
            .map(|run| Run { first: run.first + start, ..run })
            .collect()
    }

    fn record_batch(
        &self,
        def: &'static TableDef,
        schema: &SchemaRef,
        runs: &[Run],
    ) -> Result<RecordBatch> {
        let columns = self.arrays(def, schema.fields(), runs).map_err(|error| {
            if error.is_fatal() || matches!(error.kind(), ErrorKind::Limit) {
                return error;
            }
            // Columns are built whole, so the row at fault is found by trying each alone.
            let fault = |row: Run| {
                let error = self.arrays(def, schema.fields(), std::slice::from_ref(&row)).err()?;
                Some(self.locate_error(error, row.first, row.rows()[0]))
            };
            runs.iter().flat_map(|run| run.chunks(1)).find_map(fault).unwrap_or(error)
        })?;
        let count = runs.iter().map(|run| run.range.len()).sum();
        let options = RecordBatchOptions::new().with_row_count(Some(count));
        RecordBatch::try_new_with_options(Arc::clone(schema), columns, &options).map_err(from_arrow)
    }

    fn arrays(
        &self,
        def: &'static TableDef,
        fields: &Fields,
        runs: &[Run],
    ) -> Result<Vec<ArrayRef>> {
        let mut examples = Vec::new();
        let mut entries = Vec::new();
        for run in runs {
            entries.reserve(run.range.len());
            let mut example_of_shape = vec![None; run.part.shapes.len()];
            for &row in run.rows() {
                let example = match example_of_shape.get_mut(row.shape()) {
                    Some(&mut Some(example)) => example,
                    Some(unknown) => {
                        examples.push(Some(read_message(
                            run.part.shapes[row.shape()].message(),
                            def,
                            false,
                        )?));
                        *unknown.insert(examples.len() - 1)
                    }
                    None => {
                        examples.push(Some(self.table(row, def)?));
                        examples.len() - 1
                    }
                };
                entries.push(Entry { start: self.message_start(row), example });
            }
        }
        Entries { bytes: &self.bytes, all: &entries }.fields(def, fields, &examples)
    }
}
