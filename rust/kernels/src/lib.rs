//! Tiles, block floats, bfloat16 and integer quantization, at the speed of memory.
//!
//! [`pack`] converts, pads and tiles a strided [`Array`] in one pass; [`unpack`] goes back;
//! [`quantize`] has the integer operations. All packed bytes are little-endian. Nothing here
//! knows about FlatBuffers or Python. This crate is internal: use `ttflat::kernels`.
//!
//! The code uses these words:
//!
//! | Word | Meaning |
//! |---|---|
//! | group | 16 neighbours in a row. In a block float they share an exponent. |
//! | face | A part of a tile that is one group wide and up to 16 rows high. |
//! | strip | One row of tiles; in a row-major tensor, one row. |
//! | band | Several strips that are encoded together. |
//! | line | A row or a column of an array, whichever has its elements adjacent in memory. |
//!
//! Packing goes from `pack` through `traverse` (jobs and bands) and `load` (rows in cache) to
//! `encode` (tiles) or `elementwise` (row-major). Code for one instruction set is in `simd`.

mod array;
mod block;
mod convert;
mod decode;
mod element;
mod elementwise;
mod encode;
mod error;
mod geometry;
mod load;
mod pack;
pub mod quantize;
mod simd;
mod threads;
mod traverse;
mod unpack;
mod values;

pub use array::Array;
pub use block::BlockFloat;
pub use element::Element;
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Format, Geometry, Tile};
pub use pack::{PackOptions, pack};
pub use simd::Level;
pub use threads::{Execution, default_threads};
pub use unpack::{Destination, unpack};
pub use values::{check_fit, to_float64};
