//! Quantization exactly as ttnn computes it on a Blackhole chip; see [`Mode::Device`].
//!
//! [`Mode::Device`]: super::Mode::Device

use ttflat_support::Result;

use super::params::{Channels, Estimated, Options, Parameters, ScaleTable, via_float32};
use super::reference::{check_float_target, dequantize_table, write_floats};
use super::rounding::{clamp, distance_to_integer, replace_nan, round_medium};
use super::sfpu;
use crate::array::{Array, Element};
use crate::elementwise::Elementwise;
use crate::simd::{Isa, Kernel, Level};
use crate::traverse::Run;

/// The device handles an int8 value by adding this bias and treating the sum as a uint8.
const INT8_BIAS: f32 = 128.0;

pub(super) fn quantize(
    array: &Array,
    to: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let Options { axis, target, execution, .. } = options;
    let level = execution.level;
    check(to, &array.shape, axis, target)?;
    check_target(options)?;
    ensure!(
        axis.is_none() || array.element != Element::Bf16,
        "along an axis, the device quantizes bfloat16 in bfloat16 arithmetic, which this mode does \
         not reproduce; cast the values to float32, both here and in the program"
    );
    let order = Elementwise::new(array, target);
    let channels = Channels::new(array, &order, axis, &[to]);

    let table = &ScaleTable::new(channels, |channel| {
        let scale = to.scale_of(channel) as f32;
        let zero_point = to.zero_point_of(channel) as f32;
        Ok(if axis.is_some() {
            (scale, zero_point)
        } else {
            (1.0 / scale, zero_point + bias(target))
        })
    })?;
    order.encode(Element::F32, execution, out, &|run| {
        level.run(DeviceQuantize { table, target, is_per_axis: axis.is_some(), run });
    })
}

pub(super) fn dequantize(
    array: &Array,
    from: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let Options { axis, target, execution, .. } = options;
    let level = execution.level;
    check_float_target(target)?;
    check(from, &array.shape, axis, array.element)?;
    let order = Elementwise::new(array, target);
    let table = dequantize_table(Channels::new(array, &order, axis, &[from]), from)?;
    // The device multiplies with a multiply-add instruction, whose addend of 0 turns -0 into 0.
    let dequantize = |run: Run| match axis {
        Some(_) => map_integers(level, &table, array.element, run, |q, scale, zero_point| {
            (q.wrapping_sub(zero_point) as f32 * scale + 0.0).to_le_bytes()
        }),
        None => map_integers(level, &table, array.element, run, |q, scale, zero_point| {
            ((q as f32 - zero_point as f32) * scale + 0.0).to_le_bytes()
        }),
    };
    write_floats(array, &order, options, out, dequantize)
}

/// Requantizes as the device does, with `q * ratio + offset`. `ratio` is the input scale divided by
/// the output scale, and `offset` combines the two zero points.
pub(super) fn requantize(
    array: &Array,
    from: Parameters,
    to: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let Options { axis, target, execution, .. } = options;
    let level = execution.level;
    let source = array.element;
    check(from, &array.shape, axis, source)?;
    check(to, &array.shape, axis, target)?;
    check_target(options)?;
    let order = Elementwise::new(array, target);

    let channels = Channels::new(array, &order, axis, &[from, to]);
    let table = &ScaleTable::new(channels, |channel| {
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
            // Per tensor, ttnn computes the ratio and offset on the host, with a fused
            // multiply-add.
            ratio = in_scale / out_scale;
            let biased = in_zero_point + bias(source);
            offset = (-biased).mul_add(ratio, out_zero_point) + bias(target);
        }
        ensure!(
            ratio.is_finite() && offset.is_finite(),
            "the ratio of the scales {in_scale:?} and {out_scale:?} is too large for float32"
        );
        Ok((ratio, offset))
    })?;

    order.encode(source, execution, out, &|run| {
        if axis.is_some() {
            return map_integers(level, table, source, run, |q, ratio, offset| {
                sfpu::truncate(q as f32 * ratio + offset).to_le_bytes()
            });
        }
        let input_bias = bias(source);
        let to_floats = |run: Run| {
            map_integers(level, table, source, run, |q, _, _| {
                (q as f32 + input_bias).to_le_bytes()
            });
        };
        let round = |run: Run| level.run(DeviceQuantize { table, target, is_per_axis: false, run });
        via_float32(run, source, target, to_floats, round);
    })
}

