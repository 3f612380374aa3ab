//! Borrows the memory of Python's buffers and arrays.
//!
//! Rust assumes that the bytes behind a slice do not change, and that checked text stays UTF-8.
//! So [`borrow_or_copy`] borrows only read-only buffers, and copies writable ones.
//! [`borrow_numbers`] borrows even from a writable owner. In both cases the user promises not to
//! change, resize or free the borrowed memory, as for a mapped file (docs/safety.md).
#![allow(unsafe_code)]

use bytes::Bytes;
use dlpark::python::ImportedDlpack;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods, npyffi};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView};
use ttflat::error;

use super::dtypes::{as_ndarray, numpy};
use crate::errors::Result;
use crate::once::intern;

/// The object that keeps borrowed memory alive. It is never read, only dropped.
#[allow(dead_code)]
pub(super) enum Owner {
    Array(Py<PyUntypedArray>),
    Dlpack(ImportedDlpack),
}

/// A range of memory, and its owner.
pub(super) struct Borrowed {
    pub _owner: Owner,
    pub start: *mut u8,
    pub len: usize,
}

// SAFETY: the pointer is to plain bytes, which stay valid on any thread while the owner is held.
unsafe impl Send for Borrowed {}
// SAFETY: a shared `Borrowed` only reads the bytes, which its owner keeps valid on any thread.
unsafe impl Sync for Borrowed {}

impl AsRef<[u8]> for Borrowed {
    fn as_ref(&self) -> &[u8] {
        if self.len == 0 {
            return &[];
        }
        // SAFETY: `start` and `len` describe the memory that the owner reported, and `self` keeps
        // the owner alive. The user promises that the bytes do not change while they are read.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl Borrowed {
    /// Borrows all the bytes of a contiguous array.
    pub fn contiguous(array: &Bound<'_, PyUntypedArray>) -> Self {
        Self {
            _owner: Owner::Array(array.clone().unbind()),
            start: fields(array).data.cast(),
            len: array.len() * array.dtype().itemsize(),
        }
    }
}

/// Borrows the C struct behind `array`, which holds its data pointer and flags.
pub(super) fn fields<'a>(array: &'a Bound<'_, PyUntypedArray>) -> &'a npyffi::PyArrayObject_fields {
    // SAFETY: `array` is a live ndarray.
    unsafe { &(*array.as_array_ptr()).fields }
}

/// Returns a `memoryview` of `object`. Fails if the buffer is not contiguous or holds Python
/// objects.
fn plain_view<'py>(object: &Bound<'py, PyAny>) -> Result<Bound<'py, PyMemoryView>> {
    let py = object.py();
    let view = match PyMemoryView::from(object) {
        Ok(view) => view,
        Err(cause) if cause.is_instance_of::<PyTypeError>(py) => {
            let found = object.get_type().name()?;
            return Err(error!(Type, "expected bytes or another buffer, found {found}").into());
        }
        Err(cause) => return Err(cause.into()),
    };
    if holds_objects(&view)? {
        return Err(
            error!(Type, "expected a buffer of bytes or numbers, found one of objects").into()
        );
    }
    if !view.getattr(intern!(py, "c_contiguous"))?.is_truthy()? {
        return Err(error!(Value, "expected a contiguous buffer").into());
    }
    Ok(view)
}

/// Whether the memory of `view` holds pointers to Python objects.
fn holds_objects(view: &Bound<'_, PyMemoryView>) -> PyResult<bool> {
    let py = view.py();
    let exporter = view.getattr(intern!(py, "obj"))?;
    if exporter.is_exact_instance_of::<PyBytes>() || exporter.is_exact_instance_of::<PyByteArray>()
    {
        return Ok(false);
    }
    // An array's dtype shows that it holds objects even if the view was cast to bytes.
    if let Some(array) = as_ndarray(&exporter) {
        return Ok(array.dtype().has_object());
    }
    let format = view.getattr(intern!(py, "format"))?;
    // The format code `O` means an object. A struct's format also has member names between colons.
    // Skip those names, since a name may contain an `O`.
    Ok(format.extract::<&str>()?.split(':').step_by(2).any(|codes| codes.contains('O')))
}

/// Wraps `view` in a NumPy array, which exposes the address of the data. The stable ABI of Python
/// 3.10 has no buffer API to get that address directly.
fn as_byte_array(view: Bound<'_, PyMemoryView>) -> PyResult<Bound<'_, PyUntypedArray>> {
    let py = view.py();
    let array = numpy(py)?.call_method1(intern!(py, "frombuffer"), (view, intern!(py, "uint8")))?;
    Ok(array.cast_into()?)
}

/// Wraps any contiguous buffer in a NumPy array of bytes, without a copy.
pub(super) fn byte_array<'py>(object: &Bound<'py, PyAny>) -> Result<Bound<'py, PyUntypedArray>> {
    Ok(as_byte_array(plain_view(object)?)?)
}

fn share_bytes(bytes: Bound<'_, PyBytes>) -> Bytes {
    Bytes::from_owner(PyBackedBytes::from(bytes))
}

/// Returns the bytes of any contiguous buffer, for a caller that will parse or keep them. A
/// read-only buffer is borrowed, and a writable buffer is copied.
pub fn borrow_or_copy(object: &Bound<'_, PyAny>) -> Result<Bytes> {
    let py = object.py();
    if let Ok(bytes) = object.cast::<PyBytes>() {
        return Ok(share_bytes(bytes.clone()));
    }
    let view = plain_view(object)?;
    if view.getattr(intern!(py, "readonly"))?.is_truthy()? {
        return Ok(Bytes::from_owner(Borrowed::contiguous(&as_byte_array(view)?)));
    }
    Ok(share_bytes(view.call_method0(intern!(py, "tobytes"))?.cast_into().map_err(PyErr::from)?))
}

/// Borrows the bytes of any contiguous buffer, even a writable one. Use this only for numbers and
/// opaque data, for which every bit pattern is valid. Data that holds offsets or text must come
/// from [`borrow_or_copy`].
pub fn borrow_numbers(object: &Bound<'_, PyAny>) -> Result<Bytes> {
    Ok(match object.cast::<PyBytes>() {
        Ok(bytes) => share_bytes(bytes.clone()),
        Err(_) => Bytes::from_owner(Borrowed::contiguous(&byte_array(object)?)),
    })
}
