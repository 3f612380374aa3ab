//! Rewrites tensor files with today's alignment, or for another mesh.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use ttflat_kernels::Execution;
use ttflat_support::{Error, Result, error, files};
use ttflat_tensor::{Packing, Placement, Tensor, count};

use crate::digest::Summing;
use crate::packed::{Packed, exact_element};
use crate::settings::distribution;
use crate::survey::{Item, Survey, enclosing};
use crate::{Control, Ledger, Manifest, Record, names};

/// The mesh to move tensors to.
#[derive(Clone, Debug)]
pub struct Remesh {
    /// Its shape.
    pub mesh: Vec<usize>,
    /// How to split float matrices, or a lone file. Otherwise each keeps the dimensions it has.
    pub shard_dims: Option<Vec<Option<i32>>>,
}

impl Remesh {
    /// The dimensions for `tensor` on the new mesh, or nothing if it stays as it is.
    fn dims(&self, tensor: &Tensor, is_alone: bool) -> Result<Option<Vec<Option<i32>>>> {
        let spec = tensor.spec();
        let is_matrix = exact_element(spec).is_float() && tensor.shape().len() >= 2;
        let dim = |placement: &Placement| match placement {
            Placement::Shard(dim) => Some(*dim),
            Placement::Replicate => None,
        };
        let own: Vec<_> = tensor.topology().iter().flat_map(|t| &t.placements).map(dim).collect();
        let split: Vec<_> = own.iter().flatten().map(|&dim| Some(dim)).collect();
        let dims = match &self.shard_dims {
            _ if count(&self.mesh) == 1 => vec![None],
            Some(dims) if is_matrix || is_alone => dims.clone(),
            // ttnn loads a single-device file on any mesh.
            _ if count(tensor.mesh()) == 1 && !is_alone => return Ok(None),
            _ if own.len() == self.mesh.len() => own,
            _ if split.is_empty() => vec![None],
            _ => split,
        };
        // Replicas along the only long axis would undo the split, as from 1x8 to 8x1.
        let is_split = |(dim, devices): (&Option<i32>, &usize)| dim.is_some() && *devices > 1;
        if self.shard_dims.is_none()
            && dims.len() > 1
            && tensor.shape() != spec.shape()
            && !dims.iter().zip(&self.mesh).any(is_split)
        {
            return Err(error!(
                Value,
                "it would no longer be split on that mesh; give shard dimensions"
            ));
        }
        let packing = Packing {
            tile: spec.tile(),
            memory_config: spec.memory_config().clone(),
            distribution: distribution(&self.mesh, &dims),
            ..Packing::new(spec.dtype())
        };
        tensor.pieces()?;
        packing.plan(tensor.shape())?;
        Ok(Some(dims))
    }
}

/// One file to rewrite.
struct Task<'a> {
    item: &'a Item,
    output: PathBuf,
    /// The folder of the manifest that is to list the output, and its name there.
    listing: Option<(PathBuf, String)>,
    dims: Option<Vec<Option<i32>>>,
}

/// Rewrites a tensor file, or each one in and below a folder, to `output`, which may be the same.
///
/// Manifests follow their files. Gives the number of files, and warnings.
pub fn convert(
    path: &Path,
    output: &Path,
    to: Option<&Remesh>,
    control: &Control,
) -> Result<(usize, Vec<String>)> {
    let (items, is_alone, mut tasks) = (Survey::sound(path)?, !path.is_dir(), Vec::new());
    for item in &items {
        let tensor = Packed::open(&item.path)?.tensor;
        let dims = to.map_or(Ok(None), |to| to.dims(&tensor, is_alone));
        let dims = dims.map_err(|error| error.in_file(&*item.path))?;
        let inside = |inner: &Path| inner.strip_prefix(path).unwrap_or(inner).to_owned();
        let (output, listing) = match is_alone {
            true => (output.to_owned(), enclosing(output).filter(lists)),
            false => {
                let cache = output.join(inside(&item.cache));
                let listing = item.has_manifest.then(|| (cache, item.name.clone()));
                let listing =
                    listing.or_else(|| enclosing(&output.join(inside(&item.path))).filter(lists));
                (inside(&item.path), listing)
            }
        };
        tasks.push(Task { item, output, listing, dims });
    }
    // In place, a damaged file that turned up halfway would leave a cache for two meshes.
    control.map(&items, |item| item.verify(control))?.into_iter().collect::<Result<()>>()?;

    let (mut ledgers, mut warnings) = (BTreeMap::new(), Vec::new());
    if to.is_some() && tasks.iter().all(|task| task.dims.is_none()) {
        warnings.push(format!(
            "{}: every tensor is for one device, and stays so; give shard dimensions to split them",
            path.display()
        ));
    }
    if !is_alone {
        std::fs::create_dir_all(output).map_err(|cause| Error::from(cause).in_file(output))?;
    }
    let in_place = path.canonicalize().ok() == output.canonicalize().ok();
    for task in &tasks {
        let Some((folder, _)) = &task.listing else { continue };
        if !ledgers.contains_key(folder) {
            let was_complete = Manifest::load(folder)?.is_none_or(|manifest| manifest.complete);
            let (mut ledger, is_whole) =
                (Ledger::open(folder)?, !is_alone && task.item.has_manifest);
            if is_whole {
                ledger.begin_conversion(in_place)?;
            }
            ledgers.insert(folder, (ledger, was_complete || is_whole));
        }
    }
    for task in &tasks {
        control.check()?;
        let (mut tensor, mut record) = (Tensor::load(&task.item.path)?, task.item.record.clone());
        if let Some((to, dims)) = to.zip(task.dims.as_ref()) {
            let warning;
            (tensor, warning) =
                tensor.redistribute(distribution(&to.mesh, dims), Execution::default())?;
            if let Some(Record { settings, error, .. }) = &mut record {
                (settings.mesh, settings.shard_dims) = (to.mesh.clone(), dims.clone());
                *error = error.filter(|_| warning.is_none());
            }
            warnings.extend(warning.map(|text| format!("{}: {text}", task.item.path.display())));
        }
        let written =
            if is_alone { task.output.clone() } else { names::prepare(output, &task.output)? };
        // Summed on the way, so that the record follows the rename at once.
        let mut sum = Default::default();
        let write = |file: &mut File| {
            let mut out = Summing::new(file);
            tensor.write(&mut out).map(|()| sum = out.finish())
        };
        match is_alone {
            true => files::save_file(&written, write)?,
            false => files::replace(&written, write).map_err(|e| e.in_file(&*written))?,
        }
        let Some((folder, name)) = &task.listing else { continue };
        match (ledgers.get_mut(folder), record) {
            (Some((ledger, _)), Some(record)) => {
                let (checksum, size) = sum;
                ledger.record(name, Record { checksum, size, ..record })?;
            }
            (ledger, _) => ledger.into_iter().for_each(|(ledger, _)| ledger.forget(name)),
        }
    }
    ledgers.into_values().try_for_each(|(ledger, complete)| ledger.close(complete))?;
    Ok((tasks.len(), warnings))
}

fn lists((folder, name): &(PathBuf, String)) -> bool {
    Manifest::load(folder).ok().flatten().is_some_and(|manifest| manifest.files.contains_key(name))
}
