//! Builds a whole file from JSON.

use bytes::Bytes;
use ttflat_flat::Framing;
use ttflat_flat::json::{self, Source};
use ttflat_support::Result;

use crate::build::FileTarget;
use crate::kind::Kind;
use crate::revision::Revision;

/// Builds a file from standard JSON or from flatc's dialect. If `kind` or `revision` is `None`, it
/// is inferred from the schema id in the JSON, as in [`dumps`](crate::dumps).
pub fn build(json: &[u8], kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    json::build(Source::Bytes(json), &FileTarget { kind, revision, framing: Framing::SizePrefixed })
}
