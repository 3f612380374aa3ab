//! The AVX2 path.
//!
//! Values move in and out by `bytemuck` casts, so no intrinsic here reads or writes memory. The
//! intrinsics are unsafe only because they need AVX2, and an [`Avx2`] value proves that the CPU has
//! it.
#![allow(unsafe_code)]

mod sixteen;

use std::arch::x86_64::*;

use bytemuck::cast;

use super::isa::{Isa, Kernel, SharedExponents};
use crate::block::{Group, SCALE_EXPONENT_BASE};

/// Proof that the CPU has AVX2 and F16C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("f16c")).then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,f16c")]
        fn with_avx2<K: Kernel>(proof: Avx2, kernel: K) -> K::Output {
            kernel.run(proof)
        }
        // SAFETY: `self` exists only if AVX2 and F16C were detected.
        unsafe { with_avx2(self, kernel) }
    }

    /// The largest element of each of four vectors.
    #[inline(always)]
    fn largest(self, [a, b, c, d]: [__m256i; 4]) -> __m128i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let ab = _mm256_max_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let cd = _mm256_max_epi32(_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            let all =
                _mm256_max_epi32(_mm256_unpacklo_epi64(ab, cd), _mm256_unpackhi_epi64(ab, cd));
            _mm_max_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all))
        }
    }

    /// Saturates two groups of 16-bit lanes to bytes. It also restores the order of the elements,
    /// which the packing instructions mix up.
    #[inline(always)]
    fn to_bytes(self, [first, second]: [__m256i; 2]) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            _mm256_permutevar8x32_epi32(_mm256_packs_epi16(first, second), order)
        }
    }

    /// Derives the scales and exponent bytes of four groups. Each lane of `top` holds one group's
    /// largest exponent, still in the exponent field of a float32.
    #[inline(always)]
    pub fn exponents_of(self, top: __m128i) -> SharedExponents {
        // SAFETY: `self` proves AVX2.
        unsafe {
            // `sign_epi32` sets the scale to 0 for a group of zeros. For a group that is too small
            // to scale, the scale's bits overflow to those of infinity or higher, which the
            // unsigned comparison below detects.
            let scales = _mm_sign_epi32(
                _mm_sub_epi32(_mm_set1_epi32((SCALE_EXPONENT_BASE << 23) as i32), top),
                top,
            );
            let highest = _mm_max_epu32(scales, top);
            let is_extreme =
                _mm_cmpeq_epi32(_mm_max_epu32(highest, _mm_set1_epi32(0x7F80_0000)), highest);
            let fields = _mm_shuffle_epi8(_mm_srli_epi32::<23>(top), _mm_set1_epi32(0x0C08_0400));
            SharedExponents {
                scales: cast(scales),
                exponents: _mm_cvtsi128_si32(fields) as u32,
                is_extreme: _mm_movemask_ps(cast(is_extreme)) != 0,
            }
        }
    }

    /// Expands a group's codes to float16. Each code's sign goes to the sign bit and its magnitude
    /// to the lowest bits. The result is a denormal whose value is the magnitude times 2^-24.
    #[inline(always)]
    pub fn as_float16<const BITS: usize>(self, codes: &[u8]) -> __m256i {
        let mut bytes = [0; 16];
        let mut places = [0_u16; 16];
        let mut shifts = [0_u16; 16];
        bytes[..2 * BITS].copy_from_slice(&codes[..2 * BITS]);
        for lane in 0..16 {
            let bit = lane * BITS;
            places[lane] = ((bit / 8) << 8 | 0x80) as u16;
            shifts[lane] = 1 << (8 - BITS - bit % 8);
        }
        // SAFETY: `self` proves AVX2.
        unsafe {
            let lanes = if BITS == 8 {
                _mm256_cvtepi8_epi16(cast(bytes))
            } else {
                // Shift each code to the top of its lane and back down, which extends its sign.
                let tops = _mm256_shuffle_epi8(_mm256_broadcastq_epi64(cast(bytes)), cast(places));
                _mm256_sra_epi16(
                    _mm256_mullo_epi16(tops, cast(shifts)),
                    _mm_cvtsi32_si128(16 - BITS as i32),
                )
            };
            _mm256_and_si256(lanes, _mm256_set1_epi16(i16::MIN | ((1 << (BITS - 1)) - 1)))
        }
    }

    /// The factor that turns the results of [`Self::as_float16`] into the group's values.
    #[inline(always)]
    pub fn step<const BITS: usize>(exponent: u32) -> f32 {
        f32::from_bits((exponent + 26 - BITS as u32) << 23)
    }

    /// Multiplies float32 by `scales` and rounds them to integers, as [`Isa::encode`] needs.
    #[inline(always)]
    fn round_scaled<const BITS: usize>(self, values: __m256, scales: __m256) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let aligned = _mm256_round_ps::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>(
                _mm256_mul_ps(values, scales),
            );
            let step = _mm256_set1_ps(1.0 / (1 << (25 - BITS)) as f32);
            _mm256_cvtps_epi32(_mm256_mul_ps(aligned, step))
        }
    }

    /// Turns signed mantissas into codes, each in a byte of its own and `SHIFT` bits up in it.
    #[inline(always)]
    fn to_codes<const BITS: usize, const SHIFT: u8>(self, signed: __m256i) -> __m256i {
        let sign_bit = 1_u8 << (BITS - 1);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let largest = _mm256_set1_epi8((sign_bit - 1) as i8);
            if BITS == 8 {
                let magnitude = _mm256_min_epu8(_mm256_abs_epi8(signed), largest);
                return _mm256_or_si256(magnitude, _mm256_andnot_si256(largest, signed));
            }
            // A mantissa lies within 8 of zero, so a table has the code of each but the highest.
            let mut table = [0; 32];
            for (index, code) in table.iter_mut().enumerate() {
                let mantissa = index as i8 % 16 - 8;
                *code = mantissa.unsigned_abs().min(sign_bit - 1)
                    | if mantissa < 0 { sign_bit } else { 0 };
                *code <<= SHIFT;
            }
            let index = _mm256_add_epi8(signed, _mm256_set1_epi8(8));
            _mm256_shuffle_epi8(cast(table), _mm256_min_epu8(index, _mm256_set1_epi8(15)))
        }
    }

    /// Joins each two neighbouring bytes, of which `bits` bits are used, into one byte. This
    /// ends with a packing instruction.
    #[inline(always)]
    fn join(self, first: __m256i, second: __m256i, bits: usize) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let weights = _mm256_set1_epi16(1 | 1 << (8 + bits));
            let first = _mm256_maddubs_epi16(first, weights);
            _mm256_packus_epi16(first, _mm256_maddubs_epi16(second, weights))
        }
    }

    /// Puts the result of a packing instruction in order. Those work on each half of a vector
    /// alone.
    #[inline(always)]
    fn mend_order(self, packed: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(packed) }
    }

    /// Turns the signed mantissas of four groups into codes, which fill the first `8 * BITS` bytes
    /// of the result.
    #[inline(always)]
    fn pack_codes<const BITS: usize>(self, [first, second]: [__m256i; 2]) -> [u8; 64] {
        let (first, second) = (self.to_codes::<BITS, 0>(first), self.to_codes::<BITS, 0>(second));
        let mut packed = first;
        if BITS < 8 {
            packed = self.mend_order(self.join(packed, second, BITS));
        }
        if BITS < 4 {
            packed = self.mend_order(self.join(packed, packed, 2 * BITS));
        }
        cast([packed, second])
    }
}

