//! The first release's types for writing and checking programs, over today's.

#![allow(missing_docs)]

mod check;
mod file;
mod metal;
mod tensors;
mod ttnn;

pub use check::{Finding, check};
pub use file::{Contents, Golden, GoldenKey, Programs, assemble};
pub use metal::{Kernel, KernelArg, MetalProgram};
pub use tensors::{Form, Handle, Memory, data_type};
pub use ttnn::{Operand, Steps, TtnnProgram};
