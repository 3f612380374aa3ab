//! Rounding and clamping, written so that every instruction set can vectorise them.
//!
//! Rust's own casts from floats to integers are avoided: they saturate, and so compile to scalar
//! code.

// Adding either constant to a much smaller float rounds that float to an integer, ties to even. The
// integer lands in the low bits of the sum.
const ROUNDER: f32 = (3 << 22) as f32;
const WIDE_ROUNDER: f64 = (3_u64 << 51) as f64;

#[inline(always)]
pub(super) fn replace_nan(value: f32, replacement: f32) -> f32 {
    if value.is_nan() { replacement } else { value }
}

/// Clamps `value`. Unlike `f32::clamp`, it turns NaN into `least`.
#[inline(always)]
pub(super) fn clamp<T: PartialOrd>(value: T, least: T, most: T) -> T {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

/// Clamps to ±512, and rounds ties to even. That range is enough for an 8-bit result, whatever the
/// zero point.
#[inline(always)]
pub(super) fn round_small(value: f32) -> i32 {
    round_medium(clamp(value, -512.0, 512.0))
}

/// Rounds ties to even. The magnitude of `value` must be below 2^22.
#[inline(always)]
pub(super) fn round_medium(value: f32) -> i32 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

/// The distance from `value` to the nearest integer. The magnitude of `value` must be below 2^22.
#[inline(always)]
pub(super) fn distance_to_integer(value: f32) -> f32 {
    (value - (value + ROUNDER - ROUNDER)).abs()
}

/// Clamps to a range far wider than that of int32, and rounds ties to even.
#[inline(always)]
pub(super) fn round_wide(value: f64) -> f64 {
    clamp(value, -1e15, 1e15) + WIDE_ROUNDER - WIDE_ROUNDER
}

/// Rounds to the nearest int32, ties to even. Values that are out of range saturate.
#[inline(always)]
pub(super) fn round_to_i32(value: f64) -> i32 {
    (clamp(value, i32::MIN.into(), i32::MAX.into()) + WIDE_ROUNDER).to_bits() as i32
}
