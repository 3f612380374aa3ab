//! `ttflat.Batch`, which is a sequence of views, and the three ways to make a batch: `loads_many`,
//! `select` and `ttflat.Decoder`.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use pyo3::exceptions::{PyIndexError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyMapping, PySlice, PyTuple};
use ttflat::batch::{self, ColumnRequest, LoadOptions, MessageType};

use super::arrow_out::ArrowTable;
use super::columns_out::to_numpy;
use crate::buffers;
use crate::cpython::new_bytes;
use crate::errors::{Result, interruptible};
use crate::revision::Revision;
use crate::schema::schema_object;
use crate::streams;
use crate::threads::threads_argument;
use crate::views::binary::Binary;
use crate::views::source::{Message, Source};
use crate::views::table::{TableType, stream_framing};
use crate::views::view::ViewClass;

type Any<'py> = Bound<'py, PyAny>;

/// A sequence of views. All the views have the same table class and share one buffer.
///
/// Get a batch from `loads_many`, `Decoder.feed` or `Binary.select`. `pyarrow.table(batch)` and
/// `polars.DataFrame(batch)` import all fields of the rows.
#[pyclass(frozen, sequence, generic, weakref, module = "ttflat")]
pub struct Batch {
    pub inner: batch::Batch,
    /// A `Source` for each schema that occurs in the batch. All of them share the batch's buffer.
    sources: Arc<[Py<Source>]>,
}

impl Batch {
    /// Wraps a batch of messages.
    pub fn of_messages(py: Python<'_>, inner: batch::Batch) -> Result<Self> {
        let mut sources: Vec<Py<Source>> = Vec::new();
        for schema in inner.schemas() {
            if !sources.iter().any(|source| source.get().schema == schema) {
                sources.push(Py::new(
                    py,
                    Source::new(inner.buffer().clone(), schema).named(inner.path()),
                )?);
            }
        }
        Ok(Self { inner, sources: sources.into() })
    }

    /// Wraps a batch of tables that were selected from the file `source`.
    pub fn of_file(inner: batch::Batch, source: Py<Source>) -> Self {
        Self { inner, sources: Arc::new([source]) }
    }

    #[inline]
    pub fn view<'py>(&self, py: Python<'py>, index: usize) -> Result<Any<'py>> {
        let location = self.inner.locate(index)?;
        let source = self.sources.iter().find(|source| source.get().schema == location.schema);
        let source = source.expect("there is a source for each schema").clone_ref(py);
        let message = Message { source, start: location.message.start, end: location.message.end };
        ViewClass::of(py, location.def, location.schema)?.view(py, message, location.position)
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

/// Returns `collections.abc.Sequence`, whose methods `Batch` reuses. `Batch` is not registered as a
/// `Sequence`, because polars would then treat a batch as a list of objects instead of as Arrow
/// data.
fn sequence_class(py: Python<'_>) -> PyResult<Any<'_>> {
    py.import("collections.abc")?.getattr("Sequence")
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

    /// The revision of the rows. It is `None` if each row is a file that names its own revision,
    /// and for the tables of a loaded schema.
    #[getter]
    fn revision(&self) -> Option<Revision> {
        self.inner.message_type().schema().and_then(ttflat::Revision::of_schema).map(Revision)
    }

    /// Returns the rows as messages, one after another. `framing` defaults to "size_prefixed".
    #[pyo3(signature = (*, framing = None))]
    fn to_bytes<'py>(&self, py: Python<'py>, framing: Option<&str>) -> Result<Any<'py>> {
        let framing = stream_framing(framing)?;
        new_bytes(py, |out| interruptible(py, || self.inner.write(framing, out)))
    }

    /// Pickles the batch as the bytes of its rows, plus their table name and schema.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Any<'py>, Bound<'py, PyTuple>)> {
        let ty = self.inner.message_type();
        let arguments = (ty.def().name, self.to_bytes(py, None)?, schema_object(py, ty.schema())?);
        Ok((
            py.import("ttflat._tables.batches")?.getattr("restore_batch")?,
            arguments.into_pyobject(py)?,
        ))
    }

    /// Returns a dict that maps each field path, such as "out.desc.shape[0]", to a NumPy array.
    ///
    /// An enum field becomes an array of member names, and a vector of numbers becomes a 2-D array.
    /// An absent value is an error unless `fill` gives a replacement. `fill` is either one value
    /// for all columns, or a dict from path to value. It also pads shorter vectors.
    #[pyo3(signature = (*paths, fill = None))]
    fn columns<'py>(
        &self,
        py: Python<'py>,
        paths: Vec<String>,
        fill: Option<Any<'py>>,
    ) -> Result<Bound<'py, PyDict>> {
        let mut fills = Vec::new();
        for path in &paths {
            fills.push(match fill.as_ref().map(|fill| fill.cast::<PyMapping>()) {
                Some(Ok(by_path)) if by_path.contains(path)? => Some(by_path.get_item(path)?),
                Some(Ok(_)) => None,
                _ => fill.clone(),
            });
        }
        let requests = paths.iter().zip(&fills).map(|(path, fill)| match fill {
            Some(_) => ColumnRequest::nullable(path),
            None => ColumnRequest::from(&path[..]),
        });
        let requests: Vec<_> = requests.collect();
        let columns = interruptible(py, || self.inner.columns(requests))?;
        let arrays = PyDict::new(py);
        for ((path, fill), column) in paths.iter().zip(fills).zip(columns) {
            let fill = fill.unwrap_or_else(|| py.None().into_bound(py));
            arrays.set_item(path, to_numpy(column, &fill)?)?;
        }
        Ok(arrays)
    }

    /// Returns the position of the first row that equals the view `value`, as `list.index` does.
    #[pyo3(signature = (value, start = 0, stop = None))]
    fn index<'py>(
        slf: &Bound<'py, Self>,
        value: &Any<'py>,
        start: isize,
        stop: Option<isize>,
    ) -> PyResult<Any<'py>> {
        sequence_class(slf.py())?.call_method1("index", (slf, value, start, stop))
    }

    /// Returns the number of rows that equal the view `value`.
    fn count<'py>(slf: &Bound<'py, Self>, value: &Any<'py>) -> PyResult<Any<'py>> {
        sequence_class(slf.py())?.call_method1("count", (slf, value))
    }

    /// Returns the fields at `paths`, such as "type.MatmulOp", as nested Arrow data.
    ///
    /// With no paths, the result has all fields. The Arrow type does not depend on the rows.
    #[pyo3(signature = (*paths))]
    fn to_arrow(&self, py: Python<'_>, paths: Vec<String>) -> Result<ArrowTable> {
        let paths: Vec<_> = paths.iter().map(String::as_str).collect();
        interruptible(py, || self.inner.to_arrow_paths(&paths)).map(ArrowTable)
    }

    /// Exports all fields of all rows to any library that reads Arrow.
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

