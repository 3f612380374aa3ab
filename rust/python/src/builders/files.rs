//! Builds whole files from nested Python objects, and any message from JSON.

use std::io::{self, Read};
use std::path::PathBuf;

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use ttflat::build::{self, FileTarget};
use ttflat::json::{self, Source, Target};
use ttflat::{Framing, Kind, OpenOptions};

use super::input::Object;
use crate::buffers;
use crate::cpython::to_bytes;
use crate::errors::{Result, call_back, interruptible, interruptible_attached};
use crate::revision;
use crate::views::binary::Binary;

fn parse_kind(name: Option<&str>) -> Result<Option<Kind>> {
    Ok(name.map(str::parse).transpose()?)
}

#[pyfunction]
pub fn dumps<'py>(
    tree: Bound<'py, PyAny>,
    kind: Option<&str>,
    revision: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyBytes>> {
    let py = tree.py();
    let kind = parse_kind(kind)?;
    let revision = revision::optional(revision)?;
    to_bytes(py, &interruptible_attached(|| build::dumps(&Object(tree), kind, revision))?)
}

/// Adapts a Python binary stream to Rust's `Read` trait.
struct Stream(Py<PyAny>);

impl Read for Stream {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let read = call_back(|py| {
            let piece = self.0.bind(py).call_method1("read", (into.len(),))?;
            Ok(piece.cast::<PyBytes>()?.as_bytes().read(into))
        });
        read.map_err(io::Error::other)?
    }
}

/// Builds a message from the JSON in `source`: a `str` or a buffer with the text, a path object, or
/// a binary stream.
pub fn json_to_message(source: &Bound<'_, PyAny>, target: impl Target + Sync) -> Result<Bytes> {
    let py = source.py();
    let build = |source: Source<'_>| json::build_message(source, &target);
    if let Ok(text) = source.cast::<PyString>() {
        let text = text.to_str()?;
        interruptible(py, || build(Source::Bytes(text.as_bytes())))
    } else if let Ok(text) = source.cast::<PyBytes>() {
        let text = text.as_bytes();
        interruptible(py, || build(Source::Bytes(text)))
    } else if source.hasattr("__fspath__")? {
        let path: PathBuf = source.extract()?;
        interruptible(py, || build(Source::File(&path)))
    } else if source.hasattr("readable")? {
        let mut stream = Stream(source.clone().unbind());
        interruptible(py, || build(Source::Stream(&mut stream)))
    } else {
        let bytes = buffers::borrow_or_copy(source)?;
        interruptible(py, || build(Source::Bytes(&bytes)))
    }
}

/// Builds a file from the JSON in `source`, which is as for [`json_to_message`].
#[pyfunction]
pub fn build_json(
    source: &Bound<'_, PyAny>,
    kind: Option<&str>,
    revision: Option<&Bound<'_, PyAny>>,
) -> Result<Binary> {
    let (kind, revision) = (parse_kind(kind)?, revision::optional(revision)?);
    let built =
        json_to_message(source, FileTarget { kind, revision, framing: Framing::SizePrefixed })?;
    Binary::open_bytes(source.py(), built, OpenOptions { revision, verify: false })
}
