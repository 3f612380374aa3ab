//! To and from JSON in flatc's shape.

mod build;
mod print;
mod scanner;
mod string;
mod value;

pub use build::{build, build_file, build_stream};
pub use print::{JsonOptions, is_left_out, summary, to_vec, write};
