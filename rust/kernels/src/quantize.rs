//! Integer quantization, per tensor and per axis.
//!
//! Results saturate, and NaN becomes the zero point, on every CPU.

use crate::convert::{CHUNK, convert, map};
use crate::dense::{Dense, Run};
use crate::element::round_to_bf16;
pub use crate::fit::fit;
use crate::simd::{Isa, Kernel};
use crate::{Array, Element, Execution, Level, Result, ensure};

/// Whose arithmetic to follow. The two differ at ties, and by the odd rounding of a product.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// `even(x * (1 / scale)) + zero_point`, as PyTorch and tt-mlir's reference compute it.
    #[default]
    PyTorch,
    /// `even(x / scale + zero_point)`, as ttnn's reference computes it.
    Ttnn,
}

/// Scales and zero points: one of each, or one for each index along an axis.
#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a> {
    /// The real value of one integer step.
    pub scale: &'a [f64],
    /// The integer that stands for 0.
    pub zero_point: &'a [i64],
}

/// What all three operations take.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The axis that parameters run along, if they do.
    pub axis: Option<usize>,
    /// The type of the result.
    pub target: Element,
    /// Whose arithmetic to follow.
    pub mode: Mode,
    /// Threads and instruction set.
    pub execution: Execution,
}

/// Quantizes `array` to int8, uint8 or int32, into the contiguous `out`.
pub fn quantize(array: &Array, to: Parameters, options: Options, out: &mut [u8]) -> Result<()> {
    let (dense, target) = (Dense::new(array, options.target), options.target);
    let to = Steps::new(array, &dense, to, target, options.axis)?.for_quantizing(options.mode)?;
    dense.encode(Element::F32, options.execution, out, &|run| to.quantize(options, run))
}

/// Computes `(q - zero_point) * scale` as float32 or bfloat16, into the contiguous `out`.
///
/// `via_bfloat16` rounds a float32 result to the nearest bfloat16.
pub fn dequantize(
    array: &Array,
    from: Parameters,
    options: Options,
    via_bfloat16: bool,
    out: &mut [u8],
) -> Result<()> {
    let (level, target) = (options.execution.level, options.target);
    ensure!(
        matches!(target, Element::F32 | Element::Bf16),
        "cannot dequantize to {}",
        target.name()
    );
    let dense = Dense::new(array, target);
    let from = Steps::new(array, &dense, from, array.element, options.axis)?;
    dense.encode(array.element, options.execution, out, &|run| {
        if target == Element::F32 && !via_bfloat16 {
            return from.dequantize(level, run);
        }
        from.through_floats(level, run, target, |Run { from: floats, to: out, .. }| {
            if target == Element::Bf16 {
                let _cannot_fail = convert(level, (Element::F32, floats), (target, out));
                return;
            }
            let round =
                |bytes| (u32::from(round_to_bf16(u32::from_le_bytes(bytes))) << 16).to_le_bytes();
            level.vectorized(
                #[inline(always)]
                || map(floats, out, round),
            );
        });
    })
}

/// Changes the parameters, and perhaps the type, of quantized integers.
pub fn requantize(
    array: &Array,
    from: Parameters,
    to: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let dense = Dense::new(array, options.target);
    let steps = |parameters, element| Steps::new(array, &dense, parameters, element, options.axis);
    let (mut first, mut second) = (steps(from, array.element)?, steps(to, options.target)?);
    if options.mode == Mode::Ttnn {
        // ttnn multiplies once, by the ratio of the scales.
        let (inputs, outputs) = (from.scale.iter().cycle(), to.scale.iter().cycle());
        let count = from.scale.len().max(to.scale.len());
        let ratios: Vec<_> = inputs.zip(outputs).take(count).map(|(from, to)| from / to).collect();
        first = steps(Parameters { scale: &ratios, ..from }, array.element)?;
        second = steps(Parameters { scale: &[1.0], ..to }, options.target)?;
    }
    let second = second.for_quantizing(options.mode)?;
    dense.encode(array.element, options.execution, out, &|run| {
        let finish = |run: Run| second.quantize(options, run);
        first.through_floats(options.execution.level, run, options.target, finish);
    })
}

