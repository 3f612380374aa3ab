//! Finds where a plain buffer ends, which the buffer itself does not say.

use ttflat_support::Result;

use super::verify::{Tracker, Verifier, Visited};
use super::view::Table;

struct Extent {
    visited: Visited,
    end: usize,
}

impl Tracker for Extent {
    fn is_new(&mut self, pos: usize, mark: u16) -> bool {
        self.visited.is_new(pos, mark)
    }

    fn is_new_vector(&mut self, key: [usize; 3]) -> bool {
        self.visited.is_new_vector(key)
    }

    fn read(&mut self, pos: usize, size: usize) {
        self.reaches(pos + size);
    }

    fn reaches(&mut self, end: usize) {
        self.end = self.end.max(end);
    }
}

/// Verifies `table`, and returns the position after the last byte that it reaches. Whatever lies
/// beyond is padding, belongs to fields that the schema lacks, or is not part of the buffer.
pub fn extent(table: Table<'_>) -> Result<usize> {
    let buf = table.buffer();
    let mut verifier = Verifier::new(buf, Extent { visited: Visited::new(buf)?, end: 0 });
    verifier.table(buf, table.position(), table.def(), 0)?;
    Ok(verifier.tracker.end)
}
