//! The temporary file that an output is written to before it gets its name.
//!
//! The writer holds a lock on it, which the system releases when the process ends in any way. So
//! a partial file that can be locked belongs to no live run.

use std::fs::{self, File, Metadata, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".ttflat-";
const SUFFIX: &str = ".part";

/// Where the file system has no locks, a partial file counts as abandoned after this long.
const MAX_IDLE: Duration = Duration::from_secs(24 * 60 * 60);

/// Whether a file of this name is an output that has yet to be finished, or never was.
pub fn is_partial(name: &str) -> bool {
    name.starts_with(PREFIX) && name.ends_with(SUFFIX)
}

/// Whether `path` is a partial file that no live run owns.
pub fn is_abandoned(path: &Path) -> bool {
    claim(path).is_some()
}

/// Removes `path` if it is a partial file that no live run owns. Returns whether it did.
pub fn remove_if_abandoned(path: &Path) -> bool {
    claim(path).is_some_and(|_locked| fs::remove_file(path).is_ok())
}

/// Opens and locks an abandoned partial file.
fn claim(path: &Path) -> Option<File> {
    if !is_partial(path.file_name()?.to_str()?) {
        return None;
    }
    let metadata = path.symlink_metadata().ok().filter(Metadata::is_file)?;
    let file = File::open(path).ok()?;
    // NFS gives a reader no lock but a shared one.
    let is_abandoned = match file.try_lock_shared() {
        Ok(()) => true,
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => metadata.modified().ok()?.elapsed().ok()? > MAX_IDLE,
    };
    is_abandoned.then_some(file)
}

/// A partial file of this run. It is removed when dropped.
pub(super) struct Partial {
    file: NamedTempFile,
    /// The file that this one will replace.
    replaced: Option<Metadata>,
}

impl Partial {
    /// Makes a partial file in `folder`, to become `target`.
    pub fn new(folder: &Path, target: &Path) -> io::Result<Self> {
        let replaced = target.symlink_metadata().ok().filter(Metadata::is_file);
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(SUFFIX)
            .make_in(folder, |path| create_locked(path, replaced.as_ref()))?;
        Ok(Self { file, replaced })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// Puts the complete file in the place of `target`.
    pub fn finish(self, target: &Path) -> io::Result<()> {
        if let Some(replaced) = &self.replaced {
            copy_access(replaced, self.file.as_file())?;
            // Without this, a power cut after the rename could lose the old contents and the new.
            self.file.as_file().sync_data()?;
        }
        let file = self.file.persist(target).map_err(|failure| failure.error)?;
        // A child that was forked meanwhile shares the lock, so closing would not release it.
        let _no_locks_here = file.unlock();
        Ok(())
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn create_locked(path: &Path, replaced: Option<&Metadata>) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    if let Some(replaced) = replaced {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        // Nobody else may read it until it has the old file's owner and group.
        options.mode(replaced.mode() & 0o600);
    }
    let file = options.open(path)?;
    // Another run may have taken the file for abandoned before it was locked. `AlreadyExists`
    // makes tempfile try another name.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
        let _already_gone = fs::remove_file(path);
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Gives `file` the owner, group and permissions of `old`, as far as this user may.
#[cfg(unix)]
fn copy_access(old: &Metadata, file: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    if fchown(file, Some(old.uid()), Some(old.gid())).is_err() {
        let _not_a_member = fchown(file, None, Some(old.gid()));
    }
    let mut mode = old.mode() & 0o777;
    if file.metadata()?.gid() != old.gid() {
        // The new group gets no more than everybody had.
        mode &= 0o707 | ((mode & 0o007) << 3);
    }
    file.set_permissions(fs::Permissions::from_mode(mode))
}

#[cfg(not(unix))]
fn copy_access(old: &Metadata, file: &File) -> io::Result<()> {
    file.set_permissions(old.permissions())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_partial_file_with_no_writer_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let live = Partial::new(folder.path(), &folder.path().join("output")).unwrap();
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
