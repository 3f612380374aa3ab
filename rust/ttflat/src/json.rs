//! To and from JSON in flatc's shape.

pub use ttflat_flat::json::{
    JsonOptions, build, build_file, build_stream, is_left_out, summary, to_vec, write,
};
