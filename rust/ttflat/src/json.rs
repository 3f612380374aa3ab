//! To and from JSON in flatc's shape.

pub use ttflat_flat::json::{JsonOptions, build, is_left_out, summary, to_vec, write};
