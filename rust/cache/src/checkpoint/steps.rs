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
        let rank = reader.form.shape.len();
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

/// A run from the only input of a step.
fn run_from(start: usize, length: usize) -> Run {
    Run { input: Some(0), start, length }
}

fn rope(reader: ArrayReader<'_>, head_dim: usize, axis: usize) -> Result<ArrayReader<'_>> {
    let length = reader.form.shape[axis];
    if head_dim == 0 || !head_dim.is_multiple_of(2) || !length.is_multiple_of(head_dim) {
        return Err(error!(
            Value,
            "rope needs an even head_dim that divides {length}, found {head_dim}"
        ));
    }
    gather(vec![reader], axis, length, move |index| {
        let within = index % head_dim;
        run_from(index - within + within / 2 + within % 2 * (head_dim / 2), 1)
    })
}

fn pad(reader: ArrayReader<'_>, multiple: usize, axis: usize) -> Result<ArrayReader<'_>> {
    if multiple == 0 {
        return Err(error!(Value, "pad needs a multiple above 0"));
    }
    let length = reader.form.shape[axis];
    let padded = length.checked_next_multiple_of(multiple).unwrap_or(usize::MAX);
    gather(vec![reader], axis, padded, move |index| {
        if index < length {
            run_from(index, length - index)
        } else {
            Run { input: None, start: 0, length: padded - index }
        }
    })
}

fn repeat(reader: ArrayReader<'_>, times: usize, axis: usize) -> Result<ArrayReader<'_>> {
    if times == 0 {
        return Err(error!(Value, "repeat needs times above 0"));
    }
    let length = reader.form.shape[axis];
    let run_at = move |index| run_from(index % length, length - index % length);
    gather(vec![reader], axis, length.saturating_mul(times), run_at)
}

fn split(
    reader: ArrayReader<'_>,
    size: usize,
    devices: usize,
    part: Option<usize>,
    axis: usize,
) -> Result<ArrayReader<'_>> {
    if size == 0 {
        return Err(error!(Value, "split needs a size above 0"));
    }
    let share = share_of(reader.form.shape[axis], devices)?;
    let parts = share.div_ceil(size);
    let Some(part) = part.filter(|&part| part < parts) else {
        return Err(error!(Value, "this split needs a part, from 0 to below {parts}"));
    };
    let kept = size.min(share - part * size);
    gather(vec![reader], axis, devices * kept, move |index| {
        run_from(index / kept * share + part * size + index % kept, kept - index % kept)
    })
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
