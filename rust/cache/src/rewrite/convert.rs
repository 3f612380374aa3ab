//! Rewrites tensor files with today's alignment, or for another mesh.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use ttflat_kernels::Execution;
use ttflat_support::files::{self, SourceFile};
use ttflat_support::sniff::Content;
use ttflat_support::{Result, error};
use ttflat_tensor::Tensor;

use super::remesh::{Remesh, is_bound_to_mesh};
use crate::array::digest::ChecksumWriter;
use crate::folder::scan::{CacheFile, CacheScan, enclosing};
use crate::recipe::settings::distribution;
use crate::tiles::file::TensorFile;
use crate::{Control, MANIFEST, Manifest, ManifestWriter, Record, names};

/// What a conversion was asked to do.
struct Conversion<'a> {
    input: &'a Path,
    output: &'a Path,
    to: Option<&'a Remesh>,
    /// Whether the input is one file rather than a folder.
    is_alone: bool,
    in_place: bool,
}

/// The place of a file in a manifest.
struct Listing {
    folder: PathBuf,
    name: String,
}

/// One file to rewrite.
struct Task<'a> {
    item: &'a CacheFile,
    /// The version of the file that was planned for.
    source: SourceFile,
    /// Where the output is to be listed.
    listing: Option<Listing>,
    /// Its dimensions on the new mesh, if it moves.
    dims: Option<Vec<Option<i32>>>,
    /// Whether it is already for the new mesh.
    is_on_mesh: bool,
}

/// A folder that this run has locked.
struct Locked {
    writer: ManifestWriter,
    /// Whether its cache is complete once this run has ended.
    ends_complete: bool,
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
    let conversion = Conversion { input: path, output, to, is_alone, in_place };
    // Locked before the scan, so that no other run changes what it finds.
    let own_writer = (in_place && !is_alone).then(|| ManifestWriter::open(output)).transpose()?;
    let scan = CacheScan::sound_files(path, Some(output))?;
    let tasks = conversion.plan(&scan.items, control)?;
    if !in_place && !is_alone {
        conversion.check_outputs(&scan.items)?;
    }
    // In place, a damaged file that turned up halfway would leave a cache for two meshes.
    control.map(&scan.items, |item| item.verify(control))?.into_iter().collect::<Result<()>>()?;

    let mut warnings = Vec::from_iter(conversion.doubt(&tasks));
    let mut folders = conversion.lock(&scan, &tasks, own_writer)?;
    for task in &tasks {
        control.check()?;
        let record = conversion.rewrite(task, &mut warnings)?;
        let Some(Listing { folder, name }) = &task.listing else { continue };
        let Some(Locked { writer, .. }) = folders.get_mut(folder) else { continue };
        writer.manifest.steps.remove(name);
        writer.manifest.steps.extend(task.item.steps.clone().map(|steps| (name.clone(), steps)));
        match record {
            Some(record) => writer.record(name, record)?,
            None => writer.forget(name),
        }
    }
    for Locked { writer, ends_complete } in folders.into_values() {
        writer.close(ends_complete)?;
    }
    Ok((tasks.len(), warnings))
}

/// The place of `file` in the nearest manifest above it, if that lists it.
fn existing_listing(file: &Path) -> Option<Listing> {
    let (folder, name) = enclosing(file)?;
    let manifest = Manifest::load_shared(&folder).ok()??;
    manifest.files.contains_key(&name).then_some(Listing { folder, name })
}

