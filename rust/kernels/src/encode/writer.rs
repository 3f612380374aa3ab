//! Writes groups in one output format.

use crate::block::{self, Group, SHORT_BIAS};
use crate::simd::{Isa, MAX_FOURS, SharedExponents};

/// Four groups that lie one above the other in consecutive rows. Each has `IN` bytes.
pub(super) type Quad<'a, const IN: usize> = [&'a [u8; IN]; 4];

/// The most quads that [`GroupWriter::write_quads`] takes.
pub(super) const BATCH: usize = 4 * MAX_FOURS;

/// Where a group's data and its exponent go in the output.
#[derive(Clone, Copy)]
pub(super) struct GroupOffsets {
    pub data: usize,
    pub exponent: usize,
}

impl GroupOffsets {
    /// The same places in the tile that is `bytes` further on.
    #[inline(always)]
    pub fn moved(self, bytes: usize) -> Self {
        Self { data: self.data + bytes, exponent: self.exponent + bytes }
    }
}

/// Writes groups in one output format. Each input group has `IN` bytes.
pub(super) trait GroupWriter<const IN: usize>: Copy {
    /// The size of an encoded group in bytes, without its exponent.
    const BYTES: usize;
    const HAS_EXPONENTS: bool;
    /// Whether [`Self::write_columns`] ever returns true.
    const TAKES_COLUMNS: bool = false;

    /// Where group `number` of a tile goes in the output. `tile` is the tile's byte offset.
    fn offsets(self, tile: usize, number: usize) -> GroupOffsets;

    fn write_one(self, group: &[u8; IN], out: &mut [u8], at: GroupOffsets);

    /// Writes up to [`BATCH`] quads, and calls `between` twice for each.
    fn write_quads<'a>(
        self,
        quads: impl Iterator<Item = (Quad<'a, IN>, GroupOffsets)> + Clone,
        out: &mut [u8],
        between: impl FnMut(),
    );

    /// Like [`Self::write_quads`], for rows of whole sets of four quads. `at` has the places of the
    /// first set, and each set lies `advance` bytes after the last. `between` is called once for
    /// each quad. Returns false if the caller must use `write_quads` instead.
    #[inline(always)]
    fn write_rows(
        self,
        _rows: [&[[[u8; IN]; 4]]; 4],
        _out: &mut [u8],
        _at: (&[GroupOffsets; 4], usize),
        _between: impl FnMut(),
    ) -> bool {
        false
    }

    /// Writes a face that is given as its sixteen columns, and calls `between` three times along
    /// the way. Returns false if the caller must transpose the face and write its quads instead.
    #[inline(always)]
    fn write_columns(
        self,
        _columns: [&[u8; IN]; 16],
        _out: &mut [u8],
        _at: GroupOffsets,
        _between: impl FnMut(),
    ) -> bool {
        false
    }
}

/// Writes a plain format. It holds the function that converts one group.
#[derive(Clone, Copy)]
pub(super) struct PlainWriter<F>(pub F);

impl<const IN: usize, const OUT: usize, F> GroupWriter<IN> for PlainWriter<F>
where
    F: Fn(&[u8; IN]) -> [u8; OUT] + Copy,
{
    const BYTES: usize = OUT;
    const HAS_EXPONENTS: bool = false;

    #[inline(always)]
    fn offsets(self, tile: usize, number: usize) -> GroupOffsets {
        GroupOffsets { data: tile + number * OUT, exponent: 0 }
    }

    #[inline(always)]
    fn write_one(self, group: &[u8; IN], out: &mut [u8], at: GroupOffsets) {
        out[at.data..][..OUT].copy_from_slice(&self.0(group));
    }

    #[inline(always)]
    fn write_quads<'a>(
        self,
        quads: impl Iterator<Item = (Quad<'a, IN>, GroupOffsets)> + Clone,
        out: &mut [u8],
        mut between: impl FnMut(),
    ) {
        for (quad, at) in quads {
            between();
            let out = out[at.data..][..4 * OUT].as_chunks_mut().0;
            out[0] = self.0(quad[0]);
            out[1] = self.0(quad[1]);
            between();
            out[2] = self.0(quad[2]);
            out[3] = self.0(quad[3]);
        }
    }
}

