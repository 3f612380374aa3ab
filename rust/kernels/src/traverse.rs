//! Splits an array into jobs for threads, and each job into chunks of rows that fit in cache. Each
//! chunk is loaded and passed to an encoder.

use std::ops::Range;

use ttflat_support::{Result, parallel};

use crate::array::{Array, Element};
use crate::block::GROUP;
use crate::encode::{FaceColumn, TileEncoder};
use crate::geometry::{Format, Geometry};
use crate::jobs::{Execution, JOB_ELEMENTS, split_range};
use crate::load::{RowLoader, Source, count_adjacent, grow_to, row_pitch};
use crate::simd::{CACHE_LINE, Isa, Kernel, Level, Lines, Prefetcher, Transpose};

/// The height of a row chunk when a transposed array is encoded in columns of faces.
const FACE_COLUMN_CHUNK_ROWS: usize = 1024;

/// The height of a row chunk when a transposed array must be gathered into rows. The height is
/// small so that a chunk of long rows fits in cache.
const GATHER_CHUNK_ROWS: usize = 64;

/// How many bytes of each line are transposed at once. Sixteen such lines fit in the L1 cache.
const TRANSPOSED_BYTES: usize = 1024;

/// A contiguous slice of input elements, and the output bytes that receive the converted values.
pub(crate) struct Run<'a> {
    pub from: &'a [u8],
    pub to: &'a mut [u8],
    /// The position of the first element in the whole array.
    pub position: usize,
    /// The distance in bytes from `from` to the run that will be read next. It is only a hint for
    /// prefetching.
    pub next: isize,
}

/// A function that converts one [`Run`].
pub(crate) type EncodeRun<'a> = dyn Fn(Run) + Sync + 'a;

/// Turns loaded rows into packed bytes: a function for row-major output, or a tile encoder.
#[derive(Clone, Copy)]
pub(crate) enum Encoder<'a> {
    Rows(&'a EncodeRun<'a>),
    Tiles(TileEncoder),
}

/// Chooses the height of the row chunks for a transposed array of `height` rows. The result is
/// close to `wanted`, so that each line is read in long runs, but is lowered if necessary to give
/// every thread a chunk.
fn chunk_height(height: usize, wanted: usize, threads: usize) -> usize {
    let chunks = height.div_ceil(wanted).next_multiple_of(threads);
    height.div_ceil(chunks).next_multiple_of(64).min(wanted)
}

fn check_output(geometry: &Geometry, out: &[u8]) -> Result<()> {
    ensure!(
        out.len() == geometry.bytes(),
        "expected {} bytes for the output, found {}",
        geometry.bytes(),
        out.len()
    );
    Ok(())
}

/// Fills `out` with the packed form of `source`.
pub(crate) fn encode_all(
    source: &Source,
    geometry: &Geometry,
    execution: Execution,
    mut out: &mut [u8],
    encoder: Encoder,
) -> Result<()> {
    check_output(geometry, out)?;
    if out.is_empty() {
        return Ok(());
    }
    let array = source.array;
    let (height, width) = geometry.matrix();
    let strip_height = geometry.unit().height;
    let threads = parallel::threads_for(
        execution.threads,
        out.len().max(height * width * array.element.size()),
    )?;

    let column_encoder = match encoder {
        Encoder::Tiles(tiles) if tiles.takes_face_columns() && array.has_contiguous_columns() => {
            Some(tiles)
        }
        _ => None,
    };
    let row_stride = array.row_stride().unsigned_abs();
    let is_transposed = row_stride != 0 && row_stride < array.column_stride().unsigned_abs();
    let chunk_rows = if column_encoder.is_some() {
        chunk_height(height, FACE_COLUMN_CHUNK_ROWS, threads)
    } else if is_transposed {
        chunk_height(height, GATHER_CHUNK_ROWS, threads)
    } else {
        (source.elements_per_load() / width).clamp(1, 1024)
    };
    let chunk_rows = chunk_rows.next_multiple_of(strip_height).min(height);
    let level = execution.level;
    let traversal = Traversal { source, geometry, level, encoder, column_encoder, chunk_rows };

    // A job's output must be contiguous, so a job is either whole strips or a part of one strip.
    let job_rows = (JOB_ELEMENTS / width).max(1).next_multiple_of(chunk_rows);
    let job_columns = if job_rows == strip_height { JOB_ELEMENTS / strip_height } else { width };
    let areas = split_range(0..height, job_rows).flat_map(|rows| {
        split_range(0..width, job_columns).map(move |columns| (rows.clone(), columns))
    });
    let jobs = areas.map(|(rows, columns)| {
        let size = rows.len() / strip_height * traversal.strip_bytes(columns.len());
        EncodeJob { rows, columns, out: out.split_off_mut(..size).unwrap_or_default() }
    });
    parallel::map(threads, jobs, |scratch, job| traversal.encode_job(scratch, job))?;
    Ok(())
}

