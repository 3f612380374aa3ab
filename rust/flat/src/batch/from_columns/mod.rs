//! Writes a batch from columns.
//!
//! The rows are divided into jobs. For each job, `compile` binds the columns to the table's fields,
//! and `row` writes one row after another. `template` is the fast path: it writes rows that have
//! the same nulls and union members by patching a template, a column at a time.

mod array;
mod compile;
mod leaves;
mod row;
mod source;
mod template;

use std::fmt;
use std::ops::Range;

use arrow_array::{Array, RecordBatch, StructArray};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use ttflat_support::{Result, cancel, error, quoted};

use self::leaves::JobRows;
use self::row::RowWriter;
pub use self::source::Column;
use self::source::ColumnTree;
use self::template::Templates;
use super::arrow_types::PLACEHOLDER;
use super::memory::Output;
use super::messages::in_row;
use super::path;
use crate::schema::MessageType;
use crate::write::with_writer;

/// The number of rows in one job, the unit of work for a thread.
const JOB_ROWS: usize = 16 << 10;

/// The number of rows in a block. This many messages stay in the CPU cache while one column after
/// another is written into them.
const BLOCK_ROWS: usize = 256;

/// A job with fewer rows than this uses no templates, because making them would cost more than it
/// saves.
const FEW_ROWS: usize = 8;

/// Columns of equal length, each named by its path of fields.
#[derive(Clone)]
pub struct Columns {
    tree: ColumnTree,
    /// The number of rows, and the path of the column that set this number. The error for a column
    /// of another length names that path.
    rows: Option<(usize, String)>,
    /// The first row that is null as a whole, if the columns came from an array of structs.
    null_row: Option<usize>,
}

impl Default for Columns {
    fn default() -> Self {
        Self { tree: ColumnTree::Fields(Vec::new()), rows: None, null_row: None }
    }
}

impl Columns {
    /// An empty set of columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the columns from an Arrow record batch. A column's name may be a path, and a struct
    /// column may hold the fields of a nested table.
    pub fn from_record_batch(batch: &RecordBatch) -> Result<Self> {
        Self::from_structs(StructArray::from(batch.clone()).into_data())
    }

    /// Like [`Self::from_record_batch`], but takes an array with one struct for each row. The array
    /// need not have been validated.
    pub fn from_structs(structs: ArrayData) -> Result<Self> {
        let (data_type, len, nulls, offset, _, children) = structs.into_parts();
        let DataType::Struct(fields) = data_type else {
            return Err(error!(Type, "expected Arrow structs as the rows, found {data_type}"));
        };
        let null_row = nulls.and_then(|nulls| nulls.iter().position(|is_valid| !is_valid));
        let mut columns = Self { rows: Some((len, String::new())), null_row, ..Self::new() };
        for (field, child) in fields.iter().zip(children) {
            let name = field.name();
            // pandas exports the index of a filtered frame as `__index_level_N__`, which is not a
            // field.
            if !name.starts_with("__index_level_") && (name != PLACEHOLDER || fields.len() > 1) {
                columns.insert_tree(name, ColumnTree::Chunks(vec![(0, child)], offset))?;
            }
        }
        Ok(columns)
    }

    /// Adds the column for a path such as `input.shape`. A path goes through a union by the name of
    /// a member.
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
        self.insert_tree(path, column.into())
    }

    fn insert_tree(&mut self, path: &str, column: ColumnTree) -> Result<()> {
        let inserted = self.tree.insert(&path::parse(path)?, column);
        inserted.map_err(|error| error.explained(format_args!("in the column {}", quoted(path))))
    }

    /// The number of rows. Fails if every column is a constant, because the number is then unknown.
    pub fn rows(&self) -> Result<usize> {
        let unknown = || {
            error!(Value, "no column has a value for each row, so the number of rows is unknown")
        };
        self.rows.as_ref().map(|(rows, _)| *rows).ok_or_else(unknown)
    }

    /// Returns the columns unchanged, or fails if a column's memory overlaps the address range
    /// `out`.
    pub fn apart_from(self, out: &Range<usize>) -> Result<Self> {
        if !out.is_empty() && self.tree.lies_in(out) {
            return Err(error!(Value, "out must not overlap a column"));
        }
        Ok(self)
    }

    /// Converts one row to a `Value`.
    #[cfg(test)]
    pub(super) fn row(&self, row: usize) -> Result<crate::write::Value> {
        self.tree.rows(row).value(0)
    }

    /// The row range of each job. No job crosses a chunk boundary of any column. If there are no
    /// rows, there is one empty job, so that the column names are still checked.
    pub(super) fn jobs(&self) -> Result<Vec<Range<usize>>> {
        let rows = self.rows()?;
        let mut starts = vec![0, rows];
        self.tree.chunk_starts(&mut starts);
        starts.sort_unstable();
        starts.dedup();
        let jobs = starts.windows(2).flat_map(|pair| {
            (pair[0]..pair[1]).step_by(JOB_ROWS).map(|start| start..pair[1].min(start + JOB_ROWS))
        });
        Ok(jobs.chain((rows == 0).then_some(0..0)).collect())
    }

    /// Appends the messages of one job to `out`. `first` is the index of the job's first row in the
    /// whole input, for error messages.
    pub(super) fn write(
        &self,
        ty @ MessageType { def, schema, framing, .. }: MessageType,
        rows: Range<usize>,
        first: usize,
        uses_templates: bool,
        out: &mut Output<'_>,
    ) -> Result<()> {
        if let Some(row) = self.null_row.filter(|row| rows.contains(row)) {
            return Err(in_row(error!(Value, "a row cannot be null"), first + row - rows.start));
        }
        let (fields, len) = (self.tree.rows(rows.start).fields().unwrap_or_default(), rows.len());
        let root = compile::table(def, fields, JobRows { len, parent: None, schema }, 0);
        let root = root.map_err(|error| error.in_table(def.short_name()))?;
        let mut templates =
            (uses_templates && len >= FEW_ROWS).then(|| Templates::new(&root, framing));
        with_writer(ty, |writer| {
            let mut writer = RowWriter::new(writer, framing);
            for block in (0..len).step_by(BLOCK_ROWS).map(|row| row..len.min(row + BLOCK_ROWS)) {
                cancel::check()?;
                if let Some(templates) = &mut templates
                    && templates.write(block.clone(), &mut writer, out)?
                {
                    continue;
                }
                templates = None;
                for row in block {
                    cancel::tick()?;
                    out.push(
                        writer.message(&root, row).map_err(|error| in_row(error, first + row))?,
                    )?;
                }
            }
            Ok(())
        })
    }
}

impl fmt::Debug for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Columns").field("rows", &self.rows().ok()).finish_non_exhaustive()
    }
}
