//! The one way to change a folder: under a lock, with a journal, and keeping any manifest true.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use ttflat_support::{Error, ErrorKind, Result, files};

use super::permit::RunPermit;
use crate::folder::manifest::{Expected, JOURNAL};
use crate::{Manifest, Record, names};

/// The whole journal of a conversion in place, in a folder with no manifest.
pub(super) const CONVERTING: &[u8] = b"{\"version\": 1, \"converting\": true}\n";

/// The most files that are flushed to the disk together. Each holds a descriptor until then.
pub(crate) const MAX_GROUP: usize = 64;

/// The right to change a cache. Only one process has it at a time.
#[derive(Debug)]
pub(crate) struct ManifestWriter {
    folder: PathBuf,
    pub(crate) manifest: Manifest,
    /// False for a folder that has no manifest and is to get none. Its journal alone marks the run.
    pub(crate) keeps_manifest: bool,
    pub(crate) permit: Option<RunPermit>,
    lock: Option<File>,
    journal: Option<File>,
    /// The files that this run has made or kept.
    seen: BTreeSet<String>,
    /// Why the manifest that was there could not be used.
    pub damage: Option<Error>,
}

/// The lock on `folder`, or `None` if the file system has no locks. It ends with the process.
fn lock(folder: &Path) -> Result<Option<File>> {
    let Ok(handle) = File::open(folder) else { return Ok(None) };
    match handle.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another ttflat run is writing to this folder").into())
        }
        locked => Ok(locked.is_ok().then_some(handle)),
    }
}

