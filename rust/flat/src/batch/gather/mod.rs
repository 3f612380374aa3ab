//! Reads some or all fields of many rows into Arrow arrays.
//!
//! A [`Selection`] says what to read. `gatherer` fills an `ArrayState` for each part of the
//! selection, and `arrays` turns those states into Arrow arrays. `to_arrow` and `columns` both use
//! this module, with different selections.

mod arrays;
mod gatherer;
mod selection;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;

use arrow_array::ArrayRef;
use ttflat_support::{Error, ErrorKind, Result};

pub(super) use self::arrays::dictionary;
use self::gatherer::{Gatherer, SharedBudget};
pub(super) use self::selection::Selection;
use super::messages::Batch;

impl Batch {
    pub(super) fn shared_budget(&self) -> SharedBudget {
        SharedBudget {
            limit: self.budget("take fewer fields or a smaller slice"),
            used: AtomicUsize::new(0),
        }
    }

    /// Splits a loaded batch into ranges of at most `rows` rows to gather. There is always at least
    /// one range, and the ranges do not depend on the number of threads.
    pub(super) fn jobs(&self, rows: usize) -> Vec<Range<usize>> {
        /// Limits the bytes in one range, because Arrow's strings and lists have 32-bit offsets.
        const MAX_BYTES: usize = 256 << 20;
        self.chunks(rows, MAX_BYTES)
    }

    /// Gathers `rows` of a loaded batch into one array for each part of `selection`. If several
    /// rows are bad, the error is for the earliest.
    pub(super) fn gather(
        &self,
        selection: &Selection,
        rows: Range<usize>,
        budget: &SharedBudget,
    ) -> Result<Vec<ArrayRef>> {
        Gatherer::run(&self.slice(rows.clone()), selection, budget)
            .map_err(|error| self.earliest_fault(selection, rows, error))
    }

    /// Finds the first bad row by bisection, and returns that row's error. The gatherer reads one
    /// field of many rows at a time, so its `error` does not say which row is the first bad one.
    #[cold]
    fn earliest_fault(&self, selection: &Selection, mut rows: Range<usize>, error: Error) -> Error {
        if error.is_fatal() || matches!(error.kind(), ErrorKind::Limit) {
            return error
                .in_file(self.runs.row(rows.start).ok().and_then(|(source, _)| source.path()));
        }
        let fault = |rows| Gatherer::run(&self.slice(rows), selection, &self.shared_budget()).err();
        while rows.len() > 1 {
            let middle = rows.start + rows.len() / 2;
            match fault(rows.start..middle) {
                Some(error) if error.is_fatal() => return error,
                Some(_) => rows.end = middle,
                None => rows.start = middle,
            }
        }
        self.locate_error(fault(rows.clone()).unwrap_or(error), rows.start)
    }
}
