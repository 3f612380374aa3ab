//! Memory that is shared with Python: buffers, arrays and their shapes.

pub mod arrays;
pub mod shape;
