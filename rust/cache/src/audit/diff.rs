//! Compares two tensor files, or two caches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;
use ttflat_kernels::{Element, Execution};
use ttflat_support::limits::DEFAULT_MAX_EXPANSION;
use ttflat_support::{Result, allocate, cancel};
use ttflat_tensor::Tensor;

use crate::folder::scan::CacheScan;
use crate::names;
use crate::report::CacheRule;
use crate::tiles::exact_element;
use ttflat_tensor::LossSums;

/// The number of bytes that are compared between two checks for cancellation.
const BLOCK: usize = 4 << 20;

/// One thing that differs between two tensor files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FieldChange {
    /// What differs: the name of a header field, or one of `name`, `values` and `bytes`.
    pub path: &'static str,
    /// The first file's side of the difference, as text.
    pub a: String,
    /// The second file's side of the difference, as text.
    pub b: String,
}

/// A file that differs between the two caches, or that is in only one cache.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TensorDifference {
    /// The file's name in the first cache, if it is there.
    pub a: Option<String>,
    /// The file's name in the second cache, if it is there.
    pub b: Option<String>,
    /// What differs between the two files. The list is empty if only one cache has the file.
    pub fields: Vec<FieldChange>,
}

/// The result of comparing two caches, or two tensor files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CacheDiff {
    /// How many files are the same on both sides.
    pub same: usize,
    /// The files that differ, or that only one side has.
    pub differences: Vec<TensorDifference>,
}

/// The path of each tensor file, keyed by the relative name that pairs it with the other side.
type FilesByName = BTreeMap<String, PathBuf>;

fn tensor_files(path: &Path) -> Result<Vec<PathBuf>> {
    let scan = CacheScan::new(path, None)?;
    scan.fail_on(|found| found.rule == CacheRule::Unreadable)?;
    Ok(scan.non_empty(path)?.items.into_iter().map(|item| item.path).collect())
}

fn named_from(folder: &Path, files: &[PathBuf]) -> FilesByName {
    let name = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into();
    files.iter().map(|path| (name(path), path.clone())).collect()
}

/// The deepest folder that holds all of `files`, which must not be empty.
fn common_folder(files: &[PathBuf]) -> &Path {
    let holds_all = |folder: &&Path| files.iter().all(|path| path.starts_with(folder));
    files[0].ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""))
}

/// Lists the tensor files under `a` and under `b`, by relative path. If no file of `a` pairs with a
/// file of `b`, each side's paths are made relative to that side's [`common_folder`] instead. This
/// lets a `TT_CACHE_PATH` be compared with a cache folder that lies deeper.
fn list_both(a: &Path, b: &Path) -> Result<(FilesByName, FilesByName)> {
    let our_files = tensor_files(a)?;
    let their_files = tensor_files(b)?;
    if a.is_dir() && b.is_dir() {
        let ours = named_from(a, &our_files);
        let theirs = named_from(b, &their_files);
        let stems: BTreeSet<_> = ours.keys().map(|name| stem(name)).collect();
        if theirs.keys().any(|name| stems.contains(stem(name))) {
            return Ok((ours, theirs));
        }
    }
    let ours = named_from(common_folder(&our_files), &our_files);
    Ok((ours, named_from(common_folder(&their_files), &their_files)))
}

fn stem(file: &str) -> &str {
    names::split(file).map_or(file, |(stem, ..)| stem)
}

/// Finds the names, headers and values that differ between two tensor files or two folders.
///
/// Files are paired by name. A file with no exact match is paired with a file whose name differs
/// only in type and layout. Differences in file alignment are ignored.
pub fn diff_caches(a: impl AsRef<Path>, b: impl AsRef<Path>) -> Result<CacheDiff> {
    let are_files = !a.as_ref().is_dir() && !b.as_ref().is_dir();
    let (ours, theirs) = list_both(a.as_ref(), b.as_ref())?;
    let mut unpaired = BTreeMap::<_, Vec<_>>::new();
    for name in theirs.keys().filter(|name| !ours.contains_key(*name)) {
        unpaired.entry(if are_files { "" } else { stem(name) }).or_default().push(name);
    }
    let mut differences = Vec::new();
    let mut same = 0;
    for (name, path) in &ours {
        cancel::check()?;
        let key = if are_files { "" } else { stem(name) };
        let other = if theirs.contains_key(name) {
            Some(name)
        } else {
            unpaired.get_mut(key).and_then(Vec::pop)
        };
        let mut fields = Vec::new();
        if let Some(other) = other {
            fields = diff_tensors(&Tensor::load(path)?, &Tensor::load(&theirs[other])?)?;
            if other != name && !are_files {
                fields.insert(0, FieldChange { path: "name", a: name.clone(), b: other.clone() });
            }
        }
        if other.is_none() || !fields.is_empty() {
            differences.push(TensorDifference { a: Some(name.clone()), b: other.cloned(), fields });
        } else {
            same += 1;
        }
    }
    for name in unpaired.into_values().flatten() {
        differences.push(TensorDifference { a: None, b: Some(name.clone()), fields: Vec::new() });
    }
    Ok(CacheDiff { same, differences })
}

