//! Integer quantization, per tensor and per axis.
//!
//! [`Mode`] chooses whose arithmetic to follow: PyTorch, ttnn's reference implementation, or the
//! chip. The first two are called the reference modes. In those modes results saturate and NaN
//! becomes the zero point, on every CPU.

mod device;
mod fit;
mod params;
mod reference;
mod rounding;
mod sfpu;

use ttflat_support::Result;

use crate::array::Array;
pub use fit::fit;
pub use params::{Mode, Options, Parameters, integer_zero_points};

/// Quantizes `array` to int8, uint8 or int32, into the contiguous `out`.
pub fn quantize(array: &Array, to: Parameters, options: Options, out: &mut [u8]) -> Result<()> {
    match options.mode {
        Mode::PyTorch | Mode::Ttnn => reference::quantize(array, to, options, out),
        Mode::Device => device::quantize(array, to, options, out),
    }
}

/// Computes `(q - zero_point) * scale` as float32 or bfloat16, into the contiguous `out`.
pub fn dequantize(array: &Array, from: Parameters, options: Options, out: &mut [u8]) -> Result<()> {
    match options.mode {
        Mode::PyTorch | Mode::Ttnn => reference::dequantize(array, from, options, out),
        Mode::Device => device::dequantize(array, from, options, out),
    }
}

/// Converts quantized integers from the parameters `from` to the parameters `to`, and writes them
/// to the contiguous `out`. The integer type may change too.
pub fn requantize(
    array: &Array,
    from: Parameters,
    to: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    match options.mode {
        Mode::PyTorch | Mode::Ttnn => reference::requantize(array, from, to, options, out),
        Mode::Device => device::requantize(array, from, to, options, out),
    }
}
