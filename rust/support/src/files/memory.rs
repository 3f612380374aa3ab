//! Files that exist only in memory, for handing bytes to a library that can only map a path.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::ptr;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use crate::Result;

const HUGE_PAGE: usize = 2 << 20;

/// Linux has had this advice since 6.1, but `libc` defines it only for glibc.
const MADV_COLLAPSE: libc::c_int = 25;

/// A writable map of a whole file that starts on a huge page. `memmap2` cannot choose the address.
struct AlignedMap {
    /// The reserved addresses, which include those of the file.
    reserved: *mut libc::c_void,
    reserved_size: usize,
    start: *mut u8,
}

impl AlignedMap {
    fn new(file: &File, size: usize) -> io::Result<Self> {
        let checked =
            |at| if at == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(at) };
        let reserved_size = size.saturating_add(HUGE_PAGE);
        let anonymous = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: the system chooses addresses that are not in use.
        let reserved = checked(unsafe {
            libc::mmap(ptr::null_mut(), reserved_size, libc::PROT_NONE, anonymous, -1, 0)
        })?;
        let start = reserved.wrapping_byte_add(reserved.addr().wrapping_neg() % HUGE_PAGE);
        let map = Self { reserved, reserved_size, start: start.cast() };
        let writable = libc::PROT_READ | libc::PROT_WRITE;
        let fixed = libc::MAP_SHARED | libc::MAP_FIXED;
        // SAFETY: this replaces only addresses that were just reserved.
        checked(unsafe { libc::mmap(start, size, writable, fixed, file.as_raw_fd(), 0) })?;
        Ok(map)
    }
}

impl Drop for AlignedMap {
    fn drop(&mut self) {
        // SAFETY: these addresses belong to this map, and no borrow of them outlives it.
        unsafe { libc::munmap(self.reserved, self.reserved_size) };
    }
}

/// Asks for huge pages under `bytes`, which must start on one and be zero.
///
/// Files in memory get small pages by default, whatever advice is given in advance. Filling 62 MB
/// takes 59 ms in those, and 14 ms in huge pages.
fn use_huge_pages(bytes: &mut [u8]) {
    for page in bytes.chunks_exact_mut(HUGE_PAGE) {
        // The system joins only a range that has a page already.
        // SAFETY: the pointer comes from a slice, and the advice leaves its contents as they are.
        let refused = unsafe {
            page.as_mut_ptr().write_volatile(0);
            libc::madvise(page.as_mut_ptr().cast(), HUGE_PAGE, MADV_COLLAPSE) != 0
        };
        if refused {
            return;
        }
    }
}

/// Makes a file of `size` zeros in memory, lets `fill` write to it, and returns it. The file has no
/// name, but opens as `/proc/self/fd/N`. It lasts until it is neither open nor mapped.
pub fn in_memory(size: usize, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let file = File::from(memfd_create("ttflat", flags).map_err(io::Error::from)?);
    file.set_len(size as u64)?;
    fcntl_add_seals(&file, SealFlags::SHRINK).map_err(io::Error::from)?;
    let map = AlignedMap::new(&file, size)?;
    // SAFETY: the map has `size` bytes of a file that cannot shrink, and that nobody else has yet.
    let bytes = unsafe { std::slice::from_raw_parts_mut(map.start, size) };
    use_huge_pages(bytes);
    fill(bytes)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn the_file_has_what_was_written_and_zeros_elsewhere() {
        for size in [1, HUGE_PAGE, 2 * HUGE_PAGE + 5] {
            let mut expected = vec![0; size];
            expected[size / 2..].fill(7);
            let mut file = in_memory(size, |bytes| {
                bytes[size / 2..].fill(7);
                Ok(())
            })
            .unwrap();
            let mut found = Vec::new();
            file.read_to_end(&mut found).unwrap();
            assert!(found == expected);
        }
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        for size in [usize::MAX / 4, usize::MAX] {
            assert!(in_memory(size, |_| Ok(())).is_err());
        }
    }
}
