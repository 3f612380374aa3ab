//! Decodes, untiles and drops the padding in one pass.

use std::ops::Range;

use ttflat_support::{Result, parallel};

use crate::array::{Array, Element, contiguous_strides};
use crate::block::{self, GROUP, Group, SHORT_BIAS};
use crate::convert::convert;
use crate::geometry::{Format, Geometry, MAX_TILE_BYTES, Tile};
use crate::jobs::{Execution, JOB_ELEMENTS, split_range};
use crate::simd::{Isa, Kernel, Level, Lines, NORMAL_EXPONENTS, Transpose, load, store};

/// How many columns are decoded together. The tiles that cover these columns must fit in cache,
/// because they are read again for each row.
const COLUMNS_AT_ONCE: usize = 4096;

/// The output of [`unpack`]: a contiguous array, and the position in that array where the tensor is
/// written.
#[derive(Debug)]
pub struct Destination<'a> {
    /// The bytes of the whole output array.
    pub bytes: &'a mut [u8],
    /// The array's element type. It must match the packed tensor's type, except that float32,
    /// bfloat16 and block floats can all be unpacked to either float32 or bfloat16.
    pub element: Element,
    /// The array's shape.
    pub shape: &'a [usize],
    /// Where the tensor's first element goes in the array, as one index for each axis. The indices
    /// are all 0 unless the tensor is one shard of the array.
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
        "this tensor cannot be unpacked to {}",
        element.name()
    );
    ensure!(
        packed.len() == geometry.bytes(),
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
        // The elements keep their order, so the tensor can be converted as one long row.
        let geometry = &Geometry::new(&[to.shape.iter().product()], &[], None, format)?;
        let strides = &[element.size() as isize];
        return Unpacker { packed, geometry, element, strides }.run(out, execution);
    }
    let strides = &contiguous_strides(to.shape, element.size());
    Unpacker { packed, geometry, element, strides }.run(out, execution)
}

/// The settings shared by all jobs of one call of [`unpack`].
struct Unpacker<'a> {
    packed: &'a [u8],
    geometry: &'a Geometry,
    element: Element,
    strides: &'a [isize],
}

/// A rectangle of the padded matrix for one thread to decode. `out` begins where the rectangle's
/// first element goes.
struct DecodeJob<'a> {
    rows: Range<usize>,
    columns: Range<usize>,
    /// The byte offset, in the tensor's output, of the job's first row that is not padding.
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
                jobs.push(DecodeJob { rows: rows.clone(), columns, first, out: &mut [] });
            }
        }
        for job in jobs.iter_mut().rev() {
            let start = job.first as usize + job.columns.start * size;
            job.out = out.split_off_mut(start..).unwrap_or_default();
        }
        let threads = parallel::threads_for(
            execution.threads,
            self.packed.len().max(real_rows * columns * size),
        )?;
        parallel::map(threads, jobs, |offsets, job| {
            geometry.locate_rows(job.rows.clone(), self.strides, offsets);
            for offset in offsets.iter_mut().flatten() {
                *offset -= job.first;
            }
            self.decode(job, offsets, execution.level);
            Ok(())
        })?;
        Ok(())
    }

    /// Decodes one job. `offsets` says where each of its rows goes in `job.out`.
    fn decode(&self, job: DecodeJob, offsets: &[Option<isize>], level: Level) {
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
                    // Only a conversion to an integer type can fail, and `unpack` refuses those.
                    let _cannot_fail = convert(level, stored, from, element, to);
                }
            }
        }
    }
}

/// The kernel that decodes the first `columns` columns of one row of tiles. Row `i` is written to
/// `out` at `offsets[i]`.
struct DecodeStrip<'a> {
    tiles: &'a [u8],
    tile: Tile,
    format: Format,
    /// The type of the output.
    element: Element,
    /// Each row's offset in `out`, or `None` for a row of padding.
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
                1 => self.write_rows::<16, true>(isa, |tile, number| tile.as_chunks().0[number]),
                2 => self.write_rows::<32, true>(isa, |tile, number| tile.as_chunks().0[number]),
                4 => self.write_rows::<64, true>(isa, |tile, number| tile.as_chunks().0[number]),
                _ => self.write_rows::<128, true>(isa, |tile, number| tile.as_chunks().0[number]),
            },
            Format::Plain(Element::F32) => {
                self.write_rows::<_, true>(
                    isa,
                    #[inline(always)]
                    |tile, number| isa.round(load(&tile.as_chunks().0[number])),
                );
            }
            Format::Plain(_) => {
                self.write_rows::<_, true>(
                    isa,
                    #[inline(always)]
                    |tile, number| store(isa.widen(&tile.as_chunks().0[number])),
                );
            }
            Format::Block(block) => match block.bits() {
                8 => self.decode_blocks::<8>(isa, block.has_5_bit_exponent()),
                4 => self.decode_blocks::<4>(isa, block.has_5_bit_exponent()),
                _ => self.decode_blocks::<2>(isa, block.has_5_bit_exponent()),
            },
        }
    }
}

