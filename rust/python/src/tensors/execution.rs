//! Threads, the GIL and Ctrl-C, for the calls that run kernels.

use pyo3::prelude::*;
use ttflat::Error;
use ttflat::kernels::{Execution, Level};

use crate::errors::{Result, interruptible};
use crate::threads::threads_argument;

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
    Ok(Execution { threads: threads_argument(threads)?, ..Execution::default() })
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
