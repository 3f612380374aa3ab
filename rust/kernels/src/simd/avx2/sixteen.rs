//! Encodes sixteen groups at a time with AVX2, in 8 or 4 bits.
//!
//! The exponents of sixteen bfloat16 groups fit in one vector. A bfloat16 also needs only one
//! multiplication: aligning its mantissa drops no bit unless the code is 0 anyway.

use std::arch::x86_64::*;

use bytemuck::{cast, pod_read_unaligned};

use super::Avx2;
use crate::block::SCALE_EXPONENT_BASE;
use crate::simd::isa::{Isa, MAX_FOURS};

/// The exponent fields of two bfloat16, and that of a float32.
const BFLOAT16_EXPONENTS: i32 = 0x7F80_7F80;
const FLOAT32_EXPONENT: i32 = 0x7F80_0000;

/// The vector numbered `index` in `bytes`.
#[inline(always)]
fn vector(bytes: &[u8], index: usize) -> __m256i {
    pod_read_unaligned(&bytes[32 * index..][..32])
}

/// What the two orders have in common.
impl Avx2 {
    /// The first four and the last four bfloat16 of each half of a vector, as float32.
    #[inline(always)]
    fn widen_quarters(self, halves: __m256i) -> [__m256; 2] {
        // SAFETY: `self` proves AVX2.
        cast(unsafe {
            let zero = _mm256_setzero_si256();
            [_mm256_unpacklo_epi16(zero, halves), _mm256_unpackhi_epi16(zero, halves)]
        })
    }

    /// Derives the exponent bytes of four quads of bfloat16 from their largest exponent fields.
    /// Also returns the scales that turn a value into its mantissa, as [`Self::widen_quarters`]
    /// orders them. Returns `None` if a group is extreme, by the test of [`Self::exponents_of`].
    #[inline(always)]
    fn bfloat16_scales<const BITS: usize>(
        self,
        top: __m256i,
    ) -> Option<([[u8; 4]; 4], [__m256; 2])> {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let base = _mm256_set1_epi16((SCALE_EXPONENT_BASE << 7) as i16);
            let scales = _mm256_sign_epi16(_mm256_sub_epi16(base, top), top);
            let highest = _mm256_max_epu16(scales, top);
            let at_least = _mm256_max_epu16(highest, _mm256_set1_epi32(BFLOAT16_EXPONENTS));
            if _mm256_movemask_epi8(_mm256_cmpeq_epi16(at_least, highest)) != 0 {
                return None;
            }
            let scales = _mm256_subs_epu16(scales, _mm256_set1_epi16((25 - BITS as i16) << 7));
            let [low, high]: [__m128i; 2] = cast(_mm256_srli_epi16::<7>(top));
            Some((cast(_mm_packus_epi16(low, high)), self.widen_quarters(scales)))
        }
    }

    /// The signed mantissas of widened bfloat16.
    #[inline(always)]
    fn mantissas(self, values: __m256, scales: __m256) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_cvtps_epi32(_mm256_mul_ps(values, scales)) }
    }

    /// Saturates four vectors of mantissas to bytes. Each half of the result has four bytes of
    /// each.
    #[inline(always)]
    fn pack_four(self, [a, b, c, d]: [__m256i; 4]) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d)) }
    }

    /// Turns two vectors of mantissas into 4-bit codes, with those of `high` in the upper bits.
    #[inline(always)]
    fn to_nibbles(self, low: __m256i, high: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(self.to_codes::<4, 0>(low), self.to_codes::<4, 4>(high)) }
    }
}

