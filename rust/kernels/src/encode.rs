//! Encodes staged elements into tiles.

use crate::block::{self, Group, SHORT_BIAS};
use crate::geometry::GROUP;
use crate::simd::{Isa, Kernel, LINE, Lines, Turn, load, store};
use crate::{BlockFloat, Element, Format, Level, Tile};

/// From `element`s to tiles of `format`.
#[derive(Clone, Copy)]
pub(crate) struct TileEncoder {
    pub level: Level,
    pub element: Element,
    pub tile: Tile,
    pub format: Format,
}

impl TileEncoder {
    /// Encodes one row of tiles.
    pub fn strip(self, rows: &[&[u8]], out: &mut [u8]) {
        if !self.tile.transposed() {
            return self.level.run(Encode(self, Strip { rows, out }));
        }
        let plain = Self { tile: self.tile.as_stored(), ..self };
        let (size, length) = (self.element.size(), self.tile.width());
        let (row_bytes, pitch) = (length * size, rows.len() * size);
        let [mut block, mut turned] = [[0; 32 * 32 * 8]; 2];
        for (index, out) in out.chunks_exact_mut(self.tile.bytes(self.format)).enumerate() {
            for (row, to) in rows.iter().zip(block.chunks_exact_mut(row_bytes)) {
                to.copy_from_slice(&row[index * row_bytes..][..row_bytes]);
            }
            let (stride, count) = (row_bytes as isize, rows.len());
            let lines = Lines { bytes: &block, origin: 0, stride, count, length, size };
            self.level.run(Turn { lines, out: &mut turned, pitch });
            let rows: [_; 32] = std::array::from_fn(|row| &turned[row * pitch..][..pitch]);
            plain.strip(&rows[..length], out);
        }
    }

    /// Whether [`Self::column`] works for this tile.
    pub fn takes_columns(self) -> bool {
        !self.tile.transposed() && self.tile.height() >= GROUP
    }

    /// Where in a strip the tile that holds `column` starts, and which of its faces that is in.
    #[inline]
    pub fn locate_column(self, column: usize) -> (usize, usize) {
        let width = self.tile.width();
        (column / width * self.tile.bytes(self.format), column % width / GROUP)
    }

    /// Encodes a column of faces.
    #[inline]
    pub fn column(self, column: Column) {
        self.level.run(Encode(self, column));
    }
}

/// Writes groups of `IN` bytes into a tile, by their number there.
trait Store<const IN: usize>: Copy {
    /// Where the bytes of a group start, and how many they are.
    fn place(self, number: usize) -> (usize, usize);
    fn one(self, group: &[u8; IN], tile: &mut [u8], number: usize);
    fn four(self, groups: [&[u8; IN]; 4], tile: &mut [u8], number: usize);
}

/// Stores each element by itself, as the function converts it.
#[derive(Clone, Copy)]
struct Plain<F>(F);

impl<const IN: usize, const OUT: usize, F: Fn(&[u8; IN]) -> [u8; OUT] + Copy> Store<IN>
    for Plain<F>
{
    #[inline(always)]
    fn place(self, number: usize) -> (usize, usize) {
        (number * OUT, OUT)
    }

    #[inline(always)]
    fn one(self, group: &[u8; IN], tile: &mut [u8], number: usize) {
        tile.as_chunks_mut().0[number] = self.0(group);
    }

    #[inline(always)]
    fn four(self, groups: [&[u8; IN]; 4], tile: &mut [u8], number: usize) {
        let out = &mut tile.as_chunks_mut().0[number..number + 4];
        out[0] = self.0(groups[0]);
        out[1] = self.0(groups[1]);
        out[2] = self.0(groups[2]);
        out[3] = self.0(groups[3]);
    }
}

/// Stores block floats. `SHORT` is for 5-bit exponents.
#[derive(Clone, Copy)]
struct Blocks<const BITS: usize, const SHORT: bool, I, F> {
    isa: I,
    load: F,
    exponent_bytes: usize,
}

impl<const BITS: usize, const SHORT: bool, I: Isa, F: Copy> Blocks<BITS, SHORT, I, F> {
    #[inline(always)]
    fn values<const IN: usize>(self, group: &[u8; IN]) -> Group
    where
        F: Fn(&[u8; IN]) -> Group,
    {
        if SHORT { block::shorten((self.load)(group)) } else { (self.load)(group) }
    }

