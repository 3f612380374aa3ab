//! A cache folder: its manifest, and the one way to scan it or to change it.

pub(crate) mod manifest;
pub(crate) mod scan;
pub(crate) mod writer;
