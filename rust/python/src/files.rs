//! Opens and checks files of any kind, validates output paths, and formats text for printing.

use std::ffi::OsString;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyString};
use ttflat::any::{self, AnyFile, CheckOptions};
use ttflat::cache::ManifestCache;
use ttflat::files::Content;
use ttflat::kernels::Element;
use ttflat::{Kind, files, inspect, read};

use crate::batches::Batch;
use crate::buffers;
use crate::caches::checkpoint::Checkpoint;
use crate::cpython::state_of;
use crate::errors::{
    Result, call_back, carry, findings, forward_warnings, interruptible, interruptible_attached,
};
use crate::revision;
use crate::streams::{self, InputFile};
use crate::tensors::tensor::Tensor;
use crate::views::binary::{Binary, options};
use crate::views::view::TableView;

/// Opens a program, descriptor, tensor file or batch file. Its contents tell which it is.
#[pyfunction]
fn load_file<'py>(
    source: &Bound<'py, PyAny>,
    revision: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyAny>> {
    let py = source.py();
    let options = options(revision, true)?;
    let InputFile { contents, name, is_from_path } = streams::load(source)?;
    match interruptible(py, || AnyFile::from_bytes(contents, name.as_deref(), options))? {
        AnyFile::Tensor(tensor) => Ok(Bound::new(py, Tensor(tensor))?.into_any()),
        AnyFile::Binary(binary) => {
            Ok(Bound::new(py, Binary::of_input(py, binary, is_from_path)?)?.into_any())
        }
        AnyFile::Batch(batch) => Ok(Bound::new(py, Batch::new(py, batch)?)?.into_any()),
        _ => Err(ttflat::error!(Format, "Python has no class for this kind of file").into()),
    }
}

/// Checks `target`, which is a `Binary`, a `Batch`, or the path of a file or folder.
#[pyfunction]
fn check<'py>(
    target: &Bound<'py, PyAny>,
    revision: Option<&Bound<'py, PyAny>>,
    against: Option<&Checkpoint>,
    progress: Py<PyAny>,
) -> Result<Vec<Bound<'py, PyAny>>> {
    // Python calls this once for each file of a cache. Keep the last manifest between calls, so
    // that it is not parsed again for every file.
    static MANIFESTS: ManifestCache = ManifestCache::new();
    let py = target.py();
    let options = CheckOptions::new()
        .with_manifests(&MANIFESTS)
        .with_revision(revision::optional(revision)?)
        .with_checkpoint(against.map(|checkpoint| &checkpoint.0));
    let found = if let Ok(binary) = target.cast::<Binary>() {
        let binary = &binary.get().inner;
        interruptible(py, || any::check_binary(binary, &options))?
    } else if let Ok(batch) = target.cast::<Batch>() {
        let batch = &batch.get().inner;
        interruptible(py, || any::check_batch(batch, &options))?
    } else {
        let path: PathBuf = target.extract()?;
        let report = |done, total| call_back(|py| progress.call1(py, (done, total)).map(drop));
        interruptible(py, || any::check_path_with(&path, &options, report))?
    };
    Ok(findings(py, found)?)
}

#[pyfunction]
fn save_bytes(path: PathBuf, data: &Bound<'_, PyAny>) -> Result<()> {
    let bytes = buffers::borrow_numbers(data)?;
    interruptible(data.py(), || files::save_bytes(&path, &bytes))
}

/// Writes the buffers that `pieces` yields. An exception from `pieces` leaves the old file alone.
#[pyfunction]
fn save_pieces(path: PathBuf, pieces: Bound<'_, PyIterator>) -> Result<()> {
    let write = |file: &mut dyn Write| {
        let mut file = BufWriter::new(file);
        for piece in pieces {
            let bytes = piece.and_then(|piece| Ok(buffers::borrow_numbers(&piece)?));
            file.write_all(&bytes.map_err(carry)?)?;
        }
        Ok(file.flush()?)
    };
    interruptible_attached(|| files::save(&path, write))
}

