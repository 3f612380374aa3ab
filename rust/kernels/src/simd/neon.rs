//! The NEON path. Every aarch64 system that Rust's standard library runs on has NEON.
//!
//! Values move in and out by `bytemuck` casts, so no intrinsic here reads or writes memory. The
//! intrinsics are unsafe only because they need NEON, and this file is compiled only with NEON.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::isa::{Isa, SharedExponents};
use crate::block::{Group, SCALE_EXPONENT_BASE};

#[derive(Clone, Copy)]
pub(super) struct Neon;

/// Saturates sixteen integers to bytes.
#[inline(always)]
fn to_bytes([a, b, c, d]: [int32x4_t; 4]) -> int8x16_t {
    // SAFETY: NEON is enabled.
    unsafe {
        let low = vqmovn_high_s32(vqmovn_s32(a), b);
        let high = vqmovn_high_s32(vqmovn_s32(c), d);
        vqmovn_high_s16(vqmovn_s16(low), high)
    }
}

/// Packs each pair of neighbouring codes into one byte. A code has `bits` bits, and the earlier
/// code of a pair goes in the lower bits.
#[inline(always)]
fn join(first: uint8x16_t, second: uint8x16_t, bits: i8) -> uint8x16_t {
    // SAFETY: NEON is enabled.
    unsafe {
        vorrq_u8(vuzp1q_u8(first, second), vshlq_u8(vuzp2q_u8(first, second), vdupq_n_s8(bits)))
    }
}

impl Isa for Neon {
    #[inline(always)]
    fn widen(self, halves: &[u8; 32]) -> Group {
        let [a, b]: [uint16x8_t; 2] = cast(*halves);
        // SAFETY: NEON is enabled.
        cast(unsafe {
            let zero = vdupq_n_u16(0);
            [vzip1q_u16(zero, a), vzip2q_u16(zero, a), vzip1q_u16(zero, b), vzip2q_u16(zero, b)]
        })
    }

    #[inline(always)]
    fn round(self, values: Group) -> [u8; 32] {
        let mut quarters: [uint32x4_t; 4] = cast(values);
        // SAFETY: NEON is enabled.
        unsafe {
            for bits in &mut quarters {
                let odd = vandq_u32(vshrq_n_u32::<16>(*bits), vdupq_n_u32(1));
                let sum = vaddq_u32(vaddq_u32(*bits, odd), vdupq_n_u32(0x7FFF));
                let is_number = vceqq_f32(cast(*bits), cast(*bits));
                *bits = vbslq_u32(is_number, sum, vdupq_n_u32(0x7FC0_0000));
            }
        }
        self.truncate(cast(quarters))
    }

    #[inline(always)]
    fn truncate(self, values: Group) -> [u8; 32] {
        let [a, b, c, d]: [uint16x8_t; 4] = cast(values);
        // SAFETY: NEON is enabled.
        cast(unsafe { [vuzp2q_u16(a, b), vuzp2q_u16(c, d)] })
    }

    #[inline(always)]
    fn narrow(self, groups: [Group; 4]) -> [u8; 64] {
        let [a, b, c, d] = cast::<_, [[int32x4_t; 4]; 4]>(groups);
        cast([to_bytes(a), to_bytes(b), to_bytes(c), to_bytes(d)])
    }

    #[inline(always)]
    fn shared_exponents(self, groups: [Group; 4]) -> SharedExponents {
        let groups: [[uint32x4_t; 4]; 4] = cast(groups);
        // SAFETY: NEON is enabled.
        unsafe {
            let mask = vdupq_n_u32(0x7F80_0000);
            let mut tops = [vdupq_n_u32(0); 4];
            for (top, group) in tops.iter_mut().zip(groups) {
                for quarter in group {
                    *top = vmaxq_u32(*top, vandq_u32(quarter, mask));
                }
            }
            let top = vpmaxq_u32(vpmaxq_u32(tops[0], tops[1]), vpmaxq_u32(tops[2], tops[3]));
            // A group of zeros gets the scale 0. For a group that is too small to scale, the
            // scale's bits overflow to those of infinity or higher, which sets `is_extreme`.
            let scales = vandq_u32(
                vsubq_u32(vdupq_n_u32(SCALE_EXPONENT_BASE << 23), top),
                vtstq_u32(top, top),
            );
            let fields =
                vqtbl1_u8(cast(vshrq_n_u32::<23>(top)), cast([0_u8, 4, 8, 12, 0, 0, 0, 0]));
            SharedExponents {
                scales: cast(scales),
                exponents: cast::<_, [u32; 2]>(fields)[0],
                is_extreme: vmaxvq_u32(vmaxq_u32(scales, top)) >= 0x7F80_0000,
            }
        }
    }

