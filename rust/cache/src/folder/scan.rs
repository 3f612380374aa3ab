//! Finds the tensor files under a path, and what manifests say about them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ttflat_support::{Error, Result, error, files, warnings};

use super::manifest::JOURNAL;
use super::writer::CONVERTING;
use crate::array::digest::checksum;
use crate::checkpoint::steps::Input;
use crate::names::{SUFFIX, has_suffix};
use crate::tiles::file::TensorFile;
use crate::{Control, Finding, MANIFEST, Manifest, Record, Severity, finding};

const HALF_CONVERTED: &str = "half-converted";

/// A tensor file.
#[derive(Debug)]
pub(crate) struct CacheFile {
    pub path: PathBuf,
    /// The folder of the nearest manifest; without one, the file's own folder.
    pub cache: PathBuf,
    /// Its path from there, or from the folder that was scanned, with `/` between the parts.
    pub name: String,
    pub has_manifest: bool,
    pub record: Option<Record>,
    /// The steps of a recipe that made it.
    pub steps: Option<Input>,
}

#[derive(Debug, Default)]
pub(crate) struct CacheScan {
    pub items: Vec<CacheFile>,
    /// What is wrong with the manifests, and with the folder as a whole.
    pub findings: Vec<Finding>,
    /// The folders that have the journal of an unfinished conversion, and no manifest.
    pub journals: Vec<PathBuf>,
    pub descriptions: Vec<String>,
}

fn name_from(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

/// The folder of the nearest manifest above `file`, and the file's name in it.
pub(crate) fn enclosing(file: &Path) -> Option<(PathBuf, String)> {
    let parent = std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
    let folder = parent.ancestors().find(|folder| folder.join(MANIFEST).exists())?;
    Some((folder.to_owned(), name_from(folder, &parent.join(file.file_name()?))))
}

fn is_tensor_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // ttnn's earlier format is found too, so that it is reported rather than passed over.
    has_suffix(&name, SUFFIX) || (name.ends_with(".bin") && name.contains("_dtype_"))
}

/// Those of `files` whose records show that they were made from other values than `reference` was.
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
    /// Looks at one file, or through a folder and all below it but for the folder `output`.
    pub fn new(path: &Path, output: Option<&Path>) -> Result<Self> {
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
        if let Some((cache, name)) = enclosing(path) {
            match Manifest::load_shared(&cache) {
                Ok(Some(manifest)) if manifest.files.contains_key(&name) => {
                    let record = manifest.files.get(&name).cloned();
                    let steps = manifest.steps.get(&name).cloned();
                    file = CacheFile { cache, name, has_manifest: true, record, steps, ..file };
                }
                Ok(_) => {}
                Err(error) => scan.findings.push(finding::failure("manifest", &cache, &error)),
            }
        }
        scan.items.push(file);
        Ok(scan)
    }

    fn report_unfinished(&mut self, marker: &Path, is_in_place: bool) {
        self.findings.push(if is_in_place {
            finding::error(
                HALF_CONVERTED,
                marker,
                "a conversion of this cache has not finished; run it again",
            )
        } else {
            finding::error(
                "unfinished",
                marker,
                "the run that was writing this cache has not finished; run it again",
            )
        });
    }

    fn walk(&mut self, root: &Path, output: Option<&Path>) -> Result<()> {
        let walk = files::walk(root, output)?;
        self.findings.extend(walk.findings(is_tensor_file));
        for path in &walk.partial {
            let text = "a write was cut short or is under way; the next pack removes this file";
            self.findings.push(finding::warning("partial-file", path, text));
        }
        let mut manifests = BTreeMap::new();
        for folder in walk.folders {
            match Manifest::load(&folder) {
                Ok(Some(manifest)) => {
                    self.descriptions.extend(manifest.description.clone());
                    manifests.insert(folder, manifest);
                }
                Ok(None) => {
                    if let Ok(journal) = files::load_regular(&folder.join(JOURNAL)) {
                        self.report_unfinished(&folder.join(JOURNAL), journal == CONVERTING);
                        self.journals.push(folder);
                    }
                }
                Err(error) => self.findings.push(finding::failure("manifest", &folder, &error)),
            }
        }
        // Nothing may be taken for sound in a part of a folder that is half converted.
        for folder in root.canonicalize().unwrap_or_default().ancestors().skip(1) {
            if !manifests.contains_key(root)
                && folder.join(JOURNAL).exists()
                && !folder.join(MANIFEST).exists()
            {
                self.report_unfinished(&folder.join(JOURNAL), false);
            }
        }
        // A part of a cache still has its checksums, in the manifest above it.
        let above = if manifests.contains_key(root) { None } else { enclosing(&root.join("_")) };
        let mut above = above.and_then(|(cache, name)| {
            Some((name.strip_suffix('_')?.to_owned(), Manifest::load(&cache).ok()??))
        });
        for path in walk.files {
            if !is_tensor_file(&path) {
                continue;
            }
            let owner = path.ancestors().find(|folder| manifests.contains_key(*folder));
            let name = name_from(owner.unwrap_or(root), &path);
            let listing = match owner {
                Some(owner) => manifests.get_mut(owner).map(|own| (own, name.clone())),
                None => above.as_mut().map(|(prefix, outer)| (outer, format!("{prefix}{name}"))),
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
            if !manifest.complete || manifest.converting {
                self.report_unfinished(&cache.join(MANIFEST), manifest.converting);
            }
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
                    self.findings.push(finding::error("missing", &path, text));
                }
            }
        }
        self.report_stale();
        Ok(())
    }

    /// Reports the files that an earlier run made from other values than the last run saw.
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
                self.findings.push(finding::error("stale", &item.path, text));
            }
        }
    }

    /// For work that reports no findings: fails at the first error that `is_fatal`, and names the
    /// links that were not followed.
    pub fn require(&self, is_fatal: impl Fn(&Finding) -> bool) -> Result<()> {
        let mut errors = self.findings.iter().filter(|found| found.severity == Severity::Error);
        if let Some(found) = errors.find(|found| is_fatal(found)) {
            return Err(error!(Format, "{}", found.message).in_file(found.file.as_deref()));
        }
        for skipped in self.findings.iter().filter(|found| found.rule == "skipped") {
            if let Some(file) = &skipped.file {
                warnings::warn(format_args!("{}: skipped: {}", file.display(), skipped.message))?;
            }
        }
        Ok(())
    }

    /// [`Self::new`] for work that must not pass damage on as if it were sound.
    pub fn sound_files(path: &Path, output: Option<&Path>) -> Result<Self> {
        let scan = Self::new(path, output)?;
        // Each file of a half-converted cache is sound, whichever mesh it is for.
        scan.require(|found| found.rule != HALF_CONVERTED)?;
        match scan.items.is_empty() {
            true => Err(error!(Format, "expected {SUFFIX} files, found none").in_file(path)),
            false => Ok(scan),
        }
    }
}

