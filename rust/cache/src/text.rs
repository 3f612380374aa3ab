//! Wording that many messages share, and reading JSON files.

use ttflat_support::{Error, Result, error, quoted};

/// Names the tensor that an error is about.
pub(crate) fn about(name: &str) -> impl Fn(Error) -> Error {
    move |error| error.explained(format_args!("tensor {}", quoted(name)))
}

/// Reads JSON as editors save it, with or without a byte order mark.
pub(crate) fn from_json<T: serde::de::DeserializeOwned>(text: &[u8], what: &str) -> Result<T> {
    serde_json::from_slice(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text))
        .map_err(|cause| error!(Format, "expected {what} as JSON in UTF-8: {cause}"))
}

/// The first few of `items`, and how many more there are.
pub(crate) fn first_few(items: &[String], separator: &str) -> String {
    const SHOWN: usize = 8;
    let shown = items[..items.len().min(SHOWN)].join(separator);
    match items.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown}{separator}and {more} more"),
    }
}
