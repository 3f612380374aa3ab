//! Converts between FlatBuffers and JSON. The JSON has the same structure as flatc's.

mod build;
mod parse;
mod print;

pub use build::{Source, Target, build};
pub use print::{JsonOptions, is_left_out, summary, to_vec, write};
