//! Implements `dumps_many`: picks the writer for the kind of input, and provides the output memory.

use std::num::NonZeroUsize;
use std::ops::Range;

use bytemuck::TransparentWrapper;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMapping, PyMemoryView, PySlice, PyString};
use ttflat::batch::{
    Columns, MessageType, Output, Prepared, check_arrow_format, revision_for_arrow, type_for_rows,
    write_batch, write_columns, write_rows,
};
use ttflat::build::{ColumnFloats, Input, NanMeaning, Value, snapshot, snapshot_column};
use ttflat::{Error, Framing, Revision, error};

use super::arrow_in::Chunks;
use super::batch::Batch;
use super::columns_in::{columns, columns_of_frame};
use super::frames::{frame_columns, is_of_pandas, series_values};
use crate::buffers::{Writable, addresses, as_ndarray, borrow_numbers};
use crate::builders::input::Object;
use crate::cpython::{new_bytes, state_of};
use crate::errors::{Result, carry, interruptible, interruptible_attached};
use crate::threads::threads_argument;
use crate::views::table::{TableType, stream_framing};
use crate::views::view::TableView;

type Any<'py> = Bound<'py, PyAny>;

/// Rows that have to be copied before they are written are taken this many at a time.
const COPIED_ROWS: usize = 256;

/// Implements `Table.dumps_many`.
pub fn dumps_many<'py>(
    table: &TableType,
    rows: &Any<'py>,
    like: Option<&Any<'py>>,
    revision: Option<&Any<'py>>,
    threads: Option<i64>,
    out: Option<&Any<'py>>,
    framing: Option<&str>,
) -> Result<Any<'py>> {
    let py = rows.py();
    let threads = threads_argument(threads)?;
    let (revision, framing) = (table.revision(revision)?, stream_framing(framing)?);
    // The messages are copied to `out` only after all of them are written, so that an error leaves
    // `out` untouched.
    let reserved = out.map(borrow_numbers).transpose()?.map_or(0..0, |out| addresses(&out));
    let request = Request { table, like, revision, framing, threads, reserved };
    let write = |output: &mut Output<'_>| request.write(rows, output).map(drop);
    let Some(out) = out else { return new_bytes(py, write) };
    let prepared = Prepared::by(write)?;
    let mut writable = Writable::buffer(out, &[])?;
    let room = writable.bytes();
    py.detach(|| prepared.write(room))?;
    // Call the `slice` class, because `PySlice::new` in PyO3 0.30.1 leaks its integers.
    let start = py.get_type::<PySlice>().call1((prepared.size(),))?;
    Ok(PyMemoryView::from(out)?.call_method1("cast", ("B",))?.get_item(start)?)
}

/// How to write rows as messages.
pub struct Request<'a> {
    pub table: &'a TableType,
    /// The view or dict that supplies the fields which the rows do not give.
    pub like: Option<&'a Any<'a>>,
    /// The revision that the caller named, if any.
    pub revision: Option<Revision>,
    pub framing: Framing,
    pub threads: Option<NonZeroUsize>,
    /// The addresses of the caller's output, in which no column may lie.
    pub reserved: Range<usize>,
}

