//! Tiles, block floats, bfloat16 and integer quantization, at the speed of memory.
//!
//! [`pack`] converts, pads and tiles a strided [`Array`] in one pass; [`unpack`] goes back;
//! [`quantize`] has the integer operations. All packed bytes are little-endian. Nothing here
//! knows about FlatBuffers or Python.

mod array;
mod block;
mod convert;
mod dense;
mod element;
mod encode;
mod fit;
mod geometry;
mod pack;
mod panels;
pub mod quantize;
mod simd;
mod stage;
mod steps;
mod threads;
mod unpack;

pub use array::Array;
pub use block::BlockFloat;
pub use convert::{check_fit, to_float64};
pub use element::Element;
pub use geometry::{Format, Geometry, Tile};
pub use pack::{PackOptions, pack};
pub use simd::Level;
pub use threads::{Execution, default_threads};
pub use unpack::{Destination, unpack};

/// Why a kernel refused its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<Error> for ttflat_support::Error {
    fn from(error: Error) -> Self {
        Self::new(ttflat_support::ErrorKind::Value, error)
    }
}

/// Returns an [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($format:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error(format!($($format)*)));
        }
    };
}
use ensure;
