//! Memory that is shared with Python: buffers, arrays and their shapes.

mod allocator;
mod borrow;
pub mod claims;
pub mod dlpack;
mod dtypes;
mod input;
mod lend;
pub mod shape;
mod writable;

/// Arrays and buffers, going in and coming out.
pub mod arrays {
    pub use super::borrow::{borrow_numbers, buffer};
    pub use super::dtypes::{as_ndarray, element_of};
    pub use super::input::{Input, Unmasked, refuse_masked, refuse_masked_items};
    pub use super::lend::{adopt_arrow, export};
    pub use super::writable::{Writable, addresses};
}
