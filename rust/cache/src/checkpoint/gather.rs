//! Arrays that are computed from others as they are read: by moving elements, or by rounding them.

use ttflat_kernels::{Array, Element};
use ttflat_support::{Result, cancel, error};
use ttflat_tensor::count;

use super::reader::{ArrayReader, staged};
use super::source::ByteSource;
use crate::ArrayHeader;
use crate::array::grid::grow_to;

/// Far above any weight. It keeps a mistaken `repeat` or `pad` from overflowing a size.
const MAX_ELEMENTS: usize = 1 << 40;

/// Consecutive indices along an axis that come from one place.
pub(super) struct Run {
    /// The number of the input, or `None` for zeros.
    pub input: Option<usize>,
    /// The first index in that input.
    pub start: usize,
    pub length: usize,
}

struct Gather<'a, F> {
    /// Each input, and its length along the axis.
    inputs: Vec<(Box<dyn ByteSource + 'a>, u64)>,
    run_at: F,
    length: u64,
    /// The bytes from one index of the axis to the next.
    stride: u64,
}

/// The array with `length` indices along `axis`. `run_at` says where an index is taken from.
///
/// The inputs have one type, and differ in shape only along `axis`.
pub(super) fn gather<'a>(
    readers: Vec<ArrayReader<'a>>,
    axis: usize,
    length: usize,
    run_at: impl Fn(usize) -> Run + Send + 'a,
) -> Result<ArrayReader<'a>> {
    let element = readers[0].element;
    let mut header = ArrayHeader::new(element, &readers[0].form.shape);
    header.shape[axis] = length;
    if count(&header.shape).max(length) > MAX_ELEMENTS {
        return Err(error!(Limit, "a step may give at most {MAX_ELEMENTS} elements"));
    }
    let stride = count(&header.shape[axis + 1..]).saturating_mul(element.size()) as u64;
    let mut inputs = Vec::new();
    for reader in readers {
        let length = reader.form.shape[axis] as u64;
        inputs.push((reader.into_row_major()?, length));
    }
    ArrayReader::new(Box::new(Gather { inputs, run_at, length: length as u64, stride }), header)
}

impl<F: Fn(usize) -> Run + Send> ByteSource for Gather<'_, F> {
    fn read_at(&mut self, mut offset: u64, mut out: &mut [u8]) -> Result<()> {
        while !out.is_empty() {
            cancel::tick()?;
            let outer = offset / self.stride / self.length;
            let within = offset % self.stride;
            let run = (self.run_at)((offset / self.stride % self.length) as usize);
            let size = (run.length as u64 * self.stride - within).min(out.len() as u64);
            let (part, rest) = out.split_at_mut(size as usize);
            if let Some(number) = run.input {
                let (input, length) = &mut self.inputs[number];
                input.read_at((outer * *length + run.start as u64) * self.stride + within, part)?;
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

struct Cast<'a> {
    input: Box<dyn ByteSource + 'a>,
    from: Element,
    to: Element,
    stored: Vec<u8>,
    converted: Vec<u8>,
}

/// `reader`, with its values rounded to the nearest of the float type `to`.
pub(super) fn cast(reader: ArrayReader<'_>, to: Element) -> Result<ArrayReader<'_>> {
    let from = reader.element;
    if from == to {
        return Ok(reader);
    }
    if !from.is_float() {
        return Err(error!(Value, "expected floats, found {}", from.name()));
    }
    let header = ArrayHeader::new(to, &reader.form.shape);
    let input = reader.into_row_major()?;
    ArrayReader::new(
        Box::new(Cast { input, from, to, stored: Vec::new(), converted: Vec::new() }),
        header,
    )
}

impl ByteSource for Cast<'_> {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let length = out.len() / self.to.size();
        let stored = grow_to(&mut self.stored, length * self.from.size());
        self.input.read_at(offset / self.to.size() as u64 * self.from.size() as u64, stored)?;
        let array = Array::contiguous(stored, self.from, &[length])?;
        if self.to != Element::F16 {
            out.copy_from_slice(&staged(&array, self.to, &mut self.converted, true)?);
            return Ok(());
        }
        // The kernels write only the types that a tensor file can hold.
        let floats = staged(&array, Element::F32, &mut self.converted, true)?;
        for (half, float) in out.as_chunks_mut().0.iter_mut().zip(floats.as_chunks().0) {
            *half = half::f16::from_f32(f32::from_le_bytes(*float)).to_le_bytes();
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        self.input.verify()
    }
}
