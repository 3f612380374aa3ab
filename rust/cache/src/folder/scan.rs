//! Finds the tensor files under a path, and what manifests say about them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ttflat_support::warnings::warn;
use ttflat_support::{Error, Result, Severity, error, files};

use super::manifest::{FolderState, JOURNAL, Manifest, ManifestCache, Record};
use crate::checkpoint::steps::Input;
use crate::digest::checksum;
use crate::names::{self, MANIFEST, SUFFIX, has_suffix};
use crate::report::{CacheFinding, CacheRule};
use crate::tiles::TensorFile;

/// A tensor file that a scan found, and what its manifest says about it.
#[derive(Debug)]
pub(crate) struct CacheFile {
    pub path: PathBuf,
    /// The folder of the nearest manifest. If there is none, the file's own folder.
    pub cache: PathBuf,
    /// The file's path with `/` as the separator. It is relative to the manifest's folder, or to
    /// the scanned folder if there is no manifest.
    pub name: String,
    pub has_manifest: bool,
    pub record: Option<Record>,
    /// The recipe's steps that made the file, if there were any.
    pub steps: Option<Input>,
}

#[derive(Debug, Default)]
pub(crate) struct CacheScan {
    pub items: Vec<CacheFile>,
    /// What is wrong with the manifests, and with the folder as a whole.
    pub findings: Vec<CacheFinding>,
    /// The folders that have the journal of an unfinished conversion, and no manifest.
    pub journals: Vec<PathBuf>,
    pub descriptions: Vec<String>,
}

/// Joins the components of `path` with `/`, as paths are written in a manifest.
fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn name_from(folder: &Path, path: &Path) -> String {
    slashed(path.strip_prefix(folder).unwrap_or(path))
}

/// Finds the nearest folder at or above `folder` that has a manifest. Returns that cache folder,
/// and the path of `folder` relative to it.
fn cache_above(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let folder = folder.canonicalize().ok()?;
    let cache = folder.ancestors().find(|above| above.join(MANIFEST).exists())?;
    Some((cache.to_owned(), folder.strip_prefix(cache).ok()?.to_owned()))
}

/// The nearest folder above `file` that has a manifest, and the path of `file` relative to that
/// folder.
pub(crate) fn place_in_cache(file: &Path) -> Option<(PathBuf, String)> {
    let (cache, below) = cache_above(std::path::absolute(file).ok()?.parent()?)?;
    Some((cache, slashed(&below.join(file.file_name()?))))
}

fn is_tensor_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // Files in ttnn's earlier `.bin` format count too, so that they are reported and not ignored.
    has_suffix(&name, SUFFIX) || (name.ends_with(".bin") && name.contains("_dtype_"))
}

/// Returns the `files` that conflict with `reference`. Two files conflict if their records name the
/// same source tensor but have different digests of its values.
pub(crate) fn of_other_values<'a>(
    files: impl IntoIterator<Item = &'a CacheFile>,
    reference: impl IntoIterator<Item = &'a CacheFile>,
) -> Vec<&'a CacheFile> {
    let files = Vec::from_iter(files);
    let reference = reference.into_iter().filter(|_| !files.is_empty());
    let digests: BTreeMap<_, _> = reference.flat_map(CacheFile::digests).collect();
    let differs =
        |(key, digest): &(String, &str)| digests.get(key).is_some_and(|now| now != digest);
    files.into_iter().filter(|item| item.digests().iter().any(differs)).collect()
}

impl CacheScan {
    /// Scans one file, or a folder and everything below it except the folder `output`.
    pub fn new(path: &Path, output: Option<&Path>) -> Result<Self> {
        Self::with_manifests(path, output, &ManifestCache::default())
    }

    /// Like [`Self::new`]. If `path` is a single file, its manifest is loaded through `manifests`.
    pub fn with_manifests(
        path: &Path,
        output: Option<&Path>,
        manifests: &ManifestCache,
    ) -> Result<Self> {
        let metadata = path.metadata().map_err(|cause| Error::from(cause).in_file(path))?;
        let mut scan = Self::default();
        if metadata.is_dir() {
            scan.walk(path, output)?;
            return Ok(scan);
        }
        let parent = path.parent().unwrap_or(path);
        let mut file = CacheFile {
            path: path.into(),
            cache: parent.into(),
            name: name_from(parent, path),
            has_manifest: false,
            record: None,
            steps: None,
        };
        if let Some((cache, name)) = place_in_cache(path) {
            match manifests.load(&cache) {
                Ok(Some(manifest)) if manifest.files.contains_key(&name) => {
                    let record = manifest.files.get(&name).cloned();
                    let steps = manifest.steps.get(&name).cloned();
                    file = CacheFile { cache, name, has_manifest: true, record, steps, ..file };
                }
                Ok(_) => {}
                Err(error) => scan.findings.push(CacheRule::Manifest.failure(&cache, &error)),
            }
        }
        scan.items.push(file);
        Ok(scan)
    }

