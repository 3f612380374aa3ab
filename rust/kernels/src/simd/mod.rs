//! Vector code for each instruction set. An algorithm is written once against the trait [`Isa`],
//! and compiled for each set.
//!
//! To add an instruction set, implement `Isa` in a file beside `neon.rs`, and override the methods
//! that the set can do faster. Then add a variant to `Choice` in `level.rs`. `tests/reference.rs`
//! tests every set that `Level::available` lists.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod isa;
mod level;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod transpose;

pub(crate) use isa::{
    CACHE_LINE, Isa, Kernel, MAX_FOURS, NORMAL_EXPONENTS, Prefetcher, SharedExponents, load, store,
};
pub use level::Level;
pub(crate) use transpose::{Lines, Transpose};
