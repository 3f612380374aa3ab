//! Rewrites tensor files with today's alignment, or for another mesh.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use ttflat_kernels::Execution;
use ttflat_support::sniff::Content;
use ttflat_support::{Result, error, files};
use ttflat_tensor::{Packing, Placement, Tensor, count};

use crate::array::digest::ChecksumWriter;
use crate::folder::scan::{CacheFile, CacheScan, enclosing};
use crate::recipe::settings::distribution;
use crate::tiles::file::{TensorFile, exact_element};
use crate::{Control, MANIFEST, Manifest, ManifestWriter, Record, names};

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

/// Whether `item` is to stay as it is. Fails if it was fused or split for another mesh.
fn is_bound_to_mesh(item: &CacheFile, to: &Remesh) -> Result<bool> {
    let (Some(steps), Some(Record { settings, .. })) = (&item.steps, &item.record) else {
        return Ok(false);
    };
    let is_same = settings.mesh == to.mesh
        && to.shard_dims.as_ref().is_none_or(|dims| *dims == settings.shard_dims);
    if steps.depends_on_mesh() && !is_same {
        let mesh = &settings.mesh;
        return Err(error!(
            Value,
            "it was fused or split for the mesh {mesh:?}, device by device; pack the checkpoint again for the new mesh"
        ));
    }
    Ok(is_same)
}

/// One file to rewrite.
struct Task<'a> {
    item: &'a CacheFile,
    /// The version of the file that was planned for.
    source: files::SourceFile,
    output: PathBuf,
    /// The folder of the manifest that is to list the output, and its name there.
    listing: Option<(PathBuf, String)>,
    dims: Option<Vec<Option<i32>>>,
    /// Whether it is already for the new mesh.
    is_on_mesh: bool,
}

