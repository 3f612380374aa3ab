//! Block floats, one group of 16 at a time. This is the portable code, written without branches
//! so that compilers vectorise it.

use crate::geometry::GROUP;

/// The float32 bits of one group.
pub(crate) type Group = [u32; GROUP];

/// What the `_a` formats subtract from a float32 exponent to get their 5-bit one.
const SHORT_BIAS: u32 = 112;

/// A block-float format. The `B` formats have 8-bit exponents, and the `A` formats 5-bit ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum BlockFloat {
    Bfp8B,
    Bfp4B,
    Bfp2B,
    Bfp8A,
    Bfp4A,
    Bfp2A,
}

impl BlockFloat {
    /// Bits for each element: a sign and a magnitude.
    pub fn bits(self) -> usize {
        8 >> (self as usize % 3)
    }

    /// Whether the shared exponent has 5 bits.
    pub fn is_short(self) -> bool {
        self as usize >= 3
    }
}

/// Encodes a group into `codes`, which has `2 * BITS` bytes, and returns its exponent.
#[inline(always)]
pub(crate) fn encode<const BITS: usize>(values: Group, short: bool, codes: &mut [u8]) -> u8 {
    let (mut exponents, mut mantissas) = ([0; GROUP], [0; GROUP]);
    for lane in 0..GROUP {
        let (mut exponent, mut fraction) = (values[lane] >> 23 & 0xFF, values[lane] & 0x7F_FFFF);
        let is_zero = exponent == 0;
        if short {
            fraction = if exponent > SHORT_BIAS + 31 { 0x7F_FFFF } else { fraction };
            fraction = if exponent < SHORT_BIAS { 0 } else { fraction };
            exponent = exponent.saturating_sub(SHORT_BIAS).min(31);
        }
        exponents[lane] = exponent;
        mantissas[lane] = if is_zero { 0 } else { fraction | 1 << 23 };
    }
    let shared = exponents.into_iter().fold(0, u32::max);

    let dropped = 25 - BITS;
    let mut wide = [0_u8; GROUP];
    for lane in 0..GROUP {
        // ttnn keeps no sticky bit: what this shift loses has no say in the rounding.
        let aligned = mantissas[lane] >> (shared - exponents[lane]).min(31);
        let rounded = (aligned + (1 << (dropped - 1)) - 1 + (aligned >> dropped & 1)) >> dropped;
        let magnitude = rounded.min((1 << (BITS - 1)) - 1);
        // The chip reads a signed zero as minus infinity.
        let sign = if magnitude == 0 { 0 } else { values[lane] >> 31 };
        wide[lane] = (sign << (BITS - 1) | magnitude) as u8;
    }
    for (byte, group) in codes[..2 * BITS].iter_mut().zip(wide.chunks_exact(8 / BITS)) {
        *byte =
            group.iter().enumerate().fold(0, |byte, (index, code)| byte | code << (index * BITS));
    }
    shared as u8
}

/// What to add to the float32 bits of a magnitude to scale it by its group's exponent.
#[inline(always)]
pub(crate) fn scale_bits<const BITS: usize>(exponent: u8) -> i32 {
    (i32::from(exponent) - 127 - (BITS as i32 - 2)) << 23
}

/// Decodes a group from `2 * BITS` bytes of codes.
#[inline(always)]
pub(crate) fn decode<const BITS: usize>(exponent: u8, short: bool, codes: &[u8]) -> Group {
    let codes = &codes[..2 * BITS];
    let mut values = [0; GROUP];
    for (lane, value) in values.iter_mut().enumerate() {
        let code = u32::from(codes[lane * BITS / 8] >> (lane * BITS % 8));
        let (sign, magnitude) = (code >> (BITS - 1) << 31, code & ((1 << (BITS - 1)) - 1));
        // Adding to the exponent field, rather than multiplying, gives ttnn's corner cases.
        let scaled = (magnitude as i32 as f32).to_bits() as i32 + scale_bits::<BITS>(exponent);
        let rebiased = (scaled as u32).wrapping_add(if short { SHORT_BIAS << 23 } else { 0 });
        let nonzero = if scaled < 0 { 0 } else { sign | rebiased };
        *value = if magnitude == 0 { sign } else { nonzero };
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_documented_example_encodes_as_ttnn_does() {
        let mut values = [0; GROUP];
        values[..6]
            .copy_from_slice(&[1.0, -0.5, 0.0078125, 0.0234375, 1.9999, -0.001].map(f32::to_bits));
        let mut codes = [0; GROUP];
        assert_eq!(encode::<8>(values, false, &mut codes), 127);
        assert_eq!(codes[..6], [0x40, 0xA0, 0x00, 0x02, 0x7F, 0x00]);
        assert_eq!(encode::<4>(values, false, &mut codes), 127);
        assert_eq!(codes[..3], [0xA4, 0x00, 0x07]);
    }
}
