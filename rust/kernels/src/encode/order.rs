//! The orders in which groups are visited, and what is prefetched on the way.
//!
//! One thread cannot keep the memory busy unless it asks for the next input while it computes. So
//! each order spreads its prefetches evenly over its work: a burst of them stalls the CPU.

use std::array::from_fn;

use super::writer::{BATCH, GroupWriter};
use crate::block::GROUP;
use crate::geometry::Tile;
use crate::jobs::split_range;
use crate::load::grow_to;
use crate::simd::{CACHE_LINE, Isa, Kernel, Level, Lines, Prefetcher, Transpose};

/// A batch of input groups and their output buffer. Each implementation visits its groups in the
/// fastest order: along a [`Strip`], or down a [`FaceColumn`].
pub(super) trait Order {
    fn write<const IN: usize, W: GroupWriter<IN>>(
        self,
        isa: impl Isa,
        level: Level,
        tile: Tile,
        writer: W,
    );
}

/// The input rows and the output bytes for one row of tiles. The tiles must not be transposed.
pub(super) struct Strip<'a> {
    pub rows: &'a [&'a [u8]],
    pub out: &'a mut [u8],
    pub tile_bytes: usize,
}

impl Order for Strip<'_> {
    /// Reads four rows at a time, from end to end, so that the reads are sequential. The writes are
    /// then scattered, but they stay within the cache.
    #[inline(always)]
    fn write<const IN: usize, W: GroupWriter<IN>>(
        self,
        isa: impl Isa,
        _: Level,
        tile: Tile,
        writer: W,
    ) {
        let Self { rows, out, tile_bytes } = self;
        let faces_across = tile.width() / GROUP;

        // A tile with few rows has more space for exponents than it needs. Zero the unused part.
        let unused_exponents = rows.len() * faces_across..tile.exponent_bytes();
        if W::HAS_EXPONENTS && !unused_exponents.is_empty() {
            for tile in out.chunks_exact_mut(tile_bytes) {
                tile[unused_exponents.clone()].fill(0);
            }
        }

        let (four_rows, last_rows) = rows.as_chunks();
        let mut next_strip = out.as_ptr_range().end;
        // Four quads side by side cover this many bytes of whole tiles.
        let advance = 4 / faces_across * tile_bytes;
        for (index, [a, b, c, d]) in four_rows.iter().enumerate() {
            let stride = b.as_ptr().addr().wrapping_sub(a.as_ptr().addr()) as isize;
            let mut prefetcher = Prefetcher::new(a, stride.wrapping_mul(4), a.len(), stride);
            let (first, face_step) = tile.groups_of_row(4 * index);
            let at = from_fn(|quad| {
                let group = first + quad % faces_across * face_step;
                writer.offsets(quad / faces_across * tile_bytes, group)
            });
            let [a, b, c, d] = [a, b, c, d].map(|row| row.as_chunks::<IN>().0);
            let mut prefetch = |groups: usize| {
                prefetcher.advance(isa, groups * IN);
                isa.prefetch_all(next_strip, groups * W::BYTES);
                next_strip = next_strip.wrapping_add(groups * W::BYTES);
            };
            for batch in split_range(0..a.len(), BATCH) {
                let out = &mut out[batch.start / 4 * advance..];
                let rows = [a, b, c, d].map(|row| &row[batch.clone()]);
                let fours = rows.map(|row| row.as_chunks().0);
                if batch.len() % 4 == 0
                    && writer.write_rows(fours, out, (&at, advance), || prefetch(4))
                {
                    continue;
                }
                let groups = rows[0].iter().zip(rows[1]).zip(rows[2]).zip(rows[3]);
                let quads = groups.enumerate().map(|(quad, (((a, b), c), d))| {
                    ([a, b, c, d], at[quad % 4].moved(quad / 4 * advance))
                });
                writer.write_quads(quads, out, || prefetch(2));
            }
        }

        // Only tiles that are one or two rows high get here.
        for (index, row) in last_rows.iter().enumerate() {
            let (first, face_step) = tile.groups_of_row(index);
            let tiles = out.chunks_exact_mut(tile_bytes);
            for (groups, out) in row.as_chunks().0.chunks_exact(faces_across).zip(tiles) {
                for (face, group) in groups.iter().enumerate() {
                    writer.write_one(group, out, writer.offsets(0, first + face * face_step));
                }
            }
        }
    }
}

/// How many bytes of each line of a [`FaceColumn`] are copied to the stack at once. Lines that lie
/// a multiple of 4 KiB apart, as those of most weights do, would evict each other from the L1
/// cache.
const STAGED_BYTES: usize = 4 * CACHE_LINE;

/// How many strips ahead of its writes a [`FaceColumn`] prefetches the output.
const STRIPS_AHEAD: usize = 2;

