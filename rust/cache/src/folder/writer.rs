//! Changes a cache's folder under a lock. A journal keeps the manifest's records accurate even if
//! the process is killed.
//!
//! A [`WriteLease`] stops workers from writing into the folder after their run has ended. Each run
//! has a marker file, and a worker holds a shared lock on the marker while it renames a tensor
//! file. Ending the run removes the marker and then waits for those locks, so no rename can come
//! later.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind::{NotFound, PermissionDenied, ReadOnlyFilesystem, StaleNetworkFileHandle};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ttflat_support::{Error, ErrorKind, Result, error, files};

use super::manifest::{Announcement, FolderState, JOURNAL, Manifest, Record};
use crate::names;

/// Records a run's changes to a cache. It holds the folder's lock, so a folder has only one writer
/// at a time.
#[derive(Debug)]
pub(crate) struct ManifestWriter {
    folder: PathBuf,
    pub(crate) manifest: Manifest,
    /// False for a folder that has no manifest and will not get one. Only the journal then marks an
    /// unfinished run.
    pub(crate) keeps_manifest: bool,
    pub(crate) lease: Option<WriteLease>,
    lock: Option<File>,
    journal: Option<File>,
    /// The files that this run has made or kept.
    seen: BTreeSet<String>,
    /// If the folder's manifest was damaged, the error from reading it.
    pub damage: Option<Error>,
}

/// Locks `folder`, or returns `None` if the file system has no locks. The system releases the lock
/// if the process dies.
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
    /// Creates and locks `folder`, and removes any half-written temporary files that a killed run
    /// left there.
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let locked = fs::create_dir_all(folder).map_err(Error::from).and_then(|()| lock(folder));
        let lock = locked.map_err(|error| error.in_file(folder))?;
        let (manifest, damage) = match Manifest::load(folder) {
            Err(error) if matches!(error.kind(), ErrorKind::Format) => (None, Some(error)),
            loaded => (loaded?, None),
        };
        // Remove any journal that a finished run left behind. Otherwise its outdated records would
        // be applied again as soon as this run marks the manifest as unfinished.
        if let Some(manifest) =
            manifest.as_ref().filter(|manifest| manifest.state == FolderState::Complete)
            && folder.join(JOURNAL).exists()
        {
            manifest.save(folder)?;
            let _read_only = fs::remove_file(folder.join(JOURNAL));
        }
        let writer = Self {
            folder: folder.to_owned(),
            manifest: manifest.unwrap_or_default(),
            keeps_manifest: true,
            lease: WriteLease::acquire(folder)?,
            lock,
            journal: None,
            seen: BTreeSet::new(),
            damage,
        };
        writer.remove_partial_files();
        Ok(writer)
    }

    fn revoke_lease(&mut self) {
        if let Some(lease) = self.lease.take() {
            lease.revoke();
        }
    }

    fn remove_partial_files(&self) {
        for path in files::walk(&self.folder, None).unwrap_or_default().partial {
            files::remove_if_abandoned(&path);
        }
    }

    /// Returns this run's journal, and creates it on first use. The new journal replaces that of
    /// any earlier run, so the manifest is saved first to keep the earlier records.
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
                // Only the journal marks the run as unfinished, so it is replaced atomically.
                let text = self.manifest.state.to_journal();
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

    /// Marks the cache as unfinished. Call this just before the first change, so that a run that
    /// changes nothing leaves the folder untouched.
    pub(crate) fn begin(&mut self) -> Result<()> {
        if self.manifest.state == FolderState::Complete {
            self.manifest.state = FolderState::Unfinished;
        }
        self.journal().map(drop)
    }

    /// Like [`Self::begin`], for a conversion. An `in_place` conversion marks the folder as
    /// `Converting`, which allows resuming, unless another run had already left it `Unfinished`.
    pub(crate) fn begin_conversion(&mut self, in_place: bool) -> Result<()> {
        let before = if self.keeps_manifest {
            self.manifest.state
        } else {
            FolderState::from_journal(&self.folder)
        };
        let can_resume = in_place && before != FolderState::Unfinished;
        self.manifest.state =
            if can_resume { FolderState::Converting } else { FolderState::Unfinished };
        self.begin()
    }

    /// Sets the record of `file`, and appends the record to the journal in case the run is killed.
    pub(crate) fn record(&mut self, file: &str, record: Record) -> Result<()> {
        self.seen.insert(file.to_owned());
        if self.manifest.files.get(file) == Some(&record) {
            return Ok(());
        }
        self.manifest.files.insert(file.to_owned(), record.clone());
        self.begin()?;
        self.append(&(file, record))
    }

    /// Appends to the journal the record that `file` will have once it is replaced.
    /// [`Manifest::load`] then finds the right record, whether the run is killed before or after
    /// the rename.
    pub(crate) fn announce(&mut self, file: &str, record: &Record) -> Result<()> {
        self.append(&Announcement { expected: (file.to_owned(), record.clone()) })
    }

    /// Waits until the journal is on the disk.
    pub(crate) fn flush(&self) -> Result<()> {
        let flushed = self.journal.as_ref().map_or(Ok(()), File::sync_data);
        flushed.map_err(|cause| Error::from(cause).in_file(&*self.folder.join(JOURNAL)))
    }

    /// Deletes `file`, and its record.
    pub(crate) fn remove(&mut self, file: &str) -> Result<()> {
        names::check_no_link(&self.folder, Path::new(file))?;
        // The cache is marked first, so that it does not look complete if the run is killed here.
        self.begin()?;
        let path = self.folder.join(file);
        fs::remove_file(&path).map_err(|cause| Error::from(cause).in_file(&*path))?;
        self.manifest.files.remove(file);
        Ok(())
    }

    /// Ends a run whose jobs were all recorded. Returns the files that only earlier runs asked for.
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
        self.close(FolderState::Complete).map(|()| leftovers)
    }

    /// Ends the run, and leaves the folder in `state`.
    pub(crate) fn close(mut self, state: FolderState) -> Result<()> {
        self.revoke_lease();
        self.remove_partial_files();
        self.manifest.state = state;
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
        self.revoke_lease();
        // Unlock explicitly. Closing the file is not enough, since forked workers inherit it.
        let _ends_with_the_process_anyway = self.lock.as_ref().map(File::unlock);
    }
}

