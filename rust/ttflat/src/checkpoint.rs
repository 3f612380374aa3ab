//! The first release's names for checkpoints and weight caches. New code uses [`crate::cache`].

pub use ttflat_cache::{
    ArrayHeader as Form, ArrayReader as Values, Checkpoint, Control, Entry, Job, Loss, MANIFEST,
    Manifest, ManifestWriter as Ledger, Memory, Origin, Outcome, Recipe, Record, Remesh, Settings,
    Status, convert, default_workers, parse_index, plan, unpack,
};
pub use ttflat_support::Severity;

pub use crate::compat::cache::{Finding, audit};
