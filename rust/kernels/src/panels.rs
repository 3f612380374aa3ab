//! Walks an array in pieces that fit in cache, and hands them to an encoder on several threads.

use std::ops::Range;

use crate::dense::{EncodeRun, Run};
use crate::encode::{Column, TileEncoder};
use crate::geometry::GROUP;
use crate::simd::{Ahead, Lines};
use crate::stage::{Stage, adjacent};
use crate::threads::share;
use crate::{Array, Element, Execution, Format, Geometry, Level, Result, ensure};

/// The bytes of a staged piece, which must stay in the second cache.
pub(crate) const PANEL: usize = 256 << 10;

/// Elements in one thread's job.
pub(crate) const JOB: usize = 256 << 10;

/// The rows of a transposed array that are encoded together, in columns of faces.
const COLUMN_BAND: usize = 1024;

/// The same where they must be gathered into rows. With so few, a panel holds long rows.
const GATHER_BAND: usize = 64;

/// The bytes of each line that are turned at once. Sixteen times that stays in the first cache.
const TURNED_RUN: usize = 1024;

/// An array, and how the encoder wants to see it.
pub(crate) struct Source<'a> {
    pub array: &'a Array<'a>,
    pub element: Element,
    /// The bytes of the pad value, as an `element`.
    pub pad: [u8; 8],
}

impl Source<'_> {
    /// Whether the encoder can read the array's own rows.
    pub fn is_direct(&self) -> bool {
        self.array.has_plain_rows() && self.array.element == self.element
    }

    /// The elements in a staged piece.
    pub fn panel(&self) -> usize {
        PANEL / self.array.element.size().max(self.element.size())
    }
}

/// What turns staged rows into packed bytes.
#[derive(Clone, Copy)]
pub(crate) enum Encoder<'a> {
    Rows(&'a EncodeRun<'a>),
    Tiles(TileEncoder),
}

/// `range` in pieces of `step`.
pub(crate) fn pieces(
    range: Range<usize>,
    step: usize,
) -> impl Iterator<Item = Range<usize>> + Clone {
    range.clone().step_by(step).map(move |start| start..range.end.min(start + step))
}

/// How many of `height` rows of a transposed array to take together: about `wanted`, so that each
/// visit to a line reads a long run, but in as many bands as keep all threads busy.
pub(crate) fn band_height(height: usize, wanted: usize, threads: usize) -> usize {
    let bands = height.div_ceil(wanted).next_multiple_of(threads);
    height.div_ceil(bands).next_multiple_of(64).min(wanted)
}

pub(crate) fn check_output(geometry: &Geometry, out: &[u8]) -> Result<()> {
    let (expected, found) = (geometry.bytes(), out.len());
    ensure!(found == expected, "expected {expected} bytes for the output, found {found}");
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
    let ((height, width), size) = (geometry.matrix(), source.array.element.size());
    let unit_height = geometry.unit().0;
    let threads = execution.threads_for(out.len().max(height * width * size))?;
    let (row_stride, column_stride) = source.array.matrix_strides();
    let is_transposed = row_stride != 0 && row_stride.unsigned_abs() < column_stride.unsigned_abs();
    let by_columns = match encoder {
        Encoder::Tiles(tiles) => {
            Some(tiles).filter(|tiles| tiles.takes_columns() && source.array.has_plain_columns())
        }
        Encoder::Rows(_) => None,
    };

    let band = match by_columns {
        Some(_) => band_height(height, COLUMN_BAND, threads),
        None if is_transposed => band_height(height, GATHER_BAND, threads),
        None => (source.panel() / width).clamp(1, 1024),
    };
    let band = band.next_multiple_of(unit_height).min(height);
    // A job's output must be contiguous: whole strips, or a part of one.
    let job_rows = (JOB / width).max(1).next_multiple_of(band);
    let job_columns = if job_rows == unit_height { JOB / unit_height } else { width };

    let walk = Walk { source, geometry, level: execution.level, encoder };
    let jobs = pieces(0..height, job_rows)
        .flat_map(|rows| pieces(0..width, job_columns).map(move |columns| (rows.clone(), columns)))
        .map(|(rows, columns)| {
            let size = rows.len() / unit_height * walk.bytes_of(columns.len());
            (rows, columns, out.split_off_mut(..size).unwrap_or_default())
        });
    share(threads, jobs, |(stage, offsets): &mut (Stage, Vec<_>), (rows, columns, mut out)| {
        // Only the tiles on the right edge need padding, so they get a piece of their own.
        let edge = geometry.columns() - geometry.columns() % geometry.unit().1;
        let edge = edge.clamp(columns.start, columns.end);
        let (strip_bytes, inner) = (walk.bytes_of(columns.len()), columns.start..edge);
        for rows in pieces(rows, band) {
            geometry.locate_rows(rows.clone(), &source.array.strides, offsets);
            let (mut first_row, mut rest) = (rows.start, &offsets[..]);
            while !rest.is_empty() {
                // Strips that hold padding, or the end of one matrix, are left to the general way.
                let whole = by_columns.map(|_| adjacent(rest, size) / unit_height * unit_height);
                let count = whole.map_or(rest.len(), |count| count.max(unit_height));
                let offsets = rest.split_off(..count).unwrap_or_default();
                let out =
                    out.split_off_mut(..count / unit_height * strip_bytes).unwrap_or_default();
                let band = Band { first_row, offsets, strip_bytes };
                match by_columns.filter(|_| whole != Some(0)) {
                    Some(tiles) => walk.by_columns(stage, tiles, &band, inner.clone(), out)?,
                    None => walk.by_rows(stage, &band, inner.clone(), out)?,
                }
                walk.by_rows(
                    stage,
                    &band,
                    edge..columns.end,
                    &mut out[walk.bytes_of(inner.len())..],
                )?;
                first_row += count;
            }
        }
        Ok(())
    })
}

