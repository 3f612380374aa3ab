//! Splits an array into jobs for threads and parts that fit in cache, and encodes each part.

use std::ops::Range;

use crate::block::GROUP;
use crate::encode::{FaceColumn, TileEncoder};
use crate::error::{Result, ensure};
use crate::geometry::Geometry;
use crate::load::{RowLoader, Source, count_adjacent};
use crate::simd::{Level, Lines, Prefetcher};
use crate::threads::{Execution, JOB_ELEMENTS, run_jobs, split_range};

/// The rows in a band of a transposed array that is encoded in columns of faces.
const FACE_COLUMN_BAND: usize = 1024;

/// The rows in a band of a transposed array that must be gathered into rows. They are few, so
/// that the rows that fit in cache are long.
const GATHER_BAND: usize = 64;

/// The bytes of each line that are transposed at once. Sixteen such lines stay in the L1 cache.
const TRANSPOSED_BYTES: usize = 1024;

/// Adjacent elements, and the bytes that they are to become.
pub(crate) struct Run<'a> {
    pub from: &'a [u8],
    pub to: &'a mut [u8],
    /// The position of the first element in the whole array.
    pub position: usize,
    /// The bytes from `from` to the run that will be read next. It is only a hint for prefetching.
    pub next: isize,
}

pub(crate) type EncodeRun<'a> = dyn Fn(Run) + Sync + 'a;

/// What turns loaded rows into packed bytes.
#[derive(Clone, Copy)]
pub(crate) enum Encoder<'a> {
    Rows(&'a EncodeRun<'a>),
    Tiles(TileEncoder),
}

/// How many of the `height` rows of a transposed array to put in a band. It is about `wanted`, so
/// that each line is read in long runs, but gives every thread a band.
pub(crate) fn band_height(height: usize, wanted: usize, threads: usize) -> usize {
    let bands = height.div_ceil(wanted).next_multiple_of(threads);
    height.div_ceil(bands).next_multiple_of(64).min(wanted)
}

pub(crate) fn check_output(geometry: &Geometry, out: &[u8]) -> Result<()> {
    ensure!(
        out.len() == geometry.bytes(),
        Shape,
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
    let threads = execution.threads_for(out.len().max(height * width * array.element.size()))?;

    let column_encoder = match encoder {
        Encoder::Tiles(tiles) if tiles.takes_face_columns() && array.has_contiguous_columns() => {
            Some(tiles)
        }
        _ => None,
    };
    let row_stride = array.row_stride().unsigned_abs();
    let is_transposed = row_stride != 0 && row_stride < array.column_stride().unsigned_abs();
    let band_rows = if column_encoder.is_some() {
        band_height(height, FACE_COLUMN_BAND, threads)
    } else if is_transposed {
        band_height(height, GATHER_BAND, threads)
    } else {
        (source.elements_per_load() / width).clamp(1, 1024)
    };
    let band_rows = band_rows.next_multiple_of(strip_height).min(height);
    let level = execution.level;
    let traversal = Traversal { source, geometry, level, encoder, column_encoder, band_rows };

    // A job's output must be contiguous: whole strips, or a part of one.
    let job_rows = (JOB_ELEMENTS / width).max(1).next_multiple_of(band_rows);
    let job_columns = if job_rows == strip_height { JOB_ELEMENTS / strip_height } else { width };
    let areas = split_range(0..height, job_rows).flat_map(|rows| {
        split_range(0..width, job_columns).map(move |columns| (rows.clone(), columns))
    });
    let jobs = areas.map(|(rows, columns)| {
        let size = rows.len() / strip_height * traversal.strip_bytes(columns.len());
        Job { rows, columns, out: out.split_off_mut(..size).unwrap_or_default() }
    });
    run_jobs(threads, jobs, |scratch, job| traversal.encode_job(scratch, job))
}

/// Some rows and columns of the padded matrix, and the bytes for them.
struct Job<'a> {
    rows: Range<usize>,
    columns: Range<usize>,
    out: &'a mut [u8],
}

/// What one thread reuses from job to job.
#[derive(Default)]
struct Scratch {
    loader: RowLoader,
    offsets: Vec<Option<isize>>,
}

