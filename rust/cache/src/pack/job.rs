//! Makes one file of a cache.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use ttflat_support::files::Partial;
use ttflat_support::{Error, ErrorKind, Result, cancel, error};

use crate::array::ArrayHeader;
use crate::checkpoint::entry::Entry;
use crate::checkpoint::reader::{ArrayReader, storage_layout};
use crate::checkpoint::steps::Input;
use crate::digest::{Digest, checksum};
use crate::folder::manifest::{FolderState, Origin, Record};
use crate::folder::writer::{LeaseGuard, ManifestWriter, WriteLease};
use crate::names;
use crate::recipe::settings::Settings;
use crate::recipe::syntax::{RuleSettings, Version};
use crate::report::in_tensor;
use crate::tiles::{Tiling, encode};

/// A function from a tensor's name and values to the values that are packed in their place.
pub type Transform<'a> = dyn Fn(&str, ArrayReader) -> Result<ArrayReader> + Sync + 'a;

/// The work of making one file. A job holds only paths and settings, so it can be sent to another
/// machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The tensor's name in the checkpoint.
    pub tensor: String,
    /// Where the tensor's bytes are.
    pub entry: Entry,
    /// The cache name: the file's name without the suffix that gives its type and layout.
    pub(crate) stem: String,
    pub(super) version: Version,
    /// The settings at the top of the recipe.
    pub(super) top: RuleSettings,
    /// The settings of the rule that matched the tensor.
    pub(super) rule: RuleSettings,
    /// Whether a transform supplies the values.
    pub(super) transformed: bool,
    /// The records of the files that earlier runs made under this cache name, keyed by file name.
    pub(super) previous: BTreeMap<String, Record>,
    pub(super) input: Input,
    /// The tensors that are fused with this one.
    pub(super) fused: BTreeMap<String, Entry>,
    pub(super) lease: Option<WriteLease>,
}

/// What a job did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The file was only planned, so its record has no digest, checksum or error.
    Planned,
    /// The file was made.
    Packed,
    /// The existing file was kept, since it is undamaged and has the same source and settings.
    Kept,
}

/// The result of a job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// The file's path, relative to the cache's folder.
    pub file: String,
    /// Whether the file was packed, kept or only planned.
    pub status: Status,
    /// The file's record for the manifest.
    pub record: Record,
}

/// The result of a job whose file is written, but still has a temporary name.
pub(super) struct PendingFile {
    pub outcome: Outcome,
    /// The file under its temporary name, or `None` if no file was written.
    pub partial: Option<Partial>,
}

impl ManifestWriter {
    /// Gives each job this run's lease, and the records of earlier files with the job's cache name.
    /// Also stores each job's steps in the manifest.
    pub(crate) fn attach_previous(&mut self, jobs: &mut [Job]) -> Result<()> {
        if self.manifest.state == FolderState::Converting {
            // A conversion can no longer be resumed from this folder once other files are packed.
            self.manifest.state = FolderState::Unfinished;
        }
        let mut will_change = false;
        for job in jobs {
            let prefix = format!("{}_dtype_", job.stem);
            for (file, record) in self.manifest.files.range(prefix.clone()..) {
                if !file.starts_with(&prefix) {
                    break;
                }
                if names::split(file).is_some_and(|parts| parts.0 == job.stem) {
                    job.previous.insert(file.clone(), record.clone());
                }
            }
            job.lease = self.lease.clone();
            will_change |= job.previous.is_empty();
            let steps = &mut self.manifest.steps;
            if job.transformed {
                for file in job.previous.keys() {
                    will_change |= steps.remove(file).is_some();
                }
            } else if job.input.steps.is_empty() {
                will_change |= steps.remove(&job.planned()?.file).is_some();
            } else {
                will_change |= steps.insert(job.planned()?.file, job.input.clone()).as_ref()
                    != Some(&job.input);
            }
        }
        if will_change {
            self.begin()?;
        }
        Ok(())
    }
}

impl Job {
    fn entry_of(&self, name: &str) -> &Entry {
        self.fused.get(name).unwrap_or(&self.entry)
    }

    /// The type and shape of the tensor after its steps.
    pub(super) fn header(&self) -> Result<ArrayHeader> {
        if self.input.steps.is_empty() {
            return Ok(self.entry.header.clone());
        }
        Ok(self.input.open(&|name| ArrayReader::placeholder(&self.entry_of(name).header))?.header)
    }

    /// The approximate number of bytes that the job reads from the checkpoint.
    pub fn size(&self) -> u64 {
        self.header().map_or(0, |header| header.size())
    }

    /// Returns the outcome that a dry run would give, assuming that there is no transform.
    pub fn planned(&self) -> Result<Outcome> {
        self.planned_for(&self.header().map_err(in_tensor(&self.tensor))?)
    }

    /// Returns the outcome that a dry run would give for values that `header` describes.
    pub(super) fn planned_for(&self, header: &ArrayHeader) -> Result<Outcome> {
        let plan = || {
            let settings =
                self.rule.resolve(&self.top, self.version, header, self.entry.is_undecoded)?;
            let plan = settings.plan()?;
            let size = plan.size().saturating_add(plan.file_head()?.len()) as u64;
            let file = names::file_name(&self.stem, settings.dtype, settings.layout);
            let transformed = self.transformed || !self.input.steps.is_empty();
            let source = Origin {
                name: self.tensor.clone(),
                header: header.clone(),
                digest: String::new(),
                transformed,
            };
            let checksum = String::new();
            let record = Record {
                source,
                settings,
                size,
                checksum,
                error: None,
                leftover: false,
                input_digest: None,
            };
            Ok(Outcome { file, status: Status::Planned, record })
        };
        plan().map_err(in_tensor(&self.tensor))
    }