/// Groups that lie in rows, so that each has a vector to itself.
impl Avx2 {
    /// The exponents of two bfloat16 groups as bytes, taking turns.
    #[inline(always)]
    fn exponents_of_two(self, first: &[u8], second: &[u8]) -> __m256i {
        let (first, second) = (vector(first, 0), vector(second, 0));
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (low, high) = (_mm256_srli_epi16::<7>(first), _mm256_add_epi16(second, second));
            _mm256_blendv_epi8(low, high, _mm256_set1_epi16(-1 << 8))
        }
    }

    /// Interleaves `a` and `b` in units of `SIZE` bytes, and keeps the larger of each two bytes.
    #[inline(always)]
    fn fold<const SIZE: usize>(self, a: __m256i, b: __m256i) -> __m256i {
        let [low, high] = cast(self.interleave::<SIZE>(cast(a), cast(b)));
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_max_epu8(low, high) }
    }

    /// Narrows the search for the largest exponent of each of four bfloat16 groups to eight bytes.
    #[inline(always)]
    fn fold_quad<const IN: usize>(self, [a, b, c, d]: [&[u8; IN]; 4]) -> __m256i {
        self.fold::<2>(self.exponents_of_two(a, b), self.exponents_of_two(c, d))
    }

    /// The largest exponent field of each group of four quads, from their [`Self::fold_quad`].
    #[inline(always)]
    fn fold_four(self, [a, b, c, d]: [__m256i; 4]) -> __m256i {
        let [low, high] = cast(self.fold::<8>(self.fold::<4>(a, b), self.fold::<4>(c, d)));
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_slli_epi16::<7>(_mm256_cvtepu8_epi16(_mm_max_epu8(low, high))) }
    }

    /// Encodes four bfloat16 groups into the first `8 * BITS` bytes of the result.
    #[inline(always)]
    fn bfloat16_quad<const BITS: usize, const IN: usize>(
        self,
        quad: [&[u8; IN]; 4],
        scales: &[f32; 4],
    ) -> [u8; 64] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (mut first, mut second) =
                ([_mm256_setzero_si256(); 4], [_mm256_setzero_si256(); 4]);
            for (index, group) in quad.into_iter().enumerate() {
                let halves = vector(group, 0);
                // Two 4-bit codes share a byte, so the even and the odd elements go separate ways.
                let values: [__m256; 2] = if BITS == 8 {
                    self.widen_quarters(halves)
                } else {
                    let odd = _mm256_and_si256(halves, _mm256_set1_epi32(-1 << 16));
                    cast([_mm256_slli_epi32::<16>(halves), odd])
                };
                first[index] = self.mantissas(values[0], _mm256_set1_ps(scales[index]));
                second[index] = self.mantissas(values[1], _mm256_set1_ps(scales[index]));
            }
            if BITS == 8 {
                let upper = self.pack_four([first[0], second[0], first[1], second[1]]);
                let lower = self.pack_four([first[2], second[2], first[3], second[3]]);
                return self.pack_codes::<8>([self.mend_order(upper), self.mend_order(lower)]);
            }
            let codes = self.to_nibbles(self.pack_four(first), self.pack_four(second));
            cast([_mm256_permutevar8x32_epi32(codes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)); 2])
        }
    }

    /// Finds all exponents before it encodes. Each step is a long chain of dependent instructions,
    /// and the CPU can overlap only the chains that follow each other closely.
    #[inline(always)]
    pub(super) fn bfloat16_rows<const BITS: usize, const IN: usize>(
        self,
        [a, b, c, d]: [&[[[u8; IN]; 4]]; 4],
        mut between: impl FnMut(),
        mut write: impl FnMut([usize; 2], [u8; 4], &[u8]),
    ) -> bool {
        let count = a.len().min(MAX_FOURS);
        let [a, b, c, d] = [&a[..count], &b[..count], &c[..count], &d[..count]];
        let mut all_exponents = [[[0; 4]; 4]; MAX_FOURS];
        let mut all_scales = [[[0.0; 4]; 4]; MAX_FOURS];
        for index in 0..count {
            let [a, b, c, d] = [&a[index], &b[index], &c[index], &d[index]];
            between();
            between();
            let mut folded = [cast([0_u8; 32]); 4];
            for (quad, folded) in folded.iter_mut().enumerate() {
                *folded = self.fold_quad([&a[quad], &b[quad], &c[quad], &d[quad]]);
            }
            let Some((exponents, scales)) = self.bfloat16_scales::<BITS>(self.fold_four(folded))
            else {
                return false;
            };
            let [first, third, second, fourth] = cast(scales);
            (all_exponents[index], all_scales[index]) = (exponents, [first, second, third, fourth]);
        }
        for index in 0..count {
            let [a, b, c, d] = [&a[index], &b[index], &c[index], &d[index]];
            // The compiler would not unroll a loop here, and the CPU would overlap less.
            macro_rules! encode {
                ($($quad:literal)*) => {$(
                    let groups = [&a[$quad], &b[$quad], &c[$quad], &d[$quad]];
                    let codes = self.bfloat16_quad::<BITS, IN>(groups, &all_scales[index][$quad]);
                    write([index, $quad], all_exponents[index][$quad], &codes[..8 * BITS]);
                )*};
            }
            between();
            encode!(0 1);
            between();
            encode!(2 3);
        }
        true
    }
}

