//! Makes one file of a cache.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use ttflat_support::files::Partial;
use ttflat_support::{Error, Result};

use crate::array::digest::{Digest, checksum};
use crate::checkpoint::reader::view;
use crate::checkpoint::steps::Input;
use crate::folder::permit::{Held, RunPermit};
use crate::recipe::settings::RuleSettings;
use crate::tiles::encode::encode;
use crate::tiles::file::Tiling;
use crate::{
    ArrayHeader, ArrayReader, Control, Entry, ManifestWriter, Origin, Record, Settings, about,
    names,
};

/// One file to make. It holds paths and settings only, so it can be sent to another machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The tensor's name in the checkpoint.
    pub tensor: String,
    /// Where it lies.
    pub entry: Entry,
    /// The cache name, which the file's type and layout are added to.
    pub(crate) stem: String,
    pub(super) top: RuleSettings,
    pub(super) rule: RuleSettings,
    /// Whether its values come from a callback.
    pub(super) transformed: bool,
    pub(super) previous: BTreeMap<String, Record>,
    pub(super) input: Input,
    /// The tensors that are fused with this one.
    pub(super) fused: BTreeMap<String, Entry>,
    pub(super) permit: Option<RunPermit>,
}

/// What became of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Nothing was read or written, so its record has no digest, checksum or error.
    Planned,
    /// The file was made.
    Packed,
    /// The file that was there is sound, and of the same source and settings.
    Kept,
}

/// The result of a job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// The file's path from the cache's folder.
    pub file: String,
    /// What was done.
    pub status: Status,
    /// What the manifest is to say.
    pub record: Record,
}

/// A job whose work is done, but whose file has no name yet.
pub(super) struct Staged {
    pub outcome: Outcome,
    /// `None` if no file was written.
    pub partial: Option<Partial>,
}

impl ManifestWriter {
    /// Gives each job this run's permit, and the records of what was made under its name before.
    pub(crate) fn attach_previous(&mut self, jobs: &mut [Job]) -> Result<()> {
        self.manifest.converting = false;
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
            job.permit = self.permit.clone();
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
            return Ok(self.entry.form.clone());
        }
        Ok(self.input.open(&|name| ArrayReader::placeholder(&self.entry_of(name).form))?.form)
    }

    /// About how many bytes of the checkpoint it reads.
    pub fn size(&self) -> u64 {
        self.header().map_or(0, |header| header.size())
    }

    /// What this job would make of the checkpoint's values.
    pub fn planned(&self) -> Result<Outcome> {
        self.dry_run(&self.header().map_err(about(&self.tensor))?)
    }

    /// What this job would make of an array of `form`.
    pub fn dry_run(&self, form: &ArrayHeader) -> Result<Outcome> {
        let dry_run = || {
            let settings = self.rule.resolve(&self.top, form, self.entry.is_undecoded)?;
            let plan = settings.plan()?;
            let size = plan.size().saturating_add(plan.file_head()?.len()) as u64;
            let file = names::file_name(&self.stem, &settings.dtype, &settings.layout);
            let transformed = self.transformed || !self.input.steps.is_empty();
            let source = Origin {
                name: self.tensor.clone(),
                form: form.clone(),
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
        dry_run().map_err(about(&self.tensor))
    }

    /// The tensor as the checkpoint has it, after the steps of the recipe.
    pub fn values(&self, control: &Control) -> Result<ArrayReader<'static>> {
        self.input
            .open(&|name| ArrayReader::open(self.entry_of(name), control))
            .map_err(about(&self.tensor))
    }

    /// Makes the file in `folder` from `values`, unless it is already as it should be.
    pub fn run(&self, values: ArrayReader, folder: &Path, control: &Control) -> Result<Outcome> {
        let Staged { outcome, partial } = self.stage(values, folder, control)?;
        if let Some(partial) = partial {
            partial.flush()?;
            let _held_until_renamed = self.hold_permit(folder).map_err(about(&self.tensor))?;
            partial.rename()?;
        }
        Ok(outcome)
    }

    fn hold_permit(&self, folder: &Path) -> Result<Option<Held>> {
        self.permit.as_ref().map(|permit| permit.hold(folder)).transpose()
    }

    /// [`Self::run`] that leaves it to the caller to flush the file and give it its name.
    pub(super) fn stage(
        &self,
        mut values: ArrayReader,
        folder: &Path,
        control: &Control,
    ) -> Result<Staged> {
        let Outcome { file, mut record, .. } = self.dry_run(&values.form)?;
        // Progress is counted in the checkpoint's bytes, whatever a callback has made of them.
        let mut unreported = self.size();
        let mut step = |bytes: u64| {
            control.advance(bytes.min(unreported));
            unreported = unreported.saturating_sub(bytes);
            control.check()
        };
        let mut run = || {
            self.hold_permit(folder)?;
            names::check_inside(&file)?;
            let path = &*names::prepare(folder, Path::new(&file))?;
            if self.transformed {
                record.input_digest = Some(self.values(control)?.digest(control)?);
            }
            if let Some(old) = self.previous.get(&file)
                && old.error.is_some()
                && old.settings == record.settings
                && old.source
                    == (Origin { digest: values.digest(control)?, ..record.source.clone() })
                && checksum(path, control).is_ok_and(|found| found == old.checksum)
            {
                let input_digest = record.input_digest.take();
                record = Record { leftover: false, input_digest, ..old.clone() };
                return Ok(None);
            }
            names::check_replaceable(path)?;
            let mut partial =
                Partial::new(path).map_err(|cause| Error::from(cause).in_file(path))?;
            let written = write(&mut values, &mut record, partial.file(), &mut step, control);
            written.map_err(|error| match error.kind() {
                ttflat_support::ErrorKind::Io(_) => error.in_file(path),
                _ => error,
            })?;
            partial.start_flush();
            Ok(Some(partial))
        };
        let partial = run().map_err(about(&self.tensor))?;
        control.advance(unreported);
        let status = if partial.is_some() { Status::Packed } else { Status::Kept };
        Ok(Staged { outcome: Outcome { file, status, record }, partial })
    }
}

/// Packs `values` into `out`, and completes `record`.
fn write(
    values: &mut ArrayReader,
    record: &mut Record,
    out: &mut File,
    step: impl FnMut(u64) -> Result<()>,
    control: &Control,
) -> Result<()> {
    let Settings { shape, transpose, via_bfloat16, .. } = &record.settings;
    let plan = record.settings.plan()?;
    let (head, grid) = (plan.file_head()?, view(&values.form, *transpose, shape.len())?.1);
    let places = plan.places().map(|(start, offset)| (start, head.len() + offset));
    let tiling = Tiling::new(plan.spec(), shape, places)?;

    // The gaps between shards are never written, and so are zero.
    out.set_len(record.size)?;
    let mut digest = Digest::new(0..record.size);
    let mut put = |position, bytes: &[u8]| {
        digest.offer(position, bytes);
        out.seek(SeekFrom::Start(position))?;
        Ok(out.write_all(bytes)?)
    };
    put(0, &head)?;
    record.error = Some(encode((values, &grid), &tiling, *via_bfloat16, step, put)?.loss());
    record.checksum = digest.finish(out, control)?;
    record.source.digest = values.digest(control)?;
    Ok(())
}
