//! Borrows the memory of Python's buffers and arrays.
//!
//! Memory is borrowed only while its owner is held, which stops it from being freed or resized.
//! The owner may still write to it. Every read is bounds-checked, so that gives wrong values at
//! worst.
#![allow(unsafe_code)]

use bytes::Bytes;
use dlpark::python::ImportedDlpack;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods, npyffi};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyMemoryView};
use ttflat::error;

use super::dtypes::numpy;
use crate::errors::Result;
use crate::once::intern;

/// What keeps borrowed memory alive. It is only ever dropped.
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
// SAFETY: as above.
unsafe impl Sync for Borrowed {}

impl AsRef<[u8]> for Borrowed {
    fn as_ref(&self) -> &[u8] {
        if self.len == 0 {
            return &[];
        }
        // SAFETY: `start` and `len` are the extent that the owner reported, and it is still held.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl Borrowed {
    /// All the bytes of a contiguous array.
    pub fn contiguous(array: &Bound<'_, PyUntypedArray>) -> Self {
        Self {
            _owner: Owner::Array(array.clone().unbind()),
            start: fields(array).data.cast(),
            len: array.len() * array.dtype().itemsize(),
        }
    }
}

/// The fields of NumPy's C struct.
pub(super) fn fields<'a>(array: &'a Bound<'_, PyUntypedArray>) -> &'a npyffi::PyArrayObject_fields {
    // SAFETY: `array` is a live ndarray.
    unsafe { &(*array.as_array_ptr()).fields }
}

/// Any contiguous buffer as an array of bytes. The stable ABI of Python 3.10 has no buffer API.
pub(super) fn byte_array<'py>(object: &Bound<'py, PyAny>) -> Result<Bound<'py, PyUntypedArray>> {
    let py = object.py();
    let view = match PyMemoryView::from(object) {
        Ok(view) => view,
        Err(cause) if cause.is_instance_of::<PyTypeError>(py) => {
            let found = object.get_type().name()?;
            return Err(error!(Type, "expected bytes or another buffer, found {found}").into());
        }
        Err(cause) => return Err(cause.into()),
    };
    if !view.getattr(intern!(py, "c_contiguous"))?.is_truthy()? {
        return Err(error!(Value, "expected a contiguous buffer").into());
    }
    let array = numpy(py)?.call_method1(intern!(py, "frombuffer"), (view, intern!(py, "uint8")))?;
    Ok(array.cast_into().map_err(PyErr::from)?)
}

/// The bytes of any contiguous buffer, not copied.
pub fn buffer(object: &Bound<'_, PyAny>) -> Result<Bytes> {
    Ok(match object.cast::<PyBytes>() {
        Ok(bytes) => Bytes::from_owner(PyBackedBytes::from(bytes.clone())),
        Err(_) => Bytes::from_owner(Borrowed::contiguous(&byte_array(object)?)),
    })
}
