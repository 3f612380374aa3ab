//! Defines the findings that a cache can have, and helpers for building error messages.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use ttflat_support::{Error, Finding, Result, Severity, error, quoted};

/// The rules that a cache is checked against. `docs/caches.md` describes each one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CacheRule {
    Against,
    Alignment,
    AllZero,
    Checksum,
    Damaged,
    HalfConverted,
    LeftOut,
    Manifest,
    Missing,
    MixedMesh,
    Name,
    NotCompared,
    NotFinite,
    NotPacked,
    PartialFile,
    Shards,
    Skipped,
    Stale,
    TrailingBytes,
    Unfinished,
    Unlisted,
    Unreadable,
}

/// A [`Finding`] whose rule is still an enum, so that this crate can branch on the rule.
#[derive(Debug)]
pub(crate) struct CacheFinding {
    pub rule: CacheRule,
    pub severity: Severity,
    pub file: PathBuf,
    pub message: String,
}

impl CacheRule {
    fn name(self) -> &'static str {
        match self {
            Self::Against => "against",
            Self::Alignment => "alignment",
            Self::AllZero => "all-zero",
            Self::Checksum => "checksum",
            Self::Damaged => "damaged",
            Self::HalfConverted => "half-converted",
            Self::LeftOut => "left-out",
            Self::Manifest => "manifest",
            Self::Missing => "missing",
            Self::MixedMesh => "mixed-mesh",
            Self::Name => "name",
            Self::NotCompared => "not-compared",
            Self::NotFinite => "not-finite",
            Self::NotPacked => "not-packed",
            Self::PartialFile => "partial-file",
            Self::Shards => "shards",
            Self::Skipped => "skipped",
            Self::Stale => "stale",
            Self::TrailingBytes => "trailing-bytes",
            Self::Unfinished => "unfinished",
            Self::Unlisted => "unlisted",
            Self::Unreadable => "unreadable",
        }
    }

    pub fn finding(self, severity: Severity, file: &Path, message: impl Display) -> CacheFinding {
        CacheFinding { rule: self, severity, file: file.to_owned(), message: message.to_string() }
    }

    pub fn error(self, file: &Path, message: impl Display) -> CacheFinding {
        self.finding(Severity::Error, file, message)
    }

    pub fn warning(self, file: &Path, message: impl Display) -> CacheFinding {
        self.finding(Severity::Warning, file, message)
    }

    pub fn note(self, file: &Path, message: impl Display) -> CacheFinding {
        self.finding(Severity::Note, file, message)
    }

    /// Turns `error` into a finding about the file that the error names, or else about `file`.
    pub fn failure(self, file: &Path, error: &Error) -> CacheFinding {
        self.error(error.file().unwrap_or(file), error.without_file())
    }
}

impl From<CacheFinding> for Finding {
    fn from(found: CacheFinding) -> Self {
        Self::new(found.severity, found.rule.name(), found.message).in_file(&*found.file)
    }
}

/// Returns a function that adds the tensor's `name` to an error.
pub(crate) fn in_tensor(name: &str) -> impl Fn(Error) -> Error {
    move |error| error.explained(format_args!("tensor {}", quoted(name)))
}

/// Parses JSON, with or without the byte order mark that some editors add.
pub(crate) fn from_json<T: serde::de::DeserializeOwned>(text: &[u8], what: &str) -> Result<T> {
    serde_json::from_slice(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text))
        .map_err(|cause| error!(Format, "expected {what} as JSON in UTF-8: {cause}"))
}

/// Joins the first few of `items` for a message, and says how many more there are.
pub(crate) fn first_few(items: &[String], separator: &str) -> String {
    const SHOWN: usize = 8;
    let shown = items[..items.len().min(SHOWN)].join(separator);
    match items.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown}{separator}and {more} more"),
    }
}
