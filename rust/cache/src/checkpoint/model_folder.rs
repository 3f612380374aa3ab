//! Reads a Hugging Face model's folder: which files hold its weights, and its `config.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex};
use serde_json::{Map, Value};
use ttflat_support::{Error, Result, Severity, error, files, quoted};

use crate::names::{check_inside, has_suffix};
use crate::report::{CacheFinding, CacheRule, first_few, from_json};

/// The files that the `transformers` library looks for, in its order.
const USUAL_FILES: [&str; 2] = ["model.safetensors", "model.safetensors.index.json"];

const INDEX: &str = ".safetensors.index.json";

/// The suffixes of files that hold model weights, or that belong to an adapter such as a LoRA.
const WEIGHTS_OR_ADAPTER: [&str; 6] =
    [".safetensors", INDEX, ".npy", ".npz", "_model.bin", "adapter_config.json"];

pub(super) const PICKLE: &str = "a pickle, such as PyTorch saves; get safetensors by loading the \
    model with transformers and calling save_pretrained(), or pass its state dict to \
    pack_checkpoint";

pub(super) const GGUF: &str = "a GGUF file; download the model's safetensors instead, or load it \
    with transformers' from_pretrained(gguf_file=...) and call save_pretrained()";

/// Returns the current snapshot if `folder` is a `models--` folder of the hub's cache, and
/// otherwise `folder` itself.
pub(super) fn resolve_snapshot(folder: &Path) -> Result<PathBuf> {
    let snapshots = folder.join("snapshots");
    let main = folder.join("refs/main");
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    if !snapshots.is_dir() || !(main.is_file() || name.starts_with("models--")) {
        return Ok(folder.to_owned());
    }
    if main.is_file() {
        let commit = String::from_utf8_lossy(&files::load_regular(&main)?).trim().to_owned();
        check_inside(&commit).map_err(|error| error.into_format_error().in_file(&*main))?;
        return Ok(snapshots.join(commit));
    }
    match &files::list(&snapshots)?[..] {
        [only] => Ok(only.clone()),
        all => Err(error!(Value, "it has {} snapshots and no refs/main; name one", all.len())),
    }
}

/// Whether the file is named like Mistral's `consolidated.safetensors`, which usually duplicates
/// the weights in the folder's other files.
fn is_secondary(name: &str) -> bool {
    name.starts_with("consolidated")
}

/// Refuses a folder with both a model and an adapter, which transformers would load together.
fn check_no_adapter(names: Vec<String>) -> Result<()> {
    let is_adapter = |name: &&String| name.to_ascii_lowercase().starts_with("adapter");
    let has_model = names.iter().any(|name| !is_adapter(&name));
    match names.iter().find(is_adapter) {
        Some(adapter) if has_model => Err(error!(
            Value,
            "{adapter} is an adapter to this model, and ttflat does not merge adapters; merge it \
             with PEFT's merge_and_unload(), or name the model's file or index to take that alone"
        )),
        _ => Ok(()),
    }
}

/// Whether the file has the weights of `model.safetensors` in another precision, as
/// `model.fp16.safetensors` has.
fn is_variant(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let types = ["f", "fp", "bf", "float", "bfloat", "int"];
    let mut rests = types.iter().filter_map(|word| name.strip_prefix("model.")?.strip_prefix(word));
    rests.any(|rest| rest.starts_with(|bits: char| bits.is_ascii_digit()))
}

/// The one of `names` that transformers would load, or the file that `config.json` names instead.
///
/// A folder with no config is not one that transformers wrote. If such a folder has no index, its
/// `model.safetensors` may be one of several parts, and is not chosen over unrelated files.
fn transformers_choice(
    folder: &Path,
    names: &[String],
    has_config: bool,
) -> Result<Option<String>> {
    let is_usual = |name: &str| USUAL_FILES.contains(&name) || name.starts_with("model-");
    let config = match has_config.then(|| ModelConfig::load(folder.join(CONFIG))).transpose() {
        // A damaged config does not matter here if there is no other file that it could name.
        Err(_) if names.iter().all(|name| is_usual(name)) => None,
        loaded => loaded?,
    };
    if let Some(named) = config.unwrap_or_default().weights_file()? {
        return Ok(Some(named.to_owned()));
    }
    let is_a_model = has_config
        || names.iter().any(|name| has_suffix(name, INDEX))
        || names.iter().all(|name| USUAL_FILES.contains(&&**name) || is_variant(name));
    let usual = USUAL_FILES.into_iter().find(|usual| names.iter().any(|name| name == usual));
    Ok(usual.filter(|_| is_a_model).map(str::to_owned))
}

