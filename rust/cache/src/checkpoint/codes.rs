//! The number formats in which quantized weights and their scales are stored. A *code* is one
//! stored number of 8 or 4 bits.

use safetensors::Dtype;
use serde::{Deserialize, Serialize};

/// The 8-bit float types, named as in PyTorch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fp8 {
    E4m3fn,
    E5m2,
    E4m3fnuz,
    E5m2fnuz,
    E8m0fnu,
}

impl Fp8 {
    pub(super) fn of(dtype: Dtype) -> Option<Self> {
        match dtype {
            Dtype::F8_E4M3 => Some(Self::E4m3fn),
            Dtype::F8_E5M2 => Some(Self::E5m2),
            Dtype::F8_E4M3FNUZ => Some(Self::E4m3fnuz),
            Dtype::F8_E5M2FNUZ => Some(Self::E5m2fnuz),
            Dtype::F8_E8M0 => Some(Self::E8m0fnu),
            _ => None,
        }
    }

    fn value(self, code: u8) -> f32 {
        let magnitude = i32::from(code & 0x7F);
        let sign = if code >= 0x80 { -1.0 } else { 1.0 };
        let (fraction_bits, bias) = match self {
            Self::E8m0fnu if code == 0xFF => return f32::NAN,
            Self::E8m0fnu => return 2_f64.powi(i32::from(code) - 127) as f32,
            Self::E4m3fn if magnitude == 0x7F => return f32::NAN,
            Self::E5m2 if magnitude == 0x7C => return sign * f32::INFINITY,
            Self::E5m2 if magnitude > 0x7C => return f32::NAN,
            Self::E4m3fnuz | Self::E5m2fnuz if code == 0x80 => return f32::NAN,
            Self::E4m3fn => (3, 7),
            Self::E5m2 => (2, 15),
            Self::E4m3fnuz => (3, 8),
            Self::E5m2fnuz => (2, 16),
        };
        let exponent = magnitude >> fraction_bits;
        let fraction = magnitude & ((1 << fraction_bits) - 1);
        let leading_one = if exponent == 0 { 0 } else { 1 << fraction_bits };
        sign * (leading_one + fraction) as f32 * 2_f32.powi(exponent.max(1) - bias - fraction_bits)
    }
}

/// The magnitudes of FP4 (E2M1), by the three low bits of a code. The fourth bit is the sign.
const FP4_MAGNITUDES: [f32; 8] = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0];

/// How the bytes of a tensor stand for numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Codes {
    Fp8(Fp8),
    Int8,
    /// An int8 with 128 added, as compressed-tensors packs four of them into an int32.
    OffsetInt8,
    /// Two FP4 of neighbouring columns in each byte, the first in the low bits.
    Fp4ByColumns,
    /// Two FP4 of neighbouring rows in each byte, the first in the low bits.
    Fp4ByRows,
}

impl Codes {
    /// The number that each byte stands for. For FP4, this is the number in the byte's low bits.
    pub(super) fn table(self) -> [f32; 256] {
        std::array::from_fn(|byte| match self {
            Self::Fp8(fp8) => fp8.value(byte as u8),
            Self::Int8 => f32::from(byte as i8),
            Self::OffsetInt8 => byte as f32 - 128.0,
            Self::Fp4ByColumns | Self::Fp4ByRows if byte & 8 == 0 => FP4_MAGNITUDES[byte & 7],
            Self::Fp4ByColumns | Self::Fp4ByRows => -FP4_MAGNITUDES[byte & 7],
        })
    }
}
