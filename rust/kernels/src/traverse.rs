//! Splits an array into jobs for threads, and each job into chunks of rows that fit in cache. Each
//! chunk is loaded and passed to an encoder.

use std::ops::Range;

use ttflat_support::{Result, parallel};

use crate::block::GROUP;
use crate::encode::{FaceColumn, TileEncoder};
use crate::geometry::Geometry;
use crate::jobs::{Execution, JOB_ELEMENTS, split_range};
use crate::load::{RowLoader, Source, count_adjacent};
use crate::simd::{Level, Lines, Prefetcher};

/// The most rows of a transposed array that are encoded in one column of faces. Memory is fastest
/// when lines are read whole: lines of 14,336 bfloat16 take a quarter longer if they are halved.
const FACE_COLUMN_ROWS: usize = 16 << 10;

/// About how many elements of a transposed array one job handles. Nothing prefetches a job's first
/// lines, so these jobs are larger than others.
const FACE_COLUMN_JOB_ELEMENTS: usize = 16 * JOB_ELEMENTS;

/// The height of a row chunk when a transposed array must be gathered into rows. The height is
/// small so that a chunk of long rows fits in cache.
const GATHER_CHUNK_ROWS: usize = 64;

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
pub(crate) fn chunk_height(height: usize, wanted: usize, threads: usize) -> usize {
    let chunks = height.div_ceil(wanted).next_multiple_of(threads);
    height.div_ceil(chunks).next_multiple_of(64).min(wanted)
}

pub(crate) fn check_output(geometry: &Geometry, out: &[u8]) -> Result<()> {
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

    let traversal = Traversal { source, geometry, level: execution.level, encoder };
    if let Encoder::Tiles(tiles) = encoder
        && tiles.takes_face_columns()
        && array.has_contiguous_columns()
    {
        let jobs = traversal.column_jobs(threads, out);
        parallel::map(threads, jobs, |scratch, job| traversal.encode_columns(scratch, tiles, job))?;
        return Ok(());
    }

    let row_stride = array.row_stride().unsigned_abs();
    let is_transposed = row_stride != 0 && row_stride < array.column_stride().unsigned_abs();
    let chunk_rows = if is_transposed {
        chunk_height(height, GATHER_CHUNK_ROWS, threads)
    } else {
        (source.elements_per_load() / width).clamp(1, 1024)
    };
    let chunk_rows = chunk_rows.next_multiple_of(strip_height).min(height);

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
    parallel::map(threads, jobs, |scratch, job| traversal.encode_job(scratch, chunk_rows, job))?;
    Ok(())
}

/// A rectangle of the padded matrix, and the output bytes for it.
struct EncodeJob<'a> {
    rows: Range<usize>,
    columns: Range<usize>,
    out: &'a mut [u8],
}

/// Like an [`EncodeJob`], for a transposed array. This job is tall and narrow, so that it has whole
/// lines of the array, and its output is a piece of each strip.
struct ColumnJob<'a> {
    rows: Range<usize>,
    columns: Range<usize>,
    strips: Vec<&'a mut [u8]>,
}

/// The buffers that one thread reuses from one job to the next.
#[derive(Default)]
struct EncodeScratch {
    loader: RowLoader,
    offsets: Vec<Option<isize>>,
    faces: Vec<u8>,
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
}