    #[inline(always)]
    fn encode<const IN: usize>(self, [a, b, c, d]: [&[u8; IN]; 4], codes: &mut [u8]) -> [u8; 4]
    where
        F: Fn(&[u8; IN]) -> Group,
    {
        let values = [self.values(a), self.values(b), self.values(c), self.values(d)];
        let mut exponents = self.isa.encode::<BITS>(values, codes).unwrap_or_else(
            #[inline(always)]
            || {
                let mut exponents = [0; 4];
                for (index, group) in [a, b, c, d].into_iter().enumerate() {
                    exponents[index] =
                        block::encode::<BITS>(self.values(group), &mut codes[2 * BITS * index..]);
                }
                exponents
            },
        );
        for exponent in exponents.iter_mut().filter(|_| SHORT) {
            *exponent = exponent.saturating_sub(SHORT_BIAS as u8);
        }
        exponents
    }
}

impl<const IN: usize, const BITS: usize, const SHORT: bool, I, F> Store<IN>
    for Blocks<BITS, SHORT, I, F>
where
    I: Isa,
    F: Fn(&[u8; IN]) -> Group + Copy,
{
    #[inline(always)]
    fn place(self, number: usize) -> (usize, usize) {
        (self.exponent_bytes + 2 * BITS * number, 2 * BITS)
    }

    #[inline(always)]
    fn one(self, group: &[u8; IN], tile: &mut [u8], number: usize) {
        let (mut codes, (start, size)) = ([0; 64], self.place(number));
        tile[number] = self.encode([group; 4], &mut codes)[0];
        tile[start..start + size].copy_from_slice(&codes[..size]);
    }

    #[inline(always)]
    fn four(self, groups: [&[u8; IN]; 4], tile: &mut [u8], number: usize) {
        let (start, size) = self.place(number);
        let exponents = self.encode(groups, &mut tile[start..start + 4 * size]);
        tile[number..number + 4].copy_from_slice(&exponents);
    }
}

/// An order in which to store groups.
trait Order {
    fn each<const IN: usize>(self, isa: impl Isa, to: TileEncoder, store: impl Store<IN>);
}

/// One row of plain tiles, and the bytes for it.
struct Strip<'a> {
    rows: &'a [&'a [u8]],
    out: &'a mut [u8],
}

impl Order for Strip<'_> {
    /// Reads four rows at a time, from end to end. Several streams keep more of memory busy than
    /// one does, and the scattered writes stay within the cache.
    #[inline(always)]
    fn each<const IN: usize>(self, isa: impl Isa, to: TileEncoder, store: impl Store<IN>) {
        let (tile_bytes, faces) = (to.tile.bytes(to.format), to.tile.width() / GROUP);
        let (groups, padded) = (self.rows.len() * faces, to.tile.exponent_bytes());
        if matches!(to.format, Format::Block(_)) && groups < padded {
            self.out.chunks_exact_mut(tile_bytes).for_each(|tile| tile[groups..padded].fill(0));
        }

        let (fours, rest) = self.rows.as_chunks();
        for (index, [a, b, c, d]) in fours.iter().enumerate() {
            let (first, step) = to.tile.groups_of_row(4 * index);
            let count = a.len() / IN;
            let (a, b) = (&a.as_chunks().0[..count], &b.as_chunks().0[..count]);
            let (c, d) = (&c.as_chunks().0[..count], &d.as_chunks().0[..count]);
            let (mut start, mut face) = (0, 0);
            for column in 0..count {
                let groups = [&a[column], &b[column], &c[column], &d[column]];
                if IN >= LINE || face == 0 {
                    for group in groups {
                        isa.prefetch(group, 12 * LINE);
                    }
                }
                store.four(groups, &mut self.out[start..start + tile_bytes], first + face * step);
                (start, face) =
                    if face + 1 < faces { (start, face + 1) } else { (start + tile_bytes, 0) };
            }
        }
        for (index, row) in rest.iter().enumerate() {
            let (first, step) = to.tile.groups_of_row(index);
            let tiles = self.out.chunks_exact_mut(tile_bytes);
            for (groups, tile) in row.as_chunks().0.chunks_exact(faces).zip(tiles) {
                for (face, group) in groups.iter().enumerate() {
                    store.one(group, tile, first + face * step);
                }
            }
        }
    }
}