impl Isa for Avx2 {
    const ENCODES_COLUMNS: bool = true;

    #[inline(always)]
    fn widen(self, halves: &[u8; 32]) -> Group {
        let [low, high]: [__m128i; 2] = cast(*halves);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let low = _mm256_slli_epi32::<16>(_mm256_cvtepu16_epi32(low));
            cast([low, _mm256_slli_epi32::<16>(_mm256_cvtepu16_epi32(high))])
        }
    }

    #[inline(always)]
    fn round(self, values: Group) -> [u8; 32] {
        let mut halves: [__m256i; 2] = cast(values);
        // SAFETY: `self` proves AVX2.
        unsafe {
            for bits in &mut halves {
                let odd = _mm256_and_si256(_mm256_srli_epi32::<16>(*bits), _mm256_set1_epi32(1));
                let sum = _mm256_add_epi32(_mm256_add_epi32(*bits, odd), _mm256_set1_epi32(0x7FFF));
                let is_nan = cast(_mm256_cmp_ps::<_CMP_UNORD_Q>(cast(*bits), cast(*bits)));
                *bits = _mm256_blendv_epi8(
                    _mm256_srli_epi32::<16>(sum),
                    _mm256_set1_epi32(0x7FC0),
                    is_nan,
                );
            }
            cast(self.mend_order(_mm256_packus_epi32(halves[0], halves[1])))
        }
    }

    #[inline(always)]
    fn truncate(self, values: Group) -> [u8; 32] {
        let [low, high]: [__m256i; 2] = cast(values);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let halves =
                _mm256_packus_epi32(_mm256_srli_epi32::<16>(low), _mm256_srli_epi32::<16>(high));
            cast(self.mend_order(halves))
        }
    }

    #[inline(always)]
    fn shared_exponents(self, groups: [Group; 4]) -> SharedExponents {
        let groups: [[__m256i; 2]; 4] = cast(groups);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mask = _mm256_set1_epi32(0x7F80_0000);
            let mut tops = [_mm256_setzero_si256(); 4];
            for (top, [low, high]) in tops.iter_mut().zip(groups) {
                *top = _mm256_max_epi32(_mm256_and_si256(low, mask), _mm256_and_si256(high, mask));
            }
            self.exponents_of(self.largest(tops))
        }
    }

    #[inline(always)]
    fn encode<const BITS: usize>(self, groups: [Group; 4], scales: &[f32; 4], codes: &mut [u8]) {
        let groups: [[__m256; 2]; 4] = cast(groups);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut steps = [_mm256_setzero_si256(); 4];
            for (index, [low, high]) in groups.into_iter().enumerate() {
                let scale = _mm256_set1_ps(scales[index]);
                let low = self.round_scaled::<BITS>(low, scale);
                steps[index] = _mm256_packs_epi32(low, self.round_scaled::<BITS>(high, scale));
            }
            let [a, b, c, d] = steps;
            let packed = self.pack_codes::<BITS>([self.to_bytes([a, b]), self.to_bytes([c, d])]);
            codes[..8 * BITS].copy_from_slice(&packed[..8 * BITS]);
        }
    }

    #[inline(always)]
    fn encode_rows<const BITS: usize, const IN: usize>(
        self,
        rows: [&[[[u8; IN]; 4]]; 4],
        between: impl FnMut(),
        write: impl FnMut([usize; 2], [u8; 4], &[u8]),
    ) -> bool {
        IN == 32 && self.bfloat16_rows::<BITS, IN>(rows, between, write)
    }

    #[inline(always)]
    fn encode_columns<const BITS: usize, const IN: usize>(
        self,
        columns: [&[u8; IN]; 16],
        between: impl FnMut(),
        codes: &mut [u8],
    ) -> Option<[u8; 16]> {
        self.face_from_columns::<BITS, IN>(&columns, between, codes)
    }

    #[inline(always)]
    fn decode<const BITS: usize>(self, exponent: u32, codes: &[u8]) -> Group {
        let [low, high]: [__m128i; 2] = cast(self.as_float16::<BITS>(codes));
        // SAFETY: `self` proves AVX2 and F16C.
        cast(unsafe {
            let step = _mm256_set1_ps(Self::step::<BITS>(exponent));
            [_mm256_mul_ps(_mm256_cvtph_ps(low), step), _mm256_mul_ps(_mm256_cvtph_ps(high), step)]
        })
    }

    #[inline(always)]
    fn narrow(self, groups: [Group; 4]) -> [u8; 64] {
        let groups: [[__m256i; 4]; 2] = cast(groups);
        let mut halves = [[0_u8; 32]; 2];
        for (half, [a, b, c, d]) in halves.iter_mut().zip(groups) {
            // SAFETY: `self` proves AVX2.
            *half = cast(
                self.to_bytes(unsafe { [_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d)] }),
            );
        }
        cast(halves)
    }

    #[inline(always)]
    fn interleave<const SIZE: usize>(self, a: [u8; 32], b: [u8; 32]) -> [[u8; 32]; 2] {
        let (a, b) = (cast(a), cast(b));
        // SAFETY: `self` proves AVX2.
        cast(unsafe {
            match SIZE {
                1 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
                2 => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
                4 => [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)],
                _ => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
            }
        })
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch is only a hint, and never faults whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
    }
}