/// The bias that the device adds to values of the type `integer`: 128 for int8, and otherwise 0.
fn bias(integer: Element) -> f32 {
    if integer == Element::I8 { INT8_BIAS } else { 0.0 }
}

/// Calls [`Parameters::check`], and also refuses denormal scales, which the device reads as 0.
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
            "the scale {scale:?} is so small that the device reads it as 0"
        );
    }
    Ok(())
}

fn check_target(options: Options) -> Result<()> {
    ensure!(
        options.axis.is_none() || options.target == Element::I32,
        "along an axis, the device quantizes only to int32, not to {}",
        options.target.name()
    );
    Ok(())
}

/// Applies `formula` to a run of quantized integers. Each result has four bytes.
fn map_integers<Z: Copy + PartialEq>(
    level: Level,
    table: &ScaleTable<Z>,
    source: Element,
    run: Run,
    formula: impl Fn(i32, f32, Z) -> [u8; 4],
) {
    level.vectorized(
        #[inline(always)]
        || match source {
            Element::U8 => table.apply(run, |[q], scale, z| formula(q.into(), scale, z)),
            Element::I8 => table.apply(run, |[q], scale, z| formula((q as i8).into(), scale, z)),
            _ => table.apply(run, |q, scale, z| formula(i32::from_le_bytes(q), scale, z)),
        },
    );
}

/// The kernel that quantizes one run of float32 as the device does.
struct DeviceQuantize<'a> {
    table: &'a ScaleTable<f32>,
    target: Element,
    is_per_axis: bool,
    run: Run<'a>,
}

impl Kernel for DeviceQuantize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { table, target, is_per_axis, run } = self;
        match target {
            _ if is_per_axis => table.apply_estimated::<4>(isa, run, PerAxis),
            Element::I8 => table.apply_estimated::<1>(isa, run, PerTensor(Element::I8)),
            Element::U8 => table.apply_estimated::<1>(isa, run, PerTensor(Element::U8)),
            _ => table.apply_estimated::<4>(isa, run, PerTensor(Element::I32)),
        }
    }
}

/// The largest possible difference between `term + offset` on the device and in IEEE 754
/// arithmetic. Each of the two results is within two units in the last place of the true sum.
/// Returns NaN if `term` is NaN.
///
/// IEEE 754 arithmetic therefore rounds to the same integer as the device, unless the sum is within
/// this tolerance of a rounding boundary.
#[inline(always)]
fn tolerance(term: f32, offset: f32) -> f32 {
    (term.abs() + offset.abs()) * (4.0 * f32::EPSILON)
}

/// The device's per-tensor formula: `x * scale + offset`, rounded to 8 bits. The field is the
/// target type, which determines the rounding.
#[derive(Clone, Copy)]
struct PerTensor(Element);

impl PerTensor {
    #[inline(always)]
    fn round(self, value: f32) -> i32 {
        match self.0 {
            // For int8, the offset includes `INT8_BIAS`, which is subtracted again here.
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

/// The device's formula along an axis: `x / scale + offset`, truncated to int32.
#[derive(Clone, Copy)]
struct PerAxis;

impl Estimated for PerAxis {
    #[inline(always)]
    fn estimate(self, x: f32, scale: f32, offset: f32) -> (i32, bool) {
        let quotient = x / scale;
        let value = quotient + offset;
        let is_clear_of_an_integer = distance_to_integer(value) > tolerance(quotient, offset);
        let is_exact = x == 0.0;
        let is_small = value.abs() < (1 << 22) as f32;
        let is_certain = (is_clear_of_an_integer | is_exact) & is_small & !x.is_subnormal();
        (round_medium(value.trunc()), is_certain)
    }

    #[inline(always)]
    fn exact(self, x: f32, scale: f32, offset: f32) -> i32 {
        sfpu::truncate(sfpu::divide(x, scale) + offset)
    }
}
