//! Tiles, block floats, bfloat16 and integer quantization, at the speed of memory.
//!
//! [`pack`] converts, pads and tiles a strided [`Array`] in one pass, and [`unpack`] does the
//! reverse. [`quantize`] converts between floats and quantized integers. All packed bytes are
//! little-endian. Nothing here knows about FlatBuffers or Python. This crate is internal: use
//! `ttflat::kernels`.
//!
//! The code uses these words:
//!
//! | Word | Meaning |
//! |---|---|
//! | group | 16 neighbours in a row. In a block float they share an exponent. |
//! | quad | Four groups, one above the other. |
//! | face | A part of a tile that is one group wide and up to 16 rows high. |
//! | strip | One row of tiles; in a row-major tensor, one row. |
//! | row chunk | Several consecutive strips that are encoded together. |
//! | run | Elements that are contiguous both in the input and in the output. |
//! | line | A row or a column of an array, whichever has its elements adjacent in memory. |
//!
//! A call of [`pack`] goes through these modules: `traverse` splits the work into jobs and row
//! chunks, `load` brings rows into cache, and `encode` writes tiles. The code for each instruction
//! set is in `simd`.

/// Returns an error of the kind `Value`, with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($format:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(ttflat_support::error!(Value, $($format)*));
        }
    };
}

mod array;
mod block;
mod convert;
mod elementwise;
mod encode;
mod geometry;
mod jobs;
mod load;
mod pack;
pub mod quantize;
mod simd;
mod traverse;
mod unpack;

pub use array::{Array, Element, unravel};
pub use block::BlockFloat;
pub use convert::OutOfRange;
pub use geometry::{Format, Geometry, Tile};
pub use jobs::Execution;
pub use load::{check_fit, to_float64};
pub use pack::{PackOptions, pack};
pub use simd::Level;
pub use unpack::{Destination, unpack};
