//! A whole run: plan the jobs, take the folder, carry them out, and finish the manifest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ttflat_support::{Error, Result, error, files};

use super::job::{Job, Outcome, Staged};
use super::plan::plan;
use super::stale::{Earlier, Stale, survey};
use crate::folder::writer::MAX_GROUP;
use crate::{Checkpoint, Control, ManifestWriter, Recipe, default_workers, first_few, names};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A file this many times the size of its values is mostly padding.
const SWOLLEN: u64 = 8;

/// Less padding than this, in all, is not worth a warning.
const HARMLESS_PADDING: u64 = 1 << 20;

/// What a run did.
#[derive(Debug)]
#[non_exhaustive]
pub struct PackReport {
    /// Each file, sorted. Its path starts from the folder that the run was given.
    pub files: Vec<Outcome>,
    /// The warnings that [`PackRun::take_warnings`] has not already returned.
    pub warnings: Vec<String>,
}

/// Packs `checkpoint` into `folder` on all CPUs, or resumes doing so.
///
/// It is an error if files of other weights would stay there; [`PackRun::open`] has other choices.
pub fn pack_checkpoint(
    checkpoint: &Checkpoint,
    folder: impl AsRef<Path>,
    recipe: &Recipe,
) -> Result<PackReport> {
    let mut run = PackRun::new(checkpoint, folder, recipe, false)?;
    run.open(checkpoint, Stale::Refuse)?;
    run.execute(|_, _| Ok(()))?;
    run.finish()
}

/// The stages of [`pack_checkpoint`], for a dry run, a transform, progress or other machines.
#[derive(Debug)]
pub struct PackRun {
    jobs: Vec<Job>,
    folder: PathBuf,
    /// The way from the folder that the caller named to `folder`.
    prefix: String,
    /// What the recipe's `folder` is below, if it has one.
    root: Option<PathBuf>,
    /// The files that were there, and that this run is expected to make again.
    replaced: Vec<String>,
    description: Option<String>,
    writer: Option<ManifestWriter>,
    outcomes: Vec<Outcome>,
    warnings: Vec<String>,
}

/// Names the tensors that padding to whole tiles makes many times larger.
fn padding_warning(jobs: &[Job]) -> Result<Option<String>> {
    let mut swollen = Vec::new();
    for job in jobs {
        let record = job.planned()?.record;
        // A vector is always padded, which matters only if it is very long.
        let is_exempt = record.source.form.shape.len() < 2 && record.size < 64 * HARMLESS_PADDING;
        if !is_exempt && record.size / SWOLLEN > record.source.form.size() {
            swollen.push((record.size, format!("{} {:?}", job.tensor, record.source.form.shape)));
        }
    }
    let total = swollen.iter().map(|(size, _)| *size).fold(0, u64::saturating_add);
    swollen.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
    let names: Vec<_> = swollen.into_iter().map(|(_, name)| name).collect();
    Ok((total > HARMLESS_PADDING).then(|| {
        format!(
            "padding the last two axes to 32x32 tiles swells these tensors to {} MiB: {}; in a \
             recipe, give them layout = \"row_major\" with dtype = \"bfloat16\", or a reshape step",
            total >> 20,
            first_few(&names, ", ")
        )
    }))
}

fn remove_stale(earlier: &Earlier, own: &mut ManifestWriter) -> Result<()> {
    let mut caches = BTreeMap::<_, Vec<_>>::new();
    for item in &earlier.stale_beside {
        caches.entry(&item.cache).or_default().push(&item.name);
    }
    for (cache, files) in caches {
        let mut writer = ManifestWriter::open(cache)?;
        let was_complete = writer.manifest.complete;
        files.into_iter().try_for_each(|file| writer.remove(file))?;
        writer.close(was_complete)?;
    }
    earlier.stale.iter().try_for_each(|file| own.remove(file))
}

