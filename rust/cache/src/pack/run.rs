//! Runs the packing of a whole checkpoint: plans the jobs, locks the folder, runs the jobs and
//! saves the manifest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use ttflat_support::warnings::warn;
use ttflat_support::{Result, error, files, parallel};

use super::job::{Job, Outcome, PendingFile, Transform};
use super::plan::plan;
use super::stale::{ExistingFiles, Stale, classify_existing};
use crate::checkpoint::open::Checkpoint;
use crate::folder::writer::ManifestWriter;
use crate::names;
use crate::recipe::syntax::Recipe;
use crate::report::first_few;

/// A file that is more than this many times the size of its values is mostly padding.
const MOSTLY_PADDING: u64 = 8;

/// There is no warning if the files that are mostly padding total at most this many bytes.
const HARMLESS_PADDING: u64 = 1 << 20;

/// The result of packing a checkpoint.
#[derive(Debug)]
#[non_exhaustive]
pub struct PackReport {
    /// The outcome for each file, sorted by path. The paths are relative to the folder that the
    /// caller passed in.
    pub files: Vec<Outcome>,
}

/// Packs `checkpoint` into `folder` on all CPUs. An interrupted run is resumed.
///
/// Fails if files that were made from other weights would stay in `folder`. To remove or keep such
/// files instead, use [`PackRun::open`].
pub fn pack_checkpoint(
    checkpoint: &Checkpoint,
    folder: impl AsRef<Path>,
    recipe: &Recipe,
) -> Result<PackReport> {
    let mut run = PackRun::new(checkpoint, folder, recipe, false)?;
    run.open(checkpoint, Stale::Refuse)?;
    run.execute(None, |_, _| Ok(()))?;
    run.finish()
}

/// Runs the stages of [`pack_checkpoint`] one by one. Use this for a dry run, a transform, progress
/// reports, or jobs on other machines. Call `new`, `open`, `execute` and `finish` in that order.
#[derive(Debug)]
pub struct PackRun {
    jobs: Vec<Job>,
    folder: PathBuf,
    /// The path of `folder` relative to the folder that the caller passed in. It is empty or ends
    /// in `/`.
    prefix: String,
    /// The base path of the recipe's `folder` setting, or `None` if the recipe has no such setting.
    root: Option<PathBuf>,
    /// The existing files that this run is expected to make again.
    replaced: Vec<String>,
    description: Option<String>,
    writer: Option<ManifestWriter>,
    outcomes: Vec<Outcome>,
}

/// Warns of the tensors that padding to whole tiles makes many times larger.
fn warn_of_padding(jobs: &[Job]) -> Result<()> {
    let mut padded = Vec::new();
    for job in jobs {
        let record = job.planned()?.record;
        // Every vector is padded to 32 rows, so only a very long one is worth a warning.
        let is_exempt = record.source.header.shape.len() < 2 && record.size < 64 * HARMLESS_PADDING;
        if !is_exempt && record.size / MOSTLY_PADDING > record.source.header.size() {
            padded.push((record.size, format!("{} {:?}", job.tensor, record.source.header.shape)));
        }
    }
    let total = padded.iter().map(|(size, _)| *size).fold(0, u64::saturating_add);
    padded.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
    let names: Vec<_> = padded.into_iter().map(|(_, name)| name).collect();
    if total <= HARMLESS_PADDING {
        return Ok(());
    }
    warn(format_args!(
        "padding the last two axes to 32x32 tiles swells these tensors to {} MiB: {}; in a \
         recipe, give them layout = \"row_major\" with dtype = \"bfloat16\", or a reshape step",
        total >> 20,
        first_few(&names, ", ")
    ))
}

fn remove_stale(existing: &ExistingFiles, own: &mut ManifestWriter) -> Result<()> {
    let mut caches = BTreeMap::<_, Vec<_>>::new();
    for item in &existing.stale_beside {
        caches.entry(&item.cache).or_default().push(&item.name);
    }
    for (cache, files) in caches {
        let mut writer = ManifestWriter::open(cache)?;
        let state_before = writer.manifest.state;
        files.into_iter().try_for_each(|file| writer.remove(file))?;
        writer.close(state_before)?;
    }
    existing.stale.iter().try_for_each(|file| own.remove(file))
}

impl PackRun {
    /// Plans the run without writing anything, and warns of tensors that would be mostly padding.
    /// Set `transformed` if the jobs will run with a transform.
    pub fn new(
        checkpoint: &Checkpoint,
        folder: impl AsRef<Path>,
        recipe: &Recipe,
        transformed: bool,
    ) -> Result<Self> {
        let named = folder.as_ref();
        let is_stream = named == Path::new("-") || files::is_standard_output(named);
        let Some(mut folder) = std::path::absolute(named).ok().filter(|_| !is_stream) else {
            return Err(error!(Value, "expected the name of a folder, found {named:?}"));
        };
        let mut prefix = String::new();
        let root = recipe.folder.as_ref().map(|_| recipe.root_of(named)).transpose()?;
        if let Some(below) = recipe.folder.as_ref().filter(|below| !folder.ends_with(below)) {
            folder.push(below);
            prefix = format!("{below}/");
        }
        // This makes a bad `TTFLAT_THREADS` fail before the cache is touched.
        parallel::default_workers()?;
        let jobs = plan(checkpoint, recipe, transformed)
            .map_err(|error| error.in_file(recipe.file.as_deref()))?;
        if !transformed {
            warn_of_padding(&jobs)?;
        }
        let description = recipe.description.clone();
        Ok(Self {
            jobs,
            folder,
            prefix,
            root,
            replaced: Vec::new(),
            description,
            writer: None,
            outcomes: Vec::new(),
        })
    }

