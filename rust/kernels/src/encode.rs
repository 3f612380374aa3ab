//! Encodes rows of elements into tiles. The unit of work is a group: 16 consecutive elements of a
//! row. A [`GroupWriter`] writes groups in one output format, and an [`Order`] decides which group
//! comes next. [`TileEncoder`] picks the writer and the order.

use crate::array::Element;
use crate::block::{self, BlockFloat, GROUP, Group, SHORT_BIAS};
use crate::geometry::{Format, MAX_TILE_BYTES, Tile};
use crate::jobs::split_range;
use crate::simd::{Isa, Kernel, Level, Lines, Prefetcher, SharedExponents, Transpose, load, store};

/// Encodes rows whose type is `element` into tiles of `format`.
#[derive(Clone, Copy)]
pub(crate) struct TileEncoder {
    pub level: Level,
    pub element: Element,
    pub tile: Tile,
    pub format: Format,
}

impl TileEncoder {
    /// Encodes one row of tiles.
    pub fn encode_strip(self, rows: &[&[u8]], out: &mut [u8]) {
        if self.tile.transposed() {
            self.encode_transposed_strip(rows, out);
        } else {
            self.level.run(Encode { encoder: self, order: Strip { rows, out } });
        }
    }

    /// Transposes the contents of each tile, and encodes the result as an ordinary tile.
    fn encode_transposed_strip(self, rows: &[&[u8]], out: &mut [u8]) {
        let ordinary = Self { tile: self.tile.as_stored(), ..self };
        let size = self.element.size();
        let width = self.tile.width();
        let row_bytes = width * size;
        let pitch = rows.len() * size;
        let mut contents = [0; MAX_TILE_BYTES];
        let mut transposed = [0; MAX_TILE_BYTES];
        for (index, out) in out.chunks_exact_mut(self.tile.bytes(self.format)).enumerate() {
            for (row, to) in rows.iter().zip(contents.chunks_exact_mut(row_bytes)) {
                to.copy_from_slice(&row[index * row_bytes..][..row_bytes]);
            }
            let lines = Lines {
                bytes: &contents,
                origin: 0,
                stride: row_bytes as isize,
                count: rows.len(),
                length: width,
                size,
            };
            self.level.run(Transpose { lines, out: &mut transposed, pitch });
            let rows: [_; 32] = std::array::from_fn(|row| &transposed[row * pitch..][..pitch]);
            ordinary.encode_strip(&rows[..width], out);
        }
    }

    /// Whether [`Self::encode_face_column`] supports this encoder's kind of tile.
    pub fn takes_face_columns(self) -> bool {
        !self.tile.transposed() && self.tile.height() >= GROUP
    }

    /// Finds `column` in a strip. Returns the byte offset of the column's tile, and the face within
    /// that tile: 0 for left and 1 for right.
    #[inline]
    pub fn locate_column(self, column: usize) -> (usize, usize) {
        let width = self.tile.width();
        (column / width * self.tile.bytes(self.format), column % width / GROUP)
    }

    /// Encodes a column of faces.
    #[inline]
    pub fn encode_face_column(self, column: FaceColumn) {
        self.level.run(Encode { encoder: self, order: column });
    }
}

/// The kernel that picks a writer for `encoder`'s element type and format, and uses that writer on
/// the groups of `order`.
struct Encode<O> {
    encoder: TileEncoder,
    order: O,
}

