//! The steps that a recipe can put between a checkpoint's tensors and a file.

use serde::{Deserialize, Serialize};
use ttflat_kernels::Element;
use ttflat_support::{Result, error, quoted};
use ttflat_tensor::{MAX_RANK, count, resolve_axis};

use super::gather::{Run, cast, gather};
use super::reader::ArrayReader;
use crate::ArrayHeader;

/// One change to an array. An `axis` counts from the end if it is negative.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Step {
    /// Cuts the array and each of `with` into `devices` shares, and joins them device by device.
    Fuse {
        with: Vec<Input>,
        devices: usize,
        #[serde(default)]
        axis: i64,
    },
    /// Interleaves the two halves of each head, from Hugging Face's rotary order to Meta's.
    Rope {
        head_dim: usize,
        #[serde(default)]
        axis: i64,
    },
    /// Gives the same elements another shape. One length may be -1.
    Reshape { shape: Vec<i64> },
    /// Appends zeros, up to a multiple.
    Pad {
        multiple: usize,
        #[serde(default)]
        axis: i64,
    },
    /// Puts `times` copies one after another.
    Repeat {
        times: usize,
        #[serde(default)]
        axis: i64,
    },
    /// Keeps the same `part`, of at most `size` indices, of each device's share. With no `part`,
    /// each one gets a file.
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

/// What [`Step::Cast`] can round to.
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

/// A tensor of the checkpoint, and what is done to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Input {
    pub tensor: String,
    #[serde(default)]
    pub steps: Vec<Step>,
}

/// Opens a tensor of the checkpoint by its name.
type Open<'f, 'a> = &'f dyn Fn(&str) -> Result<ArrayReader<'a>>;

impl Input {
    /// The array after the steps. Shapes are checked now, and values are read when it is.
    pub fn open<'a>(&self, open: Open<'_, 'a>) -> Result<ArrayReader<'a>> {
        let mut reader = open(&self.tensor)?;
        for (number, step) in (1..).zip(&self.steps) {
            reader = step
                .apply(reader, open)
                .map_err(|error| error.explained(format!("step {number}")))?;
        }
        Ok(reader)
    }

    /// The names of this tensor and of all that are fused with it.
    pub fn tensors(&self) -> Vec<&str> {
        let mut names = vec![self.tensor.as_str()];
        for step in &self.steps {
            if let Step::Fuse { with, .. } = step {
                names.extend(with.iter().flat_map(Self::tensors));
            }
        }
        names
    }

    /// Whether the order of its values depends on the number of devices.
    pub fn depends_on_mesh(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Fuse { .. } | Step::Split { .. }))
    }

    /// Whether its values are those of the checkpoint's tensor, in the same order.
    pub fn keeps_order(&self) -> bool {
        self.steps.iter().all(|step| matches!(step, Step::Cast { .. } | Step::Reshape { .. }))
    }
}

/// One device's share of an axis.
pub(crate) fn share_of(length: usize, devices: usize) -> Result<usize> {
    if devices == 0 || !length.is_multiple_of(devices) {
        return Err(error!(Value, "{length} elements do not split evenly over {devices} devices"));
    }
    Ok(length / devices)
}

impl Step {
    fn apply<'a>(&self, reader: ArrayReader<'a>, open: Open<'_, 'a>) -> Result<ArrayReader<'a>> {
        let axis = match *self {
            Self::Reshape { ref shape } => return reshape(reader, shape),
            Self::Cast { dtype } => return cast(reader, dtype.element()),
            Self::Fuse { axis, .. }
            | Self::Rope { axis, .. }
            | Self::Pad { axis, .. }
            | Self::Repeat { axis, .. }
            | Self::Split { axis, .. } => resolve_axis(axis, reader.form.shape.len())?,
        };
        let length = reader.form.shape[axis];
        let own = |start, length| Run { input: Some(0), start, length };
        match *self {
            Self::Fuse { ref with, devices, .. } => fuse(reader, with, devices, axis, open),
            Self::Rope { head_dim, .. }
                if head_dim.is_multiple_of(2) && length.is_multiple_of(head_dim) =>
            {
                gather(vec![reader], axis, length, move |index| {
                    let within = index % head_dim;
                    own(index - within + within / 2 + within % 2 * (head_dim / 2), 1)
                })
            }
            Self::Pad { multiple: multiple @ 1.., .. } => {
                let padded = length.checked_next_multiple_of(multiple).unwrap_or(usize::MAX);
                gather(vec![reader], axis, padded, move |index| {
                    if index < length {
                        own(index, length - index)
                    } else {
                        Run { input: None, start: 0, length: padded - index }
                    }
                })
            }
            Self::Repeat { times: times @ 1.., .. } => {
                let run_at = move |index| own(index % length, length - index % length);
                gather(vec![reader], axis, length.saturating_mul(times), run_at)
            }
            Self::Split { size: size @ 1.., devices, part: Some(part), .. }
                if part < share_of(length, devices)?.div_ceil(size) =>
            {
                let share = length / devices;
                let kept = size.min(share - part * size);
                gather(vec![reader], axis, devices * kept, move |index| {
                    own(index / kept * share + part * size + index % kept, kept - index % kept)
                })
            }
            _ => Err(error!(Value, "{self:?} does not fit an axis of {length} elements")),
        }
    }
}

fn fuse<'a>(
    first: ArrayReader<'a>,
    others: &[Input],
    devices: usize,
    axis: usize,
    open: Open<'_, 'a>,
) -> Result<ArrayReader<'a>> {
    let shape = first.form.shape.clone();
    let mut inputs = vec![first];
    for other in others {
        let reader = other.open(open)?;
        let found = &reader.form.shape;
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
    let shares = inputs.iter().map(|input| share_of(input.form.shape[axis], devices));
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
        Run { input: Some(input), start, length: shares[input] - within }
    })
}

fn reshape<'a>(reader: ArrayReader<'a>, wanted: &[i64]) -> Result<ArrayReader<'a>> {
    let old = &reader.form.shape;
    let mut shape: Vec<_> = wanted.iter().map(|length| length.unsigned_abs() as usize).collect();
    let mut negatives = wanted.iter().filter(|&&length| length < 0);
    let is_well_formed = matches!((negatives.next(), negatives.next()), (None | Some(-1), None));
    if let Some(free) = wanted.iter().position(|&length| length == -1) {
        shape[free] = count(old).checked_div(count(&shape)).unwrap_or(0);
    }
    if !is_well_formed || shape.len() > MAX_RANK || count(&shape) != count(old) {
        return Err(error!(Value, "the shape {old:?} cannot become {wanted:?}"));
    }
    let header = ArrayHeader::new(reader.element, &shape);
    ArrayReader::new(reader.into_row_major()?, header)
}
