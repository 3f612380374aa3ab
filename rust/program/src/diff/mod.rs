//! Compares two files of any two revisions.

mod align;
mod fields;
mod files;
mod pairing;
mod program;
mod summary;
#[cfg(test)]
mod tests;
mod values;

pub use fields::{FieldDifference, ValueDifference};
pub use files::{Comparison, compare};
pub use program::Difference;
pub use summary::{Counts, DiffSummary, FieldCount, MemoryChange, OperationCounts, PeakChange};
