//! The problems that `check` reports, in programs, tensor files and folders alike.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The file should not be used, or could not be checked.
    Error,
    /// Something is unusual, but may be intended.
    Warning,
    /// A measurement, or a fact that is worth knowing.
    Note,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// One problem that a check found, and where it is. A field that does not apply is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How much the problem matters.
    pub severity: Severity,
    /// The fixed name of the rule that found the problem.
    pub rule: &'static str,
    /// What was found.
    pub message: String,
    /// The file or folder that has the problem.
    pub file: Option<PathBuf>,
    /// The name of the program.
    pub program: Option<String>,
    /// The position of the operation in that program.
    pub operation: Option<usize>,
    /// The name of the operation.
    pub name: Option<String>,
    /// Where in the model's source the operation came from.
    pub location: Option<String>,
}

impl Finding {
    /// Creates a finding that does not name a file, program or operation yet.
    pub fn new(severity: Severity, rule: &'static str, message: impl Display) -> Self {
        Self {
            severity,
            rule,
            message: message.to_string(),
            file: None,
            program: None,
            operation: None,
            name: None,
            location: None,
        }
    }

    /// Turns `error` into a finding whose rule follows from the error's kind. A fatal error, such
    /// as Ctrl-C, is not about the file, and is returned as `Err`.
    pub fn from_failure(error: Error) -> Result<Self, Error> {
        if error.is_fatal() {
            return Err(error);
        }
        let rule = match error.kind() {
            ErrorKind::Io(_) | ErrorKind::Changed => "unreadable",
            ErrorKind::Limit => "limit",
            ErrorKind::Revision => "revision",
            _ => "format",
        };
        Ok(Self::new(Severity::Error, rule, error.without_file()).in_file(error.file()))
    }

    /// Records `file` as the file at fault, unless the finding already names a file.
    pub fn in_file<'a>(mut self, file: impl Into<Option<&'a Path>>) -> Self {
        if self.file.is_none() {
            self.file = file.into().map(Path::to_owned);
        }
        self
    }
}