pub fn load_options(verify: bool, threads: Option<i64>) -> Result<LoadOptions> {
    let mut options = LoadOptions::default();
    options.verify = verify;
    options.threads = threads_argument(threads)?;
    Ok(options)
}

/// Implements `Table.loads_many`.
pub fn loads_many(
    ty: MessageType,
    source: &Any<'_>,
    verify: bool,
    threads: Option<i64>,
) -> Result<Batch> {
    let py = source.py();
    let options = load_options(verify, threads)?;
    let inner = if let Some(path) = streams::as_path(source)? {
        interruptible(py, || batch::Batch::open(path, ty, options))?
    } else {
        let bytes = match streams::read_method(source)? {
            Some(read) => streams::read_to_end(&read)?,
            None => buffers::borrow_or_copy(source)?,
        };
        interruptible(py, || batch::Batch::from_bytes(bytes.clone(), ty, options))?
    };
    Batch::of_messages(py, inner)
}

/// Implements `Binary.select`, which gathers a file's tables of one class into a batch.
#[pyfunction]
pub fn select(py: Python<'_>, binary: &Binary, table: &Any<'_>) -> Result<Batch> {
    let TableType { name, loaded: None } = TableType::of(table)? else {
        return Err(ttflat::error!(Type, "a Binary has no tables of a loaded schema").into());
    };
    let inner = interruptible(py, || batch::select(&binary.inner, &name))?;
    Ok(Batch::of_file(inner, binary.source.clone_ref(py)))
}

/// `feed` releases the GIL only if it has at least this many bytes to decode. A smaller call
/// finishes before another thread could use the GIL.
const DETACH_FROM: usize = 64 << 10;

/// Decodes a stream of messages that arrives in chunks, as from a socket or asyncio, into batches.
#[pyclass(frozen, generic, module = "ttflat")]
pub struct Decoder {
    inner: Mutex<batch::Decoder>,
    /// A copy of `inner`'s count of pending bytes. Other threads can read the copy while a call
    /// holds the lock.
    pending: AtomicUsize,
}

impl Decoder {
    /// Locks the decoder, or fails if it is in use. Chunks must come in order, so two calls at once
    /// are the caller's mistake.
    fn lock(&self) -> PyResult<MutexGuard<'_, batch::Decoder>> {
        match self.inner.try_lock() {
            Ok(decoder) => Ok(decoder),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => {
                Err(PyRuntimeError::new_err("this Decoder is in the middle of another call"))
            }
        }
    }
}

#[pymethods]
impl Decoder {
    #[new]
    #[pyo3(signature = (table, *, revision = None, verify = true, threads = None, framing = None))]
    fn new(
        table: &Any<'_>,
        revision: Option<&Bound<'_, PyAny>>,
        verify: bool,
        threads: Option<i64>,
        framing: Option<&str>,
    ) -> Result<Self> {
        let ty = TableType::of(table)?.stream(revision, framing)?;
        let inner = Mutex::new(batch::Decoder::new(ty, load_options(verify, threads)?));
        Ok(Self { inner, pending: AtomicUsize::new(0) })
    }

    /// Returns the messages that `chunk` completes. The messages are copied, so the memory of
    /// `chunk` may be reused.
    ///
    /// A bad message raises an error only after all valid messages before it have been returned.
    /// The error thus comes from this call or the next, and every later call repeats it. If a
    /// warning is raised as an error, the decoded messages are kept, and the next call returns
    /// them.
    fn feed(&self, chunk: &Bound<'_, PyAny>) -> Result<Batch> {
        let py = chunk.py();
        let bytes = buffers::borrow_or_copy(chunk)?;
        let decoder = &mut *self.lock()?;
        let fed = if decoder.pending() + bytes.len() < DETACH_FROM {
            decoder.feed(&bytes).map_err(Into::into)
        } else {
            interruptible(py, || decoder.feed(&bytes))
        };
        self.pending.store(decoder.pending(), Relaxed);
        Batch::of_messages(py, fed?)
    }

    /// Ends the stream. Raises if the last message is incomplete, or if a message was bad.
    fn close(&self) -> Result<()> {
        Ok(self.lock()?.close()?)
    }

    /// The number of bytes that have arrived but are not in a batch yet.
    #[getter]
    fn pending(&self) -> usize {
        self.pending.load(Relaxed)
    }

    fn __repr__(&self) -> String {
        self.lock().map_or("<ttflat.Decoder in use>".into(), |inner| format!("<ttflat.{inner:?}>"))
    }
}
