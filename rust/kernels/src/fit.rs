//! Derives quantization parameters from the range of an array.

use std::cmp::Reverse;

use crate::panels::read_in_order;
use crate::quantize::integer_range;
use crate::{Array, Element, Level, Result, ensure};

/// The scale and zero point that map the range of the data, widened to hold 0, onto an integer
/// type: one pair, or one for each index along `axis`.
///
/// Symmetric parameters put 0 in the middle of the type, and leave its lowest value unused.
pub fn fit(
    array: &Array,
    axis: Option<usize>,
    target: Element,
    symmetric: bool,
) -> Result<Vec<(f32, i64)>> {
    ensure!(axis.is_none_or(|axis| axis < array.shape.len()), "the axis is outside the array");
    // A range does not depend on the order of reading, so the order is that of memory.
    let mut axes: Vec<_> = (0..array.shape.len()).collect();
    axes.sort_by_key(|&axis| Reverse(array.strides[axis].unsigned_abs()));
    let (array, axis) =
        (&array.permuted(&axes), axes.iter().position(|&other| Some(other) == axis));

    let run = axis.map_or(usize::MAX, |axis| array.shape[axis + 1..].iter().product());
    let channels = axis.map_or(1, |axis| array.shape[axis]);
    let (mut below, mut above) = (vec![0; channels], vec![0; channels]);
    read_in_order(array, Element::F32, &mut |floats, mut position| {
        let mut floats = floats.as_chunks().0;
        Level::best().vectorized(
            #[inline(always)]
            || {
                while !floats.is_empty() {
                    let channel = position / run % channels;
                    let count = if run == 1 { channels - channel } else { run - position % run };
                    let part = floats.split_off(..count.min(floats.len())).unwrap_or_default();
                    let (below, above) = (&mut below[channel..], &mut above[channel..]);
                    if run == 1 {
                        for ((below, above), value) in below.iter_mut().zip(above).zip(part) {
                            (*below, *above) = widen((*below, *above), value);
                        }
                    } else {
                        (below[0], above[0]) = part.iter().fold((below[0], above[0]), widen);
                    }
                    position += part.len();
                }
            },
        );
        Ok(())
    })?;
    let fit_channel = |(below, above): (i32, i32)| {
        let (least, most) = (-f32::from_bits(below as u32), f32::from_bits(above as u32));
        for value in [least, most] {
            ensure!(value.is_finite(), "cannot derive a scale from data that holds {value}");
        }
        fit_range(least.into(), most.into(), target, symmetric)
    };
    below.into_iter().zip(above).map(fit_channel).collect()
}

/// Keeps the bits of the largest magnitudes below and above 0. They order as integers do, with
/// infinity and NaN last, and a loop over integers vectorises.
#[inline(always)]
fn widen((below, above): (i32, i32), value: &[u8; 4]) -> (i32, i32) {
    let bits = i32::from_le_bytes(*value);
    (below.max(bits ^ i32::MIN), above.max(bits))
}

fn fit_range(least: f64, most: f64, target: Element, symmetric: bool) -> Result<(f32, i64)> {
    let (lowest, highest) = integer_range(target)?;
    let middle = (lowest + highest + 1) / 2;
    let exact = match symmetric {
        true => most.max(-least) / (highest - middle) as f64,
        false => (most - least) / (highest - lowest) as f64,
    };
    // All-zero data suits any scale.
    let scale = if exact == 0.0 { 1.0 } else { (exact as f32).max(f32::MIN_POSITIVE) };
    let offset = (-least / f64::from(scale)).round_ties_even() as i64;
    Ok((scale, if symmetric { middle } else { (lowest + offset).min(highest) }))
}
