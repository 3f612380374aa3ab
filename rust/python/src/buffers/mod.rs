//! Memory that is shared with Python: buffers, arrays and their shapes.

mod allocator;
mod borrow;
pub mod dlpack;
mod dtypes;
mod input;
mod output;
pub mod shape;

/// Arrays and buffers, going in and coming out.
pub mod arrays {
    pub use super::borrow::{borrow_numbers, buffer};
    pub use super::dtypes::{as_ndarray, element_of};
    pub use super::input::{Input, Unmasked, refuse_masked};
    pub use super::output::{Writable, addresses, adopt_arrow, export};
}

/// What a forked child must reset.
pub mod claims {
    pub use super::output::forget_other_threads;
}
