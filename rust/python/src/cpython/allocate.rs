//! Makes a `bytes` or a list, and fills it in place.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use ttflat::batch::{Output, OutputMemory};

use crate::errors::{Result, call_back, carry};

/// A `bytes` of this size or more gets huge pages. NumPy uses the same threshold for its arrays.
const LARGE: usize = 4 << 20;

/// If the output has fewer bytes than this, it is copied into a new `bytes` object. That is faster
/// than shrinking the object that it was written to.
const SHRUNK_FROM: usize = 64 << 10;

/// Asks for huge pages for the contents of a large `bytes` object.
///
/// # Safety
/// The `size` bytes at `start` must lie in one allocation.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
unsafe fn advise_huge_pages(start: *mut c_char, size: usize) {
    #[cfg(target_os = "linux")]
    if size >= LARGE {
        let skipped = start.align_offset(1 << 16);
        // SAFETY: the range lies in that allocation, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), size - skipped, libc::MADV_HUGEPAGE) };
    }
}

/// A `bytes` object that is being filled, with or without the GIL. No other code can reach it until
/// it is finished, because the cycle collector does not track `bytes`.
#[derive(Default)]
struct NewBytes {
    object: Option<Py<PyBytes>>,
    /// The address and the size of the object's contents.
    start: usize,
    size: usize,
}

impl NewBytes {
    /// Allocates `size` zeroed bytes, or raises `MemoryError`.
    fn zeroed(py: Python<'_>, size: usize) -> PyResult<Self> {
        // Unlike `PyBytes::new_with`, `bytes(size)` does not touch newly mapped pages, so the
        // `madvise` below can still make them huge pages.
        let object = py.get_type::<PyBytes>().call1((size,))?.cast_into::<PyBytes>()?;
        // SAFETY: the object is a live `bytes`.
        let start = unsafe { ffi::PyBytes_AsString(object.as_ptr()) };
        // SAFETY: the object has `size` bytes at `start`.
        unsafe { advise_huge_pages(start, size) };
        Ok(Self { object: Some(object.unbind()), start: start.expose_provenance(), size })
    }

    /// Returns the first `size` bytes as a `bytes` object.
    fn finish(mut self, py: Python<'_>, size: usize) -> Result<Bound<'_, PyBytes>> {
        match self.object.take_if(|_| size >= SHRUNK_FROM) {
            Some(object) if size == self.size => Ok(object.into_bound(py)),
            // The stable ABI has no call to shrink a `bytes`. But a `BytesIO` shrinks one in place
            // if it is the only owner.
            Some(object) => {
                let stream = py.import("io")?.call_method1("BytesIO", (object,))?;
                stream.call_method1("truncate", (size,))?;
                Ok(stream.call_method0("getvalue")?.cast_into().map_err(PyErr::from)?)
            }
            None => to_bytes(py, &self.bytes()[..size]),
        }
    }
}

impl OutputMemory for NewBytes {
    fn bytes(&mut self) -> &mut [u8] {
        if self.object.is_none() {
            return &mut [];
        }
        // SAFETY: `bytes(size)` returned an object with `size` initialised bytes. Unless `size` is
        // 0, that object is new, and `self` holds the only reference to it.
        unsafe {
            std::slice::from_raw_parts_mut(ptr::with_exposed_provenance_mut(self.start), self.size)
        }
    }

    fn grow(&mut self, size: usize, kept: usize) -> ttflat::Result<()> {
        let mut old = std::mem::replace(self, call_back(|py| Self::zeroed(py, size))?);
        self.bytes()[..kept].copy_from_slice(&old.bytes()[..kept]);
        // Drop the old object with the GIL held. Otherwise PyO3 would free it only after the whole
        // call.
        call_back(|_| {
            drop(old);
            Ok(())
        })
    }
}

/// Runs `write` with an output that is backed by a `bytes` object, and returns that object.
pub fn new_bytes(
    py: Python<'_>,
    write: impl FnOnce(&mut Output<'_>) -> Result<()>,
) -> Result<Bound<'_, PyAny>> {
    let mut bytes = NewBytes::default();
    let mut output = Output::new(&mut bytes);
    let size = write(&mut output).map(|()| output.size())?;
    Ok(bytes.finish(py, size)?.into_any())
}

/// Copies `bytes` into a Python object. Raises `MemoryError` where `PyBytes::new` would panic.
#[inline]
pub fn to_bytes<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Bound<'py, PyBytes>> {
    if bytes.len() >= LARGE {
        let mut copy = NewBytes::zeroed(py, bytes.len())?;
        py.detach(|| copy.bytes().copy_from_slice(bytes));
        return copy.finish(py, bytes.len());
    }
    // SAFETY: the source is a slice of this length. The result is a new `bytes`, or null with an
    // exception.
    unsafe {
        let object = ffi::PyBytes_FromStringAndSize(bytes.as_ptr().cast(), bytes.len() as isize);
        Ok(Bound::from_owned_ptr_or_err(py, object)?.cast_into_unchecked())
    }
}

/// Like [`to_bytes`], for the concatenation of `pieces`.
pub fn join_bytes<'a, 'py>(
    py: Python<'py>,
    pieces: impl Iterator<Item = &'a [u8]>,
) -> Result<Bound<'py, PyBytes>> {
    let pieces: Vec<_> = pieces.collect();
    let size: usize = pieces.iter().map(|piece| piece.len()).sum();
    // SAFETY: with a null source, the result is a new `bytes` whose contents are yet to be written,
    // or null with an exception. Zeroing those contents first would be a second pass over them.
    let (object, start) = unsafe {
        let object = ffi::PyBytes_FromStringAndSize(ptr::null(), size as isize);
        let object = Bound::from_owned_ptr_or_err(py, object)?.cast_into_unchecked::<PyBytes>();
        let start = ffi::PyBytes_AsString(object.as_ptr());
        (object, start)
    };
    // SAFETY: the object has `size` bytes at `start`, and no other code can reach it yet.
    let mut rest: &mut [MaybeUninit<u8>] = unsafe {
        advise_huge_pages(start, size);
        std::slice::from_raw_parts_mut(start.cast(), size)
    };
    let mut copy = || {
        for piece in &pieces {
            let out = rest.split_off_mut(..piece.len()).unwrap_or_default();
            // SAFETY: `out` has the length of `piece`, since `size` is the sum of all lengths, and
            // lies in a new object.
            unsafe { ptr::copy_nonoverlapping(piece.as_ptr(), out.as_mut_ptr().cast(), out.len()) };
        }
    };
    if size >= LARGE {
        py.detach(copy)
    } else {
        copy()
    }
    Ok(object)
}

/// Makes a list of the results of `item(0)` to `item(len - 1)`. `item` may run Python code.
#[inline(always)]
pub fn new_list<'py>(
    py: Python<'py>,
    len: usize,
    mut item: impl FnMut(usize) -> ttflat::Result<Bound<'py, PyAny>>,
) -> ttflat::Result<Bound<'py, PyList>> {
    // SAFETY: Python code could reach the unfinished list only through the cycle collector, so the
    // list is untracked until every item is set. If `item` fails, CPython can free an untracked
    // list with unset items.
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
