//! Finds the tensors of a checkpoint from its headers.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::{Deserialize, Serialize};
use ttflat_kernels::Element;
use ttflat_support::{Error, Result, error, files, quoted};

use crate::names::{self, has_suffix};
use crate::{from_json, numpy, some_of};

/// The same as the limit on a safetensors header.
const MAX_INDEX: usize = 100_000_000;

/// In the order of [`Element::ALL`].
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

/// What a plain array's bytes mean.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    /// NumPy's name for its type; or the file's own, if ttflat cannot convert that type.
    pub dtype: String,
    /// Its shape.
    pub shape: Vec<usize>,
    /// Whether its first index runs fastest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fortran_order: bool,
    /// Whether its elements are big-endian.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub big_endian: bool,
}

impl Form {
    /// A little-endian array whose last index runs fastest.
    pub fn new(element: Element, shape: &[usize]) -> Self {
        Self { dtype: element.name().into(), shape: shape.to_vec(), ..Self::default() }
    }

    /// Its type, if ttflat can convert it.
    pub fn element(&self) -> Result<Element> {
        (Element::ALL.into_iter().find(|element| element.name() == self.dtype))
            .ok_or_else(|| error!(Format, "ttflat cannot convert the type {}", quoted(&self.dtype)))
    }

    /// Its size in bytes, or 0 if its type is unknown.
    pub fn size(&self) -> u64 {
        let size = self.element().map_or(0, Element::size);
        ttflat_tensor::count(&self.shape).saturating_mul(size) as u64
    }
}

/// Where a tensor lies in a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Its type and shape.
    pub form: Form,
    /// The file. It is not serialized, since a path need not be text.
    #[serde(skip)]
    pub path: PathBuf,
    /// The size of that file when its header was read.
    pub(crate) file_size: u64,
    /// Where its elements start, in the file or in the member.
    pub(crate) offset: u64,
    pub(crate) member: Option<numpy::Member>,
}

/// The tensors of a checkpoint, by name.
#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    /// Every tensor, whether or not its type can be converted.
    pub tensors: BTreeMap<String, Entry>,
}

/// Opens a file that can be read at any position, and gives its size. A pipe could block for good.
pub(crate) fn open_regular(path: &Path) -> Result<(File, u64)> {
    let open = || {
        let metadata = fs::metadata(path)?;
        match metadata.is_file() {
            true => Ok((File::open(path)?, metadata.len())),
            false => Err(error!(Format, "expected a regular file, found a folder, pipe or device")),
        }
    };
    open().map_err(|error: Error| error.in_file(path))
}

pub(crate) fn load_regular(path: &Path) -> Result<bytes::Bytes> {
    open_regular(path).and_then(|_| files::load(path))
}

/// The `weight_map` of a sharded checkpoint's index: the file of each tensor.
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
        names::check_inside(file).map_err(|error| crate::about(name)(error).blame_input())?;
    }
    Ok(weight_map)
}

impl Checkpoint {
    /// Opens a `.safetensors`, `.npy` or `.npz` file, a shard index, or a folder of those.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let path = &std::path::absolute(path)?;
            let checkpoint = match path.is_dir() {
                true => Self::open_folder(path)?,
                false if has_suffix(&path.to_string_lossy(), ".json") => Self::open_index(path)?,
                false => Self::open_file(path)?,
            };
            match checkpoint.tensors.is_empty() {
                true => Err(error!(Format, "expected a checkpoint, found no tensors in it")),
                false => Ok(checkpoint),
            }
        };
        open().map_err(|error: Error| error.in_file(path))
    }

    fn open_file(path: &Path) -> Result<Self> {
        Self::parse(&load_regular(path)?, path).map_err(|error| error.in_file(path))
    }

    /// Lists the tensors in the contents of one `.safetensors`, `.npy` or `.npz` file.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let file_size = bytes.len() as u64;
        let entry =
            |form, offset, member| Entry { form, path: path.into(), file_size, offset, member };
        let mut checkpoint = Self::default();
        if bytes.starts_with(numpy::MAGIC) {
            let (form, offset) = numpy::header(bytes, file_size)?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            checkpoint.insert(name.into(), entry(form, offset, None))?;
        } else if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
            for (name, form, offset, member) in numpy::members(bytes)? {
                checkpoint.insert(name, entry(form, offset, Some(member)))?;
            }
        } else {
            let (length, header) = SafeTensors::read_metadata(bytes)
                .map_err(|cause| not_safetensors(bytes, &cause))?;
            for (name, info) in header.tensors() {
                let known = SAFETENSORS_TYPES.iter().find(|row| row.0 == info.dtype);
                let dtype = known.map_or(info.dtype.to_string(), |row| row.1.name().into());
                let form = Form { dtype, shape: info.shape.clone(), ..Form::default() };
                let offset = 8 + length + info.data_offsets.0;
                checkpoint.insert(name, entry(form, offset as u64, None))?;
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
        for file in index.values().collect::<std::collections::BTreeSet<_>>() {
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

    fn open_folder(folder: &Path) -> Result<Self> {
        let mut all = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            all.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
        }
        all.retain(|(name, _)| !name.starts_with('.'));
        all.sort();
        let ending = |suffixes: &[&str]| -> (Vec<_>, Vec<_>) {
            let is_wanted = |name: &str| suffixes.iter().any(|suffix| has_suffix(name, suffix));
            all.iter().filter(|(name, _)| is_wanted(name)).cloned().unzip()
        };
        let (names, indexes) = ending(&[".safetensors.index.json"]);
        match &indexes[..] {
            [] => {}
            [index] => return Self::open_index(index),
            _ => return Err(error!(Value, "name one of its indexes: {}", some_of(&names, ", "))),
        }
        let kinds = [ending(&[".safetensors"]), ending(&[".npy", ".npz"])];
        let Some((names, paths)) = kinds.into_iter().find(|kind| !kind.0.is_empty()) else {
            return Err(error!(Format, "expected .safetensors, .npy or .npz files, found none"));
        };
        check_series(&names)?;
        let mut checkpoint = Self::default();
        for path in paths {
            for (name, entry) in Self::open_file(&path)?.tensors {
                checkpoint.insert(name, entry)?;
            }
        }
        Ok(checkpoint)
    }
}

/// With no index, only names such as `model-00001-of-00004` can show that a shard is missing.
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
        [0x80, 2..=5, ..] => numpy::PICKLE,
        [b'G', b'G', b'U', b'F', ..] => "a GGUF file",
        [b'{', ..] => "JSON; the name of a shard index ends in .json",
        _ => ttflat_support::sniff::describe_foreign(bytes).unwrap_or("none of their headers"),
    };
    error!(Format, "expected a .safetensors, .npy or .npz file, found {found}")
}
