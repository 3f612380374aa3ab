//! Checkpoints and weight caches: folders of `.tensorbin` files, with a manifest.
//!
//! To pack, [`plan`] a [`Checkpoint`] with a [`Recipe`], open the folder's [`Ledger`], run each
//! [`Job`] on any thread or machine, and record its [`Outcome`]. [`audit`], [`unpack`] and
//! [`convert`] work on any cache, with or without a manifest.

use ttflat_support::{Error, Result, error, quoted};

mod against;
mod audit;
mod control;
mod convert;
mod digest;
mod encode;
mod grid;
mod job;
mod ledger;
mod loss;
mod manifest;
mod names;
mod numpy;
mod packed;
mod recipe;
mod settings;
mod source;
mod survey;
mod unpack;
mod values;

pub use audit::{Finding, Severity, audit};
pub use control::{Control, default_workers};
pub use convert::{Remesh, convert};
pub use job::{Job, Outcome, Status, plan};
pub use ledger::Ledger;
pub use loss::Loss;
pub use manifest::{MANIFEST, Manifest, Origin, Record};
pub use recipe::Recipe;
pub use settings::{Memory, Settings};
pub use source::{Checkpoint, Entry, Form, parse_index};
pub use unpack::unpack;
pub use values::Values;

/// Names the tensor that an error is about.
fn about(name: &str) -> impl Fn(Error) -> Error {
    move |error| error.explained(format_args!("tensor {}", quoted(name)))
}

/// Reads JSON as editors save it, with or without a byte order mark.
fn from_json<T: serde::de::DeserializeOwned>(text: &[u8], what: &str) -> Result<T> {
    serde_json::from_slice(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text))
        .map_err(|cause| error!(Format, "expected {what} as JSON in UTF-8: {cause}"))
}

/// The first few of `items`, and how many more there are.
fn some_of(items: &[String], separator: &str) -> String {
    const SHOWN: usize = 8;
    let shown = items[..items.len().min(SHOWN)].join(separator);
    match items.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown}{separator}and {more} more"),
    }
}
