//! Builds whole files from nested Python objects or from JSON.

use std::io::{self, Read};
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ttflat::{Kind, OpenOptions, build, json};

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

/// Builds a file from the JSON in `source`: a path, a buffer or a binary stream.
#[pyfunction]
pub fn build_json(
    source: &Bound<'_, PyAny>,
    kind: Option<&str>,
    revision: Option<&Bound<'_, PyAny>>,
) -> Result<Binary> {
    let py = source.py();
    let kind = parse_kind(kind)?;
    let revision = revision::optional(revision)?;
    let built = if let Ok(bytes) = source.cast::<PyBytes>() {
        let bytes = bytes.as_bytes();
        interruptible(py, || json::build(bytes, kind, revision))
    } else if let Ok(path) = source.extract::<PathBuf>() {
        interruptible(py, || json::build_file(&path, kind, revision))
    } else if source.hasattr("readable")? {
        let stream = Stream(source.clone().unbind());
        interruptible(py, || json::build_stream(stream, kind, revision))
    } else {
        let bytes = buffers::borrow_or_copy(source)?;
        interruptible(py, || json::build(&bytes, kind, revision))
    };
    Binary::open_bytes(py, built?, OpenOptions { revision, verify: false })
}
