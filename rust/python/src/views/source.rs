//! The bytes that views look into.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use pyo3::prelude::*;
use ttflat::{ErrorKind, Revision};

use crate::errors::Failure;

/// A file, a message, or many messages. Every view of it holds it.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Source {
    pub bytes: Bytes,
    pub revision: Revision,
    /// Tells this buffer from every other, even from one that later has its address. It also owns
    /// one of the numbers after this for each of its bytes.
    pub id: u64,
    path: Option<PathBuf>,
}

impl Source {
    pub fn of_file(binary: &ttflat::Binary) -> Self {
        Self::new(binary.bytes().clone(), binary.revision()).named(binary.path())
    }

    /// The same, as the contents of the file that errors will name.
    pub fn named(self, path: Option<&Path>) -> Self {
        Self { path: path.map(Path::to_owned), ..self }
    }

    pub fn new(bytes: Bytes, revision: Revision) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(bytes.len() as u64 + 1, Ordering::Relaxed);
        Self { bytes, revision, id, path: None }
    }

    /// [`Self::with_file`] for any failure.
    #[cold]
    pub fn in_file(&self, failure: impl Into<Failure>) -> Failure {
        failure.into().map(|error| self.with_file(error))
    }

    /// Names this file in an error, unless the fault lies with some output.
    pub fn with_file(&self, error: ttflat::Error) -> ttflat::Error {
        match error.kind() {
            ErrorKind::Io(_) => error,
            _ => error.in_file(self.path.as_deref()),
        }
    }
}

/// One message of a [`Source`], or all of a file. Positions count from its start.
pub struct Message {
    pub source: Py<Source>,
    pub start: usize,
    pub end: usize,
}

impl Message {
    /// All of `source`.
    pub fn whole(source: Py<Source>) -> Self {
        let end = source.get().bytes.len();
        Self { source, start: 0, end }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.source.get().bytes[self.start..self.end]
    }

    /// Tells this message from every other.
    pub fn id(&self) -> u64 {
        self.source.get().id + self.start as u64
    }

    #[inline(always)]
    pub fn clone_ref(&self, py: Python<'_>) -> Self {
        Self { source: self.source.clone_ref(py), ..*self }
    }
}
