//! Gets the bytes of a file.

use std::fs::{File, Metadata};
use std::io::{ErrorKind, Read};
use std::path::Path;

use bytes::Bytes;

use super::stream::{Access, Stream};
use crate::{Result, error};

/// A file of up to this many bytes is read instead of mapped. That is quicker, and does not count
/// towards the process's limit on memory maps.
const MAX_READ: u64 = 32 << 10;

/// A pipe cannot be mapped, so it is held in memory, up to this size.
const MAX_PIPE: u64 = 4 << 30;

/// The contents of a file or a pipe. A file is mapped unless it is small. No descriptor stays open.
pub fn load(path: &Path) -> Result<Bytes> {
    load_any(path).map_err(|error| error.in_file(path))
}

/// Like [`load`], but refuses a pipe. Use it for a path that the user did not type, such as one
/// that was found in a folder.
pub fn load_regular(path: &Path) -> Result<Bytes> {
    let file = open_regular(path)?;
    contents(&file).map_err(|error| error.in_file(path))
}

/// Opens a regular file. Anything else is refused first, because opening a pipe can block forever.
pub fn open_regular(path: &Path) -> Result<File> {
    let open = || -> Result<File> {
        if !path.metadata()?.is_file() {
            return Err(error!(Format, "expected a regular file, found a folder, pipe or device"));
        }
        Ok(File::open(path)?)
    };
    open().map_err(|error| error.in_file(path))
}

fn load_any(path: &Path) -> Result<Bytes> {
    let metadata = path.metadata()?;
    if metadata.is_file() {
        let file = File::open(path)?;
        // `size` may be out of date, which is harmless because `read_small` reads to the end.
        let size = metadata.len();
        return if size <= MAX_READ { read_small(&file, size as usize) } else { contents(&file) };
    }
    if is_device(&metadata) {
        return Err(error!(Format, "expected a file or a pipe, found a device"));
    }
    read_rest(Stream::open(path, Access::Read)?, Vec::new())
}

/// The contents of a regular file that has just been opened.
pub(super) fn contents(file: &File) -> Result<Bytes> {
    let size = file.metadata()?.len();
    if size <= MAX_READ {
        return read_small(file, size as usize);
    }
    // SAFETY: the map is read-only and every read from it is bounds-checked, so a change by
    // another process gives wrong values at worst. Our own writes replace files by rename.
    // Truncation by another process cannot be defended against, and the docs say so.
    #[allow(unsafe_code)]
    let map = unsafe { memmap2::Mmap::map(file) }?;
    Ok(Bytes::from_owner(map))
}

/// Reads a regular file to its end. This takes one system call if the file still has the expected
/// size.
fn read_small(mut file: &File, expected_size: usize) -> Result<Bytes> {
    // One byte more is asked for, to notice a file that has grown.
    let mut contents = vec![0; expected_size + 1];
    let size = match file.read(&mut contents) {
        Err(cause) if cause.kind() == ErrorKind::Interrupted => 0,
        other => other?,
    };
    contents.truncate(size);
    if size == expected_size && size > 0 { Ok(contents.into()) } else { read_rest(file, contents) }
}

/// Appends everything that is left in `reader` to `contents`.
fn read_rest(reader: impl Read, mut contents: Vec<u8>) -> Result<Bytes> {
    let size = reader.take(MAX_PIPE + 1).read_to_end(&mut contents)?;
    if size as u64 > MAX_PIPE {
        return Err(error!(Limit, "a pipe may bring at most {MAX_PIPE} bytes; save it to a file"));
    }
    Ok(contents.into())
}

#[cfg(unix)]
fn is_device(metadata: &Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_char_device(&metadata.file_type())
}

#[cfg(not(unix))]
fn is_device(_: &Metadata) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};

    use super::*;

    #[test]
    fn a_small_file_is_read_whole_whatever_size_was_expected() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(b"12345").unwrap();
        for expected_size in 0..8 {
            file.rewind().unwrap();
            assert_eq!(read_small(&file, expected_size).unwrap(), &b"12345"[..]);
        }
    }
}
