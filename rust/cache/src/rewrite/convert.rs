//! Rewrites tensor files with 64-byte alignment, or for another mesh.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use ttflat_support::files::{self, Partial, SourceFile};
use ttflat_support::parallel::{self, MAX_GROUP};
use ttflat_support::sniff::Content;
use ttflat_support::warnings::warn;
use ttflat_support::{Error, Result, cancel, error};
use ttflat_tensor::Tensor;

use super::remesh::{Move, Remesh, is_bound_to_mesh};
use crate::checkpoint::steps::Input;
use crate::digest::ChecksumWriter;
use crate::folder::manifest::{FolderState, ManifestCache, Record};
use crate::folder::scan::{CacheFile, CacheScan, of_other_values, place_in_cache};
use crate::folder::writer::ManifestWriter;
use crate::names::{self, MANIFEST};
use crate::report::first_few;
use crate::tiles::TensorFile;

/// Output files are written under temporary names, and then flushed and renamed in groups. A group
/// ends at this many bytes, since the disk holds both the old and the new files until the rename.
const MAX_GROUP_BYTES: u64 = 256 << 20;

/// The arguments of one call of `convert`, and what is derived from them.
struct Conversion<'a> {
    input: &'a Path,
    output: &'a Path,
    to: Option<&'a Remesh>,
    /// Whether the input is one file rather than a folder.
    is_single_file: bool,
    in_place: bool,
    manifests: ManifestCache,
}

/// One file to rewrite.
struct Task<'a> {
    item: &'a CacheFile,
    /// The version of the input file that the plan was made for.
    source: SourceFile,
    /// The manifest and the name under which the output will be listed, or `None` if it is
    /// unlisted.
    listing: Option<Listing>,
    /// How the tensor moves to the new mesh, or `None` if it stays as it is.
    movement: Option<Move>,
    /// Whether the file is already for the new mesh.
    is_on_mesh: bool,
}

/// Rewrites a tensor file, or every tensor file in and below a folder, with 64-byte alignment and
/// for the mesh `to` if given. `output` may be the same as `path`. Returns the number of files.
///
/// Manifests are updated along with their files. A run that was stopped at any point can be
/// repeated.
pub fn convert(
    path: impl AsRef<Path>,
    output: impl AsRef<Path>,
    to: Option<&Remesh>,
) -> Result<usize> {
    let path = path.as_ref();
    let output = output.as_ref();
    let is_single_file = !path.is_dir();
    let in_place = files::same_file(path, output);
    let conversion = Conversion {
        input: path,
        output,
        to,
        is_single_file,
        in_place,
        manifests: ManifestCache::default(),
    };
    // The folder is locked before the scan, so that no other run changes what the scan finds.
    let own_writer =
        (in_place && !is_single_file).then(|| ManifestWriter::open(output)).transpose()?;
    let scan = CacheScan::sound_files(path, Some(output))?;
    let tasks = conversion.plan(&scan.items)?;
    if is_single_file {
        files::check_kind(output, Content::Tensor)?;
    } else if !in_place {
        conversion.check_outputs(&scan.items)?;
        conversion.check_leftovers(&scan.items)?;
    }
    // Verify all checksums before the first write. Otherwise a damaged file could stop an in-place
    // conversion halfway, leaving some files for the old mesh and some for the new one.
    parallel::map_jobs(&scan.items, CacheFile::verify)?;
    conversion.check_rounding(&tasks)?;

    let mut folders = conversion.lock(&scan, &tasks, own_writer)?;
    match &tasks[..] {
        [task] if is_single_file => conversion.write_single_file(task, &mut folders)?,
        _ => conversion.write_in_groups(&tasks, &mut folders)?,
    }
    folders.close()?;
    conversion.warn_if_nothing_moved(&tasks)?;
    Ok(tasks.len())
}

