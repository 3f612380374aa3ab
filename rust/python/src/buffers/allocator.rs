//! A NumPy allocator (NEP 49) that takes memory from the pool of [`Buffer`]s.
//!
//! An array remembers the allocator that made it. So, unlike a view of a `Buffer`, it owns its
//! data like any other array, and can be resized.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use numpy::PY_ARRAY_API;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use ttflat::tensor::Buffer;

use crate::errors::Result;

/// Each block of memory starts with the `Buffer` that owns it. The data follows a cache line later.
const HEADER: usize = 64;
const _: () = assert!(size_of::<Buffer>() <= HEADER);

/// The place of `PyDataMem_SetHandler` in NumPy's C API, since NumPy 1.22. The `numpy` crate has no
/// binding for it.
const SET_HANDLER_SLOT: usize = 304;

/// The versions of NumPy's C API that have this slot: from that of 1.22, within the ABIs of 1 and 2.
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

/// Moves a buffer into its own first bytes, and returns the address of its data; null for an error.
fn into_block(buffer: ttflat::Result<Buffer>) -> *mut u8 {
    let Ok(mut buffer) = buffer else { return ptr::null_mut() };
    let start = buffer.as_mut_ptr();
    // SAFETY: the buffer has at least `HEADER` bytes, which do not move when it does.
    unsafe {
        start.cast::<Buffer>().write_unaligned(buffer);
        start.add(HEADER)
    }
}

/// The reverse of [`into_block`].
///
/// # Safety
///
/// `data` came from `into_block`, and is not used once the result is dropped.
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
        // SAFETY: NumPy passes only what this allocator returned, and gives it up on success. The
        // two blocks are distinct, and each has the bytes that are copied.
        unsafe {
            let old = from_block(data);
            new.copy_from_nonoverlapping(data, size.min(old.len() - HEADER));
        }
    }
    new
}

unsafe extern "C" fn free(_: usize, data: *mut u8, _: usize) {
    if !data.is_null() {
        // SAFETY: NumPy passes only what this allocator returned, and only once.
        drop(unsafe { from_block(data) });
    }
}

/// Runs `create`, while the arrays that this thread creates take their memory from the pool.
/// With a NumPy whose C API we do not know, they take it from NumPy's own allocator.
pub(super) fn with_pool<T>(py: Python<'_>, create: impl FnOnce() -> PyResult<T>) -> Result<T> {
    // The allocator could report a wrong setting only as a lack of memory.
    Buffer::pool_limit()?;
    // SAFETY: these two take no arguments, and have the same slots in every NumPy.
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
        // SAFETY: this NumPy was shown to have this function in this slot. It takes a capsule, and
        // returns a new reference to the previous one.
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
