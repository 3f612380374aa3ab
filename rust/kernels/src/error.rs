//! Why a kernel failed.

use std::fmt;

use ttflat_support as support;

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// What sort of thing went wrong in a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A shape, stride, axis, tile or length of a buffer does not suit the others.
    Shape,
    /// The kernel cannot read or write this type.
    Type,
    /// A scale, zero point, pad value or thread count is unusable.
    Parameter,
    /// An element does not fit the type that it is converted to.
    OutOfRange,
    /// There is not enough memory.
    OutOfMemory,
    /// The work was cancelled. The output is partly written.
    Interrupted,
}

/// Why a kernel failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn out_of_memory(cause: support::Error) -> Self {
        Self::new(ErrorKind::OutOfMemory, cause)
    }

    pub(crate) fn interrupted(cause: support::Error) -> Self {
        Self::new(ErrorKind::Interrupted, cause)
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for support::Error {
    fn from(error: Error) -> Self {
        let kind = match error.kind {
            ErrorKind::OutOfMemory => support::ErrorKind::OutOfMemory,
            ErrorKind::Interrupted => support::ErrorKind::Interrupted,
            _ => support::ErrorKind::Value,
        };
        Self::new(kind, &error).with_source(error)
    }
}

/// Returns an [`Error`] of the named kind unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($format:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            let kind = $crate::error::ErrorKind::$kind;
            return Err($crate::error::Error::new(kind, format_args!($($format)*)));
        }
    };
}
pub(crate) use ensure;