impl Conversion<'_> {
    /// Makes `path` relative to the input folder.
    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.input).unwrap_or(path)
    }

    /// Plans each file from its header alone, so that an impossible conversion fails before
    /// anything is written.
    fn plan<'i>(&self, items: &'i [CacheFile]) -> Result<Vec<Task<'i>>> {
        // First check all files for fusing or splitting that ties them to the old mesh. That error
        // is more useful than a later error about a shape that does not fit.
        let mut bound = Vec::new();
        for item in items {
            let is_bound = self.to.map_or(Ok(false), |to| is_bound_to_mesh(item, to));
            bound.push(is_bound.map_err(|error| error.in_file(&*item.path))?);
        }
        let mut tasks = Vec::new();
        for (item, is_bound) in items.iter().zip(bound) {
            cancel::check()?;
            let source = SourceFile::new(&item.path)?;
            let tensor = TensorFile::open(&item.path)?.tensor;
            let has_mesh = |to: &Remesh| to.shard_dims.is_none() && tensor.mesh() == to.mesh;
            let is_on_mesh = is_bound || self.to.is_some_and(has_mesh);
            let movement = self
                .to
                .filter(|_| !is_on_mesh)
                .map_or(Ok(None), |to| to.plan(item, &tensor, self.is_single_file));
            let movement = movement.map_err(|error| error.in_file(&*item.path))?;
            tasks.push(Task { item, source, listing: self.listing(item)?, movement, is_on_mesh });
        }
        Ok(tasks)
    }

    fn listing(&self, item: &CacheFile) -> Result<Option<Listing>> {
        if self.is_single_file {
            return Ok(existing_listing(self.output, &self.manifests));
        }
        names::check_no_link(self.output, self.relative(&item.path))?;
        let mut listing = if item.has_manifest {
            let folder = self.output.join(self.relative(&item.cache));
            Some(Listing { folder, name: item.name.clone() })
        } else {
            existing_listing(&self.output.join(self.relative(&item.path)), &self.manifests)
        };
        // Always refer to the output folder by the same path. Otherwise it would be locked twice,
        // under two names.
        if let Some(Listing { folder, .. }) = &mut listing
            && files::same_file(folder, self.output)
        {
            *folder = self.output.to_owned();
        }
        Ok(listing)
    }

    /// Fails if an output file would overwrite an input file. This can happen if the output folder
    /// contains the input folder, or if an input is a link into the output folder.
    ///
    /// An output that is a link is harmless, because the link is replaced and not its target.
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
            names::check_replaceable(&path)?;
        }
        Ok(())
    }

    /// Fails if the output folder has files that this run would not replace, and that may have been
    /// made from other weights.
    ///
    /// Unlike packing, a conversion has no checkpoint to compare such files with. It can only
    /// compare the manifest records of the input and the output.
    fn check_leftovers(&self, items: &[CacheFile]) -> Result<()> {
        if !self.output.is_dir() {
            return Ok(());
        }
        let written: BTreeSet<_> =
            items.iter().map(|item| self.output.join(self.relative(&item.path))).collect();
        let folders: BTreeSet<_> =
            written.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let mut earlier = CacheScan::new(self.output, Some(self.input))?.items;
        earlier.retain(|item| folders.contains(&*item.cache) && names::split(&item.name).is_some());
        let stays = |item: &&CacheFile| !written.contains(&item.path) && !item.is_empty_kv_cache();
        let left: Vec<_> = earlier.iter().filter(stays).collect();
        if left.is_empty() {
            return Ok(());
        }

        let stem = |path: &Path| Some(names::split(&path.to_string_lossy())?.0.to_owned());
        let stems: BTreeSet<_> = written.iter().map(|path| stem(path)).collect();
        let shares_a_name = earlier.iter().any(|item| stems.contains(&stem(&item.path)));
        let is_traceable =
            items.iter().chain(left.iter().copied()).all(|item| item.record.is_some());
        if of_other_values(&earlier, items).is_empty() && (is_traceable || !shares_a_name) {
            return Ok(());
        }
        let left: Vec<_> = left.into_iter().map(|item| item.name.clone()).collect();
        let error = error!(
            Overwrite,
            "this cache may be of other weights, and stale files would stay: {}; remove it first, \
             or choose another output",
            first_few(&left, ", ")
        );
        Err(error.in_file(self.output))
    }

    /// If rounding is not allowed, tries out in memory each move that might round values. A move
    /// that does round then fails before the first write.
    fn check_rounding(&self, tasks: &[Task]) -> Result<()> {
        let may_fail = |task: &&Task| {
            self.to
                .zip(task.movement.as_ref())
                .is_some_and(|(to, movement)| movement.regroups && !to.allows_rounding)
        };
        for task in tasks.iter().filter(may_fail) {
            cancel::check()?;
            self.converted(task)?;
        }
        Ok(())
    }

    /// Warns if a new mesh was given but no file moved to it.
    fn warn_if_nothing_moved(&self, tasks: &[Task]) -> Result<()> {
        let stays = |task: &Task| task.movement.is_none() && !task.is_on_mesh;
        if self.to.is_none() || !tasks.iter().all(stays) {
            return Ok(());
        }
        warn(format_args!(
            "{}: every tensor is for one device, and stays so; give shard dimensions to split them \
             (--shard-dims, or shard_dims= in Python)",
            self.input.display()
        ))
    }

    /// Locks each folder that the run changes. Folders that are rewritten in full are also marked
    /// as unfinished.
    fn lock(
        &self,
        scan: &CacheScan,
        tasks: &[Task],
        mut own_writer: Option<ManifestWriter>,
    ) -> Result<Folders> {
        // Each folder to lock, and whether this run rewrites the whole cache in that folder.
        let mut wanted = BTreeMap::new();
        if !self.is_single_file {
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
            *wanted.entry(folder.clone()).or_default() |=
                !self.is_single_file && task.item.has_manifest;
        }
        let mut folders = BTreeMap::new();
        for (folder, &is_whole) in &wanted {
            let mut writer = match own_writer.take_if(|_| folder == self.output) {
                Some(writer) => writer,
                None => ManifestWriter::open(folder)?,
            };
            writer.keeps_manifest = listed.contains(folder) || folder.join(MANIFEST).exists();
            if let ([description], None) = (&scan.descriptions[..], self.to) {
                writer.manifest.description = Some(description.clone());
            }
            let final_state = if is_whole { FolderState::Complete } else { writer.manifest.state };
            folders.insert(folder.clone(), Locked { writer, final_state });
        }
        // Folders are marked as unfinished only after all are locked, so that failing to lock one
        // leaves the others unchanged. A cache in which only some files are rewritten is not
        // marked: on a retry, the conversion could not tell whether it or another run had left the
        // mark.
        for (_, Locked { writer, .. }) in folders.iter_mut().filter(|(folder, _)| wanted[*folder]) {
            writer.begin_conversion(self.in_place)?;
        }
        Ok(Folders(folders))
    }

    /// Returns the task's tensor on the new mesh, and the file's updated record if there is a
    /// record.
    fn converted(&self, task: &Task) -> Result<(Tensor, Option<Record>)> {
        let path = &*task.item.path;
        let tensor = Tensor::from_bytes(task.source.load()?, Some(path))?;
        let mut record = task.item.record.clone();
        let Some((to, Move { dims, regroups })) = self.to.zip(task.movement.as_ref()) else {
            return Ok((tensor, record));
        };
        let moved = to.apply(&tensor, dims).map_err(|error| error.in_file(path))?;
        if let Some(Record { settings, error, .. }) = &mut record {
            settings.mesh = to.mesh.clone();
            settings.shard_dims = dims.clone();
            // If the move regroups block floats, a fresh packing for this mesh could give other
            // values. Clearing the record's `error` makes the next `pack` write the file again.
            *error = error.filter(|_| !regroups);
        }
        Ok((moved, record))
    }

    /// Writes the new contents of one file. Returns the updated record, if the input had a record.
    fn write(&self, task: &Task, file: &mut dyn Write) -> Result<Option<Record>> {
        let (tensor, mut record) = self.converted(task)?;
        let mut out = ChecksumWriter::new(file);
        tensor.write(&mut out)?;
        if let Some(record) = &mut record {
            (record.checksum, record.size) = out.finish();
        }
        Ok(record)
    }

    /// Writes the output when the input is a single file, so that `output` names a file too.
    fn write_single_file(&self, task: &Task, folders: &mut Folders) -> Result<()> {
        let mut record = None;
        files::save_file(self.output, |file| {
            record = self.write(task, file)?;
            folders.announce(task.listing.as_ref(), record.as_ref())?;
            folders.flush()
        })?;
        folders.list(task.listing.as_ref(), record, task.item.steps.clone());
        Ok(())
    }

    /// Writes the files of a folder in groups. The files of a group and their journal lines are
    /// flushed together, before any of those files is renamed.
    fn write_in_groups(&self, tasks: &[Task], folders: &mut Folders) -> Result<()> {
        let mut tasks = tasks.iter().peekable();
        while tasks.peek().is_some() {
            let mut group = Vec::new();
            let mut bytes = 0;
            while let Some(task) =
                tasks.next_if(|_| group.len() < MAX_GROUP && bytes < MAX_GROUP_BYTES)
            {
                cancel::check()?;
                let target = &*names::prepare(self.output, self.relative(&task.item.path))?;
                let mut partial =
                    Partial::new(target).map_err(|cause| Error::from(cause).in_file(target))?;
                let record =
                    self.write(task, partial.file()).map_err(|error| error.in_file(target))?;
                partial.start_flush();
                folders.announce(task.listing.as_ref(), record.as_ref())?;
                bytes += task.source.version().size();
                group.push((task, partial, record));
            }
            group.iter().try_for_each(|(_, partial, _)| partial.flush())?;
            folders.flush()?;
            for (task, partial, record) in group {
                partial.rename()?;
                folders.list(task.listing.as_ref(), record, task.item.steps.clone());
            }
        }
        Ok(())
    }
}

