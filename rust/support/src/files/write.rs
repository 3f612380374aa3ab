//! Writes a file whole or not at all.

use std::fs::File;
use std::io::{self, IoSlice, Seek, Write};
use std::path::{Path, PathBuf};

use super::guard::{check_kind, content_written};
use super::identity::same_file;
use super::partial::Partial;
use super::stream::{Access, Stream, Target};
use crate::sniff::Content;
use crate::{Result, cancel};

/// The most bytes that are written between two checks for cancellation.
const MAX_WRITE: usize = 16 << 20;

/// An output that a user named, while it is being written. It appears whole or not at all: dropping
/// it before [`Self::finish`] leaves the old file alone.
///
/// A file of another kind is not replaced. A link is followed, and memory maps of the old file stay
/// valid. A pipe, a device or `/dev/stdout` gets the bytes directly.
pub struct OutputFile {
    path: PathBuf,
    destination: Destination,
}

/// What an output's path stands for.
enum Destination {
    /// The replacement of a regular file, and the path of that file with its links followed. The
    /// file need not exist yet.
    File(Partial, PathBuf),
    /// A pipe, device or open descriptor, which takes the bytes as they come.
    Stream(Stream),
}

impl OutputFile {
    fn create(path: &Path) -> Result<Self> {
        let destination = match Target::of(path)? {
            Target::Descriptor(number) => Destination::Stream(Stream::to_descriptor(number)?),
            // A folder also gets here, and fails to open with the system's own error.
            Target::Path(_) if path.metadata().is_ok_and(|metadata| !metadata.is_file()) => {
                Destination::Stream(Stream::open(path, Access::Append)?)
            }
            Target::Path(target) => Destination::File(Partial::new(&target)?, target),
        };
        Ok(Self { path: path.to_owned(), destination })
    }

    /// Starts an output that will hold `content`. Fails at once if `path` holds another kind of
    /// file.
    pub fn create_for(path: &Path, content: Content) -> Result<Self> {
        check_kind(path, content)?;
        Self::create(path).map_err(|error| error.in_file(path))
    }

    /// Puts the complete file in its place.
    pub fn finish(self) -> Result<()> {
        let Destination::File(mut partial, target) = self.destination else { return Ok(()) };
        let content = content_written(partial.file())?;
        // The current folder may have changed since the output was created.
        let is_same = same_file(&self.path, &target);
        check_kind(if is_same { &self.path } else { &target }, content)?;
        // After a power cut, a file that was not flushed can have the right length and hold only
        // zeros. So flush when an old file would be lost, and for tensor files, because ttnn would
        // load the zeros as weights.
        if target.exists() || content == Content::Tensor {
            partial.flush()?;
        }
        partial.rename()
    }

    fn with_writer<T>(&mut self, work: impl FnOnce(&mut dyn Write) -> T) -> T {
        match &mut self.destination {
            Destination::File(partial, _) => work(&mut Interruptible(partial.file())),
            Destination::Stream(stream) => work(stream),
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_writer(|writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_writer(|writer| writer.flush())
    }
}

/// A writer that fails once the work is cancelled, even in the middle of one large write.
struct Interruptible<W>(W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        cancel::check().map_err(io::Error::other)?;
        self.0.write(&bytes[..bytes.len().min(MAX_WRITE)])
    }

    fn write_vectored(&mut self, pieces: &[IoSlice<'_>]) -> io::Result<usize> {
        if pieces.iter().map(|piece| piece.len()).sum::<usize>() > MAX_WRITE {
            let first = pieces.iter().find(|piece| !piece.is_empty());
            return self.write(first.map_or(&[], |piece| piece));
        }
        cancel::check().map_err(io::Error::other)?;
        self.0.write_vectored(pieces)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes an [`OutputFile`] in one call.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let result = OutputFile::create(path).and_then(|mut output| {
        output.with_writer(write)?;
        output.finish()
    });
    result.map_err(|error| error.in_file(path))
}

/// Like [`save`], for contents that are already in memory.
pub fn save_bytes(path: &Path, contents: &[u8]) -> Result<()> {
    check_kind(path, Content::of(contents))?;
    save(path, |file| Ok(file.write_all(contents)?))
}

/// Like [`save`], but `write` gets a `File` and so can seek. If `path` is a pipe or device, the
/// bytes are written to a temporary file first and then copied.
pub fn save_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let result = OutputFile::create(path).and_then(|mut output| {
        match &mut output.destination {
            Destination::Stream(stream) => {
                let mut spool = tempfile::tempfile()?;
                write(&mut spool)?;
                spool.rewind()?;
                io::copy(&mut io::BufReader::with_capacity(1 << 20, spool), stream)?;
            }
            Destination::File(partial, _) => write(partial.file())?,
        }
        output.finish()
    });
    result.map_err(|error| error.in_file(path))
}

/// Writes the file `target` whole or not at all. Use this for a path that ttflat chose, and `save`
/// for a path that the user gave.
///
/// Any file or link at `target` is replaced. The contents are flushed to the disk before the
/// rename.
pub fn replace(target: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let mut partial = Partial::new(target)?;
    write(partial.file())?;
    partial.flush()?;
    partial.rename()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::ErrorKind;
    use crate::files::read::load;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        save_bytes(&path, b"old").unwrap();
        let failed = save(&path, |file| {
            file.write_all(b"half")?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert_eq!(failed.unwrap_err().file(), Some(path.as_path()));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_map_survives_saving_over_its_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        save_bytes(&path, &[7; 1 << 20]).unwrap();
        let mapped = load(&path).unwrap();
        save_bytes(&path, &[0; 5]).unwrap();
        assert!(mapped.iter().all(|&byte| byte == 7));
    }

    #[test]
    fn a_file_of_another_kind_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights");
        save_bytes(&path, b"\x93NUMPY\x01\0").unwrap();
        assert!(matches!(save_bytes(&path, b"{}").unwrap_err().kind(), ErrorKind::Overwrite));
        assert_eq!(fs::read(&path).unwrap(), b"\x93NUMPY\x01\0");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn cancelled_work_is_never_renamed_into_place() {
        let folder = tempfile::tempdir().unwrap();
        let token = cancel::Token::new();
        let write = |_: &mut File| {
            token.cancel();
            Ok(())
        };
        assert!(token.run(|| replace(&folder.path().join("file"), write)).is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn a_private_file_stays_private_throughout() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, b"old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        let look = |file: &mut File| {
            assert_eq!(file.metadata()?.permissions().mode() & 0o777, 0o600);
            Ok(())
        };
        replace(&path, look).unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
