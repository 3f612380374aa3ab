//! Memory for results: the arrays that a kernel fills, and NumPy arrays over memory that Rust owns.
#![allow(unsafe_code)]

use std::ops::Range;
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use bytes::Bytes;
use numpy::npyffi::{self, NpyTypes, npy_intp};
use numpy::{PY_ARRAY_API, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ttflat::error;
use ttflat::kernels::{Array, Element};
use ttflat::tensor::{Buffer, element_count};

use super::allocator::with_pool;
use super::borrow::{Borrowed, byte_array, fields};
use super::dtypes::{descr, numpy};
use crate::errors::Result;
use crate::once::intern;

/// Memory that a kernel may fill. No other `Writable` overlaps it, on any thread.
pub struct Writable<'py> {
    memory: Borrowed,
    _lock: WriteLock<'py>,
}

/// The range of addresses that `bytes` covers.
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
        Ok(Self { memory, _lock: WriteLock::new(array.py(), range)? })
    }

    /// Borrows any writable buffer, and fails if it overlaps one of `inputs`. The caller must list
    /// in `inputs` every slice that will be read while the buffer is written.
    pub fn buffer(object: &Bound<'py, PyAny>, inputs: &[&[u8]]) -> Result<Self> {
        Self::new(&byte_array(object)?, inputs)
    }

    /// Returns the NumPy array that will hold a result, and write access to its memory. That array
    /// is `out` if given, which must match `shape` and `element` and must not overlap `input`.
    /// Otherwise it is a new array, which is not zeroed.
    pub fn array(
        py: Python<'py>,
        shape: &[usize],
        element: Element,
        out: Option<&Bound<'py, PyAny>>,
        input: &[u8],
    ) -> Result<(Bound<'py, PyAny>, Self)> {
        let dtype = descr(py, element)?;
        let empty =
            || numpy(py)?.call_method1(intern!(py, "empty"), (PyTuple::new(py, shape)?, &dtype));
        let size = element_count(shape).saturating_mul(element.size());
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
        // this call lie elsewhere. The write lock keeps other calls from writing here, and the user
        // promises that nothing else uses `out` during the call (docs/safety.md).
        unsafe { std::slice::from_raw_parts_mut(self.memory.start, self.memory.len) }
    }

    /// Ends the writing, and returns the same memory as read-only bytes.
    pub fn freeze(self) -> Bytes {
        Bytes::from_owner(self.memory)
    }
}

type WriteLocks = Vec<(Range<usize>, ThreadId)>;

/// Locks the list of address ranges that are being written. Each range is paired with the thread
/// that is writing it.
///
/// A thread locks the list only while attached to Python, and runs no Python code until it unlocks
/// the list. Python forks only while no other thread is attached, so a child process never inherits
/// the lock in a held state.
fn write_locks(_attached: Python<'_>) -> MutexGuard<'static, WriteLocks> {
    static LOCKS: Mutex<WriteLocks> = Mutex::new(Vec::new());
    LOCKS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether two ranges have an address in common.
fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// A guard that gives exclusive write access to a range of addresses.
struct WriteLock<'py> {
    py: Python<'py>,
    range: Range<usize>,
}

impl<'py> WriteLock<'py> {
    pub fn new(py: Python<'py>, range: Range<usize>) -> Result<Self> {
        let mut write_locks = write_locks(py);
        if write_locks.iter().any(|(locked, _)| overlap(locked, &range)) {
            return Err(error!(Value, "out overlaps memory that another call is writing to").into());
        }
        write_locks.push((range.clone(), thread::current().id()));
        Ok(Self { py, range })
    }
}

impl Drop for WriteLock<'_> {
    fn drop(&mut self) {
        write_locks(self.py).retain(|(locked, _)| *locked != self.range);
    }
}

/// Releases the write locks of all other threads. This runs in the child after a fork, where those
/// threads no longer exist.
#[pyfunction]
pub fn forget_other_threads(py: Python<'_>) {
    let current = thread::current().id();
    write_locks(py).retain(|(_, owner)| *owner == current);
}

/// Keeps a NumPy array's bytes alive, by serving as the array's `base` object.
#[pyclass(frozen, module = "ttflat._core")]
struct ArrayBase(#[allow(dead_code)] Bytes);

/// Makes a read-only NumPy array over `bytes`, without a copy. If `strides` is `None`, the array is
/// contiguous.
pub fn read_only_array<'py>(
    py: Python<'py>,
    bytes: Bytes,
    element: Element,
    shape: &[usize],
    strides: Option<&[usize]>,
) -> Result<Bound<'py, PyAny>> {
    array_over(py, bytes, element, shape, strides, None)
}

/// Turns an Arrow buffer into a writable NumPy array of `len` elements. The memory is reused if
/// Arrow can hand it over, and copied otherwise, as for a shared buffer.
pub fn array_from_arrow(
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

/// Makes a NumPy array over `bytes`. For a writable array, pass the address of `bytes` as
/// `writable_start`. Nothing else may then use that memory.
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
    let base = Bound::new(py, ArrayBase(bytes))?;
    // SAFETY: the check above showed that the array lies within `bytes`, and `base` keeps those
    // bytes alive. The array is writable only if nothing else uses those bytes. NumPy takes over
    // the references to `dtype` and `base`.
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
