//! Converts an array element by element into a row-major output, in the cheapest order.

use std::ops::Range;

use ttflat_support::{Result, parallel};

use crate::array::{Array, Element};
use crate::geometry::{Format, Geometry};
use crate::jobs::{Execution, split_range};
use crate::load::{RowLoader, Source, grow_to, row_pitch};
use crate::simd::{CACHE_LINE, Isa, Kernel, Lines, Transpose};
use crate::traverse::{EncodeRun, Encoder, Run, check_output, chunk_height, encode_all};

/// For a transposed input, how many elements of each line are read at a time. The converted
/// elements must stay in the L2 cache.
const TRANSPOSED_CHUNK_ROWS: usize = 4096;

/// For a transposed input, how many bytes of each output row are written at a time.
const WRITTEN_BYTES: usize = 128;

/// Converts an array, element by element, into a contiguous output. The input may be read with its
/// last two axes swapped, and [`Run::position`] counts elements in the order of reading.
pub(crate) struct Elementwise<'a> {
    array: Array<'a>,
    target: Element,
    /// Whether `array` is the caller's array with its last two axes swapped.
    is_swapped: bool,
}

/// A job of [`Elementwise`] on a transposed input: some rows of one output matrix.
struct TransposingJob<'a> {
    /// The index of the input line that becomes the output matrix's first column.
    first_line: usize,
    rows: Range<usize>,
    out: &'a mut [u8],
}

/// The buffers that one thread reuses from one [`TransposingJob`] to the next.
#[derive(Default)]
struct TransposingScratch {
    loader: RowLoader,
    offsets: Vec<Option<isize>>,
    results: Vec<u8>,
}

impl<'a> Elementwise<'a> {
    /// Chooses the order of reading. If a large array is transposed and the output type is smaller
    /// than the input type, it is cheaper to read in memory order and to transpose the results.
    pub fn new(array: &Array<'a>, target: Element) -> Self {
        let is_large =
            matches!(array.shape[..], [.., rows, columns] if rows >= 64 && columns >= 64);
        let shrinks = target.size() < array.element.size();
        if !(is_large && shrinks && array.has_contiguous_columns()) {
            return Self { array: array.coalesced(), target, is_swapped: false };
        }
        let rank = array.shape.len();
        let mut axes: Vec<_> = (0..rank).collect();
        axes.swap(rank - 2, rank - 1);
        Self { array: array.permuted(&axes), target, is_swapped: true }
    }

    /// How much [`Run::position`] grows for one step along `axis` of the original `shape`.
    pub fn positions_per_step(&self, shape: &[usize], axis: usize) -> usize {
        match shape.len() - axis {
            1 if self.is_swapped => shape[axis - 1],
            2 if self.is_swapped => 1,
            _ => shape[axis + 1..].iter().product(),
        }
    }

    /// Fills `out` by calling `encode` on each run of elements. The elements are first converted to
    /// the type `element`.
    pub fn encode(
        &self,
        element: Element,
        execution: Execution,
        out: &mut [u8],
        encode: &EncodeRun,
    ) -> Result<()> {
        let source = &Source { array: &self.array, element, pad: [0; 8] };
        let geometry = &Geometry::new(&self.array.shape, &[], None, Format::Plain(self.target))?;
        if self.is_swapped && !out.is_empty() {
            self.encode_swapped(source, geometry, execution, out, encode)
        } else {
            encode_all(source, geometry, execution, out, Encoder::Rows(encode))
        }
    }

    /// Does the work of [`Self::encode`] for a transposed input. Each row of `source` becomes a
    /// column of a matrix in `out`.
    fn encode_swapped(
        &self,
        source: &Source,
        geometry: &Geometry,
        execution: Execution,
        mut out: &mut [u8],
        encode: &EncodeRun,
    ) -> Result<()> {
        check_output(geometry, out)?;
        let array = &self.array;
        let level = execution.level;
        let size = self.target.size();
        let (all_lines, height) = geometry.matrix();
        let width = array.shape[array.shape.len() - 2];
        let threads =
            parallel::threads_for(execution.threads, all_lines * height * array.element.size())?;
        let chunk_rows =
            chunk_height(height, TRANSPOSED_CHUNK_ROWS, threads.div_ceil(all_lines / width));

        let mut jobs = Vec::new();
        for first_line in (0..all_lines).step_by(width) {
            for rows in split_range(0..height, chunk_rows) {
                let out = out.split_off_mut(..rows.len() * width * size).unwrap_or_default();
                jobs.push(TransposingJob { first_line, rows, out });
            }
        }
        parallel::map(threads, jobs, |scratch: &mut TransposingScratch, job| {
            let TransposingScratch { loader, offsets, results } = scratch;
            let TransposingJob { first_line, rows, out } = job;
            let pitch = row_pitch(rows.len() * size);
            for columns in split_range(0..width, WRITTEN_BYTES / size) {
                let results = grow_to(results, columns.len() * pitch);
                let line = first_line + columns.start;
                geometry.locate_rows(line..line + columns.len(), &array.strides, offsets);
                for (index, to) in results.chunks_mut(pitch).enumerate() {
                    let loaded =
                        loader.load(level, source, &offsets[index..=index], rows.clone())?;
                    encode(Run {
                        from: loaded.row(0),
                        to: &mut to[..rows.len() * size],
                        position: (line + index) * height + rows.start,
                        next: array.row_stride(),
                    });
                }
                let lines = Lines {
                    bytes: results,
                    origin: 0,
                    stride: pitch as isize,
                    count: columns.len(),
                    length: rows.len(),
                    size,
                };
                let out = &mut out[columns.start * size..];
                level.run(TransposeToMemory(Transpose { lines, out, pitch: width * size }));
            }
            Ok(())
        })?;
        Ok(())
    }
}

/// A [`Transpose`] whose output rows are far apart and not in cache. It transposes into a small
/// buffer first, so that it can write each output row in one piece.
struct TransposeToMemory<'a>(Transpose<'a>);

impl Kernel for TransposeToMemory<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        const ROWS: usize = 64;
        let Transpose { lines: all, out, pitch } = self.0;
        let row_bytes = all.count * all.size;
        let mut transposed = [[0; WRITTEN_BYTES]; ROWS];
        for rows in split_range(0..all.length, ROWS) {
            let lines = Lines { origin: all.at(0, rows.start), length: rows.len(), ..all };
            Transpose { lines, out: transposed.as_flattened_mut(), pitch: WRITTEN_BYTES }.run(isa);
            for (row, values) in rows.zip(&transposed) {
                let later_row = out.as_ptr().wrapping_add((row + ROWS) * pitch);
                isa.prefetch_all(later_row, row_bytes + CACHE_LINE);
                let out = &mut out[row * pitch..][..row_bytes];
                match out.as_chunks_mut::<WRITTEN_BYTES>() {
                    ([whole], _) => *whole = *values,
                    (_, part) => part.copy_from_slice(&values[..part.len()]),
                }
            }
        }
    }
}
