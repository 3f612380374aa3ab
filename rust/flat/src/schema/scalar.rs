//! FlatBuffers' scalar types.
//!
//! The *wire value* of a scalar is its stored bytes, zero-extended to a `u64`. The crate passes
//! scalars around in that form.

use std::ops::RangeInclusive;

/// A scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

use Scalar::*;

impl Scalar {
    /// Every scalar type, in FlatBuffers' own order.
    pub const ALL: [Self; 11] = [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64];

    /// The type's name in a listing.
    pub fn name(self) -> &'static str {
        ["bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scalar| scalar.name() == name)
    }

    /// The size in bytes, which is also the alignment.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Bool | I8 | U8 => 1,
            I16 | U16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 => 8,
        }
    }

    /// Whether this is `f32` or `f64`.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, F32 | F64)
    }

    /// The range of an integer type or of `bool`.
    #[inline]
    pub fn range(self) -> RangeInclusive<i128> {
        let (least, most): (i64, u64) = match self {
            Bool => (0, 1),
            I8 => (i8::MIN.into(), i8::MAX as u64),
            I16 => (i16::MIN.into(), i16::MAX as u64),
            I32 => (i32::MIN.into(), i32::MAX as u64),
            I64 => (i64::MIN, i64::MAX as u64),
            U8 => (0, u8::MAX.into()),
            U16 => (0, u16::MAX.into()),
            U32 | F32 => (0, u32::MAX.into()),
            U64 | F64 => (0, u64::MAX),
        };
        least.into()..=most.into()
    }

    /// Converts `value` to a wire value of this type, or returns `None` if `value` is out of range.
    /// A float type may round the value.
    #[inline]
    pub fn encode_int(self, value: i128) -> Option<u64> {
        if self.is_float() {
            return self.encode_float(value as f64);
        }
        self.range().contains(&value).then(|| value as u64 & (u64::MAX >> (64 - 8 * self.size())))
    }

    /// Like [`Self::encode_int`], but faster because it avoids 128-bit arithmetic.
    #[inline(always)]
    pub fn encode_i64(self, value: i64) -> Option<u64> {
        match self {
            Bool => matches!(value, 0 | 1).then_some(value as u64),
            I8 => i8::try_from(value).ok().map(|value| u64::from(value as u8)),
            U8 => u8::try_from(value).ok().map(u64::from),
            I16 => i16::try_from(value).ok().map(|value| u64::from(value as u16)),
            U16 => u16::try_from(value).ok().map(u64::from),
            I32 => i32::try_from(value).ok().map(|value| u64::from(value as u32)),
            U32 => u32::try_from(value).ok().map(u64::from),
            I64 => Some(value as u64),
            U64 => u64::try_from(value).ok(),
            F32 | F64 => self.encode_float(value as f64),
        }
    }

    /// The integer that the wire value `bits` stands for.
    pub fn decode_int(self, bits: u64) -> i128 {
        match self {
            I8 => (bits as i8).into(),
            I16 => (bits as i16).into(),
            I32 => (bits as i32).into(),
            I64 => (bits as i64).into(),
            _ => bits.into(),
        }
    }

    /// Like [`Self::encode_int`], but returns `None` if a float type might round the value.
    pub fn encode_exactly(self, value: i128) -> Option<u64> {
        let digits = if self == F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        self.encode_int(value).filter(|_| !self.is_float() || value.abs() <= 1 << digits)
    }

    /// Converts `value` to a wire value of this float type. Returns `None` if this is not a float
    /// type, or if a finite value would overflow.
    #[inline]
    pub fn encode_float(self, value: f64) -> Option<u64> {
        let narrow = value as f32;
        match self {
            F64 => Some(value.to_bits()),
            F32 if narrow.is_finite() == value.is_finite() => Some(narrow.to_bits().into()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_encoding_agrees_with_the_general_one() {
        let edges =
            (0..63).flat_map(|bit| [(1_i64 << bit) - 1, 1 << bit, -(1 << bit), -(1 << bit) - 1]);
        for value in edges.chain([i64::MIN, i64::MAX]) {
            for scalar in Scalar::ALL {
                assert_eq!(scalar.encode_i64(value), scalar.encode_int(value.into()));
            }
        }
    }
}
