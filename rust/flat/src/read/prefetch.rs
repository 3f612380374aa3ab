//! Asks the CPU for memory before it is needed, since its own prefetcher stops at each page.
//!
//! Without this, verifying 60 MB of operations took 1.6 times as long.
#![allow(unsafe_code)]

/// How far ahead of the message at hand memory is asked for.
const DISTANCE: usize = 2048;

/// Starts to load as many bytes as `message` has, some way after it. Further messages usually lie
/// there, and it does no harm if nothing does.
#[inline(always)]
pub fn prefetch_after(message: &[u8]) {
    for line in 0..message.len().min(2 * DISTANCE).div_ceil(64) {
        prefetch(message, DISTANCE + 64 * line);
    }
}

/// Starts to load the byte at `position`. A position past the end does no harm.
#[inline(always)]
pub fn prefetch(bytes: &[u8], position: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch of any address reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(position).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (bytes, position);
}
