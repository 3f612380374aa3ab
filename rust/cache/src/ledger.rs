//! Keeps a folder's manifest true while its files change.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ttflat_support::{Error, ErrorKind, Result, files};

use crate::manifest::JOURNAL;
use crate::{Job, Manifest, Record, names};

/// The right to change a cache. Only one process has it at a time.
#[derive(Debug)]
pub struct Ledger {
    folder: PathBuf,
    manifest: Manifest,
    lock: Option<File>,
    journal: Option<File>,
    /// The files that this run has made or kept.
    seen: BTreeSet<String>,
    /// Why the manifest that was there could not be used.
    pub damage: Option<Error>,
}

/// Nothing, where the file system cannot lock a folder. The system lets go if the process dies.
fn lock(folder: &Path) -> Result<Option<File>> {
    let Ok(handle) = File::open(folder) else { return Ok(None) };
    match handle.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another ttflat run is writing to this folder").into())
        }
        locked => Ok(locked.is_ok().then_some(handle)),
    }
}

impl Ledger {
    /// Makes and locks `folder`, and removes the partial files that a killed run left there.
    pub fn open(folder: &Path) -> Result<Self> {
        let locked = fs::create_dir_all(folder).map_err(Error::from).and_then(|()| lock(folder));
        let lock = locked.map_err(|error| error.in_file(folder))?;
        let (manifest, damage) = match Manifest::load(folder) {
            Err(error) if matches!(error.kind(), ErrorKind::Format) => (None, Some(error)),
            loaded => (loaded?, None),
        };
        let (folder, manifest) = (folder.to_owned(), manifest.unwrap_or_default());
        let ledger = Self { folder, manifest, lock, journal: None, seen: BTreeSet::new(), damage };
        ledger.sweep();
        Ok(ledger)
    }

    fn sweep(&self) {
        // A folder with a manifest of its own is another cache, where a run may be at work.
        let is_ours = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !entry.file_type().is_dir()
                || !entry.path().join(crate::MANIFEST).exists()
        };
        for entry in walkdir::WalkDir::new(&self.folder).into_iter().filter_entry(is_ours).flatten()
        {
            if files::is_partial(&entry.file_name().to_string_lossy()) {
                let _only_tidying = fs::remove_file(entry.path());
            }
        }
    }

    /// Tells each job what was made under its name before.
    pub fn brief(&mut self, jobs: &mut [Job]) -> Result<()> {
        self.manifest.converting = false;
        for job in jobs.iter_mut() {
            let prefix = format!("{}_dtype_", job.stem);
            let alike = self.manifest.files.range(prefix.clone()..);
            job.previous = (alike.take_while(|(file, _)| file.starts_with(&prefix)))
                .filter(|(file, _)| names::split(file).is_some_and(|parts| parts.0 == job.stem))
                .map(|(file, record)| (file.clone(), record.clone()))
                .collect();
        }
        match jobs.iter().any(|job| job.previous.is_empty()) {
            true => self.begin().map(drop),
            false => Ok(()),
        }
    }

    /// Marks the cache as unfinished. A run that changes nothing never does.
    pub(crate) fn begin(&mut self) -> Result<&mut File> {
        let journal = match self.journal.take() {
            Some(journal) => journal,
            None => {
                let path = &*self.folder.join(JOURNAL);
                // The journal of a finished run is stale, and must not come back to life.
                if std::mem::replace(&mut self.manifest.complete, false) {
                    let _may_be_absent = fs::remove_file(path);
                }
                self.manifest.save(&self.folder)?;
                let _may_be_absent = fs::remove_file(path);
                File::create_new(path).map_err(|cause| Error::from(cause).in_file(path))?
            }
        };
        Ok(self.journal.insert(journal))
    }

    /// [`Self::begin`] for a conversion, which can be resumed from this folder if it is `in_place`.
    pub(crate) fn begin_conversion(&mut self, in_place: bool) -> Result<()> {
        self.manifest.converting = in_place && (self.manifest.complete || self.manifest.converting);
        self.begin().map(drop)
    }

    /// Notes that `file` is now as `record` says, in a way that outlasts a kill.
    pub fn record(&mut self, file: &str, record: Record) -> Result<()> {
        self.seen.insert(file.to_owned());
        if self.manifest.files.get(file) == Some(&record) {
            return Ok(());
        }
        let line = serde_json::to_string(&(file, &record)).map_err(io::Error::from)? + "\n";
        self.manifest.files.insert(file.to_owned(), record);
        let written = self.begin()?.write_all(line.as_bytes());
        written.map_err(|cause| Error::from(cause).in_file(&*self.folder.join(JOURNAL)))
    }

    pub(crate) fn forget(&mut self, file: &str) {
        self.manifest.files.remove(file);
    }

    /// Ends a run whose every job was recorded. Gives the files that only earlier runs asked for.
    pub fn finish(mut self) -> Result<Vec<String>> {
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
        self.sweep();
        self.manifest.complete = complete;
        self.manifest.converting &= !complete;
        if Manifest::load(&self.folder).ok().flatten().as_ref() != Some(&self.manifest)
            || self.journal.is_some()
        {
            self.manifest.save(&self.folder)?;
        }
        let _may_be_absent = fs::remove_file(self.folder.join(JOURNAL));
        Ok(())
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        // Closing is not enough: the workers of a process pool inherit the descriptor.
        let _ends_with_the_process_anyway = self.lock.as_ref().map(File::unlock);
    }
}
