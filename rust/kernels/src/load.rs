//! Loads a small part of any array into cache, as contiguous, padded rows of one element type. This
//! module also has the functions that scan a whole array in order, such as `to_float64`.

use std::ops::Range;

use ttflat_support::{Result, allocate, cancel};

use crate::array::{Array, Element, unravel};
use crate::convert::{convert, to_f64};
use crate::geometry::{Format, Geometry};
use crate::jobs::split_range;
use crate::simd::{CACHE_LINE, Isa, Kernel, Level, Lines, Transpose};

/// How many bytes are loaded at once. This much data must fit in the L2 cache.
const LOAD_BYTES: usize = 256 << 10;

/// An input array, and the element type to convert it to for the encoder.
pub(crate) struct Source<'a> {
    pub array: &'a Array<'a>,
    pub element: Element,
    /// The pad value, converted to the type `element`. Only the first `element.size()` bytes are
    /// used.
    pub pad: [u8; 8],
}

impl Source<'_> {
    /// Whether the encoder can read the array's own rows, with no copy.
    pub fn is_usable_in_place(&self) -> bool {
        self.array.has_contiguous_rows() && self.array.element == self.element
    }

    /// How many elements to load at once.
    pub fn elements_per_load(&self) -> usize {
        LOAD_BYTES / self.array.element.size().max(self.element.size())
    }
}

/// Grows `buffer` if needed, and returns `size` bytes of it that start on a cache line.
pub(crate) fn grow_to(buffer: &mut Vec<u8>, size: usize) -> &mut [u8] {
    if buffer.len() < size + CACHE_LINE {
        buffer.resize(size + CACHE_LINE, 0);
    }
    let skip = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE;
    &mut buffer[skip..][..size]
}

/// The distance to keep between rows in a buffer, when each row has `bytes` bytes. Multiples of 256
/// are avoided, because a column's elements would then compete for a few cache sets.
pub(crate) fn row_pitch(bytes: usize) -> usize {
    if bytes.is_multiple_of(4 * CACHE_LINE) { bytes + CACHE_LINE } else { bytes }
}

/// Counts the leading `rows` whose offsets are exactly one element (`size` bytes) apart, as the
/// rows of a transposed array are.
pub(crate) fn count_adjacent(rows: &[Option<isize>], size: usize) -> usize {
    let Some(&Some(start)) = rows.first() else { return 0 };
    let expected = (start..).step_by(size);
    rows.iter().zip(expected).take_while(|&(row, offset)| *row == Some(offset)).count()
}

fn fill_with(out: &mut [u8], pad: &[u8]) {
    if pad.iter().all(|&byte| byte == 0) {
        return out.fill(0);
    }
    for element in out.chunks_exact_mut(pad.len()) {
        element.copy_from_slice(pad);
    }
}

/// The rows that [`RowLoader::load`] returns. They lie either in the array itself or in a buffer.
pub(crate) struct LoadedRows<'a> {
    bytes: &'a [u8],
    /// Each row's offset in the array, or `None` for a row of padding.
    offsets: &'a [Option<isize>],
    /// The offset of the first column, if `bytes` is the array itself rather than a buffer.
    origin: Option<usize>,
    /// The distance between rows, if `bytes` is a buffer.
    pitch: usize,
    row_bytes: usize,
    padding: &'a [u8],
}

impl<'a> LoadedRows<'a> {
    #[inline]
    pub fn row(&self, index: usize) -> &'a [u8] {
        let rest = match (self.offsets[index], self.origin) {
            (None, _) => self.padding,
            (Some(offset), Some(origin)) => &self.bytes[origin.wrapping_add_signed(offset)..],
            (Some(_), None) => &self.bytes[index * self.pitch..],
        };
        &rest[..self.row_bytes]
    }
}

/// Loads rows into scratch buffers. Each thread has its own loader. A buffer is allocated on first
/// use, so reading rows in place allocates nothing.
#[derive(Default)]
pub(crate) struct RowLoader {
    gathered: Vec<u8>,
    converted: Vec<u8>,
    padding: Vec<u8>,
}

