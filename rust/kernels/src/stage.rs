//! Brings a small piece of any array into cache as contiguous, padded rows of one element type.

use std::ops::Range;

use crate::convert::convert;
use crate::panels::{Source, pieces};
use crate::simd::{Isa, Kernel, LINE, Lines, Turn};
use crate::{Array, Level, Result};

/// One thread's buffers. They are allocated on first use, so the direct path needs none.
#[derive(Default)]
pub(crate) struct Stage {
    gathered: Vec<u8>,
    converted: Vec<u8>,
    padding: Vec<u8>,
}

/// `size` bytes of `buffer` that start a cache line. They keep what they held unless it grows.
pub(crate) fn sized(buffer: &mut Vec<u8>, size: usize) -> &mut [u8] {
    if buffer.len() < size + LINE {
        buffer.resize(size + LINE, 0);
    }
    let skip = buffer.as_ptr().addr().wrapping_neg() % LINE;
    &mut buffer[skip..][..size]
}

/// A distance between rows of `bytes` at which a column does not crowd into few sets of the cache.
pub(crate) fn pitch_for(bytes: usize) -> usize {
    if bytes.is_multiple_of(4 * LINE) { bytes + LINE } else { bytes }
}

/// How many of `rows`, from the first on, lie side by side as in a transposed array.
pub(crate) fn adjacent(rows: &[Option<isize>], size: usize) -> usize {
    let Some(&Some(start)) = rows.first() else { return 0 };
    rows.iter().zip((start..).step_by(size)).take_while(|&(row, at)| *row == Some(at)).count()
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
    pitch: usize,
    row_bytes: usize,
    padding: &'a [u8],
}

impl<'a> Panel<'a> {
    #[inline]
    pub fn row(&self, index: usize) -> &'a [u8] {
        let size = self.row_bytes;
        match (self.rows[index], self.origin) {
            (None, _) => &self.padding[..size],
            (Some(offset), Some(origin)) => {
                &self.bytes[origin.wrapping_add_signed(offset)..][..size]
            }
            (Some(_), None) => &self.bytes[index * self.pitch..][..size],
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
        if self.padding.len() < row_bytes && rows.contains(&None) {
            self.padding.resize(row_bytes, 0);
            fill(&mut self.padding, pad);
        }
        let padding = &self.padding;
        let mut panel =
            Panel { bytes: array.bytes, rows, origin: Some(origin), pitch: 0, row_bytes, padding };
        if source.is_direct() && real == columns.len() {
            return Ok(panel);
        }

        let (is_contiguous, pitch) = (array.has_plain_rows(), pitch_for(columns.len() * size));
        let gathered = sized(&mut self.gathered, rows.len() * pitch * usize::from(!is_contiguous));
        if !is_contiguous {
            level.run(Gather { array, origin, rows, columns: real, out: gathered, pitch });
        }
        let (bytes, pitch) = if is_contiguous || array.element != element {
            let converted = sized(&mut self.converted, rows.len() * row_bytes);
            for (index, out) in converted.chunks_exact_mut(row_bytes).enumerate() {
                let from = match rows[index].filter(|_| real > 0) {
                    None => continue,
                    Some(offset) if is_contiguous => {
                        &array.bytes[origin.wrapping_add_signed(offset)..]
                    }
                    Some(_) => &gathered[index * pitch..],
                };
                convert(
                    level,
                    (array.element, &from[..real * size]),
                    (element, &mut out[..real * pad.len()]),
                )
                .map_err(|misfit| misfit.error("an element", element))?;
            }
            (converted, row_bytes)
        } else {
            (gathered, pitch)
        };
        if real < columns.len() {
            bytes
                .chunks_exact_mut(pitch)
                .for_each(|row| fill(&mut row[real * pad.len()..row_bytes], pad));
        }
        (panel.bytes, panel.origin, panel.pitch) = (bytes, None, pitch);
        Ok(panel)
    }

    /// Each of `lines` as a column of contiguous rows, in the type that `source` asks for.
    pub fn turn(&mut self, level: Level, source: &Source, lines: Lines) -> Result<&[u8]> {
        let (from, to) = (source.array.element, source.element);
        let out = sized(&mut self.gathered, lines.count * lines.length * lines.size);
        level.run(Turn { lines, out, pitch: lines.count * lines.size });
        if from == to {
            return Ok(out);
        }
        let converted = sized(&mut self.converted, lines.count * lines.length * to.size());
        convert(level, (from, out), (to, converted)).map_err(|m| m.error("an element", to))?;
        Ok(converted)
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
            1 => self.gather::<1>(isa),
            2 => self.gather::<2>(isa),
            4 => self.gather::<4>(isa),
            _ => self.gather::<8>(isa),
        }
    }
}

impl Gather<'_> {
    #[inline(always)]
    fn gather<const SIZE: usize>(self, isa: impl Isa) {
        const BLOCK: usize = 16;
        let Self { array, origin, rows, columns, out, pitch } = self;
        let (bytes, stride) = (array.bytes, array.matrix_strides().1);
        let mut first = 0;
        while first < rows.len() && columns > 0 {
            let Some(start) = rows[first] else {
                first += 1;
                continue;
            };
            let (origin, length) =
                (origin.wrapping_add_signed(start), adjacent(&rows[first..], SIZE));
            let all = Lines { bytes, origin, stride, count: columns, length, size: SIZE };
            let out = &mut out[first * pitch..][..length * pitch];
            if length == 1 {
                let elements = &mut out.as_chunks_mut::<SIZE>().0[..columns];
                if stride == SIZE as isize {
                    elements.as_flattened_mut().copy_from_slice(&bytes[origin..][..columns * SIZE]);
                } else {
                    for (column, element) in elements.iter_mut().enumerate() {
                        element.copy_from_slice(&bytes[all.at(column, 0)..][..SIZE]);
                    }
                }
            } else {
                for part in pieces(0..columns, BLOCK) {
                    // The hardware cannot foresee the jump to the next lines.
                    for line in part.end + BLOCK..part.end + 2 * BLOCK {
                        let start = bytes.as_ptr().wrapping_add(all.at(line, 0));
                        isa.prefetch_all(start, length * SIZE + LINE - 1);
                    }
                    let lines = Lines { origin: all.at(part.start, 0), count: part.len(), ..all };
                    Turn { lines, out: &mut out[part.start * SIZE..], pitch }.run(isa);
                }
            }
            for row in out.chunks_exact_mut(pitch).filter(|_| array.big_endian) {
                swap_bytes::<SIZE>(&mut row[..columns * SIZE]);
            }
            first += length;
        }
    }
}

/// Integers are swapped by whole vectors, which reversed arrays of bytes are not.
#[inline(always)]
fn swap_bytes<const SIZE: usize>(bytes: &mut [u8]) {
    macro_rules! swap {
        ($integer:ty) => {
            for element in bytes.as_chunks_mut().0 {
                *element = <$integer>::from_be_bytes(*element).to_le_bytes();
            }
        };
    }
    match SIZE {
        2 => swap!(u16),
        4 => swap!(u32),
        8 => swap!(u64),
        _ => {}
    }
}
