//! Partial files. An output is written to a temporary "partial" file, which is renamed once it is
//! complete.
//!
//! The writer holds a lock on the partial file, and the system releases the lock when the process
//! ends, even after a crash. A partial file that can be locked is therefore abandoned.

use std::fs::{self, File, Metadata, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::access;
use crate::{Error, Result, cancel};

const PREFIX: &str = ".ttflat-";
const SUFFIX: &str = ".part";

/// Where the file system has no locks, a partial file counts as abandoned after this long.
const MAX_IDLE: Duration = Duration::from_secs(24 * 60 * 60);

/// Whether `name` is the name of a partial file, whether abandoned or still being written.
pub(super) fn is_partial(name: &str) -> bool {
    name.starts_with(PREFIX) && name.ends_with(SUFFIX)
}

/// Removes `path` if it is a partial file that no running process is writing. Returns whether the
/// file was removed.
pub fn remove_if_abandoned(path: &Path) -> bool {
    lock_abandoned(path).is_some_and(|_locked| fs::remove_file(path).is_ok())
}

/// Opens and locks `path` if it is an abandoned partial file. Otherwise returns `None`.
fn lock_abandoned(path: &Path) -> Option<File> {
    if !is_partial(path.file_name()?.to_str()?) {
        return None;
    }
    let metadata = path.symlink_metadata().ok().filter(Metadata::is_file)?;
    let file = File::open(path).ok()?;
    // The lock is shared, because NFS refuses an exclusive lock on a file that is open for reading.
    let is_abandoned = match file.try_lock_shared() {
        Ok(()) => true,
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => metadata.modified().ok()?.elapsed().ok()? > MAX_IDLE,
    };
    is_abandoned.then_some(file)
}

/// A partial file that this process is writing. Dropping it before `rename` removes the file.
#[derive(Debug)]
pub struct Partial {
    file: NamedTempFile,
    target: PathBuf,
}

impl Partial {
    /// Creates a partial file in the folder of `target`. `rename` later moves the file to `target`.
    pub fn new(target: &Path) -> io::Result<Self> {
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(SUFFIX)
            .make_in(folder, |path| create_locked(path, target.is_file()))?;
        Ok(Self { file, target: target.to_owned() })
    }

    /// The file to write to.
    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// Starts writing the contents to the disk, and does not wait for the write to end.
    ///
    /// Calling this on several files before flushing any lets the file system commit them together.
    /// Flushing 1,024 files of 8 KiB in groups of 64 took 0.17 s with this call and 0.29 s without
    /// it. One file at a time took 0.44 to 0.67 s.
    pub fn start_flush(&self) {
        // Linux answers this advice by starting to write the dirty pages, which stay cached.
        #[cfg(target_os = "linux")]
        let _only_a_hint = rustix::fs::fadvise(&self.file, 0, None, rustix::fs::Advice::DontNeed);
    }

    /// Waits until the contents are on the disk.
    pub fn flush(&self) -> Result<()> {
        self.file.as_file().sync_data().map_err(|cause| Error::from(cause).in_file(&*self.target))
    }

    /// Renames the complete file to its target, with the owner and permissions of the old target.
    pub fn rename(self) -> Result<()> {
        cancel::check()?;
        let in_target = |cause| Error::from(cause).in_file(&*self.target);
        access::copy(&self.target, self.file.as_file()).map_err(in_target)?;
        let file = self.file.persist(&self.target).map_err(|failure| in_target(failure.error))?;
        // Unlock explicitly. A child that was forked during the write shares the lock, so closing
        // the file would not release the lock.
        let _no_locks_here = file.unlock();
        Ok(())
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn create_locked(path: &Path, replaces_a_file: bool) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    if replaces_a_file {
        // The partial file stays private until it has the old file's owner and group.
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let file = options.open(path)?;
    // Between creating and locking, another run may have removed the file as abandoned. Returning
    // `AlreadyExists` makes tempfile try another name.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
        let _already_gone = fs::remove_file(path);
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_partial_file_with_no_writer_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let live = Partial::new(&folder.path().join("output")).unwrap();
        let dead = folder.path().join(".ttflat-dead.part");
        let other = folder.path().join("download.part");
        fs::write(&dead, b"half").unwrap();
        fs::write(&other, b"half").unwrap();
        assert!(!remove_if_abandoned(live.file.path()));
        assert!(!remove_if_abandoned(&other));
        assert!(remove_if_abandoned(&dead));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