/// Where a manifest lists a file: the manifest's folder, and the file's name there.
struct Listing {
    folder: PathBuf,
    name: String,
}

/// Looks up `file` in the nearest manifest above it. Returns `None` if the file is not listed
/// there.
fn existing_listing(file: &Path, manifests: &ManifestCache) -> Option<Listing> {
    let (folder, name) = place_in_cache(file)?;
    let manifest = manifests.load(&folder).ok()??;
    manifest.files.contains_key(&name).then_some(Listing { folder, name })
}

/// A folder that this run has locked.
struct Locked {
    writer: ManifestWriter,
    /// The state to leave the folder in when this run ends.
    final_state: FolderState,
}

/// The folders that a run has locked. The methods do nothing for a file that has no listing.
struct Folders(BTreeMap<PathBuf, Locked>);

impl Folders {
    fn writer_of<'l>(
        &mut self,
        listing: Option<&'l Listing>,
    ) -> Option<(&mut ManifestWriter, &'l String)> {
        let Listing { folder, name } = listing?;
        Some((&mut self.0.get_mut(folder)?.writer, name))
    }

    /// Appends a file's new record to the journal. Call this after writing and before renaming.
    fn announce(&mut self, listing: Option<&Listing>, record: Option<&Record>) -> Result<()> {
        let listed = self.writer_of(listing).zip(record);
        listed.map_or(Ok(()), |((writer, name), record)| writer.announce(name, record))
    }

    /// Waits until the journals are on the disk.
    fn flush(&self) -> Result<()> {
        self.0.values().try_for_each(|locked| locked.writer.flush())
    }

    /// Sets a file's record and steps in its manifest. Call this after the file has been renamed.
    fn list(&mut self, listing: Option<&Listing>, record: Option<Record>, steps: Option<Input>) {
        let Some((writer, name)) = self.writer_of(listing) else { return };
        writer.manifest.files.remove(name);
        writer.manifest.files.extend(record.map(|record| (name.clone(), record)));
        writer.manifest.steps.remove(name);
        writer.manifest.steps.extend(steps.map(|steps| (name.clone(), steps)));
    }

    /// Saves the manifests, and ends the run.
    fn close(self) -> Result<()> {
        self.0.into_values().try_for_each(|locked| locked.writer.close(locked.final_state))
    }
}
