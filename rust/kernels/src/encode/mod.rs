//! Encodes loaded rows into tiles.
//!
//! A `GroupWriter` knows a format, and an `Order` knows in which order to visit the groups.
//! [`TileEncoder`] picks one of each.

mod order;
mod tiles;
mod writer;

pub(crate) use order::FaceColumn;
pub(crate) use tiles::TileEncoder;
