//! Writes programs in a few calls.

pub use ttflat_program::author::{
    Contents, Form, Golden, GoldenKey, Handle, Kernel, KernelArg, Memory, MetalProgram, Operand,
    Placement, Programs, Steps, TtnnProgram, assemble, data_type,
};
