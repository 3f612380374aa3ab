//! Brings a small piece of any array into cache as contiguous, padded rows of one element type.

use std::ops::Range;

use crate::convert::convert;
use crate::panels::Source;
use crate::simd::{Isa, Kernel};
use crate::{Array, Level, Result};

/// One thread's buffers. They are allocated on first use, so the direct path needs none.
#[derive(Default)]
pub(crate) struct Stage {
    gathered: Vec<u8>,
    converted: Vec<u8>,
    padding: Vec<u8>,
}

fn sized(buffer: &mut Vec<u8>, size: usize) -> &mut [u8] {
    if buffer.len() < size {
        buffer.resize(size, 0);
    }
    &mut buffer[..size]
}

fn fill(out: &mut [u8], pad: &[u8]) {
    match pad.iter().all(|&byte| byte == 0) {
        true => out.fill(0),
        false => out.chunks_exact_mut(pad.len()).for_each(|element| element.copy_from_slice(pad)),
    }
}

/// The rows of a staged piece.
pub(crate) struct Panel<'a> {
    bytes: &'a [u8],
    rows: &'a [Option<isize>],
    /// Where the first column lies, when `bytes` is the array itself rather than a buffer.
    origin: Option<usize>,
    padding: &'a [u8],
}

impl<'a> Panel<'a> {
    #[inline]
    pub fn row(&self, index: usize) -> &'a [u8] {
        let size = self.padding.len();
        match (self.rows[index], self.origin) {
            (None, _) => self.padding,
            (Some(offset), Some(origin)) => {
                &self.bytes[origin.wrapping_add_signed(offset)..][..size]
            }
            (Some(_), None) => &self.bytes[index * size..][..size],
        }
    }
}

impl Stage {
    /// The `columns` of the rows at the offsets `rows`. Columns past the array's last are padding.
    pub fn load<'a>(
        &'a mut self,
        level: Level,
        source: &'a Source,
        rows: &'a [Option<isize>],
        columns: Range<usize>,
    ) -> Result<Panel<'a>> {
        let Source { array, element, .. } = *source;
        let (size, stride) = (array.element.size(), array.matrix_strides().1);
        let real =
            array.shape.last().map_or(1, |&n| n).saturating_sub(columns.start).min(columns.len());
        let (pad, row_bytes) = (&source.pad[..element.size()], columns.len() * element.size());
        let origin = array.origin.wrapping_add_signed(stride.wrapping_mul(columns.start as isize));
        if self.padding.len() < row_bytes {
            fill(sized(&mut self.padding, row_bytes), pad);
        }
        let padding = &self.padding[..row_bytes];

        let is_contiguous = stride == size as isize && !array.big_endian;
        if is_contiguous && array.element == element && real == columns.len() {
            return Ok(Panel { bytes: array.bytes, rows, origin: Some(origin), padding });
        }
        let pitch = columns.len() * size;
        if !is_contiguous {
            let out = sized(&mut self.gathered, rows.len() * pitch);
            level.run(Gather { array, origin, rows, columns: real, out, pitch });
        }
        let converts = is_contiguous || array.element != element;
        if converts && real > 0 {
            let staged =
                sized(&mut self.converted, rows.len() * row_bytes).chunks_exact_mut(row_bytes);
            for (index, (row, out)) in rows.iter().zip(staged).enumerate() {
                let from = match *row {
                    None => continue,
                    Some(offset) if is_contiguous => {
                        &array.bytes[origin.wrapping_add_signed(offset)..]
                    }
                    Some(_) => &self.gathered[index * pitch..],
                };
                convert(
                    level,
                    (array.element, &from[..real * size]),
                    (element, &mut out[..real * pad.len()]),
                )
                .map_err(|misfit| misfit.error("an element", element))?;
            }
        }
        let buffer = if converts { &mut self.converted } else { &mut self.gathered };
        let bytes = sized(buffer, rows.len() * row_bytes);
        if real < columns.len() {
            bytes
                .chunks_exact_mut(row_bytes)
                .for_each(|row| fill(&mut row[real * pad.len()..], pad));
        }
        Ok(Panel { bytes, rows, origin: None, padding })
    }
}

