//! Finds the tensors of a checkpoint from its headers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::Deserialize;
use ttflat_kernels::Element;
use ttflat_support::files::{FileVersion, SourceFile, load_regular};
use ttflat_support::warnings::warn;
use ttflat_support::{Error, ErrorKind, Finding, Result, Severity, error, quoted};

use super::codes::Fp8;
use super::entry::Entry;
use super::model_folder::{GGUF, ModelConfig, PICKLE, choose_weights, resolve_snapshot};
use super::numpy::{MAGIC, members, parse_header};
use super::quantization::Quantization;
use super::undecoded::{Undecoded, may_hold_codes, recognize};
use crate::array::{ArrayHeader, ElementType};
use crate::names::{self, has_suffix};
use crate::report::{CacheFinding, from_json, in_tensor};

/// The maximum size in bytes of a shard index, the JSON file that says which file holds each
/// tensor. safetensors has the same limit for a header.
const MAX_INDEX: usize = 100_000_000;

/// Pairs each safetensors type with its element type, in the order of [`Element::ALL`].
pub(crate) const SAFETENSORS_TYPES: [(Dtype, Element); 13] = [
    (Dtype::BOOL, Element::Bool),
    (Dtype::U8, Element::U8),
    (Dtype::I8, Element::I8),
    (Dtype::U16, Element::U16),
    (Dtype::I16, Element::I16),
    (Dtype::F16, Element::F16),
    (Dtype::BF16, Element::Bf16),
    (Dtype::U32, Element::U32),
    (Dtype::I32, Element::I32),
    (Dtype::F32, Element::F32),
    (Dtype::U64, Element::U64),
    (Dtype::I64, Element::I64),
    (Dtype::F64, Element::F64),
];

/// The tensors of a checkpoint, by name.
#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    /// Every tensor, whether or not its type can be converted.
    pub tensors: BTreeMap<String, Entry>,
    /// Notes on how a folder was read, such as which files its shard index made redundant.
    pub notes: Vec<Finding>,
}

/// Parses a shard index, and returns its `weight_map`: the name of each tensor's file.
pub fn parse_index(text: &[u8]) -> Result<BTreeMap<String, String>> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }
    if text.len() > MAX_INDEX {
        return Err(error!(Limit, "an index may have at most {MAX_INDEX} bytes"));
    }
    let Index { weight_map } = from_json(text, "a shard index")?;
    for (name, file) in &weight_map {
        let file = file.strip_prefix("./").unwrap_or(file);
        names::check_inside(file).map_err(|error| in_tensor(name)(error).into_format_error())?;
    }
    Ok(weight_map)
}

