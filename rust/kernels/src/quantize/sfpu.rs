//! The float32 arithmetic of Blackhole's vector unit (SFPU), where it differs from IEEE 754.
//!
//! The SFPU's multiply-add is only partly fused. It keeps 26 bits below the leading bit of the
//! larger term, and sets the lowest kept bit if any dropped bit was set. Division is built from
//! that multiply-add and a 7-bit reciprocal. Denormal inputs count as zero.
//!
//! Nothing here branches, so that loops over these functions vectorise.

use super::rounding::{replace_nan, round_small, round_to_i32};

const SIGN: u32 = 1 << 31;
const EXPONENT: u32 = 0xFF << 23;
const FRACTION: u32 = (1 << 23) - 1;

/// The biased exponent of a float.
#[inline(always)]
fn exponent(value: f32) -> i32 {
    (value.to_bits() >> 23 & 0xFF) as i32
}

/// The 24-bit mantissa of a float, or 0 if it is zero or denormal.
#[inline(always)]
fn mantissa(value: f32) -> u32 {
    if exponent(value) == 0 { 0 } else { value.to_bits() & FRACTION | 1 << 23 }
}

/// `value` with its exponent replaced, so that its magnitude is at least 1 and below 2.
#[inline(always)]
fn normalized(value: f32) -> f32 {
    f32::from_bits(value.to_bits() & !EXPONENT | 127 << 23)
}

/// Rounds a float's magnitude down to a power of two. A denormal gives 0, and NaN gives infinity.
#[inline(always)]
fn power_of_two(value: f32) -> f32 {
    f32::from_bits(value.to_bits() & EXPONENT)
}

/// Shifts right, and sets the lowest bit if any set bit was shifted out. A result of 0 stays 0.
#[inline(always)]
fn shift_sticky(value: u32, amount: i32) -> u32 {
    let amount = amount.min(31);
    let kept = value >> amount;
    kept | u32::from(kept << amount != value).min(kept)
}

/// `magnitude`, negated if `sign` has its top bit set.
#[inline(always)]
fn with_sign(magnitude: u32, sign: u32) -> i32 {
    let all_ones_if_negative = sign as i32 >> 31;
    (magnitude as i32 ^ all_ones_if_negative) - all_ones_if_negative
}

/// `x * y + z` as the SFPMAD instruction computes it, for finite `y` and `z`.
///
/// The result is 0 if both terms are below 2^-100, and is a huge number if `x` is infinite or NaN.
/// Neither inaccuracy matters once the result has been rounded to an 8-bit integer.
#[inline(always)]
pub(super) fn multiply_add(x: f32, y: f32, z: f32) -> f32 {
    // Both terms become integers with 26 bits after the point.
    let exact_product = u64::from(mantissa(x)) * u64::from(mantissa(y));
    let lost_bits = exact_product as u32 & 0xF_FFFF;
    let product = (exact_product >> 20) as u32 | lost_bits.min(1);
    let addend = mantissa(z) << 3;

    let product_exponent = if product == 0 { 0 } else { exponent(x) + exponent(y) - 127 };
    let larger_exponent = product_exponent.max(exponent(z));
    let product = shift_sticky(product, larger_exponent - product_exponent);
    let addend = shift_sticky(addend, larger_exponent - exponent(z));
    let sum = with_sign(product, x.to_bits() ^ y.to_bits()) + with_sign(addend, z.to_bits());

    let unit = f32::from_bits(((larger_exponent - 26).clamp(0, 254) as u32) << 23);
    sum as f32 * unit
}

/// Approximates the reciprocal of the divisor's mantissa. This is the first step of the device's
/// division.
#[inline(always)]
fn reciprocal_of_mantissa(divisor: f32) -> f32 {
    let divisor = normalized(divisor);
    // The SFPARECIP instruction looks up the top 7 bits of the fraction. Its table holds the
    // reciprocal of the middle of each interval, rounded to 8 bits.
    let middle = f32::from_bits(divisor.to_bits() & 0xFFFF_0000 | 0x8000);
    let estimate = round_small(256.0 / middle) as f32 / 256.0;
    // One step of Newton's method.
    estimate * -multiply_add(divisor, estimate, -2.0)
}

/// `x / divisor` as `ttnn.divide` computes it, for a normal `divisor`.
#[inline(always)]
pub(super) fn divide(x: f32, divisor: f32) -> f32 {
    let reciprocal = reciprocal_of_mantissa(divisor);
    let estimate = normalized(x) * reciprocal;
    let remainder = multiply_add(-estimate, normalized(divisor), normalized(x));
    let quotient = multiply_add(remainder, reciprocal, estimate);
    let result = quotient * (power_of_two(x) / power_of_two(divisor));
    if x.is_nan() { x } else { result }
}

/// Clamps the magnitude of `value` to `most`, and rounds it with ties away from zero, as the
/// SFPSTOCHRND instruction does. The result is never negative.
#[inline(always)]
pub(super) fn round_magnitude(value: f32, most: f32) -> i32 {
    let magnitude = if value.abs() < most { value.abs() } else { most };
    // Setting the lowest bit moves an exact tie just above halfway, so that it rounds up. Other
    // values round as before: a tie below 2^22 has its lowest bit clear, so no value can be moved
    // onto or past a tie.
    round_small(f32::from_bits(magnitude.to_bits() | 1))
}

/// Rounds as [`round_magnitude`] does, and gives the result the sign of `value`.
#[inline(always)]
pub(super) fn round_signed(value: f32, most: f32) -> i32 {
    with_sign(round_magnitude(value, most) as u32, value.to_bits() & SIGN)
}

/// Truncates toward zero and saturates, as `ttnn.typecast` does. NaN gives the largest int32.
#[inline(always)]
pub(super) fn truncate(value: f32) -> i32 {
    round_to_i32(replace_nan(value, f32::INFINITY).trunc().into())
}
