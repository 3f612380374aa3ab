//! Lends our memory to NumPy, without a copy.
#![allow(unsafe_code)]

use std::ptr;

use bytes::Bytes;
use numpy::npyffi::{self, NpyTypes, npy_intp};
use numpy::{PY_ARRAY_API, PyArrayDescrMethods};
use pyo3::prelude::*;
use ttflat::kernels::{Array, Element};

use super::dtypes::descr;
use crate::errors::Result;

/// Keeps lent bytes alive, as the base of an array.
#[pyclass(frozen, module = "ttflat._core")]
struct Exported(#[allow(dead_code)] Bytes);

/// A read-only array over `bytes`. Without `strides`, it is contiguous.
pub fn export<'py>(
    py: Python<'py>,
    bytes: Bytes,
    element: Element,
    shape: &[usize],
    strides: Option<&[usize]>,
) -> Result<Bound<'py, PyAny>> {
    array_over(py, bytes, element, shape, strides, None)
}

/// A writable array of `len` elements over an Arrow buffer, or over a copy if that is shared.
pub fn adopt_arrow(
    py: Python<'_>,
    buffer: arrow_buffer::Buffer,
    element: Element,
    len: usize,
) -> Result<Bound<'_, PyAny>> {
    let mut unshared =
        buffer.into_mutable().unwrap_or_else(|shared| shared.iter().copied().collect());
    let start = unshared.as_mut_ptr();
    array_over(
        py,
        Bytes::from_owner(arrow_buffer::Buffer::from(unshared)),
        element,
        &[len],
        None,
        Some(start),
    )
}

/// `writable_start` is the address of `bytes`, if nothing else uses them and the array may write.
fn array_over<'py>(
    py: Python<'py>,
    bytes: Bytes,
    element: Element,
    shape: &[usize],
    strides: Option<&[usize]>,
    writable_start: Option<*mut u8>,
) -> Result<Bound<'py, PyAny>> {
    let signed =
        |values: &[usize]| values.iter().map(|&value| value as npy_intp).collect::<Vec<_>>();
    let mut lengths = signed(shape);
    let mut strides = strides.map(signed);
    match &strides {
        Some(strides) => Array::strided(&bytes, element, shape, strides)?,
        None => Array::contiguous(&bytes, element, shape)?,
    };
    let (start, flags) = match writable_start {
        Some(start) => (start, npyffi::NPY_ARRAY_WRITEABLE),
        None => (bytes.as_ptr().cast_mut(), 0),
    };
    let dtype = descr(py, element)?;
    let base = Bound::new(py, Exported(bytes))?;
    // SAFETY: the array was just shown to lie within `bytes`, which its base keeps alive. It is
    // writable only if it is their sole user. NumPy takes over the references to `dtype` and `base`.
    unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            npyffi::get_type_object(py, NpyTypes::PyArray_Type),
            dtype.into_dtype_ptr(),
            lengths.len() as i32,
            lengths.as_mut_ptr(),
            strides.as_mut().map_or(ptr::null_mut(), |strides| strides.as_mut_ptr()),
            start.cast(),
            flags,
            ptr::null_mut(),
        );
        let array = Bound::from_owned_ptr_or_err(py, array)?;
        if PY_ARRAY_API.PyArray_SetBaseObject(py, array.as_ptr().cast(), base.into_ptr()) != 0 {
            return Err(PyErr::fetch(py).into());
        }
        Ok(array)
    }
}
