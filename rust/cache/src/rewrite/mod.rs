//! Rewrites a cache for another mesh, or unpacks it to a checkpoint.

pub(crate) mod convert;
pub(crate) mod remesh;
pub(crate) mod unpack;
