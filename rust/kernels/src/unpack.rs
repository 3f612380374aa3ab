//! Decodes, untiles and drops the padding in one pass.

use std::ops::Range;

use crate::array::{Array, contiguous_strides};
use crate::convert::convert;
use crate::decode::DecodeStrip;
use crate::element::Element;
use crate::error::{Result, ensure};
use crate::geometry::{Format, Geometry};
use crate::simd::Level;
use crate::threads::{Execution, JOB_ELEMENTS, run_jobs, split_range};

/// The columns that are decoded together, so that their tiles stay in cache from row to row.
const COLUMNS_AT_ONCE: usize = 4096;

/// A contiguous array, and the place in it that a tensor is to fill.
#[derive(Debug)]
pub struct Destination<'a> {
    /// The whole array.
    pub bytes: &'a mut [u8],
    /// Its type: that of the packed tensor or, for any float format, float32 or bfloat16.
    pub element: Element,
    /// Its shape.
    pub shape: &'a [usize],
    /// The indices of the tensor's first element: zeros, unless it is one shard of the array.
    pub start: &'a [usize],
}

/// Decodes `packed`, which has [`Geometry::bytes`] bytes, into `to`.
pub fn unpack(
    packed: &[u8],
    geometry: &Geometry,
    to: Destination,
    execution: Execution,
) -> Result<()> {
    let format = geometry.format;
    let element = to.element;
    let is_float = matches!(format, Format::Block(_) | Format::Plain(Element::F32 | Element::Bf16));
    ensure!(
        format == Format::Plain(element)
            || (is_float && matches!(element, Element::F32 | Element::Bf16)),
        Type,
        "this tensor cannot be unpacked to {}",
        element.name()
    );
    ensure!(
        packed.len() == geometry.bytes(),
        Shape,
        "expected {} packed bytes, found {}",
        geometry.bytes(),
        packed.len()
    );
    let whole = Array::contiguous(to.bytes, element, to.shape)?;
    let origin = whole.part(to.start, &geometry.shape)?.origin;
    if geometry.shape.contains(&0) {
        return Ok(());
    }
    let out = &mut to.bytes[origin..];
    if geometry.is_dense() && to.shape == geometry.shape {
        // Nothing moves, so the tensor can be converted as one long row.
        let geometry = &Geometry::new(&[to.shape.iter().product()], &[], None, format)?;
        let strides = &[element.size() as isize];
        return Unpacker { packed, geometry, element, strides }.run(out, execution);
    }
    let strides = &contiguous_strides(to.shape, element.size());
    Unpacker { packed, geometry, element, strides }.run(out, execution)
}

struct Unpacker<'a> {
    packed: &'a [u8],
    geometry: &'a Geometry,
    element: Element,
    strides: &'a [isize],
}

/// Some rows and columns, and the part of the output that begins with their first element.
struct Job<'a> {
    rows: Range<usize>,
    columns: Range<usize>,
    /// The offset of the first row that is not padding.
    first: isize,
    out: &'a mut [u8],
}

impl Unpacker<'_> {
    fn run(&self, mut out: &mut [u8], execution: Execution) -> Result<()> {
        let geometry = self.geometry;
        let size = self.element.size();
        let columns = geometry.columns();
        let real_rows: usize = geometry.shape.iter().rev().skip(1).product();
        let job_rows = (JOB_ELEMENTS / geometry.width).clamp(1, 4096);
        let job_rows = job_rows.next_multiple_of(geometry.unit().height);
        // A job's output must be contiguous, so only a single row can be cut into columns.
        let job_columns = if job_rows == 1 || real_rows == 1 { JOB_ELEMENTS } else { columns };

        let mut jobs = Vec::new();
        for rows in split_range(0..geometry.height, job_rows) {
            let Some(first) = geometry.first_row(rows.clone(), self.strides) else { continue };
            for columns in split_range(0..columns, job_columns) {
                jobs.push(Job { rows: rows.clone(), columns, first, out: &mut [] });
            }
        }
        for job in jobs.iter_mut().rev() {
            let start = job.first as usize + job.columns.start * size;
            job.out = out.split_off_mut(start..).unwrap_or_default();
        }
        let threads = execution.threads_for(self.packed.len().max(real_rows * columns * size))?;
        run_jobs(threads, jobs.into_iter(), |offsets, job| {
            geometry.locate_rows(job.rows.clone(), self.strides, offsets);
            for offset in offsets.iter_mut().flatten() {
                *offset -= job.first;
            }
            self.decode(job, offsets, execution.level);
            Ok(())
        })
    }

    /// `offsets` says where each of the job's rows goes in its output.
    fn decode(&self, job: Job, offsets: &[Option<isize>], level: Level) {
        let Self { geometry, element, .. } = *self;
        let format = geometry.format;
        let unit = geometry.unit();
        let strip_bytes = geometry.width / unit.width * unit.bytes;
        let packed = &self.packed[job.rows.start / unit.height * strip_bytes..];
        let step = if geometry.tile.is_some() { COLUMNS_AT_ONCE } else { JOB_ELEMENTS };
        for (offsets, strip) in offsets.chunks(unit.height).zip(packed.chunks_exact(strip_bytes)) {
            for columns in split_range(job.columns.clone(), step) {
                let from = &strip[columns.start / unit.width * unit.bytes..];
                let out = &mut job.out[(columns.start - job.columns.start) * element.size()..];
                let columns = columns.len();
                if let Some(tile) = geometry.tile {
                    DecodeStrip { tiles: from, tile, format, element, offsets, columns, out }
                        .decode(level);
                } else if let (Format::Plain(stored), Some(offset)) = (format, offsets[0]) {
                    let from = &from[..columns * unit.bytes];
                    let to = &mut out[offset as usize..][..columns * element.size()];
                    // `unpack` allows no conversion to an integer type.
                    let _cannot_fail = convert(level, stored, from, element, to);
                }
            }
        }
    }
}
