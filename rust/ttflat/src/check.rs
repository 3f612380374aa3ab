//! Finds what a verifier cannot: a well-formed file that makes no sense.

pub use ttflat_program::check::{Finding, check};
