//! Detects which instruction sets this CPU has, and runs kernels with a chosen set.

use super::isa::{Isa, Kernel, Portable};
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};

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
    /// The level that uses plain Rust and runs on any CPU. All levels give the same results.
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

    /// The fastest level that this CPU has.
    pub fn best() -> Self {
        Self::available().next_back().unwrap_or(Self::PORTABLE)
    }

    /// The level's name, such as `avx2`.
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

    /// Runs `kernel`, compiled for this level.
    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // If `portably` were inlined, every level would pay for setting up its large stack frame.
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

    /// Runs ordinary loops so that the compiler vectorises them for this level. The closure must be
    /// marked `#[inline(always)]`.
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
