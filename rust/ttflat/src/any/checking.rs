//! Checks a file of any kind, or all the files below a folder.

use std::collections::HashSet;
use std::path::Path;

use ttflat_catalog::{Binary, OpenOptions, Revision};
use ttflat_support::sniff::Content;
use ttflat_support::{Error, Finding, Result, Severity, cancel, files};

use super::opening::{AnyFile, open_by};
use crate::batch::{Batch, MessageType};
use crate::cache::{Checkpoint, ManifestCache};
use crate::files::is_batch_file;

/// How to check a path.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions<'a> {
    /// The revision to read programs and descriptors with, in place of their own.
    pub revision: Option<Revision>,
    /// The checkpoint to compare tensor files with.
    pub against: Option<&'a Checkpoint>,
    /// The manifests that have been read so far. When checking the files of a cache one by one,
    /// pass the same value to each call, so that the cache's manifest is read only once.
    pub manifests: Option<&'a ManifestCache>,
}

impl<'a> CheckOptions<'a> {
    /// The default options: each file is read with its own revision, and no checkpoint is compared.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`revision`](Self::revision).
    pub fn with_revision(mut self, revision: impl Into<Option<Revision>>) -> Self {
        self.revision = revision.into();
        self
    }

    /// Sets [`against`](Self::against).
    pub fn with_checkpoint(mut self, checkpoint: impl Into<Option<&'a Checkpoint>>) -> Self {
        self.against = checkpoint.into();
        self
    }

    /// Sets [`manifests`](Self::manifests).
    pub fn with_manifests(mut self, manifests: &'a ManifestCache) -> Self {
        self.manifests = Some(manifests);
        self
    }
}

/// Returns what is wrong with a file, or with the files below a folder. An empty list means that no
/// problem was found.
///
/// A damaged file gives a finding. An error is returned only if `path` does not exist or the work
/// is cancelled. Tensor files are audited as a weight cache.
pub fn check_path(path: impl AsRef<Path>, options: &CheckOptions<'_>) -> Result<Vec<Finding>> {
    check_path_with(path, options, |_, _| Ok(()))
}

/// Like [`check_path`]. For a folder, `progress` is called with the number of files done and their
/// total, in which all tensor files count as one.
pub fn check_path_with(
    path: impl AsRef<Path>,
    options: &CheckOptions<'_>,
    progress: impl FnMut(usize, usize) -> Result<()>,
) -> Result<Vec<Finding>> {
    let path = path.as_ref();
    let metadata = path.metadata().map_err(|cause| Error::from(cause).in_file(path))?;
    if metadata.is_dir() {
        check_folder(path, options, progress)
    } else {
        check_file(path, options)
    }
}

/// Like [`check_path`], for a program or descriptor that is already open.
pub fn check_binary(binary: &Binary, options: &CheckOptions<'_>) -> Result<Vec<Finding>> {
    let mut findings = match crate::check::findings(binary) {
        Ok(findings) => findings,
        Err(error) => vec![Finding::from_failure(error)?],
    };
    findings.extend(not_compared(options));
    Ok(findings.into_iter().map(|finding| finding.in_file(binary.path())).collect())
}

/// Like [`check_path`], for a batch. A revision in the options must have the batch's layout.
pub fn check_batch(batch: &Batch, options: &CheckOptions<'_>) -> Result<Vec<Finding>> {
    let mut findings = crate::check::batch_findings(batch)?;
    let own = batch.message_type();
    let named = options.revision.map(|revision| MessageType::new(own.def().name, Some(revision)));
    if let Some(Err(error)) = named.map(|named| named?.accept(own)) {
        findings.push(Finding::new(Severity::Error, "revision", error));
    }
    findings.extend(not_compared(options));
    Ok(findings)
}

fn not_compared(options: &CheckOptions<'_>) -> Option<Finding> {
    let text = "only tensor files are compared with a checkpoint";
    options.against.map(|_| Finding::new(Severity::Error, "not-compared", text))
}

fn check_file(path: &Path, options: &CheckOptions<'_>) -> Result<Vec<Finding>> {
    // A file with an unknown schema normally opens with a warning. The check reports that as the
    // `outline` finding instead, so the file is opened without the warning.
    let open_options = OpenOptions { revision: options.revision, verify: true };
    match open_by(path, |bytes| Binary::without_warning(bytes, Some(path), open_options)) {
        Ok(AnyFile::Binary(binary)) => check_binary(&binary, options),
        Ok(AnyFile::Batch(batch)) => {
            Ok(check_batch(&batch, options)?.into_iter().map(|found| found.in_file(path)).collect())
        }
        Ok(AnyFile::Tensor(_)) => cache_findings(path, options),
        Err(error) => Ok(vec![Finding::from_failure(error)?.in_file(path)]),
    }
}

fn check_folder(
    folder: &Path,
    options: &CheckOptions<'_>,
    mut progress: impl FnMut(usize, usize) -> Result<()>,
) -> Result<Vec<Finding>> {
    let walk = files::walk(folder, None)?;
    let mut findings = Vec::new();
    let own: Vec<_> =
        walk.files.iter().filter(|path| is_named_as_binary(path) || is_batch_file(path)).collect();
    let has_tensors = walk.files.iter().any(|path| is_named_as_tensor(path));
    let total = own.len() + usize::from(has_tensors);
    for (done, path) in own.iter().enumerate() {
        progress(done, total)?;
        cancel::check()?;
        findings.extend(check_file(path, &options.with_checkpoint(None))?);
    }
    if has_tensors {
        progress(own.len(), total)?;
    }
    findings.extend(cache_findings(folder, options)?);
    progress(total, total)?;

    // The cache audit above also reports paths that the walk skipped, but only those that could be
    // tensor files. Replace those findings with a list that covers program files too.
    let skipped = walk.findings(|path| {
        is_named_as_binary(path) || is_named_as_tensor(path) || is_batch_file(path)
    });
    let paths: HashSet<_> = skipped.iter().map(|finding| &finding.file).collect();
    findings.retain(|finding| !paths.contains(&finding.file));
    findings.extend(skipped);

    if !has_tensors && own.is_empty() {
        let text = "there is no .ttnn, .ttm, .ttsys, .tensorbin or batch file here";
        findings.push(Finding::new(Severity::Error, "empty-folder", text).in_file(folder));
    } else if !has_tensors && options.against.is_some() {
        let text = "there is no tensor file here to compare with the checkpoint";
        findings.push(Finding::new(Severity::Error, "not-compared", text).in_file(folder));
    }
    Ok(findings)
}

fn cache_findings(path: &Path, options: &CheckOptions<'_>) -> Result<Vec<Finding>> {
    ttflat_cache::audit_with(
        path,
        options.against,
        options.manifests.unwrap_or(&ManifestCache::default()),
    )
}

fn is_named_as_binary(path: &Path) -> bool {
    crate::files::kind_by_name(path).is_some()
}

fn is_named_as_tensor(path: &Path) -> bool {
    Content::by_name(path) == Some(Content::Tensor)
}
