//! Where the rows of a batch lie.

use std::ops::Range;
use std::sync::Arc;

use crate::read::Shape;
use crate::schema::{Revision, TableDef};

/// The shape of a row whose shape was not learnt.
const NO_SHAPE: u16 = u16::MAX;

/// Where one row starts in the buffer, in 48 bits, and the number of its shape.
#[derive(Clone, Copy)]
pub(super) struct Row(u64);

impl Row {
    #[inline(always)]
    pub fn new(start: usize, shape: Option<u16>) -> Self {
        Self((start as u64) << 16 | u64::from(shape.unwrap_or(NO_SHAPE)))
    }

    #[inline(always)]
    pub fn start(self) -> usize {
        (self.0 >> 16) as usize
    }

    /// An index into [`Part::shapes`]. It is past their end if the row has no shape.
    #[inline(always)]
    pub fn shape(self) -> usize {
        usize::from(self.0 as u16)
    }
}

/// Rows that were found together, and are of one revision.
pub(super) struct Part {
    pub def: &'static TableDef,
    pub revision: Revision,
    pub rows: Vec<Row>,
    pub shapes: Arc<[Shape]>,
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

    /// Its rows in runs of at most `size`.
    pub fn chunks(&self, size: usize) -> impl Iterator<Item = Self> {
        let len = self.range.len();
        (0..len).step_by(size).map(move |start| self.slice(start..len.min(start + size)))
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
