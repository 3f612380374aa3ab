//! Instruction sets. An algorithm is written once over [`Isa`], and compiled for each of them.
//!
//! To add one, implement `Isa` in a file beside `avx2.rs`, overriding the methods that it does
//! faster, and give it a variant in `level.rs`. `tests/twins.rs` then tests it with the others.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod isa;
mod level;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod prefetch;
mod transpose;

pub(crate) use isa::{CACHE_LINE, Isa, Kernel, NORMAL_EXPONENTS, SharedExponents, load, store};
pub use level::Level;
pub(crate) use prefetch::Prefetcher;
pub(crate) use transpose::{Lines, Transpose};
