//! Gets the bytes of a file.

use std::fs::{File, Metadata};
use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use memmap2::Mmap;

use super::stream::{Access, Stream};
use crate::{Result, error};

/// A file of up to this many bytes is read instead of mapped. That is quicker, and does not count
/// towards the process's limit on memory maps.
const MAX_READ: u64 = 32 << 10;

/// The pages of a file of up to this many bytes stay mapped, which saves faulting them in again.
const MAX_RESIDENT: usize = 64 << 20;

/// A pipe cannot be mapped, so it is held in memory, up to this size.
const MAX_PIPE: u64 = 4 << 30;

/// The contents of a file or a pipe. A file is mapped unless it is small. No descriptor stays open.
pub fn load(path: &Path) -> Result<Bytes> {
    Ok(Contents::load(path)?.bytes)
}

/// The contents of a file, for a reader that goes through a large file piece by piece.
#[derive(Debug)]
pub struct Contents {
    bytes: Bytes,
    /// The map of `bytes`, if the file is so large that its pages are to be released.
    map: Option<Arc<Mmap>>,
}

impl From<Bytes> for Contents {
    fn from(bytes: Bytes) -> Self {
        Self { bytes, map: None }
    }
}

impl Contents {
    /// Reads or maps a file or a pipe, as [`load`] does.
    pub fn load(path: &Path) -> Result<Self> {
        load_any(path).map_err(|error| error.in_file(path))
    }

    /// All the bytes.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// The bytes in `range`. Once the result is dropped, the pages of a large file leave the
    /// process's resident memory, by which schedulers such as Dask's judge a worker.
    pub fn lend(&self, range: Range<usize>) -> Bytes {
        match &self.map {
            Some(map) => Bytes::from_owner(Lent(Arc::clone(map), range)),
            None => self.bytes.slice(range),
        }
    }
}

/// A range of a map. If the range is not the whole map, its pages are released when it is dropped.
struct Lent(Arc<Mmap>, Range<usize>);

impl AsRef<[u8]> for Lent {
    fn as_ref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

#[cfg(unix)]
impl Drop for Lent {
    fn drop(&mut self) {
        /// A page fault may map this much around its address.
        const AROUND: usize = 2 << 20;
        let Self(map, range) = self;
        if range.len() == map.len() {
            return;
        }
        let start = range.start.saturating_sub(AROUND);
        let advice = memmap2::UncheckedAdvice::DontNeed;
        // SAFETY: the range lies in a shared, read-only map of a file. A page that is read after
        // this advice is mapped again from that file, so no reader sees a change.
        #[allow(unsafe_code)]
        let _only_advice = unsafe { map.unchecked_advise_range(advice, start, range.end - start) };
    }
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

fn load_any(path: &Path) -> Result<Contents> {
    let metadata = path.metadata()?;
    if metadata.is_file() {
        let file = File::open(path)?;
        // `size` may be out of date, which is harmless because `read_small` reads to the end.
        let size = metadata.len();
        return if size <= MAX_READ {
            read_small(&file, size as usize).map(Contents::from)
        } else {
            map(&file)
        };
    }
    if is_device(&metadata) {
        return Err(error!(Format, "expected a file or a pipe, found a device"));
    }
    read_rest(Stream::open(path, Access::Read)?, Vec::new()).map(Contents::from)
}

/// The contents of a regular file that has just been opened.
pub(super) fn contents(file: &File) -> Result<Bytes> {
    let size = file.metadata()?.len();
    if size <= MAX_READ { read_small(file, size as usize) } else { Ok(map(file)?.bytes) }
}

fn map(file: &File) -> Result<Contents> {
    // SAFETY: the map is read-only and every read from it is bounds-checked, so a change by
    // another process gives wrong values at worst. Our own writes replace files by rename.
    // Truncation by another process cannot be defended against, and the docs say so.
    #[allow(unsafe_code)]
    let map = Arc::new(unsafe { Mmap::map(file) }?);
    let bytes = Bytes::from_owner(Lent(Arc::clone(&map), 0..map.len()));
    Ok(Contents { bytes, map: (map.len() > MAX_RESIDENT).then_some(map) })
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
