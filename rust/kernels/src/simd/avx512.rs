//! The AVX-512 path, in which a group is one vector. It uses the same algorithms as the AVX2 path.
//!
//! No intrinsic here reads or writes memory. The intrinsics are unsafe only because they need
//! AVX-512, and an [`Avx512`] value proves that the CPU has it.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Avx2;
use super::isa::{CACHE_LINE, Isa, Kernel, SharedExponents};
use crate::block::Group;

/// Proof that the CPU has the parts of AVX-512 that [`Self::run`] enables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let is_present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| is_present).map(Self)
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
        fn with_avx512<K: Kernel>(proof: Avx512, kernel: K) -> K::Output {
            kernel.run(proof)
        }
        // SAFETY: `self` exists only if all four features were detected.
        unsafe { with_avx512(self, kernel) }
    }

    /// The largest element of each of four vectors.
    #[inline(always)]
    fn largest(self, [a, b, c, d]: [__m512i; 4]) -> __m128i {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let ab = _mm512_max_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let cd = _mm512_max_epi32(_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let all =
                _mm512_max_epi32(_mm512_unpacklo_epi64(ab, cd), _mm512_unpackhi_epi64(ab, cd));
            let all =
                _mm256_max_epi32(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64::<1>(all));
            _mm_max_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all))
        }
    }
}

/// Builds the permutation indices for interleaving two vectors whose elements have `size` bytes.
/// `lane` is the size in bytes of the units that the permute instruction moves.
const fn interleaving(size: usize, lane: usize) -> [u8; 2 * CACHE_LINE] {
    let mut order = [0; 2 * CACHE_LINE];
    let mut byte = 0;
    while byte < order.len() {
        let element = byte / size;
        order[byte] = ((element % 2 * CACHE_LINE + element / 2 * size + byte % size) / lane) as u8;
        byte += lane;
    }
    order
}

impl Isa for Avx512 {
    const ENCODES_COLUMNS: bool = true;

    #[inline(always)]
    fn widen(self, halves: &[u8; 32]) -> Group {
        // SAFETY: `self` proves AVX-512.
        cast(unsafe { _mm512_slli_epi32::<16>(_mm512_cvtepu16_epi32(cast(*halves))) })
    }

    #[inline(always)]
    fn round(self, values: Group) -> [u8; 32] {
        let bits = cast(values);
        // SAFETY: `self` proves AVX-512.
        self.truncate(cast(unsafe {
            let odd = _mm512_and_si512(_mm512_srli_epi32::<16>(bits), _mm512_set1_epi32(1));
            let sum = _mm512_add_epi32(_mm512_add_epi32(bits, odd), _mm512_set1_epi32(0x7FFF));
            let is_nan = _mm512_cmp_ps_mask::<_CMP_UNORD_Q>(cast(bits), cast(bits));
            _mm512_mask_mov_epi32(sum, is_nan, _mm512_set1_epi32(0x7FC0_0000))
        }))
    }

    #[inline(always)]
    fn truncate(self, values: Group) -> [u8; 32] {
        // SAFETY: `self` proves AVX-512.
        cast(unsafe { _mm512_cvtepi32_epi16(_mm512_srli_epi32::<16>(cast(values))) })
    }

    #[inline(always)]
    fn narrow(self, groups: [Group; 4]) -> [u8; 64] {
        let [a, b, c, d]: [__m512i; 4] = cast(groups);
        // SAFETY: `self` proves AVX-512.
        cast(unsafe {
            let order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
            let bytes = _mm512_packs_epi16(_mm512_packs_epi32(a, b), _mm512_packs_epi32(c, d));
            _mm512_permutexvar_epi32(order, bytes)
        })
    }

