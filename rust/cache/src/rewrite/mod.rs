//! From a cache to another mesh, or back to a checkpoint.

pub(crate) mod convert;
pub(crate) mod remesh;
pub(crate) mod unpack;
