//! What a kernel may use of the CPU, and how its work is cut into jobs for threads.

use std::num::NonZeroUsize;
use std::ops::Range;

use crate::simd::Level;

/// About how many elements one job handles.
pub(crate) const JOB_ELEMENTS: usize = 256 << 10;

/// The threads and the instruction set that a kernel may use. They never affect its result.
#[derive(Clone, Copy, Debug)]
pub struct Execution {
    /// At most this many threads. `None` means `TTFLAT_THREADS` if that is set, or else the CPUs
    /// that the process may run on.
    pub threads: Option<NonZeroUsize>,
    /// The instruction set.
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
