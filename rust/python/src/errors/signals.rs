//! Lets Python's signal handlers stop long work in the library.

use pyo3::prelude::*;
use ttflat::cancel;

use super::exceptions::{Failure, Result, carry};

fn run_signal_handlers() -> ttflat::Result<()> {
    // An interpreter that is exiting has no handlers to run.
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(())).map_err(carry)
}

/// Runs `work` with the GIL released. Wherever the work checks for cancellation, an exception from
/// a signal handler, such as `KeyboardInterrupt`, stops it and is raised unchanged.
pub fn interruptible<T: Send, E: Into<Failure> + Send>(
    py: Python<'_>,
    work: impl FnOnce() -> std::result::Result<T, E> + Send,
) -> Result<T> {
    py.detach(|| interruptible_attached(work))
}

/// Like [`interruptible`], but keeps the GIL. The work must expect any Python code to run whenever
/// it checks for cancellation, because a signal handler may.
pub fn interruptible_attached<T, E: Into<Failure>>(
    work: impl FnOnce() -> std::result::Result<T, E>,
) -> Result<T> {
    cancel::polling(run_signal_handlers, work)?.map_err(Into::into)
}
