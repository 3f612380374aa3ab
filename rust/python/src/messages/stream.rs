//! The iterator that `iter_loads` returns. It splits a small batch of messages off the input at a
//! time, and yields a view of each message.

use std::num::NonZeroUsize;

use bytes::Bytes;
use pyo3::exceptions::{PyBlockingIOError, PyStopIteration};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pyo3::{PyTraverseError, PyVisit};
use ttflat::batch::{self, Decoder, Framer, LoadOptions, MessageType};
use ttflat::files;

use crate::batches::Batch;
use crate::buffers;
use crate::errors::{Result, interruptible};
use crate::streams;

/// The maximum number of bytes to request in one `read`. The limit keeps a corrupt length from
/// causing a large allocation.
const READ_SIZE: usize = 16 << 20;

/// A buffer is verified in batches of about this many bytes, so that the messages are still in the
/// CPU cache when the user reads their views.
const FRAME_SIZE: usize = 32 << 10;

enum MessageSource {
    Buffer(Bytes, Framer),
    /// A Python stream's `read` method, and the decoder for the bytes that it returns.
    Stream(Py<PyAny>, Decoder),
    /// The cycle collector has cleared the reference to the stream.
    Cleared,
}

#[pyclass(module = "ttflat._core")]
pub struct Messages {
    source: MessageSource,
    /// The current batch, and the number of its rows that have been yielded.
    batch: Option<(Batch, usize)>,
    count: usize,
}

impl Messages {
    pub fn new(ty: MessageType, verify: bool, source: &Bound<'_, PyAny>) -> Result<Self> {
        let mut options = LoadOptions::default();
        (options.verify, options.threads) = (verify, Some(NonZeroUsize::MIN));
        if let Some(path) = streams::as_path(source)? {
            let bytes = interruptible(source.py(), || files::load(&path))?;
            let source =
                MessageSource::Buffer(bytes, Framer::new(ty, options).in_file(Some(path.into())));
            return Ok(Self { source, batch: None, count: 0 });
        }
        let source = match streams::read_method(source)? {
            Some(read) => MessageSource::Stream(read.unbind(), Decoder::new(ty, options)),
            None => {
                MessageSource::Buffer(buffers::borrow_or_copy(source)?, Framer::new(ty, options))
            }
        };
        Ok(Self { source, batch: None, count: 0 })
    }

    /// Loads the next batch, which has at least one message. Returns false at the end of the input.
    #[inline(never)]
    fn refill(&mut self, py: Python<'_>) -> Result<bool> {
        self.batch = None;
        let next = match &mut self.source {
            MessageSource::Buffer(bytes, framer) => from_buffer(bytes, framer)?,
            MessageSource::Stream(read, decoder) => from_stream(read.bind(py), decoder)?,
            MessageSource::Cleared => None,
        };
        let Some(next) = next else { return Ok(false) };
        self.batch = Some((Batch::new(py, next)?, 0));
        Ok(true)
    }
}

/// Returns the next batch of messages in a buffer, or `None` at the end. A bad message is not
/// consumed, so every later call raises the same error.
fn from_buffer(bytes: &Bytes, framer: &mut Framer) -> Result<Option<batch::Batch>> {
    // If each message is a whole file, take one at a time. The warning for an outline then comes
    // only when the iteration reaches that file.
    let limit = if framer.message_type().def().is_file() { 1 } else { FRAME_SIZE };
    let rest = bytes.slice(framer.position()..);
    match framer.frame(&rest, limit, true)? {
        (batch, _) if !batch.is_empty() => Ok(Some(batch)),
        (_, fault) => fault.map_or(Ok(None), |error| Err(error.into())),
    }
}

/// Reads the next message of a stream. Bytes beyond that message are never requested, because they
/// may not have been sent yet.
fn from_stream(read: &Bound<'_, PyAny>, decoder: &mut Decoder) -> Result<Option<batch::Batch>> {
    loop {
        let batch = match decoder.missing() {
            0 => decoder.feed(&[])?,
            missing => match with_piece(read, missing, |piece| decoder.feed(piece))? {
                Some(batch) => batch?,
                None if decoder.pending() == 0 => return Ok(None),
                None => return Ok(decoder.close().map(|()| None)?),
            },
        };
        if !batch.is_empty() {
            return Ok(Some(batch));
        }
    }
}

/// Reads up to `size` bytes from the stream and passes them to `take`. Returns `None` at the end of
/// the stream.
fn with_piece<T>(
    read: &Bound<'_, PyAny>,
    size: usize,
    take: impl FnOnce(&[u8]) -> T,
) -> Result<Option<T>> {
    let piece = match read.call1((size.min(READ_SIZE),)) {
        // Treat `StopIteration` as the end of the stream. If it propagated, it would silently end
        // the caller's loop, even in the middle of a message.
        Err(error) if error.is_instance_of::<PyStopIteration>(read.py()) => return Ok(None),
        piece => piece?,
    };
    if piece.is_none() {
        return Err(PyBlockingIOError::new_err("the stream has no data yet").into());
    }
    let held;
    let piece = match piece.cast_exact::<PyBytes>() {
        Ok(bytes) => bytes.as_bytes(),
        Err(_) => {
            held = buffers::borrow_or_copy(&piece)?;
            &held
        }
    };
    Ok((!piece.is_empty()).then(|| take(piece)))
}

#[pymethods]
impl Messages {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Result<Option<Bound<'py, PyAny>>> {
        loop {
            if let Some((batch, next)) = &mut self.batch
                && *next < batch.inner.len()
            {
                let view = batch.view(py, *next)?;
                *next += 1;
                self.count += 1;
                return Ok(Some(view));
            }
            if !self.refill(py)? {
                return Ok(None);
            }
        }
    }

    fn __repr__(&self) -> String {
        format!("<ttflat iterator of messages, after {} of them>", self.count)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        if let MessageSource::Stream(read, _) = &self.source { visit.call(read) } else { Ok(()) }
    }

    fn __clear__(&mut self) {
        self.source = MessageSource::Cleared;
    }
}
