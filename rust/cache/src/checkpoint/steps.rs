//! The steps that a recipe can apply to a checkpoint's tensors before they are packed.
//!
//! A step copies nothing in advance. It wraps its input in a reader that moves or rounds elements
//! as they are read.

use serde::{Deserialize, Serialize};
use ttflat_kernels::{Array, Element};
use ttflat_support::{Result, cancel, error, quoted};
use ttflat_tensor::{MAX_RANK, element_count, resolve_axis};

use super::entry::ByteSource;
use super::reader::ArrayReader;
use crate::array::{ArrayHeader, grow_to, in_order};

/// One change to an array. An `axis` counts from the end if it is negative.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Step {
    /// Cuts this array and each array in `with` into `devices` equal shares along `axis`. The
    /// result has every array's first share, then every array's second share, and so on.
    Fuse {
        with: Vec<Input>,
        devices: usize,
        #[serde(default)]
        axis: i64,
    },
    /// Interleaves the two halves of each attention head. This converts weights for rotary
    /// embeddings from Hugging Face's order to Meta's.
    Rope {
        head_dim: usize,
        #[serde(default)]
        axis: i64,
    },
    /// Gives the same elements another shape. One length may be -1, and is then inferred.
    Reshape { shape: Vec<i64> },
    /// Appends zeros along `axis` until its length is a multiple of `multiple`.
    Pad {
        multiple: usize,
        #[serde(default)]
        axis: i64,
    },
    /// Concatenates `times` copies of the array along `axis`.
    Repeat {
        times: usize,
        #[serde(default)]
        axis: i64,
    },
    /// Cuts `axis` into `devices` equal shares, and each share into parts of length `size` or less.
    /// Keeps the part numbered `part` from every share. If `part` is not given, the planner makes
    /// one file for each part.
    Split {
        size: usize,
        devices: usize,
        #[serde(default)]
        axis: i64,
        part: Option<usize>,
    },
    /// Rounds floats to another float type.
    Cast { dtype: FloatType },
}

/// The types that [`Step::Cast`] can round to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FloatType {
    Bfloat16,
    Float16,
    Float32,
}

impl FloatType {
    pub fn element(self) -> Element {
        match self {
            Self::Bfloat16 => Element::Bf16,
            Self::Float16 => Element::F16,
            Self::Float32 => Element::F32,
        }
    }
}

/// The name of a checkpoint's tensor, and the steps to apply to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Input {
    pub tensor: String,
    #[serde(default)]
    pub steps: Vec<Step>,
}

/// A function that opens a tensor of the checkpoint by name.
type Open<'f> = &'f dyn Fn(&str) -> Result<ArrayReader>;

impl Input {
    /// Opens a reader for the result of the steps. This checks shapes, but reads no values yet.
    pub fn open(&self, open: Open) -> Result<ArrayReader> {
        let mut reader = open(&self.tensor)?;
        for (number, step) in (1..).zip(&self.steps) {
            reader = step
                .apply(reader, open)
                .map_err(|error| error.explained(format!("step {number}")))?;
        }
        Ok(reader)
    }

    /// The name of this tensor, followed by the names of all tensors that are fused with it.
    pub fn tensors(&self) -> Vec<&str> {
        let mut names = vec![self.tensor.as_str()];
        for step in &self.steps {
            if let Step::Fuse { with, .. } = step {
                names.extend(with.iter().flat_map(Self::tensors));
            }
        }
        names
    }

    /// Calls `change` on this input, and then on every input that is fused with it.
    pub fn for_each_mut(&mut self, change: &impl Fn(&mut Self)) {
        change(self);
        for step in &mut self.steps {
            if let Step::Fuse { with, .. } = step {
                with.iter_mut().for_each(|input| input.for_each_mut(change));
            }
        }
    }

    /// Whether the order of the result's values depends on the number of devices.
    pub fn depends_on_mesh(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Fuse { .. } | Step::Split { .. }))
    }

    /// Whether the result has the values of the checkpoint's tensor, in the same order.
    pub fn keeps_order(&self) -> bool {
        self.steps.iter().all(|step| matches!(step, Step::Cast { .. } | Step::Reshape { .. }))
    }
}

/// The length of one device's share of an axis.
pub(crate) fn share_of(length: usize, devices: usize) -> Result<usize> {
    if devices == 0 || !length.is_multiple_of(devices) {
        return Err(error!(Value, "{length} elements do not split evenly over {devices} devices"));
    }
    Ok(length / devices)
}

