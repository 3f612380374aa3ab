//! `ttflat.Batch`: a sequence of views.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PySlice, PyTuple};
use ttflat::batch::{self, ColumnRequest};

use super::arrow_out::ArrowTable;
use super::columns_out::to_numpy;
use crate::cpython::new_bytes;
use crate::errors::{Result, interruptible, warn};
use crate::revision::Revision;
use crate::views::source::{Message, Source};
use crate::views::view::ViewClass;

type Any<'py> = Bound<'py, PyAny>;

/// Many tables of one class, over one buffer. It is a sequence of views.
///
/// Get one from `loads_many`, `Decoder.feed` or `Binary.select`. `pyarrow.table(batch)` and
/// `polars.DataFrame(batch)` take all of its fields.
#[pyclass(frozen, sequence, generic, weakref, module = "ttflat")]
pub struct Batch {
    pub inner: batch::Batch,
    /// The buffer, once for each revision that occurs in it.
    sources: Arc<[Py<Source>]>,
}

impl Batch {
    /// Wraps messages, whose warning the caller gives by [`Self::warn`].
    pub fn of_messages(py: Python<'_>, inner: batch::Batch) -> Result<Self> {
        let mut sources: Vec<Py<Source>> = Vec::new();
        for revision in inner.revisions() {
            if !sources.iter().any(|source| source.get().revision == revision) {
                sources.push(Py::new(
                    py,
                    Source::new(inner.buffer().clone(), revision).named(inner.path()),
                )?);
            }
        }
        Ok(Self { inner, sources: sources.into() })
    }

    /// Tells the user what to know before trusting its values.
    pub fn warn(&self, py: Python<'_>) -> Result<()> {
        Ok(self.inner.warning().map_or(Ok(()), |text| warn(py, &ttflat::printable(text)))?)
    }

    /// Wraps tables of the file `source`.
    pub fn of_file(inner: batch::Batch, source: Py<Source>) -> Self {
        Self { inner, sources: Arc::new([source]) }
    }

    #[inline]
    pub fn view<'py>(&self, py: Python<'py>, index: usize) -> Result<Any<'py>> {
        let location = self.inner.locate(index)?;
        let source = self.sources.iter().find(|source| source.get().revision == location.revision);
        let source = source.expect("there is a source for each revision").clone_ref(py);
        let message = Message { source, start: location.message.start, end: location.message.end };
        ViewClass::of(py, location.def)?.view(py, message, location.position)
    }

    fn slice(&self, slice: &Bound<'_, PySlice>) -> Result<Self> {
        let slice = slice.indices(self.inner.len() as isize)?;
        let inner = if slice.step == 1 {
            self.inner.slice(slice.start as usize..slice.start as usize + slice.slicelength)
        } else {
            self.inner.take(
                (0..slice.slicelength as isize)
                    .map(|count| (slice.start + count * slice.step) as usize),
            )?
        };
        Ok(Self { inner, sources: Arc::clone(&self.sources) })
    }
}

#[pymethods]
impl Batch {
    fn __len__(&self) -> usize {
        self.inner.len()
    }

    fn __getitem__<'py>(&self, key: &Any<'py>) -> Result<Any<'py>> {
        if let Ok(slice) = key.cast_exact::<PySlice>() {
            return Ok(Bound::new(key.py(), self.slice(slice)?)?.into_any());
        }
        let index: isize = key.extract()?;
        let len = self.inner.len() as isize;
        if !(-len..len).contains(&index) {
            return Err(PyIndexError::new_err(format!(
                "this batch has {len} rows, so none at {index}"
            ))
            .into());
        }
        self.view(key.py(), index.rem_euclid(len) as usize)
    }

    fn __iter__(slf: Py<Self>) -> BatchIterator {
        BatchIterator { batch: slf, next: AtomicUsize::new(0) }
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.{:?}>", self.inner)
    }

    /// The revision of its rows; `None` if each is a file that names its own.
    #[getter]
    fn revision(&self) -> Option<Revision> {
        self.inner.message_type().revision().map(Revision)
    }

    /// Its rows as size-prefixed messages, one after another.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        new_bytes(py, |out| interruptible(py, || self.inner.write(out)))
    }

    /// A batch is pickled as its own rows and their revision.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Any<'py>, Bound<'py, PyTuple>)> {
        let arguments = (self.inner.message_type().def().name, self.to_bytes(py)?, self.revision());
        Ok((
            py.import("ttflat._tables.batches")?.getattr("restore_batch")?,
            arguments.into_pyobject(py)?,
        ))
    }

    /// An array for each path. Those that are `nullable` are masked where a value is absent.
    fn _columns<'py>(
        &self,
        py: Python<'py>,
        paths: Vec<String>,
        nullable: Vec<String>,
    ) -> Result<Vec<Any<'py>>> {
        let requests = paths.iter().map(|path| {
            if nullable.contains(path) {
                ColumnRequest::nullable(path)
            } else {
                ColumnRequest::from(&path[..])
            }
        });
        let columns = interruptible(py, || self.inner.columns(requests))?;
        columns.into_iter().map(|column| to_numpy(py, column)).collect()
    }

    /// The fields at `paths`, such as "type.MatmulOp", as Arrow data that is still nested.
    ///
    /// With no paths, it has all fields. Its type does not depend on the rows.
    #[pyo3(signature = (*paths))]
    fn to_arrow(&self, py: Python<'_>, paths: Vec<String>) -> Result<ArrowTable> {
        let paths: Vec<_> = paths.iter().map(String::as_str).collect();
        interruptible(py, || self.inner.to_arrow_paths(&paths)).map(ArrowTable)
    }

    /// All fields of all rows, for any library that reads Arrow.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<&Bound<'py, PyCapsule>>,
    ) -> Result<Bound<'py, PyCapsule>> {
        self.to_arrow(py, Vec::new())?.__arrow_c_stream__(py, requested_schema)
    }
}

#[pyclass(frozen, module = "ttflat._core")]
struct BatchIterator {
    batch: Py<Batch>,
    next: AtomicUsize,
}

#[pymethods]
impl BatchIterator {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> Result<Option<Any<'py>>> {
        let batch = self.batch.get();
        let index = self.next.fetch_add(1, Relaxed);
        (index < batch.inner.len()).then(|| batch.view(py, index)).transpose()
    }
}
