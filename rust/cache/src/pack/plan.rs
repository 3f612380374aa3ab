//! Works out the files of a cache from the headers of a checkpoint.

use std::collections::BTreeMap;

use ttflat_kernels::Element;
use ttflat_support::{Error, ErrorKind, Result, cancel, error, quoted};
use ttflat_tensor::resolve_axis;

use super::job::Job;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::steps::{FloatType, Input, Step, share_of};
use crate::names;
use crate::recipe::patterns::SplitPart;
use crate::recipe::rules::Output;
use crate::recipe::syntax::Recipe;
use crate::report::{first_few, in_tensor};

const MAX_PARTS: usize = 10_000;

/// Returns the jobs for packing `checkpoint` with `recipe`. The largest jobs come first, so that
/// all workers finish at about the same time.
///
/// Every mistake that the headers can show is reported here, before anything is written. Shapes are
/// not checked if the values will be `transformed`, since the transform may change them.
pub(crate) fn plan(
    checkpoint: &Checkpoint,
    recipe: &Recipe,
    transformed: bool,
) -> Result<Vec<Job>> {
    recipe.check_meshes()?;
    let mut jobs = Vec::new();
    let mut problems = Vec::new();
    for output in recipe.apply(checkpoint)? {
        cancel::check()?;
        let job = Job::new(&output, checkpoint, recipe, transformed);
        match job.and_then(|job| job.split_and_name(&output)) {
            Ok(parts) => jobs.extend(parts),
            Err(error) => problems.push(in_tensor(&output.input.tensor)(error)),
        }
    }
    let mut taken = BTreeMap::new();
    for job in &jobs {
        cancel::check()?;
        let mut checked = names::check_stem(&job.stem);
        // Names must differ in more than letter case, since a cache may be copied to a file system
        // that ignores case.
        if let Some(other) = taken.insert(job.stem.to_lowercase(), &job.tensor) {
            checked = Err(error!(
                Value,
                "its name {} collides with that of the tensor {}",
                quoted(&job.stem),
                quoted(other)
            ));
        }
        checked = checked.map_err(in_tensor(&job.tensor));
        if checked.is_ok() && !transformed {
            checked = job.planned().map(drop);
        }
        problems.extend(checked.err());
    }
    fail_with_all(problems)?;
    if jobs.is_empty() {
        return Err(error!(Value, "every tensor is skipped, so there is nothing to pack"));
    }
    jobs.sort_by_cached_key(|job| std::cmp::Reverse(job.size()));
    Ok(jobs)
}

/// Makes `input` round a decoded weight to bfloat16 first, if the weight's library does.
fn round_as_decoded(input: &mut Input, checkpoint: &Checkpoint) {
    let scaling = checkpoint.tensors[&input.tensor].scaling.as_ref();
    if scaling.is_some_and(|scaling| scaling.casts_through_bfloat16) {
        input.steps.insert(0, Step::Cast { dtype: FloatType::Bfloat16 });
    }
}

/// If there are `problems`, fails with one error that lists them, so that a user can fix a recipe
/// in one go. The first problem becomes the error's `source`.
fn fail_with_all(mut problems: Vec<Error>) -> Result<()> {
    if let Some(fatal) = problems.iter().position(Error::is_fatal) {
        return Err(problems.swap_remove(fatal));
    }
    let messages: Vec<_> = problems.iter().map(|error| error.message().to_owned()).collect();
    let Some(first) = problems.into_iter().next() else { return Ok(()) };
    let kind =
        if matches!(first.kind(), ErrorKind::Limit) { ErrorKind::Limit } else { ErrorKind::Value };
    let advice = "a recipe can skip, rename or place a tensor";
    Err(Error::new(kind, format!("{} ({advice})", first_few(&messages, "; "))).with_source(first))
}

impl Job {
    /// Makes a job whose cache name is still empty. [`Self::split_and_name`] sets the name.
    fn new(
        output: &Output,
        checkpoint: &Checkpoint,
        recipe: &Recipe,
        transformed: bool,
    ) -> Result<Self> {
        let input = &output.input;
        let entry = checkpoint.tensors[&input.tensor].clone();
        entry.header.element()?;
        if transformed && (!input.steps.is_empty() || recipe.cast.is_some()) {
            return Err(error!(Value, "a transform cannot be combined with steps or a cast"));
        }
        let mut fused = BTreeMap::new();
        for name in input.tensors().split_off(1) {
            let other = checkpoint.tensors.get(name).ok_or_else(|| {
                error!(Value, "there is no tensor {} to fuse it with", quoted(name))
            })?;
            fused.insert(name.to_owned(), other.clone());
        }
        let mut job = Self {
            tensor: input.tensor.clone(),
            entry,
            stem: String::new(),
            version: recipe.version,
            top: recipe.settings(),
            rule: output.settings.clone(),
            transformed,
            previous: BTreeMap::new(),
            input: input.clone(),
            fused,
            lease: None,
        };
        if let Some(dtype) = recipe.cast {
            if dtype != FloatType::Bfloat16 {
                job.input.for_each_mut(&|input| round_as_decoded(input, checkpoint));
            }
            let mut entries = job.fused.values().chain([&job.entry]);
            let differs = |element: Element| element.is_float() && element != dtype.element();
            if entries.any(|entry| entry.header.element().is_ok_and(differs)) {
                job.input.steps.push(Step::Cast { dtype });
            }
        }
        let mesh = job.rule.mesh.as_ref().or(job.top.mesh.as_ref()).cloned().unwrap_or_default();
        for step in &job.input.steps {
            if let Step::Fuse { devices: devices @ 2.., .. }
            | Step::Split { devices: devices @ 2.., .. } = step
                && *devices != ttflat_tensor::element_count(&mesh)
                && !mesh.contains(devices)
            {
                return Err(error!(
                    Value,
                    "its steps are for {devices} devices, but the mesh is {mesh:?}"
                ));
            }
        }
        Ok(job)
    }

    /// Gives the job its cache name. If a step splits the tensor, returns a job for each part.
    fn split_and_name(self, output: &Output) -> Result<Vec<Self>> {
        for (index, step) in self.input.steps.iter().enumerate() {
            let Step::Split { size: size @ 1.., devices, axis, part: None } = *step else {
                continue;
            };
            let mut before = self.clone();
            before.input.steps.truncate(index);
            let shape = before.header()?.shape;
            let share = share_of(shape[resolve_axis(axis, shape.len())?], devices)?;
            let parts = share.div_ceil(size);
            if parts > MAX_PARTS {
                return Err(error!(Limit, "a tensor may be split into at most {MAX_PARTS} files"));
            }
            let mut jobs = Vec::new();
            for part in 0..parts {
                let mut job = self.clone();
                job.input.steps[index] = Step::Split { size, devices, axis, part: Some(part) };
                let length = devices * size.min(share - part * size);
                job.stem = output.name(Some(SplitPart { part, parts, length }))?;
                jobs.push(job);
            }
            return Ok(jobs);
        }
        Ok(vec![Self { stem: output.name(None)?, ..self }])
    }
}
