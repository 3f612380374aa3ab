//! The arguments of quantization, and the loops that give each element its scale and zero point.

use std::str::FromStr;

use ttflat_support::{Error, Result, allocate, error, quoted};

use crate::array::{Array, Element};
use crate::convert::CHUNK;
use crate::elementwise::Elementwise;
use crate::jobs::Execution;
use crate::simd::Isa;
use crate::traverse::Run;

/// If the channel changes after fewer elements than this, a [`ScaleTable`] stores a copy of the
/// scale and offset for each element. That keeps the inner loops long.
const MIN_RUN: usize = 64;

/// The largest table that may be built by storing a scale and offset for each element.
const MAX_REPEATED_ENTRIES: usize = 1 << 18;

/// Which implementation's arithmetic to reproduce. The modes differ at ties, and wherever
/// `x * (1 / scale)` and `x / scale` round differently. A mode can be parsed from `pytorch`, `ttnn`
/// or `device`, in any letter case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// `round(x * (1 / scale)) + zero_point` with ties to even, as in PyTorch and in tt-mlir's
    /// reference implementation.
    #[default]
    PyTorch,
    /// `round(x / scale + zero_point)` with ties to even, as in ttnn's reference implementation.
    Ttnn,
    /// Exactly what ttnn computes on a Blackhole chip, from float32.
    ///
    /// | Case | Result |
    /// |---|---|
    /// | Per tensor, to int32 | Ties away from zero, then clamped to ±127 |
    /// | Per tensor, to int8 | Ties upward, then clamped to -128..=127 |
    /// | Per tensor, to uint8 | The absolute value, ties away from zero, at most 255 |
    /// | Per axis, to int32 | Truncated toward zero, and not clamped to 8 bits |
    /// | Per axis, to int8 or uint8 | Refused, as the device refuses it |
    /// | Per axis, from bfloat16 | Refused, since the device then computes in bfloat16 |
    ///
    /// This mode has been compared with a simulator of the chip, but not with real hardware.
    Device,
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "pytorch" | "torch" => Ok(Self::PyTorch),
            "ttnn" => Ok(Self::Ttnn),
            "device" => Ok(Self::Device),
            _ => {
                let expected = r#""pytorch", "ttnn" or "device""#;
                Err(error!(Value, "expected the mode {expected}, found {}", quoted(text)))
            }
        }
    }
}

/// The options of quantizing, dequantizing and requantizing.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The axis along which the parameters vary, if there is one. In [`Mode::Device`], giving an
    /// axis also changes the arithmetic.
    pub axis: Option<usize>,
    /// The type of the result.
    pub target: Element,
    /// Which implementation's arithmetic to reproduce.
    pub mode: Mode,
    /// Whether dequantizing rounds a float32 result to the nearest bfloat16.
    pub via_bfloat16: bool,
    /// The threads and the instruction set to use.
    pub execution: Execution,
}

impl Options {
    /// Options for per-tensor quantization, with the default threads and instruction set.
    pub fn new(target: Element, mode: Mode) -> Self {
        Self { axis: None, target, mode, via_bfloat16: false, execution: Execution::default() }
    }

    /// Options for dequantizing to `target`, or to float32 if `target` is `None`. ttnn's reference
    /// implementation defaults to bfloat16, so with [`Mode::Ttnn`] and no target, the float32
    /// results are rounded to bfloat16 precision.
    pub fn for_dequantize(target: Option<Element>, mode: Mode) -> Self {
        let via_bfloat16 = target.is_none() && mode == Mode::Ttnn;
        Self { via_bfloat16, ..Self::new(target.unwrap_or(Element::F32), mode) }
    }
}

/// Converts zero points that were given as floats. Each must be a whole number that fits an int32.
pub fn integer_zero_points(values: &[f64]) -> Result<Vec<i64>> {
    let mut integers = allocate::with_capacity(values.len())?;
    for &value in values {
        ensure!(
            f64::from(value as i32) == value,
            "expected an integer zero point within its type, found {value}"
        );
        integers.push(value as i64);
    }
    Ok(integers)
}

/// Scales and zero points. Each list has a single value, or one for each index along an axis.
#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a> {
    /// The difference in real value between two consecutive quantized integers.
    pub scale: &'a [f64],
    /// The integer that stands for 0.
    pub zero_point: &'a [i64],
}

/// The lowest and highest value of a type that quantized tensors can have.
pub(super) fn integer_range(element: Element) -> Result<(i64, i64)> {
    match (element, element.range()) {
        (Element::I8 | Element::U8 | Element::I32, Some(range)) => Ok(range.into_inner()),
        _ => Err(error!(Value, "expected int8, uint8 or int32, found {}", element.name())),
    }
}

