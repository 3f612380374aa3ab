//! Decodes a row of tiles into the rows of an array.

use crate::block::{self, GROUP, Group, SHORT_BIAS};
use crate::element::Element;
use crate::geometry::{Format, MAX_TILE_BYTES, Tile};
use crate::simd::{Isa, Kernel, Level, Lines, NORMAL_EXPONENTS, Transpose, load, store};
use crate::threads::split_range;

/// Decodes the first `columns` of one row of tiles into the rows of `out` at `offsets`.
pub(crate) struct DecodeStrip<'a> {
    pub tiles: &'a [u8],
    pub tile: Tile,
    pub format: Format,
    /// The type of the output.
    pub element: Element,
    /// Each row's offset in `out`, or `None` for a row of padding.
    pub offsets: &'a [Option<isize>],
    pub columns: usize,
    pub out: &'a mut [u8],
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
                8 => self.decode_blocks::<8>(isa, block.is_short()),
                4 => self.decode_blocks::<4>(isa, block.is_short()),
                _ => self.decode_blocks::<2>(isa, block.is_short()),
            },
        }
    }
}

impl DecodeStrip<'_> {
    pub fn decode(self, level: Level) {
        if self.tile.transposed() { self.decode_transposed(level) } else { level.run(self) }
    }

    /// Fills each row from `read`, which gives a group by its tile's bytes and its number there.
    #[inline(always)]
    fn write_rows<const OUT: usize, const IS_PLAIN: bool>(
        self,
        isa: impl Isa,
        read: impl Fn(&[u8], usize) -> [u8; OUT],
    ) {
        let tile_bytes = self.tile.bytes(self.format);
        let has_two_faces = self.tile.width() > GROUP;
        // The tiles after these are prefetched at the rate at which these are decoded.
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

    /// Decodes each tile as the ordinary tile that it is stored as, and transposes the result.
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

#[cold]
#[inline(never)]
fn decode_extreme<const BITS: usize>(exponent: u8, short: bool, codes: &[u8]) -> Group {
    block::decode::<BITS>(exponent, short, codes)
}
