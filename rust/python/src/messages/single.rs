//! Any table as a message, alone or in a stream.

use bytes::Bytes;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView};
use ttflat::read::{message_size, read_message};
use ttflat::schema::{TableDef, short_name};
use ttflat::{Kind, OpenOptions, Revision, build, error};

use crate::buffers::arrays;
use crate::builders::input::Object;
use crate::errors::Result;
use crate::views::binary::Binary;
use crate::views::classes::Classes;
use crate::views::source::{Source, view};
use crate::views::table::Table;

/// A stream is asked for at most this much at once, so a wrong size prefix costs no memory.
const READ_SIZE: usize = 16 << 20;

fn root_kind(table: &str) -> Option<Kind> {
    Kind::ALL.into_iter().find(|kind| kind.root() == table)
}

pub fn dumps<'py>(
    table: &str,
    tree: Bound<'py, PyAny>,
    revision: Option<Revision>,
) -> Result<Bound<'py, PyBytes>> {
    let py = tree.py();
    let keep = |bytes: &[u8]| PyBytes::new(py, bytes);
    if let Some(kind) = root_kind(table) {
        return Ok(keep(&build::dumps(&Object(tree), Some(kind), revision)?));
    }
    let own = || tree.cast::<Table>().ok().map(|view| view.get().source.get().revision);
    let revision = revision.or_else(own).unwrap_or_else(Revision::newest);
    Ok(build::with_message(revision.table(table)?, &Object(tree), revision, keep)?)
}

pub enum Reader {
    Bare { def: &'static TableDef, revision: Revision, classes: &'static Classes, verify: bool },
    Root(Kind, OpenOptions),
}

impl Reader {
    pub fn new(table: &str, revision: Option<Revision>, verify: bool) -> Result<Self> {
        Ok(match (root_kind(table), revision) {
            (Some(kind), _) => Self::Root(kind, OpenOptions { revision, verify }),
            (None, Some(revision)) => Self::Bare {
                def: revision.table(table)?,
                revision,
                classes: Classes::of(revision.layout()),
                verify,
            },
            (None, None) => {
                let table = short_name(table);
                return Err(error!(
                    Type,
                    "a bare {table} has no schema hash, so revision= is needed"
                )
                .into());
            }
        })
    }

    pub fn read<'py>(&self, py: Python<'py>, bytes: Bytes) -> Result<Bound<'py, PyAny>> {
        match *self {
            Self::Bare { def, revision, classes, verify } => {
                let source = Bound::new(py, Source::new(bytes, revision, classes))?;
                view(source.as_borrowed(), &read_message(&source.get().bytes, def, verify)?)
            }
            Self::Root(kind, options) => {
                if let Some(found) = ttflat::Binary::kind_of(&bytes).filter(|&found| found != kind)
                {
                    return Err(error!(Format, "expected a .{kind} file, found a .{found} file")
                        .at(8)
                        .into());
                }
                Binary::open_bytes(py, bytes, None, options)?.root(py)
            }
        }
    }
}

enum Supply {
    Buffer(Bytes),
    /// The stream's `read` method.
    Stream(Py<PyAny>),
}

/// The iterator that `iter_loads` returns.
#[pyclass(module = "ttflat._core")]
pub struct Messages {
    reader: Reader,
    supply: Supply,
    count: usize,
    position: usize,
}

/// Reads until `into` has `size` bytes or the stream ends. It never asks for more than that,
/// since the next message may not have been sent yet.
fn fill(read: &Bound<'_, PyAny>, into: &mut Vec<u8>, size: usize) -> Result<()> {
    while into.len() < size {
        let piece = read.call1(((size - into.len()).min(READ_SIZE),))?;
        let before = into.len();
        match piece.cast_exact::<PyBytes>() {
            Ok(bytes) => into.extend_from_slice(bytes.as_bytes()),
            Err(_) => into.extend_from_slice(&arrays::buffer(&piece)?),
        }
        if into.len() == before {
            break;
        }
    }
    Ok(())
}

impl Messages {
    pub fn new(reader: Reader, source: &Bound<'_, PyAny>) -> Result<Self> {
        let supply = match source.getattr(intern!(source.py(), "read")) {
            Ok(read) if PyMemoryView::from(source).is_err() => Supply::Stream(read.unbind()),
            _ => Supply::Buffer(arrays::buffer(source)?),
        };
        Ok(Self { reader, supply, count: 0, position: 0 })
    }

    /// The bytes of the next message, or as many of them as there are.
    fn take(&mut self, py: Python<'_>) -> Result<Option<Bytes>> {
        Ok(match &mut self.supply {
            Supply::Buffer(rest) if rest.is_empty() => None,
            Supply::Buffer(rest) => Some(rest.split_to(message_size(rest)?.min(rest.len()))),
            Supply::Stream(read) => {
                let mut message = Vec::with_capacity(128);
                fill(read.bind(py), &mut message, 4)?;
                if message.is_empty() {
                    return Ok(None);
                }
                let size = message_size(&message)?;
                fill(read.bind(py), &mut message, size)?;
                Some(message.into())
            }
        })
    }
}

#[pymethods]
impl Messages {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __repr__(&self) -> String {
        format!("<ttflat iterator of messages, after {} of them>", self.count)
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Result<Option<Bound<'py, PyAny>>> {
        let (count, position) = (self.count, self.position);
        let next = self.take(py).and_then(|message| {
            let Some(message) = message else { return Ok(None) };
            (self.count, self.position) = (count + 1, position + message.len());
            self.reader.read(py, message).map(Some)
        });
        next.map_err(|failure| {
            // Where the next message starts can no longer be trusted.
            self.supply = Supply::Buffer(Bytes::new());
            failure.map(|error| error.shifted(position).in_item(count).in_table("messages"))
        })
    }
}
