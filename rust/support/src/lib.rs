//! What every other crate of ttflat needs: errors, findings, and reading and writing files safely.
//!
//! This crate is internal. Use `ttflat`.

pub mod allocate;
pub mod cancel;
mod error;
pub mod files;
mod finding;
pub mod limits;
pub mod parallel;
pub mod sniff;
mod text;
pub mod warnings;

pub use error::{Error, ErrorKind, Result};
pub use finding::{Finding, Severity};
pub use text::{printable, quoted};