impl<O: Order> Kernel for Encode<O> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        // Elements that need converting have been loaded as float32 or bfloat16.
        match (self.encoder.element, self.encoder.format) {
            (element, Format::Plain(target)) if element == target => match element.size() {
                1 => self.write_plain::<16, 16>(isa, |group| *group),
                2 => self.write_plain::<32, 32>(isa, |group| *group),
                4 => self.write_plain::<64, 64>(isa, |group| *group),
                _ => self.write_plain::<128, 128>(isa, |group| *group),
            },
            (Element::F32, Format::Plain(_)) => self.write_plain(
                isa,
                #[inline(always)]
                |group| isa.round(load(group)),
            ),
            (_, Format::Plain(_)) => self.write_plain(
                isa,
                #[inline(always)]
                |group| store(isa.widen(group)),
            ),
            (Element::F32, Format::Block(block)) => self.write_blocks(isa, block, load),
            (_, Format::Block(block)) => self.write_blocks(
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
    fn write_plain<const IN: usize, const OUT: usize>(
        self,
        isa: impl Isa,
        convert: impl Fn(&[u8; IN]) -> [u8; OUT] + Copy,
    ) {
        self.order.write(isa, self.encoder.tile, self.encoder.format, PlainWriter(convert));
    }

    #[inline(always)]
    fn write_blocks<const IN: usize>(
        self,
        isa: impl Isa,
        block: BlockFloat,
        load: impl Fn(&[u8; IN]) -> Group + Copy,
    ) {
        let TileEncoder { tile, format, .. } = self.encoder;
        let exponent_bytes = tile.exponent_bytes();
        macro_rules! write_with {
            ($bits:literal, $short:literal) => {{
                let writer = BlockWriter::<$bits, $short, _, _> { isa, load, exponent_bytes };
                self.order.write(isa, tile, format, writer)
            }};
        }
        match block {
            BlockFloat::Bfp8B => write_with!(8, false),
            BlockFloat::Bfp4B => write_with!(4, false),
            BlockFloat::Bfp2B => write_with!(2, false),
            BlockFloat::Bfp8A => write_with!(8, true),
            BlockFloat::Bfp4A => write_with!(4, true),
            BlockFloat::Bfp2A => write_with!(2, true),
        }
    }
}

/// A batch of input groups and their output buffer. Each implementation visits its groups in the
/// fastest order: along a [`Strip`], or down a [`FaceColumn`].
trait Order {
    fn write<const IN: usize, W: GroupWriter<IN>>(
        self,
        isa: impl Isa,
        tile: Tile,
        format: Format,
        writer: W,
    );
}

/// The input rows and the output bytes for one row of tiles. The tiles must not be transposed.
struct Strip<'a> {
    rows: &'a [&'a [u8]],
    out: &'a mut [u8],
}

impl Order for Strip<'_> {
    /// Reads four rows at a time, from end to end, so that the reads are sequential. The writes are
    /// then scattered, but they stay within the cache.
    #[inline(always)]
    fn write<const IN: usize, W: GroupWriter<IN>>(
        self,
        isa: impl Isa,
        tile: Tile,
        format: Format,
        writer: W,
    ) {
        let tile_bytes = tile.bytes(format);
        let faces_across = tile.width() / GROUP;

        // A tile with few rows has more space for exponents than it needs. Zero the unused part.
        let unused_exponents = self.rows.len() * faces_across..tile.exponent_bytes();
        if matches!(format, Format::Block(_)) && !unused_exponents.is_empty() {
            for tile in self.out.chunks_exact_mut(tile_bytes) {
                tile[unused_exponents.clone()].fill(0);
            }
        }

        let (four_rows, last_rows) = self.rows.as_chunks();
        let mut exponents = [Default::default(); MAX_BATCH];
        let mut next_strip = self.out.as_ptr_range().end;
        for (index, [a, b, c, d]) in four_rows.iter().enumerate() {
            let stride = b.as_ptr().addr().wrapping_sub(a.as_ptr().addr()) as isize;
            let mut prefetcher = Prefetcher::new(a, stride.wrapping_mul(4), a.len(), stride);
            let (first, face_step) = tile.groups_of_row(4 * index);
            // A quad is one group from each of the four rows. `at` and `next` are the output
            // offsets of the current quad and the next quad. Moving on by two quads adds `advance`
            // to an offset.
            let mut at = writer.offsets(0, first);
            let mut next = if faces_across == 2 {
                writer.offsets(0, first + face_step)
            } else {
                writer.offsets(tile_bytes, first)
            };
            let advance = 2 / faces_across * tile_bytes;
            let [a, b, c, d] = [a, b, c, d].map(|row| row.as_chunks::<IN>().0);
            for batch in split_range(0..a.len(), W::BATCH) {
                let a = &a[batch.clone()];
                let b = &b[batch.clone()];
                let c = &c[batch.clone()];
                let d = &d[batch.clone()];
                let exponents = &mut exponents[..a.len()];
                for i in 0..a.len() {
                    prefetcher.advance(isa, 2 * IN);
                    isa.prefetch_all(next_strip, 4 * W::BYTES);
                    next_strip = next_strip.wrapping_add(4 * W::BYTES);
                    exponents[i] = writer.exponents([&a[i], &b[i], &c[i], &d[i]]);
                }
                for i in 0..a.len() {
                    prefetcher.advance(isa, 2 * IN);
                    writer.write_quad([&a[i], &b[i], &c[i], &d[i]], &exponents[i], self.out, at);
                    let after_next =
                        GroupOffsets { data: at.data + advance, exponent: at.exponent + advance };
                    at = next;
                    next = after_next;
                }
            }
        }

        // Only tiles that are one or two rows high get here.
        for (index, row) in last_rows.iter().enumerate() {
            let (first, face_step) = tile.groups_of_row(index);
            let tiles = self.out.chunks_exact_mut(tile_bytes);
            for (groups, out) in row.as_chunks().0.chunks_exact(faces_across).zip(tiles) {
                for (face, group) in groups.iter().enumerate() {
                    writer.write_one(group, out, writer.offsets(0, first + face * face_step));
                }
            }
        }
    }
}

