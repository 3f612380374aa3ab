//! `ttflat.Decoder`.

use pyo3::prelude::*;
use pyo3::types::PyType;
use ttflat_flat::batch::{self, MessageType};

use super::batch::Batch;
use super::read::load_options;
use crate::buffers::arrays;
use crate::errors::{Result, interruptible};
use crate::revision;
use crate::views::table::table_name;

/// A chunk with fewer bytes is done before another thread could have taken the GIL.
const DETACH_FROM: usize = 64 << 10;

/// Turns the chunks of a stream of messages into batches, for sockets and asyncio.
#[pyclass(generic, module = "ttflat")]
pub struct Decoder(batch::Decoder);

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
        Ok(Self(batch::Decoder::new(ty, load_options(verify, threads)?)))
    }

    /// The messages that `chunk` completes. They are copied, so its memory may be reused.
    ///
    /// A bad message raises, and so does every later call.
    fn feed(&mut self, chunk: &Bound<'_, PyAny>) -> Result<Batch> {
        let py = chunk.py();
        let bytes = arrays::buffer(chunk)?;
        let inner = if self.0.pending() + bytes.len() < DETACH_FROM {
            self.0.feed(&bytes)?
        } else {
            interruptible(py, || self.0.feed(&bytes))?
        };
        Batch::of_messages(py, inner)
    }

    /// Ends the stream. Raises if that cuts a message short.
    fn close(&mut self) -> Result<()> {
        Ok(self.0.close()?)
    }

    /// How many bytes have come of a message that is not complete yet.
    #[getter]
    fn pending(&self) -> usize {
        self.0.pending()
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.{:?}>", self.0)
    }
}