    #[inline(always)]
    fn encode<const BITS: usize>(self, groups: [Group; 4], scales: &[f32; 4], codes: &mut [u8]) {
        let groups: [[float32x4_t; 4]; 4] = cast(groups);
        let step = 1.0 / (1 << (25 - BITS)) as f32;
        let sign_bit = 1_u8 << (BITS - 1);
        // SAFETY: NEON is enabled.
        unsafe {
            let mut wide = [vdupq_n_u8(0); 4];
            for index in 0..4 {
                let mut steps = [vdupq_n_s32(0); 4];
                for (steps, quarter) in steps.iter_mut().zip(groups[index]) {
                    let aligned = vrndq_f32(vmulq_n_f32(quarter, scales[index]));
                    *steps = vcvtnq_s32_f32(vmulq_n_f32(aligned, step));
                }
                let signed = to_bytes(steps);
                let magnitude = vminq_u8(cast(vabsq_s8(signed)), vdupq_n_u8(sign_bit - 1));
                wide[index] =
                    vorrq_u8(magnitude, vandq_u8(vcltzq_s8(signed), vdupq_n_u8(sign_bit)));
            }
            if BITS <= 4 {
                wide[0] = join(wide[0], wide[1], BITS as i8);
                wide[1] = join(wide[2], wide[3], BITS as i8);
            }
            if BITS == 2 {
                wide[0] = join(wide[0], wide[1], 4);
            }
            codes[..8 * BITS].copy_from_slice(&cast::<_, [u8; 64]>(wide)[..8 * BITS]);
        }
    }

    #[inline(always)]
    fn decode<const BITS: usize>(self, exponent: u32, codes: &[u8]) -> Group {
        let mut bytes = [0; 16];
        let mut places = [0; 16];
        let mut shifts = [0; 16];
        bytes[..2 * BITS].copy_from_slice(&codes[..2 * BITS]);
        for lane in 0..16 {
            places[lane] = (lane * BITS / 8) as u8;
            shifts[lane] = (8 - BITS - lane * BITS % 8) as u8;
        }
        // SAFETY: NEON is enabled.
        unsafe {
            // Each code moves to the top of its byte, and then to the top of a 32-bit word, which
            // puts its sign where a float32 has it.
            let tops = vshlq_u8(vqtbl1q_u8(cast(bytes), cast(places)), cast(shifts));
            let tops = vandq_u8(tops, vdupq_n_u8(u8::MAX << (8 - BITS)));
            let halves = [vzip1q_u8(vdupq_n_u8(0), tops), vzip2q_u8(vdupq_n_u8(0), tops)];
            let mut words: [uint32x4_t; 4] = cast(self.widen(&cast(halves)));
            let sign = vdupq_n_u32(1 << 31);
            let scale = f32::from_bits(exponent << 23);
            for word in &mut words {
                let magnitude = vmulq_n_f32(vcvtq_n_f32_u32::<30>(vbicq_u32(*word, sign)), scale);
                *word = vbslq_u32(sign, *word, cast(magnitude));
            }
            cast(words)
        }
    }

    #[inline(always)]
    fn interleave<const SIZE: usize>(self, a: [u8; 32], b: [u8; 32]) -> [[u8; 32]; 2] {
        macro_rules! zip {
            ($lower:ident, $upper:ident, $vector:ty) => {{
                let [a0, a1, b0, b1]: [$vector; 4] = cast([a, b]);
                // SAFETY: NEON is enabled.
                cast(unsafe { [$lower(a0, b0), $lower(a1, b1), $upper(a0, b0), $upper(a1, b1)] })
            }};
        }
        match SIZE {
            1 => zip!(vzip1q_u8, vzip2q_u8, uint8x16_t),
            2 => zip!(vzip1q_u16, vzip2q_u16, uint16x8_t),
            4 => zip!(vzip1q_u32, vzip2q_u32, uint32x4_t),
            _ => zip!(vzip1q_u64, vzip2q_u64, uint64x2_t),
        }
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch is only a hint, and never faults whatever the address.
        unsafe {
            std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
        }
    }
}
