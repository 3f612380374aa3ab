//! Builds, reads and checks FlatBuffers, above all Tenstorrent's: tt-mlir's `.ttnn`, `.ttm` and
//! `.ttsys`, and ttnn's `.tensorbin`. This is not a Tenstorrent product.
//!
//! | To | Use |
//! |---|---|
//! | read a file of any revision, by field name | [`Binary`] and [`read`] |
//! | build for any revision, from a tree or JSON | [`build`] and [`json`] |
//! | use a `.fbs` or `.bfbs` of your own | [`schema`] |
//! | write and read many messages at once | [`batch`] |
//! | write a program in a few calls | [`author`] |
//! | summarise, check or compare programs | [`inspect`], [`check`] and [`diff`] |
//! | read or build the newest revision with static types | [`Binary::root_as`] and [`generated`] |
//! | pack, unpack, load or save a tensor | [`tensor`] and [`kernels`] |
//! | convert, edit, strip or cut a file | [`rewrite`] |
//! | pack a checkpoint into a weight cache | [`cache`] |
//! | open or check a path of any kind | [`any`] |
//! | stop long work | [`cancel`] |
//!
//! ```
//! use ttflat::generated::common::SystemDescRoot;
//! use ttflat::{Binary, OpenOptions, Revision};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("n300.ttsys");
//! ttflat::system::system_desc("n300", Revision::newest())?.save(&path)?;
//! let binary = Binary::open(&path, OpenOptions::default())?;
//!
//! // Reading by field name works for every revision.
//! let system = binary.root()?.child(&["system_desc"])?.unwrap();
//! assert_eq!(system.tables("chip_descs")?[0].text("arch")?, Some("Wormhole_b0"));
//!
//! // The generated readers work only for the newest revision.
//! let system = binary.root_as::<SystemDescRoot>()?.system_desc().unwrap();
//! assert_eq!(system.chip_descs().unwrap().len(), 2);
//! # Ok::<(), ttflat::Error>(())
//! ```

pub mod any;
pub mod author;
pub mod batch;
pub mod build;
pub mod cache;
pub mod cancel;
pub mod check;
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

pub use ttflat_catalog::{Binary, Kind, OpenOptions, Revision, TypedRoot};
pub use ttflat_flat::{AppendMap, Framing, Schema};
pub use ttflat_generated as generated;
pub use ttflat_support::{
    Error, ErrorKind, Finding, Result, Severity, allocate, error, printable, quoted, warnings,
};

/// Runs the examples of the manual's Rust page.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