impl Parameters<'_> {
    /// Checks the parameters against a tensor of `shape`, whose quantized type is `integer`.
    pub(super) fn check(
        &self,
        shape: &[usize],
        axis: Option<usize>,
        integer: Element,
    ) -> Result<()> {
        let (lowest, highest) = integer_range(integer)?;
        ensure!(
            axis.is_none_or(|axis| axis < shape.len()),
            "the axis is outside the shape {shape:?}"
        );
        let (channels, reason) = match axis {
            Some(axis) => (shape[axis], "the length of the axis"),
            None => (1, "as there is no axis"),
        };
        for (name, found) in [("scale", self.scale.len()), ("zero point", self.zero_point.len())] {
            ensure!(
                found == 1 || found == channels,
                "expected {channels} values of {name}, {reason}, found {found}"
            );
        }
        for &scale in self.scale {
            ensure!(
                scale as f32 != 0.0 && (scale as f32).is_finite(),
                "expected a finite float32 scale other than 0, found {scale:?}"
            );
        }
        for zero_point in self.zero_point {
            ensure!(
                (lowest..=highest).contains(zero_point),
                "expected a zero point of {lowest} to {highest} for {}, found {zero_point}",
                integer.name()
            );
        }
        Ok(())
    }

    /// The scale of a channel. A single scale serves every channel.
    pub(super) fn scale_of(&self, channel: usize) -> f64 {
        self.scale[if self.scale.len() == 1 { 0 } else { channel }]
    }

    /// The zero point of a channel. [`Self::check`] must have shown that it fits an int32.
    pub(super) fn zero_point_of(&self, channel: usize) -> i32 {
        self.zero_point[if self.zero_point.len() == 1 { 0 } else { channel }] as i32
    }
}

/// How the elements of an array are divided into channels. A channel is the elements that share one
/// scale and zero point.
#[derive(Clone, Copy)]
pub(super) struct Channels {
    count: usize,
    /// How many consecutive elements belong to one channel.
    run: usize,
}

impl Channels {
    /// Finds the channels of `array`, in the order in which `order` reads the elements. All
    /// `parameters` must have been checked.
    pub fn new(
        array: &Array,
        order: &Elementwise,
        axis: Option<usize>,
        parameters: &[Parameters],
    ) -> Self {
        let varies = |given: &Parameters| given.scale.len() != 1 || given.zero_point.len() != 1;
        match axis {
            Some(axis) if parameters.iter().any(varies) => {
                Self { count: array.shape[axis], run: order.positions_per_step(&array.shape, axis) }
            }
            _ => Self { count: 1, run: usize::MAX },
        }
    }
}

/// Gives each element a scale to multiply or divide by, and an offset to add. One such pair is an
/// entry. The element at position `p` uses entry `p / run % scales.len()`.
pub(super) struct ScaleTable<Z> {
    scales: Vec<f32>,
    offsets: Vec<Z>,
    /// Whether all of `offsets` are equal.
    has_one_offset: bool,
    run: usize,
}

impl<Z: Copy + PartialEq> ScaleTable<Z> {
    /// Builds the table by calling `entry` for the scale and offset of each channel.
    pub fn new(channels: Channels, entry: impl Fn(usize) -> Result<(f32, Z)>) -> Result<Self> {
        let period = channels.count.saturating_mul(channels.run);
        let is_repeated =
            (1..MIN_RUN).contains(&channels.run) && (1..=MAX_REPEATED_ENTRIES).contains(&period);
        let copies = if is_repeated { channels.run } else { 1 };
        let entries = if is_repeated { CHUNK.next_multiple_of(period) } else { channels.count };

        let mut scales = allocate::with_capacity(entries)?;
        let mut offsets = allocate::with_capacity(entries)?;
        for channel in 0..channels.count {
            let (scale, offset) = entry(channel)?;
            scales.extend(std::iter::repeat_n(scale, copies));
            offsets.extend(std::iter::repeat_n(offset, copies));
        }
        let has_one_offset = offsets.windows(2).all(|pair| pair[0] == pair[1]);
        while scales.len() < entries {
            let more = scales.len().min(entries - scales.len());
            scales.extend_from_within(..more);
            offsets.extend_from_within(..more);
        }
        Ok(Self { scales, offsets, has_one_offset, run: channels.run / copies })
    }

    /// Whether each element uses the entry after the previous element's, instead of sharing an
    /// entry.
    #[inline(always)]
    fn has_entry_per_element(&self) -> bool {
        self.run == 1
    }

