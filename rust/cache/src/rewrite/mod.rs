//! From a cache to another mesh, or back to a checkpoint.

pub(crate) mod convert;
mod listing;
pub(crate) mod remesh;
pub(crate) mod unpack;
