//! Reads and changes a cache's folder: its manifest, its journal and its lock.

pub(crate) mod manifest;
pub(crate) mod scan;
pub(crate) mod writer;
