//! Quantization exactly as ttnn computes it on a Blackhole chip, from float32.
//!
//! | Case | Result |
//! |---|---|
//! | Per tensor, to int32 | Ties away from zero, then clamped to ±127 |
//! | Per tensor, to int8 | Ties upward, then clamped to -128..=127 |
//! | Per tensor, to uint8 | The absolute value, ties away from zero, at most 255 |
//! | Per axis, to int32 | Truncated toward zero, and not clamped to 8 bits |
//! | Per axis, to int8 or uint8 | Refused, as the device refuses it |
//! | Per axis, from bfloat16 | Refused, since the device then computes in bfloat16 |
//!
//! This has been compared with a simulator of the chip, not with a card.

use super::device_formulas::{PerAxis, PerTensor};
use super::loops::via_float32;
use super::params::{Channels, Parameters, QuantParams};
use super::reference::{check_float_target, round_run_to_bf16};
use super::sfpu;
use crate::array::Array;
use crate::element::Element;
use crate::elementwise::Elementwise;
use crate::error::{Result, ensure};
use crate::simd::{Isa, Kernel, Level};
use crate::threads::Execution;
use crate::traverse::Run;

/// The device works on int8 as on a uint8 that is this much higher.
const INT8_BIAS: f32 = 128.0;

/// What all three operations take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The axis that parameters run along. With one, the device uses other arithmetic.
    pub axis: Option<usize>,
    /// The type of the result.
    pub target: Element,
    /// Threads and instruction set.
    pub execution: Execution,
}

impl Options {
    /// Options with the default threads.
    pub fn new(target: Element, axis: Option<usize>) -> Self {
        Self { axis, target, execution: Execution::default() }
    }
}

/// Quantizes `array` to int8, uint8 or int32, into the contiguous `out`.
pub fn quantize(array: &Array, to: Parameters, options: Options, out: &mut [u8]) -> Result<()> {
    let Options { axis, target, execution } = options;
    let level = execution.level;
    check(to, &array.shape, axis, target)?;
    check_target(options)?;
    ensure!(
        axis.is_none() || array.element != Element::Bf16,
        Type,
        "along an axis, the device quantizes bfloat16 in bfloat16 arithmetic, which this mode does \
         not reproduce; cast the values to float32, both here and in the program"
    );
    let order = Elementwise::new(array, target);
    let channels = Channels::new(array, &order, axis, &[to]);

    let params = &QuantParams::new(channels, |channel| {
        let scale = to.scale_of(channel) as f32;
        let zero_point = to.zero_point_of(channel) as f32;
        Ok(if axis.is_some() {
            (scale, zero_point)
        } else {
            (1.0 / scale, zero_point + bias(target))
        })
    })?;
    order.encode(Element::F32, execution, out, &|run| {
        level.run(Quantize { params, target, is_per_axis: axis.is_some(), run });
    })
}

/// Computes `(q - zero_point) * scale` as float32 or bfloat16, into the contiguous `out`.
pub fn dequantize(array: &Array, from: Parameters, options: Options, out: &mut [u8]) -> Result<()> {
    let Options { axis, target, execution } = options;
    let level = execution.level;
    check_float_target(target)?;
    check(from, &array.shape, axis, array.element)?;
    let order = Elementwise::new(array, target);
    let params = QuantParams::new(Channels::new(array, &order, axis, &[from]), |channel| {
        Ok((from.scale_of(channel) as f32, from.zero_point_of(channel)))
    })?;
    // The device multiplies with a multiply-add, so adding 0 makes -0 into 0.
    let dequantize = |run: Run| match axis {
        Some(_) => map_integers(level, &params, array.element, run, |q, scale, zero_point| {
            (q.wrapping_sub(zero_point) as f32 * scale + 0.0).to_le_bytes()
        }),
        None => map_integers(level, &params, array.element, run, |q, scale, zero_point| {
            ((q as f32 - zero_point as f32) * scale + 0.0).to_le_bytes()
        }),
    };
    order.encode(array.element, execution, out, &|run| {
        if target == Element::F32 {
            dequantize(run);
        } else {
            let round = |run: Run| round_run_to_bf16(level, target, run);
            via_float32(run, array.element, target, dequantize, round);
        }
    })
}

