//! To and from JSON in flatc's shape.

mod document;
mod parse;
mod write;

use bytes::Bytes;
use ttflat_support::{Kind, Result};
pub use write::{JsonOptions, is_left_out, summary, to_vec, write};

use crate::Revision;

/// Builds a file from its JSON: ours, or what flatc prints, with or without `--strict-json`.
///
/// `kind` and `revision` are as for [`dumps`](crate::write::dumps).
pub fn build(json: &[u8], kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    parse::parse(json)
        .and_then(|document| crate::write::dumps(&document.root(), kind, revision))
        .map_err(|error| error.blame_input().in_text(json))
}