/// Groups that are given as sixteen columns, so that each has a lane to itself.
impl Avx2 {
    /// The largest exponent field in each lane of the columns' vectors numbered `half`. `mask` has
    /// the bits of those fields.
    #[inline(always)]
    fn largest_fields<const IN: usize>(
        self,
        columns: &[&[u8; IN]; 16],
        half: usize,
        mask: i32,
    ) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut top = _mm256_setzero_si256();
            for column in columns {
                let fields = _mm256_and_si256(vector(*column, half), _mm256_set1_epi32(mask));
                top = _mm256_max_epi16(top, fields);
            }
            top
        }
    }

    /// The exponents of each quad of a face, and the scales for each half of its groups, as
    /// [`Self::column_mantissas`] divides them. Returns `None` if a group is extreme.
    #[inline(always)]
    fn column_scales<const BITS: usize, const IN: usize>(
        self,
        columns: &[&[u8; IN]; 16],
    ) -> Option<([[u8; 4]; 4], [__m256; 2])> {
        if IN == 32 {
            return self.bfloat16_scales::<BITS>(self.largest_fields(
                columns,
                0,
                BFLOAT16_EXPONENTS,
            ));
        }
        let upper = self.largest_fields(columns, 0, FLOAT32_EXPONENT);
        let tops: [__m128i; 4] = cast([upper, self.largest_fields(columns, 1, FLOAT32_EXPONENT)]);
        let (mut exponents, mut scales, mut is_extreme) = ([0_u32; 4], [[0.0; 4]; 4], false);
        for (quad, top) in tops.into_iter().enumerate() {
            let shared = self.exponents_of(top);
            (exponents[quad], scales[quad]) = (shared.exponents, shared.scales);
            is_extreme |= shared.is_extreme;
        }
        (!is_extreme).then_some((cast(exponents), cast(scales)))
    }

    /// The mantissas of four columns as bytes, for one half of their groups. That half is the quads
    /// `HALF` and `HALF + 2` of bfloat16, and the quads `2 * HALF` and `2 * HALF + 1` of float32.
    #[inline(always)]
    fn column_mantissas<const BITS: usize, const IN: usize, const HALF: usize>(
        self,
        columns: &[&[u8; IN]; 16],
        part: usize,
        scales: __m256,
    ) -> __m256i {
        // Two 4-bit codes share a byte, so the even and the odd columns go separate ways.
        let (first, step) = if BITS == 8 { (4 * part, 1) } else { (part / 2 * 8 + part % 2, 2) };
        let mut mantissas = [cast(scales); 4];
        for (index, mantissas) in mantissas.iter_mut().enumerate() {
            let column = columns[first + index * step];
            *mantissas = if IN == 32 {
                self.mantissas(self.widen_quarters(vector(column, 0))[HALF], scales)
            } else {
                self.round_scaled::<BITS>(cast(vector(column, HALF)), scales)
            };
        }
        self.pack_four(mantissas)
    }

    /// Transposes the square of four by four bytes in each half of a vector.
    #[inline(always)]
    fn transpose_bytes(self, bytes: __m256i) -> [u8; 32] {
        let order = [0_u8, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
        // SAFETY: `self` proves AVX2.
        cast(unsafe { _mm256_shuffle_epi8(bytes, cast([order; 2])) })
    }

    /// Encodes the two quads of one half of a face, into their places in the face's `codes`.
    #[inline(always)]
    fn encode_half<const BITS: usize, const IN: usize, const HALF: usize>(
        self,
        columns: &[&[u8; IN]; 16],
        scales: __m256,
        codes: &mut [u8],
    ) {
        // Without this, the compiler keeps what it has loaded before, and runs out of registers.
        std::hint::black_box(columns[0]);
        let a = self.column_mantissas::<BITS, IN, HALF>(columns, 0, scales);
        let b = self.column_mantissas::<BITS, IN, HALF>(columns, 1, scales);
        let c = self.column_mantissas::<BITS, IN, HALF>(columns, 2, scales);
        let d = self.column_mantissas::<BITS, IN, HALF>(columns, 3, scales);
        // Each vector has sixteen bytes of one quad, and then the same sixteen of the other.
        let pieces: [[[u8; 16]; 2]; 4] = if BITS == 8 {
            let [a, b] = [self.to_codes::<8, 0>(a), self.to_codes::<8, 0>(b)];
            let [c, d] = [self.to_codes::<8, 0>(c), self.to_codes::<8, 0>(d)];
            let left = self.interleave::<4>(self.transpose_bytes(a), self.transpose_bytes(b));
            let right = self.interleave::<4>(self.transpose_bytes(c), self.transpose_bytes(d));
            cast([self.interleave::<8>(left[0], right[0]), self.interleave::<8>(left[1], right[1])])
        } else {
            let left = self.transpose_bytes(self.to_nibbles(a, b));
            cast([self.interleave::<4>(left, self.transpose_bytes(self.to_nibbles(c, d))); 2])
        };
        let quads = if IN == 32 { [HALF, HALF + 2] } else { [2 * HALF, 2 * HALF + 1] };
        let codes = codes[..32 * BITS].as_chunks_mut::<16>().0;
        for (side, quad) in quads.into_iter().enumerate() {
            for (index, piece) in pieces[..BITS / 2].iter().enumerate() {
                codes[BITS / 2 * quad + index] = piece[side];
            }
        }
    }

    #[inline(always)]
    pub(super) fn face_from_columns<const BITS: usize, const IN: usize>(
        self,
        columns: &[&[u8; IN]; 16],
        mut between: impl FnMut(),
        codes: &mut [u8],
    ) -> Option<[u8; 16]> {
        let (exponents, scales) = self.column_scales::<BITS, IN>(columns)?;
        between();
        self.encode_half::<BITS, IN, 0>(columns, scales[0], codes);
        between();
        self.encode_half::<BITS, IN, 1>(columns, scales[1], codes);
        between();
        Some(cast(exponents))
    }
}
