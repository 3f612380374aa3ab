//! Compares two files of any two revisions.

pub use ttflat_program::diff::{Difference, FieldDifference, diff};
