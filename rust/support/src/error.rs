//! The library's error type, which says what went wrong and, if known, in which file and field.

use std::borrow::Cow;
use std::collections::TryReserveError;
use std::fmt::{self, Write as _};
use std::io;
use std::path::{Path, PathBuf};

use crate::text::printable;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes are not a valid file.
    Format,
    /// A revision is unknown, or cannot hold a value.
    Revision,
    /// A caller gave a value of the wrong type.
    Type,
    /// A caller gave an unusable value of the right type.
    Value,
    /// The data exceeds a limit on size or nesting depth.
    Limit,
    /// An I/O operation or another system call failed.
    Io(io::Error),
    /// An output would have replaced an input, or a file of another kind.
    Overwrite,
    /// A file changed after it was opened.
    Changed,
    /// There is not enough memory.
    OutOfMemory,
    /// The work was cancelled.
    Interrupted,
    /// The caller's own code, such as a callback, failed. `source()` returns the original error.
    Caller,
}

type Source = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug)]
enum PathStep {
    Table(&'static str),
    Field(Cow<'static, str>),
    Item(usize),
}

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    source: Option<Source>,
    file: Option<PathBuf>,
    /// The field path, innermost step first, because each caller adds its step on the way out.
    steps: Vec<PathStep>,
    offset: Option<usize>,
    line: Option<usize>,
    column: Option<usize>,
}

/// The error type of all ttflat functions. It is displayed as one line with the file, the field
/// path, the message and the position, as far as they are known.
#[derive(Debug)]
pub struct Error(Box<Details>);

/// Makes an [`Error`] from the name of a kind and a format string.
#[macro_export]
macro_rules! error {
    ($kind:ident, $($format:tt)*) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($format)*))
    };
}

impl Error {
    /// Creates an error that does not name a file, field or offset yet.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            source: None,
            file: None,
            steps: vec![],
            offset: None,
            line: None,
            column: None,
        }))
    }

    /// Wraps an error from the caller's own code, such as a callback, to pass it through the
    /// library.
    #[cold]
    pub fn from_caller(source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::new(ErrorKind::Caller, "the caller's code failed").with_source(source)
    }

    /// Records the error that led to this one.
    #[cold]
    pub fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Box::new(source));
        self
    }

    /// Whether the error is unrelated to the data: the work was cancelled, memory ran out, or the
    /// caller's code failed. Pass a fatal error on, and never retry it or turn it into a finding.
    pub fn is_fatal(&self) -> bool {
        match self.kind() {
            ErrorKind::OutOfMemory | ErrorKind::Interrupted | ErrorKind::Caller => true,
            ErrorKind::Io(cause) => {
                matches!(cause.kind(), io::ErrorKind::Interrupted | io::ErrorKind::OutOfMemory)
            }
            _ => false,
        }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The message alone, without the file, field path or position.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The text of the error without the file's name, for a report that already names the file.
    pub fn without_file(&self) -> impl fmt::Display {
        WithoutFile(self)
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The byte offset of the fault, if it has one.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The line of a fault in a text file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The column of a fault in a schema's text, counted in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }

    /// The path of the field at fault, such as `TTNNBinary.programs[0].name`. May be empty.
    pub fn path(&self) -> String {
        let mut path = String::new();
        for step in self.0.steps.iter().rev() {
            let dot = if path.is_empty() { "" } else { "." };
            let _infallible = match step {
                PathStep::Table(name) => write!(path, "{dot}{name}"),
                PathStep::Field(name) => write!(path, "{dot}{name}"),
                PathStep::Item(index) => write!(path, "[{index}]"),
            };
        }
        path
    }

    /// Records the byte offset, unless an inner call has recorded a more exact offset.
    #[cold]
    pub fn at(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    /// Records the line and column of a fault in a schema's text, in place of the byte offset.
    #[cold]
    pub fn at_line(mut self, line: usize, column: usize) -> Self {
        (self.0.line, self.0.column, self.0.offset) = (Some(line), Some(column), None);
        self
    }

    /// Adds `start` to the offset. Use it for a fault in a slice that begins at `start` in its
    /// file.
    #[cold]
    pub fn shifted(mut self, start: usize) -> Self {
        self.0.offset = self.0.offset.map(|offset| start + offset);
        self
    }

    /// Puts the name of the outermost table in front of the field path.
    #[cold]
    pub fn in_table(mut self, name: &'static str) -> Self {
        self.0.steps.push(PathStep::Table(name));
        self
    }

    /// Puts a field in front of the path.
    #[cold]
    pub fn in_field(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.0.steps.push(PathStep::Field(name.into()));
        self
    }

    /// Puts a vector index in front of the path.
    #[cold]
    pub fn in_item(mut self, index: usize) -> Self {
        self.0.steps.push(PathStep::Item(index));
        self
    }

    /// Puts `context` and a colon in front of the message.
    pub fn explained(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Puts a semicolon and `advice` after the message.
    pub fn advised(mut self, advice: impl fmt::Display) -> Self {
        self.0.message = format!("{}; {advice}", self.0.message);
        self
    }

    /// Records `file` as the file at fault, unless the error already names a file.
    #[cold]
    pub fn in_file<'a>(mut self, file: impl Into<Option<&'a Path>>) -> Self {
        if self.0.file.is_none() {
            self.0.file = file.into().map(Path::to_owned);
        }
        self
    }

    /// Turns a `Type` or `Value` error into a `Format` error. Use it when the bad value came from a
    /// file, and not from the caller.
    pub fn into_format_error(mut self) -> Self {
        if matches!(self.0.kind, ErrorKind::Type | ErrorKind::Value) {
            self.0.kind = ErrorKind::Format;
        }
        self
    }

    /// A new error with the same text, for a cached refusal of some input. It is a `Limit` error if
    /// this one is, and otherwise a `Format` error.
    pub fn repeated(&self) -> Self {
        let is_limit = matches!(self.kind(), ErrorKind::Limit);
        Self::new(if is_limit { ErrorKind::Limit } else { ErrorKind::Format }, self)
    }

    /// Records the line number of a fault in a text file, computed from the error's byte offset in
    /// `text`.
    pub fn in_text(mut self, text: &[u8]) -> Self {
        let before = self.0.offset.and_then(|offset| text.get(..offset));
        self.0.line = before.map(|before| memchr::memchr_iter(b'\n', before).count() + 1);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(file) = self.file() else { return WithoutFile(self).fmt(f) };
        f.write_str(&printable(&file.to_string_lossy()))?;
        if let Some((line, column)) = self.line().zip(self.column()) {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", Cause(self))
    }
}

struct WithoutFile<'a>(&'a Error);

impl fmt::Display for WithoutFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.0.line().zip(self.0.column()) {
            write!(f, "line {line}, column {column}: ")?;
        }
        Cause(self.0).fmt(f)
    }
}