/// Copies strided elements into rows of `pitch` bytes, in little-endian order.
struct Gather<'a> {
    array: &'a Array<'a>,
    origin: usize,
    rows: &'a [Option<isize>],
    columns: usize,
    out: &'a mut [u8],
    pitch: usize,
}

impl Kernel for Gather<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        match self.array.element.size() {
            1 => self.gather::<1, 8>(
                isa,
                #[inline(always)]
                |rows| isa.transpose_bytes(rows),
            ),
            2 => self.gather::<2, 16>(
                isa,
                #[inline(always)]
                |rows| isa.transpose_halves(rows),
            ),
            4 => self.gather::<4, 32>(
                isa,
                #[inline(always)]
                |rows| isa.transpose_words(rows),
            ),
            _ => self.gather::<8, 64>(isa, |rows| {
                let element = |row: usize, byte: usize| rows[byte / 8][8 * row + byte % 8];
                std::array::from_fn(|row| std::array::from_fn(|byte| element(row, byte)))
            }),
        }
    }
}

impl Gather<'_> {
    /// `SIZE` is the bytes of an element, and `EIGHT` those of eight.
    #[inline(always)]
    fn gather<const SIZE: usize, const EIGHT: usize>(
        self,
        isa: impl Isa,
        transpose: impl Fn([[u8; EIGHT]; 8]) -> [[u8; EIGHT]; 8],
    ) {
        let Self { array, origin, rows, columns, out, pitch } = self;
        let (bytes, stride) = (array.bytes, array.matrix_strides().1);
        let at =
            |row: isize, column: usize| origin.wrapping_add_signed(row + column as isize * stride);
        let mut first = 0;
        while first < rows.len() {
            let Some(start) = rows[first] else {
                first += 1;
                continue;
            };
            // Rows that lie side by side, as in a transposed array, are taken eight by eight.
            let adjacent = |(index, row): &(usize, &Option<isize>)| {
                **row == Some(start + (index * SIZE) as isize)
            };
            let count = rows[first..].iter().enumerate().take_while(adjacent).count();
            let (block_rows, block_columns) = (count / 8 * 8, columns / 8 * 8);
            let out = &mut out[first * pitch..][..count * pitch];
            for column in (0..block_columns * usize::from(block_rows > 0)).step_by(8) {
                let lines: [&[[u8; EIGHT]]; 8] = std::array::from_fn(|line| {
                    bytes[at(start, column + line)..][..block_rows * SIZE].as_chunks().0
                });
                for (block, out) in out.chunks_exact_mut(8 * pitch).enumerate() {
                    if block % (64 / EIGHT) == 0 {
                        // The hardware cannot foresee the jump to the next eight lines.
                        (8..16).for_each(|line| {
                            isa.prefetch(
                                bytes,
                                at(start, column + line).wrapping_add(block * EIGHT),
                            )
                        });
                    }
                    let mut square = [[0; EIGHT]; 8];
                    (0..8).for_each(|line| square[line] = lines[line][block]);
                    for (line, values) in transpose(square).iter().enumerate() {
                        out[line * pitch + column * SIZE..][..EIGHT].copy_from_slice(values);
                    }
                }
            }
            for (index, out) in out.chunks_exact_mut(pitch).enumerate() {
                let elements = &mut out.as_chunks_mut::<SIZE>().0[..columns];
                let done = if index < block_rows { block_columns } else { 0 };
                for (column, element) in elements.iter_mut().enumerate().skip(done) {
                    element.copy_from_slice(&bytes[at(start, column) + index * SIZE..][..SIZE]);
                }
                if array.big_endian {
                    elements.iter_mut().for_each(|element| element.reverse());
                }
            }
            first += count;
        }
    }
}