fn header_fields(tensor: &Tensor) -> Vec<(&'static str, String)> {
    let spec = tensor.spec();
    let memory = spec.memory_config();
    let topology = tensor.topology();
    let dims = topology.map(|topology| {
        let names = topology.placements.iter().map(|placement| {
            placement.dimension().map_or("replicate".into(), |dim| dim.to_string())
        });
        format!("[{}]", names.collect::<Vec<String>>().join(", "))
    });
    let or_none = |text: Option<String>| text.unwrap_or_else(|| "none".into());
    let tile = |tile: ttflat_kernels::Tile| {
        format!(
            "{}x{} tiles{}",
            tile.height(),
            tile.width(),
            if tile.transposed() { ", transposed" } else { "" }
        )
    };
    vec![
        ("dtype", spec.dtype().to_string()),
        ("layout", spec.tile().map_or("row_major".into(), tile)),
        ("shape", tensor.shape().map_or("unknown".into(), |shape| format!("{shape:?}"))),
        ("shard_shape", format!("{:?}", spec.shape())),
        ("padding", format!("{:?}", spec.alignment())),
        ("mesh", format!("{:?}", tensor.mesh())),
        ("shard_dims", or_none(dims)),
        (
            "devices",
            or_none(
                topology
                    .map(|topology| format!("{:?} at {:?}", topology.shape, topology.coordinates)),
            ),
        ),
        (
            "memory_config",
            format!("{} in {}", memory.memory_layout.name(), memory.buffer_type.name()),
        ),
        (
            "memory_config.shard_spec",
            or_none(memory.shard_spec.as_ref().map(|shards| {
                format!("{:?} on {:?}, {}", shards.shape, shards.grid, shards.orientation.name())
            })),
        ),
        (
            "memory_config.nd_shard_spec",
            or_none(memory.nd_shard_spec.as_ref().map(|shards| {
                format!("{:?} on {:?}, {}", shards.shape, shards.grid, shards.strategy.name())
            })),
        ),
    ]
}

fn have_equal_shards(a: &Tensor, b: &Tensor) -> Result<bool> {
    let size = a.spec().geometry().bytes();
    if a.spec().geometry() != b.spec().geometry() || a.shards().len() != b.shards().len() {
        return Ok(false);
    }
    for (ours, theirs) in a.shards().iter().zip(b.shards()) {
        let ours = a.data()[ours.offset..][..size].chunks(BLOCK);
        for (ours, theirs) in ours.zip(b.data()[theirs.offset..][..size].chunks(BLOCK)) {
            cancel::check()?;
            if ours != theirs {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn unpacked(tensor: &Tensor, element: Element) -> Result<Vec<u8>> {
    let mut bytes = allocate::zeroed(tensor.unpacked_size(element, DEFAULT_MAX_EXPANSION)?)?;
    tensor.unpack_into(element, &mut bytes, Execution::default())?;
    Ok(bytes)
}

fn diff_tensors(a: &Tensor, b: &Tensor) -> Result<Vec<FieldChange>> {
    let mut changes = Vec::new();
    for ((path, a), (_, b)) in header_fields(a).into_iter().zip(header_fields(b)) {
        if a != b {
            changes.push(FieldChange { path, a, b });
        }
    }
    if a.shape().ok() == b.shape().ok() && have_equal_shards(a, b)? {
        return Ok(changes);
    }
    let element = exact_element(a.spec());
    let other = exact_element(b.spec());
    let long_axes = |tensor: &Tensor| -> Option<Vec<usize>> {
        Some(tensor.shape().ok()?.iter().copied().filter(|&length| length != 1).collect())
    };
    let is_comparable = long_axes(a).is_some_and(|axes| Some(axes) == long_axes(b))
        && (element == other || (element.is_float() && other.is_float()));
    let mut change = |path, a: &str, b: String| changes.push(FieldChange { path, a: a.into(), b });
    if !is_comparable {
        change("values", "its own", "other bytes, which cannot be compared by element".into());
        return Ok(changes);
    }
    let element = if element == other { element } else { Element::F32 };
    let ours = unpacked(a, element)?;
    let theirs = unpacked(b, element)?;
    let mut sums = LossSums::default();
    let mut unequal = 0;
    for (ours, theirs) in ours.chunks(BLOCK).zip(theirs.chunks(BLOCK)) {
        cancel::check()?;
        sums.add(element, ours, theirs);
        unequal += ours
            .chunks(element.size())
            .zip(theirs.chunks(element.size()))
            .filter(|(x, y)| x != y)
            .count();
    }
    if unequal > 0 {
        let loss = sums.loss();
        let total = format!("{} elements", ours.len() / element.size());
        change(
            "values",
            &total,
            format!(
                "{unequal} differ, by at most {:.3e}, relative RMS {:.3e}",
                loss.largest, loss.relative_rms
            ),
        );
    } else if a.spec() == b.spec() && a.topology() == b.topology() {
        change("bytes", "its own", "other padding or encoding of the same values".into());
    }
    Ok(changes)
}