impl PackRun {
    /// Plans the run, and writes nothing. If values will be `transformed`, no shape is checked yet.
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
        // A bad setting fails before the cache is touched.
        default_workers()?;
        let jobs = plan(checkpoint, recipe, transformed)
            .map_err(|error| error.in_file(recipe.file.as_deref()))?;
        let warning = if transformed { None } else { padding_warning(&jobs)? };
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
            warnings: warning.into_iter().collect(),
        })
    }

    /// The absolute path of the folder that gets the files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The jobs, largest first. Take them after [`Self::open`], which tells them what is done.
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// Removes and returns the warnings so far.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Makes and locks the folder. A dry run leaves this out.
    ///
    /// `stale` says what becomes of files that are of other weights than `checkpoint`, which must be
    /// the one that the run was planned for.
    pub fn open(&mut self, checkpoint: &Checkpoint, stale: Stale) -> Result<()> {
        let mut writer = ManifestWriter::open(&self.folder)?;
        for planned in self.jobs.iter().filter_map(|job| job.planned().ok()) {
            names::check_no_link(&self.folder, Path::new(&planned.file))?;
            names::check_replaceable(&self.folder.join(planned.file))?;
        }
        if stale != Stale::Keep {
            let earlier = survey(&self.jobs, checkpoint, &self.folder, self.root.as_deref())?;
            match stale {
                Stale::Remove => remove_stale(&earlier, &mut writer)?,
                _ => self.refuse_stale(&earlier)?,
            }
            self.replaced = earlier.replaced;
        }
        if let Some(damage) = &writer.damage {
            self.warnings.push(format!("{damage}; every tensor is packed again"));
        }
        writer.manifest.description = self.description.clone();
        writer.attach_previous(&mut self.jobs)?;
        self.writer = Some(writer);
        Ok(())
    }

    fn refuse_stale(&self, earlier: &Earlier) -> Result<()> {
        let beside = earlier.stale_beside.iter().map(|item| item.path.display().to_string());
        let files: Vec<_> = earlier.stale.iter().cloned().chain(beside).collect();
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

    /// Notes the outcome of one job.
    pub fn record(&mut self, outcome: Outcome) -> Result<()> {
        if let Some(writer) = &mut self.writer {
            writer.record(&outcome.file, outcome.record.clone())?;
        }
        self.outcomes.push(outcome);
        Ok(())
    }

    /// Flushes the files of `group` together, and then gives each its name and records it.
    fn commit(&mut self, group: Vec<Staged>, mut after_each: impl FnMut()) -> Result<()> {
        group.iter().flat_map(|staged| &staged.partial).try_for_each(files::Partial::flush)?;
        for Staged { outcome, partial } in group {
            partial.map_or(Ok(()), files::Partial::rename)?;
            self.record(outcome)?;
            after_each();
        }
        Ok(())
    }

    /// Carries out every job on several threads, or only plans it if the run was not opened.
    ///
    /// `progress` gets the bytes done and their total, on this thread. The first error stops the
    /// run and is returned unchanged. What was finished is kept for the next run.
    pub fn execute(&mut self, mut progress: impl FnMut(u64, u64) -> Result<()>) -> Result<()> {
        let jobs = &self.jobs.clone();
        let total = jobs.iter().map(Job::size).sum();
        let control = &Control::default();
        let next = &AtomicUsize::new(0);
        let folder = &self.writer.as_ref().map(|_| self.folder.clone());
        let work = move |job: &Job| match folder {
            Some(folder) => job.stage(job.values(control)?, folder, control),
            None => Ok(Staged { outcome: job.planned()?, partial: None }),
        };
        let workers = default_workers()?.min(jobs.len());
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::sync_channel(MAX_GROUP);
            for _ in 0..workers {
                let sender = sender.clone();
                std::thread::Builder::new().spawn_scoped(scope, move || {
                    while control.check().is_ok()
                        && let Some(job) = jobs.get(next.fetch_add(1, Relaxed))
                    {
                        let _received_until_the_end = sender.send(work(job));
                    }
                })?;
            }
            drop(sender);
            let mut failure = None;
            let mut report = |failure: &mut Option<Error>| {
                if failure.is_none() {
                    *failure = control.check().and_then(|()| progress(control.done(), total)).err();
                }
                if failure.is_some() {
                    control.stop();
                }
            };
            loop {
                let first = match results.recv_timeout(PROGRESS_INTERVAL) {
                    Err(RecvTimeoutError::Disconnected) => return failure.map_or(Ok(()), Err),
                    received => received.ok(),
                };
                // A group is whatever the workers finished while the last one was flushed.
                let mut group = Vec::new();
                for result in first.into_iter().chain(results.try_iter()).take(MAX_GROUP) {
                    match result {
                        Ok(staged) => group.push(staged),
                        Err(error) => drop(failure.get_or_insert(error)),
                    }
                }
                report(&mut failure);
                let committed = self.commit(group, || report(&mut failure));
                failure = failure.or(committed.err());
            }
        })
    }

    /// Ends a run whose every job was recorded.
    pub fn finish(mut self) -> Result<PackReport> {
        // A transform that gives another type than before has put its file beside the old one.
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
            self.warnings.push(format!(
                "{}: kept files of earlier runs ({first}{more}); this run did not ask for them",
                self.folder.display()
            ));
        }
        for outcome in &mut self.outcomes {
            outcome.file.insert_str(0, &self.prefix);
        }
        self.outcomes.sort_by(|a, b| a.file.cmp(&b.file));
        Ok(PackReport { files: self.outcomes, warnings: self.warnings })
    }
}