/// Returns the contents of a file or a pipe, as a read-only buffer.
#[pyfunction]
fn load_bytes(py: Python<'_>, path: PathBuf) -> Result<Bound<'_, PyAny>> {
    // Sharing memory needs NumPy, which takes longer to import than this many bytes take to copy.
    const MAX_COPIED: usize = 1 << 20;
    let bytes = interruptible(py, || files::load(&path))?;
    let size = bytes.len();
    if size <= MAX_COPIED {
        return Ok(PyBytes::new(py, &bytes).into_any());
    }
    buffers::read_only_array(py, bytes, Element::U8, &[size], None)
}

#[pyfunction]
fn used_size(view: &Bound<'_, PyAny>) -> Result<usize> {
    let expected = || ttflat::error!(Type, "expected a view of a table");
    let state = state_of::<TableView>(view).ok_or_else(expected)?;
    interruptible(view.py(), || state.table().and_then(read::extent))
}

#[pyfunction]
fn holds_messages(path: PathBuf) -> bool {
    matches!(files::content_of(&path), Some(Content::Message { .. }))
}

#[pyfunction]
fn is_batch_file(path: PathBuf) -> bool {
    files::is_batch_file(&path)
}

#[pyfunction]
fn kind_by_start(start: &[u8]) -> Option<&'static str> {
    match Content::of(start) {
        Content::Batch | Content::Arrow => Some("arrow"),
        Content::Json => Some("json"),
        content => Kind::of_content(content).map(Kind::name),
    }
}

/// Returns the files below `folder`, and a finding for each folder or link that was passed over.
#[pyfunction]
fn walk(py: Python<'_>, folder: PathBuf) -> Result<(Vec<OsString>, Vec<Bound<'_, PyAny>>)> {
    let walk = interruptible(py, || files::walk(&folder, None))?;
    let skipped = findings(py, walk.findings(|_| true))?;
    Ok((walk.files.into_iter().map(Into::into).collect(), skipped))
}

#[pyfunction]
fn clear_file(py: Python<'_>, path: PathBuf) -> Result<()> {
    interruptible(py, || files::clear(&path))
}

#[pyfunction]
fn check_output(path: PathBuf, suffix: Option<&str>, inputs: Vec<PathBuf>) -> Result<()> {
    Ok(files::check_output(&path, suffix, &inputs)?)
}

#[pyfunction]
fn check_rewrite(path: PathBuf, original: PathBuf, inputs: Vec<PathBuf>) -> Result<()> {
    Ok(files::check_rewrite(&path, &original, &inputs)?)
}

#[pyfunction]
fn kind_of_file(path: PathBuf) -> Option<&'static str> {
    files::kind_of(path)
}

#[pyfunction]
fn kind_by_name(path: PathBuf) -> Option<&'static str> {
    files::kind_by_name(path).map(Kind::name)
}

#[pyfunction]
fn is_standard_output(path: PathBuf) -> bool {
    files::is_standard_output(&path)
}

#[pyfunction]
fn printable(text: &Bound<'_, PyString>) -> String {
    ttflat::printable(&text.to_string_lossy())
}

#[pyfunction]
fn size_text(nbytes: u64) -> String {
    inspect::byte_size(nbytes)
}

#[pyfunction]
fn short_location(location: &str) -> String {
    inspect::short_location(location)
}

/// Adds this module's functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    forward_warnings();
    module.add("STANDARD_OUTPUT", files::STANDARD_OUTPUT)?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(check_output, module)?)?;
    module.add_function(wrap_pyfunction!(check_rewrite, module)?)?;
    module.add_function(wrap_pyfunction!(is_batch_file, module)?)?;
    module.add_function(wrap_pyfunction!(clear_file, module)?)?;
    module.add_function(wrap_pyfunction!(kind_by_start, module)?)?;
    module.add_function(wrap_pyfunction!(walk, module)?)?;
    module.add_function(wrap_pyfunction!(holds_messages, module)?)?;
    module.add_function(wrap_pyfunction!(is_standard_output, module)?)?;
    module.add_function(wrap_pyfunction!(kind_by_name, module)?)?;
    module.add_function(wrap_pyfunction!(kind_of_file, module)?)?;
    module.add_function(wrap_pyfunction!(load_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(load_file, module)?)?;
    module.add_function(wrap_pyfunction!(printable, module)?)?;
    module.add_function(wrap_pyfunction!(save_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(save_pieces, module)?)?;
    module.add_function(wrap_pyfunction!(short_location, module)?)?;
    module.add_function(wrap_pyfunction!(size_text, module)?)?;
    module.add_function(wrap_pyfunction!(used_size, module)?)?;
    Ok(())
}
