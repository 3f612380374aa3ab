//! Validates the `threads=` argument that many functions take.

use std::num::NonZeroUsize;

use ttflat::error;

use crate::errors::Result;

/// Converts `threads`, the maximum number of threads that a call may use. `None` means the default,
/// and a count below 1 is an error.
pub fn threads_argument(threads: Option<i64>) -> Result<Option<NonZeroUsize>> {
    let Some(count) = threads else { return Ok(None) };
    match usize::try_from(count).ok().and_then(NonZeroUsize::new) {
        Some(count) => Ok(Some(count)),
        None => Err(error!(Value, "threads must be at least 1, or None").into()),
    }
}
