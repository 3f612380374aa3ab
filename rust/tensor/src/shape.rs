//! Arithmetic on shapes.

use ttflat_support::{Result, error};

/// The most axes that a tensor or a mesh may have, as in NumPy 1.
pub const MAX_RANK: usize = 32;

/// How many elements a shape has, or `usize::MAX` if that overflows.
pub fn count(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &length| count.saturating_mul(length))
}

/// The indices of the element at `position` in row-major order.
pub(crate) fn unravel(mut position: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (index, length) in index.iter_mut().zip(shape).rev() {
        *index = position % length;
        position /= length;
    }
    index
}

/// The axis that `axis` means in a tensor of `rank`; a negative one counts from the end.
pub fn resolve_axis(axis: i64, rank: usize) -> Result<usize> {
    let from_start = if axis < 0 { axis + rank as i64 } else { axis };
    match usize::try_from(from_start) {
        Ok(resolved) if resolved < rank => Ok(resolved),
        _ => Err(error!(Value, "a tensor of rank {rank} has no axis or dimension {axis}")),
    }
}
