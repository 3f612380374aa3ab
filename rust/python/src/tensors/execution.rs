//! Threads, the GIL and Ctrl-C, for the calls that run kernels.

use pyo3::prelude::*;
use ttflat::kernels::{Execution, Level};

use crate::errors::{Result, interruptible};
use crate::threads::threads_argument;

/// The GIL is released for work on at least this many bytes. Smaller work ends before another
/// thread could have taken the GIL.
const DETACH_FROM: usize = 64 << 10;

/// Runs `work`, which goes through about `bytes` bytes. Large work releases the GIL and stops at
/// Ctrl-C.
pub fn run_kernel<T: Send>(
    py: Python<'_>,
    bytes: usize,
    work: impl FnOnce() -> ttflat::Result<T> + Send,
) -> Result<T> {
    if bytes < DETACH_FROM { Ok(work()?) } else { interruptible(py, work) }
}

/// Converts the argument `threads`.
pub fn execution(threads: Option<i64>) -> Result<Execution> {
    Ok(Execution { threads: threads_argument(threads)?, ..Execution::default() })
}

/// The name of the instruction set that the kernels use on this CPU.
#[pyfunction]
pub fn instruction_set() -> &'static str {
    Level::best().name()
}

/// How many threads a kernel may use without `threads=`.
#[pyfunction]
pub fn default_threads() -> Result<usize> {
    Ok(ttflat::kernels::default_threads()?.get())
}