impl Conversion<'_> {
    /// The way from the input folder to `path`.
    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.input).unwrap_or(path)
    }

    /// Finds from the headers whatever would stop the run, before it changes anything.
    fn plan<'i>(&self, items: &'i [CacheFile], control: &Control) -> Result<Vec<Task<'i>>> {
        // A file that cannot move at all says more than a shape that does not fit, so it is first.
        let mut bound = Vec::new();
        for item in items {
            let is_bound = self.to.map_or(Ok(false), |to| is_bound_to_mesh(item, to));
            bound.push(is_bound.map_err(|error| error.in_file(&*item.path))?);
        }
        let mut tasks = Vec::new();
        for (item, is_bound) in items.iter().zip(bound) {
            control.check()?;
            let source = SourceFile::new(&item.path)?;
            let tensor = TensorFile::open(&item.path)?.tensor;
            let has_mesh = |to: &Remesh| to.shard_dims.is_none() && tensor.mesh() == to.mesh;
            let is_on_mesh = is_bound || self.to.is_some_and(has_mesh);
            let dims = self
                .to
                .filter(|_| !is_on_mesh)
                .map_or(Ok(None), |to| to.dims(&tensor, self.is_alone));
            let dims = dims.map_err(|error| error.in_file(&*item.path))?;
            tasks.push(Task { item, source, listing: self.listing(item)?, dims, is_on_mesh });
        }
        Ok(tasks)
    }

    fn listing(&self, item: &CacheFile) -> Result<Option<Listing>> {
        if self.is_alone {
            return Ok(existing_listing(self.output));
        }
        names::check_no_link(self.output, self.relative(&item.path))?;
        let mut listing = if item.has_manifest {
            let folder = self.output.join(self.relative(&item.cache));
            Some(Listing { folder, name: item.name.clone() })
        } else {
            existing_listing(&self.output.join(self.relative(&item.path)))
        };
        // One folder under two names would be locked twice.
        if let Some(Listing { folder, .. }) = &mut listing
            && files::same_file(folder, self.output)
        {
            *folder = self.output.to_owned();
        }
        Ok(listing)
    }

    /// Refuses to replace an input, as when the output is above the input or links lead into it.
    ///
    /// A link among the outputs is itself replaced, so only real names count.
    fn check_outputs(&self, items: &[CacheFile]) -> Result<()> {
        let Ok(folder) = self.output.canonicalize() else { return Ok(()) };
        let inputs: BTreeSet<_> = items.iter().flat_map(|item| item.path.canonicalize()).collect();
        for item in items {
            let name = self.relative(&item.path);
            let path = self.output.join(name);
            if inputs.contains(&folder.join(name)) {
                let error = error!(Overwrite, "this is one of the inputs; choose another output");
                return Err(error.in_file(&*path));
            }
            if !path.is_symlink() {
                files::check_kind(&path, Content::Tensor)?;
            }
        }
        Ok(())
    }

    /// A warning, if the result may not be what the caller wants.
    fn doubt(&self, tasks: &[Task]) -> Option<String> {
        let is_transformed = |item: &CacheFile| {
            item.steps.is_none()
                && item.record.as_ref().is_some_and(|record| record.source.transformed)
        };
        if let Some(task) =
            tasks.iter().find(|task| task.dims.is_some() && is_transformed(task.item))
        {
            return Some(format!(
                "{}: a transform made its values, and may have depended on the old mesh, as \
                 fusing does; if so, pack the checkpoint again",
                task.item.path.display()
            ));
        }
        let stays = |task: &Task| task.dims.is_none() && !task.is_on_mesh;
        (self.to.is_some() && tasks.iter().all(stays)).then(|| {
            format!(
                "{}: every tensor is for one device, and stays so; give shard dimensions to \
                 split them",
                self.input.display()
            )
        })
    }

    /// Locks each folder that the run changes, and marks it as unfinished.
    fn lock(
        &self,
        scan: &CacheScan,
        tasks: &[Task],
        mut own_writer: Option<ManifestWriter>,
    ) -> Result<BTreeMap<PathBuf, Locked>> {
        // Each folder, and whether this run rewrites all of its cache.
        let mut wanted = BTreeMap::new();
        if !self.is_alone {
            wanted.insert(self.output.to_owned(), !self.output.join(MANIFEST).exists());
        }
        if self.in_place {
            for folder in &scan.journals {
                wanted.insert(self.output.join(self.relative(folder)), true);
            }
        }
        let mut listed = BTreeSet::new();
        for task in tasks {
            let Some(Listing { folder, .. }) = &task.listing else { continue };
            listed.insert(folder);
            *wanted.entry(folder.clone()).or_default() |= !self.is_alone && task.item.has_manifest;
        }
        let mut folders = BTreeMap::new();
        for (folder, is_whole) in wanted {
            let mut writer = match own_writer.take_if(|_| folder == self.output) {
                Some(writer) => writer,
                None => ManifestWriter::open(&folder)?,
            };
            writer.keeps_manifest = listed.contains(&folder) || folder.join(MANIFEST).exists();
            if let ([description], None) = (&scan.descriptions[..], self.to) {
                writer.manifest.description = Some(description.clone());
            }
            let ends_complete = is_whole || writer.manifest.complete;
            folders.insert(folder, Locked { writer, ends_complete });
        }
        // Only now, so that a folder that is busy leaves the others as they were.
        if !self.is_alone {
            for Locked { writer, .. } in folders.values_mut() {
                writer.begin_conversion(self.in_place)?;
            }
        }
        Ok(folders)
    }

    /// Writes one file. Returns its new record, if it had one.
    fn rewrite(&self, task: &Task, warnings: &mut Vec<String>) -> Result<Option<Record>> {
        let path = &*task.item.path;
        let mut tensor = Tensor::from_bytes(task.source.load()?, Some(path))?;
        let mut record = task.item.record.clone();
        if let Some((to, dims)) = self.to.zip(task.dims.as_ref()) {
            let (moved, warning) =
                tensor.redistribute(distribution(&to.mesh, dims), Execution::default())?;
            tensor = moved;
            if let Some(Record { settings, error, .. }) = &mut record {
                settings.mesh = to.mesh.clone();
                settings.shard_dims = dims.clone();
                *error = error.filter(|_| warning.is_none());
            }
            warnings.extend(warning.map(|text| format!("{}: {text}", path.display())));
        }
        // Summed on the way, so that the record follows the rename at once.
        let write = |file: &mut File| {
            let mut out = ChecksumWriter::new(file);
            tensor.write(&mut out)?;
            if let Some(record) = &mut record {
                (record.checksum, record.size) = out.finish();
            }
            Ok(())
        };
        if self.is_alone {
            files::save_file(self.output, write)?;
        } else {
            let target = names::prepare(self.output, self.relative(path))?;
            files::replace(&target, write).map_err(|error| error.in_file(&*target))?;
        }
        Ok(record)
    }
}
