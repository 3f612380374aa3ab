//! The loops of quantization: which parameters an element takes, and its arithmetic.

use crate::convert::CHUNK;
use crate::dense::{Dense, Run};
use crate::quantize::{Mode, Options, Parameters, integer_range};
use crate::simd::{Isa, Kernel};
use crate::{Array, Element, Level, Result, ensure};

/// Parameters by position: element `p` takes entry `p / run % scales.len()`.
pub(crate) struct Steps {
    integer: Element,
    scales: Vec<f32>,
    zero_points: Vec<i32>,
    has_one_zero_point: bool,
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
    pub fn new(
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
            has_one_zero_point: zero_point.windows(2).all(|pair| pair[0] == pair[1]),
            run: run / copies,
        })
    }

    pub fn for_quantizing(mut self, mode: Mode) -> Result<Self> {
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

        for (Run { from, to, next, .. }, entry) in self.parts(run, 4, 1) {
            let (scales, zero_points) = (&self.scales[entry..], &self.zero_points[entry..]);
            let (blocks, rest) = from.as_chunks().0.as_chunks::<64>();
            let (results, last) = to.as_chunks_mut::<64>();
            macro_rules! each_block {
                (|$block:pat_param, $lane:pat_param| $parameters:expr) => {
                    for (index, (block, result)) in blocks.iter().zip(results).enumerate() {
                        let at = 256 * index + LEAD.min(from.len());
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
            let (scale, zero) = (scales[0], zero_points[0]);
            if self.run != 1 {
                each_block!(|_, _| (scale, zero));
            } else {
                let scales = &scales.as_chunks::<64>().0[..blocks.len()];
                let zero_points = &zero_points.as_chunks::<64>().0[..blocks.len()];
                // Both lists together would crowd the data out of the first cache.
                if self.has_one_zero_point {
                    each_block!(|block, lane| (scales[block][lane], zero));
                } else {
                    each_block!(|block, lane| (scales[block][lane], zero_points[block][lane]));
                }
            }
            let position = blocks.len() * 64;
            for (index, (x, result)) in (position..).zip(rest.iter().zip(last)) {
                let entry = if self.run == 1 { index } else { 0 };
                let wide = convert(f32::from_le_bytes(*x), scales[entry], zero_points[entry]);
                *result = wide.clamp(offset - 128, offset + 127) as u8;
            }
        }
    }

    pub fn quantize(&self, options: Options, run: Run) {
        options.execution.level.run(Quantize(self, options.mode, run));
    }

    pub fn dequantize(&self, level: Level, run: Run) {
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
    pub fn through_floats(&self, level: Level, run: Run, target: Element, finish: impl Fn(Run)) {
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