/// Rewrites a tensor file, or each one in and below a folder, to `output`, which may be the same.
///
/// Manifests follow their files. Gives the number of files, and warnings.
pub fn convert(
    path: impl AsRef<Path>,
    output: impl AsRef<Path>,
    to: Option<&Remesh>,
    control: &Control,
) -> Result<(usize, Vec<String>)> {
    let path = path.as_ref();
    let output = output.as_ref();
    let is_alone = !path.is_dir();
    let in_place = files::same_file(path, output);
    let mut writers = BTreeMap::new();
    if in_place && !is_alone {
        // Before the scan, so that no other run changes what it finds.
        writers.insert(output.to_owned(), ManifestWriter::open(output)?);
    }
    let CacheScan { items, journals, descriptions, .. } =
        CacheScan::sound_files(path, Some(output))?;
    let mut bound = Vec::new();
    for item in &items {
        let is_bound = to.map_or(Ok(false), |to| is_bound_to_mesh(item, to));
        bound.push(is_bound.map_err(|error| error.in_file(&*item.path))?);
    }
    let mut tasks = Vec::new();
    for (item, is_bound) in items.iter().zip(bound) {
        control.check()?;
        let source = files::SourceFile::new(&item.path)?;
        let tensor = TensorFile::open(&item.path)?.tensor;
        let has_mesh = |to: &Remesh| to.shard_dims.is_none() && tensor.mesh() == to.mesh;
        let dims = to
            .filter(|to| !is_bound && !has_mesh(to))
            .map_or(Ok(None), |to| to.dims(&tensor, is_alone));
        let is_on_mesh = is_bound || to.is_some_and(has_mesh);
        let dims = dims.map_err(|error| error.in_file(&*item.path))?;
        let inside = |inner: &Path| inner.strip_prefix(path).unwrap_or(inner).to_owned();
        let (output, listing) = match is_alone {
            true => (output.to_owned(), enclosing(output).filter(lists)),
            false => {
                let cache = output.join(inside(&item.cache));
                let listing = item.has_manifest.then(|| (cache, item.name.clone()));
                let listing =
                    listing.or_else(|| enclosing(&output.join(inside(&item.path))).filter(lists));
                names::check_no_link(output, &inside(&item.path))?;
                (inside(&item.path), listing)
            }
        };
        tasks.push(Task { item, source, output, listing, dims, is_on_mesh });
    }
    if !in_place && !is_alone {
        check_outputs(output, &tasks)?;
    }
    // In place, a damaged file that turned up halfway would leave a cache for two meshes.
    control.map(&items, |item| item.verify(control))?.into_iter().collect::<Result<()>>()?;

    let mut warnings = Vec::new();
    let is_transformed = |item: &CacheFile| {
        item.steps.is_none() && item.record.as_ref().is_some_and(|record| record.source.transformed)
    };
    if let Some(task) = tasks.iter().find(|task| task.dims.is_some() && is_transformed(task.item)) {
        warnings.push(format!("{}: a transform made its values, and may have depended on the old mesh, as fusing does; if so, pack the checkpoint again", task.item.path.display()));
    }
    if to.is_some() && tasks.iter().all(|task| task.dims.is_none() && !task.is_on_mesh) {
        warnings.push(format!(
            "{}: every tensor is for one device, and stays so; give shard dimensions to split them",
            path.display()
        ));
    }
    // Each folder to lock, and whether this run rewrites all of its cache.
    let mut folders = BTreeMap::new();
    if !is_alone {
        folders.insert(output.to_owned(), !output.join(MANIFEST).exists());
    }
    if in_place {
        folders.extend(
            journals
                .into_iter()
                .map(|folder| (output.join(folder.strip_prefix(path).unwrap_or(&folder)), true)),
        );
    }
    let mut listed = BTreeSet::new();
    for task in &mut tasks {
        let Some((folder, _)) = &mut task.listing else { continue };
        if files::same_file(folder, output) {
            *folder = output.to_owned();
        }
        listed.insert(folder.clone());
        *folders.entry(folder.clone()).or_default() |= !is_alone && task.item.has_manifest;
    }
    let mut ends_complete = BTreeMap::new();
    for (folder, is_whole) in folders {
        if !writers.contains_key(&folder) {
            writers.insert(folder.clone(), ManifestWriter::open(&folder)?);
        }
        ends_complete.insert(folder, is_whole);
    }
    for (folder, writer) in &mut writers {
        let is_whole = ends_complete[folder];
        ends_complete.insert(folder.clone(), is_whole || writer.manifest.complete);
        writer.keeps_manifest = listed.contains(folder) || folder.join(MANIFEST).exists();
        if let [description] = &descriptions[..]
            && to.is_none()
        {
            writer.manifest.description = Some(description.clone());
        }
        if !is_alone {
            writer.begin_conversion(in_place)?;
        }
    }
    for task in &tasks {
        control.check()?;
        let mut tensor = Tensor::from_bytes(task.source.load()?, Some(&task.item.path))?;
        let mut record = task.item.record.clone();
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
            let mut out = ChecksumWriter::new(file);
            tensor.write(&mut out).map(|()| sum = out.finish())
        };
        match is_alone {
            true => files::save_file(&written, write)?,
            false => files::replace(&written, write).map_err(|e| e.in_file(&*written))?,
        }
        let Some((folder, name)) = &task.listing else { continue };
        let Some(writer) = writers.get_mut(folder) else { continue };
        writer.manifest.steps.remove(name);
        writer.manifest.steps.extend(task.item.steps.clone().map(|steps| (name.clone(), steps)));
        match record {
            Some(record) => {
                let (checksum, size) = sum;
                writer.record(name, Record { checksum, size, ..record })?;
            }
            None => writer.forget(name),
        }
    }
    for (folder, writer) in writers {
        writer.close(ends_complete[&folder])?;
    }
    Ok((tasks.len(), warnings))
}

/// Refuses to replace an input, as when `output` is above the input or links lead into it.
///
/// A link among the outputs is itself replaced, so only real names count.
fn check_outputs(output: &Path, tasks: &[Task]) -> Result<()> {
    let Ok(folder) = output.canonicalize() else { return Ok(()) };
    let inputs: BTreeSet<_> = tasks.iter().flat_map(|task| task.item.path.canonicalize()).collect();
    for task in tasks {
        let path = output.join(&task.output);
        if inputs.contains(&folder.join(&task.output)) {
            let error = error!(Overwrite, "this is one of the inputs; choose another output");
            return Err(error.in_file(&*path));
        }
        if !path.is_symlink() {
            files::check_kind(&path, Content::Tensor)?;
        }
    }
    Ok(())
}

/// Whether the manifest in `folder` lists the file `name`.
fn lists((folder, name): &(PathBuf, String)) -> bool {
    Manifest::load_shared(folder)
        .ok()
        .flatten()
        .is_some_and(|manifest| manifest.files.contains_key(name))
}