impl Step {
    fn apply(&self, reader: ArrayReader, open: Open) -> Result<ArrayReader> {
        let rank = reader.header.shape.len();
        let resolve = |axis: &i64| resolve_axis(*axis, rank);
        match self {
            Self::Fuse { with, devices, axis } => {
                fuse(reader, with, *devices, resolve(axis)?, open)
            }
            Self::Rope { head_dim, axis } => rope(reader, *head_dim, resolve(axis)?),
            Self::Reshape { shape } => reshape(reader, shape),
            Self::Pad { multiple, axis } => pad(reader, *multiple, resolve(axis)?),
            Self::Repeat { times, axis } => repeat(reader, *times, resolve(axis)?),
            Self::Split { size, devices, axis, part } => {
                split(reader, *size, *devices, *part, resolve(axis)?)
            }
            Self::Cast { dtype } => cast(reader, dtype.element()),
        }
    }
}

/// Makes a span of input 0, for the steps that have a single input.
fn span_from(start: usize, length: usize) -> Span {
    Span { input: Some(0), start, length }
}

fn rope(reader: ArrayReader, head_dim: usize, axis: usize) -> Result<ArrayReader> {
    let length = reader.header.shape[axis];
    if head_dim == 0 || !head_dim.is_multiple_of(2) || !length.is_multiple_of(head_dim) {
        return Err(error!(
            Value,
            "rope needs an even head_dim that divides {length}, found {head_dim}"
        ));
    }
    gather(vec![reader], axis, length, move |index| {
        let within = index % head_dim;
        span_from(index - within + within / 2 + within % 2 * (head_dim / 2), 1)
    })
}

fn pad(reader: ArrayReader, multiple: usize, axis: usize) -> Result<ArrayReader> {
    if multiple == 0 {
        return Err(error!(Value, "pad needs a multiple above 0"));
    }
    let length = reader.header.shape[axis];
    let padded = length.checked_next_multiple_of(multiple).unwrap_or(usize::MAX);
    gather(vec![reader], axis, padded, move |index| {
        if index < length {
            span_from(index, length - index)
        } else {
            Span { input: None, start: 0, length: padded - index }
        }
    })
}

fn repeat(reader: ArrayReader, times: usize, axis: usize) -> Result<ArrayReader> {
    if times == 0 {
        return Err(error!(Value, "repeat needs times above 0"));
    }
    let length = reader.header.shape[axis];
    let span_at = move |index| span_from(index % length, length - index % length);
    gather(vec![reader], axis, length.saturating_mul(times), span_at)
}

fn split(
    reader: ArrayReader,
    size: usize,
    devices: usize,
    part: Option<usize>,
    axis: usize,
) -> Result<ArrayReader> {
    if size == 0 {
        return Err(error!(Value, "split needs a size above 0"));
    }
    let share = share_of(reader.header.shape[axis], devices)?;
    let parts = share.div_ceil(size);
    let Some(part) = part.filter(|&part| part < parts) else {
        return Err(error!(Value, "this split needs a part, from 0 to below {parts}"));
    };
    let kept = size.min(share - part * size);
    gather(vec![reader], axis, devices * kept, move |index| {
        span_from(index / kept * share + part * size + index % kept, kept - index % kept)
    })
}

fn fuse(
    first: ArrayReader,
    others: &[Input],
    devices: usize,
    axis: usize,
    open: Open,
) -> Result<ArrayReader> {
    let shape = first.header.shape.clone();
    let mut inputs = vec![first];
    for other in others {
        let reader = other.open(open)?;
        let found = &reader.header.shape;
        let differs = |index: usize| index != axis && found[index] != shape[index];
        if found.len() != shape.len() || (0..shape.len()).any(differs) {
            let name = quoted(&other.tensor);
            return Err(error!(Value, "{name} of the shape {found:?} cannot join {shape:?}"));
        }
        inputs.push(reader);
    }
    if inputs.iter().any(|input| input.element != inputs[0].element) {
        inputs =
            inputs.into_iter().map(|input| cast(input, Element::F32)).collect::<Result<_>>()?;
    }
    let shares = inputs.iter().map(|input| share_of(input.header.shape[axis], devices));
    let shares = shares.collect::<Result<Vec<_>>>()?;
    let per_device = shares.iter().copied().fold(0, usize::saturating_add);
    gather(inputs, axis, per_device.saturating_mul(devices), move |index| {
        let mut input = 0;
        let mut within = index % per_device;
        while within >= shares[input] {
            within -= shares[input];
            input += 1;
        }
        let start = index / per_device * shares[input] + within;
        Span { input: Some(input), start, length: shares[input] - within }
    })
}

fn reshape(reader: ArrayReader, wanted: &[i64]) -> Result<ArrayReader> {
    let old = &reader.header.shape;
    let mut shape: Vec<_> = wanted.iter().map(|length| length.unsigned_abs() as usize).collect();
    let mut negatives = wanted.iter().filter(|&&length| length < 0);
    let is_well_formed = matches!((negatives.next(), negatives.next()), (None | Some(-1), None));
    if let Some(free) = wanted.iter().position(|&length| length == -1) {
        shape[free] = element_count(old).checked_div(element_count(&shape)).unwrap_or(0);
    }
    if !is_well_formed || shape.len() > MAX_RANK || element_count(&shape) != element_count(old) {
        return Err(error!(Value, "the shape {old:?} cannot become {wanted:?}"));
    }
    let header = ArrayHeader::new(reader.element, &shape);
    ArrayReader::new(reader.into_row_major()?, header)
}

