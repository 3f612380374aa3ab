//! Instruction sets. An algorithm is written once over the trait [`Isa`], and compiled for each
//! set.
//!
//! To add an instruction set, implement `Isa` in a file beside `avx2.rs`, overriding the methods
//! that the set does faster, and give it a variant in `level.rs`. `tests/reference.rs` then tests
//! it with the others.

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
    CACHE_LINE, Isa, Kernel, NORMAL_EXPONENTS, Prefetcher, SharedExponents, load, store,
};
pub use level::Level;
pub(crate) use transpose::{Lines, Transpose};
