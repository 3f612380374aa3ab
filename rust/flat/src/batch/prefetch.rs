//! Asks the CPU for memory before it is needed, since its own prefetcher stops at each page.
#![allow(unsafe_code)]

/// Starts to load the byte at `position`. A position past the end does no harm.
#[inline(always)]
pub(super) fn prefetch(bytes: &[u8], position: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch of any address reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(position).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (bytes, position);
}