    /// Splits `run` into parts that a simple loop can handle, and yields each part with the index
    /// of its first entry. If each element has its own entry, a part ends where the table wraps
    /// around. Otherwise a part ends where the entry changes.
    #[inline(always)]
    fn split<'a>(
        &self,
        mut run: Run<'a>,
        from_size: usize,
        to_size: usize,
    ) -> impl Iterator<Item = (Run<'a>, usize)> {
        let step = self.run;
        let entries = self.scales.len();
        let mut entry = run.position / step % entries;
        let mut until_cut = if step == 1 { entries - entry } else { step - run.position % step };
        std::iter::from_fn(move || {
            let count = until_cut.min(run.from.len() / from_size);
            if count == 0 {
                return None;
            }
            let from = run.from.split_off(..count * from_size)?;
            let to = run.to.split_off_mut(..count * to_size)?;
            let next = if run.from.is_empty() { run.next } else { from.len() as isize };
            let part = (Run { from, to, position: run.position, next }, entry);

            run.position += count;
            run.next = run.next.wrapping_sub(from.len() as isize);
            entry = if step == 1 || entry + 1 == entries { 0 } else { entry + 1 };
            until_cut = if step == 1 { entries } else { step };
            Some(part)
        })
    }
}

/// How many bytes ahead of the current element the input is prefetched.
const PREFETCH_DISTANCE: usize = 2048;

/// How many elements are converted at once.
const BLOCK: usize = 64;

impl<Z: Copy + PartialEq> ScaleTable<Z> {
    /// Applies `formula` to each element of `run`, with that element's scale and offset. An input
    /// has `IN` bytes and a result `OUT` bytes.
    #[inline(always)]
    pub fn apply<const IN: usize, const OUT: usize>(
        &self,
        run: Run,
        formula: impl Fn([u8; IN], f32, Z) -> [u8; OUT],
    ) {
        for (Run { from, to, .. }, entry) in self.split(run, IN, OUT) {
            let elements = from.as_chunks().0.iter().zip(to.as_chunks_mut().0);
            let scales = &self.scales[entry..];
            let offsets = &self.offsets[entry..];
            if self.has_entry_per_element() {
                for ((from, to), (&scale, &offset)) in elements.zip(scales.iter().zip(offsets)) {
                    *to = formula(*from, scale, offset);
                }
            } else {
                let (scale, offset) = (scales[0], offsets[0]);
                for (from, to) in elements {
                    *to = formula(*from, scale, offset);
                }
            }
        }
    }

    /// Applies `formula` to each element of `run`, and saturates the result to `target`, which is
    /// int8 or uint8. The elements are bfloat16 if `IN` is 2, and float32 if it is 4.
    #[inline(always)]
    pub fn apply_narrowing<const IN: usize>(
        &self,
        isa: impl Isa,
        run: Run,
        target: Element,
        formula: impl Fn(f32, f32, Z) -> i32,
    ) {
        // To saturate to uint8, subtract 128, saturate to int8, and add 128 again.
        let bias = if target == Element::U8 { 128 } else { 0 };

        for (Run { from, to, next, .. }, entry) in self.split(run, IN, 1) {
            let scales = &self.scales[entry..];
            let offsets = &self.offsets[entry..];
            let (blocks, last_inputs) = from.as_chunks::<IN>().0.as_chunks::<BLOCK>();
            let (results, last_results) = to.as_chunks_mut::<BLOCK>();

            // This is a macro so that each way of finding the parameters is compiled as its own
            // loop.
            macro_rules! each_block {
                (|$block:pat_param, $lane:pat_param| $parameters:expr) => {
                    for (index, (block, result)) in blocks.iter().zip(results).enumerate() {
                        prefetch_block::<IN>(isa, from, index, next);
                        let mut wide = [0; BLOCK];
                        for lane in 0..BLOCK {
                            let ($block, $lane) = (index, lane);
                            let (scale, offset) = $parameters;
                            let x = to_float32(block[lane]);
                            wide[lane] = formula(x, scale, offset) - bias;
                        }
                        *result = isa.narrow(bytemuck::cast(wide));
                        for byte in result {
                            *byte ^= bias as u8;
                        }
                    }
                };
            }
            let (scale, offset) = (scales[0], offsets[0]);
            if self.has_entry_per_element() {
                let scales = &scales.as_chunks::<BLOCK>().0[..blocks.len()];
                let offsets = &offsets.as_chunks::<BLOCK>().0[..blocks.len()];
                // If all offsets are equal, their list is not read. Reading both lists would push
                // the data out of the L1 cache.
                if self.has_one_offset {
                    each_block!(|block, lane| (scales[block][lane], offset));
                } else {
                    each_block!(|block, lane| (scales[block][lane], offsets[block][lane]));
                }
            } else {
                each_block!(|_, _| (scale, offset));
            }

            let done = blocks.len() * BLOCK;
            for (index, (x, result)) in last_inputs.iter().zip(last_results).enumerate() {
                let entry = if self.has_entry_per_element() { done + index } else { 0 };
                let wide = formula(to_float32(*x), scales[entry], offsets[entry]);
                *result = wide.clamp(bias - 128, bias + 127) as u8;
            }
        }
    }
}