/// Faces that lie one above the other, in tiles that are whole faces high.
pub(crate) struct Column<'a> {
    /// The groups, from the top of a tile downward.
    pub groups: &'a [u8],
    /// Starts at that tile.
    pub out: &'a mut [u8],
    /// From a tile to the one below it.
    pub strip_bytes: usize,
    /// 0 for the left faces of the tiles, and 1 for the right ones.
    pub face: usize,
    /// Sixteen lines to fetch meanwhile, since no hardware follows so many.
    pub ahead: Lines<'a>,
}

impl Order for Column<'_> {
    #[inline(always)]
    fn each<const IN: usize>(self, isa: impl Isa, to: TileEncoder, store: impl Store<IN>) {
        let Self { groups, out, strip_bytes, face, ahead } = self;
        let (tile_bytes, height) = (to.tile.bytes(to.format), to.tile.height());
        let (mut start, mut row) = (0, 0);
        // Each step encodes 64 elements, which are `size` cache lines of the array.
        let (mut fetched, mut next) = (0, ahead.origin);
        for [a, b, c, d] in groups.as_chunks().0.as_chunks().0 {
            for _ in 0..ahead.size {
                isa.prefetch(ahead.bytes, next);
                fetched += 1;
                next = if fetched % GROUP == 0 {
                    ahead.origin.wrapping_add(fetched / GROUP * LINE)
                } else {
                    next.wrapping_add_signed(ahead.stride)
                };
            }
            let number = to.tile.groups_of_row(row).0 + face * GROUP;
            let (below, (place, size)) = (start + 2 * strip_bytes, store.place(number));
            for line in 0..(4 * size).div_ceil(LINE) {
                isa.prefetch(out, below + place + line * LINE);
            }
            store.four([a, b, c, d], &mut out[start..start + tile_bytes], number);
            row += 4;
            if row == height {
                isa.prefetch(out, below + strip_bytes);
                (start, row) = (start + strip_bytes, 0);
            }
        }
    }
}

/// Chooses the [`Store`] for an encoder's types.
struct Encode<O>(TileEncoder, O);

impl<O: Order> Kernel for Encode<O> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        match (self.0.element, self.0.format) {
            (element, Format::Plain(target)) if element == target => match element.size() {
                1 => self.plain::<16, 16>(isa, |group| *group),
                2 => self.plain::<32, 32>(isa, |group| *group),
                4 => self.plain::<64, 64>(isa, |group| *group),
                _ => self.plain::<128, 128>(isa, |group| *group),
            },
            (Element::F32, Format::Plain(_)) => self.plain(
                isa,
                #[inline(always)]
                |group| isa.round(load(group)),
            ),
            (_, Format::Plain(_)) => self.plain(
                isa,
                #[inline(always)]
                |group| store(isa.widen(group)),
            ),
            (Element::F32, Format::Block(block)) => self.any_block(isa, block, load),
            (_, Format::Block(block)) => self.any_block(
                isa,
                block,
                #[inline(always)]
                |group| isa.widen(group),
            ),
        }
    }
}

impl<O: Order> Encode<O> {
    #[inline(always)]
    fn plain<const IN: usize, const OUT: usize>(
        self,
        isa: impl Isa,
        convert: impl Fn(&[u8; IN]) -> [u8; OUT] + Copy,
    ) {
        self.1.each(isa, self.0, Plain(convert));
    }

    #[inline(always)]
    fn any_block<const IN: usize>(
        self,
        isa: impl Isa,
        block: BlockFloat,
        load: impl Fn(&[u8; IN]) -> Group + Copy,
    ) {
        let (exponent_bytes, Self(to, order)) = (self.0.tile.exponent_bytes(), self);
        macro_rules! each {
            ($bits:literal, $short:literal) => {
                order.each(isa, to, Blocks::<$bits, $short, _, _> { isa, load, exponent_bytes })
            };
        }
        match block {
            BlockFloat::Bfp8B => each!(8, false),
            BlockFloat::Bfp4B => each!(4, false),
            BlockFloat::Bfp2B => each!(2, false),
            BlockFloat::Bfp8A => each!(8, true),
            BlockFloat::Bfp4A => each!(4, true),
            BlockFloat::Bfp2A => each!(2, true),
        }
    }
}
