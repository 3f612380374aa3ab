//! Finds the tensor files under a path, and what manifests say about them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ttflat_support::{Error, Result, error, files};

use crate::digest::checksum;
use crate::names::{SUFFIX, has_suffix};
use crate::{Control, Finding, MANIFEST, Manifest, Record, Severity};

const HALF_CONVERTED: &str = "half-converted";

/// A tensor file.
#[derive(Debug)]
pub(crate) struct Item {
    pub path: PathBuf,
    /// The folder of the nearest manifest; without one, the file's own folder.
    pub cache: PathBuf,
    /// Its path from there, or from the folder that was surveyed, with `/` between the parts.
    pub name: String,
    pub has_manifest: bool,
    pub record: Option<Record>,
}

#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub items: Vec<Item>,
    /// What is wrong with the manifests, and with the folder as a whole.
    pub findings: Vec<Finding>,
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

impl Survey {
    /// Looks through a folder and all below it, or at one file.
    pub fn new(path: &Path) -> Result<Self> {
        let metadata = path.metadata().map_err(|cause| Error::from(cause).in_file(path))?;
        let mut survey = Self::default();
        if metadata.is_dir() {
            survey.walk(path);
            return Ok(survey);
        }
        let parent = path.parent().unwrap_or(path);
        let listed = enclosing(path).and_then(|(cache, name)| {
            let record = survey.load(&cache)?.files.remove(&name)?;
            Some((cache, name, Some(record)))
        });
        let (cache, name, record) =
            listed.unwrap_or((parent.into(), name_from(parent, path), None));
        let has_manifest = record.is_some();
        survey.items.push(Item { path: path.into(), cache, name, has_manifest, record });
        Ok(survey)
    }

    fn load(&mut self, folder: &Path) -> Option<Manifest> {
        let report = |error| self.findings.push(Finding::failure("manifest", folder, &error));
        Manifest::load(folder).map_err(report).ok()?
    }

    fn walk(&mut self, root: &Path) {
        let (mut manifests, mut paths) = (BTreeMap::new(), Vec::new());
        for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(cause) => {
                    let (path, cause) = (cause.path().unwrap_or(root), cause.io_error());
                    let text = cause.map(ToString::to_string).unwrap_or_default();
                    self.findings.push(Finding::error("unreadable", path, text));
                    continue;
                }
            };
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            // ttnn's earlier format is found too, so that it is reported rather than passed over.
            let is_early = name.ends_with(".bin") && name.contains("_dtype_");
            if entry.depth() == 0 || entry.file_type().is_dir() {
                manifests.extend(self.load(path).map(|manifest| (path.to_owned(), manifest)));
            } else if files::is_partial(&name) {
                let text = "a write was cut short or is under way; the next pack removes this file";
                self.findings.push(Finding::warning("partial-file", path, text));
            } else if (has_suffix(&name, SUFFIX) || is_early) && !name.starts_with("._") {
                paths.push(path.to_owned());
            }
        }
        // A part of a cache still has its checksums, in the manifest above it.
        let above = if manifests.contains_key(root) { None } else { enclosing(&root.join("_")) };
        let mut above = above.and_then(|(cache, name)| {
            Some((name.strip_suffix('_')?.to_owned(), Manifest::load(&cache).ok()??))
        });
        for path in paths {
            let owner = path.ancestors().find(|folder| manifests.contains_key(*folder));
            let name = name_from(owner.unwrap_or(root), &path);
            let record = match owner {
                Some(owner) => manifests.get_mut(owner).and_then(|own| own.files.remove(&name)),
                None => (above.as_mut())
                    .and_then(|(prefix, outer)| outer.files.remove(&format!("{prefix}{name}"))),
            };
            let cache = owner.or(path.parent()).unwrap_or(root).to_owned();
            let has_manifest = owner.is_some();
            self.items.push(Item { path, cache, name, has_manifest, record });
        }
        for (cache, manifest) in manifests {
            if manifest.converting {
                let text = "a conversion of this cache has not finished; run it again";
                self.findings.push(Finding::error(HALF_CONVERTED, &cache.join(MANIFEST), text));
            } else if !manifest.complete {
                let text = "the run that was writing this cache has not finished; run it again";
                self.findings.push(Finding::error("unfinished", &cache.join(MANIFEST), text));
            }
            for (name, record) in manifest.files {
                let path = cache.join(&name);
                if path.symlink_metadata().is_ok() {
                    let (cache, record) = (cache.clone(), Some(record));
                    self.items.push(Item { path, cache, name, has_manifest: true, record });
                } else if !record.leftover {
                    let text = "the manifest lists this file, but it is not there";
                    self.findings.push(Finding::error("missing", &path, text));
                }
            }
        }
    }

    /// The files, for work that must not pass damage on as if it were sound.
    pub fn sound(path: &Path) -> Result<Vec<Item>> {
        let Self { items, findings } = Self::new(path)?;
        // Each file of a half-converted cache is sound, whichever mesh it is for.
        let is_fatal =
            |found: &&Finding| found.severity == Severity::Error && found.rule != HALF_CONVERTED;
        if let Some(found) = findings.iter().find(is_fatal) {
            return Err(error!(Format, "{}", found.message).in_file(&*found.file));
        }
        match items.is_empty() {
            true => Err(error!(Format, "expected {SUFFIX} files, found none").in_file(path)),
            false => Ok(items),
        }
    }
}

impl Item {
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

    /// The name of the tensor, as far as it is known.
    pub fn tensor(&self) -> &str {
        match (&self.record, crate::names::split(&self.name)) {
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
