//! Checkpoints and weight caches.

pub use ttflat_cache::{
    Checkpoint, Control, Entry, Finding, Form, Job, Ledger, Loss, MANIFEST, Manifest, Memory,
    Origin, Outcome, Recipe, Record, Remesh, Settings, Severity, Status, Values, audit, convert,
    default_workers, parse_index, plan, unpack,
};
