//! Encodes staged elements into tiles.

use crate::block::{self, Group, SHORT_BIAS};
use crate::geometry::GROUP;
use crate::panels::pieces;
use crate::simd::{Ahead, Isa, Kernel, Lines, Survey, Turn, load, store};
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

/// The most fours of groups that are surveyed before they are stored.
const MAX_BATCH: usize = 16;

/// Where a group goes among tiles.
#[derive(Clone, Copy)]
struct Place {
    data: usize,
    exponent: usize,
}

/// Writes groups of `IN` bytes into tiles.
trait Store<const IN: usize>: Copy {
    /// What must be known of four groups to store them.
    type Survey: Copy + Default;
    /// The bytes that a group becomes, apart from its exponent.
    const BYTES: usize;
    /// How many fours to survey before storing them.
    const BATCH: usize;

    /// The place of a group, by where its tile starts and its number there.
    fn place(self, tile: usize, number: usize) -> Place;
    fn survey(self, groups: [&[u8; IN]; 4]) -> Self::Survey;
    fn one(self, group: &[u8; IN], out: &mut [u8], place: Place);
    fn four(self, groups: [&[u8; IN]; 4], survey: &Self::Survey, out: &mut [u8], place: Place);
}

/// Stores each element by itself, as the function converts it.
#[derive(Clone, Copy)]
struct Plain<F>(F);

impl<const IN: usize, const OUT: usize, F: Fn(&[u8; IN]) -> [u8; OUT] + Copy> Store<IN>
    for Plain<F>
{
    type Survey = ();
    const BYTES: usize = OUT;
    const BATCH: usize = 1;

    #[inline(always)]
    fn place(self, tile: usize, number: usize) -> Place {
        Place { data: tile + number * OUT, exponent: 0 }
    }

    #[inline(always)]
    fn survey(self, _: [&[u8; IN]; 4]) {}

    #[inline(always)]
    fn one(self, group: &[u8; IN], out: &mut [u8], place: Place) {
        out[place.data..][..OUT].copy_from_slice(&self.0(group));
    }

    #[inline(always)]
    fn four(self, groups: [&[u8; IN]; 4], _: &(), out: &mut [u8], place: Place) {
        let out = out[place.data..][..4 * OUT].as_chunks_mut().0;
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
    fn encode<const IN: usize>(
        self,
        [a, b, c, d]: [&[u8; IN]; 4],
        survey: &Survey,
        codes: &mut [u8],
    ) -> [u8; 4]
    where
        F: Fn(&[u8; IN]) -> Group,
    {
        let mut exponents = survey.exponents;
        if survey.is_extreme {
            for (index, group) in [a, b, c, d].into_iter().enumerate() {
                block::encode::<BITS>(self.values(group), &mut codes[2 * BITS * index..]);
            }
        } else {
            let values = [self.values(a), self.values(b), self.values(c), self.values(d)];
            self.isa.encode::<BITS>(values, &survey.scales, codes);
        }
        if SHORT {
            exponents = u32::from_le_bytes(
                exponents.to_le_bytes().map(|exponent| exponent.saturating_sub(SHORT_BIAS as u8)),
            );
        }
        exponents.to_le_bytes()
    }
}

impl<const IN: usize, const BITS: usize, const SHORT: bool, I, F> Store<IN>
    for Blocks<BITS, SHORT, I, F>
where
    I: Isa,
    F: Fn(&[u8; IN]) -> Group + Copy,
{
    type Survey = Survey;
    const BYTES: usize = 2 * BITS;
    // In one pass, each four would be too long a chain of steps to overlap with the next.
    const BATCH: usize = MAX_BATCH;

    #[inline(always)]
    fn place(self, tile: usize, number: usize) -> Place {
        Place { data: tile + self.exponent_bytes + 2 * BITS * number, exponent: tile + number }
    }

    #[inline(always)]
    fn survey(self, [a, b, c, d]: [&[u8; IN]; 4]) -> Survey {
        self.isa.survey([self.values(a), self.values(b), self.values(c), self.values(d)])
    }

    #[inline(always)]
    fn one(self, group: &[u8; IN], out: &mut [u8], place: Place) {
        let mut codes = [0; 64];
        out[place.exponent] = self.encode([group; 4], &self.survey([group; 4]), &mut codes)[0];
        out[place.data..][..2 * BITS].copy_from_slice(&codes[..2 * BITS]);
    }

    #[inline(always)]
    fn four(self, groups: [&[u8; IN]; 4], survey: &Survey, out: &mut [u8], place: Place) {
        let exponents = self.encode(groups, survey, &mut out[place.data..][..8 * BITS]);
        out[place.exponent..][..4].copy_from_slice(&exponents);
    }
}

/// An order in which to store groups.
trait Order {
    fn each<const IN: usize, S: Store<IN>>(self, isa: impl Isa, to: TileEncoder, store: S);
}

/// One row of plain tiles, and the bytes for it.
struct Strip<'a> {
    rows: &'a [&'a [u8]],
    out: &'a mut [u8],
}

