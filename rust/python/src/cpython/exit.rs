//! Keeps a daemon thread from aborting the process when the interpreter exits.
//!
//! Before 3.14, Python ends a daemon thread with `pthread_exit` when it next asks for the GIL. That
//! can happen in any Python code that we call. glibc then unwinds the thread's stack, which would
//! drop Python objects without the GIL, and aborts at the first `catch_unwind`. Other C libraries
//! end the thread without unwinding.
//!
//! Before Rust drops or catches anything in a frame, it asks the unwinder for that frame's
//! exception table. `build.rs` has the linker send this library's requests here, where an exiting
//! thread sleeps forever, as it does in Python 3.14. So no call into Python needs a guard of its
//! own.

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
    // SAFETY: any thread may call this at any time.
    let is_exiting = unsafe { ffi::Py_IsInitialized() } == 0;
    if is_exiting && !thread::panicking() {
        loop {
            thread::sleep(Duration::from_secs(3600));
        }
    }
    // SAFETY: the caller guarantees that `context` is the unwinder's.
    unsafe { __real__Unwind_GetLanguageSpecificData(context) }
}