/// Changes the parameters, and perhaps the type, of quantized integers.
///
/// The device computes `q * ratio + offset`, where `ratio` is that of the two scales.
pub fn requantize(
    array: &Array,
    from: Parameters,
    to: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let Options { axis, target, execution } = options;
    let level = execution.level;
    let source = array.element;
    check(from, &array.shape, axis, source)?;
    check(to, &array.shape, axis, target)?;
    check_target(options)?;
    let order = Elementwise::new(array, target);

    let channels = Channels::new(array, &order, axis, &[from, to]);
    let params = &QuantParams::new(channels, |channel| {
        let in_scale = from.scale_of(channel) as f32;
        let out_scale = to.scale_of(channel) as f32;
        let in_zero_point = from.zero_point_of(channel) as f32;
        let out_zero_point = to.zero_point_of(channel) as f32;
        let ratio;
        let offset;
        if axis.is_some() {
            ratio = sfpu::divide(in_scale, out_scale);
            offset = out_zero_point - in_zero_point * ratio;
        } else {
            // Per tensor, ttnn works these out on the host, with a fused multiply-add.
            ratio = in_scale / out_scale;
            let biased = in_zero_point + bias(source);
            offset = (-biased).mul_add(ratio, out_zero_point) + bias(target);
        }
        ensure!(
            ratio.is_finite() && offset.is_finite(),
            Parameter,
            "the ratio of the scales {in_scale:?} and {out_scale:?} is too large for float32"
        );
        Ok((ratio, offset))
    })?;

    order.encode(source, execution, out, &|run| {
        if axis.is_some() {
            return map_integers(level, params, source, run, |q, ratio, offset| {
                sfpu::truncate(q as f32 * ratio + offset).to_le_bytes()
            });
        }
        let input_bias = bias(source);
        let to_floats = |run: Run| {
            map_integers(level, params, source, run, |q, _, _| {
                (q as f32 + input_bias).to_le_bytes()
            });
        };
        let round = |run: Run| level.run(Quantize { params, target, is_per_axis: false, run });
        via_float32(run, source, target, to_floats, round);
    })
}

fn bias(integer: Element) -> f32 {
    if integer == Element::I8 { INT8_BIAS } else { 0.0 }
}

fn check(
    parameters: Parameters,
    shape: &[usize],
    axis: Option<usize>,
    integer: Element,
) -> Result<()> {
    parameters.check(shape, axis, integer)?;
    for &scale in parameters.scale {
        ensure!(
            (scale as f32).is_normal(),
            Parameter,
            "the scale {scale:?} is so small that the device reads it as 0"
        );
    }
    Ok(())
}

fn check_target(options: Options) -> Result<()> {
    ensure!(
        options.axis.is_none() || options.target == Element::I32,
        Type,
        "along an axis, the device quantizes only to int32, not to {}",
        options.target.name()
    );
    Ok(())
}

/// Applies `formula` to a run of quantized integers, giving four bytes for each.
fn map_integers<Z: Copy + PartialEq>(
    level: Level,
    params: &QuantParams<Z>,
    source: Element,
    run: Run,
    formula: impl Fn(i32, f32, Z) -> [u8; 4],
) {
    level.vectorized(
        #[inline(always)]
        || match source {
            Element::U8 => params.apply(run, |[q], scale, z| formula(q.into(), scale, z)),
            Element::I8 => params.apply(run, |[q], scale, z| formula((q as i8).into(), scale, z)),
            _ => params.apply(run, |q, scale, z| formula(i32::from_le_bytes(q), scale, z)),
        },
    );
}

/// Quantizes one run of float32.
struct Quantize<'a> {
    params: &'a QuantParams<f32>,
    target: Element,
    is_per_axis: bool,
    run: Run<'a>,
}

impl Kernel for Quantize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { params, target, is_per_axis, run } = self;
        match target {
            _ if is_per_axis => params.apply_estimated::<4>(isa, run, PerAxis),
            Element::I8 => params.apply_estimated::<1>(isa, run, PerTensor(Element::I8)),
            Element::U8 => params.apply_estimated::<1>(isa, run, PerTensor(Element::U8)),
            _ => params.apply_estimated::<4>(isa, run, PerTensor(Element::I32)),
        }
    }
}
