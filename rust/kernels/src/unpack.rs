//! Decodes, untiles and drops the padding in one pass.

use std::ops::Range;

use crate::array::contiguous_strides;
use crate::block::{self, Group, SHORT_BIAS};
use crate::convert::convert;
use crate::geometry::GROUP;
use crate::panels::{JOB, pieces};
use crate::simd::{Isa, Kernel, Lines, ORDINARY, Turn, load, store};
use crate::threads::share;
use crate::{Element, Execution, Format, Geometry, Level, Result, Tile, ensure};

/// The columns that are decoded together, so that their tiles stay in cache from row to row.
const PANEL_COLUMNS: usize = 4096;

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
    let (format, element, size) = (geometry.format, to.element, to.element.size());
    let is_float = matches!(format, Format::Block(_) | Format::Plain(Element::F32 | Element::Bf16));
    ensure!(
        format == Format::Plain(element)
            || (is_float && matches!(element, Element::F32 | Element::Bf16)),
        "this tensor cannot be unpacked to {}",
        element.name()
    );
    ensure!(
        packed.len() == geometry.bytes(),
        "expected {} packed bytes, found {}",
        geometry.bytes(),
        packed.len()
    );
    let whole = crate::Array::contiguous(to.bytes, element, to.shape)?;
    let origin = whole.part(to.start, &geometry.shape)?.origin;
    if geometry.shape.contains(&0) {
        return Ok(());
    }
    let out = &mut to.bytes[origin..];
    if geometry.is_dense() && to.shape == geometry.shape {
        let flat = Geometry::new(&[to.shape.iter().product()], &[], None, format)?;
        return Unpacker { packed, geometry: &flat, element, strides: &[size as isize] }
            .run(out, execution);
    }
    Unpacker { packed, geometry, element, strides: &contiguous_strides(to.shape, size) }
        .run(out, execution)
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
        let (geometry, size) = (self.geometry, self.element.size());
        let (unit_height, columns) = (geometry.unit().0, geometry.columns());
        let real_rows: usize = geometry.shape.iter().rev().skip(1).product();
        let job_rows = (JOB / geometry.width).clamp(1, 4096).next_multiple_of(unit_height);
        // Jobs take the output in order, so only a lone row can be cut into columns.
        let job_columns = if job_rows == 1 || real_rows == 1 { JOB } else { columns };

        let mut jobs = Vec::new();
        for rows in pieces(0..geometry.height, job_rows) {
            let Some(first) = geometry.first_row(rows.clone(), self.strides) else { continue };
            let job = |columns| Job { rows: rows.clone(), columns, first, out: &mut [] };
            jobs.extend(pieces(0..columns, job_columns).map(job));
        }
        for job in jobs.iter_mut().rev() {
            let start = job.first as usize + job.columns.start * size;
            job.out = out.split_off_mut(start..).unwrap_or_default();
        }
        let threads = execution.threads_for(self.packed.len().max(real_rows * columns * size))?;
        share(threads, jobs.into_iter(), |offsets, job| {
            geometry.locate_rows(job.rows.clone(), self.strides, offsets);
            offsets.iter_mut().flatten().for_each(|offset| *offset -= job.first);
            self.decode(job, offsets, execution.level);
            Ok(())
        })
    }

    fn decode(&self, job: Job, offsets: &[Option<isize>], level: Level) {
        let (geometry, element, size) = (self.geometry, self.element, self.element.size());
        let (unit_height, unit_width, unit_bytes) = geometry.unit();
        let strip_bytes = geometry.width / unit_width * unit_bytes;
        let strips =
            self.packed[job.rows.start / unit_height * strip_bytes..].chunks_exact(strip_bytes);
        for (offsets, strip) in offsets.chunks(unit_height).zip(strips) {
            let step = if geometry.tile.is_some() { PANEL_COLUMNS } else { JOB };
            for columns in pieces(job.columns.clone(), step) {
                let units = &strip[columns.start / unit_width * unit_bytes..];
                let out = &mut job.out[(columns.start - job.columns.start) * size..];
                let (format, columns) = (geometry.format, columns.len());
                match (geometry.tile, format, offsets[0]) {
                    (Some(tile), ..) => {
                        let strip = DecodeStrip {
                            tiles: units,
                            tile,
                            format,
                            element,
                            offsets,
                            columns,
                            out,
                        };
                        if tile.transposed() { strip.transposed(level) } else { level.run(strip) }
                    }
                    (None, Format::Plain(stored), Some(offset)) => {
                        let out = &mut out[offset as usize..][..columns * size];
                        // No conversion that `unpack` allows can fail.
                        let _fits = convert(
                            level,
                            (stored, &units[..columns * unit_bytes]),
                            (element, out),
                        );
                    }
                    _ => {}
                }
            }
        }
    }
}

/// Decodes the first `columns` of one row of tiles into the rows of `out` at `offsets`.
struct DecodeStrip<'a> {
    tiles: &'a [u8],
    tile: Tile,
    format: Format,
    element: Element,
    offsets: &'a [Option<isize>],
    columns: usize,
    out: &'a mut [u8],
}

impl Kernel for DecodeStrip<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        match self.format {
            Format::Plain(stored) if stored == self.element => match stored.size() {
                1 => self.each_group::<16, true>(isa, |tile, number| tile.as_chunks().0[number]),
                2 => self.each_group::<32, true>(isa, |tile, number| tile.as_chunks().0[number]),
                4 => self.each_group::<64, true>(isa, |tile, number| tile.as_chunks().0[number]),
                _ => self.each_group::<128, true>(isa, |tile, number| tile.as_chunks().0[number]),
            },
            Format::Plain(Element::F32) => {
                self.each_group::<_, true>(
                    isa,
                    #[inline(always)]
                    |tile, number| isa.round(load(&tile.as_chunks().0[number])),
                );
            }
            Format::Plain(_) => {
                self.each_group::<_, true>(
                    isa,
                    #[inline(always)]
                    |tile, number| store(isa.widen(&tile.as_chunks().0[number])),
                );
            }
            Format::Block(block) => match block.bits() {
                8 => self.block::<8>(isa, block.is_short()),
                4 => self.block::<4>(isa, block.is_short()),
                _ => self.block::<2>(isa, block.is_short()),
            },
        }
    }
}

