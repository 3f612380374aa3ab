//! The threads and instruction set that a kernel runs with, and how its work is cut into jobs.

use std::num::NonZeroUsize;
use std::ops::Range;

use crate::simd::Level;

/// About how many elements one job handles.
pub(crate) const JOB_ELEMENTS: usize = 256 << 10;

/// The threads and the instruction set that a kernel may use. They never affect its result.
#[derive(Clone, Copy, Debug)]
pub struct Execution {
    /// The maximum number of threads. `None` means `TTFLAT_THREADS` if that variable is set, or
    /// else the number of CPUs available to the process.
    pub threads: Option<NonZeroUsize>,
    /// The instruction set to use, such as AVX2.
    pub level: Level,
}

impl Default for Execution {
    fn default() -> Self {
        Self { threads: None, level: Level::best() }
    }
}

/// Splits `range` into ranges of length `step`. The last may be shorter.
pub(crate) fn split_range(
    range: Range<usize>,
    step: usize,
) -> impl Iterator<Item = Range<usize>> + Clone {
    range.clone().step_by(step).map(move |start| start..range.end.min(start + step))
}
