//! Tells paths from file objects, and reads and writes Python's file objects.

use std::io::{self, Write};
use std::path::PathBuf;

use bytes::Bytes;
use pyo3::exceptions::PyBlockingIOError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView, PyString};
use ttflat::error;

use crate::buffers;
use crate::errors::Result;
use crate::once::intern;

type Any<'py> = Bound<'py, PyAny>;

/// The path that `object` names, if it is a `str` or an `os.PathLike`.
pub fn as_path(object: &Any<'_>) -> PyResult<Option<PathBuf>> {
    let is_path = object.is_instance_of::<PyString>()
        || object.hasattr(intern!(object.py(), "__fspath__"))?;
    is_path.then(|| object.extract()).transpose()
}

/// The `read` method of `object`, if it is a file object. A buffer that also has such a method, as
/// an `mmap` does, counts as a buffer.
pub fn read_method<'py>(object: &Any<'py>) -> PyResult<Option<Any<'py>>> {
    let read = object.getattr_opt(intern!(object.py(), "read"))?;
    Ok(read.filter(|_| PyMemoryView::from(object).is_err()))
}

/// Calls a file object's `read` method for all the bytes from its position to its end.
pub fn read_to_end(read: &Any<'_>) -> Result<Bytes> {
    let contents = read.call0()?;
    if contents.is_none() {
        return Err(PyBlockingIOError::new_err("the stream has no data yet").into());
    }
    if contents.is_instance_of::<PyString>() {
        return Err(error!(Type, "expected a binary file, found one that reads text").into());
    }
    buffers::borrow_or_copy(&contents)
}

/// A `Write` that calls the `write` method of a Python stream, and checks for Ctrl-C after each
/// call.
pub struct StreamWriter<'py> {
    write: Any<'py>,
    /// Whether the stream is an `io.RawIOBase`, whose `write` may accept only part of the bytes.
    /// Any other stream accepts all the bytes, and its `write` need not return a count.
    is_raw: bool,
}

impl<'py> StreamWriter<'py> {
    pub fn new(stream: &Any<'py>) -> Result<Self> {
        let Some(write) = stream.getattr_opt("write")? else {
            let found = stream.get_type().name()?;
            return Err(error!(Type, "expected a path or a binary file, found {found}").into());
        };
        let raw = stream.py().import("io")?.getattr("RawIOBase")?;
        Ok(Self { write, is_raw: stream.is_instance(&raw)? })
    }

    /// Returns how many of `bytes` the stream took.
    fn send(&self, bytes: &[u8]) -> PyResult<usize> {
        let py = self.write.py();
        let result = self.write.call1((PyBytes::new(py, bytes),))?;
        py.check_signals()?;
        if !self.is_raw {
            return Ok(bytes.len());
        }
        match result.extract::<Option<usize>>()? {
            Some(count) => Ok(count.min(bytes.len())),
            None => Err(PyBlockingIOError::new_err("the stream cannot take more data yet")),
        }
    }
}

impl Write for StreamWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(bytes).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
