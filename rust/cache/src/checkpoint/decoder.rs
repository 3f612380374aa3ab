//! Decodes quantized weights as they are read: `(code - zero point) * scale`, in float32.
//!
//! Codes and scales are both read piece by piece, since the scales of one tensor of a large mixture
//! of experts would alone take hundreds of megabytes as floats.

use std::ops::Range;

use ttflat_kernels::{Array, Element};
use ttflat_support::Result;

use super::codes::Codes;
use super::entry::{ByteSource, Entry, Factor, Scaling};
use super::transposed::Transposed;
use crate::array::{at_least_2d, grow_to, in_order};

/// A float32 as little-endian bytes, which is how a [`ByteSource`] hands it over.
type Float = [u8; 4];

/// A function that opens the stored bytes of a tensor in row-major order.
type Open<'f> = &'f dyn Fn(&Entry) -> Result<Box<dyn ByteSource>>;

/// Reads the scales or zero points of a weight.
struct FactorReader {
    source: Box<dyn ByteSource>,
    /// The value of each byte, if the factors are codes and not of the type `element`.
    table: Option<[f32; 256]>,
    element: Element,
    /// For each axis of the weight, how many indices share one factor.
    block: Vec<usize>,
    /// For each axis of the weight, the number of factors along it.
    counts: Vec<usize>,
    /// The factors that were last loaded, and the first of their rows within its matrix.
    loaded: Vec<f32>,
    first_row: usize,
    stored: Vec<u8>,
    converted: Vec<u8>,
}

impl FactorReader {
    fn open(factor: &Factor, shape: &[usize], is_transposed: bool, open: Open) -> Result<Self> {
        let entry = &factor.tensor.entry;
        let block = at_least_2d(&factor.block);
        let counts: Vec<_> =
            shape.iter().zip(&block).map(|(length, block)| length.div_ceil(*block)).collect();
        let mut source = open(entry)?;
        if let (true, [.., rows, columns]) = (is_transposed, &counts[..]) {
            source = Box::new(Transposed::new(source, *rows, *columns));
        }
        Ok(Self {
            source,
            table: factor.fp8.map(|fp8| Codes::Fp8(fp8).table()),
            element: if factor.fp8.is_some() { Element::U8 } else { entry.header.element()? },
            block,
            counts,
            loaded: Vec::new(),
            first_row: 0,
            stored: Vec::new(),
            converted: Vec::new(),
        })
    }

    /// Loads the factors for `rows` of one matrix of a weight of the shape `shape`. Matrices are
    /// numbered in row-major order of the leading axes.
    fn load(&mut self, shape: &[usize], matrix: usize, rows: &Range<usize>) -> Result<()> {
        let row_axis = shape.len() - 2;
        let width = self.counts[row_axis + 1];
        self.first_row = rows.start / self.block[row_axis];
        let count = ((rows.end - 1) / self.block[row_axis] + 1 - self.first_row) * width;
        let mut first = self.first_row * width;
        let mut stride = self.counts[row_axis] * width;
        let mut rest = matrix;
        for axis in (0..row_axis).rev() {
            first += rest % shape[axis] / self.block[axis] * stride;
            stride *= self.counts[axis];
            rest /= shape[axis];
        }
        let stored = grow_to(&mut self.stored, count * self.element.size());
        self.source.read_at((first * self.element.size()) as u64, stored)?;
        self.loaded.clear();
        if let Some(table) = &self.table {
            self.loaded.extend(stored.iter().map(|&code| table[usize::from(code)]));
        } else {
            let array = Array::contiguous(stored, self.element, &[count])?;
            let floats = in_order(&array, Element::F32, &mut self.converted, true)?;
            self.loaded.extend(floats.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        }
        Ok(())
    }

    /// Combines each of `values` with its factor. The values start at `column` of `row`, which must
    /// be among the loaded rows.
    fn apply(&self, row: usize, column: usize, values: &mut [Float], by: impl Fn(f32, f32) -> f32) {
        let last = self.block.len() - 1;
        let (block, width) = (self.block[last], self.counts[last]);
        let factors = &self.loaded[(row / self.block[last - 1] - self.first_row) * width..];
        let factors = &factors[column / block..];
        let update = |value: &mut Float, factor| {
            *value = by(f32::from_le_bytes(*value), factor).to_le_bytes();
        };
        if block == 1 {
            return values.iter_mut().zip(factors).for_each(|(value, &one)| update(value, one));
        }
        let (first, rest) = values.split_at_mut((block - column % block).min(values.len()));
        for (run, &factor) in [first].into_iter().chain(rest.chunks_mut(block)).zip(factors) {
            run.iter_mut().for_each(|value| update(value, factor));
        }
    }
}

/// A source of the float32 values of a quantized weight, in row-major order.
pub(super) struct Decoder {
    source: Box<dyn ByteSource>,
    codes: Codes,
    table: [f32; 256],
    shape: Vec<usize>,
    zero_point: Option<FactorReader>,
    scale: Option<FactorReader>,
    /// The scale of the scales, which is the same throughout a matrix.
    global_scale: Option<FactorReader>,
    global_scale_divides: bool,
    buffer: Vec<u8>,
}

impl Decoder {
    /// Decodes `source`, which has codes of the shape `shape` and no scales.
    pub fn unscaled(source: Box<dyn ByteSource>, codes: Codes, shape: &[usize]) -> Self {
        Self {
            source,
            codes,
            table: codes.table(),
            shape: at_least_2d(shape),
            zero_point: None,
            scale: None,
            global_scale: None,
            global_scale_divides: false,
            buffer: Vec::new(),
        }
    }