impl Order for Strip<'_> {
    /// Reads four rows at a time, from end to end, so that the scattered accesses are writes,
    /// which stay within the cache.
    #[inline(always)]
    fn each<const IN: usize, S: Store<IN>>(self, isa: impl Isa, to: TileEncoder, store: S) {
        let (tile_bytes, faces) = (to.tile.bytes(to.format), to.tile.width() / GROUP);
        let (groups, padded) = (self.rows.len() * faces, to.tile.exponent_bytes());
        if matches!(to.format, Format::Block(_)) && groups < padded {
            self.out.chunks_exact_mut(tile_bytes).for_each(|tile| tile[groups..padded].fill(0));
        }

        let (fours, rest) = self.rows.as_chunks();
        let mut surveys = [Default::default(); MAX_BATCH];
        let mut next_strip = self.out.as_ptr_range().end;
        for (index, [a, b, c, d]) in fours.iter().enumerate() {
            let stride = b.as_ptr().addr().wrapping_sub(a.as_ptr().addr()) as isize;
            let mut ahead = Ahead::new(a, stride.wrapping_mul(4), a.len(), stride);
            let (first, step) = to.tile.groups_of_row(4 * index);
            // This group, and the one after it. Each moves on by two.
            let mut place = store.place(0, first);
            let mut next = if faces == 2 {
                store.place(0, first + step)
            } else {
                store.place(tile_bytes, first)
            };
            let leap = 2 / faces * tile_bytes;
            let [a, b, c, d] = [a, b, c, d].map(|row| row.as_chunks::<IN>().0);
            for columns in pieces(0..a.len(), S::BATCH) {
                let (a, b) = (&a[columns.clone()], &b[columns.clone()]);
                let (c, d) = (&c[columns.clone()], &d[columns.clone()]);
                let surveys = &mut surveys[..a.len()];
                for column in 0..a.len() {
                    ahead.fetch(isa, 2 * IN);
                    isa.prefetch_all(next_strip, 4 * S::BYTES);
                    next_strip = next_strip.wrapping_add(4 * S::BYTES);
                    surveys[column] =
                        store.survey([&a[column], &b[column], &c[column], &d[column]]);
                }
                for column in 0..a.len() {
                    ahead.fetch(isa, 2 * IN);
                    let groups = [&a[column], &b[column], &c[column], &d[column]];
                    store.four(groups, &surveys[column], self.out, place);
                    (place, next) =
                        (next, Place { data: place.data + leap, exponent: place.exponent + leap });
                }
            }
        }
        for (index, row) in rest.iter().enumerate() {
            let (first, step) = to.tile.groups_of_row(index);
            let tiles = self.out.chunks_exact_mut(tile_bytes);
            for (groups, tile) in row.as_chunks().0.chunks_exact(faces).zip(tiles) {
                for (face, group) in groups.iter().enumerate() {
                    store.one(group, tile, store.place(0, first + face * step));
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
    /// The lines of the array that come next.
    pub ahead: &'a mut Ahead,
    /// The bytes of one of their elements.
    pub size: usize,
}

impl Order for Column<'_> {
    #[inline(always)]
    fn each<const IN: usize, S: Store<IN>>(self, isa: impl Isa, to: TileEncoder, store: S) {
        let Self { groups, out, strip_bytes, face, size: element_size, .. } = self;
        let (mut start, mut row, mut ahead) = (0, 0, *self.ahead);
        let mut surveys = [Default::default(); MAX_BATCH];
        for fours in groups.as_chunks().0.as_chunks().0.chunks(S::BATCH) {
            for (four, survey) in fours.iter().zip(&mut surveys) {
                ahead.fetch(isa, 2 * GROUP * element_size);
                *survey = store.survey(four.each_ref());
            }
            for (four, survey) in fours.iter().zip(&surveys) {
                ahead.fetch(isa, 2 * GROUP * element_size);
                let place = store.place(start, to.tile.groups_of_row(row).0 + face * GROUP);
                let below = out.as_ptr().wrapping_add(4 * strip_bytes);
                isa.prefetch_all(below.wrapping_add(place.data), 4 * S::BYTES);
                store.four(four.each_ref(), survey, out, place);
                row += 4;
                if row == to.tile.height() {
                    isa.prefetch(below.wrapping_add(start + strip_bytes));
                    (start, row) = (start + strip_bytes, 0);
                }
            }
        }
        *self.ahead = ahead;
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