impl Traversal<'_> {
    /// The packed size in bytes of a strip that is `columns` wide.
    fn strip_bytes(&self, columns: usize) -> usize {
        let unit = self.geometry.unit();
        columns / unit.width * unit.bytes
    }

    /// Divides `columns` into the whole tiles of the array and its right edge. Only the edge needs
    /// padding, so it is loaded separately.
    fn split_at_edge(&self, columns: Range<usize>) -> [Range<usize>; 2] {
        let width = self.source.array.columns();
        let edge = (width - width % self.geometry.unit().width).clamp(columns.start, columns.end);
        [columns.start..edge, edge..columns.end]
    }

    fn encode_job(
        &self,
        scratch: &mut EncodeScratch,
        chunk_rows: usize,
        job: EncodeJob,
    ) -> Result<()> {
        let EncodeScratch { loader, offsets, .. } = scratch;
        let strip_bytes = self.strip_bytes(job.columns.len());
        let [inner, edge] = self.split_at_edge(job.columns);
        let outputs = job.out.chunks_mut(chunk_rows / self.geometry.unit().height * strip_bytes);
        for (rows, out) in split_range(job.rows, chunk_rows).zip(outputs) {
            self.geometry.locate_rows(rows.clone(), &self.source.array.strides, offsets);
            let chunk = RowChunk { first_row: rows.start, offsets, strip_bytes };
            self.encode_rows(loader, &chunk, inner.clone(), out)?;
            let out = &mut out[self.strip_bytes(inner.len())..];
            self.encode_rows(loader, &chunk, edge.clone(), out)?;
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

    /// Cuts a transposed array into jobs, as they are needed.
    fn column_jobs<'o>(
        &self,
        threads: usize,
        out: &'o mut [u8],
    ) -> impl Iterator<Item = ColumnJob<'o>> {
        let (height, width) = self.geometry.matrix();
        let unit = self.geometry.unit();
        // A job has whole matrices, or else an equal share of one.
        let shape = &self.geometry.shape;
        let matrix = shape[shape.len() - 2].max(1).next_multiple_of(unit.height);
        let is_converted = self.source.array.element != self.source.element;
        let most =
            if is_converted { self.source.elements_per_load() / GROUP } else { FACE_COLUMN_ROWS };
        let job_rows = match matrix.div_ceil(most) {
            1 => (JOB_ELEMENTS / width).clamp(matrix, most) / matrix * matrix,
            shares => matrix.div_ceil(shares).next_multiple_of(unit.height),
        };
        let all_rows = split_range(0..height, matrix.max(job_rows))
            .flat_map(move |rows| split_range(rows, job_rows));
        let job_elements = FACE_COLUMN_JOB_ELEMENTS.min((height * width).div_ceil(threads));
        let shares = (job_rows * width).div_ceil(job_elements);
        let job_columns = width.div_ceil(shares).next_multiple_of(unit.width);

        let mut strips = out.chunks_mut(self.strip_bytes(width));
        all_rows.flat_map(move |rows| {
            let mut rest: Vec<_> = strips.by_ref().take(rows.len() / unit.height).collect();
            split_range(0..width, job_columns).map(move |columns| {
                let size = self.strip_bytes(columns.len());
                let pieces = rest.iter_mut().filter_map(|strip| strip.split_off_mut(..size));
                ColumnJob { rows: rows.clone(), columns, strips: pieces.collect() }
            })
        })
    }

    /// Does the work of [`Self::encode_job`] for a transposed array.
    fn encode_columns(
        &self,
        scratch: &mut EncodeScratch,
        tiles: TileEncoder,
        job: ColumnJob,
    ) -> Result<()> {
        let EncodeScratch { loader, offsets, faces } = scratch;
        let ColumnJob { rows, columns, mut strips } = job;
        let array = self.source.array;
        let height = tiles.tile.height();
        let [inner, edge] = self.split_at_edge(columns.clone());
        self.geometry.locate_rows(rows.clone(), &array.strides, offsets);
        let mut first = 0;
        while first < strips.len() {
            let adjacent =
                count_adjacent(&offsets[first * height..], array.element.size()) / height;
            if let (1.., Some(offset)) = (adjacent, offsets[first * height]) {
                let strips = &mut strips[first..][..adjacent];
                self.encode_face_columns(loader, faces, tiles, offset, inner.clone(), strips)?;
            }
            // The right edge is encoded by rows. So is a strip that has padding, or the end of a
            // matrix.
            let rest = if adjacent == 0 { &columns } else { &edge };
            let end = first + adjacent.max(1);
            for (index, strip) in
                (first..end).zip(&mut strips[first..]).filter(|_| !rest.is_empty())
            {
                let chunk = RowChunk {
                    first_row: rows.start + index * height,
                    offsets: &offsets[index * height..][..height],
                    strip_bytes: strip.len(),
                };
                let out = &mut strip[self.strip_bytes(rest.start - columns.start)..];
                self.encode_rows(loader, &chunk, rest.clone(), out)?;
            }
            first = end;
        }
        Ok(())
    }

    /// Encodes `columns` of adjacent rows, of which the first lies at `offset` in the array.
    /// Sixteen lines of the array make one column of faces.
    fn encode_face_columns(
        &self,
        loader: &mut RowLoader,
        buffer: &mut Vec<u8>,
        tiles: TileEncoder,
        offset: isize,
        columns: Range<usize>,
        strips: &mut [&mut [u8]],
    ) -> Result<()> {
        let array = self.source.array;
        let size = array.element.size();
        let stride = array.column_stride();
        let origin = array.origin.wrapping_add_signed(offset);
        let length = strips.len() * tiles.tile.height();
        let all = Lines { bytes: array.bytes, origin, stride, count: GROUP, length, size };
        for column in columns.clone().step_by(GROUP) {
            let mut lines = Lines { origin: all.at(column, 0), ..all };
            if array.element != self.source.element {
                lines = loader.convert_lines(self.level, self.source, lines)?;
            }
            let next_lines = all.at(column + GROUP, 0) as isize;
            tiles.encode_face_column(FaceColumn {
                lines,
                strips,
                tile_offset: self.strip_bytes(column - columns.start),
                face: column % tiles.tile.width() / GROUP,
                prefetcher: Prefetcher::new(array.bytes, next_lines, length * size, stride),
                buffer,
            });
        }
        Ok(())
    }
}
