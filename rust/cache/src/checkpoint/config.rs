//! A Hugging Face model's `config.json`.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use ttflat_support::{Error, Result, error, files};

use super::model_folder::resolve_snapshot;
use crate::from_json;

const NAME: &str = "config.json";

/// The keys under which transformers, compressed-tensors and MLX describe quantization.
const QUANTIZATION_KEYS: [&str; 3] = ["quantization_config", "compression_config", "quantization"];

/// The files in which ModelOpt, AutoGPTQ and AutoAWQ describe it.
const QUANTIZER_FILES: [&str; 3] =
    ["hf_quant_config.json", "quantize_config.json", "quant_config.json"];

/// The settings of a Hugging Face model.
#[derive(Clone, Debug, Default)]
pub struct ModelConfig {
    table: Map<String, Value>,
    file: Option<PathBuf>,
}

impl ModelConfig {
    /// Reads the `config.json` of `model`: its folder, a file there, or a `models--` folder.
    pub fn open(model: impl AsRef<Path>) -> Result<Self> {
        let model = model.as_ref();
        let metadata = model.metadata().map_err(|cause| Error::from(cause).in_file(model))?;
        if metadata.is_dir() {
            Self::load(resolve_snapshot(model)?.join(NAME))
        } else {
            Self::load(model.with_file_name(NAME))
        }
    }

    /// Reads a file like `config.json`, whatever its name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let table = from_json(&files::load_regular(path)?, "a model's settings");
        Ok(Self { table: table.map_err(|error| error.in_file(path))?, file: Some(path.into()) })
    }

    /// The settings of the checkpoint at `path`, with those of its quantizer, if it has either.
    pub(super) fn beside(path: &Path) -> Result<Self> {
        let load = |name: &str| {
            let file = if path.is_dir() { path.join(name) } else { path.with_file_name(name) };
            // A link that leads nowhere is an error, and not the same as no file.
            file.symlink_metadata().is_ok().then(|| Self::load(file)).transpose()
        };
        let mut config = load(NAME)?.unwrap_or_default();
        for name in QUANTIZER_FILES {
            if let Some(quantizer) = load(name)? {
                config.table.entry(QUANTIZATION_KEYS[0]).or_insert(quantizer.table.into());
            }
        }
        // Mistral's own format has its settings here.
        if let Ok(Some(parameters)) = load("params.json")
            && let Some(quantization) = parameters.quantization()
        {
            config.table.entry(QUANTIZATION_KEYS[0]).or_insert(quantization.clone());
        }
        Ok(config)
    }

    /// What it says about quantization, at its top or for a part such as `text_config`.
    pub(super) fn quantization(&self) -> Option<&Value> {
        let parts = self.table.values().filter_map(Value::as_object);
        let tables = [&self.table].into_iter().chain(parts);
        let mut found =
            tables.flat_map(|table| QUANTIZATION_KEYS.map(|key| table.get(key))).flatten();
        found.find(|value| value.as_object().is_some_and(|settings| !settings.is_empty()))
    }

    #[doc(hidden)]
    pub fn from_table(table: Map<String, Value>) -> Self {
        Self { table, file: None }
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The value of `key`, which is null if it is absent.
    pub(crate) fn value(&self, key: &str) -> &Value {
        self.table.get(key).unwrap_or(&Value::Null)
    }

    /// The size under `key`.
    pub(crate) fn size(&self, key: &str) -> Result<usize> {
        let value = self.value(key);
        let size = value.as_u64().filter(|size| (1..1 << 28).contains(size));
        let size = size.ok_or_else(|| error!(Format, "expected a size as {key}, found {value}"))?;
        Ok(size as usize)
    }

    /// The size under `key`. transformers has one default for an absent key, and one for null.
    pub(crate) fn size_or(&self, key: &str, if_absent: usize, if_null: usize) -> Result<usize> {
        match self.table.get(key) {
            None => Ok(if_absent),
            Some(Value::Null) => Ok(if_null),
            Some(_) => self.size(key),
        }
    }

    /// Whether `key` is true. An absent key is false.
    pub(crate) fn flag(&self, key: &str) -> Result<bool> {
        match self.value(key) {
            Value::Null => Ok(false),
            Value::Bool(flag) => Ok(*flag),
            other => Err(error!(Format, "expected true or false as {key}, found {other}")),
        }
    }
}
