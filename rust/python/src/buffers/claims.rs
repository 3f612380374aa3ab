//! The ranges of memory that calls are writing to, so that no two write to the same bytes.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use pyo3::prelude::*;
use ttflat::error;

use crate::errors::Result;

type Claims = Vec<(Range<usize>, ThreadId)>;

/// Only an attached thread takes this lock, and it runs no Python code until it lets go. Python
/// forks only while no other thread is attached, so a child never inherits the lock held.
fn claims(_attached: Python<'_>) -> MutexGuard<'static, Claims> {
    static CLAIMS: Mutex<Claims> = Mutex::new(Vec::new());
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether two ranges have an address in common.
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// The sole right to write to a range of addresses, until it is dropped.
pub(super) struct Claim<'py> {
    py: Python<'py>,
    range: Range<usize>,
}

impl<'py> Claim<'py> {
    pub fn new(py: Python<'py>, range: Range<usize>) -> Result<Self> {
        let mut claims = claims(py);
        if claims.iter().any(|(claimed, _)| overlap(claimed, &range)) {
            return Err(error!(Value, "out overlaps memory that another call is writing to").into());
        }
        claims.push((range.clone(), thread::current().id()));
        Ok(Self { py, range })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        claims(self.py).retain(|(claimed, _)| *claimed != self.range);
    }
}

/// Drops the claims of all other threads, which a forked child does not have.
#[pyfunction]
pub fn forget_other_threads(py: Python<'_>) {
    let current = thread::current().id();
    claims(py).retain(|(_, owner)| *owner == current);
}
