//! Derives quantization parameters from the range of an array.

use std::cmp::Reverse;

use ttflat_support::{Result, allocate};

use super::params::integer_range;
use crate::array::{Array, Element};
use crate::load::read_in_order;
use crate::simd::Level;

/// Derives the scale and zero point that map the range of the data onto the integer type `target`.
/// The range is first widened to include 0. The result has one pair, or one pair for each index
/// along `axis`.
///
/// If `symmetric` is set, the zero point is the middle of the type's range, and the type's lowest
/// value goes unused.
pub fn fit(
    array: &Array,
    axis: Option<usize>,
    target: Element,
    symmetric: bool,
) -> Result<Vec<(f32, i64)>> {
    let rank = array.shape.len();
    ensure!(axis.is_none_or(|axis| axis < rank), "the axis is outside the array");
    // The minimum and maximum do not depend on the order of reading, so read in memory order, which
    // is fastest.
    let mut axes: Vec<_> = (0..rank).collect();
    axes.sort_by_key(|&axis| Reverse(array.strides[axis].unsigned_abs()));
    let array = &array.permuted(&axes);
    let axis = axes.iter().position(|&other| Some(other) == axis);

    let channels = axis.map_or(1, |axis| array.shape[axis]);
    let mut ranges = Ranges {
        below: allocate::zeroed(channels)?,
        above: allocate::zeroed(channels)?,
        run: axis.map_or(usize::MAX, |axis| array.shape[axis + 1..].iter().product()),
    };
    let mut pairs = allocate::with_capacity(channels)?;
    read_in_order(array, Element::F32, &mut |floats, position| {
        Level::best().vectorized(
            #[inline(always)]
            || ranges.include(floats.as_chunks().0, position),
        );
        Ok(())
    })?;

    for (below, above) in ranges.below.into_iter().zip(ranges.above) {
        let least = -f32::from_bits(below as u32);
        let most = f32::from_bits(above as u32);
        for value in [least, most] {
            ensure!(value.is_finite(), "cannot derive a scale from data that holds {value}");
        }
        pairs.push(fit_range(least.into(), most.into(), target, symmetric)?);
    }
    Ok(pairs)
}

/// The range of each channel's values. `below` holds the magnitude of the most negative value, and
/// `above` holds the most positive value, both as float32 bits.
///
/// Positive floats sort in the same order as their bits, with infinity and NaN largest. The bits
/// are compared because loops over integers vectorise.
struct Ranges {
    below: Vec<i32>,
    above: Vec<i32>,
    /// How many consecutive elements belong to one channel.
    run: usize,
}

impl Ranges {
    /// Widens the ranges to include `floats`, the first of which is at `position` in the array.
    #[inline(always)]
    fn include(&mut self, mut floats: &[[u8; 4]], mut position: usize) {
        let channels = self.below.len();
        let run = self.run;
        while !floats.is_empty() {
            let channel = position / run % channels;
            let count = if run == 1 { channels - channel } else { run - position % run };
            let part = floats.split_off(..count.min(floats.len())).unwrap_or_default();
            let below = &mut self.below[channel..];
            let above = &mut self.above[channel..];
            if run == 1 {
                for ((below, above), value) in below.iter_mut().zip(above).zip(part) {
                    (*below, *above) = widen((*below, *above), value);
                }
            } else {
                (below[0], above[0]) = part.iter().fold((below[0], above[0]), widen);
            }
            position += part.len();
        }
    }
}

/// Widens one channel's pair of magnitudes to include `value`.
#[inline(always)]
fn widen((below, above): (i32, i32), value: &[u8; 4]) -> (i32, i32) {
    let bits = i32::from_le_bytes(*value);
    (below.max(bits ^ i32::MIN), above.max(bits))
}

fn fit_range(least: f64, most: f64, target: Element, symmetric: bool) -> Result<(f32, i64)> {
    let (lowest, highest) = integer_range(target)?;
    let middle = (lowest + highest + 1) / 2;
    let exact_scale = if symmetric {
        most.max(-least) / (highest - middle) as f64
    } else {
        (most - least) / (highest - lowest) as f64
    };
    // Any scale works for data that is all zeros.
    let scale = if exact_scale == 0.0 { 1.0 } else { (exact_scale as f32).max(f32::MIN_POSITIVE) };
    if symmetric {
        return Ok((scale, middle));
    }
    let steps_below_zero = (-least / f64::from(scale)).round_ties_even() as i64;
    Ok((scale, (lowest + steps_below_zero).min(highest)))
}