/// The input groups and the output bytes for a vertical stack of faces. The tiles must be at least
/// 16 rows high.
pub(crate) struct FaceColumn<'a> {
    /// The input groups, one for each row, starting at the top row of a tile.
    pub groups: &'a [u8],
    /// The output, starting at the topmost tile.
    pub out: &'a mut [u8],
    /// The distance in bytes from one tile to the tile below.
    pub strip_bytes: usize,
    /// 0 for the left faces of the tiles, and 1 for the right ones.
    pub face: usize,
    /// Prefetches the lines of the array that will be read next.
    pub prefetcher: &'a mut Prefetcher,
    /// The size in bytes of an element in the source array, before any conversion.
    pub element_size: usize,
}

impl Order for FaceColumn<'_> {
    #[inline(always)]
    fn write<const IN: usize, W: GroupWriter<IN>>(
        self,
        isa: impl Isa,
        tile: Tile,
        _: Format,
        writer: W,
    ) {
        let Self { groups, out, strip_bytes, face, element_size, .. } = self;
        // A local copy of the prefetcher can stay in registers.
        let mut prefetcher = *self.prefetcher;
        let mut tile_start = 0;
        let mut row = 0;
        let mut exponents = [Default::default(); MAX_BATCH];
        let quads = groups.as_chunks().0.as_chunks().0;
        for batch in quads.chunks(W::BATCH) {
            for (quad, exponents) in batch.iter().zip(&mut exponents) {
                prefetcher.advance(isa, 2 * GROUP * element_size);
                *exponents = writer.exponents(quad.each_ref());
            }
            for (quad, exponents) in batch.iter().zip(&exponents) {
                prefetcher.advance(isa, 2 * GROUP * element_size);
                let at = writer.offsets(tile_start, tile.groups_of_row(row).0 + face * GROUP);
                let four_strips_on = out.as_ptr().wrapping_add(4 * strip_bytes);
                isa.prefetch_all(four_strips_on.wrapping_add(at.data), 4 * W::BYTES);
                writer.write_quad(quad.each_ref(), exponents, out, at);
                row += 4;
                if row == tile.height() {
                    tile_start += strip_bytes;
                    row = 0;
                    isa.prefetch(four_strips_on.wrapping_add(tile_start));
                }
            }
        }
        *self.prefetcher = prefetcher;
    }
}

/// The largest [`GroupWriter::BATCH`].
const MAX_BATCH: usize = 16;

/// Where a group's data and its exponent go in the output.
#[derive(Clone, Copy)]
struct GroupOffsets {
    data: usize,
    exponent: usize,
}

/// Writes groups in one output format. Each input group has `IN` bytes. Most groups are written a
/// quad at a time: a quad is four groups that lie one above the other in consecutive rows.
trait GroupWriter<const IN: usize>: Copy {
    /// A quad's shared exponents, which must be found before the quad is written. Plain formats use
    /// `()`.
    type Exponents: Copy + Default;
    /// The size of an encoded group in bytes, without its exponent.
    const BYTES: usize;
    /// How many quads have their exponents computed before any of them is written.
    const BATCH: usize;

    /// Where group `number` of a tile goes in the output. `tile` is the tile's byte offset.
    fn offsets(self, tile: usize, number: usize) -> GroupOffsets;
    fn exponents(self, quad: [&[u8; IN]; 4]) -> Self::Exponents;
    fn write_one(self, group: &[u8; IN], out: &mut [u8], at: GroupOffsets);
    fn write_quad(
        self,
        quad: [&[u8; IN]; 4],
        exponents: &Self::Exponents,
        out: &mut [u8],
        at: GroupOffsets,
    );
}

/// Writes a plain format. It holds the function that converts one group.
#[derive(Clone, Copy)]
struct PlainWriter<F>(F);

