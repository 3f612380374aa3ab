//! Writes a batch file to a path or a Python file object.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use ttflat::batch::{self, Compression};
use ttflat::files::{Content, OutputFile};
use ttflat::{Error, ErrorKind};

use crate::errors::{Result, call_back, interruptible};
use crate::streams::{self, StreamWriter};

type Any<'py> = Bound<'py, PyAny>;

/// Where a batch file goes.
pub enum Sink {
    File(OutputFile),
    /// A Python file object. Each write takes the GIL.
    Stream(Py<PyAny>),
}

impl Sink {
    /// Opens a path or a file object. The path is returned too.
    pub fn open(destination: &Any<'_>) -> Result<(Self, Option<PathBuf>)> {
        let Some(path) = streams::as_path(destination)? else {
            StreamWriter::new(destination)?;
            return Ok((Self::Stream(destination.clone().unbind()), None));
        };
        let file =
            interruptible(destination.py(), || OutputFile::create_for(&path, Content::Batch))?;
        Ok((Self::File(file), Some(path)))
    }

    pub fn finish(self) -> ttflat::Result<()> {
        if let Self::File(file) = self { file.finish() } else { Ok(()) }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(bytes),
            Self::Stream(stream) => {
                let written = call_back(|py| Ok(StreamWriter::new(stream.bind(py))?.write(bytes)));
                written.map_err(io::Error::other)?
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Names the output in an error from writing it. An error about the rows is left alone.
pub fn in_output(error: Error, path: Option<&Path>) -> Error {
    if let ErrorKind::Io(_) = error.kind() { error.in_file(path) } else { error }
}

pub fn compression_argument(name: Option<&str>) -> Result<Option<Compression>> {
    Ok(name.map(str::parse).transpose()?)
}

/// Implements `Batch.save`.
pub fn save(batch: &batch::Batch, destination: &Any<'_>, compression: Option<&str>) -> Result<()> {
    let compression = compression_argument(compression)?;
    let (sink, path) = Sink::open(destination)?;
    let saved = interruptible(destination.py(), || {
        let mut writer = batch::BatchWriter::new(sink, batch.message_type(), compression)?;
        writer.write(batch)?;
        writer.finish()?.finish()
    });
    saved.map_err(|failure| failure.map(|error| in_output(error, path.as_deref())))
}