impl Checkpoint {
    /// Opens a checkpoint. `path` is a `.safetensors`, `.npy` or `.npz` file, a shard index, a
    /// folder of such files, or a `models--` folder of Hugging Face's cache. Fails if the
    /// checkpoint has quantized weights that cannot be decoded.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, None, Undecoded::Refuse)
    }

    /// Like [`Self::open`], with options for quantized weights. If `config` has quantization
    /// settings, they override the configuration files in the checkpoint's folder.
    ///
    /// If `path` is a folder, this warns of weight files in it that were left out.
    pub fn open_with(
        path: impl AsRef<Path>,
        config: Option<&ModelConfig>,
        undecoded: Undecoded,
    ) -> Result<Self> {
        let (mut checkpoint, findings) = Self::read(path.as_ref(), config, undecoded)?;
        for found in findings {
            match found.severity {
                Severity::Note => checkpoint.notes.push(found.into()),
                _ => warn(format_args!("{}: {}", found.file.display(), found.message))?,
            }
        }
        Ok(checkpoint)
    }

    /// Opens a checkpoint that another process has already opened and accepted. This repeats no
    /// warnings.
    pub fn reopen(path: impl AsRef<Path>, undecoded: Undecoded) -> Result<Self> {
        Ok(Self::read(path.as_ref(), None, undecoded)?.0)
    }

    fn read(
        path: &Path,
        config: Option<&ModelConfig>,
        undecoded: Undecoded,
    ) -> Result<(Self, Vec<CacheFinding>)> {
        let open = || {
            let path = resolve_snapshot(&std::path::absolute(path)?)?;
            let mut findings = Vec::new();
            let files = if path.is_dir() {
                choose_weights(&path, &mut findings)?
            } else {
                vec![path.clone()]
            };
            let mut checkpoint = Self::default();
            for file in files {
                let is_index = has_suffix(&file.to_string_lossy(), ".json");
                let part =
                    if is_index { Self::open_index(&file)? } else { Self::open_file(&file)? };
                for (name, entry) in part.tensors {
                    checkpoint.insert(name, entry)?;
                }
            }
            let may_be_quantized =
                |entry: &Entry| entry.header.shape.len() >= 2 && may_hold_codes(entry);
            let given = config.filter(|config| !config.quantization().is_empty());
            let config = match given.cloned().map_or_else(|| ModelConfig::beside(&path), Ok) {
                // A damaged config does not matter if no tensor could be quantized.
                Err(error)
                    if matches!(error.kind(), ErrorKind::Format)
                        && !checkpoint.tensors.values().any(may_be_quantized) =>
                {
                    ModelConfig::default()
                }
                opened => opened?,
            };
            Ok((Self::from_entries(checkpoint.tensors, &config, undecoded)?, findings))
        };
        open().map_err(|error: Error| error.in_file(path))
    }

    /// Makes a checkpoint from `tensors`, which may be [in memory](Entry::in_memory).
    ///
    /// Quantized weights are joined with their scales. `config` says how they are quantized.
    pub fn from_entries(
        mut tensors: BTreeMap<String, Entry>,
        config: &ModelConfig,
        undecoded: Undecoded,
    ) -> Result<Self> {
        if tensors.is_empty() {
            return Err(error!(Format, "expected a checkpoint, found no tensors in it"));
        }
        recognize(&mut tensors, &Quantization::new(config), undecoded)?;
        Ok(Self { tensors, notes: Vec::new() })
    }

    /// A number that changes when any of the checkpoint's files is written to or replaced.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        for entry in self.tensors.values() {
            hasher.update(&serde_json::to_vec(&entry.version).unwrap_or_default());
        }
        hasher.digest()
    }

    fn open_file(path: &Path) -> Result<Self> {
        let source = SourceFile::new(path)?;
        let parsed = Self::parse(&source.load()?, path);
        source.verify_path()?;
        parsed.map_err(|error| error.in_file(path))
    }

    /// Lists the tensors in the contents of one `.safetensors`, `.npy` or `.npz` file.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let file_size = bytes.len() as u64;
        let version =
            path.metadata().map(|metadata| FileVersion::of(&metadata)).unwrap_or_default();
        let entry = |header, offset, member| Entry {
            header,
            path: path.into(),
            version,
            offset,
            member,
            ..Entry::default()
        };
        let mut checkpoint = Self::default();
        if bytes.starts_with(MAGIC) {
            let (header, offset) = parse_header(bytes, file_size)?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            checkpoint.insert(name.into(), entry(header, offset, None))?;
        } else if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
            for (name, header, offset, member) in members(bytes)? {
                checkpoint.insert(name, entry(header, offset, Some(member)))?;
            }
        } else {
            let (length, metadata) = SafeTensors::read_metadata(bytes)
                .map_err(|cause| not_safetensors(bytes, &cause))?;
            for (name, info) in metadata.tensors() {
                let known = SAFETENSORS_TYPES.iter().find(|row| row.0 == info.dtype);
                let fp8 = Fp8::of(info.dtype);
                let element = known.map(|row| row.1).or(fp8.map(|_| Element::F32));
                let dtype = element.map_or_else(
                    || ElementType::Unsupported(info.dtype.to_string()),
                    ElementType::Supported,
                );
                let header =
                    ArrayHeader { dtype, shape: info.shape.clone(), ..ArrayHeader::default() };
                let offset = 8 + length + info.data_offsets.0;
                checkpoint.insert(name, Entry { fp8, ..entry(header, offset as u64, None) })?;
            }
        }
        Ok(checkpoint)
    }

    fn insert(&mut self, name: String, entry: Entry) -> Result<()> {
        if let Some(other) = self.tensors.get(&name) {
            let (name, other) = (quoted(&name), other.path.display());
            return Err(
                error!(Format, "the tensor {name} is also in {other}").in_file(&*entry.path)
            );
        }
        self.tensors.insert(name, entry);
        Ok(())
    }

    fn open_index(path: &Path) -> Result<Self> {
        let index = parse_index(&load_regular(path)?).map_err(|error| error.in_file(path))?;
        let mut checkpoint = Self::default();
        for file in index.values().collect::<BTreeSet<_>>() {
            for (name, entry) in Self::open_file(&path.with_file_name(file))?.tensors {
                if index.get(&name).is_none_or(|listed| listed == file) {
                    checkpoint.insert(name, entry)?;
                }
            }
        }
        match index.iter().find(|(name, _)| !checkpoint.tensors.contains_key(*name)) {
            Some((name, file)) => {
                let (name, file) = (quoted(name), quoted(file));
                Err(error!(Format, "it lists the tensor {name}, which {file} lacks").in_file(path))
            }
            None => Ok(checkpoint),
        }
    }
}

fn not_safetensors(bytes: &[u8], cause: &SafeTensorError) -> Error {
    use SafeTensorError::{InvalidHeaderLength, MetadataIncompleteBuffer};
    if bytes.get(8) == Some(&b'{') && bytes[4..8] == [0; 4] {
        return match cause {
            InvalidHeaderLength | MetadataIncompleteBuffer => error!(
                Format,
                "truncated or overlong: its header does not describe a file of {} bytes",
                bytes.len()
            ),
            _ => error!(Format, "its safetensors header is damaged: {cause}"),
        };
    }
    let found = match bytes {
        [0x80, 2..=5, ..] => PICKLE,
        [b'G', b'G', b'U', b'F', ..] => GGUF,
        [b'{', ..] => "JSON; the name of a shard index ends in .json",
        _ => ttflat_support::sniff::describe_foreign(bytes).unwrap_or("none of their headers"),
    };
    error!(Format, "expected a .safetensors, .npy or .npz file, found {found}")
}
