//! Walks an array in pieces that fit in cache, and hands them to an encoder on several threads.

use std::ops::Range;

use crate::stage::Stage;
use crate::{Array, Element, Execution, Format, Geometry, Level, Result, ensure};

/// Elements in a staged piece: 64 KiB of float32.
const PANEL: usize = 16 << 10;

/// Elements in one thread's job.
pub(crate) const JOB: usize = 256 << 10;

/// Rows in a piece of a transposed array, so that each visit to a line of it reads a long run.
const TRANSPOSED_ROWS: usize = 512;

/// An array, and how the encoder wants to see it.
pub(crate) struct Source<'a> {
    pub array: &'a Array<'a>,
    pub element: Element,
    /// The bytes of the pad value, as an `element`.
    pub pad: [u8; 8],
}

/// Takes the rows of a strip one unit high, the bytes for that strip, and the position of its
/// first element in the padded matrix.
pub(crate) type Encode<'a> = dyn Fn(&[&[u8]], &mut [u8], usize) + Sync + 'a;

/// `range` in pieces of `step`.
pub(crate) fn pieces(
    range: Range<usize>,
    step: usize,
) -> impl Iterator<Item = Range<usize>> + Clone {
    range.clone().step_by(step).map(move |start| start..range.end.min(start + step))
}

/// Fills `out` with the packed form of `source`.
pub(crate) fn encode_all(
    source: &Source,
    geometry: &Geometry,
    execution: Execution,
    mut out: &mut [u8],
    encode: &Encode,
) -> Result<()> {
    ensure!(
        out.len() == geometry.bytes(),
        "expected {} bytes for the output, found {}",
        geometry.bytes(),
        out.len()
    );
    if out.is_empty() {
        return Ok(());
    }
    let (height, width) = geometry.matrix();
    let (unit_height, unit_width, unit_bytes) = geometry.unit();
    let bytes_of = |columns: usize| columns / unit_width * unit_bytes;
    let (row_stride, column_stride) = source.array.matrix_strides();
    let is_transposed = row_stride != 0 && row_stride.unsigned_abs() < column_stride.unsigned_abs();

    let transposed_rows =
        if geometry.tile.is_some() { TRANSPOSED_ROWS } else { TRANSPOSED_ROWS / 4 };
    let panel_rows = if is_transposed { transposed_rows } else { (PANEL / width).min(1024) };
    let panel_rows = panel_rows.max(1).next_multiple_of(unit_height).min(height);
    let panel_columns = (PANEL / panel_rows).next_multiple_of(32);
    // A job's output must be contiguous: whole strips, or a part of one.
    let job_rows = (JOB / width).max(1).next_multiple_of(panel_rows);
    let job_columns = if job_rows == unit_height { JOB / unit_height } else { width };

    let work = out.len().max(height * width * source.array.element.size());
    let jobs = pieces(0..height, job_rows)
        .flat_map(|rows| pieces(0..width, job_columns).map(move |columns| (rows.clone(), columns)))
        .map(move |(rows, columns)| {
            let size = rows.len() / unit_height * bytes_of(columns.len());
            (rows, columns, out.split_off_mut(..size).unwrap_or_default())
        });
    // Only the tiles on the right edge need padding, so they get a piece of their own.
    let edge = geometry.columns() / unit_width * unit_width;
    let start = || (Stage::default(), Vec::new());
    execution.each(work, jobs, start, |(stage, offsets), (job_rows, job_columns, out)| {
        let edge = edge.clamp(job_columns.start, job_columns.end);
        let strip_bytes = bytes_of(job_columns.len());
        let bands = out.chunks_mut(panel_rows / unit_height * strip_bytes);
        for (rows, out) in pieces(job_rows, panel_rows).zip(bands) {
            geometry.locate_rows(rows.clone(), &source.array.strides, offsets);
            let inner = pieces(job_columns.start..edge, panel_columns);
            for columns in inner.chain(pieces(edge..job_columns.end, panel_columns)) {
                let panel = stage.load(execution.level, source, offsets, columns.clone())?;
                let part = bytes_of(columns.start - job_columns.start)
                    ..bytes_of(columns.end - job_columns.start);
                let mut strip: [&[u8]; 32] = [&[]; 32];
                for (first, out) in
                    (0..).step_by(unit_height).zip(out.chunks_exact_mut(strip_bytes))
                {
                    (0..unit_height).for_each(|row| strip[row] = panel.row(first + row));
                    let position = (rows.start + first) * width + columns.start;
                    encode(&strip[..unit_height], &mut out[part.clone()], position);
                }
            }
        }
        Ok(())
    })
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
        for columns in pieces(0..width, PANEL) {
            visit(
                stage.load(level, source, &offsets, columns.clone())?.row(0),
                row * width + columns.start,
            )?;
        }
    }
    Ok(())
}
