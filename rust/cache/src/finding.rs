//! Findings about a file or a folder.

use std::fmt::Display;
use std::path::Path;

use ttflat_support::{Error, Finding, Severity};

pub(crate) fn error(rule: &'static str, file: &Path, message: impl Display) -> Finding {
    Finding::new(Severity::Error, rule, message).in_file(file)
}

pub(crate) fn warning(rule: &'static str, file: &Path, message: impl Display) -> Finding {
    Finding::new(Severity::Warning, rule, message).in_file(file)
}

pub(crate) fn note(rule: &'static str, file: &Path, message: impl Display) -> Finding {
    Finding::new(Severity::Note, rule, message).in_file(file)
}

/// `error` as a finding about its own file, or else about `file`.
pub(crate) fn failure(rule: &'static str, file: &Path, error: &Error) -> Finding {
    Finding::from_error(rule, error).in_file(file)
}
