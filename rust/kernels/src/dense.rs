//! Maps an array, element by element, onto a contiguous one.

use crate::panels::{Encoder, Source, band_height, check_output, encode_all, pieces};
use crate::simd::{Isa, Kernel, LINE, Lines, Turn};
use crate::stage::{Stage, pitch_for, sized};
use crate::threads::share;
use crate::{Array, Element, Execution, Format, Geometry, Result};

/// Adjacent elements, the bytes that they become, and the position of the first.
pub(crate) struct Run<'a> {
    pub from: &'a [u8],
    pub to: &'a mut [u8],
    pub position: usize,
    /// From `from` to the run that will be read next, in bytes. It is only a hint.
    pub next: isize,
}

pub(crate) type EncodeRun<'a> = dyn Fn(Run) + Sync + 'a;

/// An array in the order in which it will be read. Positions count in that order.
pub(crate) struct Dense<'a> {
    array: Array<'a>,
    target: Element,
    /// Whether the last two axes have changed places.
    swapped: bool,
}

impl<'a> Dense<'a> {
    /// A transposed array whose elements shrink is read as it lies, and the results are turned.
    pub fn new(array: &Array<'a>, target: Element) -> Self {
        let is_large =
            matches!(array.shape[..], [.., rows, columns] if rows >= 64 && columns >= 64);
        if !(is_large && array.has_plain_columns() && target.size() < array.element.size()) {
            return Self { array: array.coalesced(), target, swapped: false };
        }
        let rank = array.shape.len();
        let axes: Vec<_> = (0..rank - 2).chain([rank - 1, rank - 2]).collect();
        Self { array: array.permuted(&axes), target, swapped: true }
    }

    /// How many positions one step along `axis` is, for the original `shape`.
    pub fn step(&self, shape: &[usize], axis: usize) -> usize {
        match shape.len() - axis {
            1 if self.swapped => shape[axis - 1],
            2 if self.swapped => 1,
            _ => shape[axis + 1..].iter().product(),
        }
    }

    /// Fills `out` with what `encode` makes of the elements, which it is given as `element`s.
    pub fn encode(
        &self,
        element: Element,
        execution: Execution,
        mut out: &mut [u8],
        encode: &EncodeRun,
    ) -> Result<()> {
        let (array, size, level) = (&self.array, self.target.size(), execution.level);
        let source = &Source { array, element, pad: [0; 8] };
        let geometry = &Geometry::new(&array.shape, &[], None, Format::Plain(self.target))?;
        if !self.swapped || out.is_empty() {
            return encode_all(source, geometry, execution, out, Encoder::Rows(encode));
        }
        check_output(geometry, out)?;

        // Each row of `array` is a column of one of the matrices in `out`.
        let ((all_columns, height), width) =
            (geometry.matrix(), array.shape[array.shape.len() - 2]);
        let threads = execution.threads_for(all_columns * height * array.element.size())?;
        let band = band_height(height, BAND, threads.div_ceil(all_columns / width));
        let jobs = (0..all_columns)
            .step_by(width)
            .flat_map(|first| pieces(0..height, band).map(move |rows| (first, rows)))
            .map(|(first, rows)| (first, out.split_off_mut(..rows.len() * width * size), rows));
        type State = (Stage, Vec<Option<isize>>, Vec<u8>);
        share(threads, jobs, |(stage, offsets, buffer): &mut State, (first, out, rows)| {
            let (out, pitch) = (out.unwrap_or_default(), pitch_for(rows.len() * size));
            for columns in pieces(0..width, TURNED_BYTES / size) {
                let buffer = sized(buffer, columns.len() * pitch);
                let lines = first + columns.start..first + columns.end;
                geometry.locate_rows(lines.clone(), &array.strides, offsets);
                for (index, to) in buffer.chunks_mut(pitch).enumerate() {
                    let panel = stage.load(level, source, &offsets[index..=index], rows.clone())?;
                    let position = (lines.start + index) * height + rows.start;
                    let (to, next) = (&mut to[..rows.len() * size], array.matrix_strides().0);
                    encode(Run { from: panel.row(0), to, position, next });
                }
                let (count, length, stride) = (columns.len(), rows.len(), pitch as isize);
                let lines = Lines { bytes: buffer, origin: 0, stride, count, length, size };
                level.run(Scatter(Turn {
                    lines,
                    out: &mut out[columns.start * size..],
                    pitch: width * size,
                }));
            }
            Ok(())
        })
    }
}

/// How much of each line is read at a time. The results must stay in the second cache.
const BAND: usize = 4096;

/// How much of each row of the output is written at a time.
const TURNED_BYTES: usize = 128;

/// A [`Turn`] into rows that are far apart and not in cache. It writes each of them in one piece.
struct Scatter<'a>(Turn<'a>);

impl Kernel for Scatter<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        const ROWS: usize = 64;
        let Turn { lines: all, out, pitch } = self.0;
        let (row_bytes, mut turned) = (all.count * all.size, [[0; TURNED_BYTES]; ROWS]);
        for rows in pieces(0..all.length, ROWS) {
            let lines = Lines { origin: all.at(0, rows.start), length: rows.len(), ..all };
            Turn { lines, out: turned.as_flattened_mut(), pitch: TURNED_BYTES }.run(isa);
            for (row, values) in rows.zip(&turned) {
                isa.prefetch_all(out.as_ptr().wrapping_add((row + ROWS) * pitch), row_bytes + LINE);
                let out = &mut out[row * pitch..][..row_bytes];
                match out.as_chunks_mut::<TURNED_BYTES>() {
                    ([whole], _) => *whole = *values,
                    (_, part) => part.copy_from_slice(&values[..part.len()]),
                }
            }
        }
    }
}
