//! Memory that is shared with Python: buffers, arrays and their shapes.

mod allocator;
mod borrow;
pub mod dlpack;
mod dtypes;
mod input;
mod output;
pub mod shape;

pub use borrow::{borrow_numbers, borrow_or_copy};
pub use dtypes::{as_ndarray, element_of};
pub use input::{InputArray, Unmasked, refuse_masked};
pub use output::{Writable, addresses, array_from_arrow, forget_other_threads, read_only_array};