impl DecodeStrip<'_> {
    /// Fills each row from `read`, which gives a group by its tile's bytes and its number there.
    #[inline(always)]
    fn each_group<const OUT: usize, const IS_PLAIN: bool>(
        self,
        isa: impl Isa,
        read: impl Fn(&[u8], usize) -> [u8; OUT],
    ) {
        let (tile_bytes, wide) = (self.tile.bytes(self.format), self.tile.width() > GROUP);
        // The next panel's tiles are fetched meanwhile, as much for each step as that decodes.
        let panel_bytes = self.columns.div_ceil(self.tile.width()) * tile_bytes;
        let (mut next, share) =
            (self.tiles.as_ptr().wrapping_add(panel_bytes), tile_bytes / self.tile.height());

        for (row, offset) in self.offsets.iter().enumerate() {
            let Some(offset) = *offset else { continue };
            let (first, step) = self.tile.groups_of_row(row);
            let row_bytes = self.columns * OUT / GROUP;
            let below = self
                .offsets
                .get(row + 1)
                .copied()
                .flatten()
                .map_or(row_bytes as isize, |next| next - offset);
            let out = &mut self.out[offset as usize..][..row_bytes];
            let (groups, rest) = out.as_chunks_mut::<OUT>();
            let (count, tiles) = (groups.len(), self.tiles.chunks_exact(tile_bytes));
            let mut done = 0;
            if wide {
                for ([left, right], tile) in groups.as_chunks_mut().0.iter_mut().zip(tiles) {
                    isa.prefetch_all(next, if IS_PLAIN { 2 * OUT } else { 1 });
                    next = next.wrapping_add(share);
                    isa.prefetch_all(left.as_ptr().wrapping_offset(below), 2 * OUT);
                    (*left, *right) = (read(tile, first), read(tile, first + step));
                }
                done = count / 2 * 2;
            }
            for index in done..count + usize::from(!rest.is_empty()) {
                let (tile, face) = if wide { (index / 2, index % 2) } else { (index, 0) };
                let group =
                    read(&self.tiles[tile * tile_bytes..][..tile_bytes], first + face * step);
                match groups.get_mut(index) {
                    Some(out) => *out = group,
                    None => rest.copy_from_slice(&group[..rest.len()]),
                }
            }
        }
    }

    #[inline(always)]
    fn block<const BITS: usize>(self, isa: impl Isa, short: bool) {
        let (codes, bias) = (self.tile.exponent_bytes(), if short { SHORT_BIAS } else { 0 });
        let ordinary = ORDINARY.start() + bias..=*ORDINARY.end();
        self.floats(
            isa,
            #[inline(always)]
            |tile, number| {
                let (exponent, codes) = (tile[number], &tile[codes + 2 * BITS * number..]);
                let biased = u32::from(exponent) + bias;
                if ordinary.contains(&biased) {
                    isa.decode::<BITS>(biased, codes)
                } else if codes[..2 * BITS].iter().fold(0, |all, code| all | code) == 0 {
                    [0; GROUP]
                } else {
                    decode_extreme::<BITS>(exponent, short, codes)
                }
            },
        );
    }

    #[inline(always)]
    fn floats(self, isa: impl Isa, read: impl Fn(&[u8], usize) -> Group) {
        if self.element == Element::F32 {
            return self.each_group::<_, false>(
                isa,
                #[inline(always)]
                |tile, number| store(read(tile, number)),
            );
        }
        // A block float is always exact in bfloat16, so its upper half is all of it.
        self.each_group::<32, false>(
            isa,
            #[inline(always)]
            |tile, number| isa.truncate(read(tile, number)),
        );
    }

    /// Decodes each tile as the plain tile that it is stored as, and turns that back.
    fn transposed(self, level: Level) {
        let (tile, size) = (self.tile.as_stored(), self.element.size());
        let (pitch, row_bytes) = (tile.width() * size, tile.height() * size);
        let [mut stored, mut turned] = [[0; 32 * 32 * 8]; 2];
        let offsets: [_; 32] = std::array::from_fn(|row| Some((row * pitch) as isize));
        let all_tiles = self.tiles.chunks_exact(tile.bytes(self.format));
        for (columns, tiles) in pieces(0..self.columns, self.tile.width()).zip(all_tiles) {
            let (offsets, out) = (&offsets[..tile.height()], &mut stored[..]);
            level.run(DecodeStrip { tiles, tile, offsets, columns: tile.width(), out, ..self });
            let (count, length) = (tile.height(), tile.width());
            let lines =
                Lines { bytes: &stored, origin: 0, stride: pitch as isize, count, length, size };
            level.run(Turn { lines, out: &mut turned, pitch: row_bytes });
            for (offset, row) in self.offsets.iter().zip(turned.chunks_exact(row_bytes)) {
                let Some(offset) = *offset else { continue };
                let row = &row[..columns.len() * size];
                self.out[offset as usize + columns.start * size..][..row.len()]
                    .copy_from_slice(row);
            }
        }
    }
}

#[cold]
#[inline(never)]
fn decode_extreme<const BITS: usize>(exponent: u8, short: bool, codes: &[u8]) -> Group {
    block::decode::<BITS>(exponent, short, codes)
}
