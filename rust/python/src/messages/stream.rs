//! The iterator that `iter_loads` returns. It hands out the rows of one small batch after another.

use std::num::NonZeroUsize;

use bytes::Bytes;
use pyo3::exceptions::{PyBlockingIOError, PyStopIteration};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView};
use pyo3::{PyTraverseError, PyVisit};
use ttflat::batch::{self, Decoder, Framer, LoadOptions, MessageType};

use crate::batches::Batch;
use crate::buffers;
use crate::errors::Result;
use crate::once::intern;

/// A stream is asked for at most this much at once, so a wrong size prefix costs no memory.
const READ_SIZE: usize = 16 << 20;

/// So much of a buffer is verified at once. It is still in the cache when its views are read.
const FRAME_SIZE: usize = 32 << 10;

enum Supply {
    Buffer(Bytes, Framer),
    /// The stream's `read` method.
    Stream(Py<PyAny>, Decoder),
    /// The cycle collector has taken the stream away.
    Cleared,
}

#[pyclass(module = "ttflat._core")]
pub struct Messages {
    supply: Supply,
    /// The latest messages, and how many of them have been handed out.
    batch: Option<(Batch, usize)>,
    count: usize,
}

impl Messages {
    pub fn new(ty: MessageType, verify: bool, source: &Bound<'_, PyAny>) -> Result<Self> {
        let mut options = LoadOptions::default();
        (options.verify, options.threads) = (verify, Some(NonZeroUsize::MIN));
        let supply = match source.getattr_opt(intern!(source.py(), "read"))? {
            Some(read) if PyMemoryView::from(source).is_err() => {
                Supply::Stream(read.unbind(), Decoder::new(ty, options))
            }
            _ => Supply::Buffer(buffers::borrow_or_copy(source)?, Framer::new(ty, options)),
        };
        Ok(Self { supply, batch: None, count: 0 })
    }

    /// Gets one or more further messages. Returns false at the end.
    #[inline(never)]
    fn refill(&mut self, py: Python<'_>) -> Result<bool> {
        self.batch = None;
        let next = match &mut self.supply {
            Supply::Buffer(bytes, framer) => from_buffer(bytes, framer)?,
            Supply::Stream(read, decoder) => from_stream(read.bind(py), decoder)?,
            Supply::Cleared => None,
        };
        let Some(next) = next else { return Ok(false) };
        let batch = &self.batch.insert((Batch::of_messages(py, next)?, 0)).0;
        batch.warn(py).map(|()| true)
    }
}

/// A bad message is framed again by each later call, and so is an error each time.
fn from_buffer(bytes: &Bytes, framer: &mut Framer) -> Result<Option<batch::Batch>> {
    // Whole files come one at a time, since each may have its own warning.
    let limit = if framer.message_type().def().root_of.is_some() { 1 } else { FRAME_SIZE };
    let rest = bytes.slice(framer.position()..);
    match framer.frame(&rest, limit, true)? {
        (batch, _) if !batch.is_empty() => Ok(Some(batch)),
        (_, fault) => fault.map_or(Ok(None), |error| Err(error.into())),
    }
}

/// Never asks for more than the next message, since the one after it may not have been sent yet.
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

/// Lends `take` up to `size` bytes of the stream; `None` at its end.
fn with_piece<T>(
    read: &Bound<'_, PyAny>,
    size: usize,
    take: impl FnOnce(&[u8]) -> T,
) -> Result<Option<T>> {
    let piece = match read.call1((size.min(READ_SIZE),)) {
        // Passed on, this would end the caller's loop even in the middle of a message.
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
        if let Supply::Stream(read, _) = &self.supply { visit.call(read) } else { Ok(()) }
    }

    fn __clear__(&mut self) {
        self.supply = Supply::Cleared;
    }
}
