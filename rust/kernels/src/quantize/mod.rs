//! Integer quantization, per tensor and per axis.
//!
//! The functions here follow the vendor's two references, chosen by [`Mode`]. Their results
//! saturate, and NaN becomes the zero point, on every CPU. Those in [`device`] compute what the
//! chip does.

pub mod device;
mod device_formulas;
mod fit;
mod loops;
mod params;
mod reference;
mod rounding;
mod sfpu;

pub use fit::fit;
pub use params::Parameters;
pub use reference::{Mode, Options, dequantize, quantize, requantize};