    #[inline(always)]
    fn shared_exponents(self, groups: [Group; 4]) -> SharedExponents {
        let groups: [__m512i; 4] = cast(groups);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let mask = _mm512_set1_epi32(0x7F80_0000);
            let mut tops = groups;
            for top in &mut tops {
                *top = _mm512_and_si512(*top, mask);
            }
            self.0.exponents_of(self.largest(tops))
        }
    }

    #[inline(always)]
    fn encode<const BITS: usize>(self, groups: [Group; 4], scales: &[f32; 4], codes: &mut [u8]) {
        let mut steps: [__m512; 4] = cast(groups);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let step = _mm512_set1_ps(1.0 / (1 << (25 - BITS)) as f32);
            for (group, &scale) in steps.iter_mut().zip(scales) {
                let aligned = _mm512_roundscale_ps::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>(
                    _mm512_mul_ps(*group, _mm512_set1_ps(scale)),
                );
                *group = cast(_mm512_cvtps_epi32(_mm512_mul_ps(aligned, step)));
            }
            let signed = cast(self.narrow(cast(steps)));
            let sign_bit = 1_u8 << (BITS - 1);
            let magnitude =
                _mm512_min_epu8(_mm512_abs_epi8(signed), _mm512_set1_epi8((sign_bit - 1) as i8));
            let negative = _mm512_maskz_set1_epi8(_mm512_movepi8_mask(signed), sign_bit as i8);
            let wide = _mm512_or_si512(magnitude, negative);
            let pairs = _mm512_maddubs_epi16(wide, _mm512_set1_epi16(1 | 1 << (8 + BITS % 8)));
            match BITS {
                8 => codes[..64].copy_from_slice(&cast::<_, [u8; 64]>(wide)),
                4 => codes[..32].copy_from_slice(&cast::<_, [u8; 32]>(_mm512_cvtepi16_epi8(pairs))),
                _ => {
                    let fours = _mm512_madd_epi16(pairs, _mm512_set1_epi32(0x10_0001));
                    codes[..16].copy_from_slice(&cast::<_, [u8; 16]>(_mm512_cvtepi32_epi8(fours)));
                }
            }
        }
    }

    #[inline(always)]
    fn encode_rows<const BITS: usize, const IN: usize>(
        self,
        rows: [&[[[u8; IN]; 4]]; 4],
        between: impl FnMut(),
        write: impl FnMut([usize; 2], [u8; 4], &[u8]),
    ) -> bool {
        self.0.encode_rows::<BITS, IN>(rows, between, write)
    }

    #[inline(always)]
    fn encode_columns<const BITS: usize, const IN: usize>(
        self,
        columns: [&[u8; IN]; 16],
        between: impl FnMut(),
        codes: &mut [u8],
    ) -> Option<[u8; 16]> {
        self.0.encode_columns::<BITS, IN>(columns, between, codes)
    }

    #[inline(always)]
    fn decode<const BITS: usize>(self, exponent: u32, codes: &[u8]) -> Group {
        let halves = self.0.as_float16::<BITS>(codes);
        // SAFETY: `self` proves AVX-512.
        cast(unsafe {
            _mm512_mul_ps(_mm512_cvtph_ps(halves), _mm512_set1_ps(Avx2::step::<BITS>(exponent)))
        })
    }

    #[inline(always)]
    fn interleave<const SIZE: usize>(self, a: [u8; 32], b: [u8; 32]) -> [[u8; 32]; 2] {
        self.0.interleave::<SIZE>(a, b)
    }

    #[inline(always)]
    fn interleave_sixteen<const SIZE: usize>(
        self,
    ) -> Option<impl Fn([[u8; CACHE_LINE]; 16]) -> [[u8; CACHE_LINE]; 16]> {
        let [lower, upper]: [__m512i; 2] =
            cast(const { interleaving(SIZE, if SIZE < 4 { 2 } else { 4 }) });
        // Permuting single bytes would need VBMI, which the first chips with AVX-512 lack.
        (SIZE > 1).then_some(
            #[inline(always)]
            move |lines: [[u8; CACHE_LINE]; 16]| {
                let mut lines: [__m512i; 16] = cast(lines);
                for _ in 0..4 {
                    let old = lines;
                    for (index, pair) in lines.as_chunks_mut().0.iter_mut().enumerate() {
                        let (a, b) = (old[index], old[index + 8]);
                        // SAFETY: `self` proves AVX-512.
                        *pair = unsafe {
                            match SIZE {
                                2 => [
                                    _mm512_permutex2var_epi16(a, lower, b),
                                    _mm512_permutex2var_epi16(a, upper, b),
                                ],
                                _ => [
                                    _mm512_permutex2var_epi32(a, lower, b),
                                    _mm512_permutex2var_epi32(a, upper, b),
                                ],
                            }
                        };
                    }
                }
                cast(lines)
            },
        )
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        self.0.prefetch(address);
    }
}