/// A formula that is costly to compute exactly, but has a cheap estimate that is nearly always
/// right. Both methods take an element `x`, and the scale and offset for that element.
pub(super) trait Estimated: Copy {
    /// The estimated result, and whether it is certain to equal [`Self::exact`].
    fn estimate(self, x: f32, scale: f32, offset: f32) -> (i32, bool);
    fn exact(self, x: f32, scale: f32, offset: f32) -> i32;
}

impl ScaleTable<f32> {
    /// Applies `formula` to each float32 of `run`. Every result must fit in an integer of `OUT`
    /// bytes. Each block of elements is estimated first, and is recomputed exactly only if an
    /// estimate is uncertain.
    #[inline(always)]
    pub fn apply_estimated<const OUT: usize>(
        &self,
        isa: impl Isa,
        run: Run,
        formula: impl Estimated,
    ) {
        for (Run { from, to, next, .. }, entry) in self.split(run, 4, OUT) {
            let mut scales = [self.scales[entry]; BLOCK];
            let mut offsets = [self.offsets[entry]; BLOCK];
            let blocks = from.chunks(4 * BLOCK).zip(to.chunks_mut(OUT * BLOCK));
            for (index, (input, output)) in blocks.enumerate() {
                prefetch_block::<4>(isa, from, index, next);
                let mut values = [0_f32; BLOCK];
                copy_block(input, bytemuck::cast_slice_mut(&mut values));
                if self.has_entry_per_element() {
                    let entries = entry + index * BLOCK..entry + index * BLOCK + input.len() / 4;
                    copy_block(&self.scales[entries.clone()], &mut scales);
                    copy_block(&self.offsets[entries], &mut offsets);
                }

                let mut results = [0; BLOCK];
                let mut uncertain = 0;
                for lane in 0..BLOCK {
                    let (result, is_certain) =
                        formula.estimate(values[lane], scales[lane], offsets[lane]);
                    results[lane] = result;
                    uncertain |= u32::from(!is_certain);
                }
                if uncertain != 0 {
                    for lane in 0..BLOCK {
                        results[lane] = formula.exact(values[lane], scales[lane], offsets[lane]);
                    }
                }

                let mut bytes = [[0; OUT]; BLOCK];
                for lane in 0..BLOCK {
                    bytes[lane].copy_from_slice(&results[lane].to_le_bytes()[..OUT]);
                }
                copy_block(bytes.as_flattened(), output);
            }
        }
    }
}

/// Reads a float32, or the upper half of one.
#[inline(always)]
fn to_float32<const IN: usize>(bytes: [u8; IN]) -> f32 {
    let mut bits = [0; 4];
    bits[..IN].copy_from_slice(&bytes);
    f32::from_bits(u32::from_le_bytes(bits) << (32 - 8 * IN))
}

/// Copies as many items as the shorter slice has. Nearly always both slices are a whole block, and
/// that case compiles to a copy of fixed length.
#[inline(always)]
fn copy_block<T: Copy>(from: &[T], to: &mut [T]) {
    if from.len() == to.len() {
        return to.copy_from_slice(from);
    }
    copy_partial_block(from, to);
}

#[cold]
#[inline(never)]
fn copy_partial_block<T: Copy>(from: &[T], to: &mut [T]) {
    let count = from.len().min(to.len());
    to[..count].copy_from_slice(&from[..count]);
}

/// Prefetches the input that lies [`PREFETCH_DISTANCE`] bytes after block `index` of `from`. If
/// that is past the end of `from`, it prefetches from the next run instead, which starts `next`
/// bytes after the start of `from`. The distance is capped at the length of `from`.
#[inline(always)]
fn prefetch_block<const IN: usize>(isa: impl Isa, from: &[u8], index: usize, next: isize) {
    let at = IN * BLOCK * index + PREFETCH_DISTANCE.min(from.len());
    let jump = if at < from.len() { 0 } else { next.wrapping_sub(from.len() as isize) };
    isa.prefetch_all(from.as_ptr().wrapping_add(at).wrapping_offset(jump), IN * BLOCK);
}

/// Converts a run of `source` elements to `target` in two steps, through a buffer of float32.
pub(super) fn via_float32(
    run: Run,
    source: Element,
    target: Element,
    to_floats: impl Fn(Run),
    from_floats: impl Fn(Run),
) {
    const COUNT: usize = 4 * CHUNK;
    let mut floats = [0; 4 * COUNT];
    let inputs = run.from.chunks(COUNT * source.size());
    let outputs = run.to.chunks_mut(COUNT * target.size());
    for (index, (from, to)) in inputs.zip(outputs).enumerate() {
        let position = run.position + index * COUNT;
        let floats = &mut floats[..from.len() / source.size() * 4];
        to_floats(Run { from, to: floats, position, next: 0 });
        from_floats(Run { from: floats, to, position, next: 0 });
    }
}