/// The part of an error's text that follows the file, line and column.
struct Cause<'a>(&'a Error);

impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = self.0;
        if !error.0.steps.is_empty() {
            write!(f, "{}: ", printable(&error.path()))?;
        }
        f.write_str(&printable(&error.0.message))?;
        match (error.0.line, error.0.offset) {
            (Some(line), Some(offset)) => write!(f, " (line {line}, byte {offset})"),
            (None, Some(offset)) => write!(f, " (at byte {offset})"),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match (&self.0.source, &self.0.kind) {
            (Some(source), _) => Some(source.as_ref()),
            (None, ErrorKind::Io(cause)) => Some(cause),
            (None, _) => None,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // A `Read` or `Write` implementation may have wrapped one of our errors in the `io::Error`.
        // In that case, return the original.
        error.downcast::<Self>().unwrap_or_else(|error| {
            let message = error.to_string();
            Self::new(ErrorKind::Io(error), message)
        })
    }
}

impl From<TryReserveError> for Error {
    fn from(cause: TryReserveError) -> Self {
        Self::new(ErrorKind::OutOfMemory, "there is not enough memory").with_source(cause)
    }
}

impl From<flatbuffers::InvalidFlatbuffer> for Error {
    fn from(cause: flatbuffers::InvalidFlatbuffer) -> Self {
        let text = cause.to_string();
        let one_line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Self::new(ErrorKind::Format, one_line).with_source(cause)
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn the_callers_error_survives_a_trip_through_io() {
        let error = Error::from(io::Error::other(Error::from_caller(fmt::Error).in_item(3)));
        assert!(matches!(error.kind(), ErrorKind::Caller));
        assert!(error.is_fatal());
        assert!(error.source().unwrap().is::<fmt::Error>());
    }

    #[test]
    fn the_source_of_a_refusal_is_the_systems_error() {
        let error = Error::from(io::Error::from(io::ErrorKind::NotFound));
        assert!(error.source().unwrap().is::<io::Error>());
        assert!(!error.is_fatal());
    }

    #[test]
    fn a_line_and_column_come_before_the_message() {
        let error = error!(Format, "expected a type").at(40).at_line(3, 7);
        assert_eq!((error.line(), error.column(), error.offset()), (Some(3), Some(7), None));
        assert_eq!(error.to_string(), "line 3, column 7: expected a type");
        let error = error.in_file(Path::new("a.fbs"));
        assert_eq!(error.to_string(), "a.fbs:3:7: expected a type");
        assert_eq!(error.without_file().to_string(), "line 3, column 7: expected a type");
    }

    #[test]
    fn text_names_file_path_cause_and_offset_on_one_line() {
        let error = error!(Format, "expected a,\nfound \x1b[2J").at(12).at(99);
        let error = error.in_field("name").in_item(3).in_field("programs").in_table("Root");
        assert_eq!(
            error.in_file(Path::new("a.ttnn")).to_string(),
            r"a.ttnn: Root.programs[3].name: expected a,\nfound \u{1b}[2J (at byte 12)"
        );
    }
}