    /// Decodes a weight of the shape `shape` from the tensors of `scaling`.
    pub fn scaled(scaling: &Scaling, shape: &[usize], open: Open) -> Result<Self> {
        let shape = at_least_2d(shape);
        let mut source = open(&scaling.stored.entry)?;
        if let (true, [.., rows, columns]) = (scaling.is_transposed, &shape[..]) {
            source = Box::new(Transposed::new(source, rows / 2, *columns));
        }
        let reader = |factor| FactorReader::open(factor, &shape, scaling.is_transposed, open);
        Ok(Self {
            zero_point: scaling.zero_point.as_ref().map(reader).transpose()?,
            scale: Some(reader(&scaling.scale)?),
            global_scale: scaling.global_scale.as_ref().map(reader).transpose()?,
            global_scale_divides: scaling.global_scale_divides,
            ..Self::unscaled(source, scaling.codes, &shape)
        })
    }

    /// The offset of the byte that has the code at `column` of `row`. Rows count through all
    /// matrices.
    fn offset_of(&self, row: usize, column: usize) -> usize {
        let width = self.shape[self.shape.len() - 1];
        match self.codes {
            Codes::Fp4ByColumns => (row * width + column) / 2,
            Codes::Fp4ByRows => row / 2 * width + column,
            _ => row * width + column,
        }
    }

    /// Looks up the codes that start at `column` of `row`, and at the start of `bytes`.
    fn look_up(&self, row: usize, column: usize, mut bytes: &[u8], mut out: &mut [Float]) {
        let value = |byte: u8| self.table[usize::from(byte)].to_le_bytes();
        if self.codes != Codes::Fp4ByColumns {
            let shift = if self.codes == Codes::Fp4ByRows { row % 2 * 4 } else { 0 };
            return out.iter_mut().zip(bytes).for_each(|(out, byte)| *out = value(byte >> shift));
        }
        if column % 2 == 1 {
            out[0] = value(bytes[0] >> 4);
            (bytes, out) = (&bytes[1..], &mut out[1..]);
        }
        let (pairs, odd) = out.as_chunks_mut::<2>();
        for (pair, &byte) in pairs.iter_mut().zip(bytes) {
            *pair = [value(byte), value(byte >> 4)];
        }
        if let [last] = odd {
            *last = value(bytes[pairs.len()]);
        }
    }

    fn load_factors(&mut self, matrix: usize, rows: &Range<usize>) -> Result<()> {
        let readers = [&mut self.zero_point, &mut self.scale, &mut self.global_scale];
        for reader in readers.into_iter().flatten() {
            reader.load(&self.shape, matrix, rows)?;
        }
        // The libraries combine the two scales first, and the order decides the last bit.
        if let Some((scale, global)) = self.scale.as_mut().zip(self.global_scale.as_ref()) {
            let global = global.loaded[0];
            for scale in &mut scale.loaded {
                *scale = if self.global_scale_divides { *scale / global } else { *scale * global };
            }
        }
        Ok(())
    }

    /// Fills `out` with the values of one matrix, from its element numbered `start`.
    fn decode(&mut self, matrix: usize, start: usize, mut out: &mut [Float]) -> Result<()> {
        let [height, width] = [2, 1].map(|back| self.shape[self.shape.len() - back]);
        let last = start + out.len() - 1;
        let rows = start / width..last / width + 1;
        self.load_factors(matrix, &rows)?;

        let above = matrix * height;
        // Two rows can share their bytes, so a read of several rows then takes them whole.
        let needs_whole_rows = self.codes == Codes::Fp4ByRows && rows.len() > 1;
        let [from, to] =
            if needs_whole_rows { [0, width - 1] } else { [start % width, last % width] };
        let first_byte = self.offset_of(above + rows.start, from);
        let size = self.offset_of(above + rows.end - 1, to) + 1 - first_byte;
        self.source.read_at(first_byte as u64, grow_to(&mut self.buffer, size))?;

        let mut column = start % width;
        for row in rows {
            let values;
            (values, out) = out.split_at_mut((width - column).min(out.len()));
            let bytes = &self.buffer[self.offset_of(above + row, column) - first_byte..];
            self.look_up(row, column, bytes, values);
            if let Some(zero_point) = &self.zero_point {
                zero_point.apply(row, column, values, |value, zero| value - zero);
            }
            if let Some(scale) = &self.scale {
                scale.apply(row, column, values, |value, scale| value * scale);
            }
            column = 0;
        }
        Ok(())
    }
}

impl ByteSource for Decoder {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let matrix_size = ttflat_tensor::element_count(&self.shape[self.shape.len() - 2..]);
        let mut position = (offset / 4) as usize;
        let mut out = out.as_chunks_mut().0;
        while !out.is_empty() {
            let start = position % matrix_size;
            let values;
            (values, out) = out.split_at_mut((matrix_size - start).min(out.len()));
            self.decode(position / matrix_size, start, values)?;
            position += values.len();
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        let readers = [&self.zero_point, &self.scale, &self.global_scale];
        readers.into_iter().flatten().try_for_each(|reader| reader.source.verify())?;
        self.source.verify()
    }
}
