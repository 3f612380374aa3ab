//! Quantization as PyTorch and ttnn's reference implementation compute it.

use ttflat_support::Result;

use super::params::{Channels, Mode, Options, Parameters, ScaleTable, via_float32};
use super::rounding::{replace_nan, round_small, round_to_i32, round_wide};
use crate::array::{Array, Element, round_to_bf16};
use crate::convert::{convert, map};
use crate::elementwise::Elementwise;
use crate::simd::{Isa, Kernel, Level};
use crate::traverse::Run;

pub(super) fn quantize(
    array: &Array,
    to: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let Options { axis, target, mode, execution, .. } = options;
    to.check(&array.shape, axis, target)?;
    let order = Elementwise::new(array, target);
    let table = &quantize_table(Channels::new(array, &order, axis, &[to]), to, mode)?;
    // The commonest case for bfloat16 widens it on the fly, which takes a third less time than
    // loading it as float32 first.
    if array.element == Element::Bf16 && mode == Mode::PyTorch && target != Element::I32 {
        return order.encode(Element::Bf16, execution, out, &|run| {
            execution.level.run(QuantizeBfloat16 { table, target, run });
        });
    }
    order.encode(Element::F32, execution, out, &|run| {
        execution.level.run(ReferenceQuantize { table, target, mode, run });
    })
}

pub(super) fn dequantize(
    array: &Array,
    from: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let Options { axis, target, execution, .. } = options;
    check_float_target(target)?;
    from.check(&array.shape, axis, array.element)?;
    let order = Elementwise::new(array, target);
    let table = dequantize_table(Channels::new(array, &order, axis, &[from]), from)?;
    write_floats(array, &order, options, out, |run| {
        dequantize_run(execution.level, &table, array.element, run);
    })
}

/// Applies `dequantize`, which gives float32, to each run of `array`. The results are then rounded
/// to bfloat16 if `options` ask for that, and written to `out`.
pub(super) fn write_floats(
    array: &Array,
    order: &Elementwise,
    options: Options,
    out: &mut [u8],
    dequantize: impl Fn(Run) + Copy + Sync,
) -> Result<()> {
    let Options { target, via_bfloat16, execution, .. } = options;
    order.encode(array.element, execution, out, &|run| {
        if target == Element::F32 && !via_bfloat16 {
            dequantize(run);
        } else {
            let round = |run: Run| round_run_to_bf16(execution.level, target, run);
            via_float32(run, array.element, target, dequantize, round);
        }
    })
}

pub(super) fn requantize(
    array: &Array,
    from: Parameters,
    to: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let Options { axis, target, mode, execution, .. } = options;
    from.check(&array.shape, axis, array.element)?;
    to.check(&array.shape, axis, target)?;

    let mut ratios = Vec::new();
    let (from, to) = match mode {
        // ttnn multiplies once, by the ratio of the scales.
        Mode::Ttnn => {
            let count = if from.scale.len() == 1 { to.scale.len() } else { from.scale.len() };
            ratios.extend((0..count).map(|channel| from.scale_of(channel) / to.scale_of(channel)));
            let from = Parameters { scale: &ratios, ..from };
            from.check(&array.shape, axis, array.element)?;
            (from, Parameters { scale: &[1.0], ..to })
        }
        _ => (from, to),
    };
    let order = Elementwise::new(array, target);
    let first = &dequantize_table(Channels::new(array, &order, axis, &[from]), from)?;
    let second = &quantize_table(Channels::new(array, &order, axis, &[to]), to, mode)?;
    let level = execution.level;
    order.encode(array.element, execution, out, &|run| {
        let dequantize = |run: Run| dequantize_run(level, first, array.element, run);
        let quantize = |run: Run| level.run(ReferenceQuantize { table: second, target, mode, run });
        via_float32(run, array.element, target, dequantize, quantize);
    })
}

pub(super) fn check_float_target(target: Element) -> Result<()> {
    let is_supported = matches!(target, Element::F32 | Element::Bf16);
    ensure!(is_supported, "cannot dequantize to {}", target.name());
    Ok(())
}

