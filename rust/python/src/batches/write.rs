//! `dumps_many`: tells the forms of its input apart, and finds memory for its output.

use std::num::NonZeroUsize;

use bytemuck::TransparentWrapper;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMapping, PyMemoryView, PySlice, PyString};
use ttflat::build::Input;
use ttflat::{Revision, error};
use ttflat_flat::batch::{Columns, Prepared, revision_for_arrow};

use super::arrow_in::Chunks;
use super::batch::Batch;
use super::columns_in::columns;
use crate::buffers::arrays::Writable;
use crate::builders::input::Object;
use crate::cpython::{fill_bytes, state_of};
use crate::errors::{Result, carry, interruptible, interruptible_attached};
use crate::messages::Codec;
use crate::revision;
use crate::threads::threads_argument;
use crate::views::view::TableView;

type Any<'py> = Bound<'py, PyAny>;

/// Fewer bytes are written before another thread could have taken the GIL.
const DETACH_FROM: usize = 256 << 10;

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
    let prepared = if let Ok(batch) = rows.cast::<Batch>() {
        let batch = &batch.get().inner;
        let ty = codec.message_type(revision, batch.revisions().next())?;
        interruptible(py, || Prepared::of_rows(ty, batch.iter()))?
    } else if let Ok(mapping) = rows.cast::<PyMapping>() {
        let revision = revision.unwrap_or_else(Revision::newest);
        let def = revision.table(codec.table())?;
        let groups = [columns(mapping, def, revision)?];
        interruptible(py, || Prepared::new(def, revision, &groups, threads))?
    } else if let Some(chunks) = Chunks::of(rows)? {
        interruptible(py, || from_arrow(codec.table(), chunks, revision, threads))?
    } else {
        from_rows(codec, rows, revision)?
    };
    output(py, &prepared, out)
}

fn from_arrow(
    table: &str,
    chunks: Chunks,
    revision: Option<Revision>,
    threads: Option<NonZeroUsize>,
) -> ttflat::Result<Prepared> {
    let metadata = |key: &str| chunks.metadata.get(key).map(String::as_str);
    let revision = revision_for_arrow(table, revision, metadata)?;
    let groups = chunks.map(|chunk| Columns::from_structs(chunk?));
    Prepared::of_stream(revision.table(table)?, revision, groups, threads)
}

/// The messages of any iterable of dicts and views.
fn from_rows(codec: &Codec, rows: &Any<'_>, revision: Option<Revision>) -> Result<Prepared> {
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
    // Bare messages do not name their revision, so all must be of that of the first.
    let first = rows.peek().and_then(|row| row.as_ref().ok()?.revision());
    let ty = codec.message_type(revision, first)?;
    interruptible_attached(|| Prepared::of_rows(ty, rows))
}

/// The messages as a new `bytes`, or as a view of the start of `out`.
pub fn output<'py>(
    py: Python<'py>,
    prepared: &Prepared,
    out: Option<&Any<'py>>,
) -> Result<Any<'py>> {
    let size = prepared.size();
    let write = |room: &mut [u8]| match size {
        ..DETACH_FROM => Ok(prepared.write(room)?),
        _ => interruptible(py, || prepared.write(room)),
    };
    let Some(out) = out else { return Ok(fill_bytes(py, size, write)?.into_any()) };
    write(Writable::buffer(out, &[])?.bytes())?;
    // The `PySlice::new` of PyO3 0.30.1 leaks its integers.
    let start = py.get_type::<PySlice>().call1((size,))?;
    Ok(PyMemoryView::from(out)?.call_method1("cast", ("B",))?.get_item(start)?)
}