pub(crate) fn integer_range(element: Element) -> Result<(i64, i64)> {
    let is_quantized = matches!(element, Element::I8 | Element::U8 | Element::I32);
    let range = element.range().filter(|_| is_quantized).map(|range| range.into_inner());
    range.ok_or_else(|| {
        crate::Error(format!("expected int8, uint8 or int32, found {}", element.name()))
    })
}

/// Parameters by position: element `p` takes entry `p / run % scales.len()`.
struct Steps {
    integer: Element,
    scales: Vec<f32>,
    zero_points: Vec<i32>,
    run: usize,
}

/// Shorter runs than this get an entry for each element, so that loops stay long.
const MIN_RUN: usize = 64;
const MAX_SPELLED_OUT: usize = 1 << 18;

/// `entries` values: each of `values` `copies` times, over and over.
fn spell_out<T: Copy>(values: impl Iterator<Item = T>, copies: usize, entries: usize) -> Vec<T> {
    let mut all = Vec::with_capacity(entries);
    values.for_each(|value| all.extend(std::iter::repeat_n(value, copies)));
    while all.len() < entries {
        all.extend_from_within(..all.len().min(entries - all.len()));
    }
    all
}

impl Steps {
    fn new(
        array: &Array,
        dense: &Dense,
        parameters: Parameters,
        integer: Element,
        axis: Option<usize>,
    ) -> Result<Self> {
        let (Parameters { scale, zero_point }, shape) = (parameters, &array.shape);
        let (lowest, highest) = integer_range(integer)?;
        ensure!(
            axis.is_none_or(|axis| axis < shape.len()),
            "the axis is outside the shape {shape:?}"
        );
        for (name, found) in [("scale", scale.len()), ("zero point", zero_point.len())] {
            let channels = axis.map_or(1, |axis| shape[axis]);
            let hint =
                if axis.is_some() { "the length of the axis" } else { "as there is no axis" };
            ensure!(
                found == 1 || found == channels,
                "expected {channels} values of {name}, {hint}, found {found}"
            );
        }
        for &value in scale {
            let narrow = value as f32;
            ensure!(
                narrow != 0.0 && narrow.is_finite(),
                "expected a finite float32 scale other than 0, found {value:?}"
            );
        }
        for value in zero_point {
            let fits = (lowest..=highest).contains(value);
            ensure!(
                fits,
                "expected a zero point of {lowest} to {highest} for {}, found {value}",
                integer.name()
            );
        }

        let channels = if scale.len() == 1 { zero_point.len() } else { scale.len() };
        let run = axis.filter(|_| channels > 1).map_or(usize::MAX, |axis| dense.step(shape, axis));
        let (copies, entries) =
            match (1..MIN_RUN).contains(&run) && channels * run <= MAX_SPELLED_OUT {
                true => (run, (channels * run) * CHUNK.div_ceil(channels * run)),
                false => (1, channels),
            };
        Ok(Self {
            integer,
            scales: spell_out(scale.iter().map(|&scale| scale as f32), copies, entries),
            zero_points: spell_out(zero_point.iter().map(|&zero| zero as i32), copies, entries),
            run: run / copies,
        })
    }

    fn for_quantizing(mut self, mode: Mode) -> Result<Self> {
        for scale in self.scales.iter_mut().filter(|_| mode == Mode::PyTorch) {
            ensure!(
                scale.recip().is_finite(),
                "the scale {scale:?} is so small that 1 / scale is not finite"
            );
            *scale = scale.recip();
        }
        Ok(self)
    }

