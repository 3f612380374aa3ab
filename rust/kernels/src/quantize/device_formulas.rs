//! What the device makes of one float32.
//!
//! Its arithmetic differs from IEEE 754 only in the last bits, so ordinary arithmetic gives the
//! same integer unless the value lies right beside a point where the integer changes.

use super::loops::Estimated;
use super::rounding::{clamp, distance_to_integer, replace_nan, round_medium};
use super::sfpu;
use crate::element::Element;

/// A bound on how far the device's `term + offset` can be from ours. Either kind of arithmetic is
/// within two units in the last place of the true sum. NaN if `term` is.
#[inline(always)]
fn tolerance(term: f32, offset: f32) -> f32 {
    (term.abs() + offset.abs()) * (4.0 * f32::EPSILON)
}

/// `x * scale + offset`, rounded to 8 bits in the way of this target type.
#[derive(Clone, Copy)]
pub(super) struct PerTensor(pub Element);

impl PerTensor {
    #[inline(always)]
    fn round(self, value: f32) -> i32 {
        match self.0 {
            // The offset for int8 is 128 too high.
            Element::I8 => sfpu::round_magnitude(clamp(value, 0.0, 255.0), 255.0) - 128,
            Element::U8 => sfpu::round_magnitude(value, 255.0),
            _ => sfpu::round_signed(value, 127.0),
        }
    }
}

impl Estimated for PerTensor {
    #[inline(always)]
    fn estimate(self, x: f32, scale: f32, offset: f32) -> (i32, bool) {
        let product = x * scale;
        let value = product + offset;
        let is_clear_of_a_tie = distance_to_integer(value) < 0.5 - tolerance(product, offset);
        (self.round(value), is_clear_of_a_tie & !x.is_subnormal())
    }

    #[inline(always)]
    fn exact(self, x: f32, scale: f32, offset: f32) -> i32 {
        let finite = sfpu::multiply_add(x, scale, offset);
        // The device's NaN is positive, and rounds as infinity does.
        let not_finite = replace_nan(x * scale, f32::INFINITY);
        self.round(if x.is_finite() { finite } else { not_finite })
    }
}

/// `x / scale + offset`, truncated to int32.
#[derive(Clone, Copy)]
pub(super) struct PerAxis;

impl Estimated for PerAxis {
    #[inline(always)]
    fn estimate(self, x: f32, scale: f32, offset: f32) -> (i32, bool) {
        let quotient = x / scale;
        let value = quotient + offset;
        let is_clear_of_an_integer = distance_to_integer(value) > tolerance(quotient, offset);
        let is_exact = x == 0.0;
        let is_small = value.abs() < (1 << 22) as f32;
        let is_sure = (is_clear_of_an_integer | is_exact) & is_small & !x.is_subnormal();
        (round_medium(value.trunc()), is_sure)
    }

    #[inline(always)]
    fn exact(self, x: f32, scale: f32, offset: f32) -> i32 {
        sfpu::truncate(sfpu::divide(x, scale) + offset)
    }
}
