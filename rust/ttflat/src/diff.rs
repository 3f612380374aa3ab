//! Compares two files of any two revisions.
//!
//! ```
//! use ttflat::read::DEFAULT_MAX_EXPANSION;
//! use ttflat::{Binary, OpenOptions};
//!
//! # let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/compiled");
//! let a = Binary::open(&folder.join("x_minus_y.ttnn"), OpenOptions::default())?;
//! let b = Binary::open(&folder.join("y_minus_x.ttnn"), OpenOptions::default())?;
//! let comparison = ttflat::diff::compare(&a, &b, DEFAULT_MAX_EXPANSION)?;
//! let names: Vec<_> = comparison.differences.iter().map(|found| found.name.as_deref()).collect();
//! assert!(names.contains(&Some("ttnn.subtract")));
//! assert_eq!(comparison.unparsed_operations, 0);
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_program::diff::{
    Comparison, Counts, DiffSummary, Difference, FieldCount, FieldDifference, MemoryChange,
    OperationCounts, PeakChange, ValueDifference, compare,
};