impl DecodeStrip<'_> {
    fn decode(self, level: Level) {
        if self.tile.transposed() { self.decode_transposed(level) } else { level.run(self) }
    }

    /// Fills each output row. `read` takes a tile's bytes and the number of a group in that tile,
    /// and returns the decoded group.
    #[inline(always)]
    fn write_rows<const OUT: usize, const IS_PLAIN: bool>(
        self,
        isa: impl Isa,
        read: impl Fn(&[u8], usize) -> [u8; OUT],
    ) {
        let tile_bytes = self.tile.bytes(self.format);
        let has_two_faces = self.tile.width() > GROUP;
        // Prefetch the following tiles while decoding these, at the same pace.
        let decoded_bytes = self.columns.div_ceil(self.tile.width()) * tile_bytes;
        let mut next_tiles = self.tiles.as_ptr().wrapping_add(decoded_bytes);
        let bytes_per_tile_row = tile_bytes / self.tile.height();

        for (row, offset) in self.offsets.iter().enumerate() {
            let Some(offset) = *offset else { continue };
            let (first, face_step) = self.tile.groups_of_row(row);
            let row_bytes = self.columns * OUT / GROUP;
            let to_next_row = match self.offsets.get(row + 1) {
                Some(Some(next)) => next - offset,
                _ => row_bytes as isize,
            };
            let out = &mut self.out[offset as usize..][..row_bytes];
            let (groups, partial_group) = out.as_chunks_mut::<OUT>();
            let count = groups.len();
            let mut done = 0;
            if has_two_faces {
                let tiles = self.tiles.chunks_exact(tile_bytes);
                for ([left, right], tile) in groups.as_chunks_mut().0.iter_mut().zip(tiles) {
                    isa.prefetch_all(next_tiles, if IS_PLAIN { 2 * OUT } else { 1 });
                    next_tiles = next_tiles.wrapping_add(bytes_per_tile_row);
                    isa.prefetch_all(left.as_ptr().wrapping_offset(to_next_row), 2 * OUT);
                    (*left, *right) = (read(tile, first), read(tile, first + face_step));
                }
                done = count / 2 * 2;
            }
            for index in done..count + usize::from(!partial_group.is_empty()) {
                let (tile, face) = if has_two_faces { (index / 2, index % 2) } else { (index, 0) };
                let tile = &self.tiles[tile * tile_bytes..][..tile_bytes];
                let group = read(tile, first + face * face_step);
                match groups.get_mut(index) {
                    Some(out) => *out = group,
                    None => partial_group.copy_from_slice(&group[..partial_group.len()]),
                }
            }
        }
    }

    #[inline(always)]
    fn decode_blocks<const BITS: usize>(self, isa: impl Isa, short: bool) {
        let exponent_bytes = self.tile.exponent_bytes();
        let bias = if short { SHORT_BIAS } else { 0 };
        let normal = NORMAL_EXPONENTS.start() + bias..=*NORMAL_EXPONENTS.end();
        self.write_floats(
            isa,
            #[inline(always)]
            |tile, number| {
                let exponent = tile[number];
                let codes = &tile[exponent_bytes + 2 * BITS * number..];
                let biased = u32::from(exponent) + bias;
                if normal.contains(&biased) {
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
    fn write_floats(self, isa: impl Isa, read: impl Fn(&[u8], usize) -> Group) {
        if self.element == Element::F32 {
            return self.write_rows::<_, false>(
                isa,
                #[inline(always)]
                |tile, number| store(read(tile, number)),
            );
        }
        // A block float is always exact in bfloat16, so truncating loses nothing.
        self.write_rows::<32, false>(
            isa,
            #[inline(always)]
            |tile, number| isa.truncate(read(tile, number)),
        );
    }

    /// Decodes each transposed tile as if it were an ordinary tile, and then transposes the result.
    fn decode_transposed(self, level: Level) {
        let tile = self.tile.as_stored();
        let size = self.element.size();
        let pitch = tile.width() * size;
        let row_bytes = tile.height() * size;
        let mut stored = [0; MAX_TILE_BYTES];
        let mut transposed = [0; MAX_TILE_BYTES];
        let offsets: [_; 32] = std::array::from_fn(|row| Some((row * pitch) as isize));
        let offsets = &offsets[..tile.height()];
        let all_tiles = self.tiles.chunks_exact(tile.bytes(self.format));
        for (columns, tiles) in split_range(0..self.columns, self.tile.width()).zip(all_tiles) {
            let out = &mut stored[..];
            level.run(DecodeStrip { tiles, tile, offsets, columns: tile.width(), out, ..self });
            let lines = Lines {
                bytes: &stored,
                origin: 0,
                stride: pitch as isize,
                count: tile.height(),
                length: tile.width(),
                size,
            };
            level.run(Transpose { lines, out: &mut transposed, pitch: row_bytes });
            for (offset, row) in self.offsets.iter().zip(transposed.chunks_exact(row_bytes)) {
                let Some(offset) = *offset else { continue };
                let row = &row[..columns.len() * size];
                let start = offset as usize + columns.start * size;
                self.out[start..][..row.len()].copy_from_slice(row);
            }
        }
    }
}

/// Decodes a group whose exponent is outside [`NORMAL_EXPONENTS`].
#[cold]
#[inline(never)]
fn decode_extreme<const BITS: usize>(exponent: u8, short: bool, codes: &[u8]) -> Group {
    block::decode::<BITS>(exponent, short, codes)
}
