//! The tiles of a tensor file, written and read piece by piece.

pub(crate) mod encode;
pub(crate) mod file;
pub(crate) mod loss;