/// The kernel that copies sixteen short lines to the stack. Meanwhile it prefetches a quarter as
/// many bytes, and leaves the rest to the encoding.
struct Stage<'a> {
    lines: Lines<'a>,
    staged: &'a mut [[u8; STAGED_BYTES]],
    prefetcher: Prefetcher,
}

impl Kernel for Stage<'_> {
    type Output = Prefetcher;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Prefetcher {
        let Self { lines, staged, mut prefetcher } = self;
        for (line, staged) in staged.iter_mut().enumerate() {
            prefetcher.advance(isa, STAGED_BYTES / 4);
            let from = lines.line(line);
            match from.first_chunk() {
                Some(whole) => *staged = *whole,
                None => {
                    let pieces = staged.as_chunks_mut::<32>().0.iter_mut().zip(from.as_chunks().0);
                    pieces.for_each(|(to, from)| *to = *from);
                }
            }
        }
        prefetcher
    }
}

/// The input and the output bytes for a vertical stack of faces. The tiles must be at least 16 rows
/// high.
pub(crate) struct FaceColumn<'a, 'b> {
    /// The sixteen columns, from the top row of a tile to the bottom row of one.
    pub lines: Lines<'a>,
    /// The output for each row of tiles, starting with the topmost.
    pub strips: &'a mut [&'b mut [u8]],
    /// The offset of the tile within each strip.
    pub tile_offset: usize,
    /// 0 for the left faces of the tiles, and 1 for the right ones.
    pub face: usize,
    /// Prefetches the lines of the array that will be read next. It advances by as many bytes as
    /// `lines` has.
    pub prefetcher: Prefetcher,
    /// Scratch space that is kept from one column to the next.
    pub buffer: &'a mut Vec<u8>,
}

impl Order for FaceColumn<'_, '_> {
    #[inline(always)]
    fn write<const IN: usize, W: GroupWriter<IN>>(
        self,
        isa: impl Isa,
        level: Level,
        tile: Tile,
        writer: W,
    ) {
        let Self { lines, strips, tile_offset, face, mut prefetcher, buffer } = self;
        let size = IN / GROUP;
        let (staged, transposed) =
            grow_to(buffer, 2 * GROUP * STAGED_BYTES).split_at_mut(GROUP * STAGED_BYTES);
        let staged: &mut [_; GROUP] =
            staged.as_chunks_mut().0.first_chunk_mut().expect("it has that size");
        // The bytes that are prefetched with each face. `Stage` does the rest.
        let ahead = if W::TAKES_COLUMNS { 12 * IN } else { 16 * IN };
        for rows in split_range(0..lines.length, STAGED_BYTES / size) {
            let lines = Lines { origin: lines.at(0, rows.start), length: rows.len(), ..lines };
            if W::TAKES_COLUMNS {
                prefetcher = level.run(Stage { lines, staged, prefetcher });
            }
            let mut is_transposed = false;
            for (index, row) in rows.clone().step_by(GROUP).enumerate() {
                let strip = row >> tile.height().ilog2();
                let first = tile.groups_of_row(row & (tile.height() - 1)).0 + face * GROUP;
                let at = writer.offsets(tile_offset, first);
                if let Some(later) = strips.get(strip + STRIPS_AHEAD) {
                    isa.prefetch(later.as_ptr().wrapping_add(tile_offset));
                    isa.prefetch_all(later.as_ptr().wrapping_add(at.data), GROUP * W::BYTES);
                }
                let out = &mut *strips[strip];
                let columns = staged.each_ref().map(|line| &line.as_chunks::<IN>().0[index]);
                // A branch between the steps of encoding would make the compiler do all of them
                // after the last prefetch, so the addresses are settled first.
                let mut next = prefetcher.take(isa, ahead);
                let mut prefetch = |bytes| {
                    isa.prefetch_all(next, bytes);
                    next = next.wrapping_add(bytes);
                };
                if writer.write_columns(columns, out, at, || prefetch(4 * IN)) {
                    continue;
                }
                if !std::mem::replace(&mut is_transposed, true) {
                    level.run(Transpose { lines, out: transposed, pitch: IN });
                }
                let groups = &transposed.as_chunks::<IN>().0[GROUP * index..];
                // The compiler must not see that there are four quads. It would unroll this loop
                // for every format and instruction set, which makes the library larger.
                let quads = groups.as_chunks().0.iter().take(std::hint::black_box(4)).enumerate();
                let quads = quads.map(|(number, quad)| {
                    (quad.each_ref(), writer.offsets(tile_offset, first + 4 * number))
                });
                writer.write_quads(quads, out, || prefetch(ahead / 8));
            }
        }
    }
}
