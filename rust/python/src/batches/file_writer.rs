//! The native part of `ttflat.BatchWriter`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use pyo3::prelude::*;
use ttflat::batch::{self, Compression, MessageType, Prepared, type_for_rows};
use ttflat::{Framing, Kind, Revision, error};

use super::batch::Batch;
use super::load::lock;
use super::saving::{Sink, compression_argument, in_output};
use super::write::Request;
use crate::errors::{Result, interruptible};
use crate::threads::threads_argument;
use crate::views::table::TableType;

type Any<'py> = Bound<'py, PyAny>;

#[allow(clippy::large_enum_variant, reason = "there is one value for each writer")]
enum State {
    /// The first rows will tell the revision.
    Waiting(Sink),
    Writing(batch::BatchWriter<Sink>),
    /// The file could not be started or completed.
    Failed,
    Closed,
}

/// Writes a batch file, some rows at a time.
#[pyclass(frozen, module = "ttflat._core")]
pub struct BatchWriter {
    table: TableType,
    compression: Option<Compression>,
    threads: Option<NonZeroUsize>,
    path: Option<PathBuf>,
    /// The process that owns the file. A forked child must neither write nor remove it.
    process: u32,
    state: Mutex<State>,
}

impl BatchWriter {
    fn state(&self) -> Result<MutexGuard<'_, State>> {
        if self.process != std::process::id() {
            return Err(
                error!(Value, "this BatchWriter belongs to the process that made it").into()
            );
        }
        Ok(lock(&self.state, "BatchWriter")?)
    }

    /// Returns the writer, which is first started for messages of `ty` if need be.
    fn started<'s>(
        &self,
        state: &'s mut State,
        ty: MessageType,
    ) -> ttflat::Result<&'s mut batch::BatchWriter<Sink>> {
        *state = match std::mem::replace(state, State::Failed) {
            State::Waiting(sink) => {
                State::Writing(batch::BatchWriter::new(sink, ty, self.compression)?)
            }
            other => other,
        };
        match state {
            State::Writing(writer) => Ok(writer),
            other => Err(other.refusal()),
        }
    }

    /// The type of the messages, if `wanted` is the revision that the caller named.
    fn message_type(
        &self,
        wanted: Option<Revision>,
        first: Option<Revision>,
    ) -> ttflat::Result<MessageType> {
        self.table.messages(|| type_for_rows(&self.table.name, wanted, first))
    }

    /// Runs `work` with the GIL released, and names the file in its errors.
    fn run(&self, py: Python<'_>, work: impl FnOnce() -> ttflat::Result<()> + Send) -> Result<()> {
        interruptible(py, || work().map_err(|error| in_output(error, self.path.as_deref())))
    }
}

impl State {
    /// The error for using a writer that is no longer open.
    fn refusal(&self) -> ttflat::Error {
        match self {
            Self::Failed => {
                error!(Value, "an earlier call failed, so this file cannot be completed")
            }
            _ => error!(Value, "this BatchWriter is closed"),
        }
    }
}

impl Drop for BatchWriter {
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(std::mem::replace(&mut self.state, Mutex::new(State::Closed)));
        }
    }
}

#[pymethods]
impl BatchWriter {
    #[new]
    fn new(
        destination: &Any<'_>,
        table: &Any<'_>,
        revision: Option<&Any<'_>>,
        compression: Option<&str>,
        threads: Option<i64>,
    ) -> Result<Self> {
        let table = TableType::of(table)?;
        let revision = table.revision(revision)?;
        let (compression, threads) =
            (compression_argument(compression)?, threads_argument(threads)?);
        let is_known =
            revision.is_some() || table.loaded.is_some() || Kind::with_root(&table.name).is_some();
        let ty = is_known.then(|| table.messages(|| type_for_rows(&table.name, revision, None)));
        let ty = ty.transpose()?;
        let (sink, path) = Sink::open(destination)?;
        let (process, state) = (std::process::id(), Mutex::new(State::Waiting(sink)));
        let this = Self { table, compression, threads, path, process, state };
        if let Some(ty) = ty {
            let state = &mut *this.state()?;
            this.run(destination.py(), || this.started(state, ty).map(drop))?;
        }
        Ok(this)
    }

    /// Appends rows in any form that `dumps_many` takes, and returns how many there were.
    fn write(&self, rows: &Any<'_>, like: Option<&Any<'_>>) -> Result<usize> {
        let (py, state) = (rows.py(), &mut *self.state()?);
        let (before, schema) = match state {
            State::Waiting(_) => (0, None),
            State::Writing(writer) => (writer.rows(), writer.message_type().schema()),
            other => return Err(other.refusal().into()),
        };
        let revision = schema.and_then(Revision::of_schema);
        if let (Ok(batch), None) = (rows.cast::<Batch>(), like) {
            let batch = &batch.get().inner;
            let ty = self.message_type(
                revision,
                batch.message_type().schema().and_then(Revision::of_schema),
            )?;
            ty.accept(batch.message_type())?;
            self.run(py, || self.started(state, ty)?.write(batch))?;
        } else {
            let (table, threads, framing) = (&self.table, self.threads, Framing::SizePrefixed);
            let request = Request { table, like, revision, framing, threads, reserved: 0..0 };
            let mut ty = None;
            let messages = Prepared::by(|out| request.write(rows, out).map(|own| ty = Some(own)))?;
            if let Some(ty) = ty.filter(|_| messages.size() > 0) {
                self.run(py, || self.started(state, ty)?.write_prepared(&messages))?;
            }
        }
        Ok(if let State::Writing(writer) = state { writer.rows() - before } else { 0 })
    }

    /// Completes the file. Does nothing if the writer is closed.
    fn close(&self, py: Python<'_>) -> Result<()> {
        let state = &mut *self.state()?;
        self.run(py, || {
            if let State::Waiting(_) = state {
                self.started(state, self.message_type(None, None)?)?;
            }
            match std::mem::replace(state, State::Failed) {
                State::Writing(writer) => writer.finish()?.finish()?,
                State::Closed => {}
                other => return Err(other.refusal()),
            }
            *state = State::Closed;
            Ok(())
        })
    }

    /// Gives the file up, and returns whether it was still open. A forked child leaves it alone.
    fn discard(&self) -> Result<bool> {
        if self.process != std::process::id() {
            return Ok(false);
        }
        let old = std::mem::replace(&mut *self.state()?, State::Closed);
        Ok(matches!(old, State::Waiting(_) | State::Writing(_)))
    }
}
