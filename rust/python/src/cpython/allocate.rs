//! Makes a `bytes` or a list of a known size, and fills it in place.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::errors::{Result, carry};

/// A `bytes` of this size or more is worth huge pages, as NumPy finds for its arrays.
const LARGE: usize = 4 << 20;

/// A `bytes` of `size` zeros that `fill` overwrites, or `MemoryError`.
pub fn fill_bytes<'py>(
    py: Python<'py>,
    size: usize,
    fill: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<Bound<'py, PyBytes>> {
    // Unlike `PyBytes::new_with`, this touches no fresh page before the advice below is given.
    let bytes =
        py.get_type::<PyBytes>().call1((size,))?.cast_into::<PyBytes>().map_err(PyErr::from)?;
    // SAFETY: `bytes(size)` has that many zeros, and is new unless it is empty. Nothing else sees it
    // before it is returned, since the cycle collector does not track a `bytes`.
    let room = unsafe {
        std::slice::from_raw_parts_mut(ffi::PyBytes_AsString(bytes.as_ptr()).cast::<u8>(), size)
    };
    #[cfg(target_os = "linux")]
    if size >= LARGE {
        let skipped = room.as_ptr().align_offset(1 << 16);
        let aligned = &mut room[skipped..];
        // SAFETY: the range lies in our own allocation, and this advice changes no contents.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), aligned.len(), libc::MADV_HUGEPAGE) };
    }
    fill(room).map(|()| bytes)
}

/// A copy of `bytes`, or `MemoryError` where `PyBytes::new` would panic.
#[inline]
pub fn to_bytes<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Bound<'py, PyBytes>> {
    if bytes.len() >= LARGE {
        return fill_bytes(py, bytes.len(), |room| {
            py.detach(|| room.copy_from_slice(bytes));
            Ok(())
        });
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
    mut item: impl FnMut(usize) -> ttflat::Result<Bound<'py, PyAny>>,
) -> ttflat::Result<Bound<'py, PyList>> {
    // SAFETY: Python code could find the list only through the cycle collector, which tracks it
    // again once every item is set. CPython can free a list that has gaps and is not tracked.
    unsafe {
        let list =
            Bound::from_owned_ptr_or_err(py, ffi::PyList_New(len as isize)).map_err(carry)?;
        ffi::PyObject_GC_UnTrack(list.as_ptr().cast());
        for index in 0..len {
            ffi::PyList_SetItem(list.as_ptr(), index as isize, item(index)?.into_ptr());
        }
        ffi::PyObject_GC_Track(list.as_ptr().cast());
        Ok(list.cast_into_unchecked())
    }
}
