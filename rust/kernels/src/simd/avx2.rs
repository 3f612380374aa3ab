//! The AVX2 path.
//!
//! Values move in and out by `bytemuck` casts, so no intrinsic here reads or writes memory. All
//! that makes them unsafe is the need for AVX2, and holding an [`Avx2`] proves that it is there.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Isa, Kernel};
use crate::block::{self, Group};

/// Proof that the CPU has AVX2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2")]
        fn with_avx2<K: Kernel>(proof: Avx2, kernel: K) -> K::Output {
            kernel.run(proof)
        }
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { with_avx2(self, kernel) }
    }
}

/// Groups whose scale is not a normal float, or that hold infinity or NaN.
#[cold]
#[inline(never)]
fn encode_extreme<const BITS: usize>(values: Group, codes: &mut [u8]) -> u8 {
    block::encode::<BITS>(values, false, codes)
}

impl Isa for Avx2 {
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
            cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(
                halves[0], halves[1],
            )))
        }
    }

    #[inline(always)]
    fn encode<const BITS: usize>(self, values: Group, codes: &mut [u8]) -> u8 {
        let mut halves: [__m256i; 2] = cast(values);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mask = _mm256_set1_epi32(0x7F80_0000);
            let top = _mm256_max_epi32(
                _mm256_and_si256(halves[0], mask),
                _mm256_and_si256(halves[1], mask),
            );
            let top = _mm256_max_epi32(top, _mm256_permute4x64_epi64::<0b01_00_11_10>(top));
            let top = _mm256_max_epi32(top, _mm256_shuffle_epi32::<0b01_00_11_10>(top));
            let top = _mm256_max_epi32(top, _mm256_shuffle_epi32::<0b10_11_00_01>(top));
            let shared = _mm256_cvtsi256_si32(top) as u32 >> 23;
            if !(24..255).contains(&shared) {
                if shared != 0 {
                    return encode_extreme::<BITS>(values, codes);
                }
                codes[..2 * BITS].fill(0);
                return 0;
            }

            // Scaling by 2^(150 - shared) and truncating is ttnn's shift of the mantissa. Scaling
            // that down and converting again is its rounding to even. Both products are exact.
            let scale = cast(_mm256_sub_epi32(_mm256_set1_epi32((277_u32 << 23) as i32), top));
            let step = _mm256_set1_ps(1.0 / (1 << (25 - BITS)) as f32);
            for half in &mut halves {
                let aligned = _mm256_round_ps::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>(
                    _mm256_mul_ps(cast(*half), scale),
                );
                *half = _mm256_cvtps_epi32(_mm256_mul_ps(aligned, step));
            }
            let [low, high]: [__m128i; 2] = cast(_mm256_packs_epi32(halves[0], halves[1]));
            let signed = _mm_shuffle_epi32::<0b11_01_10_00>(_mm_packs_epi16(low, high));

            let sign_bit = 1_u8 << (BITS - 1);
            let magnitude = _mm_min_epu8(_mm_abs_epi8(signed), _mm_set1_epi8((sign_bit - 1) as i8));
            let negative = _mm_cmplt_epi8(signed, _mm_setzero_si128());
            let mut packed =
                _mm_or_si128(magnitude, _mm_and_si128(negative, _mm_set1_epi8(sign_bit as i8)));
            if BITS == 2 {
                packed = _mm_maddubs_epi16(packed, _mm_set1_epi16(0x0401));
                packed = _mm_packus_epi16(packed, packed);
            }
            if BITS <= 4 {
                packed = _mm_maddubs_epi16(packed, _mm_set1_epi16(0x1001));
                packed = _mm_packus_epi16(packed, packed);
            }
            codes[..2 * BITS].copy_from_slice(&cast::<_, [u8; 16]>(packed)[..2 * BITS]);
            shared as u8
        }
    }

    #[inline(always)]
    fn decode<const BITS: usize>(self, exponent: u8, codes: &[u8]) -> Group {
        let codes = &codes[..2 * BITS];
        let mut halves: [__m256i; 2] = cast([0_u32; 16]);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let scale = _mm256_set1_epi32(block::scale_bits::<BITS>(exponent));
            for (half, codes) in halves.iter_mut().zip(codes.chunks_exact(BITS)) {
                let mut word = [0; 8];
                word[..BITS].copy_from_slice(codes);
                let word = i64::from_le_bytes(word);
                let code = if BITS == 8 {
                    _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(word))
                } else {
                    let shifts = cast([0, 1, 2, 3, 4, 5, 6, 7].map(|lane| lane * BITS as u32));
                    _mm256_srlv_epi32(_mm256_set1_epi32(word as i32), shifts)
                };
                let sign = _mm256_slli_epi32::<31>(_mm256_srl_epi32(
                    code,
                    _mm_cvtsi32_si128(BITS as i32 - 1),
                ));
                let magnitude = _mm256_and_si256(code, _mm256_set1_epi32((1 << (BITS - 1)) - 1));
                let scaled = _mm256_add_epi32(cast(_mm256_cvtepi32_ps(magnitude)), scale);
                // `sign_epi32` makes zero wherever the magnitude is zero.
                let scaled = _mm256_sign_epi32(scaled, magnitude);
                *half = _mm256_andnot_si256(
                    _mm256_srai_epi32::<31>(scaled),
                    _mm256_or_si256(scaled, sign),
                );
            }
        }
        cast(halves)
    }

    #[inline(always)]
    fn transpose_words(self, rows: [[u8; 32]; 8]) -> [[u8; 32]; 8] {
        let rows: [[__m128i; 2]; 8] = cast(rows);
        let mut columns: [[__m256i; 4]; 2] = cast([[0_u8; 32]; 8]);
        // SAFETY: `self` proves AVX2.
        unsafe {
            for (side, out) in columns.iter_mut().enumerate() {
                let a = _mm256_set_m128i(rows[4][side], rows[0][side]);
                let b = _mm256_set_m128i(rows[5][side], rows[1][side]);
                let c = _mm256_set_m128i(rows[6][side], rows[2][side]);
                let d = _mm256_set_m128i(rows[7][side], rows[3][side]);
                let (ab0, ab1) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
                let (cd0, cd1) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
                *out = [
                    _mm256_unpacklo_epi64(ab0, cd0),
                    _mm256_unpackhi_epi64(ab0, cd0),
                    _mm256_unpacklo_epi64(ab1, cd1),
                    _mm256_unpackhi_epi64(ab1, cd1),
                ];
            }
        }
        cast(columns)
    }

    #[inline(always)]
    fn transpose_halves(self, rows: [[u8; 16]; 8]) -> [[u8; 16]; 8] {
        let mut rows: [__m128i; 8] = cast(rows);
        // Interleaving the two halves three times over is a transposition.
        for _ in 0..3 {
            let old = rows;
            for pair in 0..4 {
                // SAFETY: `self` proves AVX2.
                unsafe {
                    rows[2 * pair] = _mm_unpacklo_epi16(old[pair], old[pair + 4]);
                    rows[2 * pair + 1] = _mm_unpackhi_epi16(old[pair], old[pair + 4]);
                }
            }
        }
        cast(rows)
    }

    #[inline(always)]
    fn transpose_bytes(self, rows: [[u8; 8]; 8]) -> [[u8; 8]; 8] {
        let mut pairs: [__m128i; 4] = cast(rows);
        for _ in 0..3 {
            let old = pairs;
            for pair in 0..2 {
                // SAFETY: `self` proves AVX2.
                unsafe {
                    pairs[2 * pair] = _mm_unpacklo_epi8(old[pair], old[pair + 2]);
                    pairs[2 * pair + 1] = _mm_unpackhi_epi8(old[pair], old[pair + 2]);
                }
            }
        }
        cast(pairs)
    }

    #[inline(always)]
    fn prefetch(self, bytes: &[u8], offset: usize) {
        // SAFETY: a prefetch is only a hint, and never faults whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(bytes.as_ptr().wrapping_add(offset).cast()) }
    }
}