impl Request<'_> {
    /// Appends the messages for `rows`, which are in any form that `dumps_many` takes, and returns
    /// their type.
    pub fn write(&self, rows: &Any<'_>, output: &mut Output<'_>) -> Result<MessageType> {
        let &Self { table, like, revision, framing, threads, ref reserved } = self;
        let revision = revision.or_else(|| Object::wrap_ref(like?).revision());
        let (py, name) = (rows.py(), &table.name[..]);
        let for_rows =
            |first| Ok(table.messages(|| type_for_rows(name, revision, first))?.framed(framing));
        let for_columns = |first| {
            let in_catalog = || revision.or(first).unwrap_or_else(Revision::newest).into();
            let schema = table.loaded.unwrap_or_else(in_catalog);
            Ok::<_, Error>((MessageType::of(schema.table(name)?, schema).framed(framing), schema))
        };
        let write_one = |ty, columns: Columns, output: &mut Output<'_>| {
            let columns = columns.like(self.like_value(ty)?).apart_from(reserved);
            interruptible(py, || write_columns(ty, [columns], threads, output).map(|()| ty))
        };
        if like.is_some() && rows.is_instance_of::<Batch>() {
            let advice = "pass some of its columns, as from to_arrow(*paths)";
            return Err(error!(Type, "a batch has all fields, so like adds none; {advice}").into());
        }
        if let Ok(batch) = rows.cast::<Batch>() {
            let batch = &batch.get().inner;
            let ty = for_rows(batch.message_type().schema().and_then(Revision::of_schema))?;
            interruptible(py, || write_batch(ty, batch, output).map(|()| ty))
        } else if let Ok(mapping) = rows.cast::<PyMapping>() {
            let (ty, schema) = for_columns(None)?;
            write_one(ty, columns(mapping, ty.def(), schema)?, output)
        } else if let Some(named) = frame_columns(rows)? {
            let (ty, schema) = for_columns(None)?;
            write_one(ty, columns_of_frame(&named, rows.len()?, ty.def(), schema)?, output)
        } else if let Some(objects) = series_of_objects(rows)? {
            // The rows may be views, whose revision is then the default.
            let first = each_row(&objects)?.next().and_then(|row| row.ok()?.revision());
            let (ty, schema) = for_columns(first)?;
            let floats =
                ColumnFloats { digits: f64::MANTISSA_DIGITS, nan: NanMeaning::MissingIfOptional };
            self.write_copies(ty, &objects, |row| snapshot_column(row, schema, floats), output)
        } else if let Some(chunks) = Chunks::of(rows)? {
            let metadata = |key: &str| chunks.metadata.get(key).map(String::as_str);
            check_arrow_format(metadata)?;
            let ty = table.messages(|| {
                let chosen = revision_for_arrow(name, revision, metadata).map_err(|error| {
                    let is_from_like = self.revision.is_none() && revision.is_some();
                    if is_from_like { error.explained("like sets revision=") } else { error }
                });
                MessageType::new(name, Some(chosen?))
            });
            let ty = ty?.framed(framing);
            let (like, mut pandas) = (self.like_value(ty)?, chunks.metadata.get("pandas").cloned());
            let groups = chunks.map(|chunk| {
                let columns = Columns::from_structs(chunk?)?;
                let columns = columns.with_index_of(pandas.take().as_deref(), ty)?;
                columns.like(like.clone()).apart_from(reserved)
            });
            interruptible(py, || write_columns(ty, groups, threads, output).map(|()| ty))
        } else if like.is_some() {
            let (ty, schema) = for_columns(None)?;
            self.write_copies(ty, rows, |row| snapshot(row, schema), output)
        } else {
            from_rows(rows, for_rows, output)
        }
    }

    /// A copy of `like` for messages of the type `ty`, or a null if there is no `like`.
    fn like_value(&self, ty: MessageType) -> Result<Value> {
        let (Some(like), Some(schema)) = (self.like, ty.schema()) else { return Ok(Value::Null) };
        interruptible_attached(|| Columns::copy_like(Object::wrap_ref(like), ty.def(), schema))
    }

    /// Writes an iterable of rows by way of a copy of each, so that it can be laid over `like`.
    fn write_copies(
        &self,
        ty: MessageType,
        rows: &Any<'_>,
        copy: impl Fn(&Object<'_>) -> ttflat::Result<Value>,
        out: &mut Output<'_>,
    ) -> Result<MessageType> {
        let like = self.like_value(ty)?;
        let place = |error: Error, index| error.in_item(index).in_table("rows");
        let mut rows = each_row(rows)?
            .enumerate()
            .map(|(index, row)| copy(&row?).map_err(|error| place(error, index)))
            .peekable();
        let groups = std::iter::from_fn(|| {
            rows.peek()?;
            let copies: ttflat::Result<_> = rows.by_ref().take(COPIED_ROWS).collect();
            Some(copies.map(|copies| Columns::from_rows(copies).like(like.clone())))
        });
        interruptible_attached(|| write_columns(ty, groups, self.threads, out).map(|()| ty))
    }
}

/// The ndarray of a pandas series that holds Python objects, such as a dict for each row.
fn series_of_objects<'py>(rows: &Any<'py>) -> Result<Option<Any<'py>>> {
    if !is_of_pandas(rows)? || !rows.hasattr("dtype")? {
        return Ok(None);
    }
    Ok(Some(series_values(rows)?).filter(|values| as_ndarray(values).is_some()))
}

/// Iterates over dicts and views.
fn each_row<'py>(rows: &Any<'py>) -> Result<impl Iterator<Item = ttflat::Result<Object<'py>>>> {
    if rows.is_instance_of::<PyString>()
        || rows.is_instance_of::<PyBytes>()
        || state_of::<TableView>(rows).is_some()
    {
        let found = Object::wrap_ref(rows).describe();
        return Err(
            error!(Type, "expected rows, a dict of columns or Arrow data, found {found}").into()
        );
    }
    Ok(rows.try_iter()?.map(|row| row.map(Object).map_err(carry)))
}

/// Writes the messages for an iterable of dicts and views. `for_rows` chooses their type from the
/// revision of the first row.
fn from_rows(
    rows: &Any<'_>,
    for_rows: impl Fn(Option<Revision>) -> Result<MessageType>,
    out: &mut Output<'_>,
) -> Result<MessageType> {
    let mut rows = each_row(rows)?.peekable();
    let first = rows.peek().and_then(|row| row.as_ref().ok()?.revision());
    let ty = for_rows(first)?;
    interruptible_attached(|| write_rows(ty, rows, out).map(|()| ty))
}
