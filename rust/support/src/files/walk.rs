//! Finds the files in a folder.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use super::identity::FileId;
use super::partial::is_partial;
use crate::{Error, Finding, Result, Severity, cancel};

/// The contents of a folder, at every depth. Each list is sorted, and its paths start with the
/// folder's path.
#[derive(Debug, Default)]
pub struct Walk {
    /// The folder itself and those below it, each once however many links lead to it.
    pub folders: Vec<PathBuf>,
    /// Regular files, and links to them.
    pub files: Vec<PathBuf>,
    /// The partial files and staging folders of unfinished writes. Such a folder is not entered.
    pub partial: Vec<PathBuf>,
    /// The directory entries that the walk skipped, each with the reason. [`Walk::findings`]
    /// reports them.
    skipped: Vec<(PathBuf, SkipReason)>,
}

/// Why an entry of a folder was skipped.
#[derive(Debug)]
enum SkipReason {
    /// The entry links to a folder that is walked under another name, or to a parent of the root.
    Repeated,
    /// The entry is a link that leads nowhere.
    BrokenLink(io::Error),
    /// The entry is a pipe, a socket or a device.
    NotAFile,
    /// The entry is a folder that cannot be listed.
    Unreadable(io::Error),
}

/// Whether `path` is one of the `._*` files in which macOS keeps another file's attributes.
pub fn is_sidecar(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

/// The direct entries of `folder`, sorted and without macOS's sidecar files.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = entries(folder).map_err(|cause| Error::from(cause).in_file(folder))?;
    Ok(entries.iter().map(DirEntry::path).collect())
}

fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !is_sidecar(Path::new(&entry.file_name())));
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}

/// Finds everything below `root`, following links and ignoring sidecars.
///
/// `output` is a folder that the caller writes to. It is left out, unless it is `root` itself.
pub fn walk(root: &Path, output: Option<&Path>) -> Result<Walk> {
    let in_root = |cause| Error::from(cause).in_file(root);
    let root_id = FileId::of(root).map_err(in_root)?;
    let output = output.and_then(|output| FileId::of(output).ok()).filter(|id| *id != root_id);
    // Mark the folders above the root as already entered. Following a link to one of them would
    // loop, and would also walk the root's siblings.
    let real_root = root.canonicalize().map_err(in_root)?;
    let above = real_root.ancestors().skip(1).filter_map(|folder| FileId::of(folder).ok());
    let mut entered: HashSet<FileId> = above.collect();

    let mut walk = Walk::default();
    let mut pending = VecDeque::from([root.to_owned()]);
    while let Some(folder) = pending.pop_front() {
        cancel::check()?;
        let listed = match FileId::of(&folder) {
            Ok(id) if Some(&id) == output.as_ref() => continue,
            Ok(id) if entered.contains(&id) => Err(SkipReason::Repeated),
            Ok(id) => {
                entered.insert(id);
                entries(&folder).map_err(SkipReason::Unreadable)
            }
            Err(cause) => Err(SkipReason::Unreadable(cause)),
        };
        match listed {
            Ok(entries) => {
                for entry in entries {
                    cancel::tick()?;
                    walk.add(&entry, &mut pending);
                }
                walk.folders.push(folder);
            }
            Err(reason) => walk.skipped.push((folder, reason)),
        }
    }
    walk.folders.sort();
    walk.files.sort();
    walk.partial.sort();
    walk.skipped.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(walk)
}

impl Walk {
    fn add(&mut self, entry: &DirEntry, pending: &mut VecDeque<PathBuf>) {
        let path = entry.path();
        if entry.file_name().to_str().is_some_and(is_partial) {
            return self.partial.push(path);
        }
        let is_link = entry.file_type().is_ok_and(|own| own.is_symlink());
        let file_type = if is_link {
            path.metadata().map(|target| target.file_type())
        } else {
            entry.file_type()
        };
        let reason = match file_type {
            Ok(file_type) if file_type.is_file() => return self.files.push(path),
            // Links are walked last, so that a folder's files are listed under its real name.
            Ok(file_type) if file_type.is_dir() && is_link => return pending.push_back(path),
            Ok(file_type) if file_type.is_dir() => return pending.push_front(path),
            Ok(_) => SkipReason::NotAFile,
            Err(cause) if is_link => SkipReason::BrokenLink(cause),
            Err(cause) => SkipReason::Unreadable(cause),
        };
        self.skipped.push((path, reason));
    }

    /// Returns findings for the skipped entries. A pipe, socket or device is reported only if
    /// `is_wanted` says that the caller would have read a file with that path.
    pub fn findings(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (path, reason) in &self.skipped {
            let error = |text: &str| Finding::new(Severity::Error, "unreadable", text);
            let finding = match reason {
                SkipReason::Unreadable(cause) => error(&cause.to_string()),
                // A broken link is always an error, since it may have led to a whole folder.
                SkipReason::BrokenLink(cause) => {
                    error(&format!("this link leads nowhere: {cause}"))
                }
                SkipReason::NotAFile if is_wanted(path) => {
                    error("expected a regular file, found a pipe or device")
                }
                SkipReason::NotAFile => continue,
                SkipReason::Repeated => {
                    let text = "this link leads to a folder above it, or to one that has another name here";
                    Finding::new(Severity::Note, "skipped", text)
                }
            };
            findings.push(finding.in_file(path.as_path()));
        }
        findings
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_once_and_sidecars_and_the_output_are_left_out() {
        let top = tempfile::tempdir().unwrap();
        for name in ["root/z/w", "root/z/._w", "root/out/w", "disk/w", "neighbour/w"] {
            let path = top.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, b"").unwrap();
        }
        let root = top.path().join("root");
        for (link, target) in [("alias", "z"), ("b", "../disk"), ("gone", "nowhere"), ("up", "..")]
        {
            symlink(target, root.join(link)).unwrap();
        }
        let found = walk(&root, Some(&root.join("out"))).unwrap();
        assert_eq!(found.files, [root.join("b/w"), root.join("z/w")]);
        let findings = found.findings(|_| false);
        let named: Vec<_> = findings.into_iter().map(|f| (f.file.unwrap(), f.severity)).collect();
        let expected =
            [("alias", Severity::Note), ("gone", Severity::Error), ("up", Severity::Note)];
        assert_eq!(named, expected.map(|(name, severity)| (root.join(name), severity)));
    }
}