    /// Cuts `run` where its parameters change or start over. Gives each part and its first entry.
    #[inline(always)]
    fn parts<'a>(
        &self,
        mut run: Run<'a>,
        from_size: usize,
        to_size: usize,
    ) -> impl Iterator<Item = (Run<'a>, usize)> {
        let (step, entries) = (self.run, self.scales.len());
        let mut entry = run.position / step % entries;
        let mut left = if step == 1 { entries - entry } else { step - run.position % step };
        std::iter::from_fn(move || {
            let count = left.min(run.from.len() / from_size);
            let from = run.from.split_off(..count * from_size).filter(|_| count > 0)?;
            let to = run.to.split_off_mut(..count * to_size)?;
            let next = if run.from.is_empty() { run.next } else { from.len() as isize };
            let part = (Run { from, to, position: run.position, next }, entry);
            (run.position, run.next) =
                (run.position + count, run.next.wrapping_sub(from.len() as isize));
            entry = if step == 1 || entry + 1 == entries { 0 } else { entry + 1 };
            left = if step == 1 { entries } else { step };
            Some(part)
        })
    }

    /// Converts each element with its own scale and zero point.
    #[inline(always)]
    fn apply<const IN: usize, const OUT: usize>(
        &self,
        run: Run,
        convert: impl Fn([u8; IN], f32, i32) -> [u8; OUT],
    ) {
        for (Run { from, to, .. }, entry) in self.parts(run, IN, OUT) {
            let pairs = from.as_chunks().0.iter().zip(to.as_chunks_mut().0);
            let (scales, zero_points) = (&self.scales[entry..], &self.zero_points[entry..]);
            if self.run == 1 {
                for ((from, to), (&scale, &zero)) in pairs.zip(scales.iter().zip(zero_points)) {
                    *to = convert(*from, scale, zero);
                }
            } else {
                let (scale, zero) = (scales[0], zero_points[0]);
                for (from, to) in pairs {
                    *to = convert(*from, scale, zero);
                }
            }
        }
    }

    /// [`Self::apply`] for 8-bit results, which `convert` need not saturate.
    #[inline(always)]
    fn apply_narrowing(&self, isa: impl Isa, run: Run, convert: impl Fn(f32, f32, i32) -> i32) {
        // uint8 is worked out as int8, 128 lower.
        let offset = if self.integer == Element::U8 { 128 } else { 0 };
        let lead = crate::tune(9, LEAD);
        for (Run { from, to, next, .. }, entry) in self.parts(run, 4, 1) {
            let (scales, zero_points) = (&self.scales[entry..], &self.zero_points[entry..]);
            let (blocks, rest) = from.as_chunks().0.as_chunks::<64>();
            let (results, last) = to.as_chunks_mut::<64>();
            macro_rules! each_block {
                (|$block:pat_param, $lane:pat_param| $parameters:expr) => {
                    for (index, (block, result)) in blocks.iter().zip(results).enumerate() {
                        let at = 256 * index + lead.min(from.len());
                        let jump = if at < from.len() {
                            0
                        } else {
                            next.wrapping_sub(from.len() as isize)
                        };
                        isa.prefetch_all(from.as_ptr().wrapping_add(at).wrapping_offset(jump), 256);
                        let mut wide = [0; 64];
                        for lane in 0..64 {
                            let ($block, $lane) = (index, lane);
                            let (scale, zero) = $parameters;
                            wide[lane] =
                                convert(f32::from_le_bytes(block[lane]), scale, zero) - offset;
                        }
                        *result = isa.narrow(bytemuck::cast(wide));
                        result.iter_mut().for_each(|byte| *byte ^= offset as u8);
                    }
                };
            }
            if self.run == 1 {
                let scales = &scales.as_chunks::<64>().0[..blocks.len()];
                let zero_points = &zero_points.as_chunks::<64>().0[..blocks.len()];
                each_block!(|block, lane| (scales[block][lane], zero_points[block][lane]));
            } else {
                let same = (scales[0], zero_points[0]);
                each_block!(|_, _| same);
            }
            let position = blocks.len() * 64;
            for (index, (x, result)) in (position..).zip(rest.iter().zip(last)) {
                let entry = if self.run == 1 { index } else { 0 };
                let wide = convert(f32::from_le_bytes(*x), scales[entry], zero_points[entry]);
                *result = wide.clamp(offset - 128, offset + 127) as u8;
            }
        }
    }

    fn quantize(&self, options: Options, run: Run) {
        options.execution.level.run(Quantize(self, options.mode, run));
    }

    fn dequantize(&self, level: Level, run: Run) {
        let narrow = |q: i32, scale: f32, zero: i32| ((q - zero) as f32 * scale).to_le_bytes();
        level.vectorized(
            #[inline(always)]
            || match self.integer {
                Element::U8 => self.apply(run, |[q], scale, zero| narrow(q.into(), scale, zero)),
                Element::I8 => {
                    self.apply(run, |[q], scale, zero| narrow((q as i8).into(), scale, zero))
                }
                // The difference may not fit in 32 bits, but is exact in a float64.
                _ => self.apply(run, |q, scale, zero| {
                    ((f64::from(i32::from_le_bytes(q)) - f64::from(zero)) as f32 * scale)
                        .to_le_bytes()
                }),
            },
        );
    }

    /// Dequantizes a chunk at a time, and lets `finish` turn each into its part of the output.
    fn through_floats(&self, level: Level, run: Run, target: Element, finish: impl Fn(Run)) {
        const COUNT: usize = 4 * CHUNK;
        let (mut floats, size) = ([0; 4 * COUNT], self.integer.size());
        let chunks = run.from.chunks(COUNT * size).zip(run.to.chunks_mut(COUNT * target.size()));
        for (position, (from, to)) in (run.position..).step_by(COUNT).zip(chunks) {
            let floats = &mut floats[..from.len() / size * 4];
            self.dequantize(level, Run { from, to: floats, position, next: 0 });
            finish(Run { from: floats, to, position, next: 0 });
        }
    }
}

