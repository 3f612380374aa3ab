//! Makes a `bytes` or a list of a known size, and fills it in place.

use std::ptr;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::errors::Result;

/// A `bytes` of `size` bytes, all of which `fill` must write. Unlike `PyBytes::new_with`, this does
/// not touch every page beforehand, and it asks for huge pages as NumPy does.
pub fn new_bytes<'py>(
    py: Python<'py>,
    size: usize,
    fill: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<Bound<'py, PyBytes>> {
    // SAFETY: a null source gives a new object with room for `size` bytes, which nothing else sees
    // before it is returned. They are only ever written.
    let (bytes, contents) = unsafe {
        let object =
            ffi::PyBytes_FromStringAndSize(ptr::null(), size.try_into().unwrap_or(isize::MAX));
        let bytes = Bound::from_owned_ptr_or_err(py, object)?.cast_into_unchecked::<PyBytes>();
        (bytes, std::slice::from_raw_parts_mut(ffi::PyBytes_AsString(object).cast::<u8>(), size))
    };
    #[cfg(target_os = "linux")]
    if size >= 4 << 20 {
        let skipped = contents.as_ptr().align_offset(1 << 16);
        // SAFETY: the range lies in our own allocation, and this advice changes no contents.
        unsafe {
            libc::madvise(
                contents[skipped..].as_mut_ptr().cast(),
                size - skipped,
                libc::MADV_HUGEPAGE,
            )
        };
    }
    fill(contents)?;
    Ok(bytes)
}

/// A copy of `bytes`, or `MemoryError` where `PyBytes::new` would panic.
#[inline]
pub fn to_bytes<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Bound<'py, PyBytes>> {
    new_bytes(py, bytes.len(), |out| {
        out.copy_from_slice(bytes);
        Ok(())
    })
}

/// The list of `item(0)` up to `item(len - 1)`.
#[inline(always)]
pub fn new_list<'py>(
    py: Python<'py>,
    len: usize,
    mut item: impl FnMut(usize) -> Result<Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyList>> {
    // SAFETY: the list is returned only once every item is set. CPython can free one that has gaps.
    unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(len as isize))?;
        for index in 0..len {
            ffi::PyList_SetItem(list.as_ptr(), index as isize, item(index)?.into_ptr());
        }
        Ok(list.cast_into_unchecked())
    }
}