    /// The absolute path of the folder that gets the files, or `None` if the run was not opened.
    pub fn target(&self) -> Option<&Path> {
        self.writer.as_ref().map(|_| &*self.folder)
    }

    /// The number of bytes that all jobs together read from the checkpoint.
    pub fn size(&self) -> u64 {
        self.jobs.iter().map(Job::size).sum()
    }

    /// The jobs, largest first, for a caller that schedules them itself. Call this after
    /// [`Self::open`], which tells each job about the files that already exist.
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// Makes and locks the folder. A dry run skips this stage.
    ///
    /// `stale` says what to do with files that were made from other weights. `checkpoint` must be
    /// the same checkpoint that was passed to `new`.
    pub fn open(&mut self, checkpoint: &Checkpoint, stale: Stale) -> Result<()> {
        let mut writer = ManifestWriter::open(&self.folder)?;
        for planned in self.jobs.iter().filter_map(|job| job.planned().ok()) {
            names::check_no_link(&self.folder, Path::new(&planned.file))?;
            names::check_replaceable(&self.folder.join(planned.file))?;
        }
        if stale != Stale::Keep {
            let existing =
                classify_existing(&self.jobs, checkpoint, &self.folder, self.root.as_deref())?;
            match stale {
                Stale::Remove => remove_stale(&existing, &mut writer)?,
                _ => self.refuse_stale(&existing)?,
            }
            self.replaced = existing.replaced;
        }
        if let Some(damage) = &writer.damage {
            warn(format_args!("{damage}; every tensor is packed again"))?;
        }
        writer.manifest.description = self.description.clone();
        writer.attach_previous(&mut self.jobs)?;
        self.writer = Some(writer);
        Ok(())
    }

    fn refuse_stale(&self, existing: &ExistingFiles) -> Result<()> {
        let beside = existing.stale_beside.iter().map(|item| item.path.display().to_string());
        let files: Vec<_> = existing.stale.iter().cloned().chain(beside).collect();
        if files.is_empty() {
            return Ok(());
        }
        let error = error!(
            Value,
            "a model could load stale files that this run would not replace, and that are of other \
             weights or cannot be shown to be of these: {}; delete them with --stale remove \
             (stale=\"remove\"), or leave them with --stale keep",
            first_few(&files, ", ")
        );
        Err(error.in_file(&*self.folder))
    }

    /// Records the outcome of one job in the manifest's journal and in the report.
    pub fn record(&mut self, outcome: Outcome) -> Result<()> {
        if let Some(writer) = &mut self.writer {
            writer.record(&outcome.file, outcome.record.clone())?;
        }
        self.outcomes.push(outcome);
        Ok(())
    }

    /// Runs every job on this machine's threads. If `open` was not called, this is a dry run that
    /// only plans each file.
    ///
    /// `transform` is called concurrently on the worker threads. `progress` is called on the
    /// calling thread, with the number of bytes done and the total. The first error stops the run
    /// and is returned unchanged. Files that were finished by then are kept for the next run.
    pub fn execute(
        &mut self,
        transform: Option<&Transform>,
        mut progress: impl FnMut(u64, u64) -> Result<()>,
    ) -> Result<()> {
        let jobs = self.jobs.clone();
        let total = self.size();
        let done = AtomicU64::new(0);
        let folder = self.target().map(Path::to_owned);
        let work = |job: &Job| job.write_pending(folder.as_deref(), transform, &done);
        parallel::run_jobs(&jobs, work, |group, workers| {
            // If `progress` fails, the workers stop at once. Its error is returned only after this
            // group of finished files is recorded, so that no finished file is lost.
            let mut reported = Ok(());
            let mut report = || {
                if !workers.is_cancelled() {
                    reported =
                        progress(done.load(Relaxed), total).inspect_err(|_| workers.cancel());
                }
            };
            report();
            let committed = self.commit(group, report);
            reported.and(committed)
        })
    }

    /// Flushes the files of `group` together, and then renames and records each one.
    fn commit(&mut self, group: Vec<PendingFile>, mut after_each: impl FnMut()) -> Result<()> {
        group.iter().flat_map(|pending| &pending.partial).try_for_each(files::Partial::flush)?;
        for PendingFile { outcome, partial } in group {
            partial.map_or(Ok(()), files::Partial::rename)?;
            self.record(outcome)?;
            after_each();
        }
        Ok(())
    }

    /// Ends the run and saves the manifest. Every job's outcome must have been recorded. Warns of
    /// files from earlier runs that this run did not ask for.
    pub fn finish(mut self) -> Result<PackReport> {
        // If a transform's result has another type than in the previous run, its file has a new
        // name. Remove the file with the old name.
        let made: BTreeSet<_> = self.outcomes.iter().map(|outcome| &outcome.file).collect();
        if let Some(writer) = &mut self.writer {
            let mut superseded = self.replaced.iter().filter(|file| !made.contains(file));
            superseded.try_for_each(|file| writer.remove(file))?;
        }
        let leftovers =
            self.writer.take().map(ManifestWriter::finish).transpose()?.unwrap_or_default();
        if let [first, rest @ ..] = &leftovers[..] {
            let more =
                if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            warn(format_args!(
                "{}: kept files of earlier runs ({first}{more}); this run did not ask for them",
                self.folder.display()
            ))?;
        }
        for outcome in &mut self.outcomes {
            outcome.file.insert_str(0, &self.prefix);
        }
        self.outcomes.sort_by(|a, b| a.file.cmp(&b.file));
        Ok(PackReport { files: self.outcomes })
    }
}
