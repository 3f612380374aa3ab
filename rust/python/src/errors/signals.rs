//! Lets Python's signal handlers stop long work in the library.

use pyo3::prelude::*;
use ttflat::cancel;

use super::exceptions::{Failure, Result, carry};

fn run_signal_handlers() -> ttflat::Result<()> {
    // An interpreter that is exiting has no handlers to run.
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(())).map_err(carry)
}

/// Runs `work` with the GIL released. Python's signal handlers run when `work` checks for
/// cancellation. If a handler raises an exception, such as `KeyboardInterrupt`, the work stops and
/// that exception is raised unchanged.
pub fn interruptible<T: Send, E: Into<Failure> + Send>(
    py: Python<'_>,
    work: impl FnOnce() -> std::result::Result<T, E> + Send,
) -> Result<T> {
    py.detach(|| interruptible_attached(work))
}

/// Like [`interruptible`], but keeps the GIL. Signal handlers run when `work` checks for
/// cancellation, so `work` must be prepared for arbitrary Python code to run at those points.
pub fn interruptible_attached<T, E: Into<Failure>>(
    work: impl FnOnce() -> std::result::Result<T, E>,
) -> Result<T> {
    cancel::polling(run_signal_handlers, work)?.map_err(Into::into)
}
