//! Compares two files of any two revisions.

mod align;
mod fields;
mod files;
mod pairing;
mod program;
mod summary;
#[cfg(test)]
mod tests;

pub use fields::FieldDifference;
pub use files::{Comparison, compare};
pub use program::Difference;
pub use summary::{Counts, DiffSummary, FieldCount, MemoryChange, OperationCounts, PeakChange};