/// Rounds a run of float32 to bfloat16, and stores the results as `target`: bfloat16 or float32.
fn round_run_to_bf16(level: Level, target: Element, run: Run) {
    if target == Element::Bf16 {
        let _cannot_fail = convert(level, Element::F32, run.from, target, run.to);
        return;
    }
    let round = |bytes| (u32::from(round_to_bf16(u32::from_le_bytes(bytes))) << 16).to_le_bytes();
    level.vectorized(
        #[inline(always)]
        || map(run.from, run.to, round),
    );
}

pub(super) fn dequantize_table(channels: Channels, from: Parameters) -> Result<ScaleTable<i32>> {
    ScaleTable::new(channels, |channel| {
        Ok((from.scale_of(channel) as f32, from.zero_point_of(channel)))
    })
}

/// Builds the scales and zero points for quantizing. PyTorch multiplies by `1 / scale`, so in
/// PyTorch mode the table holds the reciprocal of each scale.
fn quantize_table(channels: Channels, to: Parameters, mode: Mode) -> Result<ScaleTable<i32>> {
    ScaleTable::new(channels, |channel| {
        let mut scale = to.scale_of(channel) as f32;
        if mode == Mode::PyTorch {
            ensure!(
                scale.recip().is_finite(),
                "the scale {scale:?} is so small that 1 / scale is not finite"
            );
            scale = scale.recip();
        }
        Ok((scale, to.zero_point_of(channel)))
    })
}

fn dequantize_run(level: Level, table: &ScaleTable<i32>, source: Element, run: Run) {
    let from_8_bits = |q: i32, scale: f32, zero: i32| ((q - zero) as f32 * scale).to_le_bytes();
    level.vectorized(
        #[inline(always)]
        || match source {
            Element::U8 => table.apply(run, |[q], scale, zero| from_8_bits(q.into(), scale, zero)),
            Element::I8 => {
                table.apply(run, |[q], scale, zero| from_8_bits((q as i8).into(), scale, zero))
            }
            _ => table.apply(run, |q, scale, zero| {
                // The difference may not fit in 32 bits, but is exact in a float64.
                let difference = f64::from(i32::from_le_bytes(q)) - f64::from(zero);
                (difference as f32 * scale).to_le_bytes()
            }),
        },
    );
}

/// PyTorch's formula for a result of 8 bits, which the caller must saturate.
#[inline(always)]
fn as_pytorch(x: f32, inverse: f32, zero: i32) -> i32 {
    round_small(replace_nan(x * inverse, 0.0)) + zero
}

/// The kernel that quantizes one run of bfloat16 to 8 bits, as PyTorch does.
struct QuantizeBfloat16<'a> {
    table: &'a ScaleTable<i32>,
    target: Element,
    run: Run<'a>,
}

impl Kernel for QuantizeBfloat16<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        self.table.apply_narrowing::<2>(isa, self.run, self.target, as_pytorch);
    }
}

/// The kernel that quantizes one run of float32 in one of the two reference modes.
struct ReferenceQuantize<'a> {
    table: &'a ScaleTable<i32>,
    target: Element,
    mode: Mode,
    run: Run<'a>,
}

impl Kernel for ReferenceQuantize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { table, target, mode, run } = self;
        match (target, mode) {
            (Element::I32, Mode::PyTorch) => table.apply(
                run,
                #[inline(always)]
                |x, inverse, zero| {
                    let scaled = replace_nan(f32::from_le_bytes(x) * inverse, 0.0);
                    round_to_i32(round_wide(scaled.into()) + f64::from(zero)).to_le_bytes()
                },
            ),
            (Element::I32, _) => table.apply(
                run,
                #[inline(always)]
                |x, scale, zero| {
                    let value = f64::from(f32::from_le_bytes(x) / scale + zero as f32);
                    round_to_i32(if value.is_nan() { zero.into() } else { value }).to_le_bytes()
                },
            ),
            (_, Mode::PyTorch) => table.apply_narrowing::<4>(isa, run, target, as_pytorch),
            _ => table.apply_narrowing::<4>(
                isa,
                run,
                target,
                #[inline(always)]
                |x, scale, zero| round_small(replace_nan(x / scale + zero as f32, zero as f32)),
            ),
        }
    }
}
