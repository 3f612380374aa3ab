//! Turns the library's errors into Python exceptions.

use std::io;

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use ttflat::{Error, ErrorKind};

/// Either an error from the Rust library or a Python exception. `?` converts both to this type.
pub enum Failure {
    Library(Error),
    Python(Box<PyErr>),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    /// Calls `place` on a library error, to add context such as the file or field. A Python
    /// exception is left unchanged.
    pub fn map(self, place: impl FnOnce(Error) -> Error) -> Self {
        if let Self::Library(error) = self { Self::Library(place(error)) } else { self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(Box::new(error))
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Library(error) => error,
            Failure::Python(exception) => carry(*exception),
        }
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Python(error) => *error,
            Failure::Library(error) => {
                Python::attach(|py| exception(py, &error).unwrap_or_else(|e| e))
            }
        }
    }
}

/// Wraps a Python exception as a library error. When that error reaches Python, the original
/// exception is raised again.
pub fn carry(exception: PyErr) -> Error {
    Error::from_caller(exception)
}

/// Calls into Python from work that may have released the GIL, and wraps any exception.
///
/// Use this instead of `Python::attach`, which panics once the interpreter is exiting.
pub fn call_back<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> ttflat::Result<T> {
    match Python::try_attach(call) {
        Some(result) => result.map_err(carry),
        None => Err(ttflat::error!(Value, "Python cannot be called while it exits")),
    }
}

/// The Python exception that led to `error`, if one did.
fn carried<'a>(error: &'a (dyn std::error::Error + 'static)) -> Option<&'a PyErr> {
    if let Some(exception) = error.downcast_ref::<PyErr>() {
        return Some(exception);
    }
    // `io::Error::source` skips the wrapped error itself, so `get_ref` is needed to reach it.
    match error.downcast_ref::<io::Error>() {
        Some(wrapper) => carried(wrapper.get_ref()?),
        None => carried(error.source()?),
    }
}

fn exception(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    if let Some(exception) = carried(error) {
        return Ok(exception.clone_ref(py));
    }
    let text = error.to_string();
    let class = match error.kind() {
        ErrorKind::Type => return Ok(PyTypeError::new_err(text)),
        ErrorKind::OutOfMemory => return Ok(PyMemoryError::new_err(text)),
        ErrorKind::Interrupted => return Ok(PyKeyboardInterrupt::new_err(())),
        ErrorKind::Io(cause) => return os_error(py, error, cause),
        ErrorKind::Format | ErrorKind::Changed => "FormatError",
        ErrorKind::Revision => "RevisionError",
        ErrorKind::Limit => "LimitError",
        ErrorKind::Overwrite => "OverwriteError",
        _ => return Ok(PyValueError::new_err(text)),
    };
    let exception = py.import("ttflat._errors")?.getattr(class)?.call1((text,))?;
    exception.setattr("file", error.file().map(|file| file.as_os_str()))?;
    exception.setattr("path", Some(error.path()).filter(|path| !path.is_empty()))?;
    exception.setattr("offset", error.offset())?;
    exception.setattr("line", error.line())?;
    exception.setattr("column", error.column())?;
    Ok(PyErr::from_value(exception))
}

/// Converts an I/O error to the subclass of `OSError` that Python itself would raise.
fn os_error(py: Python<'_>, error: &Error, cause: &io::Error) -> PyResult<PyErr> {
    if cause.kind() == io::ErrorKind::OutOfMemory {
        return Ok(PyMemoryError::new_err(error.to_string()));
    }
    let Some(code) = cause.raw_os_error() else { return Ok(PyOSError::new_err(error.to_string())) };
    let reason = py.import("os")?.call_method1("strerror", (code,))?;
    let file = error.file().map(|file| file.as_os_str());
    Ok(PyErr::from_value(py.get_type::<PyOSError>().call1((code, reason, file))?))
}

/// Issues a Python warning that points at the line of the user's code that called ttflat.
fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("ttflat._errors")?.call_method1("warn", (message,)).map(drop)
}

/// Makes the library's warnings go to Python's `warnings` module.
pub fn forward_warnings() {
    ttflat::warnings::set_handler(|message| {
        // A warning is dropped if the interpreter is exiting.
        Python::try_attach(|py| warn(py, message)).unwrap_or(Ok(())).map_err(carry)
    });
}