/// Whole strips of the padded matrix.
struct Band<'a> {
    first_row: usize,
    /// Each row's offset in the array, or `None` for a row of padding.
    offsets: &'a [Option<isize>],
    /// The bytes from one strip to the next in the output.
    strip_bytes: usize,
}

/// What all the jobs of one call have in common.
struct Traversal<'a> {
    source: &'a Source<'a>,
    geometry: &'a Geometry,
    level: Level,
    encoder: Encoder<'a>,
    /// The encoder, if the array is transposed and can be encoded in columns of faces.
    column_encoder: Option<TileEncoder>,
    band_rows: usize,
}

impl Traversal<'_> {
    /// The packed size of so many columns of one strip.
    fn strip_bytes(&self, columns: usize) -> usize {
        let unit = self.geometry.unit();
        columns / unit.width * unit.bytes
    }

    fn encode_job(&self, scratch: &mut Scratch, job: Job) -> Result<()> {
        let Scratch { loader, offsets } = scratch;
        let Job { rows, columns, mut out } = job;
        let array = self.source.array;
        let unit = self.geometry.unit();
        let strip_bytes = self.strip_bytes(columns.len());

        // Only the tiles on the right edge need padding, so they are loaded by themselves.
        let whole_tiles_end = array.columns() - array.columns() % unit.width;
        let inner = columns.start..whole_tiles_end.clamp(columns.start, columns.end);
        let edge = inner.end..columns.end;
        let edge_offset = self.strip_bytes(inner.len());

        for rows in split_range(rows, self.band_rows) {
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
                    // This strip holds padding or the end of a matrix, so it goes by rows.
                    count = unit.height;
                    column_encoder = None;
                }
                let offsets = rest.split_off(..count).unwrap_or_default();
                let band = Band { first_row, offsets, strip_bytes };
                let band_bytes = count / unit.height * strip_bytes;
                let out = out.split_off_mut(..band_bytes).unwrap_or_default();
                match column_encoder {
                    Some(tiles) => self.encode_columns(loader, tiles, &band, inner.clone(), out)?,
                    None => self.encode_rows(loader, &band, inner.clone(), out)?,
                }
                self.encode_rows(loader, &band, edge.clone(), &mut out[edge_offset..])?;
                first_row += count;
            }
        }
        Ok(())
    }

    /// Encodes some columns of a band, row by row. `out` starts at the first of those columns.
    fn encode_rows(
        &self,
        loader: &mut RowLoader,
        band: &Band,
        all_columns: Range<usize>,
        out: &mut [u8],
    ) -> Result<()> {
        let strip_height = self.geometry.unit().height;
        let is_in_place = self.source.is_usable_in_place()
            && all_columns.end <= self.geometry.columns()
            && !band.offsets.contains(&None);
        let step = if is_in_place {
            JOB_ELEMENTS / strip_height
        } else {
            self.source.elements_per_load() / band.offsets.len()
        };
        for columns in split_range(all_columns.clone(), (step / 32).max(1) * 32) {
            let loaded = loader.load(self.level, self.source, band.offsets, columns.clone())?;
            let start = self.strip_bytes(columns.start - all_columns.start);
            let end = self.strip_bytes(columns.end - all_columns.start);
            for (index, strip) in out.chunks_mut(band.strip_bytes).enumerate() {
                let first = index * strip_height;
                let to = &mut strip[start..end];
                match self.encoder {
                    Encoder::Rows(encode) => {
                        let row = band.first_row + first;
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

    /// [`Self::encode_rows`] for a transposed array. Sixteen of its lines are a column of faces,
    /// so they are read from end to end, and transposed and encoded within the L1 cache.
    fn encode_columns(
        &self,
        loader: &mut RowLoader,
        tiles: TileEncoder,
        band: &Band,
        all_columns: Range<usize>,
        out: &mut [u8],
    ) -> Result<()> {
        let array = self.source.array;
        let height = band.offsets.len();
        let size = array.element.size();
        let stride = array.column_stride();
        let origin = array.origin.wrapping_add_signed(band.offsets[0].unwrap_or(0));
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
                    out: &mut out[strip * band.strip_bytes + tile_offset..],
                    strip_bytes: band.strip_bytes,
                    face,
                    prefetcher: &mut prefetcher,
                    element_size: size,
                });
            }
        }
        Ok(())
    }
}
