//! The iterator that `iter_loads` returns.

use bytes::Bytes;
use pyo3::exceptions::{PyBlockingIOError, PyStopIteration};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView};
use ttflat::read::message_size;
use ttflat::schema::TableDef;
use ttflat::{Kind, OpenOptions, Revision};
use ttflat_flat::read::{ShapeCache, first_message};

use super::reader::{read_bare, read_root};
use crate::buffers::arrays;
use crate::errors::{Failure, Result};
use crate::once::intern;
use crate::views::source::{Message, Source};

/// A stream is asked for at most this much at once, so a wrong size prefix costs no memory.
const READ_SIZE: usize = 16 << 20;

/// How many shapes of message one iterator learns.
const MAX_SHAPES: u16 = 256;

/// What the messages are.
pub enum Contents {
    Bare {
        def: &'static TableDef,
        revision: Revision,
        shapes: Option<ShapeCache>,
    },
    /// Whole files, each of which may name its own revision.
    Files(Kind, OpenOptions),
}

impl Contents {
    pub fn bare(def: &'static TableDef, revision: Revision, verify: bool) -> Self {
        Self::Bare { def, revision, shapes: verify.then(|| ShapeCache::new(def, MAX_SHAPES)) }
    }

    fn source(&self, py: Python<'_>, bytes: Bytes) -> PyResult<Py<Source>> {
        let revision =
            if let Self::Bare { revision, .. } = self { *revision } else { Revision::newest() };
        Py::new(py, Source::new(bytes, revision))
    }
}

enum Supply {
    Buffer(Py<Source>),
    /// The stream's `read` method, and as much of the next message as has come.
    Stream {
        read: Py<PyAny>,
        pending: Vec<u8>,
    },
    /// After bad bytes, nobody knows where the next message starts.
    Failed(PyErr),
}

#[pyclass(module = "ttflat._core")]
pub struct Messages {
    contents: Contents,
    supply: Supply,
    count: usize,
    position: usize,
}

/// Reads until `pending` has `size` bytes or the stream ends. It never asks for more than that,
/// since the next message may not have been sent yet.
fn fill(read: &Bound<'_, PyAny>, pending: &mut Vec<u8>, size: usize) -> Result<()> {
    while pending.len() < size {
        let piece = match read.call1(((size - pending.len()).min(READ_SIZE),)) {
            // Passed on, this would end the caller's loop even in the middle of a message.
            Err(error) if error.is_instance_of::<PyStopIteration>(read.py()) => break,
            piece => piece?,
        };
        if piece.is_none() {
            return Err(PyBlockingIOError::new_err("the stream has no data yet").into());
        }
        let held;
        let piece = match piece.cast_exact::<PyBytes>() {
            Ok(bytes) => bytes.as_bytes(),
            Err(_) => {
                held = arrays::buffer(&piece)?;
                &held
            }
        };
        if piece.is_empty() {
            break;
        }
        pending.try_reserve(piece.len()).map_err(ttflat::Error::from)?;
        pending.extend_from_slice(piece);
    }
    Ok(())
}

impl Messages {
    pub fn new(contents: Contents, source: &Bound<'_, PyAny>) -> Result<Self> {
        let py = source.py();
        let supply = match source.getattr_opt(intern!(py, "read"))? {
            Some(read) if PyMemoryView::from(source).is_err() => {
                Supply::Stream { read: read.unbind(), pending: Vec::new() }
            }
            _ => Supply::Buffer(contents.source(py, arrays::buffer(source)?)?),
        };
        Ok(Self { contents, supply, count: 0, position: 0 })
    }

    /// The next message, or as much of it as there is.
    #[inline(always)]
    fn take(&mut self, py: Python<'_>) -> Result<Option<Message>> {
        match &mut self.supply {
            Supply::Buffer(source) => {
                let rest = &source.get().bytes[self.position..];
                if rest.is_empty() {
                    return Ok(None);
                }
                let end = self.position + first_message(rest)?.len();
                Ok(Some(Message { source: source.clone_ref(py), start: self.position, end }))
            }
            Supply::Stream { read, pending } => {
                fill(read.bind(py), pending, 4)?;
                if pending.is_empty() {
                    return Ok(None);
                }
                let size = message_size(pending)?;
                fill(read.bind(py), pending, size)?;
                Ok(Some(Message::whole(self.contents.source(py, std::mem::take(pending).into())?)))
            }
            Supply::Failed(error) => Err(error.clone_ref(py).into()),
        }
    }

    #[inline(always)]
    fn read_next<'py>(&mut self, py: Python<'py>) -> Result<Option<Bound<'py, PyAny>>> {
        let Some(message) = self.take(py)? else { return Ok(None) };
        let size = message.end - message.start;
        let view = match &mut self.contents {
            Contents::Bare { def, shapes, .. } => read_bare(py, message, def, shapes.as_mut())?,
            Contents::Files(kind, options) => {
                let bytes = message.source.get().bytes.slice(message.start..message.end);
                read_root(py, bytes, *kind, *options)?
            }
        };
        self.count += 1;
        self.position += size;
        Ok(Some(view))
    }

    /// Bad bytes are raised from now on. After any other failure, such as a timeout, it can go on.
    #[cold]
    fn fail(&mut self, py: Python<'_>, failure: Failure) -> PyErr {
        let is_damage = matches!(&failure, Failure::Library(error) if !error.is_fatal());
        let error =
            PyErr::from(failure.map(|error| {
                error.shifted(self.position).in_item(self.count).in_table("messages")
            }));
        if is_damage {
            self.supply = Supply::Failed(error.clone_ref(py));
        }
        error
    }
}

#[pymethods]
impl Messages {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.read_next(py).map_err(|failure| self.fail(py, failure))
    }

    fn __repr__(&self) -> String {
        format!("<ttflat iterator of messages, after {} of them>", self.count)
    }
}