/// The maximum number of elements in a step's result. This is far above any real weight, and keeps
/// a mistaken `repeat` or `pad` from overflowing a size.
const MAX_ELEMENTS: usize = 1 << 40;

/// A range of the result along one axis, copied from a contiguous range of one input or filled with
/// zeros.
struct Span {
    /// Which input to copy from, or `None` for zeros.
    input: Option<usize>,
    /// The index along the axis at which the span starts in the input.
    start: usize,
    length: usize,
}

struct Gather<F> {
    /// Each input, and its length along the axis.
    inputs: Vec<(Box<dyn ByteSource>, u64)>,
    span_at: F,
    length: u64,
    /// The distance in bytes from one index of the axis to the next.
    stride: u64,
}

/// Makes an array with `length` indices along `axis`, out of parts of `readers`. For an index of
/// the result, `span_at` gives the span that starts there.
///
/// The inputs must have the same type, and may differ in shape only along `axis`.
fn gather(
    readers: Vec<ArrayReader>,
    axis: usize,
    length: usize,
    span_at: impl Fn(usize) -> Span + Send + 'static,
) -> Result<ArrayReader> {
    let element = readers[0].element;
    let mut header = ArrayHeader::new(element, &readers[0].header.shape);
    header.shape[axis] = length;
    if element_count(&header.shape).max(length) > MAX_ELEMENTS {
        return Err(error!(Limit, "a step may give at most {MAX_ELEMENTS} elements"));
    }
    let stride = element_count(&header.shape[axis + 1..]).saturating_mul(element.size()) as u64;
    let mut inputs = Vec::new();
    for reader in readers {
        let length = reader.header.shape[axis] as u64;
        inputs.push((reader.into_row_major()?, length));
    }
    ArrayReader::new(Box::new(Gather { inputs, span_at, length: length as u64, stride }), header)
}

impl<F: Fn(usize) -> Span + Send> ByteSource for Gather<F> {
    fn read_at(&mut self, mut offset: u64, mut out: &mut [u8]) -> Result<()> {
        while !out.is_empty() {
            cancel::tick()?;
            let outer = offset / self.stride / self.length;
            let within = offset % self.stride;
            let span = (self.span_at)((offset / self.stride % self.length) as usize);
            let size = (span.length as u64 * self.stride - within).min(out.len() as u64);
            let (part, rest) = out.split_at_mut(size as usize);
            if let Some(number) = span.input {
                let (input, length) = &mut self.inputs[number];
                input
                    .read_at((outer * *length + span.start as u64) * self.stride + within, part)?;
            } else {
                part.fill(0);
            }
            out = rest;
            offset += size;
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        self.inputs.iter().try_for_each(|(input, _)| input.verify())
    }
}

struct Cast {
    input: Box<dyn ByteSource>,
    from: Element,
    to: Element,
    stored: Vec<u8>,
    converted: Vec<u8>,
}

/// Wraps `reader` so that its values are rounded to the nearest value of the float type `to`.
fn cast(reader: ArrayReader, to: Element) -> Result<ArrayReader> {
    let from = reader.element;
    if from == to {
        return Ok(reader);
    }
    if !from.is_float() {
        return Err(error!(Value, "expected floats, found {}", from.name()));
    }
    let header = ArrayHeader::new(to, &reader.header.shape);
    let input = reader.into_row_major()?;
    ArrayReader::new(
        Box::new(Cast { input, from, to, stored: Vec::new(), converted: Vec::new() }),
        header,
    )
}

impl ByteSource for Cast {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let length = out.len() / self.to.size();
        let stored = grow_to(&mut self.stored, length * self.from.size());
        self.input.read_at(offset / self.to.size() as u64 * self.from.size() as u64, stored)?;
        let array = Array::contiguous(stored, self.from, &[length])?;
        if self.to != Element::F16 {
            out.copy_from_slice(&in_order(&array, self.to, &mut self.converted, true)?);
            return Ok(());
        }
        // Convert to float16 here, because the kernels write only the types that a tensor file can
        // hold.
        let floats = in_order(&array, Element::F32, &mut self.converted, true)?;
        for (half, float) in out.as_chunks_mut().0.iter_mut().zip(floats.as_chunks().0) {
            *half = half::f16::from_f32(f32::from_le_bytes(*float)).to_le_bytes();
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        self.input.verify()
    }
}
