//! Keeps the workers of a run that has ended from writing into the folder.
//!
//! A run has a marker file. A worker holds a shared lock on it while it gives a file its name.
//! Ending the run removes the marker and then waits for those locks, so no rename comes later.

use std::fs::{self, File};
use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ttflat_support::{Error, Result, error, files};

const PREFIX: &str = ".ttflat-run-";

/// One run's right to write into a folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunPermit {
    name: String,
    /// The marker's path, in the process that started the run.
    #[serde(skip)]
    path: PathBuf,
}

/// While this exists, the run cannot end.
pub(crate) struct Held(File);

impl Drop for Held {
    fn drop(&mut self) {
        // A child that was forked meanwhile shares the lock, so closing would not release it.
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

impl RunPermit {
    /// Ends every earlier run in `folder`, whose lock the caller has, and starts a new one.
    ///
    /// A read-only folder needs no permit, and a run that changes nothing works there.
    pub fn issue(folder: &Path) -> Result<Option<Self>> {
        for path in files::list(folder)? {
            if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
                && path.is_file()
            {
                remove_marker(&path);
            }
        }
        let mut builder = tempfile::Builder::new();
        let made = builder
            .prefix(PREFIX)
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

    /// Fails if the run has ended.
    pub fn hold(&self, folder: &Path) -> Result<Held> {
        let path = folder.join(&self.name);
        let ended = || {
            error!(Changed, "this worker's run has ended, or is in a folder that it does not see")
                .in_file(folder)
        };
        let held = Held(File::open(&path).map_err(|_| ended())?);
        let _no_locks_here = held.0.lock_shared();
        if path.is_file() { Ok(held) } else { Err(ended()) }
    }

    /// Ends the run.
    pub fn revoke(&self) {
        remove_marker(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_permit_ends_with_its_run_or_with_the_start_of_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let first = RunPermit::issue(folder.path()).unwrap().unwrap();
        assert!(first.hold(folder.path()).is_ok());
        let second = RunPermit::issue(folder.path()).unwrap().unwrap();
        assert!(first.hold(folder.path()).is_err());
        second.revoke();
        assert!(second.hold(folder.path()).is_err());
    }
}
