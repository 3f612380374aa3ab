//! Builds, reads and checks Tenstorrent's binary formats: tt-mlir's `.ttnn`, `.ttm` and `.ttsys`,
//! and ttnn's `.tensorbin`. This is not a Tenstorrent product.
//!
//! | To | Use |
//! |---|---|
//! | read a file of any revision, by field name | [`Binary`] and [`read`] |
//! | build for any revision, from a tree or JSON | [`build`] and [`json`] |
//! | write and read many messages at once | [`batch`] |
//! | write a program in a few calls | [`build::author`] |
//! | summarise, check or compare programs | [`inspect`], [`check`] and [`diff`] |
//! | read or build the newest revision with static types | [`generated`] |
//! | pack, unpack, load or save a tensor | [`tensor`] and [`kernels`] |

pub mod any;
pub mod author;
pub mod batch;
pub mod build;
pub mod cache;
pub mod check;
#[doc(hidden)]
pub mod checkpoint;
mod compat;
pub mod diff;
pub mod files;
pub mod inspect;
pub mod json;
pub mod kernels;
pub mod read;
pub mod rewrite;
pub mod schema;
pub mod system;
pub mod tensor;

pub use ttflat_flat::{Binary, OpenOptions, Revision};
pub use ttflat_generated as generated;
pub use ttflat_support::{
    Error, ErrorKind, Finding, Kind, Result, Severity, error, printable, quoted,
};