/// Writes block floats of `BITS` bits. `SHORT` is true for the formats with 5-bit exponents.
#[derive(Clone, Copy)]
pub(super) struct BlockWriter<const BITS: usize, const SHORT: bool, I, F> {
    pub isa: I,
    /// Converts a group to float32.
    pub load: F,
    /// The size in bytes of the exponents, which come before the codes in each tile.
    pub exponent_bytes: usize,
}

impl<const BITS: usize, const SHORT: bool, I: Isa, F: Copy> BlockWriter<BITS, SHORT, I, F> {
    /// Whether this is bfloat8_b or bfloat4_b. Only those can be stored in a file, so only they are
    /// worth the code for encoding sixteen groups at once.
    const IS_COMMON: bool = BITS >= 4 && !SHORT;

    #[inline(always)]
    fn values<const IN: usize>(self, group: &[u8; IN]) -> Group
    where
        F: Fn(&[u8; IN]) -> Group,
    {
        let values = (self.load)(group);
        if SHORT { block::clamp_to_short_range(values) } else { values }
    }

    #[inline(always)]
    fn exponents<const IN: usize>(self, [a, b, c, d]: Quad<IN>) -> SharedExponents
    where
        F: Fn(&[u8; IN]) -> Group,
    {
        self.isa.shared_exponents([self.values(a), self.values(b), self.values(c), self.values(d)])
    }

    /// Writes the codes of a quad, and returns the quad's four exponent bytes, ready to store.
    #[inline(always)]
    fn encode<const IN: usize>(
        self,
        [a, b, c, d]: Quad<IN>,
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
    const BYTES: usize = 2 * BITS;
    const HAS_EXPONENTS: bool = true;
    const TAKES_COLUMNS: bool = Self::IS_COMMON && I::ENCODES_COLUMNS;

    #[inline(always)]
    fn offsets(self, tile: usize, number: usize) -> GroupOffsets {
        let data = tile + self.exponent_bytes + 2 * BITS * number;
        GroupOffsets { data, exponent: tile + number }
    }

    #[inline(always)]
    fn write_one(self, group: &[u8; IN], out: &mut [u8], at: GroupOffsets) {
        let quad = [group; 4];
        let mut codes = [0; 64];
        out[at.exponent] = self.encode(quad, &self.exponents(quad), &mut codes)[0];
        out[at.data..][..2 * BITS].copy_from_slice(&codes[..2 * BITS]);
    }

    #[inline(always)]
    fn write_quads<'a>(
        self,
        quads: impl Iterator<Item = (Quad<'a, IN>, GroupOffsets)> + Clone,
        out: &mut [u8],
        mut between: impl FnMut(),
    ) {
        // Finding a quad's exponents and then encoding it is a long chain of dependent
        // instructions. Doing each step for all quads lets the CPU overlap the work on them.
        let mut shared = [SharedExponents::default(); BATCH];
        for ((quad, _), shared) in quads.clone().zip(&mut shared) {
            between();
            *shared = self.exponents(quad);
        }
        for ((quad, at), shared) in quads.zip(&shared) {
            between();
            let exponents = self.encode(quad, shared, &mut out[at.data..][..8 * BITS]);
            out[at.exponent..][..4].copy_from_slice(&exponents);
        }
    }

    #[inline(always)]
    fn write_rows(
        self,
        rows: [&[[[u8; IN]; 4]]; 4],
        out: &mut [u8],
        (at, advance): (&[GroupOffsets; 4], usize),
        between: impl FnMut(),
    ) -> bool {
        Self::IS_COMMON
            && self.isa.encode_rows::<BITS, IN>(
                rows,
                between,
                #[inline(always)]
                |[four, quad], exponents, codes| {
                    let at = at[quad].moved(four * advance);
                    out[at.data..][..codes.len()].copy_from_slice(codes);
                    out[at.exponent..][..4].copy_from_slice(&exponents);
                },
            )
    }

    #[inline(always)]
    fn write_columns(
        self,
        columns: [&[u8; IN]; 16],
        out: &mut [u8],
        at: GroupOffsets,
        between: impl FnMut(),
    ) -> bool {
        let codes = &mut out[at.data..][..32 * BITS];
        if Self::IS_COMMON
            && let Some(exponents) = self.isa.encode_columns::<BITS, IN>(columns, between, codes)
        {
            out[at.exponent..][..16].copy_from_slice(&exponents);
            return true;
        }
        false
    }
}
