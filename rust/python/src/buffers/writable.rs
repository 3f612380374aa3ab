//! Memory that a kernel may fill: a new array, or the caller's `out`.
#![allow(unsafe_code)]

use std::ops::Range;

use bytes::Bytes;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods, npyffi};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ttflat::error;
use ttflat::kernels::Element;
use ttflat::tensor::{Buffer, count};

use super::allocator::with_pool;
use super::borrow::{Borrowed, byte_array, fields};
use super::claims::{Claim, overlap};
use super::dtypes::{descr, numpy};
use crate::errors::Result;
use crate::once::intern;

/// Memory that a kernel may fill. No other `Writable` overlaps it, on any thread.
pub struct Writable<'py> {
    memory: Borrowed,
    _claim: Claim<'py>,
}

pub fn addresses(bytes: &[u8]) -> Range<usize> {
    bytes.as_ptr().addr()..bytes.as_ptr().addr() + bytes.len()
}

impl<'py> Writable<'py> {
    fn new(array: &Bound<'py, PyUntypedArray>, inputs: &[&[u8]]) -> Result<Self> {
        if fields(array).flags & npyffi::NPY_ARRAY_WRITEABLE == 0 || !array.is_c_contiguous() {
            return Err(error!(Value, "out must be writable and C-contiguous").into());
        }
        let memory = Borrowed::contiguous(array);
        let range = memory.start.addr()..memory.start.addr() + memory.len;
        if inputs.iter().any(|input| overlap(&range, &addresses(input))) {
            return Err(error!(Value, "out must not overlap the input").into());
        }
        Ok(Self { memory, _claim: Claim::new(array.py(), range)? })
    }

    /// The bytes of any writable buffer that overlaps none of `inputs`, which are all the slices
    /// that the call reads while it writes.
    pub fn buffer(object: &Bound<'py, PyAny>, inputs: &[&[u8]]) -> Result<Self> {
        Self::new(&byte_array(object)?, inputs)
    }

    /// `out`, if it is an array of this shape and type that does not overlap `input`; or else a new
    /// array, which is not zeroed.
    pub fn array(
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
        let writable = Self::new(array, &[input])?;
        Ok((object, writable))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        if self.memory.len == 0 {
            return &mut [];
        }
        // SAFETY: the array is held, writable and contiguous, and `new` showed that the inputs of
        // this call lie elsewhere. The claim keeps other calls from writing here, and the user
        // promises that nothing else uses `out` during the call (docs/safety.md).
        unsafe { std::slice::from_raw_parts_mut(self.memory.start, self.memory.len) }
    }

    /// The same memory, to be read from now on.
    pub fn freeze(self) -> Bytes {
        Bytes::from_owner(self.memory)
    }
}