impl ManifestWriter {
    /// Makes and locks `folder`, and removes the partial files that a killed run left there.
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let locked = fs::create_dir_all(folder).map_err(Error::from).and_then(|()| lock(folder));
        let lock = locked.map_err(|error| error.in_file(folder))?;
        let (manifest, damage) = match Manifest::load(folder) {
            Err(error) if matches!(error.kind(), ErrorKind::Format) => (None, Some(error)),
            loaded => (loaded?, None),
        };
        // The journal of a finished run must not come back to life when this run begins.
        if let Some(manifest) = manifest.as_ref().filter(|manifest| manifest.complete)
            && folder.join(JOURNAL).exists()
        {
            manifest.save(folder)?;
            let _read_only = fs::remove_file(folder.join(JOURNAL));
        }
        let writer = Self {
            folder: folder.to_owned(),
            manifest: manifest.unwrap_or_default(),
            keeps_manifest: true,
            permit: RunPermit::issue(folder)?,
            lock,
            journal: None,
            seen: BTreeSet::new(),
            damage,
        };
        writer.remove_partial_files();
        Ok(writer)
    }

    fn revoke_permit(&mut self) {
        if let Some(permit) = self.permit.take() {
            permit.revoke();
        }
    }

    fn remove_partial_files(&self) {
        for path in files::walk(&self.folder, None).unwrap_or_default().partial {
            files::remove_if_abandoned(&path);
        }
    }

    /// The journal of this run. The manifest takes in that of an earlier run first.
    fn journal(&mut self) -> Result<&mut File> {
        let path = &*self.folder.join(JOURNAL);
        let journal = match self.journal.take() {
            Some(journal) => journal,
            None if self.keeps_manifest => {
                self.manifest.save(&self.folder)?;
                let _may_be_absent = fs::remove_file(path);
                File::create_new(path).map_err(|cause| Error::from(cause).in_file(path))?
            }
            None => {
                // The journal alone marks the unfinished run, so it is replaced in one step.
                let text = if self.manifest.converting { CONVERTING } else { b"" };
                files::replace(path, |file| Ok(file.write_all(text)?))
                    .map_err(|error| error.in_file(path))?;
                files::open_regular(path)?
            }
        };
        Ok(self.journal.insert(journal))
    }

    fn append(&mut self, entry: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(entry).map_err(io::Error::from)? + "\n";
        let written = self.journal()?.write_all(line.as_bytes());
        written.map_err(|cause| Error::from(cause).in_file(&*self.folder.join(JOURNAL)))
    }

    /// Marks the cache as unfinished. A run that changes nothing never does.
    pub(crate) fn begin(&mut self) -> Result<()> {
        self.manifest.complete = false;
        self.journal().map(drop)
    }

    /// [`Self::begin`] for a conversion, which can be resumed from this folder if it is `in_place`.
    pub(crate) fn begin_conversion(&mut self, in_place: bool) -> Result<()> {
        if !self.keeps_manifest
            && let Ok(journal) = files::load_regular(&self.folder.join(JOURNAL))
        {
            self.manifest.complete = false;
            self.manifest.converting = journal == CONVERTING;
        }
        self.manifest.converting = in_place && (self.manifest.complete || self.manifest.converting);
        self.begin()
    }

    /// Notes that `file` is now as `record` says, in a way that outlasts a kill.
    pub(crate) fn record(&mut self, file: &str, record: Record) -> Result<()> {
        self.seen.insert(file.to_owned());
        if self.manifest.files.get(file) == Some(&record) {
            return Ok(());
        }
        self.manifest.files.insert(file.to_owned(), record.clone());
        self.begin()?;
        self.append(&(file, record))
    }

    /// Notes that `file` is about to be as `record` says. Whenever a kill comes, the manifest then
    /// has the record of the contents that are there.
    pub(crate) fn expect(&mut self, file: &str, record: &Record) -> Result<()> {
        self.append(&Expected { expected: (file.to_owned(), record.clone()) })
    }

    /// Waits until the journal is on the disk.
    pub(crate) fn flush(&self) -> Result<()> {
        let flushed = self.journal.as_ref().map_or(Ok(()), File::sync_data);
        flushed.map_err(|cause| Error::from(cause).in_file(&*self.folder.join(JOURNAL)))
    }

    /// Deletes `file`, and its record.
    pub(crate) fn remove(&mut self, file: &str) -> Result<()> {
        names::check_no_link(&self.folder, Path::new(file))?;
        // A run that is killed after the deletion must not be taken for complete.
        self.begin()?;
        let path = self.folder.join(file);
        fs::remove_file(&path).map_err(|cause| Error::from(cause).in_file(&*path))?;
        self.forget(file);
        Ok(())
    }

    pub(crate) fn forget(&mut self, file: &str) {
        self.manifest.files.remove(file);
    }

    /// Ends a run whose every job was recorded. Gives the files that only earlier runs asked for.
    pub(crate) fn finish(mut self) -> Result<Vec<String>> {
        let mut paths = self.seen.iter().map(|file| self.folder.join(file));
        if let Some(path) = paths.find(|path| !path.exists()) {
            let cause = "this file was written, but is not here; do all workers share this folder?";
            return Err(Error::from(io::Error::other(cause)).in_file(&*path));
        }
        self.manifest.files.retain(|file, record| {
            record.leftover = !self.seen.contains(file);
            !record.leftover || self.folder.join(file).exists()
        });
        let leftovers = self.manifest.files.iter().filter(|(_, record)| record.leftover);
        let leftovers = leftovers.map(|(file, _)| file.clone()).collect();
        self.close(true).map(|()| leftovers)
    }

    pub(crate) fn close(mut self, complete: bool) -> Result<()> {
        self.revoke_permit();
        self.remove_partial_files();
        self.manifest.complete = complete;
        self.manifest.converting &= !complete;
        self.manifest.steps.retain(|file, _| self.manifest.files.contains_key(file));
        let is_saved =
            || Manifest::load(&self.folder).ok().flatten().as_ref() == Some(&self.manifest);
        if self.keeps_manifest && (self.folder.join(JOURNAL).exists() || !is_saved()) {
            self.manifest.save(&self.folder)?;
        }
        let _may_be_absent = fs::remove_file(self.folder.join(JOURNAL));
        Ok(())
    }
}

impl Drop for ManifestWriter {
    fn drop(&mut self) {
        self.revoke_permit();
        // Closing is not enough: the workers of a process pool inherit the descriptor.
        let _ends_with_the_process_anyway = self.lock.as_ref().map(File::unlock);
    }
}
