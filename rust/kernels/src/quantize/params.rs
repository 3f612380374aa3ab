//! Checks scales and zero points, and finds the ones that an element takes.

use ttflat_support::allocate;

use crate::array::Array;
use crate::convert::CHUNK;
use crate::element::Element;
use crate::elementwise::Elementwise;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::traverse::Run;

/// Where parameters change more often than this, each element gets an entry of its own, so that
/// loops stay long.
const MIN_RUN: usize = 64;

/// The most entries that are made for that purpose.
const MAX_REPEATED_ENTRIES: usize = 1 << 18;

/// Scales and zero points: one of each, or one for each index along an axis.
#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a> {
    /// The real value of one integer step.
    pub scale: &'a [f64],
    /// The integer that stands for 0.
    pub zero_point: &'a [i64],
}

/// The lowest and highest value of a type that quantized tensors can have.
pub(super) fn integer_range(element: Element) -> Result<(i64, i64)> {
    match (element, element.range()) {
        (Element::I8 | Element::U8 | Element::I32, Some(range)) => Ok(range.into_inner()),
        _ => Err(Error::new(
            ErrorKind::Type,
            format_args!("expected int8, uint8 or int32, found {}", element.name()),
        )),
    }
}

impl Parameters<'_> {
    /// Checks them against a tensor of `shape`, whose quantized type is `integer`.
    pub(super) fn check(
        &self,
        shape: &[usize],
        axis: Option<usize>,
        integer: Element,
    ) -> Result<()> {
        let (lowest, highest) = integer_range(integer)?;
        ensure!(
            axis.is_none_or(|axis| axis < shape.len()),
            Shape,
            "the axis is outside the shape {shape:?}"
        );
        let (channels, reason) = match axis {
            Some(axis) => (shape[axis], "the length of the axis"),
            None => (1, "as there is no axis"),
        };
        for (name, found) in [("scale", self.scale.len()), ("zero point", self.zero_point.len())] {
            ensure!(
                found == 1 || found == channels,
                Parameter,
                "expected {channels} values of {name}, {reason}, found {found}"
            );
        }
        for &scale in self.scale {
            ensure!(
                scale as f32 != 0.0 && (scale as f32).is_finite(),
                Parameter,
                "expected a finite float32 scale other than 0, found {scale:?}"
            );
        }
        for zero_point in self.zero_point {
            ensure!(
                (lowest..=highest).contains(zero_point),
                Parameter,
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

    /// The zero point of a channel, once [`Self::check`] has shown that it fits.
    pub(super) fn zero_point_of(&self, channel: usize) -> i32 {
        self.zero_point[if self.zero_point.len() == 1 { 0 } else { channel }] as i32
    }
}

/// How the elements of an array are divided among sets of parameters.
#[derive(Clone, Copy)]
pub(super) struct Channels {
    count: usize,
    /// How many elements in a row belong to one channel.
    run: usize,
}

impl Channels {
    /// The channels of `array`, read in the order of `order`. All `parameters` have been checked.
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

/// The two numbers that a kernel needs for each element: what it multiplies or divides by, and
/// what it adds. Element `p` takes entry `p / run % scales.len()`.
pub(super) struct QuantParams<Z> {
    pub scales: Vec<f32>,
    pub offsets: Vec<Z>,
    /// Whether all of `offsets` are equal.
    pub has_one_offset: bool,
    run: usize,
}

impl<Z: Copy + PartialEq> QuantParams<Z> {
    /// Takes the scale and the offset of each channel from `entry`.
    pub fn new(channels: Channels, entry: impl Fn(usize) -> Result<(f32, Z)>) -> Result<Self> {
        let period = channels.count.saturating_mul(channels.run);
        let is_repeated =
            (1..MIN_RUN).contains(&channels.run) && (1..=MAX_REPEATED_ENTRIES).contains(&period);
        let copies = if is_repeated { channels.run } else { 1 };
        let entries = if is_repeated { CHUNK.next_multiple_of(period) } else { channels.count };

        let mut scales = allocate::with_capacity(entries).map_err(Error::out_of_memory)?;
        let mut offsets = allocate::with_capacity(entries).map_err(Error::out_of_memory)?;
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

    /// Whether each element takes the entry after that of the element before it.
    #[inline(always)]
    pub fn has_entry_per_element(&self) -> bool {
        self.run == 1
    }

    /// Cuts `run` where its parameters change or start over. Gives each part and its first entry.
    #[inline(always)]
    pub fn split<'a>(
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