impl RowLoader {
    /// Loads `columns` of the rows at `offsets`. Columns beyond the array's width get the pad
    /// value.
    pub fn load<'a>(
        &'a mut self,
        level: Level,
        source: &'a Source,
        offsets: &'a [Option<isize>],
        columns: Range<usize>,
    ) -> Result<LoadedRows<'a>> {
        let Source { array, element, .. } = *source;
        let size = array.element.size();
        let real_columns = array.columns().saturating_sub(columns.start).min(columns.len());
        let pad = &source.pad[..element.size()];
        let row_bytes = columns.len() * element.size();
        let first_column = array.column_stride().wrapping_mul(columns.start as isize);
        let origin = array.origin.wrapping_add_signed(first_column);

        if self.padding.len() < row_bytes && offsets.contains(&None) {
            self.padding.resize(row_bytes, 0);
            fill_with(&mut self.padding, pad);
        }
        let in_place = LoadedRows {
            bytes: array.bytes,
            offsets,
            origin: Some(origin),
            pitch: 0,
            row_bytes,
            padding: &self.padding,
        };
        if source.is_usable_in_place() && real_columns == columns.len() {
            return Ok(in_place);
        }

        let is_contiguous = array.has_contiguous_rows();
        let mut pitch = row_pitch(columns.len() * size);
        let mut bytes: &mut [u8] = &mut [];
        if !is_contiguous {
            bytes = grow_to(&mut self.gathered, offsets.len() * pitch);
            level.run(Gather { array, origin, offsets, columns: real_columns, out: bytes, pitch });
        }
        if is_contiguous || array.element != element {
            let converted = grow_to(&mut self.converted, offsets.len() * row_bytes);
            for (index, out) in converted.chunks_exact_mut(row_bytes).enumerate() {
                let row = match offsets[index] {
                    None => continue,
                    Some(_) if real_columns == 0 => continue,
                    Some(offset) if is_contiguous => {
                        &array.bytes[origin.wrapping_add_signed(offset)..]
                    }
                    Some(_) => &bytes[index * pitch..],
                };
                let from = &row[..real_columns * size];
                let to = &mut out[..real_columns * element.size()];
                convert(level, array.element, from, element, to)
                    .map_err(|cause| cause.into_error("an element", element))?;
            }
            bytes = converted;
            pitch = row_bytes;
        }
        if real_columns < columns.len() {
            for row in bytes.chunks_exact_mut(pitch) {
                fill_with(&mut row[real_columns * element.size()..row_bytes], pad);
            }
        }
        Ok(LoadedRows { bytes, origin: None, pitch, ..in_place })
    }

    /// Converts `lines` of the source's array to the source's element type.
    pub fn convert_lines(
        &mut self,
        level: Level,
        source: &Source,
        lines: Lines,
    ) -> Result<Lines<'_>> {
        let size = source.element.size();
        let pitch = row_pitch(lines.length * size);
        let bytes = grow_to(&mut self.converted, lines.count * pitch);
        for (line, to) in bytes.chunks_exact_mut(pitch).enumerate() {
            let to = &mut to[..lines.length * size];
            convert(level, source.array.element, lines.line(line), source.element, to)
                .map_err(|cause| cause.into_error("an element", source.element))?;
        }
        Ok(Lines {
            bytes,
            origin: 0,
            stride: pitch as isize,
            size,
            count: lines.count,
            length: lines.length,
        })
    }
}

/// The kernel that copies strided elements into little-endian rows that are `pitch` bytes apart.
struct Gather<'a> {
    array: &'a Array<'a>,
    origin: usize,
    offsets: &'a [Option<isize>],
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
        let Self { array, origin, offsets, columns, out, pitch } = self;
        let stride = array.column_stride();
        let mut first = 0;
        while first < offsets.len() && columns > 0 {
            let Some(offset) = offsets[first] else {
                first += 1;
                continue;
            };
            // Take the rows that start one element apart. Within those rows each column is
            // contiguous, so the columns can be read as lines.
            let rows = count_adjacent(&offsets[first..], SIZE);
            let lines = Lines {
                bytes: array.bytes,
                origin: origin.wrapping_add_signed(offset),
                stride,
                count: columns,
                length: rows,
                size: SIZE,
            };
            let out = &mut out[first * pitch..][..rows * pitch];
            if rows == 1 {
                gather_row::<SIZE>(lines, out);
            } else {
                gather_rows(isa, lines, out, pitch);
            }
            if array.big_endian {
                for row in out.chunks_exact_mut(pitch) {
                    swap_bytes::<SIZE>(&mut row[..columns * SIZE]);
                }
            }
            first += rows;
        }
    }
}

