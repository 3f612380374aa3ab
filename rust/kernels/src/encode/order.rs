//! The two orders in which groups are written: along a strip, and down a column of faces.

use super::writer::{GroupOffsets, GroupWriter, MAX_BATCH};
use crate::block::GROUP;
use crate::geometry::{Format, Tile};
use crate::simd::{Isa, Prefetcher};
use crate::threads::split_range;

/// Some groups, the bytes for them, and an order in which to write them.
pub(super) trait Order {
    fn write<const IN: usize, W: GroupWriter<IN>>(
        self,
        isa: impl Isa,
        tile: Tile,
        format: Format,
        writer: W,
    );
}

/// One row of tiles that are not transposed.
pub(super) struct Strip<'a> {
    pub rows: &'a [&'a [u8]],
    pub out: &'a mut [u8],
}

impl Order for Strip<'_> {
    /// Reads four rows at a time, from end to end. The scattered accesses are then the writes,
    /// which stay within the cache.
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

        // A low tile has fewer exponents than bytes for them.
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
            // The offsets of this quad and of the next. Two quads on, both are `advance` further.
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

/// Faces that lie one above the other, in tiles that are whole faces high.
pub(crate) struct FaceColumn<'a> {
    /// The groups, from the top of a tile downward.
    pub groups: &'a [u8],
    /// The output, from that tile on.
    pub out: &'a mut [u8],
    /// The bytes from a tile to the one below it.
    pub strip_bytes: usize,
    /// 0 for the left faces of the tiles, and 1 for the right ones.
    pub face: usize,
    /// Fetches the lines of the array that come next.
    pub prefetcher: &'a mut Prefetcher,
    /// The bytes of an element of the array.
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
        // A local copy can stay in registers.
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
