//! Makes a `bytes` or a list of a known size, and fills it in place.

use std::mem::MaybeUninit;
use std::ptr;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::errors::Result;

/// A `bytes` of this size or more is worth huge pages, as NumPy finds for its arrays.
const LARGE: usize = 4 << 20;

/// One `bytes` of all of `pieces`, or `MemoryError`. The GIL is released while a large one is filled.
pub fn join_bytes<'py>(py: Python<'py>, pieces: &[&[u8]]) -> Result<Bound<'py, PyBytes>> {
    let size = pieces.iter().fold(0, |size: usize, piece| size.saturating_add(piece.len()));
    // SAFETY: a null source gives a new object with room for `size` bytes, which nothing else sees
    // before it is returned. By then the pieces, whose lengths add up to `size`, have filled it.
    let (bytes, mut room) = unsafe {
        let object =
            ffi::PyBytes_FromStringAndSize(ptr::null(), size.try_into().unwrap_or(isize::MAX));
        let bytes = Bound::from_owned_ptr_or_err(py, object)?.cast_into_unchecked::<PyBytes>();
        let start = ffi::PyBytes_AsString(object).cast::<MaybeUninit<u8>>();
        (bytes, std::slice::from_raw_parts_mut(start, size))
    };
    #[cfg(target_os = "linux")]
    if size >= LARGE {
        let skipped = room.as_ptr().align_offset(1 << 16);
        let aligned = &mut room[skipped..];
        // SAFETY: the range lies in our own allocation, and this advice changes no contents.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), aligned.len(), libc::MADV_HUGEPAGE) };
    }
    let mut fill = move || {
        for piece in pieces {
            let place = room.split_off_mut(..piece.len()).expect("there is room for all pieces");
            // SAFETY: `place` is as long as `piece`, and is borrowed exclusively.
            unsafe {
                place
                    .as_mut_ptr()
                    .cast::<u8>()
                    .copy_from_nonoverlapping(piece.as_ptr(), piece.len());
            }
        }
    };
    if size >= LARGE {
        py.detach(fill);
    } else {
        fill();
    }
    Ok(bytes)
}

/// A copy of `bytes`, or `MemoryError` where `PyBytes::new` would panic.
#[inline]
pub fn to_bytes<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Bound<'py, PyBytes>> {
    if bytes.len() >= LARGE {
        return join_bytes(py, &[bytes]);
    }
    // SAFETY: the source is a slice of this length. The result is a new `bytes`, or null with an
    // exception.
    unsafe {
        let object = ffi::PyBytes_FromStringAndSize(bytes.as_ptr().cast(), bytes.len() as isize);
        Ok(Bound::from_owned_ptr_or_err(py, object)?.cast_into_unchecked())
    }
}

/// The list of `item(0)` up to `item(len - 1)`. `item` may run Python code.
#[inline(always)]
pub fn new_list<'py>(
    py: Python<'py>,
    len: usize,
    mut item: impl FnMut(usize) -> Result<Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyList>> {
    // SAFETY: Python code could find the list only through the cycle collector, which tracks it
    // again once every item is set. CPython can free a list that has gaps and is not tracked.
    unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(len as isize))?;
        ffi::PyObject_GC_UnTrack(list.as_ptr().cast());
        for index in 0..len {
            ffi::PyList_SetItem(list.as_ptr(), index as isize, item(index)?.into_ptr());
        }
        ffi::PyObject_GC_Track(list.as_ptr().cast());
        Ok(list.cast_into_unchecked())
    }
}
