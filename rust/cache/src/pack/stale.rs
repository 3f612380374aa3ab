//! Finds the files of other weights that a run would leave in a cache, for a model to load.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::str::FromStr;

use ttflat_support::{Error, Result, error, files, quoted};

use super::job::Job;
use crate::checkpoint::reader::view;
use crate::checkpoint::steps::Input;
use crate::folder::scan::{CacheFile, CacheScan};
use crate::tiles::encode::encode;
use crate::tiles::file::TensorFile;
use crate::{ArrayReader, Checkpoint, Control, Record, names};

/// What a run does about the files of other weights that it would not replace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stale {
    /// It fails before it changes anything.
    #[default]
    Refuse,
    /// It deletes them first.
    Remove,
    /// It leaves them, as when it is meant to update only some tensors.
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

/// Which weights a file was made from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Weights {
    These,
    Others,
    /// Its tensor is not in the checkpoint, or nothing says which tensor it is.
    Unknown,
}

/// What a run finds in its folder.
#[derive(Default)]
pub(super) struct Earlier {
    /// The files of other weights in the run's own cache, by their names there.
    pub stale: Vec<String>,
    /// The same in the caches beside it.
    pub stale_beside: Vec<CacheFile>,
    /// The files that the run is expected to make again.
    pub replaced: Vec<String>,
}

/// Compares files with the weights of one run.
struct Comparer<'a> {
    checkpoint: &'a Checkpoint,
    control: &'a Control,
}

/// Sorts the files that are already in `folder`. If a recipe put that folder below `root`, the other
/// caches there count too, since the same model loads them on other systems.
///
/// No tensor is read unless the run leaves a file in place.
pub(super) fn survey(
    jobs: &[Job],
    checkpoint: &Checkpoint,
    folder: &Path,
    root: Option<&Path>,
) -> Result<Earlier> {
    let by_stem: BTreeMap<_, _> = jobs.iter().map(|job| (&*job.stem, job)).collect();
    let job_of = |item: &CacheFile| by_stem.get(names::split(&item.name)?.0).copied();
    let written: BTreeSet<_> = jobs.iter().map(|job| Path::new(&job.stem).parent()).collect();
    let mut own = CacheScan::new(folder, None)?.items;
    // Other caches below the folder, and files that no model would look for, are not this run's.
    own.retain(|item| {
        let is_cache_file =
            names::split(&item.name).is_some() && written.contains(&Path::new(&item.name).parent());
        (!item.has_manifest || item.cache == folder) && (item.record.is_some() || is_cache_file)
    });
    let mut beside = root
        .map_or(Ok(Vec::new()), |root| CacheScan::new(root, Some(folder)).map(|scan| scan.items))?;
    beside.retain(|item| item.has_manifest && item.record.is_some());

    let (replaced, left): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|item| job_of(item).is_some_and(|job| replaces(job, item)));
    let comparer = Comparer { checkpoint, control: &Control::default() };
    let judge = |items: &[CacheFile], is_own: bool| -> Result<Vec<Weights>> {
        let judge =
            |item: &CacheFile| comparer.weights_of_leftover(item, job_of(item).filter(|_| is_own));
        comparer.control.map(items, judge)?.into_iter().collect()
    };
    let left_weights = judge(&left, true)?;
    let beside_weights = judge(&beside, false)?;

    // A file that cannot be traced belongs with the weights that it has been lying among.
    let found = |weights| left_weights.contains(&weights) || beside_weights.contains(&weights);
    let mut have_changed = found(Weights::Others);
    for item in replaced.iter().filter(|_| found(Weights::Unknown)) {
        have_changed = have_changed || comparer.weights_of(item, job_of(item))? != Weights::These;
    }
    let stale = |items: Vec<CacheFile>, weights: &[Weights]| -> Vec<CacheFile> {
        let judged = items.into_iter().zip(weights);
        let stale = judged.filter(|(_, weights)| have_changed && **weights != Weights::These);
        stale.map(|(item, _)| item).collect()
    };
    Ok(Earlier {
        stale: stale(left, &left_weights).into_iter().map(|item| item.name).collect(),
        stale_beside: stale(beside, &beside_weights),
        replaced: replaced.into_iter().map(|item| item.name).collect(),
    })
}

