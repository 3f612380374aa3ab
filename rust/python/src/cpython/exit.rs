//! Keeps a daemon thread from aborting the process when the interpreter exits.
//!
//! Before Python 3.14, a daemon thread that asks for the GIL during exit is ended with
//! `pthread_exit`. That can happen in any Python code that we call. glibc then unwinds the thread's
//! stack. The unwinding would drop Python objects without the GIL, and abort the process at the
//! first `catch_unwind`. Other C libraries end the thread without unwinding.
//!
//! Before Rust drops or catches anything in a frame, it asks the unwinder for that frame's
//! exception table. `build.rs` has the linker redirect those requests to the wrapper below, for
//! this library only. The wrapper makes an exiting thread sleep forever, as Python 3.14 does.
//! Individual calls into Python therefore need no guard.

use std::ffi::c_void;
use std::thread;
use std::time::Duration;

use pyo3::ffi;

unsafe extern "C" {
    fn __real__Unwind_GetLanguageSpecificData(context: *mut c_void) -> *mut c_void;
}

/// # Safety
/// `context` must be the one that the unwinder passed to a personality routine.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap__Unwind_GetLanguageSpecificData(context: *mut c_void) -> *mut c_void {
    // SAFETY: any thread may call `Py_IsInitialized` at any time.
    let is_exiting = unsafe { ffi::Py_IsInitialized() } == 0;
    if is_exiting && !thread::panicking() {
        loop {
            thread::sleep(Duration::from_secs(3600));
        }
    }
    // SAFETY: the caller guarantees that `context` is the unwinder's.
    unsafe { __real__Unwind_GetLanguageSpecificData(context) }
}
