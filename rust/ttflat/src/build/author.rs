//! The first release's way to write programs. New code uses [`crate::author`].

#[doc(hidden)]
pub use crate::author::Placement;
#[doc(hidden)]
pub use crate::compat::author::{
    Contents, Form, Golden, GoldenKey, Handle, Kernel, KernelArg, Memory, MetalProgram, Operand,
    Programs, Steps, TtnnProgram, assemble, data_type,
};
