//! Allocations that fail with [`ErrorKind::OutOfMemory`](crate::ErrorKind) and do not abort.
//!
//! Use these wherever an argument or a file decides the size. To grow a vector,
//! `vector.try_reserve(more)?` gives the same kind of error.

use bytemuck::Zeroable;

use crate::{Error, Result, error};

fn refusal<T>(count: usize) -> Error {
    let bytes = count as u128 * size_of::<T>() as u128;
    error!(OutOfMemory, "cannot allocate {bytes} bytes")
}

/// An empty vector with room for `count` items.
pub fn with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(count).map_err(|cause| refusal::<T>(count).with_source(cause))?;
    Ok(vector)
}

/// A vector of `count` zeros. Its pages take no memory until they are written.
pub fn zeroed<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(count).map_err(|()| refusal::<T>(count))
}

/// A copy of `items`.
pub fn copy<T: Clone>(items: &[T]) -> Result<Vec<T>> {
    let mut vector = with_capacity(items.len())?;
    vector.extend_from_slice(items);
    Ok(vector)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn an_impossible_size_is_an_error() {
        for count in [usize::MAX / 16, usize::MAX] {
            for result in [with_capacity::<u32>(count), zeroed(count)] {
                assert!(matches!(result.unwrap_err().kind(), ErrorKind::OutOfMemory));
            }
        }
    }
}
