//! An API for writing new TTNN and TTMetal programs in a few calls. It uses flatc's generated
//! builders.
//!
//! Ids, shapes, descriptors and the device are filled in automatically, as the compiler would do
//! it. The rules for this are shared with `check`. Each program writes its tables straight into a
//! FlatBuffer of its own, and [`assemble`] puts those buffers into a file.

mod compute;
mod file;
mod goldens;
mod metal;
mod state;
mod ttnn;

pub use compute::{ComputeConfig, math_fidelity};
pub use file::{Contents, Programs, System, assemble};
pub use goldens::{Golden, GoldenKey};
pub use metal::{BufferArg, Kernel, KernelArg, MetalProgram, Placement, Processor};
pub use state::Handle;
pub use ttnn::{
    DEFAULT_EPSILON, DEFAULT_LEAKY_SLOPE, LoadOptions, MatmulOptions, Operand, QuantParams,
    Reduction, ResultOptions, TtnnProgram,
};
