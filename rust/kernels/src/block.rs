//! Portable code that encodes and decodes block floats, one group of 16 elements at a time. It has
//! no branches, so that compilers vectorise it.

/// How many elements share an exponent. This is also the width of a face.
pub(crate) const GROUP: usize = 16;

/// The float32 bits of one group.
pub(crate) type Group = [u32; GROUP];

/// The `_a` formats get their 5-bit exponent by subtracting this bias from a float32's exponent.
pub(crate) const SHORT_BIAS: u32 = 112;

/// Multiplying a group by its scale aligns all mantissas to the shared exponent. The scale is the
/// power of two whose float32 exponent field is `SCALE_EXPONENT_BASE - shared_exponent`.
pub(crate) const SCALE_EXPONENT_BASE: u32 = 277;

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
    /// The number of bits in each element, counting its sign and its magnitude.
    pub fn bits(self) -> usize {
        8 >> (self as usize % 3)
    }

    /// Whether the shared exponent has 5 bits.
    pub fn has_5_bit_exponent(self) -> bool {
        self as usize >= 3
    }
}

/// Clamps values to the range of a 5-bit exponent. The clamped values encode as in a `_b` format,
/// except that [`SHORT_BIAS`] is subtracted from the shared exponent.
#[inline(always)]
pub(crate) fn clamp_to_short_range(mut values: Group) -> Group {
    const LARGEST: u32 = (SHORT_BIAS + 31) << 23 | 0x7F_FFFF;
    for value in &mut values {
        let magnitude = *value & 0x7FFF_FFFF;
        let within = magnitude.clamp(SHORT_BIAS << 23, LARGEST) | *value & 1 << 31;
        *value = if magnitude >> 23 == 0 { 0 } else { within };
    }
    values
}

/// Encodes a group into `codes`, which has `2 * BITS` bytes, and returns the 8-bit shared exponent.
/// A code is an element's sign and magnitude. This is the slow path, which handles all values.
#[cold]
pub(crate) fn encode<const BITS: usize>(values: Group, codes: &mut [u8]) -> u8 {
    let exponent = |value: u32| value >> 23 & 0xFF;
    let shared = values.into_iter().map(exponent).fold(0, u32::max);
    let dropped = 25 - BITS;
    let magnitudes = values.map(|value| {
        let mantissa = if exponent(value) == 0 { 0 } else { value & 0x7F_FFFF | 1 << 23 };
        // ttnn keeps no sticky bit: the bits that this shift loses do not affect the rounding.
        let aligned = mantissa >> (shared - exponent(value)).min(31);
        (aligned + (1 << (dropped - 1)) - 1 + (aligned >> dropped & 1)) >> dropped
    });
    write_codes::<BITS>(values, magnitudes, codes);
    shared as u8
}

/// A faster version of [`encode`], usable when [`scale_of`] returns a scale for the group. It
/// multiplies instead of shifting, since few vector units can shift each lane by a different
/// amount.
///
/// Multiplying by 2^(150 - shared) and truncating equals ttnn's shift of the mantissa. Scaling the
/// result down and rounding to even equals ttnn's rounding. Both products are exact.
#[inline(always)]
pub(crate) fn encode_by_scaling<const BITS: usize>(values: Group, scale: f32, codes: &mut [u8]) {
    let mut magnitudes = [0; GROUP];
    for (magnitude, value) in magnitudes.iter_mut().zip(values) {
        // A cast to an integer would saturate, which does not vectorise. Instead, adding 2^23
        // rounds any value below 2^23 to an integer, which lands in the low bits of the sum.
        const WHOLE: f32 = (1 << 23) as f32;
        let scaled = f32::from_bits(value & 0x7FFF_FFFF) * scale;
        let nearest = if scaled < WHOLE { scaled + WHOLE - WHOLE } else { scaled };
        let aligned = nearest - if nearest > scaled { 1.0 } else { 0.0 };
        *magnitude = (aligned / (1 << (25 - BITS)) as f32 + WHOLE).to_bits() & 0xFF;
    }
    write_codes::<BITS>(values, magnitudes, codes);
}

/// The largest exponent in a group.
#[inline(always)]
pub(crate) fn shared_exponent(values: Group) -> u8 {
    values.into_iter().fold(0, |top, value| top.max((value >> 23 & 0xFF) as i16)) as u8
}

/// The scale that [`encode_by_scaling`] needs for a shared exponent. `None` if the group holds an
/// infinity or NaN, or is so small that the scale would overflow.
#[inline(always)]
pub(crate) fn scale_of(shared: u8) -> Option<f32> {
    match shared {
        0 => Some(0.0),
        23..=254 => Some(f32::from_bits((SCALE_EXPONENT_BASE - u32::from(shared)) << 23)),
        _ => None,
    }
}

/// Joins each magnitude with its value's sign, and packs those codes into bytes.
#[inline(always)]
fn write_codes<const BITS: usize>(values: Group, magnitudes: Group, codes: &mut [u8]) {
    let mut wide = [0_u8; GROUP];
    for lane in 0..GROUP {
        let magnitude = (magnitudes[lane] as u8).min(u8::MAX >> (9 - BITS));
        // A zero gets no sign, because the chip reads a negative zero as minus infinity.
        let sign = if magnitude == 0 { 0 } else { (values[lane] >> 31) as u8 };
        wide[lane] = sign << (BITS - 1) | magnitude;
    }
    for (byte, group) in codes[..2 * BITS].iter_mut().zip(wide.chunks_exact(8 / BITS)) {
        let mut joined = 0;
        for (index, code) in group.iter().enumerate() {
            joined |= code << (index * BITS);
        }
        *byte = joined;
    }
}

/// Decodes a group from `2 * BITS` bytes of codes. `short` means that `exponent` has 5 bits.
#[inline(always)]
pub(crate) fn decode<const BITS: usize>(exponent: u8, short: bool, codes: &[u8]) -> Group {
    let codes = &codes[..2 * BITS];
    let scale = (i32::from(exponent) - 127 - (BITS as i32 - 2)) << 23;
    let mut values = [0; GROUP];
    for (lane, value) in values.iter_mut().enumerate() {
        let code = u32::from(codes[lane * BITS / 8] >> (lane * BITS % 8));
        let sign = code >> (BITS - 1) << 31;
        let magnitude = code & ((1 << (BITS - 1)) - 1);
        // Adding to the exponent field, rather than multiplying, reproduces ttnn's results for the
        // smallest and largest exponents.
        let scaled = (magnitude as i32 as f32).to_bits() as i32 + scale;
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
        assert_eq!(encode::<8>(values, &mut codes), 127);
        assert_eq!(codes[..6], [0x40, 0xA0, 0x00, 0x02, 0x7F, 0x00]);
        assert_eq!(encode::<4>(values, &mut codes), 127);
        assert_eq!(codes[..3], [0xA4, 0x00, 0x07]);
    }
}
