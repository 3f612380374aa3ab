//! Finds stale files. A file is stale if it was made from other weights than the checkpoint's, and
//! the run would not replace it. A model could load such a file by mistake.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::str::FromStr;

use ttflat_support::{Error, ErrorKind, Result, cancel, error, files, parallel, quoted};

use super::job::Job;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::reader::{ArrayReader, storage_layout};
use crate::checkpoint::steps::Input;
use crate::folder::manifest::Record;
use crate::folder::scan::{CacheFile, CacheScan};
use crate::names;
use crate::tiles::{TensorFile, encode};

/// What a run does about stale files: files that were made from other weights, and that the run
/// would not replace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stale {
    /// The run fails before it changes anything.
    #[default]
    Refuse,
    /// The run deletes the stale files before it packs.
    Remove,
    /// The run leaves the stale files in place. Use this to update only some tensors.
    Keep,
}

impl FromStr for Stale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match &*text.trim().to_ascii_lowercase() {
            "refuse" => Ok(Self::Refuse),
            "remove" => Ok(Self::Remove),
            "keep" => Ok(Self::Keep),
            _ => Err(error!(
                Value,
                "expected refuse, remove or keep as stale, found {}",
                quoted(text)
            )),
        }
    }
}

/// Whether a file was made from the checkpoint that is being packed, or from other weights.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Weights {
    These,
    Others,
    /// The file cannot be traced: its tensor is not in the checkpoint, a transform made it, or
    /// nothing says which tensor it holds.
    Unknown,
}

/// The files that exist before a run, grouped by what the run should do with them.
#[derive(Default)]
pub(super) struct ExistingFiles {
    /// The stale files in the run's own cache, as paths relative to its folder.
    pub stale: Vec<String>,
    /// The stale files in the same model's caches for other systems.
    pub stale_beside: Vec<CacheFile>,
    /// The files that the run is expected to make again.
    pub replaced: Vec<String>,
}

/// Classifies the files that are already in `folder`. `root` is given if the recipe put `folder` in
/// a subfolder of the user's output folder. Caches below `root` with the same folder name are then
/// checked too, since the same model loads those caches on other systems.
///
/// No values are read unless there is a file that the run would not replace.
pub(super) fn classify_existing(
    jobs: &[Job],
    checkpoint: &Checkpoint,
    folder: &Path,
    root: Option<&Path>,
) -> Result<ExistingFiles> {
    let by_stem: BTreeMap<_, _> = jobs.iter().map(|job| (&*job.stem, job)).collect();
    let job_of = |item: &CacheFile| by_stem.get(names::split(&item.name)?.0).copied();
    let written: BTreeSet<_> = jobs.iter().map(|job| Path::new(&job.stem).parent()).collect();
    let mut own = CacheScan::new(folder, None)?.items;
    // Ignore other caches below the folder, and files that no model would look for.
    own.retain(|item| {
        let is_cache_file =
            names::split(&item.name).is_some() && written.contains(&Path::new(&item.name).parent());
        (!item.has_manifest || item.cache == folder) && (item.record.is_some() || is_cache_file)
    });
    let mut beside = root
        .map_or(Ok(Vec::new()), |root| CacheScan::new(root, Some(folder)).map(|scan| scan.items))?;
    beside.retain(|item| item.record.is_some() && item.cache.file_name() == folder.file_name());

    let (replaced, left): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|item| job_of(item).is_some_and(|job| replaces(job, item)));

    let left_weights =
        parallel::map_jobs(&left, |item| weights_of_leftover(checkpoint, item, job_of(item)))?;
    let beside_weights = parallel::map_jobs(&beside, |item| weights_of(checkpoint, item, None))?;

    // A file of unknown origin is assumed to come from the same weights as the other files in its
    // cache. So it is stale if any of those files came from other weights.
    let found = |weights| left_weights.contains(&weights);
    let mut have_changed = found(Weights::Others);
    for item in replaced.iter().filter(|_| found(Weights::Unknown)) {
        have_changed =
            have_changed || weights_of(checkpoint, item, job_of(item))? != Weights::These;
    }
    let left = left.into_iter().zip(left_weights);
    let stale = left.filter(|(_, weights)| have_changed && *weights != Weights::These);
    let beside = beside.into_iter().zip(beside_weights);
    let stale_beside = beside.filter(|(_, weights)| *weights == Weights::Others);
    Ok(ExistingFiles {
        stale: stale.map(|(item, _)| item.name).collect(),
        stale_beside: stale_beside.map(|(item, _)| item).collect(),
        replaced: replaced.into_iter().map(|item| item.name).collect(),
    })
}

