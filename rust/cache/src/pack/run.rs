//! A whole run: plan the jobs, take the folder, carry them out, and finish the manifest.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ttflat_support::{Result, error, files};

use super::job::{Job, Outcome};
use super::plan::plan;
use crate::{Checkpoint, Control, ManifestWriter, Recipe, default_workers, first_few};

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
pub fn pack_checkpoint(
    checkpoint: &Checkpoint,
    folder: impl AsRef<Path>,
    recipe: &Recipe,
) -> Result<PackReport> {
    let mut run = PackRun::new(checkpoint, folder, recipe, false)?;
    run.open()?;
    let cache = run.folder().to_owned();
    run.execute(|job, control| job.run(job.values(control)?, &cache, control), |_, _| Ok(()))?;
    run.finish()
}

/// The stages of [`pack_checkpoint`], for a dry run, a transform, progress or other machines.
#[derive(Debug)]
pub struct PackRun {
    jobs: Vec<Job>,
    folder: PathBuf,
    /// The way from the folder that the caller named to `folder`.
    prefix: String,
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
    pub fn open(&mut self) -> Result<()> {
        let mut writer = ManifestWriter::open(&self.folder)?;
        if let Some(damage) = &writer.damage {
            self.warnings.push(format!("{damage}; every tensor is packed again"));
        }
        writer.manifest.description = self.description.clone();
        writer.attach_previous(&mut self.jobs)?;
        self.writer = Some(writer);
        Ok(())
    }

    /// Notes the outcome of one job.
    pub fn record(&mut self, outcome: Outcome) -> Result<()> {
        if let Some(writer) = &mut self.writer {
            writer.record(&outcome.file, outcome.record.clone())?;
        }
        self.outcomes.push(outcome);
        Ok(())
    }

    /// Calls `work` for every job on several threads, and records the outcomes.
    ///
    /// `progress` gets the bytes done and their total, on this thread. The first error of either
    /// stops the run and is returned unchanged. What was finished is kept for the next run.
    pub fn execute(
        &mut self,
        work: impl Fn(&Job, &Control) -> Result<Outcome> + Sync,
        mut progress: impl FnMut(u64, u64) -> Result<()>,
    ) -> Result<()> {
        let jobs = &self.jobs.clone();
        let total = jobs.iter().map(Job::size).sum();
        let control = &Control::default();
        let next = &AtomicUsize::new(0);
        let work = &work;
        let workers = default_workers()?.min(jobs.len());
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for _ in 0..workers {
                let sender = sender.clone();
                std::thread::Builder::new().spawn_scoped(scope, move || {
                    while control.check().is_ok()
                        && let Some(job) = jobs.get(next.fetch_add(1, Relaxed))
                    {
                        let _received_until_the_end = sender.send(work(job, control));
                    }
                })?;
            }
            drop(sender);
            let mut status = Ok(());
            loop {
                match results.recv_timeout(PROGRESS_INTERVAL) {
                    Ok(result) => status = status.and(result.and_then(|done| self.record(done))),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return status,
                }
                status = status
                    .and_then(|()| control.check())
                    .and_then(|()| progress(control.done(), total));
                if status.is_err() {
                    control.stop();
                }
            }
        })
    }

    /// Ends a run whose every job was recorded.
    pub fn finish(mut self) -> Result<PackReport> {
        let leftovers =
            self.writer.take().map(ManifestWriter::finish).transpose()?.unwrap_or_default();
        if let [first, rest @ ..] = &leftovers[..] {
            let more =
                if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            self.warnings.push(format!(
                "{}: kept files of earlier runs ({first}{more}); this run did not ask for them, \
                 and a model could still load them",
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
