//! Works out the files of a cache from the headers of a checkpoint.

use std::collections::BTreeMap;

use ttflat_support::{Result, cancel, error, quoted};
use ttflat_tensor::resolve_axis;

use super::job::Job;
use crate::checkpoint::steps::{Step, share_of};
use crate::recipe::rules::{Output, SPLIT_KEYS, split_marker};
use crate::{Checkpoint, Recipe, about, first_few, names};

const MAX_PARTS: usize = 10_000;

/// The jobs that `recipe` makes of `checkpoint`, largest first so that they end together.
///
/// Whatever can be known to fail from the headers fails here. If values are to be `transformed`,
/// their shapes are not known yet.
pub(crate) fn plan(
    checkpoint: &Checkpoint,
    recipe: &Recipe,
    transformed: bool,
) -> Result<Vec<Job>> {
    recipe.check_meshes()?;
    let names: Vec<_> = checkpoint.tensors.keys().map(String::as_str).collect();
    let scales: Vec<_> = checkpoint
        .tensors
        .values()
        .filter_map(|entry| Some(&*entry.scale.as_ref()?.name))
        .collect();
    let mut jobs = Vec::new();
    let mut problems = Vec::new();
    for output in recipe.apply(&names, &scales)? {
        cancel::check()?;
        let tensor = output.input.tensor.clone();
        match Job::new(output, checkpoint, recipe, transformed).and_then(Job::split) {
            Ok(parts) => jobs.extend(parts),
            Err(error) => problems.push(about(&tensor)(error).message().to_owned()),
        }
    }
    let mut taken = BTreeMap::new();
    for job in &jobs {
        cancel::check()?;
        let mut checked = names::check_stem(&job.stem);
        // A cache gets copied to file systems that ignore letter case.
        if let Some(other) = taken.insert(job.stem.to_lowercase(), &job.tensor) {
            checked = Err(error!(
                Value,
                "its name {} collides with that of the tensor {}",
                quoted(&job.stem),
                quoted(other)
            ));
        }
        checked = checked.map_err(about(&job.tensor));
        if checked.is_ok() && !transformed {
            checked = job.planned().map(drop);
        }
        problems.extend(checked.err().map(|error| error.message().to_owned()));
    }
    if !problems.is_empty() {
        let advice = "a recipe can skip, rename or place a tensor";
        return Err(error!(Value, "{} ({advice})", first_few(&problems, "; ")));
    }
    if jobs.is_empty() {
        return Err(error!(Value, "every tensor is skipped, so there is nothing to pack"));
    }
    jobs.sort_by_cached_key(|job| std::cmp::Reverse(job.size()));
    Ok(jobs)
}

impl Job {
    fn new(
        output: Output,
        checkpoint: &Checkpoint,
        recipe: &Recipe,
        transformed: bool,
    ) -> Result<Self> {
        let Output { input, stem, choices } = output;
        let entry = checkpoint.tensors[&input.tensor].clone();
        entry.form.element()?;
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
            stem,
            top: recipe.top.clone(),
            rule: choices,
            transformed,
            previous: BTreeMap::new(),
            input,
            fused,
            permit: None,
        };
        if let Some(dtype) = recipe.cast {
            let mut entries = job.fused.values().chain([&job.entry]);
            let differs =
                |element: ttflat_kernels::Element| element.is_float() && element != dtype.element();
            if entries.any(|entry| entry.form.element().is_ok_and(differs)) {
                job.input.steps.push(Step::Cast { dtype });
            }
        }
        let mesh = job.rule.mesh.as_ref().or(job.top.mesh.as_ref()).cloned().unwrap_or_default();
        for step in &job.input.steps {
            if let Step::Fuse { devices: devices @ 2.., .. }
            | Step::Split { devices: devices @ 2.., .. } = step
                && *devices != ttflat_tensor::count(&mesh)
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

    /// A job for each part, if a step splits the tensor; or else this job.
    fn split(self) -> Result<Vec<Self>> {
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
                for (key, value) in SPLIT_KEYS.into_iter().zip([part, parts, length]) {
                    job.stem = job.stem.replace(&split_marker(key), &value.to_string());
                }
                jobs.push(job);
            }
            return Ok(jobs);
        }
        match SPLIT_KEYS.into_iter().find(|key| self.stem.contains(&split_marker(key))) {
            Some(key) => Err(error!(Value, "in a name, {{{key}}} needs a split step")),
            None => Ok(vec![self]),
        }
    }
}
