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
use ttflat::build::Input;
use ttflat::{Framing, Revision, error};

use super::arrow_in::Chunks;
use super::batch::Batch;
use super::columns_in::columns;
use crate::buffers::{Writable, addresses, borrow_numbers};
use crate::builders::input::Object;
use crate::cpython::{new_bytes, state_of};
use crate::errors::{Result, carry, interruptible, interruptible_attached};
use crate::threads::threads_argument;
use crate::views::table::{TableType, stream_framing};
use crate::views::view::TableView;

type Any<'py> = Bound<'py, PyAny>;

/// Implements `Table.dumps_many`.
pub fn dumps_many<'py>(
    table: &TableType,
    rows: &Any<'py>,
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
    let request = Request { table, revision, framing, threads, reserved };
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
        let &Self { table, revision, framing, threads, ref reserved } = self;
        let (py, name) = (rows.py(), &table.name[..]);
        let for_rows =
            |first| Ok(table.messages(|| type_for_rows(name, revision, first))?.framed(framing));
        if let Ok(batch) = rows.cast::<Batch>() {
            let batch = &batch.get().inner;
            let ty = for_rows(batch.message_type().schema().and_then(Revision::of_schema))?;
            interruptible(py, || write_batch(ty, batch, output).map(|()| ty))
        } else if let Ok(mapping) = rows.cast::<PyMapping>() {
            let schema =
                table.loaded.unwrap_or_else(|| revision.unwrap_or_else(Revision::newest).into());
            let ty = MessageType::of(schema.table(name)?, schema).framed(framing);
            let columns = columns(mapping, ty.def(), schema)?;
            interruptible(py, || {
                write_columns(ty, [columns.apart_from(reserved)], threads, output).map(|()| ty)
            })
        } else if let Some(chunks) = Chunks::of(rows)? {
            let metadata = |key: &str| chunks.metadata.get(key).map(String::as_str);
            check_arrow_format(metadata)?;
            let ty = table.messages(|| {
                MessageType::new(name, Some(revision_for_arrow(name, revision, metadata)?))
            });
            let ty = ty?.framed(framing);
            let groups = chunks.map(|chunk| Columns::from_structs(chunk?)?.apart_from(reserved));
            interruptible(py, || write_columns(ty, groups, threads, output).map(|()| ty))
        } else {
            from_rows(rows, for_rows, output)
        }
    }
}

/// Writes the messages for an iterable of dicts and views. `for_rows` chooses their type from the
/// revision of the first row.
fn from_rows(
    rows: &Any<'_>,
    for_rows: impl Fn(Option<Revision>) -> Result<MessageType>,
    out: &mut Output<'_>,
) -> Result<MessageType> {
    if rows.is_instance_of::<PyString>()
        || rows.is_instance_of::<PyBytes>()
        || state_of::<TableView>(rows).is_some()
    {
        let found = Object::wrap_ref(rows).describe();
        return Err(
            error!(Type, "expected rows, a dict of columns or Arrow data, found {found}").into()
        );
    }
    let mut rows = rows.try_iter()?.map(|row| row.map(Object).map_err(carry)).peekable();
    let first = rows.peek().and_then(|row| row.as_ref().ok()?.revision());
    let ty = for_rows(first)?;
    interruptible_attached(|| write_rows(ty, rows, out).map(|()| ty))
}