/// Reports the files among `names` that are not read because `chosen` is.
fn left_out(folder: &Path, chosen: &str, mut names: Vec<String>) -> Option<CacheFinding> {
    let is_index = has_suffix(chosen, INDEX);
    // An index says which files count, so of the others only a second copy is worth a note.
    names.retain(|name| {
        let is_copy = is_secondary(name) || is_variant(name) || has_suffix(name, INDEX);
        name != chosen && (!is_index || is_copy)
    });
    let is_expected = is_index || names.iter().all(|name| is_variant(name));
    let severity = if is_expected { Severity::Note } else { Severity::Warning };
    let files = first_few(&names, ", ");
    let text = format!("left out {files}, and took {chosen}, as transformers does");
    (!names.is_empty()).then(|| CacheRule::LeftOut.finding(severity, folder, text))
}

/// Returns the folder's shard index, or else the files that hold its weights. Files that are left
/// out are reported in `findings`.
pub(super) fn choose_weights(
    folder: &Path,
    findings: &mut Vec<CacheFinding>,
) -> Result<Vec<PathBuf>> {
    let mut paths = BTreeMap::new();
    for path in files::list(folder)? {
        paths.insert(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path);
    }
    paths.retain(|name, _| !name.starts_with('.'));
    let ending = |suffixes: &[&str]| -> Vec<String> {
        let is_wanted = |name: &&String| suffixes.iter().any(|suffix| has_suffix(name, suffix));
        paths.keys().filter(is_wanted).cloned().collect()
    };
    check_no_adapter(ending(&WEIGHTS_OR_ADAPTER))?;
    let mut names = ending(&[".safetensors", INDEX]);
    if let Some(chosen) = transformers_choice(folder, &names, paths.contains_key(CONFIG))? {
        if !folder.join(&chosen).exists() && !paths.contains_key(&chosen) {
            let name = quoted(&chosen);
            return Err(error!(Format, "transformers_weights names {name}, which is not there"));
        }
        findings.extend(left_out(folder, &chosen, names));
        return Ok(vec![folder.join(chosen)]);
    }
    let mut secondary = Vec::new();
    if !names.iter().all(|name| is_secondary(name)) {
        secondary.extend(names.extract_if(.., |name| is_secondary(name)));
    }
    let indexes: Vec<_> = names.extract_if(.., |name| has_suffix(name, INDEX)).collect();
    if !secondary.is_empty() {
        let files = first_few(&secondary, ", ");
        let text = format!("left out {files}: a second copy of the weights");
        // An index says which files count, so leaving out the others needs no warning.
        let severity = if indexes.is_empty() { Severity::Warning } else { Severity::Note };
        findings.push(CacheRule::LeftOut.finding(severity, folder, text));
    }
    match &indexes[..] {
        [] => {}
        [index] => return Ok(vec![paths[index].clone()]),
        _ => return Err(error!(Value, "name one of its indexes: {}", first_few(&indexes, ", "))),
    }
    if names.is_empty() {
        names = ending(&[".npy", ".npz"]);
    }
    if names.is_empty() {
        let advice = match ending(&[".pth", ".pt", ".bin", ".ckpt", ".gguf"]).first() {
            Some(name) if has_suffix(name, ".gguf") => format!("; {name} is {GGUF}"),
            Some(name) => format!("; {name} is {PICKLE}"),
            None => String::new(),
        };
        return Err(error!(
            Format,
            "expected .safetensors, .npy or .npz files, found none{advice}"
        ));
    }
    check_series(&names)?;
    Ok(names.iter().map(|name| paths[name].clone()).collect())
}

/// Fails if names such as `model-00001-of-00004` show that a file of the series is missing. Without
/// an index, these names are the only way to tell.
fn check_series(names: &[String]) -> Result<()> {
    fn series(name: &str) -> Option<(&str, usize)> {
        let (numbered, total) = name.rsplit_once('.')?.0.rsplit_once("-of-")?;
        Some((numbered.rsplit_once('-')?.0, total.parse().ok()?))
    }
    let mut found = BTreeMap::new();
    names
        .iter()
        .filter_map(|name| series(name))
        .for_each(|key| *found.entry(key).or_insert(0) += 1);
    match found.into_iter().find(|((_, total), found)| found < total) {
        Some(((name, total), found)) => {
            Err(error!(Format, "expected {total} shards of {}, found {found}", quoted(name)))
        }
        None => Ok(()),
    }
}

const CONFIG: &str = "config.json";

/// The keys under which transformers, compressed-tensors and MLX describe quantization.
const QUANTIZATION_KEYS: [&str; 3] = ["quantization_config", "compression_config", "quantization"];

/// The files in which ModelOpt, AutoGPTQ and AutoAWQ describe quantization.
const QUANTIZER_FILES: [&str; 3] =
    ["hf_quant_config.json", "quantize_config.json", "quant_config.json"];

/// The settings of a Hugging Face model, as in its `config.json`.
#[derive(Clone, Debug, Default)]
pub struct ModelConfig {
    table: Map<String, Value>,
    /// The quantization settings from other files of the model's folder.
    side_files: Vec<Value>,
    file: Option<PathBuf>,
}

