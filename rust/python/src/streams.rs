//! Tells paths from file objects, and reads and writes Python's file objects.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use pyo3::exceptions::{PyBlockingIOError, PyUnicodeDecodeError};
use pyo3::prelude::*;
use pyo3::types::{PyMemoryView, PyString};
use ttflat::error;
use ttflat::files::Contents;

use crate::buffers;
use crate::cpython::to_bytes;
use crate::errors::{Failure, Result, interruptible, interruptible_attached};
use crate::once::intern;

type Any<'py> = Bound<'py, PyAny>;

/// The most bytes that one call of a stream's `write` gets. Each piece is a copy, because the
/// stream may keep it.
const MAX_PIECE: usize = 256 << 10;

/// Whether `object` is an instance of the class with this name in Python's module `io`.
fn is_io(object: &Any<'_>, class: &str) -> PyResult<bool> {
    object.is_instance(&object.py().import("io")?.getattr(class)?)
}

/// The path that `object` names, if it is a `str` or an `os.PathLike`. An open file that is also an
/// `os.PathLike` counts as a file object.
pub fn as_path(object: &Any<'_>) -> PyResult<Option<PathBuf>> {
    let is_path = object.is_instance_of::<PyString>()
        || object.hasattr(intern!(object.py(), "__fspath__"))? && !is_io(object, "IOBase")?;
    is_path.then(|| object.extract()).transpose()
}

/// The `read` method of `object`, if it is a file object. A buffer that also has such a method, as
/// an `mmap` does, counts as a buffer.
pub fn read_method<'py>(object: &Any<'py>) -> PyResult<Option<Any<'py>>> {
    let read = object.getattr_opt(intern!(object.py(), "read"))?;
    Ok(read.filter(|_| PyMemoryView::from(object).is_err()))
}

/// Calls a file object's `read` method for all the bytes from its position to its end.
fn read_to_end(read: &Any<'_>) -> Result<Bytes> {
    // A stream that does not block returns what it has so far, so only an empty result is the end.
    let mut pieces = vec![read_once(read)?];
    while pieces.last().is_some_and(|piece| !piece.is_empty()) {
        pieces.push(read_once(read)?);
    }
    Ok(if pieces.len() <= 2 { pieces.swap_remove(0) } else { pieces.concat().into() })
}

fn read_once(read: &Any<'_>) -> Result<Bytes> {
    let reads_text = || error!(Type, "expected a binary file, found one that reads text").into();
    let contents = match read.call0() {
        Err(cause) if cause.is_instance_of::<PyUnicodeDecodeError>(read.py()) => {
            return Err(reads_text());
        }
        contents => contents?,
    };
    if contents.is_none() {
        return Err(PyBlockingIOError::new_err("the stream has no data yet").into());
    }
    if contents.is_instance_of::<PyString>() {
        return Err(reads_text());
    }
    buffers::borrow_or_copy(&contents)
}

fn not_a_file(object: &Any<'_>) -> Failure {
    match object.get_type().name() {
        Ok(found) => error!(Type, "expected a path or a binary file, found {found}").into(),
        Err(cause) => cause.into(),
    }
}

/// The bytes of an input file.
pub struct InputFile {
    pub contents: Contents,
    /// The name that errors give to the file: its path, or the `name` of a file object.
    pub name: Option<PathBuf>,
    /// Whether the bytes are the whole file at the path `name`. A file object's `name` promises no
    /// such thing: it may be that of a compressed file, or of a member of an archive.
    pub is_from_path: bool,
}

/// Maps the file at a path, or reads a file object from its position to its end.
pub fn load(source: &Any<'_>) -> Result<InputFile> {
    let py = source.py();
    if let Some(path) = as_path(source)? {
        let contents = interruptible(py, || Contents::load(&path))?;
        return Ok(InputFile { contents, name: Some(path), is_from_path: true });
    }
    let read = read_method(source)?.ok_or_else(|| not_a_file(source))?;
    let name = match source.getattr_opt(intern!(py, "name"))? {
        Some(name) => as_path(&name)?.filter(|name| !name.as_os_str().is_empty()),
        None => None,
    };
    Ok(InputFile { contents: read_to_end(&read)?.into(), name, is_from_path: false })
}

/// Like [`load`], but `source` may also be a buffer that holds the bytes.
pub fn load_or_borrow(source: &Any<'_>) -> Result<InputFile> {
    if is_file(source)? {
        return load(source);
    }
    Ok(InputFile {
        contents: buffers::borrow_or_copy(source)?.into(),
        name: None,
        is_from_path: false,
    })
}

/// Whether `object` is a path or a file object.
pub fn is_file(object: &Any<'_>) -> PyResult<bool> {
    Ok(as_path(object)?.is_some() || read_method(object)?.is_some())
}

/// Calls `to_path` if `destination` is a path, and else `to_stream` with that file object.
pub fn save(
    destination: &Any<'_>,
    to_path: impl FnOnce(&Path) -> ttflat::Result<()> + Send,
    to_stream: impl FnOnce(&mut dyn Write) -> ttflat::Result<()>,
) -> Result<()> {
    if let Some(path) = as_path(destination)? {
        return interruptible(destination.py(), || to_path(&path));
    }
    let mut stream = StreamWriter::new(destination)?;
    interruptible_attached(|| to_stream(&mut stream))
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
        let write = stream.getattr_opt("write")?.ok_or_else(|| not_a_file(stream))?;
        if is_io(stream, "TextIOBase")? {
            return Err(
                error!(Type, "expected a file for bytes, found one that writes text").into()
            );
        }
        Ok(Self { write, is_raw: is_io(stream, "RawIOBase")? })
    }

    /// Returns how many of `bytes` the stream took.
    fn send(&self, bytes: &[u8]) -> PyResult<usize> {
        let py = self.write.py();
        let result = self.write.call1((to_bytes(py, bytes)?,))?;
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
        self.send(&bytes[..bytes.len().min(MAX_PIECE)]).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
