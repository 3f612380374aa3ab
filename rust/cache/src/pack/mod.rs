//! Packs a checkpoint into a cache.

pub(crate) mod job;
pub(crate) mod plan;
pub(crate) mod run;
pub(crate) mod stale;
