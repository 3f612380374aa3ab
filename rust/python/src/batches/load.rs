//! Makes a batch from messages or from a file's tables: `loads_many`, `open_batch`,
//! `Binary.select` and `ttflat.Decoder`.

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, TryLockError};

use numpy::{PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMapping, PyMemoryView};
use ttflat::batch::{self, Framer, LoadOptions, MessageType};

use super::arrow_in::{Chunks, exports_arrow, unreadable};
use super::batch::Batch;
use super::frames::is_of_pandas;
use crate::buffers::{self, as_ndarray};
use crate::errors::{Result, interruptible};
use crate::streams::{self, InputFile};
use crate::threads::threads_argument;
use crate::views::binary::Binary;
use crate::views::table::TableType;

type Any<'py> = Bound<'py, PyAny>;

fn load_options(verify: bool, threads: Option<i64>) -> Result<LoadOptions> {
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
    let from_bytes = |bytes: &bytes::Bytes, name: Option<PathBuf>| {
        interruptible(py, || {
            Framer::new(ty, options).in_file(name.map(Into::into)).frame_all(bytes)
        })
    };
    let inner = if source.is_instance_of::<PyBytes>() {
        from_bytes(&buffers::borrow_or_copy(source)?, None)?
    } else if let Some(messages) = separate_messages(source)? {
        let messages = messages.iter().map(|message| &message[..]);
        interruptible(py, || batch::Batch::from_messages(messages, ty, options))?
    } else if let Some(chunks) = Chunks::of(source)? {
        interruptible(py, || from_arrow(chunks, ty, options))?
    } else {
        let InputFile { contents, name, .. } = streams::load_or_borrow(source)?;
        from_bytes(contents.bytes(), name)?
    };
    Batch::new(py, inner)
}

/// The buffers that `source` yields, unless `source` is itself a buffer, a file or Arrow data.
fn separate_messages(source: &Any<'_>) -> Result<Option<Vec<bytes::Bytes>>> {
    // A pandas series needs pyarrow to export itself, so it is iterated.
    let is_arrow = exports_arrow(source)? && !is_of_pandas(source)?;
    let is_whole = match as_ndarray(source) {
        Some(array) => !array.dtype().has_object(),
        None => is_arrow || PyMemoryView::from(source).is_ok(),
    };
    let is_whole = is_whole || streams::is_file(source)?;
    let (Ok(items), false) = (source.try_iter(), is_whole || source.cast::<PyMapping>().is_ok())
    else {
        return Ok(None);
    };
    let message = |(index, item): (usize, PyResult<Any<'_>>)| {
        let place = |error: ttflat::Error| error.in_item(index).in_table("messages");
        source.py().check_signals()?;
        buffers::borrow_or_copy(&item?).map_err(|failure| failure.map(place))
    };
    items.enumerate().map(message).collect::<Result<_>>().map(Some)
}

fn from_arrow(
    chunks: Chunks,
    ty: MessageType,
    options: LoadOptions,
) -> ttflat::Result<batch::Batch> {
    let checked = chunks.map(|chunk| {
        let chunk = chunk?;
        // Any other type is refused by its name, without a look at its values.
        if chunk.child_data().is_empty() {
            chunk.validate_full().map_err(unreadable)?;
        }
        Ok(chunk)
    });
    batch::Batch::from_arrow(checked, ty, options)
}

/// Opens a batch file, given as a path, a file object or a buffer.
#[pyfunction]
pub fn open_batch(source: &Any<'_>, verify: bool, threads: Option<i64>) -> Result<Batch> {
    let (py, options) = (source.py(), load_options(verify, threads)?);
    let InputFile { contents, name, .. } = streams::load_or_borrow(source)?;
    let inner = interruptible(py, || batch::load_batch(contents, name.as_deref(), options))?;
    Batch::new(py, inner)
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

/// Locks the state of an object of `class`, or fails if that is in use. The object's input must
/// come in order, so two calls at once are the caller's mistake.
pub fn lock<'a, T>(state: &'a Mutex<T>, class: &str) -> PyResult<MutexGuard<'a, T>> {
    match state.try_lock() {
        Ok(state) => Ok(state),
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => {
            Err(PyRuntimeError::new_err(format!("this {class} is in the middle of another call")))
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
        let decoder = &mut *lock(&self.inner, "Decoder")?;
        let fed = if decoder.pending() + bytes.len() < DETACH_FROM {
            decoder.feed(&bytes).map_err(Into::into)
        } else {
            interruptible(py, || decoder.feed(&bytes))
        };
        self.pending.store(decoder.pending(), Relaxed);
        Batch::new(py, fed?)
    }

    /// Ends the stream. Raises if the last message is incomplete, or if a message was bad.
    fn close(&self) -> Result<()> {
        Ok(lock(&self.inner, "Decoder")?.close()?)
    }

    /// The number of bytes that have arrived but are not in a batch yet.
    #[getter]
    fn pending(&self) -> usize {
        self.pending.load(Relaxed)
    }

    fn __repr__(&self) -> String {
        lock(&self.inner, "Decoder")
            .map_or("<ttflat.Decoder in use>".into(), |inner| format!("<ttflat.{inner:?}>"))
    }
}