/// Parses JSON as Python writes it, which may have `NaN` and `Infinity`. These become strings.
fn parse_settings(bytes: &[u8]) -> Result<Map<String, Value>> {
    let what = "a model's settings";
    let text = str::from_utf8(bytes)
        .map_err(|cause| error!(Format, "expected {what} as JSON in UTF-8: {cause}"))?;
    let tokens = Regex::new(r#""(?:[^"\\]|\\.)*"|(-?Infinity|NaN)"#).expect("the pattern is valid");
    let quote = |token: &Captures| match token.get(1) {
        Some(word) => format!("\"{}\"", word.as_str()),
        None => token[0].to_owned(),
    };
    from_json(bytes, what).or_else(|_| from_json(tokens.replace_all(text, quote).as_bytes(), what))
}

/// Adds to `found` the quantization settings in `table`, and then those in the tables below it,
/// such as `text_config`.
fn find_quantization<'a>(table: &'a Map<String, Value>, found: &mut Vec<&'a Value>) {
    let sections = QUANTIZATION_KEYS.iter().filter_map(|key| table.get(*key));
    found.extend(sections.filter(|value| value.as_object().is_some_and(|keys| !keys.is_empty())));
    table.values().filter_map(Value::as_object).for_each(|part| find_quantization(part, found));
}

impl ModelConfig {
    /// Reads the `config.json` of `model`, which is the model's folder, a file in that folder, or a
    /// `models--` folder of the hub's cache.
    pub fn open(model: impl AsRef<Path>) -> Result<Self> {
        let model = model.as_ref();
        let metadata = model.metadata().map_err(|cause| Error::from(cause).in_file(model))?;
        if metadata.is_dir() {
            Self::load(resolve_snapshot(model)?.join(CONFIG))
        } else {
            Self::load(model.with_file_name(CONFIG))
        }
    }

    /// Reads a file in the format of `config.json`. The file may have any name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let table = parse_settings(&files::load_regular(path)?);
        Ok(Self {
            table: table.map_err(|error| error.in_file(path))?,
            side_files: Vec::new(),
            file: Some(path.into()),
        })
    }

    /// Reads `config.json` from the folder of the checkpoint at `path`, and adds the quantization
    /// settings from any of `QUANTIZER_FILES` there. All of these files are optional.
    pub(super) fn beside(path: &Path) -> Result<Self> {
        let load = |name: &str| {
            let file = if path.is_dir() { path.join(name) } else { path.with_file_name(name) };
            // Use `symlink_metadata`, so that a broken link is an error and not an absent file.
            file.symlink_metadata().is_ok().then(|| Self::load(file)).transpose()
        };
        let mut config = load(CONFIG)?.unwrap_or_default();
        for name in QUANTIZER_FILES {
            if let Some(quantizer) = load(name)? {
                config.side_files.push(quantizer.table.into());
            }
        }
        // Checkpoints in Mistral's own format describe quantization in `params.json`.
        if let Ok(Some(parameters)) = load("params.json") {
            config.side_files.extend(parameters.quantization().into_iter().cloned());
        }
        Ok(config)
    }

    /// Every table of quantization settings, starting with those at the top of `config.json`.
    pub(super) fn quantization(&self) -> Vec<&Value> {
        let mut found = Vec::new();
        find_quantization(&self.table, &mut found);
        for file in &self.side_files {
            found.push(file);
            file.as_object().into_iter().for_each(|table| find_quantization(table, &mut found));
        }
        found
    }

    /// The file or index that the key `transformers_weights` names, relative to the model's folder.
    pub fn weights_file(&self) -> Result<Option<&str>> {
        let read = || match self.value("transformers_weights") {
            Value::Null => Ok(None),
            Value::String(name) => {
                let name = name.strip_prefix("./").unwrap_or(name);
                check_inside(name).map(|()| Some(name)).map_err(Error::into_format_error)
            }
            other => Err(error!(Format, "expected the name of a file, found {other}")),
        };
        read().map_err(|error| error.explained("transformers_weights").in_file(self.file()))
    }

    /// Makes a config from the keys and values that a `config.json` would have.
    pub fn from_table(table: Map<String, Value>) -> Self {
        Self { table, ..Self::default() }
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The value of `key`, or null if the key is absent.
    pub(crate) fn value(&self, key: &str) -> &Value {
        self.table.get(key).unwrap_or(&Value::Null)
    }

    /// Reads `key` as a size. Fails unless the value is a positive integer below 2^28.
    pub(crate) fn size(&self, key: &str) -> Result<usize> {
        let value = self.value(key);
        let size = value.as_u64().filter(|size| (1..1 << 28).contains(size));
        let size = size.ok_or_else(|| error!(Format, "expected a size as {key}, found {value}"))?;
        Ok(size as usize)
    }

    /// Like [`Self::size`], but with defaults. There are two, because the `transformers` library
    /// treats an absent key and a null value differently.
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
