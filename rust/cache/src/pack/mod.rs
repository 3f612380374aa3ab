//! From a checkpoint to a cache.

pub(crate) mod job;
pub(crate) mod run;
