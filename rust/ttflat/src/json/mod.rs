//! To and from JSON in flatc's shape.

mod document;
mod parse;
mod write;

use bytes::Bytes;
pub use write::{JsonOptions, is_left_out, summary, to_vec, write};

use crate::{Kind, Result, Revision};

/// Builds a file from its JSON: ours, or what flatc prints, with or without `--strict-json`.
///
/// `kind` and `revision` are as for [`dumps`](crate::build::dumps).
pub fn build(json: &[u8], kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    parse::parse(json)
        .and_then(|document| crate::build::dumps(&document.root(), kind, revision))
        .map_err(|error| error.blame_input().in_text(json))
}
