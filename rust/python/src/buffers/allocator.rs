//! A NumPy allocator (NEP 49) that takes memory from the pool of [`Buffer`]s.
//!
//! A NumPy array remembers the allocator that made it. An array from this allocator therefore owns
//! its data and can be resized, which an array that merely wraps a `Buffer` cannot.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use numpy::PY_ARRAY_API;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use ttflat::tensor::Buffer;

use crate::errors::Result;

/// Each allocation starts with the `Buffer` that owns it. The array's data starts at this offset.
const HEADER: usize = 64;
const _: () = assert!(size_of::<Buffer>() <= HEADER);

/// The index of `PyDataMem_SetHandler` in the table of NumPy's C API, since NumPy 1.22. The `numpy`
/// crate has no binding for that function.
const SET_HANDLER_SLOT: usize = 304;

/// `SET_HANDLER_SLOT` is known to be right if NumPy's C API has at least the feature version of
/// NumPy 1.22, and at most the ABI version of NumPy 2.
const FIRST_FEATURE_VERSION: u32 = 0xf;
const LAST_ABI_VERSION: u32 = 0x0200_0000;

type SetHandler = unsafe extern "C" fn(*mut ffi::PyObject) -> *mut ffi::PyObject;

/// NumPy's `PyDataMem_Handler`, version 1.
#[repr(C)]
struct Handler {
    name: [u8; 127],
    version: u8,
    allocator: Allocator,
}

/// NumPy's `PyDataMemAllocator`. The first argument of each function is `context`, which is unused.
#[repr(C)]
struct Allocator {
    context: usize,
    malloc: extern "C" fn(usize, usize) -> *mut u8,
    calloc: extern "C" fn(usize, usize, usize) -> *mut u8,
    realloc: unsafe extern "C" fn(usize, *mut u8, usize) -> *mut u8,
    free: unsafe extern "C" fn(usize, *mut u8, usize),
}

static HANDLER: Handler = {
    let mut name = [0; 127];
    name.split_at_mut(6).0.copy_from_slice(b"ttflat");
    Handler { name, version: 1, allocator: Allocator { context: 0, malloc, calloc, realloc, free } }
};

/// Moves the `Buffer` struct into the first bytes of the memory that it owns, and returns the
/// address just after that header. Returns null if the allocation failed.
fn into_block(buffer: ttflat::Result<Buffer>) -> *mut u8 {
    let Ok(mut buffer) = buffer else { return ptr::null_mut() };
    let start = buffer.as_mut_ptr();
    // SAFETY: the buffer has at least `HEADER` bytes, and moving the `Buffer` struct does not move
    // those bytes.
    unsafe {
        start.cast::<Buffer>().write_unaligned(buffer);
        start.add(HEADER)
    }
}

/// Takes back the `Buffer` that [`into_block`] stored in front of `data`.
///
/// # Safety
///
/// `data` must come from `into_block`, and must not be used after the result is dropped.
unsafe fn from_block(data: *mut u8) -> Buffer {
    // SAFETY: `into_block` wrote a `Buffer` there.
    unsafe { data.sub(HEADER).cast::<Buffer>().read_unaligned() }
}

extern "C" fn malloc(_: usize, size: usize) -> *mut u8 {
    into_block(Buffer::recycled(size.saturating_add(HEADER)))
}

extern "C" fn calloc(_: usize, count: usize, size: usize) -> *mut u8 {
    into_block(Buffer::new(count.saturating_mul(size).saturating_add(HEADER)))
}

unsafe extern "C" fn realloc(context: usize, data: *mut u8, size: usize) -> *mut u8 {
    let new = malloc(context, size);
    if !new.is_null() && !data.is_null() {
        // SAFETY: NumPy passes only pointers from this allocator, and stops using `data` if this
        // call succeeds. The two blocks are distinct, and both are large enough for the copy.
        unsafe {
            let old = from_block(data);
            new.copy_from_nonoverlapping(data, size.min(old.len() - HEADER));
        }
    }
    new
}

unsafe extern "C" fn free(_: usize, data: *mut u8, _: usize) {
    if !data.is_null() {
        // SAFETY: NumPy passes only pointers from this allocator, and frees each pointer once.
        drop(unsafe { from_block(data) });
    }
}

/// Runs `create` with the pool as NumPy's allocator for this thread. If the version of NumPy's C
/// API is unknown, NumPy keeps its own allocator.
pub(super) fn with_pool<T>(py: Python<'_>, create: impl FnOnce() -> PyResult<T>) -> Result<T> {
    // Validate `TTFLAT_POOL_MB` now. Inside the allocator, an invalid setting could only be
    // reported as running out of memory.
    Buffer::pool_limit()?;
    // SAFETY: these two functions take no arguments, and have the same slots in every NumPy.
    let has_slot = unsafe {
        PY_ARRAY_API.PyArray_GetNDArrayCVersion(py) <= LAST_ABI_VERSION
            && PY_ARRAY_API.PyArray_GetNDArrayCFeatureVersion(py) >= FIRST_FEATURE_VERSION
    };
    if !has_slot {
        return Ok(create()?);
    }
    let table = match numpy::npyffi::is_numpy_2(py) {
        true => py.import("numpy._core.multiarray")?.getattr("_ARRAY_API")?,
        false => py.import("numpy.core.multiarray")?.getattr("_ARRAY_API")?,
    };
    let table = table.cast::<PyCapsule>().map_err(PyErr::from)?.pointer_checked(None)?;
    let set_handler = |handler: &Bound<'_, PyAny>| {
        // SAFETY: the version check above showed that this slot holds `PyDataMem_SetHandler`. That
        // function takes a capsule, and returns a new reference to the previous handler.
        unsafe {
            let function = table.cast::<SetHandler>().add(SET_HANDLER_SLOT).read();
            Bound::from_owned_ptr_or_err(py, function(handler.as_ptr()))
        }
    };
    let handler = NonNull::from(&HANDLER).cast::<c_void>();
    // SAFETY: the handler is static, and NumPy only reads it.
    let ours = unsafe { PyCapsule::new_with_pointer(py, handler, c"mem_handler") }?;
    let previous = set_handler(&ours)?;
    let created = create();
    set_handler(&previous)?;
    Ok(created?)
}