    /// Opens the checkpoint's tensor, with the recipe's steps applied.
    pub(super) fn values(&self) -> Result<ArrayReader> {
        self.input
            .open(&|name| ArrayReader::open(self.entry_of(name)))
            .map_err(in_tensor(&self.tensor))
    }

    /// Makes the file in `folder`, unless the existing file is up to date. If `folder` is `None`,
    /// the file is only planned. Use this to run jobs on your own workers, and pass each outcome to
    /// [`PackRun::record`](crate::PackRun::record).
    pub fn run(&self, folder: Option<&Path>, transform: Option<&Transform>) -> Result<Outcome> {
        let PendingFile { outcome, partial } =
            self.write_pending(folder, transform, &AtomicU64::new(0))?;
        if let Some((partial, folder)) = partial.zip(folder) {
            partial.flush()?;
            let _held_until_renamed = self.hold_lease(folder).map_err(in_tensor(&self.tensor))?;
            partial.rename()?;
        }
        Ok(outcome)
    }

    fn hold_lease(&self, folder: &Path) -> Result<Option<LeaseGuard>> {
        self.lease.as_ref().map(|lease| lease.hold(folder)).transpose()
    }

    /// Like [`Self::run`], but the caller must flush and rename the file. `done` counts the bytes
    /// that have been read from the checkpoint, for reporting progress.
    pub(super) fn write_pending(
        &self,
        folder: Option<&Path>,
        transform: Option<&Transform>,
        done: &AtomicU64,
    ) -> Result<PendingFile> {
        if self.transformed != transform.is_some() {
            return Err(error!(
                Value,
                "give a transform if and only if the run was planned for one"
            ));
        }
        let transformed =
            transform.map(|transform| transform(&self.tensor, self.values()?)).transpose()?;
        let Some(folder) = folder else {
            let outcome = transformed
                .map_or_else(|| self.planned(), |values| self.planned_for(&values.header))?;
            done.fetch_add(self.size(), Relaxed);
            return Ok(PendingFile { outcome, partial: None });
        };
        let mut values = transformed.map_or_else(|| self.values(), Ok)?;
        let Outcome { file, mut record, .. } = self.planned_for(&values.header)?;
        // Progress is counted in the checkpoint's bytes, even if a transform changed the size.
        let mut unreported = self.size();
        let mut on_read = |bytes: u64| {
            done.fetch_add(bytes.min(unreported), Relaxed);
            unreported = unreported.saturating_sub(bytes);
            cancel::check()
        };
        let mut run = || {
            self.hold_lease(folder)?;
            names::check_inside(&file)?;
            let path = &*names::prepare(folder, Path::new(&file))?;
            if self.transformed {
                record.input_digest = Some(self.values()?.digest()?);
            }
            if let Some(old) = self.previous.get(&file)
                && old.error.is_some()
                && old.settings == record.settings
                && old.source == (Origin { digest: values.digest()?, ..record.source.clone() })
                && checksum(path).is_ok_and(|found| found == old.checksum)
            {
                let input_digest = record.input_digest.take();
                record = Record { leftover: false, input_digest, ..old.clone() };
                return Ok(None);
            }
            names::check_replaceable(path)?;
            let mut partial =
                Partial::new(path).map_err(|cause| Error::from(cause).in_file(path))?;
            let written = write(&mut values, &mut record, partial.file(), &mut on_read);
            written.map_err(|error| match error.kind() {
                ErrorKind::Io(_) => error.in_file(path),
                _ => error,
            })?;
            partial.start_flush();
            Ok(Some(partial))
        };
        let partial = run().map_err(in_tensor(&self.tensor))?;
        done.fetch_add(unreported, Relaxed);
        let status = if partial.is_some() { Status::Packed } else { Status::Kept };
        Ok(PendingFile { outcome: Outcome { file, status, record }, partial })
    }
}

/// Packs `values` into `out`, and fills in the error, checksum and digest of `record`.
fn write(
    values: &mut ArrayReader,
    record: &mut Record,
    out: &mut File,
    on_read: impl FnMut(u64) -> Result<()>,
) -> Result<()> {
    let Settings { shape, transpose, via_bfloat16, .. } = &record.settings;
    let plan = record.settings.plan()?;
    let (head, grid) =
        (plan.file_head()?, storage_layout(&values.header, *transpose, shape.len())?.1);
    let places = plan.piece_offsets().map(|(start, offset)| (start, head.len() + offset));
    let tiling = Tiling::new(plan.spec(), shape, places)?;

    // The gaps between shards are never written. Setting the length fills them with zeros.
    out.set_len(record.size)?;
    let mut digest = Digest::new(0..record.size);
    let mut put = |position, bytes: &[u8]| {
        digest.offer(position, bytes);
        out.seek(SeekFrom::Start(position))?;
        Ok(out.write_all(bytes)?)
    };
    put(0, &head)?;
    record.error = Some(encode(values, &grid, &tiling, *via_bfloat16, on_read, put)?.loss());
    record.checksum = digest.finish(out)?;
    record.source.digest = values.digest()?;
    Ok(())
}
