//! Threads, the GIL and Ctrl-C, for the calls that run kernels.

use std::num::NonZeroUsize;

use pyo3::prelude::*;
use ttflat::kernels::{Execution, Level};
use ttflat::{Error, error};

use crate::errors::{Result, interruptible};

/// Work on fewer bytes ends before another thread could have taken the GIL.
const DETACH_FROM: usize = 64 << 10;

/// Runs `work` on so many bytes. If they are many, it releases the GIL and stops at Ctrl-C.
pub fn run_kernel<T: Send, E: Into<Error>>(
    py: Python<'_>,
    bytes: usize,
    work: impl FnOnce() -> std::result::Result<T, E> + Send,
) -> Result<T> {
    let work = || work().map_err(Into::into);
    if bytes < DETACH_FROM { Ok(work()?) } else { interruptible(py, work) }
}

/// What the argument `threads` allows.
pub fn execution(threads: Option<i64>) -> Result<Execution> {
    let mut execution = Execution::default();
    if let Some(count) = threads {
        execution.threads = usize::try_from(count).ok().and_then(NonZeroUsize::new);
        if execution.threads.is_none() {
            return Err(error!(Value, "threads must be at least 1, or None").into());
        }
    }
    Ok(execution)
}

/// The name of the vector code that this CPU gets.
#[pyfunction]
pub fn instruction_set() -> &'static str {
    Level::best().name()
}

/// How many threads a kernel may use without `threads=`.
#[pyfunction]
pub fn default_threads() -> Result<usize> {
    Ok(ttflat::kernels::default_threads()?.get())
}
