//! `ttflat.Decoder`.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, TryLockError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use ttflat::batch::{self, MessageType};

use super::batch::Batch;
use super::read::load_options;
use crate::buffers;
use crate::errors::{Result, interruptible};
use crate::revision;
use crate::views::table::table_name;

/// A chunk with fewer bytes is done before another thread could have taken the GIL.
const DETACH_FROM: usize = 64 << 10;

/// Turns the chunks of a stream of messages into batches, for sockets and asyncio.
#[pyclass(frozen, generic, module = "ttflat")]
pub struct Decoder {
    inner: Mutex<batch::Decoder>,
    /// The pending bytes after the last call, which any thread may read during the next.
    pending: AtomicUsize,
}

impl Decoder {
    /// Chunks have an order, so two calls at once are a mistake and neither waits for the other.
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
    #[pyo3(signature = (table, *, revision = None, verify = true, threads = None))]
    fn new(
        table: &Bound<'_, PyType>,
        revision: Option<&Bound<'_, PyAny>>,
        verify: bool,
        threads: Option<i64>,
    ) -> Result<Self> {
        let ty = MessageType::new(table_name(table)?.to_str()?, revision::optional(revision)?)?;
        let inner = Mutex::new(batch::Decoder::new(ty, load_options(verify, threads)?));
        Ok(Self { inner, pending: AtomicUsize::new(0) })
    }

    /// The messages that `chunk` completes. They are copied, so its memory may be reused.
    ///
    /// A bad message raises once all good ones before it have been returned: in this call or the
    /// next, and in every later one.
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
        let batch = Batch::of_messages(py, fed?)?;
        batch.warn(py).map(|()| batch)
    }

    /// Ends the stream. Raises if that cuts a message short, or if a message was bad.
    fn close(&self) -> Result<()> {
        Ok(self.lock()?.close()?)
    }

    /// How many bytes have come that are in no batch yet.
    #[getter]
    fn pending(&self) -> usize {
        self.pending.load(Relaxed)
    }

    fn __repr__(&self) -> String {
        self.lock().map_or("<ttflat.Decoder in use>".into(), |inner| format!("<ttflat.{inner:?}>"))
    }
}
