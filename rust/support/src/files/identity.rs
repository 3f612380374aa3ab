//! Tells whether two paths lead to the same file, and whether a file has changed between reads.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::read::{contents, open_regular};
use crate::{Error, Result, error};

/// Identifies a file or folder, whichever of its names or links is used.
#[cfg(unix)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FileId {
    device: u64,
    inode: u64,
}

#[cfg(unix)]
impl FileId {
    pub fn of(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        let metadata = path.metadata()?;
        Ok(Self { device: metadata.dev(), inode: metadata.ino() })
    }
}

/// Identifies a file or folder, whichever name is used. Hard links count as different files.
#[cfg(not(unix))]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FileId(PathBuf);

#[cfg(not(unix))]
impl FileId {
    pub fn of(path: &Path) -> io::Result<Self> {
        path.canonicalize().map(Self)
    }
}

/// Whether both paths exist and lead to the same file or folder, through any kind of link.
pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!((FileId::of(a), FileId::of(b)), (Ok(a), Ok(b)) if a == b)
}

/// The resolution of file timestamps. Two writes within this time may get the same timestamp.
const CLOCK_TICK: Duration = Duration::from_millis(11);

/// The metadata that identifies one version of a file. It changes whenever the file is written to
/// or replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileVersion {
    size: u64,
    modified: Duration,
    /// When the inode last changed. No program can set this time back.
    changed: Duration,
    inode: u64,
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

impl FileVersion {
    /// The version of the file that `metadata` describes.
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map(since_epoch).unwrap_or_default();
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = u64::try_from(metadata.ctime()).unwrap_or(0);
            (Duration::new(seconds, metadata.ctime_nsec() as u32), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified, 0);
        Self { size: metadata.len(), modified, changed, inode }
    }

    /// The size of the file in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Waits for the file system's clock to advance, so that any later write changes the version.
    fn wait_for_next_tick(&self) {
        if let Some(age) = since_epoch(SystemTime::now()).checked_sub(self.changed) {
            std::thread::sleep(CLOCK_TICK.saturating_sub(age));
        }
    }
}

/// An input file that must not change between reads. This holds the path and the version that the
/// file had when it was first opened, but no open descriptor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceFile {
    path: PathBuf,
    version: FileVersion,
}

impl SourceFile {
    /// Records the current version of the regular file at `path`. Call this before reading the
    /// file.
    pub fn new(path: &Path) -> Result<Self> {
        let file = open_regular(path)?;
        let in_file = |cause| Error::from(cause).in_file(path);
        let version = FileVersion::of(&file.metadata().map_err(in_file)?);
        version.wait_for_next_tick();
        Ok(Self { path: std::path::absolute(path).map_err(in_file)?, version })
    }

    /// Rebuilds a source file from the `version` that another process recorded.
    pub fn with_version(path: PathBuf, version: FileVersion) -> Self {
        Self { path, version }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The version that the file must still have.
    pub fn version(&self) -> FileVersion {
        self.version
    }

    /// Opens the file, or fails if it has changed. After reading, call [`verify`](Self::verify).
    pub fn open(&self) -> Result<File> {
        let file = open_regular(&self.path)?;
        self.verify(&file)?;
        Ok(file)
    }

    /// Returns the contents of the file, or fails if it has changed.
    pub fn load(&self) -> Result<Bytes> {
        let file = self.open()?;
        let bytes = contents(&file).map_err(|error| error.in_file(self.path()))?;
        self.verify(&file)?;
        Ok(bytes)
    }

    /// Fails if `file` has changed, because the bytes read from it may then mix two versions.
    pub fn verify(&self, file: &File) -> Result<()> {
        self.compare(file.metadata())
    }

    /// Fails if the file at the path has changed or been replaced.
    pub fn verify_path(&self) -> Result<()> {
        self.compare(self.path.metadata())
    }

    fn compare(&self, metadata: io::Result<Metadata>) -> Result<()> {
        let error = match metadata {
            Ok(metadata) if FileVersion::of(&metadata) == self.version => return Ok(()),
            Ok(_) => error!(Changed, "the file has changed since it was opened; open it again"),
            Err(cause) => cause.into(),
        };
        Err(error.in_file(self.path()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::ErrorKind;

    #[test]
    fn a_write_of_the_same_size_right_after_opening_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights");
        fs::write(&path, b"old").unwrap();
        let source = SourceFile::new(&path).unwrap();
        let file = source.open().unwrap();
        assert_eq!(source.load().unwrap(), b"old"[..]);
        fs::write(&path, b"new").unwrap();
        assert!(matches!(source.verify(&file).unwrap_err().kind(), ErrorKind::Changed));
        assert!(source.open().is_err());
    }

    #[cfg(unix)]
    #[test]
    fn a_replacement_with_the_old_time_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights");
        let other = folder.path().join("other");
        fs::write(&path, b"old").unwrap();
        let source = SourceFile::new(&path).unwrap();
        fs::write(&other, b"new").unwrap();
        let old_time = path.metadata().unwrap().modified().unwrap();
        File::open(&other).unwrap().set_modified(old_time).unwrap();
        fs::rename(&other, &path).unwrap();
        assert!(source.load().is_err());
    }
}