    /// Reports an unfinished run, unless `state` is `Complete`. `marker` is the manifest or journal
    /// that records the state.
    fn report_state(&mut self, marker: &Path, state: FolderState) {
        let (rule, what) = match state {
            FolderState::Complete => return,
            FolderState::Unfinished => {
                (CacheRule::Unfinished, "the run that was writing this cache")
            }
            FolderState::Converting => (CacheRule::HalfConverted, "a conversion of this cache"),
        };
        self.findings.push(rule.error(marker, format!("{what} has not finished; run it again")));
    }

    fn walk(&mut self, root: &Path, output: Option<&Path>) -> Result<()> {
        let walk = files::walk(root, output)?;
        for found in walk.findings(is_tensor_file) {
            // The walk gives an error for an unreadable path, and a note for a link that it
            // skipped.
            let rule = if found.severity == Severity::Error {
                CacheRule::Unreadable
            } else {
                CacheRule::Skipped
            };
            self.findings.push(rule.finding(
                found.severity,
                &found.file.unwrap_or_default(),
                found.message,
            ));
        }
        for path in &walk.partial {
            let text = "a write was cut short or is under way; the next pack removes this file";
            self.findings.push(CacheRule::PartialFile.warning(path, text));
        }
        let mut manifests = BTreeMap::new();
        for folder in walk.folders {
            match Manifest::load(&folder) {
                Ok(Some(manifest)) => {
                    self.descriptions.extend(manifest.description.clone());
                    manifests.insert(folder, manifest);
                }
                Ok(None) => {
                    let state = FolderState::from_journal(&folder);
                    if state != FolderState::Complete {
                        self.report_state(&folder.join(JOURNAL), state);
                        self.journals.push(folder);
                    }
                }
                Err(error) => self.findings.push(CacheRule::Manifest.failure(&folder, &error)),
            }
        }
        // A journal without a manifest in a parent folder means that a conversion of that folder
        // has not finished, so the files below `root` cannot be trusted either.
        for folder in root.canonicalize().unwrap_or_default().ancestors().skip(1) {
            if !manifests.contains_key(root)
                && folder.join(JOURNAL).exists()
                && !folder.join(MANIFEST).exists()
            {
                self.report_state(&folder.join(JOURNAL), FolderState::Unfinished);
            }
        }
        // If `root` is a subfolder of a cache, its files are listed in that cache's manifest.
        let above = if manifests.contains_key(root) { None } else { cache_above(root) };
        let mut above =
            above.and_then(|(cache, below)| Some((below, Manifest::load(&cache).ok()??)));
        for path in walk.files {
            if !is_tensor_file(&path) {
                continue;
            }
            let owner = path.ancestors().find(|folder| manifests.contains_key(*folder));
            let name = name_from(owner.unwrap_or(root), &path);
            let listing = match owner {
                Some(owner) => manifests.get_mut(owner).map(|own| (own, name.clone())),
                None => above.as_mut().map(|(below, outer)| (outer, slashed(&below.join(&name)))),
            };
            let (record, steps) = match listing {
                Some((manifest, key)) => (manifest.files.remove(&key), manifest.steps.remove(&key)),
                None => (None, None),
            };
            let cache = owner.or(path.parent()).unwrap_or(root).to_owned();
            let has_manifest = owner.is_some();
            self.items.push(CacheFile { path, cache, name, has_manifest, record, steps });
        }
        for (cache, manifest) in manifests {
            self.report_state(&cache.join(MANIFEST), manifest.state);
            for (name, record) in manifest.files {
                let path = cache.join(&name);
                if path.symlink_metadata().is_ok() {
                    let steps = manifest.steps.get(&name).cloned();
                    self.items.push(CacheFile {
                        path,
                        cache: cache.clone(),
                        name,
                        has_manifest: true,
                        record: Some(record),
                        steps,
                    });
                } else if !record.leftover {
                    let text = "the manifest lists this file, but it is not there";
                    self.findings.push(CacheRule::Missing.error(&path, text));
                }
            }
        }
        self.report_stale();
        Ok(())
    }

    /// Reports files left from earlier runs whose source values differ from those of the last run.
    fn report_stale(&mut self) {
        let mut caches = BTreeMap::<_, Vec<_>>::new();
        for item in &self.items {
            caches.entry(&item.cache).or_default().push(item);
        }
        let text = "left from an earlier run, and made from other values than the last run packed; \
                    delete it, or pack again with --stale remove";
        for items in caches.into_values() {
            let (current, earlier): (Vec<_>, Vec<_>) =
                items.iter().partition(|item| item.is_current());
            for item in of_other_values(earlier, current) {
                self.findings.push(CacheRule::Stale.error(&item.path, text));
            }
        }
    }

