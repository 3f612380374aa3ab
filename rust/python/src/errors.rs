//! Turns the library's errors into Python exceptions.

use pyo3::exceptions::{PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use ttflat::{Error, ErrorKind};

/// Lets `?` take both kinds of error.
pub enum Failure {
    Library(Error),
    Python(Box<PyErr>),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    /// Adds to the place of an error of the library.
    pub fn map(self, place: impl FnOnce(Error) -> Error) -> Self {
        if let Self::Library(error) = self { Self::Library(place(error)) } else { self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<ttflat::kernels::Error> for Failure {
    fn from(error: ttflat::kernels::Error) -> Self {
        Self::Library(error.into())
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(Box::new(error))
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

fn exception(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let (text, file) = (error.to_string(), error.file().map(|file| file.as_os_str()));
    let class = match error.kind() {
        ErrorKind::Type => return Ok(PyTypeError::new_err(text)),
        ErrorKind::Io(cause) if cause.kind() == std::io::ErrorKind::OutOfMemory => {
            return Ok(PyMemoryError::new_err(text));
        }
        ErrorKind::Io(cause) => {
            // Raised by a Python file that we wrote to.
            if let Some(inner) = cause.get_ref().and_then(|inner| inner.downcast_ref::<PyErr>()) {
                return Ok(inner.clone_ref(py));
            }
            let Some(code) = cause.raw_os_error() else { return Ok(PyOSError::new_err(text)) };
            let reason = py.import("os")?.call_method1("strerror", (code,))?;
            return Ok(PyErr::from_value(py.get_type::<PyOSError>().call1((code, reason, file))?));
        }
        ErrorKind::Format => "FormatError",
        ErrorKind::Revision => "RevisionError",
        ErrorKind::Limit => "LimitError",
        _ => return Ok(PyValueError::new_err(text)),
    };
    let exception = py.import("ttflat._errors")?.getattr(class)?.call1((text,))?;
    exception.setattr("file", file)?;
    exception.setattr("path", Some(error.path()).filter(|path| !path.is_empty()))?;
    exception.setattr("offset", error.offset())?;
    Ok(PyErr::from_value(exception))
}

/// Tells the user, from the place in their own code that called us.
pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("ttflat._errors")?.call_method1("warn", (message,)).map(drop)
}