const MARKER_PREFIX: &str = ".ttflat-run-";

/// One run's right to write into a folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WriteLease {
    name: String,
    /// The path of the marker file. It is set only in the process that started the run.
    #[serde(skip)]
    path: PathBuf,
}

/// While a guard exists, the run that granted the lease cannot end.
pub(crate) struct LeaseGuard(File);

impl Drop for LeaseGuard {
    fn drop(&mut self) {
        // Unlock explicitly. A child that was forked in the meantime shares the lock, so closing
        // the file is not enough.
        let _no_locks_here = self.0.unlock();
    }
}

fn remove_marker(path: &Path) {
    let marker = File::options().write(true).open(path);
    let _already_gone = fs::remove_file(path);
    if let Ok(marker) = marker {
        let _no_locks_here = marker.lock();
    }
}

impl WriteLease {
    /// Ends the lease of every earlier run in `folder`, and starts a new one. The caller must hold
    /// the folder's lock.
    ///
    /// Returns `None` if the folder is read-only. This is not an error, so that a run that changes
    /// nothing can still succeed there.
    pub fn acquire(folder: &Path) -> Result<Option<Self>> {
        for path in files::list(folder)? {
            if path
                .file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(MARKER_PREFIX))
                && path.is_file()
            {
                remove_marker(&path);
            }
        }
        let mut builder = tempfile::Builder::new();
        let made = builder
            .prefix(MARKER_PREFIX)
            .rand_bytes(16)
            .disable_cleanup(true)
            .make_in(folder, |path| File::create_new(path));
        match made {
            Ok(marker) => {
                let name = marker.path().file_name().unwrap_or_default().to_string_lossy().into();
                Ok(Some(Self { name, path: marker.path().into() }))
            }
            Err(cause) if matches!(cause.kind(), PermissionDenied | ReadOnlyFilesystem) => Ok(None),
            Err(cause) => Err(Error::from(cause).in_file(folder)),
        }
    }

    /// Keeps the run from ending until the guard is dropped. Fails if the run has already ended.
    pub fn hold(&self, folder: &Path) -> Result<LeaseGuard> {
        let path = folder.join(&self.name);
        let ended = || {
            error!(Changed, "this worker's run has ended, or is in a folder that it does not see")
                .in_file(folder)
        };
        let guard = LeaseGuard(File::open(&path).map_err(|cause| match cause.kind() {
            NotFound | StaleNetworkFileHandle => ended(),
            _ => Error::from(cause).in_file(folder),
        })?);
        let _no_locks_here = guard.0.lock_shared();
        if path.is_file() { Ok(guard) } else { Err(ended()) }
    }

    /// Ends the lease, and waits for the workers that hold a guard.
    pub fn revoke(&self) {
        remove_marker(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lease_ends_with_its_run_or_with_the_start_of_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let first = WriteLease::acquire(folder.path()).unwrap().unwrap();
        assert!(first.hold(folder.path()).is_ok());
        let second = WriteLease::acquire(folder.path()).unwrap().unwrap();
        assert!(first.hold(folder.path()).is_err());
        second.revoke();
        assert!(second.hold(folder.path()).is_err());
    }
}
