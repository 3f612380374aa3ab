//! Getting bytes from files and into them.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use bytes::Bytes;

use crate::{Error, Result, error};

/// Up to this size, reading is quicker than mapping and uses none of the process's maps.
const MAX_READ: u64 = 32 << 10;

/// A pipe cannot be mapped, so it is held in memory, up to this size.
const MAX_PIPE: u64 = 4 << 30;

/// How the name of a file starts and ends while it is being written.
const PARTIAL: (&str, &str) = (".ttflat-", ".part");

/// The contents of a file, mapped unless it is small. No descriptor stays open.
pub fn load(path: &Path) -> Result<Bytes> {
    load_unnamed(path).map_err(|error| error.in_file(path))
}

fn load_unnamed(path: &Path) -> Result<Bytes> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() && metadata.len() > MAX_READ {
        // SAFETY: the map is read-only and every read from it is bounds-checked, so a change by
        // another process gives wrong values at worst. Our own writes replace files by rename.
        // Truncation by another process cannot be defended against, and the docs say so.
        #[allow(unsafe_code)]
        return Ok(Bytes::from_owner(unsafe { memmap2::Mmap::map(&file) }?));
    }
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_char_device(&metadata.file_type()) {
        return Err(error!(Format, "expected a file or a pipe, found a device"));
    }
    let mut contents = Vec::with_capacity(metadata.len().min(MAX_READ) as usize + 1);
    if file.take(MAX_PIPE + 1).read_to_end(&mut contents)? as u64 > MAX_PIPE {
        return Err(error!(Limit, "a pipe may bring at most {MAX_PIPE} bytes; save it to a file"));
    }
    Ok(contents.into())
}

/// Writes a file whole or not at all. Maps of the file that it replaces stay valid.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    save_file(path, |file| write(file))
}

/// [`save`] for a writer that seeks.
pub fn save_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    save_unnamed(path, write).map_err(|error| error.in_file(path))
}

/// [`save`] for contents that are already in memory.
pub fn save_bytes(path: &Path, contents: &[u8]) -> Result<()> {
    save(path, |file| file.write_all(contents).map_err(Error::from))
}

fn save_unnamed(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A pipe or device takes the bytes itself. A folder fails here, as it should.
        return write(&mut File::options().write(true).open(path)?);
    }
    // Replace what a link points to, not the link.
    let target =
        if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    replace(&target, write)
}

/// Whether a file of this name is one that [`save`] has yet to finish, or never did.
pub fn is_partial(name: &str) -> bool {
    name.starts_with(PARTIAL.0) && name.ends_with(PARTIAL.1)
}

/// Puts a new file at `target`, whole or not at all. A link there is replaced, not followed.
pub fn replace<T>(target: &Path, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    let existing = fs::symlink_metadata(target).ok().filter(fs::Metadata::is_file);
    let folder = target.parent().ok_or(io::Error::from(io::ErrorKind::IsADirectory))?;
    let mut temporary = tempfile::Builder::new()
        .prefix(PARTIAL.0)
        .suffix(PARTIAL.1)
        .make_in(folder, |path| File::create_new(path))?;
    let result = write(temporary.as_file_mut())?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
        // Without this, a power cut after the rename could lose the old contents and the new.
        temporary.as_file().sync_data()?;
    }
    temporary.persist(target).map_err(|failure| failure.error)?;
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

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
        save_bytes(&path, b"short").unwrap();
        assert!(mapped.iter().all(|&byte| byte == 7));
    }
}
