//! Summarises a cache from its manifests and the headers of its files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use ttflat_support::{Result, cancel};

use crate::folder::scan::CacheScan;
use crate::report::CacheRule;
use crate::tiles::TensorFile;

/// The files of a cache that share a type, a layout and a mesh.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FileGroup {
    /// The name of the files' element type.
    pub dtype: &'static str,
    /// The files' layout: `tile` or `row_major`.
    pub layout: &'static str,
    /// The shape of the device mesh.
    pub mesh: Vec<usize>,
    /// The number of files.
    pub files: usize,
    /// The total size of the files in bytes.
    pub size: usize,
}

/// What a cache folder holds.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CacheSummary {
    /// The number of tensor files.
    pub files: usize,
    /// The total size in bytes of the files that could be opened.
    pub size: usize,
    /// The number of files that a manifest lists.
    pub listed: usize,
    /// The recipe's `description` from each manifest in and below the folder.
    pub descriptions: Vec<String>,
    /// The files, grouped by type, layout and mesh.
    pub groups: Vec<FileGroup>,
    /// A line of text for each fault that the headers and manifests show.
    pub problems: Vec<String>,
}

/// Summarises the tensor files in and below `folder`. No values are read.
pub fn summarize_cache(folder: impl AsRef<Path>) -> Result<CacheSummary> {
    let folder = folder.as_ref();
    let CacheScan { items, mut findings, descriptions, .. } =
        CacheScan::new(folder, None)?.non_empty(folder)?;
    let mut summary = CacheSummary { files: items.len(), descriptions, ..CacheSummary::default() };
    let mut groups = BTreeMap::new();
    for item in &items {
        cancel::check()?;
        summary.listed += usize::from(item.record.is_some());
        let tensor = match TensorFile::open(&item.path) {
            Ok(file) => file.tensor,
            Err(error) => {
                findings.push(CacheRule::Damaged.failure(&item.path, &error));
                continue;
            }
        };
        let dtype = tensor.spec().dtype().name();
        let layout = if tensor.spec().tile().is_some() { "tile" } else { "row_major" };
        let mesh = tensor.mesh().to_vec();
        let size = tensor.file().map_or(0, |file| file.size);
        let group = groups.entry((dtype, layout, mesh.clone())).or_insert(FileGroup {
            dtype,
            layout,
            mesh,
            files: 0,
            size: 0,
        });
        group.files += 1;
        group.size += size;
        summary.size += size;
    }
    summary.groups = groups.into_values().collect();
    for found in findings {
        summary.problems.push(format!("{}: {}", found.file.display(), found.message));
    }
    Ok(summary)
}
