//! Maps files, and writes them whole or not at all.

pub use ttflat_support::files::{load, save, save_bytes};
