//! Maps an array, element by element, onto a contiguous one.

use std::ops::Range;

use crate::array::Array;
use crate::element::Element;
use crate::error::Result;
use crate::geometry::{Format, Geometry};
use crate::load::{RowLoader, Source, grow_to, pitch_for};
use crate::simd::{CACHE_LINE, Isa, Kernel, Lines, Transpose};
use crate::threads::{Execution, run_jobs, split_range};
use crate::traverse::{EncodeRun, Encoder, Run, band_height, check_output, encode_all};

/// The elements of each line of a transposed array that are read at a time. Their results must
/// stay in the L2 cache.
const BAND: usize = 4096;

/// The bytes of each output row that are written at a time, for a transposed array.
const WRITTEN_BYTES: usize = 128;

/// An array in the order in which it will be read. The positions of a [`Run`] count in that order.
pub(crate) struct Elementwise<'a> {
    array: Array<'a>,
    target: Element,
    /// Whether the last two axes of `array` are those of the original, swapped.
    is_swapped: bool,
}

/// Some rows of one output matrix, and the bytes for them.
struct Job<'a> {
    /// The line of the input that is the matrix's first column.
    first_line: usize,
    rows: Range<usize>,
    out: &'a mut [u8],
}

/// What one thread reuses from job to job.
#[derive(Default)]
struct Scratch {
    loader: RowLoader,
    offsets: Vec<Option<isize>>,
    results: Vec<u8>,
}

impl<'a> Elementwise<'a> {
    /// Chooses the order. If a large array is transposed and its results are smaller than its
    /// elements, it is cheaper to read it as it lies and to transpose the results.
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

    /// How many positions one step along `axis` is, for the original `shape`.
    pub fn positions_per_step(&self, shape: &[usize], axis: usize) -> usize {
        match shape.len() - axis {
            1 if self.is_swapped => shape[axis - 1],
            2 if self.is_swapped => 1,
            _ => shape[axis + 1..].iter().product(),
        }
    }

    /// Fills `out` with what `encode` makes of the elements, which it is given as `element`s.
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

    /// Makes each row of the source a column of one of the matrices in `out`.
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
        let threads = execution.threads_for(all_lines * height * array.element.size())?;
        let band = band_height(height, BAND, threads.div_ceil(all_lines / width));

        let mut jobs = Vec::new();
        for first_line in (0..all_lines).step_by(width) {
            for rows in split_range(0..height, band) {
                let out = out.split_off_mut(..rows.len() * width * size).unwrap_or_default();
                jobs.push(Job { first_line, rows, out });
            }
        }
        run_jobs(threads, jobs.into_iter(), |scratch: &mut Scratch, job| {
            let Scratch { loader, offsets, results } = scratch;
            let Job { first_line, rows, out } = job;
            let pitch = pitch_for(rows.len() * size);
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
        })
    }
}

/// A [`Transpose`] into rows that are far apart and not in cache. It writes each row in one piece.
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