impl<const IN: usize, const OUT: usize, F> GroupWriter<IN> for PlainWriter<F>
where
    F: Fn(&[u8; IN]) -> [u8; OUT] + Copy,
{
    type Exponents = ();
    const BYTES: usize = OUT;
    const BATCH: usize = 1;

    #[inline(always)]
    fn offsets(self, tile: usize, number: usize) -> GroupOffsets {
        GroupOffsets { data: tile + number * OUT, exponent: 0 }
    }

    #[inline(always)]
    fn exponents(self, _: [&[u8; IN]; 4]) {}

    #[inline(always)]
    fn write_one(self, group: &[u8; IN], out: &mut [u8], at: GroupOffsets) {
        out[at.data..][..OUT].copy_from_slice(&self.0(group));
    }

    #[inline(always)]
    fn write_quad(self, quad: [&[u8; IN]; 4], _: &(), out: &mut [u8], at: GroupOffsets) {
        let out = out[at.data..][..4 * OUT].as_chunks_mut().0;
        out[0] = self.0(quad[0]);
        out[1] = self.0(quad[1]);
        out[2] = self.0(quad[2]);
        out[3] = self.0(quad[3]);
    }
}

/// Writes block floats of `BITS` bits. `SHORT` is true for the formats with 5-bit exponents.
#[derive(Clone, Copy)]
struct BlockWriter<const BITS: usize, const SHORT: bool, I, F> {
    isa: I,
    /// Converts a group to float32.
    load: F,
    /// The size in bytes of the exponents, which come before the codes in each tile.
    exponent_bytes: usize,
}

impl<const BITS: usize, const SHORT: bool, I: Isa, F: Copy> BlockWriter<BITS, SHORT, I, F> {
    #[inline(always)]
    fn values<const IN: usize>(self, group: &[u8; IN]) -> Group
    where
        F: Fn(&[u8; IN]) -> Group,
    {
        let values = (self.load)(group);
        if SHORT { block::clamp_to_short_range(values) } else { values }
    }

    /// Writes the codes of a quad, and returns the quad's four exponent bytes, ready to store.
    #[inline(always)]
    fn encode<const IN: usize>(
        self,
        [a, b, c, d]: [&[u8; IN]; 4],
        shared: &SharedExponents,
        codes: &mut [u8],
    ) -> [u8; 4]
    where
        F: Fn(&[u8; IN]) -> Group,
    {
        let mut exponents = shared.exponents;
        if shared.is_extreme {
            for (index, group) in [a, b, c, d].into_iter().enumerate() {
                block::encode::<BITS>(self.values(group), &mut codes[2 * BITS * index..]);
            }
        } else {
            let values = [self.values(a), self.values(b), self.values(c), self.values(d)];
            self.isa.encode::<BITS>(values, &shared.scales, codes);
        }
        if SHORT {
            let rebias = |exponent: u8| exponent.saturating_sub(SHORT_BIAS as u8);
            exponents = u32::from_le_bytes(exponents.to_le_bytes().map(rebias));
        }
        exponents.to_le_bytes()
    }
}

impl<const IN: usize, const BITS: usize, const SHORT: bool, I, F> GroupWriter<IN>
    for BlockWriter<BITS, SHORT, I, F>
where
    I: Isa,
    F: Fn(&[u8; IN]) -> Group + Copy,
{
    type Exponents = SharedExponents;
    const BYTES: usize = 2 * BITS;
    // Finding a quad's exponents and then encoding it is a long chain of dependent instructions.
    // Doing each step for a whole batch lets the CPU overlap the work on several quads.
    const BATCH: usize = MAX_BATCH;

    #[inline(always)]
    fn offsets(self, tile: usize, number: usize) -> GroupOffsets {
        let data = tile + self.exponent_bytes + 2 * BITS * number;
        GroupOffsets { data, exponent: tile + number }
    }

    #[inline(always)]
    fn exponents(self, [a, b, c, d]: [&[u8; IN]; 4]) -> SharedExponents {
        self.isa.shared_exponents([self.values(a), self.values(b), self.values(c), self.values(d)])
    }

    #[inline(always)]
    fn write_one(self, group: &[u8; IN], out: &mut [u8], at: GroupOffsets) {
        let quad = [group; 4];
        let mut codes = [0; 64];
        out[at.exponent] = self.encode(quad, &self.exponents(quad), &mut codes)[0];
        out[at.data..][..2 * BITS].copy_from_slice(&codes[..2 * BITS]);
    }

    #[inline(always)]
    fn write_quad(
        self,
        quad: [&[u8; IN]; 4],
        shared: &SharedExponents,
        out: &mut [u8],
        at: GroupOffsets,
    ) {
        let exponents = self.encode(quad, shared, &mut out[at.data..][..8 * BITS]);
        out[at.exponent..][..4].copy_from_slice(&exponents);
    }
}