impl CacheFile {
    /// Compares the file with the manifest's checksum, if it has one.
    pub fn verify(&self, control: &Control) -> Result<()> {
        let Some(Record { checksum: expected, .. }) = &self.record else { return Ok(()) };
        match checksum(&self.path, control)? {
            found if found == *expected => Ok(()),
            found => Err(error!(
                Format,
                "damaged or replaced: expected the checksum {expected}, found {found}"
            )
            .in_file(&*self.path)),
        }
    }

    /// Whether a transform made its values.
    pub fn is_from_transform(&self) -> bool {
        self.steps.is_none() && self.record.as_ref().is_some_and(|record| record.source.transformed)
    }

    /// Whether it has no record, and is named as the KV cache that a model keeps among its weights.
    pub fn may_be_kv_cache(&self) -> bool {
        self.record.is_none()
            && self.path.file_name().is_some_and(|name| name.to_string_lossy().contains("cache"))
    }

    /// Whether it is a model's KV cache and holds only zeros, which suit any weights.
    pub fn is_empty_kv_cache(&self, control: &Control) -> bool {
        let sums = || TensorFile::open(&self.path).and_then(|mut file| file.scan(control));
        self.may_be_kv_cache() && sums().is_ok_and(|sums| sums.is_all_zero())
    }

    /// The digests in its record, each with a key that says of which array it is.
    fn digests(&self) -> Vec<(String, &str)> {
        let Some(Record { source, input_digest, .. }) = &self.record else { return Vec::new() };
        let key = format!("{:?} after {:?}", source.name, self.steps);
        if !self.is_from_transform() {
            return vec![(key, &source.digest)];
        }
        let stem = crate::names::split(&self.name).map_or(&*self.name, |parts| parts.0);
        let result = (format!("the transform's result for {stem}"), &*source.digest);
        input_digest.as_deref().map(|digest| (key, digest)).into_iter().chain([result]).collect()
    }

    /// The name of the tensor, as far as it is known.
    pub fn tensor(&self) -> &str {
        let is_rearranged = self.steps.as_ref().is_some_and(|steps| !steps.keeps_order());
        match (self.record.as_ref().filter(|_| !is_rearranged), crate::names::split(&self.name)) {
            (Some(record), _) => &record.source.name,
            (None, Some((stem, ..))) => stem,
            (None, None) => self.bare_name(),
        }
    }

    pub fn bare_name(&self) -> &str {
        self.name.strip_suffix(SUFFIX).unwrap_or(&self.name)
    }

    /// Whether the manifest lists it as made or kept by the last run.
    pub fn is_current(&self) -> bool {
        self.record.as_ref().is_some_and(|record| !record.leftover)
    }
}
