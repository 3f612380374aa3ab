//! Memory that a kernel may fill: a new array, or the caller's `out`.
#![allow(unsafe_code)]

use bytes::Bytes;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods, npyffi};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ttflat::error;
use ttflat::kernels::Element;
use ttflat_tensor::{Buffer, count};

use super::allocator::with_pool;
use super::borrow::{Borrowed, byte_array, fields};
use super::dtypes::{descr, numpy};
use crate::errors::Result;
use crate::once::intern;

/// Memory that a kernel may fill.
pub struct Writable(Borrowed);

impl Writable {
    fn new(array: &Bound<'_, PyUntypedArray>, input: &[u8]) -> Result<Self> {
        if fields(array).flags & npyffi::NPY_ARRAY_WRITEABLE == 0 || !array.is_c_contiguous() {
            return Err(error!(Value, "out must be writable and C-contiguous").into());
        }
        let borrowed = Borrowed::contiguous(array);
        let output = borrowed.as_ref().as_ptr_range();
        let input = input.as_ptr_range();
        if output.start < input.end && input.start < output.end {
            return Err(error!(Value, "out must not overlap the input").into());
        }
        Ok(Self(borrowed))
    }

    /// The bytes of any writable buffer that does not overlap `input`.
    pub fn buffer(object: &Bound<'_, PyAny>, input: &[u8]) -> Result<Self> {
        Self::new(&byte_array(object)?, input)
    }

    /// `out`, if it is an array of this shape and type that does not overlap `input`; or else a new
    /// array, which is not zeroed.
    pub fn array<'py>(
        py: Python<'py>,
        (shape, element): (&[usize], Element),
        out: Option<&Bound<'py, PyAny>>,
        input: &[u8],
    ) -> Result<(Bound<'py, PyAny>, Self)> {
        let dtype = descr(py, element)?;
        let empty =
            || numpy(py)?.call_method1(intern!(py, "empty"), (PyTuple::new(py, shape)?, &dtype));
        let size = count(shape).saturating_mul(element.size());
        let object = match out {
            Some(out) => out.clone(),
            None if size < Buffer::POOLED_FROM => empty()?,
            None if size > isize::MAX as usize => {
                return Err(error!(OutOfMemory, "cannot allocate an array of {shape:?}").into());
            }
            None => with_pool(py, empty)?,
        };
        let Ok(array) = object.cast::<PyUntypedArray>() else {
            return Err(error!(Type, "out must be a NumPy array").into());
        };
        if array.shape() != shape || !array.dtype().is_equiv_to(&dtype) {
            let error = error!(
                Value,
                "expected out to be {dtype} {shape:?}, found {} {:?}",
                array.dtype(),
                array.shape()
            );
            return Err(error.into());
        }
        let writable = Self::new(array, input)?;
        Ok((object, writable))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        if self.0.len == 0 {
            return &mut [];
        }
        // SAFETY: the array is held, writable and contiguous, and `new` showed that the only other
        // memory that this call reads lies elsewhere.
        unsafe { std::slice::from_raw_parts_mut(self.0.start, self.0.len) }
    }

    /// The same memory, to be read from now on.
    pub fn freeze(self) -> Bytes {
        Bytes::from_owner(self.0)
    }
}
