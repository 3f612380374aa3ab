//! Instruction sets. An algorithm is written once over [`Isa`] and compiled for each of them.

#[cfg(target_arch = "x86_64")]
mod avx2;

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
}

impl Level {
    /// Plain Rust, which gives the same bytes as every other level.
    pub const PORTABLE: Self = Self(Choice::Portable);

    /// The fastest that this CPU has.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self(Choice::Avx2(avx2));
        }
        Self::PORTABLE
    }

    /// A name for reports.
    pub fn name(self) -> &'static str {
        if self == Self::PORTABLE { "portable" } else { "avx2" }
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Choice::Portable => kernel.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(avx2) => avx2.run(kernel),
        }
    }

    /// Runs plain loops, compiled for this level. Mark the closure `#[inline(always)]`.
    #[inline]
    pub(crate) fn vectorized<T>(self, loops: impl FnOnce() -> T) -> T {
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

/// The operations that deserve hand-written vector code. The defaults are the portable path.
pub(crate) trait Isa: Copy {
    #[inline(always)]
    fn widen(self, halves: &[u8; 32]) -> Group {
        std::array::from_fn(|lane| widen_bf16(halves.as_chunks().0[lane]))
    }

    #[inline(always)]
    fn round(self, values: Group) -> [u8; 32] {
        bytemuck::cast(values.map(|value| round_to_bf16(value).to_le_bytes()))
    }

    /// See [`block::encode`]. Only for the formats with 8-bit exponents.
    #[inline(always)]
    fn encode<const BITS: usize>(self, values: Group, codes: &mut [u8]) -> u8 {
        block::encode::<BITS>(values, false, codes)
    }

    /// See [`block::decode`]. Only for the formats with 8-bit exponents.
    #[inline(always)]
    fn decode<const BITS: usize>(self, exponent: u8, codes: &[u8]) -> Group {
        block::decode::<BITS>(exponent, false, codes)
    }

    /// Transposes 8 x 8 elements of 4 bytes.
    #[inline(always)]
    fn transpose_words(self, rows: [[u8; 32]; 8]) -> [[u8; 32]; 8] {
        bytemuck::cast(transpose::<u32>(bytemuck::cast(rows)))
    }

    /// Transposes 8 x 8 elements of 2 bytes.
    #[inline(always)]
    fn transpose_halves(self, rows: [[u8; 16]; 8]) -> [[u8; 16]; 8] {
        bytemuck::cast(transpose::<u16>(bytemuck::cast(rows)))
    }

    /// Transposes 8 x 8 bytes.
    #[inline(always)]
    fn transpose_bytes(self, rows: [[u8; 8]; 8]) -> [[u8; 8]; 8] {
        transpose(rows)
    }

    /// Says that `bytes` will be read soon.
    #[inline(always)]
    fn prefetch(self, _bytes: &[u8], _offset: usize) {}
}

#[inline(always)]
fn transpose<T: Copy>(rows: [[T; 8]; 8]) -> [[T; 8]; 8] {
    let mut columns = rows;
    for (column, out) in columns.iter_mut().enumerate() {
        for (row, out) in out.iter_mut().enumerate() {
            *out = rows[row][column];
        }
    }
    columns
}

#[derive(Clone, Copy)]
struct Portable;

impl Isa for Portable {}

#[inline(always)]
pub(crate) fn load(bytes: &[u8; 64]) -> Group {
    bytemuck::cast(*bytes)
}

#[inline(always)]
pub(crate) fn store(values: Group) -> [u8; 64] {
    bytemuck::cast(values)
}

// `load`, `store` and the vector code take memory for little-endian.
const _: () = assert!(cfg!(target_endian = "little"));
