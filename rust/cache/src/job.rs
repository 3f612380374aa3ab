//! Plans the files of a cache, and makes one.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use ttflat_support::{Result, error, files, quoted};

use crate::digest::{Digest, checksum};
use crate::encode::encode;
use crate::packed::Tiling;
use crate::settings::Choices;
use crate::values::view;
use crate::{
    Checkpoint, Control, Entry, Form, Origin, Recipe, Record, Settings, Values, about, names,
    some_of,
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
    top: Choices,
    rule: Choices,
    /// Whether its values come from a callback.
    transformed: bool,
    pub(crate) previous: BTreeMap<String, Record>,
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

/// The jobs that `recipe` makes of `checkpoint`, largest first so that they end together.
///
/// Whatever can be known to fail from the headers fails here. If values are to be `transformed`,
/// their shapes are not known yet.
pub fn plan(checkpoint: &Checkpoint, recipe: &Recipe, transformed: bool) -> Result<Vec<Job>> {
    let names: Vec<_> = checkpoint.tensors.keys().map(String::as_str).collect();
    let (mut jobs, mut problems, mut taken) = (Vec::new(), Vec::new(), BTreeMap::new());
    for output in recipe.apply(&names)? {
        let job = Job {
            tensor: output.tensor.into(),
            entry: checkpoint.tensors[output.tensor].clone(),
            stem: output.stem,
            top: recipe.top.clone(),
            rule: output.choices,
            transformed,
            previous: BTreeMap::new(),
        };
        let mut check = || {
            job.entry.form.element()?;
            names::check_stem(&job.stem)?;
            // A cache gets copied to file systems that ignore letter case.
            if let Some(other) = taken.insert(job.stem.to_lowercase(), output.tensor) {
                let (stem, other) = (quoted(&job.stem), quoted(other));
                return Err(error!(
                    Value,
                    "its name {stem} collides with that of the tensor {other}"
                ));
            }
            Ok(())
        };
        let checked = check().map_err(about(&job.tensor)).and_then(|()| match transformed {
            true => Ok(()),
            false => job.foresee(&job.entry.form).map(drop),
        });
        problems.extend(checked.err().map(|error| error.message().to_owned()));
        jobs.push(job);
    }
    if !problems.is_empty() {
        let advice = "a recipe can skip, rename or place a tensor";
        return Err(error!(Value, "{} ({advice})", some_of(&problems, "; ")));
    }
    if jobs.is_empty() {
        return Err(error!(Value, "every tensor is skipped, so there is nothing to pack"));
    }
    jobs.sort_by_key(|job| std::cmp::Reverse(job.entry.form.size()));
    Ok(jobs)
}

impl Job {
    /// What this job would make of an array of `form`.
    pub fn foresee(&self, form: &Form) -> Result<Outcome> {
        let foresee = || {
            let settings = self.rule.settle(&self.top, form)?;
            let plan = settings.plan()?;
            let size = plan.size().saturating_add(plan.file_head()?.len()) as u64;
            let file = names::file_name(&self.stem, &settings.dtype, &settings.layout);
            let (name, form, transformed) = (self.tensor.clone(), form.clone(), self.transformed);
            let source = Origin { name, form, digest: String::new(), transformed };
            let checksum = String::new();
            let record = Record { source, settings, size, checksum, error: None, leftover: false };
            Ok(Outcome { file, status: Status::Planned, record })
        };
        foresee().map_err(about(&self.tensor))
    }

    /// The tensor as the checkpoint has it.
    pub fn values(&self, control: &Control) -> Result<Values<'static>> {
        Values::open(&self.entry, control).map_err(about(&self.tensor))
    }

    /// Makes the file in `folder` from `values`, unless it is already as it should be.
    pub fn run(&self, mut values: Values, folder: &Path, control: &Control) -> Result<Outcome> {
        let Outcome { file, mut record, .. } = self.foresee(&values.form)?;
        // Progress is counted in the checkpoint's bytes, whatever a callback has made of them.
        let mut unreported = self.entry.form.size();
        let mut step = |bytes: u64| {
            control.advance(bytes.min(unreported));
            unreported = unreported.saturating_sub(bytes);
            control.check()
        };
        let mut run = || {
            names::check_inside(&file)?;
            let path = &*names::prepare(folder, Path::new(&file))?;
            if let Some(old) = self.previous.get(&file)
                && old.error.is_some()
                && old.settings == record.settings
                && old.source
                    == (Origin { digest: values.digest(control)?, ..record.source.clone() })
                && checksum(path, control).is_ok_and(|found| found == old.checksum)
            {
                record = Record { leftover: false, ..old.clone() };
                return Ok(Status::Kept);
            }
            let write = |out: &mut File| write(&mut values, &mut record, out, &mut step, control);
            files::replace(path, write).map_err(|error| match error.kind() {
                ttflat_support::ErrorKind::Io(_) => error.in_file(path),
                _ => error,
            })?;
            Ok(Status::Packed)
        };
        let status = run().map_err(about(&self.tensor))?;
        control.advance(unreported);
        Ok(Outcome { file, status, record })
    }
}

/// Packs `values` into `out`, and completes `record`.
fn write(
    values: &mut Values,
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
