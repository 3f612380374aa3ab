//! Integer quantization, per tensor and per axis.
//!
//! Results saturate, and NaN becomes the zero point, on every CPU.

use crate::convert::{CHUNK, convert, map};
use crate::dense::{Dense, Run, STREAMS};
use crate::element::round_to_bf16;
pub use crate::fit::fit;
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
    dense.encode(Element::F32, options.execution, out, &|runs| match runs {
        [only] if only.from.len() >= STREAMS << 14 => {
            to.quantize(options, &mut streams(only, target))
        }
        _ => to.quantize(options, runs),
    })
}

/// A long run of float32 as several.
fn streams<'a>(run: &'a mut Run, target: Element) -> [Run<'a>; STREAMS] {
    let count = (run.from.len() / 4).div_ceil(STREAMS).next_multiple_of(BURST);
    let parts = run.from.chunks(4 * count).zip(run.to.chunks_mut(target.size() * count));
    let mut runs = parts.zip((run.position..).step_by(count)).map(|((from, to), position)| Run {
        from,
        to,
        position,
    });
    std::array::from_fn(|_| runs.next().unwrap_or_default())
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
    dense.encode(array.element, options.execution, out, &|runs| {
        if target == Element::F32 && !via_bfloat16 {
            return from.dequantize(level, runs);
        }
        from.through_floats(level, runs, target, |Run { from: floats, to: out, .. }| {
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
    dense.encode(array.element, options.execution, out, &|runs| {
        let finish = |run: Run| second.quantize(options, &mut [run]);
        first.through_floats(options.execution.level, runs, options.target, finish);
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

/// The elements taken from one run before it is the turn of the next.
const BURST: usize = 128;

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

    /// Converts each element with its own scale and zero point.
    #[inline(always)]
    fn apply<const IN: usize, const OUT: usize>(
        &self,
        runs: &mut [Run],
        convert: impl Fn([u8; IN], f32, i32) -> [u8; OUT],
    ) {
        let burst = if runs.len() == 1 { usize::MAX } else { crate::tune(9, BURST) };
        // For each run, its entry and how many elements can go before that is looked up again.
        let mut places = [(0, 0); STREAMS];
        while runs.iter().any(|run| !run.from.is_empty()) {
            for (run, (entry, left)) in runs.iter_mut().zip(&mut places) {
                if *left == 0 {
                    *entry = run.position / self.run % self.scales.len();
                    *left = if self.run == 1 {
                        self.scales.len() - *entry
                    } else {
                        self.run - run.position % self.run
                    };
                }
                let count = burst.min(*left).min(run.from.len() / IN);
                let from = run.from.split_off(..count * IN).unwrap_or_default();
                let to = run.to.split_off_mut(..count * OUT).unwrap_or_default();
                let pairs = from.as_chunks().0.iter().zip(to.as_chunks_mut().0);
                let (scales, zero_points) = (&self.scales[*entry..], &self.zero_points[*entry..]);
                if self.run == 1 {
                    for ((from, to), (&scale, &zero)) in pairs.zip(scales.iter().zip(zero_points)) {
                        *to = convert(*from, scale, zero);
                    }
                    *entry += count;
                } else {
                    let (scale, zero) = (scales[0], zero_points[0]);
                    for (from, to) in pairs {
                        *to = convert(*from, scale, zero);
                    }
                }
                (*left, run.position) = (*left - count, run.position + count);
            }
        }
    }

    fn quantize(&self, options: Options, runs: &mut [Run]) {
        let float = f32::from_le_bytes;
        let (least, most) = if self.integer == Element::U8 { (0, 255) } else { (-128, 127) };
        options.execution.level.vectorized(
            #[inline(always)]
            || match (self.integer, options.mode) {
                (Element::I32, Mode::PyTorch) => self.apply(
                    runs,
                    #[inline(always)]
                    |x, inverse, zero| {
                        let steps = round_wide(or_else(float(x) * inverse, 0.0).into());
                        saturate_to_i32(steps + f64::from(zero))
                    },
                ),
                (Element::I32, Mode::Ttnn) => self.apply(
                    runs,
                    #[inline(always)]
                    |x, scale, zero| {
                        let value = f64::from(float(x) / scale + zero as f32);
                        saturate_to_i32(if value.is_nan() { zero.into() } else { value })
                    },
                ),
                (_, Mode::PyTorch) => self.apply(
                    runs,
                    #[inline(always)]
                    |x, inverse, zero| {
                        let steps = round_within(
                            or_else(float(x) * inverse, 0.0),
                            least - zero,
                            most - zero,
                        );
                        [(steps + zero) as u8]
                    },
                ),
                (_, Mode::Ttnn) => self.apply(
                    runs,
                    #[inline(always)]
                    |x, scale, zero| {
                        [round_within(
                            or_else(float(x) / scale + zero as f32, zero as f32),
                            least,
                            most,
                        ) as u8]
                    },
                ),
            },
        );
    }

    fn dequantize(&self, level: Level, runs: &mut [Run]) {
        let narrow = |q: i32, scale: f32, zero: i32| ((q - zero) as f32 * scale).to_le_bytes();
        level.vectorized(
            #[inline(always)]
            || match self.integer {
                Element::U8 => self.apply(runs, |[q], scale, zero| narrow(q.into(), scale, zero)),
                Element::I8 => {
                    self.apply(runs, |[q], scale, zero| narrow((q as i8).into(), scale, zero))
                }
                // The difference may not fit in 32 bits, but is exact in a float64.
                _ => self.apply(runs, |q, scale, zero| {
                    ((f64::from(i32::from_le_bytes(q)) - f64::from(zero)) as f32 * scale)
                        .to_le_bytes()
                }),
            },
        );
    }

    /// Dequantizes a chunk at a time, and lets `finish` turn each into its part of the output.
    fn through_floats(
        &self,
        level: Level,
        runs: &mut [Run],
        target: Element,
        finish: impl Fn(Run),
    ) {
        const COUNT: usize = 4 * CHUNK;
        let (mut floats, size) = ([0; 4 * COUNT], self.integer.size());
        for run in runs {
            let chunks =
                run.from.chunks(COUNT * size).zip(run.to.chunks_mut(COUNT * target.size()));
            for (position, (from, to)) in (run.position..).step_by(COUNT).zip(chunks) {
                let floats = &mut floats[..from.len() / size * 4];
                self.dequantize(level, &mut [Run { from, to: floats, position }]);
                finish(Run { from: floats, to, position });
            }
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

#[inline(always)]
fn round_within(value: f32, least: i32, most: i32) -> i32 {
    (clamp(value, least as f32, most as f32) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits())
        as i32
}

#[inline(always)]
fn round_wide(value: f64) -> f64 {
    clamp(value, -1e15, 1e15) + WIDE_ROUNDER - WIDE_ROUNDER
}

#[inline(always)]
fn saturate_to_i32(value: f64) -> [u8; 4] {
    ((clamp(value, i32::MIN.into(), i32::MAX.into()) + WIDE_ROUNDER).to_bits() as u32).to_le_bytes()
}