/// Gathers a single row, which consists of the first element of each line.
#[inline(always)]
fn gather_row<const SIZE: usize>(lines: Lines, out: &mut [u8]) {
    let elements = &mut out.as_chunks_mut::<SIZE>().0[..lines.count];
    if lines.stride == SIZE as isize {
        let row = &lines.bytes[lines.origin..][..lines.count * SIZE];
        return elements.as_flattened_mut().copy_from_slice(row);
    }
    for (column, element) in elements.iter_mut().enumerate() {
        element.copy_from_slice(&lines.bytes[lines.at(column, 0)..][..SIZE]);
    }
}

/// Transposes the lines into rows, sixteen lines at a time.
#[inline(always)]
fn gather_rows(isa: impl Isa, all: Lines, out: &mut [u8], pitch: usize) {
    const BLOCK: usize = 16;
    for block in split_range(0..all.count, BLOCK) {
        // The CPU's own prefetcher cannot predict the jump to the next lines.
        for line in block.end + BLOCK..block.end + 2 * BLOCK {
            let start = all.bytes.as_ptr().wrapping_add(all.at(line, 0));
            isa.prefetch_all(start, all.length * all.size + CACHE_LINE - 1);
        }
        let lines = Lines { origin: all.at(block.start, 0), count: block.len(), ..all };
        Transpose { lines, out: &mut out[block.start * all.size..], pitch }.run(isa);
    }
}

/// Reverses the bytes of each element. An integer byte swap is used because it vectorises, unlike
/// `slice::reverse`.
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

/// Reads all elements in row-major order, on the calling thread. `visit` receives each run of
/// elements, converted to the type `element`, and the flat index of the run's first element.
pub(crate) fn read_in_order(
    array: &Array,
    element: Element,
    visit: &mut dyn FnMut(&[u8], usize) -> Result<()>,
) -> Result<()> {
    if array.shape.contains(&0) {
        return Ok(());
    }
    let array = &array.coalesced();
    let source = &Source { array, element, pad: [0; 8] };
    let geometry = Geometry::new(&array.shape, &[], None, Format::Plain(element))?;
    let (height, width) = geometry.matrix();
    let level = Level::best();
    let mut loader = RowLoader::default();
    let mut offsets = Vec::new();
    for row in 0..height {
        geometry.locate_rows(row..row + 1, &array.strides, &mut offsets);
        for columns in split_range(0..width, source.elements_per_load()) {
            if row % 1024 == 0 || columns.len() > 1024 {
                cancel::check()?;
            }
            let position = row * width + columns.start;
            let rows = loader.load(level, source, &offsets, columns)?;
            visit(rows.row(0), position)?;
        }
    }
    Ok(())
}

/// All elements of `array` as float64, in row-major order.
pub fn to_float64(array: &Array) -> Result<Vec<f64>> {
    let count = array.shape.iter().fold(1_usize, |count, &length| count.saturating_mul(length));
    let mut values = allocate::zeroed(count)?;
    read_in_order(array, array.element, &mut |run, position| {
        to_f64(array.element, run, &mut values[position..]);
        Ok(())
    })?;
    Ok(values)
}

/// Checks that the integer type `target` can hold every element of `array`. The error gives the
/// index of the first element that does not fit.
///
/// [`pack`](crate::pack) refuses such an element too, but cannot report its index.
pub fn check_fit(array: &Array, target: Element) -> Result<()> {
    let mut converted = Vec::new();
    read_in_order(array, array.element, &mut |run, first| {
        converted.resize(run.len() / array.element.size() * target.size(), 0);
        let Err(element) = convert(Level::best(), array.element, run, target, &mut converted)
        else {
            return Ok(());
        };
        let index = unravel(first + element.position, &array.shape);
        Err(element.into_error(&format!("the element at {index:?}"), target))
    })
}