    /// Turns findings into an error or warnings, for callers that cannot return findings. Fails
    /// with the first error for which `is_fatal` is true, and otherwise warns of skipped links.
    pub fn fail_on(&self, is_fatal: impl Fn(&CacheFinding) -> bool) -> Result<()> {
        let mut errors = self.findings.iter().filter(|found| found.severity == Severity::Error);
        if let Some(found) = errors.find(|found| is_fatal(found)) {
            return Err(error!(Format, "{}", found.message).in_file(&*found.file));
        }
        for found in self.findings.iter().filter(|found| found.rule == CacheRule::Skipped) {
            warn(format_args!("{}: skipped: {}", found.file.display(), found.message))?;
        }
        Ok(())
    }

    /// Like [`Self::new`], but fails if the scan finds an error or no files. Use this before
    /// copying values, so that damage is not passed on to a new file that looks valid.
    pub fn sound_files(path: &Path, output: Option<&Path>) -> Result<Self> {
        let scan = Self::new(path, output)?;
        // A half-converted cache is accepted, since each file is valid for one of the two meshes.
        scan.fail_on(|found| found.rule != CacheRule::HalfConverted)?;
        scan.non_empty(path)
    }

    /// Fails if this scan of `path` found no tensor file.
    pub fn non_empty(self, path: &Path) -> Result<Self> {
        if self.items.is_empty() {
            return Err(error!(Format, "expected {SUFFIX} files, found none").in_file(path));
        }
        Ok(self)
    }
}

impl CacheFile {
    /// Checks the file against the checksum in its record. A file with no record passes.
    pub fn verify(&self) -> Result<()> {
        let Some(Record { checksum: expected, .. }) = &self.record else { return Ok(()) };
        match checksum(&self.path)? {
            found if found == *expected => Ok(()),
            found => Err(error!(
                Format,
                "damaged or replaced: expected the checksum {expected}, found {found}"
            )
            .in_file(&*self.path)),
        }
    }

    /// Whether a transform made the file's values.
    pub fn is_from_transform(&self) -> bool {
        self.steps.is_none() && self.record.as_ref().is_some_and(|record| record.source.transformed)
    }

    /// Whether the file could be a KV cache, which model code saves in the same folder as its
    /// weights. Such a file has no record, and has "cache" in its name.
    pub fn may_be_kv_cache(&self) -> bool {
        self.record.is_none()
            && self.path.file_name().is_some_and(|name| name.to_string_lossy().contains("cache"))
    }

    /// Whether the file is a model's KV cache that holds only zeros. Such a file suits any weights.
    pub fn is_empty_kv_cache(&self) -> bool {
        let sums = || TensorFile::open(&self.path).and_then(|mut file| file.scan());
        self.may_be_kv_cache() && sums().is_ok_and(|sums| sums.is_all_zero())
    }

    /// The digests in the file's record. Each comes with a key that identifies the hashed array, so
    /// that digests under the same key can be compared.
    fn digests(&self) -> Vec<(String, &str)> {
        let Some(Record { source, input_digest, .. }) = &self.record else { return Vec::new() };
        let key = format!("{:?} after {:?}", source.name, self.steps);
        if !self.is_from_transform() {
            return vec![(key, &source.digest)];
        }
        let stem = names::split(&self.name).map_or(&*self.name, |parts| parts.0);
        let result = (format!("the transform's result for {stem}"), &*source.digest);
        input_digest.as_deref().map(|digest| (key, digest)).into_iter().chain([result]).collect()
    }

    /// The name of the tensor in this file. This is the name in the checkpoint if the file has a
    /// record and no step rearranged the values. Otherwise it is the file's cache name.
    pub fn tensor(&self) -> &str {
        let is_rearranged = self.steps.as_ref().is_some_and(|steps| !steps.keeps_order());
        match (self.record.as_ref().filter(|_| !is_rearranged), names::split(&self.name)) {
            (Some(record), _) => &record.source.name,
            (None, Some((stem, ..))) => stem,
            (None, None) => self.bare_name(),
        }
    }

    pub fn bare_name(&self) -> &str {
        self.name.strip_suffix(SUFFIX).unwrap_or(&self.name)
    }

    /// Whether the manifest lists the file as made or kept by the last run.
    pub fn is_current(&self) -> bool {
        self.record.as_ref().is_some_and(|record| !record.leftover)
    }
}
