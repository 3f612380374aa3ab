//! Writes groups of 16 elements into tiles, in a plain or a block-float format.

use crate::block::{self, Group, SHORT_BIAS};
use crate::simd::{Isa, SharedExponents};

/// The largest [`GroupWriter::BATCH`].
pub(super) const MAX_BATCH: usize = 16;

/// Where a group's data and its exponent go in the output.
#[derive(Clone, Copy)]
pub(super) struct GroupOffsets {
    pub data: usize,
    pub exponent: usize,
}

/// Writes groups of `IN` bytes. The usual unit is a quad: the four groups of four rows.
pub(super) trait GroupWriter<const IN: usize>: Copy {
    /// What must be known of a quad before it is written.
    type Exponents: Copy + Default;
    /// The bytes that a group becomes, apart from its exponent.
    const BYTES: usize;
    /// For how many quads to find the exponents before writing any of them.
    const BATCH: usize;

    /// The offsets of the group that has `number` in the tile that starts at `tile`.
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

/// Writes a plain format. The function converts a group.
#[derive(Clone, Copy)]
pub(super) struct PlainWriter<F>(pub F);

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

/// Writes block floats of `BITS` bits. `SHORT` is for those with 5-bit exponents.
#[derive(Clone, Copy)]
pub(super) struct BlockWriter<const BITS: usize, const SHORT: bool, I, F> {
    pub isa: I,
    /// Converts a group to float32.
    pub load: F,
    /// The bytes before a tile's codes.
    pub exponent_bytes: usize,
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

    /// Writes the codes of a quad, and returns its four exponents as they are stored.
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
    // In a single pass, each quad would be too long a chain of dependent instructions for the CPU
    // to overlap it with the next.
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
