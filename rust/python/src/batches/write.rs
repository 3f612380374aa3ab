//! `dumps_many`: tells the forms of its input apart, and finds memory for its output.

use bytemuck::TransparentWrapper;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMapping, PyMemoryView, PySlice, PyString};
use ttflat::build::Input;
use ttflat::{Revision, error};
use ttflat_flat::batch::{Columns, Prepared, append, check_room, in_row};
use ttflat_support::allocate;

use super::arrow::import_table;
use super::batch::Batch;
use super::columns_in::columns;
use crate::buffers::arrays::{Writable, borrow_numbers};
use crate::builders::input::Object;
use crate::cpython::{join_bytes, state_of};
use crate::errors::{Result, interruptible};
use crate::messages::Codec;
use crate::revision;
use crate::threads::threads_argument;
use crate::views::view::TableView;

type Any<'py> = Bound<'py, PyAny>;

#[pyfunction]
pub fn dumps_many<'py>(
    codec: &Codec,
    rows: &Any<'py>,
    revision: Option<&Any<'py>>,
    threads: Option<i64>,
    out: Option<&Any<'py>>,
) -> Result<Any<'py>> {
    let py = rows.py();
    let threads = threads_argument(threads)?;
    let revision = revision::optional(revision)?;
    let target = revision.unwrap_or_else(Revision::newest);
    let groups = if rows.is_instance_of::<Batch>() {
        None
    } else if let Ok(mapping) = rows.cast::<PyMapping>() {
        Some(vec![columns(mapping, target.table(codec.table())?, target)?])
    } else if let Some(batches) = import_table(rows)? {
        Some(batches.iter().map(Columns::from_record_batch).collect::<ttflat::Result<_>>()?)
    } else {
        None
    };
    let Some(groups) = groups else {
        return output(py, &[&one_by_one(codec, rows, revision)?], out);
    };
    let def = target.table(codec.table())?;
    let prepared = interruptible(py, || Prepared::new(def, target, &groups, threads))?;
    if let Some(out) = out
        && prepared.reads_from(&borrow_numbers(out)?)
    {
        return Err(error!(Value, "out must not overlap a column").into());
    }
    let mut bytes = allocate::zeroed(prepared.size())?;
    interruptible(py, || prepared.write(&mut bytes))?;
    drop(prepared);
    drop(groups);
    output(py, &[&bytes], out)
}

/// The messages of any iterable of dicts and views.
fn one_by_one(codec: &Codec, rows: &Any<'_>, mut revision: Option<Revision>) -> Result<Vec<u8>> {
    if rows.is_instance_of::<PyString>()
        || rows.is_instance_of::<PyBytes>()
        || state_of::<TableView>(rows).is_some()
    {
        let found = Object::wrap_ref(rows).describe();
        return Err(
            error!(Type, "expected rows, a dict of columns or Arrow data, found {found}").into()
        );
    }
    let mut bytes = Vec::new();
    for (index, row) in rows.try_iter()?.enumerate() {
        if index % 64 == 63 {
            rows.py().check_signals()?;
        }
        let row = Object(row?);
        // Bare messages do not name their revision, so all must be of that of the first.
        revision = revision.or_else(|| codec.default_revision(&row));
        let written = codec.write(&row, revision, |message| append(&mut bytes, message));
        written.map_err(|failure| failure.map(|error| in_row(error, index)))??;
    }
    Ok(bytes)
}

/// All of `pieces`, as a new `bytes` or as a view of the start of `out`.
fn output<'py>(py: Python<'py>, pieces: &[&[u8]], out: Option<&Any<'py>>) -> Result<Any<'py>> {
    let Some(out) = out else { return Ok(join_bytes(py, pieces)?.into_any()) };
    let size = pieces.iter().map(|piece| piece.len()).sum();
    let mut writable = Writable::buffer(out, pieces)?;
    let mut room = writable.bytes();
    check_room(size, room.len())?;
    for piece in pieces {
        room.split_off_mut(..piece.len()).unwrap_or_default().copy_from_slice(piece);
    }
    // The `PySlice::new` of PyO3 0.30.1 leaks its integers.
    let start = py.get_type::<PySlice>().call1((size,))?;
    Ok(PyMemoryView::from(out)?.call_method1("cast", ("B",))?.get_item(start)?)
}