/// Whether `job` writes the file `item`. A transform is expected to give what it gave before.
fn replaces(job: &Job, item: &CacheFile) -> bool {
    let planned = match &item.record {
        Some(record) if job.transformed => job.dry_run(&record.source.form),
        _ => job.planned(),
    };
    planned.is_ok_and(|planned| planned.file == item.name)
}

impl Comparer<'_> {
    /// [`Self::weights_of`] a file that stays. A model loads it in place of the file of `job`, at
    /// another precision, so there the benefit of the doubt is not given.
    fn weights_of_leftover(&self, item: &CacheFile, job: Option<&Job>) -> Result<Weights> {
        if job.is_some_and(|job| job.transformed || item.is_from_transform()) {
            return Ok(Weights::Others);
        }
        Ok(match self.weights_of(item, job)? {
            Weights::Unknown if job.is_some() => Weights::Others,
            // A model's empty KV cache goes with any weights.
            Weights::Unknown if item.record.is_none() && self.is_all_zero(item) => Weights::These,
            weights => weights,
        })
    }

    fn is_all_zero(&self, item: &CacheFile) -> bool {
        let sums = TensorFile::open(&item.path).and_then(|mut file| file.scan(self.control));
        sums.is_ok_and(|sums| sums.is_all_zero())
    }

    /// Which weights `item` is of. `job` is the one that has its cache name.
    fn weights_of(&self, item: &CacheFile, job: Option<&Job>) -> Result<Weights> {
        let is_same = match (&item.record, job) {
            (Some(record), _) => self.has_digest(item, record),
            (None, Some(job)) if !job.transformed => self.has_bytes(item, job).map(Some),
            (None, _) => Ok(None),
        };
        match is_same {
            Ok(Some(true)) => Ok(Weights::These),
            Ok(None) => Ok(Weights::Unknown),
            Err(error) if error.is_fatal() => Err(error),
            // An error means that the tensor no longer fits the file's steps or shape.
            Ok(Some(false)) | Err(_) => Ok(Weights::Others),
        }
    }

    /// Whether the checkpoint has the values that `record` was made from, if that can be known.
    fn has_digest(&self, item: &CacheFile, record: &Record) -> Result<Option<bool>> {
        let plain = || Input { tensor: record.source.name.clone(), steps: Vec::new() };
        let input = item.steps.clone().unwrap_or_else(plain);
        let tensors = &self.checkpoint.tensors;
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
        let mut values = input.open(&|name| ArrayReader::open(&tensors[name], self.control))?;
        Ok(Some(values.digest(self.control)? == *digest))
    }

    /// Whether a file that ttnn wrote holds the very tiles that the values of `job` give in its type.
    fn has_bytes(&self, item: &CacheFile, job: &Job) -> Result<bool> {
        let tiling = TensorFile::open(&item.path)?.tiling()?;
        let stored = files::load_regular(&item.path)?;
        let transpose = job.planned()?.record.settings.transpose;
        for via_bfloat16 in [false, true] {
            let mut values = job.values(self.control)?;
            let (shape, grid) = view(&values.form, transpose, tiling.chunking.whole.len())?;
            if shape != tiling.chunking.whole {
                break;
            }
            let mut is_same = true;
            let compare = |position: u64, tiles: &[u8]| {
                is_same &=
                    stored.get(position as usize..).is_some_and(|rest| rest.starts_with(tiles));
                Ok(())
            };
            encode((&mut values, &grid), &tiling, via_bfloat16, |_| self.control.check(), compare)?;
            if is_same {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
