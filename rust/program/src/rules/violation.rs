//! A rule that an operation breaks.

use std::fmt::Display;

use ttflat_support::{Error, Finding, Severity, error};

/// The name of a rule, and how it is broken.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Violation {
    pub rule: &'static str,
    pub message: String,
}

/// What a rule gives: its result, or the way in which it is broken.
pub(crate) type Checked<T = ()> = Result<T, Violation>;

impl Violation {
    #[cold]
    pub fn new(rule: &'static str, message: impl Display) -> Self {
        Self { rule, message: message.to_string() }
    }

    /// The same under a more specific rule.
    pub fn under(self, rule: &'static str) -> Self {
        Self { rule, ..self }
    }
}

/// Makes a [`Violation`] from the name of a rule and a format string.
macro_rules! violation {
    ($rule:expr, $($format:tt)*) => {
        $crate::rules::violation::Violation::new($rule, format_args!($($format)*))
    };
}
pub(crate) use violation;

impl From<Violation> for Error {
    fn from(violation: Violation) -> Self {
        error!(Value, "{}", violation.message)
    }
}

impl From<Violation> for Finding {
    fn from(violation: Violation) -> Self {
        Self::new(Severity::Error, violation.rule, violation.message)
    }
}
