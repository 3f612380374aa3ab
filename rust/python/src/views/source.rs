//! The buffers that views read from.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use pyo3::prelude::*;
use ttflat::{ErrorKind, Schema};

use crate::errors::Failure;

/// A buffer that holds a file, a message or many messages. Each view keeps its source alive.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Source {
    pub bytes: Bytes,
    pub schema: Schema,
    /// An id that no other buffer has, even a buffer that later reuses this address. The next
    /// `bytes.len()` ids are reserved too, so that [`Message::id`] can add a message's offset to
    /// this id.
    pub id: u64,
    path: Option<PathBuf>,
}

impl Source {
    pub fn of_file(binary: &ttflat::Binary) -> Self {
        Self::new(binary.bytes().clone(), binary.revision().into()).named(binary.path())
    }

    /// Sets the path of the file that errors will name.
    pub fn named(self, path: Option<&Path>) -> Self {
        Self { path: path.map(Path::to_owned), ..self }
    }

    pub fn new(bytes: Bytes, schema: Schema) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(bytes.len() as u64 + 1, Ordering::Relaxed);
        Self { bytes, schema, id, path: None }
    }

    /// Adds this source's path to a library error, as [`Self::with_file`] does. A Python exception
    /// is left unchanged.
    #[cold]
    pub fn in_file(&self, failure: impl Into<Failure>) -> Failure {
        failure.into().map(|error| self.with_file(error))
    }

    /// Adds this source's path to an error. I/O errors are left alone, because they come from an
    /// output and not from this source.
    pub fn with_file(&self, error: ttflat::Error) -> ttflat::Error {
        match error.kind() {
            ErrorKind::Io(_) => error,
            _ => error.in_file(self.path.as_deref()),
        }
    }
}

/// The byte range of a [`Source`] that holds the buffer of one message, or a whole file. The
/// positions of tables and vectors are relative to `start`.
pub struct Message {
    pub source: Py<Source>,
    pub start: usize,
    pub end: usize,
}

impl Message {
    /// Treats all of `source` as one message.
    pub fn whole(source: Py<Source>) -> Self {
        let end = source.get().bytes.len();
        Self { source, start: 0, end }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.source.get().bytes[self.start..self.end]
    }

    #[inline(always)]
    pub fn schema(&self) -> Schema {
        self.source.get().schema
    }

    /// An id that no other message has.
    pub fn id(&self) -> u64 {
        self.source.get().id + self.start as u64
    }

    #[inline(always)]
    pub fn clone_ref(&self, py: Python<'_>) -> Self {
        Self { source: self.source.clone_ref(py), ..*self }
    }
}
