//! Controls how kernels run: how many threads they use, when the GIL is released, and Ctrl-C.

use pyo3::prelude::*;
use ttflat::kernels::{Execution, Level};

use crate::errors::{Result, interruptible};
use crate::threads::threads_argument;

/// The GIL is released for work on at least this many bytes. Smaller work ends before another
/// thread could have taken the GIL.
const DETACH_FROM: usize = 64 << 10;

/// Runs `work`, which processes about `bytes` bytes. For large work, the GIL is released and Ctrl-C
/// can interrupt.
pub fn run_kernel<T: Send>(
    py: Python<'_>,
    bytes: usize,
    work: impl FnOnce() -> ttflat::Result<T> + Send,
) -> Result<T> {
    if bytes < DETACH_FROM { Ok(work()?) } else { interruptible(py, work) }
}

/// Makes a kernel's execution settings from the argument `threads`.
pub fn execution(threads: Option<i64>) -> Result<Execution> {
    Ok(Execution { threads: threads_argument(threads)?, ..Execution::default() })
}

/// The name of the instruction set that the kernels use on this CPU.
#[pyfunction]
pub fn instruction_set() -> &'static str {
    Level::best().name()
}

/// The number of threads that a kernel may use if the caller does not pass `threads=`.
#[pyfunction]
pub fn default_threads() -> Result<usize> {
    Ok(ttflat::kernels::default_threads()?.get())
}
