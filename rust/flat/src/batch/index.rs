//! Where the rows of a batch lie.

use std::ops::Range;
use std::sync::Arc;

use ttflat_support::Error;

use crate::schema::{Revision, TableDef};

/// Where one row starts in the buffer, and whether it repeats the row before.
#[derive(Clone, Copy)]
pub(super) struct Row(u64);

impl Row {
    #[inline(always)]
    pub fn new(start: usize, is_repeat: bool) -> Self {
        Self((start as u64) << 1 | u64::from(is_repeat))
    }

    #[inline(always)]
    pub fn start(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether its message directly follows that of the row before, and fits the same mask. Each
    /// of its values then lies where it does there, which halves the time for a batch of one shape.
    #[inline(always)]
    pub fn is_repeat(self) -> bool {
        self.0 & 1 != 0
    }
}

/// Rows that were found together, and are of one revision.
pub(super) struct Part {
    pub def: &'static TableDef,
    pub revision: Revision,
    pub rows: Vec<Row>,
}

/// Consecutive rows of a batch that lie in one part.
#[derive(Clone)]
pub(super) struct Run {
    pub part: Arc<Part>,
    /// Which of the part's rows these are.
    pub range: Range<usize>,
    /// The index of the first of them in the batch.
    pub first: usize,
}

impl Run {
    #[inline(always)]
    pub fn rows(&self) -> &[Row] {
        &self.part.rows[self.range.clone()]
    }

    /// Its rows `range`, counted from its own first.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let start = self.range.start;
        Self {
            part: Arc::clone(&self.part),
            first: self.first + range.start,
            range: start + range.start..start + range.end,
        }
    }
}

/// All rows of these parts, in order.
pub(super) fn runs_of(parts: Vec<Part>) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut first = 0;
    for part in parts.into_iter().filter(|part| !part.rows.is_empty()) {
        let len = part.rows.len();
        runs.push(Run { part: Arc::new(part), range: 0..len, first });
        first += len;
    }
    runs
}

/// Puts `rows[index]` in front of an error's path.
#[cold]
pub(super) fn in_row(error: Error, index: usize) -> Error {
    if error.is_fatal() { error } else { error.in_item(index).in_table("rows") }
}
