//! The element types of plain arrays.

use std::ops::RangeInclusive;

/// The type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Element {
    Bool,
    U8,
    I8,
    U16,
    I16,
    F16,
    Bf16,
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

use Element::*;

impl Element {
    /// Every element type.
    pub const ALL: [Self; 13] = [Bool, U8, I8, U16, I16, F16, Bf16, U32, I32, F32, U64, I64, F64];

    /// Bytes for each element.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Bool | U8 | I8 => 1,
            U16 | I16 | F16 | Bf16 => 2,
            U32 | I32 | F32 => 4,
            U64 | I64 | F64 => 8,
        }
    }

    /// NumPy's name for it.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 13] = [
            "bool", "uint8", "int8", "uint16", "int16", "float16", "bfloat16", "uint32", "int32",
            "float32", "uint64", "int64", "float64",
        ];
        NAMES[self as usize]
    }

    /// Whether it is a floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self, F16 | Bf16 | F32 | F64)
    }

    /// The values of an integer type of up to 32 bits.
    pub fn range(self) -> Option<RangeInclusive<i64>> {
        let bits = 8 * self.size();
        match self {
            U8 | U16 | U32 => Some(0..=(1 << bits) - 1),
            I8 | I16 | I32 => Some(-(1 << (bits - 1))..=(1 << (bits - 1)) - 1),
            _ => None,
        }
    }
}

/// The bfloat16 nearest to these float32 bits, ties to even. As in ttnn, every NaN is 0x7FC0.
#[inline(always)]
pub(crate) fn round_to_bf16(bits: u32) -> u16 {
    let rounded = bits.wrapping_add(0x7FFF + (bits >> 16 & 1)) >> 16;
    if f32::from_bits(bits).is_nan() { 0x7FC0 } else { rounded as u16 }
}

#[inline(always)]
pub(crate) fn widen_bf16(bytes: [u8; 2]) -> u32 {
    u32::from(u16::from_le_bytes(bytes)) << 16
}
