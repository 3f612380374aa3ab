//! Instruction sets. An algorithm is written once over [`Isa`] and compiled for each of them.

mod ahead;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod turn;

use std::ops::RangeInclusive;

pub(crate) use ahead::Ahead;
use bytemuck::cast;
pub(crate) use turn::{Lines, Turn};

use crate::block::{self, Group};
use crate::element::{round_to_bf16, widen_bf16};

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(Choice);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
}

impl Level {
    /// Plain Rust, which gives the same bytes as every other level.
    pub const PORTABLE: Self = Self(Choice::Portable);

    /// Every level that this CPU has, slowest first.
    pub fn available() -> impl DoubleEndedIterator<Item = Self> {
        let choices = [
            Some(Choice::Portable),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Choice::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Choice::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Choice::Neon),
        ];
        choices.into_iter().flatten().map(Self)
    }

    /// The fastest that this CPU has.
    pub fn best() -> Self {
        Self::available().next_back().unwrap_or(Self::PORTABLE)
    }

    /// A name for reports.
    pub fn name(self) -> &'static str {
        match self.0 {
            Choice::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Choice::Neon => "neon",
        }
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // Inlined, its large frame would be set up for the other levels too.
        #[inline(never)]
        fn portably<K: Kernel>(kernel: K) -> K::Output {
            kernel.run(Portable)
        }
        match self.0 {
            Choice::Portable => portably(kernel),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(avx2) => avx2.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(avx512) => avx512.run(kernel),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Choice::Neon => kernel.run(neon::Neon),
        }
    }

    /// Runs plain loops, compiled for this level. Mark the closure `#[inline(always)]`.
    #[inline]
    pub fn vectorized<T>(self, loops: impl FnOnce() -> T) -> T {
        struct Loops<F>(F);
        impl<T, F: FnOnce() -> T> Kernel for Loops<F> {
            type Output = T;
            #[inline(always)]
            fn run<I: Isa>(self, _: I) -> T {
                self.0()
            }
        }
        self.run(Loops(loops))
    }
}

/// Work to be compiled for each instruction set. `run` and all it calls must be inlined.
pub(crate) trait Kernel {
    type Output;
    fn run<I: Isa>(self, isa: I) -> Self::Output;
}

/// The bytes of a cache line.
pub(crate) const LINE: usize = 64;

/// The shared exponents for which [`Isa::decode`] can multiply by a normal float, and gets one.
pub(crate) const ORDINARY: RangeInclusive<u32> = 8..=228;

/// The 8-bit shared exponents of four groups, and the [`block::scale_of`] each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Survey {
    pub scales: [f32; 4],
    /// One in each byte, from the lowest on.
    pub exponents: u32,
    /// Whether a group is too large or small to scale, which leaves all four to [`block::encode`].
    pub is_extreme: bool,
}

/// The operations that deserve hand-written vector code. The defaults are the portable path.
pub(crate) trait Isa: Copy {
    /// From bfloat16.
    #[inline(always)]
    fn widen(self, halves: &[u8; 32]) -> Group {
        let mut values = [0; 16];
        for (value, half) in values.iter_mut().zip(halves.as_chunks().0) {
            *value = widen_bf16(*half);
        }
        values
    }

    /// To the nearest bfloat16.
    #[inline(always)]
    fn round(self, mut values: Group) -> [u8; 32] {
        for value in &mut values {
            *value = u32::from(round_to_bf16(*value)) << 16;
        }
        self.truncate(values)
    }

    /// To bfloat16, by dropping the lower halves.
    #[inline(always)]
    fn truncate(self, values: Group) -> [u8; 32] {
        let mut halves = [0_u16; 16];
        for (half, value) in halves.iter_mut().zip(values) {
            *half = (value >> 16) as u16;
        }
        cast(halves)
    }

    /// From int32 to int8, saturating.
    #[inline(always)]
    fn narrow(self, groups: [Group; 4]) -> [u8; 64] {
        let mut bytes = [0; 64];
        for (byte, value) in bytes.iter_mut().zip(groups.as_flattened()) {
            *byte = (*value as i32).clamp(-128, 127) as u8;
        }
        bytes
    }

    /// Finds the shared exponents of four groups.
    #[inline(always)]
    fn survey(self, groups: [Group; 4]) -> Survey {
        let mut survey = Survey::default();
        for (index, group) in groups.into_iter().enumerate() {
            let exponent = block::shared_exponent(group);
            let scale = block::scale_of(exponent);
            survey.scales[index] = scale.unwrap_or_default();
            survey.exponents |= u32::from(exponent) << (8 * index);
            survey.is_extreme |= scale.is_none();
        }
        survey
    }

    /// Encodes four groups into `8 * BITS` bytes of `codes`, as [`block::encode_by_scaling`] does.
    #[inline(always)]
    fn encode<const BITS: usize>(self, groups: [Group; 4], scales: &[f32; 4], codes: &mut [u8]) {
        for (index, group) in groups.into_iter().enumerate() {
            block::encode_by_scaling::<BITS>(group, scales[index], &mut codes[2 * BITS * index..]);
        }
    }

    /// Decodes a group whose 8-bit exponent is [`ORDINARY`].
    #[inline(always)]
    fn decode<const BITS: usize>(self, exponent: u32, codes: &[u8]) -> Group {
        block::decode::<BITS>(exponent as u8, false, codes)
    }

    /// Takes elements of `SIZE` bytes from `a` and `b` in turn, within each lane of 16 bytes. The
    /// first result has those from the lower halves of the lanes.
    #[inline(always)]
    fn interleave<const SIZE: usize>(self, a: [u8; 32], b: [u8; 32]) -> [[u8; 32]; 2] {
        let mut mixed = [[0; 32]; 2];
        for (half, mixed) in mixed.iter_mut().enumerate() {
            for (pair, out) in mixed.chunks_exact_mut(2 * SIZE).enumerate() {
                let at = pair * SIZE / 8 * 16 + pair * SIZE % 8 + 8 * half;
                out[..SIZE].copy_from_slice(&a[at..][..SIZE]);
                out[SIZE..].copy_from_slice(&b[at..][..SIZE]);
            }
        }
        mixed
    }

    /// Takes one element of `SIZE` bytes from each of sixteen lines in turn, if vectors are so wide
    /// that this beats [`Self::interleave`].
    #[inline(always)]
    fn interleave_sixteen<const SIZE: usize>(
        self,
    ) -> Option<impl Fn([[u8; LINE]; 16]) -> [[u8; LINE]; 16]> {
        None::<fn(_) -> _>
    }

    /// Says that the byte at `address`, which need not exist, will be used soon.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// [`Self::prefetch`] for each line of so many bytes.
    #[inline(always)]
    fn prefetch_all(self, start: *const u8, bytes: usize) {
        for line in 0..bytes.div_ceil(LINE) {
            self.prefetch(start.wrapping_add(line * LINE));
        }
    }
}

#[derive(Clone, Copy)]
struct Portable;

impl Isa for Portable {}

#[inline(always)]
pub(crate) fn load(bytes: &[u8; 64]) -> Group {
    cast(*bytes)
}

#[inline(always)]
pub(crate) fn store(values: Group) -> [u8; 64] {
    cast(values)
}

// `load`, `store` and the vector code take memory for little-endian.
const _: () = assert!(cfg!(target_endian = "little"));