/// Whole strips of the padded matrix. A strip is one row of tiles, or one row.
struct Band<'a> {
    first_row: usize,
    /// Where each row lies in the array.
    offsets: &'a [Option<isize>],
    /// From one strip to the next in the output.
    strip_bytes: usize,
}

/// The two ways to encode some columns of a band. `out` starts at the first of them.
struct Walk<'a> {
    source: &'a Source<'a>,
    geometry: &'a Geometry,
    level: Level,
    encoder: Encoder<'a>,
}

impl Walk<'_> {
    fn bytes_of(&self, columns: usize) -> usize {
        let (_, width, bytes) = self.geometry.unit();
        columns / width * bytes
    }

    fn by_rows(
        &self,
        stage: &mut Stage,
        band: &Band,
        all: Range<usize>,
        out: &mut [u8],
    ) -> Result<()> {
        let (height, source) = (self.geometry.unit().0, self.source);
        let is_in_place = source.is_direct()
            && all.end <= self.geometry.columns()
            && !band.offsets.contains(&None);
        let step = if is_in_place { JOB / height } else { source.panel() / band.offsets.len() };
        for columns in pieces(all.clone(), (step / 32).max(1) * 32) {
            let panel = stage.load(self.level, source, band.offsets, columns.clone())?;
            let part =
                self.bytes_of(columns.start - all.start)..self.bytes_of(columns.end - all.start);
            let strips = out.chunks_mut(band.strip_bytes).map(|strip| &mut strip[part.clone()]);
            for (first, to) in (0..).step_by(height).zip(strips) {
                match self.encoder {
                    Encoder::Rows(encode) => {
                        let position =
                            (band.first_row + first) * self.geometry.width + columns.start;
                        let from = panel.row(first);
                        encode(Run { from, to, position, next: from.len() as isize });
                    }
                    Encoder::Tiles(tiles) => {
                        let mut rows: [&[u8]; 32] = [&[]; 32];
                        (0..height).for_each(|row| rows[row] = panel.row(first + row));
                        tiles.strip(&rows[..height], to);
                    }
                }
            }
        }
        Ok(())
    }

    /// For a transposed array. Sixteen of its lines are a column of faces, so they are read from
    /// end to end, in pieces that are turned and encoded within the first cache.
    fn by_columns(
        &self,
        stage: &mut Stage,
        tiles: TileEncoder,
        band: &Band,
        all: Range<usize>,
        out: &mut [u8],
    ) -> Result<()> {
        let (array, height) = (self.source.array, band.offsets.len());
        let (size, stride) = (array.element.size(), array.matrix_strides().1);
        let origin = array.origin.wrapping_add_signed(band.offsets[0].unwrap_or(0));
        let whole =
            Lines { bytes: array.bytes, origin, stride, count: GROUP, length: height, size };
        let piece = TURNED_RUN / size;
        for column in all.clone().step_by(GROUP) {
            let (first_tile, face) = tiles.locate_column(column - all.start);
            let next = whole.at(column + GROUP, 0) as isize;
            let mut ahead = Ahead::new(array.bytes, next, height * size, stride);
            for rows in pieces(0..height, piece) {
                let lines =
                    Lines { origin: whole.at(column, rows.start), length: rows.len(), ..whole };
                let row = rows.start >> tiles.tile.height().ilog2();
                tiles.column(Column {
                    groups: stage.turn(self.level, self.source, lines)?,
                    out: &mut out[row * band.strip_bytes + first_tile..],
                    strip_bytes: band.strip_bytes,
                    face,
                    ahead: &mut ahead,
                    size,
                });
            }
        }
        Ok(())
    }
}

/// Visits an array in order on this thread: each run of `element`s, and the position it starts at.
pub(crate) fn read_in_order(
    array: &Array,
    element: Element,
    visit: &mut dyn FnMut(&[u8], usize) -> Result<()>,
) -> Result<()> {
    let source = &Source { array: &array.coalesced(), element, pad: [0; 8] };
    let geometry = Geometry::new(&source.array.shape, &[], None, Format::Plain(element))?;
    let ((height, width), level) = (geometry.matrix(), Level::best());
    let (mut stage, mut offsets) = (Stage::default(), Vec::new());
    for row in 0..height * usize::from(width > 0) {
        geometry.locate_rows(row..row + 1, &source.array.strides, &mut offsets);
        for columns in pieces(0..width, source.panel()) {
            visit(
                stage.load(level, source, &offsets, columns.clone())?.row(0),
                row * width + columns.start,
            )?;
        }
    }
    Ok(())
}
