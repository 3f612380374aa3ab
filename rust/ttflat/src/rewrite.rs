//! Makes a new file from an old one: for another revision, edited, stripped or sliced.
//!
//! ```
//! use ttflat::{Revision, rewrite, system};
//!
//! let old = system::system_desc("n150", "2025-12-01".parse()?)?;
//! let conversion = rewrite::convert(&old, Revision::newest())?;
//! let fields: Vec<_> = conversion.changes.iter().map(|change| change.field.clone()).collect();
//! assert!(fields.contains(&"ChipDesc.dram_grid_size".to_owned()));
//! assert!(ttflat::check::findings(&conversion.accept(&fields)?)?.is_empty());
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_program::rewrite::{
    BatchConversion, Change, ChangeKind, Conversion, PayloadEdit, SliceOptions, convert,
    convert_batch, convert_table, open_like, replace, slice, slice_mlir, strip, target,
    target_like,
};
