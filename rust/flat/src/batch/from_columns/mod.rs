//! Writes a batch from columns.
//!
//! The rows are divided into jobs. For each job, `compile` binds the columns to the table's fields,
//! and `row` writes one row after another. `template` is the fast path: it writes rows that have
//! the same nulls and union members by patching a template, a column at a time. Before all that,
//! `overlay` adds the fields of `like` as constant columns.

mod array;
mod compile;
mod leaves;
mod like;
mod overlay;
mod row;
mod source;
mod template;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, RecordBatch, StructArray};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use serde_json::Value as Json;
use ttflat_support::{Error, Result, cancel, error, quoted};

use self::leaves::JobRows;
use self::overlay::Layer;
use self::row::RowWriter;
pub use self::source::Column;
use self::source::{ColumnSlice, ColumnTree};
use self::template::Templates;
use super::memory::Output;
use super::messages::in_row;
use super::path::{self, ResolvedSegment};
use crate::schema::{MessageType, Schema, TableDef, Type};
use crate::write::{
    Input, Item, PLACEHOLDER, Value, mismatch, snapshot, with_writer, write_message,
};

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
    /// The table that supplies the fields which have no column, or a null.
    like: Value,
}

impl Default for Columns {
    fn default() -> Self {
        Self { tree: ColumnTree::Fields(Vec::new()), rows: None, null_row: None, like: Value::Null }
    }
}

impl Columns {
    /// An empty set of columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty set of columns that has this many rows, as a data frame with no columns does.
    pub fn with_rows(rows: usize) -> Self {
        Self { rows: Some((rows, String::new())), ..Self::new() }
    }

    /// A single column whose values are the whole rows. No column can be added to it.
    pub fn from_rows(rows: Arc<[Value]>) -> Self {
        let columns = Self::with_rows(rows.len());
        Self { tree: ColumnTree::Values(rows), ..columns }
    }

    /// Copies a map or a view of a `def`, for [`Self::like`].
    pub fn copy_like(like: &impl Input, def: &'static TableDef, schema: Schema) -> Result<Value> {
        let copy = match like.item()? {
            Item::View(view, _) if view.def().name == def.name && !view.def().same_layout(def) => {
                Err(schema.other_layout(def))
            }
            Item::View(view, _) if view.def().name == def.name => snapshot(like, schema),
            Item::Map => snapshot(like, schema),
            _ => Err(mismatch(format_args!("a dict or a view of a {}", def.name), like)),
        };
        copy.map_err(overlay::in_like)
    }

    /// Takes every field that no column gives from `like`, which is a map or a result of
    /// [`Self::copy_like`].
    ///
    /// Tables, structs and the union's member that `like` holds are merged field by field. A vector
    /// is replaced, unless paths name its elements. A null in a column leaves its field absent.
    pub fn like(self, like: Value) -> Self {
        Self { like, ..self }
    }

    /// Whether the field at `path` is a scalar that has no default, which NaN may leave absent.
    pub fn is_optional(def: &'static TableDef, schema: Schema, path: &str) -> Result<bool> {
        let resolved = path::resolve(def, schema, path, |ty, _| Ok(ty))?;
        Ok(matches!(resolved.last(), Some(ResolvedSegment::Field(field))
            if matches!(field.ty, Type::Scalar(_)) && field.default.is_none()))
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
        let mut columns = Self { null_row, ..Self::with_rows(len) };
        for (field, child) in fields.iter().zip(children) {
            let name = field.name();
            if !Self::is_filler(name, fields.len()) {
                columns.insert_tree(name, ColumnTree::Chunks(vec![(0, child)], offset))?;
            }
        }
        Ok(columns)
    }

    /// Whether a column of a frame that has `count` columns stands for no field. pandas stores an
    /// index that has no name as `__index_level_N__`, and a table with no fields has a placeholder.
    pub fn is_filler(name: &str, count: usize) -> bool {
        name.starts_with("__index_level_") || (name == PLACEHOLDER && count == 1)
    }

    /// Returns the columns unchanged, or fails if they lack a field of `def` that was the index of
    /// a pandas frame. `pandas` is the Arrow metadata of that name.
    ///
    /// pyarrow records an index that is a range only in this metadata. The range cannot stand in
    /// for the column, because the metadata stays the same when the rows are sorted or filtered.
    pub fn with_index_of(self, pandas: Option<&str>, ty: MessageType) -> Result<Self> {
        let metadata: Json = serde_json::from_str(pandas.unwrap_or("{}")).unwrap_or_default();
        let ranges = metadata["index_columns"].as_array().into_iter().flatten();
        let mut names = ranges.filter_map(|range| range["name"].as_str());
        let is_lost = |name: &&str| {
            path::column_type(ty.def, ty.schema, name).is_ok()
                && path::parse(name).is_ok_and(|path| !self.tree.has(&path))
        };
        match names.find(is_lost) {
            Some(name) => Err(error!(
                Value,
                "this Arrow data has no column for {}, which was the index of a pandas frame; \
                 call reset_index() on the frame before converting it",
                quoted(name)
            )),
            None => Ok(self),
        }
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
    pub(super) fn row(&self, row: usize) -> Result<Value> {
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
        let (given, len) = (self.tree.rows(rows.start), rows.len());
        let in_table = |error: Error| error.in_table(def.short_name());
        let overlay = Layer { len, schema, depth: 0 }.value(Type::Table(def), given, &self.like);
        let overlay = overlay.map_err(in_table)?;
        if let ColumnSlice::Values(rows) = overlay.slice() {
            return write_whole_rows(ty, &rows[..len], first, out);
        }
        let fields = overlay.slice().fields().unwrap_or_default();
        let root = compile::table(def, fields, JobRows { len, parent: None, schema }, 0);
        let root = root.map_err(in_table)?;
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

/// Appends a message for each of `rows`. `first` is the index of the first one in the whole input.
fn write_whole_rows(
    ty: MessageType,
    rows: &[Value],
    first: usize,
    out: &mut Output<'_>,
) -> Result<()> {
    with_writer(ty, |writer| {
        rows.iter().zip(first..).try_for_each(|(row, index)| {
            cancel::tick()?;
            let message = write_message(writer, ty, row).map_err(|error| in_row(error, index))?;
            out.push_message(message)
        })
    })
}

impl fmt::Debug for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Columns").field("rows", &self.rows().ok()).finish_non_exhaustive()
    }
}