/// A rectangle of the padded matrix, and the output bytes for it.
struct EncodeJob<'a> {
    rows: Range<usize>,
    columns: Range<usize>,
    out: &'a mut [u8],
}

/// The buffers that one thread reuses from one [`EncodeJob`] to the next.
#[derive(Default)]
struct EncodeScratch {
    loader: RowLoader,
    offsets: Vec<Option<isize>>,
}

/// Consecutive strips of the padded matrix that are encoded together.
struct RowChunk<'a> {
    first_row: usize,
    /// Each row's offset in the array, or `None` for a row of padding.
    offsets: &'a [Option<isize>],
    /// The distance in bytes from one strip to the next in the output.
    strip_bytes: usize,
}

/// The settings shared by all jobs of one call of `encode_all`.
struct Traversal<'a> {
    source: &'a Source<'a>,
    geometry: &'a Geometry,
    level: Level,
    encoder: Encoder<'a>,
    /// The tile encoder for `encode_columns`. It is `None` unless the array is transposed and can
    /// be encoded in columns of faces.
    column_encoder: Option<TileEncoder>,
    chunk_rows: usize,
}

impl Traversal<'_> {
    /// The packed size in bytes of a strip that is `columns` wide.
    fn strip_bytes(&self, columns: usize) -> usize {
        let unit = self.geometry.unit();
        columns / unit.width * unit.bytes
    }

    fn encode_job(&self, scratch: &mut EncodeScratch, job: EncodeJob) -> Result<()> {
        let EncodeScratch { loader, offsets } = scratch;
        let EncodeJob { rows, columns, mut out } = job;
        let array = self.source.array;
        let unit = self.geometry.unit();
        let strip_bytes = self.strip_bytes(columns.len());

        // Only the tiles on the right edge need padding, so they are loaded separately.
        let whole_tiles_end = array.columns() - array.columns() % unit.width;
        let inner = columns.start..whole_tiles_end.clamp(columns.start, columns.end);
        let edge = inner.end..columns.end;
        let edge_offset = self.strip_bytes(inner.len());

        for rows in split_range(rows, self.chunk_rows) {
            self.geometry.locate_rows(rows.clone(), &array.strides, offsets);
            let mut first_row = rows.start;
            let mut rest = &offsets[..];
            while !rest.is_empty() {
                let mut count = rest.len();
                let mut column_encoder = self.column_encoder;
                if column_encoder.is_some() {
                    count = count_adjacent(rest, array.element.size()) / unit.height * unit.height;
                }
                if count == 0 {
                    // This strip holds padding or the end of a matrix, so it is encoded by rows.
                    count = unit.height;
                    column_encoder = None;
                }
                let offsets = rest.split_off(..count).unwrap_or_default();
                let chunk = RowChunk { first_row, offsets, strip_bytes };
                let chunk_bytes = count / unit.height * strip_bytes;
                let out = out.split_off_mut(..chunk_bytes).unwrap_or_default();
                match column_encoder {
                    Some(tiles) => {
                        self.encode_columns(loader, tiles, &chunk, inner.clone(), out)?
                    }
                    None => self.encode_rows(loader, &chunk, inner.clone(), out)?,
                }
                self.encode_rows(loader, &chunk, edge.clone(), &mut out[edge_offset..])?;
                first_row += count;
            }
        }
        Ok(())
    }

    /// Encodes some columns of a row chunk, row by row. `out` starts at the first of those columns.
    fn encode_rows(
        &self,
        loader: &mut RowLoader,
        chunk: &RowChunk,
        all_columns: Range<usize>,
        out: &mut [u8],
    ) -> Result<()> {
        let strip_height = self.geometry.unit().height;
        let is_in_place = self.source.is_usable_in_place()
            && all_columns.end <= self.geometry.columns()
            && !chunk.offsets.contains(&None);
        let step = if is_in_place {
            JOB_ELEMENTS / strip_height
        } else {
            self.source.elements_per_load() / chunk.offsets.len()
        };
        for columns in split_range(all_columns.clone(), (step / 32).max(1) * 32) {
            let loaded = loader.load(self.level, self.source, chunk.offsets, columns.clone())?;
            let start = self.strip_bytes(columns.start - all_columns.start);
            let end = self.strip_bytes(columns.end - all_columns.start);
            for (index, strip) in out.chunks_mut(chunk.strip_bytes).enumerate() {
                let first = index * strip_height;
                let to = &mut strip[start..end];
                match self.encoder {
                    Encoder::Rows(encode) => {
                        let row = chunk.first_row + first;
                        let position = row * self.geometry.width + columns.start;
                        let from = loaded.row(first);
                        encode(Run { from, to, position, next: from.len() as isize });
                    }
                    Encoder::Tiles(tiles) => {
                        let rows = &mut [&[][..]; 32][..strip_height];
                        for (index, row) in rows.iter_mut().enumerate() {
                            *row = loaded.row(first + index);
                        }
                        tiles.encode_strip(rows, to);
                    }
                }
            }
        }
        Ok(())
    }

    /// Does the work of [`Self::encode_rows`] for a transposed array. Sixteen lines of such an
    /// array make one column of faces. The lines are read from end to end, in pieces that are small
    /// enough to be transposed and encoded in the L1 cache.
    fn encode_columns(
        &self,
        loader: &mut RowLoader,
        tiles: TileEncoder,
        chunk: &RowChunk,
        all_columns: Range<usize>,
        out: &mut [u8],
    ) -> Result<()> {
        let array = self.source.array;
        let height = chunk.offsets.len();
        let size = array.element.size();
        let stride = array.column_stride();
        let origin = array.origin.wrapping_add_signed(chunk.offsets[0].unwrap_or(0));
        let all = Lines { bytes: array.bytes, origin, stride, count: GROUP, length: height, size };
        let rows_at_once = TRANSPOSED_BYTES / size;
        for column in all_columns.clone().step_by(GROUP) {
            let (tile_offset, face) = tiles.locate_column(column - all_columns.start);
            let next_lines = all.at(column + GROUP, 0) as isize;
            let mut prefetcher = Prefetcher::new(array.bytes, next_lines, height * size, stride);
            for rows in split_range(0..height, rows_at_once) {
                let lines = Lines { origin: all.at(column, rows.start), length: rows.len(), ..all };
                let strip = rows.start >> tiles.tile.height().ilog2();
                tiles.encode_face_column(FaceColumn {
                    groups: loader.load_transposed(self.level, self.source, lines)?,
                    out: &mut out[strip * chunk.strip_bytes + tile_offset..],
                    strip_bytes: chunk.strip_bytes,
                    face,
                    prefetcher: &mut prefetcher,
                    element_size: size,
                });
            }
        }
        Ok(())
    }
}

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
