//! Python bindings for checkpoints, in files or in memory, and for a model's `config.json`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use bytes::Bytes;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use ttflat::cache::{self as library, ArrayReader, Entry, Undecoded};
use ttflat::files;
use ttflat::kernels::Element;
use ttflat::quoted;

use super::tables::{Keys, to_table};
use crate::buffers::{InputArray, Writable};
use crate::errors::{Result, findings, interruptible, interruptible_attached};

/// Reads `values` into a new NumPy array. NumPy has no bfloat16, so that type becomes float32.
pub(super) fn to_array<'py>(py: Python<'py>, mut values: ArrayReader) -> Result<Bound<'py, PyAny>> {
    let element = match values.header().element()? {
        Element::Bf16 => Element::F32,
        element => element,
    };
    let (array, mut out) = Writable::array(py, &values.header().shape, element, None, &[])?;
    let out = out.bytes();
    py.detach(|| values.read_all(element, out))?;
    Ok(array)
}

/// Returns the file names that a checkpoint's index, such as `model.safetensors.index.json`, lists.
#[pyfunction]
pub fn shard_files(index: PathBuf) -> Result<BTreeSet<String>> {
    let listed = library::parse_index(&files::load_regular(&index)?);
    Ok(listed.map_err(|error| error.in_file(&*index))?.into_values().collect())
}

#[pyclass(frozen, module = "ttflat._core")]
pub struct ModelConfig(pub library::ModelConfig);

#[pymethods]
impl ModelConfig {
    #[new]
    fn new(table: &Bound<'_, PyAny>) -> Result<Self> {
        Ok(Self(library::ModelConfig::from_table(to_table(table, Keys::AsTheyAre)?)))
    }

    #[staticmethod]
    fn open(model: PathBuf) -> Result<Self> {
        Ok(Self(library::ModelConfig::open(model)?))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> Result<Self> {
        Ok(Self(library::ModelConfig::load(path)?))
    }

    fn weights_file(&self) -> Result<Option<&str>> {
        Ok(self.0.weights_file()?)
    }
}

/// Wraps a contiguous array as the owner of a `Bytes`, which then shares the array's memory.
struct Contiguous(InputArray);

impl AsRef<[u8]> for Contiguous {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}

/// Wraps an array as an in-memory checkpoint tensor. The array is copied only if it is not
/// contiguous. If `fp8` names an FP8 type, each byte of the array is read as a value of that type.
pub(super) fn entry_in_memory(input: InputArray, fp8: Option<&str>) -> ttflat::Result<Entry> {
    let element = input.element;
    let shape = input.shape.clone();
    let copy = match input.array()?.to_contiguous()? {
        Cow::Borrowed(_) => None,
        Cow::Owned(copy) => Some(Bytes::from(copy)),
    };
    let bytes = copy.unwrap_or_else(|| Bytes::from_owner(Contiguous(input)));
    match fp8 {
        Some(dtype) => Entry::fp8_in_memory(dtype, &shape, bytes),
        None => Entry::in_memory(element, &shape, bytes),
    }
}

fn undecoded(keep_quantized: bool) -> Undecoded {
    if keep_quantized { Undecoded::Keep } else { Undecoded::Refuse }
}

#[pyclass(frozen, module = "ttflat._core")]
pub struct Checkpoint(pub library::Checkpoint);

#[pymethods]
impl Checkpoint {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        config: Option<&ModelConfig>,
        keep_quantized: bool,
    ) -> Result<Self> {
        let config = config.map(|config| &config.0);
        let checkpoint = interruptible(py, || {
            library::Checkpoint::open_with(&path, config, undecoded(keep_quantized))
        })?;
        Ok(Self(checkpoint))
    }

    /// Opens a checkpoint again after unpickling. The original process already accepted the
    /// checkpoint, so this gives no warnings.
    #[staticmethod]
    fn reopen(py: Python<'_>, path: PathBuf, keep_quantized: bool) -> Result<Self> {
        let undecoded = undecoded(keep_quantized);
        Ok(Self(interruptible(py, || library::Checkpoint::reopen(&path, undecoded))?))
    }

    /// Makes a checkpoint from a state dict. If an array holds FP8 values as raw bytes, `fp8_types`
    /// maps the array's name to its FP8 type.
    #[staticmethod]
    fn from_arrays(
        arrays: &Bound<'_, PyDict>,
        fp8_types: BTreeMap<String, String>,
        config: &ModelConfig,
        keep_quantized: bool,
    ) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (name, array) in arrays.copy()? {
            let name: String = name.extract()?;
            let in_tensor =
                |error: ttflat::Error| error.explained(format!("tensor {}", quoted(&name)));
            let input = InputArray::new(&array).map_err(|failure| failure.map(in_tensor))?;
            let entry = entry_in_memory(input, fp8_types.get(&name).map(String::as_str))
                .map_err(in_tensor)?;
            entries.insert(name, entry);
        }
        let checkpoint =
            library::Checkpoint::from_entries(entries, &config.0, undecoded(keep_quantized))?;
        Ok(Self(checkpoint))
    }

    fn notes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        findings(py, self.0.notes.clone())
    }

    #[getter]
    fn is_in_memory(&self) -> bool {
        self.0.tensors.values().any(Entry::is_in_memory)
    }

    fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }

    fn names(&self) -> Vec<&String> {
        self.0.tensors.keys().collect()
    }

    fn read<'py>(&self, py: Python<'py>, name: &str) -> Result<Bound<'py, PyAny>> {
        let entry = self.0.tensors.get(name).ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        interruptible_attached(|| to_array(py, py.detach(|| ArrayReader::open(entry))?))
    }
}