/// How many bytes ahead of its use the input is fetched.
const LEAD: usize = 4096;

struct Quantize<'a>(&'a Steps, Mode, Run<'a>);

impl Kernel for Quantize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let (Self(steps, mode, run), float) = (self, f32::from_le_bytes);
        match (steps.integer, mode) {
            (Element::I32, Mode::PyTorch) => steps.apply(
                run,
                #[inline(always)]
                |x, inverse, zero| {
                    let steps = round_wide(or_else(float(x) * inverse, 0.0).into());
                    saturate_to_i32(steps + f64::from(zero))
                },
            ),
            (Element::I32, Mode::Ttnn) => steps.apply(
                run,
                #[inline(always)]
                |x, scale, zero| {
                    let value = f64::from(float(x) / scale + zero as f32);
                    saturate_to_i32(if value.is_nan() { zero.into() } else { value })
                },
            ),
            (_, Mode::PyTorch) => steps.apply_narrowing(
                isa,
                run,
                #[inline(always)]
                |x, inverse, zero| round_small(or_else(x * inverse, 0.0)) + zero,
            ),
            (_, Mode::Ttnn) => steps.apply_narrowing(
                isa,
                run,
                #[inline(always)]
                |x, scale, zero| round_small(or_else(x / scale + zero as f32, zero as f32)),
            ),
        }
    }
}

#[inline(always)]
fn or_else(value: f32, if_nan: f32) -> f32 {
    if value.is_nan() { if_nan } else { value }
}

#[inline(always)]
fn clamp<T: PartialOrd>(value: T, least: T, most: T) -> T {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

// Adding one of these leaves a small number rounded, ties to even, in the low bits of the sum.
// Unlike a cast, that vectorises on every instruction set.
const ROUNDER: f32 = (3 << 22) as f32;
const WIDE_ROUNDER: f64 = (3_u64 << 51) as f64;

/// Exact as far as an 8-bit result needs, whatever the zero point.
#[inline(always)]
fn round_small(value: f32) -> i32 {
    (clamp(value, -512.0, 512.0) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

#[inline(always)]
fn round_wide(value: f64) -> f64 {
    clamp(value, -1e15, 1e15) + WIDE_ROUNDER - WIDE_ROUNDER
}

#[inline(always)]
fn saturate_to_i32(value: f64) -> [u8; 4] {
    ((clamp(value, i32::MIN.into(), i32::MAX.into()) + WIDE_ROUNDER).to_bits() as u32).to_le_bytes()
}