/// Whether `job` will write the file `item`. If the job has a transform, its result is assumed to
/// have the same type and shape as in the run that made `item`.
fn replaces(job: &Job, item: &CacheFile) -> bool {
    let planned = match &item.record {
        Some(record) if job.transformed => job.planned_for(&record.source.header),
        _ => job.planned(),
    };
    planned.is_ok_and(|planned| planned.file == item.name)
}

/// Like `weights_of`, for a file that this run does not replace. `job` is the job with the same
/// cache name, if there is one.
fn weights_of_leftover(
    checkpoint: &Checkpoint,
    item: &CacheFile,
    job: Option<&Job>,
) -> Result<Weights> {
    let Some(job) = job else {
        let is_harmless = item.is_empty_kv_cache();
        return if is_harmless { Ok(Weights::These) } else { weights_of(checkpoint, item, None) };
    };
    // A model that runs at another precision loads this file in place of the job's. So the file
    // is stale unless it was made from exactly the values that the job packs.
    let is_same = match &item.record {
        _ if job.transformed => false,
        Some(record) => job.values()?.digest()? == record.source.digest,
        None => return weights_of(checkpoint, item, Some(job)),
    };
    Ok(if is_same { Weights::These } else { Weights::Others })
}

/// Works out whether `item` was made from `checkpoint`. `job` is the job with the same cache name,
/// if there is one.
fn weights_of(checkpoint: &Checkpoint, item: &CacheFile, job: Option<&Job>) -> Result<Weights> {
    let is_same = match (&item.record, job) {
        // The origin is unknown, since a transform can mix in other weights, such as an adapter's.
        (_, Some(job)) if job.transformed => Ok(None),
        (Some(record), _) => has_digest(checkpoint, item, record),
        (None, Some(job)) => has_bytes(item, job).map(Some),
        (None, None) => Ok(None),
    };
    match is_same {
        Ok(Some(true)) => Ok(Weights::These),
        Ok(None) => Ok(Weights::Unknown),
        Ok(Some(false)) => Ok(Weights::Others),
        // The file is damaged, or the tensor no longer fits the file's steps.
        Err(error) if matches!(error.kind(), ErrorKind::Format | ErrorKind::Value) => {
            Ok(Weights::Others)
        }
        Err(error) => Err(error),
    }
}

/// Whether the checkpoint's values match the source digest in `record`. Returns `None` if the
/// digests cannot settle which weights the file was made from.
fn has_digest(checkpoint: &Checkpoint, item: &CacheFile, record: &Record) -> Result<Option<bool>> {
    let plain = || Input { tensor: record.source.name.clone(), steps: Vec::new() };
    let input = item.steps.clone().unwrap_or_else(plain);
    let tensors = &checkpoint.tensors;
    let digest = if item.is_from_transform() {
        record.input_digest.as_ref()
    } else {
        Some(&record.source.digest)
    };
    let Some(digest) =
        digest.filter(|_| input.tensors().iter().all(|name| tensors.contains_key(*name)))
    else {
        return Ok(None);
    };
    let mut values = input.open(&|name| ArrayReader::open(&tensors[name]))?;
    let is_same = values.digest()? == *digest;
    // An unchanged input does not show that the transform's result is unchanged.
    Ok(if is_same && item.is_from_transform() { None } else { Some(is_same) })
}

/// Packs the values of `job` in the type and layout of `item`, and returns whether the file has
/// exactly those bytes. This is for files with no record, which have no digest to compare.
fn has_bytes(item: &CacheFile, job: &Job) -> Result<bool> {
    let tiling = TensorFile::open(&item.path)?.tiling()?;
    let stored = files::load_regular(&item.path)?;
    let transpose = job.planned()?.record.settings.transpose;
    for via_bfloat16 in [false, true] {
        let mut values = job.values()?;
        let (shape, grid) = storage_layout(&values.header, transpose, tiling.chunking.whole.len())?;
        if shape != tiling.chunking.whole {
            break;
        }
        let mut is_same = true;
        let compare = |position: u64, tiles: &[u8]| {
            is_same &= stored.get(position as usize..).is_some_and(|rest| rest.starts_with(tiles));
            Ok(())
        };
        encode(&mut values, &grid, &tiling, via_bfloat16, |_| cancel::check(), compare)?;
        if is_same {
            return Ok(true);
        }
    }
    Ok(false)
}
